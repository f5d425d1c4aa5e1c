//! The ground's look, as a stencil print takes it on.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec4};

use super::holes::Hole;
use crate::import::Material;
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

/// For each hole, its ground's material without maps. The colour is the mean under all holes on that material.
pub fn materials_of(world: &World, holes: &[&Hole]) -> Vec<Arc<Material>> {
    let key = |piece: &Piece| {
        let material = &piece.material;
        let tinted_by = material.color_map.as_ref().map(|map| map.texture.revision);
        (material.color.to_array().map(f32::to_bits), material.name.clone(), tinted_by)
    };
    let mut sums = HashMap::new();
    let mut add = |hole: &&Hole| {
        let (piece, point) = ground_under(world, hole)?;
        let (_, sum) = sums.entry(key(piece)).or_insert((&piece.material, Vec4::ZERO));
        *sum += piece.tint_at(point).extend(1.0);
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
