//! The editor's state and edits. Nothing here knows egui.

pub mod detached;
mod document;
pub mod doorway;
pub mod edits;
mod follow_ground;
mod handover;
pub mod kit;
mod labels;
pub mod media;
mod path;
mod recording;
mod recovery;
mod ride;
mod selection;
mod step;
mod watcher;
mod workspace;

pub use self::document::{Document, EXAMPLES, Outlook};
pub use self::edits::Primitive;
pub use self::handover::Handover;
pub use self::path::{ActivePath, AnchorDrag, Hold};
pub use self::recording::{Record, Recording, Stride};
pub use self::recovery::{Autosave, Recovered};
pub use self::selection::{PrintId, Selection};
pub use self::watcher::Watcher;
pub use self::workspace::{NoticeLevel, Workspace};
