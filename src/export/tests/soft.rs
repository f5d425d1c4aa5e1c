//! Soft prints and tracks in exports.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use serde_json::{Value, json};

use super::closed::open_edges;
use super::{STENCIL, carved, exported, triangles, trodden};
use crate::export::soft_prints::{SoftPrint, in_steps};
use crate::export::{Options, export};
use crate::geometry::Mesh;
use crate::geometry::cast::Solid;
use crate::progress::Progress;
use crate::testing::{FLOOR, world_of};
use crate::world::World;

const SLAB: &str = r#"(name: "slab", position: (0, -0.25, 0), rotation: (0, 20, 4), kind: Object(shape: Box(size: (2, 0.5, 2)), ground: true))"#;
const SKIS: &str = r#"(name: "skis", kind: Track(lanes: [-0.1, 0.1], width: 0.07, anchors: [(position: (-1.5, 0, 0.4)), (position: (1.5, 0, 0))]))"#;

fn added(world: &World, options: Options) -> Result<usize, String> {
    let folder = tempfile::tempdir().unwrap();
    export(
        world,
        &crate::import::Library::new(""),
        &folder.path().join("a.glb"),
        options,
        &Default::default(),
        &Progress::default(),
    )
    .map(|report| report.added_triangles)
    .map_err(|error| error.to_string())
}

#[test]
fn the_carved_ground_is_the_relief_to_two_millimetres_and_faces_up() {
    let hills = r#"(name: "hills", position: (0, -0.3, 0), kind: Object(shape: Heightmap(file: "builtin:terrain/drifts.png", size: (16, 16), height: 1), ground: true))"#;
    for ground in [FLOOR, hills] {
        let (world, mut rng) = (
            trodden(&format!("{ground}, {SKIS}"), r#"medium: "mud", spacing: 0.2, stance: 0.1"#),
            fastrand::Rng::with_seed(2),
        );
        let (mesh, relief) = (carved(&world), world.relief(world.marks()));
        assert!(triangles(&mesh).all(|[a, b, c]| (b - a).cross(c - a).y > -1e-9));
        let solid = Solid::new(Arc::new(Mesh::new(mesh)), world.pieces[0].solid.world_from_mesh);
        let (mut pressed, mut wrong) = (0, 0);
        for over in (0..40_000).map(|_| DVec3::new(rng.f64() * 3.0 - 1.5, 2.0, rng.f64() * 3.0 - 1.5)) {
            let uncut = world.rooms[0].ground.cast_down(over, 4.0).unwrap().point;
            let (height, got) =
                (f64::from(relief.at(uncut).height), solid.cast(over, DVec3::NEG_Y, 4.0).expect("a crack").point.y);
            (pressed, wrong) =
                (pressed + usize::from(height != 0.0), wrong + usize::from((got - uncut.y - height).abs() > 0.002));
        }
        assert!(pressed > 4000 && wrong < pressed / 100, "{wrong} of {pressed}");
    }
}

#[test]
fn a_slab_stays_closed_under_prints_and_tracks_that_run_over_its_edges_and_a_hard_hole_among_them() {
    for more in ["", r#", (name: "pit", position: (0, 0, 0.1), kind: Hole(prefab: "hoof"))"#] {
        let mesh = carved(&trodden(&format!("{SLAB}, {SKIS}{more}"), r#"medium: "snow", spacing: 0.3"#));
        assert!(mesh.triangles.len() > 10_000);
        assert_eq!(open_edges(&mesh), 0, "{more}");
        assert!(mesh.bounds_under(&DAffine3::IDENTITY).min.y > -0.250_001, "the underside stays");
    }
}

#[test]
fn a_boot_keeps_to_its_budget_and_too_many_are_refused_at_once() {
    for medium in ["snow", "sand", "mud", "stain"] {
        let world = trodden(FLOOR, &format!(r#"medium: "{medium}""#));
        let each =
            |tolerance| added(&world, Options { tolerance, ..Options::default() }).unwrap() / world.print_count();
        let (fine, coarse) = (each(crate::scene::TOLERANCE), each(5.0));
        assert!(fine <= 3500 && coarse <= 1000 && 0 < coarse && coarse < fine, "{medium}: {fine} and {coarse}");
    }
    let refusal = added(&trodden(FLOOR, r#"medium: "snow", spacing: 0.0001"#), Options::default()).unwrap_err();
    assert!(refusal.contains("the limit is 30 million"), "{refusal}");
}

#[test]
fn stencil_prints_share_a_mesh_for_each_look_and_tracks_are_still_carved() {
    let world = trodden(
        &format!("{FLOOR}, {SKIS}"),
        r##"medium: "snow", spacing: 0.1, tint: (color: "#800000", fade: (1, 0.5))"##,
    );
    let file: Value = serde_json::from_slice(&exported(&world, "a.gltf", STENCIL)).unwrap();
    let materials = |mesh: &Value| {
        Vec::from_iter(
            mesh["primitives"]
                .as_array()
                .unwrap()
                .iter()
                .map(|primitive| file["materials"][primitive["material"].as_u64().unwrap() as usize].clone()),
        )
    };
    let prints = Vec::from_iter(file["meshes"].as_array().unwrap().iter().filter(|mesh| mesh["name"].is_string()));
    assert!(world.print_count() > 35 && prints.len() == 6, "two sides in three steps of tint: {}", prints.len());
    for materials in prints.into_iter().map(materials) {
        assert_eq!(
            Vec::from_iter(materials.iter().map(|material| material["name"].as_str().unwrap())),
            ["reveal", "cutout", "interior", "rim"]
        );
        assert!(materials[3]["extras"].is_null() && materials[2]["extras"]["stencilfoot"]["draw_order"] == 3);
    }
    let skis_alone = world_of(&format!("nodes: [{FLOOR}, {SKIS}]"));
    assert_eq!(added(&world, STENCIL), added(&skis_alone, Options::default()));
    assert!(added(&world, STENCIL).unwrap() > 1000);
}

#[test]
fn baked_files_know_media_tints_and_tracks() {
    let hole = r#"(name: "step", kind: Hole(prefab: "boot", side: Left, medium: "stain"))"#;
    let world = trodden(&format!("{FLOOR}, {SKIS}, {hole}"), r##"medium: "mud", age: 0.5, tint: (color: "#800000")"##);
    let file: Value = serde_json::from_slice(&exported(&world, "a.json", Options::default())).unwrap();
    let (print, track, hole) = (&file["trails"][0]["prints"][0], &file["tracks"][0], &file["holes"][0]);
    assert_eq!(
        [&file["trails"][0]["medium"], &print["age"], &print["tint"]],
        [&json!("mud"), &json!(0.5), &json!({ "color": "#800000", "share": 1.0 })]
    );
    assert_eq!((track["grooves"].as_array().unwrap().len(), &track["name"]), (2, &json!("skis")));
    assert_eq!(
        [&hole["side"], &hole["transform"][0], &hole["tint"]["share"]],
        [&json!("left"), &json!(-1.0), &json!(0.75)]
    );
    assert_eq!(file["media"]["stain"]["sink"], 0.0);
}

#[test]
fn a_carved_tint_may_be_lighter_than_its_ground_plain_or_textured() {
    for texture in ["", r#"texture: "builtin:textures/bricks.png""#] {
        let world = world_of(&format!(
            r##"nodes: [(name: "grass", kind: Object(shape: Plane(size: (4, 4)), ground: true, material: (color: "#2f5a24", {texture}))),
                (name: "blood", kind: Hole(prefab: "boot", medium: "stain", tint: (color: "#ff0000")))]"##
        ));
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.glb"), exported(&world, "a.glb", Options::default())).unwrap();
        let model = crate::import::Library::new(folder.path()).get::<crate::import::Model>("a.glb").unwrap();
        let [ground, tinted] = &model.parts[..] else { panic!("{} parts", model.parts.len()) };
        assert_eq!(ground.material.color, world.pieces[0].material.color);
        assert!(tinted.material.color_map.is_none() && tinted.mesh.bounds.size().max_element() < 0.6);
        let is_red =
            |color: &glam::Vec4| (color * tinted.material.color).distance(glam::vec4(1.0, 0.0, 0.0, 1.0)) < 0.02;
        assert!(tinted.mesh.colors.iter().any(is_red));
    }
}

#[test]
fn a_foot_drawn_in_millimetres_has_the_triangles_of_one_drawn_in_metres() {
    let bytes = [1.0, 1000.0].map(|unit: f64| {
        let points = [(-0.05, -0.15), (0.05, -0.15), (0.04, 0.15), (-0.04, 0.15)].map(|(x, z)| (x * unit, z * unit));
        let world = world_of(&format!(
            r#"prefabs: {{"a": (shape: Polygon(points: {points:?}), depth: {}, height: {unit})}}, nodes: [{FLOOR},
                (name: "walk", kind: Trail(prefab: "a", medium: "snow", print_scale: {}, anchors: [(position: (0, 0, 0)), (position: (0, 0, 1))]))]"#,
            0.05 * unit,
            1.0 / unit
        ));
        exported(&world, "a.glb", STENCIL).len() as f64
    });
    assert!((bytes[1] / bytes[0] - 1.0).abs() < 0.2, "{bytes:?}");
}

#[test]
fn the_refusal_of_a_long_track_advises_only_what_would_help() {
    let track = r#"(name: "road", kind: Track(lanes: [-1, 1], anchors: [(position: (-4000, 0, 0)), (position: (4000, 0, 0))]))"#;
    let world = world_of(&format!("nodes: [{}, {track}]", FLOOR.replace("40, 40", "9000, 40")));
    let refusal = added(&world, Options::default()).unwrap_err();
    assert!(refusal.contains("as decals") && !refusal.contains("stencil"), "{refusal}");
}

#[test]
fn a_faint_stain_and_a_pale_one_are_in_carved_and_stencil_exports() {
    for (color, share) in [("#40280f", 0.07), ("#d5d5d5", 0.9)] {
        let tint = format!(r#"tint: (color: "{color}", fade: ({share}, {share}))"#);
        let world = world_of(&format!(
            r#"nodes: [{FLOOR}, (name: "spot", kind: Hole(prefab: "boot", medium: "stain", {tint}))]"#
        ));
        assert!(added(&world, Options::with(crate::export::Holes::Carved)).unwrap() > 50, "{tint}");
        let hole = &crate::export::holes::holes_of(&world)[0];
        let print = SoftPrint::new(hole.imprint.unwrap(), in_steps(hole.wear), DVec3::ONE, glam::Vec3::ONE, 0.0015);
        assert!(print.rim.triangles.len() > 50, "{tint}");
    }
}
