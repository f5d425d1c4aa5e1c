//! Runs the snapshot tests of the open scene, shows the differences, and accepts them.

use egui::{RichText, Ui};

use crate::editor::actions::Requests;
use crate::editor::job::Job;
use crate::editor::model::{NoticeLevel, Workspace, detached};
use crate::editor::theme::{ERROR, GOOD};
use crate::editor::widgets::{picture_row, texture_of};
use crate::render::{Gpu, Renderer};
use crate::snapshot::{self, Case};

#[derive(Default)]
pub struct Snapshots {
    pub job: Option<Job<Vec<Case>>>,
    pub cases: Vec<Case>,
    opened: Option<(String, Vec<(&'static str, egui::TextureHandle)>)>,
}

impl Snapshots {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, gpu: &Gpu) -> Requests {
        let mut requests = Requests::default();
        let Some(file) = workspace.document.file.clone() else {
            ui.weak("Save the scene first: its references are kept in snapshots/ beside it.");
            return requests;
        };
        match Job::finish(&mut self.job) {
            Some(Ok(cases)) => (self.cases, self.opened) = (cases, None),
            Some(Err(error)) => requests.say(NoticeLevel::Error, error),
            None => {}
        }
        let mut accepted = Vec::new();
        ui.horizontal_wrapped(|ui| {
            self.job.take_if(|job| job.show(ui, "Comparing"));
            let is_ready = self.job.is_none() && workspace.library.files_loading().is_empty();
            if ui
                .add_enabled(is_ready, egui::Button::new("Run snapshots"))
                .on_hover_text("Compare every camera of the scene, as it is now, with its reference.")
                .clicked()
            {
                let (build, gpu) = (detached::world(workspace), gpu.clone());
                self.job = Some(Job::start(ui.ctx(), move |progress| {
                    let (world, _) = build();
                    world.check(&file)?;
                    snapshot::compare(&mut Renderer::new(gpu), &file, &world, progress)
                }));
            }
            if self.cases.iter().any(|case| !case.passes() || case.lacks_facts) && ui.button("Accept all").clicked() {
                accepted.extend(0..self.cases.len());
            }
        });
        for (index, case) in self.cases.iter().enumerate() {
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(&case.name).color(if case.passes() { GOOD } else { ERROR }));
                if ui.small_button("Show").clicked() {
                    self.opened = Some((
                        case.name.clone(),
                        case.pictures().map(|(caption, picture)| (caption, texture_of(ui.ctx(), picture))).collect(),
                    ));
                }
                accepted.extend(
                    (!case.passes()
                        && ui.small_button("Accept").on_hover_text("Make the new picture the reference.").clicked())
                    .then_some(index),
                );
                ui.label(match (case.passes(), case.lacks_facts) {
                    (true, false) => "as its reference".to_owned(),
                    (true, true) => "as its reference, which lacks some facts: accept to add them".to_owned(),
                    (false, _) => case.differences.join("; "),
                });
            });
        }
        if let Err(error) = accepted.into_iter().try_for_each(|index| self.cases[index].accept(&workspace.guard())) {
            requests.say(NoticeLevel::Error, error);
        }
        let mut is_open = true;
        if let Some((title, pictures)) = &self.opened {
            egui::Window::new(title)
                .id(egui::Id::unique("snapshot"))
                .open(&mut is_open)
                .collapsible(false)
                .default_width(960.0)
                .default_pos([160.0, 90.0])
                .show(ui.ctx(), |ui| picture_row(ui, pictures));
        }
        self.opened.take_if(|_| !is_open);
        requests
    }
}
