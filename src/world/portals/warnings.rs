//! Things about a portal that are probably not meant.

use glam::DVec3;

use super::hiding::State;
use super::portal::{PlacedPortal, Space};
use crate::scene::{Scene, suggestion};

impl Space<'_> {
    pub fn warnings(&self, portal: &PlacedPortal, scene: &Scene) -> Vec<String> {
        let mut warnings = Vec::new();
        if portal.portal.hides.is_empty() && portal.link.is_none() {
            warnings.push("this portal hides nothing".to_owned());
        }
        let room = &self.rooms[self.nodes[portal.node].room];
        for layer in &portal.portal.occluders {
            if !room.owners.iter().any(|&(node, _)| node != portal.node && *self.nodes[node].layer == **layer) {
                let hint = suggestion(layer, scene.known_layers().into_iter().filter(|known| known != layer));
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
