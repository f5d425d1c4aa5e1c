use std::path::PathBuf;

use super::{Outcome, output};
use crate::import::Library;
use crate::world::refuse_errors;
use crate::{Error, export, files, scene};

/// Read the scene's Godot levels through Godot, which runs their project's code, and keep a copy beside the scene
#[derive(clap::Args)]
pub struct Refresh {
    scene: PathBuf,
}

impl Refresh {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let scene = scene::load(&self.scene)?;
        refuse_errors(&self.scene, &scene::validate(&scene))?;
        let library = Library::new(files::folder_of(&scene::home_of(&self.scene)));
        let levels = scene.level_paths();
        if levels.is_empty() {
            output::lines([format!("{} refers to no Godot level.", self.scene.display())])?;
        }
        for level in levels {
            let godot = export::find_godot().ok_or_else(|| Error::new(export::NO_GODOT))?;
            let read = output::watching("Reading", |progress| export::refresh(&godot, &library, level, progress))?;
            output::lines([read])?;
        }
        Ok(Outcome::Passed)
    }
}
