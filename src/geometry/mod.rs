//! Curves, meshes, outlines and casts: small values and pure functions.

mod arc_length;
mod bezier;
mod bounds;
pub mod cast;
pub mod cell;
mod chunks;
mod curve;
mod drop_grid;
mod heightfield;
mod mesh;
mod mesh_data;
mod outline;
pub mod outline_grid;
mod prism;
mod revision;
pub mod shapes;
mod triangle_tree;
pub mod triangulate;

pub use arc_length::Segment;
pub use bezier::Cubic;
pub use bounds::Bounds;
pub use chunks::Chunks;
pub use curve::Curve;
pub use heightfield::{Heightfield, Heightmap};
pub use mesh::{Mesh, MeshForm};
pub use mesh_data::MeshData;
pub use outline::{Outline, Ring, flatten, ring, signed_area};
pub use prism::Prism;
pub use revision::Revision;
