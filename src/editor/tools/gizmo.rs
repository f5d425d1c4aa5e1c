//! What the move, rotate and scale gizmos share. A drag of one gives one transform in world space.

use egui::{Color32, Pos2};
use glam::{DAffine3, DMat3, DVec3};

use super::picking::REACH;
use super::settings::Snapping;
use super::state::Motion;
use crate::editor::model::Workspace;
use crate::editor::theme::AXES;
use crate::editor::viewport::{Marks, Projection, ring};
use crate::geometry::Bounds;
use crate::scene::Node;
use crate::world::Viewpoint;

pub const POINTS_LONG: f64 = 80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GizmoHandle {
    Axis(usize),
    /// The plane across that axis.
    Plane(usize),
    Centre,
}

/// A handle, as a line through points.
pub type HandleLine = (GizmoHandle, Vec<DVec3>);

/// The part of a gizmo that is a tool's own.
pub trait GizmoKind: Sized + 'static {
    /// Of the tool, and of its undo step.
    const NAME: &str;
    const IS_ALWAYS_LOCAL: bool = false;

    /// `towards` is the line of sight to its origin.
    fn handles(gizmo: &Gizmo, towards: DVec3) -> Vec<HandleLine>;

    fn paint_tip(_: &mut Marks, _from: DVec3, _to: DVec3, _: Color32) {}

    /// The transform of a drag, and its size in words.
    fn dragged(
        gizmo: &Gizmo,
        projection: &Projection,
        handle: GizmoHandle,
        motion: &Motion,
    ) -> Option<(DAffine3, String)>;

    fn apply(node: &mut Node, parent_from_node: DAffine3) {
        node.set_transform(parent_from_node);
    }
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub origin: DVec3,
    pub axes: DMat3,
    pub length: f64,
}

impl Gizmo {
    /// On the selected anchors, or else on the selected nodes.
    pub fn of(workspace: &Workspace, projection: &Projection, is_local: bool) -> Option<Self> {
        let world = &workspace.world;
        let active = &world.nodes[workspace.active().filter(|_| workspace.selection.print.is_none())?];
        let points: Vec<DVec3> = match workspace.active_path() {
            Some(path) if !workspace.selection.anchors.is_empty() => {
                workspace.selection.anchors.iter().map(|&index| path.point(index)).collect()
            }
            _ => workspace
                .selected_roots()
                .into_iter()
                .filter(|&id| !world.nodes[id].locked)
                .map(|id| pivot(workspace, id))
                .collect(),
        };
        if points.is_empty() || active.room != projection.viewpoint.room {
            return None;
        }
        let (origin, frame) = (Bounds::around(points).centre(), active.world_from_node.matrix3);
        let turn = Viewpoint::facing(-frame.z_axis, frame.y_axis).filter(|_| is_local).unwrap_or_default();
        Some(Self { origin, axes: DMat3::from_quat(turn), length: POINTS_LONG * projection.metres_per_point(origin) })
    }

    fn handles<K: GizmoKind>(&self, projection: &Projection) -> Vec<HandleLine> {
        projection.project(self.origin).map_or(Vec::new(), |seen| K::handles(self, projection.ray(seen).1))
    }

    /// `None` for one that points at the eye.
    pub fn arm(&self, axis: usize, towards: DVec3) -> Option<HandleLine> {
        let along = self.axes.col(axis) * self.length;
        (towards.dot(self.axes.col(axis)).abs() < 0.97)
            .then(|| (GizmoHandle::Axis(axis), vec![self.origin + along * 0.2, self.origin + along]))
    }

    pub fn centre(&self, towards: DVec3) -> HandleLine {
        (GizmoHandle::Centre, ring(self.origin, towards, self.length * 0.11))
    }

    pub fn handle_at<K: GizmoKind>(&self, projection: &Projection, at: Pos2) -> Option<GizmoHandle> {
        let lines = self.handles::<K>(projection).into_iter();
        let distances = lines.filter_map(|(handle, line)| Some((projection.nearest_on(&line, at)?.0, handle)));
        distances
            .filter(|(distance, _)| *distance <= REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, handle)| handle)
    }

    pub fn paint<K: GizmoKind>(&self, marks: &mut Marks, hot: Option<GizmoHandle>) {
        for (handle, line) in self.handles::<K>(marks.projection) {
            let color = match handle {
                _ if hot == Some(handle) => Color32::from_rgb(0xff, 0xe6, 0x80),
                GizmoHandle::Axis(axis) | GizmoHandle::Plane(axis) => AXES[axis],
                GizmoHandle::Centre => Color32::WHITE,
            };
            let is_axis = matches!(handle, GizmoHandle::Axis(_));
            marks.line(&line, if is_axis { 2.5 } else { 1.5 }, color);
            if is_axis {
                K::paint_tip(marks, line[0], line[1], color);
            }
        }
    }

    /// How far along one of its axes the pointer is.
    pub fn along(&self, projection: &Projection, at: Pos2, axis: usize) -> Option<f64> {
        projection.along_line(at, self.origin, self.axes.col(axis))
    }

    pub fn around_origin(&self, matrix: DMat3) -> DAffine3 {
        DAffine3::from_translation(self.origin) * DAffine3::from_mat3(matrix) * DAffine3::from_translation(-self.origin)
    }
}

pub fn snapped(value: f64, motion: &Motion, step: fn(Snapping) -> f64) -> f64 {
    motion.snapping.map(step).map_or(value, |step| (value / step).round() * step)
}

/// A node's origin, unless that lies away from what it draws, as with a part of a level.
fn pivot(workspace: &Workspace, id: usize) -> DVec3 {
    let (origin, bounds) = (workspace.world.nodes[id].world_from_node.translation, workspace.world.family_bounds(id));
    let rail_start = workspace.world.rig(id).map(|rig| rig.position(0.0));
    rail_start.unwrap_or(if bounds.is_empty() || bounds.distance_to(origin) < 0.5 { origin } else { bounds.centre() })
}
