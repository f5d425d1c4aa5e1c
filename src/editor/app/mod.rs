//! The application, which alone holds all the parts.

mod editor;
mod frame;
mod keys;
mod perform;
mod safekeeper;

pub use self::editor::{Editor, Startup};
