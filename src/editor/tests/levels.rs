use std::fs;

use egui::{Key, Modifiers};

use super::{Document, Session};
use crate::testing::TestGame;

fn readings(game: &TestGame) -> usize {
    game.calls().matches("read_level.gd").count()
}

#[test]
fn a_dropped_level_is_read_once_agreed_kept_current_played_and_saved_with_its_copy() {
    let (game, mut session) = (TestGame::new(), Session::new(Document::starter()));
    session.editor().flows.godot = Some(game.godot());
    session.editor().flows.waiting_files.push_back(game.path(TestGame::LEVEL));
    session.wait_until(|editor| editor.flows.dialog.is_some());
    assert_eq!(game.calls(), "");
    session.press("Run Godot");
    session.wait_until(|editor| editor.flows.dialog.is_some());
    session.settle();
    assert!(session.shows("1 material with a custom shader"));
    session.press("Import");
    assert_eq!(session.steps(), ["Add garden"]);
    let layer = |name: &str| session.workspace().world.placed(name).map(|placed| placed.layer.to_string());
    assert_eq!(["ground", "Hut", "Crate"].map(layer), [None, Some("default".to_owned()), Some("moving".to_owned())]);

    game.save_hut();
    session.wait_until(|editor| {
        readings(&game) == 2 && editor.flows.levels.job.is_none() && !editor.workspace.world.needs_refresh()
    });

    session.key(Modifiers::NONE, Key::F5);
    assert!(session.shows("drag garden_prints.tscn"));
    session.press("OK");
    session.wait_until(|_| {
        game.calls().contains("play_game.gd -- res://tests/stages/garden_prints.tscn res://tests/stages/garden.tscn")
    });

    fs::create_dir(game.path("art")).unwrap();
    session.save_as(&game.path("art/a.ron"));
    assert!(crate::world::World::open(&game.path("art/a.ron")).unwrap().0.problems().is_empty());
}

#[test]
fn opening_a_scene_starts_no_godot_and_only_a_trusted_project_is_read_unasked() {
    for is_trusted in [false, true] {
        let game = TestGame::new();
        let scene =
            format!(r#"(version: 3, nodes: [(name: "a", kind: Object(shape: Mesh(file: "{}")))])"#, TestGame::LEVEL);
        fs::write(game.path("a.ron"), scene).unwrap();
        game.save_hut();
        let mut session = Session::new(Document::starter());
        session.editor().flows.godot = Some(game.godot());
        session.editor().flows.trusted_projects.extend(is_trusted.then(|| crate::files::real(&game.path("game"))));
        session.editor().replace_document(Document::open(&game.path("a.ron")).unwrap());
        session.wait_until(|editor| editor.workspace.world.needs_refresh());
        session.settle();
        assert!(session.editor().flows.levels.job.is_none() && game.calls().is_empty());
        session.press("Refresh level");
        assert_eq!(session.shows("Run Godot on this project?"), !is_trusted);
        if is_trusted {
            session.wait_until(|editor| !editor.workspace.world.needs_refresh());
        }
        assert_eq!(readings(&game), usize::from(is_trusted));
    }
}
