//! Facts about objects: which there are, and where.

use std::collections::BTreeMap;

use glam::DVec3;

use super::compare::{SAME_PLACE, names, tidy};
use crate::world::World;

const MOST_NAMED: usize = 30;

/// The least and the greatest corner of each visible object.
pub type Objects = BTreeMap<String, (DVec3, DVec3)>;

pub fn of(world: &World) -> Objects {
    let seen =
        world.nodes.iter().filter(|placed| placed.visible && !placed.pieces.is_empty() && !placed.bounds.is_empty());
    seen.map(|placed| (placed.node.name.clone(), (tidy(placed.bounds.min), tidy(placed.bounds.max)))).collect()
}

pub fn changes(new: &Objects, old: &Objects) -> Vec<String> {
    let change = |name: &String| {
        let change = match (new.get(name), old.get(name)) {
            (Some(new), Some(old)) => match (new.0 - old.0, new.1 - old.1) {
                (low, high) if low.distance(high) > SAME_PLACE => "turned, resized or reshaped".to_owned(),
                (low, _) => (low.length() > SAME_PLACE).then(|| format!("moved by {:.3} m", low.length()))?,
            },
            (Some(_), None) => "new".to_owned(),
            (None, _) => "gone".to_owned(),
        };
        Some(format!("object {name}: {change}"))
    };
    let mut changes: Vec<_> = names(new, old).into_iter().filter_map(change).collect();
    if changes.len() > MOST_NAMED + 1 {
        let more = changes.drain(MOST_NAMED..).count();
        changes.push(format!("{more} more objects changed"));
    }
    changes
}
