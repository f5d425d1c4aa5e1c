//! What marks do to the ground at each texel of a picture.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::cells::REPEAT;
use super::drape::{Extent, Face, Look};
use super::picture::Picture;
use super::plan::Plan;
use super::quad::Quad;
use super::tiles::FADE;
use crate::geometry::Bounds;
use crate::world::relief::{Mark, Pose, Relief, Sample};
use crate::world::{Imprint, RoomId};

/// In metres: how far away it looks for what hides the sky.
const HORIZONS: [f64; 3] = [0.008, 0.022, 0.05];
/// In metres: a groove's cell blends from its end to its start over this.
const SEAM: f32 = 0.3;
/// Marks are looked up for a square of this many texels at a time.
const BLOCK: i32 = 16;

/// What marks do to the ground at one place, in a form that can be averaged.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub height: f32,
    pub gloss: f32,
    pub cover: Vec3,
    pub paint: Vec3,
    pub ground: Look,
    /// From 0 to 1: how much of it is left to a strip to show.
    pub left_out: f32,
}

impl Spot {
    fn new(sample: Sample, ground: Look) -> Self {
        Self {
            height: sample.height,
            gloss: sample.gloss,
            cover: sample.cover(),
            paint: sample.paint(),
            ground,
            left_out: 0.0,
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
pub struct Grid<'a> {
    pub picture: &'a Picture,
    pub apron: i32,
    pub size: IVec2,
    pub horizons: [i32; 3],
}

impl<'a> Grid<'a> {
    pub fn new(picture: &'a Picture) -> Self {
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

    pub fn index(&self, texel: IVec2) -> usize {
        let texel = texel.clamp(IVec2::ZERO, self.size - 1);
        (texel.y * self.size.x + texel.x) as usize
    }
}

/// Row by row, with both corners.
pub fn between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

pub fn cell_spots(grid: &Grid, imprint: &Imprint, pose: &Pose, ground: Look) -> Vec<Spot> {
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

/// From 0 to 1: how much of a place one of a tile's own marks shows.
fn share_shown(imprint: &Imprint, mark: &Mark, point: DVec2) -> f32 {
    if imprint.field.is_some() {
        return imprint.touch(&mark.pose, (point - mark.origin.xz()).as_vec2()).map_or(0.0, |_| 1.0);
    }
    let quad = Quad::of_corners(mark.origin, mark.corners(imprint, 0.0));
    let [start, right, end, left] = [0, 1, 2, 3].map(|side| quad.inside(side, point));
    if left.min(right) < 0.0 { 0.0 } else { (1.0 + start.min(end) / FADE).clamp(0.0, 1.0) as f32 }
}

/// The relief is of its own marks and of the strips that they meet.
pub fn tile_spots(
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
        let near = relief.within(column);
        let own = own.as_ref().map(|own| Vec::from_iter(own.marks_in(column.grown(FADE))));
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
            let shown = own
                .as_ref()
                .map(|own| own.iter().map(|&(imprint, mark)| share_shown(imprint, mark, point)).fold(0.0, f32::max));
            spots[grid.index(texel)] = Spot { left_out: 1.0 - shown.unwrap_or(1.0), ..spot };
        }
    }
    spots
}

/// The pieces of grooves that are in no tile.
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
