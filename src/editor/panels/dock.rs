//! The tabs and panels under the viewport.

use egui::{Panel, RichText, Ui};

use super::kit_shelf::KitShelf;
use super::looks::Looks;
use super::pop_viewer::PopViewer;
use super::prefab_shelf::PrefabShelf;
use super::snapshots::Snapshots;
use super::{history, problems, timeline};
use crate::editor::actions::{Action, Dock, Requests};
use crate::editor::model::Workspace;
use crate::editor::model::kit::KitPiece;
use crate::editor::preview::Preview;
use crate::editor::theme::severity_color;
use crate::render::Renderer;
use crate::world::Viewpoint;

#[derive(Default)]
pub struct DockPanels {
    pub open: Option<Dock>,
    pub snapshots: Snapshots,
    pub kit: KitShelf,
    pub pop: PopViewer,
    looks: Looks,
    shelf: PrefabShelf,
}

pub struct DockInputs<'a> {
    pub workspace: &'a Workspace,
    pub preview: &'a Preview,
    /// Of the viewport.
    pub viewpoint: Option<Viewpoint>,
    /// For new prints.
    pub prefab: &'a str,
    /// The one that is being placed.
    pub piece: Option<&'a KitPiece>,
}

impl DockPanels {
    pub fn show(&mut self, ui: &mut Ui, inputs: &DockInputs, renderer: &mut Renderer) -> Requests {
        let (&DockInputs { workspace, preview, viewpoint, prefab, piece }, mut requests) =
            (inputs, Requests::default());
        Panel::bottom("dock tabs").show(ui, |ui| {
            ui.horizontal(|ui| {
                for dock in [
                    Dock::Kit,
                    Dock::Timeline,
                    Dock::Looks,
                    Dock::Prefabs,
                    Dock::Problems,
                    Dock::Snapshots,
                    Dock::History,
                ] {
                    let title = match workspace.problems.first().filter(|_| dock == Dock::Problems) {
                        Some(worst) => RichText::new(format!("Problems ({})", workspace.problems.len()))
                            .color(severity_color(worst.severity)),
                        None => RichText::new(format!("{dock:?}")),
                    };
                    if ui.selectable_label(self.open == Some(dock), title).clicked() {
                        requests.act(Action::ToggleDock(dock));
                    }
                }
            });
        });
        let Some(dock) = self.open else { return requests };
        let tallest = (ui.available_height() - 120.0).max(100.0);
        let height = if dock == Dock::Looks { Looks::height(ui.available_width()) } else { 170.0 };
        let panel =
            Panel::bottom(format!("dock {dock:?}")).resizable(true).default_size(height).size_range(90.0..=tallest);
        panel.show(ui, |ui| {
            ui.add_space(4.0);
            let shown = egui::ScrollArea::vertical().id_salt(dock as u8).auto_shrink(false).show(ui, |ui| match dock {
                Dock::Timeline => timeline::show(ui, preview, &workspace.world),
                Dock::Looks => self.looks.show(ui, workspace, viewpoint, renderer),
                Dock::Kit => self.kit.show(ui, &renderer.gpu, piece),
                Dock::Prefabs => self.shelf.show(ui, workspace, prefab),
                Dock::Problems => problems::show(ui, &workspace.problems),
                Dock::Snapshots => self.snapshots.show(ui, workspace, &renderer.gpu),
                Dock::History => history::show(ui, &workspace.document),
            });
            requests.0.extend(shown.inner.0);
        });
        requests
    }
}
