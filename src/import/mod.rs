//! Models, heightmaps, drawings and textures from their files, behind a cache.

pub mod gltf;
pub mod godot;
mod heightmap;
pub mod hints;
mod library;
mod model;
pub mod obj;
mod reader;
mod svg;
mod texture;

pub use library::{Library, Loading};
pub use model::{Map, Material, Model, ModelNode, Part, Wrap};
pub use reader::{Fingerprint, Reader, built_in_files, fingerprint, is_built_in};
pub use svg::{Drawing, Stroke};
pub use texture::Texture;

pub use crate::geometry::Heightmap;

pub const MODEL_EXTENSIONS: [&str; 3] = ["glb", "gltf", "obj"];
/// Heightmaps with no header.
pub const RAW_EXTENSIONS: [&str; 2] = ["r16", "raw"];
pub const PICTURE_EXTENSIONS: [&str; 10] = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "tif", "tiff", "exr"];

#[derive(Clone, Debug, PartialEq)]
pub enum ImportError {
    /// Only from a library that loads in the background.
    Pending,
    Failed(String),
}

impl std::fmt::Display for ImportError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if let Self::Failed(cause) = self { cause } else { "it is still loading" })
    }
}

impl std::error::Error for ImportError {}

impl ImportError {
    pub fn because(cause: impl std::fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

pub type Result<T> = std::result::Result<T, ImportError>;

/// Returns an [`ImportError`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => {
        return Err($crate::import::ImportError::Failed(format!($($cause)*)))
    };
}
pub(crate) use refuse;

#[cfg(test)]
mod tests;
