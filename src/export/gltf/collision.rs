//! Collision for Godot, which makes it from meshes whose names hold hints such as `-col`. Prints change none of it.

use std::collections::BTreeMap;

use glam::DAffine3;
use serde_json::{Value, json};

use super::file::GltfFile;
use super::geometry::Geometry;
use super::godot_names::remove_hints;
use super::links::{MESHES, NODES};
use super::nodes::append;
use super::proxies::Proxies;
use crate::geometry::MeshData;
use crate::geometry::cast::Solid;
use crate::import::gltf::json::index;
use crate::import::hints::{Hint, without_hints};
use crate::world::{NodeId, Piece, World};

/// Jolt holds 10,240 bodies unless a project asks for more, and the game needs its share.
const MOST_GROUND_BODIES: usize = 2000;
/// In metres. Past that number, the ground in each such cell shares one.
const CELL: f64 = 64.0;

fn body_name(name: &str, hint: Hint) -> String {
    format!("{}-{}colonly", without_hints(name), if hint.is_convex() { "conv" } else { "" })
}

/// What makes Godot give a drawn node's mesh a body.
pub fn hint_of(file: &GltfFile, node: &Value) -> Option<Hint> {
    let of_mesh = || Hint::of_mesh(file.get(MESHES, &node["mesh"])["name"].as_str()?);
    node["name"].as_str().and_then(Hint::of_node).or_else(of_mesh).filter(|hint| hint.adds_collision())
}

/// Moves a hinted node's collision from its cut mesh to a child with the uncut one.
pub fn keep_uncut(file: &mut GltfFile, node: &mut Value, hint: Hint, uncut: usize) {
    if let Some(mesh) = index(&node["mesh"]) {
        remove_hints(file.item(MESHES, mesh));
    }
    remove_hints(node);
    let name = body_name(&format!("{} body", node["name"].as_str().unwrap_or_default()), hint);
    let child = file.push(NODES, json!({ "name": name, "mesh": uncut }));
    file.hinted.insert(child);
    append(node, "children", [child]);
}

/// The bodies that an export adds: for ground that has none, and for objects whose own names ask for one.
pub struct Bodies {
    /// By the object that holds it: the hint, and the pieces.
    wanted: BTreeMap<NodeId, (Hint, Vec<usize>)>,
}

/// Whether Godot gives a piece a body, or moves it with one, by what its model says.
fn has_own_body(world: &World, piece: usize) -> bool {
    let placed = &world.nodes[world.pieces[piece].node];
    let Some(imported) = &placed.imported else { return false };
    let node = &imported.model.nodes[imported.parts()[piece - placed.pieces.start].node];
    let of_mesh = || {
        let json = &imported.model.source.as_ref()?.json;
        Hint::of_mesh(json["meshes"][index(&json["nodes"][node.source]["mesh"])?]["name"].as_str()?)
    };
    node.moves || node.hint.or_else(of_mesh).is_some_and(Hint::adds_collision)
}

/// The editor walks on either side of a sheet, and Godot only on its front.
fn is_upside_down(solid: &Solid) -> bool {
    let rise = |[a, b, c]: [glam::DVec3; 3]| (b - a).cross(c - a).y;
    let rises = || (0..solid.mesh.triangle_count() as u32).map(|triangle| rise(solid.corners(triangle)));
    rises().sum::<f64>() * solid.world_from_mesh.matrix3.determinant().signum()
        < -0.5 * rises().map(f64::abs).sum::<f64>()
}

impl Bodies {
    pub fn new(world: &World) -> Self {
        let proxies = Proxies::new(world);
        let mut wanted = BTreeMap::new();
        let mut plain_ground = Vec::new();
        for (id, placed) in world
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, placed)| !placed.is_placeholder && !placed.node.kind.is_reference())
        {
            let asked = Hint::of_node(&placed.node.name).filter(|hint| hint.adds_collision() || hint.is_proxy());
            let lacks_body = |&piece: &usize| {
                let is_bare_ground = || placed.visible && world.pieces[piece].ground && !proxies.cover(world, piece);
                !has_own_body(world, piece) && (asked.is_some() || is_bare_ground())
            };
            let pieces = Vec::from_iter(placed.pieces.clone().filter(lacks_body));
            match asked {
                _ if pieces.is_empty() => {}
                Some(hint) => _ = wanted.insert(id, (hint, pieces)),
                None => plain_ground.push((id, pieces)),
            }
        }
        let shares_bodies = plain_ground.len() > MOST_GROUND_BODIES;
        let mut holders = BTreeMap::new();
        for (id, pieces) in plain_ground {
            let placed = &world.nodes[id];
            let cell = (placed.room, (placed.bounds.centre() / CELL).floor().as_i64vec3().to_array());
            let holder = if shares_bodies { *holders.entry(cell).or_insert(id) } else { id };
            wanted.entry(holder).or_insert((Hint::Collision, Vec::new())).1.extend(pieces);
        }
        Self { wanted }
    }

    /// A child for an object's node, which has the transform `world_from_node`.
    pub fn write(&self, file: &mut GltfFile, world: &World, id: NodeId, world_from_node: DAffine3) -> Option<usize> {
        let (hint, pieces) = self.wanted.get(&id)?;
        let node_from_world = world_from_node.inverse();
        let mut all = MeshData::default();
        for Piece { solid, .. } in pieces.iter().map(|&piece| &world.pieces[piece]) {
            let first = all.triangles.len();
            all.append(&solid.mesh, &(node_from_world * solid.world_from_mesh));
            if is_upside_down(solid) {
                all.triangles[first..].iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
        }
        all.normals.clear();
        let primitive = Geometry::of_mesh(&all).write_as_it_is(file)?;
        let mesh = file.shared(MESHES, json!({ "primitives": [primitive] }));
        let name = body_name(&format!("{} ground", world.name(id)), *hint);
        let place = file.push(NODES, json!({ "name": name, "mesh": mesh }));
        file.hinted.insert(place);
        Some(place)
    }
}
