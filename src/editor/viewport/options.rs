use crate::render::{HoleMode, Pass};

/// What the View menu switches.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    pub grid: bool,
    pub marks: bool,
    pub applies_hiding: bool,
    pub skips_back_faces: bool,
    pub timings: bool,
    pub scrolling_orbits: bool,
    #[serde(skip)]
    pub pass: Pass,
    #[serde(skip)]
    pub holes: HoleMode,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            grid: false,
            marks: true,
            applies_hiding: true,
            skips_back_faces: false,
            timings: false,
            scrolling_orbits: false,
            pass: Pass::Color,
            holes: HoleMode::Volume,
        }
    }
}
