//! A trail between two pins.

use std::sync::Arc;

use super::pacing::Pacing;
use super::prints::Batch;
use super::stride::Stride;
use crate::geometry::Curve;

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

impl Stretch {
    /// Of a sample, from the start of the stretch.
    #[inline]
    pub fn distance(&self, step: usize) -> f64 {
        self.pacing.distance(self.stride.effort(step))
    }

    /// The leading batches whose samples all lie on segments that `new` still starts with.
    pub(super) fn batches_valid_for(&self, new: &Self) -> &[Arc<Batch>] {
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
