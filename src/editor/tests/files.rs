use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};

use super::{Document, Kind, Session};
use crate::editor::model::Recovered;
use crate::scene::{self, PrefabShape};
use crate::testing::FLOOR;
use crate::world::World;

const TOWN: &str = "o road\nv 0 9 0\nv 0 9 8\nv 8 9 0\nf 1 2 3\no wall\nv 0 12 0\nf 1 2 4\n";

fn written(folder: &Path, name: &str, text: &str) -> PathBuf {
    fs::create_dir_all(crate::files::folder_of(&folder.join(name))).unwrap();
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

fn open(folder: &Path, nodes: &str) -> (Session, PathBuf) {
    let file = written(folder, "level.ron", &format!("(version: 1, nodes: [{FLOOR}, {nodes}\n])"));
    (Session::new(Document::open(&file).unwrap()), file)
}

fn drop_file(session: &mut Session, file: PathBuf) {
    session.editor().flows.waiting_files.push_back(file);
    session.settle();
}

#[test]
fn a_whole_path_typed_after_the_suggested_folder_is_imported_by_keys_alone() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(Document::starter()));
    session.key(Modifiers::COMMAND, Key::I);
    let file = written(folder.path(), "town.obj", TOWN);
    session.harness.event(egui::Event::Text(file.to_str().unwrap().to_owned()));
    session.key(Modifiers::NONE, Key::Enter);
    assert!(session.scene().node("town").is_none() && session.shows("Split into parts"));
    session.key(Modifiers::NONE, Key::Enter);
    assert!(session.scene().node("town").is_some());
}

#[test]
fn a_split_import_survives_saving_elsewhere_and_is_exported() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(Document::starter()));
    session.key(Modifiers::COMMAND, Key::I);
    session.enter(written(folder.path(), "art/town.obj", TOWN).to_str().unwrap());
    session.press("Split into parts");
    session.press("Import");
    let names: Vec<_> = session.scene().walk().map(|node| node.name.clone()).collect();
    assert_eq!((names, session.steps().len()), (["main", "town", "road", "wall"].map(str::to_owned).to_vec(), 1));
    assert!(session.position("main").y > 9.0, "the camera is not left under the ground");

    for name in ["level.ron", "art/level.ron"] {
        session.save_as(&folder.path().join(name));
        assert_eq!(World::open(&folder.path().join(name)).unwrap().0.triangle_count(), 2);
    }
    assert!(fs::read_to_string(folder.path().join("art/level.ron")).unwrap().contains("file: \"town.obj\""));
    session.key(Modifiers::COMMAND, Key::E);
    session.press("Blender, or a film");
    session.press("GLB…");
    session.key(Modifiers::NONE, Key::Enter);
    assert!(fs::read(folder.path().join("art/level.glb")).unwrap().starts_with(b"glTF"));
}

#[test]
fn a_drawing_comes_in_as_one_foot_of_a_pair_or_as_trails() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::with_nodes(""));
    let pair =
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M1 1h3v7h-3zM5 1h3v7h-3z"/></svg>"#;
    drop_file(&mut session, written(folder.path(), "pair.svg", pair));
    let picker = session.widget("Parts of the drawing").rect();
    session.click_at(picker.center() - egui::vec2(picker.width() / 4.0, 0.0), Modifiers::NONE);
    session.press("Import");
    assert!(
        matches!(&session.scene().prefabs["pair"].shape, PrefabShape::Svg { parts: Some(parts), .. } if *parts == [1])
    );
    drop_file(&mut session, folder.path().join("pair.svg"));
    session.press("As paths for trails");
    session.press("Import");
    assert_eq!(session.workspace().world.trails.iter().map(|trail| trail.prints).collect::<Vec<_>>(), [40, 40]);
}

#[test]
fn a_missing_asset_is_a_placeholder_that_is_saved_relinked_and_reloaded() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, file) = open(folder.path(), r#"(name: "town", kind: Object(shape: Mesh(file: "gone.obj")))"#);
    assert!(session.workspace().world.placed("town").unwrap().is_placeholder);
    session.key(Modifiers::COMMAND, Key::S);
    assert!(World::open(&file).err().unwrap().to_string().contains("gone.obj: the file is missing"));
    session.press("town");
    session.press("…");
    session.enter(written(folder.path(), "town.obj", TOWN).to_str().unwrap());
    assert_eq!(session.workspace().world.triangle_count(), 4);
    written(folder.path(), "town.obj", &format!("{TOWN}f 1 3 4\n"));
    session.wait_until(|editor| editor.workspace.world.triangle_count() == 5);
}

#[test]
fn a_scene_changed_on_disk_reloads_or_asks() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, file) = open(folder.path(), "");
    crate::files::Guard::default().forced(true).write(&file, br#"(version: 1, nodes: [(name: "first")])"#).unwrap();
    session.wait_until(|editor| editor.workspace.scene().node("first").is_some());
    session.menu("Add", "Sphere");
    crate::files::Guard::default().forced(true).write(&file, br#"(version: 1, nodes: [(name: "second")])"#).unwrap();
    session.wait_until(|editor| editor.flows.dialog.is_some());
    assert!(session.scene().node("sphere").is_some());
    session.press("Reload");
    assert_eq!(session.kind("second"), Kind::Group);
    session.key(Modifiers::COMMAND, Key::Z);
    assert!(session.scene().node("sphere").is_some());
}

#[test]
fn quitting_with_changes_asks_first_and_saving_keeps_comments() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, file) = open(folder.path(), "// by hand");
    session.menu("Add", "Sphere");
    session.key(Modifiers::COMMAND, Key::Q);
    assert!(!session.editor().window.is_closing);
    session.press("Save");
    assert!(fs::read_to_string(&file).unwrap().contains("// by hand"));
    assert!(session.editor().window.is_closing && scene::load(&file).unwrap().node("sphere").is_some());
}

#[test]
fn a_failed_save_keeps_the_file_and_the_scene_stays_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, file) = open(folder.path(), "");
    let (before, mut permissions) = (fs::read(&file).unwrap(), fs::metadata(&file).unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    session.menu("Add", "Sphere");
    session.key(Modifiers::COMMAND, Key::S);
    assert!(session.shows("read-only") && session.workspace().document.is_modified());
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn an_untitled_scene_is_offered_after_a_crash_but_not_while_its_editor_runs() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Session::keeping_work_in(Document::starter(), Some(folder.path()));
    let mut crashed = start();
    crashed.menu("Add", "Sphere");
    crashed.harness.run_steps(25);
    crashed.key(Modifiers::NONE, Key::Num7);
    crashed.harness.run_steps(25);
    assert!(Recovered::find(folder.path()).is_none());
    let (work, view) = (crashed.scene(), crashed.editor().viewport.navigator);
    drop(crashed);
    let mut next = start();
    next.press("Recover");
    assert!(next.scene() == work && next.workspace().document.is_modified());
    assert!(view.is_orthographic && next.editor().viewport.navigator == view);
    next.save_as(&tempfile::tempdir().unwrap().path().join("kept.ron"));
    drop(next);
    assert!(Recovered::find(folder.path()).is_none());
}

#[test]
fn a_lost_device_loses_no_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::keeping_work_in(Document::starter(), Some(folder.path()));
    session.menu("Add", "Sphere");
    let (work, gpu) = (session.scene(), session.editor().graphics.renderer.gpu.clone());
    let (hand_on, handed_on) = std::sync::mpsc::channel();
    session.editor().on_gpu_loss = Box::new(move |document| hand_on.send(document.scene().clone()).unwrap());
    gpu.device.destroy();
    assert!(gpu.wait().is_err());
    session.wait_until(|editor| editor.window.is_closing);
    assert!(work.node("sphere").is_some());
    assert_eq!(handed_on.try_recv().unwrap(), work);
    drop(session);
    assert_eq!(*Recovered::find(folder.path()).unwrap().document.scene(), work);
}

#[test]
fn snapshots_are_run_and_accepted_in_their_panel() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, _) = open(
        folder.path(),
        r#"(name: "eye", position: (0, 1, 0), kind: Camera())], snapshot: (size: (64, 36)), layers: ["#,
    );
    session.press("Snapshots");
    session.press("Run snapshots");
    assert!(session.shows("there is no reference yet"));
    session.press("Accept");
    session.press("Run snapshots");
    assert!(session.shows("as its reference"));
    session.press("floor");
    session.key(Modifiers::NONE, Key::H);
    session.press("Run snapshots");
    session.press("Show");
    assert!(session.shows("pixels differ") && session.shows("Difference"));
}

#[test]
fn saving_from_within_a_field_takes_what_was_typed() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, file) = open(folder.path(), r#"(name: "ball", kind: Object(shape: Sphere(radius: 1)))"#);
    session.press("ball");
    for (field, typed, saved) in
        [("Radius", "2.5", "radius: 2.5"), ("Hex", "F80", "#ff8800"), ("Object", "moon", "moon")]
    {
        session.press(field);
        session.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        session.harness.event(egui::Event::Text(typed.to_owned()));
        session.key(Modifiers::COMMAND, Key::S);
        assert!(
            fs::read_to_string(&file).unwrap().contains(saved) && !session.workspace().document.is_modified(),
            "{field}"
        );
    }
}

#[test]
fn work_that_is_recovered_after_a_teammates_change_is_kept_beside_it() {
    let (folder, records) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = written(folder.path(), "level.ron", "(version: 2)");
    let start = || Session::keeping_work_in(Document::open(&file).unwrap(), Some(records.path()));
    let mut crashed = start();
    crashed.menu("Add", "Sphere");
    crashed.harness.run_steps(25);
    drop(crashed);
    let theirs = r#"(version: 2, nodes: [(name: "theirs")])"#;
    written(folder.path(), "level.ron", theirs);
    let mut next = start();
    next.press("Keep both");
    next.key(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    assert!(scene::load(&folder.path().join("level mine.ron")).unwrap().node("sphere").is_some());
}

#[test]
fn a_failing_autosave_says_so_until_a_retry_works() {
    for is_blocked_from_the_start in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let records = folder.path().join("records");
        let mut session = Session::keeping_work_in(Document::starter(), Some(&records));
        if !is_blocked_from_the_start {
            session.menu("Add", "Box");
            session.wait_until(|_| {
                fs::read_dir(&records)
                    .unwrap()
                    .flatten()
                    .any(|entry| entry.path().extension().is_some_and(|end| end == "json"))
            });
            fs::remove_dir_all(&records).unwrap();
        }
        fs::write(&records, "in the way").unwrap();
        session.menu("Add", "Sphere");
        session.wait_until(|editor| editor.safekeeper.failure.is_some());
        assert!(session.shows("Autosave is failing"));
        fs::remove_file(&records).unwrap();
        session.wait_until(|editor| editor.safekeeper.failure.is_none());
        drop(session);
        assert!(Recovered::find(&records).unwrap().document.scene().node("sphere").is_some());
    }
}

#[test]
fn a_path_on_another_systems_drive_survives_saving_elsewhere() {
    let (folder, path) = (tempfile::tempdir().unwrap(), if cfg!(windows) { "/art/hut.glb" } else { "D:/art/hut.glb" });
    let (mut session, _) = open(folder.path(), &format!(r#"(name: "hut", kind: Object(shape: Mesh(file: "{path}")))"#));
    fs::create_dir(folder.path().join("other")).unwrap();
    session.save_as(&folder.path().join("other/level.ron"));
    assert_eq!(scene::load(&folder.path().join("other/level.ron")).unwrap().asset_paths(), [path.to_owned()].into());
    assert!(session.workspace().problems[0].message.contains("another system"));
}

#[test]
fn importing_ground_spares_a_plane_that_was_saved_or_built_on() {
    let folder = tempfile::tempdir().unwrap();
    let [mut saved, mut built_on] = [(); 2].map(|()| Session::new(Document::starter()));
    saved.save_as(&folder.path().join("level.ron"));
    built_on.menu("Add", "Box");
    for mut session in [saved, built_on] {
        session.key(Modifiers::COMMAND, Key::I);
        session.enter(written(folder.path(), "town.obj", TOWN).to_str().unwrap());
        session.press("Import");
        assert!(session.scene().node("town").unwrap().kind.is_ground() && session.scene().node("ground").is_some());
    }
}

#[test]
fn keys_that_arrive_in_one_frame_with_tabs_reach_their_fields() {
    let mut session = Session::with_nodes(r#"(name: "crate", kind: Object(shape: Box(size: (1, 1, 1))))"#);
    session.press("crate");
    session.press("Position");
    let key = |key| {
        [true, false].map(|pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        })
    };
    for (text, end) in [("0.25", Key::Tab), ("-1.5", Key::Tab), ("12", Key::Enter)] {
        let typed = text.chars().map(|character| egui::Event::Text(character.to_string()));
        session.harness.input_mut().events.extend(typed.chain(key(end)));
    }
    session.harness.run_steps(12);
    assert_eq!(session.position("crate"), glam::DVec3::new(0.25, -1.5, 12.0));
}
