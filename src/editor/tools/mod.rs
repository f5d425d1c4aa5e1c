//! The pointer in the viewport. `gestures.rs` turns it into events, and each tool is a state enum with one match
//! over state and event.

mod box_select;
mod faces;
mod gestures;
mod gizmo;
mod handles;
mod hole;
mod pace;
mod path;
mod pick_hidden;
mod picking;
mod place;
mod portal;
mod rotate;
mod scale;
mod settings;
mod state;
mod tool;
mod transform;
mod translate;

pub use self::gestures::{Carried, Tools};
pub use self::settings::Settings;
pub use self::state::Context;
pub use self::tool::Tool;
