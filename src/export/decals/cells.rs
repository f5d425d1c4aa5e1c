//! Marks that lie alone. Those that are nearly alike share a cell of the atlas.

use std::collections::HashMap;

use glam::{DMat2, DVec2, Vec2, Vec3Swizzles};

use super::drape::{Extent, Look};
use super::picture::{Picture, Subject};
use super::quad::Quad;
use crate::world::Imprint;
use crate::world::relief::{Mark, Pose, UNORDERED};

/// In metres. A groove's cell repeats after this, and every tread has a whole number of blocks in it.
pub const REPEAT: f32 = 2.0;
/// In metres, to which the longest piece of a groove is rounded up.
const PIECE_STEP: f32 = 0.5;
/// How many edges prints of one kind have among them.
const SEEDS: u32 = 3;
/// Of age and of tint. A groove needs more, or it would show bands.
const WEAR_STEPS: f32 = 10.0;
const GROOVE_WEAR_STEPS: f32 = 25.0;
/// In metres. A shorter foot gets smaller texels, so that a bird keeps its toes.
const SHORT: f64 = 0.3;
const LONGEST_SIDE: f64 = 1000.0;

/// A mark as its cell shows it, and where that lies on the ground.
#[derive(Clone, Copy)]
pub struct Lone {
    pose: Pose,
    /// In the cell's metres: all of it, and what this mark shows.
    whole: [DVec2; 2],
    pub part: [DVec2; 2],
    pub extent: Extent,
}

fn in_ratios(value: f32, ratio: f32) -> f32 {
    if value > 0.0 { ratio.powf(value.log(ratio).round()) } else { 0.0 }
}

fn in_steps(imprint: &Imprint, pose: &Pose) -> Pose {
    let steps = if imprint.field.is_some() { WEAR_STEPS } else { GROOVE_WEAR_STEPS };
    let stepped = |ends: Vec2| Vec2::splat((ends.element_sum() / 2.0 * steps).round() / steps);
    Pose {
        age: stepped(pose.age),
        tint: stepped(pose.tint),
        depth: imprint.depth * in_ratios(pose.depth / imprint.depth, 1.3),
        scale: in_ratios(pose.scale, 1.25),
        pace: (pose.pace * 3.0).round() / 3.0,
        seed: if pose.link == UNORDERED { 0 } else { pose.seed % SEEDS },
        ..Pose::default()
    }
}

impl Lone {
    pub fn new(imprint: &Imprint, mark: &Mark) -> Self {
        let pose = in_steps(imprint, &mark.pose);
        let (pose, whole, part, quad) =
            if imprint.field.is_some() { of_print(imprint, mark, pose) } else { of_groove(imprint, mark, pose) };
        let quad = Quad(quad.map(|offset| mark.origin.xz() + offset));
        let extent =
            Extent { quad, origin: mark.origin, slope: mark.pose.slope.as_dvec2(), reach: mark.pose.reach.into() };
        Self { pose, whole, part, extent }
    }

    fn picture(&self, group: usize, ground: Look, texel: f64) -> Picture {
        let extent = self.whole[1] - self.whole[0];
        let longest = extent.max_element();
        let texel = (texel * (longest / (2.0 * SHORT)).clamp(0.4, 1.0)).max(longest / LONGEST_SIDE);
        let size = (extent / texel).ceil().as_uvec2().max(glam::UVec2::ONE);
        Picture { subject: Subject::Cell { group, pose: self.pose, ground }, corner: self.whole[0], texel, size }
    }
}

type Layout = (Pose, [DVec2; 2], [DVec2; 2], [DVec2; 4]);

fn of_print(imprint: &Imprint, mark: &Mark, pose: Pose) -> Layout {
    let mut upright = *mark;
    upright.pose = Pose { axes: [Vec2::X, Vec2::Y].map(|axis| axis / pose.scale), ..pose };
    let [min, _, _, max] = upright.corners(imprint, 0.0).map(|corner| corner.as_dvec2());
    let [first, second] = mark.pose.axes.map(|axis| axis.as_dvec2());
    let to_ground = DMat2::from_cols(first, second).inverse() / f64::from(pose.scale);
    (upright.pose, [min, max], [min, max], Quad::between(min, max).0.map(|corner| to_ground * corner))
}

/// It runs down its cell.
fn of_groove(imprint: &Imprint, mark: &Mark, pose: Pose) -> Layout {
    let length = mark.pose.run.length();
    let longest = REPEAT + (length / PIECE_STEP).ceil() * PIECE_STEP;
    let pose = Pose { axes: [Vec2::Y; 2], run: Vec2::Y * (longest + 2.0 * REPEAT), ..pose };
    let wide = imprint.recipe.half.x * 1.15 + imprint.recipe.margin(&pose);
    let span = |from: f32, to: f32| [Vec2::new(-wide, from).as_dvec2(), Vec2::new(wide, to).as_dvec2()];
    let start = mark.pose.along % REPEAT;
    let [first, last] = mark.pose.axes.map(|heading| heading.perp() * wide);
    let quad = [first, -first, mark.pose.run - last, mark.pose.run + last].map(|corner| corner.as_dvec2());
    (pose, span(0.0, longest), span(start, start + length), quad)
}

/// One for each kind of cell.
#[derive(Default)]
pub struct Cells {
    places: HashMap<(u64, Vec<u8>, usize), usize>,
    kinds: Vec<(Lone, usize, usize)>,
}

impl Cells {
    /// `look` is a place in the palette.
    pub fn place_of(&mut self, imprint: &Imprint, group: usize, lone: &Lone, look: usize) -> usize {
        *self.places.entry((imprint.key, bytemuck::bytes_of(&lone.pose).to_vec(), look)).or_insert_with(|| {
            self.kinds.push((*lone, group, look));
            self.kinds.len() - 1
        })
    }

    pub fn pictures(&self, palette: &[Look], texel: f64) -> Vec<Picture> {
        self.kinds.iter().map(|(lone, group, look)| lone.picture(*group, palette[*look], texel)).collect()
    }
}
