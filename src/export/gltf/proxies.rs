//! The collision that models bring apart from their drawn meshes: `-colonly` nodes, and the shapes of the one physics
//! extension that Godot reads.

use glam::{DAffine3, DVec3};
use serde_json::Value;

use crate::geometry::Bounds;
use crate::geometry::cast::Solid;
use crate::import::gltf::json::{index, list, numbers, parent_from_node};
use crate::world::{Imported, RoomId, Solids, World};

/// In metres. A proxy stands for ground that is this near, as a ramp does for stairs.
const NEAR: f64 = 0.3;
/// The share of a mesh that must be so near, by area.
const COVERED: f64 = 0.9;
const SAMPLES: usize = 256;

/// A convex or simple shape, by its box.
struct Block {
    room: RoomId,
    shape_from_world: DAffine3,
    extent: Bounds,
}

pub struct Proxies {
    /// For each room.
    surfaces: Vec<Solids>,
    blocks: Vec<Block>,
}

fn extent_of_mesh(json: &Value, mesh: &Value) -> Option<Bounds> {
    let primitives = list(&json["meshes"][index(mesh)?]["primitives"]).iter();
    let accessors =
        primitives.filter_map(|primitive| json["accessors"].get(index(&primitive["attributes"]["POSITION"])?));
    Some(Bounds::around(
        accessors.flat_map(|positions| ["min", "max"].map(|end| numbers(&positions[end], [0.0; 3]).into())),
    ))
}

/// The box around a node's `OMI_physics_body` collider.
fn extent_of_collider(json: &Value, node: &Value) -> Option<Bounds> {
    let extensions = &node["extensions"];
    let place = index(&extensions["OMI_physics_body"]["collider"]["shape"])
        .or(index(&extensions["OMI_physics_shape"]["shape"]))?;
    let shape = &json["extensions"]["OMI_physics_shape"]["shapes"][place];
    let kind = shape["type"].as_str()?;
    let fields = shape.get(kind).unwrap_or(shape);
    let width = 2.0 * fields["radius"].as_f64().or(fields["radiusBottom"].as_f64()).unwrap_or(0.5);
    let size = match kind {
        "box" => DVec3::from(numbers(&fields["size"], [1.0; 3])),
        "sphere" => DVec3::splat(width),
        "capsule" | "cylinder" => DVec3::new(width, fields["height"].as_f64().unwrap_or(2.0), width),
        _ => return extent_of_mesh(json, &fields["mesh"]),
    };
    Some(Bounds::around([-size / 2.0, size / 2.0]))
}

/// Each with its place in the model.
fn colliders(imported: &Imported) -> Vec<(DAffine3, Bounds)> {
    let Some(source) = &imported.model.source else { return Vec::new() };
    let nodes = &imported.model.nodes;
    let json_of = |node: usize| &source.json["nodes"][nodes[node].source];
    let collider = |node: usize| {
        let extent = extent_of_collider(&source.json, json_of(node))?;
        let upwards = std::iter::successors(Some(node), |&below| nodes[below].parent);
        Some((upwards.fold(DAffine3::IDENTITY, |below, above| parent_from_node(json_of(above)) * below), extent))
    };
    imported.nodes.clone().filter(|&node| !nodes[node].moves).filter_map(collider).collect()
}

/// Points spread evenly over a surface, each with its normal.
fn samples(solid: &Solid) -> Vec<(DVec3, DVec3)> {
    let across = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
    let triangles = || (0..solid.mesh.triangle_count() as u32).map(|triangle| solid.corners(triangle));
    let step = triangles().map(|corners| across(corners).length()).sum::<f64>() / SAMPLES as f64;
    let mut found = Vec::new();
    let mut passed = 0.0;
    for corners @ [a, b, c] in triangles() {
        passed += across(corners).length();
        while (found.len() as f64 + 0.5) * step < passed {
            // Two irrational steps fill a square evenly, and the root folds that into a triangle.
            let [out, along] = [0.754_877_7, 0.569_840_3].map(|turn: f64| (0.5 + turn * found.len() as f64).fract());
            found.push((a.lerp(b.lerp(c, along), out.sqrt()), across(corners).normalize()));
        }
    }
    found
}

impl Proxies {
    pub fn new(world: &World) -> Self {
        let mut surfaces = vec![Vec::new(); world.rooms.len()];
        let mut blocks = Vec::new();
        for placed in world.nodes.iter().filter(|placed| !placed.node.kind.is_reference()) {
            let Some(imported) = &placed.imported else { continue };
            let mut boxes = colliders(imported);
            for part in imported.undrawn() {
                match imported.model.nodes[part.node].hint.filter(|hint| hint.is_proxy()) {
                    Some(hint) if hint.is_convex() => boxes.push((part.model_from_mesh, part.mesh.bounds)),
                    Some(_) => surfaces[placed.room]
                        .push(Solid::new(part.mesh.clone(), placed.world_from_node * part.model_from_mesh)),
                    None => {}
                }
            }
            blocks.extend(boxes.into_iter().map(|(model_from_shape, extent)| Block {
                room: placed.room,
                shape_from_world: (placed.world_from_node * model_from_shape).inverse(),
                extent,
            }));
        }
        Self { surfaces: surfaces.into_iter().map(Solids::new).collect(), blocks }
    }

    /// Whether they stand in for a piece.
    pub fn cover(&self, world: &World, piece: usize) -> bool {
        let solid = &world.pieces[piece].solid;
        let room = world.nodes[world.pieces[piece].node].room;
        let surfaces = &self.surfaces[room];
        let around = solid.bounds.grown(NEAR);
        let is_beside =
            |block: &&Block| block.room == room && around.transformed(&block.shape_from_world).intersects(block.extent);
        let blocks = Vec::from_iter(self.blocks.iter().filter(is_beside));
        let mut has_surface = false;
        surfaces.visit(|bounds| bounds.intersects(around), |_, _| has_surface = true);
        if blocks.is_empty() && !has_surface {
            return false;
        }
        let is_covered = |&&(point, normal): &&(DVec3, DVec3)| {
            let near = Bounds::around([point]).grown(NEAR);
            let meets =
                |direction: DVec3| surfaces.cast(point - direction * NEAR, direction, 2.0 * NEAR, |_| true).is_some();
            meets(normal)
                || meets(DVec3::Y)
                || blocks.iter().any(|block| near.transformed(&block.shape_from_world).intersects(block.extent))
        };
        let mut samples = samples(solid);
        // What counts is where one can stand. A proxy seldom follows an underside.
        if samples.iter().any(|(_, normal)| normal.y > 0.5) {
            samples.retain(|(_, normal)| normal.y > 0.5);
        }
        samples.iter().filter(is_covered).count() as f64 >= COVERED * samples.len() as f64
    }
}
