//! Finds the gap between walls that a line of sight goes through.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use crate::geometry::Bounds;
use crate::geometry::cast::{Solid, nearest_on_segment};
use crate::world::Room;

/// All in metres.
const NARROWEST: f64 = 0.3;
const WIDEST: f64 = 8.0;
const TALLEST: f64 = 12.0;
const THICKEST_WALL: f64 = 2.0;
/// Behind the wall's face, so that the wall trims a window to an arch or any other shape.
const INSET: f64 = 0.01;
/// What keeps this near to a jamb's corner, as a frame or a brick does, is a part of the jamb.
const TRIM: f64 = 0.06;
/// The sine of a look down from over the wall itself, as in a plan.
const OVERHEAD: f64 = 0.95;
/// These bound the work for one place of the pointer.
const MOST_STEPS: usize = 200;
const MOST_TRIANGLES: usize = 20_000;

/// Where a wall crosses a level plane.
type Cut = [DVec3; 2];

pub struct Doorway {
    pub centre: DVec3,
    /// Level, and towards the eye.
    pub front: DVec3,
    pub size: DVec2,
}

pub struct Walls<'a> {
    pub room: &'a Room,
    /// By a solid's place in the room.
    pub counts: &'a dyn Fn(usize) -> bool,
}

pub fn is_wall(normal: DVec3) -> bool {
    normal.y.abs() < 0.7
}

fn cut_of(solid: &Solid, triangle: u32, height: f64) -> Option<Cut> {
    let [a, b, c] = solid.corners(triangle);
    let crossing = |(from, to): (DVec3, DVec3)| {
        ((from.y > height) != (to.y > height)).then(|| from.lerp(to, (height - from.y) / (to.y - from.y)))
    };
    let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
    is_wall((b - a).cross(c - a).try_normalize()?).then(|| Some([ends.next()?, ends.next()?]))?
}

/// The part whose place on an axis is within a range.
fn clipped([from, to]: Cut, axis: usize, low: f64, high: f64) -> Option<Cut> {
    let [from, to] = if from[axis] <= to[axis] { [from, to] } else { [to, from] };
    let at = |place: f64| from.lerp(to, (place - from[axis]) / (to[axis] - from[axis]));
    (from[axis] <= high && to[axis] >= low)
        .then(|| [if from[axis] < low { at(low) } else { from }, if to[axis] > high { at(high) } else { to }])
}

fn nearest(cuts: &[Cut], to: DVec3, is_wanted: impl Fn(DVec3) -> bool) -> Option<DVec3> {
    let points = cuts.iter().map(|&[from, end]| nearest_on_segment(to, from, end)).filter(|&point| is_wanted(point));
    points.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
}

/// The line that the walls beside two jambs run along, or else the line from one jamb to the other.
fn wall_line(cuts: &[Cut], jambs: [DVec3; 2]) -> DVec3 {
    let across = (jambs[1] - jambs[0]).normalize();
    let is_near =
        |[from, to]: &&Cut| jambs.iter().any(|&jamb| nearest_on_segment(jamb, *from, *to).distance(jamb) < 0.6);
    let runs = cuts.iter().filter(is_near).map(|[from, to]| to - from);
    let in_line = runs.filter(|run| run.dot(across).abs() > 0.9 * run.length());
    // Long faces count for more, so that bevels turn nothing.
    in_line.map(|run| run * run.dot(across)).sum::<DVec3>().normalize_or(across)
}

/// In a frame with X across the gap: how far towards +Z the jamb at that X goes on with no break.
fn face_of(cuts: &[Cut], x: f64) -> f64 {
    let near = cuts.iter().filter_map(|&cut| clipped(cut, 0, x - TRIM, x + TRIM));
    let mut spans = Vec::from_iter(near.map(|[from, to]| (from.z.min(to.z), from.z.max(to.z))));
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let start =
        spans.iter().map(|&(back, front)| 0.0_f64.clamp(back, front)).min_by(|a, b| a.abs().total_cmp(&b.abs()));
    let extend = |face: f64, (back, front): (f64, f64)| if back <= face + TRIM { face.max(front) } else { face };
    spans.into_iter().fold(start.unwrap_or(0.0), extend)
}

/// In that frame: the nearest X on either side at which a wall lies within a range of Z.
fn jambs_between(cuts: &[Cut], back: f64, front: f64) -> Option<DVec2> {
    let mut jambs = DVec2::new(f64::MIN, f64::MAX);
    for [from, to] in cuts.iter().filter_map(|&cut| clipped(cut, 2, back, front)) {
        match (from.x.min(to.x), from.x.max(to.x)) {
            (_, right) if right < 0.0 => jambs.x = jambs.x.max(right),
            (left, _) if left > 0.0 => jambs.y = jambs.y.min(left),
            _ => return Some(DVec2::ZERO),
        }
    }
    (jambs.abs().max_element() < WIDEST).then_some(jambs)
}

impl Walls<'_> {
    /// The first on the way. The direction has length 1.
    pub fn doorway(&self, (eye, direction): (DVec3, DVec3)) -> Option<Doorway> {
        let (bounds, hit) = (self.room.solids.bounds, self.room.solids.cast(eye, direction, 1e7, self.counts));
        let reach = hit.map_or(bounds.distance_to(eye) + 2.0 * bounds.radius(), |(_, hit)| hit.along);
        let mut along = bounds.distance_to(eye);
        for _ in (0..MOST_STEPS).take_while(|_| !bounds.is_empty()) {
            let point = eye + direction * along.min(reach - 0.02);
            let cuts = self.cuts_around(point);
            let jamb = nearest(&cuts, point, |_| true);
            let found = jamb.and_then(|jamb| self.gap_at(&cuts, point, jamb, [eye, eye + direction * (reach + 0.01)]));
            if found.is_some() || along >= reach {
                return found;
            }
            along += jamb.map_or(1.0, |jamb| jamb.distance(point) / 3.0).clamp(0.1, 1.0);
        }
        None
    }

    fn cuts_around(&self, point: DVec3) -> Vec<Cut> {
        let reach = DVec3::new(WIDEST, 0.0, WIDEST);
        let slab = Bounds { min: point - reach, max: point + reach };
        let solids = self.room.solids.near(|bounds| bounds.intersects(slab)).filter(|(index, _)| (self.counts)(*index));
        let triangles = solids.flat_map(|(_, solid)| {
            solid.candidates(|bounds| bounds.intersects(slab)).map(move |triangle| (solid, triangle))
        });
        triangles.take(MOST_TRIANGLES).filter_map(|(solid, triangle)| cut_of(solid, triangle, point.y)).collect()
    }

    /// Between a jamb and the nearest wall on the other side of `point`, if the line of sight enters there.
    fn gap_at(&self, cuts: &[Cut], point: DVec3, jamb: DVec3, sight: [DVec3; 2]) -> Option<Doorway> {
        let mut jambs = [jamb, nearest(cuts, point, |other| (other - point).dot(jamb - point) < 0.0)?];
        for side in [0, 1, 0, 1] {
            let (middle, outwards) = (jambs[0].midpoint(jambs[1]), jambs[side] - jambs[1 - side]);
            jambs[side] = nearest(cuts, jambs[1 - side], |other| (other - middle).dot(outwards) > 0.0)?;
        }
        if !(NARROWEST..=WIDEST).contains(&jambs[0].distance(jambs[1])) {
            return None;
        }
        let (middle, facing) = (jambs[0].midpoint(jambs[1]), wall_line(cuts, jambs).cross(DVec3::Y));
        let front = facing * facing.dot(sight[0] - middle).signum();
        let world_from_gap = DAffine3::from_cols(DVec3::Y.cross(front), DVec3::Y, front, middle);
        let in_gap = |point: DVec3| world_from_gap.inverse().transform_point3(point);
        let cuts = Vec::from_iter(cuts.iter().map(|cut| cut.map(in_gap)));
        let sides = jambs.map(|jamb| in_gap(jamb).x);
        let face = face_of(&cuts, sides[0]).min(face_of(&cuts, sides[1]));
        // A room's own side walls end at another wall, and not in the open.
        let before = jambs_between(&cuts, face - INSET, face + NARROWEST)?;
        let is_open = before.y - before.x > (sides[1] - sides[0]).abs() - 2.0 * TRIM;
        let is_outside = in_gap(sight[0]).z >= face || (sight[0] - sight[1]).normalize().y > OVERHEAD;
        if !is_open || !is_outside || face > THICKEST_WALL {
            return None;
        }
        let world_from_mouth = world_from_gap * DAffine3::from_translation(DVec3::Z * face);
        let opening = self.opening(&world_from_mouth, before)?;
        let [eye, end] = sight.map(|point| world_from_mouth.inverse().transform_point3(point));
        let centre = world_from_mouth.transform_point3(opening.centre().with_z(-INSET));
        (opening.size().y >= NARROWEST && opening.meets_segment(eye, end)).then(|| Doorway {
            centre,
            front,
            size: opening.size().xy(),
        })
    }

    /// From the sill to the lintel, or to where a jamb ends, and as wide as it is at its widest.
    fn opening(&self, world_from_mouth: &DAffine3, jambs: DVec2) -> Option<Bounds> {
        let mouth_from_world = world_from_mouth.inverse();
        let jambs_at = |y: f64, widest: f64| {
            let cuts = self.cuts_around(world_from_mouth.transform_point3(DVec3::Y * y));
            let cuts = Vec::from_iter(cuts.iter().map(|cut| cut.map(|end| mouth_from_world.transform_point3(end))));
            jambs_between(&cuts, -NARROWEST, INSET).filter(|found| found.y > found.x && found.y - found.x < widest)
        };
        let end_from = |start: f64, way: f64, widest: f64| {
            let is_gap = |along: f64| jambs_at(start + way * along, widest).is_some();
            let from = world_from_mouth.transform_point3(DVec3::new(0.0, start, -INSET));
            let closed = self.room.solids.cast(from, DVec3::Y * way, TALLEST, self.counts).map(|(_, hit)| hit.along);
            let (mut within, mut beyond) = (0.0, closed.unwrap_or(TALLEST));
            while beyond - within > 1e-6 {
                let middle = f64::midpoint(within, beyond);
                *(if is_gap(middle) { &mut within } else { &mut beyond }) = middle;
            }
            start + way * beyond
        };
        // The line of sight may pass under an arch's top, or over a low jamb, so the width is taken lower down.
        let sill = end_from(0.0, -1.0, 2.0 * (jambs.y - jambs.x) + 1.0);
        let waist = (sill + 1.0).min(sill.midpoint(end_from(0.0, 1.0, WIDEST)));
        let widest = jambs_at(waist, WIDEST).map(|found| 1.25 * (found.y - found.x))?;
        let lintel = end_from(waist, 1.0, widest);
        let heights = (0..8).map(|step| sill + (lintel - sill) * (f64::from(step) + 0.5) / 8.0);
        let sides =
            heights.filter_map(|y| jambs_at(y, widest)).reduce(|a, b| DVec2::new(a.x.min(b.x), a.y.max(b.y)))?;
        Some(Bounds { min: DVec3::new(sides.x, sill, -NARROWEST), max: DVec3::new(sides.y, lintel, 0.0) })
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;
    use crate::testing::{FLOOR, world_of};

    fn block(name: &str, centre: [f64; 3], size: [f64; 3]) -> String {
        let [[x, y, z], [wide, high, deep]] = [centre, size];
        format!(
            r#"(name: "{name}", position: ({x}, {y}, {z}), kind: Object(shape: Box(size: ({wide}, {high}, {deep}))))"#
        )
    }

    /// A room of 4 by 4 m, turned by 30°, whose front wall has a gap from X = -0.5 to 0.9. Both points are in its frame.
    fn look(has_lintel: bool, eye: [f64; 3], target: [f64; 3]) -> Option<(DVec3, DVec3, DVec2)> {
        let mut walls = vec![
            block("left", [-1.25, 1.5, 0.0], [1.5, 3.0, 0.2]),
            block("right", [1.45, 1.25, 0.0], [1.1, 2.5, 0.2]),
            block("west", [-2.1, 1.5, -2.0], [0.2, 3.0, 4.2]),
            block("east", [2.1, 1.5, -2.0], [0.2, 3.0, 4.2]),
            block("back", [0.0, 1.5, -4.0], [4.0, 3.0, 0.2]),
        ];
        walls.extend(has_lintel.then(|| block("lintel", [0.2, 2.3, 0.0], [1.4, 0.4, 0.2])));
        let room = format!(r#"(name: "room", rotation: (0, 30, 0), children: [{}])"#, walls.join(","));
        let (world, turn) =
            (world_of(&format!("nodes: [{FLOOR}, {room}]")), DQuat::from_rotation_y(30_f64.to_radians()));
        let [eye, target] = [eye, target].map(|point| turn * DVec3::from(point));
        let found = Walls { room: &world.rooms[0], counts: &|_| true }.doorway((eye, (target - eye).normalize()))?;
        Some((turn.inverse() * found.centre, turn.inverse() * found.front, found.size))
    }

    #[test]
    fn a_gap_is_filled_square_to_its_wall_from_wherever_it_is_seen() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..60 {
            let (has_lintel, side) = (case % 2 == 0, if case % 3 == 0 { -1.0 } else { 1.0 });
            let (across, away) = if side < 0.0 { (3.0, 2.5) } else { (16.0, 12.0) };
            let eye = [(rng.f64() - 0.5) * across, 0.5 + rng.f64() * 7.0, side * (1.0 + rng.f64() * away)];
            let target = [-0.45 + 1.3 * rng.f64(), 0.05 + 2.0 * rng.f64(), side * 0.1];
            let (centre, front, size) = look(has_lintel, eye, target).unwrap_or_else(|| panic!("{eye:?} {target:?}"));
            let height = if has_lintel { 2.1 } else { 2.5 };
            assert!(centre.distance([0.2, height / 2.0, side * 0.09].into()) < 1e-3, "{case}: {centre}");
            assert!(front.z * side > 0.999_999 && size.distance([1.4, height].into()) < 1e-3, "{case}: {front} {size}");
        }
        assert!(look(false, [0.2, 20.0, 0.001], [0.2, 0.0, 0.0]).is_some(), "from above");
    }

    #[test]
    fn a_wall_a_floor_and_the_width_of_a_room_are_no_doorways() {
        for (eye, target) in [
            ([0.0, 1.7, 6.0], [-1.0, 1.0, 0.1]),
            ([0.0, 1.7, 6.0], [0.2, 0.0, 1.5]),
            ([0.0, 1.7, -0.5], [0.0, 1.0, -3.9]),
            ([0.0, 9.0, 6.0], [0.0, 1.0, -3.9]),
            ([0.0, 1.7, 6.0], [0.2, 5.0, 0.0]),
        ] {
            assert_eq!(look(true, eye, target), None, "from {eye:?} to {target:?}");
        }
    }
}
