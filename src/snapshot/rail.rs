//! Facts about hiding along the whole of a camera's rail.

use std::collections::BTreeMap;

use super::compare::names;
use crate::State;
use crate::world::{Rig, World};

/// In seconds.
const SAME_TIME: f64 = 0.005;

/// For each visible portal, when each of its states begins.
pub type Rail = BTreeMap<String, Vec<(f64, State)>>;

pub fn of(world: &World, rig: &Rig) -> Rail {
    let changes = world.space().changes(rig);
    let visible =
        world.portals.iter().enumerate().filter(|(_, portal)| rig.rail.is_some() && world.nodes[portal.node].visible);
    visible
        .map(|(index, portal)| {
            let own = changes.iter().filter(|change| change.portal == index);
            let later = own.map(|change| ((change.time * 1e3).round() / 1e3, change.to));
            let states = [(0.0, world.space().state(portal, rig.position(0.0)))].into_iter().chain(later);
            (world.name(portal.node).to_owned(), states.collect())
        })
        .collect()
}

/// The first place where each portal's states part. One that came or went is named by the facts of the moment.
pub fn changes(new: &Rail, old: &Rail) -> Vec<String> {
    let change = |name: &String| {
        let (new, old) = (new.get(name)?, old.get(name)?);
        let is_same =
            |(new, old): &(&(f64, State), &(f64, State))| new.1 == old.1 && (new.0 - old.0).abs() <= SAME_TIME;
        let shared = new.iter().zip(old).take_while(is_same).count();
        let time = [new, old].into_iter().filter_map(|states| Some(states.get(shared)?.0)).reduce(f64::min)?;
        let [now, before] = [new, old].map(|states| {
            let current = states.get(shared).filter(|state| state.0 <= time + SAME_TIME);
            current.or(states[..shared].last()).map_or("absent".to_owned(), |state| state.1.to_string())
        });
        let [count, old_count] = [new, old].map(|states| states.len().saturating_sub(1));
        Some(format!(
            "portal {name}: {now} at {time:.3} s on the rail, was {before} ({count} changes, was {old_count})"
        ))
    };
    names(new, old).into_iter().filter_map(change).collect()
}
