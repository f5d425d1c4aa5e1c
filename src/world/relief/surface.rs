//! Many marks as one relief, to be asked about any place on the ground.

use glam::{DVec3, Vec3Swizzles};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::marks::{Mark, Marks};
use super::shape::Sample;
use crate::geometry::Bounds;
use crate::world::feet::Imprint;

pub struct Relief<'a> {
    marks: Vec<(&'a Imprint, &'a Mark)>,
    pub bounds: Bounds,
    bvh: Bvh,
}

impl<'a> Relief<'a> {
    pub fn new(lists: impl IntoIterator<Item = &'a Marks>) -> Self {
        Self::of(lists.into_iter().flat_map(|marks| marks.list.iter().map(|mark| (&*marks.imprint, mark))).collect())
    }

    fn of(marks: Vec<(&'a Imprint, &'a Mark)>) -> Self {
        let bounds: Bounds = marks.iter().map(|(_, mark)| mark.bounds).collect();
        let boxes = marks.iter().map(|(_, mark)| mark.bounds.to_aabb_from(bounds.min));
        Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()), marks, bounds }
    }

    pub fn marks_in(&self, space: Bounds) -> impl Iterator<Item = (&'a Imprint, &'a Mark)> {
        let aabb = space.to_aabb_from(self.bounds.min);
        let leaves =
            self.bvh.leaves(move |node| parry3d::bounding_volume::BoundingVolume::intersects(&node.aabb(), &aabb));
        leaves.map(|leaf| self.marks[leaf as usize]).filter(move |(_, mark)| mark.bounds.intersects(space))
    }

    pub fn touches(&self, space: Bounds) -> bool {
        self.bounds.intersects(space) && self.marks_in(space).next().is_some()
    }

    /// The same in that space, and quicker to ask.
    pub fn within(&self, space: Bounds) -> Self {
        Self::of(self.marks_in(space).collect())
    }

    /// For a point of the uncut ground.
    pub fn at(&self, ground: DVec3) -> Sample {
        let mut sum = Sample::default();
        for (imprint, mark) in
            self.marks.iter().filter(|(_, mark)| mark.bounds.intersects(Bounds { min: ground, max: ground }))
        {
            let offset = (ground - mark.origin).as_vec3();
            if (offset.y - mark.pose.slope.dot(offset.xz())).abs() <= mark.pose.reach {
                sum = sum.merged(imprint.sample(&mark.pose, offset.xz()));
            }
        }
        sum
    }
}
