//! The right-hand panel: every field of the selected node, the scene, a style, a prefab or a medium.

mod camera;
mod medium;
mod node;
mod object;
mod page;
mod path;
mod portal;
mod prefab;
mod settings;
mod style;
mod surfaces;
mod tabs;
mod thumbnail;
mod track;
mod trail;
mod wear;

pub use self::tabs::Inspector;
