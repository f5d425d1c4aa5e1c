//! The bars and panels around the viewport. Each takes what it reads, and returns what it wants done.

mod dock;
mod history;
mod kit_shelf;
mod layers;
mod looks;
mod menus;
mod pop_viewer;
mod prefab_shelf;
mod problems;
mod snapshots;
pub mod status_bar;
mod timeline;
pub mod tool_bar;
mod tree;

pub use self::dock::{DockInputs, DockPanels};
pub use self::menus::menu_bar;
pub use self::tree::Tree;
