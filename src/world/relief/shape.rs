//! The one function from a place to its press, its rim and its paint. `relief.wgsl` is its twin, and a test holds the
//! two together. The twin can also blur it, for distant ground.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4};

use super::noise::{chance, crumb, noise, smoothstep};
use super::pose::{Pose, ROUND_END, ROUND_START};
use crate::world::feet::{FOOT, GROOVE, Imprint, Recipe, STAMP};

const DRAGGED: u32 = GROOVE + 4;
/// In metres, of a groove's pieces. A game rounds their places by up to a millimetre, far from its origin.
pub const OVERLAP: f32 = 0.0015;
/// Of a mark's depth: how deep its smooth hollow counts for the marks on top of it.
pub const BED: f32 = 0.9;

/// What one mark does at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    pub press: f32,
    pub rim: f32,
    /// How deep its smooth hollow is here, and how deep it goes anywhere.
    pub bed: f32,
    pub depth: f32,
    /// From 0 to 1: how far within its walls the place is.
    pub inside: f32,
    /// The share of the ground's colour that pressing takes.
    pub dark: Vec3,
    /// Its colour times its share, and that share.
    pub tint: Vec4,
    pub gloss: f32,
}

/// A foot or a wheel at one place, before the medium has its say.
struct Sole {
    /// In metres across and along, for the noise.
    at: Vec2,
    /// The signed distance to the hollow's edge.
    hollow: f32,
    /// From 0 to 1, where the tread leaves ground standing.
    ridge: f32,
    /// Shares of the depth.
    floor: f32,
    bed: f32,
    scuff: f32,
    /// Multiplies the rim.
    heap: f32,
    /// From a groove's start to its end.
    share: f32,
}

impl Recipe {
    pub fn width(&self, scale: f32) -> f32 {
        2.0 * self.half.min_element() * scale
    }

    /// A small foot moves less ground, so it gets a share of the medium's lengths.
    fn smallness(&self, pose: &Pose) -> f32 {
        (self.half.max_element() * pose.scale / 0.12).clamp(if self.kind == FOOT { 0.25 } else { 0.5 }, 1.0)
    }

    /// The widths of the wall and of the rim. In deep ground they grow, so that neither is ever sheer.
    fn widths(&self, pose: &Pose) -> Vec2 {
        let least = if self.is_sheer == 1 { Vec2::ZERO } else { Vec2::new(0.15, 2.6 * self.rim) * pose.depth };
        (Vec2::new(self.wall, self.rim_width) * self.smallness(pose)).max(least)
    }

    /// How far outside the sole anything changes.
    pub fn margin(&self, pose: &Pose) -> f32 {
        let age = pose.age.max_element();
        let soft = self.widths(pose).dot(Vec2::new(0.6 + 1.2 * age, 1.6)) + 3.0 * self.noise * self.smallness(pose);
        if self.kind == STAMP { self.field_step.max_element() * pose.scale } else { soft + self.spread }
    }

    /// Where the ramp into the heel starts, from the sole's centre.
    pub(super) fn scuff_end(&self, pose: &Pose) -> f32 {
        let length = (0.75 + 0.7 * chance(IVec2::ZERO, pose.seed).x) * pose.pace.clamp(0.3, 3.0);
        if self.kind == FOOT && self.scuff > 0.0 { self.half.y * (1.0 + length) } else { 0.0 }
    }

    /// The highest rim and the deepest press.
    pub fn extremes(&self, pose: &Pose) -> Vec2 {
        pose.depth
            * if self.kind == STAMP {
                Vec2::new(self.rim, 1.0)
            } else {
                Vec2::new(2.0 * self.rim, 1.0 + 0.25 * (pose.pace - 1.0).abs().min(2.0))
            }
    }
}

fn foot(recipe: &Recipe, pose: &Pose, local: Vec2, distances: Vec2) -> Sole {
    let (luck, hurry) = (chance(IVec2::ZERO, pose.seed) - 0.5, (pose.pace - 1.0).clamp(-0.6, 2.0));
    let from_centre = local - recipe.centre;
    let unit = (from_centre / recipe.half).clamp(Vec2::NEG_ONE, Vec2::ONE);
    let (toe, edge) = (-unit.y, (0.16 * recipe.wall).max(0.0015) * recipe.smallness(pose));
    let rolled = 0.1 * luck.y * unit.x + 0.1 * luck.z * toe;
    let behind = (from_centre.y - 0.6 * recipe.half.y) / (recipe.scuff_end(pose) - 0.6 * recipe.half.y);
    let aside = from_centre.x / recipe.half.x - 0.7 * luck.w * behind;
    let ramp = smoothstep(0.0, 0.1, behind) * (1.0 - smoothstep(0.1, 1.0, behind));
    let sole = Sole {
        at: local * pose.scale,
        hollow: distances.x,
        bed: BED,
        ridge: smoothstep(-edge, edge, distances.y)
            * smoothstep(
                0.0,
                2.0 * edge,
                distances.y - distances.x + 2.0 * edge * smoothstep(0.0, 2.0 * edge, -distances.x),
            ),
        floor: (0.87 + 0.13 * toe * toe + rolled).min(1.0) + 0.25 * hurry * smoothstep(-0.2, 0.9, toe),
        scuff: if recipe.scuff > 0.0 {
            ramp * (1.0 - smoothstep(0.25, 0.95 - 0.4 * behind.clamp(0.0, 1.0), aside.abs()))
        } else {
            0.0
        },
        heap: 0.85 + (0.15 + 0.08 * hurry) * toe + 0.6 * luck.y * unit.x,
        share: 0.0,
    };
    if recipe.is_sheer == 1 { Sole { hollow: distances.y, ridge: 0.0, floor: 1.0, ..sole } } else { sole }
}

/// `across` runs from -1 to 1.
fn tread(recipe: &Recipe, across: f32, along: f32, seed: u32) -> f32 {
    let stripe = |width: f32, distance: f32| 1.0 - smoothstep(0.5 * width, 1.5 * width, distance.abs());
    let blocks = along * (2.0 / recipe.half.x + 0.37).floor().clamp(1.0, 44.0);
    let (side, staggered) = (across.abs(), blocks + if across > 0.0 { 0.5 } else { 0.0 });
    let saw = |value: f32| value - value.floor() - 0.5;
    let streaks = noise(Vec2::new(across * recipe.half.x * 44.0, along * 4.0), seed ^ 5);
    match recipe.kind - GROOVE {
        0 => 0.45 * stripe(0.16, across) + 0.06 + 0.06 * streaks.x,
        1 => stripe(0.085, side - 0.2 - 0.3 * saw(blocks).abs())
            .max(stripe(0.16, saw(staggered + 0.6 * side)) * smoothstep(0.3, 0.42, side)),
        2 => stripe(0.22, saw(staggered + 0.7 * side)) * smoothstep(0.0, 0.15, side),
        3 => 0.12 + 0.12 * streaks.x,
        _ => (0.5 + 0.4 * streaks.x + 0.7 * noise(Vec2::new(across * recipe.half.x * 13.0, along * 4.0), seed ^ 7).x)
            .clamp(0.0, 1.3),
    }
}

/// Neighbours meet in the plane between their headings, where both give the same place across and along.
fn groove(recipe: &Recipe, pose: &Pose, offset: Vec2) -> Option<Sole> {
    let [first, last] = pose.axes;
    let (passed, left) = (offset.dot(first), (pose.run - offset).dot(last));
    if (passed < -OVERLAP && pose.ends & ROUND_START == 0) || (left < -OVERLAP && pose.ends & ROUND_END == 0) {
        return None;
    }
    let (share, length) = ((passed / (passed + left).max(1e-6)).clamp(0.0, 1.0), pose.run.length());
    let centre = pose.run * share + (first - last) * (0.5 * length * share * (1.0 - share));
    let (across, beyond) =
        (first.lerp(last, share).normalize().perp_dot(offset - centre), passed.min(0.0) - left.min(0.0));
    let along = pose.along + share * length + beyond;
    let slow = noise(Vec2::new(0.5, along * 4.0), pose.seed ^ 6);
    let is_dragged = recipe.kind == DRAGGED;
    let half = recipe.half.x * if is_dragged { 1.0 + 0.08 * slow.y } else { 1.0 };
    let unit = (across / half).clamp(-1.0, 1.0);
    let bowl = 1.0 - unit * unit * if is_dragged { 0.5 } else { 0.08 };
    Some(Sole {
        bed: BED * bowl,
        at: Vec2::new(across, along),
        hollow: Vec2::new(across, beyond).length() - half,
        ridge: tread(recipe, unit, along, pose.seed),
        floor: (0.94 + 0.06 * slow.x).min(1.0) * bowl,
        scuff: 0.0,
        heap: 0.85,
        share,
    })
}

fn coloured(recipe: &Recipe, damp: f32, tint: f32, is_flat: bool) -> Touch {
    Touch {
        dark: (1.0 - recipe.shade) * damp,
        tint: recipe.tint.extend(1.0) * tint,
        gloss: recipe.gloss * if is_flat { tint } else { damp },
        ..Touch::default()
    }
}

fn in_medium(recipe: &Recipe, pose: &Pose, sole: &Sole) -> Touch {
    let (age, stain) = (pose.age.x.lerp(pose.age.y, sole.share), pose.tint.x.lerp(pose.tint.y, sole.share));
    let (small, widths, fresh) = (recipe.smallness(pose), recipe.widths(pose), 1.0 - age);
    let (wall, is_flat) = (widths.x * (1.0 + 2.0 * age), pose.depth == 0.0);
    let [broad, lumps, grit] =
        [(16.0, 1), (44.0, 2), (116.0, 3)].map(|(each_metre, salt)| noise(sole.at * each_metre, pose.seed ^ salt));
    // Lumps, crumbs and tread do not grow for ever with the depth.
    let (rough, fine) = (recipe.crumbs * fresh, 0.07 / pose.depth.max(0.07));
    let tread = recipe.tread.min(0.5 * recipe.half.min_element().max(0.06) * pose.scale / pose.depth.max(1e-6));
    let stray = (0.9 * broad.x + 0.55 * lumps.x * fresh + 0.4 * grit.x * rough).clamp(-2.0, 2.0);
    let edge = sole.hollow - recipe.spread + recipe.noise * small * stray;
    let inside = 1.0 - smoothstep(-0.4 * wall, 0.6 * wall, edge);

    let depth = pose.depth * (1.0 - 0.55 * age);
    let floor = sole.floor
        - tread * sole.ridge * fresh * fresh * (0.9 + 0.15 * broad.y)
        - 0.012 * fine * rough * (1.0 + grit.y);
    let scuff = recipe.scuff * sole.scuff * fresh * (0.8 + 0.2 * lumps.y).clamp(0.0, 1.0);
    let press = (inside * floor).max(scuff).max(0.0);

    let outwards = (edge - 0.4 * wall) / widths.y;
    let crest = outwards * (1.0 - 0.2 * fine * broad.y.clamp(-1.0, 1.0));
    let bump = smoothstep(-0.12, 0.3, crest) * (1.0 - smoothstep(0.25, 1.0, crest));
    let uneven = (0.85 + 0.5 * fine * broad.y + fine * rough * (0.35 * lumps.y + 0.14 * grit.y)).clamp(0.1, 1.5);
    let likelihood = rough * 0.55 * smoothstep(-0.1, 0.2, outwards) * (1.0 - smoothstep(0.3, 1.6, outwards));
    let loose = crumb(sole.at * 52.0 + 0.2 * grit, pose.seed ^ 4, likelihood);
    let rim = recipe.rim * (1.0 - 0.7 * age) * (bump * uneven * sole.heap + 0.45 * fine * loose).min(2.0);

    // A stain shows the tread, and wears away from its edges inwards.
    let worn = if is_flat && recipe.spread == 0.0 {
        smoothstep(-0.004, 0.004, edge + (1.0 - stain) * small * (0.008 + 0.011 * (broad.y + 0.6 * grit.y)))
            * (1.0 - stain)
    } else {
        0.0
    };
    let bare = if recipe.spread > 0.0 {
        0.0
    } else {
        sole.ridge.clamp(0.0, 1.0) * if is_flat || recipe.kind == DRAGGED { 1.0 } else { 0.35 }
    };
    let soaked = (inside * (1.0 - bare) * (1.0 - worn)).max(smoothstep(0.1, 0.5, loose));
    let damp =
        (inside * (1.0 - 0.4 * bare)).max(0.6 * sole.scuff * recipe.scuff).max(bump * recipe.gloss) * (1.0 - 0.6 * age);
    Touch {
        press: depth * press,
        rim: depth * rim,
        bed: depth * sole.bed * (1.0 - smoothstep(-0.4 * wall, 0.6 * wall, sole.hollow)),
        depth: depth * (1.0 + 0.25 * (pose.pace - 1.0).clamp(0.0, 2.0)),
        inside: if is_flat { 0.0 } else { inside },
        ..coloured(recipe, damp, stain * soaked, is_flat)
    }
}

fn stamp(recipe: &Recipe, pose: &Pose, heights: Vec2) -> Touch {
    let height = heights.x.lerp(heights.y, pose.age.x);
    let depth = pose.depth * (1.0 - 0.55 * pose.age.x);
    let inside = smoothstep(0.02, 0.3, -height);
    let press = depth * (-height).max(0.0);
    Touch {
        press,
        rim: depth * recipe.rim * height.max(0.0),
        bed: BED * press,
        depth,
        ..coloured(recipe, inside * (1.0 - 0.6 * pose.age.x), pose.tint.x * inside, pose.depth == 0.0)
    }
}

impl Imprint {
    /// At an offset from a mark's origin, seen from above. `None` where that is out of its way.
    pub fn touch(&self, pose: &Pose, offset: Vec2) -> Option<Touch> {
        let recipe = &self.recipe;
        let sole = match &self.field {
            None => groove(recipe, pose, offset)?,
            Some(field) => {
                let local = pose.axes[0] * offset.x + pose.axes[1] * offset.y;
                let (value, outside) = field.at(local);
                if recipe.kind == STAMP {
                    return Some(stamp(recipe, pose, value));
                }
                foot(recipe, pose, local, (value + outside) * pose.scale)
            }
        };
        (sole.hollow < recipe.margin(pose) || sole.scuff > 0.0).then(|| in_medium(recipe, pose, &sole))
    }
}
