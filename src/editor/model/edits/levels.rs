//! A Godot level as nodes. One object shows all of it, less the parts that have their own, so what is added in Godot
//! later shows too.

use std::sync::Arc;

use super::imports::{add_import, stem};
use crate::editor::model::workspace::Workspace;
use crate::import::Model;
use crate::scene::{Kind, Node, Object, Shape};

const MOST_PARTS: usize = 2000;
const DEEPEST: usize = 32;
/// So that a portal which the level blocks is not blocked by where the player starts.
const MOVING_LAYER: &str = "moving";

#[derive(Clone, Copy, PartialEq)]
pub enum LayersFrom {
    Nothing,
    Groups,
    Collision,
}

#[derive(Clone, Copy)]
pub struct LevelChoice {
    pub is_ground: bool,
    pub is_split: bool,
    pub layers: LayersFrom,
}

impl Default for LevelChoice {
    fn default() -> Self {
        Self { is_ground: true, is_split: true, layers: LayersFrom::Nothing }
    }
}

/// For each node: how many at or below it draw something.
fn drawn_below(model: &Model) -> Vec<usize> {
    let mut counts = vec![0; model.nodes.len()];
    for part in &model.parts {
        counts[part.node] = 1;
    }
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            counts[parent] += counts[index];
        }
    }
    counts
}

/// For each node that is worth an object: how deep that lies. A thing that moves is one, and so is a lone mesh with
/// all that holds it.
fn depths(model: &Model, drawn: &[usize]) -> Vec<Option<usize>> {
    let mut depths = Vec::<Option<usize>>::new();
    for (index, node) in model.nodes.iter().enumerate() {
        let Some(parent) = node.parent else {
            depths.push(Some(0));
            continue;
        };
        let is_divided = parent == 0 || (drawn[parent] > 1 && !model.nodes[parent].moves);
        depths.push(depths[parent].filter(|_| is_divided && drawn[index] > 0).map(|depth| depth + 1));
    }
    let fits = |deepest: &usize| depths.iter().flatten().filter(|depth| *depth <= deepest).count() <= MOST_PARTS;
    let deepest = (0..=DEEPEST).rfind(fits);
    depths.into_iter().map(|depth| depth.filter(|&depth| Some(depth) <= deepest)).collect()
}

fn layer_of(model: &Model, node: usize, is_undivided: bool, from: LayersFrom) -> Option<String> {
    let family = model.nodes_of(Some(&model.nodes[node].name)).ok()?;
    let tags = &model.level.as_ref()?.tags[if is_undivided { family } else { node..node + 1 }];
    let named = tags.iter().find_map(|tags| match from {
        LayersFrom::Nothing => None,
        LayersFrom::Groups => tags.groups.first().cloned(),
        LayersFrom::Collision => tags.collision_layers.first().cloned(),
    });
    if model.nodes[node].moves { Some(MOVING_LAYER.to_owned()) } else { named }
}

fn object(file: &str, part: Option<String>, ground: bool) -> Kind {
    Kind::Object(Object { ground, ..Object::new(Shape::Mesh { file: file.to_owned(), part }) })
}

/// The children of the level's own object.
fn parts(model: &Model, file: &str, choice: LevelChoice) -> Vec<Arc<Node>> {
    let depths = depths(model, &drawn_below(model));
    let mut children = vec![Vec::new(); model.nodes.len()];
    for (index, source) in model.nodes.iter().enumerate().rev() {
        let Some(parent) = source.parent.filter(|_| depths[index].is_some()) else { continue };
        let below = std::mem::take(&mut children[index]);
        let name = source.name.rsplit('/').next().unwrap_or_default();
        let kind = object(file, Some(source.name.clone()), choice.is_ground && !source.moves);
        let layer = layer_of(model, index, below.is_empty(), choice.layers);
        children[parent].push(Arc::new(Node {
            layer,
            children: below.into_iter().rev().collect(),
            ..Node::with(name, kind)
        }));
    }
    children.into_iter().next().unwrap_or_default().into_iter().rev().collect()
}

pub fn import_level(workspace: &mut Workspace, file: &str, model: &Model, choice: LevelChoice) {
    let children = if choice.is_split { parts(model, file, choice) } else { Vec::new() };
    let node = Node { children: children.into(), ..Node::with(stem(file), object(file, None, choice.is_ground)) };
    add_import(workspace, node, choice.is_ground);
}
