//! Follows an edit by placing again only the nodes that it touched.

use std::mem::discriminant;

use super::ground::{NodeId, Owner, Piece, RoomId, refresh_rooms};
use super::portals;
use super::state::{Edit, World};
use crate::geometry::cast::Solid;
use crate::geometry::{Bounds, Mesh};
use crate::import::Library;
use crate::scene::{Culprit, Kind, Node, Problem, Scene, Severity};

/// Whether all that the world keeps lists of is the same: what children inherit, what is named, and what is ground.
fn is_listed_alike(old: &Node, new: &Node) -> bool {
    let files = |node: &Node| Vec::from_iter(node.kind.clone().references_mut().files.into_iter().map(std::mem::take));
    let kinds_agree = match (&old.kind, &new.kind) {
        (old, new) if old == new => true,
        (Kind::Portal(a), Kind::Portal(b)) => (&a.link, &a.hides) == (&b.link, &b.hides) && files(old) == files(new),
        (Kind::Object(a), Kind::Object(b)) => {
            (a.ground, a.shape.level()) == (b.ground, b.shape.level())
                && discriminant(&a.shape) == discriminant(&b.shape)
                && files(old) == files(new)
        }
        (Kind::Group | Kind::Object(_) | Kind::Portal(_), _) => false,
        (Kind::Trail(_) | Kind::Track(_) | Kind::Hole(_) | Kind::Camera(_), _) => true,
    };
    kinds_agree
        && (&old.layer, &old.style, old.visible, old.locked) == (&new.layer, &new.style, new.visible, new.locked)
}

impl World {
    /// `None` if the edit is not of that kind, or if it may make or mend a problem. The world must then be rebuilt.
    pub(super) fn patch(&mut self, scene: &Scene, library: &Library) -> Option<()> {
        let is_of_nodes_alone = !scene.settings_differ_from(&self.scene);
        let stale = self.take_edits(scene)?;
        let marked = Vec::from_iter(stale.iter().copied().filter(|&id| self.nodes[id].node.kind.cuts_ground()));
        let shows_nothing = |&id: &NodeId| matches!(self.nodes[id].node.kind, Kind::Group | Kind::Camera(_));
        let is_of_marks_alone = marked.len() + stale.iter().filter(|id| shows_nothing(id)).count() == stale.len();
        let reach_before = (is_of_nodes_alone && is_of_marks_alone).then(|| self.reach_of(&marked));
        let may_be_mended = |problem: &Problem| match &problem.culprit {
            Culprit::Node(name) => self.id(name).is_none_or(|id| {
                stale.binary_search(&id).is_ok() || !matches!(self.nodes[id].node.kind, Kind::Object(_))
            }),
            Culprit::Scene | Culprit::Style(_) | Culprit::Prefab(_) | Culprit::Medium(_) => true,
        };
        let mut errors = self.build_problems.iter().filter(|problem| problem.severity == Severity::Error);
        if errors.any(may_be_mended) {
            return None;
        }
        let (problems, mut moved) = (self.build_problems.len(), Vec::new());
        for &id in &stale {
            self.place_again(id, &mut moved, library)?;
        }
        let has_ground_changed = refresh_rooms(&mut self.rooms, &self.nodes, moved);
        let follows_ground =
            |id: &NodeId| self.nodes[*id].node.kind.medium().is_some_and(|name| self.scene.follows_ground(name));
        let followers =
            self.holes.iter().map(|hole| hole.node).take_while(|_| has_ground_changed).filter(follows_ground);
        for id in Vec::from_iter(followers.chain(stale.iter().copied())) {
            let Kind::Hole(hole) = &self.nodes[id].node.clone().kind else { continue };
            let index = self.holes.binary_search_by_key(&id, |hole| hole.node).ok()?;
            self.holes[index] = self.place_hole(id, hole, library)?;
        }
        if has_ground_changed {
            let paths = self.trails.iter().map(|trail| trail.node).chain(self.tracks.iter().map(|track| track.node));
            self.refresh_paths(&Vec::from_iter(paths), library)?;
        } else {
            self.refresh_paths(&stale, library)?;
        }
        let reach = reach_before.map(|before| [before, self.reach_of(&marked)].concat());
        self.last_edit = (!has_ground_changed).then_some(Edit { since: self.revision, marked, reach });
        (self.build_problems.len() == problems).then_some(())
    }

    /// Gives pieces other meshes, and leaves the prints where they are. No update can follow.
    pub fn with_meshes(mut self, meshes: impl IntoIterator<Item = (usize, Mesh)>) -> Self {
        let mut moved = Vec::new();
        for (place, mesh) in meshes {
            let Piece { node, solid, .. } = &mut self.pieces[place];
            *solid = Solid::new(mesh.into(), solid.world_from_mesh).with_surface(solid.surface);
            moved.push(((*node, Some(place)), solid.clone()));
        }
        refresh_rooms(&mut self.rooms, &self.nodes, moved);
        self
    }

    fn reach_of(&self, nodes: &[NodeId]) -> Vec<(RoomId, Bounds)> {
        let around =
            |id: NodeId| self.marks_of(id).map(|marks| marks.bounds).fold(self.nodes[id].bounds, Bounds::union);
        nodes.iter().map(|&id| (self.nodes[id].room, around(id))).collect()
    }

    /// Gives the nodes that must be placed again, in order.
    fn take_edits(&mut self, scene: &Scene) -> Option<Vec<NodeId>> {
        let edited = scene.edited_since(&self.scene).filter(|_| scene.prefabs == self.scene.prefabs)?;
        let mut stale = Vec::new();
        for node in edited {
            let placed = &mut self.nodes[*self.ids.get(&node.name)?];
            let old = std::mem::replace(&mut placed.node, node.clone());
            if !is_listed_alike(&old, node) {
                return None;
            }
            if (old.position, old.rotation, old.scale) != (node.position, node.rotation, node.scale) {
                stale.extend(placed.family.clone());
            } else if old.kind != node.kind {
                stale.push(placed.family.start);
            }
        }
        if scene.media != self.scene.media {
            stale.extend((0..self.nodes.len()).filter(|&id| self.nodes[id].node.kind.medium().is_some()));
        }
        stale.sort_unstable();
        stale.dedup();
        self.scene = scene.clone();
        Some(stale)
    }

    fn place_again(&mut self, id: NodeId, moved: &mut Vec<(Owner, Solid)>, library: &Library) -> Option<()> {
        self.place_frame(id);
        match &self.nodes[id].node.clone().kind {
            Kind::Object(object) => {
                let (pieces, places) = (self.place_object(id, object, library), self.nodes[id].pieces.clone());
                let triangles = |piece: &Piece| piece.solid.mesh.triangle_count();
                if !pieces.iter().map(triangles).eq(self.pieces[places.clone()].iter().map(triangles)) {
                    return None;
                }
                for (place, piece) in places.zip(pieces) {
                    moved.push(((id, Some(place)), piece.solid.clone()));
                    self.pieces_revision = piece.revision;
                    self.pieces[place] = piece;
                }
            }
            Kind::Portal(portal) => {
                let (window, index) = (self.place_window(id, portal, library), self.portal_index(id)?);
                let placed = &mut self.portals[index];
                (placed.portal, placed.window) = (portal.clone(), window);
                placed.frame = portals::rigid_frame(&self.nodes[id].world_from_node);
                moved.push(((id, None), placed.window.clone()));
            }
            Kind::Group | Kind::Trail(_) | Kind::Track(_) | Kind::Hole(_) | Kind::Camera(_) => {}
        }
        Some(())
    }
}
