//! Each kind of file is generated here.

mod limits;
mod ordinary;

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec3, Vec2, Vec4};
use serde_json::{Value, json};

use super::library::Asset;
use super::reader::Reader;
use super::*;
use crate::geometry::Bounds;
use crate::testing::{mutated, mutations};

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]];
const L_SHAPE: &str = "mtllib floor.mtl\no floor\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\nv 2 0 0\nvt 0 0\n\
    usemtl red\nf 3/1 4/1 5/1 \\\n6/1 1/1 2/1\n";
const PAIR: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><rect width="100" height="100"/>
    <path fill-rule="evenodd" d="M10 10h20v40h-20zM15 15h10v10h-10z"/>
    <g transform="translate(60 10) scale(2)"><path d="M0 0h5v20C3 20 2 20 0 20z"/></g></svg>"#;

/// Loads the first file, with the others beside it. Nothing here catches a panic.
fn load<T: Asset>(files: &[(&str, &[u8])]) -> Result<T> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter() {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    T::load(&folder.path().join(files[0].0), &mut Reader::default())
}

/// A strip of two triangles, whose buffer is the square's corners and then `more`.
fn strip(more: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let buffer = [bytemuck::cast_slice(&SQUARE), more].concat();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&buffer));
    let mut file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "tile", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": more.len() }],
        "buffers": [{ "byteLength": buffer.len(), "uri": uri }],
    });
    change(&mut file);
    serde_json::to_vec(&file).unwrap()
}

/// The area that faces up, and the far corner.
fn measure(model: &Model) -> (f64, DVec3) {
    let corners = |part: &Part| {
        let place = |index| part.mesh.corners(index).map(|corner| part.model_from_mesh.transform_point3(corner));
        (0..part.mesh.triangles.len() as u32).map(place).collect::<Vec<_>>()
    };
    let triangles: Vec<_> = model.parts.iter().flat_map(corners).collect();
    let area = triangles.iter().map(|&[a, b, c]| ((b - a).cross(c - a).y / 2.0).max(0.0)).sum();
    (area, Bounds::around(triangles.into_iter().flatten()).max)
}

fn meshopt_strip() -> Vec<u8> {
    let packed = meshopt::encode_vertex_buffer(&SQUARE).unwrap();
    strip(&packed, |file| {
        let view = json!({
            "buffer": 0,
            "byteOffset": 48,
            "byteLength": packed.len(),
            "byteStride": 12,
            "count": 4,
            "mode": "ATTRIBUTES",
        });
        file["bufferViews"][0] = json!({
            "buffer": 0,
            "byteOffset": 4,
            "byteLength": 48,
            "extensions": { "EXT_meshopt_compression": view },
        });
        file["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    })
}

fn instanced_strip() -> Vec<u8> {
    strip(&[], |file| {
        file["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } })
    })
}

fn sparse_strip() -> Vec<u8> {
    strip(bytemuck::cast_slice(&[f32::from_bits(3), 1.0, 5.0, 1.0]), |file| {
        let values = json!({ "bufferView": 1, "byteOffset": 4 });
        file["accessors"][0]["sparse"] =
            json!({ "count": 1, "indices": { "bufferView": 1, "componentType": 5125 }, "values": values });
    })
}

fn binary_strip() -> Vec<u8> {
    let json = strip(&[], |file| _ = file["buffers"][0].as_object_mut().unwrap().remove("uri"));
    let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    ::gltf::Glb { header, json: json.into(), bin: Some(bytemuck::cast_slice(&SQUARE).into()) }.to_vec().unwrap()
}

fn encoded(picture: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    crate::pictures::encode(picture, format).unwrap()
}

#[test]
fn every_way_to_store_a_square_gives_the_square() {
    let quantized = SQUARE.map(|[x, y, z]| [x, y, z, 0.5, 0.5, 0.5].map(|value| (value * 65_535.0) as u16));
    let unit = DVec3::new(1.0, 0.0, 1.0);
    let fan = strip(&[0, 1, 3, 2], |file| {
        let indices = json!({ "bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR" });
        file["accessors"].as_array_mut().unwrap().push(indices);
        file["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 6 });
    });
    let interleaved = strip(bytemuck::cast_slice(&quantized), |file| {
        file["bufferViews"][1]["byteStride"] = 12.into();
        file["accessors"][0] =
            json!({ "bufferView": 1, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC3" });
        file["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    });
    for (name, bytes, expected) in [
        ("strip.gltf", strip(&[], |_| ()), (1.0, unit)),
        ("bom.GLTF", [&b"\xef\xbb\xbf"[..], &strip(&[], |_| ())].concat(), (1.0, unit)),
        ("binary.glb", binary_strip(), (1.0, unit)),
        ("fan.gltf", fan, (1.0, unit)),
        ("interleaved and quantized.gltf", interleaved, (1.0, unit)),
        ("meshopt.gltf", meshopt_strip(), (1.0, unit)),
        ("sparse.gltf", sparse_strip(), (1.0, unit.with_y(5.0))),
        ("instanced.gltf", instanced_strip(), (4.0, unit * 2.0)),
        ("mirrored.gltf", strip(&[], |file| file["nodes"][0]["scale"] = json!([-2, 1, -1])), (2.0, DVec3::ZERO)),
    ] {
        assert_eq!(measure(&load(&[(name, &bytes)]).unwrap()), expected, "{name}");
    }
}

#[test]
fn a_webp_texture_comes_in_by_its_escaped_name_with_its_transform_and_cut_out() {
    let webp = encoded(image::RgbaImage::from_pixel(2, 2, image::Rgba([9, 8, 7, 6])), image::ImageFormat::WebP);
    let file = strip(&[], |file| {
        let texture =
            json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [1, 2], "scale": [3, 4] } } });
        file["materials"] = json!([{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": texture } }]);
        file["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        file["images"] = json!([{ "uri": "snow%20%E9%9B%AA.webp" }]);
        file["meshes"][0]["primitives"][0] =
            json!({ "attributes": { "POSITION": 0, "COLOR_0": 0 }, "mode": 5, "material": 0 });
    });
    let Part { material, mesh, .. } =
        load::<Model>(&[("a.gltf", &file), ("snow 雪.webp", &webp)]).unwrap().parts.remove(0);
    let map = material.color_map.as_ref().unwrap();
    assert_eq!(map.texture.pixels().unwrap()[(1, 1)].0, [9, 8, 7, 6]);
    assert_eq!((map.uv_transform.transform_point2(Vec2::ONE), material.alpha_cutoff), (Vec2::new(4.0, 6.0), Some(0.5)));
    assert_eq!(mesh.colors[1], Vec4::new(0.0, 0.0, 1.0, 1.0));
    assert!(load::<Model>(&[("a.gltf", &file)]).unwrap().warnings[0].contains("snow 雪.webp: the file is missing"));
}

#[test]
fn bad_models_are_refused_with_the_cause() {
    for (cause, bytes) in [
        ("loop", strip(&[], |file| file["nodes"][0]["children"] = json!([0]))),
        ("cut short", strip(&[], |file| file["accessors"][0]["count"] = 400.into())),
        ("the limit is", strip(&[], |file| file["accessors"][0]["count"] = u32::MAX.into())),
        ("mesh 7", strip(&[], |file| file["nodes"][0]["mesh"] = 7.into())),
        ("VENDOR_magic", strip(&[], |file| file["extensionsRequired"] = json!(["VENDOR_magic"]))),
        ("absent.bin", strip(&[], |file| file["buffers"][0]["uri"] = "absent.bin".into())),
    ] {
        let error = load::<Model>(&[("bad.gltf", &bytes)]).err().expect(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_obj_keeps_a_concave_face_over_a_continued_line_however_it_is_saved() {
    for text in [L_SHAPE.to_owned(), L_SHAPE.replace('\n', "\r\n"), format!("\u{feff}{L_SHAPE}")] {
        let model: Model = load(&[("floor.OBJ", text.as_bytes()), ("floor.mtl", b"newmtl red\nKd 1 0 0\n")]).unwrap();
        assert_eq!(measure(&model).0, 3.0);
        assert_eq!(model.parts[0].material.color, Vec4::new(1.0, 0.0, 0.0, 1.0));
    }
    let plain: Model = load(&[("floor.obj", L_SHAPE.as_bytes())]).unwrap();
    assert_eq!((plain.parts[0].material.name.as_str(), plain.warnings.len()), ("red", 1));
}

#[test]
fn heightmaps_keep_all_their_bits() {
    let fine = image::ImageBuffer::from_fn(2, 2, |x, y| image::Luma([30_000 + (x + 2 * y) as u16]));
    let coarse = image::GrayImage::from_fn(2, 2, |x, _| image::Luma([51 * x as u8]));
    let heights = |bytes: Vec<u8>| load::<Heightmap>(&[("land.png", &bytes)]).unwrap().heights;
    let fine: Vec<_> = heights(encoded(fine, image::ImageFormat::Png)).iter().map(|y| (y * 65_535.0).round()).collect();
    assert_eq!(fine, [30_000.0, 30_001.0, 30_002.0, 30_003.0]);
    assert!((heights(encoded(coarse, image::ImageFormat::Png))[1] - 0.2).abs() < 1e-6);
    let wide = encoded(image::GrayImage::new(5000, 2), image::ImageFormat::Png);
    assert!(load::<Heightmap>(&[("wide.png", &wide)]).err().unwrap().to_string().contains("limit"));
}

#[test]
fn a_drawing_has_parts_and_islands_but_no_backdrop() {
    let drawing: Drawing = load(&[("pair.svg", PAIR.as_bytes())]).unwrap();
    assert_eq!(drawing.filled.parts.iter().map(Vec::len).collect::<Vec<_>>(), [2, 1]);
    assert!((drawing.filled.area() - 1100.0).abs() < 0.01);
    let outlined = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" fill="none" stroke="red">
        <path d="M1 1h2v2h-2z"/><path d="M5 5L8 8"/></svg>"#;
    let drawing: Drawing = load(&[("lines.svg", outlined.as_bytes())]).unwrap();
    assert_eq!(drawing.strokes.iter().map(|stroke| stroke.closed).collect::<Vec<_>>(), [true, false]);
    assert!((drawing.filled.area() - 4.0).abs() < 0.01);
}

/// As terrain, and as the stamp of a trail on it.
fn is_walked_on_and_stamped((name, bytes): (&str, &[u8])) -> bool {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let scene = crate::testing::scene_of(&format!(
        r#"prefabs: {{"stamp": (shape: Stamp(file: "{name}", size: (0.2, 0.3)))}}, nodes: [
        (name: "land", kind: Object(shape: Heightmap(file: "{name}", size: (4, 4), height: 0.3), ground: true)),
        (name: "walk", kind: Trail(prefab: "stamp", anchors: [(position: (-1, 0, 0)), (position: (1, 0, 0))]))]"#
    ));
    crate::world::World::new(&scene, &Library::new(folder.path())).marks().next().is_some()
}

#[test]
fn damaged_files_are_refused_or_read_and_never_panic() {
    let mut rng = fastrand::Rng::with_seed(12);
    let stamp = || image::GrayImage::from_fn(6, 8, |x, y| image::Luma([(x * y * 7) as u8]));
    let samples = [
        ("a.gltf", sparse_strip()),
        ("b.gltf", meshopt_strip()),
        ("c.gltf", instanced_strip()),
        ("d.glb", binary_strip()),
        ("e.obj", L_SHAPE.into()),
        ("f.svg", PAIR.into()),
        ("g.r16", bytemuck::cast_slice(&Vec::from_iter((0..16_u16).map(|height| height * 4000))).to_vec()),
        ("stamp.png", encoded(stamp(), image::ImageFormat::Png)),
        ("stamp.bmp", encoded(stamp(), image::ImageFormat::Bmp)),
        ("stamp.tif", encoded(stamp(), image::ImageFormat::Tiff)),
    ];
    for (name, original) in samples {
        let mut is_read = || {
            let files = [(name, &mutated(&mut rng, &original)[..])];
            match crate::files::extension(name).as_str() {
                "svg" => load::<Drawing>(&files).map(|drawing| _ = drawing.filled.tessellate()).is_ok(),
                "gltf" | "glb" | "obj" => load::<Model>(&files).map(|model| model.warm_up()).is_ok(),
                _ => load::<Heightmap>(&files).is_ok() && is_walked_on_and_stamped(files[0]),
            }
        };
        let read = (0..mutations(300)).filter(|_| is_read()).count();
        assert!((1..mutations(300)).contains(&read), "{read} of {name} were read");
    }
}

#[test]
fn the_library_loads_once_and_again_when_a_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (library, file) = (Library::new(folder.path()), |name| Path::join(folder.path(), name));
    std::fs::write(file("floor.obj"), L_SHAPE).unwrap();
    let first = library.get::<Model>("floor.obj").unwrap();
    library.reload_changed();
    assert!(Arc::ptr_eq(&first, &library.get("floor.obj").unwrap()));
    std::fs::write(file("floor.mtl"), "newmtl red\nKd 0 1 0\n").unwrap();
    library.reload_changed();
    assert_eq!(library.get::<Model>("floor.obj").unwrap().parts[0].material.color, Vec4::new(0.0, 1.0, 0.0, 1.0));
    assert!(library.get::<Model>("Floor.obj").err().unwrap().to_string().contains("did you mean \"floor.obj\""));
}

#[test]
fn a_heightmap_with_gaps_or_swapped_bytes_gives_the_right_ground_and_says_so() {
    let hill = Vec::from_iter((0..1024).map(|pixel: u16| 9000 + 173 * (pixel % 32) + 291 * (pixel / 32)));
    let [little, big] = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| load::<Heightmap>(&[("a.r16", &Vec::from_iter(hill.iter().copied().flat_map(order)))]).unwrap());
    assert!(little.heights == big.heights && little.warning.is_none() && big.warning.unwrap().contains("big-endian"));

    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    let mut picture = encoder.new_image::<tiff::encoder::colortype::Gray32Float>(3, 2).unwrap();
    picture.encoder().write_tag(tiff::tags::Tag::GdalNodata, "-9999").unwrap();
    picture.write_data(&[-9999.0, 800.0, 801.0, -9999.0, 802.0, 803.0]).unwrap();
    let map = load::<Heightmap>(&[("a.tif", bytes.get_ref())]).unwrap();
    assert_eq!(map.heights, [800.0, 800.0, 801.0, 802.0, 802.0, 803.0]);
    assert!(map.warning.unwrap().contains("no data"));
}

#[test]
fn names_that_are_not_utf_8_stay_apart() {
    let obj = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\no \xe0\nusemtl \xea\nf 1 3 2\no \xe1\nusemtl \xf1\nf 1 2 3\n";
    let model = load::<Model>(&[("a.obj", obj), ("a.mtl", b"newmtl \xea\nKd 1 0 0\nnewmtl \xf1\nKd 0 0 1\n")]).unwrap();
    assert_eq!(Vec::from_iter(model.parts.iter().map(|part| part.material.color.x)), [1.0, 0.0]);
    let parts_of = |name| model.parts_in(model.nodes_of(Some(name)).unwrap());
    assert_eq!(["%E0", "%E1", "\u{fffd}"].map(parts_of), [0..1, 1..2, 0..2]);
}
