use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Color;
use super::record::{one_line, record};

record! {
    Portal {
        size: DVec2,
    }
    optional {
        #[serde(serialize_with = "one_line")]
        window: Window = Window::Rectangle,
        #[serde(serialize_with = "one_line")]
        hides: Vec<String> = Vec::new(),
        #[serde(serialize_with = "one_line")]
        occluders: Vec<String> = Vec::new(),
        #[serde(serialize_with = "one_line")]
        cast: Cast = Cast::Ray,
        max_distance: Option<f64> = None,
        /// The radius of the disc around the camera over which the hidden nodes dissolve.
        blend: f64 = 0.0,
        link: Option<String> = None,
        /// How many links deep one sees through this portal.
        recursion: u32 = 5,
        /// Behind the contents; the scene's if not given.
        background: Option<Color> = None,
    }
}

/// The opening's shape. Any outline is stretched to fill the portal's `size`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Window {
    Rectangle,
    Ellipse,
    Arch,
    Polygon { points: Vec<DVec2> },
    Svg { file: String },
}

impl Window {
    pub fn file_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Svg { file } => Some(file),
            Self::Rectangle | Self::Ellipse | Self::Arch | Self::Polygon { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Cast {
    Ray,
    Sphere { radius: f64 },
}
