//! Stencilfoot is a scene editor for footprint trails, stencil holes, portals and outlines.
//!
//! This library gives a game or a build script what follows from a saved scene: start at [`Level`].

// Parts of the core serve only the editor or the commands. The default build, which has both, finds what is dead.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "editor")]
mod editor;
mod error;
#[cfg(feature = "cli")]
mod export;
mod files;
mod geometry;
mod gpu_layout;
mod import;
mod level;
mod pictures;
#[cfg(feature = "render")]
mod pops;
mod progress;
#[cfg(feature = "render")]
mod render;
mod scene;
#[cfg(feature = "cli")]
mod snapshot;
#[cfg(test)]
mod testing;
mod world;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use error::Error;
pub use level::{Level, PortalStatus, PortalView, Print, Tint, Track, Trail};
pub use world::{Side, State};
