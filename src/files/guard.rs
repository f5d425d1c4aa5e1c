//! What no output may replace: a scene, and the files that it is made from.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::names::extension;
use super::paths::real;
use super::staged::Staged;
use crate::Error;

/// The default one knows no scene's files, and still spares scenes themselves.
#[derive(Clone, Default)]
pub struct Guard {
    sources: HashSet<PathBuf>,
    replaces_scenes: bool,
}

/// A scene in the middle of a merge does not parse, and is worth the most.
fn may_be_scene(file: &Path) -> bool {
    let has_fields = |bytes: Vec<u8>| {
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        text.contains("version") || text.contains("nodes")
    };
    extension(file) == "ron" && file.is_file() && super::read(file, 1 << 20).map_or(true, has_fields)
}

impl Guard {
    pub fn of(sources: impl IntoIterator<Item = PathBuf>) -> Self {
        let sources = sources.into_iter().filter(|source| source.exists()).map(|source| real(&source)).collect();
        Self { sources, replaces_scenes: false }
    }

    pub fn include(&mut self, other: &Self) {
        self.sources.extend(other.sources.iter().cloned());
    }

    /// For when the user has said so, or the file is known to be an earlier output. The sources stay safe.
    pub fn replacing_scenes(&self, is_allowed: bool) -> Self {
        Self { sources: self.sources.clone(), replaces_scenes: self.replaces_scenes || is_allowed }
    }

    /// Every write does this. A task with several files does it for all of them first.
    pub fn check(&self, file: &Path) -> Result<(), Error> {
        let target = real(file);
        if self.sources.contains(&target) {
            Err(Error::in_file(file, "the scene is made from this file, so writing there would destroy it"))
        } else if !self.replaces_scenes && may_be_scene(&target) {
            Err(Error::in_file(
                file,
                "this is a scene, and writing there would destroy it; choose another name, or use --force",
            ))
        } else {
            Ok(())
        }
    }

    pub fn stage(&self, file: &Path, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<Staged, Error> {
        self.check(file).and_then(|()| Staged::new(file, fill))
    }

    pub fn stage_bytes(&self, file: &Path, bytes: &[u8]) -> Result<Staged, Error> {
        self.stage(file, |output| output.write_all(bytes))
    }

    pub fn write(&self, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        Staged::commit([self.stage_bytes(file, bytes)?])
    }
}
