//! The ground's own triangles, cut to a decal's outline.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};

use super::quad::Quad;
use crate::export::floors::is_floor;
use crate::geometry::Bounds;
use crate::world::{Piece, RoomId, World};

/// In metres. Ground that strays less than this from one plane needs only two triangles.
const FLAT: f64 = 0.001;
/// The cosine between normals that shade alike.
const ALIKE: f32 = 0.9998;

/// The ground's colour in linear light, and its roughness.
pub type Look = Vec4;

/// A triangle of ground that takes marks.
pub struct Face<'a> {
    pub piece: &'a Piece,
    triangle: u32,
    pub corners: [DVec3; 3],
}

/// A flat and convex part of a decal, on the ground, with that ground's normal at each corner.
pub struct Scrap<'a> {
    pub piece: &'a Piece,
    pub corners: Vec<(DVec3, Vec3)>,
}

/// The ground that a decal lies on: what is within its outline, and within `reach` of a plane.
#[derive(Clone, Copy)]
pub struct Extent {
    pub quad: Quad,
    pub origin: DVec3,
    pub slope: DVec2,
    pub reach: f64,
}

impl Face<'_> {
    /// Of its corners, for a point seen from above. All are positive inside it.
    pub fn weights(&self, point: DVec2) -> DVec3 {
        let [a, b, c] = self.corners.map(|corner| corner.xz());
        let whole = (b - a).perp_dot(c - a);
        let (of_b, of_c) = ((point - a).perp_dot(c - a) / whole, (b - a).perp_dot(point - a) / whole);
        DVec3::new(1.0 - of_b - of_c, of_b, of_c)
    }

    /// None beside it.
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        let weights = self.weights(point);
        (weights.min_element() > -1e-9).then(|| weights.dot(self.corners.map(|corner| corner.y).into()))
    }

    pub fn look_at(&self, point: DVec2) -> Look {
        let weights = self.weights(point).as_vec3();
        let color = self.piece.material.color.truncate() * self.piece.tint_in(self.triangle, weights);
        color.extend(self.piece.roughness_in(self.triangle, weights)).clamp(Vec4::ZERO, Vec4::ONE)
    }

    fn normal_at(&self, point: DVec2) -> Vec3 {
        let (solid, [a, b, c]) = (&self.piece.solid, self.corners);
        let vertices = solid.mesh.triangles[self.triangle as usize].into_iter().zip(self.weights(point).to_array());
        let smooth: Option<DVec3> =
            vertices.map(|(vertex, weight)| Some(solid.mesh.normals.get(vertex as usize)?.as_dvec3() * weight)).sum();
        let in_world = |normal| solid.world_from_mesh.matrix3.inverse().mul_transpose_vec3(normal).try_normalize();
        let normal = smooth.and_then(in_world).unwrap_or((b - a).cross(c - a).normalize());
        (normal * normal.y.signum()).as_vec3()
    }
}

/// What is left of a convex polygon where `inside` is positive.
fn clipped(polygon: &[DVec3], inside: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut left = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (inside(from), inside(to));
        if start >= 0.0 {
            left.push(from);
        }
        if start * end < 0.0 {
            left.push(from.lerp(to, start / (start - end)));
        }
    }
    left
}

impl Scrap<'_> {
    /// Seen from above. It is positive for one that is wound to face up.
    pub fn signed_area(&self) -> f64 {
        let from_first = |corner: usize| (self.corners[corner].0 - self.corners[0].0).xz();
        (2..self.corners.len()).map(|corner| from_first(corner).perp_dot(from_first(corner - 1)) / 2.0).sum()
    }

    pub fn triangle_count(&self) -> usize {
        self.corners.len() - 2
    }
}

impl Extent {
    /// Every ground within those bounds.
    pub fn of_bounds(bounds: Bounds) -> Self {
        let quad = Quad::between(bounds.min.xz(), bounds.max.xz());
        Self { quad, origin: bounds.centre(), slope: DVec2::ZERO, reach: bounds.size().y / 2.0 }
    }

    fn on_plane(&self, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.origin.y + self.slope.dot(point - self.origin.xz()), point.y)
    }

    pub fn faces<'a>(&self, world: &'a World, room: RoomId) -> Vec<Face<'a>> {
        let room = &world.rooms[room];
        let ends = |corner| [-self.reach, self.reach].map(|rise| self.on_plane(corner) + DVec3::Y * rise);
        let space = Bounds::around(self.quad.0.into_iter().flat_map(ends));
        let is_near = |bounds: Bounds| bounds.intersects(space);
        let mut pieces = Vec::from_iter(room.solids.near(is_near).filter_map(|(solid, _)| room.owners[solid].1));
        pieces.sort_unstable();
        let mut faces = Vec::new();
        for piece in pieces.into_iter().map(|piece| &world.pieces[piece]).filter(|piece| piece.ground) {
            let mut triangles = Vec::from_iter(piece.solid.candidates(is_near));
            triangles.sort_unstable();
            let all =
                triangles.into_iter().map(|triangle| Face { piece, triangle, corners: piece.solid.corners(triangle) });
            faces.extend(
                all.filter(|face| {
                    is_near(Bounds::around(face.corners)) && is_floor(piece, face.triangle, &room.ground)
                }),
            );
        }
        faces
    }

    pub fn drape<'a>(&self, faces: &[Face<'a>]) -> Vec<Scrap<'a>> {
        let scraps = Vec::from_iter(faces.iter().filter_map(|face| self.scrap_of(face)));
        self.as_one(&scraps).map_or(scraps, |whole| vec![whole])
    }

    fn scrap_of<'a>(&self, face: &Face<'a>) -> Option<Scrap<'a>> {
        let mut polygon = face.corners.to_vec();
        for side in 0..4 {
            polygon = clipped(&polygon, |point| self.quad.inside(side, point.xz()));
        }
        for way in [-1.0, 1.0] {
            polygon = clipped(&polygon, |point| self.reach + way * (point.y - self.on_plane(point.xz()).y));
        }
        polygon.dedup_by(|a, b| a.distance(*b) < 1e-5);
        let corners = polygon.into_iter().map(|point| (point, face.normal_at(point.xz()))).collect();
        Some(Scrap { piece: face.piece, corners }).filter(|scrap| scrap.signed_area().abs() > 1e-8)
    }

    /// The whole outline, if level or evenly sloping ground of one object fills it.
    fn as_one<'a>(&self, scraps: &[Scrap<'a>]) -> Option<Scrap<'a>> {
        let largest = scraps.iter().max_by(|a, b| a.signed_area().abs().total_cmp(&b.signed_area().abs()))?;
        let (first, normal) = largest.corners[0];
        let fan = largest.corners[1..].windows(2).map(|ends| (ends[0].0 - first).cross(ends[1].0 - first));
        let up: DVec3 = fan.sum();
        let plane = Self { origin: first, slope: -up.xz() / up.y, ..*self };
        let is_alike = |&(point, own): &(DVec3, Vec3)| {
            (plane.on_plane(point.xz()).y - point.y).abs() < FLAT && own.dot(normal) > ALIKE
        };
        let is_flat =
            scraps.iter().all(|scrap| scrap.piece.node == largest.piece.node && scrap.corners.iter().all(is_alike));
        let covered: f64 = scraps.iter().map(|scrap| scrap.signed_area().abs()).sum();
        let corners = self.quad.0.map(|corner| (plane.on_plane(corner), normal)).to_vec();
        (is_flat && covered > 0.999 * self.quad.signed_area().abs()).then_some(Scrap { piece: largest.piece, corners })
    }
}
