use crate::{PROGRAM, TestFolder, finish};

const BRICKS: &[u8] = include_bytes!("../../assets/textures/bricks.png");
const TRIANGLE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 0\nusemtl brick\nf 1 2 3\n";

fn scene_of(files: impl IntoIterator<Item = String>) -> String {
    let node = |file| format!(r#"(name: "{file}", kind: Object(shape: Mesh(file: "../art/{file}"))),"#);
    format!("(version: 1, nodes: [{}])", files.into_iter().map(node).collect::<String>())
}

#[test]
fn a_packed_scene_opens_once_its_sources_are_gone_however_its_models_name_them() {
    let folder = TestFolder::new();
    let absolute = |name: &str| folder.path(name).to_string_lossy().replace('\\', "/");
    for texture in ["art/maps/brick.png", "far away/brick.png"] {
        folder.write(texture, BRICKS);
    }
    folder.write("art/a/hut.obj", format!("mtllib ../all.mtl\n{TRIANGLE}"));
    folder.write("art/all.mtl", "newmtl brick\nmap_Kd maps/brick.png\n");
    folder.write("art/b/hut.obj", format!("mtllib {}\n{TRIANGLE}v 2 2 2\nf 1 2 4\n", absolute("lent/b.mtl")));
    folder.write("lent/b.mtl", format!("newmtl brick\nmap_Kd {}\n", absolute("far away/brick.png")));
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "accessors": [{ "componentType": 5126, "count": 3, "type": "VEC3" }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": absolute("far%20away/brick.png") }],
    });
    folder.write("art/c.gltf", model.to_string());
    folder.write("levels/one.ron", scene_of(["a/hut.obj", "b/hut.obj", "c.gltf"].map(String::from)));
    folder.write("levels/two.ron", scene_of(["b/hut.obj".to_owned()]));
    let before = folder.json(&["check", "levels/one.ron"]);
    assert_eq!(before["warnings"], serde_json::json!([]));
    for scene in ["levels/one.ron", "levels/two.ron"] {
        folder.run(&["pack", scene, "-o", "parcel"], 0);
    }
    for gone in ["art", "lent", "far away"] {
        std::fs::remove_dir_all(folder.path(gone)).unwrap();
    }
    for entry in walkdir::WalkDir::new(folder.path("parcel")).into_iter().map(Result::unwrap) {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default() + &entry.file_name().to_string_lossy();
        assert!(!["lent", "away", "art/"].iter().any(|outside| text.contains(outside)), "{entry:?}: {text}");
    }
    std::fs::rename(folder.path("parcel"), folder.path("elsewhere")).unwrap();
    assert_eq!(folder.json(&["check", "elsewhere/one.ron"]), before);
}

#[cfg(unix)]
#[test]
fn more_files_are_packed_than_may_be_open_at_once() {
    let (folder, names) = (TestFolder::new(), Vec::from_iter((0..100).map(|number| format!("{number}.obj"))));
    for name in &names {
        folder.write(&format!("art/{name}"), TRIANGLE);
    }
    folder.write("levels/one.ron", scene_of(names));
    finish(
        &mut folder
            .command("sh", &["-c", "ulimit -n 32; exec \"$@\"", "sh", PROGRAM, "pack", "levels/one.ron", "-o", "out"]),
        0,
    );
    assert_eq!(folder.json(&["check", "out/one.ron"]), folder.json(&["check", "levels/one.ron"]));
}
