//! What can be cast against in each room.

use std::collections::HashMap;
use std::sync::Arc;

use super::nodes::{NodeId, Placed, RoomId};
use super::objects::Piece;
use super::solids::Solids;
use crate::geometry::cast::Solid;

/// A node, and a place in the world's pieces unless it is a window.
pub type Owner = (NodeId, Option<usize>);

#[derive(Default)]
pub struct Room {
    /// The visible pieces, and then the windows.
    pub solids: Solids,
    /// One for each of `solids`.
    pub owners: Vec<Owner>,
    /// The visible ground.
    pub ground: Arc<Solids>,
    /// For each of `ground`, its place in the world's pieces.
    ground_pieces: Vec<usize>,
    ground_by_layers: HashMap<Vec<String>, Arc<Solids>>,
}

/// `count` of them. What has not changed keeps its search structures.
pub fn fill_rooms<'a>(
    count: usize,
    nodes: &[Placed],
    pieces: &'a [Piece],
    windows: impl Iterator<Item = (NodeId, &'a Solid)>,
    old: Vec<Room>,
) -> Vec<Room> {
    let mut rooms = Vec::from_iter((0..count).map(|_| (Room::default(), Vec::new())));
    let of_pieces = pieces.iter().enumerate().map(|(index, piece)| ((piece.node, Some(index)), &piece.solid));
    for (owner @ (node, piece), solid) in of_pieces.chain(windows.map(|(node, window)| ((node, None), window))) {
        let Placed { room, visible: true, .. } = nodes[node] else { continue };
        let (room, solids) = &mut rooms[room];
        room.owners.push(owner);
        room.ground_pieces.extend(piece.filter(|&piece| pieces[piece].ground));
        solids.push(solid.clone());
    }
    let mut old = old.into_iter();
    let fill = |(room, all): (Room, Vec<Solid>)| {
        let old = old.next().unwrap_or_default();
        let ground = Vec::from_iter(room.ground_pieces.iter().map(|&piece| pieces[piece].solid.clone()));
        Room {
            solids: if old.solids.list == all { old.solids } else { Solids::new(all) },
            ground: if old.ground.list == ground { old.ground } else { Arc::new(Solids::new(ground)) },
            ..room
        }
    };
    rooms.into_iter().map(fill).collect()
}

/// Takes in the new places of some pieces and windows. True if ground is among those that moved.
pub fn refresh_rooms(rooms: &mut [Room], nodes: &[Placed], moved: Vec<(Owner, Solid)>) -> bool {
    let mut changes: HashMap<RoomId, [Vec<(usize, Solid)>; 2]> = HashMap::new();
    for (owner @ (node, piece), solid) in moved.into_iter().filter(|((node, _), _)| nodes[*node].visible) {
        let room = &rooms[nodes[node].room];
        let order = |&(node, piece): &Owner| (piece.is_none(), node, piece);
        let place = room.owners.partition_point(|other| order(other) < order(&owner));
        if room.solids.list[place] != solid {
            let [all, ground] = changes.entry(nodes[node].room).or_default();
            let in_ground = piece.and_then(|piece| room.ground_pieces.binary_search(&piece).ok());
            ground.extend(in_ground.map(|place| (place, solid.clone())));
            all.push((place, solid));
        }
    }
    let mut has_ground_moved = false;
    for (room, [all, ground]) in changes {
        let room = &mut rooms[room];
        room.solids.replace(all);
        if !ground.is_empty() {
            room.ground = Arc::new(room.ground.replaced(ground));
            room.ground_by_layers.clear();
            has_ground_moved = true;
        }
    }
    has_ground_moved
}

impl Room {
    /// Its ground, or that on one of `layers`.
    pub fn ground_on(&mut self, layers: Option<&[String]>, nodes: &[Placed], pieces: &[Piece]) -> Arc<Solids> {
        let Some(layers) = layers else { return self.ground.clone() };
        let gather = || {
            let all = self.ground_pieces.iter().map(|&piece| &pieces[piece]);
            let wanted = all.filter(|piece| layers.iter().any(|layer| **layer == *nodes[piece.node].layer));
            Arc::new(Solids::new(wanted.map(|piece| piece.solid.clone()).collect()))
        };
        self.ground_by_layers.entry(layers.to_vec()).or_insert_with(gather).clone()
    }
}
