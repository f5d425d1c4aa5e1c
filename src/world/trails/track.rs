//! A track's grooves: from its curve, to each wheel's way over the ground, to marks.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::wheels::{Axle, front_axle, rear_axle, ways_of_wheel};
use crate::geometry::{Bounds, Curve};
use crate::scene::{Track, path};
use crate::world::feet::{Imprint, Wear};
use crate::world::ground::{NodeId, Solids};
use crate::world::relief::{GrooveEnd, Mark, Marks};

/// The cosine of a corner that is too sharp to mitre, so that a groove has two round ends there.
const CORNER: f64 = 0.9;
const MARKS_IN_LIST: usize = 128;

pub struct PlacedTrack {
    pub node: NodeId,
    pub track: Track,
    pub world_from_node: DAffine3,
    pub ground: Arc<Solids>,
    pub imprint: Arc<Imprint>,
    pub curve: Option<Curve>,
    /// Lane by lane, the front axle's first. Where it finds no ground, a groove ends and another starts.
    pub grooves: Vec<Vec<DVec3>>,
    pub marks: Vec<Arc<Marks>>,
    /// The share of its points that found no ground.
    pub missed: f64,
    pub bounds: Bounds,
}

/// Gives each point of one unbroken groove its heading and its distance, and makes a mark between each two.
fn marks_along(imprint: &Imprint, points: &[GrooveEnd], depth: f32, seed: u32) -> Vec<Mark> {
    let runs: Vec<DVec2> = points.windows(2).map(|ends| (ends[1].position - ends[0].position).xz()).collect();
    let is_loop = runs.len() > 2 && points[0].position.distance(points[runs.len()].position) < 1e-3;
    let mut along = 0.0;
    let mark = |index: usize| {
        let (run, start) = (runs[index], along);
        along += run.length();
        let before = index.checked_sub(1).or(is_loop.then(|| runs.len() - 1));
        let after = Some(index + 1).filter(|&next| next < runs.len()).or(is_loop.then_some(0));
        let end = |point: usize, neighbour: Option<usize>, along: f64| {
            let joined =
                neighbour.map(|other| runs[other]).filter(|other| other.normalize().dot(run.normalize()) > CORNER);
            // This is the tangent of the circle through the three points.
            let heading = joined.map_or(run, |other| run / run.length_squared() + other / other.length_squared());
            GrooveEnd { heading: heading.normalize(), along, is_round: joined.is_none(), ..points[point] }
        };
        Mark::groove(imprint, [end(index, before, start), end(index + 1, after, along)], depth, seed)
    };
    (0..runs.len()).map(mark).collect()
}

impl PlacedTrack {
    /// With its curve and no grooves yet, so that their length can be checked first.
    pub fn measure(
        node: NodeId,
        track: &Track,
        world_from_node: DAffine3,
        ground: Arc<Solids>,
        imprint: Arc<Imprint>,
    ) -> Self {
        let cubics = path::cubics(&track.anchors, track.closed).into_iter();
        let curve = Curve::from_cubics(cubics.map(|cubic| cubic.transformed(&world_from_node)));
        let (track, grooves, marks) = (track.clone(), Vec::new(), Vec::new());
        Self {
            node,
            track,
            world_from_node,
            ground,
            imprint,
            curve,
            grooves,
            marks,
            missed: 0.0,
            bounds: Bounds::EMPTY,
        }
    }

    pub fn length(&self) -> f64 {
        self.curve.as_ref().map_or(0.0, Curve::length)
    }

    pub fn groove_length(&self) -> f64 {
        self.length() * self.track.lanes.len() as f64 * if self.track.wheelbase > 0.0 { 2.0 } else { 1.0 }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (&self.track, self.world_from_node, self.imprint.key)
            == (&other.track, other.world_from_node, other.imprint.key)
    }

    /// Whether ground in that column may bear on its grooves.
    pub fn feels(&self, column: Bounds) -> bool {
        let reach = self.track.lanes.iter().fold(0.0, |most, lane| lane.abs().max(most)) + self.track.wheelbase;
        let mut segments = self.curve.iter().flat_map(Curve::segments);
        segments.any(|segment| Bounds::around(segment.cubic.0).grown(reach).intersects(column))
    }

    pub fn place(&mut self) {
        let Some(curve) = self.curve.as_ref().filter(|curve| curve.length() > 1e-4) else { return };
        let Track { wheelbase, closed, .. } = self.track;
        let front = front_axle(curve, closed);
        let rear = (wheelbase > 0.0).then(|| rear_axle(&front, wheelbase, closed));
        // The rear wheel presses out the front one's tread, and leaves its own.
        let front_depth = if rear.is_some() { 1.0 - self.imprint.recipe.tread.min(0.5) } else { 1.0 };
        let mut seed = 0;
        let (mut points, mut landed) = (0, 0);
        self.ground.prepare_for_drops();
        for (axles, depth) in [(front, front_depth)].into_iter().chain(rear.map(|rear| (rear, 1.0))) {
            for lane in self.track.lanes.clone() {
                seed += 8;
                for way in ways_of_wheel(&axles, lane) {
                    let dropped = self.dropped(&way);
                    points += dropped.len();
                    landed += dropped.iter().flatten().count();
                    for run in dropped.split(Option::is_none) {
                        let mut run: Vec<_> = run.iter().flatten().copied().collect();
                        run.dedup_by(|next, last| (next.position - last.position).xz().length() < 1e-3);
                        self.add_grooves(&run, depth, seed);
                    }
                }
            }
        }
        self.missed = 1.0 - landed as f64 / points as f64;
        self.bounds = self.marks.iter().map(|marks| marks.bounds).collect();
    }

    fn dropped(&self, axles: &[Axle]) -> Vec<Option<GrooveEnd>> {
        let Track { above, below, age, age_end, .. } = self.track;
        let drop = |axle: &Axle| {
            let hit = self.ground.cast_down(axle.point + DVec3::Y * above, above + below)?;
            let wear = Wear::at(axle.share, (age, age_end), self.imprint.fade);
            Some(GrooveEnd {
                position: hit.point,
                normal: hit.normal,
                heading: axle.heading,
                along: 0.0,
                wear,
                is_round: false,
            })
        };
        axles.iter().map(drop).collect()
    }

    /// A wheel that falls off a ledge starts another groove below it.
    fn add_grooves(&mut self, points: &[GrooveEnd], depth: f32, seed: u32) {
        let is_joined = |a: &GrooveEnd, b: &GrooveEnd| {
            let run = b.position - a.position;
            run.y.abs() < 0.05 + 2.0 * run.xz().length()
        };
        for groove in points.chunk_by(is_joined).filter(|groove| groove.len() > 1) {
            self.grooves.push(groove.iter().map(|point| point.position).collect());
            let marks = marks_along(&self.imprint, groove, depth, seed);
            self.marks.extend(marks.chunks(MARKS_IN_LIST).filter_map(|list| Marks::new(&self.imprint, list.to_vec())));
        }
    }
}
