//! Buffers, views and accessors.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use glam::Vec4;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{self};

use super::{compression, item};
use crate::import::reader::{Reader, beside};
use crate::import::{ImportError, Result, refuse};
use crate::scene::limits;

pub fn read_uri(uri: &str, file: &Path, reader: &mut Reader) -> Result<Vec<u8>> {
    if let Ok(inline) = data_url::DataUrl::process(uri) {
        return inline
            .decode_to_vec()
            .map(|(bytes, _)| bytes)
            .map_err(|_| ImportError::because("a data URI is damaged"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    reader
        .read(&beside(file, &name), limits::ASSET_BYTES)
        .map_err(|cause| ImportError::because(format!("{name}: {cause}")))
}

pub fn valid<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => refuse!("it has an invalid {what}"),
    }
}

pub fn slice(bytes: &[u8], start: usize, length: usize) -> Result<&[u8]> {
    let found = bytes.get(start..).and_then(|rest| rest.get(..length));
    found.ok_or_else(|| ImportError::because("it refers to data past the end of a buffer; is the file cut short?"))
}

fn size(value: Option<USize64>) -> usize {
    value.map_or(0, |value| value.0 as usize)
}

/// What a normalised integer is divided by.
pub fn full_scale(component: ComponentType) -> f32 {
    match component {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32_767.0,
        ComponentType::U16 => 65_535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    }
}

fn number(bytes: &[u8], component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => (bytes[0] as i8).into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}

pub struct Data<'a> {
    pub root: &'a json::Root,
    buffers: Vec<Cow<'a, [u8]>>,
    decompressed: Vec<OnceCell<Result<Vec<u8>>>>,
}

impl<'a> Data<'a> {
    pub fn new(
        root: &'a json::Root,
        mut binary: Option<Cow<'a, [u8]>>,
        file: &Path,
        reader: &mut Reader,
    ) -> Result<Self> {
        let mut load = |buffer: &json::Buffer| {
            let mut extensions = buffer.extensions.iter().flat_map(|all| all.others.values());
            match &buffer.uri {
                // Only readers without meshopt need a fallback buffer.
                _ if extensions.any(|extension| extension["fallback"] == true) => Ok(Cow::default()),
                Some(uri) => read_uri(uri, file, reader).map(Cow::Owned),
                None => Ok(binary.take().unwrap_or_default()),
            }
        };
        let buffers = root.buffers.iter().map(&mut load).collect::<Result<_>>()?;
        Ok(Self { root, buffers, decompressed: vec![OnceCell::new(); root.buffer_views.len()] })
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let mut extensions = view.extensions.iter().flat_map(|all| &all.others);
        if let Some((_, extension)) = extensions.find(|(name, _)| name.ends_with("_meshopt_compression")) {
            let decoded = self.decompressed[index].get_or_init(|| compression::meshopt(extension, &self.buffers));
            return decoded.as_deref().map_err(Clone::clone);
        }
        slice(item(&self.buffers, view.buffer.value(), "buffer")?, size(view.byte_offset), view.byte_length.0 as usize)
    }

    /// The bytes of each of `count` elements.
    fn elements(&self, view: usize, offset: usize, count: usize, length: usize) -> Result<impl Iterator<Item = &[u8]>> {
        let bytes = self.view(view)?;
        let stride = self.root.buffer_views[view].byte_stride.map_or(length, |stride| stride.0.max(length));
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(length));
        Ok(slice(bytes, offset, span)?.chunks(stride).map(move |element| &element[..length]))
    }

    /// Each element of an accessor, made by `convert` from its bytes and the type of its components.
    fn read<T: Clone>(
        &self,
        index: usize,
        limit: usize,
        convert: impl Fn(&[u8], ComponentType) -> T,
    ) -> Result<Vec<T>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let component = valid(accessor.component_type, "component type")?.0;
        let length = component.size() * valid(accessor.type_, "accessor type")?.multiplicity();
        let count = accessor.count.0 as usize;
        if count > limit {
            refuse!("accessor {index} has {count} elements, and the limit is {limit}");
        }
        let mut values = match accessor.buffer_view {
            Some(view) => self
                .elements(view.value(), size(accessor.byte_offset), count, length)?
                .map(|bytes| convert(bytes, component))
                .collect(),
            None => vec![convert(&[0; 64][..length], component); count],
        };
        if let Some(json::accessor::sparse::Sparse { count, indices, values: changes, .. }) = &accessor.sparse {
            let (count, index_type) = (count.0 as usize, valid(indices.component_type, "sparse index type")?.0);
            let places =
                self.elements(indices.buffer_view.value(), indices.byte_offset.0 as usize, count, index_type.size())?;
            let changes = self.elements(changes.buffer_view.value(), changes.byte_offset.0 as usize, count, length)?;
            for (place, change) in places.zip(changes) {
                let Some(value) = values.get_mut(number(place, index_type) as usize) else {
                    refuse!("sparse accessor {index} changes an element that it does not have");
                };
                *value = convert(change, component);
            }
        }
        Ok(values)
    }

    /// Components that the accessor lacks are 1, which is right for alpha.
    pub fn vectors(&self, index: usize, limit: usize) -> Result<Vec<Vec4>> {
        let normalized = item(&self.root.accessors, index, "accessor")?.normalized;
        self.read(index, limit, |bytes, component| {
            let mut vector = [1.0; 4];
            for (value, bytes) in vector.iter_mut().zip(bytes.chunks_exact(component.size())) {
                *value = number(bytes, component) as f32;
                if normalized && component != ComponentType::F32 {
                    *value = (*value / full_scale(component)).max(-1.0);
                }
            }
            vector.into()
        })
    }

    pub fn indices(&self, index: usize) -> Result<Vec<u32>> {
        self.read(index, 3 * limits::TRIANGLES, |bytes, component| number(bytes, component) as u32)
    }
}
