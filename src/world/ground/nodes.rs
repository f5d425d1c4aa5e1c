//! A node in its place.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use crate::geometry::Bounds;
use crate::import::{Model, Part};
use crate::scene::Node;

/// A node's place in the world's list. It holds until the next update.
pub type NodeId = usize;
/// The top of the scene is room 0, and the contents of each portal are a room of their own.
pub type RoomId = usize;

pub struct Placed {
    pub node: Arc<Node>,
    pub parent: Option<NodeId>,
    /// This node and all below it.
    pub family: Range<NodeId>,
    pub world_from_node: DAffine3,
    pub layer: Arc<str>,
    /// False below an invisible node too.
    pub visible: bool,
    pub locked: bool,
    /// It is ground, or cuts it.
    pub is_of_ground: bool,
    /// The place among the scene's styles of the one that this node or an ancestor asks for.
    pub style: Option<usize>,
    pub room: RoomId,
    /// Around what the node itself draws.
    pub bounds: Bounds,
    pub pieces: Range<usize>,
    pub imported: Option<Imported>,
    /// Its file is missing or bad, and a box stands in for it.
    pub is_placeholder: bool,
}

/// The nodes of a model that an object shows. Its pieces are their parts, in order.
pub struct Imported {
    pub model: Arc<Model>,
    pub nodes: Range<usize>,
}

impl Imported {
    pub fn parts(&self) -> &[Part] {
        &self.model.parts[self.model.parts_in(self.nodes.clone())]
    }

    pub fn undrawn(&self) -> &[Part] {
        let start_of = |node: usize| self.model.undrawn.partition_point(|part| part.node < node);
        &self.model.undrawn[start_of(self.nodes.start)..start_of(self.nodes.end)]
    }
}
