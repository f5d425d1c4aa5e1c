//! Squares of ground, and which marks each holds.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec2, DVec3, I64Vec2, USizeVec2, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::sources::{Keys, Part, Sources};
use crate::geometry::Bounds;
use crate::world::RoomId;
use crate::world::relief::{DEEPEST, Mark};

/// Along a side of a slot in the atlas. The outer ones repeat the neighbours', for filtering.
pub const TEXELS: u32 = 128;
pub const APRON: u32 = 2;
/// The texels along a side of a block, which has a list of its own splats. Matches `splat.wgsl`.
pub const BLOCK: u32 = 16;
pub const BLOCKS_IN_ROW: u32 = TEXELS / BLOCK;
/// In metres.
const FINEST_TEXEL: f64 = 0.0005;
/// A rim's shadow falls on ground up to about this far beyond its mark.
const SHADOW_REACH: f64 = 0.05;
/// In metres. Marks that lie over each other and this far apart are on two floors, even where a ramp joins those.
const HEADROOM: f64 = 0.5;
/// Along a side of a tile, for finding those.
const COLUMNS: usize = 16;
/// In metres. Wider marks reach so many tiles that those get coarser where such marks pile up.
const GIANT: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId {
    pub room: RoomId,
    pub level: i32,
    pub place: I64Vec2,
}

/// The marks of a tile that lie on one floor: a bridge is not the road below it.
#[derive(Clone)]
pub struct Layer {
    pub low: f64,
    pub high: f64,
    /// The highest rim and the deepest press.
    pub extremes: Vec2,
    /// Of its widest sole.
    pub width: f32,
    /// Set once it is in the atlas.
    pub slot: Option<u32>,
    /// A bit for each block that its slot lacks, row by row.
    pub stale: u64,
}

#[derive(Default)]
pub struct Tile {
    /// Those that touch it, and the keys of those that they were picked from.
    pub sources: Arc<Sources>,
    picked_from: Keys,
    /// The range of their heights, and their widest sole.
    pub low: f64,
    pub high: f64,
    pub width: f32,
    /// How many giant marks lie over a texel, on average.
    pub giants: f64,
    /// What its layers were made from.
    layered_for: Arc<Sources>,
    /// From the lowest up.
    pub layers: Vec<Layer>,
    /// The frame that last wanted it.
    pub used: u64,
}

/// Marks fade out as a texel grows to twice their width.
pub fn strength(width: f32, texel: f64) -> f32 {
    ((2.0 - texel as f32 / width) / 1.6).clamp(0.0, 1.0)
}

impl TileId {
    pub fn level_for(side: f64) -> i32 {
        (side / (FINEST_TEXEL * f64::from(TEXELS - 2 * APRON))).log2().ceil().clamp(0.0, 60.0) as i32
    }

    pub fn texel(self) -> f64 {
        FINEST_TEXEL * (1_u64 << self.level) as f64
    }

    pub fn side(self) -> f64 {
        self.texel() * f64::from(TEXELS - 2 * APRON)
    }

    pub fn corner(self) -> DVec2 {
        self.place.as_dvec2() * self.side()
    }

    /// That of its slot's first texel.
    pub fn outer_corner(self) -> DVec2 {
        self.corner() - self.texel() * f64::from(APRON)
    }

    /// A bit for each block that a mark within those bounds may change.
    pub fn blocks_under(self, bounds: Bounds) -> u64 {
        // A mark's quad grows by two texels each way, and a groove's mitres by more.
        let (margin, block) = (8.0 * self.texel(), self.texel() * f64::from(BLOCK));
        let place = |point: DVec2| (point - self.outer_corner()) / block;
        Self::blocks_between(place(bounds.min.xz() - margin).as_vec2(), place(bounds.max.xz() + margin).as_vec2())
    }

    /// Both corners are counted in blocks.
    pub fn blocks_between(min: Vec2, max: Vec2) -> u64 {
        let [first, end] = [min, max.ceil()].map(|corner| corner.as_uvec2().min(UVec2::splat(BLOCKS_IN_ROW)));
        let row = ((1_u64 << end.x) - 1) & !((1 << first.x) - 1);
        (first.y..end.y).fold(0, |blocks, y| blocks | row << (y * BLOCKS_IN_ROW))
    }

    pub fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|index| Self {
            level: self.level - 1,
            place: self.place * 2 + I64Vec2::new(index & 1, index >> 1),
            ..self
        })
    }

    /// With all that a mark may be felt across.
    pub fn column(self, low: f64, high: f64) -> Bounds {
        let margin = SHADOW_REACH + 4.0 * self.texel();
        let (min, max) = (self.corner() - margin, self.corner() + self.side() + margin);
        Bounds { min: DVec3::new(min.x, low, min.y), max: DVec3::new(max.x, high, max.y) }
    }
}

/// The highest mark so far in each column of a tile.
struct Skyline {
    id: TileId,
    tops: [[f64; COLUMNS]; COLUMNS],
}

impl Skyline {
    fn new(id: TileId) -> Self {
        Self { id, tops: [[f64::NAN; COLUMNS]; COLUMNS] }
    }

    /// Adds a mark. True if another lies well below it.
    fn stack(&mut self, bounds: Bounds) -> bool {
        let width = self.id.side() / COLUMNS as f64;
        let column =
            |point: DVec3| ((point.xz() - self.id.corner()) / width).as_usizevec2().min(USizeVec2::splat(COLUMNS - 1));
        let (first, last) = (column(bounds.min), column(bounds.max));
        let mut is_over_another = false;
        for top in self.tops[first.y..=last.y].iter_mut().flat_map(|row| &mut row[first.x..=last.x]) {
            is_over_another |= bounds.min.y - *top > HEADROOM + 2.0 * width;
            *top = top.max(bounds.max.y);
        }
        is_over_another
    }
}

/// From the lowest up. Their ranges do not overlap, so a mark that is between two is in both.
fn layers_of(id: TileId, near: &Sources) -> Vec<Layer> {
    let mut marks = Vec::from_iter(near.marks());
    marks.sort_unstable_by(|a, b| a.1.bounds.min.y.total_cmp(&b.1.bounds.min.y));
    let is_tall =
        marks.first().zip(marks.last()).is_some_and(|(low, high)| high.1.bounds.min.y - low.1.bounds.min.y > HEADROOM);
    // Nearer floors than this share a layer, since their marks are then too small to see.
    let gap = 0.04 * id.side();
    let deepening = if marks.len() > 1 { DEEPEST } else { 1.0 };
    let mut layers = Vec::<Layer>::new();
    let mut skyline = Skyline::new(id);
    for (source, mark) in marks {
        let recipe = &source.marks.imprint.recipe;
        let (low, high) = (mark.bounds.min.y, mark.bounds.max.y);
        let mut own = Layer {
            low,
            high,
            extremes: recipe.extremes(&mark.pose) * Vec2::new(1.0, deepening),
            width: recipe.width(mark.pose.scale),
            slot: None,
            stale: u64::MAX,
        };
        let is_over_another = is_tall && skyline.stack(mark.bounds);
        if let Some(lower) = layers.last_mut().filter(|lower| low - lower.high < gap) {
            own = Layer {
                high: high.max(lower.high),
                extremes: own.extremes.max(lower.extremes),
                width: own.width.max(lower.width),
                ..own
            };
            if !is_over_another {
                *lower = Layer { low: lower.low, ..own };
                continue;
            }
            lower.high = lower.high.min(low);
        }
        if is_tall {
            skyline = Skyline::new(id);
            skyline.stack(mark.bounds);
        }
        layers.push(own);
    }
    layers
}

fn giants_over(id: TileId, near: &Sources) -> f64 {
    let square = id.column(0.0, 0.0);
    let giants = near.parts().filter(|part| part.width > GIANT).flat_map(Part::marks);
    let covered =
        |mark: &Mark| (mark.bounds.max.min(square.max) - mark.bounds.min.max(square.min)).xz().max(DVec2::ZERO);
    giants.map(|mark| covered(mark).element_product()).sum::<f64>() / square.size().xz().element_product()
}

/// The fewest tiles for a thread, where there are that many parts to go through. A few take less time than waking one.
fn shared_from(parts: usize) -> usize {
    const FEW_PARTS: usize = 1000;
    if parts > FEW_PARTS { 1 } else { usize::MAX }
}

#[derive(Default)]
pub struct Tiles {
    pub known: HashMap<TileId, Tile>,
    pub free_slots: Vec<u32>,
    pub frame: u64,
}

impl Tile {
    /// `around` has all the sources that may touch it.
    fn pick(&mut self, id: TileId, around: &Sources) {
        let near = around.within(id.column(f64::MIN, f64::MAX), &self.sources, self.picked_from);
        self.picked_from = around.keys();
        if near.keys() != self.sources.keys() {
            (self.low, self.high, self.width) = (near.bounds().min.y, near.bounds().max.y, near.width());
            self.giants = if self.width > GIANT { giants_over(id, &near) } else { 0.0 };
            self.sources = Arc::new(near);
        }
    }

    /// Layers keep their places in the atlas while their heights stay, and only the blocks under changed marks go
    /// stale. Gives the slots that are no longer used.
    fn layer(&mut self, id: TileId) -> Vec<u32> {
        let (before, now) = (std::mem::replace(&mut self.layered_for, self.sources.clone()), &self.sources);
        let mut freed = Vec::new();
        if before.key_of_marks() == now.key_of_marks() {
            return freed;
        }
        let stale = if self.layers.is_empty() {
            u64::MAX
        } else {
            let changed = before.marks_not_in(now).chain(now.marks_not_in(&before));
            changed.fold(0, |blocks, mark| blocks | id.blocks_under(mark.bounds))
        };
        for old in std::mem::replace(&mut self.layers, layers_of(id, now)) {
            match self.layers.iter_mut().find(|new| (new.low, new.high, new.slot) == (old.low, old.high, None)) {
                Some(new) => (new.slot, new.stale) = (old.slot, old.stale | stale),
                None => freed.extend(old.slot),
            }
        }
        freed
    }
}

impl Tiles {
    /// Gives each tile its share of the sources that come with it. While those stay the same, this costs nothing.
    pub fn pick(&mut self, wanted: &[(TileId, Arc<Sources>)]) {
        let mut stale = Vec::new();
        for (id, around) in wanted {
            let tile = self.known.entry(*id).or_default();
            tile.used = self.frame;
            stale.extend((tile.picked_from != around.keys()).then(|| (*id, std::mem::take(tile), around)));
        }
        let least =
            shared_from(stale.iter().map(|(_, tile, around)| around.count_changed_from(tile.picked_from)).sum());
        stale.par_iter_mut().with_min_len(least).for_each(|(id, tile, around)| tile.pick(*id, around));
        self.known.extend(stale.into_iter().map(|(id, tile, _)| (id, tile)));
    }

    /// Brings the layers of picked tiles up to date.
    pub fn layer(&mut self, wanted: impl Iterator<Item = TileId>) {
        let mut stale = Vec::new();
        for id in wanted {
            let tile = self.known.entry(id).or_default();
            stale.extend((!Arc::ptr_eq(&tile.layered_for, &tile.sources)).then(|| (id, std::mem::take(tile))));
        }
        let least = shared_from(stale.iter().map(|(_, tile)| tile.sources.count_changed_from(Keys::default())).sum());
        let freed: Vec<u32> =
            stale.par_iter_mut().with_min_len(least).flat_map_iter(|(id, tile)| tile.layer(*id)).collect();
        self.free_slots.extend(freed);
        self.known.extend(stale);
    }

    /// Forgets those that were wanted longest ago, until `slots` are free and at most `kept` are left.
    pub fn evict(&mut self, slots: usize, kept: usize, wanted: &HashSet<(TileId, usize)>) {
        if self.free_slots.len() >= slots && self.known.len() <= 2 * kept {
            return;
        }
        let needed: HashSet<TileId> = wanted.iter().map(|(id, _)| *id).collect();
        let mut by_age: Vec<_> = self.known.iter().map(|(id, tile)| (tile.used, *id)).collect();
        by_age.sort_unstable_by_key(|(used, _)| *used);
        for (_, id) in by_age {
            if self.free_slots.len() >= slots && self.known.len() <= kept {
                break;
            }
            let layers = self.known.get_mut(&id).into_iter().flat_map(|tile| tile.layers.iter_mut().enumerate());
            let idle = layers.filter(|(layer, _)| !wanted.contains(&(id, *layer)));
            self.free_slots.extend(idle.filter_map(|(_, layer)| layer.slot.take()));
            if !needed.contains(&id) {
                self.known.remove(&id);
            }
        }
    }
}
