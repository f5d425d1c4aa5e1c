//! Soft prints and tracks: how far the ground moves down or up at each place, and how its colour changes.

mod layering;
mod marks;
mod noise;
mod pose;
mod shape;
mod surface;

pub use self::layering::{DEEPEST, Sample};
pub use self::marks::{GrooveEnd, Mark, Marks};
pub use self::pose::{JOINED_PIECES, Pose, UNORDERED};
pub use self::surface::Relief;
