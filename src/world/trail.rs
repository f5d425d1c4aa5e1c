//! A trail's prints, keeping whatever an edit did not touch.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::pacing::Pacing;
use super::placer::{Footfall, Placer};
use super::relief::Imprint;
use super::stride::{Ending, Stride};
use super::{Batch, Cutter, Miss, NodeId, Print, Solids};
use crate::geometry::{Bounds, Cubic, Curve, Segment};
use crate::scene::{Anchors, Measure, Trail, Tweak, path};

pub struct PlacedTrail {
    pub node: NodeId,
    pub inputs: Inputs,
    pub stretches: Vec<Stretch>,
    pub length: f64,
    pub bounds: Bounds,
    pub prints: usize,
    pub(super) samples: usize,
}

/// All that the prints depend on.
pub struct Inputs {
    pub trail: Trail,
    pub world_from_node: DAffine3,
    pub ground: Arc<Solids>,
    /// For the front and the hind feet; `None` while a prefab's file is missing.
    pub cutters: [Option<Arc<Cutter>>; 2],
    /// Likewise; `None` for hard prints with no tint.
    pub imprints: [Option<Arc<Imprint>>; 2],
}

/// The part of a trail from its start or a pin to the next pin or its end.
pub struct Stretch {
    /// From the start of the trail.
    pub start: f64,
    pub curve: Curve,
    pub stride: Stride,
    pub pacing: Pacing,
    /// Whether both feet are set down at its first sample, and at its last.
    pub stops: [bool; 2],
    pub batches: Vec<Arc<Batch>>,
}

impl Inputs {
    pub fn is_hard(&self, hind: bool) -> bool {
        self.imprints[usize::from(hind)].as_ref().is_none_or(|imprint| !imprint.is_soft)
    }

    /// A fade spreads over the whole length, so with one, every print depends on every anchor.
    fn fades(&self) -> bool {
        let Trail { depth_fade, age, age_end, .. } = self.trail;
        let tints = self.imprints.iter().flatten().map(|imprint| imprint.fade);
        tints.chain([depth_fade, (age, age_end.unwrap_or(age))]).any(|(first, last)| first != last)
    }

    pub(super) fn soles(&self) -> [Bounds; 2] {
        self.cutters
            .each_ref()
            .map(|cutter| cutter.as_ref().map_or(Bounds::around([DVec3::ZERO]), |cutter| cutter.bounds))
    }

    fn measures_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.trail, &other.trail);
        let drapes_alike = Arc::ptr_eq(&self.ground, &other.ground) && (a.above, a.below) == (b.above, b.below);
        a.measure == b.measure && (a.measure == Measure::Path || drapes_alike)
    }

    /// Whether the same sample gives the same print under both.
    fn places_like(&self, other: &Self) -> bool {
        let settings = |trail: &Trail| Trail { anchors: Anchors::new(), ..trail.clone() };
        let keys =
            |inputs: &Self| inputs.imprints.each_ref().map(|imprint| imprint.as_ref().map(|imprint| imprint.key));
        let outlines =
            |inputs: &Self| inputs.cutters.each_ref().map(|cutter| cutter.as_ref().map(|cutter| cutter.revision));
        Arc::ptr_eq(&self.ground, &other.ground)
            && keys(self) == keys(other)
            && (!self.trail.settle || outlines(self) == outlines(other))
            && self.soles() == other.soles()
            && settings(&self.trail) == settings(&other.trail)
    }

    fn segment(&self, cubic: Cubic) -> Segment {
        let Trail { above, below, measure, .. } = self.trail;
        if measure == Measure::Path {
            return Segment::new(cubic);
        }
        Segment::draped(cubic, |point| {
            let hit = self.ground.cast_down(point + DVec3::Y * above, above + below)?;
            Some((hit.point.y, hit.normal.with_y(0.0).length() / hit.normal.y.max(1e-3)))
        })
    }

    /// One edit changes a run of segments, so those before and after it are taken from `old`.
    fn segments(&self, old: Option<&PlacedTrail>) -> Vec<Arc<Segment>> {
        let mut cubics = path::cubics(&self.trail.anchors, self.trail.closed);
        if self.trail.anchors.len() == 1 {
            cubics.push(Cubic([self.trail.anchors[0].position; 4]));
        }
        if self.world_from_node != DAffine3::IDENTITY {
            for cubic in cubics.iter_mut() {
                *cubic = cubic.transformed(&self.world_from_node);
            }
        }
        let old: Vec<_> =
            old.filter(|old| old.inputs.measures_like(self)).into_iter().flat_map(PlacedTrail::segments).collect();
        let same = |(cubic, segment): &(&Cubic, &&Arc<Segment>)| **cubic == segment.cubic;
        let head = cubics.iter().zip(&old).take_while(same).count();
        let tail = cubics[head..].iter().rev().zip(old[head..].iter().rev()).take_while(same).count();
        let changed = &cubics[head..cubics.len() - tail];
        let fresh: Vec<_> = changed.par_iter().with_min_len(8).map(|&cubic| Arc::new(self.segment(cubic))).collect();
        let kept = |range: &[&Arc<Segment>]| range.iter().map(|&segment| segment.clone()).collect::<Vec<_>>();
        [kept(&old[..head]), fresh, kept(&old[old.len() - tail..])].into_iter().flatten().collect()
    }

    fn stretches(&self, segments: Vec<Arc<Segment>>) -> Vec<Stretch> {
        let mut groups: Vec<Vec<_>> = Vec::new();
        for (segment, anchor) in segments.into_iter().zip(&self.trail.anchors) {
            match groups.last_mut() {
                Some(group) if !anchor.is_pinned() => group.push(segment),
                _ => groups.push(vec![segment]),
            }
        }
        let (count, mut start, mut first_anchor, anchors) = (groups.len(), 0.0, 0, &self.trail.anchors);
        let is_paced = anchors.iter().any(|anchor| anchor.pace != 1.0);
        let stretch = |(index, curve): (usize, Curve)| {
            let (first, segments) = (first_anchor, curve.segments().len());
            first_anchor += segments;
            let anchor = |number: usize| anchors[(first + number) % anchors.len()];
            let paces =
                (0..=segments).take_while(|_| is_paced).map(|number| (curve.start_of(number), anchor(number).pace));
            let pacing = Pacing::new(&Vec::from_iter(paces));
            let ending = match self.trail.closed {
                true if count == 1 => Ending::Loop,
                false if index + 1 == count && anchor(segments).stop => Ending::Stop,
                false if index + 1 == count => Ending::Open,
                _ => Ending::Pin,
            };
            let offset = if index == 0 && !anchor(0).stop { pacing.effort(self.trail.offset) } else { 0.0 };
            let stride = Stride::new(&self.trail, pacing.effort(curve.length()), offset, ending);
            let stops = [anchor(0).stop, ending == Ending::Stop];
            let here = start;
            start += curve.length();
            Stretch { start: here, curve, stride, pacing, stops, batches: Vec::new() }
        };
        groups.into_iter().filter_map(Curve::new).enumerate().map(stretch).collect()
    }
}

impl PlacedTrail {
    /// The trail's curve and strides, with no prints yet, so that their number can be checked first.
    pub(super) fn measure(node: NodeId, inputs: Inputs, old: Option<&Self>) -> Self {
        let stretches = inputs.stretches(inputs.segments(old));
        let length = stretches.last().map_or(0.0, |last| last.start + last.curve.length());
        let samples = stretches.iter().fold(0, |sum: usize, stretch| sum.saturating_add(stretch.stride.count));
        Self { node, inputs, stretches, length, bounds: Bounds::EMPTY, prints: 0, samples }
    }

    pub(super) fn is_made_from(&self, inputs: &Inputs) -> bool {
        let (a, b) = (&self.inputs.trail.anchors, &inputs.trail.anchors);
        self.inputs.world_from_node == inputs.world_from_node
            && self.inputs.places_like(inputs)
            && (a.ptr_eq(b) || a == b)
    }

    /// Whether ground in that column may bear on its prints.
    pub(super) fn feels(&self, column: Bounds) -> bool {
        let Trail { measure, settle, spacing, .. } = self.inputs.trail;
        let is_draped_over = |segment: &Arc<Segment>| Bounds::around(segment.cubic.0).intersects(column);
        let column = column.grown(if settle { spacing } else { 0.0 });
        let lands_in = |batch: &Arc<Batch>| {
            batch.bounds.intersects(column) || batch.misses.iter().any(|miss| column.distance_to(miss.position) == 0.0)
        };
        self.batches().any(lands_in) || (measure == Measure::Ground && self.segments().any(is_draped_over))
    }

    pub(super) fn is_placed(&self) -> bool {
        self.stretches.iter().all(|stretch| stretch.batches.len() == stretch.stride.count.div_ceil(Batch::SAMPLES))
    }

    pub(super) fn place(&mut self, old: Option<&Self>) {
        let trail = &self.inputs.trail;
        let old = old.filter(|old| old.inputs.places_like(&self.inputs) && !self.inputs.fades());
        let keyed =
            |tweak @ &Tweak { stretch, step, hind, beside, .. }| ((stretch, Footfall { step, hind, beside }), *tweak);
        let (tweaks, length) = (trail.tweaks.iter().map(keyed).collect(), self.length.max(f64::MIN_POSITIVE));
        self.stretches.par_iter_mut().enumerate().for_each(|(index, stretch)| {
            let Stretch { start, curve, stride, .. } = &*stretch;
            let span = (start / length, (start + curve.length()) / length);
            let placer = Placer { inputs: &self.inputs, tweaks: &tweaks, number: index as u32, stretch, span };
            let kept =
                old.and_then(|old| old.stretches.get(index)).map_or(&[][..], |old| old.batches_valid_for(stretch));
            let batch = |number: usize| match kept.get(number) {
                Some(batch) if !batch.borrows_heading => batch.clone(),
                _ => Arc::new(placer.batch(number * Batch::SAMPLES..stride.count.min((number + 1) * Batch::SAMPLES))),
            };
            stretch.batches =
                (0..stride.count.div_ceil(Batch::SAMPLES)).into_par_iter().with_max_len(4).map(batch).collect();
        });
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
        all.filter(|(_, miss)| miss.reason != super::MissReason::Skipped)
    }

    pub fn cutter(&self, hind: bool) -> Option<&Arc<Cutter>> {
        self.inputs.cutters[usize::from(hind)].as_ref()
    }
}

impl Stretch {
    /// Of a sample, from the start of the stretch.
    pub fn distance(&self, step: usize) -> f64 {
        self.pacing.distance(self.stride.effort(step))
    }

    /// The leading batches whose samples all lie on segments that `new` still starts with.
    fn batches_valid_for(&self, new: &Self) -> &[Arc<Batch>] {
        let rhythm = |stretch: &Self| (stretch.stride.first, stretch.stride.spacing, stretch.stops);
        if rhythm(self) != rhythm(new) || self.pacing != new.pacing {
            return &[];
        }
        let (old_segments, new_segments) = (self.curve.segments(), new.curve.segments());
        let shared = old_segments.iter().zip(new_segments).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        if shared == old_segments.len() && shared == new_segments.len() && self.stride == new.stride {
            return &self.batches;
        }
        let steps = ((new.pacing.effort(new.curve.start_of(shared)) - new.stride.first) / new.stride.spacing) as usize;
        let whole_batches = steps.min(self.stride.count).min(new.stride.count) / Batch::SAMPLES;
        &self.batches[..whole_batches.min(self.batches.len())]
    }
}
