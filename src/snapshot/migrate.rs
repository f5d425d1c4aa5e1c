//! References that version 1 wrote, as today's.

use std::path::{Path, PathBuf};

use super::facts::Facts;

/// It did not record these, so they cannot have changed. True if `stored` lacked them.
pub fn complete(stored: &mut Facts, current: &Facts) -> bool {
    if stored.version > 1 {
        return false;
    }
    stored.hides = current.hides.clone();
    stored.rail = current.rail.clone();
    stored.objects = current.objects.clone();
    true
}

/// It did not escape names such as `aux`, which Windows cannot open.
pub fn stored_picture(picture: PathBuf, unescaped: &Path) -> PathBuf {
    if !cfg!(windows) && !picture.exists() && unescaped.exists() { unescaped.to_owned() } else { picture }
}
