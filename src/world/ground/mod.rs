//! Where nodes stand, what objects are made of, and casts against them.

mod color;
mod levels;
mod nodes;
mod objects;
mod rooms;
mod solids;
mod surfaces;

pub use self::color::texel;
pub use self::levels::{Levels, SharedLevel, levels_of};
pub use self::nodes::{Imported, NodeId, Placed, RoomId};
pub use self::objects::{ObjectBuilder, Piece, ShapeCache};
pub use self::rooms::{Owner, Room, fill_rooms, refresh_rooms};
pub use self::solids::Solids;
pub use self::surfaces::medium_of_surface;
