//! A Godot level, from the copy that `refresh` keeps of it. Nothing here starts Godot.

mod copy;
mod freshness;
mod terrain;

pub(super) use self::copy::load;
pub use self::copy::{GodotLevel, copy_name};
pub use self::freshness::{Freshness, checksum_of, project_of};
