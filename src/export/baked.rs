//! Every print's transform, and the portals, for a game's own loader.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DAffine3, DMat4, DVec2};
use serde::Serialize;

use super::baked_atlas::BakedAtlas;
use super::options::{Holes, Options, Report};
use crate::files::Batch;
use crate::import::{Library, is_built_in};
use crate::level::rounded;
use crate::progress::Progress;
use crate::scene::{Cast, Foot, Kind, Medium, PrefabShape, STAIN};
use crate::world::{Form, PlacedPortal, World};
use crate::{Error, Print, Side, Tint, Track, Trail, files};

#[derive(Serialize)]
struct Baked<'a> {
    /// The version of this layout. Its name also tells a baked file from a scene.
    baked: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    prefabs: BTreeMap<&'a str, BakedPrefab<'a>>,
    /// Those in use, with every field.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    media: BTreeMap<&'a str, BakedMedium>,
    trails: Vec<BakedTrail>,
    tracks: Vec<Track>,
    holes: Vec<BakedHole<'a>>,
    portals: Vec<BakedPortal<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decals: Option<&'a BakedAtlas>,
}

#[derive(Serialize)]
struct BakedPrefab<'a> {
    depth: f64,
    height: f64,
    stencil_ref: u8,
    /// Empty for a mesh prefab or a stamp.
    rings: Vec<&'a crate::geometry::Ring>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stamp: Option<BakedStamp>,
}

#[derive(Serialize)]
struct BakedStamp {
    /// From the baked file's folder.
    file: String,
    size: DVec2,
    rim: f64,
}

#[derive(Serialize)]
struct BakedMedium {
    sink: f64,
    wall: f64,
    noise: f64,
    rim_width: f64,
    rim: f64,
    tread: f64,
    scuff: f64,
    crumbs: f64,
    shade: crate::scene::Color,
    gloss: f64,
    glow: f64,
    carried: crate::scene::Color,
}

#[derive(Serialize)]
struct BakedTrail {
    name: String,
    inside: Option<String>,
    visible: bool,
    length: f64,
    prints: Vec<Print>,
    /// One for each print.
    transforms: Vec<[f64; 16]>,
    /// Likewise, with an atlas.
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<Option<usize>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    medium: Option<String>,
}

#[derive(Serialize)]
struct BakedHole<'a> {
    name: &'a str,
    inside: Option<&'a str>,
    visible: bool,
    prefab: &'a str,
    /// Mirrored for a left foot.
    transform: [f64; 16],
    side: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    medium: Option<&'a str>,
    age: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    tint: Option<Tint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<usize>,
}

#[derive(Serialize)]
pub struct BakedPortal<'a> {
    name: &'a str,
    inside: Option<&'a str>,
    visible: bool,
    layer: &'a str,
    transform: [f64; 16],
    size: DVec2,
    /// The opening's triangles in the node's XY plane.
    window: Vec<[DVec2; 3]>,
    hides: &'a [String],
    occluders: &'a [String],
    /// 0 for a ray.
    cast_radius: f64,
    max_distance: Option<f64>,
    blend: f64,
    link: Option<&'a str>,
    recursion: u32,
    background: Option<crate::scene::Color>,
    contents: Vec<&'a str>,
}

fn columns(transform: DAffine3) -> [f64; 16] {
    DMat4::from(transform).to_cols_array().map(rounded)
}

impl<'a> BakedPortal<'a> {
    pub fn new(world: &'a World, placed: &'a PlacedPortal) -> Self {
        let (node, portal, mesh) = (&world.nodes[placed.node], &placed.portal, &placed.window.mesh);
        Self {
            name: &node.node.name,
            inside: world.holder_of(placed.node),
            visible: node.visible,
            layer: &node.layer,
            transform: columns(node.world_from_node),
            size: portal.size,
            window: (0..mesh.triangles.len() as u32)
                .map(|triangle| mesh.corners(triangle).map(|corner| (corner.truncate() * portal.size).map(rounded)))
                .collect(),
            hides: &portal.hides,
            occluders: &portal.occluders,
            cast_radius: if let Cast::Sphere { radius } = portal.cast { radius } else { 0.0 },
            max_distance: portal.max_distance,
            blend: portal.blend,
            link: portal.link.as_deref(),
            recursion: portal.recursion,
            background: portal.background,
            contents: node.node.children.iter().map(|child| child.name.as_str()).collect(),
        }
    }
}

fn bake<'a>(world: &'a World, decals: Option<&'a BakedAtlas>) -> Baked<'a> {
    let prefabs = world.cutters().map(|cutter| {
        let rings = if let Form::Volume(outline) = &cutter.form { outline.rings().collect() } else { Vec::new() };
        let stamp = match &cutter.prefab.shape {
            PrefabShape::Stamp { file, size, rim } => Some(BakedStamp { file: file.clone(), size: *size, rim: *rim }),
            PrefabShape::Polygon { .. }
            | PrefabShape::Svg { .. }
            | PrefabShape::Drawn { .. }
            | PrefabShape::Mesh { .. } => None,
        };
        (
            cutter.name.as_str(),
            BakedPrefab {
                depth: cutter.prefab.depth,
                height: cutter.prefab.height,
                stencil_ref: cutter.prefab.stencil_ref,
                rings,
                stamp,
            },
        )
    });
    let trails = world.trails.iter().map(|trail| {
        let Trail { name, inside, visible, length, prints, medium, .. } = Trail::new(world, trail);
        let unstretched =
            |print: &crate::world::Print| crate::world::Print { tallness: 1.0, ..*print }.world_from_prefab();
        let transforms = trail.prints().map(|(_, print)| columns(unstretched(print))).collect();
        let cell = |atlas: &BakedAtlas, print: &crate::world::Print| {
            atlas.cell_of(trail.node, &trail.cutter(print.hind)?.name, print.world_from_prefab().translation)
        };
        let cells = decals.map(|atlas| trail.prints().map(|(_, print)| cell(atlas, print)).collect());
        BakedTrail { name, inside, visible, length, prints, transforms, cells, medium }
    });
    let tracks = world.tracks.iter().map(|track| Track::new(world, track));
    let named = world.nodes.iter().flat_map(|placed| placed.node.kind.media());
    let with_stains = named.map(|name| if world.scene.follows_ground(name) { STAIN } else { name });
    let media = with_stains.filter_map(|name| {
        let Medium { sink, wall, noise, rim_width, rim, tread, scuff, crumbs, shade, gloss, glow, carried, tint: _ } =
            world.scene.medium(name)?;
        Some((
            name,
            BakedMedium { sink, wall, noise, rim_width, rim, tread, scuff, crumbs, shade, gloss, glow, carried },
        ))
    });
    let holes = world.holes.iter().filter_map(|hole| {
        let placed = &world.nodes[hole.node];
        let Kind::Hole(settings) = &placed.node.kind else { return None };
        let soil = hole.soil.as_ref()?;
        Some(BakedHole {
            name: &placed.node.name,
            inside: world.holder_of(hole.node),
            visible: placed.visible,
            prefab: &hole.cutter.name,
            transform: columns(hole.world_from_prefab),
            side: if settings.side == Foot::Left { Side::Left } else { Side::Right },
            medium: soil.medium.as_deref(),
            age: hole.wear.age,
            tint: Tint::new(soil, hole.wear.tint),
            cell: decals
                .and_then(|atlas| atlas.cell_of(hole.node, &hole.cutter.name, hole.world_from_prefab.translation)),
        })
    });
    let portals = world.portals.iter().map(|portal| BakedPortal::new(world, portal));
    Baked {
        baked: 1,
        origin: None,
        prefabs: prefabs.collect(),
        media: media.collect(),
        trails: trails.collect(),
        tracks: tracks.collect(),
        holes: holes.collect(),
        portals: portals.collect(),
        decals,
    }
}

/// How a baked file names a stamp. One from outside its folder is copied into it, so that the two can be shipped.
fn provide_stamp(batch: &mut Batch, stamp: &Path, baked: &Path) -> Result<String, Error> {
    let folder = files::real(files::folder_of(baked));
    let stamp = files::resolved(stamp);
    if stamp.starts_with(&folder) {
        return Ok(files::relative(&stamp, Some(&folder)));
    }
    let bytes = std::fs::read(&stamp).map_err(|cause| Error::in_file(&stamp, cause))?;
    // With its checksum in its name, a copy replaces no other picture.
    let name = format!("{:08x}-{}", crc32fast::hash(&bytes), stamp.file_name().unwrap_or_default().to_string_lossy());
    let copy = folder.join(baked.file_name().unwrap_or_default()).with_extension("stamps").join(name);
    if !copy.exists() {
        batch.provide(&copy, &bytes)?;
    }
    Ok(files::relative(&copy, Some(&folder)))
}

/// As RON or as JSON, by the file's extension.
pub fn stage(
    batch: &mut Batch,
    world: &World,
    library: &Library,
    file: &Path,
    options: Options,
    origin: Option<String>,
    progress: &Progress,
) -> Result<Report, Error> {
    let staged = (options.holes == Holes::Decals).then(|| BakedAtlas::stage(batch, world, file, options, progress));
    let (atlas, warnings) = staged.transpose()?.unzip();
    let mut baked = Baked { origin, ..bake(world, atlas.as_ref()) };
    let stamps = baked.prefabs.values_mut().filter_map(|prefab| prefab.stamp.as_mut());
    for stamp in stamps.filter(|stamp| !is_built_in(&stamp.file)) {
        stamp.file = provide_stamp(batch, &library.locate(&stamp.file), file)?;
    }
    let text = if files::extension(file) == "ron" {
        let layout = ron::ser::PrettyConfig::new().depth_limit(4).new_line("\n");
        ron::ser::to_string_pretty(&baked, layout).map_err(Error::new)?
    } else {
        serde_json::to_string(&baked).map_err(Error::new)?
    };
    batch.write(file, text.as_bytes())?;
    Ok(Report { warnings: warnings.unwrap_or_default(), ..Report::default() })
}
