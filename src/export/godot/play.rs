//! Starts the user's Godot in an exported scene.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use glam::{DAffine3, EulerRot};

use super::place::Place;
use super::project::{OLDEST_GODOT, parse_version};
use crate::Error;

/// On the PATH.
pub fn find_godot() -> Option<PathBuf> {
    ["godot", "godot4", "Godot"].into_iter().find_map(|name| which::which(name).ok())
}

/// Waits for Godot to import the scene, and returns once the game has started, with a player whose eye is at `view`.
pub fn play(godot: &Path, scene: &Path, view: DAffine3) -> Result<(), Error> {
    let place = Place::of(scene)?;
    let command = || {
        let mut command = Command::new(godot);
        command.arg("--path").arg(&place.project.folder).stdin(Stdio::null());
        // CREATE_NO_WINDOW, for Godot's console build.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command
    };
    let cannot_start = |cause| Error::in_file(godot, format!("cannot be started: {cause}"));
    // An older Godot would rewrite the project's settings and imports in its own way.
    let said = command().arg("--version").output().map_err(cannot_start)?.stdout;
    let version = crate::files::lossy_text(&said).lines().find_map(parse_version);
    if let Some((major, minor)) = version.filter(|version| *version < OLDEST_GODOT) {
        return Err(Error::in_file(godot, format!("this is Godot {major}.{minor}, and the level needs 4.5 or newer")));
    }
    let imported = command().args(["--headless", "--import"]).output().map_err(cannot_start)?;
    // A model that fails to import leaves the status at 0.
    let settings = std::fs::read_to_string(place.import_settings()).unwrap_or_default();
    if !imported.status.success() || settings.contains("\nvalid=false") {
        let said = crate::files::lossy_text(&imported.stderr);
        return Err(Error::in_file(godot, format!("could not import the project:\n{}", said.trim())));
    }
    let (yaw, pitch, _) = view.matrix3.to_euler(EulerRot::YXZ);
    let numbers = view
        .translation
        .to_array()
        .into_iter()
        .chain([yaw, pitch].map(f64::to_degrees))
        .map(|number| format!("{number:.4}"));
    let mut game = command()
        .args(["-s", "res://addons/stencilfoot/play.gd", "--", &place.project.resource(&place.scene)])
        .args(numbers)
        .spawn()
        .map_err(cannot_start)?;
    std::thread::spawn(move || game.wait());
    Ok(())
}
