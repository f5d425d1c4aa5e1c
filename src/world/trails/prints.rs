//! Prints, the samples that left none, and runs of both.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DMat3, DVec3, IVec3, Vec2, Vec3};

use crate::geometry::{Bounds, Revision, cell};
use crate::world::feet::Wear;
use crate::world::relief::Marks;

/// Which foot made a print.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// The prefab mirrored in X.
    Left,
    /// The prefab as it is.
    Right,
    /// The prefab as it is, on the curve itself.
    Center,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Print {
    /// From the start of its stretch, like `step`, so that a print does not change with what lies before a pin.
    pub distance: f64,
    pub step: u32,
    pub side: Side,
    pub hind: bool,
    /// The second foot at a stop.
    pub beside: bool,
    pub position: DVec3,
    pub normal: Vec3,
    pub forward: Vec3,
    pub scale: f32,
    /// Multiplies the prefab's depth.
    pub depth: f32,
    /// Multiplies its height, and its depth once more.
    pub tallness: f32,
    /// How the ground rises, where the sole does not follow it.
    pub slope: Vec2,
    pub pace: f32,
    pub wear: Wear,
    /// A place in its trail's soils.
    pub soil: u32,
}

/// A hole as the GPU takes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    pub axes: [Vec3; 3],
    /// From `cell`.
    pub position: Vec3,
    pub depth: f32,
    pub cell: IVec3,
}

impl Instance {
    pub fn new(world_from_prefab: &DAffine3) -> Self {
        let DMat3 { x_axis, y_axis, z_axis } = world_from_prefab.matrix3;
        let (cell, position) = cell::split(world_from_prefab.translation);
        Self { axes: [x_axis, y_axis, z_axis].map(|axis| axis.as_vec3()), position, cell, depth: 1.0 }
    }

    pub fn world_from_prefab(&self) -> DAffine3 {
        let [x, y, z] = self.axes.map(|axis| axis.as_dvec3());
        DAffine3::from_cols(x, y, z, cell::joined(self.cell, self.position))
    }

    pub fn bounds(&self, prefab: Bounds) -> Bounds {
        Bounds { min: prefab.min.with_y(prefab.min.y * f64::from(self.depth)), ..prefab }
            .transformed(&self.world_from_prefab())
    }
}

impl Print {
    /// Without `depth`, and with the position in full precision.
    pub fn world_from_prefab(&self) -> DAffine3 {
        DAffine3 { translation: self.position, ..self.instance().world_from_prefab() }
    }

    #[inline]
    pub fn instance(&self) -> Instance {
        let right = self.forward.cross(self.normal) * if self.side == Side::Left { -1.0 } else { 1.0 };
        let (cell, position) = cell::split(self.position);
        Instance {
            axes: [right, self.normal * self.tallness, -self.forward].map(|axis| axis * self.scale),
            position,
            cell,
            depth: self.depth,
        }
    }
}

/// A sample with no print.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Miss {
    pub distance: f64,
    pub step: u32,
    pub hind: bool,
    pub beside: bool,
    pub position: DVec3,
    pub reason: MissReason,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissReason {
    NoGround,
    TooSteep {
        degrees: f64,
    },
    /// On purpose.
    Skipped,
}

/// A run of samples: the unit of reuse, of threads, of culling and of upload.
pub struct Batch {
    pub revision: Revision,
    pub prints: Vec<Print>,
    /// The hard prints of the front feet, then of the hind feet.
    pub instances: [Vec<Instance>; 2],
    /// Their reliefs, by soil and foot.
    pub marks: Vec<Arc<Marks>>,
    pub misses: Vec<Miss>,
    pub bounds: Bounds,
    /// The largest `scale` of its prints.
    pub scale: f32,
    /// A heading was borrowed from elsewhere on the curve, so any edit may change it.
    pub(super) borrows_heading: bool,
    /// How many of its prints are deeper than their ground is thick. Only warnings ask.
    pub(super) too_deep: OnceLock<usize>,
}

impl Batch {
    pub const SAMPLES: usize = 128;
}
