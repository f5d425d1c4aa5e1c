//! The way that each wheel of a vehicle goes, seen from above.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::geometry::Curve;

/// In metres, between the points of a groove. Where the curve turns by more than `MOST_TURN` radians, they lie closer.
const STEP: f64 = 0.2;
const LEAST_STEP: f64 = 0.01;
const MOST_TURN: f64 = 0.1;
/// In radians. At a sharper corner than this, a vehicle backs out and does not turn.
const REVERSAL: f64 = 2.6;
/// In lanes: how far before a corner a wheel on its inside may meet its own groove, at that angle.
const LONGEST_LOOP: f64 = 4.0;
/// The points to each side of a corner that are tried for that.
const MOST_TRIED: usize = 64;

/// An axle's middle.
#[derive(Clone, Copy)]
pub struct Axle {
    pub point: DVec3,
    pub heading: DVec2,
    /// Of the whole track.
    pub share: f64,
}

impl Axle {
    pub fn halfway_to(&self, other: &Self) -> Self {
        let heading = (self.heading + other.heading).normalize_or(self.heading);
        Self { point: self.point.midpoint(other.point), heading, share: self.share.midpoint(other.share) }
    }
}

pub fn front_axle(curve: &Curve, is_closed: bool) -> Vec<Axle> {
    let length = curve.length();
    let at = |distance: f64| {
        let (point, heading) = curve.sample(distance);
        let heading = heading.or_else(|| curve.nearest_heading(distance)).unwrap_or(DVec2::NEG_Y);
        Axle { point, heading, share: distance / length }
    };
    let steps = (length / STEP).ceil();
    let (mut axles, mut waiting) = (vec![at(0.0)], Vec::new());
    for step in 1..=steps as usize {
        waiting.push(at(length * step as f64 / steps));
        while let Some(&next) = waiting.last() {
            let last = axles[axles.len() - 1];
            if last.heading.angle_to(next.heading).abs() > MOST_TURN
                && (next.share - last.share) * length > 2.0 * LEAST_STEP
            {
                waiting.push(at(last.share.midpoint(next.share) * length));
            } else {
                axles.extend(waiting.pop());
            }
        }
    }
    if is_closed { from_a_smooth_place(axles) } else { axles }
}

fn turn(from: &Axle, to: &Axle) -> f64 {
    from.heading.angle_to(to.heading)
}

/// A loop that starts at a corner is made to start far from any, so that all its corners are gone round alike.
fn from_a_smooth_place(mut axles: Vec<Axle>) -> Vec<Axle> {
    let is_corner = |index: &usize| turn(&axles[*index], &axles[(index + 1) % axles.len()]).abs() > MOST_TURN;
    if !is_corner(&(axles.len() - 1)) {
        return axles;
    }
    let corners = Vec::from_iter([0].into_iter().chain((0..axles.len()).filter(is_corner)));
    let widest = corners.windows(2).max_by_key(|pair| pair[1] - pair[0]);
    axles.rotate_left(widest.map_or(0, |pair| pair[0].midpoint(pair[1])));
    axles.push(axles[0]);
    axles
}

/// It always heads for the front axle, and so cuts the corners. Round a loop, it has been going for a lap already.
pub fn rear_axle(front: &[Axle], wheelbase: f64, is_closed: bool) -> Vec<Axle> {
    let mut rear = front[0].point - DVec3::new(front[0].heading.x, 0.0, front[0].heading.y) * wheelbase;
    let mut lap = || {
        let mut before = front[0].point;
        Vec::from_iter(front.iter().map(|axle| {
            let mut heading = axle.heading;
            for part in 1..=8 {
                let towed_by = before.lerp(axle.point, f64::from(part) / 8.0);
                heading = (towed_by - rear).xz().normalize_or(heading);
                rear = towed_by + (rear - towed_by).normalize_or(DVec3::Z) * wheelbase;
            }
            before = axle.point;
            Axle { point: rear, heading, share: axle.share }
        }))
    };
    if is_closed {
        lap();
    }
    lap()
}

/// With more where it turns on the spot.
fn with_pivots(axles: &[Axle]) -> Vec<Axle> {
    let mut all = Vec::from_iter(axles.first().copied());
    for pair in axles.windows(2) {
        let angle = turn(&pair[0], &pair[1]);
        let parts = (angle.abs() / (2.0 * MOST_TURN)).ceil();
        all.extend((1..parts as u32).map(|part| f64::from(part) / parts).map(|share| Axle {
            point: pair[0].point.lerp(pair[1].point, share),
            heading: DVec2::from_angle(angle * share).rotate(pair[0].heading),
            ..pair[1]
        }));
        all.push(pair[1]);
    }
    all
}

/// How far along the first of two segments they cross.
fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<f64> {
    let across = (b - a).perp_dot(d - c);
    let shares = [(c - a).perp_dot(d - c) / across, (c - a).perp_dot(b - a) / across];
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(shares[0])
}

/// On the inside of a tight turn, a wheel beside the curve would go backwards and draw a loop. It takes the corner.
fn without_loops(wheels: &[Axle], axles: &[Axle], lane: f64) -> Vec<Axle> {
    let segment = |index: usize| [wheels[index].point.xz(), wheels[index + 1].point.xz()];
    let advance =
        |list: &[Axle], index: usize| (list[index + 1].point - list[index].point).xz().dot(list[index].heading);
    let goes_back = |index: usize| advance(wheels, index) < 0.0 && advance(axles, index) >= 0.0;
    let mut kept = vec![wheels[0]];
    // The wheels up to here are in `kept`, and those from `untrimmed` on are there as they were.
    let mut index = 0;
    let mut untrimmed = 0;
    while index + 1 < wheels.len() {
        let is_near =
            |other: &usize| axles[*other].point.distance(axles[index].point) < LONGEST_LOOP * lane.abs() + 2.0 * STEP;
        let meeting = || {
            let later =
                (index + 1..wheels.len() - 1).filter(|&later| !goes_back(later)).take(MOST_TRIED).take_while(is_near);
            later.into_iter().find_map(|later| {
                let mut earlier = (untrimmed..index).rev().take(MOST_TRIED).take_while(is_near);
                earlier.find_map(|earlier| Some((earlier, later, crossing(segment(earlier), segment(later))?)))
            })
        };
        let starts_back = goes_back(index) && (index == 0 || !goes_back(index - 1));
        if let Some((earlier, later, share)) = starts_back.then(meeting).flatten() {
            kept.truncate(kept.len() - (index - earlier));
            kept.push(Axle { point: wheels[earlier].point.lerp(wheels[earlier + 1].point, share), ..wheels[earlier] });
            index = later;
            untrimmed = later + 1;
        }
        index += 1;
        kept.push(wheels[index]);
    }
    kept
}

/// The unbroken ways of a wheel that is `lane` metres to the right of an axle's middle.
pub fn ways_of_wheel(axles: &[Axle], lane: f64) -> Vec<Vec<Axle>> {
    let way = |axles: &[Axle]| {
        let axles = with_pivots(axles);
        let wheel = |axle: &Axle| {
            let aside = axle.heading.perp() * lane;
            Axle { point: axle.point + DVec3::new(aside.x, 0.0, aside.y), ..*axle }
        };
        without_loops(&Vec::from_iter(axles.iter().map(wheel)), &axles, lane)
    };
    axles.chunk_by(|from, to| lane == 0.0 || turn(from, to).abs() < REVERSAL).map(way).collect()
}
