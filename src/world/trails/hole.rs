//! A single print, placed by its own node.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::prints::Instance;
use crate::geometry::Bounds;
use crate::scene::{Foot, Hole, Medium};
use crate::world::feet::{Cutter, Imprint, Wear};
use crate::world::ground::NodeId;
use crate::world::relief::{Mark, Marks};

pub struct PlacedHole {
    pub node: NodeId,
    pub cutter: Arc<Cutter>,
    /// The node's transform, mirrored for a left foot.
    pub world_from_prefab: DAffine3,
    /// `None` for a soft print.
    pub instance: Option<Instance>,
    pub imprint: Option<Arc<Imprint>>,
    pub wear: Wear,
    pub marks: Option<Arc<Marks>>,
}

impl PlacedHole {
    pub fn new(
        node: NodeId,
        hole: &Hole,
        world_from_node: DAffine3,
        cutter: Arc<Cutter>,
        medium: Option<Medium>,
    ) -> Self {
        let mirror = DVec3::new(if hole.side == Foot::Left { -1.0 } else { 1.0 }, 1.0, 1.0);
        let world_from_prefab = world_from_node * DAffine3::from_scale(mirror);
        let imprint = Imprint::of_foot(&cutter, medium, hole.tint);
        let wear = Wear::at(0.0, (hole.age, None), imprint.as_ref().map_or((0.0, 0.0), |imprint| imprint.fade));
        let marks = imprint.as_ref().and_then(|imprint| {
            let mark = Mark::print(imprint, &world_from_prefab, (1.0, 1.0), wear, hole.seed.wrapping_mul(8))?;
            Marks::new(imprint, vec![mark])
        });
        let is_hard = imprint.as_ref().is_none_or(|imprint| !imprint.is_soft);
        let instance = is_hard.then(|| Instance::new(&world_from_prefab));
        Self { node, cutter, world_from_prefab, instance, imprint, wear, marks }
    }

    pub fn bounds(&self) -> Bounds {
        Instance::new(&self.world_from_prefab).bounds(self.cutter.bounds)
    }
}
