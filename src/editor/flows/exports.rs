//! Exporting, exporting again, and playing in Godot.

use std::path::{Path, PathBuf};

use glam::DAffine3;

use super::documents::Flows;
use crate::editor::actions::FilePurpose;
use crate::editor::dialogs::Dialog;
use crate::editor::model::Workspace;
use crate::scene::{Export, Holes};
use crate::{export, files};

fn with_report(message: String, report: &export::Report) -> String {
    report.summary().iter().chain(&report.warnings).fold(message, |text, more| format!("{text} {more}."))
}

impl Flows {
    pub fn ask_about_export(&mut self, workspace: &Workspace) {
        self.export_choice.recall(&workspace.scene().exports);
        self.dialog = Some(Dialog::Export(Box::default()));
    }

    /// The scene remembers it, unless it cannot go there.
    pub(super) fn export_to(&mut self, workspace: &mut Workspace, file: PathBuf) {
        let is_it = |known: &&Export| files::resolved(&workspace.library.locate(&known.file)) == files::resolved(&file);
        let known = workspace.scene().exports.iter().find(is_it).cloned();
        let chosen = self.export_choice.options_for(&files::extension(&file));
        let options = chosen.or(known.as_ref().map(Into::into)).unwrap_or_default();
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
            ..known.unwrap_or_else(|| Export::new(workspace.document.path_to(&file)))
        };
        workspace.document.remember_export(&remembered);
        workspace.sync();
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

    pub fn play(&mut self, workspace: &mut Workspace, view: DAffine3) {
        self.play_from = Some(view);
        self.go_on_playing(workspace);
    }

    /// An export that dresses a level goes beside that level.
    fn choose_place(&mut self, workspace: &mut Workspace, level: &str) {
        let file = match export::place_beside(&workspace.library.locate(level)) {
            Ok(file) => file,
            Err(error) => return self.fail(error),
        };
        let remembered = Export { holes: Holes::Auto, ..Export::new(workspace.document.path_to(&file)) };
        workspace.document.remember_export(&remembered);
        workspace.sync();
        self.go_on_playing(workspace);
        let [export, level] =
            [&file, Path::new(level)].map(|file| file.file_name().unwrap_or_default().to_string_lossy());
        self.dialog.get_or_insert(Dialog::Advice(
            "One node to add",
            format!(
                "Your game is starting with the prints and portals in it. To keep them there, open {level} in Godot, and \
                drag {export}, which lies beside it, onto its root node."
            ),
        ));
    }

    /// Asks for the first thing that is missing, or else plays.
    pub(super) fn go_on_playing(&mut self, workspace: &mut Workspace) {
        let remembered =
            workspace.scene().exports.iter().find(|export| files::extension(&export.file) == "tscn").cloned();
        let level = workspace.scene().level_paths().first().map(|path| (*path).to_owned());
        if remembered.is_none() && level.is_none() {
            return self.prompt(workspace, FilePurpose::Export("tscn"), None);
        }
        let Some(godot) = self.godot_program() else { return self.prompt(workspace, FilePurpose::Godot, None) };
        let Some(remembered) = remembered else { return self.choose_place(workspace, &level.unwrap_or_default()) };
        let Some(view) = self.play_from.take() else { return };
        self.start_task(workspace, move |world, library, guard, progress| {
            let report = export::export_again(world, library, std::slice::from_ref(&remembered), guard, progress)?;
            let scene = library.locate(&remembered.file);
            let message = match world.godot_levels().first() {
                Some((_, level)) => {
                    let export = export::play_game(&godot, &scene, &level.resource, progress)?;
                    format!("Your game is starting, with {export} in {}.", level.resource)
                }
                None => {
                    export::play(&godot, &scene, view, progress)?;
                    "Godot is starting: WASD to walk, click to look, Esc to free the mouse.".to_owned()
                }
            };
            Ok(with_report(message, &report))
        });
    }
}
