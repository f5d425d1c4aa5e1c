//! The most that a scene may ask for. Each is far above real use, and is checked before anything is allocated.

pub const SCENE_BYTES: u64 = 256 << 20;
pub const ASSET_BYTES: u64 = 2 << 30;
pub const SVG_BYTES: u64 = 16 << 20;
pub const NESTING: usize = 64;
pub const NODES: usize = 500_000;
pub const STYLES: usize = 60;
pub const EDGES_PER_STYLE: usize = 8;
pub const SAMPLES: usize = 10_000_000;
/// In metres: one track's curve, and all the grooves of a scene.
pub const TRACK_LENGTH: f64 = 20_000.0;
pub const GROOVE_LENGTH: f64 = 200_000.0;
pub const LANES: usize = 16;
/// In a model and in a scene, counting every instance.
pub const TRIANGLES: usize = 100_000_000;
/// That soft prints and tracks may add to an export, by an estimate from their area.
pub const RELIEF_TRIANGLES: usize = 30_000_000;
/// That hard prints may add to an export, by an estimate from their corners. More would not fit in a glTF file.
pub const CARVED_TRIANGLES: usize = 30_000_000;
pub const MESH_VERTICES: usize = 50_000_000;
pub const MODEL_PARTS: usize = 2_000_000;
/// The vertices and triangles that any glTF file may declare, and how many more for each of its bytes.
pub const UNPACKED: usize = 1_000_000;
pub const UNPACKED_PER_BYTE: usize = 50;
/// The segments of an SVG file, drawn or not, with each `use` and other reference written out. An element counts as 5.
pub const SVG_EXPANDED: usize = 400_000;
pub const SVG_NESTING: usize = 256;
pub const SVG_NUMBER: f64 = 1e9;
/// Between the outlines of a drawing.
pub const SVG_CROSSINGS: usize = 100_000;
pub const OUTLINE_POINTS: usize = 20_000;
pub const TEXTURE_SIDE: u32 = 16_384;
pub const HEIGHTMAP_SIDE: u32 = 4097;
pub const PICTURE_SIDE: u32 = 8192;
pub const TILE_SIDE: u32 = 2048;
pub const FRAMES: u32 = 100_000;
pub const RECURSION: u32 = 14;
