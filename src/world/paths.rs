//! Places trails and tracks within the scene's limits, and keeps those that an edit has not reached.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::feet::{Cutter, Form, Imprint};
use super::ground::{NodeId, Placed, Solids};
use super::state::World;
use super::trails::{Inputs, PlacedTrack, PlacedTrail, Soils};
use crate::geometry::Bounds;
use crate::import::Library;
use crate::scene::{Culprit, Kind, Tint, Track, Trail, limits};

/// Where one ground differs from another. Most paths ask about the same two.
#[derive(Default)]
struct GroundChanges(Vec<([Arc<Solids>; 2], Vec<Bounds>)>);

impl GroundChanges {
    fn between(&mut self, old: &Arc<Solids>, new: &Arc<Solids>) -> &[Bounds] {
        if Arc::ptr_eq(old, new) {
            return &[];
        }
        let known = self.0.iter().position(|([a, b], _)| Arc::ptr_eq(a, old) && Arc::ptr_eq(b, new));
        let place = known.unwrap_or_else(|| {
            self.0.push(([old.clone(), new.clone()], new.changes_since(old)));
            self.0.len() - 1
        });
        &self.0[place].1
    }
}

/// Places in [`World::trails`] that have no prints yet, in order, each with what was there before.
type Unplaced = Vec<(usize, Option<PlacedTrail>)>;

impl World {
    /// The old ones are listed under their new nodes.
    pub(super) fn add_paths(
        &mut self,
        mut old_trails: HashMap<NodeId, PlacedTrail>,
        mut old_tracks: HashMap<NodeId, PlacedTrack>,
        library: &Library,
    ) {
        let (mut changes, mut unplaced) = (GroundChanges::default(), Unplaced::new());
        for id in 0..self.nodes.len() {
            let Kind::Trail(trail) = &self.nodes[id].node.clone().kind else { continue };
            let (inputs, index) = (self.inputs(id, trail, library), self.trails.len());
            if let Some(old) = old_trails.remove(&id) {
                self.trails.push(PlacedTrail { node: id, ..old });
                unplaced.extend(self.remeasure(index, inputs, &mut changes));
            } else {
                self.trails.push(PlacedTrail::measure(id, inputs, None));
                unplaced.push((index, None));
            }
        }
        self.place_trails(unplaced);

        let mut total = 0.0;
        for id in 0..self.nodes.len() {
            let Kind::Track(track) = &self.nodes[id].node.clone().kind else { continue };
            let mut placed = self.measure_track(id, track);
            if let Some(message) = past_limit(&placed, total + placed.groove_length()) {
                self.build_problems.push(Culprit::Node(self.name(id).to_owned()).error(message));
            } else {
                total += placed.groove_length();
                place_track(&mut placed, old_tracks.get_mut(&id), &mut changes);
            }
            self.nodes[id].bounds = placed.bounds;
            self.tracks.push(placed);
        }
    }

    /// Those of `ids` that are paths, with the trails among them in order. `None` if a track is past a limit.
    pub(super) fn refresh_paths(&mut self, ids: &[NodeId], library: &Library) -> Option<()> {
        let (mut changes, mut unplaced, mut tracks) = (GroundChanges::default(), Unplaced::new(), Vec::new());
        let mut total: f64 = self.tracks.iter().map(PlacedTrack::groove_length).sum();
        for &id in ids {
            match &self.nodes[id].node.clone().kind {
                Kind::Trail(trail) => {
                    let index = self.trails.binary_search_by_key(&id, |trail| trail.node).ok()?;
                    let inputs = self.inputs(id, trail, library);
                    unplaced.extend(self.remeasure(index, inputs, &mut changes));
                }
                Kind::Track(track) => {
                    let index = self.tracks.binary_search_by_key(&id, |track| track.node).ok()?;
                    let measured = self.measure_track(id, track);
                    total += measured.groove_length() - self.tracks[index].groove_length();
                    tracks.push((index, measured));
                }
                Kind::Group | Kind::Object(_) | Kind::Hole(_) | Kind::Portal(_) | Kind::Camera(_) => {}
            }
        }
        self.place_trails(unplaced);
        for (index, mut placed) in tracks {
            if past_limit(&placed, total).is_some() {
                return None;
            }
            place_track(&mut placed, Some(&mut self.tracks[index]), &mut changes);
            self.nodes[placed.node].bounds = placed.bounds;
            self.tracks[index] = placed;
        }
        Some(())
    }

    fn inputs(&mut self, id: NodeId, trail: &Trail, library: &Library) -> Inputs {
        let Placed { room, world_from_node, .. } = self.nodes[id];
        let ground = self.rooms[room].ground_on(trail.on.as_deref(), &self.nodes, &self.pieces);
        let cutters = [trail.prefab.as_str(), trail.hind_prefab()].map(|name| self.cutter(name, library)?.ok());
        let soils = self.soils_of_feet(&cutters, &ground, trail.medium.as_deref(), trail.tint);
        Inputs { trail: trail.clone(), world_from_node, ground, cutters, soils }
    }

    pub(super) fn soils_of_feet(
        &self,
        cutters: &[Option<Arc<Cutter>>; 2],
        ground: &Solids,
        medium: Option<&str>,
        tint: Option<Tint>,
    ) -> Soils {
        // No medium acts on a mesh, so it leaves its holes on any ground.
        let are_meshes = cutters.iter().flatten().all(|cutter| matches!(cutter.form, Form::Classic(_)));
        let medium = medium.filter(|name| !(are_meshes && self.scene.follows_ground(name)));
        Soils::new(&self.scene, ground, medium, tint, |medium, tint| {
            cutters.each_ref().map(|cutter| Imprint::of_foot(cutter.as_ref()?, medium, tint))
        })
    }

    /// `None` if its prints still hold.
    fn remeasure(
        &mut self,
        index: usize,
        inputs: Inputs,
        changes: &mut GroundChanges,
    ) -> Option<(usize, Option<PlacedTrail>)> {
        let trail = &mut self.trails[index];
        if !changes.between(&trail.inputs.ground, &inputs.ground).iter().any(|&column| trail.feels(column)) {
            trail.inputs.ground = inputs.ground.clone();
        }
        if trail.is_made_from(&inputs) && trail.is_placed() {
            (trail.inputs, self.nodes[trail.node].bounds) = (inputs, trail.bounds);
            return None;
        }
        let measured = PlacedTrail::measure(trail.node, inputs, Some(trail));
        Some((index, Some(std::mem::replace(trail, measured))))
    }

    fn place_trails(&mut self, unplaced: Unplaced) {
        let total = self.trails.iter().fold(0, |sum: usize, trail| sum.saturating_add(trail.samples));
        if total > limits::SAMPLES {
            return self.refuse_trails(total);
        }
        let (mut rest, mut next) = (self.trails.iter_mut(), 0);
        let take = |(index, _): &(usize, _)| {
            let trail = rest.nth(index - std::mem::replace(&mut next, index + 1)).expect("they are in order");
            trail.inputs.ground.prepare_for_drops();
            trail
        };
        let trails = Vec::from_iter(unplaced.iter().map(take));
        trails.into_par_iter().zip(&unplaced).for_each(|(trail, (_, old))| trail.place(old.as_ref()));
        for trail in unplaced.iter().map(|(index, _)| &self.trails[*index]) {
            self.nodes[trail.node].bounds = trail.bounds;
        }
    }

    fn refuse_trails(&mut self, total: usize) {
        let Some(longest) = self.trails.iter().max_by_key(|trail| trail.samples) else { return };
        let message = format!(
            "its `spacing` gives {} samples, and the limit for a whole scene is {} (this one has {total})",
            longest.samples,
            limits::SAMPLES
        );
        self.build_problems.push(Culprit::Node(self.name(longest.node).to_owned()).error(message));
        for trail in &mut self.trails {
            for stretch in &mut trail.stretches {
                stretch.batches.clear();
            }
            (trail.bounds, trail.prints, self.nodes[trail.node].bounds) = (Bounds::EMPTY, 0, Bounds::EMPTY);
        }
    }

    fn measure_track(&mut self, id: NodeId, track: &Track) -> PlacedTrack {
        let Placed { room, world_from_node, .. } = self.nodes[id];
        let ground = self.rooms[room].ground_on(track.on.as_deref(), &self.nodes, &self.pieces);
        let soils = Soils::new(&self.scene, &ground, Some(&track.medium), track.tint, |medium, tint| {
            [medium.map(|medium| Imprint::of_track(track, medium, tint)), None]
        });
        PlacedTrack::measure(id, track, world_from_node, ground, soils)
    }
}

fn past_limit(track: &PlacedTrack, all_grooves: f64) -> Option<String> {
    let limited = [
        ("it is", track.length(), limits::TRACK_LENGTH),
        ("with it the scene's grooves are", all_grooves, limits::GROOVE_LENGTH),
    ];
    let (what, length, limit) = limited.into_iter().find(|(_, length, limit)| length > limit)?;
    Some(format!("{what} {length:.0} m long, and the limit is {limit} m"))
}

fn place_track(track: &mut PlacedTrack, old: Option<&mut PlacedTrack>, changes: &mut GroundChanges) {
    match old.filter(|old| old.is_like(track) && !old.marks.is_empty()) {
        Some(old) if !changes.between(&old.ground, &track.ground).iter().any(|&column| track.feels(column)) => {
            (track.grooves, track.marks) = (std::mem::take(&mut old.grooves), std::mem::take(&mut old.marks));
            (track.missed, track.bounds) = (old.missed, old.bounds);
        }
        _ => track.place(),
    }
}
