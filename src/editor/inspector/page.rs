use egui::Ui;

use crate::editor::actions::{Action, FilePurpose, Requests};
use crate::editor::model::Workspace;
use crate::editor::preview::Mapped;
use crate::editor::widgets::Form;
use crate::world::Sight;

/// What a page reads, and how it asks for more than a change of its own fields.
pub struct Page<'a> {
    pub workspace: &'a Workspace,
    pub sight: &'a Sight,
    pub picking_for: Option<&'a str>,
    /// The portal whose coverage map is shown.
    pub mapped: Option<&'a Mapped>,
    pub requests: Requests,
    /// The pieces that the row under the pointer is about.
    pub lit: Vec<usize>,
}

impl Page<'_> {
    pub fn button(&mut self, ui: &mut Ui, label: &str, tip: &str, action: Action) {
        if ui.button(label).on_hover_text(tip).clicked() {
            self.requests.act(action);
        }
    }

    pub fn file(&mut self, form: &mut Form, label: &str, tip: &str, path: &mut String) {
        if form.file(label, tip, path) {
            self.requests.act(Action::ChooseFile(FilePurpose::Relink(path.clone())));
        }
    }
}
