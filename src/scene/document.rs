use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use serde_with::rust::maps_duplicate_key_is_error;

use super::comments::Comments;
use super::record::{line_each, one_line, record};
use super::{Color, Export, Medium, Node, Nodes, Prefab, Style};

/// The format that this build writes, and the newest that it reads.
pub const VERSION: u32 = 3;
pub const DEFAULT_LAYER: &str = "default";

record! {
    Scene {
        version: u32,
    }
    optional {
        background: Option<Color> = None,
        #[serde(serialize_with = "one_line")]
        light: Light = Light::new(),
        #[serde(serialize_with = "one_line")]
        layers: Vec<String> = Vec::new(),
        style: Option<String> = None,
        #[serde(with = "maps_duplicate_key_is_error")]
        styles: BTreeMap<String, Style> = BTreeMap::new(),
        #[serde(with = "maps_duplicate_key_is_error")]
        prefabs: BTreeMap<String, Prefab> = BTreeMap::new(),
        #[serde(with = "maps_duplicate_key_is_error")]
        media: BTreeMap<String, Medium> = BTreeMap::new(),
        #[serde(serialize_with = "one_line")]
        snapshot: Tolerance = Tolerance::new(),
        #[serde(serialize_with = "line_each")]
        exports: Vec<Export> = Vec::new(),
        export_on_save: bool = false,
        nodes: Nodes = Nodes::new(),
    }
    unsaved {
        /// Those that belong to no node.
        comments: Comments,
    }
}

record! {
    Light {}
    optional {
        /// Degrees clockwise from -Z, seen from above, to where the sun stands.
        sun_azimuth: f64 = 235.0,
        sun_elevation: f64 = 42.0,
        sun_color: Color = Color::hex(0xfff3e0),
        sun_strength: f64 = 0.8,
        sky_color: Color = Color::hex(0xc4d8ff),
        sky_strength: f64 = 0.42,
        shadows: bool = true,
        shading: Shading = Shading::Plain,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Shading {
    /// Colour and shape alone.
    #[default]
    Plain,
    /// Also normal maps, roughness, metalness, occlusion and emission.
    Full,
}

impl Light {
    /// Whether the scene has said nothing of its sun.
    pub fn has_default_sun(&self) -> bool {
        let sun = |light: &Self| (light.sun_azimuth, light.sun_elevation, light.sun_color, light.sun_strength);
        sun(self) == sun(&Self::new())
    }

    pub fn with_sun(&self, towards: DVec3, sun_color: Color, sun_strength: f64) -> Self {
        let towards = towards.normalize_or(DVec3::Y);
        let sun_azimuth = towards.x.atan2(-towards.z).to_degrees().rem_euclid(360.0);
        let sun_elevation = towards.y.clamp(-1.0, 1.0).asin().to_degrees();
        Self { sun_azimuth, sun_elevation, sun_color, sun_strength, ..self.clone() }
    }

    pub fn towards_sun(&self) -> DVec3 {
        let (azimuth, elevation) = (self.sun_azimuth.to_radians(), self.sun_elevation.to_radians());
        DVec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), -azimuth.cos() * elevation.cos())
    }
}

record! {
    /// How a snapshot is taken and judged.
    Tolerance {}
    optional {
        size: (u32, u32) = (640, 360),
        /// A pixel differs when a channel is off by more than this, out of 255.
        color: u8 = 8,
        /// How many pixels may differ.
        pixels: u32 = 20,
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new(VERSION)
    }
}

impl Scene {
    /// Every node, parents before their children, in the order of the file.
    pub fn walk(&self) -> impl Iterator<Item = &Arc<Node>> {
        super::node::walk(&self.nodes)
    }

    #[cfg(test)]
    pub fn node(&self, name: &str) -> Option<&Arc<Node>> {
        self.walk().find(|node| node.name == name)
    }

    /// The Godot levels that it refers to.
    pub fn level_paths(&self) -> BTreeSet<&str> {
        let files = self.walk().filter_map(|node| Some(node.kind.level()?.0));
        files.filter(|file| super::is_level(file)).collect()
    }

    /// The layers that are listed or have a node on them.
    pub fn known_layers(&self) -> BTreeSet<&str> {
        let in_use = self.walk().filter_map(|node| node.layer.as_deref());
        self.layers.iter().map(String::as_str).chain(in_use).chain([DEFAULT_LAYER]).collect()
    }

    /// The known layers, and those that only a portal or a trail names.
    pub fn all_layers(&self) -> BTreeSet<&str> {
        let named = self.walk().flat_map(|node| node.kind.named_layers());
        named.map(String::as_str).chain(self.known_layers()).collect()
    }
}
