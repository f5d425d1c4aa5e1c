//! From a world to the public lists.

use glam::{DVec3, Vec3};

use super::lists::{PortalStatus, PortalView, Print, Tint, Track, Trail};
use crate::scene;
use crate::world::{NodeId, PlacedTrack, PlacedTrail, World};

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
            tint: Tint::new(world, trail.node, settings.tint, print.wear.tint),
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
    /// A node's own tint, or else its medium's.
    pub(crate) fn new(world: &World, node: NodeId, own: Option<scene::Tint>, share: f32) -> Option<Self> {
        let tint = own.or_else(|| world.medium_of(node)?.tint)?;
        Some(Self { color: tint.color.to_string(), share })
    }
}

impl Track {
    pub(crate) fn new(world: &World, placed: &PlacedTrack) -> Self {
        let PlacedTrack { node, track, imprint, .. } = placed;
        let points = |groove: &Vec<DVec3>| groove.iter().map(|point| point.map(rounded).to_array()).collect();
        let tint = |share: f64| Tint::new(world, *node, track.tint, share as f32);
        Self {
            name: world.name(*node).to_owned(),
            inside: world.holder_of(*node).map(str::to_owned),
            visible: world.nodes[*node].visible,
            length: rounded(placed.length()),
            grooves: placed.grooves.iter().map(points).collect(),
            width: track.width,
            depth: track.depth,
            tread: track.tread.clone(),
            medium: track.medium.clone(),
            age: [track.age, track.age_end.unwrap_or(track.age)],
            tint: tint(imprint.fade.0).zip(tint(imprint.fade.1)).map(Into::into),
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
