//! A walker's views as a camera that has the same ones at the same times.

use glam::{DVec3, FloatExt};

use crate::geometry::Curve;
use crate::geometry::cast::nearest_on_segment;
use crate::scene::path::{self, tidy};
use crate::scene::{Camera, Kind, Node, RailKey, fields};

/// In metres: how far the rail may stray from the walk, and the camera along it.
const TOLERANCE: f64 = 0.01;
/// In degrees.
const GAZE_TOLERANCE: f64 = 0.1;
const SHORTEST_RAIL: f64 = 0.5;
/// Of a segment, for finding the nearest place on it.
const PIECES: u32 = 64;

/// One frame of a walk. Angles are in degrees, and `yaw` counts whole turns.
#[derive(Clone, Copy)]
pub struct Glance {
    pub time: f64,
    pub eye: DVec3,
    pub yaw: f64,
    pub pitch: f64,
}

/// Its position is in world space. `None` for a walk that went nowhere.
pub fn camera_for(glances: &[Glance], fov: f64) -> Option<Node> {
    let (first, last) = glances.first().zip(glances.last())?;
    let origin = tidy(first.eye);
    let eyes = Vec::from_iter(glances.iter().map(|glance| glance.eye - origin));
    if eyes.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>() <= SHORTEST_RAIL {
        return None;
    }
    let places = path::fitting_places(&eyes, TOLERANCE);
    let rail = path::anchors_at(&eyes, &places);
    let curve = Curve::from_cubics(path::cubics(&rail, false)).filter(|curve| curve.length() > 0.0)?;
    let distances = (0..places.len() - 1)
        .flat_map(|segment| distances_on(&curve, segment, &eyes[places[segment]..places[segment + 1]]))
        .chain([curve.length()]);
    let rounded = |value: f64, places: i32| (value * 10.0_f64.powi(places)).round() / 10.0_f64.powi(places) + 0.0;
    let key = |(glance, distance): (&Glance, f64)| RailKey {
        time: rounded(glance.time - first.time, 4),
        along: rounded(distance / curve.length(), 6),
        yaw: rounded(glance.yaw, 2),
        pitch: rounded(glance.pitch, 2),
    };
    let mut all = Vec::from_iter(glances.iter().zip(distances).map(key));
    // It rests until a round time.
    let end = ((last.time - first.time) * 10.0).ceil().max(1.0) / 10.0;
    all.push(RailKey { time: end, ..*all.last()? });
    all.dedup_by_key(|key| key.time);
    let duration = end.min(*fields::DURATION.valid.end());
    let (keys, snapshot_times) = (thinned(&all, curve.length()), vec![0.0, duration / 2.0, duration]);
    let camera = Camera { fov, duration, rail, keys, snapshot_times, ..Camera::new() };
    Some(Node::with("walk", Kind::Camera(camera)).at(origin))
}

/// Along the whole curve, for the place on one segment that is nearest to each eye.
fn distances_on(curve: &Curve, segment: usize, eyes: &[DVec3]) -> Vec<f64> {
    let distance = |piece: f64| curve.start_of(segment).lerp(curve.start_of(segment + 1), piece / f64::from(PIECES));
    let line = Vec::from_iter((0..=PIECES).map(|piece| curve.point(distance(piece.into()))));
    let nearest = |&eye: &DVec3| {
        let on_piece = |(piece, ends): (u32, &[DVec3])| {
            let near = nearest_on_segment(eye, ends[0], ends[1]);
            (near.distance(eye), f64::from(piece) + near.distance(ends[0]) / ends[1].distance(ends[0]).max(1e-12))
        };
        distance((0..).zip(line.windows(2)).map(on_piece).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1)
    };
    eyes.iter().map(nearest).collect()
}

/// Without the keys that those around them give anyway.
fn thinned(all: &[RailKey], length: f64) -> Vec<RailKey> {
    let (mut kept, mut waiting) = (vec![0], vec![all.len() - 1]);
    while let Some((&first, &last)) = kept.last().zip(waiting.last()) {
        let error = |place: usize| {
            let (key, guess) = (all[place], all[first].towards(&all[last], all[place].time));
            let turn = (key.yaw - guess.yaw).hypot(key.pitch - guess.pitch);
            ((key.along - guess.along).abs() * length / TOLERANCE).max(turn / GAZE_TOLERANCE)
        };
        match (first + 1..last).map(|place| (error(place), place)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((error, place)) if error > 1.0 => waiting.push(place),
            _ => kept.extend(waiting.pop()),
        }
    }
    kept.dedup();
    kept.into_iter().map(|place| all[place]).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{DQuat, EulerRot};

    use super::*;
    use crate::import::Library;
    use crate::scene::{self, Scene};
    use crate::world::World;

    #[test]
    fn a_ride_has_the_walkers_view_at_every_moment_through_rests_runs_and_turns() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut now = Glance { time: 7.0, eye: DVec3::new(40.0, 1.7, -3.0), yaw: 170.0, pitch: -5.0 };
        let mut glances = Vec::new();
        for _ in 0..30 {
            let velocity = DVec3::new(rng.i8(-1..=1).into(), 0.0, rng.i8(-1..=1).into()) * f64::from(rng.u8(1..=2) * 3);
            let turn = f64::from(rng.i8(-1..=1)) * rng.f64() * 3.0;
            for _ in 0..rng.usize(5..60) {
                now.eye += DQuat::from_rotation_y(now.yaw.to_radians()) * velocity / 60.0;
                (now.time, now.yaw, now.pitch) = (now.time + 1.0 / 60.0, now.yaw + turn, 20.0 * now.time.sin());
                glances.push(now);
            }
        }
        let mut scene = Scene::default();
        scene.add([Arc::new(camera_for(&glances, 65.0).unwrap())], None);
        let scene = scene::parse(&scene::to_ron(&scene).unwrap()).unwrap();
        assert_eq!(scene::validate(&scene), []);
        let rig = World::new(&scene, &Library::new("")).find_rig(None).unwrap();
        assert!(rig.camera.fov == 65.0 && rig.camera.keys.len() < glances.len() / 4, "{}", rig.camera.keys.len());
        for Glance { time, eye, yaw, pitch } in glances.iter().copied() {
            let seen = rig.viewpoint(time - glances[0].time);
            let gaze = DQuat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), 0.0);
            assert!(seen.position.distance(eye) < 0.025, "at {time}: {}, not {eye}", seen.position);
            assert!(seen.orientation.angle_between(gaze).to_degrees() < 0.15, "at {time}");
        }
    }
}
