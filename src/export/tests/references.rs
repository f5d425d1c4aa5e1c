//! Ground that the game has already.

use std::path::Path;

use super::exported;
use crate::export::holes::holes_of;
use crate::export::options::Target;
use crate::export::ways::{Way, Ways};
use crate::export::{Holes, Options, export};
use crate::import::Library;
use crate::import::gltf::json::list;
use crate::import::gltf::unpack;
use crate::progress::Progress;
use crate::testing::world_of;
use crate::world::World;

/// Two prints on a reference, and then two on ground of the scene's own.
fn across(trail: &str) -> World {
    world_of(&format!(
        r#"nodes: [
            (name: "town", position: (-5, 0, 0), kind: Object(shape: Plane(size: (10, 10)), ground: true, reference: true)),
            (name: "yard", position: (5, 0, 0), kind: Object(shape: Plane(size: (10, 10)), ground: true)),
            (name: "walk", kind: Trail(anchors: [(position: (-3, 0, 0)), (position: (3, 0, 0))], spacing: 2, {trail}))]"#
    ))
}

fn export_to(world: &World, file: &Path, holes: Holes) -> Result<(), String> {
    let written =
        export(world, &Library::new(""), file, Options::with(holes), &Default::default(), &Progress::default());
    written.map(drop).map_err(|error| error.to_string())
}

#[test]
fn each_print_is_carved_only_where_its_ground_is_exported() {
    let world = across("");
    for (target, on_top) in
        [(Target::Gltf, Way::Decal), (Target::Godot, Way::Live), (Target::GodotCompatibility, Way::Decal)]
    {
        let ways = Ways::new(&world, Options { target, ..Options::default() });
        let found = Vec::from_iter(holes_of(&world).iter().map(|hole| ways.of_hole(hole)));
        assert_eq!(found, [on_top, on_top, Way::Carved, Way::Carved]);
    }
}

#[test]
fn a_reference_is_left_out_and_cannot_be_carved() {
    let folder = tempfile::tempdir().unwrap();
    for world in [across(""), across(r#"medium: "snow""#)] {
        let (file, _) = unpack(&exported(&world, "a.glb", Options::default())).unwrap();
        let has_mesh =
            |name: &str| list(&file["nodes"]).iter().any(|node| node["name"] == name && !node["mesh"].is_null());
        assert_eq!(["town", "yard", "decals 0 0"].map(has_mesh), [false, true, true]);
        let refusal = export_to(&world, &folder.path().join("a.glb"), Holes::Carved).unwrap_err();
        assert!(refusal.contains("\"town\", which is a reference"), "{refusal}");
    }
}

#[test]
fn a_godot_export_that_has_a_reference_brings_no_light() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("project.godot"), "").unwrap();
    export_to(&across(""), &folder.path().join("a.tscn"), Holes::Auto).unwrap();
    let scene = std::fs::read_to_string(folder.path().join("a.stencilfoot/level.tscn")).unwrap();
    assert!(scene.contains("Marks") && !scene.contains("DirectionalLight3D") && !scene.contains("WorldEnvironment"));
}
