//! Dragging one face of a box, or one edge of a plane, until it meets a neighbour.

use egui::{Color32, Pos2};
use glam::{DAffine3, DVec3};

use super::gizmo::POINTS_LONG;
use super::picking::REACH;
use super::state::{Context, Motion};
use crate::editor::model::Workspace;
use crate::editor::theme::{ACCENT, AXES};
use crate::editor::viewport::{Marks, Projection};
use crate::geometry::Bounds;
use crate::scene::path::tidy;
use crate::scene::{Kind, Node, Object, Scene, Shape};

/// In points: how near a face must come to a neighbour to go the rest of the way.
const PULL: f64 = 10.0;
/// In metres. What lies this near beside a face's way is a neighbour too.
const BESIDE: f64 = 0.35;
const THINNEST: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
pub struct Face {
    axis: usize,
    sign: f64,
}

/// The selected box or plane.
#[derive(Clone, Copy)]
pub struct Block {
    world_from_node: DAffine3,
    size: DVec3,
}

pub struct FaceDrag {
    face: Face,
    block: Block,
    handle: DVec3,
    /// The lengths of the block at which the face meets a neighbour, each with that one's name.
    stops: Vec<(f64, String)>,
    scene: Scene,
    name: String,
}

impl Block {
    pub fn selected(workspace: &Workspace) -> Option<Self> {
        let placed = &workspace.world.nodes[workspace.sole()?];
        let size = match placed.node.kind {
            Kind::Object(Object { shape: Shape::Box { size }, .. }) => size,
            Kind::Object(Object { shape: Shape::Plane { size }, .. }) => DVec3::new(size.x, 0.0, size.y),
            _ => return None,
        };
        let is_free = !placed.locked && placed.room == workspace.room();
        is_free.then_some(Self { world_from_node: placed.world_from_node, size })
    }

    /// A metre of the block's own size, out through the face.
    fn outwards(&self, Face { axis, sign }: Face) -> DVec3 {
        self.world_from_node.matrix3.col(axis) * sign
    }

    fn bounds_of(&self, Face { axis, sign }: Face) -> Bounds {
        let (middle, half) = (DVec3::AXES[axis] * sign * self.size / 2.0, (1.0 - DVec3::AXES[axis]) * self.size / 2.0);
        Bounds { min: middle - half, max: middle + half }
    }

    /// Each is on its face, or further out where that is within the gizmo's reach.
    fn handles(&self, projection: &Projection) -> impl Iterator<Item = (Face, DVec3)> {
        let centre = self.world_from_node.translation;
        let faces =
            (0..3).filter(|&axis| self.size[axis] > 0.0).flat_map(|axis| [-1.0, 1.0].map(|sign| Face { axis, sign }));
        faces.filter_map(move |face| {
            let (way, metres) = self.outwards(face).normalize_and_length();
            let seen = way.reject_from_normalized(projection.ray(projection.project(centre)?).1).length();
            let least = (POINTS_LONG + 26.0 / seen) * projection.metres_per_point(centre);
            (seen > 0.25).then(|| (face, centre + way * (metres * self.size[face.axis] / 2.0).max(least)))
        })
    }

    pub fn face_at(&self, projection: &Projection, at: Pos2) -> Option<Face> {
        self.handles(projection).find(|&(_, handle)| projection.is_near(handle, at, REACH)).map(|(face, _)| face)
    }

    pub fn paint(&self, marks: &mut Marks, hot: Option<Face>) {
        if let Some(face) = hot {
            marks.cage(self.bounds_of(face), &self.world_from_node, Color32::WHITE);
        }
        for (face, handle) in self.handles(marks.projection) {
            let middle = self.world_from_node.transform_point3(self.bounds_of(face).centre());
            marks.line(&[middle, handle], 0.7, Color32::from_white_alpha(90));
            marks.square(handle, 4.0, if hot == Some(face) { ACCENT } else { AXES[face.axis] });
        }
    }

    fn stops(&self, context: &Context, face: Face) -> Vec<(f64, String)> {
        let (world, axis) = (&context.workspace.world, face.axis);
        let (room, own) = (&world.rooms[context.workspace.room()], context.workspace.selected_roots());
        let counts = |solid: usize| {
            let node = room.owners[solid].0;
            context.is_seen(node) && own.iter().all(|&id| !world.nodes[id].family.contains(&node))
        };
        let name = |solid: usize| world.name(room.owners[solid].0).to_owned();
        let node_from_world = self.world_from_node.inverse();
        let length_to = |place: f64| face.sign * place + self.size[axis] / 2.0;
        let half = self.size / 2.0 + DVec3::AXES[axis] * 1e6;
        let lane = Bounds { min: -half, max: half }.grown(BESIDE);
        let mut stops = Vec::new();
        for (index, solid) in room.solids.near(|bounds| bounds.transformed(&node_from_world).intersects(lane)) {
            let bounds = solid.mesh.bounds.transformed(&(node_from_world * solid.world_from_mesh));
            if counts(index) && bounds.intersects(lane) {
                stops.extend([bounds.min[axis], bounds.max[axis]].map(|place| (length_to(place), name(index))));
            }
        }
        // The walls within one model have no boxes of their own.
        let (way, metres) = self.outwards(face).normalize_and_length();
        let middle = self.world_from_node.transform_point3(self.bounds_of(face).centre());
        for towards in [1.0, -1.0] {
            let ahead = room.solids.cast(middle, way * towards, 1e4, counts);
            stops.extend(ahead.map(|(solid, hit)| (self.size[axis] + towards * hit.along / metres, name(solid))));
        }
        stops.retain(|(length, _)| *length >= THINNEST);
        stops
    }
}

impl FaceDrag {
    pub fn new(context: &Context, face: Face) -> Option<Self> {
        let (workspace, block) = (&context.workspace, Block::selected(context.workspace)?);
        let (_, handle) = block.handles(&context.projection).find(|(other, _)| *other == face)?;
        let (scene, name) = (workspace.scene().clone(), workspace.world.name(workspace.sole()?).to_owned());
        Some(Self { face, block, handle, stops: block.stops(context, face), scene, name })
    }

    /// Gives the block's length in words. With Shift, neighbours do not pull.
    pub fn follow(&self, context: &mut Context, motion: &Motion) -> Option<String> {
        let (Face { axis, sign }, projection) = (self.face, context.projection);
        let (way, metres) = self.block.outwards(self.face).normalize_and_length();
        let along = |at| projection.along_line(at, self.handle, way);
        let wanted = self.block.size[axis] + (along(motion.to)? - along(motion.from)?) / metres;
        let place = self.block.world_from_node.translation + way * metres * (wanted - self.block.size[axis] / 2.0);
        let gap = |stop: &&(f64, String)| (stop.0 - wanted).abs() * metres / projection.metres_per_point(place);
        let near = self.stops.iter().filter(|stop| gap(stop) < PULL && !motion.modifiers.shift);
        let met = near.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let step = motion.snapping.map_or(0.01, |snapping| snapping.metres);
        let length = met.map_or((wanted / step).round() * step, |stop| stop.0).max(THINNEST);
        let mut scene = self.scene.clone();
        resize(scene.node_mut(&self.name)?, DVec3::AXES[axis] * (length - self.block.size[axis]), sign);
        context.show("Move face", (scene, Default::default()));
        Some(format!("{:.2} m{}", length * metres, met.map_or(String::new(), |(_, name)| format!(", meets {name}"))))
    }
}

/// The opposite face and the node's children stay where they are.
fn resize(node: &mut Node, growth: DVec3, sign: f64) {
    let shift = growth * sign / 2.0;
    node.position = tidy(node.parent_from_node().transform_point3(shift));
    for child in node.children.iter_mut().map(std::sync::Arc::make_mut) {
        child.position = tidy(child.position - shift);
    }
    match &mut node.kind {
        Kind::Object(Object { shape: Shape::Box { size }, .. }) => *size = tidy(*size + growth),
        Kind::Object(Object { shape: Shape::Plane { size }, .. }) => {
            let grown = tidy(DVec3::new(size.x, 0.0, size.y) + growth);
            (size.x, size.y) = (grown.x, grown.z);
        }
        _ => {}
    }
}
