//! Ready-made gaits. docs/prints.md says where the measures come from.

use super::{Gait, Trail};

#[derive(Clone, Copy)]
pub struct Walker {
    pub name: &'static str,
    pub prefab: &'static str,
    print_scale: f64,
    gait: Gait,
    spacing: f64,
    stance: f64,
    toe_out: f64,
    hind_gap: f64,
    limp: f64,
}

const ADULT: Walker = Walker {
    name: "person walking",
    prefab: "boot",
    print_scale: 1.0,
    gait: Gait::Walk,
    spacing: 0.72,
    stance: 0.13,
    toe_out: 7.0,
    hind_gap: 0.16,
    limp: 0.0,
};
const BEAST: Walker = Walker { gait: Gait::Quadruped, toe_out: 3.0, ..ADULT };

pub const WALKERS: [Walker; 7] = [
    ADULT,
    Walker { name: "person running", spacing: 1.2, stance: 0.06, toe_out: 4.0, ..ADULT },
    Walker { name: "person limping", spacing: 0.48, stance: 0.2, toe_out: 12.0, limp: 0.35, ..ADULT },
    Walker { name: "child", print_scale: 0.62, spacing: 0.47, stance: 0.1, toe_out: 4.0, ..ADULT },
    Walker { name: "dog", prefab: "paw", print_scale: 0.8, spacing: 0.4, stance: 0.09, hind_gap: 0.12, ..BEAST },
    Walker { name: "deer", prefab: "hoof", print_scale: 0.85, spacing: 0.5, stance: 0.14, hind_gap: 0.025, ..BEAST },
    Walker { name: "bird", prefab: "bird", print_scale: 0.55, spacing: 0.13, stance: 0.05, toe_out: -6.0, ..ADULT },
];

impl Walker {
    pub fn applied_to(&self, trail: &Trail) -> Trail {
        let Self { prefab, print_scale, gait, spacing, stance, toe_out, hind_gap, limp, .. } = *self;
        let (prefab, hind_prefab) = (prefab.to_owned(), None);
        Trail { prefab, hind_prefab, print_scale, gait, spacing, stance, toe_out, hind_gap, limp, ..trail.clone() }
    }
}
