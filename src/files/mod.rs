//! Reading within a limit, and writing all or nothing. Every write goes through a [`Guard`].

mod guard;
mod names;
mod paths;
mod staged;

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

pub use self::guard::Guard;
pub use self::names::{extension, safe_name, unreserved};
#[cfg(feature = "cli")]
pub use self::paths::relative;
pub use self::paths::{folder_of, is_foreign, real, resolved};
pub use self::staged::{Staged, abandon_all, create_folder};

pub fn read(file: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > limit {
        let (size, limit) = (metadata.len().div_ceil(1 << 20), limit >> 20);
        return Err(io::Error::other(format!("it is too large: {size} MiB, and the limit is {limit} MiB")));
    }
    fs::read(file)
}

/// UTF-8, or what a byte order mark says.
pub fn text(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        _ => Err(io::Error::other("it is not UTF-8 text; save it again with that encoding")),
    }
}
