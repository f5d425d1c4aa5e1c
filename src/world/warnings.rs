//! Things in a valid scene that are probably not meant.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::relief::Imprint;
use super::{Cutter, Form, MissReason, PlacedPortal, PlacedTrack, PlacedTrail, Print, Solids, State, World};
use crate::scene::{self, Culprit, Kind, Problem, suggestion};

impl World {
    /// Errors first, then warnings.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = scene::validate(&self.scene);
        problems.extend_from_slice(&self.build_problems);
        let mut warn = |node, messages: Vec<String>| {
            problems.extend(messages.iter().map(|message| Culprit::Node(self.name(node).to_owned()).warning(message)));
        };
        for trail in self.trails.iter() {
            warn(trail.node, trail_warnings(trail));
            warn(trail.node, Vec::from_iter(depth_warning(trail)));
            let medium = trail.inputs.trail.medium.as_deref();
            warn(trail.node, Vec::from_iter(trail.cutter(false).and_then(|cutter| mesh_warning(cutter, medium))));
        }
        for track in &self.tracks {
            warn(track.node, track_warning(track).into_iter().chain(groove_depth_warning(track)).collect());
        }
        for portal in self.portals.iter() {
            warn(portal.node, self.portal_warnings(portal));
        }
        for node in 0..self.nodes.len() {
            warn(node, self.ink_warnings(node));
        }
        for hole in self.holes.iter().filter(|hole| hole.cutter.is_empty()) {
            warn(hole.node, vec![format!("its prefab \"{}\" has no area", hole.cutter.name)]);
        }
        for hole in &self.holes {
            let placed = &self.nodes[hole.node];
            let depth = sink(&hole.cutter, hole.imprint.as_deref());
            if goes_through(&self.rooms[placed.room].ground, &hole.cutter, &placed.world_from_node, depth) {
                warn(hole.node, vec![format!("it is deeper than the ground is thick, {THROUGH}")]);
            }
            if hole.instance.is_none() && hole.marks.is_none() {
                warn(
                    hole.node,
                    vec!["a soft print presses only ground that faces upwards, and this one does not".to_owned()],
                );
            }
            warn(hole.node, Vec::from_iter(mesh_warning(&hole.cutter, placed.node.kind.medium())));
        }
        problems.sort_by_key(|problem| problem.severity);
        problems
    }

    fn ink_warnings(&self, node: usize) -> Vec<String> {
        let Kind::Object(object) = &self.nodes[node].node.kind else { return Vec::new() };
        let materials = || self.pieces[self.nodes[node].pieces.clone()].iter().map(|piece| &piece.material);
        let mut warnings = Vec::new();
        if materials().next().is_none() || self.nodes[node].is_placeholder {
            return warnings;
        }
        if object.material.ink.is_some() && materials().all(|material| material.color_map.is_none()) {
            warnings.push("its `ink` has no texture to work on".to_owned());
        }
        for name in object.inks.keys().filter(|name| materials().all(|material| material.name != **name)) {
            let hint = suggestion(name, materials().map(|material| material.name.as_str()));
            warnings.push(format!("`inks`: it has no material \"{name}\"{hint}"));
        }
        warnings
    }

    fn portal_warnings(&self, portal: &PlacedPortal) -> Vec<String> {
        let mut warnings = Vec::new();
        if portal.portal.hides.is_empty() && portal.link.is_none() {
            warnings.push("this portal hides nothing".to_owned());
        }
        let room = &self.rooms[self.nodes[portal.node].room];
        for layer in &portal.portal.occluders {
            if !room.owners.iter().any(|&(node, _)| node != portal.node && *self.nodes[node].layer == **layer) {
                let hint = suggestion(layer, self.scene.known_layers().into_iter().filter(|known| known != layer));
                warnings.push(format!("its occluder layer \"{layer}\" has no objects{hint}"));
            }
        }
        if let Some(blocker) = self.blocks_from_everywhere(portal) {
            warnings.push(format!(
                "this portal is blocked from everywhere, as by \"{}\"; is it inside that?",
                self.name(blocker)
            ));
        }
        warnings
    }

    /// Tries a fan of places from arm's length outwards. Those inside a wall with the portal are clear, but of no use.
    fn blocks_from_everywhere(&self, portal: &PlacedPortal) -> Option<usize> {
        const DIRECTIONS: u32 = 48;
        const ARM: f64 = 0.75;
        let room = &self.rooms[self.nodes[portal.node].room];
        let is_walled_in = |place| {
            let ahead =
                room.solids.cast(place, portal.normal(), ARM, |solid| self.occludes(portal, room.owners[solid].0));
            ahead.is_some_and(|(_, hit)| !hit.is_front)
        };
        let mut first_blocker = None;
        for distance in [ARM, 2.0, 6.0, 20.0] {
            for i in 0..DIRECTIONS {
                let (outwards, around) = (1.0 - f64::from(i) / f64::from(DIRECTIONS), f64::from(i) * 2.399_963);
                let sideways = (1.0 - outwards * outwards).sqrt();
                let direction = DVec3::new(around.cos() * sideways, around.sin() * sideways, outwards);
                let place = portal.frame.transform_point3(direction * distance);
                let state = self.state(portal, place);
                if state == State::Clear && !is_walled_in(place) {
                    return None;
                }
                if state == State::Blocked && first_blocker.is_none() {
                    first_blocker = self.verdict(portal, place).blocker.map(|blocker| blocker.node);
                }
            }
        }
        first_blocker
    }
}

const THROUGH: &str = "so a carved export goes right through; lessen the `depth`";

/// Whether a line goes into the ground and out of it again.
fn pierces(ground: &Solids, top: DVec3, bottom: DVec3) -> bool {
    let down = (bottom - top).normalize();
    // Casts at terrain would build its search tree for nothing.
    let is_thick = |solid: usize| ground.list[solid].mesh.has_underside();
    let next = |from: DVec3| ground.cast(from, down, down.dot(bottom - from).max(0.0), is_thick).map(|(_, hit)| hit);
    next(top).filter(|hit| hit.is_front).and_then(|hit| next(hit.point + down * 1e-5)).is_some_and(|hit| !hit.is_front)
}

/// The same for a hole's axis.
fn goes_through(ground: &Solids, cutter: &Cutter, world_from_prefab: &DAffine3, depth_scale: f64) -> bool {
    let [top, bottom] = [cutter.prefab.height.max(1e-3), -cutter.prefab.depth * depth_scale]
        .map(|y| world_from_prefab.transform_point3(DVec3::Y * y));
    !matches!(cutter.form, Form::Classic(_)) && pierces(ground, top, bottom)
}

fn groove_depth_warning(track: &PlacedTrack) -> Option<String> {
    let depth = f64::from(track.imprint.depth);
    let is_too_deep = |&point: &DVec3| pierces(&track.ground, point + DVec3::Y * 1e-3, point - DVec3::Y * depth);
    let is_anywhere = track.grooves.par_iter().any(|groove| groove.iter().any(is_too_deep));
    is_anywhere.then(|| format!("this track is deeper than the ground is thick, {THROUGH}"))
}

/// What its medium multiplies a prefab's depth by.
fn sink(cutter: &Cutter, imprint: Option<&Imprint>) -> f64 {
    imprint.filter(|imprint| imprint.is_soft).map_or(1.0, |imprint| f64::from(imprint.depth) / cutter.prefab.depth)
}

fn mesh_warning(cutter: &Cutter, medium: Option<&str>) -> Option<String> {
    (medium.is_some() && matches!(cutter.form, Form::Classic(_)))
        .then(|| format!("its `medium` does nothing, because the prefab \"{}\" is a mesh", cutter.name))
}

fn track_warning(track: &PlacedTrack) -> Option<String> {
    if track.track.anchors.len() < 2 {
        Some("this track needs at least two anchors".to_owned())
    } else if track.ground.list.is_empty() {
        Some("this track has no ground to land on; set `ground` on an object".to_owned())
    } else {
        (track.missed > 0.0)
            .then(|| format!("{}% of it has no ground within `above` and `below`", (track.missed * 100.0).ceil()))
    }
}

fn depth_warning(trail: &PlacedTrail) -> Option<String> {
    let is_too_deep = |print: &&Print| {
        trail.cutter(print.hind).is_some_and(|cutter| {
            let depth =
                f64::from(print.depth) * sink(cutter, trail.inputs.imprints[usize::from(print.hind)].as_deref());
            goes_through(&trail.inputs.ground, cutter, &print.world_from_prefab(), depth)
        })
    };
    let batches: Vec<_> = trail.stretches.iter().flat_map(|stretch| &stretch.batches).collect();
    match batches
        .par_iter()
        .map(|batch| batch.too_deep.get_or_init(|| batch.prints.iter().filter(is_too_deep).count()))
        .sum()
    {
        0_usize => None,
        1 => Some(format!("1 print is deeper than the ground is thick, {THROUGH}")),
        count => Some(format!("{count} prints are deeper than the ground is thick, {THROUGH}")),
    }
}

fn trail_warnings(trail: &PlacedTrail) -> Vec<String> {
    if trail.inputs.trail.anchors.len() < 2 {
        return vec!["this trail needs at least two anchors".to_owned()];
    }
    if trail.inputs.ground.list.is_empty() {
        return vec!["this trail has no ground to land on; set `ground` on an object".to_owned()];
    }
    let (all, steep) = trail
        .misses()
        .fold((0, 0), |(all, steep), (_, miss)| (all + 1, steep + usize::from(miss.reason != MissReason::NoGround)));
    let counts = [(all - steep, "no ground within `above` and `below`"), (steep, "ground steeper than `max_slope`")];
    let words = |(count, cause)| format!("{count} {} missed: {cause}", if count == 1 { "sample" } else { "samples" });
    counts.into_iter().filter(|(count, _)| *count > 0).map(words).collect()
}
