use crate::{TestFolder, in_project};

#[test]
fn every_example_is_as_its_references() {
    let printed = TestFolder::new().run(&["snapshot", &in_project("scenes")], 0);
    assert!(!printed.contains("stale"), "{printed}");
}

#[test]
fn the_default_tolerance_fails_on_one_print_a_kernel_or_a_colour() {
    let (folder, original) = (TestFolder::new(), std::fs::read_to_string(in_project("scenes/still-life.ron")).unwrap());
    for name in ["main.png", "main.ron"] {
        let reference = std::fs::read(in_project(&format!("scenes/snapshots/still-life/{name}"))).unwrap();
        folder.write(&format!("snapshots/scene/{name}"), reference);
    }
    for (old, new, words) in [
        ("spacing: 0.5,", "spacing: 0.5, tweaks: [(step: 3, skip: true)],", "trail walk: 9 prints, was 10"),
        (
            "source: Normal,",
            "source: Normal, kernel: Scharr,",
            "style ink: kernels [Sobel, Scharr], was [Sobel, Sobel]",
        ),
        ("source: Normal,", "source: Normal, width: 1.5,", "pixels differ"),
        ("#4a78c8", "#4a88c8", "pixels differ"),
    ] {
        folder.write("scene.ron", original.replace(old, new));
        let printed = folder.run(&["snapshot", "scene.ron"], 1);
        assert!(printed.contains(words), "{printed}");
    }

    // With no kernels among the facts, the pixels alone must catch it.
    let facts = std::fs::read_to_string(folder.path("snapshots/scene/main.ron")).unwrap();
    folder.write(
        "snapshots/scene/main.ron",
        format!("{})", facts.split_once("kernels:").unwrap().0.replace("version: 2", "version: 1")),
    );
    folder.write("scene.ron", &original);
    folder.run(&["snapshot", "scene.ron"], 0);
    folder.write("scene.ron", original.replace("shape: Linear", "kernel: Scharr, shape: Linear"));
    assert!(folder.run(&["snapshot", "scene.ron"], 1).contains("pixels differ"));
}

#[test]
fn a_run_says_what_changed_lists_stale_references_and_outlives_a_broken_scene() {
    let folder = TestFolder::new();
    let scene = |portal: &str, times: &str| {
        format!(
            r#"(version: 1, snapshot: (size: (32, 18)), nodes: [
            (name: "<door> & co", kind: Portal(size: (1, 1), {portal})),
            (name: "../up", kind: Camera(snapshot_times: [{times}],
                rail: [(position: (0, 0, 2)), (position: (0, 0, 9))]))])"#
        )
    };
    folder.write("b.ron", scene("", "1, 2"));
    assert!(folder.run(&["snapshot", "."], 1).contains("no reference") && !folder.path("snapshots").exists());
    folder.run(&["snapshot", ".", "--update"], 0);
    assert!(folder.read("snapshots/b/%2E%2E%2Fup@2s.ron").contains("\"<door> & co\": clear"));

    folder.write("a.ron", "(version: 1, nodes: [");
    folder.write("snapshots/gone/main.png", "");
    folder.write("b.ron", scene("max_distance: 1", "2"));
    let printed = folder.run(&["snapshot", ".", "--report", "report"], 2);
    for words in [
        "a.ron: line 1",
        "<door> & co: far, was clear at 2.0 s",
        "stale   ./snapshots/b/%2E%2E%2Fup@1s.png",
        "stale   ./snapshots/gone",
    ] {
        assert!(printed.contains(words), "{printed}");
    }
    for report in ["report/index.html", "report/junit.xml"].map(|name| folder.read(name)) {
        assert!(
            report.contains("&lt;door&gt; &amp; co: far") && !report.contains("<door>") && report.contains("a.ron")
        );
    }
}

#[test]
fn a_kernel_matters_only_in_a_style_that_is_used() {
    let folder = TestFolder::new();
    let scene = |worn: &str, spare: &str| {
        format!(
            r#"(version: 1, snapshot: (size: (32, 18)), styles: {{
                "spare": (edges: [(source: Depth, kernel: {spare})]),
                "worn": (edges: [(source: Depth, kernel: {worn})]),
            }}, nodes: [(name: "group", style: "worn"), (name: "main", kind: Camera())])"#
        )
    };
    let custom = "Custom(weights: ((0, 0.1, 0), (1, 0, -1), (0, 0, 0)))";
    folder.write("scene.ron", scene(custom, "Sobel"));
    folder.run(&["snapshot", "scene.ron", "--update"], 0);
    folder.write("scene.ron", scene(custom, "Scharr"));
    folder.run(&["snapshot", "scene.ron"], 0);
    folder.write("scene.ron", scene("LoG", "Sobel"));
    assert!(folder.run(&["snapshot", "scene.ron"], 1).contains("style worn: kernels [LoG], was [Custom"));
}

#[test]
fn hiding_anywhere_on_a_rail_and_objects_out_of_sight_are_facts_that_older_references_gain() {
    let folder = TestFolder::new();
    let scene = r#"(version: 1, snapshot: (size: (32, 18)), nodes: [
        (name: "door", kind: Portal(size: (1, 1), max_distance: 5, hides: ["barrel"])),
        (name: "barrel", position: (0, 0, 50), kind: Object(shape: Box(size: (1, 1, 2)))),
        (name: "eye", kind: Camera(duration: 7, rail: [(position: (0, 0, 2)), (position: (0, 0, 9))]))])"#;
    folder.write("scene.ron", scene);
    folder.run(&["snapshot", "scene.ron", "--update"], 0);
    for (old, new, words) in [
        ("max_distance: 5", "max_distance: 6", "portal door: clear at 3.000 s on the rail, was far (1 changes, was 1)"),
        ("max_distance: 5", "max_distance: 4", "portal door: far at 2.000 s on the rail, was clear"),
        ("hides: [\"barrel\"]", "", "portal door: no longer hides barrel"),
        ("(0, 0, 50)", "(0, 0.25, 50)", "object barrel: moved by 0.250 m"),
        ("(0, 0, 50)", "(0, 0, 50), rotation: (0, 90, 0)", "object barrel: turned"),
        ("(0, 0, 50)", "(0, 0, 50), visible: false", "object barrel: gone"),
        ("barrel", "keg", "object keg: new"),
    ] {
        folder.write("scene.ron", scene.replace(old, new));
        let printed = folder.run(&["snapshot", "scene.ron", "--report", "report"], 1);
        let report = folder.read("report/junit.xml");
        let text = report.split_once("</failure>").unwrap().0.rsplit_once('>').unwrap().1;
        assert!(printed.contains(words) && text.contains(words), "{printed}{report}");
        assert!(report.contains("classname=\"scene.ron\""));
    }
    folder.write("snapshots/scene/eye.ron", r#"(version: 1, trails: {}, portals: {"door": clear})"#);
    assert!(folder.run(&["snapshot", "scene.ron"], 0).contains("--update adds those"));
    folder.run(&["snapshot", "scene.ron", "--update"], 0);
    assert!(folder.read("snapshots/scene/eye.ron").contains("keg"));
}
