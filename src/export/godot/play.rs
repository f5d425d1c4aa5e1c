//! Starts the user's Godot with an exported scene.

use std::path::{Path, PathBuf};

use glam::{DAffine3, EulerRot};

use super::place::Place;
use super::program::Godot;
use super::project::Project;
use crate::progress::Progress;
use crate::scene::unused_name;
use crate::{Error, files};

fn imported<'a>(program: &'a Path, place: &'a Place, progress: &'a Progress) -> Result<Godot<'a>, Error> {
    let godot = Godot::new(program, &place.project.folder, progress)?;
    let ending = godot.import()?;
    // A model that fails to import leaves the status at 0.
    let settings = std::fs::read_to_string(place.import_settings()).unwrap_or_default();
    if !ending.status.success() || settings.contains("\nvalid=false") {
        return Err(godot.error(format!("could not import the project:{}", ending.errors())));
    }
    Ok(godot)
}

/// Returns once the scene has started, with a player whose eye is at `view`.
pub fn play(program: &Path, scene: &Path, view: DAffine3, progress: &Progress) -> Result<(), Error> {
    let place = Place::of(scene)?;
    let (yaw, pitch, _) = view.matrix3.to_euler(EulerRot::YXZ);
    let numbers = view.translation.to_array().into_iter().chain([yaw, pitch].map(f64::to_degrees));
    let start =
        ["-s", "res://addons/stencilfoot/play.gd", "--", &place.project.resource(&place.scene)].map(str::to_owned);
    imported(program, &place, progress)?.start(start.into_iter().chain(numbers.map(|number| format!("{number:.4}"))))
}

/// Starts the project's own game, with the scene added to the level that it dresses. Gives the scene's path there.
pub fn play_game(program: &Path, scene: &Path, level: &str, progress: &Progress) -> Result<String, Error> {
    let place = Place::of(scene)?;
    let resource = place.project.resource(&place.scene);
    imported(program, &place, progress)?.start([
        "-s",
        "res://addons/stencilfoot/play_game.gd",
        "--",
        &resource,
        level,
    ])?;
    Ok(resource)
}

/// A free name beside a level, for the export that dresses it.
pub fn place_beside(level: &Path) -> Result<PathBuf, Error> {
    let level = files::resolved(level);
    Project::around(&level)?;
    let named = |stem: &str| level.with_file_name(format!("{}.tscn", stem.replace(' ', "_")));
    let is_taken = |stem: &str| named(stem).exists() || Place::folder_of(&named(stem)).exists();
    Ok(named(&unused_name(&format!("{}_prints", level.file_stem().unwrap_or_default().to_string_lossy()), is_taken)))
}
