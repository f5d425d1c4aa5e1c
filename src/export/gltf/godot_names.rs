//! Names that Godot would take for orders, though nobody meant them so.

use serde_json::Value;

use super::file::GltfFile;
use super::links::NODES;
use crate::import::hints::{Hint, without_hints};
use crate::world::World;

pub fn remove_hints(item: &mut Value) {
    if let Some(name) = item["name"].as_str() {
        item["name"] = without_hints(name).into();
    }
}

/// Every node but those in `hinted`.
pub fn remove_unmeant_hints(file: &mut GltfFile) {
    for (place, node) in file.lists.entry(NODES).or_default().iter_mut().enumerate() {
        if !file.hinted.contains(&place) {
            remove_hints(node);
        }
    }
}

/// The editor shows these where they start.
pub fn warnings(world: &World) -> impl Iterator<Item = String> {
    let exported = world.nodes.iter().filter(|placed| !placed.node.kind.is_reference());
    let models = exported.filter_map(|placed| Some((&placed.node.name, placed.imported.as_ref()?)));
    models.filter_map(|(object, imported)| {
        let nodes = &imported.model.nodes[imported.nodes.clone()];
        let body = &nodes.iter().find(|node| matches!(node.hint, Some(Hint::Rigid | Hint::Vehicle)))?.name;
        Some(format!("\"{object}\": Godot makes its model's \"{body}\" a body that falls, because of that name"))
    })
}
