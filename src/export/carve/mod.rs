//! Holes as real geometry in the ground's meshes.

mod carving;
mod closed;
mod faces;
mod forecast;
mod ground;
mod open;
mod refine;
mod section;
mod soft;
mod stitch;
mod unite;

pub use self::carving::{Carving, NewVertex};
pub use self::forecast::triangles_of_marks;
pub use self::ground::{carve, triangles_of_hole};
pub use self::refine::Refiner;
