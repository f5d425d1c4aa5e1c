//! What a drag in the viewport does. Each move starts again from the scene as it was at the press.

use egui::{Modifiers, Pos2};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::gizmo::{Gizmo, Grip};
use super::{Context, Snapping, Tool};
use crate::editor::model::{AnchorDrag, PrintId, Workspace};
use crate::scene::path::{self, Handle, tidy};
use crate::scene::{Kind, Scene, Trail};
use crate::world::PlacedPortal;

/// Each sign says which side of a portal a handle moves.
pub const PORTAL_HANDLES: [(f64, f64); 8] =
    [(-1.0, -1.0), (0.0, -1.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (-1.0, 1.0), (-1.0, 0.0)];

pub fn portal_handle(portal: &PlacedPortal, (x, y): (f64, f64)) -> DVec3 {
    portal.window.world_from_mesh.transform_point3(DVec3::new(x, y, 0.0) / 2.0)
}

pub enum Drag {
    Box,
    /// With each node's name, and its own and its parent's frame.
    Nodes {
        gizmo: Gizmo,
        grip: Grip,
        scene: Scene,
        nodes: Vec<(String, DAffine3, DAffine3)>,
    },
    AnchorsByGizmo {
        gizmo: Gizmo,
        grip: Grip,
        drag: AnchorDrag,
    },
    Anchors {
        grabbed: usize,
        lift: Option<f64>,
        drag: AnchorDrag,
    },
    Handle {
        index: usize,
        handle: Handle,
        tip: DVec3,
        drag: AnchorDrag,
    },
    Resize {
        sides: DVec2,
        scene: Scene,
        name: String,
        world_from_node: DAffine3,
    },
    Nudge {
        print: PrintId,
        place: DVec3,
        heading: DVec2,
        scene: Scene,
        name: String,
    },
    Stroke(Vec<DVec3>),
}

pub struct Motion {
    pub from: Pos2,
    pub to: Pos2,
    pub modifiers: Modifiers,
    pub snapping: Option<Snapping>,
}

impl Drag {
    pub fn by_gizmo(workspace: &Workspace, gizmo: Gizmo, grip: Grip) -> Option<Self> {
        if !workspace.selection.anchors.is_empty() {
            return Some(Self::AnchorsByGizmo { gizmo, grip, drag: workspace.begin_anchor_drag()? });
        }
        let world = &workspace.world;
        let movable = workspace.selected_roots().into_iter().filter(|&id| !world.nodes[id].locked);
        let nodes = movable
            .map(|id| (world.name(id).to_owned(), world.nodes[id].world_from_node, world.world_from_parent(id)))
            .collect();
        Some(Self::Nodes { gizmo, grip, scene: workspace.scene().clone(), nodes })
    }

    pub fn of_print(workspace: &Workspace) -> Option<Self> {
        let (id, print) = (workspace.sole()?, workspace.selection.print?);
        let stretch = workspace.world.trail(id)?.stretches.get(print.stretch as usize)?;
        let heading = stretch.curve.nearest_heading(stretch.stride.distance(print.step as usize))?;
        Some(Self::Nudge {
            print,
            place: workspace.selected_print_place()?.0,
            heading,
            scene: workspace.scene().clone(),
            name: workspace.world.name(id).to_owned(),
        })
    }

    /// Gives the drag's size in words, where it has one.
    pub fn follow(&mut self, context: &mut Context, motion: &Motion) -> Option<String> {
        let (&Motion { from, to, modifiers, snapping }, stage) = (motion, context.stage);
        let vertical = |point: DVec3| {
            Some(DVec3::Y * (stage.along_line(to, point, DVec3::Y)? - stage.along_line(from, point, DVec3::Y)?))
        };
        let on_grid = |point: DVec3| {
            snapping.map_or(point, |Snapping { metres, .. }| ((point / metres).round() * metres).with_y(point.y))
        };
        let (name, (scene, anchors), words) = match self {
            Self::Box => return None,
            Self::Stroke(points) => {
                points.extend(context.anchor_place(to, context.workspace.active_path().as_ref()));
                return None;
            }
            Self::Nodes { gizmo, grip, scene, nodes } => {
                let ((transform, words), mut scene) =
                    (gizmo.dragged(&stage, *grip, from, to, snapping)?, scene.clone());
                for (name, world_from_node, world_from_parent) in nodes {
                    let (node, moved) =
                        (scene.node_mut(name)?, world_from_parent.inverse() * transform * *world_from_node);
                    if gizmo.tool == Tool::Move {
                        node.position = tidy(moved.translation)
                    } else {
                        node.set_transform(moved)
                    }
                }
                (gizmo.tool.label(), (scene, Default::default()), Some(words))
            }
            Self::AnchorsByGizmo { gizmo, grip, drag } => {
                let (transform, words) = gizmo.dragged(&stage, *grip, from, to, snapping)?;
                ("Move anchors", drag.transformed(transform), Some(words))
            }
            Self::Anchors { grabbed, drag, .. } if modifiers.shift => {
                let rise = vertical(drag.path.point(*grabbed))?;
                ("Move anchors", drag.transformed(DAffine3::from_translation(rise)), Some(format!("{:+.2} m", rise.y)))
            }
            Self::Anchors { grabbed, lift, drag } => {
                let start = drag.path.point(*grabbed);
                let at = to + (stage.project(start)? - from);
                let on_ground = lift
                    .and_then(|lift| context.ground_at(at, lift))
                    .filter(|hit| hit.normal.y > 0.0 && stage.viewpoint.position.y > start.y - 50.0);
                let in_plane = || {
                    if drag.path.is_outline() {
                        context.anchor_place(at, Some(&drag.path))
                    } else {
                        stage.on_level(at, start)
                    }
                };
                ("Move anchors", drag.slid(on_grid(on_ground.map(|hit| hit.point).or_else(in_plane)?) - start), None)
            }
            Self::Handle { index, handle, tip, drag } => {
                let at = to + (stage.project(*tip)? - from);
                let lift = drag.path.floor_near(*tip).map(|floor| tip.y - floor).filter(|_| drag.path.trail.is_some());
                let slid = || {
                    lift.and_then(|lift| context.ground_at(at, lift))
                        .map(|hit| hit.point)
                        .or_else(|| stage.on_level(at, *tip))
                };
                (
                    "Move handle",
                    drag.with_handle(*index, *handle, if modifiers.shift { *tip + vertical(*tip)? } else { slid()? }),
                    None,
                )
            }
            Self::Resize { sides, scene, name, world_from_node } => {
                let normal = world_from_node.matrix3.x_axis.cross(world_from_node.matrix3.y_axis).normalize();
                let local = |at| {
                    Some(
                        world_from_node
                            .inverse()
                            .transform_point3(stage.on_plane(at, world_from_node.translation, normal)?)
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
            Self::Nudge { print, place, heading, scene, name } => {
                let (shift, mut scene) =
                    ((stage.on_level(to, *place)? - stage.on_level(from, *place)?).xz(), scene.clone());
                let Kind::Trail(trail) = &mut scene.node_mut(name)?.kind else { return None };
                let mut tweak = trail.tweak(*print);
                tweak.nudge =
                    tidy((tweak.nudge + DVec2::new(shift.dot(heading.perp()), shift.dot(*heading))).extend(0.0)).xy();
                trail.set_tweak(*print, tweak);
                ("Nudge print", (scene, Default::default()), None)
            }
        };
        if context.workspace.show(name, scene) {
            context.workspace.selection.anchors = anchors;
        }
        words
    }

    pub fn finish(self, context: &mut Context, motion: &Motion, new_trail: &Trail) {
        match self {
            Self::Box => select_box(context, egui::Rect::from_two_pos(motion.from, motion.to), motion.modifiers.shift),
            Self::Stroke(points) if !points.is_empty() => {
                const POINTS_OFF: f64 = 7.0;
                let tolerance = POINTS_OFF
                    * points.iter().map(|&point| context.stage.metres_per_point(point)).sum::<f64>()
                    / points.len() as f64;
                let anchors: Vec<DVec3> = path::fit(&points, tolerance).iter().map(|anchor| anchor.position).collect();
                context.workspace.extend_path(&anchors, new_trail);
            }
            _ => context.workspace.commit(),
        }
    }
}

/// Anchors of the selected path, if the box holds any, or else nodes.
fn select_box(context: &mut Context, rect: egui::Rect, adds: bool) {
    let is_inside = |point| context.stage.project(point).is_some_and(|at| rect.contains(at));
    let anchors: Vec<usize> = context
        .workspace
        .active_path()
        .map_or(Vec::new(), |path| (0..path.anchors.len()).filter(|&index| is_inside(path.point(index))).collect());
    let mut nodes = context.nodes_within(rect);
    let selection = &mut context.workspace.selection;
    if anchors.is_empty() {
        let kept: Vec<_> = selection.nodes.iter().filter(|name| adds && !nodes.contains(name)).cloned().collect();
        nodes.extend(kept);
        context.workspace.select(nodes);
    } else {
        selection.anchors.retain(|_| adds);
        selection.anchors.extend(anchors);
        selection.print = None;
    }
}
