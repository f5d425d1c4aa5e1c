//! The small control for a trail's selected anchor, at the foot of the view: a slider for its pace, and a button that makes it a stop.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Vec2, vec2};

use super::gizmo::POINTS_LONG;
use crate::editor::model::Workspace;
use crate::editor::theme::{ACCENT, SHADE};
use crate::editor::viewport::{Marks, Projection};
use crate::scene::{Anchor, fields};

/// In points: from the view's edge to a pace of 1, along the slider to twice that pace, and on to the button.
const INSET: f32 = 24.0;
const DOUBLING: f32 = 30.0;
const BUTTON: Vec2 = vec2(-104.0, 0.0);

pub struct PaceControl {
    pub anchor: Anchor,
    centre: Pos2,
}

/// The pace after a drag of that many points to the right. It comes to rest on twentieths.
pub fn dragged(pace: f64, points: f32) -> f64 {
    let usual = &fields::PACE.usual;
    ((pace * f64::from(points / DOUBLING).exp2()).clamp(*usual.start(), *usual.end()) * 20.0).round() / 20.0
}

impl PaceControl {
    pub fn of(workspace: &Workspace, projection: &Projection) -> Option<Self> {
        let index = *workspace.selection.anchors.last()?;
        let path = workspace.active_path().filter(|path| path.trail.is_some() && path.anchors.len() > index.max(1))?;
        let [foot, head] =
            [projection.rect.center_bottom() - Vec2::Y * INSET, projection.rect.center_top() + Vec2::Y * INSET];
        let control = Self { anchor: path.anchors[index], centre: foot };
        let is_in_the_way = |seen: Pos2| control.whole().distance_to_pos(seen) < POINTS_LONG as f32 + INSET;
        Some(if projection.project(path.point(index)).is_some_and(is_in_the_way) {
            Self { centre: head, ..control }
        } else {
            control
        })
    }

    fn place_of(&self, pace: f64) -> Pos2 {
        let usual = &fields::PACE.usual;
        self.centre + Vec2::X * DOUBLING * pace.clamp(*usual.start(), *usual.end()).log2() as f32
    }

    /// What a click there sets: the pace at that place of the rail.
    pub fn pace_at(&self, at: Pos2) -> f64 {
        let is_on_rail = (self.place_of(0.0).x - 6.0..=self.place_of(f64::MAX).x + 6.0).contains(&at.x);
        let is_on_knob = (self.place_of(self.anchor.pace).x - at.x).abs() < 6.0;
        if is_on_rail && !is_on_knob { dragged(1.0, at.x - self.centre.x) } else { self.anchor.pace }
    }

    fn button(&self) -> Rect {
        Rect::from_center_size(self.centre + BUTTON, vec2(38.0, 18.0))
    }

    fn whole(&self) -> Rect {
        self.button().union(Rect::from_pos(self.place_of(f64::MAX) + vec2(76.0, 0.0))).expand(3.0)
    }

    /// A drag anywhere on it moves the knob, and no click goes through to the ground.
    pub fn is_slider_at(&self, at: Pos2) -> bool {
        self.whole().contains(at) && !self.is_button_at(at)
    }

    pub fn is_button_at(&self, at: Pos2) -> bool {
        self.button().contains(at)
    }

    pub fn paint(&self, marks: &mut Marks, is_knob_hot: bool, is_button_hot: bool) {
        let ([slow, fast], is_stop) = ([0.0, f64::MAX].map(|pace| self.place_of(pace)), self.anchor.stop);
        let text = |at: Pos2, align: Align2, text: String, color: Color32| {
            let galley = marks.painter.layout_no_wrap(text, FontId::proportional(12.0), color);
            Shape::galley(align.anchor_size(at, galley.size()).min, galley, color)
        };
        let fill = if is_stop { ACCENT } else { Color32::from_gray(if is_button_hot { 95 } else { 60 }) };
        let shapes = [
            Shape::rect_filled(self.whole(), 5.0, Color32::from_black_alpha(200)),
            Shape::rect_filled(self.button(), 3.0, fill),
            text(
                self.button().center(),
                Align2::CENTER_CENTER,
                "Stop".to_owned(),
                if is_stop { SHADE } else { Color32::WHITE },
            ),
            Shape::line_segment([slow, fast], (2.0, Color32::GRAY)),
            Shape::line_segment([self.centre - vec2(0.0, 5.0), self.centre + vec2(0.0, 5.0)], (1.0, Color32::GRAY)),
            Shape::circle_filled(
                self.place_of(self.anchor.pace),
                5.5,
                if is_knob_hot { ACCENT } else { Color32::WHITE },
            ),
            text(fast + vec2(10.0, 0.0), Align2::LEFT_CENTER, format!("Pace {:.2}×", self.anchor.pace), Color32::WHITE),
        ];
        marks.shapes.extend(shapes);
    }
}
