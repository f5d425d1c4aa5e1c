//! The most that a scene may ask for. Each is far above real use, and is checked before anything is allocated.

use std::ops::RangeInclusive;

pub const SCENE_BYTES: u64 = 256 << 20;
pub const ASSET_BYTES: u64 = 2 << 30;
pub const SVG_BYTES: u64 = 16 << 20;
pub const NESTING: usize = 64;
pub const NODES: usize = 500_000;
pub const STYLES: usize = 60;
pub const EDGES_PER_STYLE: usize = 8;
pub const SAMPLES: usize = 10_000_000;
/// In a model and in a scene, counting every instance.
pub const TRIANGLES: usize = 100_000_000;
pub const MESH_VERTICES: usize = 50_000_000;
pub const MODEL_PARTS: usize = 2_000_000;
pub const OUTLINE_POINTS: usize = 20_000;
pub const TEXTURE_SIDE: u32 = 16_384;
pub const HEIGHTMAP_SIDE: u32 = 4097;
pub const PICTURE_SIDE: u32 = 8192;
pub const TILE_SIDE: u32 = 2048;
pub const FRAMES: u32 = 100_000;
pub const RECURSION: u32 = 14;

pub const COORDINATE: RangeInclusive<f64> = -1e9..=1e9;
pub const SIZE: RangeInclusive<f64> = 1e-6..=1e9;
pub const DISTANCE: RangeInclusive<f64> = 0.0..=1e9;
pub const SHARE: RangeInclusive<f64> = 0.0..=1.0;
pub const EDGE_WIDTH: RangeInclusive<f64> = 0.1..=64.0;
pub const HALO_WIDTH: RangeInclusive<f64> = 1.0..=64.0;
pub const GLOW: RangeInclusive<f64> = 0.0..=64.0;
pub const SOFTEN: RangeInclusive<f64> = 0.0..=4.0;
pub const INK_WIDTH: RangeInclusive<f64> = 0.0..=256.0;
pub const MIP_BIAS: RangeInclusive<f64> = 0.0..=8.0;
pub const FOV: RangeInclusive<f64> = 0.1..=179.0;
pub const DURATION: RangeInclusive<f64> = 1e-3..=3600.0;
pub const STRENGTH: RangeInclusive<f64> = 0.0..=100.0;
