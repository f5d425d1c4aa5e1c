//! Godot's text format for scenes.

use std::collections::HashSet;
use std::fmt::Write;

use glam::{DAffine3, DVec3};

use crate::scene::Color;

/// Each with its value as the format writes it.
pub type Properties = Vec<(&'static str, String)>;

pub fn text(value: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c.max('\u{1}'))),
        _ => c.to_string(),
    };
    format!("\"{}\"", value.chars().map(escaped).collect::<String>())
}

pub fn texts(values: &[String]) -> String {
    format!("PackedStringArray({})", Vec::from_iter(values.iter().map(|value| text(value))).join(", "))
}

/// With a point, which Godot needs to see a float.
pub fn number(value: f64) -> String {
    format!("{:?}", value as f32 + 0.0)
}

pub fn numbers(kind: &str, values: impl IntoIterator<Item = f64>) -> String {
    format!("{kind}({})", Vec::from_iter(values.into_iter().map(number)).join(", "))
}

pub fn vector(value: DVec3) -> String {
    numbers("Vector3", value.to_array())
}

pub fn color(value: Color, alpha: f64) -> String {
    numbers(
        "Color",
        value.linear().to_array().map(|linear| ecolor::gamma_from_linear(linear).into()).into_iter().chain([alpha]),
    )
}

pub fn transform(value: DAffine3) -> String {
    numbers("Transform3D", value.matrix3.transpose().to_cols_array().into_iter().chain(value.translation.to_array()))
}

#[derive(Default)]
pub struct Tscn {
    external: Vec<(&'static str, String)>,
    /// Each one's type and its properties.
    resources: Vec<(&'static str, Properties)>,
    nodes: String,
    names: HashSet<String>,
}

fn place_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn lines(properties: &Properties) -> String {
    properties.iter().fold(String::new(), |lines, (name, value)| lines + name + " = " + value + "\n")
}

impl Tscn {
    pub fn external(&mut self, kind: &'static str, path: &str) -> String {
        format!("ExtResource(\"{}\")", place_of(&mut self.external, (kind, path.to_owned())) + 1)
    }

    pub fn addon(&mut self, file: &str) -> String {
        let kind = match file.rsplit('.').next() {
            Some("gd") => "Script",
            Some("gdshader") => "Shader",
            Some("gdshaderinc") => "ShaderInclude",
            _ => "Resource",
        };
        self.external(kind, &format!("res://addons/stencilfoot/{file}"))
    }

    /// Equal ones are written once.
    pub fn resource(&mut self, kind: &'static str, properties: Properties) -> String {
        format!("SubResource(\"{}\")", place_of(&mut self.resources, (kind, properties)) + 1)
    }

    /// As near to `wanted` as Godot allows, and unlike every earlier one.
    pub fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.replace(|c: char| c.is_control() || ".:@/\"%".contains(c), "_");
        while name.trim().is_empty() || !self.names.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    /// `attributes` follow the name in the node's heading.
    pub fn node(&mut self, name: &str, attributes: &str, properties: &Properties) {
        let _ = write!(self.nodes, "\n[node name={} {attributes}]\n{}", text(name), lines(properties));
    }

    pub fn finish(self, comment: &str) -> String {
        let mut out = format!("[gd_scene format=3]\n\n; {comment}\n\n");
        for (id, (kind, path)) in (1..).zip(&self.external) {
            let _ = writeln!(out, "[ext_resource type=\"{kind}\" path={} id=\"{id}\"]", text(path));
        }
        for (id, (kind, properties)) in (1..).zip(&self.resources) {
            let _ = write!(out, "\n[sub_resource type=\"{kind}\" id=\"{id}\"]\n{}", lines(properties));
        }
        out + &self.nodes
    }
}
