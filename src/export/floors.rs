//! Which triangles of the ground take marks.

use glam::DVec3;

use crate::world::{Piece, Solids};

/// Whether feet would press it. A sheet that is wound upside down is a floor too, but an underside is not.
pub fn is_floor(piece: &Piece, triangle: u32, ground: &Solids) -> bool {
    let [a, b, c] = piece.solid.corners(triangle);
    let rise = (b - a).cross(c - a).normalize_or_zero().y * piece.solid.world_from_mesh.matrix3.determinant().signum();
    let over = (a + b + c) / 3.0 + DVec3::Y * 1e-4;
    rise > 0.05 || (rise < -0.05 && ground.cast(over, DVec3::Y, 1e4, |_| true).is_none())
}
