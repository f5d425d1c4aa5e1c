//! What a trail is made from, and the curve that follows from it.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::pacing::Pacing;
use super::prints::Print;
use super::soils::{Soil, Soils};
use super::stretch::Stretch;
use super::stride::{Ending, Stride};
use crate::geometry::{Bounds, Cubic, Curve, Segment};
use crate::scene::{Anchors, Measure, Trail, path};
use crate::world::feet::{Cutter, Imprint};
use crate::world::ground::Solids;

/// All that the prints depend on.
pub struct Inputs {
    pub trail: Trail,
    pub world_from_node: DAffine3,
    pub ground: Arc<Solids>,
    /// For the front and the hind feet; `None` while a prefab's file is missing.
    pub cutters: [Option<Arc<Cutter>>; 2],
    pub soils: Soils,
}

impl Inputs {
    pub fn soil(&self, print: &Print) -> &Soil {
        &self.soils.list[print.soil as usize]
    }

    pub fn imprint(&self, print: &Print) -> Option<&Arc<Imprint>> {
        self.soil(print).imprints[usize::from(print.hind)].as_ref()
    }

    pub fn is_hard(&self, hind: bool) -> bool {
        let is_hard = |soil: &Soil| soil.imprints[usize::from(hind)].as_ref().is_none_or(|imprint| !imprint.is_soft);
        self.soils.list.first().is_some_and(is_hard)
    }

    /// A fade spreads over the whole length, so with one, every print depends on every anchor.
    pub(super) fn fades(&self) -> bool {
        let Trail { depth_fade, age, age_end, .. } = self.trail;
        let tints = self.soils.imprints().map(|imprint| imprint.fade);
        tints.chain([depth_fade, (age, age_end.unwrap_or(age))]).any(|(first, last)| first != last)
    }

    pub(super) fn soles(&self) -> [Bounds; 2] {
        self.cutters
            .each_ref()
            .map(|cutter| cutter.as_ref().map_or(Bounds::around([DVec3::ZERO]), |cutter| cutter.bounds))
    }

    pub(super) fn measures_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.trail, &other.trail);
        let drapes_alike = Arc::ptr_eq(&self.ground, &other.ground) && (a.above, a.below) == (b.above, b.below);
        a.measure == b.measure && (a.measure == Measure::Path || drapes_alike)
    }

    /// Whether the same sample gives the same print under both.
    pub(super) fn places_like(&self, other: &Self) -> bool {
        let settings = |trail: &Trail| Trail { anchors: Anchors::new(), ..trail.clone() };
        let outlines =
            |inputs: &Self| inputs.cutters.each_ref().map(|cutter| cutter.as_ref().map(|cutter| cutter.revision));
        Arc::ptr_eq(&self.ground, &other.ground)
            && self.soils == other.soils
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

    /// How many segments at the start and at the end have only anchors near them that `old` has too.
    fn untouched_ends(&self, old: &Self) -> (usize, usize) {
        // Automatic handles carry a change this many segments on.
        const REACH: usize = 3;
        let (now, before) = (&self.trail.anchors, &old.trail.anchors);
        if self.trail.closed || old.trail.closed || self.world_from_node != old.world_from_node {
            return (0, 0);
        }
        let head = now.iter().zip(before).take_while(|(a, b)| a == b).count();
        let ends = now.iter().rev().zip(before.iter().rev()).take(now.len().min(before.len()) - head);
        (head.saturating_sub(REACH), ends.take_while(|(a, b)| a == b).count().saturating_sub(REACH))
    }

    /// One edit changes a run of segments, so those before and after it are taken from what the `old` inputs gave.
    pub(super) fn segments(&self, old_inputs: Option<&Self>, old: &[&Arc<Segment>]) -> Vec<Arc<Segment>> {
        let Trail { ref anchors, closed, .. } = self.trail;
        let (mut head, mut tail) = old_inputs.map_or((0, 0), |old| self.untouched_ends(old));
        let count = if closed { anchors.len() } else { anchors.len().saturating_sub(1) };
        let mut cubics = path::cubics_in(anchors, closed, head..count - tail);
        if anchors.len() == 1 {
            cubics.push(Cubic([anchors[0].position; 4]));
        }
        if self.world_from_node != DAffine3::IDENTITY {
            for cubic in cubics.iter_mut() {
                *cubic = cubic.transformed(&self.world_from_node);
            }
        }
        let (between, same) =
            (&old[head..old.len() - tail], |(new, old): &(&Cubic, &&Arc<Segment>)| **new == old.cubic);
        let first = cubics.iter().zip(between).take_while(same).count();
        let last = cubics[first..].iter().rev().zip(between[first..].iter().rev()).take_while(same).count();
        (head, tail) = (head + first, tail + last);
        let changed = &cubics[first..cubics.len() - last];
        let mut segments = Vec::with_capacity(count);
        segments.extend(old[..head].iter().copied().cloned());
        segments.par_extend(changed.par_iter().with_min_len(8).map(|&cubic| Arc::new(self.segment(cubic))));
        segments.extend(old[old.len() - tail..].iter().copied().cloned());
        segments
    }

    pub(super) fn stretches(&self, segments: Vec<Arc<Segment>>) -> Vec<Stretch> {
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
