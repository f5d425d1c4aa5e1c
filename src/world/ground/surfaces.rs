//! A medium as the number that solids and their hits carry.

use crate::scene::Scene;

/// 0 for a name that is no medium.
pub fn surface_of(scene: &Scene, medium: &str) -> u32 {
    scene.medium_names().position(|name| name == medium).map_or(0, |place| place as u32 + 1)
}

pub fn medium_of_surface(scene: &Scene, surface: u32) -> Option<&str> {
    scene.medium_names().nth(surface.checked_sub(1)? as usize)
}
