//! The public API: what a game or a build script needs from a scene.

mod api;
mod listing;
mod lists;

pub use self::api::Level;
pub(crate) use self::listing::rounded;
pub use self::lists::{PortalStatus, PortalView, Print, Tint, Track, Trail};
