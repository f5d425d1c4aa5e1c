//! A trail's prints, keeping whatever an edit did not touch.

use std::sync::Arc;

use rayon::prelude::*;

use super::inputs::Inputs;
use super::placer::{Footfall, Landing, Placer};
use super::prints::{Batch, Miss, MissReason, Print};
use super::soils::Load;
use super::stretch::Stretch;
use crate::geometry::{Bounds, Segment};
use crate::scene::{Measure, Trail, Tweak};
use crate::world::feet::Cutter;
use crate::world::ground::NodeId;

pub struct PlacedTrail {
    pub node: NodeId,
    pub inputs: Inputs,
    pub stretches: Vec<Stretch>,
    pub length: f64,
    pub bounds: Bounds,
    pub prints: usize,
    pub samples: usize,
}

fn numbers(placer: &Placer) -> impl IndexedParallelIterator<Item = usize> {
    (0..placer.stretch.stride.count.div_ceil(Batch::SAMPLES)).into_par_iter().with_max_len(4)
}

/// Each stretch's batches, with those of `old` that still hold.
fn keeping(placers: &[Placer], old: Option<&PlacedTrail>) -> Vec<Vec<Arc<Batch>>> {
    let batches = |(index, placer): (usize, &Placer)| {
        let before = old.and_then(|old| old.stretches.get(index));
        let kept = before.map_or(&[][..], |before| before.batches_valid_for(placer.stretch));
        let batch = |number: usize| match kept.get(number) {
            Some(batch) if !batch.borrows_heading => batch.clone(),
            _ => Arc::new(placer.batch(placer.landing(number))),
        };
        numbers(placer).map(batch).collect()
    };
    placers.par_iter().enumerate().map(batches).collect()
}

/// The same where feet carry the ground along, so that each print depends on those before it.
fn carrying(placers: &[Placer], carry: f64) -> Vec<Vec<Arc<Batch>>> {
    let land = |placer: &Placer| numbers(placer).map(|number| placer.landing(number)).collect();
    let mut landings: Vec<Vec<Landing>> = placers.par_iter().map(land).collect();
    let mut load = Load::new(carry);
    let mut first_step = 0;
    for (placer, landings) in placers.iter().zip(&mut landings) {
        for landing in landings {
            landing.carry(&mut load, first_step);
        }
        first_step += placer.stretch.stride.count;
    }
    let batches = |(placer, landings): (&Placer, Vec<Landing>)| {
        landings.into_par_iter().map(|landing| Arc::new(placer.batch(landing))).collect()
    };
    placers.par_iter().zip(landings).map(batches).collect()
}

impl PlacedTrail {
    /// The trail's curve and strides, with no prints yet, so that their number can be checked first.
    pub fn measure(node: NodeId, inputs: Inputs, old: Option<&Self>) -> Self {
        let old = old.filter(|old| old.inputs.measures_like(&inputs));
        let kept = Vec::from_iter(old.into_iter().flat_map(Self::segments));
        let stretches = inputs.stretches(inputs.segments(old.map(|old| &old.inputs), &kept));
        let length = stretches.last().map_or(0.0, |last| last.start + last.curve.length());
        let samples = stretches.iter().fold(0, |sum: usize, stretch| sum.saturating_add(stretch.stride.count));
        Self { node, inputs, stretches, length, bounds: Bounds::EMPTY, prints: 0, samples }
    }

    pub fn is_made_from(&self, inputs: &Inputs) -> bool {
        let (a, b) = (&self.inputs.trail.anchors, &inputs.trail.anchors);
        self.inputs.world_from_node == inputs.world_from_node
            && self.inputs.places_like(inputs)
            && (a.ptr_eq(b) || a == b)
    }

    /// Whether ground in that column may bear on its prints.
    pub fn feels(&self, column: Bounds) -> bool {
        let Trail { measure, settle, spacing, .. } = self.inputs.trail;
        let is_draped_over = |segment: &Arc<Segment>| Bounds::around(segment.cubic.0).intersects(column);
        let column = column.grown(if settle { spacing } else { 0.0 });
        let lands_in = |batch: &Arc<Batch>| {
            batch.bounds.intersects(column) || batch.misses.iter().any(|miss| column.distance_to(miss.position) == 0.0)
        };
        // Where clean feet leave no print, nothing records where they fell.
        self.inputs.soils.follows_ground
            || self.batches().any(lands_in)
            || (measure == Measure::Ground && self.segments().any(is_draped_over))
    }

    pub fn is_placed(&self) -> bool {
        self.stretches.iter().all(|stretch| stretch.batches.len() == stretch.stride.count.div_ceil(Batch::SAMPLES))
    }

    pub fn place(&mut self, old: Option<&Self>) {
        let trail = &self.inputs.trail;
        let old = old.filter(|old| old.inputs.places_like(&self.inputs) && !self.inputs.fades());
        let keyed =
            |tweak @ &Tweak { stretch, step, hind, beside, .. }| ((stretch, Footfall { step, hind, beside }), *tweak);
        let (tweaks, length) = (trail.tweaks.iter().map(keyed).collect(), self.length.max(f64::MIN_POSITIVE));
        let placer = |index: usize| {
            let stretch @ Stretch { start, curve, .. } = &self.stretches[index];
            let span = (start / length, (start + curve.length()) / length);
            Placer { inputs: &self.inputs, tweaks: &tweaks, number: index as u32, stretch, span }
        };
        let placers = Vec::from_iter((0..self.stretches.len()).map(placer));
        let batches =
            if self.inputs.soils.follows_ground { carrying(&placers, trail.carry) } else { keeping(&placers, old) };
        for (stretch, batches) in self.stretches.iter_mut().zip(batches) {
            stretch.batches = batches;
        }
        self.bounds = self.batches().map(|batch| batch.bounds).collect();
        self.prints = self.batches().map(|batch| batch.prints.len()).sum();
    }

    pub fn segments(&self) -> impl Iterator<Item = &Arc<Segment>> {
        self.stretches.iter().flat_map(|stretch| stretch.curve.segments())
    }

    pub fn batches(&self) -> impl Iterator<Item = &Arc<Batch>> {
        self.stretches.iter().flat_map(|stretch| &stretch.batches)
    }

    /// Each print, with its distance from the start of the trail.
    pub fn prints(&self) -> impl Iterator<Item = (f64, &Print)> {
        self.stretches.iter().flat_map(|stretch| {
            stretch.batches.iter().flat_map(|batch| &batch.prints).map(|print| (stretch.start + print.distance, print))
        })
    }

    /// Each sample that missed the ground, with its distance from the start of the trail. Skipped ones are left out.
    pub fn misses(&self) -> impl Iterator<Item = (f64, &Miss)> {
        let all = self.stretches.iter().flat_map(|stretch| {
            stretch.batches.iter().flat_map(|batch| &batch.misses).map(|miss| (stretch.start + miss.distance, miss))
        });
        all.filter(|(_, miss)| miss.reason != MissReason::Skipped)
    }

    pub fn cutter(&self, hind: bool) -> Option<&Arc<Cutter>> {
        self.inputs.cutters[usize::from(hind)].as_ref()
    }
}
