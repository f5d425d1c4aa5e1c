//! What an export is asked for, and what it has to say.

pub use crate::scene::Holes;
use crate::scene::{Export, TEXEL, TOLERANCE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub holes: Holes,
    pub instanced: bool,
    /// Both in millimetres.
    pub tolerance: f64,
    pub texel: f64,
    /// Of the normals in a baked file's atlas.
    pub flip_green: bool,
    pub target: Target,
}

/// What will draw the export. Where nothing can draw live marks, decals take their place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Gltf,
    Godot,
    GodotCompatibility,
}

impl Default for Options {
    fn default() -> Self {
        Self::with(Holes::default())
    }
}

impl From<&Export> for Options {
    fn from(&Export { holes, instanced, tolerance, texel, flip_green, .. }: &Export) -> Self {
        Self { holes, instanced, tolerance, texel, flip_green, target: Target::Gltf }
    }
}

impl Options {
    pub const fn with(holes: Holes) -> Self {
        Self { holes, instanced: false, tolerance: TOLERANCE, texel: TEXEL, flip_green: false, target: Target::Gltf }
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// Of the export's own; `World::problems` has the scene's.
    pub warnings: Vec<String>,
    /// To the ground, by carving.
    pub added_triangles: usize,
    pub decal_triangles: usize,
}

impl Report {
    pub fn summary(&self) -> Option<String> {
        match (self.added_triangles, self.decal_triangles) {
            (0, 0) => None,
            (carved, 0) => Some(format!("Carving added {carved} triangles")),
            (0, decals) => Some(format!("Decals added {decals} triangles")),
            (carved, decals) => Some(format!("Carving added {carved} triangles, and decals {decals}")),
        }
    }
}
