//! The ground's look, as a stencil print takes it on.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::holes::Hole;
use crate::geometry::Bounds;
use crate::import::{Map, Material};
use crate::world::{Piece, World};

/// The ground's piece under a hole's origin, and the place where that is met.
fn ground_under<'a>(world: &'a World, hole: &Hole) -> Option<(&'a Piece, DVec3)> {
    let (room, prefab) = (&world.rooms[world.nodes[hole.node].room], &hole.cutter.prefab);
    let [top, bottom] =
        [prefab.height.max(1e-3), -prefab.depth].map(|y| hole.world_from_prefab.transform_point3(DVec3::Y * y));
    let ground = |solid: usize| room.owners[solid].1.map(|piece| &world.pieces[piece]).filter(|piece| piece.ground);
    let (solid, hit) =
        room.solids.cast(top, (bottom - top).normalize(), top.distance(bottom), |solid| ground(solid).is_some())?;
    Some((ground(solid)?, hit.point))
}

pub fn texel(map: &Map, uv: Vec2) -> Option<Vec3> {
    let pixels = map.texture.pixels().ok()?;
    let uv = map.uv_transform.transform_point2(uv);
    let [red, green, blue, _] =
        pixels.get_pixel(map.wrap[0].texel(uv.x, pixels.width()), map.wrap[1].texel(uv.y, pixels.height())).0;
    Some([red, green, blue].map(ecolor::linear_f32_from_gamma_u8).into())
}

/// What the texture and the vertex colours make of the material's colour at a point.
fn tint_at(piece: &Piece, point: DVec3) -> Option<Vec3> {
    let (solid, near) = (&piece.solid, Bounds::around([point]).grown(1e-4));
    if piece.material.color_map.is_none() && solid.mesh.colors.is_empty() {
        return None;
    }
    let weighed = solid.candidates(|bounds| bounds.intersects(near)).map(|triangle| {
        let [a, b, c] = solid.corners(triangle);
        let parts = DVec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).length()));
        (parts.element_sum() - (b - a).cross(c - a).length(), triangle, (parts / parts.element_sum()).as_vec3())
    });
    let (_, triangle, weights) = weighed.filter(|found| found.2.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(tint_in(piece, triangle, weights))
}

/// The same, for a triangle and the weights of its corners.
fn tint_in(piece: &Piece, triangle: u32, weights: Vec3) -> Vec3 {
    let solid = &piece.solid;
    let corners =
        || solid.mesh.triangles[triangle as usize].into_iter().map(|corner| corner as usize).zip(weights.to_array());
    let uv: Vec2 = corners().filter_map(|(corner, weight)| Some(solid.mesh.uvs.get(corner)? * weight)).sum();
    let color: Vec4 =
        corners().map(|(corner, weight)| solid.mesh.colors.get(corner).unwrap_or(&Vec4::ONE) * weight).sum();
    color.truncate() * piece.material.color_map.as_ref().and_then(|map| texel(map, uv)).unwrap_or(Vec3::ONE)
}

/// For each hole, its ground's material without maps. The colour is the mean under all holes on that material.
pub fn looks_of(world: &World, holes: &[&Hole]) -> Vec<Arc<Material>> {
    let key = |piece: &Piece| {
        let material = &piece.material;
        let tinted_by = material.color_map.as_ref().map(|map| map.texture.revision);
        (material.color.to_array().map(f32::to_bits), material.name.clone(), tinted_by)
    };
    let mut sums = HashMap::new();
    let mut add = |hole: &&Hole| {
        let (piece, point) = ground_under(world, hole)?;
        let (_, sum) = sums.entry(key(piece)).or_insert((&piece.material, Vec4::ZERO));
        *sum += tint_at(piece, point).unwrap_or(Vec3::ONE).extend(1.0);
        Some(piece)
    };
    let pieces: Vec<_> = holes.iter().map(&mut add).collect();
    let look = |ground: &Material, tint: Vec4| Material {
        color: (ground.color * tint).with_w(1.0),
        unlit: ground.unlit,
        // Where a map holds these, their factors say nothing alone.
        metallic: if ground.metal_rough_map.is_some() { 0.0 } else { ground.metallic },
        roughness: ground.roughness,
        ..Material::named("")
    };
    let looks: HashMap<_, _> =
        sums.into_iter().map(|(key, (ground, sum))| (key, Arc::new(look(ground, sum / sum.w)))).collect();
    let plain = Arc::new(Material::named(""));
    pieces.into_iter().map(|piece| piece.map_or(&plain, |piece| &looks[&key(piece)]).clone()).collect()
}
