use crate::{PROGRAM, TestFolder, finish, in_project};

#[test]
fn the_examples_have_no_warnings_and_open_as_people_save_them() {
    let folder = TestFolder::new();
    for name in ["winter", "feet", "doorways", "corridor", "still-life"] {
        let file = in_project(&format!("scenes/{name}.ron"));
        assert_eq!(folder.json(&["check", &file])["warnings"], serde_json::json!([]), "{name}");
        folder.write("Übung.RON", format!("\u{feff}{}", std::fs::read_to_string(&file).unwrap().replace('\n', "\r\n")));
        assert_eq!(folder.json(&["place", "Übung.RON"]), folder.json(&["place", &file]));
    }
}

#[test]
fn bad_input_names_the_file_and_the_cause() {
    let folder = TestFolder::new();
    folder.write("latin.ron", b"(version: 1, nodes: [(name: \"Fu\xdf\")])");
    folder.write("lost.ron", r#"(version: 1, nodes: [(name: "hut", kind: Object(shape: Mesh(file: "hut.glb")))])"#);
    std::fs::File::create(folder.path("vast.ron")).unwrap().set_len((256 << 20) + 1).unwrap();
    let winter = in_project("scenes/winter.ron");
    for (arguments, words) in [
        (&["check", "latin.ron"][..], "latin.ron: it is not UTF-8"),
        (&["check", "vast.ron"], "vast.ron: it is too large: 257 MiB, and the limit is 256 MiB"),
        (&["place", "lost.ron"], "lost.ron: node \"hut\": hut.glb: the file is missing"),
        (&["render", &winter, "--camera", "mian", "-o", "a.png"], "did you mean \"main\""),
        (&["render", &winter, "--size", "99999x1", "-o", "a.png"], "from 1 to 8192"),
        (&["export", &winter, "-o", "a.fbx"], "a.fbx: the output must be"),
        (&["export", &winter, "-o", &winter], "would destroy it"),
    ] {
        let printed = folder.run(arguments, 2);
        assert!(printed.contains(words), "{printed}");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_whole() {
    let (folder, winter) = (TestFolder::new(), in_project("scenes/winter.ron"));
    for (command, output, file) in [("pack", "out", "out/winter.ron"), ("export", "out/a.json", "out/a.json")] {
        folder.write(file, "old");
        let limited =
            ["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", PROGRAM, command, &winter, "--force", "-o", output];
        assert!(finish(&mut folder.command("sh", &limited), 2).contains("cannot be written"));
        assert_eq!(folder.read(file), "old");
    }
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_or_no_adapter_the_message_says_what_to_install() {
    let (folder, scene) = (TestFolder::new(), in_project("scenes/doorways.ron"));
    let printed = folder.run(&[], 2);
    assert!(printed.contains("xvfb") && printed.contains("DISPLAY"), "the cause is missing: {printed}");
    let without_gpu =
        |arguments: &[&str], status| finish(folder.command(PROGRAM, arguments).env("WGPU_BACKEND", "metal"), status);
    assert!(without_gpu(&["render", &scene, "-o", "a.png"], 2).contains("mesa-vulkan-drivers"));
    for command in ["check", "place", "portals"] {
        without_gpu(&[command, &scene], 0);
    }
    without_gpu(&["export", &scene, "--holes", "stencil", "-o", "a.glb"], 0);
}

#[test]
fn rust_log_shows_our_messages_and_wgpus() {
    let (folder, scene) = (TestFolder::new(), in_project("scenes/feet.ron"));
    let arguments = ["render", &scene, "--size", "8x8", "--pass", "depth", "-o", "a.png"];
    assert_eq!(finish(folder.command(PROGRAM, &arguments).env_remove("RUST_LOG"), 0), "");
    let printed = finish(folder.command(PROGRAM, &arguments).env("RUST_LOG", "stencilfoot=info,wgpu_core=debug"), 0);
    assert!(["drawing with", "wrote", "wgpu_core"].iter().all(|words| printed.contains(words)), "{printed}");
}

#[test]
fn export_with_no_output_writes_all_that_the_scene_remembers_and_repeats_its_warnings() {
    let folder = TestFolder::new();
    let nodes = r#"nodes: [(name: "door", kind: Portal(size: (1, 2)))]"#;
    folder.write("none.ron", format!("(version: 2, {nodes})"));
    assert!(folder.run(&["export", "none.ron"], 2).contains("--output"));
    folder.write(
        "art/two.ron",
        format!(r#"(version: 2, exports: [(file: "../a.gltf", holes: Stencil), (file: "b.json")], {nodes})"#),
    );
    assert!(folder.run(&["export", "art/two.ron"], 0).contains("hides nothing"));
    assert!(folder.read("a.gltf").contains("door") && folder.read("art/b.json").contains("door"));
}
