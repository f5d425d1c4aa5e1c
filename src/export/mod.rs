//! Files for engines. The same scene gives the same bytes, and a failure leaves any earlier file as it was.

mod baked;
mod carve;
mod gltf;
mod godot;
mod holes;
mod looks;
mod options;
mod pack;
mod relink;
mod soft_prints;

use std::path::Path;

pub use self::baked::is_baked;
pub use self::godot::{find_godot, play};
pub use self::options::{Holes, Options, Report};
pub use self::pack::pack;
use crate::files::Guard;
use crate::import::Library;
use crate::progress::Progress;
use crate::world::World;
use crate::{Error, files};

/// In the format that the extension names.
pub fn export(
    world: &World,
    file: &Path,
    options: Options,
    guard: &Guard,
    progress: &Progress,
) -> Result<Report, Error> {
    check_destination(file, guard)?;
    let (bytes, report) = match files::extension(file).as_str() {
        extension @ ("glb" | "gltf") => gltf::write(
            world,
            options,
            if extension == "glb" { gltf::Flavor::Binary } else { gltf::Flavor::Text },
            progress,
        )?,
        "tscn" => return godot::write(world, file, options, guard, progress),
        "json" => (baked::json(world)?, Report::default()),
        "ron" => (baked::ron(world)?, Report::default()),
        _ => return Err(Error::in_file(file, "the output must be a .glb, .gltf, .tscn, .json or .ron file")),
    };
    progress.reach(0.95)?;
    guard.replacing_scenes(is_baked(file)).write(file, &bytes).map(|()| report)
}

/// Refuses what [`export`] would refuse of a place, before any work.
pub fn check_destination(file: &Path, guard: &Guard) -> Result<(), Error> {
    guard.replacing_scenes(is_baked(file)).check(file)?;
    if files::extension(file) == "tscn" { godot::Place::for_export(file).map(drop) } else { Ok(()) }
}

/// Writes each export that the scene remembers.
pub fn export_all(world: &World, library: &Library, guard: &Guard, progress: &Progress) -> Result<Report, Error> {
    if let Some(export) = world.scene.exports.iter().find(|export| files::is_foreign(&export.file)) {
        return Err(Error::in_file(
            export.file.as_ref(),
            "that path is from another system; export to one on this system",
        ));
    }
    world.scene.exports.iter().try_for_each(|export| check_destination(&library.locate(&export.file), guard))?;
    let mut report = Report::default();
    for remembered in &world.scene.exports {
        let file = library.locate(&remembered.file);
        let found = export(world, &file, remembered.into(), guard, progress)?;
        report.added_triangles += found.added_triangles;
        report.warnings.extend(found.warnings.into_iter().map(|warning| format!("{}: {warning}", remembered.file)));
    }
    Ok(report)
}

#[cfg(test)]
mod tests;
