//! Adds anchors where a trail's rays would otherwise start under the ground, or fall short of it.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use crate::geometry::{Cubic, Segment};
use crate::scene::{Anchor, Anchors, HandleMode, Trail, path};
use crate::world::Solids;

/// The share of `above` and `below` that the curve may use up.
const SLACK: f64 = 0.6;
const MOST_ADDED: usize = 64;
const STEP: f64 = 0.25;
/// In metres: how much longer an added anchor may make the way.
const LONGEST_DETOUR: f64 = 0.05;
/// A walker takes a step this high in its stride.
const STAIR: f64 = 0.4;

/// The height of the floor that a walker coming from `height` would be on at `point`.
fn floor_from(ground: &Solids, point: DVec3, height: f64, climb: f64) -> Option<f64> {
    let under = ground.cast_down(point.with_y(height + climb), 1e7);
    under.or_else(|| ground.floors_at(point).last()).map(|hit| hit.point.y)
}

/// Where on a segment the ground is furthest out of the rays' reach, and its height there.
fn worst_place(cubic: Cubic, trail: &Trail, ground: &Solids) -> Option<(f64, f64)> {
    let steps = ((cubic.hull_length() / STEP).ceil() as usize).clamp(4, 400);
    let points: Vec<DVec3> = cubic.polyline(steps).collect();
    let climb = STAIR + 2.0 * cubic.hull_length() / steps as f64;
    let walk = |points: &mut dyn Iterator<Item = &DVec3>, start: f64| -> Vec<Option<f64>> {
        points
            .scan(start, |height, &point| {
                Some(floor_from(ground, point, *height, climb).inspect(|floor| *height = *floor))
            })
            .collect()
    };
    // The ends may be on different storeys. A place is fine if it suits a walker from either of them.
    let onwards = walk(&mut points.iter(), points[0].y);
    let backwards = walk(&mut points.iter().rev(), points[steps].y);
    let excess = |point: DVec3, floor: f64| {
        (floor - point.y - SLACK * trail.above.max(0.2)).max(point.y - floor - SLACK * trail.below.max(0.2))
    };
    let is_clear_of_ends =
        |&i: &usize| [0, steps].iter().all(|&end| (points[i] - points[end]).with_y(0.0).length() > STEP);
    let places = (1..steps).filter(is_clear_of_ends).filter_map(|i| {
        let floors = [onwards[i], backwards[steps - i]].into_iter().flatten();
        floors.map(|floor| (excess(points[i], floor), i, floor)).min_by(|a, b| a.0.total_cmp(&b.0))
    });
    places
        .filter(|place| place.0 > 0.0)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, i, floor)| (i as f64 / steps as f64, floor))
}

/// Of some segments, seen from above.
fn level_length(anchors: &Anchors, closed: bool, segments: Range<usize>) -> f64 {
    let level = |cubic: Cubic| Segment::new(Cubic(cubic.0.map(|point| point.with_y(0.0)))).length();
    path::cubics_in(anchors, closed, segments).into_iter().map(level).sum()
}

/// None if its neighbours are not automatic, or if the way would change. Beside a cliff, automatic handles loop.
fn with_automatic_anchor(trail: &Trail, segment: usize, t: f64, position: DVec3) -> Option<Anchors> {
    let [before, after] = [segment, (segment + 1) % trail.anchors.len()].map(|end| trail.anchors[end]);
    if before.mode != HandleMode::Auto || after.mode != HandleMode::Auto {
        return None;
    }
    let mut anchors = trail.anchors.clone();
    anchors
        .insert(segment + 1, Anchor { pace: before.pace + (after.pace - before.pace) * t, ..Anchor::auto(position) });
    let first = segment.saturating_sub(1);
    let old = level_length(&trail.anchors, trail.closed, first..segment + 2);
    let new = level_length(&anchors, trail.closed, first..segment + 3);
    (new - old < LONGEST_DETOUR).then_some(anchors)
}

/// Mends `segments`, and gives the index of each anchor as it was added.
pub fn follow_ground(
    trail: &mut Trail,
    mut segments: Range<usize>,
    world_from_node: DAffine3,
    ground: &Solids,
) -> Vec<usize> {
    let mut added = Vec::new();
    while added.len() < MOST_ADDED {
        let cubics = path::cubics_in(&trail.anchors, trail.closed, segments.clone());
        let mut found =
            segments.clone().zip(cubics).map(|(segment, cubic)| (segment, cubic.transformed(&world_from_node)));
        let Some((segment, cubic, (t, floor))) =
            found.find_map(|(segment, cubic)| Some((segment, cubic, worst_place(cubic, trail, ground)?)))
        else {
            break;
        };
        let position = path::tidy(world_from_node.inverse().transform_point3(cubic.point(t).with_y(floor)));
        match with_automatic_anchor(trail, segment, t, position) {
            Some(anchors) => trail.anchors = anchors,
            None => {
                let index = path::split(&mut trail.anchors, trail.closed, segment, t);
                trail.anchors[index].position = position;
            }
        }
        added.push(segment + 1);
        segments.end += 1;
    }
    added
}

#[test]
fn anchors_along_the_side_of_a_ramp_leave_the_way_as_it_was_drawn() {
    let world = crate::testing::world_of(&format!(
        r#"nodes: [{}, (name: "ramp", position: (0, 1, 0), rotation: (0, 0, 20), kind: Object(shape: Box(size: (16, 5, 3)), ground: true))]"#,
        crate::testing::FLOOR
    ));
    let mut rng = fastrand::Rng::with_seed(20);
    for _ in 0..20 {
        let mut trail = Trail::new(Anchors::new());
        for x in [-4.0, 0.0, 3.0, 7.0] {
            trail.anchors.push_back(Anchor::auto(DVec3::new(
                x + rng.f64(),
                3.0 * rng.f64(),
                1.5 + 0.02 * (rng.f64() - 0.5),
            )));
            let count = trail.anchors.len();
            follow_ground(&mut trail, count.saturating_sub(3)..count + 1, DAffine3::IDENTITY, &world.rooms[0].ground);
        }
        let length = level_length(&trail.anchors, false, 0..trail.anchors.len());
        assert!(length < 12.5 && trail.anchors.len() < 30, "{length} m, {} anchors", trail.anchors.len());
    }
}
