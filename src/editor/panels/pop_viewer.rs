//! The list of pops, and a page on one of them: where it jumps, what does, and its cures.

use egui::{RichText, Ui};

use crate::editor::actions::{Action, Requests};
use crate::editor::pop_watch::{PopCommand, PopWatch};
use crate::editor::preview::PreviewCommand;
use crate::editor::theme::{GOOD, WARNING};
use crate::editor::widgets::texture_of;
use crate::geometry::Revision;
use crate::pops::{Cure, HARMLESS, Pop};

const STALE: &str = "Stale: the scene has changed since these were measured.";
const CAPTIONS: [&str; 3] = ["With its nodes", "Hidden", "Difference"];
const KEY: &str = "Red: objects. Amber: shadows and lines.";
const MOST_OBJECTS: usize = 8;

#[derive(Default)]
pub struct PopViewer {
    pictures: Vec<egui::TextureHandle>,
    shown: usize,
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

pub fn list(ui: &mut Ui, watch: &PopWatch, requests: &mut Requests) {
    let Some((_, pops)) = &watch.list else { return };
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
}

impl PopViewer {
    /// The opened pop, over the inspector, so that all of the view stays in sight.
    pub fn show(&mut self, ui: &mut Ui, watch: &PopWatch) -> Requests {
        let mut requests = Requests::default();
        let (Some((revision, _)), Some(index), Some(pop)) = (&watch.list, watch.opened, watch.opened_pop()) else {
            self.shown = CAPTIONS.len() - 1;
            return requests;
        };
        if self.pictures_of.replace((*revision, index)) != Some((*revision, index)) {
            self.pictures = pop.pictures.iter().map(|picture| texture_of(ui.ctx(), picture)).collect();
        }
        let height = (0.75 * ui.available_height()).min(600.0);
        egui::Panel::top("pop").frame(egui::Frame::NONE).exact_size(height).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(4.0);
                ui.horizontal(|ui| {
                    if ui.button("Close").on_hover_text("Esc").clicked() {
                        open(&mut requests, None);
                    }
                    ui.add(egui::Label::new(RichText::new(words(pop)).strong()).wrap());
                });
                self.pictures(ui);
                objects(ui, pop, &mut requests);
                ui.separator();
                cures(ui, watch, pop, &mut requests);
            });
        });
        requests
    }

    /// In one place, since a jump is best seen by switching between them.
    fn pictures(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (index, caption) in CAPTIONS.into_iter().enumerate() {
                ui.selectable_value(&mut self.shown, index, caption);
            }
        });
        let (texture, width) = (&self.pictures[self.shown], ui.available_width());
        let picture = egui::Image::new(texture).fit_to_exact_size(egui::vec2(width, width / texture.aspect_ratio()));
        ui.add(picture.alt_text(CAPTIONS[self.shown])).on_hover_ui(|ui| {
            ui.set_max_width(texture.resolution_vec2().x);
            ui.image(texture);
        });
        ui.weak(if self.shown == CAPTIONS.len() - 1 { KEY } else { "" });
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
        ui.weak("No cure helps without making the worst pop worse.");
        return;
    }
    let figure =
        |percent: f64| RichText::new(format!("{percent:.1}%")).color(if percent < HARMLESS { GOOD } else { WARNING });
    for Cure { remedy, percent, worst_percent, hiding } in cures {
        ui.horizontal(|ui| {
            let apply = ui.add_enabled(!watch.is_stale, egui::Button::new("Apply"));
            if apply.accessible_name(format!("Apply: {remedy}")).clicked() {
                let (remedy, portal) = (remedy.clone(), pop.portal.clone());
                requests.edit(move |workspace| {
                    _ = workspace.edit(&remedy.to_string(), |scene| remedy.apply(scene, &portal))
                });
            }
            ui.add(egui::Label::new(RichText::new(remedy.to_string()).strong()).truncate());
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label("This pop");
            ui.label(figure(*percent));
            ui.label("· the worst");
            ui.label(figure(*worst_percent));
            ui.label(format!("· hides for {:.0}%", 100.0 * hiding)).on_hover_text("Of the rail's time");
        });
    }
}
