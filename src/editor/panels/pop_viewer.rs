//! The list of pops, and a window on one of them: where it jumps, what does, and its cures.

use egui::{RichText, Ui};

use crate::editor::actions::{Action, Requests};
use crate::editor::pop_watch::{PopCommand, PopWatch};
use crate::editor::preview::PreviewCommand;
use crate::editor::theme::{GOOD, WARNING};
use crate::editor::widgets::{picture_row, texture_of};
use crate::geometry::Revision;
use crate::pops::{Cure, HARMLESS, Pop};

const STALE: &str = "Stale: the scene has changed since these were measured.";
const CAPTIONS: [&str; 3] = ["With its nodes", "With them hidden", "Red: objects. Amber: shadows and lines"];
const MOST_OBJECTS: usize = 8;

#[derive(Default)]
pub struct PopViewer {
    pictures: Vec<(&'static str, egui::TextureHandle)>,
    /// A list, and a place in it.
    pictures_of: Option<(Revision, usize)>,
}

fn words(pop: &Pop) -> String {
    let Pop { change, portal, percent, .. } = pop;
    let flicker = if change.is_flicker() { ", and it flickers" } else { "" };
    format!(
        "{:.2} s  {portal}: {} to {}. {percent:.1}% of the picture jumps{flicker}",
        change.time, change.from, change.to
    )
}

fn open(requests: &mut Requests, index: Option<usize>) {
    requests.act(Action::Preview(PreviewCommand::Pops(PopCommand::Open(index))));
}

impl PopViewer {
    pub fn show(&mut self, ui: &mut Ui, watch: &PopWatch, requests: &mut Requests) {
        let Some((revision, pops)) = &watch.list else { return };
        if watch.is_stale {
            ui.weak(STALE);
        } else if pops.is_empty() {
            ui.weak("No portal hides or shows anything on this rail.");
        }
        let worst = pops.iter().map(|pop| pop.percent).fold(HARMLESS, f64::max);
        for (index, pop) in pops.iter().enumerate() {
            let text =
                RichText::new(words(pop) + if pop.percent == worst && pops.len() > 1 { "  (the worst)" } else { "" });
            let text = match pop.percent >= HARMLESS || pop.change.is_flicker() {
                _ if watch.is_stale => text.weak(),
                true => text.color(WARNING),
                false => text,
            };
            if ui.selectable_label(watch.opened == Some(index), text).on_hover_text("See it, and its cures").clicked() {
                open(requests, Some(index));
                requests.act(Action::Preview(PreviewCommand::Scrub(pop.change.time)));
            }
        }
        let Some((index, pop)) = watch.opened.zip(watch.opened_pop()) else { return };
        if self.pictures_of.replace((*revision, index)) != Some((*revision, index)) {
            self.pictures =
                CAPTIONS.into_iter().zip(pop.pictures.iter().map(|picture| texture_of(ui.ctx(), picture))).collect();
        }
        let mut is_open = true;
        let window = egui::Window::new(words(pop)).id(egui::Id::unique("pop")).open(&mut is_open).collapsible(false);
        window.default_width(800.0).default_pos([230.0, 70.0]).show(ui.ctx(), |ui| {
            picture_row(ui, &self.pictures);
            ui.separator();
            objects(ui, pop, requests);
            ui.separator();
            cures(ui, watch, pop, requests);
        });
        if !is_open {
            open(requests, None);
        }
    }
}

fn objects(ui: &mut Ui, pop: &Pop, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        ui.strong("What jumps");
        for (name, percent) in pop.objects.iter().take(MOST_OBJECTS) {
            if ui.button(format!("{name} {percent:.1}%")).on_hover_text("Select it").clicked() {
                let name = name.clone();
                requests.edit(move |workspace| workspace.select(workspace.world.id(&name).map(|_| name)));
            }
        }
        if pop.objects.len() > MOST_OBJECTS {
            ui.label(format!("{} more,", pop.objects.len() - MOST_OBJECTS));
        }
        let rest = pop.percent - pop.objects.iter().map(|object| object.1).sum::<f64>();
        ui.label(format!("shadows and lines {:.1}%", rest.abs()));
    });
}

fn cures(ui: &mut Ui, watch: &PopWatch, pop: &Pop, requests: &mut Requests) {
    if watch.is_stale {
        ui.weak(STALE);
    }
    if let Some(job) = &watch.cures_job {
        ui.add(egui::ProgressBar::new(job.progress.share()).text("Trying the cures along the rail"));
        ui.ctx().request_repaint_after_secs(0.1);
    }
    let Some(cures) = &watch.cures else { return };
    if cures.is_empty() {
        ui.weak("No cure is left to try.");
        return;
    }
    let figure =
        |percent: f64| RichText::new(format!("{percent:.1}%")).color(if percent < HARMLESS { GOOD } else { WARNING });
    egui::Grid::new("cures").striped(true).spacing([22.0, 5.0]).show(ui, |ui| {
        for title in ["Cure", "This pop", "Its worst on the rail", "Hides for", ""] {
            ui.strong(title);
        }
        ui.end_row();
        for Cure { remedy, percent, worst_percent, hiding } in cures {
            ui.label(remedy.to_string());
            ui.label(figure(*percent));
            ui.label(figure(*worst_percent));
            ui.label(format!("{:.0}% of the rail", 100.0 * hiding));
            let apply = ui.add_enabled(!watch.is_stale, egui::Button::new("Apply"));
            if apply.accessible_name(format!("Apply: {remedy}")).clicked() {
                let (remedy, portal) = (remedy.clone(), pop.portal.clone());
                requests.edit(move |workspace| {
                    _ = workspace.edit(&remedy.to_string(), |scene| remedy.apply(scene, &portal))
                });
            }
            ui.end_row();
        }
    });
}
