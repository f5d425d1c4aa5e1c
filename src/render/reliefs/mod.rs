//! Soft prints and tracks. Marks are splatted into tiles of an atlas, once, and each frame marches through those. So a
//! frame costs the same for one walker as for a thousand.

mod atlas;
mod march;
mod quadtree;
mod sources;
mod tiles;

pub use self::march::{ReliefPlan, Reliefs};
