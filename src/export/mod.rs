//! Files for engines. The same scene gives the same bytes, and a failure leaves any earlier file as it was.

mod baked;
mod baked_atlas;
mod carve;
mod decals;
mod estimate;
mod floors;
mod gltf;
mod godot;
mod holes;
mod marks;
mod options;
mod origin;
mod pack;
mod print_materials;
mod relink;
mod soft_prints;
mod ways;

use std::path::{Path, PathBuf};

pub use self::estimate::{Estimate, Format, estimate};
pub use self::godot::{NO_GODOT, find_godot, install_addon, place_beside, play, play_game, refresh};
pub use self::options::{Holes, Options, Report};
pub use self::pack::pack;
use crate::files::{Batch, Guard};
use crate::import::Library;
use crate::progress::Progress;
use crate::scene::Export;
use crate::world::World;
use crate::{Error, files};

const LIVE_NEEDS_GODOT: &str = "live prints need the Godot add-on; export a .tscn";

/// To a file that the user has just named, in the format of its extension.
pub fn export(
    world: &World,
    library: &Library,
    file: &Path,
    options: Options,
    guard: &Guard,
    progress: &Progress,
) -> Result<Report, Error> {
    check_destination(file, guard)?;
    let mut batch = Batch::new(guard);
    let report = stage(&mut batch, world, library, file, options, progress)?;
    batch.commit()?;
    Ok(report)
}

/// Refuses what [`export`] would refuse of a place, before any work.
pub fn check_destination(file: &Path, guard: &Guard) -> Result<(), Error> {
    guard.check(file)?;
    match files::extension(file).as_str() {
        "tscn" => godot::Place::of(file)?.check(guard),
        "glb" | "gltf" | "json" | "ron" => Ok(()),
        _ => Err(Error::in_file(file, "the output must be a .glb, .gltf, .tscn, .json or .ron file")),
    }
}

/// Exports that a scene remembers. It may have come from anybody, so they replace only its own earlier ones.
pub fn export_again(
    world: &World,
    library: &Library,
    exports: &[Export],
    guard: &Guard,
    progress: &Progress,
) -> Result<Report, Error> {
    let files = exports.iter().map(|export| remembered_file(export, library, guard)).collect::<Result<Vec<_>, _>>()?;
    let mut batch = Batch::new(guard);
    let mut report = Report::default();
    for (remembered, file) in exports.iter().zip(files) {
        let found = stage(&mut batch, world, library, &file, remembered.into(), progress)?;
        report.added_triangles += found.added_triangles;
        report.decal_triangles += found.decal_triangles;
        report.warnings.extend(found.warnings.into_iter().map(|warning| format!("{}: {warning}", remembered.file)));
    }
    batch.commit()?;
    Ok(report)
}

fn remembered_file(export: &Export, library: &Library, guard: &Guard) -> Result<PathBuf, Error> {
    if files::is_foreign(&export.file) {
        let cause = "that path is from another system; export to one on this system";
        return Err(Error::in_file(export.file.as_ref(), cause));
    }
    let file = library.locate(&export.file);
    check_destination(&file, guard)?;
    if files::extension(&file) == "tscn" {
        godot::Place::of(&file)?.spare_other_scenes(guard)?;
    } else {
        origin::spare_others_files(&file, guard)?;
    }
    Ok(file)
}

fn stage(
    batch: &mut Batch,
    world: &World,
    library: &Library,
    file: &Path,
    options: Options,
    progress: &Progress,
) -> Result<Report, Error> {
    let origin = origin::origin(batch.guard, files::folder_of(&files::real(file)));
    let mut write_gltf = |flavor| {
        if options.holes == Holes::Live {
            return Err(Error::in_file(file, LIVE_NEEDS_GODOT));
        }
        let (bytes, report) = gltf::write(world, options, gltf::GltfFile::new(flavor, origin.clone()), progress)?;
        batch.write(file, &bytes).map(|()| report)
    };
    let report = match files::extension(file).as_str() {
        "glb" => write_gltf(gltf::Flavor::Binary)?,
        "gltf" => write_gltf(gltf::Flavor::Text)?,
        "tscn" => godot::stage(batch, world, library, file, options, progress)?,
        _ => baked::stage(batch, world, library, file, options, origin, progress)?,
    };
    progress.reach(0.95)?;
    Ok(report)
}

#[cfg(test)]
mod tests;
