//! What a view should frame: what was built, and not the plain or the sky around it.

use super::ground::{NodeId, Piece};
use super::state::World;
use crate::geometry::Bounds;

/// A backdrop has a radius of more than this many metres, and this many times that of all else.
const SMALLEST_BACKDROP: f64 = 100.0;
const BACKDROP_RATIO: f64 = 3.0;
const SAMPLES: usize = 2000;

fn dwarfs(backdrop: Bounds, rest: Bounds) -> bool {
    !rest.is_empty() && backdrop.radius() > SMALLEST_BACKDROP.max(BACKDROP_RATIO * rest.radius())
}

/// Around most of the triangles, for a backdrop that is in one mesh with the rest.
fn busy_bounds(pieces: &[&Piece]) -> Bounds {
    let step = pieces.iter().map(|piece| piece.solid.mesh.triangle_count()).sum::<usize>() / SAMPLES + 1;
    let triangles =
        pieces.iter().flat_map(|piece| (0..piece.solid.mesh.triangle_count()).map(move |index| (piece, index)));
    let mut corners =
        Vec::from_iter(triangles.step_by(step).flat_map(|(piece, index)| piece.solid.corners(index as u32)));
    let outliers = corners.len() / 25;
    let mut bounds = Bounds::EMPTY;
    for axis in (0..3).filter(|_| outliers > 0) {
        corners.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        bounds.min[axis] = corners[outliers][axis];
        bounds.max[axis] = corners[corners.len() - 1 - outliers][axis];
    }
    bounds
}

impl World {
    /// Around the wanted nodes, less any backdrop.
    pub fn built_bounds(&self, is_wanted: impl Fn(NodeId) -> bool) -> Bounds {
        let others = (0..self.nodes.len()).filter(|&id| is_wanted(id) && self.nodes[id].pieces.is_empty());
        let others: Bounds = others.map(|id| self.nodes[id].bounds).collect();
        let mut pieces = Vec::from_iter(self.pieces.iter().filter(|piece| is_wanted(piece.node)));
        pieces.sort_by(|a, b| a.solid.bounds.radius().total_cmp(&b.solid.bounds.radius()));
        let mut built = others;
        let mut count = 0;
        for piece in &pieces {
            if dwarfs(piece.solid.bounds, built) {
                break;
            }
            built = built.union(piece.solid.bounds);
            count += 1;
        }
        let busy = busy_bounds(&pieces[..count]).union(others);
        if dwarfs(built, busy) { busy } else { built }
    }

    /// Of a node and what is below it in the same room.
    pub fn built_family_bounds(&self, id: NodeId) -> Bounds {
        let placed = &self.nodes[id];
        self.built_bounds(|other| placed.family.contains(&other) && self.nodes[other].room == placed.room)
    }

    /// Of all that shows in a room.
    pub fn built_room_bounds(&self, room: usize) -> Bounds {
        self.built_bounds(|id| self.nodes[id].visible && self.nodes[id].room == room)
    }
}
