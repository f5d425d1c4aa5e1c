//! How far a portal's `blend` has dissolved what it hides.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::hiding::State;
use super::portal::{PlacedPortal, Space};
use crate::world::ground::RoomId;

/// How many places of the disc are asked. The three.js example and the Godot add-on ask the same ones.
const PLACES: u32 = 128;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Each fade costs a picture. Past this many, opacities are rounded to share them.
const MOST_FADES: usize = 7;

/// What is hidden once all portals of that opacity or less hide their nodes.
#[derive(Clone)]
pub struct Fade {
    pub opacity: f64,
    /// One for each of [`Space::nodes`].
    pub hidden: Vec<bool>,
}

impl Space<'_> {
    /// Of the nodes that the portal hides.
    pub fn opacity(&self, portal: &PlacedPortal, camera: DVec3) -> f64 {
        self.opacity_from(PLACES, portal, camera)
    }

    /// Asks that many places, on a spiral that covers the disc evenly.
    pub(super) fn opacity_from(&self, places: u32, portal: &PlacedPortal, camera: DVec3) -> f64 {
        let (blend, shows_from) = (portal.portal.blend, |place| self.state(portal, place) != State::Clear);
        if blend == 0.0 {
            return shows_from(camera).into();
        }
        let shows = |&index: &u32| {
            let reach = blend * ((f64::from(index) + 0.5) / f64::from(places)).sqrt();
            let offset = DVec2::from_angle(f64::from(index) * GOLDEN_ANGLE) * reach;
            shows_from(camera + DVec3::new(offset.x, 0.0, offset.y))
        };
        (0..places).into_par_iter().with_min_len(32).filter(shows).count() as f64 / f64::from(places)
    }

    /// One for each of [`Space::portals`].
    pub fn opacities(&self, camera: DVec3) -> Vec<f64> {
        let hides = |portal: &PlacedPortal| self.nodes[portal.node].visible && !portal.hides.is_empty();
        self.portals.iter().map(|portal| if hides(portal) { self.opacity(portal, camera) } else { 1.0 }).collect()
    }

    /// For a walker in a room, the portals around it keep what they had on their thresholds. By the rule they are all
    /// `behind`, and the shadows of what they hide would jump at the crossing.
    pub fn hold_thresholds(&self, room: RoomId, opacities: &mut [f64]) {
        for holder in self.holders(room).filter(|holder| !holder.hides.is_empty()) {
            if let Some(opacity) = opacities.get_mut(holder.contents - 1) {
                *opacity = self.opacity(holder, holder.centre() + holder.normal() * 1e-4);
            }
        }
    }

    /// What is wholly hidden, and a fade for each opacity in between, from the faintest up.
    pub fn fades(&self, opacities: &[f64]) -> (Vec<bool>, Vec<Fade>) {
        let mut steps: Vec<f64> = opacities.iter().copied().filter(|&opacity| 0.0 < opacity && opacity < 1.0).collect();
        steps.sort_by(f64::total_cmp);
        steps.dedup();
        if steps.len() > MOST_FADES {
            let parts = MOST_FADES as f64 + 1.0;
            return self.fades(&Vec::from_iter(opacities.iter().map(|opacity| (opacity * parts).round() / parts)));
        }
        let hidden_up_to = |most: f64| {
            let faint = self.portals.iter().zip(opacities).filter(|(_, opacity)| **opacity <= most);
            self.hidden_by(faint.map(|(portal, _)| portal))
        };
        (hidden_up_to(0.0), steps.into_iter().map(|opacity| Fade { opacity, hidden: hidden_up_to(opacity) }).collect())
    }
}
