//! With a stand-in for Godot. `scripts/check_exports godot` has the real one read a level.

use std::fs;

use crate::export::{pack, refresh};
use crate::import::Library;
use crate::progress::Progress;
use crate::testing::{TestGame, scene_of};
use crate::world::World;

#[test]
fn each_failure_says_why_and_keeps_the_last_copy() {
    let game = TestGame::new();
    let (library, copy) = (Library::new(game.folder.path()), fs::read(game.copy()).unwrap());
    let reading = |commands: &str| format!(r#"for last; do :; done; case "$*" in *read_level*) {commands};; esac"#);
    for (commands, cause) in [
        ("echo 4.2.1.stable".to_owned(), "this is Godot 4.2"),
        (reading("echo 'ERROR: Parse Error'; exit 1"), "Parse Error"),
        (reading("exec sleep 100"), "it hangs"),
        (reading(r#"echo '{}' | tee "$last/copy.json" > "$last/copy.bin""#), "garden.tscn"),
    ] {
        let said = refresh(&game.program(&commands), &library, TestGame::LEVEL, &Progress::default()).unwrap_err();
        assert!(said.to_string().contains(cause), "{said}");
    }
    let said = refresh(&game.path("none"), &library, TestGame::LEVEL, &Progress::default()).unwrap_err();
    assert!(said.to_string().contains("cannot be started") && fs::read(game.copy()).unwrap() == copy);
}

#[test]
fn a_pack_has_the_copy_and_nothing_of_the_game() {
    let (game, packed) = (TestGame::new(), tempfile::tempdir().unwrap());
    let scene = scene_of(&format!(r#"nodes: [(name: "a", kind: Object(shape: Mesh(file: "{}")))]"#, TestGame::LEVEL));
    let library = Library::new(game.folder.path());
    let triangles = World::new(&scene, &library).triangle_count();
    let file = packed.path().join("a.ron");
    pack(&scene, &library, &file, &library.guard(&scene, None), &Progress::default()).unwrap();
    drop(game);
    let (world, _) = World::open(&file).unwrap();
    assert!(world.problems().is_empty() && world.has_reference() && world.triangle_count() == triangles);
    let mut files = walkdir::WalkDir::new(packed.path()).into_iter().map(Result::unwrap);
    assert!(files.all(|entry| crate::files::extension(entry.path()) != "tscn"));
}
