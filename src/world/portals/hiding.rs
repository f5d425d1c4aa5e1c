//! The rule that decides, from a camera's position alone, what the portals hide.

use std::fmt;

use glam::DVec3;

use super::portal::{PlacedPortal, Space};
use crate::geometry::cast::Hit;
use crate::scene::Cast;
use crate::world::ground::NodeId;

/// Casts stop this far short of a portal, so that the wall which holds it does not block it.
const CLEARANCE: f64 = 1e-3;

/// How a portal stands to a camera. It hides its nodes only while it is `Clear`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// The camera is not on its front side.
    Behind,
    /// The camera is beyond its `max_distance`.
    Far,
    /// Something on an occluder layer is in the way.
    Blocked,
    /// The camera has a clear view of its centre.
    Clear,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Behind => "behind",
            Self::Far => "far",
            Self::Blocked => "blocked",
            Self::Clear => "clear",
        })
    }
}

impl PlacedPortal {
    /// The state, if it takes no cast to tell.
    pub(super) fn out_of_reach(&self, camera: DVec3) -> Option<State> {
        let is_far = || self.portal.max_distance.is_some_and(|limit| camera.distance(self.centre()) > limit);
        if self.distance_in_front(camera) <= 0.0 { Some(State::Behind) } else { is_far().then_some(State::Far) }
    }

    /// The radius of the sphere, if one is cast, and where its way ends.
    pub(super) fn sphere_from(&self, camera: DVec3) -> Option<(f64, DVec3)> {
        let (Cast::Sphere { radius }, in_front) = (self.portal.cast, self.distance_in_front(camera)) else {
            return None;
        };
        let way = in_front - radius - CLEARANCE;
        (way >= 0.0).then(|| (radius, camera.lerp(self.centre(), way / in_front)))
    }
}

impl Space<'_> {
    /// [`Self::verdict`]'s state alone, which is far quicker to find.
    pub fn state(&self, portal: &PlacedPortal, camera: DVec3) -> State {
        let room = &self.rooms[self.nodes[portal.node].room];
        let occludes = |solid: usize| self.occludes(portal, room.owners[solid].0);
        let stops = |(radius, end)| room.solids.stops_sphere(camera, end, radius, occludes);
        portal.out_of_reach(camera).unwrap_or_else(|| {
            let is_blocked = portal.sphere_from(camera).is_some_and(stops) || self.ray_hit(portal, camera).is_some();
            if is_blocked { State::Blocked } else { State::Clear }
        })
    }

    pub(super) fn ray_hit(&self, portal: &PlacedPortal, camera: DVec3) -> Option<(usize, Hit)> {
        let (room, distance) = (&self.rooms[self.nodes[portal.node].room], camera.distance(portal.centre()));
        let occludes = |solid: usize| self.occludes(portal, room.owners[solid].0);
        let direction = (portal.centre() - camera) / distance;
        (distance > CLEARANCE).then(|| room.solids.cast(camera, direction, distance - CLEARANCE, occludes))?
    }

    pub(super) fn occludes(&self, portal: &PlacedPortal, node: NodeId) -> bool {
        node != portal.node
            && portal.portal.occluders.iter().any(|layer| **layer == *self.nodes[node].layer)
            && !portal.hides.iter().any(|family| family.contains(&node))
    }

    pub(super) fn hidden_by<'a>(&self, portals: impl Iterator<Item = &'a PlacedPortal>) -> Vec<bool> {
        let mut hidden = vec![false; self.nodes.len()];
        for family in portals.flat_map(|portal| &portal.hides) {
            hidden[family.clone()].fill(true);
        }
        hidden
    }
}
