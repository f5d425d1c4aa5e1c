use egui::{Label, RichText, Ui};

use crate::Error;
use crate::editor::actions::{Action, Requests};
use crate::editor::job::Job;
use crate::editor::model::{NoticeLevel, Workspace};
use crate::editor::theme::{ACCENT, ERROR, GOOD, WARNING};

/// `hint` says what the pointer does now.
pub fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    task: Option<&Job<String>>,
    refresh: Option<&Job<String>>,
    autosave_failure: Option<&Error>,
    hint: &str,
) -> Requests {
    let mut requests = Requests::default();
    if let Some(error) = autosave_failure {
        ui.add(
            Label::new(
                RichText::new(format!("Autosave is failing, and is being tried again. Save your work. {error}"))
                    .color(ERROR),
            )
            .truncate(),
        );
    }
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if task.is_some_and(|task| task.show(ui, "Writing")) {
                requests.act(Action::CancelTask);
            }
            match refresh {
                Some(job) if job.show(ui, "Reading in Godot") => requests.act(Action::CancelRefresh),
                None if workspace.world.needs_refresh() => {
                    let button = ui.button(RichText::new("Refresh level").color(WARNING));
                    if button.on_hover_text("Its copy is missing or out of date. This runs Godot.").clicked() {
                        requests.act(Action::RefreshLevels);
                    }
                }
                _ => {}
            }
            if let Some(file) = workspace.library.files_loading().first() {
                ui.label(
                    RichText::new(format!("Loading {}", file.file_name().unwrap_or_default().to_string_lossy()))
                        .color(ACCENT),
                );
                ui.spinner();
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                if let Some((level, message)) = &workspace.notice {
                    let color = match level {
                        NoticeLevel::Plain => GOOD,
                        NoticeLevel::Warning => WARNING,
                        NoticeLevel::Error => ERROR,
                    };
                    ui.add(Label::new(RichText::new(message).color(color)).truncate());
                }
                ui.add(Label::new(hint).truncate());
            });
        });
    });
    requests
}
