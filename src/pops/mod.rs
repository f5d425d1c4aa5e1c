//! How much of the picture jumps when a portal hides its nodes or lets them return, and what would lessen that.

mod cures;
mod map;
mod meter;
mod rail;

pub use self::cures::{Cure, CureFinder, Remedy};
pub use self::map::map_pops;
pub use self::rail::{Pop, find_pops};

/// In percent of the picture. A smaller pop is hardly seen.
pub const HARMLESS: f64 = 0.5;

#[cfg(test)]
mod tests;
