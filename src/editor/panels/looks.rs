//! The gallery: the current view in each preset.

use egui::{Ui, vec2};
use glam::UVec2;

use crate::editor::actions::{Action, Requests};
use crate::editor::model::Workspace;
use crate::editor::widgets::{CAPTION_HEIGHT, texture_of, tile};
use crate::geometry::Revision;
use crate::render::{Canvas, Renderer, Shot};
use crate::scene::{Style, presets};
use crate::world::{NodeId, Viewpoint};

const SIZE: egui::Vec2 = vec2(176.0, 104.0);
/// Thumbnails are drawn this much larger, so that their lines are in proportion.
const SHARPNESS: f32 = 2.0;
const REST_SECONDS: f64 = 0.3;

#[derive(Default)]
pub struct Looks {
    canvas: Canvas,
    thumbnails: Vec<egui::TextureHandle>,
    /// How many of them show the view as it is now.
    fresh: usize,
    /// With the nodes that the looks are tried on.
    view: Option<(Revision, Viewpoint, Vec<NodeId>)>,
    changed_at: f64,
    styles_selection: bool,
}

/// Five fit in a row.
fn thumbnail_size(panel_width: f32) -> egui::Vec2 {
    SIZE * (((panel_width - 36.0) / 5.0).floor() / SIZE.x).clamp(0.6, 1.2)
}

impl Looks {
    /// What a panel of that width needs to show them all.
    pub fn height(width: f32) -> f32 {
        2.0 * (thumbnail_size(width).y + CAPTION_HEIGHT) + 42.0
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        viewpoint: Option<Viewpoint>,
        renderer: &mut Renderer,
    ) -> Requests {
        let mut requests = Requests::default();
        let looks: Vec<(&'static str, Style)> = [("no lines", Style::new())].into_iter().chain(presets()).collect();
        if let Some(viewpoint) = viewpoint {
            self.refresh(ui, workspace, viewpoint, renderer, &looks);
        }
        self.styles_selection &= workspace.active().is_some();
        ui.horizontal(|ui| {
            ui.label("Apply to");
            ui.selectable_value(&mut self.styles_selection, false, "the whole scene");
            ui.add_enabled_ui(workspace.active().is_some(), |ui| {
                ui.selectable_value(&mut self.styles_selection, true, "the selection")
            });
        });
        let nodes = if self.styles_selection { workspace.selection.nodes.clone() } else { Vec::new() };
        let in_use = nodes.last().map_or(workspace.scene().style.clone(), |node| {
            workspace.world.placed(node).and_then(|placed| placed.node.style.clone())
        });
        let size = thumbnail_size(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            for (index, (name, style)) in looks.iter().enumerate() {
                let response =
                    tile(ui, size, name, name, in_use.as_deref().unwrap_or("no lines") == *name, |ui, rect| {
                        if let Some(texture) = self.thumbnails.get(index) {
                            egui::Image::new(texture).corner_radius(3.0).paint_at(ui, rect);
                        }
                    });
                if response.clicked() && index == 0 && nodes.is_empty() {
                    requests.edit(|workspace| _ = workspace.edit("Remove outlines", |scene| scene.style = None));
                } else if response.clicked() {
                    requests.act(Action::ApplyLook { name, style: style.clone().into(), nodes: nodes.clone() });
                }
            }
        });
        requests
    }

    /// One thumbnail a frame, once the view has come to rest.
    fn refresh(
        &mut self,
        ui: &Ui,
        workspace: &Workspace,
        viewpoint: Viewpoint,
        renderer: &mut Renderer,
        looks: &[(&str, Style)],
    ) {
        let selected = workspace.selection.nodes.iter().filter(|_| self.styles_selection);
        let tried_on = &Vec::from_iter(selected.filter_map(|name| workspace.world.id(name)));
        let (now, view) = (ui.input(|input| input.time), Some((workspace.world.revision, viewpoint, tried_on.clone())));
        if self.view != view {
            (self.view, self.fresh, self.changed_at) = (view, 0, now);
        }
        let Some((_, style)) = looks.get(self.fresh) else { return };
        if now < self.changed_at + REST_SECONDS || ui.input(|input| input.pointer.any_down()) {
            return ui.ctx().request_repaint_after_secs(REST_SECONDS as f32);
        }
        let size = UVec2::new((SIZE.x * SHARPNESS) as u32, (SIZE.y * SHARPNESS) as u32);
        renderer.draw(
            &mut self.canvas,
            &Shot { tried_style: Some(style), tried_on, scale: 0.7, ..Shot::new(&workspace.world, viewpoint, size) },
            0,
        );
        if let Ok(picture) = self.canvas.read_picture(&renderer.gpu) {
            let place = self.fresh..self.thumbnails.len().min(self.fresh + 1);
            self.thumbnails.splice(place, [texture_of(ui.ctx(), &picture)]);
            self.fresh += 1;
            ui.ctx().request_repaint();
        }
    }
}
