use egui::Ui;

use super::page::Page;
use super::thumbnail::Thumbnail;
use super::{medium, node, path, prefab, settings, style};
use crate::editor::actions::{Requests, Tab};
use crate::editor::model::Workspace;
use crate::editor::preview::Mapped;
use crate::editor::theme;
use crate::editor::widgets::{Form, arrange_buttons};
use crate::render::Gpu;
use crate::scene::{Culprit, Scene};
use crate::world::Sight;

#[derive(Default)]
pub struct Inspector {
    pub tab: Tab,
    pub style: Option<String>,
    pub prefab: Option<String>,
    pub medium: Option<String>,
    /// Pieces to light up in the view.
    pub lit: Vec<usize>,
    thumbnail: Thumbnail,
    selection: Vec<String>,
}

/// The selected anchor or print, or what can be done with several nodes. It is at the foot, so that it moves no
/// other field as it comes and goes.
fn show_details(ui: &mut Ui, page: &mut Page) -> Option<(String, Scene)> {
    let selection = &page.workspace.selection;
    let (kind, count) = ((selection.print.is_some(), selection.anchors.is_empty()), selection.nodes.len());
    if kind == (false, true) && count < 2 {
        return None;
    }
    let (fill, margin) =
        (ui.visuals().extreme_bg_color.lerp_to_gamma(ui.visuals().panel_fill, 0.5), egui::vec2(0.0, 6.0));
    let frame = egui::Frame::NONE.fill(fill).inner_margin(margin);
    let panel = egui::Panel::bottom(format!("details {kind:?}")).frame(frame);
    let shown = panel.resizable(false).show(ui, |ui| {
        let mut form = Form::new(ui);
        let scene = match selection.print {
            Some(print) => path::print(&mut form, page, print),
            None if count < 2 => path::anchor(&mut form, page),
            None => {
                let title = form.ui.strong(format!("{count} nodes"));
                title.on_hover_text("Layer, style, visible and locked change on all of them.");
                arrange_buttons(form.ui, page.workspace.selected_roots().len(), &mut page.requests);
                None
            }
        };
        form.changed.zip(scene)
    });
    shown.inner
}

impl Inspector {
    /// At the foot, so that one that comes or goes moves no field.
    fn show_problems(&self, ui: &mut Ui, workspace: &Workspace) {
        let culprit = match self.tab {
            Tab::Node => workspace.selection.nodes.last().cloned().map(Culprit::Node),
            Tab::Scene => Some(Culprit::Scene),
            Tab::Style => self.style.clone().map(Culprit::Style),
            Tab::Prefab => self.prefab.clone().map(Culprit::Prefab),
            Tab::Medium => self.medium.clone().map(Culprit::Medium),
        };
        let problems: Vec<_> =
            workspace.problems.iter().filter(|problem| Some(&problem.culprit) == culprit.as_ref()).take(4).collect();
        if !problems.is_empty() {
            egui::Panel::bottom("inspector problems").frame(egui::Frame::NONE.inner_margin(4.0)).show(ui, |ui| {
                for problem in problems {
                    Form::new(ui).note(theme::severity_color(problem.severity), &problem.message);
                }
            });
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        sight: &Sight,
        picking_for: Option<&str>,
        mapped: Option<&Mapped>,
        gpu: &Gpu,
    ) -> Requests {
        if self.selection != workspace.selection.nodes {
            self.selection.clone_from(&workspace.selection.nodes);
            self.tab = if self.selection.is_empty() { self.tab } else { Tab::Node };
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (tab, title) in [
                (Tab::Node, "Node"),
                (Tab::Scene, "Scene"),
                (Tab::Style, "Style"),
                (Tab::Prefab, "Prefab"),
                (Tab::Medium, "Medium"),
            ] {
                ui.selectable_value(&mut self.tab, tab, title);
            }
        });
        ui.separator();
        self.show_problems(ui, workspace);
        let mut page = Page { workspace, sight, picking_for, mapped, requests: Requests::default(), lit: Vec::new() };
        let of_details = (self.tab == Tab::Node).then(|| show_details(ui, &mut page)).flatten();
        let area = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        let edit: Option<(String, Scene)> = area
            .show(ui, |ui| {
                let mut form = Form::new(ui);
                let scene = match self.tab {
                    Tab::Node => node::show(&mut form, &mut page),
                    Tab::Scene => settings::show(&mut form, &mut page),
                    Tab::Style => style::show(&mut form, &mut page, &mut self.style),
                    Tab::Prefab => prefab::show(&mut form, &mut page, &mut self.prefab),
                    Tab::Medium => medium::show(&mut form, &mut page, &mut self.medium, (&mut self.thumbnail, gpu)),
                };
                form.changed.zip(scene)
            })
            .inner;
        self.lit = page.lit;
        // The edited scene was made from this frame's, so it goes ahead of any other edit.
        let mut requests = Requests::default();
        if let Some((field, scene)) = edit.or(of_details) {
            requests.edit(move |workspace| _ = workspace.show(&format!("Change {field}"), scene));
        }
        requests.0.extend(page.requests.0);
        requests
    }
}
