//! What a node is. Every question about kinds is an exhaustive match, so a new kind makes the compiler ask them all.

use serde::{Deserialize, Serialize};

use super::{Anchors, Camera, Hole, Object, Portal, Tint, Track, Trail};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Group,
    Object(Object),
    Trail(Trail),
    Track(Track),
    Hole(Hole),
    Portal(Portal),
    Camera(Camera),
}

/// All that a node names outside itself.
#[derive(Default)]
pub struct References<'a> {
    pub nodes: Vec<&'a mut String>,
    pub prefabs: Vec<&'a mut String>,
    pub media: Vec<&'a mut String>,
    pub layers: Option<&'a mut Vec<String>>,
    pub files: Vec<&'a mut String>,
}

impl Kind {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Group => "Group",
            Self::Object(_) => "Object",
            Self::Trail(_) => "Trail",
            Self::Track(_) => "Track",
            Self::Hole(_) => "Hole",
            Self::Portal(_) => "Portal",
            Self::Camera(_) => "Camera",
        }
    }

    pub fn references_mut(&mut self) -> References<'_> {
        let none = References::default();
        match self {
            Self::Object(Object { shape, material, medium, surfaces, .. }) => References {
                files: shape.file_mut().into_iter().chain(&mut material.texture).collect(),
                media: medium.iter_mut().chain(surfaces.values_mut()).collect(),
                ..none
            },
            Self::Trail(Trail { prefab, hind_prefab, medium, on, .. }) => References {
                prefabs: [prefab].into_iter().chain(hind_prefab).collect(),
                media: medium.iter_mut().collect(),
                layers: on.as_mut(),
                ..none
            },
            Self::Track(Track { medium, on, .. }) => References { media: vec![medium], layers: on.as_mut(), ..none },
            Self::Hole(Hole { prefab, medium, .. }) => {
                References { prefabs: vec![prefab], media: medium.iter_mut().collect(), ..none }
            }
            Self::Portal(Portal { hides, link, occluders, window, .. }) => References {
                nodes: hides.iter_mut().chain(link).collect(),
                layers: Some(occluders),
                files: window.file_mut().into_iter().collect(),
                ..none
            },
            Self::Group | Self::Camera(_) => none,
        }
    }

    pub fn uses_prefab(&self, name: &str) -> bool {
        self.clone().references_mut().prefabs.iter().any(|prefab| *prefab == name)
    }

    pub fn uses_medium(&self, name: &str) -> bool {
        self.media().any(|medium| medium == name)
    }

    /// That of its prints, or those of its surfaces.
    pub fn media(&self) -> impl Iterator<Item = &str> {
        let object = if let Self::Object(object) = self { Some(object) } else { None };
        let of_surfaces = object.into_iter().flat_map(|object| object.medium.iter().chain(object.surfaces.values()));
        of_surfaces.map(String::as_str).chain(self.medium())
    }

    /// That of its prints.
    pub fn medium(&self) -> Option<&str> {
        match self {
            Self::Trail(Trail { medium, .. }) | Self::Hole(Hole { medium, .. }) => medium.as_deref(),
            Self::Track(track) => Some(&track.medium),
            Self::Group | Self::Object(_) | Self::Portal(_) | Self::Camera(_) => None,
        }
    }

    pub fn tint(&self) -> Option<Tint> {
        match self {
            Self::Trail(Trail { tint, .. }) | Self::Track(Track { tint, .. }) | Self::Hole(Hole { tint, .. }) => *tint,
            Self::Group | Self::Object(_) | Self::Portal(_) | Self::Camera(_) => None,
        }
    }

    /// The layers that it lands on, or is blocked by.
    pub fn named_layers(&self) -> &[String] {
        match self {
            Self::Portal(portal) => &portal.occluders,
            Self::Trail(Trail { on, .. }) | Self::Track(Track { on, .. }) => on.as_deref().unwrap_or_default(),
            Self::Group | Self::Object(_) | Self::Hole(_) | Self::Camera(_) => &[],
        }
    }

    /// Its anchors, and whether they are closed.
    pub fn path_mut(&mut self) -> Option<(&mut Anchors, &mut bool)> {
        match self {
            Self::Trail(trail) => Some((&mut trail.anchors, &mut trail.closed)),
            Self::Track(track) => Some((&mut track.anchors, &mut track.closed)),
            Self::Camera(camera) => Some((&mut camera.rail, &mut camera.closed)),
            Self::Group | Self::Object(_) | Self::Hole(_) | Self::Portal(_) => None,
        }
    }

    pub fn cuts_ground(&self) -> bool {
        match self {
            Self::Trail(_) | Self::Track(_) | Self::Hole(_) => true,
            Self::Group | Self::Object(_) | Self::Portal(_) | Self::Camera(_) => false,
        }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Object(object) if object.is_reference())
    }

    /// The file and the part of the Godot level that it shows.
    pub fn level(&self) -> Option<(&str, Option<&str>)> {
        if let Self::Object(object) = self { object.shape.level() } else { None }
    }

    pub fn is_ground(&self) -> bool {
        matches!(self, Self::Object(object) if object.ground)
    }
}
