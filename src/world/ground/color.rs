//! The colour that a piece has at a place.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::objects::Piece;
use crate::geometry::Bounds;
use crate::import::Map;

/// Its red, green and blue as they are stored, from 0 to 1, filtered as an engine would magnify them.
fn stored(map: &Map, uv: Vec2) -> Option<Vec3> {
    let pixels = map.texture.pixels().ok()?;
    let size = Vec2::new(pixels.width() as f32, pixels.height() as f32);
    let at = |place: Vec2| {
        let uv = place / size;
        let [red, green, blue, _] =
            pixels.get_pixel(map.wrap[0].texel(uv.x, pixels.width()), map.wrap[1].texel(uv.y, pixels.height())).0;
        Vec3::new(red.into(), green.into(), blue.into()) / 255.0
    };
    let place = map.uv_transform.transform_point2(uv) * size;
    if map.nearest {
        return Some(at(place));
    }
    let first = (place - 0.5).floor() + 0.5;
    let row = |start: Vec2| at(start).lerp(at(start + Vec2::X), place.x - first.x);
    Some(row(first).lerp(row(first + Vec2::Y), place.y - first.y))
}

/// In linear light.
pub fn texel(map: &Map, uv: Vec2) -> Option<Vec3> {
    Some(stored(map, uv)?.map(ecolor::linear_from_gamma))
}

impl Piece {
    /// What the texture and the vertex colours make of the material's colour at a point.
    pub fn tint_at(&self, point: DVec3) -> Vec3 {
        let place = (!self.is_plain()).then(|| self.triangle_at(point)).flatten();
        place.map_or(Vec3::ONE, |(triangle, weights)| self.tint_in(triangle, weights))
    }

    /// The same, by the weights of a triangle's corners.
    pub fn tint_in(&self, triangle: u32, weights: Vec3) -> Vec3 {
        if self.is_plain() {
            return Vec3::ONE;
        }
        let mesh = &self.solid.mesh;
        let part = |(corner, weight): (usize, f32)| mesh.colors.get(corner).unwrap_or(&Vec4::ONE) * weight;
        let color =
            if mesh.heightfield().is_some() { Vec4::ONE } else { self.weighed(triangle, weights).map(part).sum() };
        let map = self.material.color_map.as_ref();
        color.truncate() * map.and_then(|map| texel(map, self.uv_in(triangle, weights))).unwrap_or(Vec3::ONE)
    }

    pub fn roughness_in(&self, triangle: u32, weights: Vec3) -> f32 {
        let map = self.material.metal_rough_map.as_ref();
        self.material.roughness
            * map.and_then(|map| stored(map, self.uv_in(triangle, weights))).map_or(1.0, |texel| texel.y)
    }

    fn is_plain(&self) -> bool {
        let mesh = &self.solid.mesh;
        self.material.color_map.is_none() && (mesh.heightfield().is_some() || mesh.colors.is_empty())
    }

    fn weighed(&self, triangle: u32, weights: Vec3) -> impl Iterator<Item = (usize, f32)> {
        self.solid.mesh.triangles[triangle as usize].map(|corner| corner as usize).into_iter().zip(weights.to_array())
    }

    fn uv_in(&self, triangle: u32, weights: Vec3) -> Vec2 {
        if let Some(field) = self.solid.mesh.heightfield() {
            let [a, b, c] = field.corners(triangle).map(|corner| corner.xz().as_vec2());
            return (a * weights.x + b * weights.y + c * weights.z) / field.size.xz() + 0.5;
        }
        let uvs = &self.solid.mesh.uvs;
        self.weighed(triangle, weights).filter_map(|(corner, weight)| Some(uvs.get(corner)? * weight)).sum()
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
