//! One rectangle of the atlas, before it is baked.

use glam::{DVec2, UVec2};

use super::drape::Look;
use crate::world::RoomId;
use crate::world::relief::Pose;

pub enum Subject {
    /// A mark alone, at the origin, on level ground. `group` has its imprint.
    Cell { group: usize, pose: Pose, ground: Look },
    /// The level's own ground between two heights, where these marks are.
    Tile { room: RoomId, heights: [f64; 2], marks: Vec<usize> },
}

pub struct Picture {
    pub subject: Subject,
    /// In metres, seen from above.
    pub corner: DVec2,
    pub texel: f64,
    pub size: UVec2,
}

/// Texels of its own surroundings on each side, which keep its neighbours out of the first smaller mip maps.
fn gutter(size: UVec2) -> u32 {
    if size.min_element() >= 128 { 8 } else { 4 }
}

/// What a picture of that size takes of the atlas.
pub fn room_for(size: UVec2) -> UVec2 {
    (size + 2 * gutter(size)).map(|side| side.next_multiple_of(4))
}

impl Picture {
    pub fn gutter(&self) -> u32 {
        gutter(self.size)
    }

    pub fn room(&self) -> UVec2 {
        room_for(self.size)
    }

    /// Its corners in metres, and how many times as large as its prefab a cell's print is.
    pub fn area_and_scale(&self) -> ([DVec2; 2], f64) {
        let scale = match self.subject {
            Subject::Cell { pose, .. } => pose.scale.into(),
            Subject::Tile { .. } => 1.0,
        };
        ([self.corner, self.corner + self.size.as_dvec2() * self.texel], scale)
    }

    /// From the corner of its room.
    pub fn texels_to(&self, point: DVec2) -> DVec2 {
        (point - self.corner) / self.texel + f64::from(self.gutter())
    }
}
