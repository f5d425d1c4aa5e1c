//! What all kinds of fact share.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

/// In metres.
pub const SAME_PLACE: f64 = 0.002;

pub fn names<'a, T>(a: &'a BTreeMap<String, T>, b: &'a BTreeMap<String, T>) -> BTreeSet<&'a String> {
    a.keys().chain(b.keys()).collect()
}

/// To a tenth of a millimetre, and with no -0.
pub fn tidy(point: DVec3) -> DVec3 {
    (point * 1e4).round() / 1e4 + 0.0
}
