//! A Godot project: where it is, and which Godot it was made with.

use std::path::{Component, Path, PathBuf};

use super::sections::{sections, string_in};
use crate::import::godot::project_of;
use crate::{Error, files};

/// The first with a stencil buffer.
pub const OLDEST_GODOT: (u32, u32) = (4, 5);
/// Godot 3 wrote 4.
const OLDEST_SETTINGS: u32 = 5;
const SETTINGS: &str = "project.godot";

pub struct Project {
    pub folder: PathBuf,
    /// The Godot that saved it last, if it says.
    version: Option<(u32, u32)>,
    /// It draws with the Compatibility renderer.
    pub lacks_compute_shaders: bool,
}

/// From a text such as `4.6.3.stable`.
pub fn parse_version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.trim().split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// Empty if it cannot be read.
pub fn read_text(file: &Path) -> String {
    files::lossy_text(&std::fs::read(files::real(file)).unwrap_or_default()).into_owned()
}

impl Project {
    /// The one that a resolved path lies in.
    pub fn around(file: &Path) -> Result<Self, Error> {
        let Some(folder) = project_of(file) else {
            let cause = "it must go in a Godot project, but no folder above it has a project.godot";
            return Err(Error::in_file(file, cause));
        };
        let text = read_text(&folder.join(SETTINGS));
        let all = sections(&text);
        let setting = |name| all.iter().find_map(|section| section.property(name));
        if setting("config_version")
            .and_then(|number| number.parse().ok())
            .is_some_and(|number: u32| number < OLDEST_SETTINGS)
        {
            let cause = "this project was made with Godot 3; convert it by opening it in Godot 4.5 or newer";
            return Err(Error::in_file(&folder.join(SETTINGS), cause));
        }
        let version = setting("config/features").and_then(string_in).and_then(|first| parse_version(&first));
        let lacks_compute_shaders =
            setting("renderer/rendering_method").and_then(string_in).is_some_and(|name| name == "gl_compatibility");
        Ok(Self { folder: folder.to_owned(), version, lacks_compute_shaders })
    }

    pub fn warning(&self) -> Option<String> {
        let (major, minor) = self.version.filter(|version| *version < OLDEST_GODOT)?;
        Some(format!("the project was made with Godot {major}.{minor}, and the level runs only in Godot 4.5 or newer"))
    }

    /// How Godot names a file of the project.
    pub fn resource(&self, file: &Path) -> String {
        format!("res://{}", files::relative(file, Some(&self.folder)))
    }

    /// The opposite, for a path that stays inside the project.
    pub fn file(&self, resource: &str) -> Option<PathBuf> {
        let within = Path::new(resource.strip_prefix("res://")?);
        within.components().all(|part| matches!(part, Component::Normal(_))).then(|| self.folder.join(within))
    }
}
