//! When portals change state as a camera rides its rail.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::hiding::State;
use super::portal::Space;
use crate::world::camera::Rig;

/// The rail is searched this finely, so no state that lasts longer is missed.
const SEARCH_STEP: f64 = 0.004;
const TIMING: f64 = 1e-5;
/// A state that lasts less than this is a flicker.
pub const FLICKER_SECONDS: f64 = 0.2;
/// A pop is what changes in one frame of this many seconds.
pub const FRAME: f64 = 1.0 / 60.0;
/// Enough places of a disc to tell how its opacity changes in one frame.
const FINE_PLACES: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The first moment in the new state.
    pub time: f64,
    /// A place in [`Space::portals`].
    pub portal: usize,
    pub from: State,
    pub to: State,
    /// How long the new state lasts, unless it does to the end.
    pub lasts: Option<f64>,
}

impl Change {
    pub fn is_flicker(&self) -> bool {
        self.lasts.is_some_and(|seconds| seconds < FLICKER_SECONDS)
    }

    /// Whether nodes vanish or return.
    pub fn switches_hiding(&self) -> bool {
        self.from == State::Clear || self.to == State::Clear
    }
}

/// Even times with both ends included.
pub fn frame_times(duration: f64, frames: u32) -> impl Iterator<Item = f64> {
    (0..frames).map(move |frame| duration * f64::from(frame) / f64::from(frames.max(2) - 1))
}

impl Space<'_> {
    /// In order of time.
    pub fn changes(&self, rig: &Rig) -> Vec<Change> {
        self.changes_among(0..self.portals.len(), rig)
    }

    /// Of those portals alone.
    pub fn changes_among(&self, portals: Range<usize>, rig: &Rig) -> Vec<Change> {
        if rig.rail.is_none() {
            return Vec::new();
        }
        let times: Vec<f64> =
            frame_times(rig.camera.duration, (rig.camera.duration / SEARCH_STEP).ceil() as u32 + 1).collect();
        let places: Vec<_> = times.par_iter().map(|&time| rig.position(time)).collect();
        let visible = portals.into_par_iter().filter(|&portal| self.nodes[self.portals[portal].node].visible);
        let mut changes: Vec<_> =
            visible.flat_map_iter(|portal| self.changes_of(portal, rig, &times, &places)).collect();
        changes.sort_by(|a, b| a.time.total_cmp(&b.time));
        changes
    }

    /// The largest change of opacity in a frame, while the dissolve around `change` lasts. `changes` are all of the rail's.
    pub fn abruptness(&self, rig: &Rig, change: &Change, changes: &[Change]) -> f64 {
        let portal = &self.portals[change.portal];
        if portal.portal.blend == 0.0 {
            return 1.0;
        }
        let opacity = |time: f64| self.opacity_from(FINE_PLACES, portal, rig.position(time));
        let others = changes.iter().filter(|other| other.portal == change.portal && other.switches_hiding());
        let mut largest = 0.0_f64;
        for (way, end) in [(-1.0, 0.0), (1.0, rig.camera.duration)] {
            // The rest of the way to another change is that one's.
            let halfway = others.clone().map(|other| way * (other.time - change.time) / 2.0).filter(|&gap| gap > 0.0);
            let reach = halfway.fold(way * (end - change.time), f64::min);
            let (mut seconds, mut before) = (FRAME / 2.0, opacity(change.time - way * FRAME / 2.0));
            loop {
                let now = opacity(change.time + way * seconds);
                largest = largest.max((now - before).abs());
                if seconds > reach || now == 0.0 || now == 1.0 {
                    break;
                }
                (seconds, before) = (seconds + FRAME, now);
            }
        }
        largest
    }

    fn changes_of(&self, portal: usize, rig: &Rig, times: &[f64], places: &[DVec3]) -> Vec<Change> {
        let state_at = |time: f64| self.state(&self.portals[portal], rig.position(time));
        let states: Vec<State> = places.par_iter().map(|&place| self.state(&self.portals[portal], place)).collect();
        let mut changes: Vec<Change> = Vec::new();
        for (span, ends) in times.windows(2).zip(states.windows(2)) {
            let (mut before, mut from) = (span[0], ends[0]);
            while from != ends[1] {
                let mut after = span[1];
                while after - before > TIMING {
                    let middle = before.midpoint(after);
                    *(if state_at(middle) == from { &mut before } else { &mut after }) = middle;
                }
                let to = state_at(after);
                if let Some(previous) = changes.last_mut() {
                    previous.lasts = Some(after - previous.time);
                }
                changes.push(Change { time: after, portal, from, to, lasts: None });
                (before, from) = (after, to);
            }
        }
        changes
    }
}
