//! What is kept of each piece from frame to frame.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;

use super::data::PieceData;
use super::textures::Textures;
use crate::geometry::Revision;
use crate::render::frame::{Frustum, Shot};
use crate::world::{NodeId, Piece, RoomId, World};

const INVISIBLE: u32 = u32::MAX;

/// All that culling reads of most pieces, small enough that tens of thousands stay in the cache.
pub struct Entry {
    /// Of a sphere around it.
    centre: Vec3,
    radius: f32,
    pub(super) resources: u32,
    node: u32,
    room: u32,
    pub is_ground: bool,
}

impl Entry {
    pub(super) fn new(world: &World, piece: &Piece, resources: u32) -> Self {
        let (bounds, placed) = (piece.solid.bounds, &world.nodes[piece.node]);
        let centre = bounds.centre().as_vec3();
        Self {
            centre,
            radius: ((bounds.radius() + centre.as_dvec3().distance(bounds.centre())) as f32).next_up(),
            resources,
            node: piece.node as u32,
            room: if placed.visible { placed.room as u32 } else { INVISIBLE },
            is_ground: piece.ground,
        }
    }

    pub fn node(&self) -> NodeId {
        self.node as NodeId
    }

    /// `None` for an invisible one.
    pub(super) fn room(&self) -> Option<RoomId> {
        (self.room != INVISIBLE).then_some(self.room as RoomId)
    }

    /// Even if a portal hides it.
    pub fn is_in(&self, room: RoomId) -> bool {
        self.room == room as u32
    }

    pub fn shows_in(&self, shot: &Shot, room: RoomId) -> bool {
        self.is_in(room) && !shot.hidden[self.node()]
    }

    /// The piece itself is read only where its sphere crosses a side.
    pub(super) fn meets(&self, frustum: &Frustum, piece: &Piece) -> bool {
        let (inside, radius) = (frustum.depth_of(self.centre.as_dvec3()), f64::from(self.radius));
        inside > radius || (inside >= -radius && frustum.meets(piece.solid.bounds))
    }
}

/// What tells whether a piece has changed.
pub struct Uploaded {
    pub revision: Revision,
    /// A hash of all that the shadow pass reads.
    pub shadow_key: u64,
}

impl Uploaded {
    pub fn new(Piece { solid, material, revision, .. }: &Piece, data: &PieceData) -> Self {
        let mut hasher = DefaultHasher::new();
        (solid.mesh.revision, solid.world_from_mesh.to_cols_array().map(f64::to_bits)).hash(&mut hasher);
        material.double_sided.hash(&mut hasher);
        // A cut-out is drawn by the code that paints it, which may read any of this.
        material.alpha_cutoff.map(|_| (bytemuck::bytes_of(data), Textures::color_key(material))).hash(&mut hasher);
        Self { revision: *revision, shadow_key: hasher.finish() }
    }
}
