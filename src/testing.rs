//! Helpers for the unit tests.

use glam::DVec3;

use crate::scene::{Anchor, Anchors, HandleMode, path};

pub fn random_vector(rng: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (rng.f64() * 2.0 - 1.0) * reach))
}

pub fn random_anchors(rng: &mut fastrand::Rng) -> Anchors {
    let mut anchors: Anchors = (0..rng.usize(2..7))
        .map(|_| Anchor {
            handle_in: random_vector(rng, 4.0),
            handle_out: random_vector(rng, 4.0),
            ..Anchor::new(random_vector(rng, 10.0))
        })
        .collect();
    for index in 0..anchors.len() {
        let modes = [HandleMode::Auto, HandleMode::Aligned, HandleMode::Mirrored, HandleMode::Free];
        path::set_mode(&mut anchors, false, index, modes[rng.usize(..4)]);
    }
    anchors
}
