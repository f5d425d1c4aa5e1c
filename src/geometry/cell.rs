//! Positions that keep their precision in 32 bits, however far from the origin they lie.

use glam::{DVec3, IVec3, Vec3};

/// In metres. Matches `g_buffer.wgsl`.
const CELL: f64 = 64.0;

/// The nearest corner of a coarse grid, and the offset from it. Whole numbers stay exact in any shader compiler.
#[inline]
pub fn split(position: DVec3) -> (IVec3, Vec3) {
    // `round` is a call into a library on plain x86-64.
    let cell = (position / CELL + DVec3::splat(0.5).copysign(position)).as_ivec3();
    (cell, (position - cell.as_dvec3() * CELL).as_vec3())
}

pub fn joined(cell: IVec3, offset: Vec3) -> DVec3 {
    cell.as_dvec3() * CELL + offset.as_dvec3()
}
