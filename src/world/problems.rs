//! Things in a valid scene that are probably not meant.

use super::ground::Piece;
use super::state::World;
use super::trails::warnings;
use crate::geometry::cast::Solid;
use crate::scene::{self, Culprit, Kind, Problem, suggestion};

impl World {
    /// Errors first, then warnings.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = scene::validate(&self.scene);
        problems.extend_from_slice(&self.build_problems);
        problems.extend_from_slice(&self.stale_levels);
        let mut warn = |node, messages: Vec<String>| {
            problems.extend(messages.iter().map(|message| Culprit::Node(self.name(node).to_owned()).warning(message)));
        };
        let hidden = Vec::from_iter(self.pieces.iter().filter(|piece| piece.ground && !self.nodes[piece.node].visible));
        for trail in &self.trails {
            warn(trail.node, warnings::of_trail(trail, &self.hidden_ground(trail.node, &hidden)));
        }
        for track in &self.tracks {
            warn(track.node, warnings::of_track(track, &self.hidden_ground(track.node, &hidden)));
        }
        for portal in &self.portals {
            warn(portal.node, self.space().warnings(portal, &self.scene));
        }
        for node in 0..self.nodes.len() {
            warn(node, self.material_warnings(node));
            warn(node, Vec::from_iter(self.part_warning(node)));
        }
        for hole in &self.holes {
            let placed = &self.nodes[hole.node];
            warn(hole.node, warnings::of_hole(hole, placed.node.kind.medium(), &self.rooms[placed.room].ground));
        }
        problems.sort_by_key(|problem| problem.severity);
        problems
    }

    /// The ground that a path would land on if it were shown, each piece with its object's name.
    fn hidden_ground<'a>(&'a self, path: usize, hidden: &[&'a Piece]) -> Vec<(&'a str, &'a Solid)> {
        let layers = self.nodes[path].node.kind.named_layers();
        let counts = |piece: &&&Piece| {
            let placed = &self.nodes[piece.node];
            let is_on_layer = layers.is_empty() || layers.iter().any(|layer| **layer == *placed.layer);
            is_on_layer && placed.room == self.nodes[path].room
        };
        hidden.iter().filter(counts).map(|piece| (self.name(piece.node), &piece.solid)).collect()
    }

    fn material_warnings(&self, node: usize) -> Vec<String> {
        let Kind::Object(object) = &self.nodes[node].node.kind else { return Vec::new() };
        let materials = || self.pieces[self.nodes[node].pieces.clone()].iter().map(|piece| &piece.material);
        let mut warnings = Vec::new();
        if materials().next().is_none() || self.nodes[node].is_placeholder {
            return warnings;
        }
        if object.material.ink.is_some() && materials().all(|material| material.color_map.is_none()) {
            warnings.push("its `ink` has no texture to work on".to_owned());
        }
        let named =
            object.inks.keys().map(|name| ("inks", name)).chain(object.surfaces.keys().map(|name| ("surfaces", name)));
        for (field, name) in named.filter(|(_, name)| materials().all(|material| material.name != **name)) {
            let hint = suggestion(name, materials().map(|material| material.name.as_str()));
            warnings.push(format!("`{field}`: it has no material \"{name}\"{hint}"));
        }
        warnings
    }
}
