//! Small parts of nodes' JSON.

use glam::{DAffine3, DVec3};
use serde_json::{Value, json};

use super::file::{GltfFile, remove};
use crate::import::gltf::json::entries;

/// glTF allows no empty lists.
pub fn append(item: &mut Value, name: &str, more: impl IntoIterator<Item = usize>) {
    for number in more {
        match &mut item[name] {
            Value::Array(list) => list.push(number.into()),
            other => *other = json!([number]),
        }
    }
}

/// Into `extras.stencilfoot`. Extras that are not an object have no room for more, and stay as they are.
pub fn add_extra(item: &mut Value, name: &str, value: Value) {
    if item["extras"].is_null() || item["extras"].is_object() {
        let own = &mut item["extras"]["stencilfoot"];
        if !own.is_object() {
            *own = json!({});
        }
        own[name] = value;
    }
}

pub fn set_extras(item: &mut Value, extras: Value) {
    for (name, value) in entries(&extras) {
        add_extra(item, name, value.clone());
    }
}

pub fn is_sheared(transform: DAffine3) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.matrix3.col(axis).normalize());
    !([x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < 1e-5))
}

pub fn set_transform(node: &mut Value, transform: DAffine3) {
    let (scale, rotation, translation) = transform.to_scale_rotation_translation();
    for name in ["matrix", "translation", "rotation", "scale"] {
        remove(node, name);
    }
    if transform != DAffine3::IDENTITY {
        (node["translation"], node["rotation"], node["scale"]) =
            (json!(translation), json!(rotation.normalize()), json!(scale));
    }
}

pub fn placed(name: &str, transform: DAffine3) -> Value {
    let mut node = json!({ "name": name });
    set_transform(&mut node, transform);
    node
}

/// A place near `point` to measure from, since accessors hold only 32 bits. It is the origin for all but far points.
pub fn origin_near(point: DVec3) -> DAffine3 {
    DAffine3::from_translation((point / 2048.0).round() * 2048.0 + 0.0)
}

impl GltfFile {
    /// Optional, so that a reader without the extension still opens the file.
    pub fn hide(&mut self, node: &mut Value) {
        self.extend(node, "KHR_node_visibility", json!({ "visible": false }));
    }

    /// Accessors of the translations, the rotations or the scales.
    pub fn track(&mut self, transforms: &[DAffine3], path: &str) -> usize {
        let parts = transforms.iter().map(DAffine3::to_scale_rotation_translation);
        match path {
            "translation" => self.floats(parts.flat_map(|part| part.2.as_vec3().to_array()).collect(), 3),
            "rotation" => self.floats(parts.flat_map(|part| part.1.normalize().as_quat().to_array()).collect(), 4),
            _ => self.floats(parts.flat_map(|part| part.0.as_vec3().to_array()).collect(), 3),
        }
    }
}
