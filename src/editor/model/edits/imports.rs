//! Turning files into nodes and prefabs.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::add::{add, add_after, move_camera_to};
use crate::editor::model::document::starter_camera;
use crate::editor::model::follow_ground::follow_ground;
use crate::editor::model::workspace::Workspace;

use crate::geometry::Bounds;
use crate::import::{Drawing, Model};
use crate::scene::path::tidy;
use crate::scene::{Anchor, Anchors, Kind, Node, Nodes, Object, Prefab, Shape, Trail, unused_name};
use crate::world::Viewpoint;

pub(super) fn stem(path: &str) -> String {
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    if stem.trim().is_empty() { "import".to_owned() } else { stem.into_owned() }
}

/// A node for each of the model's that is more than a group, in groups as the file has them. Lights and spawn
/// points get one too, or an export would lose them.
fn split(model: &Model, file: &str, whole: &Object) -> Nodes {
    const DEEPEST: usize = 32;
    let mut children: Vec<Vec<Arc<Node>>> = vec![Vec::new(); model.nodes.len() + 1];
    let mut has_children = vec![false; model.nodes.len()];
    for parent in model.nodes.iter().filter_map(|node| node.parent) {
        has_children[parent] = true;
    }
    let mut depths: Vec<usize> = Vec::new();
    for node in model.nodes.iter() {
        depths.push(node.parent.map_or(0, |parent| depths[parent] + 1));
    }
    for (index, source) in model.nodes.iter().enumerate().rev() {
        let below: Nodes = children[index + 1].drain(..).rev().collect();
        let node = if !source.is_plain || !has_children[index] || (depths[index] > DEEPEST && !below.is_empty()) {
            let shape = Shape::Mesh { file: file.to_owned(), part: Some(source.name.clone()) };
            Some(Arc::new(Node::with(&source.name, Kind::Object(Object { shape, ..whole.clone() }))))
        } else if below.len() > 1 {
            Some(Arc::new(Node { children: below, ..Node::with(&source.name, Kind::Group) }))
        } else {
            below.into_iter().next()
        };
        children[source.parent.map_or(0, |parent| parent + 1)].extend(node);
    }
    let top: Vec<_> = children[0].drain(..).rev().collect();
    match top.as_slice() {
        [only] if only.kind == Kind::Group => only.children.clone(),
        _ => top.into(),
    }
}

/// The plane of a new, untouched scene gives way to real ground.
pub(super) fn add_import(workspace: &mut Workspace, node: Node, is_ground: bool) {
    let replaces_plane = is_ground && workspace.document.has_only_starter_ground();
    add_after(workspace, node, |scene| {
        if replaces_plane {
            scene.nodes.retain(|node| !matches!(node.kind, Kind::Object(_)));
        }
    });
}

/// As part of an import. A new scene's camera would be left under the ground, unless the user has moved it.
pub fn move_starter_camera(workspace: &mut Workspace, viewpoint: &Viewpoint) {
    let untouched = workspace.world.cameras().find(|&id| *workspace.world.nodes[id].node == starter_camera());
    if let Some(id) = untouched {
        move_camera_to(workspace, id, viewpoint);
        workspace.document.join_last_steps();
    }
}

/// With no `position` it is a level: it keeps its file's coordinates, and as ground replaces a new scene's plane.
pub fn import_model(
    workspace: &mut Workspace,
    file: &str,
    model: &Model,
    whole: Object,
    is_split: bool,
    scale: f64,
    position: Option<DVec3>,
) {
    let ground = whole.ground;
    let (kind, children) =
        if is_split { (Kind::Group, split(model, file, &whole)) } else { (Kind::Object(whole), Default::default()) };
    let node = Node { children, scale: DVec3::splat(scale), ..Node::with(stem(file), kind) };
    add_import(workspace, node.at(position.unwrap_or_default()), ground && position.is_none());
}

pub fn import_heightmap(workspace: &mut Workspace, file: &str, size: DVec2, height: f64) {
    let mut object = Object { ground: true, ..Object::new(Shape::Heightmap { file: file.to_owned(), size, height }) };
    object.material.color = crate::scene::Color::hex(0xd9d2c3);
    add_import(workspace, Node::with(stem(file), Kind::Object(object)), true);
}

/// Gives the name that it got.
pub fn add_prefab(workspace: &mut Workspace, wanted: &str, prefab: Prefab) -> Option<String> {
    let name = unused_name(&stem(wanted), |name| workspace.scene().prefab(name).is_some());
    workspace.edit("Add prefab", |scene| scene.prefabs.insert(name.clone(), prefab)).map(|_| name)
}

/// A trail for each of the drawing's strokes, `width` metres across in all, laid on the ground around `centre`.
pub fn import_trails(
    workspace: &mut Workspace,
    file: &str,
    drawing: &Drawing,
    width: f64,
    centre: DVec3,
    settings: &Trail,
) {
    let bounds =
        Bounds::around(drawing.strokes.iter().flat_map(|stroke| &stroke.cubics).flat_map(|cubic| cubic.polyline(8)));
    let (scale, ground) =
        (width / bounds.size().max_element().max(1e-9), workspace.world.rooms[workspace.room()].ground.clone());
    let anchor = |point: DVec3, handle_in: DVec3, handle_out: DVec3| {
        let level = (point - bounds.centre()) * scale;
        let floors = ground.floors_at(centre + level).map(|hit| hit.point.y - centre.y);
        let position = tidy(level.with_y(floors.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)));
        Anchor {
            handle_in: tidy((handle_in - point) * scale),
            handle_out: tidy((handle_out - point) * scale),
            ..Anchor::new(position)
        }
    };
    let trail = |stroke: &crate::import::Stroke| {
        let (cubics, last) = (&stroke.cubics, stroke.cubics[stroke.cubics.len() - 1].0);
        let arriving = std::iter::once(if stroke.closed { last[2] } else { cubics[0].0[0] })
            .chain(cubics.iter().map(|cubic| cubic.0[2]));
        let mut anchors: Anchors =
            cubics.iter().zip(arriving).map(|(cubic, handle_in)| anchor(cubic.0[0], handle_in, cubic.0[1])).collect();
        anchors.extend((!stroke.closed).then(|| anchor(last[3], last[2], last[3])));
        let mut trail = Trail { anchors, closed: stroke.closed, fit: stroke.closed, ..settings.clone() };
        follow_ground(&mut trail, 0..cubics.len(), glam::DAffine3::from_translation(centre), &ground);
        Node::with(stem(file), Kind::Trail(trail))
    };
    let mut trails: Vec<Node> = drawing.strokes.iter().map(trail).collect();
    let node = match trails.len() {
        1 => trails.remove(0),
        _ => Node { children: trails.into_iter().map(Arc::new).collect(), ..Node::with(stem(file), Kind::Group) },
    };
    add(workspace, node.at(centre));
}

/// Points every use of one file at another.
pub fn relink(workspace: &mut Workspace, old: &str, new: &str) {
    workspace.edit("Relink file", |scene| {
        scene.change_asset_paths(|path| {
            if path == old {
                new.clone_into(path);
            }
        });
    });
}
