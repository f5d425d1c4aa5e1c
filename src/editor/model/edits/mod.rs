//! Each edit is one step that can be undone.

mod add;
mod arrange;
mod clipboard;
mod ground;
mod imports;
mod kit;
mod levels;
mod paths;
mod portals;
mod styles;
mod tree;

pub use self::add::{Primitive, add, add_camera, add_primitive, hole_on, move_camera_to};
pub use self::arrange::{Arrangement, Side, arrange};
pub use self::clipboard::{copy, paste};
pub use self::ground::drop_to_ground;
pub use self::imports::{add_prefab, import_heightmap, import_model, import_trails, move_starter_camera, relink};
pub use self::kit::place_pieces;
pub use self::levels::{LayersFrom, LevelChoice, import_level};
pub use self::paths::{extend_path, reverse_path, set_handle_mode, set_hold, split_path, toggle_closed};
pub use self::portals::{NEW_BACKGROUND, add_portal, clear_the_wall, opening_on};
pub use self::styles::apply_style;
pub use self::tree::{delete, duplicate, group, rename, reparent, toggle_flag, toggle_hidden_by};
