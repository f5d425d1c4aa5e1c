//! The application, which alone holds all the parts.

mod editor;
mod frame;
mod keys;
mod perform;
mod safekeeper;
mod typing;

pub use self::editor::{Editor, Startup};
