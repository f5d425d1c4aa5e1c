//! Covers a crowd of marks with rectangles, of which each holds one floor and little bare ground.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::picture::{Picture, Subject, room_for};
use crate::export::marks::MarkList;
use crate::geometry::Bounds;
use crate::world::RoomId;

/// In metres. A tile goes on this far along a groove, and fades into the strip below it.
pub const FADE: f64 = 0.16;
/// In texels. Tiles of the first size fill a page, and those of the second are never halved.
const LONGEST_SIDE: f64 = 496.0;
const SHORT_SIDE: f64 = 96.0;
/// Two tiles have a seam and more triangles, so they must take less than this share of one's room.
const WORTH_HALVING: f64 = 0.8;

pub fn texels_of(pictures: &[Picture]) -> f64 {
    pictures.iter().map(|picture| f64::from(picture.room().element_product())).sum()
}

pub struct Tiler<'a> {
    pub list: &'a MarkList,
    pub room: RoomId,
    pub texel: f64,
}

impl Tiler<'_> {
    pub fn tiles(&self, crowd: &[usize]) -> Vec<Picture> {
        self.cover(crowd, DVec2::NEG_INFINITY, DVec2::INFINITY)
    }

    fn bounds(&self, mark: usize) -> Bounds {
        let mark = self.list.get(mark).1;
        let beyond = mark.pose.run.normalize_or_zero().abs().as_dvec2() * FADE;
        let beyond = DVec3::new(beyond.x, 0.0, beyond.y);
        Bounds { min: mark.bounds.min - beyond, max: mark.bounds.max + beyond }
    }

    /// What lies between two corners, which are in texels from the world's origin.
    fn cover(&self, marks: &[usize], min: DVec2, max: DVec2) -> Vec<Picture> {
        let is_within = |&&mark: &&usize| {
            let bounds = self.bounds(mark);
            (bounds.min.xz().cmplt(max * self.texel) & bounds.max.xz().cmpgt(min * self.texel)).all()
        };
        let mut marks = Vec::from_iter(marks.iter().filter(is_within).copied());
        marks.sort_by(|&a, &b| self.bounds(a).min.y.total_cmp(&self.bounds(b).min.y));
        let mut top = f64::NEG_INFINITY;
        let share_a_floor = |&lower: &usize, &higher: &usize| {
            top = top.max(self.bounds(lower).max.y);
            self.bounds(higher).min.y <= top
        };
        marks.chunk_by(share_a_floor).flat_map(|floor| self.cover_floor(floor, min, max)).collect()
    }

    fn cover_floor(&self, marks: &[usize], min: DVec2, max: DVec2) -> Vec<Picture> {
        let bounds: Bounds = marks.iter().map(|&mark| self.bounds(mark)).collect();
        let min = min.max((bounds.min.xz() / self.texel).floor());
        let max = max.min((bounds.max.xz() / self.texel).ceil());
        let size = max - min;
        if size.max_element() > SHORT_SIDE {
            let (axis, mut middles) = (size.max_position(), [max, min]);
            for middle in &mut middles {
                middle[axis] = min[axis] + (size[axis] / 16.0).round() * 8.0;
            }
            let mut halves = self.cover(marks, min, middles[0]);
            halves.extend(self.cover(marks, middles[1], max));
            let is_worth_it =
                || texels_of(&halves) < WORTH_HALVING * f64::from(room_for(size.as_uvec2()).element_product());
            if size.max_element() > LONGEST_SIDE || is_worth_it() {
                return halves;
            }
        }
        let mut marks = marks.to_vec();
        marks.sort_unstable();
        let subject = Subject::Tile { room: self.room, heights: [bounds.min.y, bounds.max.y], marks };
        vec![Picture { subject, corner: min * self.texel, texel: self.texel, size: size.as_uvec2() }]
    }
}
