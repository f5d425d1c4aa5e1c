//! Small files that declare more than a machine can hold.

use std::io::Write;

use serde_json::{Value, json};

use super::{Drawing, Model, load, strip};

fn zeros(file: &mut Value, count: usize, kind: &str) -> usize {
    let accessors = file["accessors"].as_array_mut().unwrap();
    accessors
        .push(json!({ "componentType": if kind == "SCALAR" { 5125 } else { 5126 }, "count": count, "type": kind }));
    accessors.len() - 1
}

fn instanced(file: &mut Value, count: usize) {
    file["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": zeros(file, count, "VEC3") } } });
}

#[test]
fn a_model_that_declares_far_more_than_it_holds_is_refused() {
    let excesses: [&dyn Fn(&mut Value); 7] = [
        &|file| file["meshes"][0]["primitives"][0]["indices"] = zeros(file, 299_999_999, "SCALAR").into(),
        &|file| file["meshes"][0]["primitives"][0]["indices"] = zeros(file, 30_000_000, "SCALAR").into(),
        &|file| {
            let primitive = json!({ "attributes": { "POSITION": zeros(file, 600_000, "VEC3") } });
            file["meshes"][0]["primitives"] = vec![primitive; 200].into();
        },
        &|file| instanced(file, 1_900_000),
        &|file| {
            instanced(file, 50_000);
            file["meshes"][0]["primitives"] = vec![file["meshes"][0]["primitives"][0].clone(); 30].into();
        },
        &|file| {
            file["nodes"] =
                (1..=40).map(|next| if next < 40 { json!({ "children": [next, next] }) } else { json!({}) }).collect()
        },
        &|file| {
            file["bufferViews"][0]["extensions"] =
                json!({ "EXT_meshopt_compression": { "count": 8_000_000, "byteStride": 256 } })
        },
    ];
    for (which, excess) in excesses.into_iter().enumerate() {
        let error = load::<Model>(&[("a.gltf", &strip(&[], excess))]).err().unwrap().to_string();
        assert!(error.contains("limit"), "{which}: {error}");
    }
    assert_eq!(load::<Model>(&[("a.gltf", &strip(&[], |file| instanced(file, 50_000)))]).unwrap().parts.len(), 50_000);
}

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99">{body}</svg>"#)
}

fn zipped(text: &str) -> Vec<u8> {
    let mut zipping = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipping.write_all(text.as_bytes()).unwrap();
    zipping.finish().unwrap()
}

#[test]
fn a_drawing_that_expands_past_a_limit_is_refused() {
    let nested = |level: &dyn Fn(u32) -> String| (1..=7).map(level).collect::<String>();
    let square = r#"<path id="a0" d="M0 0h9v9h-9z"/>"#;
    let uses = nested(&|n| format!(r#"<g id="a{n}">{}</g>"#, format!(r##"<use href="#a{}"/>"##, n - 1).repeat(10)));
    let markers = nested(&|n| {
        format!(r#"<marker id="a{n}"><path d="M0 0{}" marker-mid="url(#a{})"/></marker>"#, "h1".repeat(20), n - 1)
    });
    let mut rng = fastrand::Rng::with_seed(3);
    let scribble: String = (0..15_000).map(|_| format!("L{} {}", rng.f32() * 99.0, rng.f32() * 99.0)).collect();
    let entity = format!(r#"<!DOCTYPE svg [<!ENTITY a "{}">]>"#, "x".repeat(100_000));
    for (cause, bytes) in [
        ("segments", svg(&format!(r##"<defs>{square}{uses}</defs><use href="#a7"/>"##)).into_bytes()),
        ("segments", svg(&format!(r#"{markers}<path d="M0 0h1h1" stroke="red" style="marker: url(#a7)"/>"#)).into()),
        ("arc", svg(r#"<path d="M0 0A9 9 0 0 1 1e38 40Z"/>"#).into()),
        ("arc", svg(r#"<path d="M1e38 0A9 9 0 0 1 0 40Z"/>"#).into()),
        ("size", svg(r#"<circle r="1e38"/>"#).into()),
        ("nest", svg(&("<g>".repeat(50_000) + &"</g>".repeat(50_000))).into()),
        ("cross", svg(&format!(r#"<path d="M0 0{scribble}z"/>"#)).into()),
        ("entities", (entity + &svg(&"&a;".repeat(10_000))).into()),
        ("unpacks to more", zipped(&svg(&" ".repeat(17 << 20)))),
    ] {
        let error = load::<Drawing>(&[("a.svg", &bytes)]).err().expect(cause).to_string();
        assert!(error.contains(cause) && error.contains("limit"), "{error}");
    }
    assert_eq!(load::<Drawing>(&[("a.svgz", &zipped(&svg(square)))]).unwrap().filled.area().round(), 81.0);
}
