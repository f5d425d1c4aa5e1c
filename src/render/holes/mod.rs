//! Holes: which to draw, and the stencil stages that draw them.

mod buckets;
mod crowds;
mod culling;
mod groups;
mod outlines;
mod plan;
mod stencil;

pub use self::plan::HolePlan;
pub use self::stencil::Holes;
#[cfg(test)]
pub use self::stencil::INSTANCES;
