//! The editor's state and edits, apart from any window.

mod commands;
mod document;
mod follow_ground;
mod imports;
mod paths;
mod recovery;
mod watcher;
mod workspace;

pub use commands::Primitive;
pub use document::{Document, EXAMPLES};
pub use paths::{ActivePath, AnchorDrag};
pub use recovery::{Autosave, Recovered};
pub use watcher::Watcher;
pub use workspace::{PrintId, Selection, Tone, Workspace};
