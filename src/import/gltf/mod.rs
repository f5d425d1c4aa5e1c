//! glTF and GLB.

mod accessor;
mod builder;
mod census;
mod compression;
pub mod extensions;
pub mod json;
mod materials;
mod pose;
mod primitive;
mod source;

pub use self::accessor::{Component, Values};
pub(super) use self::builder::load;
pub use self::materials::{color_place, uv_transform, wrap_of};
pub use self::primitive::{AccessorCache, Primitive, has_triangles, renumber};
pub use self::source::{Source, file_of_uri, glb, unpack};
