//! What an export's prints and tracks would add to a level, found in a small part of the export's time.

use std::collections::HashMap;

use super::carve::{triangles_of_hole, triangles_of_marks};
use super::decals::Plan;
use super::holes::{Hole, holes_of};
use super::options::{Holes, Options};
use crate::Error;
use crate::world::World;

/// Typical bytes of each.
const CARVED_TRIANGLE: f64 = 40.0;
const DECAL_TRIANGLE: f64 = 115.0;
const TEXEL: f64 = 2.5;
const STENCIL_NODE: f64 = 220.0;
const INSTANCE: f64 = 40.0;
const LIVE_MARK: f64 = 45.0;
const BAKED_PRINT: f64 = 330.0;
/// A stencil print's shell is drawn twice.
const STENCIL_STAGES: f64 = 1.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Godot,
    Gltf,
    Baked,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub triangles: f64,
    pub bytes: f64,
}

fn hard_triangles<'a>(holes: impl Iterator<Item = &'a Hole<'a>>) -> f64 {
    let mut known = HashMap::new();
    holes.map(|hole| *known.entry(hole.cutter.revision).or_insert_with(|| triangles_of_hole(hole.cutter)) as f64).sum()
}

pub fn estimate(world: &World, format: Format, options: Options) -> Result<Estimate, Error> {
    let holes = holes_of(world);
    let options = match (format, options.holes) {
        (Format::Baked, _) => {
            let texels = if options.holes == Holes::Decals { Plan::of_cells(world, options)?.texels() } else { 0.0 };
            return Ok(Estimate { triangles: 0.0, bytes: holes.len() as f64 * BAKED_PRINT + 1.5 * texels * TEXEL });
        }
        (Format::Gltf, Holes::Auto) => Options { holes: Holes::Carved, ..options },
        (Format::Godot | Format::Gltf, _) => options,
    };
    // The triangles of what is carved, or of all else.
    let triangles = |is_carved: bool| {
        let is_meant = |node: usize, is_soft| {
            world.nodes[node].visible && options.carves(&world.nodes[node].node.kind, is_soft) == is_carved
        };
        let of_room = |room: usize| {
            let marks = world.marks().filter(|(node, marks)| {
                marks.imprint.is_soft && is_meant(*node, true) && world.nodes[*node].room == room
            });
            triangles_of_marks(&world.relief(marks), options.tolerance / 1000.0)
        };
        let hard = hard_triangles(holes.iter().filter(|hole| !hole.is_soft() && is_meant(hole.node, false)));
        hard + (0..world.rooms.len()).map(of_room).sum::<f64>()
    };
    let (carved, plan) = (triangles(true), Plan::new(world, options)?);
    let decals = plan.triangle_count() as f64;
    let mut sum = Estimate {
        triangles: carved + decals,
        bytes: carved * CARVED_TRIANGLE + decals * DECAL_TRIANGLE + plan.texels() * TEXEL,
    };
    if options.holes == Holes::Stencil {
        sum.triangles += STENCIL_STAGES * triangles(false);
        sum.bytes += holes.len() as f64 * if options.instanced { INSTANCE } else { STENCIL_NODE };
    }
    let soft: usize = world.marks().filter(|(_, marks)| marks.imprint.is_soft).map(|(_, marks)| marks.list.len()).sum();
    let hard = holes.iter().filter(|hole| !hole.is_soft()).count();
    sum.bytes +=
        (soft * usize::from(options.is_live(true)) + hard * usize::from(options.is_live(false))) as f64 * LIVE_MARK;
    Ok(sum)
}
