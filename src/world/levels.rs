//! What a world takes from its Godot levels besides their meshes, and what it has to say of them.

use std::sync::Arc;

use super::ground::{NodeId, Placed, SharedLevel};
use super::state::World;
use crate::import::godot::GodotLevel;
use crate::import::{ImportError, Library};
use crate::scene::{Culprit, Light, Problem, is_level, suggestion};

/// The most that the format allows.
const STRONGEST_SUN: f64 = 100.0;

impl World {
    /// The level that an object shows some of, once that has loaded.
    pub fn level_of(&self, id: NodeId) -> Option<&Arc<GodotLevel>> {
        self.levels.get(self.nodes[id].node.kind.level()?.0)?.model.as_ref().ok()?.level.as_ref()
    }

    /// Each with its first object, in the order of the file.
    pub fn godot_levels(&self) -> Vec<(&Placed, &Arc<GodotLevel>)> {
        let mut firsts = Vec::from_iter(self.levels.values().filter_map(|level| self.id(&level.first)));
        firsts.sort_unstable();
        firsts.into_iter().filter_map(|id| Some((&self.nodes[id], self.level_of(id)?))).collect()
    }

    /// Whether the copy of a level is missing, damaged or out of date.
    pub fn needs_refresh(&self) -> bool {
        let has_failed = |(file, level): (&String, &SharedLevel)| {
            is_level(file) && matches!(level.model, Err(ImportError::Failed(_)))
        };
        !self.stale_levels.is_empty() || self.levels.iter().any(has_failed)
    }

    pub fn has_reference(&self) -> bool {
        self.nodes.iter().any(|placed| placed.node.kind.is_reference())
    }

    /// The scene's, with the game's sun unless the scene has one of its own.
    pub(super) fn light_with_games_sun(&self) -> Light {
        let own = &self.scene.light;
        let lit = self.godot_levels().into_iter().find_map(|(placed, level)| Some((placed, level.sun?)));
        let Some((placed, sun)) = lit.filter(|_| own.has_default_sun()) else { return own.clone() };
        own.with_sun(
            placed.world_from_node.transform_vector3(sun.towards),
            sun.color,
            sun.strength.clamp(0.0, STRONGEST_SUN),
        )
    }

    /// A warning for each level whose copy is out of date.
    pub(super) fn find_stale_levels(&self, library: &Library) -> Vec<Problem> {
        let stale = |(placed, _): (&Placed, _)| {
            let (file, _) = placed.node.kind.level().filter(|(file, _)| is_level(file))?;
            let changed = library.freshness(file).ok()?.changed.clone()?;
            let message = format!("{changed} has changed since the copy of {file} was made; run `stencilfoot refresh`");
            Some(Culprit::Node(placed.node.name.clone()).warning(message))
        };
        self.godot_levels().into_iter().filter_map(stale).collect()
    }

    pub(super) fn part_warning(&self, id: NodeId) -> Option<String> {
        let (file, part) = self.nodes[id].node.kind.level()?;
        let level = &self.levels[file];
        let part = part?;
        let model = level.model.as_ref().ok()?;
        if model.nodes_of(Some(part)).is_err() {
            let hint = suggestion(part, model.nodes.iter().map(|node| node.name.as_str()));
            return Some(format!("the level has no node \"{part}\"{hint}"));
        }
        let has_moved = !self.placed(&level.first)?.world_from_node.abs_diff_eq(self.nodes[id].world_from_node, 1e-6);
        has_moved.then(|| {
            format!(
                "it has been moved away from \"{}\", and the game's own node stays; move that in Godot",
                level.first
            )
        })
    }
}
