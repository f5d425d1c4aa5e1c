//! The lists and the buffer of a glTF file. What is equal is written once.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::links::{ACCESSORS, IMAGES, VIEWS};
use crate::Error;
use crate::geometry::Revision;
use crate::import::gltf::json::index;
use crate::import::gltf::{Component, Values, glb};

/// What a view's bytes are for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Vertices,
    Indices,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Flavor {
    Text,
    #[default]
    Binary,
    /// Binary, for the Godot add-on: with collision, feet to stamp, and each node's name in its extras.
    Godot,
}

#[derive(Default)]
pub struct GltfFile {
    pub flavor: Flavor,
    origin: Option<String>,
    /// By JSON pointer.
    pub lists: BTreeMap<&'static str, Vec<Value>>,
    /// All but the lists.
    pub root: Value,
    /// The extensions in use.
    pub extensions: BTreeSet<String>,
    pub required: BTreeSet<String>,
    pub copyrights: Vec<String>,
    pub warnings: BTreeSet<String>,
    /// The image of each texture that is not from a glTF file.
    pub pictures: HashMap<Revision, Option<usize>>,
    /// The nodes whose names are meant as hints for Godot.
    pub hinted: HashSet<usize>,
    buffer: Vec<u8>,
    views: HashMap<(u64, String), (Range<usize>, usize)>,
    images: HashMap<usize, usize>,
    known: HashMap<String, usize>,
}

/// Adds what `into` lacks. False if the two disagree somewhere, where `into` then keeps its own.
pub fn merge(into: &mut Value, other: &Value) -> bool {
    match (&mut *into, other) {
        (_, Value::Null) => true,
        (Value::Null, _) => {
            *into = other.clone();
            true
        }
        (Value::Object(own), Value::Object(others)) => {
            others.iter().filter(|(name, other)| !merge(own.entry(*name).or_insert(Value::Null), other)).count() == 0
        }
        (own, _) => own == other,
    }
}

/// Takes out a member, and leaves the others in their order.
pub fn remove(item: &mut Value, name: &str) -> Option<Value> {
    item.as_object_mut()?.shift_remove(name)
}

pub fn remove_extension(item: &mut Value, name: &str) {
    let Some(extensions) = item.get_mut("extensions") else { return };
    remove(extensions, name);
    if *extensions == json!({}) {
        remove(item, "extensions");
    }
}

impl GltfFile {
    pub fn new(flavor: Flavor, origin: Option<String>) -> Self {
        Self { flavor, origin, ..Self::default() }
    }

    pub fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    pub fn item(&mut self, list: &'static str, index: usize) -> &mut Value {
        &mut self.lists.entry(list).or_default()[index]
    }

    /// Null where `place` names nothing.
    pub fn get(&self, list: &'static str, place: &Value) -> &Value {
        self.lists.get(list).zip(index(place)).and_then(|(items, place)| items.get(place)).unwrap_or(&Value::Null)
    }

    /// The bytes of the view that an accessor or an image names.
    pub fn bytes_of(&self, holder: &Value) -> Option<&[u8]> {
        let view = self.get(VIEWS, &holder["bufferView"]);
        self.buffer.get(index(&view["byteOffset"])?..)?.get(..index(&view["byteLength"])?)
    }

    pub fn read(&self, accessor: &Value) -> Option<Values> {
        let accessor = self.get(ACCESSORS, accessor);
        let stride = index(&self.get(VIEWS, &accessor["bufferView"])["byteStride"]);
        Values::decode(accessor, self.bytes_of(accessor)?, stride).ok()
    }

    /// The same item is listed once.
    pub fn shared(&mut self, list: &'static str, item: Value) -> usize {
        let key = format!("{list}{item}");
        let index = self.known.get(&key).copied().unwrap_or_else(|| self.push(list, item));
        *self.known.entry(key).or_insert(index)
    }

    pub fn extend(&mut self, item: &mut Value, extension: &str, value: Value) {
        item["extensions"][extension] = value;
        self.extensions.insert(extension.to_owned());
    }

    /// Equal bytes share a view where they have the same `purpose`. `view` has all but its place in the buffer.
    pub fn view(&mut self, bytes: &[u8], mut view: Value, purpose: &str) -> usize {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let key = (hasher.finish(), format!("{view}{purpose}"));
        if let Some((_, known)) = self.views.get(&key).filter(|(range, _)| self.buffer[range.clone()] == *bytes) {
            return *known;
        }
        let range = self.buffer.len()..self.buffer.len() + bytes.len();
        merge(&mut view, &json!({ "buffer": 0, "byteOffset": range.start, "byteLength": bytes.len() }));
        self.buffer.extend_from_slice(bytes);
        // Tables of metadata may hold numbers of 64 bits.
        self.buffer.resize(range.end.next_multiple_of(8), 0);
        let index = self.push(VIEWS, view);
        self.views.insert(key, (range, index));
        index
    }

    /// Gives an accessor its elements, which are `length` bytes each and follow each other with no gap.
    pub fn fill(&mut self, accessor: &mut Value, elements: &[u8], length: usize, usage: Usage) {
        let (stride, purpose) = (length.next_multiple_of(4), accessor.to_string());
        let view = match usage {
            Usage::Vertices if stride != length => {
                let padded =
                    elements.chunks(length).flat_map(|element| element.iter().chain(&[0; 3][..stride - length]));
                self.view(&Vec::from_iter(padded.copied()), json!({ "target": 34962, "byteStride": stride }), &purpose)
            }
            Usage::Vertices => self.view(elements, json!({ "target": 34962 }), &purpose),
            Usage::Indices => self.view(elements, json!({ "target": 34963 }), &purpose),
            Usage::Other => self.view(elements, json!({}), &purpose),
        };
        accessor["bufferView"] = view.into();
    }

    /// Floats, with their range. Whole numbers of 8 or 16 bits stay so if `is_whole`.
    pub fn values(&mut self, values: &Values, is_whole: bool, usage: Usage) -> usize {
        let (numbers, width) = (&values.numbers, values.width);
        let kind = match width {
            1 => "SCALAR".to_owned(),
            2..=4 => format!("VEC{width}"),
            _ => format!("MAT{}", width.isqrt()),
        };
        let component = if is_whole && values.component.size() < 4 && !values.is_normalized {
            values.component
        } else {
            Component::F32
        };
        let mut accessor = json!({ "componentType": component as u32, "count": values.count(), "type": kind });
        if component == Component::F32 {
            let extreme = |pick: fn(f32, f32) -> f32| -> Vec<f64> {
                (0..width)
                    .filter_map(|axis| numbers.iter().skip(axis).step_by(width).copied().reduce(pick))
                    .map(f64::from)
                    .collect()
            };
            (accessor["min"], accessor["max"]) = (extreme(f32::min).into(), extreme(f32::max).into());
            self.fill(&mut accessor, bytemuck::cast_slice(numbers), 4 * width, usage);
        } else {
            let bytes =
                numbers.iter().flat_map(|&number| (number as i32).to_le_bytes().into_iter().take(component.size()));
            self.fill(&mut accessor, &Vec::from_iter(bytes), component.size() * width, usage);
        }
        self.shared(ACCESSORS, accessor)
    }

    pub fn floats(&mut self, numbers: Vec<f32>, width: usize) -> usize {
        self.values(&Values::floats(numbers, width), false, Usage::Other)
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        let mut accessor =
            json!({ "componentType": Component::U32 as u32, "count": 3 * triangles.len(), "type": "SCALAR" });
        self.fill(&mut accessor, bytemuck::cast_slice(triangles), 4, Usage::Indices);
        self.shared(ACCESSORS, accessor)
    }

    /// Equal bytes are one image, with the name that they came with first.
    pub fn image(&mut self, bytes: &[u8], mime_type: &str, mut image: Value) -> usize {
        let view = self.view(bytes, json!({}), "image");
        (image["bufferView"], image["mimeType"]) = (view.into(), mime_type.into());
        let index = self.images.get(&view).copied().unwrap_or_else(|| self.push(IMAGES, image));
        *self.images.entry(view).or_insert(index)
    }

    /// One file either way: a .gltf holds its buffer as a data URI.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        let is_binary = self.flavor != Flavor::Text;
        if self.buffer.len() > u32::MAX as usize / 2 {
            return Err(Error::new(
                "the export would pass the limit of 2 GiB; export fewer prints or tracks, or a smaller level",
            ));
        }
        if !self.buffer.is_empty() {
            let mut buffer = json!({ "byteLength": self.buffer.len() });
            if !is_binary {
                buffer["uri"] =
                    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.buffer)).into();
            }
            self.push("/buffers", buffer);
        }
        let generator = self.origin.map_or("Stencilfoot".to_owned(), |origin| format!("Stencilfoot ({origin})"));
        let mut root = json!({ "asset": { "version": "2.0", "generator": generator }, "scene": 0 });
        if !self.copyrights.is_empty() {
            root["asset"]["copyright"] = self.copyrights.join("; ").into();
        }
        // Godot refuses a whole level for one required extension that it does not list, such as quantised meshes, which it
        // reads well.
        if self.flavor == Flavor::Godot {
            self.required.clear();
        }
        for (name, extensions) in [("extensionsUsed", self.extensions), ("extensionsRequired", self.required)] {
            if !extensions.is_empty() {
                root[name] = json!(extensions);
            }
        }
        for (pointer, list) in self.lists {
            *pointer.split('/').skip(1).fold(&mut root, |holder, step| &mut holder[step]) = list.into();
        }
        merge(&mut root, &self.root);
        let text = serde_json::to_vec(&root).map_err(Error::new)?;
        if !is_binary {
            return Ok(text);
        }
        glb(text, (!self.buffer.is_empty()).then_some(self.buffer)).map_err(Error::new)
    }
}
