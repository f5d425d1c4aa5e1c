//! What was written into a folder, to tell later whether somebody has edited it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path};

/// Git may change the line ends of a file that nobody has edited.
pub fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for run in bytes.split(|&byte| byte == b'\r') {
        hasher.update(run);
    }
    hasher.finalize()
}

/// As text, it is a line for each file: its checksum, and its path from the folder.
#[derive(Default)]
pub struct Receipt {
    pub checksums: BTreeMap<String, u32>,
}

impl Receipt {
    /// A line that names a file outside the folder is left out, as is any other that is not understood.
    pub fn parse(text: &str) -> Self {
        let entry = |line: &str| {
            let (checksum, name) = line.split_once(' ').unwrap_or((line, ""));
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                return None;
            }
            Some((name.to_owned(), u32::from_str_radix(checksum, 16).ok()?))
        };
        Self { checksums: text.lines().filter_map(entry).collect() }
    }

    /// Empty if there is none.
    pub fn load(file: &Path) -> Self {
        Self::parse(&super::lossy_text(&super::read(&super::real(file), 1 << 26).unwrap_or_default()))
    }

    pub fn note(&mut self, name: &str, bytes: &[u8]) {
        self.checksums.insert(name.to_owned(), checksum(bytes));
    }

    pub fn vouches_for(&self, name: &str, bytes: &[u8]) -> bool {
        self.checksums.get(name) == Some(&checksum(bytes))
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, checksum) in &self.checksums {
            let gap = if name.is_empty() { "" } else { " " };
            writeln!(f, "{checksum:08x}{gap}{name}")?;
        }
        Ok(())
    }
}
