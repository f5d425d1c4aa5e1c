//! From a world to the public lists.

use glam::{DVec3, Vec3};

use super::lists::{PortalStatus, PortalView, Print, Tint, Track, Trail};
use crate::world::{Groove, PlacedTrack, PlacedTrail, Soil, World};

/// To a micrometre, without negative zero.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

impl Trail {
    pub(crate) fn new(world: &World, trail: &PlacedTrail) -> Self {
        let settings = &trail.inputs.trail;
        let direction = |vector: Vec3| (vector + 0.0).to_array();
        let print = |(distance, print): (f64, &crate::world::Print)| Print {
            distance: rounded(distance),
            side: print.side,
            position: print.position.map(rounded).to_array(),
            normal: direction(print.normal),
            forward: direction(print.forward),
            prefab: if print.hind { settings.hind_prefab() } else { &settings.prefab }.to_owned(),
            scale: print.scale,
            depth_scale: print.depth * print.tallness,
            age: print.wear.age,
            tint: Tint::new(trail.inputs.soil(print), print.wear.tint),
            medium: trail.inputs.soil(print).medium.clone().filter(|_| trail.inputs.soils.follows_ground),
        };
        let mut missed: Vec<f64> = trail.misses().map(|(distance, _)| rounded(distance)).collect();
        missed.dedup();
        Self {
            name: world.name(trail.node).to_owned(),
            inside: world.holder_of(trail.node).map(str::to_owned),
            visible: world.nodes[trail.node].visible,
            length: rounded(trail.length),
            missed,
            prints: trail.prints().map(print).collect(),
            medium: settings.medium.clone(),
        }
    }
}

impl Tint {
    pub(crate) fn new(soil: &Soil, share: f32) -> Option<Self> {
        Some(Self { color: soil.tint?.to_string(), share })
    }
}

impl Track {
    pub(crate) fn new(world: &World, placed: &PlacedTrack) -> Self {
        let PlacedTrack { node, track, soils, grooves, .. } = placed;
        let points = |groove: &Groove| groove.points.iter().map(|point| point.map(rounded).to_array()).collect();
        let medium = |groove: &Groove| soils.list[groove.soil].medium.clone().filter(|_| soils.follows_ground);
        let tints =
            |soil: &Soil| Some([Tint::new(soil, soil.fade().0 as f32)?, Tint::new(soil, soil.fade().1 as f32)?]);
        Self {
            name: world.name(*node).to_owned(),
            inside: world.holder_of(*node).map(str::to_owned),
            visible: world.nodes[*node].visible,
            length: rounded(placed.length()),
            grooves: grooves.iter().map(points).collect(),
            media: grooves.iter().filter_map(medium).collect(),
            width: track.width,
            depth: track.depth,
            tread: track.tread.clone(),
            medium: track.medium.clone(),
            age: [track.age, track.age_end.unwrap_or(track.age)],
            tint: soils.list.first().filter(|_| !soils.follows_ground || track.tint.is_some()).and_then(tints),
        }
    }
}

impl PortalView {
    pub(crate) fn new(world: &World, camera: DVec3) -> Self {
        let sight = world.space().sight(camera);
        let portals = world.portals.iter().zip(&sight.verdicts).filter_map(|(portal, verdict)| {
            let verdict = verdict.as_ref()?;
            let status = PortalStatus {
                state: verdict.state,
                blocker: verdict.blocker.map(|blocker| world.name(blocker.node).to_owned()),
                opacity: verdict.opacity,
            };
            Some((world.name(portal.node).to_owned(), status))
        });
        Self { hidden: world.space().hidden_names(&sight), portals: portals.collect() }
    }
}
