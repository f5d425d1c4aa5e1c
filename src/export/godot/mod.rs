//! A scene for Godot, with its geometry and the add-on that brings it to life.

mod addon;
mod binary;
mod level;
mod live_marks;
mod mark_set;
mod migrate;
mod place;
mod play;
mod program;
mod project;
mod refresh;
mod resources;
mod scene;
mod sections;
mod stages;
mod terrain;
mod tscn;

pub use self::addon::install_addon;
pub use self::level::stage;
pub use self::place::Place;
pub use self::play::{place_beside, play, play_game};
pub use self::program::{NO_GODOT, find_godot};
pub use self::refresh::refresh;
