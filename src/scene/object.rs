use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use serde_with::rust::maps_duplicate_key_is_error;

use super::Color;
use super::record::{one_line, record};
use crate::files;

/// Godot's scenes.
pub const LEVEL_EXTENSIONS: [&str; 2] = ["tscn", "scn"];
/// What was last read of one.
pub const COPY_EXTENSION: &str = "levelcopy";

pub fn is_level(path: &str) -> bool {
    LEVEL_EXTENSIONS.contains(&files::extension(path).as_str())
}

record! {
    Object {
        #[serde(serialize_with = "one_line")]
        shape: Shape,
    }
    optional {
        ground: bool = false,
        /// The game has it already, so exports leave it out.
        reference: bool = false,
        /// What prints that follow the ground are pressed into here.
        medium: Option<String> = None,
        /// The same for a model's own materials, by name.
        #[serde(with = "maps_duplicate_key_is_error")]
        surfaces: BTreeMap<String, String> = BTreeMap::new(),
        #[serde(serialize_with = "one_line")]
        material: Material = Material::new(),
        /// Ink for a model's own materials, by name.
        #[serde(with = "maps_duplicate_key_is_error")]
        inks: BTreeMap<String, Ink> = BTreeMap::new(),
    }
}

impl Object {
    pub fn is_reference(&self) -> bool {
        self.reference || self.shape.level().is_some()
    }

    pub fn medium_of(&self, material: &str) -> Option<&str> {
        self.surfaces.get(material).or(self.medium.as_ref()).map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    Plane {
        size: DVec2,
    },
    Box {
        size: DVec3,
    },
    Sphere {
        radius: f64,
    },
    Mesh {
        file: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<String>,
    },
    Heightmap {
        file: String,
        size: DVec2,
        height: f64,
    },
}

impl Shape {
    /// The file and the part, where it is a Godot level or a pack's copy of one.
    pub fn level(&self) -> Option<(&str, Option<&str>)> {
        let Self::Mesh { file, part } = self else { return None };
        (is_level(file) || files::extension(file) == COPY_EXTENSION).then_some((file.as_str(), part.as_deref()))
    }

    pub fn file_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Mesh { file, .. } | Self::Heightmap { file, .. } => Some(file),
            Self::Plane { .. } | Self::Box { .. } | Self::Sphere { .. } => None,
        }
    }
}

record! {
    /// On a model, `color` tints its materials, and the other fields replace theirs where they are set.
    Material {}
    optional {
        color: Color = Color::WHITE,
        texture: Option<String> = None,
        /// Metres to each repeat of the texture. Without it the texture spans the shape once.
        tile: Option<f64> = None,
        /// Texels with less alpha are cut out.
        alpha_cutoff: Option<f64> = None,
        unlit: bool = false,
        ink: Option<Ink> = None,
    }
}

record! {
    #[derive(Copy)]
    Ink {}
    optional {
        taps: Taps = Taps::Four,
        threshold: f64 = 0.1,
        width: f64 = 1.0,
        soft: bool = false,
        color: Color = Color::BLACK,
        /// The width of a second ring of taps, in texels; 0 for none.
        outer_width: f64 = 0.0,
        /// How many mip levels blurrier the taps are.
        mip_bias: f64 = 0.0,
        emissive: bool = false,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Taps {
    One,
    Four,
    Eight,
}
