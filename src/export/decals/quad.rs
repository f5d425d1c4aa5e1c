//! The outline of a decal, seen from above.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

/// It goes round from the top left corner of its picture, through the top right one.
#[derive(Clone, Copy)]
pub struct Quad(pub [DVec2; 4]);

impl Quad {
    pub fn between(min: DVec2, max: DVec2) -> Self {
        Self([min, min.with_x(max.x), max, min.with_y(max.y)])
    }

    /// From a mark's corners, which are two rows of two.
    pub fn of_corners(origin: DVec3, [a, b, d, c]: [Vec2; 4]) -> Self {
        Self([a, b, c, d].map(|corner| origin.xz() + corner.as_dvec2()))
    }

    pub fn min(self) -> DVec2 {
        self.0.into_iter().fold(DVec2::INFINITY, DVec2::min)
    }

    pub fn max(self) -> DVec2 {
        self.0.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max)
    }

    /// Negative for a mirrored one.
    pub fn signed_area(self) -> f64 {
        (self.0[2] - self.0[0]).perp_dot(self.0[3] - self.0[1]) / 2.0
    }

    /// How far a point is inside the top, the right, the bottom or the left side.
    pub fn inside(self, side: usize, point: DVec2) -> f64 {
        let (from, to) = (self.0[side], self.0[(side + 1) % 4]);
        (to - from).normalize_or_zero().perp_dot(point - from) * self.signed_area().signum()
    }

    pub fn is_convex(self) -> bool {
        (0..4).all(|side| self.inside(side, self.0[(side + 2) % 4]) > 0.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        let parts =
            |own: Self, other: Self| (0..4).any(|side| other.0.iter().all(|&corner| own.inside(side, corner) < 0.0));
        !parts(self, other) && !parts(other, self)
    }

    /// From 0 to 1 across and down its picture.
    pub fn place_of(self, point: DVec2) -> DVec2 {
        let [top, right, bottom, left] = [0, 1, 2, 3].map(|side| self.inside(side, point));
        DVec2::new(left / (left + right), top / (top + bottom))
    }

    pub fn point_at(self, place: DVec2) -> DVec2 {
        self.0[0].lerp(self.0[1], place.x).lerp(self.0[3].lerp(self.0[2], place.x), place.y)
    }

    /// The ways across and down its picture.
    pub fn axes(self) -> [DVec2; 2] {
        let [top_left, top_right, bottom_right, bottom_left] = self.0;
        [top_right + bottom_right - top_left - bottom_left, bottom_left + bottom_right - top_left - top_right]
    }
}
