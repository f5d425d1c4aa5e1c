//! Draws a new trail or track, or adds to the selected one, or to a rail or an outline.

use egui::{CursorIcon, Pos2};
use glam::DVec3;

use super::handles::{Handle, HandleDrag, paint_handles};
use super::settings::Settings;
use super::state::{Context, Event, NO_GROUND, Reply, ToolState};
use crate::editor::model::{NoticeLevel, Workspace, edits};
use crate::editor::theme::PATH;
use crate::editor::viewport::Marks;
use crate::scene::path;

/// How far a stroke's curve may stray from what was drawn, in points on the screen.
const STROKE_TOLERANCE: f64 = 7.0;

#[derive(Clone, Copy)]
pub enum Target {
    Handle(Handle),
    /// A segment, and the parameter on it.
    Curve(usize, f64),
    /// With where an anchor would go.
    Scene(Option<DVec3>),
}

pub enum PathTool {
    /// With what the pointer is over.
    Ready(Option<Target>),
    Pressed(Target),
    Dragging(Box<HandleDrag>),
    Drawing(Vec<DVec3>),
}

fn anchor_place(context: &Context, at: Pos2) -> Option<DVec3> {
    context.anchor_place(at, context.workspace.active_path().as_ref())
}

fn target_at(context: &Context, at: Pos2) -> Target {
    let on_curve = || context.curve_at(&context.workspace.active_path()?, at);
    let found = Handle::at(context, at)
        .map(Target::Handle)
        .or_else(|| on_curve().map(|(segment, t)| Target::Curve(segment, t)));
    found.unwrap_or_else(|| Target::Scene(anchor_place(context, at)))
}

/// Adds an anchor on the curve, as the start of its drag.
fn pull_curve(workspace: &mut Workspace, segment: usize, t: f64) -> Option<HandleDrag> {
    workspace.show("Move anchors", workspace.active_path()?.split(segment, t).stored_in(workspace.scene()));
    workspace.selection.anchors.clear();
    Handle::Anchor(segment + 1).begin_drag(workspace)
}

fn finish_stroke(context: &mut Context, points: &[DVec3], settings: &Settings) {
    let scale =
        points.iter().map(|&point| context.projection.metres_per_point(point)).sum::<f64>() / points.len() as f64;
    let anchors: Vec<DVec3> =
        path::fit(points, STROKE_TOLERANCE * scale).iter().map(|anchor| anchor.position).collect();
    let new = settings.new_path(&context.workspace.world);
    edits::extend_path(context.workspace, &anchors, &new);
}

impl ToolState for PathTool {
    fn handle(&mut self, event: Event, context: &mut Context, settings: &Settings) -> Reply {
        let dragging = |drag: Option<HandleDrag>| drag.map_or(Self::Ready(None), |drag| Self::Dragging(drag.into()));
        let mut reply = Reply::Nothing;
        *self = match (std::mem::replace(self, Self::Ready(None)), event) {
            (_, Event::Hover(at)) => Self::Ready(at.map(|at| target_at(context, at))),
            (_, Event::Press(at)) => Self::Pressed(target_at(context, at)),
            (Self::Pressed(target), Event::Click(_, modifiers)) => {
                match target {
                    Target::Handle(handle) => handle.click(context.workspace, modifiers),
                    Target::Curve(segment, t) => edits::split_path(context.workspace, segment, t),
                    Target::Scene(Some(point)) => {
                        let new = settings.new_path(&context.workspace.world);
                        edits::extend_path(context.workspace, &[point], &new);
                    }
                    Target::Scene(None) => context.workspace.say(NoticeLevel::Warning, NO_GROUND),
                }
                Self::Ready(None)
            }
            (Self::Pressed(target), Event::BeginDrag(motion)) => match target {
                Target::Handle(handle) => dragging(handle.begin_drag(context.workspace)),
                Target::Curve(segment, t) => dragging(pull_curve(context.workspace, segment, t)),
                Target::Scene(_) if motion.modifiers.shift => return Reply::BoxSelect,
                Target::Scene(start) => Self::Drawing(start.into_iter().collect()),
            },
            (Self::Dragging(drag), Event::Drag(motion)) => {
                reply = drag.follow(context, &motion).map_or(Reply::Nothing, Reply::Readout);
                Self::Dragging(drag)
            }
            (Self::Drawing(mut points), Event::Drag(motion)) => {
                points.extend(anchor_place(context, motion.to));
                Self::Drawing(points)
            }
            (Self::Drawing(points), Event::EndDrag) if !points.is_empty() => {
                finish_stroke(context, &points, settings);
                Self::Ready(None)
            }
            _ => Self::Ready(None),
        };
        reply
    }

    fn hint(&self, workspace: &Workspace) -> String {
        let hint = if workspace.active_path().is_some() {
            "Path: click the ground to add an anchor or drag to draw; click the curve to split it; \
            drag anchors (Shift: vertically). Enter: done."
        } else {
            "Path: click the ground to start a trail or a track, or drag to draw one freehand."
        };
        hint.to_owned()
    }

    fn cursor(&self) -> CursorIcon {
        match self {
            Self::Ready(Some(Target::Handle(_))) | Self::Pressed(Target::Handle(_)) | Self::Dragging(_) => {
                CursorIcon::PointingHand
            }
            _ => CursorIcon::Crosshair,
        }
    }

    fn follows_every_move(&self) -> bool {
        matches!(self, Self::Pressed(Target::Scene(_)) | Self::Drawing(_))
    }

    fn paint(&self, marks: &mut Marks, workspace: &Workspace, _: &Settings) {
        let hot = if let Self::Ready(Some(Target::Handle(handle))) = self { Some(*handle) } else { None };
        paint_handles(marks, workspace, hot);
        match self {
            Self::Drawing(points) => marks.line(points, 2.0, PATH),
            Self::Ready(Some(Target::Scene(Some(point)))) | Self::Pressed(Target::Scene(Some(point))) => {
                marks.dot(*point, 4.0, PATH)
            }
            _ => {}
        }
    }
}
