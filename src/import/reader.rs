use std::path::{Path, PathBuf};
use std::time::SystemTime;

use include_dir::{Dir, include_dir};

use super::{ImportError, Result, refuse};
use crate::files;
use crate::scene::suggestion;

/// Starts the path of an asset that is part of the program.
pub const BUILT_IN: &str = "builtin:";

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub fn is_built_in(path: &str) -> bool {
    path.starts_with(BUILT_IN)
}

/// The paths of the built-in assets in one of their folders.
pub fn built_in_files(folder: &str) -> Vec<String> {
    let files = ASSETS.get_dir(folder).into_iter().flat_map(Dir::files);
    files.map(|file| format!("{BUILT_IN}{}", file.path().to_string_lossy().replace('\\', "/"))).collect()
}

/// A file's size and time, or `None` while it is missing.
pub type Fingerprint = Option<(u64, SystemTime)>;

pub fn fingerprint(file: &Path) -> Fingerprint {
    let metadata = std::fs::metadata(file).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Reads the files of one asset, and remembers which they were.
#[derive(Default)]
pub struct Reader {
    pub sources: Vec<(PathBuf, Fingerprint)>,
}

impl Reader {
    pub fn read(&mut self, file: &Path, limit: u64) -> Result<Vec<u8>> {
        if let Some(name) = file.to_string_lossy().strip_prefix(BUILT_IN) {
            let name = name.replace('\\', "/");
            let Some(asset) = ASSETS.get_file(&name) else {
                let known: Vec<_> =
                    ASSETS.dirs().flat_map(Dir::files).filter_map(|file| file.path().to_str()).collect();
                refuse!("there is no such built-in asset{}", suggestion(&name, known));
            };
            return Ok(asset.contents().to_vec());
        }
        self.sources.push((file.to_owned(), fingerprint(file)));
        files::read(file, limit).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => ImportError::because(format!("the file is missing{}", nearest_file(file))),
            _ => ImportError::because(error),
        })
    }
}

fn nearest_file(missing: &Path) -> String {
    let entries = std::fs::read_dir(files::folder_of(missing)).into_iter().flatten().flatten().take(5000);
    let same_kind = entries.filter(|entry| files::extension(entry.path()) == files::extension(missing));
    let names: Vec<_> = same_kind.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    suggestion(&missing.file_name().unwrap_or_default().to_string_lossy(), names.iter().map(String::as_str))
}

/// A path that one file gives for another.
pub fn beside(file: &Path, relative: &str) -> PathBuf {
    file.with_file_name("").join(relative.replace('\\', "/"))
}
