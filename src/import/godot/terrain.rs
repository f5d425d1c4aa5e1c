//! A `HeightMapShape3D` stands in for terrain that a script or a shader draws.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3, UVec2, Vec3, Vec4};
use serde::Deserialize;

use crate::geometry::cast::Solid;
use crate::geometry::{Heightfield, Heightmap, Mesh};
use crate::import::gltf::Source;
use crate::import::{Material, ModelNode, Part, Result, refuse};
use crate::scene::limits;

/// In metres, and as a share of a cell's side: how far a terrain's own mesh may lie from its shape.
const NEAR: f64 = 0.5;
const SAMPLES_IN_ROW: u32 = 8;

#[derive(Deserialize)]
pub struct Terrain {
    path: String,
    place: DMat4,
    columns: usize,
    /// A buffer view of floats.
    heights: usize,
}

impl Terrain {
    /// `None` if it has no cell.
    fn solid(&self, source: &Source) -> Result<Option<Solid>> {
        let bytes = source.view(self.heights)?.as_chunks().0;
        let mut heights = Vec::from_iter(bytes.iter().map(|&bytes| f32::from_le_bytes(bytes)));
        if self.columns < 2 || heights.len() < 2 * self.columns || !heights.len().is_multiple_of(self.columns) {
            return Ok(None);
        }
        if self.columns.max(heights.len() / self.columns) > limits::HEIGHTMAP_SIDE as usize {
            refuse!("{} has more than the limit of {} heights to a side", self.path, limits::HEIGHTMAP_SIDE);
        }
        // Godot marks a hole with a height that is no number, or the largest one.
        let is_hole = |height: &f32| height.is_nan() || height.abs() > 1e9;
        let lowest = heights.iter().copied().filter(|height| !is_hole(height)).reduce(f32::min).unwrap_or(0.0);
        heights.iter_mut().filter(|height| is_hole(height)).for_each(|height| *height = lowest);
        let map = Arc::new(Heightmap::new(self.columns, heights));
        let cells = map.cells().as_vec2();
        let mesh = Mesh::of_heights(Heightfield::new(map, Vec3::new(cells.x, 1.0, cells.y)));
        Ok(Some(Solid::new(Arc::new(mesh), DAffine3::from_mat4(self.place))))
    }
}

/// Whether meshes lie along most of it.
fn is_drawn(shape: &Solid, meshes: &[Solid]) -> bool {
    let near = NEAR * shape.world_from_mesh.matrix3.x_axis.length().max(1.0);
    let is_covered = |index: &u32| {
        let share =
            (UVec2::new(index % SAMPLES_IN_ROW, index / SAMPLES_IN_ROW).as_dvec2() + 0.5) / f64::from(SAMPLES_IN_ROW);
        let top = shape.bounds.min + shape.bounds.size() * DVec3::new(share.x, 1.0, share.y) + DVec3::Y;
        shape.cast_down(top, shape.bounds.size().y + 2.0).is_some_and(|hit| {
            let mut around = meshes.iter().filter(|mesh| mesh.bounds.distance_to(hit.point) <= near);
            around.any(|mesh| mesh.cast_down(hit.point + DVec3::Y * near, 2.0 * near).is_some())
        })
    };
    let samples = SAMPLES_IN_ROW * SAMPLES_IN_ROW;
    (0..samples).filter(is_covered).count() as f64 > 0.8 * f64::from(samples)
}

/// A part for each terrain that none of `parts` draws.
pub fn without_meshes(terrains: &[Terrain], source: &Source, nodes: &[ModelNode], parts: &[Part]) -> Result<Vec<Part>> {
    let still = parts.iter().filter(|part| !terrains.is_empty() && !nodes[part.node].moves);
    let meshes = Vec::from_iter(still.map(|part| Solid::new(part.mesh.clone(), part.model_from_mesh)));
    let material = Arc::new(Material { color: Vec4::new(0.45, 0.42, 0.36, 1.0), ..Material::named("terrain") });
    let mut found = Vec::new();
    for terrain in terrains {
        let Some(node) = nodes.iter().position(|node| node.name == terrain.path) else { continue };
        let Some(shape) = terrain.solid(source)?.filter(|shape| !is_drawn(shape, &meshes)) else { continue };
        let (mesh, model_from_mesh) = (shape.mesh, shape.world_from_mesh);
        found.push(Part { node, primitive: 0, instance: 0, mesh, material: material.clone(), model_from_mesh });
    }
    Ok(found)
}
