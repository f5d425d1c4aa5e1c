//! Where a path leads, in a form that people and other systems can read.

use std::path::{Component, Path, PathBuf};

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An absolute path with no links and no `..`, even past a folder that does not exist yet.
pub fn real(file: &Path) -> PathBuf {
    let step = |mut path: PathBuf, part: Component| {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
        // A bare drive would stand for its working folder.
        dunce::canonicalize(&path).ok().filter(|_| path.has_root()).unwrap_or(path)
    };
    let by_steps = |_| std::path::absolute(file).map(|whole| whole.components().fold(PathBuf::new(), step));
    dunce::canonicalize(file).or_else(by_steps).unwrap_or_else(|_| file.to_owned())
}

/// The same for its folder. The file itself may be a link.
pub fn resolved(file: &Path) -> PathBuf {
    file.file_name().map_or_else(|| real(file), |name| real(folder_of(file)).join(name))
}

/// Whether a path is absolute on another system, such as `D:/art` here or `/home` on Windows. It must stay as it is.
pub fn is_foreign(path: &str) -> bool {
    let is_rooted = matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
    is_rooted && !Path::new(path).is_absolute()
}

/// How a file in `folder` names `file`, with `/`. On another drive, or with no folder, that is its whole path.
#[cfg(feature = "cli")]
pub fn relative(file: &Path, folder: Option<&Path>) -> String {
    let folder = folder.filter(|folder| folder.components().next() == file.components().next());
    let path = folder.and_then(|folder| pathdiff::diff_paths(file, folder));
    path.as_deref().unwrap_or(file).to_string_lossy().replace('\\', "/")
}
