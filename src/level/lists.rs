//! What the API and the commands list.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Side, State};

/// A trail's prints, as `stencilfoot place` lists them. Positions and directions are in world space.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trail {
    /// The node's name.
    pub name: String,
    /// The portal whose contents it belongs to, if any. It is then seen only through that one.
    pub inside: Option<String>,
    /// False if it is hidden, or a node above it is.
    pub visible: bool,
    /// In metres.
    pub length: f64,
    /// The distances of the samples that found no ground.
    pub missed: Vec<f64>,
    /// In order of distance.
    pub prints: Vec<Print>,
    /// What its prints are pressed into; `None` for hard ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub medium: Option<String>,
}

/// A track's grooves, as `stencilfoot place` lists them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Track {
    /// The node's name.
    pub name: String,
    /// The portal whose contents it belongs to, if any. It is then seen only through that one.
    pub inside: Option<String>,
    /// False if it is hidden, or a node above it is.
    pub visible: bool,
    /// Of its curve, in metres.
    pub length: f64,
    /// Points on the uncut ground, in world space: lane by lane, the front axle's first. A gap in the ground splits one.
    pub grooves: Vec<Vec<[f64; 3]>>,
    /// Where the ground chooses the medium: that of each groove. A change of medium splits one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<String>,
    /// Of each groove, in metres.
    pub width: f64,
    /// In metres, before the medium's `sink`.
    pub depth: f64,
    /// The name of its pattern.
    pub tread: String,
    /// What it is pressed into.
    pub medium: String,
    /// From 0 to 1, at its start and at its end.
    pub age: [f64; 2],
    /// At its start and at its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tint: Option<[Tint; 2]>,
}

/// What stains a print.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tint {
    /// In sRGB, as `"#rrggbb"`.
    pub color: String,
    /// How far the ground's colour goes towards it, from 0 to 1.
    pub share: f32,
}

fn is_zero(value: &f32) -> bool {
    *value == 0.0
}

/// One footprint. Its prefab's +Y lies along `normal`, its -Z along `forward`, and a left one mirrors X.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Print {
    /// Along the trail, in metres.
    pub distance: f64,
    /// Which foot made it.
    pub side: Side,
    /// On the ground.
    pub position: [f64; 3],
    /// A unit vector.
    pub normal: [f32; 3],
    /// A unit vector, perpendicular to `normal`.
    pub forward: [f32; 3],
    /// The prefab's name.
    pub prefab: String,
    /// Multiplies the prefab's size.
    pub scale: f32,
    /// Multiplies the prefab's depth, on top of `scale`.
    pub depth_scale: f32,
    /// From 0 for a fresh print to 1.
    #[serde(skip_serializing_if = "is_zero")]
    pub age: f32,
    /// What stains it, if anything does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tint: Option<Tint>,
    /// What it is pressed into, where the ground chooses that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub medium: Option<String>,
}

/// What the portals do for a camera at one place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PortalView {
    /// The `hides` names in force, sorted. All that is below those nodes is hidden too.
    pub hidden: Vec<String>,
    /// The visible portals, by name.
    pub portals: BTreeMap<String, PortalStatus>,
}

/// One portal, for one camera position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PortalStatus {
    /// Its nodes are hidden only while this is [`State::Clear`].
    pub state: State,
    /// The node in the way, while it is [`State::Blocked`].
    pub blocker: Option<String>,
    /// How opaque to draw its `hides` nodes, from 0 to 1, if it has a `blend`. Of two portals, the lower wins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opacity: Option<f64>,
}
