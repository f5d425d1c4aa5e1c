//! Tints in carved ground. A vertex colour can only darken a material, so triangles that must be lighter than theirs
//! become a primitive of their own, whose vertices hold all their colour.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::geometry::{Geometry, PAINT};
use crate::export::carve::Carving;
use crate::world::Piece;
use crate::world::texel;

/// Follows the carving as any UVs do, whichever set the colour map reads.
const COLOR_UVS: &str = "TEXCOORD_of the colour";
/// In linear light. A triangle that lacks less than this keeps its material. It is more where it would lose a texture.
const PLAIN_SHORTFALL: f32 = 0.001;
const TEXTURED_SHORTFALL: f32 = 0.012;

/// The carved ground, and what of it needs a white material.
pub fn carved(mut geometry: Geometry, carving: &Carving, piece: &Piece) -> (Geometry, Option<Geometry>) {
    let mesh = &piece.solid.mesh;
    if carving.vertices.iter().all(|vertex| vertex.paint == Vec3::ZERO) {
        geometry.carve(carving, mesh);
        return (geometry, None);
    }
    geometry.ensure("COLOR_0", &vec![Vec3::ONE; mesh.positions.len()]);
    geometry.ensure(PAINT, &vec![Vec3::ZERO; mesh.positions.len()]);
    geometry.ensure(COLOR_UVS, &mesh.uvs);
    geometry.carve(carving, mesh);
    let uvs = geometry.take(COLOR_UVS);
    let (Some(paint), Some(colors)) = (geometry.take(PAINT), geometry.get("COLOR_0").cloned()) else {
        return (geometry, None);
    };

    let map = piece.material.color_map.as_ref();
    let albedo = |vertex: usize| {
        let texel = map.zip(uvs.as_ref()).and_then(|(map, uvs)| texel(map, uvs.vector(vertex).xy()));
        (piece.material.color.truncate() * texel.unwrap_or(Vec3::ONE)).max(Vec3::splat(1e-4))
    };
    let wanted = |vertex: usize| albedo(vertex) * colors.vector(vertex).xyz() + paint.vector(vertex).xyz();
    let shortfall = |vertex: u32| {
        let vertex = vertex as usize;
        if paint.vector(vertex).xyz() == Vec3::ZERO {
            0.0
        } else {
            (wanted(vertex) - albedo(vertex)).max_element().max(0.0)
        }
    };
    let allowed = if map.is_some() { TEXTURED_SHORTFALL } else { PLAIN_SHORTFALL };
    let is_too_dark = |triangle: &mut [u32; 3]| triangle.map(shortfall).iter().sum::<f32>() > 3.0 * allowed;
    let lighter = Vec::from_iter(geometry.triangles.extract_if(.., is_too_dark));
    let tinted = (!lighter.is_empty()).then(|| {
        let mut tinted = geometry.with_triangles(lighter);
        tinted.change("COLOR_0", 0, |vertex, color| wanted(vertex).extend(color.w).min(Vec4::ONE));
        tinted
    });
    geometry.change("COLOR_0", 0, |vertex, color| (wanted(vertex) / albedo(vertex)).extend(color.w).min(Vec4::ONE));
    (geometry, tinted)
}
