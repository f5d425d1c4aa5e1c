//! One primitive's triangles and vertices, however they are stored.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::accessor::Values;
use super::compression::Draco;
use super::json::index;
use super::source::Source;
use crate::import::{Result, refuse};
use crate::scene::limits;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// Accessors that have been read, since many primitives may share one.
#[derive(Default)]
pub struct AccessorCache {
    values: HashMap<usize, Rc<Values>>,
    numbers: usize,
}

impl AccessorCache {
    /// Past this it starts again, so that a file whose primitives share nothing is not held twice.
    const MOST_NUMBERS: usize = 1 << 26;

    fn get(&mut self, source: &Source, accessor: usize) -> Result<Rc<Values>> {
        if !self.values.contains_key(&accessor) {
            let values = source.values(accessor, limits::MESH_VERTICES)?;
            if self.numbers > Self::MOST_NUMBERS {
                *self = Self::default();
            }
            self.numbers += values.numbers.len();
            self.values.insert(accessor, Rc::new(values));
        }
        Ok(self.values[&accessor].clone())
    }
}

/// A primitive with only the vertices that its triangles use. It may be one of many on a large vertex buffer.
pub struct Primitive<'a> {
    source: &'a Source,
    pub json: &'a Value,
    draco: Option<Draco>,
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's place in the file's attributes.
    used: Vec<u32>,
}

pub fn has_triangles(primitive: &Value) -> bool {
    matches!(index(&primitive["mode"]).unwrap_or(TRIANGLES), TRIANGLES | STRIP | FAN)
}

impl<'a> Primitive<'a> {
    /// Points and lines give no triangles.
    pub fn read(source: &'a Source, json: &'a Value) -> Result<Self> {
        let mut primitive = Self { source, json, draco: None, triangles: Vec::new(), used: Vec::new() };
        let Some(positions) = index(&json["attributes"]["POSITION"]).filter(|_| has_triangles(json)) else {
            return Ok(primitive);
        };
        let packed = index(&json["extensions"]["KHR_draco_mesh_compression"]["bufferView"]);
        let stored = index(&source.item("accessors", positions)?["count"]).unwrap_or(0);
        let declared = stored + source.count_of(&json["indices"]).unwrap_or(0);
        primitive.draco = packed.map(|view| Draco::decode(source.view(view)?, declared)).transpose()?;
        let count = primitive.draco.as_ref().map_or(stored, Draco::vertices);
        if count > limits::MESH_VERTICES {
            refuse!("accessor {positions} has {count} elements, and the limit is {}", limits::MESH_VERTICES);
        }
        let indices = match (&primitive.draco, index(&json["indices"])) {
            (Some(draco), _) => draco.indices(),
            (None, Some(accessor)) => source.vertex_indices(accessor)?,
            (None, None) => (0..count as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            refuse!("a face uses vertex {index}, but the mesh has only {count}");
        }
        let triples = indices.windows(3);
        primitive.triangles = match index(&json["mode"]).filter(|_| primitive.draco.is_none()) {
            Some(STRIP) => triples.enumerate().map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]]).collect(),
            Some(FAN) => triples.map(|v| [v[1], v[2], indices[0]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        };
        primitive.used = renumber(primitive.triangles.as_flattened_mut(), count);
        Ok(primitive)
    }

    pub fn attribute(&self, name: &str, cache: &mut AccessorCache) -> Result<Option<Values>> {
        let Some(accessor) = index(&self.json["attributes"][name]) else { return Ok(None) };
        let id = index(&self.json["extensions"]["KHR_draco_mesh_compression"]["attributes"][name]);
        let Some((draco, id)) = self.draco.as_ref().zip(id) else { return self.values(accessor, cache) };
        let kind = Values::described_by(self.source.item("accessors", accessor)?)?;
        let numbers = draco.numbers(id, kind.width)?.into_iter().map(|stored| kind.scaled(stored)).collect();
        Ok(self.own_part(&Values { numbers, ..kind }))
    }

    /// Any accessor with an element for each vertex, such as a morph target's. `None` if it has too few.
    pub fn values(&self, accessor: usize, cache: &mut AccessorCache) -> Result<Option<Values>> {
        Ok(self.own_part(&*cache.get(self.source, accessor)?))
    }

    fn own_part(&self, all: &Values) -> Option<Values> {
        let has_enough = self.used.last().is_none_or(|&last| (last as usize) < all.count());
        has_enough.then(|| all.picked(self.used.iter().map(|&vertex| vertex as usize)))
    }
}

/// Numbers the vertices in use from 0, in their order, and gives their old numbers.
pub fn renumber(indices: &mut [u32], count: usize) -> Vec<u32> {
    // A table of all vertices would cost a small primitive far more than it uses.
    if indices.len() < count {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        for index in indices {
            *index = used.partition_point(|other| other < index) as u32;
        }
        return used;
    }
    let mut places = vec![u32::MAX; count];
    for &index in &*indices {
        places[index as usize] = 0;
    }
    let used: Vec<u32> = (0..count as u32).filter(|&vertex| places[vertex as usize] == 0).collect();
    for (place, &vertex) in (0..).zip(&used) {
        places[vertex as usize] = place;
    }
    for index in indices {
        *index = places[*index as usize];
    }
    used
}
