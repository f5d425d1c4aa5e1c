//! What Godot outlines of prints and tracks that have a style. However they are drawn, they have no mesh of their own
//! there, so they get a flat one that never shows.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use serde_json::json;

use super::file::GltfFile;
use super::geometry::Geometry;
use super::links::{MESHES, NODES};
use super::nodes::{placed, set_extras};
use crate::export::holes::Hole;
use crate::geometry::{MeshData, Prism};
use crate::import::Material;
use crate::world::relief::Mark;
use crate::world::{GROOVE, NodeId, World};

/// How far an outline may stray, as a share of its foot's width.
const STRAY: f64 = 0.02;

fn piece_of_groove(mark: &Mark, half_width: f32) -> MeshData {
    let pose = &mark.pose;
    let corner = |(end, side): (usize, f32)| {
        let place: Vec2 = pose.run * end as f32 + pose.axes[end].perp() * half_width * side;
        Vec3::new(place.x, pose.slope.dot(place), place.y)
    };
    MeshData {
        positions: [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].map(corner).to_vec(),
        normals: vec![Vec3::Y; 4],
        triangles: vec![[0, 1, 2], [2, 1, 3]],
        ..MeshData::default()
    }
}

/// A child for the node, if it has a style and any marks. `holes` are its own.
pub fn silhouette(file: &mut GltfFile, world: &World, holes: &[&Hole], id: NodeId) -> Option<usize> {
    world.nodes[id].style?;
    let (node_from_world, mut mesh) = (world.nodes[id].world_from_node.inverse(), MeshData::default());
    let mut caps = HashMap::new();
    for Hole { cutter, world_from_prefab, .. } in holes {
        let cap = caps
            .entry(cutter.revision)
            .or_insert_with(|| Prism::new(&cutter.opening().simplified(STRAY * cutter.width())).top);
        // A prism is a metre high.
        mesh.append(cap, &(node_from_world * *world_from_prefab * DAffine3::from_translation(DVec3::NEG_Y)));
    }
    for marks in world.marks_of(id).filter(|marks| marks.imprint.recipe.kind >= GROOVE) {
        for mark in &marks.list {
            let piece = piece_of_groove(mark, marks.imprint.recipe.half.x);
            mesh.append(&piece, &(node_from_world * DAffine3::from_translation(mark.origin)));
        }
    }
    let mut primitive = Geometry::of_mesh(&mesh).write(file)?;
    let unseen = Material { color: Vec4::ZERO, blended: true, unlit: true, ..Material::named("silhouette") };
    primitive["material"] = file.material(&unseen, None).into();
    let mut node = placed("silhouette", DAffine3::IDENTITY);
    node["mesh"] = file.push(MESHES, json!({ "name": "silhouette", "primitives": [primitive] })).into();
    set_extras(&mut node, json!({ "silhouette": true }));
    Some(file.push(NODES, node))
}
