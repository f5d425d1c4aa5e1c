//! Prefabs as thumbnails.

use egui::{Ui, vec2};

use crate::editor::actions::{Action, FilePurpose, Requests, Tab};
use crate::editor::model::Workspace;
use crate::editor::widgets::outlines::{INK, SAND, filled, fitting, paint};
use crate::editor::widgets::tile;
use crate::geometry::{Outline, Revision};
use crate::scene::Kind;
use crate::world::Cutter;

#[derive(Default)]
pub struct PrefabShelf {
    outlines: Vec<(String, Outline, egui::Mesh)>,
    made_for: Option<Revision>,
}

impl PrefabShelf {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, chosen: &str) -> Requests {
        let mut requests = Requests::default();
        if !workspace.document.is_in_gesture()
            && self.made_for.replace(workspace.world.revision) != Some(workspace.world.revision)
        {
            let outline = |name: &str| {
                Cutter::new(name, workspace.scene().prefab(name)?, &workspace.library)
                    .ok()
                    .map(|cutter| cutter.opening())
            };
            let made =
                workspace.scene().prefab_names().map(|name| (name.to_owned(), outline(name).unwrap_or_default()));
            self.outlines = made.map(|(name, outline)| (name, outline.clone(), filled(&outline, INK))).collect();
        }
        ui.horizontal_wrapped(|ui| {
            if ui.button("Draw a foot").on_hover_text("Outline it with the Path tool.").clicked() {
                requests.act(Action::DrawPrefab);
            }
            if ui.button("From an SVG, a picture or a model…").clicked() {
                requests.act(Action::ChooseFile(FilePurpose::Import));
            }
            ui.weak("A click picks it for new prints and the selected trail. A double click edits it.");
        });
        ui.horizontal_wrapped(|ui| {
            for (name, outline, mesh) in &self.outlines {
                let response =
                    tile(ui, vec2(88.0, 88.0), name, &format!("Prefab {name}"), chosen == name, |ui, rect| {
                        ui.painter().rect_filled(rect, 3.0, SAND);
                        paint(ui, outline, mesh.clone(), fitting(outline, rect.shrink(9.0)), INK);
                    });
                if response.double_clicked() {
                    requests.act(Action::Inspect(Tab::Prefab, Some(name.clone())));
                } else if response.clicked() {
                    requests.act(Action::UsePrefab(name.clone()));
                    if let (Some(node), name) = (workspace.selection.nodes.last().cloned(), name.clone()) {
                        requests.edit(move |workspace| {
                            workspace.edit_node("Change prefab", &node, |node| {
                                if let Kind::Trail(trail) = &mut node.kind {
                                    trail.prefab = name;
                                }
                            });
                        });
                    }
                }
            }
        });
        requests
    }
}
