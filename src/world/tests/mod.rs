mod edits;
mod gaits;
mod levels;
mod reliefs;
mod trodden;

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::*;
use crate::import::Library;
use crate::scene::{self, Kind, Node};
use crate::testing::{EVERY_FIELD, FLOOR, mutated, mutations, random_edit, scene_of, world_of};

/// Ten metres towards -Z.
fn walk_on(ground: &str, settings: &str) -> Vec<Print> {
    let anchors = "anchors: [(position: (0, 0, 0)), (position: (0, 0, -10))]";
    let world = world_of(&format!("nodes: [{ground}, (name: \"walk\", kind: Trail({anchors}, {settings}))]"));
    world.trails[0].prints().map(|(_, print)| *print).collect()
}

fn walk(settings: &str) -> Vec<Print> {
    walk_on(FLOOR, settings)
}

fn assert_near(seen: DVec3, expected: [f64; 3]) {
    assert!(seen.distance(expected.into()) < 1e-4, "{seen} is not {expected:?}");
}

#[test]
fn a_walk_alternates_left_first_and_includes_its_end() {
    let prints = walk("spacing: 0.5, stance: 0.4");
    assert_eq!(prints.len(), 21);
    for (step, print) in prints.iter().enumerate() {
        let (side, x) = if step % 2 == 0 { (Side::Left, -0.2) } else { (Side::Right, 0.2) };
        assert_near(print.position, [x, 0.0, -0.5 * step as f64]);
        assert_eq!((print.side, print.normal, print.forward), (side, Vec3::Y, Vec3::NEG_Z));
    }
}

#[test]
fn four_legs_put_a_hind_print_behind_each_front_one() {
    let prints = walk("spacing: 1, gait: Quadruped, hind_gap: 0.3");
    assert_eq!(prints.len(), 22);
    for pair in prints.chunks(2) {
        assert_eq!((pair[0].hind, pair[1].hind, pair[0].side), (false, true, pair[1].side));
        assert_near(pair[1].position - pair[0].position, [0.0, 0.0, 0.3]);
    }
}

#[test]
fn toes_turn_outwards_and_depth_fades_along_the_trail() {
    let prints = walk("spacing: 5, toe_out: 30, print_scale: 2, depth_fade: (1, 0.2)");
    assert_near(prints[0].forward.as_dvec3(), [-0.5, 0.0, -0.75_f64.sqrt()]);
    assert_near(prints[1].forward.as_dvec3(), [0.5, 0.0, -0.75_f64.sqrt()]);
    assert_near(DVec3::from_array(std::array::from_fn(|step| prints[step].depth.into())), [1.0, 0.6, 0.2]);
    assert!(prints.iter().all(|print| print.scale == 2.0));
}

#[test]
fn jitter_keeps_within_its_bounds_and_follows_its_seed() {
    let jittered = |seed: u32| walk(&format!("spacing: 0.1, jitter: (position: 0.05, scale: 0.2, seed: {seed})"));
    assert_eq!(jittered(1), jittered(1));
    assert_ne!(jittered(1), jittered(2));
    let gaps = jittered(1).into_iter().zip(walk("spacing: 0.1")).map(|(a, b)| a.position.distance(b.position));
    assert!((0.04..=0.050_001).contains(&gaps.fold(0.0, f64::max)));
    assert!(jittered(1).iter().all(|print| (0.8..=1.2).contains(&print.scale)));
}

#[test]
fn one_print_is_nudged_or_skipped_and_the_others_stay() {
    let (plain, mut tweaked) = (walk(""), walk("tweaks: [(step: 1, nudge: (0.1, 0.2)), (step: 3, skip: true)]"));
    assert_near(tweaked[1].position - plain[1].position, [0.1, 0.0, -0.2]);
    tweaked[1] = plain[1];
    tweaked.insert(3, plain[3]);
    assert_eq!(tweaked, plain);
}

#[test]
fn a_pebble_tilts_a_print_by_its_triangle_but_not_by_its_sole() {
    let pebble = r#"(name: "pebble", rotation: (0, 0, 30), kind: Object(shape: Plane(size: (0.02, 0.02)), ground: true),
        position: (0, 0.01, 0))"#;
    let normal =
        |align: &str| walk_on(&format!("{FLOOR}, {pebble}"), &format!("gait: Single, align: {align}"))[0].normal;
    assert_near(normal("Normal").as_dvec3(), [-0.5, 0.75_f64.sqrt(), 0.0]);
    assert_near(normal("Sole").as_dvec3(), [0.0, 1.0, 0.0]);
    let slope = FLOOR.replace("kind:", "rotation: (0, 0, 30), kind:");
    assert_near(walk_on(&slope, "align: Sole")[2].normal.as_dvec3(), [-0.5, 0.75_f64.sqrt(), 0.0]);
    assert_eq!(walk_on(&slope, "align: Up")[2].normal, Vec3::Y);
}

#[test]
fn missed_samples_say_why() {
    let world = world_of(
        r#"nodes: [(name: "ramp", rotation: (70, 0, 0), kind: Object(shape: Plane(size: (1, 1)), ground: true)),
        (name: "walk", kind: Trail(spacing: 2, anchors: [(position: (0, 0, 0)), (position: (0, 0, -2))]))]"#,
    );
    let reasons: Vec<_> = world.trails[0].misses().map(|(_, miss)| miss.reason).collect();
    assert!(
        matches!(reasons[..], [MissReason::TooSteep { degrees }, MissReason::NoGround] if (degrees - 70.0).abs() < 1e-6)
    );
}

#[test]
fn an_edit_before_a_pin_leaves_the_prints_after_it_alone() {
    let pinned = |x: f64| {
        scene_of(&format!(
            "nodes: [{FLOOR}, (name: \"walk\", kind: Trail(anchors: [(position: ({x}, 0, 9)), \
             (position: (0, 0, 0), handle_out: (0, 0, -1), pin: true), (position: (0, 0, -9))]))]"
        ))
    };
    let library = Library::new(".");
    let mut world = World::new(&pinned(0.0), &library);
    let before = world.trails[0].stretches[1].batches[0].clone();
    world.update(&pinned(7.3), &library);
    assert!(Arc::ptr_eq(&before, &world.trails[0].stretches[1].batches[0]));
    let sides: Vec<_> = world.trails[0].prints().map(|(_, print)| print.side).collect();
    assert!(sides.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn moving_the_ground_keeps_its_search_structures() {
    let (mut scene, library) = (scene::parse(EVERY_FIELD).unwrap(), Library::new("."));
    let mut world = World::new(&scene, &library);
    let mesh_of = |world: &World| world.pieces[world.placed("hill").unwrap().pieces.start].solid.mesh.clone();
    let before = mesh_of(&world);
    let hill = scene.node_mut("hill").unwrap();
    (hill.position, hill.rotation, hill.scale) = (DVec3::X, DVec3::splat(5.0), DVec3::new(2.0, 1.0, -1.0));
    world.update(&scene, &library);
    assert!(Arc::ptr_eq(&before, &mesh_of(&world)));
}

#[test]
fn after_any_edits_the_world_equals_one_built_from_scratch() {
    let facts = |world: &World| {
        let trails = world.trails.iter().map(|trail| {
            let batches = trail.batches().map(|batch| (batch.prints.clone(), batch.misses.clone(), batch.bounds));
            (trail.node, trail.length, trail.prints, trail.bounds, batches.collect::<Vec<_>>())
        });
        let marks = Vec::from_iter(world.marks().map(|(node, marks)| (node, marks.list.len(), marks.bounds)));
        (trails.collect::<Vec<_>>(), marks, world.space().sight(DVec3::new(1.0, 2.0, 9.0)), world.problems())
    };
    let (library, mut kept) = (Library::new("."), 0);
    for seed in 0..12 {
        let (mut rng, mut scene) = (fastrand::Rng::with_seed(seed), scene_of(&format!("nodes: [{FLOOR}]")));
        let mut world = World::new(&scene, &library);
        for edit in 0..120 {
            random_edit(&mut rng, &mut scene);
            let old: Vec<_> =
                world.trails.iter().flat_map(|trail| trail.batches()).map(|batch| batch.revision).collect();
            world.update(&scene, &library);
            assert!(facts(&world) == facts(&World::new(&scene, &library)), "seed {seed}, edit {edit}");
            let is_partly_kept = |trail: &&PlacedTrail| {
                (1..trail.batches().count())
                    .contains(&trail.batches().filter(|batch| old.contains(&batch.revision)).count())
            };
            kept += world.trails.iter().filter(is_partly_kept).count();
        }
    }
    assert!(kept > 5, "only {kept} edits kept part of a trail");
}

fn doorway(portal: &str, more: &str) -> World {
    world_of(&format!(
        r#"nodes: [{FLOOR}, (name: "shed", position: (0, 1, -3), kind: Object(shape: Box(size: (2, 2, 2)))),
        (name: "pillar", position: (0, 1, 4), layer: "walls", kind: Object(shape: Box(size: (0.2, 4, 0.002)))),
        (name: "door", position: (0, 1, 0), kind: Portal(size: (1, 2), hides: ["shed"], {portal})),
        (name: "rail", kind: Camera(duration: 8, rail: [(position: (-4, 1, 8)), (position: (4, 1, 8))])), {more}]"#
    ))
}

#[test]
fn the_rule_gives_each_state_and_hides_only_when_clear() {
    let world = doorway(r#"occluders: ["walls"], max_distance: 20"#, "");
    for (camera, words, hidden) in [
        ([0.0, 1.0, -1.0], "behind", 0),
        ([0.0, 1.0, 21.0], "far", 0),
        ([0.0, 1.0, 8.0], "blocked by pillar (layer walls)", 0),
        ([0.3, 1.0, 8.0], "clear: hiding shed", 1),
    ] {
        let sight = world.space().sight(camera.into());
        assert!(world.space().explain(&world.portals[0], &sight.verdicts[0].unwrap()).starts_with(words), "{words}");
        assert_eq!(world.space().hidden_names(&sight).len(), hidden);
    }
    let wide = doorway(r#"occluders: ["walls"], cast: Sphere(radius: 0.2)"#, "");
    assert_eq!(wide.space().verdict(&wide.portals[0], DVec3::new(0.3, 1.0, 8.0)).state, State::Blocked);
}

#[test]
fn opacity_is_the_share_of_a_disc_that_is_not_clear() {
    let world = doorway("blend: 0.5", "");
    for step in -12..=12 {
        let across = (f64::from(step) / 10.0).clamp(-1.0, 1.0);
        let behind = (across.acos() - across * (1.0 - across * across).sqrt()) / std::f64::consts::PI;
        let opacity = world.space().opacity(&world.portals[0], DVec3::new(3.0, 1.0, 0.05 * f64::from(step)));
        assert!((opacity - behind).abs() < 0.025, "{step}: {opacity}, not {behind}");
    }
    let verdict = world.space().verdict(&world.portals[0], DVec3::new(3.0, 1.0, 0.25));
    assert!(
        world.space().explain(&world.portals[0], &verdict).ends_with("% dissolved)") && verdict.state == State::Clear
    );
}

#[test]
fn a_sight_holds_the_opacities() {
    let others = r#"(name: "sudden", kind: Portal(size: (1, 1), hides: ["shed"])),
        (name: "idle", kind: Portal(size: (1, 1), blend: 1)),
        (name: "off", visible: false, kind: Portal(size: (1, 1), hides: ["shed"], blend: 1))"#;
    let world = doorway("blend: 0.5", others);
    for camera in [-1.0, -0.2, 0.2, 1.0].map(|z| DVec3::new(3.0, 1.0, z)) {
        assert_eq!(
            world.space().opacities_in(&world.space().sight(camera)),
            world.space().opacities(camera),
            "{camera}"
        );
    }
}

#[test]
fn any_number_of_blends_take_few_pictures_and_the_lower_opacity_wins() {
    let doors = (0..20).map(|k| format!(r#"(name: "door {k}", kind: Portal(size: (1, 1), hides: ["shed"])),"#));
    let world = doorway("", &doors.collect::<String>());
    let shed = world.nodes.iter().position(|placed| placed.node.name == "shed").unwrap();
    let (hidden, fades) = world.space().fades(&Vec::from_iter((0..21).map(|k| 0.26 + 0.03 * f64::from(k))));
    assert!(!hidden[shed] && fades.len() <= 7);
    assert!(fades[0].hidden[shed] && fades[0].opacity == 0.25);
}

#[test]
fn a_blend_spreads_a_change_over_the_time_that_its_disc_takes_to_pass() {
    let abruptness = |blend: f64| {
        let world = doorway(&format!("max_distance: 8.2, blend: {blend}"), "");
        let rig = world.find_rig(None).unwrap();
        let changes = world.space().changes(&rig);
        world.space().abruptness(&rig, &changes[0], &changes)
    };
    assert_eq!([abruptness(0.0), abruptness(0.0005)], [1.0; 2]);
    // The border passes at 0.22 m/s, and the disc's widest chord is 2 / (pi r) of its area.
    let expected = 0.22 / 60.0 * 2.0 / (std::f64::consts::PI * 0.05);
    assert!((abruptness(0.05) / expected - 1.0).abs() < 0.2, "{}", abruptness(0.05));
}

#[test]
fn changes_are_timed_to_a_millisecond_and_short_ones_flicker() {
    let times = |world: World| {
        let changes = world.space().changes(&world.find_rig(None).unwrap());
        changes.iter().map(|change| ((change.time * 1e3).round(), change.to, change.is_flicker())).collect::<Vec<_>>()
    };
    let mut world = doorway(r#"occluders: ["walls"]"#, "");
    let mut scene = world.scene.clone();
    scene.node_mut("pillar").unwrap().scale.x = 0.05;
    assert_eq!(
        times(doorway(r#"occluders: ["walls"]"#, "")),
        [(3800.0, State::Blocked, false), (4200.0, State::Clear, false)]
    );
    world.update(&scene, &Library::new("."));
    assert_eq!(times(world), [(3990.0, State::Blocked, true), (4010.0, State::Clear, false)]);
}

#[test]
fn the_coverage_map_shows_a_pillars_shadow() {
    let map = doorway(r#"occluders: ["walls"], max_distance: 12"#, "").space().coverage(0, || true).unwrap();
    let state_at = |x: f64, z: f64| {
        let cell = ((glam::DVec2::new(x, z) - map.origin) / map.extent * map.size.as_dvec2()).as_uvec2();
        map.cells[(cell.y * map.size.x + cell.x) as usize][0].unwrap().state
    };
    let states = [(2.0, 8.0), (0.0, 8.0), (0.0, 13.0), (3.0, -1.0)].map(|(x, z)| state_at(x, z));
    assert_eq!(states, [State::Clear, State::Blocked, State::Far, State::Behind]);
}

#[test]
fn portals_that_cannot_work_get_warnings() {
    let warnings = |world: World| world.problems().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    let tomb = r#"(name: "tomb", position: (0, 1, 0), layer: "walls", kind: Object(shape: Box(size: (9, 9, 0.1))))"#;
    assert_eq!(warnings(doorway(r#"occluders: ["walls"]"#, "")), "");
    assert!(
        warnings(doorway(r#"occluders: ["wals"]"#, "")).contains("\"wals\" has no objects; did you mean \"walls\"")
    );
    assert!(warnings(doorway(r#"occluders: ["walls"]"#, tomb)).contains("blocked from everywhere, as by \"tomb\""));
    assert!(
        warnings(doorway("", r#"(name: "idle", kind: Portal(size: (1, 1)))"#)).contains("\"idle\": this portal hides")
    );
}

#[test]
fn too_many_samples_are_refused_before_any_is_placed() {
    let (mut scene, library) = (scene::parse(EVERY_FIELD).unwrap(), Library::new("."));
    let Kind::Trail(trail) = &mut scene.node_mut("stamps").unwrap().kind else { panic!("not a trail") };
    (trail.spacing, trail.anchors[1].position.z) = (1e-6, 1e6);
    let world = World::new(&scene, &library);
    assert!(world.check(Path::new("big.ron")).unwrap_err().to_string().contains("\"stamps\": its `spacing` gives"));
    assert_eq!(world.print_count(), 0);
}

const SOFT: &str = r##"(version: 2, media: {"slush": (sink: 0.7, wall: 0.02, noise: 0.004, rim: 0.3, tread: 0.2, scuff: 0.4)},
    prefabs: {"hand": (shape: Stamp(file: "builtin:stamps/hand.png", size: (0.24, 0.28), rim: 0.01), depth: 0.03)}, nodes: [
    (name: "floor", kind: Object(shape: Plane(size: (9, 9)), ground: true)),
    (name: "crawl", kind: Trail(prefab: "hand", age: 0.2, anchors: [(position: (0, 0, 1), pace: 1.5), (position: (2, 0, 1))])),
    (name: "step", kind: Hole(prefab: "paw", medium: "slush", age: 0.5, seed: 3, tint: (color: "#700000", fade: (1, 0.5)))),
    (name: "cart", kind: Track(medium: "slush", lanes: [-0.4, 0.4], width: 0.2, depth: 0.04, tread: "tyre", wheelbase: 1.5,
        anchors: [(position: (0, 0, 0), handle_out: (1, 0, 0)), (position: (2, 0, -2), handle_in: (0, 0, 1))]))])"##;

#[test]
fn a_damaged_scene_is_refused_or_built_and_never_panics() {
    let (mut rng, library, mut world) = (fastrand::Rng::with_seed(11), Library::new("."), World::empty());
    for original in [EVERY_FIELD, SOFT] {
        let mut is_built = || {
            let text = String::from_utf8_lossy(&mutated(&mut rng, original.as_bytes())).into_owned();
            let Ok(scene) = scene::parse(&text) else { return false };
            // A trail of millions of prints is allowed, and only slow.
            let is_small = |node: &Arc<Node>| !matches!(&node.kind, Kind::Trail(trail) if trail.spacing < 0.01);
            if refuse_errors(Path::new(""), &scene::validate(&scene)).is_err() || !scene.walk().all(is_small) {
                return false;
            }
            world.update(&scene, &library);
            world.problems();
            assert!(
                world.trails.iter().flat_map(|trail| trail.prints()).all(|(_, print)| print.position.is_finite()),
                "{text}"
            );
            assert!(world.marks().all(|(_, marks)| marks.bounds.size().is_finite()), "{text}");
            true
        };
        let built = (0..mutations(400)).filter(|_| is_built()).count();
        assert!((mutations(400) / 20..mutations(400) * 9 / 10).contains(&built), "{built} were built");
    }
}
