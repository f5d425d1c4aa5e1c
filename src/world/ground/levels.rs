//! The Godot levels of a scene. The game has each node once, so one object shows it: the one whose `part` is nearest
//! above it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::import::{self, Library, Model, Part};
use crate::scene::Scene;

const ROOT: &str = ".";

pub struct SharedLevel {
    pub model: import::Result<Arc<Model>>,
    /// The first object that shows some of it, which speaks for all.
    pub first: String,
    /// For each of the model's nodes, the nearest at or above it that an object names.
    holders: Vec<usize>,
}

/// By their files.
pub type Levels = HashMap<String, SharedLevel>;

pub fn levels_of(scene: &Scene, library: &Library) -> Levels {
    let mut named = HashMap::<&str, (&str, HashSet<&str>)>::new();
    for node in scene.walk() {
        if let Some((file, part)) = node.kind.level() {
            named.entry(file).or_insert((&node.name, HashSet::new())).1.insert(part.unwrap_or(ROOT));
        }
    }
    let shared = |(file, (first, parts)): (&str, (&str, HashSet<&str>))| {
        let model = library.get::<Model>(file);
        let mut holders = Vec::new();
        for (index, node) in model.iter().flat_map(|model| &model.nodes).enumerate() {
            let above = node.parent.filter(|_| !parts.contains(node.name.as_str()));
            holders.push(above.map_or(index, |parent| holders[parent]));
        }
        (file.to_owned(), SharedLevel { model, first: first.to_owned(), holders })
    };
    named.into_iter().map(shared).collect()
}

impl SharedLevel {
    /// What the object with that `part` shows.
    pub fn parts_of(&self, part: Option<&str>) -> import::Result<impl Iterator<Item = &Part>> {
        let model = self.model.as_ref().map_err(Clone::clone)?;
        let nodes = model.nodes_of(part)?;
        Ok(model.parts[model.parts_in(nodes.clone())].iter().filter(move |part| self.holders[part.node] == nodes.start))
    }
}
