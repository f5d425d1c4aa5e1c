//! Windows, what they hide from where, and walking through them.

mod coverage;
mod dissolve;
mod hiding;
mod portal;
mod sight;
mod timeline;
mod walker;
mod warnings;

pub use self::coverage::{CoverageMap, Storey};
pub use self::dissolve::Fade;
pub use self::hiding::State;
pub use self::portal::{PlacedPortal, Space, rigid_frame, window_mesh};
pub use self::sight::{Sight, Verdict};
pub use self::timeline::{Change, FRAME, frame_times};
pub use self::walker::{EYE_HEIGHT, WALKING_SPEED, Walker};
