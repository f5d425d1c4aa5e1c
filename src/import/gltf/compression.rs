//! meshopt and Draco.

use std::borrow::Cow;

use glam::Vec4;
use gltf::json::Value;
use meshopt::ffi;

use super::data::slice;
use super::{index_in, item};
use crate::import::{ImportError, Result, refuse};
use crate::scene::limits;

pub fn meshopt(extension: &Value, buffers: &[Cow<[u8]>]) -> Result<Vec<u8>> {
    let field = |name: &str| index_in(&extension[name]).unwrap_or(0);
    let source = slice(item(buffers, field("buffer"), "buffer")?, field("byteOffset"), field("byteLength"))?;
    let (count, stride) = (field("count"), field("byteStride"));
    let (mode, filter) =
        (extension["mode"].as_str().unwrap_or_default(), extension["filter"].as_str().unwrap_or("NONE"));
    if count.saturating_mul(stride) as u64 > limits::ASSET_BYTES {
        refuse!("a meshopt buffer unpacks to more than the limit of {} MiB", limits::ASSET_BYTES >> 20);
    }
    // The decoders assert these, and abort the process where they do not hold.
    let decode = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => refuse!("a meshopt buffer has an invalid mode, count or stride"),
    };
    let unfilter: Option<unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize)> = match (filter, stride) {
        ("NONE", _) => None,
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        ("EXPONENTIAL", 4..) => Some(ffi::meshopt_decodeFilterExp),
        _ => refuse!("a meshopt buffer has an invalid filter"),
    };
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned and holds `count * stride` bytes, which is all that either call writes, and the
    // decoder reads within `source`. The crate's safe functions need the stride when compiling.
    let is_decoded = unsafe {
        let status = decode(words.as_mut_ptr().cast(), count, stride, source.as_ptr(), source.len());
        unfilter.inspect(|unfilter| unfilter(words.as_mut_ptr().cast(), count, stride));
        status == 0
    };
    if !is_decoded {
        refuse!("a meshopt buffer is damaged");
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}

pub struct Draco(draco_core::Mesh);

impl Draco {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut mesh = draco_core::Mesh::new();
        draco_core::MeshDecoder::new()
            .decode(&mut draco_core::DecoderBuffer::new(bytes), &mut mesh)
            .map_err(|cause| ImportError::because(format!("a Draco mesh is damaged: {cause}")))?;
        Ok(Self(mesh))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flat_map(|face| face.map(|point| point.0)).collect()
    }

    /// An attribute's values over `full_scale`, filled out as [`super::data::Data::vectors`] does.
    pub fn vectors(&self, id: usize, full_scale: f32) -> Result<Vec<Vec4>> {
        let Some(attribute) = self.0.attribute_by_unique_id(id as u32) else {
            refuse!("a Draco mesh lacks attribute {id}");
        };
        let components = usize::from(attribute.num_components()).clamp(1, 4);
        let vector = |values: &[f32]| {
            Vec4::from_array(std::array::from_fn(|i| values.get(i).map_or(1.0, |value| value / full_scale)))
        };
        Ok(attribute.read_f32s(self.0.num_points(), components).chunks(components).map(vector).collect())
    }
}
