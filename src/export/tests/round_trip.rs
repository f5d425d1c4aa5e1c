//! A level goes in, and comes out with prints and no other change.

use glam::{Vec2, Vec3, Vec4Swizzles};
use serde_json::{Value, json};

use super::STENCIL;
use crate::export::holes::pressed;
use crate::export::{Options, export};
use crate::import::gltf::json::{index, list};
use crate::import::gltf::{Source, Values};
use crate::import::{Library, Model};
use crate::progress::Progress;
use crate::testing::{TestGltf, png, world_with};

const PROP: &str =
    r#"(name: "prop", position: (0, 9, 0), kind: Object(shape: Box(size: (1, 1, 1)), material: (texture: "a.png")))"#;
const PRINT: &str = r#"(name: "print", position: (0.5, 0, 0.2), kind: Hole(prefab: "boot"))"#;

struct Export {
    model: std::sync::Arc<Model>,
    warnings: Vec<String>,
}

impl Export {
    /// The prop comes first, so that no number stays as it was.
    fn of(level: &[u8], nodes: &str, options: Options) -> Self {
        let world = world_with(
            &[("a.gltf", level), ("b.gltf", level), ("a.png", &png(1, 1, |_, _| [9; 4]))],
            &format!("nodes: [{PROP}, {nodes}]"),
        );
        let folder = tempfile::tempdir().unwrap();
        let warnings = export(
            &world,
            &crate::import::Library::new(""),
            &folder.path().join("out.glb"),
            options,
            &Default::default(),
            &Progress::default(),
        )
        .unwrap()
        .warnings;
        Self { model: Library::new(folder.path()).get("out.glb").unwrap(), warnings }
    }

    fn source(&self) -> &Source {
        self.model.source.as_ref().unwrap()
    }

    fn all(&self, kind: &str, name: &str) -> Vec<&Value> {
        list(&self.source().json[kind]).iter().filter(|item| item["name"] == name).collect()
    }

    fn one(&self, kind: &str, name: &str) -> &Value {
        let [only] = self.all(kind, name)[..] else { panic!("not one of the {kind} is called {name}") };
        only
    }

    fn at(&self, pointer: &str, number: &Value) -> &Value {
        &self.source().json.pointer(pointer).unwrap()[index(number).unwrap()]
    }

    fn primitive(&self, node: &Value) -> &Value {
        &self.at("/meshes", &node["mesh"])["primitives"][0]
    }

    fn values(&self, accessor: &Value) -> Values {
        self.source().values(index(accessor).unwrap(), usize::MAX).unwrap()
    }
}

fn object(name: &str, at: f64, shape: &str, more: &str) -> String {
    format!(r#"(name: "{name}", position: ({at}, 0, 0), kind: Object(ground: true, shape: Mesh({shape}), {more})),"#)
}

fn level() -> Vec<u8> {
    let mut file = TestGltf::default();
    let (mut floor, door, hull, mut flag) =
        (file.quad(2.0, Some(0)), file.quad(0.3, None), file.quad(7.0, None), file.quad(0.2, None));
    floor["attributes"]["TEXCOORD_1"] = file.floats(&[[0.0, 0.0], [0.5, 0.0], [0.5, 0.25], [0.0, 0.25]]).into();
    floor["attributes"]["TANGENT"] = file.floats(&[[1.0, 0.0, 0.0, -1.0]; 4]).into();
    floor["attributes"]["_SURFACE"] = file.shorts(&[[3], [3], [9], [9]]).into();
    floor["targets"] = json!([{ "POSITION": file.floats(&[[0.0, 1.0, 0.0]; 4]) }]);
    flag["attributes"]["JOINTS_0"] = file.shorts(&[[0; 4]; 4]).into();
    flag["attributes"]["WEIGHTS_0"] = file.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]).into();
    let [color, bumps] = [[128, 255, 255, 255], [128; 4]].map(|texel| file.texture(&png(2, 2, |_, _| texel)));
    let flipped = json!({ "KHR_texture_transform": { "scale": [1, -1] } });
    let swing = json!({ "input": file.floats(&[[0.0], [1.0]]), "output": file.floats(&[[0.0; 3], [1.0; 3]]) });
    let fade = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/emissiveFactor" } });
    let channels = json!([
        { "sampler": 0, "target": { "node": 1, "path": "scale" } },
        { "sampler": 0, "target": { "path": "pointer", "extensions": fade } },
    ]);
    file.finish(json!({
        "asset": { "copyright": "The level's maker" },
        "nodes": [
            { "name": "Floor-col", "mesh": 0, "extras": { "footstep": "snow" } },
            { "name": "Hinge", "translation": [5, 1, 0], "children": [2] },
            { "name": "Door", "mesh": 1, "extensions": { "OMI_physics_body": { "collider": { "shape": 0 } } } },
            { "name": "Lamp", "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 }, "ACME_link": { "to": 2 } } },
            { "name": "Flag", "mesh": 3, "skin": 0 },
            { "name": "Pole", "translation": [9, 0, 0] },
        ],
        "meshes": [{ "primitives": [floor] }, { "primitives": [door] }, { "name": "Hull", "primitives": [hull] }, { "primitives": [flag] }],
        "materials": [{
            "name": "Snow",
            "pbrMetallicRoughness": { "baseColorTexture": { "index": color, "extensions": flipped }, "roughnessFactor": 0.25 },
            "normalTexture": { "index": bumps },
            "extensions": { "KHR_materials_sheen": { "sheenColorTexture": { "index": bumps } } },
        }],
        "skins": [{ "joints": [5] }],
        "cameras": [{ "name": "Cinema", "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }],
        "animations": [{ "name": "Open", "samplers": [swing], "channels": channels }],
        "extensions": {
            "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 40 }] },
            "OMI_physics_shape": { "shapes": [{ "type": "trimesh", "trimesh": { "mesh": 2 } }] },
        },
        "extensionsUsed": ["ACME_link", "KHR_lights_punctual", "OMI_physics_body", "OMI_physics_shape"],
    }))
}

#[test]
fn all_that_a_level_holds_still_points_at_the_right_thing() {
    for options in [Options::default(), STENCIL] {
        let nodes = object("level", 0.0, r#"file: "a.gltf""#, "") + PRINT + r#", (name: "main", kind: Camera())"#;
        let out = Export::of(&level(), &nodes, options);
        let (json, node) = (&out.source().json, |name| out.one("nodes", name));
        assert_eq!(
            (&node("Floor-col")["extras"]["footstep"], &node("Hinge")["translation"]),
            (&json!("snow"), &json!([5, 1, 0]))
        );
        assert_eq!(out.at("/nodes", &node("Hinge")["children"][0])["name"], "Door");
        let shape = out.at(
            "/extensions/OMI_physics_shape/shapes",
            &node("Door")["extensions"]["OMI_physics_body"]["collider"]["shape"],
        );
        assert_eq!(out.at("/meshes", &shape["trimesh"]["mesh"])["name"], "Hull");
        assert_eq!(
            out.at(
                "/extensions/KHR_lights_punctual/lights",
                &node("Lamp")["extensions"]["KHR_lights_punctual"]["light"]
            )["intensity"],
            40
        );
        assert_eq!(
            [&json["cameras"][0]["name"], &out.at("/cameras", &node("Lamp")["camera"])["name"]],
            ["main", "Cinema"]
        );
        assert_eq!(out.at("/nodes", &out.at("/skins", &node("Flag")["skin"])["joints"][0])["name"], "Pole");
        let (channels, material) =
            (&out.one("animations", "Open")["channels"], &out.primitive(node("Floor-col"))["material"]);
        assert_eq!(out.at("/nodes", &channels[0]["target"]["node"])["name"], "Hinge");
        assert_eq!(
            channels[1]["target"]["extensions"]["KHR_animation_pointer"]["pointer"],
            format!("/materials/{material}/emissiveFactor")
        );
        let snow = out.at("/materials", material);
        assert_eq!(
            snow["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"],
            json!([1, -1])
        );
        let sheen = out.at("/textures", &snow["extensions"]["KHR_materials_sheen"]["sheenColorTexture"]["index"]);
        assert_eq!(
            out.source().images[index(&sheen["source"]).unwrap()].as_ref().unwrap().encoded,
            png(2, 2, |_, _| [128; 4])
        );
        assert_eq!(json["asset"]["copyright"], "The level's maker");
        assert!(
            node("Lamp")["extensions"]["ACME_link"]["to"] == 2
                && matches!(&out.warnings[..], [only] if only.contains("ACME_link"))
        );
    }
}

#[test]
fn a_cut_primitive_keeps_every_attribute_and_its_floor_is_darker() {
    let out = Export::of(&level(), &(object("level", 0.0, r#"file: "a.gltf""#, "") + PRINT), Options::default());
    let floor = out.primitive(out.one("nodes", "Floor-col"));
    let [positions, normals, tangents, lightmap, colors, surfaces] =
        ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_1", "COLOR_0", "_SURFACE"]
            .map(|name| out.values(&floor["attributes"][name]));
    let lifts = out.values(&floor["targets"][0]["POSITION"]);
    assert!(positions.count() > 100);
    for vertex in 0..positions.count() {
        let (position, normal, tangent) =
            (positions.vector(vertex), normals.vector(vertex).xyz(), tangents.vector(vertex));
        assert!(lightmap.vector(vertex).xy().distance((position.xz() + 2.0) / 4.0 * Vec2::new(0.5, 0.25)) < 1e-5);
        assert!(tangent.xyz().is_normalized() && tangent.xyz().dot(normal).abs() < 1e-3 && tangent.w == -1.0);
        assert!(
            [3.0, 9.0].contains(&surfaces.element(vertex)[0]) && lifts.vector(vertex).xyz().distance(Vec3::Y) < 1e-5
        );
        let shade = if position.y > -1e-4 && normal.y > 0.9 { 1.0 } else { pressed(-f64::from(position.y)) };
        assert!((colors.vector(vertex).x - shade).abs() < 1e-3);
    }
}

#[test]
fn a_file_placed_many_times_is_written_once_but_for_where_it_is_cut() {
    let plain = |name, at| object(name, at, r#"file: "a.gltf""#, "");
    let out = Export::of(
        &level(),
        &[plain("a", 0.0), plain("b", 20.0), plain("c", 40.0), PRINT.to_owned()].concat(),
        Options::default(),
    );
    let mut floors: Vec<_> = out.all("nodes", "Floor-col").iter().map(|node| index(&node["mesh"])).collect();
    floors.dedup();
    let count = |kind: &str| list(&out.source().json[kind]).len();
    assert_eq!(
        [floors.len(), count("meshes"), count("images"), count("materials"), count("skins"), count("animations")],
        [2, 6, 3, 2, 3, 3]
    );
    let two = Export::of(&level(), &(plain("a", 0.0) + &object("b", 20.0, r#"file: "b.gltf""#, "")), STENCIL);
    assert_eq!(list(&two.source().json["images"]).len(), 3);
}

#[test]
fn a_part_keeps_its_place_its_joints_and_its_animation() {
    let parts = [("a", "Door"), ("b", "Flag"), ("Floor-col", "Floor-col")]
        .map(|(name, part)| object(name, 0.0, &format!(r#"file: "a.gltf", part: "{part}""#), ""));
    let out = Export::of(&level(), &parts.concat(), STENCIL);
    let node = |name| out.one("nodes", name);
    assert!(out.all("nodes", "Lamp").is_empty() && node("Floor-col")["mesh"].is_number());
    assert_eq!(out.at("/nodes", &node("a")["children"][0]), node("Hinge"));
    assert_eq!(out.at("/nodes", &out.one("animations", "Open")["channels"][0]["target"]["node"]), node("Hinge"));
    assert!(list(&node("b")["children"]).contains(&out.at("/skins", &node("Flag")["skin"])["joints"][0]));
}

#[test]
fn an_instance_that_is_cut_becomes_a_node_and_the_others_stay_instances() {
    let mut file = TestGltf::default();
    let (quad, places) = (file.quad(1.0, None), file.floats(&[[-4.0, 0.0, 0.0], [0.0; 3], [4.0, 0.0, 0.0]]));
    let node =
        json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } } });
    let tiles = file.finish(json!({ "nodes": [node], "meshes": [{ "primitives": [quad] }] }));
    let out = Export::of(&tiles, &(object("tiles", 0.0, r#"file: "a.gltf""#, "") + PRINT), Options::default());
    let placed =
        out.model.parts[1..].iter().map(|part| (part.model_from_mesh.translation.x, part.mesh.triangles.len() > 2));
    assert_eq!(Vec::from_iter(placed), [(-4.0, false), (4.0, false), (0.0, true)]);
}

#[test]
fn an_override_changes_only_what_it_names() {
    let snow = |material: &str| {
        let out = Export::of(
            &level(),
            &object("a", 0.0, r#"file: "a.gltf", part: "Floor-col""#, &format!("material: ({material})")),
            STENCIL,
        );
        out.one("materials", "Snow").clone()
    };
    let (mut tinted, retextured) = (snow(r##"color: "#ff0000""##), snow(r#"texture: "a.png""#));
    assert_eq!(
        tinted["pbrMetallicRoughness"].as_object_mut().unwrap().shift_remove("baseColorFactor"),
        Some(json!([1.0, 0.0, 0.0, 1.0]))
    );
    assert_eq!(tinted, snow(""));
    assert!(retextured["normalTexture"].is_null() && retextured["pbrMetallicRoughness"]["roughnessFactor"] == 0.25);
    assert_ne!(
        retextured["pbrMetallicRoughness"]["baseColorTexture"],
        tinted["pbrMetallicRoughness"]["baseColorTexture"]
    );
}

#[test]
fn a_stencil_print_looks_like_the_ground_under_it() {
    let first = r##"(name: "mud", position: (30, 0, 0), kind: Object(shape: Plane(size: (1, 1)), ground: true, material: (color: "#402000"))),"##;
    let out = Export::of(&level(), &[first, &object("a", 0.0, r#"file: "a.gltf""#, ""), PRINT].concat(), STENCIL);
    let color: [f32; 4] =
        serde_json::from_value(out.one("materials", "interior")["pbrMetallicRoughness"]["baseColorFactor"].clone())
            .unwrap();
    assert!((color[0] / color[1] - 0.216).abs() < 0.01 && (0.6..0.78).contains(&color[1]), "{color:?}");
}

#[test]
fn hidden_nodes_and_a_portals_contents_keep_their_meshes_and_do_not_show() {
    let nodes = r#"(name: "roof", visible: false, kind: Object(shape: Sphere(radius: 1))),
        (name: "door", kind: Portal(size: (1, 2)), children: [(name: "dune", kind: Object(shape: Sphere(radius: 2)))])"#;
    let out = Export::of(&level(), nodes, STENCIL);
    assert!(["roof", "dune"].iter().all(|name| out.one("nodes", name)["mesh"].is_number()));
    assert!(out.model.parts.len() == 1 && out.source().json["extensionsRequired"].is_null());
}
