//! What version 2 left in a Godot project, turned into today's form. It wrote a whole level into `NAME.tscn`, and an
//! add-on with no receipt.

use super::sections::{Section, external_path, root, sections, string_in};
use super::tscn::text;
use crate::files::Receipt;

/// The properties that it wrote, which now come from the inherited scene.
const LEVEL: &[&str] = &["script", "environment", "lines"];
const SUN: &[&str] = &[
    "transform",
    "light_color",
    "light_energy",
    "light_specular",
    "shadow_enabled",
    "directional_shadow_max_distance",
];
const PORTAL: &[&str] = &[
    "transform",
    "visible",
    "script",
    "editor_name",
    "size",
    "opening",
    "hides",
    "occluders",
    "cast_radius",
    "blend",
    "recursion",
    "background",
    "environment",
    "max_distance",
    "link",
    "lines",
];
const TRAIL: &[&str] = &["visible", "script", "editor_name", "above", "below", "max_slope", "print_scale", "toe_out"];

pub fn addon_receipt(found: Receipt) -> Receipt {
    if found.checksums.is_empty() { Receipt::parse(include_str!("version_2_addon.txt")) } else { found }
}

/// For a node that it wrote, the properties that it gave that node.
fn written_properties(all: &[Section], node: &Section) -> Option<&'static [&'static str]> {
    let Some(parent) = node.attribute("parent") else { return Some(LEVEL) };
    let script = node.property("script").and_then(|script| external_path(all, script));
    match (node.attribute("name").and_then(string_in)?.as_str(), script.as_deref()) {
        _ if parent != "\".\"" => None,
        (_, Some("res://addons/stencilfoot/portal.gd")) => Some(PORTAL),
        (_, Some("res://addons/stencilfoot/trail.gd")) => Some(TRAIL),
        ("Sun", _) => Some(SUN),
        ("Sky", _) => Some(&["environment"]),
        ("Geometry", _) => Some(&[]),
        _ => None,
    }
}

/// A scene that inherits the level and holds all that people added to the old one. None for any other scene.
pub fn upgraded_level(scene: &str) -> Option<String> {
    let all = sections(scene);
    let geometry = all
        .iter()
        .find(|node| node.attribute("name") == Some("\"Geometry\"") && node.attribute("parent") == Some("\".\""))?;
    let model = external_path(&all, geometry.attribute("instance")?)?;
    let folder = model.strip_suffix("/geometry.glb").filter(|folder| folder.ends_with(".stencilfoot"))?;
    if root(&all)?.attribute("instance").is_some() {
        return None;
    }

    let own_script = |section: &Section| {
        let script = section.property("script").and_then(|script| external_path(&all, script));
        script.is_some_and(|script| !script.starts_with("res://addons/stencilfoot/"))
    };
    let mut body = Vec::new();
    for section in
        all.iter().filter(|section| !["", "gd_scene", "ext_resource", "sub_resource"].contains(&section.kind))
    {
        let mut kept = section.clone();
        if let Some(written) = written_properties(&all, section).filter(|_| section.kind == "node") {
            kept.properties.retain(|(name, _)| !written.contains(name) || (*name == "script" && own_script(section)));
            kept.attributes.retain(|(name, value)| {
                ["name", "parent"].contains(name) || (*name == "groups" && *value != r#"["stencilfoot_trails"]"#)
            });
            if section.attribute("parent").is_none() {
                kept.attributes.push(("instance", r#"ExtResource("level")"#));
            } else if kept.properties.is_empty() && kept.attribute("groups").is_none() {
                continue;
            }
        }
        body.push(kept.to_string());
    }
    // A resource comes before those that use it.
    for resource in all.iter().rev().filter(|section| section.kind.ends_with("_resource")) {
        let kind = if resource.kind == "ext_resource" { "Ext" } else { "Sub" };
        let reference = format!("{kind}Resource({})", resource.attribute("id")?);
        if body.iter().any(|section| section.contains(&reference)) {
            body.insert(0, resource.to_string());
        }
    }
    let mut heading = all.iter().find(|section| section.kind == "gd_scene")?.clone();
    heading.attributes.retain(|(name, _)| *name != "load_steps");
    let level = text(&format!("{folder}/level.tscn"));
    Some(format!("{heading}\n[ext_resource type=\"PackedScene\" path={level} id=\"level\"]\n\n{}", body.join("\n")))
}
