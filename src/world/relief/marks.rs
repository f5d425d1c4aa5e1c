//! Where reliefs lie. A mark is one print, or one short length of a groove.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{DAffine3, DMat2, DVec2, DVec3, Mat2, Vec2, Vec3Swizzles};

use super::noise::PERIOD;
use super::pose::{FIRST_PIECE, Pose, ROUND_END, ROUND_START, UNORDERED};
use super::shape::OVERLAP;
use crate::geometry::Bounds;
use crate::world::feet::{GROOVE, Imprint, Recipe, STAMP, Wear};

/// From the bottom up, whatever their ages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stratum {
    Stamps,
    Soft,
    Hard,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub origin: DVec3,
    pub pose: Pose,
    /// Around the ground that it may move.
    pub bounds: Bounds,
    /// Equal for marks that move the ground alike.
    pub key: u64,
    /// What orders it among all marks, and then among its own node's.
    stratum: Stratum,
    age: f32,
    turn: u64,
}

/// A point of a groove.
#[derive(Clone, Copy)]
pub struct GrooveEnd {
    pub position: DVec3,
    pub normal: DVec3,
    pub heading: DVec2,
    pub along: f64,
    pub wear: Wear,
    pub is_round: bool,
}

fn slope_of(normal: DVec3) -> DVec2 {
    -normal.xz() / normal.y.max(0.05)
}

impl Mark {
    fn new(imprint: &Imprint, origin: DVec3, pose: Pose) -> Self {
        let stratum = match imprint.recipe {
            Recipe { is_sheer: 1, .. } => Stratum::Hard,
            Recipe { kind: STAMP, .. } => Stratum::Stamps,
            _ => Stratum::Soft,
        };
        let mut hasher = DefaultHasher::new();
        (imprint.key, bytemuck::bytes_of(&origin), bytemuck::bytes_of(&pose)).hash(&mut hasher);
        let mut mark =
            Self { origin, pose, bounds: Bounds::EMPTY, key: hasher.finish(), stratum, age: pose.age.x, turn: 0 };
        let around = Bounds::around(
            mark.corners(imprint, 0.0)
                .map(|corner| origin + DVec3::new(corner.x.into(), pose.slope.dot(corner).into(), corner.y.into())),
        );
        let reach = DVec3::Y * f64::from(pose.reach);
        mark.bounds = Bounds { min: around.min - reach, max: around.max + reach };
        mark
    }

    /// `None` for a sole that stands on its side or its head. `depth` multiplies the imprint's.
    pub fn print(
        imprint: &Imprint,
        world_from_prefab: &DAffine3,
        (depth, pace): (f32, f32),
        wear: Wear,
        seed: u32,
    ) -> Option<Self> {
        let axes = world_from_prefab.matrix3;
        let normal = axes.z_axis.cross(axes.x_axis).normalize() * axes.determinant().signum();
        let (from_ground, up) =
            (DMat2::from_cols(axes.x_axis.xz(), axes.z_axis.xz()).inverse(), axes.y_axis.length() as f32);
        let pose = Pose {
            axes: [from_ground.x_axis, from_ground.y_axis].map(|axis| axis.as_vec2()),
            slope: slope_of(normal).as_vec2(),
            age: Vec2::splat(wear.age),
            tint: Vec2::splat(wear.tint),
            depth: imprint.depth * up * depth,
            reach: imprint.reach * up / normal.y as f32,
            scale: (axes.x_axis.length() * axes.z_axis.length()).sqrt() as f32,
            pace,
            seed,
            link: if imprint.recipe.kind == STAMP || imprint.recipe.is_sheer == 1 { UNORDERED } else { 0 },
            ..Pose::default()
        };
        (normal.y > 0.05).then(|| Self::new(imprint, world_from_prefab.translation, pose))
    }

    /// For ground that rises otherwise than its sole.
    pub fn on_slope(self, imprint: &Imprint, slope: Vec2) -> Self {
        Self::new(imprint, self.origin, Pose { slope, ..self.pose }).in_turn(self.age, self.turn)
    }

    pub fn in_turn(self, age: f32, turn: u64) -> Self {
        let key = self.key ^ (turn ^ u64::from(age.to_bits()).rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { age, turn, key, ..self }
    }

    /// Sorts marks from old to fresh. `name` stands for its node's.
    pub fn order<N: Ord>(&self, name: N) -> impl Ord + use<N> {
        let freshness = (-f64::from(self.age) * f64::from(u32::MAX)) as i64;
        (self.stratum, freshness, name, self.turn)
    }

    pub fn groove(imprint: &Imprint, [start, end]: [GrooveEnd; 2], depth: f32, seed: u32, piece: u32) -> Self {
        let run = end.position - start.position;
        let (ahead, length) = (run.xz().normalize(), run.xz().length());
        let sideways = ahead.perp() * slope_of(start.normal + end.normal).dot(ahead.perp());
        let pose = Pose {
            axes: [start.heading, end.heading].map(|heading| heading.as_vec2()),
            run: run.xz().as_vec2(),
            slope: (ahead * run.y / length + sideways).as_vec2(),
            age: Vec2::new(start.wear.age, end.wear.age),
            tint: Vec2::new(start.wear.tint, end.wear.tint),
            depth: imprint.depth * depth,
            reach: imprint.reach,
            scale: 1.0,
            pace: 1.0,
            along: (start.along % PERIOD) as f32,
            seed,
            ends: u32::from(start.is_round) * ROUND_START + u32::from(end.is_round) * ROUND_END,
            link: FIRST_PIECE + piece,
        };
        Self::new(imprint, start.position, pose)
    }

    /// As a strip from its origin, around all that it changes and `more` metres beyond.
    pub fn corners(&self, Imprint { recipe, .. }: &Imprint, more: f32) -> [Vec2; 4] {
        let (pose, margin) = (&self.pose, recipe.margin(&self.pose) + more);
        if recipe.kind >= GROOVE {
            let (ahead, length, wide) = (pose.run.normalize(), pose.run.length(), recipe.half.x * 1.15 + margin);
            let beyond = |end: usize, is_round: u32| {
                if pose.ends & is_round != 0 {
                    wide
                } else {
                    1.3 * wide * ahead.perp_dot(pose.axes[end]).abs() + 2.0 * OVERLAP
                }
            };
            let (first, last) = (-beyond(0, ROUND_START), length + beyond(1, ROUND_END));
            let side = ahead.perp() * (wide + length * (pose.axes[0] - pose.axes[1]).length() / 8.0);
            return [ahead * first - side, ahead * first + side, ahead * last - side, ahead * last + side];
        }
        let (to_ground, half) =
            (Mat2::from_cols(pose.axes[0], pose.axes[1]).inverse(), recipe.half + margin / pose.scale);
        let (toe, heel) = (-half.y, half.y.max(recipe.scuff_end(pose) + (recipe.wall + more) / pose.scale));
        [(-half.x, toe), (half.x, toe), (-half.x, heel), (half.x, heel)]
            .map(|corner| to_ground * (recipe.centre + Vec2::from(corner)))
    }
}

/// Some marks of one node that lie near each other.
pub struct Marks {
    pub imprint: Arc<Imprint>,
    pub list: Vec<Mark>,
    pub bounds: Bounds,
    /// In metres: the widest sole among them.
    pub width: f32,
    /// Equal for lists that give the same relief.
    pub key: u64,
}

impl Marks {
    /// So that one number has a bit for each.
    pub const MOST: usize = u128::BITS as usize;

    pub fn lists(imprint: &Arc<Imprint>, marks: &[Mark]) -> Vec<Arc<Self>> {
        let list = |list: &[Mark]| {
            let mut hasher = DefaultHasher::new();
            for mark in list {
                hasher.write_u64(mark.key);
            }
            Arc::new(Self {
                imprint: imprint.clone(),
                bounds: list.iter().map(|mark| mark.bounds).collect(),
                width: imprint.recipe.width(list.iter().map(|mark| mark.pose.scale).fold(0.0, f32::max)),
                key: hasher.finish(),
                list: list.to_vec(),
            })
        };
        marks.chunks(Self::MOST).map(list).collect()
    }
}
