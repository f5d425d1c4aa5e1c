//! Marks on top of each other, and ground that chooses their medium.

use glam::{DVec3, Vec3};

use super::{FLOOR, World, scene_of, world_of};
use crate::import::Library;
use crate::world::relief::Sample;

fn on_floor(nodes: &[&str]) -> World {
    world_of(&format!("nodes: [{FLOOR}, {}]", nodes.join(", ")))
}

/// Through the origin, turned by so many degrees.
fn track(name: &str, turn: f64, fields: &str) -> String {
    format!(
        r#"(name: "{name}", rotation: (0, {turn}, 0), kind: Track(anchors: [(position: (0, 0, 1)), (position: (0, 0, -1))], {fields}))"#
    )
}

/// 2 mm apart, over a square around the origin.
fn samples(world: &World, side: f64) -> Vec<Sample> {
    let relief = world.relief(world.marks());
    let count = (side / 0.002) as i32;
    let place =
        |index: i32| DVec3::new(f64::from(index % count - count / 2), 0.0, f64::from(index / count - count / 2));
    (0..count * count).map(|index| relief.at(place(index) * 0.002)).collect()
}

fn largest_difference(a: &[Sample], b: &[Sample]) -> f32 {
    let difference = |(a, b): (&Sample, &Sample)| {
        let color = (a.painted(Vec3::ONE) - b.painted(Vec3::ONE)).abs().max_element();
        (a.height - b.height).abs().max(0.01 * color).max(0.01 * (a.gloss - b.gloss).abs())
    };
    a.iter().zip(b).map(difference).fold(0.0, f32::max)
}

#[test]
fn the_freshest_mark_shows_by_age_and_then_by_name_whatever_the_order_of_nodes() {
    let bloody = r##"tread: "lug", medium: "mud", tint: (color: "#800000")"##;
    for (top, below) in [
        (track("a", 0.0, r#"tread: "tyre""#), track("b", 70.0, &format!("{bloody}, age: 0.1"))),
        (track("b", 0.0, r#"tread: "tyre""#), track("a", 70.0, bloody)),
    ] {
        let alone = samples(&on_floor(&[&top]), 0.14);
        for nodes in [[&*top, &below], [&below, &top]] {
            assert!(largest_difference(&alone, &samples(&on_floor(&nodes), 0.14)) < 1e-5);
        }
    }
}

#[test]
fn a_paw_sinks_into_the_floor_of_a_rut_and_no_pile_of_marks_goes_much_deeper_than_its_deepest() {
    let rut = track("a rut", 0.0, r#"tread: "plain", width: 0.4, depth: 0.15"#);
    let paw = r#"(name: "paw", kind: Hole(prefab: "paw", medium: "snow"))"#;
    let [before, after] = [&[&*rut][..], &[&rut, paw]].map(|nodes| samples(&on_floor(nodes), 0.2));
    let changes = Vec::from_iter(before.iter().zip(&after).map(|(before, after)| after.height - before.height));
    assert!(changes.iter().filter(|change| **change < -0.003).count() > 500);
    assert!(changes.iter().all(|change| *change < 0.02));

    let mut rng = fastrand::Rng::with_seed(22);
    let mut depth = || format!("depth: {}, age: {}", 0.01 + 0.13 * rng.f64(), 0.1 * rng.f64());
    let mut nodes =
        Vec::from_iter((0..40).map(|number| track(&number.to_string(), f64::from(number) * 37.0, &depth())));
    nodes.push(track("deepest", 0.0, "depth: 0.15, age: 0.11"));
    let deepest = |nodes: &[String]| {
        let all = samples(&on_floor(&Vec::from_iter(nodes.iter().map(String::as_str))), 0.2);
        all.iter().map(|sample| -sample.height).fold(0.0, f32::max)
    };
    let alone = nodes.chunks(1).map(deepest).fold(0.0, f32::max);
    assert!(deepest(&nodes) < 1.25 * alone);
}

#[test]
fn crossing_grooves_and_a_groove_that_follows_another_have_no_steps() {
    let soft = r#"tread: "plain", medium: "sand""#;
    let car = track("car", 0.0, &format!("{soft}, lanes: [-0.06, 0.06], wheelbase: 0.3, age: 0.1, age_end: 0.2"));
    let world = on_floor(&[&car, &track("cart", 50.0, &format!("{soft}, depth: 0.03"))]);
    let relief = world.relief(world.marks());
    for x in (-8..=8).map(|line| f64::from(line) * 0.03) {
        let height = |step: i32| relief.at(DVec3::new(x, 0.0, f64::from(step) * 0.0002)).height;
        let steepest = (-3000..3000).map(|step| (height(step) - height(step + 1)).abs()).fold(0.0, f32::max);
        assert!(steepest < 0.0005, "{steepest} at {x}");
    }
}

/// Mud where z is over 0, and boards below that.
fn yard(medium: &str, kind: &str) -> String {
    format!(
        r#"nodes: [(name: "yard", position: (0, 0, 5), kind: Object(shape: Plane(size: (4, 10)), ground: true, medium: "{medium}")),
            (name: "hall", position: (0, 0, -50), kind: Object(shape: Plane(size: (4, 100)), ground: true)),
            (name: "it", position: (0, 0, 2.5), kind: {kind})]"#
    )
}

#[test]
fn feet_carry_the_grounds_medium_across_pins_until_they_are_clean() {
    let anchors = "anchors: [(position: (0, 0, 0)), (position: (0, 0, -4), pin: true), (position: (0, 0, -12))]";
    let world = world_of(&yard("mud", &format!(r#"Trail(medium: "ground", spacing: 1, carry: 4, {anchors})"#)));
    let listed = crate::Trail::new(&world, &world.trails[0]);
    let media = Vec::from_iter(listed.prints.iter().map(|print| print.medium.as_deref().unwrap()));
    assert_eq!(media, ["mud", "mud", "mud", "stain", "stain", "stain", "stain"]);
    let tints = Vec::from_iter(listed.prints.iter().filter_map(|print| print.tint.clone()));
    assert!(tints.windows(2).all(|pair| pair[0].share > pair[1].share && pair[1].share > 0.0));
    assert!(tints[0].color == "#472c15" && listed.missed.is_empty() && world.problems().is_empty());
}

#[test]
fn a_wheel_leaves_a_rut_up_to_the_edge_and_then_a_stain() {
    let kind = r#"Track(medium: "ground", tread: "plain", carry: 3, anchors: [(position: (0, 0, 0)), (position: (0, 0, -12))])"#;
    let world = world_of(&yard("mud", kind));
    let relief = world.relief(world.marks());
    let [rut, edge, first, later, clean] = [0.1, -0.02, -0.5, -2.0, -3.5].map(|z| relief.at(DVec3::Z * z));
    assert!(rut.height < -0.015 && edge.height >= 0.0 && first.height == 0.0 && clean == Sample::default());
    assert!(first.cover().x > later.cover().x && later.cover().x > 0.1);
    assert_eq!(crate::Track::new(&world, &world.tracks[0]).media, ["mud", "stain"]);
}

#[test]
fn prints_follow_an_edit_of_their_grounds_medium_and_say_when_it_has_none() {
    let path = "anchors: [(position: (0, 0, 0)), (position: (0, 0, -1))]";
    for kind in [format!("Trail({path}, "), format!("Track({path}, "), r#"Hole(prefab: "boot", "#.to_owned()] {
        let scene = |medium: &str| scene_of(&yard(medium, &format!(r#"{kind}medium: "ground")"#)));
        let keys = |world: &World| {
            Vec::from_iter(world.marks().map(|(_, marks)| (marks.list.len(), marks.imprint.recipe.wall)))
        };
        let library = Library::new("");
        let mut world = World::new(&scene("mud"), &library);
        for medium in ["snow", "none", "sand"] {
            let before = keys(&world);
            world.update(&scene(medium), &library);
            assert!(keys(&world) != before && keys(&world) == keys(&World::new(&scene(medium), &library)), "{kind}");
            assert_eq!(world.problems().len(), usize::from(medium == "none"), "{kind}");
        }
    }
}

#[test]
fn a_scenes_own_medium_called_ground_keeps_its_name() {
    let hole = r#"Hole(prefab: "boot", medium: "ground")"#;
    let world = world_of(&format!(r#"media: {{"ground": (sink: 2)}}, {}"#, yard("mud", hole)));
    assert!(world.relief(world.marks()).at(DVec3::Z * 2.6).height < -0.06);
}
