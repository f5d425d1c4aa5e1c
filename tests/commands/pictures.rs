use std::collections::HashSet;

use image::{AnimationDecoder, GenericImageView};

use crate::{TestFolder, in_project};

#[test]
fn a_fly_through_is_numbered_files_or_one_animation() {
    let (folder, scene) = (TestFolder::new(), in_project("scenes/doorways.ron"));
    for output in ["tour.png", "tour.gif"] {
        folder.run(
            &["render", &scene, "--frames", "3", "--size", "32x18", "--scale", "2", "--pass", "albedo", "-o", output],
            0,
        );
    }
    let [first, last] =
        ["tour_0000.png", "tour_0002.png"].map(|name| image::open(folder.path(name)).unwrap().into_rgb8());
    assert!(first.dimensions() == (64, 36) && first != last);
    let gif = std::io::Cursor::new(std::fs::read(folder.path("tour.gif")).unwrap());
    assert_eq!(image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames().count(), 3);
}

#[test]
fn the_doorways_rail_passes_through_every_state_and_its_pops_can_fail_a_build() {
    let (folder, scene) = (TestFolder::new(), in_project("scenes/doorways.ron"));
    let changes = folder.json(&["portals", &scene, "--pops", "--size", "64x36"])["changes"].as_array().unwrap().clone();
    for state in ["clear", "blocked", "far", "behind"] {
        assert!(changes.iter().any(|change| change["to"] == state), "{state}");
    }
    let largest = changes.iter().map(|change| change["pop_percent"].as_f64().unwrap()).fold(0.0, f64::max);
    for (limit, status) in [(largest - 0.1, 1), (largest + 0.1, 0)] {
        folder.run(&["portals", &scene, "--size", "64x36", "--max-pop", &limit.to_string()], status);
    }
}

#[test]
fn bench_reports_each_figure() {
    let (folder, scene) = (TestFolder::new(), in_project("scenes/still-life.ron"));
    let report = folder.json(&["bench", &scene, "--size", "64x36", "--frames", "2", "--duplicate"]);
    assert_eq!(report["prints"], folder.json(&["place", &scene])["trails"][0]["prints"].as_array().unwrap().len());
    let figures =
        ["triangles", "load_ms", "drag_ms", "edit_ms", "frame_ms", "duplicate_ms"].map(|figure| &report[figure]);
    for figure in figures.into_iter().chain(["ground", "holes", "lines"].map(|pass| &report["passes"][pass])) {
        assert!(figure.as_f64().is_some_and(|figure| figure > 0.0), "{report}");
    }
}

#[test]
fn the_contact_sheet_has_a_tile_for_each_look() {
    let folder = TestFolder::new();
    let printed =
        folder.run(&["looks", &in_project("scenes/still-life.ron"), "--size", "160x90", "-o", "sheet.png"], 0);
    assert!(["DoG", "Angular", "blueprint"].iter().all(|look| printed.contains(look)));
    let (sheet, looks) =
        (image::open(folder.path("sheet.png")).unwrap().into_rgb8(), printed.lines().count() as u32 - 1);
    let (across, down) = ((sheet.width() - 6) / 3, (sheet.height() - 6) / looks.div_ceil(3));
    let mut tiles = Vec::new();
    for (name, look) in printed.lines().skip(1).zip(0..) {
        let part = |top, height| sheet.view(6 + look % 3 * across, 6 + look / 3 * down + top, 160, height).to_image();
        let (tile, caption) = (part(0, 90), part(90, 26));
        assert!(tile.pixels().collect::<HashSet<_>>().len() > 20, "{name} has no picture");
        assert!(caption.pixels().filter(|pixel| pixel[0] > 200).count() > 20, "{name} has no caption");
        assert!(!tiles.contains(&tile), "{name} repeats an earlier tile");
        tiles.push(tile);
    }
}

#[test]
fn suggest_names_what_jumps_and_gives_each_cure_with_its_pop() {
    let folder = TestFolder::new();
    folder.write(
        "yard.ron",
        r#"(version: 2, nodes: [(name: "shed", position: (0, 0, -2), kind: Object(shape: Box(size: (6, 4, 3)))),
        (name: "door", kind: Portal(size: (1, 2), hides: ["shed"], max_distance: 8)),
        (name: "eye", kind: Camera(rail: [(position: (0, 0, 10)), (position: (0, 0, 5))]))])"#,
    );
    let arguments = ["portals", "yard.ron", "--suggest", "--size", "64x36"];
    let (change, printed) = (&folder.json(&arguments)["changes"][0], folder.run(&arguments, 0));
    let blend = change["cures"].as_array().unwrap().iter().find(|cure| cure["cure"] == "blend").unwrap();
    let [before, after] = [change, blend].map(|report| report["pop_percent"].as_f64().unwrap());
    assert!(change["objects"][0]["name"] == "shed" && before > 10.0 && after < 0.5, "{change}");
    assert!(printed.contains(&format!("Blend over {} m: {after:.2}%", blend["blend"].as_f64().unwrap())), "{printed}");
}

#[cfg(target_os = "linux")]
fn peak_kb_of_render(scene: &str, pass: &str, frames: &str) -> u64 {
    let (folder, scene) = (TestFolder::new(), in_project(scene));
    let arguments = ["render", &scene, "--size", "64x36", "--pass", pass, "--frames", frames, "-o", "a.gif"];
    let (mut child, mut peak_kb) = (folder.command(crate::PROGRAM, &arguments).spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
        peak_kb = peak.map_or(peak_kb, |peak| peak.parse().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(child.wait().unwrap().success() && peak_kb > 0);
    peak_kb
}

/// Software Vulkan leaks some shaders at each use, if they have a branch on uniforms alone.
#[cfg(target_os = "linux")]
#[test]
fn a_long_fly_through_takes_no_more_memory_than_a_short_one() {
    for (scene, pass, many) in [("tests/every-field.ron", "color", "26"), ("scenes/still-life.ron", "depth", "1000")] {
        let [short, long] = ["2", many].map(|frames| peak_kb_of_render(scene, pass, frames));
        // The allocator may take one more block of 128 MiB.
        assert!(long < short + 250_000, "{pass}: {short} kB, then {long} kB");
    }
}
