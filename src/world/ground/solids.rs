use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;

use crate::geometry::Bounds;
use crate::geometry::cast::{Hit, Solid};

/// Up to this many solids are quicker to try in turn than to find in a BVH.
const FEW: usize = 8;
/// More changes than this are lumped together.
const MOST_CHANGES: usize = 32;

/// Many solids to cast against. Results carry the solid's place in the list.
pub struct Solids {
    pub list: Vec<Solid>,
    pub bounds: Bounds,
    bvh: Option<Bvh>,
    is_prepared: AtomicBool,
    surfaces: OnceLock<BTreeSet<u32>>,
}

impl Default for Solids {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Solids {
    pub fn new(list: Vec<Solid>) -> Self {
        let leaves = list.iter().map(|solid| solid.bounds.to_aabb()).enumerate();
        let bvh = (list.len() > FEW).then(|| Bvh::from_iter(BvhBuildStrategy::Binned, leaves));
        Self {
            bounds: list.iter().map(|solid| solid.bounds).collect(),
            list,
            bvh,
            is_prepared: false.into(),
            surfaces: OnceLock::new(),
        }
    }

    /// Those that its solids have, other than 0.
    pub fn surfaces(&self) -> &BTreeSet<u32> {
        self.surfaces
            .get_or_init(|| self.list.iter().map(|solid| solid.surface).filter(|&surface| surface != 0).collect())
    }

    pub fn prepare_for_drops(&self) {
        if !self.is_prepared.swap(true, Ordering::Relaxed) {
            self.list.par_iter().for_each(Solid::prepare_for_drops);
        }
    }

    /// Puts solids in the places of others.
    pub fn replace(&mut self, changes: impl IntoIterator<Item = (usize, Solid)>) {
        self.surfaces.take();
        let mut may_shrink = false;
        for (index, solid) in changes {
            if let Some(bvh) = &mut self.bvh {
                bvh.insert(solid.bounds.to_aabb(), index as u32);
            }
            let (old, new) = (self.list[index].bounds, solid.bounds);
            let left_low = old.min.cmpeq(self.bounds.min) & new.min.cmpgt(old.min);
            may_shrink |= (left_low | (old.max.cmpeq(self.bounds.max) & new.max.cmplt(old.max))).any();
            (self.list[index], self.bounds, self.is_prepared) = (solid, self.bounds.union(new), false.into());
        }
        if may_shrink {
            self.bounds = self.list.iter().map(|solid| solid.bounds).collect();
        }
    }

    pub fn replaced(&self, changes: impl IntoIterator<Item = (usize, Solid)>) -> Self {
        let mut copy = Self {
            list: self.list.clone(),
            bvh: self.bvh.clone(),
            is_prepared: false.into(),
            surfaces: OnceLock::new(),
            ..*self
        };
        copy.replace(changes);
        copy
    }

    /// Columns around every solid that has come, gone or moved.
    pub fn changes_since(&self, old: &Self) -> Vec<Bounds> {
        let same = |(old, new): &(&Solid, &Solid)| old == new;
        let head = old.list.iter().zip(&self.list).take_while(same).count();
        let (old, new) = (&old.list[head..], &self.list[head..]);
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        let changed: Vec<&Solid> = match old.len() == new.len() {
            true => old.iter().zip(new).filter(|pair| !same(pair)).flat_map(<[_; 2]>::from).collect(),
            false => old.iter().chain(new).collect(),
        };
        let runs = changed.chunks(changed.len().div_ceil(MOST_CHANGES).max(1));
        runs.map(|run| Bounds::from_iter(run.iter().map(|solid| solid.bounds)).grown(1e-3).column()).collect()
    }

    /// The solids whose boxes `wanted` accepts.
    pub fn near(&self, wanted: impl Fn(Bounds) -> bool) -> impl Iterator<Item = (usize, &Solid)> {
        let (in_tree, in_turn) = match &self.bvh {
            Some(bvh) => (Some(bvh.leaves(move |node| wanted(node.aabb().into())).map(|leaf| leaf as usize)), None),
            None => {
                (None, Some((0..self.list.len()).filter(move |&index| wanted(self.list[index].bounds.grown(1e-5)))))
            }
        };
        in_tree.into_iter().flatten().chain(in_turn.into_iter().flatten()).map(|index| (index, &self.list[index]))
    }

    pub fn visit(&self, wanted: impl Fn(Bounds) -> bool, mut visit: impl FnMut(usize, &Solid)) {
        self.near(wanted).for_each(|(index, solid)| visit(index, solid));
    }

    fn nearest(
        &self,
        wanted: impl Fn(Bounds) -> bool,
        cast: impl Fn(usize, &Solid) -> Option<Hit>,
    ) -> Option<(usize, Hit)> {
        let mut nearest: Option<(usize, Hit)> = None;
        self.visit(wanted, |index, solid| {
            if let Some(hit) = cast(index, solid)
                && nearest.is_none_or(|(best, best_hit)| (hit.along, index) < (best_hit.along, best))
            {
                nearest = Some((index, hit));
            }
        });
        nearest
    }

    /// The first hit straight below `origin`.
    pub fn cast_down(&self, origin: DVec3, reach: f64) -> Option<Hit> {
        let column = Bounds { min: origin - DVec3::Y * reach, max: origin };
        self.nearest(|bounds| bounds.intersects(column), |_, solid| solid.cast_down(origin, reach)).map(|(_, hit)| hit)
    }

    /// [`Self::cast_down`] from each of many origins that lie near each other, only quicker.
    pub fn cast_all_down(&self, origins: &[DVec3], reach: f64) -> Vec<Option<Hit>> {
        let (around, mut below) = (Bounds::around(origins.iter().copied()), Vec::new());
        let column = Bounds { min: around.min - DVec3::Y * reach, ..around };
        self.visit(|bounds| bounds.intersects(column), |index, _| below.push(&self.list[index]));
        match below[..] {
            [] => vec![None; origins.len()],
            [only] => only.cast_all_down(origins, reach),
            _ => origins.iter().map(|&origin| self.cast_down(origin, reach)).collect(),
        }
    }

    /// Every surface on the vertical line through `point`, from the top down.
    pub fn floors_at(&self, point: DVec3) -> impl Iterator<Item = Hit> {
        let below = move |height: f64| self.cast_down(point.with_y(height), height - self.bounds.min.y + 1.0);
        std::iter::successors(below(self.bounds.max.y + 1.0), move |hit| below(hit.point.y - 1e-3)).take(256)
    }

    /// The first hit among the solids that `counts` accepts. `direction` has length 1.
    pub fn cast(
        &self,
        origin: DVec3,
        direction: DVec3,
        reach: f64,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(usize, Hit)> {
        let end = origin + direction * reach;
        self.nearest(
            |bounds| bounds.meets_segment(origin, end),
            |index, solid| counts(index).then(|| solid.cast(origin, direction, reach))?,
        )
    }

    /// Whether [`Self::sweep`] would find anything, at a small part of its cost.
    pub fn stops_sphere(&self, from: DVec3, to: DVec3, radius: f64, counts: impl Fn(usize) -> bool) -> bool {
        self.near(|bounds| bounds.grown(radius).meets_segment(from, to))
            .any(|(index, solid)| counts(index) && solid.touches_capsule(from, to, radius))
    }

    /// Where a moving sphere first touches: `along` is the share of its way, and `normal` points at its centre.
    pub fn sweep(&self, from: DVec3, to: DVec3, radius: f64, counts: impl Fn(usize) -> bool) -> Option<(usize, Hit)> {
        self.nearest(
            |bounds| bounds.grown(radius).meets_segment(from, to),
            |index, solid| {
                let (along, point) = counts(index).then(|| solid.sweep(from, to, radius))??;
                Some(Hit {
                    along,
                    point,
                    normal: (from.lerp(to, along) - point).normalize_or_zero(),
                    is_front: true,
                    surface: solid.surface,
                })
            },
        )
    }
}
