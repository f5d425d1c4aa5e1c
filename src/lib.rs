//! Stencilfoot is a scene editor for footprint trails, stencil holes, portals and outlines.
//!
//! This library gives a game or a build script what follows from a saved scene: start at [`Level`].

mod cli;
mod editor;
mod error;
mod export;
mod files;
mod geometry;
mod import;
mod level;
mod pictures;
mod progress;
mod render;
mod scene;
mod snapshot;
#[cfg(test)]
mod testing;
mod world;

#[doc(hidden)]
pub use cli::run;
pub use error::Error;
pub use level::{Level, PortalStatus, PortalView, Print, Trail};
pub use world::{Side, State};
