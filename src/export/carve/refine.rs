//! Cuts a triangle of ground into as few as follow its relief. Where a side gets points depends on that side alone, so
//! neighbours agree and leave no crack.

use std::collections::{BinaryHeap, HashMap};

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;
use spade::handles::{FaceHandle, InnerTag};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::section::Triangle;
use crate::geometry::Bounds;
use crate::world::Imprint;
use crate::world::relief::{Mark, Relief, Sample};

/// In metres. Longer sides near a mark are halved, so that the work is local and can be shared out.
const LONGEST_SIDE: f64 = 0.9;
/// In metres. A wider mark is looked at with as many samples across it as one of this width.
const WIDEST_FINE_MARK: f64 = 1.0;
/// Untouched ground must not take on more of a print's slope or colour than this, or it would show streaks.
const STRAY_SLOPE: f32 = 0.1;
const STRAY_COLOR: f32 = 0.3;
/// One that covers less than this cannot be seen.
const FAINTEST_STAIN: f32 = 0.04;

/// A point of the uncut ground, and what happens to it.
#[derive(Clone, Copy)]
pub struct Point {
    pub ground: DVec3,
    pub sample: Sample,
    /// Of the relief alone.
    pub slope: Vec2,
}

#[derive(Default)]
pub struct Refined {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
}

pub struct Refiner<'a> {
    pub relief: &'a Relief<'a>,
    /// In metres.
    pub tolerance: f64,
    /// Of the finest mark in the relief.
    coarseness: f64,
    /// The share of its faintest stain, if it has any. A stain has no height to be found by.
    faintest: Option<f32>,
}

/// How many times further apart than usual a mark's samples are.
pub fn coarseness(imprint: &Imprint, mark: &Mark) -> f64 {
    let [a, b, c, _] = mark.corners(imprint, 0.0);
    // A groove goes on beyond its ends.
    let length = if imprint.field.is_some() { a.distance(c) } else { f32::MAX };
    (f64::from(a.distance(b).min(length)) / WIDEST_FINE_MARK).max(1.0)
}

struct Vertex {
    at: DVec2,
    point: Point,
    measures: Vec4,
    /// A bit for each side of the triangle that it lies on.
    sides: u8,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        spade::mitigate_underflow(Point2::new(self.at.x, self.at.y))
    }
}

pub fn bits(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

fn sides([a, b, c]: Triangle) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// In tolerances.
fn error(wanted: Vec4, got: Vec4, slope: Vec2) -> f32 {
    let off = (wanted - got).abs();
    let is_untouched = wanted == Vec4::ZERO;
    if is_untouched {
        off.x.max(off.with_x(0.0).max_element() / STRAY_COLOR).max(slope.length() / STRAY_SLOPE)
    } else {
        off.max_element()
    }
}

/// Samples of the relief on a square grid, with gaps where they lie outside the triangle.
struct Grid {
    origin: DVec2,
    spacing: f64,
    columns: usize,
    measures: Vec<Option<Vec4>>,
}

impl Grid {
    /// The column and the row of each sample within a triangle.
    fn within(&self, [a, b, c]: [DVec2; 3], mut visit: impl FnMut(usize, usize)) {
        let [a, b, c] = [a, b, c].map(|corner| (corner - self.origin) / self.spacing);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for row in low.y.ceil() as usize..((high.y + 1.0) as usize).min(self.measures.len() / self.columns) {
            let (y, mut left, mut right) = (row as f64, f64::MAX, f64::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from.y != to.y && (from.y - y) * (to.y - y) <= 0.0 {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for column in left.ceil() as usize..((right + 1.0) as usize).min(self.columns) {
                visit(column, row);
            }
        }
    }

    fn place(&self, index: usize) -> DVec2 {
        self.origin + DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) * self.spacing
    }

    /// The sample in a face that it is furthest from, if that is over the tolerance.
    fn worst_in(&self, face: FaceHandle<InnerTag, Vertex, (), (), ()>) -> Option<(f32, usize)> {
        let corners = face.vertices();
        let [a, b, c] = corners.each_ref().map(|corner| corner.data());
        let area = (b.at - a.at).perp_dot(c.at - a.at);
        let (towards_b, towards_c) = (-(c.at - a.at).perp() / area, (b.at - a.at).perp() / area);
        let mut worst = (1.0, None);
        self.within([a.at, b.at, c.at], |column, row| {
            let index = row * self.columns + column;
            let Some(wanted) = self.measures[index] else { return };
            let offset = self.origin + DVec2::new(column as f64, row as f64) * self.spacing - a.at;
            let (of_b, of_c) = (offset.dot(towards_b) as f32, offset.dot(towards_c) as f32);
            let of_a = 1.0 - of_b - of_c;
            let slope = a.point.slope * of_a + b.point.slope * of_b + c.point.slope * of_c;
            let error = error(wanted, a.measures * of_a + b.measures * of_b + c.measures * of_c, slope);
            if error > worst.0 {
                worst = (error, Some(index));
            }
        });
        Some((worst.0, worst.1?))
    }
}

impl<'a> Refiner<'a> {
    pub fn new(relief: &'a Relief<'a>, tolerance: f64) -> Self {
        let each = relief.marks_in(relief.bounds).map(|(imprint, mark)| coarseness(imprint, mark));
        let stains = relief.marks_in(relief.bounds).filter(|(imprint, _)| imprint.depth == 0.0);
        let faintest = stains.map(|(_, mark)| mark.pose.tint.max_element().max(FAINTEST_STAIN)).reduce(f32::min);
        Self { relief, tolerance, coarseness: each.reduce(f64::min).unwrap_or(1.0), faintest }
    }

    fn spacing(&self) -> f64 {
        (0.9 * self.tolerance).clamp(0.0005, 0.004) * self.coarseness
    }

    /// The height and the colour of a sample, each in its own tolerance.
    fn measures(&self, sample: Sample) -> Vec4 {
        let of_color = 0.13 * (self.tolerance as f32 / 0.0015).powf(0.8);
        let color = match self.faintest {
            Some(share) => (sample.paint() * 0.3 - sample.cover()) / of_color.min(0.5 * share),
            None => (sample.paint() * 1.5 - sample.cover()) / of_color,
        };
        Vec4::new(sample.height / (self.tolerance * self.coarseness.sqrt()) as f32, color.x, color.y, color.z)
    }

    pub fn point(&self, ground: DVec3) -> Point {
        let (sample, apart) = (self.relief.at(ground), self.tolerance.clamp(0.001, 0.004));
        if sample == Sample::default() {
            return Point { ground, sample, slope: Vec2::ZERO };
        }
        let rise = |along: DVec3| {
            self.relief.at(ground + along * apart).height - self.relief.at(ground - along * apart).height
        };
        Point { ground, sample, slope: Vec2::new(rise(DVec3::X), rise(DVec3::Z)) / (2.0 * apart as f32) }
    }

    fn is_halved(&self, [from, to]: [DVec3; 2]) -> bool {
        let length = from.distance(to);
        let mut near = self.relief.marks_in(Bounds::around([from, to]).grown(length / 2.0));
        length > LONGEST_SIDE && near.any(|(imprint, mark)| length > LONGEST_SIDE * coarseness(imprint, mark))
    }

    /// For work among those points.
    pub fn locally<T>(&self, points: &[DVec3], work: impl FnOnce(&Refiner) -> T) -> T {
        let relief = self.relief.within(Bounds::around(points.iter().copied()).grown(0.005));
        work(&Refiner::new(&relief, self.tolerance))
    }

    /// The points of a side in order, from its first end up to but without its last.
    pub fn side(&self, [from, to]: [DVec3; 2]) -> Vec<DVec3> {
        if self.is_halved([from, to]) {
            return [self.side([from, from.midpoint(to)]), self.side([from.midpoint(to), to])].concat();
        }
        let is_turned = bits(from) > bits(to);
        let ends = if is_turned { [to, from] } else { [from, to] };
        let mut between = self.locally(&ends, |local| local.between(ends));
        if is_turned {
            between.reverse();
        }
        between.insert(0, from);
        between
    }

    /// Ramer-Douglas-Peucker along one side.
    fn between(&self, [from, to]: [DVec3; 2]) -> Vec<DVec3> {
        if self.relief.bounds.is_empty() {
            return Vec::new();
        }
        let count = (from.distance(to).min(LONGEST_SIDE * self.coarseness) / self.spacing()).ceil().max(1.0) as usize;
        let points = Vec::from_iter((0..=count).map(|index| self.point(from.lerp(to, index as f64 / count as f64))));
        let (mut kept, mut spans) = (Vec::new(), vec![(0, count)]);
        while let Some((first, last)) = spans.pop() {
            let [start, end] = [first, last].map(|index| self.measures(points[index].sample));
            let off = |index: usize| {
                let share = (index - first) as f32 / (last - first) as f32;
                error(
                    self.measures(points[index].sample),
                    start.lerp(end, share),
                    points[first].slope.lerp(points[last].slope, share),
                )
            };
            let worst = (first + 1..last).map(|index| (off(index), index)).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, index)) = worst.filter(|(off, _)| *off > 0.8) {
                kept.push(index);
                spans.extend([(first, index), (index, last)]);
            }
        }
        kept.sort_unstable();
        kept.into_iter().map(|index| points[index].ground).collect()
    }

    fn halves(&self, triangle: Triangle, found: &mut Vec<Triangle>) {
        let length = |side: &usize| triangle[*side].distance_squared(triangle[(side + 1) % 3]);
        let halved = (0..3).filter(|&side| self.is_halved(sides(triangle)[side]));
        let Some(side) = halved.max_by(|a, b| length(a).total_cmp(&length(b))) else { return found.push(triangle) };
        let [a, b, c] = [0, 1, 2].map(|corner| triangle[(side + corner) % 3]);
        self.halves([a, a.midpoint(b), c], found);
        self.halves([a.midpoint(b), b, c], found);
    }

    /// Wound as it is. It must not stand on edge. `keep_going` may cut the work short.
    pub fn triangle(&self, triangle: Triangle, keep_going: impl Fn() -> bool + Sync) -> Refined {
        let mut halves = Vec::new();
        self.halves(triangle, &mut halves);
        let work = |&half: &Triangle| {
            let outline = sides(half).map(|side| self.side(side));
            keep_going().then(|| self.locally(&half, |local| local.greedily(half, &outline)))
        };
        let (mut whole, mut numbers) = (Refined::default(), HashMap::new());
        for part in halves.par_iter().filter_map(work).collect::<Vec<_>>() {
            let mut number = |point: Point| {
                *numbers.entry(bits(point.ground)).or_insert_with(|| {
                    whole.points.push(point);
                    whole.points.len() as u32 - 1
                })
            };
            let numbered = Vec::from_iter(part.points.into_iter().map(&mut number));
            whole
                .triangles
                .extend(part.triangles.iter().map(|triangle| triangle.map(|corner| numbered[corner as usize])));
        }
        whole
    }

    fn grid(&self, triangle @ [origin, ..]: Triangle, lifted: impl Fn(DVec2) -> DVec3) -> Grid {
        let (around, spacing) = (Bounds::around(triangle), self.spacing());
        let (low, high) = (around.min.max(self.relief.bounds.min).xz(), around.max.min(self.relief.bounds.max).xz());
        let size = ((high - low) / spacing + 1.0).max(DVec2::ONE).as_usizevec2();
        let mut grid = Grid { origin: low.min(high) - origin.xz(), spacing, columns: size.x, measures: Vec::new() };
        grid.measures.resize(size.element_product() * usize::from(!self.relief.bounds.is_empty()), None);
        let mut measures = grid.measures.clone();
        let lines = sides(triangle).map(|[from, to]| ((from - origin).xz(), (to - from).xz().normalize()));
        grid.within(triangle.map(|corner| (corner - origin).xz()), |column, row| {
            let at = grid.place(row * size.x + column);
            if lines.iter().all(|(from, along)| along.perp_dot(at - from).abs() > 0.3 * spacing) {
                measures[row * size.x + column] = Some(self.measures(self.relief.at(lifted(at))));
            }
        });
        Grid { measures, ..grid }
    }

    /// Inserts the worst sample first, into a Delaunay triangulation, until none is over the tolerance.
    fn greedily(&self, triangle @ [a, b, c]: Triangle, outline: &[Vec<DVec3>; 3]) -> Refined {
        let normal = (b - a).cross(c - a);
        let lifted = |at: DVec2| a + DVec3::new(at.x, -normal.xz().dot(at) / normal.y, at.y);
        let vertex = |ground: DVec3, sides: u8| {
            let point = self.point(ground);
            Vertex { at: (ground - a).xz(), point, measures: self.measures(point.sample), sides }
        };
        let (mut mesh, mut grid) = (DelaunayTriangulation::<Vertex>::new(), self.grid(triangle, lifted));
        for (side, points) in outline.iter().enumerate() {
            for (index, &ground) in points.iter().enumerate() {
                let before = if index == 0 { 1 << ((side + 2) % 3) } else { 0 };
                mesh.insert(vertex(ground, 1 << side | before)).expect("a scene's places are finite");
            }
        }
        let entry = |grid: &Grid, face: FaceHandle<InnerTag, Vertex, (), (), ()>| {
            grid.worst_in(face)
                .map(|(error, index)| (error.to_bits(), index, face.fix(), face.vertices().map(|corner| corner.fix())))
        };
        let mut waiting: BinaryHeap<_> = mesh.inner_faces().filter_map(|face| entry(&grid, face)).collect();
        while let Some((_, index, face, corners)) = waiting.pop() {
            let is_unchanged = mesh.face(face).vertices().iter().all(|corner| corners.contains(&corner.fix()));
            if is_unchanged && grid.measures[index].take().is_some() {
                let new = mesh
                    .insert_with_hint(vertex(lifted(grid.place(index)), 0), corners[0])
                    .expect("a scene's places are finite");
                waiting.extend(mesh.vertex(new).out_edges().filter_map(|edge| entry(&grid, edge.face().as_inner()?)));
            }
        }
        // Rounding leaves slivers along the sides, between points that should lie in line.
        let inside = mesh
            .inner_faces()
            .map(|face| face.vertices())
            .filter(|corners| corners.iter().fold(7, |shared, corner| shared & corner.data().sides) == 0);
        let wound = inside
            .map(|corners| corners.map(|corner| corner.fix().index() as u32))
            .map(|[a, b, c]| if normal.y > 0.0 { [a, c, b] } else { [a, b, c] });
        Refined { triangles: wound.collect(), points: mesh.vertices().map(|vertex| vertex.data().point).collect() }
    }
}

impl Point {
    pub fn is_changed(&self) -> bool {
        self.sample.height != 0.0 || self.sample.cover() != Vec3::ZERO
    }

    /// From that of the uncut ground.
    pub fn normal(&self, ground: Vec3) -> Vec3 {
        (ground - Vec3::new(self.slope.x, 0.0, self.slope.y) * ground.y).normalize_or(ground)
    }
}
