//! What prints are pressed into. With `medium: "ground"` that differs from print to print.

use std::sync::Arc;

use crate::scene::{Color, Medium, STAIN, Scene, Tint};
use crate::world::feet::Imprint;
use crate::world::ground::{Solids, medium_of_surface};

/// The share of the first stain that a foot or a wheel leaves.
const FIRST_STAIN: f64 = 0.9;

/// One medium, as one trail, track or hole marks it.
#[derive(Clone)]
pub struct Soil {
    /// `None` for hard prints.
    pub medium: Option<String>,
    pub tint: Option<Color>,
    /// For the front and the hind feet; `None` for hard prints with no tint. A track has only the first.
    pub imprints: [Option<Arc<Imprint>>; 2],
    /// The ground that has this medium, or that it is carried out of.
    surface: u32,
}

/// One soil; or for each medium that the ground has, itself and then its stain.
#[derive(Clone)]
pub struct Soils {
    pub list: Vec<Soil>,
    pub follows_ground: bool,
}

impl Soil {
    /// The tint's share at the start and at the end.
    pub fn fade(&self) -> (f64, f64) {
        self.imprints.iter().flatten().next().map_or((0.0, 0.0), |imprint| imprint.fade)
    }

    fn key(&self) -> (Option<&str>, u32, [Option<u64>; 2]) {
        let imprints = self.imprints.each_ref().map(|imprint| Some(imprint.as_ref()?.key));
        (self.medium.as_deref(), self.surface, imprints)
    }
}

impl PartialEq for Soils {
    fn eq(&self, other: &Self) -> bool {
        self.follows_ground == other.follows_ground
            && self.list.iter().map(Soil::key).eq(other.list.iter().map(Soil::key))
    }
}

impl Soils {
    pub fn new(
        scene: &Scene,
        ground: &Solids,
        medium: Option<&str>,
        tint: Option<Tint>,
        imprints: impl Fn(Option<Medium>, Option<Tint>) -> [Option<Arc<Imprint>>; 2],
    ) -> Self {
        let soil = |name: Option<&str>, tint: Option<Tint>, surface: u32| {
            let medium = name.and_then(|name| scene.medium(name));
            let color = tint.or(medium.and_then(|medium| medium.tint)).map(|tint| tint.color);
            Soil { medium: name.map(str::to_owned), tint: color, imprints: imprints(medium, tint), surface }
        };
        if !medium.is_some_and(|name| scene.follows_ground(name)) {
            return Self { list: vec![soil(medium, tint, 0)], follows_ground: false };
        }
        let both = |&surface: &u32| {
            let name = medium_of_surface(scene, surface)?;
            let carried = Tint::new(scene.medium(name)?.carried);
            Some([soil(Some(name), tint, surface), soil(Some(STAIN), Some(carried), surface)])
        };
        Self { list: ground.surfaces().iter().filter_map(both).flatten().collect(), follows_ground: true }
    }

    /// The place of the one that ground with that surface takes.
    pub fn on(&self, surface: u32) -> Option<usize> {
        if self.follows_ground { self.list.iter().position(|soil| soil.surface == surface) } else { Some(0) }
    }

    pub fn imprints(&self) -> impl Iterator<Item = &Arc<Imprint>> {
        self.list.iter().flat_map(|soil| soil.imprints.iter().flatten())
    }
}

/// What sticks to feet or to a wheel on their way.
pub struct Load {
    /// How far it lasts, in steps or in metres.
    carry: f64,
    /// The soil that it is from, and where that was left.
    from: Option<(usize, f64)>,
}

impl Load {
    pub fn new(carry: f64) -> Self {
        Self { carry, from: None }
    }

    pub fn take_up(&mut self, soil: usize, at: f64) {
        self.from = Some((soil, at));
    }

    /// The soil of its stain there, and the share that is left. `None` once it is gone.
    pub fn stain(&self, at: f64) -> Option<(usize, f32)> {
        let (soil, left_at) = self.from?;
        let share = FIRST_STAIN * (1.0 - (at - left_at).max(0.0) / self.carry);
        (share > 1e-6).then_some((soil + 1, share as f32))
    }
}
