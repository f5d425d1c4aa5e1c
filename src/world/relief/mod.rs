//! Soft prints and tracks: how far the ground moves down or up at each place, and how its colour changes.

mod marks;
mod noise;
mod pose;
mod shape;
mod surface;

pub use self::marks::{GrooveEnd, Mark, Marks};
pub use self::pose::Pose;
pub use self::shape::Sample;
pub use self::surface::Relief;
