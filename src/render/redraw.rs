//! The part of a picture that an edit of prints can have changed.

use glam::{DVec3, UVec2, Vec3Swizzles};

use super::frame::{HoleMode, Overlay, Pass, Rect, Shot, View};
use crate::geometry::{Bounds, Revision};
use crate::world::{Viewpoint, World};

/// In metres: how far beyond a print its shadow and its tile's blur may fall, and how far the passes look around them.
const FELT: f64 = 0.1;
const READ: f64 = 0.4;

/// What a canvas shows.
pub struct Drawn {
    revision: Revision,
    look: Look,
}

/// All of a shot but its world.
#[derive(PartialEq)]
struct Look {
    viewpoint: Viewpoint,
    hidden: Vec<bool>,
    size: UVec2,
    scale: f64,
    holes: HoleMode,
    overlay: Overlay,
}

#[derive(Clone, Copy)]
pub struct Region {
    /// The pixels that are replaced.
    pub changed: Rect,
    /// Those that are drawn to find them.
    pub read: Rect,
}

/// The ground beside a box may rise or fall by as much as that within it does.
fn widened(bounds: Bounds, metres: f64) -> Bounds {
    let more = DVec3::new(metres, metres * (bounds.size().y / bounds.size().xz().min_element()).min(1.0), metres);
    Bounds { min: bounds.min - more, max: bounds.max + more }
}

impl Region {
    pub fn whole(size: UVec2) -> Self {
        let all = Rect { min: UVec2::ZERO, max: size };
        Self { changed: all, read: all }
    }
}

impl Drawn {
    /// `None` for a picture of which no part can be replaced.
    pub fn of(shot: &Shot) -> Option<Self> {
        let Shot { viewpoint, size, scale, holes, .. } = *shot;
        let look =
            || Look { viewpoint, hidden: shot.hidden.clone(), size, scale, holes, overlay: shot.overlay.clone() };
        let is_plain = shot.pass == Pass::Color && shot.fades.is_empty() && shot.tried_style.is_none();
        is_plain.then(|| Self { revision: shot.world.revision, look: look() })
    }

    /// What differs in `next`, which has those views, if that is only prints. Lines reach `margin` pixels.
    pub fn changes(&self, next: &Self, world: &World, views: &[View], margin: f64) -> Option<Region> {
        let reach = world.edit_since(Some(self.revision)).filter(|_| self.look == next.look)?.reach.as_ref()?;
        let around = |metres: f64, pixels: f64| {
            let places = views.iter().flat_map(|view| {
                let here = reach.iter().filter(|(room, _)| Some(*room) == view.room);
                here.filter_map(move |(_, bounds)| view.rect_of(widened(*bounds, metres), 0.0))
            });
            let Rect { min, max } = places.reduce(Rect::union).unwrap_or_default();
            let more = UVec2::splat(pixels.ceil() as u32);
            Rect { min: min.saturating_sub(more), max: (max + more).min(next.look.size) }
        };
        Some(Region { changed: around(FELT, margin + 2.0), read: around(READ, 2.0 * margin + 8.0) })
    }
}
