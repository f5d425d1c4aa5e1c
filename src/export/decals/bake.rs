//! A picture's colour, normal, occlusion and roughness, from the relief.
//!
//! A texel is only as opaque as its change to the ground needs, so the ground's own texture shows through where a mark
//! fades out, and no edge is seen.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::cells::REPEAT;
use super::drape::{Extent, Face, Look};
use super::picture::{Picture, Subject};
use super::plan::Plan;
use crate::geometry::Bounds;
use crate::world::relief::{Pose, Relief, Sample};
use crate::world::{Imprint, RoomId};

/// In metres: how far away it looks for what hides the sky.
const HORIZONS: [f64; 3] = [0.008, 0.022, 0.05];
const WAYS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
/// Engines apply occlusion to ambient light alone, and a decal casts no shadow. This share stands in for the walls'.
const SHADOW: Vec3 = Vec3::new(0.62, 0.58, 0.5);
const STEEPEST: f32 = 2.5;
/// Each of these changes needs an opaque texel.
const FULL_SLOPE: f32 = 0.3;
const FULL_COVER: f32 = 0.25;
const FULL_GLOSS: f32 = 0.4;
/// In metres. Ground that is pressed this deep hides any strip below it.
const FULL_PRESS: f32 = 0.004;
/// Godot writes depth for texels that are more opaque, and decals that lie on each other would then flicker.
const MOST_OPAQUE: f32 = 0.98;
/// In metres: a groove's cell blends from its end to its start over this.
const SEAM: f32 = 0.3;
/// Marks are looked up for a square of this many texels at a time.
const BLOCK: i32 = 16;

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

/// What marks do to the ground at one place, in a form that can be averaged.
#[derive(Clone, Copy, Default)]
struct Spot {
    height: f32,
    gloss: f32,
    cover: Vec3,
    paint: Vec3,
    ground: Look,
    /// It is another decal's to show.
    is_foreign: bool,
}

impl Spot {
    fn new(sample: Sample, ground: Look) -> Self {
        Self {
            height: sample.height,
            gloss: sample.gloss,
            cover: sample.cover(),
            paint: sample.paint(),
            ground,
            is_foreign: false,
        }
    }

    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            height: self.height + (other.height - self.height) * share,
            gloss: self.gloss + (other.gloss - self.gloss) * share,
            cover: self.cover.lerp(other.cover, share),
            paint: self.paint.lerp(other.paint, share),
            ..self
        }
    }

    /// Of four places in a texel.
    fn mean(at: impl Fn(DVec2) -> Self) -> Self {
        let row = |y: f64| at(DVec2::new(-0.25, y)).towards(at(DVec2::new(0.25, y)), 0.5);
        row(-0.25).towards(row(0.25), 0.5)
    }
}

/// A picture's room in the atlas, and an apron around that for the horizon.
struct Grid<'a> {
    picture: &'a Picture,
    apron: i32,
    size: IVec2,
    horizons: [i32; 3],
}

impl<'a> Grid<'a> {
    fn new(picture: &'a Picture) -> Self {
        let horizons = HORIZONS.map(|metres| (metres / picture.texel).round().max(1.0) as i32);
        let apron = (horizons[2] - picture.gutter() as i32).max(1);
        Self { picture, apron, size: picture.room().as_ivec2() + 2 * apron, horizons }
    }

    fn point(&self, texel: IVec2) -> DVec2 {
        self.picture.corner
            + ((texel - self.apron - self.picture.gutter() as i32).as_dvec2() + 0.5) * self.picture.texel
    }

    fn texel_at(&self, point: DVec2) -> IVec2 {
        (self.picture.texels_to(point) + f64::from(self.apron)).floor().as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn index(&self, texel: IVec2) -> usize {
        let texel = texel.clamp(IVec2::ZERO, self.size - 1);
        (texel.y * self.size.x + texel.x) as usize
    }
}

/// Row by row, with both corners.
fn between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

fn cell_spots(grid: &Grid, imprint: &Imprint, pose: &Pose, ground: Look) -> Vec<Spot> {
    let once = |offset: Vec2| {
        Spot::new(
            imprint.touch(pose, offset).map_or_else(Sample::default, |touch| Sample::default().under(touch)),
            ground,
        )
    };
    let repeating = |offset: Vec2| {
        let first = offset.with_y(offset.y.rem_euclid(REPEAT));
        if first.y < SEAM { once(first + Vec2::Y * REPEAT).towards(once(first), first.y / SEAM) } else { once(first) }
    };
    let at = |point: DVec2| if imprint.field.is_some() { once(point.as_vec2()) } else { repeating(point.as_vec2()) };
    let spot = |texel: IVec2| Spot::mean(|offset| at(grid.point(texel) + offset * grid.picture.texel));
    between(IVec2::ZERO, grid.size - 1).map(spot).collect()
}

/// For each texel, the highest of the faces that is below `top`, and its height.
fn highest<'a>(grid: &Grid, faces: &'a [Face<'a>], top: f64) -> Vec<Option<(&'a Face<'a>, f64)>> {
    let mut found = vec![None; grid.size.element_product() as usize];
    for face in faces {
        let bounds = Bounds::around(face.corners);
        for texel in between(grid.texel_at(bounds.min.xz()), grid.texel_at(bounds.max.xz())) {
            let known = &mut found[grid.index(texel)];
            let is_higher = |height: &f64| *height <= top && known.is_none_or(|(_, so_far)| *height > so_far);
            if let Some(height) = face.height_at(grid.point(texel)).filter(is_higher) {
                *known = Some((face, height));
            }
        }
    }
    found
}

/// `strips` has the pieces of grooves that are not in tiles. The tile shows only its own marks, but meets those with no wall.
fn tile_spots(
    grid: &Grid,
    plan: &Plan,
    strips: &Strips,
    room: RoomId,
    [low, high]: [f64; 2],
    marks: &[usize],
) -> Vec<Spot> {
    let [min, max] = [IVec2::ZERO, grid.size - 1].map(|texel| grid.point(texel));
    let space = Bounds { min: DVec3::new(min.x, low, min.y), max: DVec3::new(max.x, high, max.y) };
    let faces = Extent::of_bounds(space).faces(plan.world, room);
    let ground = highest(grid, &faces, high);
    let is_here = |&strip: &usize| plan.world.nodes[plan.list.get(strip).0.node].room == room;
    let mut all = Vec::from_iter(strips.relief.places_in(space).map(|place| strips.marks[place]).filter(is_here));
    let own = (!all.is_empty()).then(|| plan.relief(marks.iter().copied()));
    all.extend(marks);
    all.sort_unstable();
    let has_sheer_walls = marks.iter().any(|&mark| plan.list.get(mark).0.imprint.recipe.is_sheer == 1);
    let relief = plan.relief(all);
    let elsewhere = faces.first().map_or(Look::ONE, |face| face.look_at(face.corners[0].xz()));

    let mut spots = vec![Spot::default(); ground.len()];
    for block in between(IVec2::ZERO, (grid.size - 1) / BLOCK) {
        let (first, last) = (block * BLOCK, (block * BLOCK + BLOCK - 1).min(grid.size - 1));
        let [min, max] = [first - 1, last + 1].map(|texel| grid.point(texel));
        let column = Bounds { min: DVec3::new(min.x, low, min.y), max: DVec3::new(max.x, high, max.y) };
        let (near, own) = (relief.within(column), own.as_ref().map(|own| own.within(column)));
        // Past the ground's edge the marks go on, or it would have a wall.
        let beyond = near.marks_in(column).next().map_or(low, |(_, mark)| mark.origin.y);
        for texel in between(first, last) {
            let (point, face) = (grid.point(texel), ground[grid.index(texel)]);
            let place = DVec3::new(point.x, face.map_or(beyond, |(_, height)| height), point.y);
            let look = face.map_or(elsewhere, |(face, _)| face.look_at(point));
            let at = |offset: DVec2| {
                Spot::new(near.at(place + DVec3::new(offset.x, 0.0, offset.y) * grid.picture.texel), look)
            };
            let spot = if has_sheer_walls { Spot::mean(at) } else { at(DVec2::ZERO) };
            spots[grid.index(texel)] = Spot { is_foreign: own.as_ref().is_some_and(|own| !own.reaches(place)), ..spot };
        }
    }
    spots
}

/// How a texel differs from the ground, and how opaque it must be for that.
struct Change {
    spot: Spot,
    color: Vec3,
    slope: Vec2,
    hidden_sky: f32,
    alpha: f32,
}

fn change_at(grid: &Grid, spots: &[Spot], texel: IVec2, hides_strips: bool) -> Change {
    let (spot, metres) = (spots[grid.index(texel)], grid.picture.texel as f32);
    let rise = |step: IVec2| spots[grid.index(texel + step)].height - spot.height;
    let slope = Vec2::new(rise(IVec2::X) - rise(IVec2::NEG_X), rise(IVec2::Y) - rise(IVec2::NEG_Y)) / (2.0 * metres);
    let hidden = |step: IVec2| match rise(step) {
        over if over > 0.0 => over / (over * over + step.length_squared() as f32 * metres * metres).sqrt(),
        _ => 0.0,
    };
    let steps = grid.horizons.iter().flat_map(|&far| WAYS.map(|way| IVec2::from(way) * far));
    let hidden_sky = (1.1 * steps.map(hidden).sum::<f32>() / (WAYS.len() * HORIZONS.len()) as f32).min(1.0);
    let ground = spot.ground.truncate();
    let color = (ground * (1.0 - spot.cover) + spot.paint) * (1.0 - SHADOW * hidden_sky) - ground;
    let needs = [
        slope.length() / FULL_SLOPE,
        (spot.cover.max_element() + hidden_sky) / FULL_COVER,
        spot.gloss / FULL_GLOSS,
        if hides_strips { -spot.height / FULL_PRESS } else { 0.0 },
    ];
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
        let slope = (self.slope * strength).clamp_length_max(STEEPEST);
        // Green points up the picture.
        let normal = Vec3::new(-slope.x, slope.y, 1.0).normalize() * 0.5 + 0.5;
        let roughness = self.spot.ground.w * (1.0 - 0.75 * (self.spot.gloss * strength).min(1.0));
        Texel {
            color: [red, green, blue, if self.spot.is_foreign { 0 } else { byte(self.alpha * MOST_OPAQUE) }],
            normal: normal.to_array().map(byte),
            surface: [1.0 - self.hidden_sky * strength, roughness, 0.0].map(byte),
            height: self.spot.height,
        }
    }
}

pub struct Strips<'a> {
    marks: Vec<usize>,
    relief: Relief<'a>,
}

impl<'a> Strips<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let is_strip = |&mark: &usize| plan.cells[mark].is_some() && plan.list.get(mark).0.imprint.field.is_none();
        let marks = Vec::from_iter((0..plan.cells.len()).filter(is_strip));
        Self { relief: plan.relief(marks.iter().copied()), marks }
    }
}

/// Its whole room, row by row.
pub fn bake(picture: &Picture, plan: &Plan, strips: &Strips) -> Vec<Texel> {
    let grid = Grid::new(picture);
    let (spots, hides_strips) = match &picture.subject {
        Subject::Cell { group, pose, ground } => {
            let imprint = &plan.list.groups[*group].imprint;
            (cell_spots(&grid, imprint, pose, *ground), imprint.field.is_none())
        }
        Subject::Tile { room, heights, marks } => (tile_spots(&grid, plan, strips, *room, *heights, marks), true),
    };
    let texels = between(IVec2::splat(grid.apron), grid.size - grid.apron - 1);
    let changes = Vec::from_iter(texels.map(|texel| change_at(&grid, &spots, texel, hides_strips)));
    let opacity: f32 = changes.iter().map(|change| change.alpha).sum();
    let usual = changes.iter().map(|change| change.color).sum::<Vec3>() / opacity.max(1.0);
    changes.iter().map(|change| change.texel(usual)).collect()
}
