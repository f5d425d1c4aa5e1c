//! The transport, a band of states for each portal, and the pops.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, accesskit::Role, pos2, vec2};

use super::pop_viewer;
use crate::editor::actions::{Action, Requests};
use crate::editor::model::Record;
use crate::editor::pop_watch::PopCommand;
use crate::editor::preview::{Preview, PreviewCommand, PreviewMode};
use crate::editor::theme::{self, ACCENT, WARNING};
use crate::editor::widgets::drag;
use crate::render::state_color;
use crate::scene::fields::Field;
use crate::world::World;

const NAME_WIDTH: f32 = 110.0;
const BAND_HEIGHT: f32 = 18.0;

pub fn show(ui: &mut Ui, preview: &Preview, world: &World) -> Requests {
    let (mut requests, mut commands) = (Requests::default(), Vec::new());
    let rig = preview
        .rig()
        .filter(|rig| rig.node < world.nodes.len())
        .map(|rig| (rig.node, rig.camera.duration, rig.rail.is_some()));
    ui.horizontal_wrapped(|ui| {
        if let Some((node, duration, has_rail)) = rig {
            let list = egui::ComboBox::from_id_salt("camera")
                .selected_text(world.name(node))
                .width(96.0)
                .truncate()
                .show_ui(ui, |ui| {
                    for name in world.cameras().map(|id| world.name(id)) {
                        if ui.selectable_label(preview.camera.as_deref() == Some(name), name).clicked() {
                            commands.push(PreviewCommand::UseCamera(name.to_owned()));
                        }
                    }
                });
            list.response.accessible_name("Previewed camera");
            if ui
                .add_enabled(
                    has_rail,
                    egui::Button::new(if preview.is_playing { "Pause" } else { "Play" }).min_size(vec2(50.0, 0.0)),
                )
                .on_hover_text("Space")
                .clicked()
            {
                requests.act(Action::TogglePlaying);
            }
            commands.extend(
                ui.selectable_label(!preview.plays_once, "Loop").clicked().then_some(PreviewCommand::ToggleLoop),
            );
            let mut time = preview.time;
            if ui
                .add_sized(
                    [62.0, 18.0],
                    drag(ui, &mut time, &Field::unnamed(" s", 0.0, duration, 0.01)).fixed_decimals(2),
                )
                .accessible_name("Time")
                .changed()
            {
                commands.push(PreviewCommand::Seek(time));
            }
            ui.separator();
            let mut mode = preview.mode;
            ui.selectable_value(&mut mode, PreviewMode::Off, "Off")
                .on_hover_text("The portals answer to the editor's own view.");
            ui.selectable_value(&mut mode, PreviewMode::Outside, "From outside")
                .on_hover_text("See the casts and the hidden nodes, with the camera's picture as an inset.");
            ui.selectable_value(&mut mode, PreviewMode::Through, "Through camera");
            ui.separator();
            commands.extend((mode != preview.mode).then_some(PreviewCommand::SetMode(mode)));
            if preview.pops.job.as_ref().is_some_and(|job| job.show(ui, "Finding pops")) {
                commands.push(PreviewCommand::Pops(PopCommand::Cancel));
            }
            let tip = "At each change, measure how much of the picture jumps.";
            if preview.pops.job.is_none() && has_rail && ui.button("Find pops").on_hover_text(tip).clicked() {
                commands.push(PreviewCommand::Pops(PopCommand::Find));
            }
        }
    });
    if let Some((_, duration, true)) = rig {
        commands.extend(bands(ui, preview, duration).map(PreviewCommand::Scrub));
        pop_viewer::list(ui, &preview.pops, &mut requests);
    } else {
        ui.weak("A camera on a rail shows here where each portal hides its nodes, and where they pop.");
        ui.horizontal(|ui| {
            if ui.button("Add a camera on a rail").clicked() {
                requests.act(Action::AddRail);
            }
            if ui.button("Record a walk as a rail").clicked() {
                requests.act(Action::ToggleRecording(Record::Rail));
            }
        });
    }
    for command in commands {
        requests.act(Action::Preview(command));
    }
    requests
}

/// Gives the time that the user points at.
fn bands(ui: &mut Ui, preview: &Preview, duration: f64) -> Option<f64> {
    let height = (BAND_HEIGHT + 2.0) * (preview.bands.first.len() + 1) as f32;
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (track, painter, font) = (
        whole.with_min_x(whole.left() + NAME_WIDTH).with_max_x(whole.right() - 12.0),
        ui.painter().clone(),
        FontId::proportional(11.5),
    );
    let x_of = |time: f64| track.left() + track.width() * (time / duration) as f32;
    let scrubbed = ui.interact(track, ui.scope_id().with("track"), Sense::CLICK | Sense::DRAG);
    scrubbed.widget_info(|| egui::WidgetInfo::labeled(Role::Slider, true, "Rail time"));
    let mut seek =
        scrubbed.interact_pointer_pos().map(|at| f64::from((at.x - track.left()) / track.width()) * duration);

    let step = [0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0]
        .into_iter()
        .find(|&step| x_of(step) - x_of(0.0) > 44.0)
        .unwrap_or(600.0);
    for time in (0..=(duration / step) as u32).map(|tick| f64::from(tick) * step) {
        painter.vline(x_of(time), track.top() + 13.0..=track.top() + BAND_HEIGHT, (1.0, Color32::GRAY));
        painter.text(
            pos2(x_of(time), track.top()),
            Align2::CENTER_TOP,
            format!("{} s", (time * 10.0).round() / 10.0),
            font.clone(),
            Color32::GRAY,
        );
    }
    for (row, (portal, name, first)) in preview.bands.first.iter().enumerate() {
        let top = track.top() + (row + 1) as f32 * (BAND_HEIGHT + 2.0);
        let rows = top..=top + BAND_HEIGHT;
        painter.with_clip_rect(whole.with_max_x(track.left() - 4.0)).text(
            pos2(whole.left(), top + BAND_HEIGHT / 2.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(13.0),
            Color32::LIGHT_GRAY,
        );
        let changes = preview.bands.changes.iter().filter(|change| change.portal == *portal);
        let starts = [(0.0, *first)].into_iter().chain(changes.clone().map(|change| (change.time, change.to)));
        for ((start, state), end) in starts.zip(changes.clone().map(|change| change.time).chain([duration])) {
            let span = Rect::from_x_y_ranges(x_of(start)..=x_of(end).max(x_of(start) + 1.0), rows.clone());
            painter.rect_filled(span, 0.0, theme::color(state_color(state)));
            if span.width() > 48.0 {
                painter.text(span.center(), Align2::CENTER_CENTER, state, font.clone(), Color32::BLACK);
            }
        }
        for change in changes {
            let words = format!(
                "{name}: {} to {} at {:.3} s{}",
                change.from,
                change.to,
                change.time,
                if change.is_flicker() { ", a flicker" } else { "" }
            );
            let marker = ui.interact(
                Rect::from_x_y_ranges(x_of(change.time) - 4.0..=x_of(change.time) + 4.0, rows.clone()),
                ui.scope_id().with(&words),
                Sense::CLICK,
            );
            marker.widget_info(|| egui::WidgetInfo::labeled(Role::Button, true, &words));
            painter.vline(x_of(change.time), rows.clone(), (if marker.hovered() { 3.0 } else { 1.0 }, Color32::WHITE));
            if change.is_flicker() {
                painter.circle(pos2(x_of(change.time), top), 3.5, WARNING, (1.0, Color32::BLACK));
            }
            seek = marker.on_hover_text(words).clicked().then_some(change.time).or(seek);
        }
    }
    painter.vline(x_of(seek.unwrap_or(preview.time).clamp(0.0, duration)), track.y_range(), (2.0, ACCENT));
    seek
}
