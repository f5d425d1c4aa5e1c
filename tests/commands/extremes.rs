//! Every number of a scene, at the ends of its range, through every export. Each ends well or is refused.

use crate::{PROGRAM, TestFolder};

/// Far more processor seconds and KiB than any of these scenes needs. They only end a run that would not.
const LIMITS: &str = "ulimit -t 90; ulimit -d 4000000";
const VALUES: [&str; 9] = ["0", "1e-6", "0.001", "0.9", "10", "20", "1000", "1e9", "-1e9"];
const EXPORTS: [&[&str]; 5] = [
    &["-o", "a.glb"],
    &["-o", "a.glb", "--holes", "decals"],
    &["-o", "a.glb", "--holes", "stencil"],
    &["-o", "a.tscn"],
    &["-o", "a.json"],
];
const FLOOR: &str = r#"(name: "floor", kind: Object(shape: Plane(size: (60, 60)), ground: true))"#;
const WAY: &str = "anchors: [(position: (0, 0, 0)), (position: (0, 0, -1))]";

/// Each number that follows a `~` is tried.
const SCENES: [&str; 12] = [
    r#"nodes: [(name: "floor", position: (~0, ~0, 0), rotation: (~0, ~0, 0), scale: (~1, ~1, ~1), kind: Object(shape: Plane(size: (~9, ~9)), ground: true,
        material: (texture: "builtin:textures/bricks.png", tile: ~1))), SOFT, HARD]"#,
    r#"nodes: [(name: "floor", position: (0, -0.5, 0), scale: (~1, ~1, 1), kind: Object(shape: Box(size: (~9, ~1, 9)), ground: true)), SOFT, HARD]"#,
    r#"nodes: [(name: "floor", position: (0, -9, 0), kind: Object(shape: Sphere(radius: ~9), ground: true)), SOFT, HARD]"#,
    r#"nodes: [(name: "floor", kind: Object(shape: Heightmap(file: "builtin:terrain/drifts.png", size: (~90, 90), height: ~0.1), ground: true)), SOFT, HARD]"#,
    r#"nodes: [FLOOR, (name: "a", scale: (1, 1, ~1), kind: Track(WAY, lanes: [~0, 0.3], width: ~0.1, depth: ~0.04, wheelbase: ~0, above: ~1, below: ~9, age: ~0))]"#,
    r#"nodes: [FLOOR, (name: "a", kind: Trail(WAY, medium: "snow", prefab: "bird", spacing: ~0.7, offset: ~0, stance: ~0.2, limp: ~0, print_scale: ~1,
        depth_fade: (~1, 1), settle: true, jitter: (position: ~0, scale: ~0, depth: ~0)))]"#,
    r#"nodes: [FLOOR, (name: "a", kind: Trail(prefab: "bird", gait: Quadruped, hind_gap: ~0.1, spacing: ~0.7, print_scale: ~1, depth_fade: (~1, 1), measure: Ground,
        anchors: [(position: (0, 0, 0), pace: ~1, handle_out: (~0, ~0, 0)), (position: (0, ~0, ~1))]))]"#,
    r#"media: {"a": (sink: ~1, wall: ~0.01, noise: ~0.003, rim_width: ~0.05, rim: ~0.2, scuff: ~0.4)},
        nodes: [FLOOR, (name: "a", kind: Trail(WAY, prefab: "bird", medium: "a")), (name: "b", kind: Track(WAY, medium: "a"))]"#,
    r#"prefabs: {"a": (shape: Polygon(points: [(0, 0), (~0.1, 0), (0, ~0.2)]), depth: ~0.05, height: ~0.1)},
        nodes: [FLOOR, (name: "a", kind: Trail(WAY, prefab: "a", medium: "mud")), (name: "b", kind: Hole(prefab: "a"))]"#,
    r#"prefabs: {"a": (shape: Stamp(file: "builtin:stamps/hand.png", size: (~0.2, ~0.2), rim: ~0.01), depth: ~0.02), "b": (shape: Svg(file: "builtin:feet/bird.svg", length: ~0.1))},
        nodes: [FLOOR, (name: "a", kind: Hole(prefab: "a")), (name: "b", kind: Hole(prefab: "b", medium: "sand"))]"#,
    r#"nodes: [FLOOR, (name: "a", position: (~0, 0, 0), rotation: (~0, 0, 0), scale: (~1, ~1, ~1), kind: Hole(prefab: "bird", medium: "snow"),
        children: [(name: "b", kind: Hole(prefab: "bird"))])]"#,
    r#"nodes: [FLOOR, (name: "a", kind: Portal(size: (~1, ~2), window: Arch, cast: Sphere(radius: ~0.1), blend: ~0, max_distance: ~9, occluders: ["default"])),
        (name: "b", kind: Camera(fov: ~50, near: ~0.05, duration: ~5, rail: [(position: (0, 0, 0)), (position: (~1, 0, 0))]))]"#,
];

/// Those that once ran away.
const KNOWN: [&str; 4] = [
    r#"nodes: [(name: "floor", scale: (1e9, 1e9, 1e9), kind: Object(shape: Plane(size: (9, 9)), ground: true)), SOFT, HARD]"#,
    r#"nodes: [(name: "floor", scale: (1e9, 1, 1), kind: Object(shape: Plane(size: (9, 9)), ground: true)), SOFT, HARD]"#,
    r#"nodes: [FLOOR, (name: "a", scale: (1, 1, 9), kind: Track(WAY, width: 20))]"#,
    r#"nodes: [FLOOR, (name: "a", kind: Trail(WAY, medium: "snow", print_scale: 1000))]"#,
];

fn variations(scene: &str) -> Vec<String> {
    let with_value = |at: usize, value: &str| {
        let rest = scene[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        format!("{}{value}{rest}", &scene[..at]).replace('~', "")
    };
    scene.match_indices('~').flat_map(|(at, _)| VALUES.map(|value| with_value(at, value))).collect()
}

/// `STENCILFOOT_MUTATIONS` sets how many are tried. With 1000 or more, that is all of them.
#[test]
fn no_number_makes_an_export_run_away() {
    let mut cases = Vec::from_iter(SCENES.into_iter().flat_map(variations));
    fastrand::Rng::with_seed(20).shuffle(&mut cases);
    cases.truncate(std::env::var("STENCILFOOT_MUTATIONS").map_or(12, |count| count.parse().unwrap()));
    let folder = TestFolder::new();
    folder.write("project.godot", "");
    let mut failures = Vec::new();
    for case in KNOWN.map(str::to_owned).into_iter().chain(cases) {
        let soft = r#"(name: "soft", kind: Trail(WAY, prefab: "bird", medium: "snow"))"#;
        let hard = r#"(name: "hard", position: (0.3, 0, 0), kind: Hole(prefab: "bird"))"#;
        let fields = case.replace("SOFT", soft).replace("HARD", hard).replace("FLOOR", FLOOR).replace("WAY", WAY);
        folder.write("a.ron", format!("(version: 2, {fields})"));
        for export in EXPORTS {
            let shell = ["-c", &format!("{LIMITS}; exec \"$@\""), "sh", PROGRAM, "export", "a.ron"];
            let output = folder.command("sh", &[&shell, export].concat()).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            if !matches!(output.status.code(), Some(0 | 2)) || said.contains("column") {
                failures.push(format!("{export:?} of {case}: {}: {said}", output.status));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
