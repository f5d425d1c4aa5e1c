//! New nodes.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use crate::editor::model::document::plain_ground;
use crate::editor::model::media;
use crate::editor::model::workspace::Workspace;
use crate::geometry::cast::Hit;
use crate::scene::{Camera, Color, Hole, Kind, Node, Object, Scene, Shape};
use crate::world::{Lens, NodeId, Viewpoint};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Box,
    Sphere,
    Ground,
    Group,
}

/// Adds a node, whose transform is given in world space, to the room in view, and selects it.
pub fn add(workspace: &mut Workspace, node: Node) {
    add_after(workspace, node, |_| ());
}

/// The same, in one step with `prepare`.
pub(super) fn add_after(workspace: &mut Workspace, mut node: Node, prepare: impl FnOnce(&mut Scene)) {
    let parent = workspace.entered.clone();
    media::fit(&mut node.kind, &workspace.world, workspace.room(), node.position);
    node.set_transform(workspace.world.frame_of(parent.as_deref()).inverse() * node.parent_from_node());
    let added = workspace.edit(&format!("Add {}", node.name), |scene| {
        prepare(scene);
        scene.add(vec![Arc::new(node)], parent.as_deref())
    });
    if let Some(names) = added {
        workspace.select(names);
    }
}

pub fn add_primitive(workspace: &mut Workspace, primitive: Primitive, on: DVec3) {
    let object = |shape, color| {
        let mut object = Object::new(shape);
        object.material.color = Color::hex(color);
        Kind::Object(object)
    };
    let node = match primitive {
        Primitive::Box => {
            Node::with("box", object(Shape::Box { size: DVec3::new(1.0, 2.5, 1.0) }, 0xb9a48c)).at(on + DVec3::Y * 1.25)
        }
        Primitive::Sphere => {
            Node::with("sphere", object(Shape::Sphere { radius: 0.5 }, 0xc8564a)).at(on + DVec3::Y * 0.5)
        }
        Primitive::Ground => plain_ground().at(on),
        Primitive::Group => Node::with("group", Kind::Group).at(on),
    };
    add(workspace, node);
}

/// Its toes point along `heading`.
pub fn hole_on(hit: &Hit, heading: DVec3, hole: Hole) -> Node {
    let mut node = Node::with(hole.prefab.clone(), Kind::Hole(hole)).at(hit.point);
    let forward = heading.reject_from(hit.normal).normalize_or(hit.normal.any_orthonormal_vector());
    face(&mut node, forward, hit.normal);
    node
}

pub fn add_camera(workspace: &mut Workspace, viewpoint: &Viewpoint) {
    let mut node = Node::with("camera", Kind::Camera(Camera::new()));
    match_view(&mut node, DAffine3::IDENTITY, viewpoint);
    add(workspace, node);
}

pub fn move_camera_to(workspace: &mut Workspace, id: NodeId, viewpoint: &Viewpoint) {
    let (name, frame) = (workspace.world.name(id).to_owned(), workspace.world.world_from_parent(id));
    workspace.edit_node("Move camera to view", &name, |node| match_view(node, frame, viewpoint));
}

/// To a hundredth of a degree: a model's normals are not exact, and 90.00007 helps nobody.
pub(super) fn face(node: &mut Node, forward: DVec3, up: DVec3) {
    node.set_orientation(Viewpoint::facing(forward, up).unwrap_or_default());
    node.rotation = (node.rotation * 100.0).round() / 100.0 + 0.0;
}

fn match_view(node: &mut Node, world_from_parent: DAffine3, viewpoint: &Viewpoint) {
    node.set_transform(
        world_from_parent.inverse()
            * DAffine3::from_rotation_translation(DQuat::normalize(viewpoint.orientation), viewpoint.position),
    );
    if let Kind::Camera(camera) = &mut node.kind {
        (camera.look_at, camera.ortho) = (None, None);
        match viewpoint.lens {
            Lens::Perspective { fov } => camera.fov = fov,
            Lens::Orthographic { height } => camera.ortho = Some((height * 1e3).ceil() / 1e3),
        }
    }
}
