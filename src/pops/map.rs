//! The pop at each border of a coverage map, for a walker who crosses it facing the portal.

use std::f64::consts::PI;

use glam::{DVec3, UVec2};

use super::meter::PopMeter;
use crate::Error;
use crate::progress::Progress;
use crate::render::Renderer;
use crate::world::{CoverageMap, FRAME, Lens, Viewpoint, WALKING_SPEED, World};

/// Each costs two pictures.
const MOST_SAMPLES: usize = 80;
const SIZE: UVec2 = UVec2::new(192, 108);

/// Spread evenly as the portal sees them, since the pop changes faster near it.
fn samples(switches: &[DVec3], centre: DVec3) -> Vec<DVec3> {
    let (mut chosen, mut gaps) = (Vec::new(), vec![f64::MAX; switches.len()]);
    while let Some(widest) = (0..gaps.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]))
        && gaps[widest] > 0.05
        && chosen.len() < MOST_SAMPLES
    {
        chosen.push(switches[widest]);
        for (gap, eye) in gaps.iter_mut().zip(switches) {
            *gap = gap.min(eye.distance(switches[widest]) / (eye.distance(centre) + 2.0));
        }
    }
    // Neighbours share their shadow maps.
    chosen.sort_by_key(|eye| ((*eye - centre) / 4.0).round().as_ivec3().to_array());
    chosen
}

pub fn map_pops(
    renderer: &mut Renderer,
    world: &World,
    portal: usize,
    map: &mut CoverageMap,
    progress: &Progress,
) -> Result<(), Error> {
    let (mut meter, placed) = (PopMeter::new(renderer, SIZE), &world.portals[portal]);
    // The share of the blend's disc that a straight border sweeps in a frame, as it passes the middle.
    let abruptness = (2.0 * WALKING_SPEED * FRAME / (PI * placed.portal.blend)).min(1.0);
    let (eyes, mut measured) = (samples(&map.switches, placed.centre()), Vec::new());
    for &position in &eyes {
        progress.reach(measured.len() as f64 / eyes.len() as f64)?;
        // In the doorway, a walker looks through it and not down at its middle.
        let is_in_doorway = placed.distance_in_front(position) < 1.0 && placed.frames(position);
        let ahead = if is_in_doorway { -placed.normal() } else { placed.centre() - position };
        let orientation = Viewpoint::facing(ahead, DVec3::Y).unwrap_or_default();
        let viewpoint =
            Viewpoint { position, orientation, lens: Lens::Perspective { fov: 50.0 }, near: 0.05, room: map.room };
        measured.push((position, meter.jump(world, portal, viewpoint)?.percent * abruptness));
    }
    let between = |eye: &DVec3| {
        let weights =
            measured.iter().map(|(place, percent)| (place.distance_squared(*eye).max(1e-6).powi(-3), percent));
        let (total, sum) =
            weights.fold((0.0, 0.0), |(total, sum), (weight, percent)| (total + weight, sum + weight * percent));
        (sum / total) as f32
    };
    let pops: Vec<f32> = map.switches.iter().map(between).collect();
    for storey in map.cells.as_flattened_mut().iter_mut().flatten() {
        storey.pop = storey.switch.map(|switch| pops[switch as usize]);
    }
    map.worst_pop = measured.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    Ok(())
}
