//! What all the portals do for a camera at one place, and why.

use std::collections::BTreeSet;

use glam::DVec3;

use super::hiding::State;
use super::portal::{PlacedPortal, Space};
use crate::world::ground::NodeId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    pub state: State,
    pub blocker: Option<Blocker>,
    /// The radius of the sphere, if one was cast, and where its centre stopped.
    pub sphere: Option<(f64, DVec3)>,
    /// Of what it hides, if it has a `blend`.
    pub opacity: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocker {
    pub node: NodeId,
    pub point: DVec3,
}

/// What the portals do for a camera at one place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight {
    /// One for each of [`Space::portals`]; `None` for an invisible portal, which does nothing.
    pub verdicts: Vec<Option<Verdict>>,
    /// One for each of [`Space::nodes`].
    pub hidden: Vec<bool>,
}

impl Space<'_> {
    pub fn verdict(&self, portal: &PlacedPortal, camera: DVec3) -> Verdict {
        let opacity = (portal.portal.blend > 0.0).then(|| self.opacity(portal, camera));
        if let Some(state) = portal.out_of_reach(camera) {
            return Verdict { state, blocker: None, sphere: None, opacity };
        }
        let room = &self.rooms[self.nodes[portal.node].room];
        let (mut touched, mut sphere) = (self.ray_hit(portal, camera), None);
        if let Some((radius, end)) = portal.sphere_from(camera) {
            let swept = room.solids.sweep(camera, end, radius, |solid| self.occludes(portal, room.owners[solid].0));
            sphere = Some((radius, swept.map_or(end, |(_, hit)| camera.lerp(end, hit.along))));
            touched = touched.or(swept);
        }
        let blocker = touched.map(|(solid, hit)| Blocker { node: room.owners[solid].0, point: hit.point });
        Verdict { state: if blocker.is_some() { State::Blocked } else { State::Clear }, blocker, sphere, opacity }
    }

    pub fn sight(&self, camera: DVec3) -> Sight {
        let verdict = |portal: &PlacedPortal| self.nodes[portal.node].visible.then(|| self.verdict(portal, camera));
        let mut sight = Sight { verdicts: self.portals.iter().map(verdict).collect(), hidden: Vec::new() };
        sight.hidden = self.hidden_by(self.clear_portals(&sight));
        sight
    }

    /// One for each portal, with no more casts.
    pub fn opacities_in(&self, sight: &Sight) -> Vec<f64> {
        let opacity = |(portal, verdict): (&PlacedPortal, &Option<Verdict>)| {
            let verdict = verdict.filter(|_| !portal.hides.is_empty());
            verdict.map_or(1.0, |verdict| verdict.opacity.unwrap_or((verdict.state != State::Clear).into()))
        };
        self.portals.iter().zip(&sight.verdicts).map(opacity).collect()
    }

    fn clear_portals(&self, sight: &Sight) -> impl Iterator<Item = &PlacedPortal> {
        let is_clear = |verdict: &Option<Verdict>| verdict.is_some_and(|verdict| verdict.state == State::Clear);
        self.portals.iter().zip(&sight.verdicts).filter(move |(_, verdict)| is_clear(verdict)).map(|(portal, _)| portal)
    }

    /// The `hides` names in force, sorted.
    pub fn hidden_names(&self, sight: &Sight) -> Vec<String> {
        let names: BTreeSet<_> = self.clear_portals(sight).flat_map(|portal| &portal.portal.hides).collect();
        names.into_iter().cloned().collect()
    }

    /// A verdict in words.
    pub fn explain(&self, portal: &PlacedPortal, verdict: &Verdict) -> String {
        let words = match (verdict.state, verdict.blocker) {
            (_, Some(Blocker { node, .. })) => {
                format!("blocked by {} (layer {})", self.name(node), self.nodes[node].layer)
            }
            (State::Behind, _) => "behind: the camera is not on its front side".to_owned(),
            (State::Far, _) => {
                format!("far: the camera is over {} m away", portal.portal.max_distance.unwrap_or_default())
            }
            _ if portal.portal.hides.is_empty() => "clear, with nothing to hide".to_owned(),
            _ => format!("clear: hiding {}", portal.portal.hides.join(", ")),
        };
        match verdict.opacity.filter(|&opacity| 0.0 < opacity && opacity < 1.0) {
            Some(opacity) => format!("{words} ({:.0}% dissolved)", 100.0 * (1.0 - opacity)),
            None => words,
        }
    }
}
