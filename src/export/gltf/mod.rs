//! A world as one glTF or GLB file.

mod cameras;
mod collision;
mod copier;
mod decals;
mod file;
mod geometry;
mod godot_names;
mod godot_textures;
mod links;
mod materials;
mod nodes;
mod objects;
mod paint;
mod placement;
mod prints;
mod proxies;
mod scene;
mod silhouettes;

pub use self::file::{Flavor, GltfFile};
#[cfg(test)]
pub use self::geometry::Geometry;
pub use self::scene::write;
