use super::record::{line_each, one_line, record};
use super::{Anchors, Tint};

/// In the order of `relief.wgsl`.
pub const TREADS: [&str; 5] = ["ski", "tyre", "lug", "plain", "drag"];

record! {
    /// Unbroken grooves beside a curve.
    Track {
        #[serde(serialize_with = "line_each")]
        anchors: Anchors,
    }
    optional {
        closed: bool = false,
        /// Metres to the right of the curve.
        #[serde(serialize_with = "one_line")]
        lanes: Vec<f64> = vec![0.0],
        width: f64 = 0.2,
        depth: f64 = 0.04,
        tread: String = "ski".to_owned(),
        medium: String = "snow".to_owned(),
        /// For how many metres wheels leave stains after ground that has a medium.
        carry: f64 = super::CARRY,
        /// How far behind a rear axle follows; 0 for none.
        wheelbase: f64 = 0.0,
        above: f64 = 1.0,
        below: f64 = 10.0,
        #[serde(serialize_with = "one_line")]
        on: Option<Vec<String>> = None,
        age: f64 = 0.0,
        age_end: Option<f64> = None,
        #[serde(serialize_with = "one_line")]
        tint: Option<Tint> = None,
    }
}

/// What makes a track.
#[derive(Clone, Copy)]
pub struct Vehicle {
    pub name: &'static str,
    lanes: &'static [f64],
    width: f64,
    depth: f64,
    tread: &'static str,
    wheelbase: f64,
}

pub const VEHICLES: [Vehicle; 6] = [
    Vehicle { name: "skis", lanes: &[-0.11, 0.11], width: 0.07, depth: 0.03, tread: "ski", wheelbase: 0.0 },
    Vehicle { name: "sledge", lanes: &[-0.22, 0.22], width: 0.035, depth: 0.04, tread: "plain", wheelbase: 0.0 },
    Vehicle { name: "cart", lanes: &[-0.7, 0.7], width: 0.06, depth: 0.06, tread: "plain", wheelbase: 1.8 },
    Vehicle { name: "car", lanes: &[-0.77, 0.77], width: 0.21, depth: 0.05, tread: "tyre", wheelbase: 2.7 },
    Vehicle { name: "bicycle", lanes: &[0.0], width: 0.05, depth: 0.025, tread: "lug", wheelbase: 1.1 },
    Vehicle { name: "dragged body", lanes: &[0.0], width: 0.45, depth: 0.045, tread: "drag", wheelbase: 0.0 },
];

impl Vehicle {
    pub fn applied_to(&self, track: &Track) -> Track {
        let Self { lanes, width, depth, tread, wheelbase, .. } = *self;
        Track { lanes: lanes.to_vec(), width, depth, tread: tread.to_owned(), wheelbase, ..track.clone() }
    }
}
