//! How each print and each length of groove leaves in an export.

use glam::DVec3;

use super::holes::Hole;
use super::options::{Holes, Options, Target};
use crate::geometry::Bounds;
use crate::scene::Kind;
use crate::world::relief::Mark;
use crate::world::{Form, NodeId, PlacedTrail, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Carved,
    Stencil,
    Decal,
    /// The Godot add-on draws it.
    Live,
}

#[derive(Clone, Copy)]
pub struct Ways<'a> {
    world: &'a World,
    options: Options,
    has_reference: bool,
}

impl<'a> Ways<'a> {
    pub fn new(world: &'a World, options: Options) -> Self {
        Self { world, options, has_reference: world.has_reference() }
    }

    fn choose(self, is_soft: bool, is_track: bool, is_on_reference: impl FnOnce() -> bool) -> Way {
        let on_top = if self.options.target == Target::Godot { Way::Live } else { Way::Decal };
        match self.options.holes {
            Holes::Carved => Way::Carved,
            Holes::Stencil if is_track => Way::Carved,
            Holes::Stencil => Way::Stencil,
            Holes::Decals => Way::Decal,
            Holes::Live => on_top,
            Holes::Auto if (is_soft && self.options.target != Target::Gltf) || is_on_reference() => on_top,
            Holes::Auto => Way::Carved,
        }
    }

    pub fn of_mark(self, node: NodeId, is_soft: bool, mark: &Mark) -> Way {
        let is_track = matches!(self.world.nodes[node].node.kind, Kind::Track(_));
        self.choose(is_soft, is_track, || self.reference_under(node, mark.bounds).is_some())
    }

    /// A mesh is no relief, so it cannot be live. It is carved where it can be, and else a decal.
    pub fn of_hole(self, hole: &Hole) -> Way {
        let is_on_reference = || self.reference_under(hole.node, hole.bounds()).is_some();
        let way = self.choose(hole.is_soft(), false, is_on_reference);
        let is_on_top = matches!(way, Way::Live | Way::Decal) && self.options.holes != Holes::Decals;
        match hole.cutter.form {
            Form::Classic(_) if is_on_top && is_on_reference() => Way::Decal,
            Form::Classic(_) if is_on_top => Way::Carved,
            _ => way,
        }
    }

    /// Whether a game's own soft prints are live.
    pub fn is_live(self) -> bool {
        self.choose(true, false, || false) == Way::Live
    }

    /// Whether the prints that a game adds to a trail are live, as its own are.
    pub fn stamps_live(self, trail: &PlacedTrail) -> bool {
        let is_mesh = trail.cutter(false).is_some_and(|cutter| matches!(cutter.form, Form::Classic(_)));
        self.choose(!trail.inputs.is_hard(false), false, || self.has_reference) == Way::Live && !is_mesh
    }

    /// A reference that is the top ground somewhere in a box, in the room of that node.
    pub fn reference_under(self, node: NodeId, bounds: Bounds) -> Option<NodeId> {
        if !self.has_reference {
            return None;
        }
        let world = self.world;
        let room = &world.rooms[world.nodes[node].room];
        let near = room.solids.near(|solid| solid.intersects(bounds)).filter_map(|(index, _)| room.owners[index].1);
        let ground = Vec::from_iter(near.map(|piece| &world.pieces[piece]).filter(|piece| piece.ground));
        let top_at = |point: DVec3| {
            let hits = ground.iter().filter_map(|piece| {
                Some((piece.node, piece.solid.cast_down(point.with_y(bounds.max.y), bounds.size().y)?.along))
            });
            hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node)
        };
        let corners = bounds.corners().into_iter().filter(|corner| corner.y == bounds.max.y);
        corners.chain([bounds.centre()]).filter_map(top_at).find(|&node| world.nodes[node].node.kind.is_reference())
    }
}
