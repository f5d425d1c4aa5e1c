use std::fs;

use glam::DVec3;

use crate::import::Library;
use crate::testing::{TestGame, scene_of, world_of};
use crate::world::World;

fn level(name: &str, part: &str) -> String {
    format!(r#"(name: "{name}", kind: Object(shape: Mesh(file: "{}", {part}), ground: true)),"#, TestGame::LEVEL)
}

fn open(game: &TestGame, fields: &str, nodes: &str) -> World {
    World::new(&scene_of(&format!("{fields} nodes: [{nodes}]")), &Library::new(game.folder.path()))
}

fn problems(world: &World) -> Vec<String> {
    world.problems().iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_of_ground_is_where_godot_draws_it_and_what_moves_is_not_ground() {
    let world = open(&TestGame::new(), "", &level("garden", ""));
    let expected = [
        ("the lawn", (0.0, 0.0), Some(1.0)),
        ("an instance, with no script run", (0.0, -6.0), Some(3.0)),
        ("CSG, whatever its name", (2.5, 0.0), Some(3.0)),
        ("its notch", (3.75, 0.0), Some(2.5)),
        ("under a crate", (-3.0, 0.0), Some(1.0)),
        ("under a coin", (-3.0, 3.0), Some(1.0)),
        ("a hidden mesh", (-3.0, 6.0), Some(1.0)),
        ("a cell", (11.0, 0.0), Some(1.5)),
        ("a higher cell", (13.0, 0.0), Some(3.5)),
        ("a stretched stone", (22.0, 0.0), Some(2.0)),
        ("a stone that is not drawn", (24.0, 0.0), None),
        ("a height shape", (30.5, 0.0), Some(2.5)),
        ("a mesh, and not its height shape", (40.0, 0.0), Some(1.0)),
    ];
    for (what, (x, z), height) in expected {
        let hit = world.rooms[0].ground.cast_down(DVec3::new(x, 50.0, z), 100.0);
        assert_eq!(hit.map(|hit| (hit.point.y * 1e3).round() / 1e3), height, "{what}");
        assert!(hit.is_none_or(|hit| hit.is_front), "{what} faces up");
    }
    let grass = world.pieces.iter().find(|piece| piece.material.name == "grass").unwrap();
    assert!(grass.material.color_map.is_some() && world.level_of(0).unwrap().stand_ins == 1);
    assert_eq!(problems(&world), [""; 0]);
}

#[test]
fn the_games_sun_shines_unless_the_scene_has_its_own() {
    let game = TestGame::new();
    let light = open(&game, "", &level("garden", "")).light;
    assert!(light.towards_sun().distance(DVec3::new(0.8, 0.6, 0.0)) < 1e-6 && light.sun_strength == 1.5);
    assert_eq!(open(&game, "light: (sun_strength: 2),", &level("garden", "")).light.sun_strength, 2.0);
}

#[test]
fn a_part_is_shown_once_and_a_lost_one_is_one_warning() {
    let game = TestGame::new();
    let whole = open(&game, "", &level("garden", ""));
    let nodes =
        [("garden", ""), ("props", r#"part: "Props""#), ("hut", r#"part: "Props/Hut""#), ("barn", r#"part: "Barn""#)];
    let split = open(&game, "", &nodes.map(|(name, part)| level(name, part)).concat());
    assert_eq!(split.triangle_count(), whole.triangle_count());
    assert_eq!(["props", "hut", "barn"].map(|name| split.placed(name).unwrap().pieces.len()), [3, 1, 0]);
    assert!(
        matches!(&problems(&split)[..], [only] if only.contains("no node \"Barn\""))
            && split.check("a".as_ref()).is_ok()
    );
}

#[test]
fn a_copy_is_out_of_date_only_when_a_file_that_the_level_uses_has_changed() {
    let game = TestGame::new();
    let said = || problems(&open(&game, "", &(level("garden", "") + &level("hut", r#"part: "Props/Hut""#))));
    let garden = game.path(TestGame::LEVEL);
    fs::write(&garden, fs::read_to_string(&garden).unwrap().replace('\n', "\r\n")).unwrap();
    assert_eq!(said(), [""; 0]);
    game.save_hut();
    assert!(matches!(&said()[..], [only] if only.contains("hut.tscn has changed") && only.contains("refresh")));
    fs::remove_dir_all(game.path("game")).unwrap();
    assert_eq!(said(), [""; 0], "a teammate needs only the copy");
    fs::write(game.copy(), "glTF").unwrap();
    assert!(matches!(&said()[..], [only] if only.contains("damaged") && only.contains("refresh")));
    fs::remove_file(game.copy()).unwrap();
    assert!(matches!(&said()[..], [only] if only.contains("no copy") && only.contains("refresh")));
}

#[test]
fn hidden_ground_is_named_where_it_is_why_a_path_has_no_marks() {
    let anchors = "anchors: [(position: (0, 0, 0)), (position: (2, 0, 0))]";
    let world = world_of(&format!(
        r#"nodes: [(name: "deck", visible: false, kind: Object(shape: Plane(size: (9, 9)), ground: true)),
            (name: "a", kind: Trail({anchors})), (name: "b", position: (50, 0, 0), kind: Trail({anchors})),
            (name: "c", kind: Track({anchors}))]"#
    ));
    let names_it = Vec::from_iter(problems(&world).iter().map(|problem| problem.contains("\"deck\", is hidden")));
    assert_eq!(names_it, [true, false, true]);
}

#[test]
fn a_backdrop_is_not_framed_and_a_yards_ground_is() {
    for (side, is_framed) in [(2000, false), (40, true)] {
        let world = world_of(&format!(
            r#"nodes: [(name: "plain", kind: Object(shape: Plane(size: ({side}, {side})))),
                (name: "hut", kind: Object(shape: Box(size: (4, 3, 4))))]"#
        ));
        assert_eq!(world.built_room_bounds(0).size().x, if is_framed { side.into() } else { 4.0 });
        assert_eq!(world.built_family_bounds(0).size().x, f64::from(side));
    }
}
