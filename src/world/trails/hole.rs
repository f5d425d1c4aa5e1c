//! A single print, placed by its own node.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::prints::Instance;
use super::soils::{Soil, Soils};
use crate::geometry::Bounds;
use crate::scene::{Foot, Hole};
use crate::world::feet::{Cutter, Imprint, Wear};
use crate::world::ground::{NodeId, Solids};
use crate::world::relief::{Mark, Marks};

pub struct PlacedHole {
    pub node: NodeId,
    pub cutter: Arc<Cutter>,
    /// The node's transform, mirrored for a left foot.
    pub world_from_prefab: DAffine3,
    /// `None` for a soft print.
    pub instance: Option<Instance>,
    /// `None` where it follows ground that has no medium, and so leaves no print.
    pub soil: Option<Soil>,
    pub wear: Wear,
    pub marks: Option<Arc<Marks>>,
}

impl PlacedHole {
    pub fn new(
        node: NodeId,
        hole: &Hole,
        world_from_node: DAffine3,
        cutter: Arc<Cutter>,
        soils: &Soils,
        ground: &Solids,
    ) -> Self {
        let mirror = DVec3::new(if hole.side == Foot::Left { -1.0 } else { 1.0 }, 1.0, 1.0);
        let world_from_prefab = world_from_node * DAffine3::from_scale(mirror);
        let reach = cutter.prefab.height.max(0.005) * world_from_node.matrix3.y_axis.length();
        let under = || ground.cast_down(world_from_node.translation + DVec3::Y * reach, 2.0 * reach);
        let surface = soils.follows_ground.then(under).flatten().map_or(0, |hit| hit.surface);
        let soil = soils.on(surface).map(|place| soils.list[place].clone());
        let imprint = soil.as_ref().and_then(|soil| soil.imprints[0].as_ref());
        let wear = Wear::at(0.0, (hole.age, None), soil.as_ref().map_or((0.0, 0.0), Soil::fade));
        let marks = imprint.and_then(|imprint| {
            let mark = Mark::print(imprint, &world_from_prefab, (1.0, 1.0), wear, hole.seed.wrapping_mul(8))?;
            Marks::lists(imprint, &[mark]).pop()
        });
        let is_hard = soil.is_some() && imprint.is_none_or(|imprint| !imprint.is_soft);
        let instance = is_hard.then(|| Instance::new(&world_from_prefab));
        Self { node, cutter, world_from_prefab, instance, soil, wear, marks }
    }

    pub fn imprint(&self) -> Option<&Arc<Imprint>> {
        self.soil.as_ref()?.imprints[0].as_ref()
    }

    pub fn bounds(&self) -> Bounds {
        Instance::new(&self.world_from_prefab).bounds(self.cutter.bounds)
    }
}
