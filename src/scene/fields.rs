//! The range and unit of every number in the format. Validation and the inspector both read them here.

use std::ops::RangeInclusive;

use super::limits;

#[derive(Clone)]
pub struct Field {
    /// As in a file.
    pub name: &'static str,
    pub unit: &'static str,
    /// What a file may hold, and so what may be typed.
    pub valid: RangeInclusive<f64>,
    /// The part of that which a slider spans and a drag reaches.
    pub usual: RangeInclusive<f64>,
    /// The change for each point dragged.
    pub step: f64,
}

impl Field {
    /// For a number that is not in the format, such as a snapping step.
    pub const fn unnamed(unit: &'static str, low: f64, high: f64, step: f64) -> Self {
        Self { name: "", unit, valid: low..=high, usual: low..=high, step }
    }
}

/// The largest coordinate or size.
pub const FAR: f64 = 1e9;
const ANY: RangeInclusive<f64> = -FAR..=FAR;
const POSITIVE: RangeInclusive<f64> = 1e-6..=FAR;
const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=FAR;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const FROM_A_MILLIMETRE: RangeInclusive<f64> = 0.001..=FAR;

macro_rules! fields {
    ($($constant:ident: $name:literal, $unit:literal, $valid:expr, $step:literal $(, usually $usual:expr)?;)*) => {
        $(pub const $constant: &Field = &Field {
            name: $name,
            unit: $unit,
            valid: $valid,
            usual: fields!(@first $($usual,)? $valid),
            step: $step,
        };)*
        pub const ALL: &[&Field] = &[$($constant),*];
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
}

fields! {
    SUN_AZIMUTH: "sun_azimuth", "°", ANY, 0.5, usually 0.0..=360.0;
    SUN_ELEVATION: "sun_elevation", "°", -90.0..=90.0, 0.5, usually 0.0..=90.0;
    SUN_STRENGTH: "sun_strength", "×", 0.0..=100.0, 0.01, usually 0.0..=3.0;
    SKY_STRENGTH: "sky_strength", "×", 0.0..=100.0, 0.01, usually 0.0..=3.0;
    SNAPSHOT_SIDE: "size", " px", 1.0..=limits::PICTURE_SIDE as f64, 0.1;
    SNAPSHOT_COLOR: "color", "", 0.0..=u8::MAX as f64, 0.1;
    SNAPSHOT_PIXELS: "pixels", "", 0.0..=u32::MAX as f64, 0.1;

    TOLERANCE: "tolerance", " mm", 0.25..=100.0, 0.02, usually 0.5..=10.0;
    TEXEL: "texel", " mm", 0.5..=200.0, 0.05, usually 2.0..=20.0;

    POSITION: "position", " m", ANY, 0.01;
    ROTATION: "rotation", "°", ANY, 0.5;
    SCALE: "scale", "×", ANY, 0.005;
    HANDLE_IN: "handle_in", " m", ANY, 0.01;
    HANDLE_OUT: "handle_out", " m", ANY, 0.01;

    SIZE: "size", " m", POSITIVE, 0.01, usually FROM_A_MILLIMETRE;
    RADIUS: "radius", " m", POSITIVE, 0.01, usually FROM_A_MILLIMETRE;
    TERRAIN_HEIGHT: "height", " m", ANY, 0.01;
    TILE: "tile", " m", POSITIVE, 0.01, usually FROM_A_MILLIMETRE;
    ALPHA_CUTOFF: "alpha_cutoff", "", SHARE, 0.005;
    INK_THRESHOLD: "threshold", "", NOT_NEGATIVE, 0.005, usually SHARE;
    INK_WIDTH: "width", " texels", 0.0..=256.0, 0.02;
    INK_OUTER_WIDTH: "outer_width", " texels", 0.0..=256.0, 0.02;
    INK_MIP_BIAS: "mip_bias", "", 0.0..=8.0, 0.02;

    PREFAB_DEPTH: "depth", " m", POSITIVE, 0.001, usually FROM_A_MILLIMETRE;
    PREFAB_HEIGHT: "height", " m", NOT_NEGATIVE, 0.001;
    STENCIL_REF: "stencil_ref", "", 0.0..=u8::MAX as f64, 0.1;
    POINTS: "points", " m", ANY, 0.001;
    SVG_LENGTH: "length", " m", POSITIVE, 0.001, usually FROM_A_MILLIMETRE;
    TURN: "turn", "°", ANY, 0.5;
    STAMP_RIM: "rim", " m", NOT_NEGATIVE, 0.0005;

    SINK: "sink", "×", 0.0..=100.0, 0.005, usually 0.0..=3.0;
    WALL: "wall", " m", 0.0..=10.0, 0.0005, usually 0.002..=0.08;
    NOISE: "noise", " m", 0.0..=1.0, 0.0001, usually 0.0..=0.012;
    RIM_WIDTH: "rim_width", " m", 0.001..=10.0, 0.0005, usually 0.01..=0.15;
    RIM: "rim", "", 0.0..=10.0, 0.005, usually SHARE;
    TREAD: "tread", "", SHARE, 0.005;
    SCUFF: "scuff", "", SHARE, 0.005;
    CRUMBS: "crumbs", "", SHARE, 0.005;
    GLOSS: "gloss", "", SHARE, 0.005;
    GLOW: "glow", "", SHARE, 0.005;
    AGE: "age", "", SHARE, 0.005;
    AGE_END: "age_end", "", SHARE, 0.005;
    CARRY: "carry", "", NOT_NEGATIVE, 0.05, usually 0.0..=30.0;
    TINT_FADE: "tint.fade", "", SHARE, 0.005;

    LANES: "lanes", " m", -100.0..=100.0, 0.005;
    TRACK_WIDTH: "width", " m", 0.001..=20.0, 0.002, usually 0.01..=3.0;
    TRACK_DEPTH: "depth", " m", 0.0..=10.0, 0.001, usually SHARE;
    WHEELBASE: "wheelbase", " m", 0.0..=100.0, 0.01;

    SPACING: "spacing", " m", POSITIVE, 0.005, usually 0.01..=FAR;
    OFFSET: "offset", " m", ANY, 0.01;
    STANCE: "stance", " m", ANY, 0.002;
    HIND_GAP: "hind_gap", " m", ANY, 0.01;
    PACE: "pace", "×", 1e-6..=1e6, 0.01, usually 0.2..=3.0;
    LIMP: "limp", "", 0.0..=0.9, 0.005;
    ABOVE: "above", " m", NOT_NEGATIVE, 0.01;
    BELOW: "below", " m", NOT_NEGATIVE, 0.01;
    MAX_SLOPE: "max_slope", "°", 0.0..=180.0, 0.5, usually 0.0..=90.0;
    TOE_OUT: "toe_out", "°", -180.0..=180.0, 0.5, usually -45.0..=45.0;
    PRINT_SCALE: "print_scale", "×", POSITIVE, 0.005, usually 0.01..=100.0;
    DEPTH_FADE: "depth_fade", "×", 0.0..=100.0, 0.005;
    JITTER_POSITION: "jitter.position", " m", NOT_NEGATIVE, 0.001;
    JITTER_ANGLE: "jitter.angle", "°", 0.0..=180.0, 0.5, usually 0.0..=45.0;
    JITTER_SCALE: "jitter.scale", "", 0.0..=0.9, 0.005;
    JITTER_DEPTH: "jitter.depth", "", 0.0..=0.9, 0.005;
    SEED: "seed", "", 0.0..=u32::MAX as f64, 0.1;
    NUDGE: "nudge", " m", ANY, 0.002;

    CAST_RADIUS: "radius", " m", NOT_NEGATIVE, 0.01;
    MAX_DISTANCE: "max_distance", " m", NOT_NEGATIVE, 0.01;
    BLEND: "blend", " m", NOT_NEGATIVE, 0.01;
    RECURSION: "recursion", "", 1.0..=limits::RECURSION as f64, 0.1;

    LOOK_AT: "look_at", " m", ANY, 0.01;
    FOV: "fov", "°", 0.1..=179.0, 0.5, usually 5.0..=150.0;
    ORTHO: "ortho", " m", POSITIVE, 0.01, usually FROM_A_MILLIMETRE;
    NEAR: "near", " m", POSITIVE, 0.001, usually FROM_A_MILLIMETRE;
    DURATION: "duration", " s", 1e-3..=3600.0, 0.05;
    KEY_TIME: "keys.time", " s", NOT_NEGATIVE, 0.02;
    KEY_ALONG: "keys.along", "", SHARE, 0.005;
    KEY_YAW: "keys.yaw", "°", ANY, 0.5;
    KEY_PITCH: "keys.pitch", "°", ANY, 0.5;
    SNAPSHOT_TIMES: "snapshot_times", " s", NOT_NEGATIVE, 0.02;

    OPACITY: "opacity", "", SHARE, 0.005;
    SOFTEN: "soften", " px", 0.0..=4.0, 0.02;
    GRAIN: "grain", "", SHARE, 0.005;
    FADE: "fade", " m", NOT_NEGATIVE, 0.1;
    PAPER_OPACITY: "paper_opacity", "", SHARE, 0.005;
    HALO_WIDTH: "width", " px", 1.0..=64.0, 0.1;
    HALO_GLOW: "glow", " px", 0.0..=64.0, 0.1;
    EDGE_WIDTH: "width", " px", 0.1..=64.0, 0.05, usually 1.0..=8.0;
    SHAPING_MIN: "min", "", ANY, 0.005, usually SHARE;
    SHAPING_SCALE: "scale", "×", NOT_NEGATIVE, 0.1, usually 0.0..=40.0;
    SHAPING_POWER: "power", "", 0.01..=1000.0, 0.1, usually 0.25..=20.0;
    WEIGHTS: "weights", "", ANY, 0.05, usually -99.0..=99.0;
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_drag_reaches_only_what_a_file_may_hold() {
        for field in super::ALL {
            let (low, high) = field.usual.clone().into_inner();
            assert!(low < high && field.valid.contains(&low) && field.valid.contains(&high), "{}", field.name);
        }
    }
}
