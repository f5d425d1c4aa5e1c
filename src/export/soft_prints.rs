//! A soft print as the meshes of a stencil export: its press below a flat sole, and its rim.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles, Vec4};

use super::carve::Refiner;
use crate::geometry::{MeshData, Outline, Prism, Ring};
use crate::world::relief::{Mark, Marks, Relief};
use crate::world::{Imprint, Wear};

/// In metres. Ground that sinks less than this counts as level, and what lies on the ground is lifted by it.
const SKIN: f32 = 0.0005;
/// A stain has no height of its own to keep it clear of the floor.
const STAIN_LIFT: f32 = 0.001;
const STEPS: f32 = 4.0;

#[derive(Default)]
pub struct SoftPrint {
    pub reveal: MeshData,
    pub interior: MeshData,
    pub rim: MeshData,
    /// Its rim is then a film, with its share in the alpha of its colours.
    pub is_flat: bool,
}

/// So that prints of about one age and tint share a mesh. A faint tint does not vanish.
pub fn in_steps(Wear { age, tint }: Wear) -> Wear {
    let stepped = |share: f32| (share * STEPS).round() / STEPS;
    Wear { age: stepped(age), tint: stepped(tint).max(if tint > 0.02 { 0.1 } else { 0.0 }) }
}

/// The nearest power of two on each axis, so that prints of about one size share a mesh too.
pub fn scale_in_steps(world_from_prefab: &DAffine3) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| world_from_prefab.matrix3.col(axis).length().log2().round().exp2()))
}

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    color: Vec4,
    shows: bool,
}

#[derive(Default)]
struct Builder {
    mesh: MeshData,
    numbers: HashMap<[u32; 3], u32>,
}

impl Builder {
    /// The part of a triangle on one side of the ground's plane, if any of that shows.
    fn add(&mut self, corners: [Corner; 3], is_below: bool) {
        let is_kept = |corner: &Corner| (corner.position.y < 0.0) == is_below;
        if !corners.iter().any(|corner| is_kept(corner) && (is_below || corner.shows)) {
            return;
        }
        let mut polygon = Vec::new();
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
            polygon.extend(is_kept(&from).then_some(from));
            if is_kept(&from) != is_kept(&to) {
                let (low, high) = if from.position.y < 0.0 { (from, to) } else { (to, from) };
                let share = low.position.y / (low.position.y - high.position.y);
                let position = low.position.lerp(high.position, share).with_y(0.0);
                polygon.push(Corner {
                    position,
                    normal: low.normal.lerp(high.normal, share),
                    color: low.color.lerp(high.color, share),
                    ..low
                });
            }
        }
        let number = |corner: Corner| {
            *self.numbers.entry(corner.position.to_array().map(f32::to_bits)).or_insert_with(|| {
                self.mesh.positions.push(corner.position);
                self.mesh.normals.push(corner.normal);
                self.mesh.colors.push(corner.color);
                self.mesh.positions.len() as u32 - 1
            })
        };
        let numbers: Vec<u32> = polygon.into_iter().map(number).collect();
        self.mesh.triangles.extend((2..numbers.len()).map(|last| [numbers[0], numbers[last - 1], numbers[last]]));
    }
}

impl SoftPrint {
    /// A right foot on level ground of that colour, which is in its vertices. It is in the prefab's own units, and has
    /// the detail that it needs when it is `scale` times as large. `tolerance` is in metres.
    pub fn new(imprint: &Arc<Imprint>, wear: Wear, scale: DVec3, ground: Vec3, tolerance: f64) -> Self {
        let Self { reveal, interior, rim, is_flat } = Self::in_metres(imprint, wear, scale, ground, tolerance);
        let [reveal, interior, rim] = [reveal, interior, rim].map(|mesh| {
            let mut unscaled = MeshData { colors: mesh.colors.clone(), ..MeshData::default() };
            unscaled.append(&mesh, &DAffine3::from_scale(scale.recip()));
            unscaled
        });
        Self { reveal, interior, rim, is_flat }
    }

    fn in_metres(imprint: &Arc<Imprint>, wear: Wear, scale: DVec3, ground: Vec3, tolerance: f64) -> Self {
        let mark = Mark::print(imprint, &DAffine3::from_scale(scale), (1.0, 1.0), wear, 0);
        let Some(marks) = Marks::lists(imprint, mark.as_slice()).pop() else { return Self::default() };
        let (relief, is_flat) = (Relief::new([("", &*marks)]), imprint.depth == 0.0);
        let (min, size) = (marks.bounds.min.with_y(0.0) - DVec3::new(0.01, 0.0, 0.01), marks.bounds.size() + 0.02);
        let around = [min, min + DVec3::Z * 2.0 * size.z, min + DVec3::X * 2.0 * size.x];
        let refined = Refiner::new(&relief, tolerance).triangle(around, || true);
        let corners = Vec::from_iter(refined.points.iter().map(|point| {
            let (sample, share) = (point.sample, point.sample.cover().max_element());
            let film = (sample.paint() / share.max(1e-3)).min(Vec3::ONE).extend(share);
            Corner {
                position: point.ground.as_vec3().with_y(if is_flat { STAIN_LIFT } else { sample.height + SKIN }),
                normal: point.normal(Vec3::Y),
                color: if is_flat { film } else { sample.painted(ground).extend(1.0) },
                shows: sample.height > SKIN || share > if is_flat { 0.0 } else { 0.15 },
            }
        }));
        let (mut interior, mut rim) = (Builder::default(), Builder::default());
        for triangle in refined.triangles.iter().map(|triangle| triangle.map(|corner| corners[corner as usize])) {
            interior.add(triangle, true);
            rim.add(triangle, false);
        }
        let (interior, mut reveal) = (interior.mesh, MeshData::default());
        let shadow = |triangle: u32| interior.corners(triangle).map(|corner| corner.xz().to_array()).to_vec();
        let opening = Outline::new(&(0..interior.triangles.len() as u32).map(shadow).collect::<Vec<Ring>>());
        reveal.append(&Prism::new(&opening.simplified(1e-4)).top, &DAffine3::from_translation(DVec3::NEG_Y));
        Self { reveal, interior, rim: rim.mesh, is_flat }
    }
}
