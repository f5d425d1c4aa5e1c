//! The colour that a piece has at a place.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::objects::Piece;
use crate::geometry::Bounds;
use crate::import::Map;

pub fn texel(map: &Map, uv: Vec2) -> Option<Vec3> {
    let pixels = map.texture.pixels().ok()?;
    let uv = map.uv_transform.transform_point2(uv);
    let [red, green, blue, _] =
        pixels.get_pixel(map.wrap[0].texel(uv.x, pixels.width()), map.wrap[1].texel(uv.y, pixels.height())).0;
    Some([red, green, blue].map(ecolor::linear_f32_from_gamma_u8).into())
}

impl Piece {
    /// What the texture and the vertex colours make of the material's colour at a point.
    pub fn tint_at(&self, point: DVec3) -> Vec3 {
        let mesh = &self.solid.mesh;
        let has_plain_vertices = mesh.heightfield().is_some() || mesh.colors.is_empty();
        if self.material.color_map.is_none() && has_plain_vertices {
            return Vec3::ONE;
        }
        let Some((triangle, weights)) = self.triangle_at(point) else { return Vec3::ONE };
        let corners =
            || mesh.triangles[triangle as usize].into_iter().map(|corner| corner as usize).zip(weights.to_array());
        let uv: Vec2 = corners().filter_map(|(corner, weight)| Some(mesh.uvs.get(corner)? * weight)).sum();
        let color: Vec4 =
            corners().map(|(corner, weight)| mesh.colors.get(corner).unwrap_or(&Vec4::ONE) * weight).sum();
        color.truncate() * self.material.color_map.as_ref().and_then(|map| texel(map, uv)).unwrap_or(Vec3::ONE)
    }

    /// With the weights of its corners.
    fn triangle_at(&self, point: DVec3) -> Option<(u32, Vec3)> {
        let near = Bounds::around([point]).grown(1e-4);
        let weighed = self.solid.candidates(|bounds| bounds.intersects(near)).map(|triangle| {
            let [a, b, c] = self.solid.corners(triangle);
            let parts =
                DVec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).length()));
            let outside = parts.element_sum() - (b - a).cross(c - a).length();
            (outside, triangle, (parts / parts.element_sum()).as_vec3())
        });
        let (_, triangle, weights) = weighed.filter(|found| found.2.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((triangle, weights))
    }
}
