//! The document: plain data, its checks, and its file. Clones share their nodes and anchors, so undo is a
//! stack of scenes.

mod color;
mod comments;
mod difference;
mod document;
mod edit;
mod exports;
pub mod fields;
mod file;
mod kind;
pub mod limits;
mod medium;
mod node;
mod object;
pub mod path;
mod portal;
mod prefab;
mod presets;
mod problem;
mod record;
mod style;
mod syntax;
mod track;
mod trail;
mod validate;
mod walkers;

pub use color::Color;
pub use document::{DEFAULT_LAYER, Light, Scene, Shading, VERSION};
pub use edit::unused_name;
pub use exports::{Export, Holes, TEXEL, TOLERANCE};
pub use file::{home_of, load, parse, read, save, to_ron};
pub use kind::Kind;
pub use medium::{CARRY, FROM_GROUND, Medium, NO_MEDIUM, STAIN, Tint};
pub use node::{Camera, Foot, Hole, Node, Nodes, RailKey};
pub use object::{COPY_EXTENSION, Ink, LEVEL_EXTENSIONS, Material, Object, Shape, Taps, is_level};
pub use path::{Anchor, Anchors, HandleMode};
pub use portal::{Cast, Portal, Window};
pub use prefab::{DrawnPath, Prefab, PrefabShape};
pub use presets::presets;
pub use problem::{Culprit, Problem, Severity, suggestion};
pub use style::{Edge, Halo, Kernel, Method, Shaping, Source, Style};
pub use track::{TREADS, Track, VEHICLES};
pub use trail::{Align, Gait, Jitter, Measure, Trail, Tweak};
pub use validate::{first_error, validate};
pub use walkers::WALKERS;

#[cfg(test)]
mod tests;
