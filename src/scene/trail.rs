use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::record::{line_each, one_line, record};
use super::{Anchors, Tint};

record! {
    Trail {
        #[serde(serialize_with = "line_each")]
        anchors: Anchors,
    }
    optional {
        closed: bool = false,
        prefab: String = "boot".to_owned(),
        /// Makes its prints soft.
        medium: Option<String> = None,
        /// For how many steps feet leave stains after ground that has a medium.
        carry: f64 = super::CARRY,
        age: f64 = 0.0,
        /// The age of the last print; `age` if not given.
        age_end: Option<f64> = None,
        #[serde(serialize_with = "one_line")]
        tint: Option<Tint> = None,
        spacing: f64 = 0.7,
        offset: f64 = 0.0,
        fit: bool = false,
        measure: Measure = Measure::Path,
        gait: Gait = Gait::Walk,
        stance: f64 = 0.2,
        /// A quadruped's hind foot; `prefab` if not given.
        hind_prefab: Option<String> = None,
        /// How far behind the front foot the hind one lands.
        hind_gap: f64 = 0.16,
        /// The right foot falls short by this share of a step, bears less weight, and drags.
        limp: f64 = 0.0,
        /// Slides each print to where the ground under it is flat.
        settle: bool = false,
        above: f64 = 1.0,
        below: f64 = 10.0,
        max_slope: f64 = 60.0,
        #[serde(serialize_with = "one_line")]
        on: Option<Vec<String>> = None,
        align: Align = Align::Normal,
        toe_out: f64 = 0.0,
        print_scale: f64 = 1.0,
        /// Multipliers of the prefab's depth at the start and at the end.
        depth_fade: (f64, f64) = (1.0, 1.0),
        #[serde(serialize_with = "one_line")]
        jitter: Jitter = Jitter::new(),
        #[serde(serialize_with = "line_each")]
        tweaks: Vec<Tweak> = Vec::new(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    Path,
    Ground,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gait {
    Single,
    Walk,
    /// Like `Walk`, with a front and a hind print at each sample.
    Quadruped,
}

impl Gait {
    pub fn steps_per_cycle(self) -> u32 {
        if self == Self::Single { 1 } else { 2 }
    }
}

/// Which way is up for a print.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Align {
    /// The normal of the triangle under its centre.
    Normal,
    /// The plane through the ground under its heel, toe and sides.
    Sole,
    Up,
}

record! {
    /// The most that chance moves a print: in metres, in degrees, and as shares of its size and depth.
    #[derive(Copy)]
    Jitter {}
    optional {
        position: f64 = 0.0,
        angle: f64 = 0.0,
        scale: f64 = 0.0,
        depth: f64 = 0.0,
        seed: u32 = 0,
    }
}

record! {
    /// A change by hand to one print.
    #[derive(Copy)]
    Tweak {
        /// Counted from 0 at the start of its stretch.
        step: u32,
    }
    optional {
        /// How many pinned anchors come before it.
        stretch: u32 = 0,
        hind: bool = false,
        /// The second foot at a stop.
        beside: bool = false,
        skip: bool = false,
        /// Metres to the walker's right, and forwards.
        nudge: DVec2 = DVec2::ZERO,
        /// Degrees anticlockwise, seen from above.
        turn: f64 = 0.0,
    }
}

impl Trail {
    pub fn hind_prefab(&self) -> &str {
        self.hind_prefab.as_deref().unwrap_or(&self.prefab)
    }
}
