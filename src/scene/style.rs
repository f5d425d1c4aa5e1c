use serde::{Deserialize, Serialize};

use super::Color;
use super::record::record;

record! {
    Style {}
    optional {
        edges: Vec<Edge> = Vec::new(),
        color: Color = Color::BLACK,
        opacity: f64 = 1.0,
        /// Lines take their hue from the edge's angle instead of `color`.
        angle_hue: bool = false,
        /// The standard deviation of a Gaussian blur of the lines, in pixels.
        soften: f64 = 0.0,
        /// How much a paper's grain breaks the lines up.
        grain: f64 = 0.0,
        /// The distances at which lines start to fade, and are gone.
        fade: Option<(f64, f64)> = None,
        /// A colour that washes over the surfaces under the lines.
        paper: Option<Color> = None,
        paper_opacity: f64 = 0.85,
        halo: Option<Halo> = None,
    }
}

record! {
    #[derive(Copy)]
    Edge {
        source: Source,
    }
    optional {
        kernel: Kernel = Kernel::Sobel,
        method: Method = Method::Magnitude,
        width: f64 = 1.0,
        shape: Shaping = Shaping::DEFAULT,
    }
}

record! {
    /// A wide line around the silhouette. Widths are in pixels.
    #[derive(Copy)]
    Halo {}
    optional {
        width: f64 = 4.0,
        color: Color = Color::BLACK,
        /// How far past the line its glow reaches.
        glow: f64 = 0.0,
        /// With this, the line also shows where the object is behind something.
        behind_color: Option<Color> = None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Depth,
    Normal,
    Color,
    Mask,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Kernel {
    Unweighted,
    Cross,
    Sobel,
    Prewitt,
    Scharr,
    Gaussian,
    Laplacian,
    LoG,
    DoG,
    /// Rows from the top. Each weight multiplies its tap's difference from the centre.
    Custom {
        weights: [[f64; 3]; 3],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    Magnitude,
    Angular,
    Difference,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shaping {
    Linear {
        #[serde(default = "default_min")]
        min: f64,
        #[serde(default = "default_scale")]
        scale: f64,
    },
    Power {
        power: f64,
    },
}

const fn default_min() -> f64 {
    0.15
}

const fn default_scale() -> f64 {
    10.0
}

impl Shaping {
    pub const DEFAULT: Self = Self::Linear { min: default_min(), scale: default_scale() };
}

impl Kernel {
    pub const NAMED: [(Self, &str); 9] = [
        (Self::Unweighted, "Unweighted"),
        (Self::Cross, "Cross"),
        (Self::Sobel, "Sobel"),
        (Self::Prewitt, "Prewitt"),
        (Self::Scharr, "Scharr"),
        (Self::Gaussian, "Gaussian"),
        (Self::Laplacian, "Laplacian"),
        (Self::LoG, "LoG"),
        (Self::DoG, "DoG"),
    ];

    /// A custom kernel with no weight off its centre, which responds to nothing.
    pub fn is_blind(&self) -> bool {
        matches!(self, Self::Custom { weights }
            if weights.as_flattened().iter().enumerate().all(|(i, weight)| i == 4 || weight.abs() < 1e-6))
    }
}
