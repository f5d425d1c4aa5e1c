//! meshopt and Draco.

use meshopt::ffi;
use serde_json::Value;

use super::json::index;
use crate::import::{ImportError, Result, refuse};
use crate::scene::limits;

pub fn meshopt(extension: &Value, source: &[u8]) -> Result<Vec<u8>> {
    let field = |name: &str| index(&extension[name]).unwrap_or(0);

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
    /// `declared` is how many vertices and indices its accessors say that it has. Exporters are not always exact.
    pub fn decode(bytes: &[u8], declared: usize) -> Result<Self> {
        let (most, mut allowed) = (2 * declared as u64 + 1000, draco_core::DecodeLimits::default());
        (allowed.max_points, allowed.max_faces, allowed.max_decoded_bytes) = (most, most, 256 * most);
        let mut mesh = draco_core::Mesh::new();
        draco_core::MeshDecoder::new()
            .decode(&mut draco_core::DecoderBuffer::new(bytes).with_limits(allowed), &mut mesh)
            .map_err(|cause| ImportError::because(format!("a Draco mesh is damaged: {cause}")))?;
        Ok(Self(mesh))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flat_map(|face| face.map(|point| point.0)).collect()
    }

    pub fn vertices(&self) -> usize {
        self.0.num_points()
    }

    /// An attribute's numbers as they are stored, `width` to a vertex.
    pub fn numbers(&self, id: usize, width: usize) -> Result<Vec<f32>> {
        let Some(attribute) = self.0.attribute_by_unique_id(id as u32) else {
            refuse!("a Draco mesh lacks attribute {id}");
        };
        if usize::from(attribute.num_components()) != width {
            refuse!("attribute {id} of a Draco mesh is not of its accessor's type");
        }
        Ok(attribute.read_f32s(self.vertices(), width))
    }
}
