use std::path::PathBuf;

use egui::Ui;

use super::answer::{Reply, ask, buttons};
use super::export::{ExportChoice, ExportPrompt};
use super::file_prompt::FilePrompt;
use super::import::{Import, ImportPrompt};
use crate::Error;
use crate::editor::actions::{FilePurpose, Leave};
use crate::editor::model::{Recovered, Workspace};

/// Where there is an `Option<Leave>`, it is what to do once the scene is saved.
pub enum Dialog {
    File(Box<FilePrompt>, Option<Leave>),
    Import(Box<ImportPrompt>),
    Export(Box<ExportPrompt>),
    Unsaved(Leave),
    /// The scene's file, which another program has changed.
    Overwrite(PathBuf, Option<Leave>),
    /// A file is in the way of an export or a pack.
    Replace(Error),
    ChangedOnDisk,
    Recover(Box<Recovered>),
    /// Whether Godot may be run on the project in that folder.
    Trust(PathBuf),
    /// A title and a text.
    Advice(&'static str, String),
    Failed(Error),
    Help,
}

/// Where there is an `Option<Leave>`, it is what to do once the scene is saved.
pub enum Answer {
    /// There is none yet.
    Waiting(Dialog),
    Dismissed,
    UseFile(FilePurpose, PathBuf, Option<Leave>),
    ChooseFile(FilePurpose, Option<Leave>),
    /// With the file as the scene will name it.
    Import(String, Box<Import>),
    Save(Leave),
    Overwrite(PathBuf, Option<Leave>),
    Replace,
    Trust(PathBuf),
    Discard(Leave),
    KeepEdits,
    /// Saves the edits beside the file that changed.
    KeepBoth,
    Reload,
    Recover(Box<Recovered>),
    DiscardRecovered(Box<Recovered>),
}

const CONTROLS: [(&str, &str); 13] = [
    ("Orbit", "Middle drag, Alt+drag, Alt+scroll, or drag the axes in the corner"),
    ("Pan", "The same, with Shift"),
    ("Zoom", "Scroll"),
    ("Trackpad", "With View > Scrolling orbits, two fingers orbit, and with Ctrl they zoom"),
    ("Boxes", "Drag a square to move one face until it meets a neighbour"),
    ("Fly", "Hold the right button: WASD, Q and E; Shift is faster"),
    ("Select", "Click, or drag a box; Shift adds"),
    ("Tools", "W move, E rotate, R scale, T path, O hole, P portal"),
    ("Anchors", "Drag over the ground; with Shift, vertically"),
    ("Kit", "Click a piece, then click or drag in the view; R turns it"),
    ("Walk", "Shift+G, then WASD; R records a rail, T leaves a trail"),
    ("Snap", "Hold Ctrl while dragging"),
    ("Cancel", "Esc ends a drag, then the tool, then the selection"),
];

impl Dialog {
    /// The system's own file dialog is open in its place.
    pub fn is_with_system(&self) -> bool {
        matches!(self, Self::File(prompt, _) if prompt.is_with_system())
    }

    pub fn show(self, context: &egui::Context, workspace: &Workspace, export_choice: &mut ExportChoice) -> Answer {
        let can_escape = !matches!(self, Self::ChangedOnDisk);
        let id = egui::Id::unique(("dialog", std::mem::discriminant(&self)));
        let frame = if self.is_with_system() {
            egui::Frame::NONE
        } else {
            egui::Frame::popup(&context.global_style()).inner_margin(16.0)
        };
        let modal = egui::Modal::new(id).frame(frame);
        let shown = modal.show(context, |ui| {
            ui.set_width(480.0);
            self.contents(ui, workspace, export_choice)
        });
        let is_escaped =
            can_escape && !shown.any_popup_open && context.input(|input| input.key_pressed(egui::Key::Escape));
        match shown.inner {
            Answer::Waiting(_) if is_escaped => Answer::Dismissed,
            answer => answer,
        }
    }

    fn contents(self, ui: &mut Ui, workspace: &Workspace, export_choice: &mut ExportChoice) -> Answer {
        let title = workspace.document.title();
        match self {
            Self::File(mut prompt, then) => match prompt.show(ui) {
                Reply::Waiting => Answer::Waiting(Self::File(prompt, then)),
                Reply::Cancelled => Answer::Dismissed,
                Reply::Chosen(file) => Answer::UseFile(prompt.purpose, file, then),
            },
            Self::Import(mut prompt) => match prompt.show(ui, &workspace.library) {
                Reply::Waiting => Answer::Waiting(Self::Import(prompt)),
                Reply::Cancelled => Answer::Dismissed,
                Reply::Chosen(import) => Answer::Import(prompt.path, import.into()),
            },
            Self::Export(mut prompt) => match prompt.show(ui, workspace, export_choice) {
                Reply::Waiting => Answer::Waiting(Self::Export(prompt)),
                Reply::Cancelled => Answer::Dismissed,
                Reply::Chosen(extension) => Answer::ChooseFile(FilePurpose::Export(extension), None),
            },
            Self::Unsaved(leave) => {
                let text = format!("{title} has changes that are not saved.");
                match ask(ui, "Save your changes?", &text, &["Save", "Discard", "Cancel"]) {
                    Some(0) => Answer::Save(leave),
                    Some(1) => Answer::Discard(leave),
                    Some(_) => Answer::Dismissed,
                    None => Answer::Waiting(Self::Unsaved(leave)),
                }
            }
            Self::Replace(ref error) => {
                let text =
                    format!("{error}.\n\nNothing has been written. Replacing covers all the files of this task.");
                match ask(ui, "Replace that file?", &text, &["Cancel", "Replace"]) {
                    Some(0) => Answer::Dismissed,
                    Some(_) => Answer::Replace,
                    None => Answer::Waiting(self),
                }
            }
            Self::Overwrite(file, then) => {
                let reason =
                    "Another program has changed this file since it was opened. Saving replaces those changes.";
                match ask(ui, &format!("Overwrite {title}?"), reason, &["Save as…", "Overwrite", "Cancel"]) {
                    Some(0) => Answer::ChooseFile(FilePurpose::SaveAs, then),
                    Some(1) => Answer::Overwrite(file, then),
                    Some(_) => Answer::Dismissed,
                    None => Answer::Waiting(Self::Overwrite(file, then)),
                }
            }
            Self::ChangedOnDisk => {
                let text = "Another program has changed the file, and you have edits too. Keeping both saves yours \
                    beside it, under another name. Reloading can be undone.";
                match ask(ui, &format!("{title} changed on disk"), text, &["Keep both", "Keep my edits", "Reload"]) {
                    Some(0) => Answer::KeepBoth,
                    Some(1) => Answer::KeepEdits,
                    Some(_) => Answer::Reload,
                    None => Answer::Waiting(self),
                }
            }
            Self::Recover(recovered) => {
                let minutes = recovered.saved_at.elapsed().unwrap_or_default().as_secs() / 60;
                let text = format!(
                    "The editor stopped with unsaved changes to {}, {minutes} min ago.",
                    recovered.document.title()
                );
                let (text, verb) = match recovered.is_overtaken() {
                    true => (
                        format!(
                            "{text} That file has changed since. Keeping both saves your work beside it, under another name."
                        ),
                        "Keep both",
                    ),
                    false => (text, "Recover"),
                };
                match ask(ui, "Recover unsaved work?", &text, &[verb, "Discard", "Ask next time"]) {
                    Some(0) => Answer::Recover(recovered),
                    Some(1) => Answer::DiscardRecovered(recovered),
                    Some(_) => Answer::Dismissed,
                    None => Answer::Waiting(Self::Recover(recovered)),
                }
            }
            Self::Trust(project) => {
                let text = format!(
                    "Godot reads the level, and that may run the scripts and plugins of the project in\n\n{}\n\n\
                    Agree only if you trust it. From then on, saving a level there refreshes it here.",
                    project.display()
                );
                match ask(ui, "Run Godot on this project?", &text, &["Run Godot", "Cancel"]) {
                    Some(0) => Answer::Trust(project),
                    Some(_) => Answer::Dismissed,
                    None => Answer::Waiting(Self::Trust(project)),
                }
            }
            Self::Advice(title, ref text) => {
                ask(ui, title, text, &["OK"]).map_or(Answer::Waiting(self), |_| Answer::Dismissed)
            }
            Self::Failed(ref error) => ask(ui, "That did not work", &error.to_string(), &["OK"])
                .map_or(Answer::Waiting(self), |_| Answer::Dismissed),
            Self::Help => {
                ui.heading("Mouse and keys");
                egui::Grid::new("controls").show(ui, |ui| {
                    for (what, how) in CONTROLS {
                        ui.strong(what);
                        ui.label(how);
                        ui.end_row();
                    }
                });
                ui.weak("The menus show every other shortcut.");
                buttons(ui, &["OK"]).map_or(Answer::Waiting(self), |_| Answer::Dismissed)
            }
        }
    }
}
