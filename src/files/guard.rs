//! What no output may replace: a scene, and the files that it is made from.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::names::extension;
use super::paths::{folder_of, real};
use super::staged::Staged;
use crate::Error;

/// The default one knows no scene's files, and still spares scenes themselves.
#[derive(Clone, Default)]
pub struct Guard {
    sources: HashSet<PathBuf>,
    /// The file of the scene that is being worked on, if it has one.
    pub scene: Option<PathBuf>,
    /// The user has said that what is in the way may go. The sources stay safe.
    pub is_forced: bool,
}

/// Whether a RON file is a baked export, or a snapshot's facts. No scene has a field `baked` or `trails`.
pub fn is_output(file: &Path) -> bool {
    let start = super::start_of(file);
    let after_version = start.split_once("version:").and_then(|(_, rest)| rest.split_once(','));
    start.starts_with("(baked:") || after_version.is_some_and(|(_, rest)| rest.starts_with("trails:{"))
}

/// A scene in the middle of a merge does not parse, and is worth the most.
fn may_be_scene(file: &Path) -> bool {
    if extension(file) != "ron" || !file.is_file() || is_output(file) {
        return false;
    }
    let Ok(bytes) = super::read(file, 1 << 20) else { return true };
    let text = super::lossy_text(&bytes);
    text.contains("version") || text.contains("nodes")
}

impl Guard {
    pub fn of(assets: impl IntoIterator<Item = PathBuf>, scene: Option<&Path>) -> Self {
        let scene = scene.map(real);
        let sources = assets.into_iter().chain(scene.clone()).filter(|source| source.exists());
        Self { sources: sources.map(|source| real(&source)).collect(), scene, is_forced: false }
    }

    pub fn include(&mut self, other: &Self) {
        self.sources.extend(other.sources.iter().cloned());
    }

    pub fn forced(&self, is_forced: bool) -> Self {
        Self { is_forced, ..self.clone() }
    }

    /// Every write does this. A task with several files does it for all of them first.
    pub fn check(&self, file: &Path) -> Result<(), Error> {
        let target = real(file);
        if self.sources.contains(&target) {
            Err(Error::in_file(file, "the scene is made from this file, so writing there would destroy it"))
        } else if !self.is_forced && may_be_scene(&target) {
            Err(Error::in_the_way(file, "this is a scene"))
        } else {
            Ok(())
        }
    }

    pub fn stage(&self, file: &Path, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<Staged, Error> {
        self.check(file).and_then(|()| Staged::new(file, folder_of(&real(file)), fill))
    }

    pub fn stage_bytes(&self, file: &Path, bytes: &[u8]) -> Result<Staged, Error> {
        self.stage(file, |output| output.write_all(bytes))
    }

    pub fn write(&self, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        Staged::commit([self.stage_bytes(file, bytes)?])
    }
}
