//! Things about trails, tracks and holes that are probably not meant.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::hole::PlacedHole;
use super::prints::{MissReason, Print};
use super::track::{Groove, PlacedTrack};
use super::trail::PlacedTrail;
use crate::geometry::cast::Solid;
use crate::scene::Track;
use crate::world::feet::{Cutter, Form, Imprint};
use crate::world::ground::Solids;

/// Pieces of ground that are not shown, each with its object's name.
type Hidden<'a> = [(&'a str, &'a Solid)];

/// What takes the place of "no ground" where some of those lie within reach of one of the points.
fn hidden_cause(hidden: &Hidden, points: impl Iterator<Item = DVec3>, above: f64, below: f64) -> Option<String> {
    const MOST_TRIED: usize = 200;
    let points = Vec::from_iter(points.take(MOST_TRIED));
    let is_under = |solid: &Solid, point: DVec3| {
        solid.bounds.column().distance_to(point) == 0.0
            && solid.cast_down(point + DVec3::Y * above, above + below).is_some()
    };
    let (name, _) = hidden.iter().find(|(_, solid)| points.iter().any(|&point| is_under(solid, point)))?;
    Some(format!("the ground there, \"{name}\", is hidden"))
}

pub fn of_trail(trail: &PlacedTrail, hidden: &Hidden) -> Vec<String> {
    let mut warnings = trail_warnings(trail, hidden);
    warnings.extend(depth_warning(trail));
    warnings.extend(trail.cutter(false).and_then(|cutter| mesh_warning(cutter, trail.inputs.trail.medium.as_deref())));
    warnings
}

pub fn of_track(track: &PlacedTrack, hidden: &Hidden) -> Vec<String> {
    track_warning(track, hidden).into_iter().chain(groove_depth_warning(track)).collect()
}

pub fn of_hole(hole: &PlacedHole, medium: Option<&str>, ground: &Solids) -> Vec<String> {
    let mut warnings = Vec::new();
    if hole.cutter.is_empty() {
        warnings.push(format!("its prefab \"{}\" has no area", hole.cutter.name));
    }
    if goes_through(ground, &hole.cutter, &hole.world_from_prefab, sink(&hole.cutter, hole.imprint().map(Arc::as_ref)))
    {
        warnings.push(format!("it is deeper than the ground is thick, {THROUGH}"));
    }
    if hole.soil.is_none() {
        warnings.push(format!("it {NO_MEDIUM}"));
    } else if hole.instance.is_none() && hole.marks.is_none() {
        warnings.push("a soft print presses only ground that faces upwards, and this one does not".to_owned());
    }
    warnings.extend(mesh_warning(&hole.cutter, medium));
    warnings
}

const NO_MEDIUM: &str = "leaves no print, since it takes its medium from ground that has none; set `medium` on that";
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
    let is_too_deep = |groove: &Groove| {
        let depth = track.soils.list[groove.soil].imprints[0].as_ref().map_or(0.0, |imprint| f64::from(imprint.depth));
        groove.points.iter().any(|&point| pierces(&track.ground, point + DVec3::Y * 1e-3, point - DVec3::Y * depth))
    };
    let is_anywhere = track.grooves.par_iter().any(is_too_deep);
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

fn track_warning(track: &PlacedTrack, hidden: &Hidden) -> Option<String> {
    let Track { above, below, .. } = track.track;
    let anchors = track.track.anchors.iter().map(|anchor| track.world_from_node.transform_point3(anchor.position));
    let in_the_air = anchors.filter(|&point| track.ground.cast_down(point + DVec3::Y * above, above + below).is_none());
    if track.track.anchors.len() < 2 {
        Some("this track needs at least two anchors".to_owned())
    } else if let Some(cause) = hidden_cause(hidden, in_the_air, above, below) {
        Some(format!("{}% of it is missed: {cause}", (track.missed * 100.0).ceil()))
    } else if track.ground.list.is_empty() {
        Some("this track has no ground to land on; set `ground` on an object".to_owned())
    } else if track.soils.follows_ground && track.grooves.is_empty() && track.missed < 1.0 {
        Some(format!("this track {NO_MEDIUM}"))
    } else {
        (track.missed > 0.0)
            .then(|| format!("{}% of it has no ground within `above` and `below`", (track.missed * 100.0).ceil()))
    }
}

fn depth_warning(trail: &PlacedTrail) -> Option<String> {
    let is_too_deep = |print: &&Print| {
        trail.cutter(print.hind).is_some_and(|cutter| {
            let depth = f64::from(print.depth) * sink(cutter, trail.inputs.imprint(print).map(Arc::as_ref));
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

fn trail_warnings(trail: &PlacedTrail, hidden: &Hidden) -> Vec<String> {
    if trail.inputs.trail.anchors.len() < 2 {
        return vec!["this trail needs at least two anchors".to_owned()];
    }
    let in_the_air =
        trail.misses().filter(|(_, miss)| miss.reason == MissReason::NoGround).map(|(_, miss)| miss.position);
    let hidden = hidden_cause(hidden, in_the_air, trail.inputs.trail.above, trail.inputs.trail.below);
    if trail.inputs.ground.list.is_empty() && hidden.is_none() {
        return vec!["this trail has no ground to land on; set `ground` on an object".to_owned()];
    }
    let (all, steep) = trail
        .misses()
        .fold((0, 0), |(all, steep), (_, miss)| (all + 1, steep + usize::from(miss.reason != MissReason::NoGround)));
    if trail.inputs.soils.follows_ground && trail.prints == 0 && all < trail.samples {
        return vec![format!("this trail {NO_MEDIUM}")];
    }
    let no_ground = hidden.as_deref().unwrap_or("no ground within `above` and `below`");
    let counts = [(all - steep, no_ground), (steep, "ground steeper than `max_slope`")];
    let words = |(count, cause)| format!("{count} {} missed: {cause}", if count == 1 { "sample" } else { "samples" });
    counts.into_iter().filter(|(count, _)| *count > 0).map(words).collect()
}
