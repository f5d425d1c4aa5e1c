//! No command destroys what the user made.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::{PROGRAM, TestFolder, in_project};

const SCENE: &str = r#"(version: 2, snapshot: (size: (8, 8)), nodes: [
    (name: "land", kind: Object(shape: Heightmap(file: "height.png", size: (4, 4), height: 1), material: (texture: "tile_0001.png"))),
    (name: "hut", kind: Object(shape: Mesh(file: "hut.obj"))),
    (name: "aux", kind: Camera(rail: [(position: (0, 3, 3)), (position: (1, 3, 3))]))])"#;

fn level() -> TestFolder {
    let folder = TestFolder::new();
    for picture in ["height.png", "tile_0001.png", "maps/brick.png"] {
        folder.write(picture, include_bytes!("../../assets/stamps/hand.png"));
    }
    folder.write("hut.obj", "mtllib hut.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 0\nusemtl brick\nf 1 2 3\n");
    folder.write("hut.mtl", "newmtl brick\nmap_Kd maps/brick.png\n");
    folder.write("scene.ron", SCENE);
    folder.write("other.ron", "<<<<<<< HEAD\n(version: 2, nodes: [");
    folder.write("sub/scene.ron", "(version: 2)");
    folder
}

fn contents(folder: &TestFolder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(folder.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_refused(folder: &TestFolder, command: &str) {
    let before = contents(folder);
    let printed = folder.run(&Vec::from_iter(command.split(' ')), 2);
    assert!(
        contents(folder) == before && (printed.contains("destroy") || printed.contains("own folder")),
        "{command}: {printed}"
    );
}

#[test]
fn nothing_is_written_if_an_output_is_a_source_or_another_scene() {
    let folder = level();
    folder.write("project.godot", "");
    folder.write("main.tscn", "[gd_scene format=3]");
    for command in [
        "render scene.ron -o height.png",
        "render scene.ron -o new/../maps/brick.png",
        "render scene.ron --frames 2 -o tile.png",
        "looks scene.ron -o height.png",
        "export scene.ron -o other.ron",
        "export scene.ron -o scene.ron --force",
        "export scene.ron -o new/../main.tscn",
        "pack scene.ron -o sub",
        "pack scene.ron -o new/../sub",
        "pack scene.ron -o new/.. --force",
    ] {
        assert_refused(&folder, command);
    }
    folder.run(&["export", "scene.ron", "-o", "other.ron", "--force"], 0);
    folder.run(&["export", "scene.ron", "-o", "new/../other.ron"], 0);
}

#[test]
fn a_pack_is_replaced_until_somebody_has_edited_it() {
    let folder = level();
    for _ in 0..2 {
        folder.run(&["pack", "scene.ron", "-o", "out"], 0);
        folder.write("out/scene.ron", folder.read("out/scene.ron").replace('\n', "\r\n"));
    }
    folder.write("out/scene.ron", folder.read("out/scene.ron").replace("land", "moor"));
    assert_refused(&folder, "pack scene.ron -o out");
    folder.run(&["pack", "scene.ron", "-o", "out", "--force"], 0);
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_a_scenes_assets_and_to_what_an_output_would_replace() {
    let folder = level();
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(folder.path(target), folder.path(name)).unwrap();
    link("sub/link.ron", "scene.ron");
    link("sub/shot.png", "maps/brick.png");
    let answer = folder.json(&["check", "scene.ron"]);
    assert_eq!(folder.json(&["check", "sub/link.ron"]), answer);
    assert_refused(&folder, "render sub/link.ron -o sub/shot.png");
}

#[test]
fn a_camera_with_a_devices_name_gets_a_file_that_windows_can_open_and_keeps_an_old_one() {
    let folder = level();
    folder.run(&["snapshot", "scene.ron", "--update"], 0);
    assert!(folder.path("snapshots/scene/%61ux.png").exists());
    for extension in ["png", "ron"].into_iter().filter(|_| !cfg!(windows)) {
        let [new, old] = ["%61ux", "aux"].map(|stem| folder.path(format!("snapshots/scene/{stem}.{extension}")));
        std::fs::rename(new, old).unwrap();
    }
    assert!(!folder.run(&["snapshot", "scene.ron"], 0).contains("stale"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_write_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let (folder, scene) = (TestFolder::new(), in_project("scenes/doorways.ron"));
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        // A test that runs in the background would pass on its deafness to Ctrl-C.
        let arguments =
            ["--default-signal", PROGRAM, "render", &scene, "--size", "64x36", "--frames", "9999", "-o", "a.gif"];
        let mut child = folder.command("env", &arguments).spawn().unwrap();
        while std::fs::read_dir(folder.path("")).unwrap().count() == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        crate::finish(&mut folder.command("sh", &["-c", &format!("kill -{signal} {}", child.id())]), 0);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
    }
}

fn remembering(files: &[&str]) -> String {
    format!("(version: 2, exports: [{}])", files.iter().map(|file| format!("(file: {file:?}),")).collect::<String>())
}

#[test]
fn remembered_exports_replace_only_their_own_scenes_and_are_written_all_or_none() {
    let folder = level();
    folder.write("project.godot", "");
    for name in ["a.json", "a.ron", "a.glb", "a.gltf", "levels/a.tscn"] {
        let own = remembering(&["first.json", &format!("../{name}")]);
        folder.write("sub/scene.ron", &own);
        folder.write(name, "{ nodes }");
        assert_refused(&folder, "export sub/scene.ron");
        std::fs::remove_file(folder.path(name)).unwrap();
        for _ in 0..2 {
            assert!(folder.run(&["export", "sub/scene.ron"], 0).contains(name));
        }
        folder.write("sub/copy.ron", remembering(&[&format!("../{name}")]));
        assert_refused(&folder, "export sub/copy.ron");
        folder.run(&["export", "sub/copy.ron", "--force"], 0);
        assert_refused(&folder, "export sub/scene.ron");
        std::fs::remove_file(folder.path("sub/copy.ron")).unwrap();
        folder.run(&["export", "sub/scene.ron"], 0);
    }
    assert!(!folder.read("a.gltf").contains("sub"));

    folder.write("sub/scene.ron", remembering(&["../new/b.tscn", "b.json", "missing/b.glb"]));
    let before = contents(&folder);
    folder.run(&["export", "sub/scene.ron"], 2);
    assert!(contents(&folder) == before);
}

#[test]
fn an_asset_that_was_edited_in_a_pack_is_kept_and_one_that_is_no_longer_used_goes() {
    let folder = level();
    folder.run(&["pack", "scene.ron", "-o", "out"], 0);
    let copy = "out/assets/scene/3-hut/hut.mtl";
    folder.write("hut.mtl", folder.read("hut.mtl") + "# newer\n");
    folder.run(&["pack", "scene.ron", "-o", "out"], 0);
    folder.write(copy, folder.read(copy) + "Kd 1 0 0\n");
    assert_refused(&folder, "pack scene.ron -o out");
    folder.write("scene.ron", "// bare\n(version: 2)");
    folder.run(&["pack", "scene.ron", "-o", "out"], 0);
    assert!(folder.read(copy).contains("Kd 1") && !folder.path("out/assets/scene/1-height").exists());
    assert!(folder.read("out/scene.ron").contains("// bare"));
}

#[test]
fn a_baked_file_finds_its_stamp_from_where_it_is() {
    let folder = level();
    let stamp = folder.path("maps/brick.png").to_string_lossy().replace('\\', "/");
    folder.write("scene.ron", format!(
        r#"(version: 2, prefabs: {{"a": (shape: Stamp(file: "{stamp}", size: (1, 1)))}}, nodes: [(name: "a", kind: Hole(prefab: "a"))])"#
    ));
    for (place, start) in [("", "maps/"), ("sub/", "baked.stamps/")] {
        folder.run(&["export", "scene.ron", "-o", &format!("{place}baked.json")], 0);
        let baked: serde_json::Value = serde_json::from_str(&folder.read(&format!("{place}baked.json"))).unwrap();
        let file = baked["prefabs"]["a"]["stamp"]["file"].as_str().unwrap();
        assert!(file.starts_with(start) && folder.path(place).join(file).is_file(), "{file}");
    }
}
