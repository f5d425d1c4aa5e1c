//! What follows from a scene: transforms, meshes, prints, and each portal's state for a camera.
//!
//! The folders know nothing of [`World`]. The files beside them build one from those, and keep it up to date.

mod camera;
mod feet;
mod framing;
mod ground;
mod levels;
mod patch;
mod paths;
mod place;
mod portals;
mod problems;
pub mod relief;
mod state;
mod trails;
mod update;

pub use self::camera::{Lens, Rig, Viewpoint};
pub use self::feet::{Cutter, Field, Form, GROOVE, Imprint, Recipe, Wear};
pub use self::ground::{Imported, NodeId, Piece, Room, RoomId, Solids, texel};
pub use self::portals::{
    Change, CoverageMap, EYE_HEIGHT, FRAME, Fade, PlacedPortal, Sight, State, Storey, Verdict, WALKING_SPEED, Walker,
    frame_times,
};
pub use self::state::{Edit, World, refuse_errors};
pub use self::trails::{Batch, Groove, Instance, Miss, MissReason, PlacedTrack, PlacedTrail, Print, Side, Soil};

#[cfg(test)]
mod tests;
