//! An edit costs what it touches, and a large ground costs little.

use glam::DVec3;

use crate::geometry::Revision;
use crate::import::Library;
use crate::scene::{Anchor, HandleMode, Kind, Scene, path};
use crate::testing::{FLOOR, random_vector, scene_of, world_with};
use crate::world::World;

fn trail(name: &str, x: f64) -> String {
    format!(r#"(name: "{name}", kind: Trail(anchors: [(position: ({x}, 0, 3)), (position: ({x}, 0, -3))]))"#)
}

/// The nodes whose pieces or prints an edit makes anew.
fn remade_by(change: impl FnOnce(&mut Scene)) -> Vec<String> {
    let mut scene = scene_of(&format!(
        r#"nodes: [{FLOOR}, {}, {},
            (name: "step", position: (5, 0, 0), kind: Object(shape: Box(size: (1, 0.2, 1)), ground: true)),
            (name: "yard", children: [(name: "crate", kind: Object(shape: Box(size: (1, 1, 1))))])]"#,
        trail("west", -5.0),
        trail("east", 5.0)
    ));
    let parts = |world: &World| -> Vec<(usize, Revision)> {
        let prints = world.trails.iter().flat_map(|trail| trail.batches().map(|batch| (trail.node, batch.revision)));
        world.pieces.iter().map(|piece| (piece.node, piece.revision)).chain(prints).collect()
    };
    let library = Library::new(".");
    let mut world = World::new(&scene, &library);
    let before = parts(&world);
    change(&mut scene);
    world.update(&scene, &library);
    let remade = parts(&world).into_iter().filter(|part| !before.contains(part));
    remade.map(|(node, _)| world.name(node).to_owned()).collect()
}

#[test]
fn a_drag_remakes_only_what_it_moves_and_the_trails_on_that() {
    let moved = |name: &'static str| remade_by(move |scene| scene.node_mut(name).unwrap().position.z += 0.1);
    assert_eq!(moved("yard"), ["crate"]);
    assert_eq!(moved("west"), ["west"]);
    assert_eq!(moved("step"), ["step", "east"]);
    let bent = remade_by(|scene| {
        let Kind::Trail(trail) = &mut scene.node_mut("east").unwrap().kind else { panic!("it is a trail") };
        trail.anchors[0].position.x += 1.0;
    });
    assert_eq!(bent, ["east"]);
}

#[test]
fn a_heightmap_is_walked_on_and_cast_against_without_listing_its_triangles() {
    let heights = Vec::from_iter((0..129 * 129_u32).flat_map(|index| ((index % 129 * 500) as u16).to_le_bytes()));
    let ground = r#"(name: "hill", kind: Object(shape: Heightmap(file: "hill.r16", size: (20, 20), height: 0.5), ground: true))"#;
    let world = world_with(&[("hill.r16", &heights)], &format!("nodes: [{ground}, {}]", trail("walk", 0.0)));
    let hit = world.rooms[0].solids.cast(DVec3::new(0.0, 0.1, 0.0) - DVec3::X * 9.0, DVec3::X, 20.0, |_| true);
    assert!(world.print_count() > 5 && hit.is_some() && world.problems().is_empty());
    assert!(!world.pieces[0].solid.mesh.is_listed());
}

#[test]
fn a_long_path_has_the_right_curve_wherever_it_is_edited() {
    let (mut scene, library) = (scene_of(&format!("nodes: [{FLOOR}, {}]", trail("walk", 0.0))), Library::new("."));
    let (mut world, mut rng) = (World::new(&scene, &library), fastrand::Rng::with_seed(1));
    for round in 0..400 {
        let Kind::Trail(trail) = &mut scene.node_mut("walk").unwrap().kind else { panic!("it is a trail") };
        let anchor = Anchor { position: random_vector(&mut rng, 3.0), mode: HandleMode::Auto, ..trail.anchors[0] };
        let count = trail.anchors.len();
        match if count < 12 { 0 } else { rng.u32(..12) } {
            0..4 => trail.anchors.insert(rng.usize(..=count), anchor),
            4..8 => _ = trail.anchors.remove(rng.usize(..count)),
            _ => trail.anchors[rng.usize(..count)] = anchor,
        }
        trail.closed = round % 20 > 17;
        let expected = path::cubics(&trail.anchors, trail.closed);
        world.update(&scene, &library);
        assert_eq!(Vec::from_iter(world.trails[0].segments().map(|segment| segment.cubic)), expected, "{round}");
    }
}
