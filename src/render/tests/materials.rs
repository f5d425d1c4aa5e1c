//! Sides, cut-outs and full shading, and the same picture far from the origin.

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::{ABOVE, Picture, shot, with_renderer};
use crate::render::{Canvas, Pass};
use crate::testing::{FLOOR, TestGltf, png, world_of, world_with};
use crate::world::World;

/// A tile that fills the picture, under a sun that stands right over it.
fn tile(shading: &str, node: &str, make: impl FnOnce(&mut TestGltf, &mut Value) -> Value) -> World {
    let mut file = TestGltf::default();
    let mut quad = file.quad(1.0, Some(0));
    let material = make(&mut file, &mut quad);
    let nodes = format!(r#"{ABOVE}, (name: "a", {node} kind: Object(shape: Mesh(file: "a.gltf")))"#);
    world_with(
        &[("a.gltf", &file.tile(quad, material))],
        &format!("light: (shading: {shading}, sun_elevation: 90), nodes: [{nodes}]"),
    )
}

fn middle(world: &World, pass: Pass) -> Vec3 {
    Picture::of(world, pass).over(DVec3::ZERO)
}

#[test]
fn a_single_sided_material_has_no_back_even_when_mirrored() {
    for (node, is_double_sided, is_seen) in [
        ("", false, true),
        ("scale: (-1, 1, 1),", false, true),
        ("rotation: (180, 0, 0),", false, false),
        ("scale: (1, -1, 1),", false, false),
        ("rotation: (180, 0, 0),", true, true),
    ] {
        let world = tile("Plain", node, |_, _| json!({ "doubleSided": is_double_sided }));
        assert_eq!((middle(&world, Pass::Depth).x - 5.0).abs() < 1e-3, is_seen, "{node} {is_double_sided}");
    }
}

#[test]
fn a_cut_out_keeps_its_coverage_when_its_texels_are_smaller_than_pixels() {
    for period in [3, 4, 8] {
        let world = tile("Plain", "", |file, _| {
            let bars = file.texture(&png(1500, 8, |x, _| [255, 0, 0, if x % period == 0 { 255 } else { 0 }]));
            json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": bars } } })
        });
        let share = Picture::of(&world, Pass::Albedo).count(Vec3::X) as f32 / 40_000.0;
        assert!((share - 1.0 / period as f32).abs() < 0.03, "{share} for 1 in {period}");
    }
}

#[test]
fn a_normal_map_tilts_the_normal_with_or_without_tangents_and_only_in_full_shading() {
    let normal = |shading, node, has_tangents: bool| {
        let world = tile(shading, node, |file, quad| {
            if has_tangents {
                quad["attributes"]["TANGENT"] = file.floats(&[[1.0, 0.0, 0.0, 1.0]; 4]).into();
            }
            json!({ "normalTexture": { "index": file.texture(&png(2, 2, |_, _| [189, 173, 230, 255])) } })
        });
        middle(&world, Pass::Normal)
    };
    let flat = normal("Plain", "", false);
    assert!(flat.distance(middle(&tile("Full", "", |_, _| json!({})), Pass::Normal)) < 1e-3);
    // From above, U runs to the right, and the picture's top is the texture's.
    for (node, tilted) in [("", Vec3::new(0.48, 0.36, 0.8)), ("scale: (-1, 1, 1),", Vec3::new(-0.48, 0.36, 0.8))] {
        for has_tangents in [false, true] {
            let got = normal("Full", node, has_tangents);
            assert!(got.distance(tilted) < 0.02, "{node} {has_tangents}: {got}, and flat is {flat}");
        }
    }
}

#[test]
fn full_shading_draws_roughness_metalness_occlusion_and_emission() {
    let lit = |shading, metallic: f32, roughness: f32, more: &str| {
        let world = tile(shading, "", |file, _| {
            let pbr = json!({ "baseColorFactor": [0.2, 0.05, 0.05, 1], "metallicFactor": metallic, "roughnessFactor": roughness });
            let mut material = json!({ "pbrMetallicRoughness": pbr });
            match more {
                "occluded" => {
                    material["occlusionTexture"] = json!({ "index": file.texture(&png(1, 1, |_, _| [0; 4])) })
                }
                "glowing" => material["emissiveFactor"] = json!([0, 0, 0.5]),
                _ => {}
            }
            material
        });
        middle(&world, Pass::Color)
    };
    let (matte, plain) = (lit("Full", 0.0, 1.0, ""), lit("Plain", 0.0, 1.0, ""));
    assert!(matte.distance(plain) < 0.08 && lit("Plain", 1.0, 0.3, "glowing") == plain);
    assert!(lit("Full", 0.0, 0.3, "").y > matte.y + 0.2, "the sun's highlight is white");
    let metal = lit("Full", 1.0, 0.5, "");
    assert!(metal.x > 1.2 * matte.x && metal.x > 1.5 * metal.y, "a metal's highlight has its colour");
    assert!(lit("Full", 0.0, 1.0, "occluded").z < 0.9 * matte.z);
    let glowing = lit("Full", 0.0, 1.0, "glowing");
    assert!(glowing.z > matte.z + 0.3 && (glowing.x - matte.x).abs() < 0.01);
}

#[test]
fn a_cached_shadow_follows_a_change_to_an_untextured_cut_out() {
    let mut file = TestGltf::default();
    let quad = file.quad(0.4, Some(0));
    let pane = file.tile(quad, json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.3] } }));
    let node = r#"(name: "pane", position: (0, 0.5, 0), kind: Object(shape: Mesh(file: "a.gltf"), material: (alpha_cutoff: 0.2)))"#;
    let mut world = world_with(&[("a.gltf", &pane)], &format!("nodes: [{ABOVE}, {FLOOR}, {node}]"));
    let mut canvas = Canvas::default();
    let mut draw = |world: &World| {
        with_renderer(|renderer| {
            renderer.draw(&mut canvas, &shot(world, Pass::Color), 0);
            canvas.read_values(&renderer.gpu).unwrap()
        })
    };
    let before = draw(&world);
    std::sync::Arc::make_mut(&mut world.pieces[1].material).alpha_cutoff = Some(0.5);
    [world.revision, world.pieces_revision, world.pieces[1].revision] = [crate::geometry::Revision::fresh(); 3];
    let after = draw(&world);
    assert!(after != before && after == Picture::of(&world, Pass::Color).0);
}

#[test]
fn a_scene_looks_the_same_500_km_from_the_origin() {
    let picture = |[x, y, z]: [f64; 3]| {
        let world = world_of(&format!(
            r#"nodes: [(name: "all", position: ({x}, {y}, {z}), children: [{FLOOR},
                (name: "eye", position: (0.3, 1, 1.1), kind: Camera(look_at: ({x}, {y}, {z}))),
                (name: "post", position: (0.31, 0.2, -0.23), kind: Object(shape: Box(size: (0.1, 0.4, 0.1)))),
                (name: "door", position: (-0.41, 0.3, -0.3), kind: Portal(size: (0.2, 0.3))),
                (name: "walk", kind: Trail(spacing: 0.33, anchors: [(position: (-1, 0, 0.1)), (position: (1, 0, 0))]))])]"#
        ));
        Picture::of(&world, Pass::Color)
    };
    let (near, far) = (picture([0.0; 3]), picture([500_000.123, 1_200.7, -499_999.456]));
    let differing = near.pixels().filter(|&(x, y, pixel)| pixel.distance(far.at(x, y)) > 0.1).count();
    assert!(differing < 60, "{differing} pixels");
}

#[test]
fn a_mesh_past_the_adapters_limit_is_named_and_left_out_and_the_rest_is_drawn() {
    use crate::render::{Canvas, Gpu, Renderer, device_descriptor, instance_descriptor};

    let adapter =
        pollster::block_on(wgpu::Instance::new(instance_descriptor()).request_adapter(&Default::default())).unwrap();
    let mut descriptor = device_descriptor(&adapter);
    descriptor.required_limits.max_buffer_size = 2 << 20;
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let (mut renderer, mut canvas) = (Renderer::new(Gpu::new(device, queue, adapter.get_info())), Canvas::default());
    let world = crate::testing::world_with(
        &[("land.r16", &vec![0; 2 * 1000 * 1000])],
        &format!(
            r#"nodes: [{}, {}, (name: "land", position: (0, 1, 0), kind: Object(shape: Heightmap(file: "land.r16", size: (9, 9), height: 1)))]"#,
            super::ABOVE,
            crate::testing::FLOOR
        ),
    );
    let error = renderer.finish(&mut canvas, &super::shot(&world, Pass::Depth)).unwrap_err().to_string();
    assert!(error.contains("\"land\": the GPU cannot hold its mesh"), "{error}");
    assert!((canvas.read_values(&renderer.gpu).unwrap()[(9, 9)][0] - 5.0).abs() < 1e-3);
}
