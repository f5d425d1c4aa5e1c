//! The shapes of soft prints and tracks.

use std::path::Path;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{FLOOR, World, scene_of, world_of};
use crate::import::Library;
use crate::world::relief::Relief;

fn relief(world: &World) -> Relief<'_> {
    world.relief(world.marks())
}

fn on_floor(kind: &str) -> World {
    world_of(&format!(r#"nodes: [{FLOOR}, (name: "it", kind: {kind})]"#))
}

/// Row by row, 2 mm apart, over 0.4 by 1.2 m around a place.
fn heights(world: &World, z: f64) -> Vec<f32> {
    let (relief, place) = (relief(world), |index: i32| {
        DVec3::new(f64::from(index % 200 - 100), 0.0, f64::from(index / 200 - 300)) * 0.002
    });
    (0..200 * 600).map(|index| relief.at(place(index) + DVec3::Z * z).height).collect()
}

fn deepest(heights: &[f32]) -> f32 {
    -heights.iter().copied().fold(0.0, f32::min)
}

#[test]
fn every_foot_in_every_medium_leaves_a_hollow_of_its_depth_with_sloped_walls_and_a_rim() {
    for (medium, prefab) in ["snow", "sand", "mud"]
        .into_iter()
        .flat_map(|medium| ["boot", "bare", "paw", "hoof", "bird"].map(|prefab| (medium, prefab)))
    {
        let world = on_floor(&format!(r#"Hole(prefab: "{prefab}", medium: "{medium}")"#));
        let depth = (world.scene.prefab(prefab).unwrap().depth * world.scene.medium(medium).unwrap().sink) as f32;
        let heights = heights(&world, 0.0);
        let steepest = heights.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max);
        assert!(
            (0.75 * depth..1.02 * depth).contains(&deepest(&heights)),
            "{prefab} in {medium}: {}",
            deepest(&heights)
        );
        assert!(steepest < 0.8 * depth && heights.iter().any(|height| *height > 0.1 * depth), "{prefab} in {medium}");
    }
}

#[test]
fn nothing_changes_outside_a_marks_corners_or_past_its_extremes() {
    let mut rng = fastrand::Rng::with_seed(13);
    for case in 0..60 {
        let (medium, age) = (["snow", "sand", "mud", "stain"][case % 4], [0.0, 0.4, 1.0][case % 3]);
        let anchors = format!(
            "anchors: [(position: (0, 0, 0), pace: {}, handle_out: (1, 0, 0)), (position: (1, 0, 1))]",
            0.3 + 3.0 * rng.f64()
        );
        let sole = match case % 5 {
            0 => format!("Track(width: {}, tread: \"drag\"", 0.03 + 0.4 * rng.f64()),
            1 => "Trail(prefab: \"bird\"".to_owned(),
            _ => format!("Trail(print_scale: {}", 0.3 + 2.0 * rng.f64()),
        };
        let world = on_floor(&format!(r#"{sole}, medium: "{medium}", age: {age}, {anchors})"#));
        for (imprint, mark) in world.marks().flat_map(|(_, marks)| marks.list.iter().map(|mark| (&marks.imprint, mark)))
        {
            let ([a, b, c, d], extremes) = (mark.corners(imprint, 0.0), imprint.recipe.extremes(&mark.pose));
            for (from, to) in [(a, b), (b, d), (d, c), (c, a), (a, d), (b, c)] {
                let is_side = from + to != a + d && from + to != b + c;
                for sample in (0..50).filter_map(|_| imprint.touch(&mark.pose, from.lerp(to, rng.f32()))) {
                    assert!(sample.rim <= extremes.x && sample.press <= extremes.y, "case {case}: {sample:?}");
                    assert!(
                        !is_side
                            || (sample.press.max(sample.rim) < 2e-4
                                && sample.dark.max_element() + sample.tint.w < 0.02),
                        "case {case}: {sample:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_faster_foot_digs_deeper_at_the_toe_and_scuffs_further_and_no_two_are_alike() {
    let at_pace = |pace: f64| {
        on_floor(&format!(
            r#"Trail(medium: "snow", gait: Single, spacing: {}, anchors: [(position: (0, 0, 0), pace: {pace}), (position: (0, 0, -3), pace: {pace})])"#,
            2.0 / pace
        ))
    };
    let (slow, fast) = (heights(&at_pace(1.0), 0.0), heights(&at_pace(2.0), 0.0));
    let last_pressed_row = |heights: &[f32]| heights.iter().rposition(|height| *height < -0.003).unwrap() / 200;
    assert!(deepest(&fast[..200 * 270]) > 1.15 * deepest(&slow[..200 * 270]));
    assert!(last_pressed_row(&fast) > last_pressed_row(&slow) + 20);
    let next = heights(&at_pace(1.0), -2.0);
    assert!(slow.iter().zip(&next).filter(|(a, b)| (*a - *b).abs() > 0.002).count() > 500);
}

#[test]
fn a_print_reaches_only_ground_within_its_height() {
    let world = on_floor(r#"Hole(prefab: "boot", medium: "mud")"#);
    let pressed = [-0.11, -0.09, 0.09, 0.11].map(|y| relief(&world).at(DVec3::new(0.0, y, 0.1)).height < -0.01);
    assert_eq!(pressed, [false, true, true, false]);
}

/// A circle of radius 4 about the origin.
const RING: &str = "closed: true, anchors: [
    (position: (4, 0, 0), handle_in: (0, 0, -2.2091), handle_out: (0, 0, 2.2091)),
    (position: (0, 0, 4), handle_in: (2.2091, 0, 0), handle_out: (-2.2091, 0, 0)),
    (position: (-4, 0, 0), handle_in: (0, 0, 2.2091), handle_out: (0, 0, -2.2091)),
    (position: (0, 0, -4), handle_in: (-2.2091, 0, 0), handle_out: (2.2091, 0, 0)),
]";

#[test]
fn lanes_lie_to_the_right_and_a_rear_axle_cuts_the_corner() {
    let world = on_floor(&format!("Track(lanes: [0, 0.5], wheelbase: 2, {RING})"));
    let rear = 12.0_f64.sqrt();
    assert_eq!(world.tracks[0].grooves.len(), 4);
    for (groove, radius) in
        world.tracks[0].grooves.iter().map(|groove| &groove.points).zip([4.0, 3.5, rear, rear - 0.5])
    {
        assert!(groove.iter().all(|point| (point.xz().length() - radius).abs() < 0.01), "{radius}: {}", groove[0]);
    }
}

#[test]
fn a_groove_has_no_seams_round_a_bend_or_a_corner() {
    let world = on_floor(&format!("Track(medium: \"sand\", tread: \"plain\", {RING})"));
    for radius in [3.88, 4.0, 4.09, 4.14] {
        let (relief, way) = (relief(&world), |step: u32| DVec2::from_angle(0.01 + f64::from(step) * 0.00025) * radius);
        let heights =
            Vec::from_iter((0..25_000).map(|step| relief.at(DVec3::new(way(step).x, 0.0, way(step).y)).height));
        assert!(heights.iter().any(|height| *height != 0.0));
        assert!(heights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.0012), "at {radius}");
    }
    let world = on_floor(
        "Track(lanes: [-0.3, 0.3], anchors: [(position: (-2, 0, 0)), (position: (0, 0, 0)), (position: (0, 0, 2))])",
    );
    for ends in world.tracks[0].grooves.iter().flat_map(|groove| groove.points.windows(2)) {
        assert!((0..10).all(|tenth| relief(&world).at(ends[0].lerp(ends[1], f64::from(tenth) / 10.0)).height < -0.02));
    }
}

#[test]
fn a_long_track_and_a_stamp_that_is_no_picture_are_errors_that_name_the_node() {
    let refusal = |fields: &str| {
        World::new(&scene_of(fields), &Library::new("")).check(Path::new("a.ron")).unwrap_err().to_string()
    };
    let long = refusal(&format!(
        r#"nodes: [{FLOOR}, (name: "road", kind: Track(anchors: [(position: (0, 0, 0)), (position: (9e8, 0, 0))]))]"#
    ));
    assert!(long.contains("\"road\"") && long.contains("limit is 20000 m"), "{long}");
    let bad = refusal(
        r#"prefabs: {"dent": (shape: Stamp(file: "builtin:feet/boot.svg", size: (1, 1)))}, nodes: [(name: "step", kind: Hole(prefab: "dent"))]"#,
    );
    assert!(["\"dent\"", "\"step\"", "boot.svg"].iter().all(|words| bad.contains(words)), "{bad}");
}

#[test]
fn wheels_keep_their_distance_from_the_path_round_any_corner() {
    let square = [(0.0, 0.0), (6.0, 0.0), (6.0, 6.0), (0.0, 6.0)];
    let paths: [(&[(f64, f64)], bool); 4] = [
        (&[(0.0, 8.0), (0.0, 0.0), (8.0, 0.0)], false),
        (&[(0.0, 8.0), (0.0, 0.0), (5.0, 5.0)], false),
        (&[(0.0, 8.0), (0.0, 0.0), (0.0, 5.0)], false),
        (&square, true),
    ];
    for (points, closed) in paths {
        let anchors: String = points.iter().map(|(x, z)| format!("(position: ({x}, 0, {z})),")).collect();
        let world = on_floor(&format!("Track(lanes: [-0.7, 0.7], closed: {closed}, anchors: [{anchors}])"));
        let path =
            Vec::from_iter(points.iter().chain(&points[..usize::from(closed)]).map(|&(x, z)| DVec3::new(x, 0.0, z)));
        for pair in world.tracks[0].grooves.iter().flat_map(|groove| groove.points.windows(2)) {
            let middle = pair[0].midpoint(pair[1]);
            let to_leg =
                |leg: &[DVec3]| crate::geometry::cast::nearest_on_segment(middle, leg[0], leg[1]).distance(middle);
            let distance = path.windows(2).map(to_leg).fold(f64::MAX, f64::min);
            assert!((distance - 0.7).abs() < 0.02, "{points:?}: {middle} is {distance} m away");
        }
        assert!(
            !closed
                || world.tracks[0]
                    .grooves
                    .iter()
                    .map(|groove| &groove.points)
                    .all(|groove| groove[0].distance(groove[groove.len() - 1]) < 1e-3)
        );
    }
}

#[test]
fn a_track_that_is_deeper_than_its_deck_is_named() {
    for (thickness, warnings) in [(0.03, 1), (0.05, 0)] {
        let world = world_of(&format!(
            r#"nodes: [(name: "deck", kind: Object(shape: Box(size: (3, {thickness}, 3)), ground: true)),
                (name: "skis", kind: Track(anchors: [(position: (0, 0, 0.5)), (position: (0, 0, -0.5))]))]"#
        ));
        assert_eq!(world.problems().iter().filter(|problem| problem.message.contains("deeper")).count(), warnings);
    }
}

#[test]
fn an_upright_print_on_a_slope_keeps_its_heel_and_its_toe() {
    for medium in ["", r#"medium: "snow""#] {
        let world = world_of(&format!(
            r#"nodes: [(name: "hill", rotation: (45, 0, 0), kind: Object(shape: Plane(size: (9, 9)), ground: true)),
                (name: "walk", kind: Trail(align: Up, gait: Single, anchors: [(position: (0, 0, 0)), (position: (0, 0, -0.1))], {medium}))]"#
        ));
        let (_, print) = world.trails[0].prints().next().unwrap();
        let prefab = &world.trails[0].cutter(false).unwrap().prefab;
        for ground in [-0.13, 0.13].map(|z| DVec3::new(0.0, -z, z)) {
            let height = print.world_from_prefab().inverse().transform_point3(ground).y;
            let is_cut = (-prefab.depth * f64::from(print.depth)..prefab.height).contains(&height);
            assert!(
                if medium.is_empty() { is_cut } else { relief(&world).at(ground).height < -0.01 },
                "{medium} {ground}"
            );
        }
    }
}
