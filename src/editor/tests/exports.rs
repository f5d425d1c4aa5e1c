use std::fs;

use egui::{Key, Modifiers};

use super::{Document, Session};

#[test]
fn an_export_is_remembered_repeated_by_a_key_and_on_save_and_leaves_the_history_alone() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(Document::starter()));
    let exported = folder.path().join("level.glb");
    let was_written = |session: &mut Session| {
        session.wait_until(|editor| editor.flows.task.is_none());
        fs::remove_file(&exported).is_ok()
    };
    session.save_as(&folder.path().join("level.ron"));
    session.key(Modifiers::COMMAND, Key::E);
    session.press("Unity, Unreal, Bevy or the web");
    session.press("GLB…");
    session.key(Modifiers::NONE, Key::Enter);
    assert!(was_written(&mut session) && session.scene().exports[0].file == "level.glb");
    assert_eq!(session.scene().exports[0].holes, crate::scene::Holes::Decals);
    session.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    assert!(was_written(&mut session));

    fs::create_dir(folder.path().join("art")).unwrap();
    fs::remove_file(folder.path().join("level.ron")).unwrap();
    session.save_as(&folder.path().join("art/level.ron"));
    assert!(!was_written(&mut session) && session.scene().exports[0].file == "../level.glb");
    session.editor().workspace.edit("Exports", |scene| scene.export_on_save = true);
    session.key(Modifiers::COMMAND, Key::S);
    assert!(was_written(&mut session));
    session.key(Modifiers::COMMAND, Key::Z);
    session.key(Modifiers::COMMAND, Key::S);

    let mut reopened = Session::new(Document::open(&folder.path().join("art/level.ron")).unwrap());
    for session in [&mut session, &mut reopened] {
        session.key(Modifiers::COMMAND, Key::E);
        session.press("GLB…");
        session.key(Modifiers::NONE, Key::Enter);
        assert!(was_written(session) && !session.workspace().document.is_modified());
    }
    session.key(Modifiers::COMMAND, Key::Y);
    assert!(session.scene().export_on_save && session.scene().exports.len() == 1);
}

#[test]
fn saving_asks_before_it_replaces_a_file_that_is_no_export_and_a_copy_has_no_exports() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, package] = ["level.ron", "package.json"].map(|name| folder.path().join(name));
    fs::write(&scene, r#"(version: 2, export_on_save: true, exports: [(file: "package.json")])"#).unwrap();
    fs::write(&package, "{}").unwrap();
    let mut session = Session::new(Document::open(&scene).unwrap());
    for (answer, is_replaced) in [("Cancel", false), ("Replace", true)] {
        session.key(Modifiers::COMMAND, Key::S);
        session.wait_until(|editor| editor.flows.dialog.is_some());
        session.press(answer);
        session.wait_until(|editor| editor.flows.task.is_none());
        assert_eq!(fs::read_to_string(&package).unwrap() != "{}", is_replaced);
    }
    session.save_as(&folder.path().join("copy.ron"));
    assert!(session.scene().exports.is_empty() && session.shows("exports stay with the original"));
}

#[cfg(unix)]
#[test]
fn play_in_godot_asks_where_to_export_then_imports_and_starts_at_the_view() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(Document::starter()));
    let (godot, calls) = (folder.path().join("godot"), folder.path().join("godot.calls"));
    fs::write(&godot, "#!/bin/sh\necho \"$@\" >> \"$0.calls\"\n").unwrap();
    fs::set_permissions(&godot, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(folder.path().join("project.godot"), "").unwrap();
    session.editor().flows.godot = Some(godot);
    session.key(Modifiers::NONE, Key::F5);
    session.enter(folder.path().join("town.tscn").to_str().unwrap());
    session.wait_until(|_| fs::read_to_string(&calls).is_ok_and(|calls| calls.lines().count() == 3));
    let (calls, eye) = (
        fs::read_to_string(&calls).unwrap(),
        session.editor().viewport.projection.unwrap().viewpoint.world_from_view().translation,
    );
    let (import, play) = calls.split_once('\n').unwrap().1.split_once('\n').unwrap();
    assert!(import.ends_with("--headless --import") && folder.path().join("town.tscn").exists());
    assert!(play.contains(&format!("play.gd -- res://town.tscn {:.4} {:.4} {:.4}", eye.x, eye.y, eye.z)), "{play}");
}
