//! The files that an export puts in a Godot project.

use std::path::{Path, PathBuf};

use super::{looks, scene};
use crate::export::gltf::{self, Flavor};
use crate::export::options::{Options, Report};
use crate::progress::Progress;
use crate::world::World;
use crate::{Error, files};

macro_rules! addon {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("addon/", $name)))),*] };
}

const ADDON: [(&str, &str); 21] = addon![
    "cutout.gdshader",
    "faint_shadow.gdshader",
    "footsteps.gd",
    "geometry.gd",
    "guest.gd",
    "hiding.gd",
    "ink.gdshader",
    "interior.gdshader",
    "level.gd",
    "lines.gdshader",
    "occluders.gd",
    "play.gd",
    "player.gd",
    "portal.gd",
    "reveal.gdshader",
    "rooms.gd",
    "sky.gdshader",
    "trail.gd",
    "view.gd",
    "views.gd",
    "window.gdshader"
];

/// Only for a model that has no import settings yet. Godot's 16-bit positions would round prints on large ground away,
/// and its thinning of keys moves a camera off its rail.
const IMPORT_SETTINGS: &str = r#"[remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

meshes/force_disable_compression=true
_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}
"#;

/// A scene's file in a project.
pub struct Place {
    pub project: PathBuf,
    /// From the project's folder.
    within: PathBuf,
}

impl Place {
    pub fn of(file: &Path) -> Result<Self, Error> {
        let file = files::resolved(file);
        let project = file.ancestors().skip(1).find(|above| above.join("project.godot").is_file());
        let place = project.and_then(|project| {
            Some(Self { project: project.to_owned(), within: file.strip_prefix(project).ok()?.to_owned() })
        });
        place.ok_or_else(|| {
            Error::in_file(&file, "a .tscn must go in a Godot project, but no folder above it has a project.godot")
        })
    }

    pub fn for_export(file: &Path) -> Result<Self, Error> {
        let place = Self::of(file)?;
        if std::fs::read(files::real(file)).is_ok_and(|old| !String::from_utf8_lossy(&old).contains(scene::MARK)) {
            return Err(Error::in_file(
                file,
                "this scene was made or saved in Godot, and an export would destroy it; choose another name",
            ));
        }
        Ok(place)
    }

    /// In a folder of its own, where Godot also puts the textures that it takes out.
    fn model(&self) -> PathBuf {
        self.within.with_extension("stencilfoot").join("geometry.glb")
    }

    pub fn import_settings(&self) -> PathBuf {
        self.model().with_extension("glb.import")
    }

    pub fn scene_resource(&self) -> String {
        resource(&self.within)
    }
}

fn resource(within: &Path) -> String {
    format!("res://{}", Vec::from_iter(within.iter().map(|part| part.to_string_lossy())).join("/"))
}

/// It warns of what Godot cannot show.
pub fn write(
    world: &World,
    file: &Path,
    options: Options,
    guard: &files::Guard,
    progress: &Progress,
) -> Result<Report, Error> {
    let place = Place::for_export(file)?;
    let (model, mut report) = gltf::write(world, Options { instanced: false, ..options }, Flavor::Godot, progress)?;
    let text = scene::tscn(world, &file.file_stem().unwrap_or_default().to_string_lossy(), &resource(&place.model()));
    report.warnings.extend(looks::warnings(world));

    let settings = place.import_settings();
    let mut wanted =
        Vec::from_iter(ADDON.map(|(name, text)| (Path::new("addons/stencilfoot").join(name), text.as_bytes())));
    wanted.extend((!place.project.join(&settings).exists()).then_some((settings, IMPORT_SETTINGS.as_bytes())));
    wanted.extend([(place.model(), &model[..]), (place.within.clone(), text.as_bytes())]);
    // Nothing is put in place until all is written. Godot imports again whatever is touched.
    let mut staged = Vec::new();
    for (file, bytes) in wanted.into_iter().map(|(within, bytes)| (place.project.join(within), bytes)) {
        progress.reach(0.95)?;
        if !std::fs::read(&file).is_ok_and(|old| old == bytes) {
            files::create_folder(files::folder_of(&file))?;
            staged.push(guard.stage_bytes(&file, bytes)?);
        }
    }
    files::Staged::commit(staged).map(|()| report)
}
