//! What an export tells the add-on of the game's own levels, which it calls stages.

use super::tscn::{text, transform};
use crate::world::World;

/// For each level's path, where its root stands in the exported scene.
pub fn property(world: &World) -> Option<(&'static str, String)> {
    let entries = Vec::from_iter(world.godot_levels().into_iter().map(|(placed, level)| {
        format!("{}: {}", text(&level.resource), transform(placed.world_from_node * level.model_from_root()))
    }));
    (!entries.is_empty()).then(|| ("stages", format!("Dictionary[String, Transform3D]({{{}}})", entries.join(", "))))
}

/// The add-on cannot tell which of the game's nodes any other reference is.
pub fn warnings(world: &World) -> impl Iterator<Item = String> {
    let is_used = |id: usize| {
        let placed = &world.nodes[id];
        let mut portals = world.portals.iter();
        placed.style.is_some()
            || portals.any(|portal| {
                portal.hides.iter().any(|family| family.contains(&id))
                    || portal.portal.occluders.iter().any(|layer| **layer == *placed.layer)
            })
    };
    let is_unknown = |id: &usize| world.nodes[*id].node.kind.is_reference() && world.level_of(*id).is_none();
    (0..world.nodes.len()).filter(is_unknown).filter(move |&id| is_used(id)).map(|id| {
        let name = world.name(id);
        format!(
            "\"{name}\": portals and styles cannot find this reference in the game; refer to the .tscn that holds it"
        )
    })
}
