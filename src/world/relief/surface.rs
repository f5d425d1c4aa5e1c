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
        let mut entries = Vec::new();
        for (node, Marks { imprint, list, .. }) in lists {
            // Made now, or every thread that samples would make it.
            if let Some(field) = &imprint.field {
                field.cells();
            }
            entries.extend(list.iter().map(|mark| Entry { node, imprint, mark }));
        }
        entries.sort_by_key(|entry| entry.mark.order(entry.node));
        Self::of(entries)
    }

    fn of(entries: Vec<Entry<'a>>) -> Self {
        let bounds: Bounds = entries.iter().map(|entry| entry.mark.bounds).collect();
        let boxes = entries.iter().map(|entry| entry.mark.bounds.to_aabb_from(bounds.min));
        Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()), entries, bounds }
    }

    fn places_in(&self, space: Bounds) -> impl Iterator<Item = usize> {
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
