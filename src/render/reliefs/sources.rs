//! Lists of marks, narrowed down from the whole world to one tile.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::geometry::Bounds;
use crate::render::frame::owner_number;
use crate::world::relief::{Mark, Marks};
use crate::world::{NodeId, World};

const SHELVES: usize = 16;

pub type Keys = [u64; SHELVES];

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

/// The parts of some of the nodes.
struct Shelf {
    parts: Vec<Part>,
    /// Equal for the same parts of the same sources.
    key: u64,
    /// Equal for the same marks, whichever lists they are from.
    key_of_marks: u64,
    bounds: Bounds,
    width: f32,
}

/// Each node's parts are on one shelf, so an edit leaves the others as they are, in every tile.
#[derive(Clone, Default)]
pub struct Sources {
    shelves: [Option<Arc<Shelf>>; SHELVES],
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

    fn shelf(&self) -> usize {
        self.source.node_key as usize % SHELVES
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

impl Shelf {
    /// `None` for no parts.
    fn of(parts: Vec<Part>) -> Option<Arc<Self>> {
        let key = key_of(parts.iter().map(|part| part.source_key));
        let mut shelf = Self { parts: Vec::new(), key, key_of_marks: 0, bounds: Bounds::EMPTY, width: 0.0 };
        for part in parts.iter().filter(|part| part.picked != 0) {
            shelf.key_of_marks = shelf.key_of_marks.wrapping_add(part.key);
            (shelf.bounds, shelf.width) = (shelf.bounds.union(part.bounds), shelf.width.max(part.width));
        }
        (!parts.is_empty()).then(|| Arc::new(Self { parts, ..shelf }))
    }

    /// Those that have marks. The others are kept only so that they are not looked into again.
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.picked != 0)
    }

    /// Only sources that `before` lacks are looked into.
    fn within(&self, column: Bounds, before: Option<&Arc<Self>>) -> Option<Arc<Self>> {
        let near = || self.parts().filter(|part| part.bounds.intersects(column));
        if before.is_some_and(|before| before.key == key_of(near().map(|part| part.source_key))) {
            return before.cloned();
        }
        let mut known = before.iter().flat_map(|before| &before.parts).peekable();
        let narrowed = |part: &Part| {
            while known.next_if(|old| old.source_key < part.source_key).is_some() {}
            known.next_if(|old| old.source_key == part.source_key).map_or_else(|| part.within(column), Part::clone)
        };
        Self::of(near().map(narrowed).collect())
    }
}

impl Sources {
    /// Takes out those of the nodes that are `gone`, and adds others.
    pub fn replace(&mut self, is_gone: impl Fn(NodeId) -> bool, others: Vec<Part>) {
        let mut come: [Vec<Part>; SHELVES] = Default::default();
        for part in others {
            come[part.shelf()].push(part);
        }
        for (shelf, mut parts) in self.shelves.iter_mut().zip(come) {
            let old = || shelf.iter().flat_map(|shelf| &shelf.parts);
            if !parts.is_empty() || old().any(|part| is_gone(part.node)) {
                parts.extend(old().filter(|part| !is_gone(part.node)).cloned());
                parts.sort_by_key(|part| part.source_key);
                *shelf = Shelf::of(parts);
            }
        }
    }

    /// One for each shelf. They are equal for the same parts of the same sources.
    pub fn keys(&self) -> Keys {
        self.shelves.each_ref().map(|shelf| shelf.as_ref().map_or(0, |shelf| shelf.key))
    }

    /// The shelves whose keys are not those.
    fn changed_from(&self, keys: Keys) -> impl Iterator<Item = usize> + use<> {
        let own = self.keys();
        (0..SHELVES).filter(move |&shelf| own[shelf] != keys[shelf])
    }

    /// How many parts [`Self::within`] has to scan.
    pub fn count_changed_from(&self, keys: Keys) -> usize {
        self.changed_from(keys).flat_map(|shelf| &self.shelves[shelf]).map(|shelf| shelf.parts.len()).sum()
    }

    /// The marks that reach into a column. `before` is what sources with those keys gave for it.
    pub fn within(&self, column: Bounds, before: &Self, keys: Keys) -> Self {
        let mut near = before.clone();
        for place in self.changed_from(keys) {
            let known = before.shelves[place].as_ref();
            near.shelves[place] = self.shelves[place].as_ref().and_then(|shelf| shelf.within(column, known));
        }
        near
    }

    fn shelves(&self) -> impl Iterator<Item = &Shelf> {
        self.shelves.iter().flatten().map(|shelf| &**shelf)
    }

    pub fn bounds(&self) -> Bounds {
        self.shelves().map(|shelf| shelf.bounds).collect()
    }

    /// Of the widest sole.
    pub fn width(&self) -> f32 {
        self.shelves().map(|shelf| shelf.width).fold(0.0, f32::max)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.shelves().flat_map(Shelf::parts)
    }

    pub fn marks(&self) -> impl Iterator<Item = (&Source, &Mark)> {
        self.parts().flat_map(|part| part.marks().map(|mark| (&*part.source, mark)))
    }

    /// The marks of the parts that it has and `other` lacks.
    pub fn marks_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Mark> {
        let parts = self.changed_from(other.keys()).flat_map(move |place| {
            let [own, theirs] =
                [self, other].map(|sources| sources.shelves[place].iter().flat_map(|shelf| shelf.parts()));
            let theirs: HashSet<u64> = theirs.map(|part| part.key).collect();
            own.filter(move |part| !theirs.contains(&part.key))
        });
        parts.flat_map(Part::marks)
    }

    /// Equal for the same marks, whichever lists they are from.
    pub fn key_of_marks(&self) -> u64 {
        self.shelves().fold(0, |sum, shelf| sum.wrapping_add(shelf.key_of_marks))
    }
}
