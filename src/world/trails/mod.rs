//! From paths to prints and grooves on the ground.

mod hole;
mod inputs;
mod pacing;
mod placer;
mod prints;
mod soils;
mod stretch;
mod stride;
mod track;
mod trail;
pub mod warnings;
mod wheels;

pub use self::hole::PlacedHole;
pub use self::inputs::Inputs;
pub use self::prints::{Batch, Instance, Miss, MissReason, Print, Side};
pub use self::soils::{Soil, Soils};
pub use self::track::{Groove, PlacedTrack};
pub use self::trail::PlacedTrail;
