//! Many marks as one relief, to be asked about any place on the ground.

use glam::{DVec3, Vec3Swizzles};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::layering::Sample;
use super::marks::{Mark, Marks};
use super::pose::{JOINED_PIECES, UNORDERED};
use super::shape::Touch;
use crate::geometry::Bounds;
use crate::world::feet::Imprint;

#[derive(Clone, Copy)]
struct Entry<'a> {
    node: &'a str,
    imprint: &'a Imprint,
    mark: &'a Mark,
}

impl Entry<'_> {
    fn is_joined_to(&self, other: &Self) -> bool {
        match [self, other].map(|entry| entry.mark.pose.link) {
            [0, _] | [_, 0] => false,
            [UNORDERED, UNORDERED] => true,
            [own, others] => own.abs_diff(others) <= JOINED_PIECES && self.node == other.node,
        }
    }

    fn touch(&self, ground: DVec3) -> Option<Touch> {
        let Mark { origin, pose, .. } = self.mark;
        let offset = (ground - origin).as_vec3();
        if (offset.y - pose.slope.dot(offset.xz())).abs() > pose.reach {
            return None;
        }
        self.imprint.touch(pose, offset.xz())
    }
}

pub struct Relief<'a> {
    /// From old to fresh.
    entries: Vec<Entry<'a>>,
    pub bounds: Bounds,
    bvh: Bvh,
}

impl<'a> Relief<'a> {
    /// Each list comes with its node's name.
    pub fn new(lists: impl IntoIterator<Item = (&'a str, &'a Marks)>) -> Self {
        let marks_of = |(node, Marks { imprint, list, .. }): (&'a str, &'a Marks)| {
            list.iter().map(move |mark| (node, &**imprint, mark))
        };
        let mut marks = Vec::from_iter(lists.into_iter().flat_map(marks_of));
        marks.sort_by_key(|(node, _, mark)| mark.order(*node));
        Self::in_order(marks)
    }

    /// From old to fresh, each with its node's name.
    pub fn in_order(marks: impl IntoIterator<Item = (&'a str, &'a Imprint, &'a Mark)>) -> Self {
        let entries = Vec::from_iter(marks.into_iter().map(|(node, imprint, mark)| Entry { node, imprint, mark }));
        // Made now, or every thread that samples would make them.
        for field in entries.iter().filter_map(|entry| entry.imprint.field.as_ref()) {
            field.cells();
        }
        Self::of(entries)
    }

    fn of(entries: Vec<Entry<'a>>) -> Self {
        let bounds: Bounds = entries.iter().map(|entry| entry.mark.bounds).collect();
        let boxes = entries.iter().map(|entry| entry.mark.bounds.to_aabb_from(bounds.min));
        Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()), entries, bounds }
    }

    /// In no order, of the marks that may move ground in that space.
    pub fn places_in(&self, space: Bounds) -> impl Iterator<Item = usize> {
        let aabb = space.to_aabb_from(self.bounds.min);
        let leaves =
            self.bvh.leaves(move |node| parry3d::bounding_volume::BoundingVolume::intersects(&node.aabb(), &aabb));
        leaves.map(|leaf| leaf as usize).filter(move |&place| self.entries[place].mark.bounds.intersects(space))
    }

    /// In no order.
    pub fn marks_in(&self, space: Bounds) -> impl Iterator<Item = (&'a Imprint, &'a Mark)> {
        self.places_in(space).map(|place| (self.entries[place].imprint, self.entries[place].mark))
    }

    pub fn touches(&self, space: Bounds) -> bool {
        self.bounds.intersects(space) && self.places_in(space).next().is_some()
    }

    /// The same in that space, and quicker to ask.
    pub fn within(&self, space: Bounds) -> Self {
        let mut places = Vec::from_iter(self.places_in(space));
        places.sort_unstable();
        Self::of(places.into_iter().map(|place| self.entries[place]).collect())
    }

    /// For a point of the uncut ground.
    pub fn at(&self, ground: DVec3) -> Sample {
        let mut below = Sample::default();
        let mut top: Option<(&Entry, Touch)> = None;
        let point = Bounds { min: ground, max: ground };
        for entry in self.entries.iter().filter(|entry| entry.mark.bounds.intersects(point)) {
            let Some(mut touch) = entry.touch(ground) else { continue };
            match top {
                Some((last, so_far)) if entry.is_joined_to(last) => touch = touch.joined(so_far),
                Some((_, so_far)) => below = below.under(so_far),
                None => {}
            }
            top = Some((entry, touch));
        }
        top.map_or(below, |(_, touch)| below.under(touch))
    }
}
