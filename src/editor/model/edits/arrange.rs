//! Lines the selected nodes up, or spaces them evenly.

use glam::{DVec2, DVec3};

use crate::editor::model::workspace::Workspace;
use crate::scene::path::tidy;
use crate::world::{NodeId, World};

/// Of a node, along an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Low,
    Centre,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// With the node that was selected last, which stays.
    Align(Side),
    /// Between the outer two, which stay.
    Distribute(Side),
    EvenGaps,
}

impl Side {
    fn of(self, extent: DVec2) -> f64 {
        match self {
            Self::Low => extent.x,
            Self::Centre => extent.element_sum() / 2.0,
            Self::High => extent.y,
        }
    }
}

impl Arrangement {
    pub fn fewest_nodes(self) -> usize {
        if matches!(self, Self::Align(_)) { 2 } else { 3 }
    }
}

/// The least and the greatest place along an axis, of a node and all below it.
fn extent(world: &World, id: NodeId, axis: DVec3) -> DVec2 {
    let root = &world.nodes[id];
    let mut points = Vec::new();
    for placed in world.nodes[root.family.clone()].iter().filter(|placed| placed.room == root.room) {
        let window = world.portal_index(placed.family.start).map(|portal| &world.portals[portal].window);
        let solids = Vec::from_iter(world.pieces[placed.pieces.clone()].iter().map(|piece| &piece.solid).chain(window));
        if solids.is_empty() && !placed.bounds.is_empty() {
            points.extend(placed.bounds.corners());
        }
        for solid in solids {
            points.extend(solid.mesh.bounds.corners().map(|corner| solid.world_from_mesh.transform_point3(corner)));
        }
    }
    let places = points.iter().map(|point| DVec2::splat(point.dot(axis)));
    let whole = places.reduce(|a, b| DVec2::new(a.x.min(b.x), a.y.max(b.y)));
    whole.unwrap_or(DVec2::splat(root.world_from_node.translation.dot(axis)))
}

/// `axis` has length 1. Locked nodes stay, and may be lined up with.
pub fn arrange(workspace: &mut Workspace, axis: DVec3, arrangement: Arrangement) {
    let world = &workspace.world;
    let mut nodes = Vec::from_iter(workspace.selected_roots().into_iter().map(|id| (id, extent(world, id, axis))));
    let Some(active) = workspace.active().filter(|_| nodes.len() >= arrangement.fewest_nodes()) else { return };
    let order = if let Arrangement::Distribute(side) = arrangement { side } else { Side::Centre };
    nodes.sort_by(|a, b| order.of(a.1).total_cmp(&order.of(b.1)));
    let (first, last, steps) = (nodes[0].1, nodes[nodes.len() - 1].1, (nodes.len() - 1) as f64);
    let gap = (last.y - first.x - nodes.iter().map(|(_, extent)| extent.y - extent.x).sum::<f64>()) / steps;
    let (reference, mut next_low, mut shifts) = (extent(world, active, axis), first.x, Vec::new());
    for (number, (id, extent)) in (0_u32..).zip(nodes) {
        let shift = match arrangement {
            Arrangement::Align(side) => side.of(reference) - side.of(extent),
            Arrangement::Distribute(side) => side.of(first.lerp(last, f64::from(number) / steps)) - side.of(extent),
            Arrangement::EvenGaps => next_low - extent.x,
        };
        next_low += extent.y - extent.x + gap;
        let in_parent = world.world_from_parent(id).inverse().transform_vector3(axis * shift);
        shifts.extend((!world.nodes[id].locked).then_some((world.name(id), in_parent)));
    }
    let mut scene = workspace.scene().clone();
    scene.change_each(shifts, |node, shift| node.position = tidy(node.position + shift));
    let name = if matches!(arrangement, Arrangement::Align(_)) { "Align" } else { "Distribute" };
    workspace.edit(name, |edited| *edited = scene);
}
