//! The move, rotate and scale gizmos. A drag gives one transform in world space.

use egui::{Color32, Pos2, Shape, Stroke};
use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::picking::REACH;
use super::{Snapping, Tool};
use crate::editor::model::Workspace;
use crate::editor::theme::{AXES, SHADE};
use crate::editor::viewport::{Marks, Stage, ring};
use crate::geometry::Bounds;
use crate::world::Viewpoint;

const POINTS_LONG: f64 = 80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Axis(usize),
    /// The plane across that axis.
    Plane(usize),
    Centre,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub origin: DVec3,
    axes: DMat3,
    length: f64,
}

impl Gizmo {
    /// On the selected anchors, or else on the selected nodes.
    pub fn of(workspace: &Workspace, stage: &Stage, tool: Tool, is_local: bool) -> Option<Self> {
        let world = &workspace.world;
        let active =
            &world.nodes[workspace.active().filter(|_| tool.has_gizmo() && workspace.selection.print.is_none())?];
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
        if points.is_empty() || active.room != stage.viewpoint.room {
            return None;
        }
        let (origin, frame) = (Bounds::around(points).centre(), active.world_from_node.matrix3);
        // Scaling along any but its own axes would shear a node.
        let turn = Viewpoint::facing(-frame.z_axis, frame.y_axis)
            .filter(|_| is_local || tool == Tool::Scale)
            .unwrap_or_default();
        Some(Self { tool, origin, axes: DMat3::from_quat(turn), length: POINTS_LONG * stage.metres_per_point(origin) })
    }

    fn grips(&self, stage: &Stage) -> Vec<(Grip, Vec<DVec3>)> {
        let Some(towards) = stage.project(self.origin).map(|seen| stage.ray(seen).1) else { return Vec::new() };
        let mut grips = Vec::new();
        for axis in 0..3 {
            let [along, right, up] = [0, 1, 2].map(|next| self.axes.col((axis + next) % 3) * self.length);
            let facing = towards.dot(self.axes.col(axis)).abs();
            if self.tool == Tool::Rotate {
                grips.push((Grip::Axis(axis), ring(self.origin, self.axes.col(axis), self.length * 0.85)));
                continue;
            }
            if self.tool == Tool::Move && facing > 0.25 {
                let corners = [(0.25, 0.25), (0.45, 0.25), (0.45, 0.45), (0.25, 0.45), (0.25, 0.25)];
                grips.push((Grip::Plane(axis), corners.map(|(x, y)| self.origin + right * x + up * y).to_vec()));
            }
            if facing < 0.97 {
                grips.push((Grip::Axis(axis), vec![self.origin + along * 0.2, self.origin + along]));
            }
        }
        if self.tool != Tool::Rotate {
            grips.push((Grip::Centre, ring(self.origin, towards, self.length * 0.11)));
        }
        grips
    }

    pub fn grip_at(&self, stage: &Stage, at: Pos2) -> Option<Grip> {
        let distances =
            self.grips(stage).into_iter().filter_map(|(grip, line)| Some((stage.nearest_on(&line, at)?.0, grip)));
        distances.filter(|(distance, _)| *distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grip)| grip)
    }

    pub fn paint(&self, marks: &mut Marks, hot: Option<Grip>) {
        for (grip, line) in self.grips(marks.stage) {
            let color = match grip {
                _ if hot == Some(grip) => Color32::from_rgb(0xff, 0xe6, 0x80),
                Grip::Axis(axis) | Grip::Plane(axis) => AXES[axis],
                Grip::Centre => Color32::WHITE,
            };
            marks.line(&line, if matches!(grip, Grip::Axis(_)) { 2.5 } else { 1.5 }, color);
            match (self.tool, grip, marks.stage.project_segment(line[0], line[1])) {
                (Tool::Scale, Grip::Axis(_), _) => marks.square(line[1], 5.0, color),
                (Tool::Move, Grip::Axis(_), Some([base, tip])) => {
                    let along = (tip - base).normalized();
                    let head = vec![
                        tip + along * 11.0,
                        tip - along * 3.0 + along.rot90() * 5.5,
                        tip - along * 3.0 - along.rot90() * 5.5,
                    ];
                    marks.shapes.push(Shape::convex_polygon(head, color, Stroke::new(0.8, SHADE)));
                }
                _ => {}
            }
        }
    }

    /// The transform of a drag from `from` to `to`, and its size in words.
    pub fn dragged(
        &self,
        stage: &Stage,
        grip: Grip,
        from: Pos2,
        to: Pos2,
        snapping: Option<Snapping>,
    ) -> Option<(DAffine3, String)> {
        let snap = |value: f64, step: fn(Snapping) -> f64| {
            snapping.map_or(value, |snapping| (value / step(snapping)).round() * step(snapping))
        };
        let around_origin = |matrix| {
            DAffine3::from_translation(self.origin)
                * DAffine3::from_mat3(matrix)
                * DAffine3::from_translation(-self.origin)
        };
        let along = |at, axis| stage.along_line(at, self.origin, self.axes.col(axis));
        let centre = stage.project(self.origin)?;
        Some(match (self.tool, grip) {
            (Tool::Rotate, Grip::Axis(axis)) => {
                let clockwise = f64::from((to - centre).angle() - (from - centre).angle()).to_degrees();
                let degrees = snap(
                    ((clockwise + 540.0) % 360.0 - 180.0) * stage.ray(centre).1.dot(self.axes.col(axis)).signum(),
                    |snapping| snapping.degrees,
                );
                (
                    around_origin(DMat3::from_quat(DQuat::from_axis_angle(self.axes.col(axis), degrees.to_radians()))),
                    format!("{degrees:.1}°"),
                )
            }
            (Tool::Scale, _) => {
                let (factor, mask) = match grip {
                    Grip::Axis(axis) => (along(to, axis)? / along(from, axis)?, DVec3::AXES[axis]),
                    _ => ((f64::from((to.x - from.x) - (to.y - from.y)) / 120.0).exp2(), DVec3::ONE),
                };
                let factor = snap(factor, |snapping| snapping.factor).clamp(0.01, 1000.0);
                (
                    around_origin(
                        self.axes * DMat3::from_diagonal(DVec3::ONE + mask * (factor - 1.0)) * self.axes.transpose(),
                    ),
                    format!("× {factor:.2}"),
                )
            }
            _ => {
                let on_plane = |normal| {
                    Some(stage.on_plane(to, self.origin, normal)? - stage.on_plane(from, self.origin, normal)?)
                };
                let shift = match grip {
                    Grip::Axis(axis) => self.axes.col(axis) * (along(to, axis)? - along(from, axis)?),
                    Grip::Plane(axis) => on_plane(self.axes.col(axis))?,
                    Grip::Centre => stage.on_level(to, self.origin)? - stage.on_level(from, self.origin)?,
                };
                let shift =
                    self.axes * (self.axes.transpose() * shift).map(|metres| snap(metres, |snapping| snapping.metres));
                (DAffine3::from_translation(shift), format!("{:.2} m", shift.length()))
            }
        })
    }
}

/// A node's origin, unless that lies away from what it draws, as with a part of a level.
fn pivot(workspace: &Workspace, id: usize) -> DVec3 {
    let (origin, bounds) = (workspace.world.nodes[id].world_from_node.translation, workspace.world.family_bounds(id));
    let rail_start = workspace.world.rig(id).map(|rig| rig.position(0.0));
    rail_start.unwrap_or(if bounds.is_empty() || bounds.distance_to(origin) < 0.5 { origin } else { bounds.centre() })
}
