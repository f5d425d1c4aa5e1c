//! The public API: what a game or a build script needs from a scene.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec3, Vec3};
use serde::Serialize;

use crate::world::{NodeId, PlacedTrack, PlacedTrail, World};
use crate::{Error, Side, State, scene};

/// A scene with its assets loaded and its prints placed. It needs no GPU.
///
/// ```
/// use stencilfoot::{Level, State};
///
/// let level = Level::open("scenes/doorways.ron")?;
/// for trail in level.trails().iter().filter(|trail| trail.visible && trail.inside.is_none()) {
///     for print in &trail.prints {
///         println!("{}: a {:?} {} at {:?}", trail.name, print.side, print.prefab, print.position);
///     }
/// }
///
/// let view = level.portals_from([0.0, 1.7, 3.0]);
/// assert_eq!(view.portals["desert door"].state, State::Clear);
/// assert!(view.hidden.iter().any(|name| name == "house"));
/// # Ok::<(), stencilfoot::Error>(())
/// ```
pub struct Level {
    world: World,
}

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

impl Level {
    /// Reads a scene and the files that it names.
    ///
    /// # Errors
    /// If any of them is missing or invalid, or the scene is past a limit.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        World::open(file.as_ref()).map(|(world, _)| Self { world })
    }

    /// In the order of the file.
    pub fn trails(&self) -> Vec<Trail> {
        self.world.trails.iter().map(|trail| Trail::new(&self.world, trail)).collect()
    }

    /// In the order of the file.
    pub fn tracks(&self) -> Vec<Track> {
        self.world.tracks.iter().map(|track| Track::new(&self.world, track)).collect()
    }

    /// Applies the hiding rule for a camera at a point in world space.
    pub fn portals_from(&self, camera: [f64; 3]) -> PortalView {
        PortalView::new(&self.world, camera.into())
    }
}

/// To a micrometre, without negative zero.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

impl Trail {
    pub(crate) fn new(world: &World, trail: &PlacedTrail) -> Self {
        let settings = &trail.inputs.trail;
        let direction = |vector: Vec3| (vector + 0.0).to_array();
        let print = |(distance, print): (f64, &crate::world::Print)| Print {
            distance: rounded(distance),
            side: print.side,
            position: print.position.map(rounded).to_array(),
            normal: direction(print.normal),
            forward: direction(print.forward),
            prefab: if print.hind { settings.hind_prefab() } else { &settings.prefab }.to_owned(),
            scale: print.scale,
            depth_scale: print.depth * print.tallness,
            age: print.wear.age,
            tint: Tint::new(world, trail.node, settings.tint, print.wear.tint),
        };
        let mut missed: Vec<f64> = trail.misses().map(|(distance, _)| rounded(distance)).collect();
        missed.dedup();
        Self {
            name: world.name(trail.node).to_owned(),
            inside: world.holder_of(trail.node).map(str::to_owned),
            visible: world.nodes[trail.node].visible,
            length: rounded(trail.length),
            missed,
            prints: trail.prints().map(print).collect(),
            medium: settings.medium.clone(),
        }
    }
}

impl Tint {
    /// A node's own tint, or else its medium's.
    pub(crate) fn new(world: &World, node: NodeId, own: Option<scene::Tint>, share: f32) -> Option<Self> {
        let tint = own.or_else(|| world.medium_of(node)?.tint)?;
        Some(Self { color: tint.color.to_string(), share })
    }
}

impl Track {
    pub(crate) fn new(world: &World, placed: &PlacedTrack) -> Self {
        let PlacedTrack { node, track, imprint, .. } = placed;
        let points = |groove: &Vec<DVec3>| groove.iter().map(|point| point.map(rounded).to_array()).collect();
        let tint = |share: f64| Tint::new(world, *node, track.tint, share as f32);
        Self {
            name: world.name(*node).to_owned(),
            inside: world.holder_of(*node).map(str::to_owned),
            visible: world.nodes[*node].visible,
            length: rounded(placed.length()),
            grooves: placed.grooves.iter().map(points).collect(),
            width: track.width,
            depth: track.depth,
            tread: track.tread.clone(),
            medium: track.medium.clone(),
            age: [track.age, track.age_end.unwrap_or(track.age)],
            tint: tint(imprint.fade.0).zip(tint(imprint.fade.1)).map(Into::into),
        }
    }
}

impl PortalView {
    pub(crate) fn new(world: &World, camera: DVec3) -> Self {
        let sight = world.sight(camera);
        let portals = world.portals.iter().zip(&sight.verdicts).filter_map(|(portal, verdict)| {
            let verdict = verdict.as_ref()?;
            let status = PortalStatus {
                state: verdict.state,
                blocker: verdict.blocker.map(|blocker| world.name(blocker.node).to_owned()),
                opacity: verdict.opacity,
            };
            Some((world.name(portal.node).to_owned(), status))
        });
        Self { hidden: world.hidden_names(&sight), portals: portals.collect() }
    }
}
