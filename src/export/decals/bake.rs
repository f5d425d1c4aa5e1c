//! A picture's colour, normal, occlusion and roughness, from the relief.
//!
//! A texel is only as opaque as its change to the ground needs, so the ground's own texture shows through where a mark
//! fades out, and no edge is seen.

use glam::{FloatExt, IVec2, Vec2, Vec3};

use super::picture::{Picture, Subject};
use super::plan::Plan;
use super::spots::{Grid, Spot, Strips, between, cell_spots, tile_spots};

const WAYS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
/// Engines apply occlusion to ambient light alone, and a decal casts no shadow. This share stands in for the walls'.
const SHADOW: Vec3 = Vec3::splat(0.6);
const STEEPEST: f32 = 2.5;
/// The same where light comes through the walls, as in snow, and the share of the sky that those still hide.
const GLOWING_SHADOW: Vec3 = Vec3::new(0.62, 0.47, 0.27);
const GLOWING_STEEPEST: f32 = 1.1;
const GLOWING_OCCLUSION: f32 = 0.35;
/// Each of these changes needs an opaque texel.
const FULL_SLOPE: f32 = 0.3;
const FULL_COVER: f32 = 0.25;
const FULL_GLOSS: f32 = 0.4;
/// In metres. Ground that is pressed this deep hides any strip below it.
const FULL_PRESS: f32 = 0.004;
/// Godot writes depth for texels that are more opaque, and decals that lie on each other would then flicker.
const MOST_OPAQUE: f32 = 0.98;

#[derive(Clone, Copy, Default)]
pub struct Texel {
    /// In sRGB, with straight alpha.
    pub color: [u8; 4],
    pub normal: [u8; 3],
    /// Occlusion, roughness and metalness.
    pub surface: [u8; 3],
    /// In metres.
    pub height: f32,
}

/// What holds for a whole picture.
#[derive(Clone, Copy)]
struct Stuff {
    glow: f32,
    hides_strips: bool,
}

/// How a texel differs from the ground, and how opaque it must be for that.
struct Change {
    spot: Spot,
    color: Vec3,
    slope: Vec2,
    hidden_sky: f32,
    alpha: f32,
}

fn change_at(grid: &Grid, spots: &[Spot], texel: IVec2, Stuff { glow, hides_strips }: Stuff) -> Change {
    let (spot, metres) = (spots[grid.index(texel)], grid.picture.texel as f32);
    let rise = |step: IVec2| spots[grid.index(texel + step)].height - spot.height;
    let slope = Vec2::new(rise(IVec2::X) - rise(IVec2::NEG_X), rise(IVec2::Y) - rise(IVec2::NEG_Y)) / (2.0 * metres);
    let hidden = |step: IVec2| match rise(step) {
        over if over > 0.0 => over / (over * over + step.length_squared() as f32 * metres * metres).sqrt(),
        _ => 0.0,
    };
    let steps = grid.horizons.iter().flat_map(|&far| WAYS.map(|way| IVec2::from(way) * far));
    let hidden_sky = (1.1 * steps.map(hidden).sum::<f32>() / (WAYS.len() * grid.horizons.len()) as f32).min(1.0);
    let ground = spot.ground.truncate();
    let color =
        (ground * (1.0 - spot.cover) + spot.paint) * (1.0 - SHADOW.lerp(GLOWING_SHADOW, glow) * hidden_sky) - ground;
    let needs = [
        slope.length() / FULL_SLOPE,
        (spot.cover.max_element() + hidden_sky) / FULL_COVER,
        spot.gloss / FULL_GLOSS,
        if hides_strips { -spot.height / FULL_PRESS } else { 0.0 },
    ];
    let slope = slope.clamp_length_max(STEEPEST.lerp(GLOWING_STEEPEST, glow));
    let hidden_sky = hidden_sky * f32::lerp(1.0, GLOWING_OCCLUSION, glow);
    Change { spot, color, slope, hidden_sky, alpha: needs.into_iter().fold(0.0, f32::max).min(1.0) }
}

impl Change {
    /// A texel that is all but clear takes the `usual` change of colour, which distant mip maps then keep.
    fn texel(&self, usual: Vec3) -> Texel {
        const CLEAR: f32 = 0.02;
        let byte = |share: f32| (share * 255.0).round() as u8;
        let strength = 1.0 / self.alpha.max(CLEAR);
        let color = self.spot.ground.truncate() + self.color * strength + usual * (1.0 - self.alpha / CLEAR).max(0.0);
        let [red, green, blue] = color.to_array().map(ecolor::gamma_u8_from_linear_f32);
        let slope = self.slope * strength;
        // Green points up the picture.
        let normal = Vec3::new(-slope.x, slope.y, 1.0).normalize() * 0.5 + 0.5;
        let roughness = self.spot.ground.w * (1.0 - 0.75 * (self.spot.gloss * strength).min(1.0));
        Texel {
            color: [red, green, blue, byte(self.alpha * MOST_OPAQUE * (1.0 - self.spot.left_out))],
            normal: normal.to_array().map(byte),
            surface: [1.0 - self.hidden_sky * strength, roughness, 0.0].map(byte),
            height: self.spot.height,
        }
    }
}

/// Its whole room, row by row.
pub fn bake(picture: &Picture, plan: &Plan, strips: &Strips) -> Vec<Texel> {
    let grid = Grid::new(picture);
    let (spots, stuff) = match &picture.subject {
        Subject::Cell { group, pose, ground } => {
            let imprint = &plan.list.groups[*group].imprint;
            let stuff = Stuff { glow: imprint.recipe.glow, hides_strips: imprint.field.is_none() };
            (cell_spots(&grid, imprint, pose, *ground), stuff)
        }
        Subject::Tile { room, heights, marks } => {
            let glow = marks.iter().map(|&mark| plan.list.get(mark).0.imprint.recipe.glow).fold(0.0, f32::max);
            (tile_spots(&grid, plan, strips, *room, *heights, marks), Stuff { glow, hides_strips: true })
        }
    };
    let texels = between(IVec2::splat(grid.apron), grid.size - grid.apron - 1);
    let changes = Vec::from_iter(texels.map(|texel| change_at(&grid, &spots, texel, stuff)));
    let opacity: f32 = changes.iter().map(|change| change.alpha).sum();
    let usual = changes.iter().map(|change| change.color).sum::<Vec3>() / opacity.max(1.0);
    changes.iter().map(|change| change.texel(usual)).collect()
}
