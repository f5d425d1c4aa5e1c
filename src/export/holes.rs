//! Every print and single hole of a world, as one list.

use std::sync::Arc;

use glam::DAffine3;

use crate::geometry::Bounds;
use crate::world::{Cutter, Imprint, NodeId, PlacedTrail, Print, Side, Wear, World};

/// One print or single hole.
pub struct Hole<'a> {
    pub node: NodeId,
    pub cutter: &'a Cutter,
    pub world_from_prefab: DAffine3,
    pub depth_scale: f64,
    pub is_left: bool,
    /// For a soft print, or a hard one with a tint.
    pub imprint: Option<&'a Arc<Imprint>>,
    pub wear: Wear,
}

impl<'a> Hole<'a> {
    pub fn of_print(trail: &'a PlacedTrail, print: &Print) -> Option<Self> {
        Some(Self {
            node: trail.node,
            cutter: trail.cutter(print.hind)?,
            world_from_prefab: print.world_from_prefab(),
            depth_scale: print.depth.into(),
            is_left: print.side == Side::Left,
            imprint: trail.inputs.imprint(print),
            wear: print.wear,
        })
    }

    /// Around the ground that it may cut.
    pub fn bounds(&self) -> Bounds {
        self.cutter.bounds.transformed(&self.world_from_prefab).grown(1e-3)
    }

    pub fn is_soft(&self) -> bool {
        self.imprint.is_some_and(|imprint| imprint.is_soft)
    }
}

pub fn holes_of(world: &World) -> Vec<Hole<'_>> {
    let prints =
        world.trails.iter().flat_map(|trail| trail.prints().filter_map(|(_, print)| Hole::of_print(trail, print)));
    let singles = world.holes.iter().filter(|hole| hole.soil.is_some()).map(|hole| Hole {
        node: hole.node,
        cutter: &hole.cutter,
        world_from_prefab: hole.world_from_prefab,
        depth_scale: 1.0,
        is_left: hole.world_from_prefab != world.nodes[hole.node].world_from_node,
        imprint: hole.imprint(),
        wear: hole.wear,
    });
    prints.chain(singles).filter(|hole| !hole.cutter.is_empty()).collect()
}

/// What multiplies the ground's colour that far down in a hole: the twin of `pressed` in `screen.wgsl`, less its
/// fade over the top few millimetres, which a wall's vertices could not follow.
pub fn pressed(sunk: f64) -> f32 {
    let rise = |over: f64| {
        let share = (sunk / over).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    (0.78 - 0.13 * rise(0.05) - 0.25 * rise(1.0)) as f32
}
