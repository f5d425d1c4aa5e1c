//! Where a level's files go in a project.
//!
//! `NAME.tscn` is written once, and is the user's from then on. It inherits `NAME.stencilfoot/level.tscn`, which each
//! export writes anew. Godot may move either, so it is the first that says where the second is.

use std::path::{Path, PathBuf};

use super::migrate;
use super::project::{Project, read_text};
use super::sections::{external_path, root, sections};
use crate::export::origin;
use crate::files::Guard;
use crate::{Error, files};

const FOLDER_EXTENSION: &str = "stencilfoot";
const GENERATED: &str = "level.tscn";
const RECEIPT: &str = "checksums.txt";

pub struct Place {
    pub project: Project,
    /// The user's.
    pub scene: PathBuf,
    /// What each export replaces. Godot also puts the textures that it takes out of the model there.
    pub folder: PathBuf,
}

impl Place {
    /// A scene that came from elsewhere is refused.
    pub fn of(file: &Path) -> Result<Self, Error> {
        let scene = files::resolved(file);
        let project = Project::around(&scene)?;
        if !scene.exists() {
            return Ok(Self { folder: Self::folder_of(&scene), project, scene });
        }
        let text = read_text(&scene);
        let text = migrate::upgraded_level(&text).unwrap_or(text);
        let all = sections(&text);
        let inherited = root(&all).and_then(|root| project.file(&external_path(&all, root.attribute("instance")?)?));
        let folder = inherited.filter(|file| file.ends_with(GENERATED)).map(|file| files::folder_of(&file).to_owned());
        match folder.filter(|folder| files::extension(folder) == FOLDER_EXTENSION || folder.join(RECEIPT).exists()) {
            Some(folder) => Ok(Self { project, scene, folder }),
            None => Err(Error::in_file(
                file,
                "this scene was made in Godot, and an export would destroy it; choose another name",
            )),
        }
    }

    /// For a scene that has not been moved.
    pub fn folder_of(scene: &Path) -> PathBuf {
        scene.with_extension(FOLDER_EXTENSION)
    }

    /// To name a level's own file is to ask for that level to be replaced. Any other way to its folder is not.
    pub fn check(&self, guard: &Guard) -> Result<(), Error> {
        if self.scene.exists() && self.folder == Self::folder_of(&self.scene) {
            return Ok(());
        }
        self.spare_other_scenes(guard)
    }

    pub fn spare_other_scenes(&self, guard: &Guard) -> Result<(), Error> {
        origin::spare_other_scenes(&self.folder, &self.receipt(), guard)
    }

    pub fn generated(&self) -> PathBuf {
        self.folder.join(GENERATED)
    }

    pub fn receipt(&self) -> PathBuf {
        self.folder.join(RECEIPT)
    }

    pub fn model(&self) -> PathBuf {
        self.folder.join("geometry.glb")
    }

    pub fn marks(&self) -> PathBuf {
        self.folder.join("marks.res")
    }

    pub fn import_settings(&self) -> PathBuf {
        self.model().with_added_extension("import")
    }
}
