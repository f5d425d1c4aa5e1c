//! Exporting, exporting again, and playing in Godot.

use std::path::PathBuf;

use glam::DAffine3;

use super::documents::Flows;
use crate::editor::actions::FilePurpose;
use crate::editor::model::Workspace;
use crate::scene::Export;
use crate::{export, files};

fn with_report(message: String, report: &export::Report) -> String {
    report.summary().iter().chain(&report.warnings).fold(message, |text, more| format!("{text} {more}."))
}

impl Flows {
    /// The scene remembers it, unless it cannot go there.
    pub(super) fn export_to(&mut self, workspace: &mut Workspace, file: PathBuf) {
        let options = self.export_choice.options_for(&files::extension(&file));
        if let Err(error) = export::check_destination(&file, &workspace.guard().forced(true)) {
            self.play_from = None;
            return self.fail(error);
        }
        let remembered = Export {
            holes: options.holes,
            instanced: options.instanced,
            tolerance: options.tolerance,
            texel: options.texel,
            flip_green: options.flip_green,
            ..Export::new(workspace.document.path_to(&file))
        };
        workspace.edit("Remember export", |scene| {
            match scene.exports.iter_mut().find(|known| known.file == remembered.file) {
                Some(known) => *known = remembered,
                None => scene.exports.push(remembered),
            }
        });
        if self.play_from.is_some() {
            return self.go_on_playing(workspace);
        }
        self.start_task(workspace, move |world, library, guard, progress| {
            Ok(with_report(
                format!("Exported {}.", file.display()),
                &export::export(world, library, &file, options, guard, progress)?,
            ))
        });
    }

    pub fn export_again(&mut self, workspace: &Workspace) {
        self.start_task(workspace, move |world, library, guard, progress| {
            let names = Vec::from_iter(world.scene.exports.iter().map(|export| export.file.as_str())).join(", ");
            let report = export::export_again(world, library, &world.scene.exports, guard, progress)?;
            Ok(with_report(format!("Exported {names}."), &report))
        });
    }

    pub fn play(&mut self, workspace: &Workspace, view: DAffine3) {
        self.play_from = Some(view);
        self.go_on_playing(workspace);
    }

    /// Asks for the first thing that is missing, or else plays.
    pub(super) fn go_on_playing(&mut self, workspace: &Workspace) {
        let Some(remembered) =
            workspace.scene().exports.iter().find(|export| files::extension(&export.file) == "tscn").cloned()
        else {
            return self.prompt(workspace, FilePurpose::Export("tscn"), None);
        };
        let Some(godot) = self.godot.clone().filter(|program| program.is_file()).or_else(export::find_godot) else {
            return self.prompt(workspace, FilePurpose::Godot, None);
        };
        let Some(view) = self.play_from.take() else { return };
        self.start_task(workspace, move |world, library, guard, progress| {
            let report = export::export_again(world, library, std::slice::from_ref(&remembered), guard, progress)?;
            export::play(&godot, &library.locate(&remembered.file), view)?;
            Ok(with_report(
                "Godot is starting: WASD to walk, click to look, Esc to free the mouse.".to_owned(),
                &report,
            ))
        });
    }
}
