//! The other files that an OBJ or MTL file names.

use std::path::{Path, PathBuf};

use super::maps::MapStatement;
use super::statements::{library_names, locate, statements};

/// Each name as `text` has it, and where that file is. The text is from the file `from`.
pub fn files_named_in<'a>(text: &'a str, from: &Path) -> Vec<(&'a str, PathBuf)> {
    let names = statements(text).flat_map(|(_, keyword, rest)| match keyword.to_ascii_lowercase().as_str() {
        "mtllib" => library_names(from, rest),
        keyword if keyword.starts_with("map_") || ["bump", "norm"].contains(&keyword) => {
            vec![MapStatement::parse(rest).file]
        }
        _ => Vec::new(),
    });
    names.map(|name| (name, locate(from, name))).collect()
}
