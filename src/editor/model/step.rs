//! One entry of the history.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use crate::scene::{Node, Scene};

/// A named edit, with the scene on the other side of it.
#[derive(Clone)]
pub struct Step {
    pub name: String,
    /// The node that it changed, or how many.
    pub(super) subject: Option<String>,
    pub(super) scene: Scene,
    pub(super) asset_paths: OnceLock<BTreeSet<String>>,
}

impl Step {
    pub(super) fn new(name: String, scene: Scene) -> Self {
        Self { name, subject: None, scene, asset_paths: OnceLock::new() }
    }

    pub fn label(&self) -> String {
        match &self.subject {
            Some(subject) if self.name.ends_with(subject.as_str()) => self.name.clone(),
            Some(subject) => format!("{}: {subject}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn asset_paths(&self) -> &BTreeSet<String> {
        self.asset_paths.get_or_init(|| self.scene.asset_paths())
    }
}

/// The nodes that came or went, or else those whose own fields changed.
pub fn subject_of(before: &Scene, after: &Scene) -> Option<String> {
    if let Some([only]) = after.edited_since(before).as_deref() {
        return Some(only.name.clone());
    }
    let [old, new] = [before, after]
        .map(|scene| HashMap::<&str, &Arc<Node>>::from_iter(scene.walk().map(|node| (&*node.name, node))));
    let only_in = |one: &HashMap<&str, _>, other: &HashMap<&str, _>| {
        Vec::from_iter(one.keys().filter(|name| !other.contains_key(*name)).map(|name| (*name).to_owned()))
    };
    let own = |node: &Node| Node { children: Default::default(), ..node.clone() };
    let changed = || {
        let differs = |node: &&&Arc<Node>| !Arc::ptr_eq(node, old[&*node.name]) && own(node) != own(old[&*node.name]);
        Vec::from_iter(new.values().filter(differs).map(|node| node.name.clone()))
    };
    let came_or_went = [only_in(&new, &old), only_in(&old, &new)].into_iter().find(|names| !names.is_empty());
    match &came_or_went.unwrap_or_else(changed)[..] {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(format!("{} nodes", several.len())),
    }
}
