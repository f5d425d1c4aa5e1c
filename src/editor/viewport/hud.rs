//! Small things in the viewport's corners.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, vec2};
use glam::DVec3;

use super::projection::Projection;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, AXES, SHADE};
use crate::render::POP_COLORS;
use crate::render::state_color;

pub enum Steering {
    ViewFrom(DVec3),
    Drag(egui::Vec2),
}

pub fn axis_widget(ui: &mut Ui, projection: &Projection) -> Option<Steering> {
    let centre = projection.rect.right_top() + vec2(-50.0, 50.0);
    ui.painter().circle_filled(centre, 42.0, SHADE.gamma_multiply(0.45));
    let mut ends: Vec<_> = (0..3)
        .flat_map(|axis| [(axis, 1.0), (axis, -1.0)])
        .map(|(axis, sign)| (axis, sign, projection.viewpoint.orientation.inverse() * DVec3::AXES[axis] * sign))
        .collect();
    ends.sort_by(|a, b| a.2.z.total_cmp(&b.2.z));
    let ball = ui.interact(Rect::from_center_size(centre, vec2(84.0, 84.0)), ui.scope_id().with("ball"), Sense::DRAG);
    let mut chosen = Some(ball.drag_delta()).filter(|&delta| delta != egui::Vec2::ZERO).map(Steering::Drag);
    ball.on_hover_cursor(egui::CursorIcon::Grab).on_hover_text("Drag to orbit, and with Shift to pan");
    for (axis, sign, seen) in ends {
        let (at, name) = (centre + vec2(seen.x as f32, -seen.y as f32) * 30.0, ["X", "Y", "Z"][axis]);
        let label = format!("View from {}{name}", if sign > 0.0 { "+" } else { "-" });
        let response =
            ui.interact(Rect::from_center_size(at, vec2(18.0, 18.0)), ui.scope_id().with(&label), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &label));
        let color = if response.hovered() { Color32::WHITE } else { AXES[axis] };
        if sign > 0.0 {
            ui.painter().line_segment([centre, at], Stroke::new(2.0, AXES[axis]));
            ui.painter().circle_filled(at, 8.5, color);
            ui.painter().text(at, Align2::CENTER_CENTER, name, FontId::proportional(11.5), Color32::BLACK);
        } else {
            ui.painter().circle(at, 6.0, color.gamma_multiply(0.3), Stroke::new(1.0, color));
        }
        if response.on_hover_text(label).clicked() {
            chosen = Some(Steering::ViewFrom(DVec3::AXES[axis] * sign));
        }
    }
    chosen
}

/// What the colours of a coverage map mean, and how far a new one has come.
pub fn legend(preview: &Preview) -> Vec<(Color32, String)> {
    let swatch = |color, words| (theme::color(color).lerp_to_gamma(Color32::WHITE, 0.2), format!("■ {words}"));
    let mut lines = Vec::new();
    if let Some(map) = &preview.coverage {
        lines.extend(crate::render::STATES.map(|state| swatch(state_color(state), state.to_string())));
        let pops = POP_COLORS.iter().filter(|_| map.worst_pop.is_some());
        lines.extend(pops.map(|&(percent, color)| swatch(color, format!("pop of {percent}%"))));
    }
    let progress = |job: &crate::editor::job::Job<_>| format!("Mapping… {:.0}%", 100.0 * job.progress.share());
    lines.extend(preview.coverage_job.iter().map(|job| (Color32::WHITE, progress(job))));
    lines
}

/// Coloured lines of text on a dark plate in a corner.
pub fn plate(ui: &Ui, within: Rect, corner: Align2, font: FontId, lines: &[(Color32, String)]) {
    if lines.is_empty() {
        return;
    }
    let mut job = egui::text::LayoutJob::default();
    for (index, (color, line)) in lines.iter().enumerate() {
        job.append(
            &format!("{}{line}", if index == 0 { "" } else { "\n" }),
            0.0,
            egui::TextFormat::simple(font.clone(), *color),
        );
    }
    let galley = ui.painter().layout_job(job);
    let rect = corner.align_size_within_rect(galley.size(), within.shrink(15.0));
    ui.painter().rect_filled(rect.expand2(vec2(7.0, 5.0)), 5.0, Color32::from_black_alpha(200));
    ui.painter().galley(rect.min, galley, Color32::WHITE);
}
