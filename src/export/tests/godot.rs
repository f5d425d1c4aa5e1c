//! The files of a Godot export. `scripts/check_exports godot` runs them in Godot itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::trodden;
use crate::Error;
use crate::export::{Options, export};
use crate::import::gltf::json::list;
use crate::import::{Library, Model};
use crate::progress::Progress;
use crate::testing::{FLOOR, TestGltf, png, world_of, world_with};
use crate::world::World;

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("project.godot"), "").unwrap();
    folder
}

fn export_into(folder: &Path, world: &World) -> Result<Vec<String>, Error> {
    export(
        world,
        &crate::import::Library::new(""),
        &folder.join("levels/a.tscn"),
        Options::default(),
        &Default::default(),
        &Progress::default(),
    )
    .map(|report| report.warnings)
}

/// Each file's time, which is then set long ago.
fn take_times(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let take = |entry: walkdir::DirEntry| {
        let time = entry.metadata().unwrap().modified().unwrap();
        std::fs::File::options().write(true).open(entry.path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        (entry.path().strip_prefix(folder).unwrap().to_owned(), time)
    };
    files.map(take).collect()
}

#[test]
fn a_second_export_touches_only_what_changed_and_nothing_of_godots() {
    let folder = project();
    export_into(folder.path(), &trodden(FLOOR, "")).unwrap();
    let settings = folder.path().join("levels/a.stencilfoot/geometry.glb.import");
    std::fs::write(&settings, "Godot's own").unwrap();
    assert!(take_times(folder.path()).contains_key(Path::new("addons/stencilfoot/portals/view.gd")));
    export_into(folder.path(), &trodden(FLOOR, "spacing: 0.5")).unwrap();
    let touched =
        take_times(folder.path()).into_iter().filter(|(_, time)| *time != SystemTime::UNIX_EPOCH).map(|(file, _)| file);
    assert_eq!(
        Vec::from_iter(touched),
        ["checksums.txt", "geometry.glb"].map(|name| Path::new("levels/a.stencilfoot").join(name))
    );
}

#[test]
fn it_needs_a_project_and_spares_a_scene_from_elsewhere() {
    let (bare, folder, world) = (tempfile::tempdir().unwrap(), project(), trodden(FLOOR, ""));
    assert!(export_into(bare.path(), &world).unwrap_err().to_string().contains("project.godot"));
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    std::fs::write(folder.path().join("levels/a.tscn"), "[gd_scene format=3]").unwrap();
    assert!(export_into(folder.path(), &world).unwrap_err().to_string().contains("would destroy it"));
    assert_eq!([take_times(bare.path()).len(), take_times(folder.path()).len()], [0, 2]);
}

#[test]
fn no_style_is_left_out() {
    let print = r#"styles: {"glow": ()}, nodes: [(name: "a", style: "glow", kind: Hole(prefab: "boot"))]"#;
    assert_eq!(export_into(project().path(), &world_of(print)).unwrap(), [""; 0]);
    let styled = crate::testing::world_of(
        r#"style: "s", styles: {"s": (edges: [(source: Mask), (source: Color)], soften: 1, halo: ())}"#,
    );
    assert_eq!(export_into(project().path(), &styled).unwrap(), [""; 0]);
    assert_eq!(export_into(project().path(), &trodden(FLOOR, "")).unwrap(), [""; 0]);
}

#[test]
fn godot_is_asked_for_no_extension_that_it_could_refuse() {
    let folder = project();
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_mesh_quantization"],
        "extensionsRequired": ["KHR_mesh_quantization"],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "componentType": 5123, "count": 3, "type": "VEC3" }],
    });
    let scene = r#"nodes: [(name: "keg", kind: Object(shape: Mesh(file: "keg.gltf")))]"#;
    export_into(folder.path(), &crate::testing::world_with(&[("keg.gltf", model.to_string().as_bytes())], scene))
        .unwrap();
    let written = std::fs::read(folder.path().join("levels/a.stencilfoot/geometry.glb")).unwrap();
    let text = String::from_utf8_lossy(&written);
    assert!(text.contains("KHR_mesh_quantization") && !text.contains("extensionsRequired"));
}

/// The model that Godot gets.
fn geometry_of(world: &World) -> std::sync::Arc<Model> {
    let folder = project();
    export_into(folder.path(), world).unwrap();
    Library::new(folder.path()).get("levels/a.stencilfoot/geometry.glb").unwrap()
}

fn names_in(model: &Model) -> Vec<&str> {
    model.nodes.iter().map(|node| node.name.as_str()).collect()
}

/// Ground of two sheets, the first 8 m wide and the second 1 m, with those nodes.
fn yard(nodes: Value, second_mesh: &str) -> World {
    let mut file = TestGltf::default();
    let meshes = json!([{ "primitives": [file.quad(4.0, None)] }, { "name": second_mesh, "primitives": [file.quad(0.5, None)] }]);
    let shapes = json!({ "OMI_physics_shape": { "shapes": [{ "type": "box", "box": { "size": [8, 0.1, 8] } }] } });
    let bytes = file.finish(json!({ "meshes": meshes, "nodes": nodes, "extensions": shapes }));
    world_with(
        &[("a.gltf", &bytes)],
        r#"nodes: [(name: "yard", kind: Object(shape: Mesh(file: "a.gltf"), ground: true))]"#,
    )
}

#[test]
fn ground_gets_a_body_for_all_that_godot_would_leave_without_one() {
    let collider = json!({ "OMI_physics_body": { "collider": { "shape": 0 } } });
    for (other, mesh_name, triangles_added) in [
        (json!({ "name": "Crate", "mesh": 1 }), "", 4),
        (json!({ "name": "Crate-col.001", "mesh": 1 }), "", 2),
        (json!({ "name": "Crate", "mesh": 1 }), "Crate-convcol", 2),
        (json!({ "name": "Crate", "mesh": 1 }), "Crate-colonly", 4),
        (json!({ "name": "Crate-rigid", "mesh": 1 }), "", 2),
        (json!({ "name": "Crate", "mesh": 1, "extensions": { "KHR_physics_rigid_bodies": {} } }), "", 4),
        (json!({ "name": "Step-colonly", "mesh": 1 }), "", 2),
        (json!({ "name": "Snow-colonly", "mesh": 0, "translation": [0, 0.15, 0] }), "", 0),
        (json!({ "name": "Shape", "extensions": collider }), "", 0),
    ] {
        let model = geometry_of(&yard(json!([{ "name": "Snow", "mesh": 0 }, other]), mesh_name));
        let added = model.undrawn.iter().filter(|part| model.nodes[part.node].name == "yard ground-colonly");
        assert_eq!(added.map(|part| part.mesh.triangles.len()).sum::<usize>(), triangles_added, "{other} {mesh_name}");
    }
}

#[test]
fn what_godot_never_draws_is_not_drawn_or_ground_here_and_is_still_exported() {
    for name in ["a-colonly", "a_convcolonly", "a-navmesh", "a-occonly.002", "a-noimp"] {
        let world = yard(json!([{ "name": "Snow", "mesh": 0 }, { "name": name, "mesh": 1 }]), "");
        assert_eq!(world.triangle_count(), 2, "{name}");
        assert!(names_in(&geometry_of(&world)).contains(&name));
    }
}

#[test]
fn names_from_the_editor_order_nothing_but_collision() {
    let names =
        ["parked_vehicle", "mill.wheel", "pipe_rigid", "a-noimp", "b$navmesh c", "d-occonly", "e-col", "f-colonly"];
    let nodes = names.map(|name| format!(r#"(name: "{name}", kind: Object(shape: Box(size: (1, 1, 1)))),"#));
    let model = geometry_of(&world_of(&format!("nodes: [{}]", nodes.concat())));
    let hinted = model.nodes.iter().filter(|node| crate::import::hints::Hint::of_node(&node.name).is_some());
    assert_eq!(Vec::from_iter(hinted.map(|node| &node.name)), ["e-col ground-colonly", "f-colonly ground-colonly"]);
    assert_eq!(model.parts.len(), names.len());

    let lone_wheel = yard(json!([{ "name": "mill_wheel", "mesh": 0 }]), "");
    assert!(names_in(&geometry_of(&lone_wheel)).contains(&"mill wheel") && lone_wheel.pieces[0].ground);
}

#[test]
fn thousands_of_ground_tiles_share_a_few_bodies() {
    let tile = |number: u32| {
        format!(
            r#"(name: "{number}", position: ({}, 0, {}), kind: Object(shape: Plane(size: (1, 1)), ground: true)),"#,
            number % 50,
            number / 50
        )
    };
    let model = geometry_of(&world_of(&format!("nodes: [{}]", (0..2500).map(tile).collect::<String>())));
    assert_eq!(Vec::from_iter(model.undrawn.iter().map(|part| part.mesh.triangles.len())), [5000]);
}

#[test]
fn each_instance_is_a_node() {
    let mut file = TestGltf::default();
    let places = file.floats(&[[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [6.0, 0.0, 0.0]]);
    let node =
        json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } } });
    let quad = file.quad(1.0, None);
    let bytes = file.finish(json!({ "nodes": [node], "meshes": [{ "primitives": [quad] }] }));
    let model = geometry_of(&world_with(
        &[("a.gltf", &bytes)],
        r#"nodes: [(name: "a", kind: Object(shape: Mesh(file: "a.gltf")))]"#,
    ));
    assert_eq!(
        Vec::from_iter(model.parts.iter().map(|part| (part.instance, part.model_from_mesh.translation.x))),
        [(0, 0.0), (0, 3.0), (0, 6.0)]
    );
}

#[test]
fn any_way_to_lay_a_texture_on_becomes_one_that_godot_reads_and_looks_the_same() {
    let turned = json!({ "KHR_texture_transform": { "rotation": 0.7, "scale": [3, 2], "offset": [-0.6, 0.2] } });
    for (set, transform, wrap) in [
        (1, json!({}), [10497, 10497]),
        (0, turned.clone(), [10497, 10497]),
        (0, turned.clone(), [33648, 33648]),
        (1, turned, [33071, 33648]),
    ] {
        let mut file = TestGltf::default();
        file.texture(&png(4, 4, |x, y| [60 * x as u8, 60 * y as u8, 0, 255]));
        let mut quad = file.quad(1.0, Some(0));
        quad["attributes"]["TEXCOORD_1"] = file.floats(&[[0.9, 0.1], [0.9, 0.8], [0.2, 0.8], [0.2, 0.1]]).into();
        let color = json!({ "index": 0, "texCoord": set, "extensions": transform });
        let bytes = file.finish(json!({
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [quad] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": color } }],
            "textures": [{ "source": 0, "sampler": 0 }],
            "samplers": [{ "wrapS": wrap[0], "wrapT": wrap[1] }],
        }));
        let world =
            world_with(&[("a.gltf", &bytes)], r#"nodes: [(name: "a", kind: Object(shape: Mesh(file: "a.gltf")))]"#);
        let model = geometry_of(&world);
        let (before, after) = (&world.pieces[0], &model.parts[0]);
        let map = after.material.color_map.as_ref().unwrap();
        assert_eq!((map.wrap, map.uv_transform), ([crate::import::Wrap::Repeat; 2], glam::Affine2::IDENTITY));
        let materials = list(&model.source.as_ref().unwrap().json["materials"]);
        assert_eq!(materials[materials.len() - 1]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"], 0);
        for share in (0..50).map(|step| 0.003 + step as f32 / 50.0) {
            let seen = |uvs: &[glam::Vec2], map| crate::world::texel(map, uvs[0].lerp(uvs[2], share));
            let was = seen(&before.solid.mesh.uvs, before.material.color_map.as_ref().unwrap()).unwrap();
            let now = seen(&after.mesh.uvs, map).unwrap();
            assert!(was.abs_diff_eq(now, 1e-4), "{was} became {now}");
        }
    }
}

#[test]
fn soft_prints_and_tracks_are_live_unless_another_mode_is_asked_for_or_the_renderer_lacks_them() {
    use crate::export::Holes;

    let path = "anchors: [(position: (0, 0, 0)), (position: (0, 0, -0.3))]";
    let kinds = [format!(r#"Trail(medium: "snow", {path})"#), format!("Track({path})"), format!("Trail({path})")];
    let compatibility = "[rendering]\nrenderer/rendering_method=\"gl_compatibility\"\n";
    for (holes, settings, live) in [
        (Holes::Auto, "", [true, true, false]),
        (Holes::Live, "", [true; 3]),
        (Holes::Carved, "", [false; 3]),
        (Holes::Auto, compatibility, [false; 3]),
    ] {
        for (kind, is_live) in kinds.iter().zip(live) {
            let folder = project();
            std::fs::write(folder.path().join("project.godot"), settings).unwrap();
            let world = world_of(&format!(r#"nodes: [{FLOOR}, (name: "it", kind: {kind})]"#));
            let options = Options { holes, ..Options::default() };
            let file = folder.path().join("a.tscn");
            let report = export(&world, &Library::new(""), &file, options, &Default::default(), &Progress::default());
            let marks = std::fs::read(folder.path().join("a.stencilfoot/marks.res")).unwrap();
            assert_eq!(marks.windows(6).any(|bytes| bytes == b"recipe"), is_live, "{holes:?}: {kind}");
            let report = report.unwrap();
            let is_decal = !settings.is_empty() && *kind != kinds[2];
            let found = [report.decal_triangles > 0, report.added_triangles > 0];
            assert_eq!(found, [is_decal, !is_live && !is_decal], "{holes:?}: {kind}");
        }
    }
}

#[test]
fn an_export_that_version_two_remembers_stays_carved() {
    let scene = crate::scene::parse(r#"(version: 2, exports: [(file: "a.tscn")])"#).unwrap();
    assert_eq!(scene.exports[0].holes, crate::export::Holes::Carved);
}

/// `godot/tests/drawn/` holds the add-on's tile at the origin against these.
#[test]
fn the_heights_that_godot_must_draw_are_those_of_the_worlds_relief() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("godot/tests");
    let (world, _) = World::open(&folder.join("scenes/trodden.ron")).unwrap();
    let relief = world.relief(world.marks());
    let millimetres = |column: u32, row: u32| {
        let place = (glam::DVec3::new(column.into(), 0.0, row.into()) + 0.5) * 0.25 / 124.0;
        (f64::from(relief.at(place.with_y(0.0)).height) * 1e5).round() / 100.0
    };
    let every_third = || (0..124).step_by(3);
    let heights =
        Vec::from_iter(every_third().flat_map(|row| every_third().map(move |column| millimetres(column, row))));
    let file = folder.join("drawn/heights.json");
    if std::env::var_os("STENCILFOOT_UPDATE").is_some() {
        std::fs::write(&file, serde_json::to_vec(&heights).unwrap()).unwrap();
    }
    let stored: Vec<f64> = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let agree = stored.len() == heights.len() && stored.iter().zip(&heights).all(|(a, b)| (a - b).abs() < 0.02);
    assert!(agree, "they are stale; run this with STENCILFOOT_UPDATE=1");
}
