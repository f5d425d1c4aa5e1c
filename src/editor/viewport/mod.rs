//! The 3D view: its camera, its projection, its picture and the marks over that. It knows no tool.

mod annotations;
mod hud;
mod live_picture;
mod navigation;
mod options;
mod projection;
mod view;

pub use self::annotations::{Marks, miss_words, ring};
pub use self::live_picture::Graphics;
pub use self::navigation::NavigationMode;
pub use self::options::Options;
pub use self::projection::{Cover, Projection, surface_along};
pub use self::view::Viewport;
