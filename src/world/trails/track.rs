//! A track's grooves: from its curve, to each wheel's way over the ground, to marks.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::soils::{Load, Soils};
use super::wheels::{Axle, front_axle, rear_axle, ways_of_wheel};
use crate::geometry::{Bounds, Curve};
use crate::scene::{Track, path};
use crate::world::feet::Wear;
use crate::world::ground::{NodeId, Solids};
use crate::world::relief::{GrooveEnd, JOINED_PIECES, Mark, Marks};

/// The cosine of a corner that is too sharp to mitre, so that a groove has two round ends there.
const CORNER: f64 = 0.9;
/// In metres: how far short of ground with no medium a rut's end stays, and how exactly the edge of a medium is found.
const CLEARANCE: f64 = 0.02;
const EDGE_ERROR: f64 = 0.005;
/// In metres along the track: how much later each groove counts than the one before. Pieces that lie side by side
/// then never take turns on top.
const GROOVE_LAG: f64 = 0.6;

/// One wheel's unbroken way through one soil.
pub struct Groove {
    pub points: Vec<DVec3>,
    pub soil: usize,
}

/// Where a wheel meets the ground.
#[derive(Clone, Copy)]
struct Contact {
    end: GrooveEnd,
    /// Of the whole track.
    share: f64,
    /// From here to the next; `None` where the wheel leaves nothing.
    soil: Option<usize>,
}

/// What all of one wheel's marks share.
#[derive(Clone, Copy)]
struct Wheel {
    depth: f32,
    seed: u32,
    /// In metres along the track.
    lag: f64,
}

pub struct PlacedTrack {
    pub node: NodeId,
    pub track: Track,
    pub world_from_node: DAffine3,
    pub ground: Arc<Solids>,
    pub soils: Soils,
    pub curve: Option<Curve>,
    /// Lane by lane, the front axle's first. Where it finds no ground, a groove ends and another starts.
    pub grooves: Vec<Groove>,
    pub marks: Vec<Arc<Marks>>,
    /// The share of its points that found no ground.
    pub missed: f64,
    pub bounds: Bounds,
    /// How many numbers its grooves' pieces have taken, with a gap after each groove.
    pieces: u32,
}

/// Gives each point of one unbroken groove its heading and its distance. Each two are the ends of a mark.
fn ends_along(points: &[Contact]) -> Vec<[GrooveEnd; 2]> {
    let runs: Vec<DVec2> = points.windows(2).map(|ends| (ends[1].end.position - ends[0].end.position).xz()).collect();
    let is_loop = runs.len() > 2 && points[0].end.position.distance(points[runs.len()].end.position) < 1e-3;
    let mut along = 0.0;
    let ends = |index: usize| {
        let (run, start) = (runs[index], along);
        along += run.length();
        let before = index.checked_sub(1).or(is_loop.then(|| runs.len() - 1));
        let after = Some(index + 1).filter(|&next| next < runs.len()).or(is_loop.then_some(0));
        let end = |point: usize, neighbour: Option<usize>, along: f64| {
            let joined =
                neighbour.map(|other| runs[other]).filter(|other| other.normalize().dot(run.normalize()) > CORNER);
            // This is the tangent of the circle through the three points.
            let heading = joined.map_or(run, |other| run / run.length_squared() + other / other.length_squared());
            GrooveEnd { heading: heading.normalize(), along, is_round: joined.is_none(), ..points[point].end }
        };
        [end(index, before, start), end(index + 1, after, along)]
    };
    (0..runs.len()).map(ends).collect()
}

impl PlacedTrack {
    /// With its curve and no grooves yet, so that their length can be checked first.
    pub fn measure(node: NodeId, track: &Track, world_from_node: DAffine3, ground: Arc<Solids>, soils: Soils) -> Self {
        let cubics = path::cubics(&track.anchors, track.closed).into_iter();
        let curve = Curve::from_cubics(cubics.map(|cubic| cubic.transformed(&world_from_node)));
        let (track, grooves, marks) = (track.clone(), Vec::new(), Vec::new());
        Self {
            node,
            track,
            world_from_node,
            ground,
            soils,
            curve,
            grooves,
            marks,
            missed: 0.0,
            bounds: Bounds::EMPTY,
            pieces: 0,
        }
    }

    pub fn length(&self) -> f64 {
        self.curve.as_ref().map_or(0.0, Curve::length)
    }

    pub fn groove_length(&self) -> f64 {
        self.length() * self.track.lanes.len() as f64 * if self.track.wheelbase > 0.0 { 2.0 } else { 1.0 }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (&self.track, self.world_from_node, &self.soils) == (&other.track, other.world_from_node, &other.soils)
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
        // A loop's rear wheels come after all of the front ones' lap, or they would change places where it closes.
        let rear_lag = if closed { curve.length() } else { 0.0 };
        let mut number = 0;
        let (mut points, mut landed) = (0, 0);
        self.ground.prepare_for_drops();
        // The front wheels are the shallower, so that the rear ones press their tread out.
        let tread = self.soils.imprints().next().map_or(0.0, |imprint| imprint.recipe.tread);
        let front_depth = if rear.is_some() { 1.0 - tread.min(0.5) } else { 1.0 };
        for (axles, depth, lag) in [(front, front_depth, 0.0)].into_iter().chain(rear.map(|rear| (rear, 1.0, rear_lag)))
        {
            for lane in self.track.lanes.clone() {
                number += 1;
                let wheel = Wheel { depth, seed: 8 * number, lag: lag + GROOVE_LAG * f64::from(number) };
                let mut load = Load::new(self.track.carry);
                for way in ways_of_wheel(&axles, lane) {
                    let contacts = self.contacts(&way);
                    points += contacts.len();
                    landed += contacts.iter().flatten().count();
                    for run in contacts.split(Option::is_none) {
                        let mut run: Vec<_> = run.iter().flatten().copied().collect();
                        run.dedup_by(|next, last| (next.end.position - last.end.position).xz().length() < 1e-3);
                        self.add_grooves(&run, wheel, &mut load);
                    }
                }
            }
        }
        self.missed = 1.0 - landed as f64 / points as f64;
        self.bounds = self.marks.iter().map(|marks| marks.bounds).collect();
    }

    fn contact(&self, axle: &Axle) -> Option<Contact> {
        let Track { above, below, age, age_end, width, .. } = self.track;
        let drop = |ahead: f64| {
            let offset = axle.heading * ahead;
            self.ground.cast_down(axle.point + DVec3::new(offset.x, above, offset.y), above + below)
        };
        let hit = drop(0.0)?;
        let is_bare = |side: f64| drop(side * (width / 2.0 + CLEARANCE)).is_some_and(|hit| hit.surface == 0);
        let is_at_edge = self.soils.follows_ground && (is_bare(-1.0) || is_bare(1.0));
        let end = GrooveEnd {
            position: hit.point,
            normal: hit.normal,
            heading: axle.heading,
            along: 0.0,
            wear: Wear::at(axle.share, (age, age_end), (0.0, 0.0)),
            is_round: false,
        };
        Some(Contact { end, share: axle.share, soil: self.soils.on(hit.surface).filter(|_| !is_at_edge) })
    }

    /// One for each axle, and one more where the soil changes.
    fn contacts(&self, axles: &[Axle]) -> Vec<Option<Contact>> {
        let mut all: Vec<Option<Contact>> = Vec::with_capacity(axles.len());
        for (index, axle) in axles.iter().enumerate() {
            let here = self.contact(axle);
            if let (Some(&Some(last)), Some(here)) = (all.last(), here)
                && last.soil != here.soil
            {
                let (mut before, mut after) = (axles[index - 1], *axle);
                while before.point.distance(after.point) > EDGE_ERROR {
                    let middle = before.halfway_to(&after);
                    let is_before = self.contact(&middle).is_some_and(|contact| contact.soil == last.soil);
                    *(if is_before { &mut before } else { &mut after }) = middle;
                }
                all.push(self.contact(&after));
            }
            all.push(here);
        }
        all
    }

    /// A wheel that falls off a ledge starts another groove below it, and so does one that enters another soil.
    fn add_grooves(&mut self, points: &[Contact], wheel: Wheel, load: &mut Load) {
        let is_joined = |a: &Contact, b: &Contact| {
            let run = b.end.position - a.end.position;
            run.y.abs() < 0.05 + 2.0 * run.xz().length()
        };
        let length = self.length();
        for way in points.chunk_by(is_joined) {
            let mut first = 0;
            for part in way.chunk_by(|a, b| a.soil == b.soil) {
                let mut groove = way[first..way.len().min(first + part.len() + 1)].to_vec();
                first += part.len();
                let stain = |contact: &Contact| load.stain(contact.share * length);
                let Some(soil) = part[0].soil.or_else(|| Some(stain(&part[0])?.0)) else { continue };
                if part[0].soil.is_some() {
                    for contact in &mut groove {
                        contact.end.wear.tint = Wear::at(contact.share, (0.0, None), self.soils.list[soil].fade()).tint;
                    }
                    load.take_up(soil, groove[groove.len() - 1].share * length);
                } else {
                    groove.truncate(groove.iter().take_while(|contact| stain(contact).is_some()).count() + 1);
                    for contact in &mut groove {
                        contact.end.wear.tint = stain(contact).map_or(0.0, |(_, share)| share);
                    }
                }
                self.add_groove(&groove, soil, wheel);
            }
        }
    }

    fn add_groove(&mut self, points: &[Contact], soil: usize, wheel: Wheel) {
        let Some(imprint) = self.soils.list[soil].imprints[0].as_ref().filter(|_| points.len() > 1) else { return };
        let Track { age, age_end, .. } = self.track;
        let length = self.length();
        let lagged_age = (age_end.unwrap_or(age) - age).abs() * wheel.lag / length;
        let mark = |((ends, start), piece): (([GrooveEnd; 2], &Contact), u32)| {
            let millimetres = (start.share * length + wheel.lag) * 1000.0;
            let mark = Mark::groove(imprint, ends, wheel.depth, wheel.seed, self.pieces + piece);
            mark.in_turn(start.end.wear.age - lagged_age as f32, (millimetres as u64) << 20 | u64::from(piece))
        };
        let marks = Vec::from_iter(ends_along(points).into_iter().zip(points).zip(0..).map(mark));
        self.marks.extend(Marks::lists(imprint, &marks));
        self.pieces += points.len() as u32 + JOINED_PIECES;
        self.grooves.push(Groove { points: points.iter().map(|point| point.end.position).collect(), soil });
    }
}
