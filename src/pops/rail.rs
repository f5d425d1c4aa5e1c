//! The pops along a camera's rail.

use glam::UVec2;
use image::RgbImage;

use super::meter::PopMeter;
use crate::progress::Progress;
use crate::render::Renderer;
use crate::world::{Change, Rig, Viewpoint, World};
use crate::{Error, State};

#[derive(Clone)]
pub struct Pop {
    pub change: Change,
    pub portal: String,
    /// From 0 to 100.
    pub percent: f64,
    /// The objects that jump, each with its part of `percent`, the largest first. The rest is shadows, lines and prints.
    pub objects: Vec<(String, f64)>,
    /// With the portal's nodes, without them, and where those two differ.
    pub pictures: [RgbImage; 3],
}

/// On the plane itself no window is drawn, so a change is judged from its clear side.
pub(super) fn view_of(rig: &Rig, change: &Change) -> Viewpoint {
    rig.viewpoint(if change.to == State::Clear { change.time } else { change.time - 2e-5 })
}

/// A pop for each of `changes` that hides or shows something.
pub fn find_pops(
    renderer: &mut Renderer,
    world: &World,
    rig: &Rig,
    changes: &[Change],
    size: UVec2,
    progress: &Progress,
) -> Result<Vec<Pop>, Error> {
    let mut meter = PopMeter::new(renderer, size);
    let switches: Vec<_> = changes.iter().filter(|change| change.switches_hiding()).collect();
    let pop = |(index, &change): (usize, &&Change)| {
        progress.reach(index as f64 / switches.len() as f64)?;
        let (jump, share) =
            (meter.jump(world, change.portal, view_of(rig, change))?, world.space().abruptness(rig, change, changes));
        Ok(Pop {
            change: *change,
            portal: world.name(world.portals[change.portal].node).to_owned(),
            percent: jump.percent * share,
            objects: jump.nodes.iter().map(|&(node, percent)| (world.name(node).to_owned(), percent * share)).collect(),
            pictures: jump.pictures,
        })
    };
    switches.iter().enumerate().map(pop).collect()
}
