//! Exporting again into a Godot project that people work in.

use crate::{TestFolder, in_project};

const EXPORT: [&str; 4] = ["export", "yard.ron", "-o", "levels/yard.tscn"];
const MINE: &str = "\n[node name=\"Mine\" type=\"Node3D\" parent=\".\"]\n";

/// As version 2 left it.
fn old_project() -> TestFolder {
    let (folder, frozen) = (TestFolder::new(), in_project("tests/frozen/v2/godot"));
    for entry in walkdir::WalkDir::new(&frozen).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let name = entry.path().strip_prefix(&frozen).unwrap().to_str().unwrap();
        folder.write(name, std::fs::read(entry.path()).unwrap());
    }
    folder
}

fn new_project() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("project.godot", "config_version=5\n");
    folder.write("yard.ron", include_str!("../frozen/v2/godot/yard.ron"));
    assert!(!folder.run(&EXPORT, 0).contains("warning"));
    folder
}

fn append(folder: &TestFolder, name: &str, more: &str) -> String {
    folder.write(name, folder.read(name) + more);
    folder.read(name)
}

#[test]
fn the_scene_is_the_users_wherever_godot_moves_it() {
    let folder = new_project();
    let edited = append(&folder, "levels/yard.tscn", MINE);
    std::fs::rename(folder.path("levels/yard.tscn"), folder.path("moved.tscn")).unwrap();
    folder.write("yard.ron", folder.read("yard.ron").replace("door", "gate"));
    assert!(!folder.run(&["export", "yard.ron", "-o", "moved.tscn"], 0).contains("warning"));
    assert!(folder.read("moved.tscn") == edited && folder.read("levels/yard.stencilfoot/level.tscn").contains("gate"));

    folder.write("other.ron", "(version: 2)");
    assert!(folder.run(&["export", "other.ron", "-o", "levels/yard.tscn"], 2).contains("the export of"));
}

#[test]
fn edits_to_what_an_export_writes_are_kept_and_named() {
    let folder = new_project();
    let script = append(&folder, "addons/stencilfoot/player.gd", "# mine\n");
    let generated = append(&folder, "levels/yard.stencilfoot/level.tscn", MINE);
    folder.write("addons/stencilfoot/level.gd", folder.read("addons/stencilfoot/level.gd").replace('\n', "\r\n"));
    let printed = folder.run(&EXPORT, 0);
    assert!(printed.contains("player.gd") && printed.contains("level.tscn.bak") && !printed.contains("level.gd"));
    assert_eq!(
        [folder.read("addons/stencilfoot/player.gd"), folder.read("levels/yard.stencilfoot/level.tscn.bak")],
        [script, generated]
    );
    assert!(folder.run(&EXPORT, 0).contains("player.gd"));
}

#[test]
fn an_export_over_version_2_keeps_what_was_added_and_leaves_each_class_once() {
    let folder = old_project();
    let old = folder.read("levels/yard.tscn").replace("toe_out = 0.0", "toe_out = 0.0\nmost_stamps = 7") + MINE;
    folder.write("levels/yard.tscn", &old);
    append(&folder, "addons/stencilfoot/view.gd", "# mine\n");
    assert!(folder.run(&EXPORT, 0).contains("view.gd.bak"));
    let new = folder.read("levels/yard.tscn");
    assert!(new.contains("most_stamps = 7") && new.contains(MINE) && !new.contains("Sun"), "{new}");
    assert_eq!(folder.read("levels/yard.tscn.bak"), old);

    let scripts = walkdir::WalkDir::new(folder.path("addons")).into_iter().map(|entry| entry.unwrap().into_path());
    let texts = scripts
        .filter(|file| file.extension().is_some_and(|end| end == "gd"))
        .map(|file| std::fs::read_to_string(file).unwrap());
    let classes = Vec::from_iter(
        texts.filter_map(|text| text.lines().find(|line| line.starts_with("class_name")).map(str::to_owned)),
    );
    assert!(classes.len() > 10 && std::collections::BTreeSet::from_iter(&classes).len() == classes.len());
    assert!(!folder.run(&EXPORT, 0).contains("warning"));
}

#[test]
fn a_project_from_an_older_godot_is_named() {
    let folder = new_project();
    append(&folder, "project.godot", "[application]\nconfig/features=PackedStringArray(\"4.3\", \"Forward Plus\")\n");
    assert!(folder.run(&EXPORT, 0).contains("Godot 4.3"));
    folder.write("project.godot", "config_version=4\n");
    assert!(folder.run(&EXPORT, 2).contains("Godot 3"));
}

#[test]
fn the_addon_goes_into_a_project_alone_and_live_prints_into_no_other_file() {
    let folder = TestFolder::new();
    folder.write("game/levels/a.ron", "(version: 3)");
    assert!(folder.run(&["addon", "game"], 2).contains("project.godot"));
    assert!(folder.run(&["addon", "gmae"], 2).contains("no such folder"));
    folder.write("game/project.godot", "config_version=5");
    folder.run(&["addon", "game/levels"], 0);
    assert!(folder.read("game/addons/stencilfoot/ground.gd").contains("class_name StencilfootGround"));
    assert!(folder.run(&["export", "game/levels/a.ron", "--holes", "live", "-o", "a.glb"], 2).contains(".tscn"));
}
