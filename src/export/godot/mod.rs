//! A scene for Godot, with its geometry and the add-on that brings it to life.

mod addon;
mod binary;
mod level;
mod live_marks;
mod mark_set;
mod migrate;
mod place;
mod play;
mod project;
mod resources;
mod scene;
mod sections;
mod tscn;

pub use self::addon::install_addon;
pub use self::level::stage;
pub use self::place::Place;
pub use self::play::{find_godot, play};
