//! Things in a valid scene that are probably not meant.

use super::state::World;
use super::trails::warnings;
use crate::scene::{self, Culprit, Kind, Problem, suggestion};

impl World {
    /// Errors first, then warnings.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = scene::validate(&self.scene);
        problems.extend_from_slice(&self.build_problems);
        let mut warn = |node, messages: Vec<String>| {
            problems.extend(messages.iter().map(|message| Culprit::Node(self.name(node).to_owned()).warning(message)));
        };
        for trail in &self.trails {
            warn(trail.node, warnings::of_trail(trail));
        }
        for track in &self.tracks {
            warn(track.node, warnings::of_track(track));
        }
        for portal in &self.portals {
            warn(portal.node, self.space().warnings(portal, &self.scene));
        }
        for node in 0..self.nodes.len() {
            warn(node, self.material_warnings(node));
        }
        for hole in &self.holes {
            let placed = &self.nodes[hole.node];
            warn(hole.node, warnings::of_hole(hole, placed.node.kind.medium(), &self.rooms[placed.room].ground));
        }
        problems.sort_by_key(|problem| problem.severity);
        problems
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
