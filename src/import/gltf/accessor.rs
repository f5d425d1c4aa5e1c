//! The numbers that an accessor holds.

use glam::Vec4;
use serde_json::Value;

use super::json::index;
use super::source::{Source, slice};
use crate::import::{Result, refuse};
use crate::scene::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    fn of(holder: &Value) -> Result<Self> {
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let Some(found) = all.into_iter().find(|&one| Some(one as usize) == index(&holder["componentType"])) else {
            refuse!("it has an invalid component type");
        };
        Ok(found)
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What a normalised integer is divided by.
    pub fn full_scale(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 | Self::F32 => 1.0,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

/// Elements of `width` numbers each, with how the file stores them.
#[derive(Clone, Debug)]
pub struct Values {
    pub numbers: Vec<f32>,
    pub width: usize,
    pub component: Component,
    pub is_normalized: bool,
}

impl Values {
    pub fn floats(numbers: Vec<f32>, width: usize) -> Self {
        Self { numbers, width, component: Component::F32, is_normalized: false }
    }

    /// With no numbers yet.
    pub(super) fn described_by(accessor: &Value) -> Result<Self> {
        let width = match accessor["type"].as_str() {
            Some("SCALAR") => 1,
            Some("VEC2") => 2,
            Some("VEC3") => 3,
            Some("VEC4" | "MAT2") => 4,
            Some("MAT3") => 9,
            Some("MAT4") => 16,
            _ => refuse!("it has an invalid accessor type"),
        };
        let component = Component::of(accessor)?;
        let is_normalized = accessor["normalized"] == true && component != Component::F32;
        Ok(Self { numbers: Vec::new(), width, component, is_normalized })
    }

    pub(super) fn scaled(&self, stored: f32) -> f32 {
        if self.is_normalized { (stored / self.component.full_scale()).max(-1.0) } else { stored }
    }

    /// From the bytes of a view that holds this accessor alone, with `stride` between its elements.
    pub fn decode(accessor: &Value, view: &[u8], stride: Option<usize>) -> Result<Self> {
        let kind = Self::described_by(accessor)?;
        let length = kind.width * kind.component.size();
        let elements = view.chunks_exact(stride.unwrap_or(length));
        let stored = elements.flat_map(|element| element[..length].chunks_exact(kind.component.size()));
        Ok(Self { numbers: stored.map(|number| kind.scaled(kind.component.read(number) as f32)).collect(), ..kind })
    }

    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub fn element(&self, index: usize) -> &[f32] {
        &self.numbers[index * self.width..][..self.width]
    }

    /// Components that it lacks are 1, which is right for alpha.
    pub fn vector(&self, index: usize) -> Vec4 {
        let element = self.element(index);
        Vec4::from_array(std::array::from_fn(|i| element.get(i).copied().unwrap_or(1.0)))
    }

    /// Those elements alone.
    pub fn picked(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self { numbers: indices.into_iter().flat_map(|index| self.element(index)).copied().collect(), ..*self }
    }
}

impl Source {
    /// The bytes of each of `count` elements, in the view that `holder` names.
    fn elements(&self, holder: &Value, count: usize, length: usize) -> Result<impl Iterator<Item = &[u8]>> {
        let view = index(&holder["bufferView"]).unwrap_or(usize::MAX);
        let stride = index(&self.item("bufferViews", view)?["byteStride"]).map_or(length, |stride| stride.max(length));
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(length));
        let bytes = slice(self.view(view)?, index(&holder["byteOffset"]).unwrap_or(0), span)?;
        Ok(bytes.chunks(stride).map(move |element| &element[..length]))
    }

    fn read<T: Copy>(&self, at: usize, limit: usize, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let accessor = self.item("accessors", at)?;
        let (Values { width, component, .. }, count) =
            (Values::described_by(accessor)?, index(&accessor["count"]).unwrap_or(0));
        if count.saturating_mul(width.div_ceil(4)) > limit {
            refuse!("accessor {at} has {count} elements, and the limit is {}", limit / width.div_ceil(4));
        }
        let bytes = self.stored(at, count, width * component.size())?;
        Ok(bytes.chunks_exact(component.size()).map(|number| convert(component.read(number))).collect())
    }

    /// An accessor's elements as they are stored, with any sparse changes made and no gaps, and the length of each.
    pub fn packed(&self, at: usize) -> Result<(Vec<u8>, usize)> {
        let accessor = self.item("accessors", at)?;
        let (Values { width, component, .. }, count) =
            (Values::described_by(accessor)?, index(&accessor["count"]).unwrap_or(0));
        // Each column of a matrix starts on a multiple of 4 bytes.
        let is_matrix = accessor["type"].as_str().is_some_and(|kind| kind.starts_with("MAT"));
        let length = if is_matrix {
            (width.isqrt() * component.size()).next_multiple_of(4) * width.isqrt()
        } else {
            width * component.size()
        };
        Ok((self.stored(at, count, length)?, length))
    }

    fn stored(&self, at: usize, count: usize, length: usize) -> Result<Vec<u8>> {
        let (accessor, mut bytes) = (self.item("accessors", at)?, Vec::new());
        if count.saturating_mul(length) as u64 > limits::ASSET_BYTES {
            refuse!("accessor {at} is past the limit of {} MiB", limits::ASSET_BYTES >> 20);
        }
        if accessor["bufferView"].is_null() {
            bytes.resize(count * length, 0);
        } else {
            let elements = self.elements(accessor, count, length)?;
            bytes.reserve_exact(count * length);
            for element in elements {
                bytes.extend_from_slice(element);
            }
        }
        let sparse = &accessor["sparse"];
        if let Some(changed) = index(&sparse["count"]) {
            let place_type = Component::of(&sparse["indices"])?;
            let places = self.elements(&sparse["indices"], changed, place_type.size())?;
            for (place, change) in places.zip(self.elements(&sparse["values"], changed, length)?) {
                let Some(element) = bytes.chunks_mut(length).nth(place_type.read(place) as usize) else {
                    refuse!("sparse accessor {at} changes an element that it does not have");
                };
                element.copy_from_slice(change);
            }
        }
        Ok(bytes)
    }

    pub fn values(&self, accessor: usize, limit: usize) -> Result<Values> {
        let kind = Values::described_by(self.item("accessors", accessor)?)?;
        Ok(Values { numbers: self.read(accessor, limit, |stored| kind.scaled(stored as f32))?, ..kind })
    }

    pub(super) fn vertex_indices(&self, accessor: usize) -> Result<Vec<u32>> {
        self.read(accessor, 3 * limits::TRIANGLES, |stored| stored as u32)
    }
}
