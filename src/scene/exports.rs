//! The exports that a scene remembers.

use serde::{Deserialize, Serialize};

use super::record::record;

/// In millimetres: how far an exported soft print may stray from the picture.
pub const TOLERANCE: f64 = 1.5;
/// In millimetres: the ground that a texel of a decal spans.
pub const TEXEL: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Holes {
    /// What suits the file: in Godot, soft prints and tracks are live; all else is carved
    #[default]
    Auto,
    /// Cut into the ground as real geometry
    Carved,
    /// A node for each print, with the materials reveal, cutout and interior
    Stencil,
    /// Textured triangles just above the ground, for any engine
    Decals,
    /// Drawn by the Godot add-on, on the game's own ground, with no triangles
    Live,
}

record! {
    Export {
        file: String,
    }
    optional {
        holes: Holes = Holes::Carved,
        instanced: bool = false,
        tolerance: f64 = TOLERANCE,
        texel: f64 = TEXEL,
        flip_green: bool = false,
    }
}
