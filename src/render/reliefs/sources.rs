//! Lists of marks, narrowed down from the whole world to one tile.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::geometry::Bounds;
use crate::render::frame::owner_number;
use crate::world::relief::{Mark, Marks};
use crate::world::{NodeId, World};

/// Marks as the renderer knows them.
pub struct Source {
    pub marks: Arc<Marks>,
    pub name: Box<str>,
    /// The node and its style, as `march.wgsl` takes them.
    pub owner: u32,
    /// Of its name and its owner.
    node_key: u64,
}

/// Some of a source's marks. It repeats what a scan reads of that, so that the scan stays in the cache.
#[derive(Clone)]
pub struct Part {
    pub source: Arc<Source>,
    pub node: NodeId,
    /// Of the source's widest sole.
    pub width: f32,
    /// The source's, which parts are sorted by.
    source_key: u64,
    /// A bit for each.
    picked: u128,
    pub bounds: Bounds,
    /// Equal for parts that give the same relief.
    key: u64,
}

#[derive(Clone, Default)]
pub struct Sources {
    parts: Vec<Part>,
    /// Equal for the same parts of the same sources.
    pub key: u64,
}

fn key_of(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(1, |key, part| (key.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The places of a number's ones, from the lowest up.
pub fn ones(bits: u128) -> impl Iterator<Item = usize> {
    let sets = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    sets.take_while(|bits| *bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

impl Part {
    /// With all of the marks.
    pub fn whole(world: &World, node: NodeId, marks: &Arc<Marks>) -> Self {
        let (owner, mut hasher) = (owner_number(world, node), DefaultHasher::new());
        (world.name(node), owner).hash(&mut hasher);
        let source = Source { marks: marks.clone(), name: world.name(node).into(), owner, node_key: hasher.finish() };
        let key = marks.key ^ source.node_key;
        let picked = u128::MAX >> (Marks::MOST - marks.list.len());
        Self { source: Arc::new(source), node, width: marks.width, source_key: key, picked, bounds: marks.bounds, key }
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        ones(self.picked).map(|place| &self.source.marks.list[place])
    }

    fn within(&self, column: Bounds) -> Self {
        let mut part = Self { picked: 0, bounds: Bounds::EMPTY, ..self.clone() };
        for (place, mark) in ones(self.picked).zip(self.marks()).filter(|(_, mark)| mark.bounds.intersects(column)) {
            part.picked |= 1 << place;
            part.bounds = part.bounds.union(mark.bounds);
        }
        Self { key: key_of(part.marks().map(|mark| mark.key)) ^ self.source.node_key, ..part }
    }
}

impl Sources {
    fn new(parts: Vec<Part>) -> Self {
        Self { key: key_of(parts.iter().map(|part| part.source_key)), parts }
    }

    /// Takes out those of the nodes that are `gone`, and adds others.
    pub fn replace(&mut self, is_gone: impl Fn(NodeId) -> bool, others: Vec<Part>) {
        let mut parts = std::mem::take(&mut self.parts);
        parts.retain(|part| !is_gone(part.node));
        parts.extend(others);
        parts.sort_by_key(|part| part.source_key);
        *self = Self::new(parts);
    }

    fn near(&self, column: Bounds) -> impl Iterator<Item = &Part> {
        self.parts().filter(move |part| part.bounds.intersects(column))
    }

    /// The key that [`Self::within`] would give.
    pub fn key_within(&self, column: Bounds) -> u64 {
        key_of(self.near(column).map(|part| part.source_key))
    }

    /// The marks that reach into a column. `before` is the last result for it, and only new sources are looked into.
    pub fn within(&self, column: Bounds, before: &Self) -> Self {
        let mut known = before.parts.iter().peekable();
        let narrowed = |part: &Part| {
            while known.next_if(|old| old.source_key < part.source_key).is_some() {}
            known.next_if(|old| old.source_key == part.source_key).map_or_else(|| part.within(column), Part::clone)
        };
        Self::new(self.near(column).map(narrowed).collect())
    }

    /// Those that have marks. The others are kept only so that they are not looked into again.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.picked != 0)
    }

    pub fn marks(&self) -> impl Iterator<Item = (&Source, &Mark)> {
        self.parts().flat_map(|part| part.marks().map(|mark| (&*part.source, mark)))
    }

    /// The marks of the parts that it has and `other` lacks.
    pub fn marks_not_in(&self, other: &Self) -> impl Iterator<Item = &Mark> {
        let theirs: HashSet<u64> = other.parts().map(|part| part.key).collect();
        self.parts().filter(move |part| !theirs.contains(&part.key)).flat_map(Part::marks)
    }

    /// Equal for the same marks, whichever lists they are from.
    pub fn key_of_marks(&self) -> u64 {
        self.parts().fold(1, |sum, part| sum.wrapping_add(part.key))
    }
}
