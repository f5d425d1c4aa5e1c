//! Curves, meshes, outlines and casts: small values and pure functions.

mod arc_length;
mod bezier;
mod bounds;
pub mod cast;
mod curve;
mod drop_grid;
mod mesh;
mod outline;
mod prism;
pub mod shapes;
mod triangle_tree;

pub use arc_length::Segment;
pub use bezier::Cubic;
pub use bounds::Bounds;
pub use curve::Curve;
pub use mesh::{Mesh, MeshData};
pub use outline::{Outline, Ring, flatten, signed_area};
pub use prism::Prism;

use std::sync::atomic::{AtomicU64, Ordering};

/// Identifies an immutable value, so that caches can tell it from its replacement without comparing the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stamp(u64);

impl Stamp {
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
