mod closed;
mod decals;
mod godot;
mod references;
#[cfg(unix)]
mod refresh;
mod round_trip;
mod soft;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use serde_json::Value;

use super::carve::carve;
use super::holes::holes_of;
use super::*;
use crate::geometry::MeshData;
use crate::geometry::cast::nearest_on_segment;
use crate::scene;
use crate::testing::{EVERY_FIELD, FLOOR, world_of};

const STENCIL: Options = Options::with(Holes::Stencil);

fn carved(world: &World) -> MeshData {
    let carving = carve(world, &holes_of(world), Options::with(Holes::Carved), &Progress::default())
        .unwrap()
        .0
        .remove(&0)
        .expect("the ground is cut");
    let mut geometry = gltf::Geometry::of_mesh(&world.pieces[0].solid.mesh);
    geometry.carve(&carving, &world.pieces[0].solid.mesh);
    let numbers = |name| geometry.get(name).map_or(&[][..], |values| &values.numbers);
    let [positions, normals] = ["POSITION", "NORMAL"].map(|name| bytemuck::cast_slice(numbers(name)).to_vec());
    MeshData {
        positions,
        normals,
        uvs: bytemuck::cast_slice(numbers("TEXCOORD_0")).to_vec(),
        triangles: geometry.triangles.clone(),
        ..MeshData::default()
    }
}

fn triangles(mesh: &MeshData) -> impl Iterator<Item = [DVec3; 3]> {
    (0..mesh.triangles.len() as u32).map(|triangle| mesh.corners(triangle))
}

/// Between the surface and y = 0.
fn volume(mesh: &MeshData) -> f64 {
    triangles(mesh).map(|[a, b, c]| (b - a).cross(c - a).y / 2.0 * (a.y + b.y + c.y) / 3.0).sum()
}

/// The length of the edges that no other triangle runs back along, to within a hundredth of a millimetre.
fn open_length(mesh: &MeshData) -> f64 {
    let mut balances = BTreeMap::new();
    for ends in triangles(mesh).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let [from, to] = ends.map(|end| end.to_array().map(|value| (value + 0.0).to_bits()));
        *balances.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
    }
    let edge = |(ends, balance): ([[u64; 3]; 2], i32)| {
        let [low, high] = ends.map(|end| DVec3::from(end.map(f64::from_bits)));
        (balance != 0).then_some(if balance < 0 { [low, high] } else { [high, low] })
    };
    let unpaired: Vec<_> = balances.into_iter().filter_map(edge).collect();
    let is_open = |[from, to]: &&[DVec3; 2]| {
        let (middle, run) = (from.midpoint(*to), to - from);
        !unpaired
            .iter()
            .any(|[a, b]| (b - a).dot(run) < 0.0 && nearest_on_segment(middle, *a, *b).distance(middle) < 1e-5)
    };
    unpaired.iter().filter(is_open).map(|[from, to]| from.distance(*to)).sum()
}

fn trodden(ground: &str, settings: &str) -> World {
    let anchors = "anchors: [(position: (-1.5, 0, -1), handle_out: (2, 0, 0)), (position: (1.2, 0, 1.4))]";
    world_of(&format!("nodes: [{ground}, (name: \"walk\", kind: Trail(above: 3, {anchors}, {settings}))]"))
}

fn exported(world: &World, name: &str, options: Options) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    export(
        world,
        &crate::import::Library::new(""),
        &folder.path().join(name),
        options,
        &Default::default(),
        &Progress::default(),
    )
    .unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

fn every_field() -> World {
    World::new(&scene::parse(EVERY_FIELD).unwrap(), &Library::new("."))
}

#[test]
fn carving_takes_out_each_prints_volume_and_keeps_the_grounds_uvs() {
    let world = trodden(FLOOR, "");
    let (mesh, cutter) = (carved(&world), world.cutters().next().unwrap());
    let expected = world.print_count() as f64 * cutter.carved_opening().area() * cutter.prefab.depth;
    assert!((volume(&mesh) / expected + 1.0).abs() < 1e-4);
    let kept = cutter.carved_opening().area() / cutter.opening().area();
    assert!((kept - 1.0).abs() < 0.005, "{kept} of the drawn area");
    for (position, uv) in mesh.positions.iter().zip(&mesh.uvs) {
        assert!(uv.distance(glam::Vec2::new(position.x, position.z) / 40.0 + 0.5) < 1e-6);
    }
    for (corners, [a, b, c]) in mesh.triangles.iter().zip(triangles(&mesh)) {
        let across = (b - a).cross(c - a);
        assert!(across.length() < 1e-8 || across.normalize().as_vec3().dot(mesh.normals[corners[0] as usize]) > 0.99);
    }
}

#[test]
fn carving_leaves_no_cracks_on_flat_rough_or_mirrored_ground() {
    let rough = r#"(name: "hills", kind: Object(ground: true,
        shape: Heightmap(file: "builtin:terrain/drifts.png", size: (9, 9), height: 0.8)))"#;
    let mirrored = rough.replace("kind:", "scale: (-1, 1, 1.5), rotation: (0, 25, 4), kind:");
    for ground in [FLOOR, rough, &mirrored] {
        for settings in
            ["", "spacing: 0.15, stance: 0.08, jitter: (angle: 30)", "prefab: \"paw\", gait: Quadruped, hind_gap: 0"]
        {
            let world = trodden(ground, settings);
            let (before, after) = (&world.pieces[0].solid.mesh, carved(&world));
            assert!(volume(&after) < volume(before) - 1e-4, "{ground}: {settings}");
            let cracks = open_length(&after) - open_length(before);
            assert!(cracks.abs() < 1e-3, "{cracks} m of cracks in {ground}: {settings}");
            let is_far = |[a, ..]: &[DVec3; 3]| a.length() > 4.0 && before.triangles.len() > 2;
            assert!(triangles(before).filter(is_far).eq(triangles(&after).filter(is_far)));
        }
    }
}

#[test]
fn a_print_over_the_edge_of_open_ground_adds_nothing_beyond_it() {
    let ledge = r#"(name: "ledge", kind: Object(shape: Plane(size: (2, 2)), ground: true)),
        (name: "print", position: (0, 0, 1), kind: Hole(prefab: "boot"))"#;
    let mesh = carved(&world_of(&format!("nodes: [{ledge}]")));
    assert!(
        volume(&mesh) < -1e-4
            && mesh.positions.iter().all(|position| position.abs().cmple(Vec3::splat(1.000_01)).all())
    );
}

#[test]
fn a_well_is_cut_through_every_layer_of_ground_that_it_reaches() {
    let world = world_of(&format!(
        r#"prefabs: {{"well": (shape: Mesh(file: "builtin:models/well.obj"))}},
    nodes: [{FLOOR}, (name: "well", position: (0, 0.4, 0), kind: Hole(prefab: "well"))]"#
    ));
    let area: f64 = triangles(&carved(&world)).map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert!((1600.0 - area - world.holes[0].cutter.opening().area()).abs() < 1e-3);
}

#[test]
fn the_same_scene_gives_the_same_bytes() {
    for (name, options) in [("a.glb", Options::default()), ("a.gltf", STENCIL), ("a.json", STENCIL), ("a.ron", STENCIL)]
    {
        assert!(exported(&every_field(), name, options) == exported(&every_field(), name, options), "{name}");
    }
}

#[test]
fn a_stencil_export_keeps_names_portals_and_rails_and_instances_only_on_request() {
    let read = |options| serde_json::from_slice::<Value>(&exported(&every_field(), "a.gltf", options)).unwrap();
    let (file, world) = (read(STENCIL), every_field());
    let nodes = file["nodes"].as_array().unwrap();
    let named = |name: &str| nodes.iter().find(|node| node["name"] == name).unwrap_or_else(|| panic!("no {name}"));
    for placed in &world.nodes {
        let children = named(&placed.node.name)["children"].as_array().cloned().unwrap_or_default();
        let names: Vec<_> = children.iter().map(|child| &nodes[child.as_u64().unwrap() as usize]["name"]).collect();
        assert!(placed.node.children.iter().all(|child| names.contains(&&child.name.as_str().into())));
    }
    assert_eq!(named("dog")["children"].as_array().unwrap().len(), world.trails[0].prints);
    let door = &named("door")["extras"]["stencilfoot"]["portal"];
    assert_eq!([&door["hides"][0], &door["occluders"][0], &door["contents"][0]], ["ball", "walls", "inner"]);
    assert_eq!(file["animations"][0]["name"], "tour");
    let is_instanced =
        |file: &Value| file["extensionsUsed"].as_array().unwrap().contains(&"EXT_mesh_gpu_instancing".into());
    assert!(!is_instanced(&file) && is_instanced(&read(Options { instanced: true, ..STENCIL })));
}

#[test]
fn a_cancelled_export_leaves_the_old_file() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    progress.cancel();
    for name in ["old.glb", "old.json"] {
        let file = folder.path().join(name);
        std::fs::write(&file, "old").unwrap();
        assert!(
            export(
                &every_field(),
                &crate::import::Library::new(""),
                &file,
                Options::default(),
                &Default::default(),
                &progress
            )
            .is_err()
        );
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
