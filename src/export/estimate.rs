//! What an export's prints and tracks would add to a level, found in a small part of the export's time.

use std::collections::HashMap;

use super::carve::{triangles_of_hole, triangles_of_marks};
use super::decals::Plan;
use super::holes::{Hole, holes_of};
use super::marks::{MarkList, shown_marks};
use super::options::{Holes, Options, Target};
use super::ways::{Way, Ways};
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
    let options = match format {
        Format::Baked => {
            let texels = if options.holes == Holes::Decals { Plan::of_cells(world, options)?.texels() } else { 0.0 };
            return Ok(Estimate { triangles: 0.0, bytes: holes.len() as f64 * BAKED_PRINT + 1.5 * texels * TEXEL });
        }
        Format::Gltf => options,
        Format::Godot => Options { target: Target::Godot, ..options },
    };
    let ways = Ways::new(world, options);
    let triangles = |way: Way| {
        let marks = shown_marks(world, ways, |its| its == way);
        let of_room = |room: usize| {
            let here = marks.iter().filter(|(node, marks)| marks.imprint.is_soft && world.nodes[*node].room == room);
            triangles_of_marks(&world.relief(here.map(|(node, marks)| (*node, marks))), options.tolerance / 1000.0)
        };
        let is_meant = |hole: &&Hole| !hole.is_soft() && world.nodes[hole.node].visible && ways.of_hole(hole) == way;
        hard_triangles(holes.iter().filter(is_meant)) + (0..world.rooms.len()).map(of_room).sum::<f64>()
    };
    let (carved, plan) = (triangles(Way::Carved), Plan::new(world, options)?);
    let decals = plan.triangle_count() as f64;
    let mut sum = Estimate {
        triangles: carved + decals,
        bytes: carved * CARVED_TRIANGLE + decals * DECAL_TRIANGLE + plan.texels() * TEXEL,
    };
    if options.holes == Holes::Stencil {
        sum.triangles += STENCIL_STAGES * triangles(Way::Stencil);
        sum.bytes += holes.len() as f64 * if options.instanced { INSTANCE } else { STENCIL_NODE };
    }
    sum.bytes += MarkList::new(world, options, Way::Live).marks.len() as f64 * LIVE_MARK;
    Ok(sum)
}
