//! Which tiles a view needs: finer near the eye, and none where there are no marks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, I64Vec2, Vec3Swizzles};

use super::sources::{Part, Sources};
use super::tiles::{Layer, Tile, TileId, Tiles, strength};
use crate::geometry::Bounds;
use crate::render::frame::View;

/// Up to this many giant marks may lie over each other in tiles of full detail.
const FEW_GIANTS: f64 = 2.0;

/// A tile, and those of its layers that are in view.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub id: TileId,
    first: usize,
    last: usize,
}

impl Leaf {
    pub fn layers(self) -> RangeInclusive<usize> {
        self.first..=self.last
    }
}

#[derive(Clone, Copy)]
pub enum Branch {
    Empty,
    /// The place of the first of four children.
    Split(usize),
    Leaf(Leaf),
}

pub struct Quadtree<'a> {
    pub corner: DVec2,
    pub side: f64,
    /// The first four are the root's children.
    pub branches: Vec<Branch>,
    pub leaves: Vec<Leaf>,
    /// Around all that may change.
    pub bounds: Bounds,
    view: &'a View,
    /// How many pixels a texel may span.
    coarseness: f64,
}

impl<'a> Quadtree<'a> {
    /// Views share tiles, so `sources` must be all those of the room, and not only those in view.
    pub fn new(view: &'a View, sources: &Arc<Sources>, coarseness: f64, tiles: &mut Tiles) -> Option<Self> {
        let (branches, leaves) = (vec![Branch::Empty; 4], Vec::new());
        let mut tree =
            Self { corner: DVec2::ZERO, side: 0.0, branches, leaves, bounds: Bounds::EMPTY, view, coarseness };
        let shows = |part: &&Part| {
            view.frustum.meets(part.bounds.grown(0.1)) && strength(part.width, tree.texel_for(part.bounds) / 2.0) > 0.0
        };
        let all = sources.parts().filter(shows).map(|part| part.bounds).reduce(Bounds::union)?.grown(0.1);
        let first =
            TileId { room: view.room?, level: TileId::level_for(all.size().xz().max_element()), place: I64Vec2::ZERO };
        let first = TileId { place: (all.min.xz() / first.side()).floor().as_i64vec2(), ..first };
        (tree.corner, tree.side) = (first.corner(), 2.0 * first.side());
        let root = |index: i64| TileId { place: first.place + I64Vec2::new(index & 1, index >> 1), ..first };
        let (mut level, mut ends) = (Vec::from_iter((0..4).map(|index| (root(index), sources.clone()))), Vec::new());
        while !level.is_empty() {
            tiles.pick(&level);
            level = tree.split(&level, tiles, &mut ends);
        }
        tiles.layer(ends.iter().map(|&(_, id)| id));
        for (branch, id) in ends {
            tree.add_leaf(branch, id, &tiles.known[&id].layers);
        }
        (!tree.leaves.is_empty()).then_some(tree)
    }

    /// The widest that may do. Ground that is seen at a slant needs fewer.
    fn texel_for(&self, bounds: Bounds) -> f64 {
        let eye = self.view.world_from_view.translation;
        let distance = bounds.distance_to(eye).max(1e-3);
        let depth = self.view.nearest_depth(bounds).max(0.6 * distance);
        let steepness = match self.view.lens.is_orthographic() {
            true => self.view.world_from_view.matrix3.z_axis.y.abs(),
            false => (eye.y - bounds.min.y).abs().max((eye.y - bounds.max.y).abs()) / distance,
        };
        self.coarseness * self.view.pixel_size(depth) * steepness.clamp(0.1, 1.0).powf(-0.3)
    }

    /// `level` has the tiles of the last branches. Gives the next level, and adds those that are fine enough to `ends`.
    fn split(
        &mut self,
        level: &[(TileId, Arc<Sources>)],
        tiles: &Tiles,
        ends: &mut Vec<(usize, TileId)>,
    ) -> Vec<(TileId, Arc<Sources>)> {
        let mut next = Vec::new();
        for (branch, &(id, _)) in (self.branches.len() - level.len()..).zip(level) {
            let Tile { ref sources, low, high, width, giants, .. } = tiles.known[&id];
            let bounds = id.column(low, high);
            if width == 0.0 || !self.view.frustum.meets(bounds.grown(0.1)) {
                continue;
            }
            if id.level > 0 && id.texel() > self.texel_for(bounds) * (giants / FEW_GIANTS).max(1.0).sqrt() {
                self.branches[branch] = Branch::Split(self.branches.len());
                self.branches.extend([Branch::Empty; 4]);
                next.extend(id.children().map(|child| (child, sources.clone())));
            } else if strength(width, id.texel()) > 0.0 {
                ends.push((branch, id));
            }
        }
        next
    }

    fn add_leaf(&mut self, branch: usize, id: TileId, layers: &[Layer]) {
        let moved = |layer: &Layer| {
            id.column(layer.low - f64::from(layer.extremes.y), layer.high + f64::from(layer.extremes.x))
        };
        let is_seen = |layer: &Layer| self.view.frustum.meets(moved(layer));
        let Some((first, last)) = layers.iter().position(is_seen).zip(layers.iter().rposition(is_seen)) else { return };
        let leaf = Leaf { id, first, last };
        self.bounds = layers[leaf.layers()].iter().map(moved).fold(self.bounds, Bounds::union);
        self.leaves.push(leaf);
        self.branches[branch] = Branch::Leaf(leaf);
    }
}
