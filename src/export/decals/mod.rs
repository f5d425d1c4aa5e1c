//! Prints and tracks as textured triangles that lie just above the ground.
//!
//! A mark that touches no other takes a *cell* of the atlas, which it shares with marks like it. Where marks overlap, that
//! ground is baked as *tiles* of its own.

mod atlas;
mod bake;
mod cells;
mod crowds;
mod drape;
mod palette;
mod picture;
mod plan;
mod quad;
mod spots;
mod tiles;

pub use self::atlas::{Atlas, Page};
pub use self::drape::Scrap;
pub use self::plan::{Decal, Plan};
