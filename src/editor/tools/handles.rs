//! The handles on the selection that several tools can drag: anchors, their tangents and paces, and a portal's sides.

use egui::{Color32, Modifiers, Pos2};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::pace::{self, PaceControl};
use super::picking::REACH;
use super::settings::Snapping;
use super::state::{Context, Motion, adds};
use crate::editor::model::{AnchorDrag, Hold, Workspace, edits};
use crate::editor::theme::ACCENT;
use crate::editor::viewport::Marks;
use crate::scene::path::{self, tidy};
use crate::scene::{Kind, Scene};
use crate::world::PlacedPortal;

/// Each sign says which side of a portal a handle moves.
const PORTAL_HANDLES: [(f64, f64); 8] =
    [(-1.0, -1.0), (0.0, -1.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (-1.0, 1.0), (-1.0, 0.0)];

fn portal_handle(portal: &PlacedPortal, (x, y): (f64, f64)) -> DVec3 {
    portal.window.world_from_mesh.transform_point3(DVec3::new(x, y, 0.0) / 2.0)
}

fn resizable(workspace: &Workspace) -> Option<&PlacedPortal> {
    let world = &workspace.world;
    let id = workspace.sole().filter(|&id| !world.nodes[id].locked && world.nodes[id].room == workspace.room())?;
    Some(&world.portals[world.portal_index(id)?])
}

pub fn paint_handles(marks: &mut Marks, workspace: &Workspace, hot: Option<Handle>) {
    if let Some(control) = PaceControl::of(workspace, marks.projection) {
        control.paint(marks, matches!(hot, Some(Handle::Pace(_))), matches!(hot, Some(Handle::Stop(_))));
    }
    let Some(portal) = resizable(workspace) else { return };
    for sides in PORTAL_HANDLES {
        let fill = if hot == Some(Handle::Portal(sides)) { ACCENT } else { Color32::WHITE };
        marks.square(portal_handle(portal, sides), 4.0, fill);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Anchor(usize),
    /// With its anchor and its tip.
    Tangent(usize, path::Handle, DVec3),
    /// Of the selected anchors, with the pace under the pointer and with what it is now.
    Pace(f64),
    Stop(bool),
    Portal((f64, f64)),
}

impl Handle {
    pub fn at(context: &Context, at: Pos2) -> Option<Self> {
        match PaceControl::of(context.workspace, &context.projection) {
            Some(control) if control.is_slider_at(at) => return Some(Self::Pace(control.pace_at(at))),
            Some(control) if control.is_button_at(at) => return Some(Self::Stop(control.anchor.stop)),
            _ => {}
        }
        let on_path = context.workspace.active_path().and_then(|path| {
            let tangent = || context.handle_at(&path, at).map(|(index, handle, tip)| Self::Tangent(index, handle, tip));
            context.anchor_at(&path, at).map(Self::Anchor).or_else(tangent)
        });
        on_path.or_else(|| {
            let portal = resizable(context.workspace)?;
            let is_near =
                |&sides: &(f64, f64)| context.projection.is_near(portal_handle(portal, sides), at, REACH - 1.0);
            PORTAL_HANDLES.into_iter().find(is_near).map(Self::Portal)
        })
    }

    pub fn click(self, workspace: &mut Workspace, modifiers: Modifiers) {
        if let Self::Stop(is_stop) = self {
            return edits::set_hold(workspace, if is_stop { Hold::Free } else { Hold::Stop });
        }
        if let (Self::Pace(pace), Some(drag)) = (self, workspace.begin_anchor_drag()) {
            workspace.edit("Change pace", |scene| *scene = drag.with_pace(pace).0);
        }
        let (Self::Anchor(index), selection) = (self, &mut workspace.selection) else { return };
        let was_selected = selection.anchors.contains(&index);
        selection.print = None;
        selection.anchors.retain(|&other| adds(modifiers) && other != index);
        selection.anchors.extend((!adds(modifiers) || !was_selected).then_some(index));
    }

    pub fn begin_drag(self, workspace: &mut Workspace) -> Option<HandleDrag> {
        Some(match self {
            Self::Anchor(grabbed) => {
                if !workspace.selection.anchors.contains(&grabbed) {
                    workspace.selection.anchors = [grabbed].into();
                }
                workspace.selection.print = None;
                let drag = workspace.begin_anchor_drag().filter(|drag| grabbed < drag.path.anchors.len())?;
                HandleDrag::Anchors { grabbed, lift: drag.path.lift_of(grabbed), drag }
            }
            Self::Tangent(index, handle, tip) => {
                HandleDrag::Tangent { index, handle, tip, drag: workspace.begin_anchor_drag()? }
            }
            Self::Pace(pace) => HandleDrag::Pace { pace, drag: workspace.begin_anchor_drag()? },
            Self::Stop(_) => return None,
            Self::Portal(sides) => {
                let placed = &workspace.world.nodes[workspace.sole()?];
                HandleDrag::Resize {
                    sides: DVec2::from(sides),
                    scene: workspace.scene().clone(),
                    name: placed.node.name.clone(),
                    world_from_node: placed.world_from_node,
                }
            }
        })
    }
}

pub enum HandleDrag {
    Anchors { grabbed: usize, lift: Option<f64>, drag: AnchorDrag },
    Tangent { index: usize, handle: path::Handle, tip: DVec3, drag: AnchorDrag },
    Pace { pace: f64, drag: AnchorDrag },
    Resize { sides: DVec2, scene: Scene, name: String, world_from_node: DAffine3 },
}

impl HandleDrag {
    /// Gives the drag's size in words, where it has one.
    pub fn follow(&self, context: &mut Context, motion: &Motion) -> Option<String> {
        let (&Motion { from, to, modifiers, snapping }, projection) = (motion, context.projection);
        let vertical = |point: DVec3| {
            Some(
                DVec3::Y
                    * (projection.along_line(to, point, DVec3::Y)? - projection.along_line(from, point, DVec3::Y)?),
            )
        };
        let on_grid = |point: DVec3| {
            snapping.map_or(point, |Snapping { metres, .. }| ((point / metres).round() * metres).with_y(point.y))
        };
        let (name, shown, words) = match self {
            Self::Anchors { grabbed, drag, .. } if modifiers.shift => {
                let rise = vertical(drag.path.point(*grabbed))?;
                ("Move anchors", drag.transformed(DAffine3::from_translation(rise)), Some(format!("{:+.2} m", rise.y)))
            }
            Self::Anchors { grabbed, lift, drag } => {
                let start = drag.path.point(*grabbed);
                let at = to + (projection.project(start)? - from);
                let on_ground = lift
                    .and_then(|lift| context.ground_at(at, lift))
                    .filter(|hit| hit.normal.y > 0.0 && projection.viewpoint.position.y > start.y - 50.0);
                let in_plane = || {
                    if drag.path.is_outline() {
                        context.anchor_place(at, Some(&drag.path))
                    } else {
                        projection.on_level(at, start)
                    }
                };
                ("Move anchors", drag.slid(on_grid(on_ground.map(|hit| hit.point).or_else(in_plane)?) - start), None)
            }
            Self::Tangent { index, handle, tip, drag } => {
                let at = to + (projection.project(*tip)? - from);
                let lift = drag.path.floor_near(*tip).map(|floor| tip.y - floor).filter(|_| drag.path.rays.is_some());
                let slid = || {
                    lift.and_then(|lift| context.ground_at(at, lift))
                        .map(|hit| hit.point)
                        .or_else(|| projection.on_level(at, *tip))
                };
                (
                    "Move handle",
                    drag.with_handle(*index, *handle, if modifiers.shift { *tip + vertical(*tip)? } else { slid()? }),
                    None,
                )
            }
            Self::Pace { pace, drag } => ("Change pace", drag.with_pace(pace::dragged(*pace, to.x - from.x)), None),
            Self::Resize { sides, scene, name, world_from_node } => {
                let normal = world_from_node.matrix3.x_axis.cross(world_from_node.matrix3.y_axis).normalize();
                let local = |at| {
                    Some(
                        world_from_node
                            .inverse()
                            .transform_point3(projection.on_plane(at, world_from_node.translation, normal)?)
                            .xy(),
                    )
                };
                let (pulled, mut scene) = ((local(to)? - local(from)?) * *sides, scene.clone());
                let node = scene.node_mut(name)?;
                let frame = node.parent_from_node();
                let Kind::Portal(portal) = &mut node.kind else { return None };
                let step = snapping.map_or(0.01, |snapping| snapping.metres);
                let size = DVec2::select(
                    sides.cmpeq(DVec2::ZERO),
                    portal.size,
                    (((portal.size + pulled) / step).round() * step).max(DVec2::splat(0.05)),
                );
                // The opposite side stays where it is.
                node.position = tidy(frame.transform_point3(((size - portal.size) / 2.0 * *sides).extend(0.0)));
                portal.size = tidy(size.extend(0.0)).xy();
                ("Resize portal", (scene, Default::default()), Some(format!("{:.2} × {:.2} m", size.x, size.y)))
            }
        };
        context.show(name, shown);
        words
    }
}
