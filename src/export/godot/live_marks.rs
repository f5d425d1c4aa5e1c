//! A world's marks as the add-on holds them: a record of each for the GPU, and its box for the scripts.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::export::holes::holes_of;
use crate::export::options::Options;
use crate::geometry::Bounds;
use crate::gpu_layout::shader_struct;
use crate::scene::Kind;
use crate::world::relief::{DEEPEST, Mark, Marks, Pose};
use crate::world::{Imprint, NodeId, RoomId, Solids, World};

/// In metres. A mark knows the ground this far around itself, for its rim's shadow. Matches `live.wgsl`.
const SURROUNDINGS: f32 = 0.06;
/// Boxes are rounded to this, and then take less room in a file.
const BOX_STEP: f64 = 1.0 / 256.0;

shader_struct! {
    pub struct LiveMark as "LiveMark" {
        pose: Pose,
        origin: [f32; 3],
        group: u32,
        /// How far the ground strays from its plane.
        rise: f32,
        born: f32,
    }
}

/// The marks that one node makes with one imprint.
pub struct Group {
    pub node: NodeId,
    pub imprint: Arc<Imprint>,
    /// A prefab or a tread.
    pub foot: String,
    pub medium: Option<String>,
}

/// From old to fresh.
#[derive(Default)]
pub struct RoomMarks {
    pub records: Vec<LiveMark>,
    pub centres: Vec<Vec3>,
    pub halves: Vec<Vec3>,
    /// The highest rim, the deepest press, and the sole's width.
    pub extremes: Vec<Vec3>,
}

pub struct LiveMarks {
    pub groups: Vec<Group>,
    /// Each with its group.
    marks: Vec<(usize, Mark)>,
}

fn rise(mark: &Mark, imprint: &Imprint, ground: &Solids) -> f64 {
    let [corner, across, along, _] = mark.corners(imprint, 0.0);
    let reach = f64::from(mark.pose.reach);
    let stray = |index: i32| {
        let offset =
            corner + (across - corner) * (index % 3) as f32 / 2.0 + (along - corner) * (index / 3) as f32 / 2.0;
        let on_plane = mark.origin + Vec3::new(offset.x, mark.pose.slope.dot(offset), offset.y).as_dvec3();
        Some((ground.cast_down(on_plane + DVec3::Y * reach, 2.0 * reach)?.point.y - on_plane.y).abs())
    };
    // Between those places it may stray further.
    (1.3 * (0..9).filter_map(stray).fold(0.0, f64::max) / BOX_STEP).round() * BOX_STEP
}

impl LiveMarks {
    pub fn new(world: &World, options: Options) -> Self {
        let mut live = Self { groups: Vec::new(), marks: Vec::new() };
        let mut places = HashMap::new();
        let mut add =
            |node: NodeId, imprint: &Arc<Imprint>, marks: &[Mark], names: &dyn Fn() -> (String, Option<String>)| {
                let group = *places.entry((node, imprint.key)).or_insert_with(|| {
                    let (foot, medium) = names();
                    live.groups.push(Group { node, imprint: imprint.clone(), foot, medium });
                    live.groups.len() - 1
                });
                live.marks.extend(marks.iter().map(|mark| (group, *mark)));
            };
        for (node, marks) in world.marks().filter(|(_, marks)| marks.imprint.is_soft && options.is_live(true)) {
            add(node, &marks.imprint, &marks.list, &|| names_of(world, node, marks));
        }
        let mut sheer = HashMap::new();
        let holes = if options.is_live(false) { holes_of(world) } else { Vec::new() };
        for hole in holes.iter().filter(|hole| !hole.is_soft()) {
            let tint = world.nodes[hole.node].node.kind.tint();
            let imprint =
                sheer.entry((hole.node, hole.cutter.revision)).or_insert_with(|| Imprint::sheer(hole.cutter, tint));
            let Some(imprint) = imprint else { continue };
            let wear = crate::world::Wear { age: 0.0, ..hole.wear };
            let mark = Mark::print(imprint, &hole.world_from_prefab, (hole.depth_scale as f32, 1.0), wear, 0);
            add(hole.node, imprint, mark.as_slice(), &|| (hole.cutter.name.clone(), None));
        }
        live.marks.sort_by_key(|(group, mark)| mark.order(world.name(live.groups[*group].node)));
        live
    }

    pub fn in_room(&self, world: &World, room: RoomId) -> RoomMarks {
        let ground = &world.rooms[room].ground;
        ground.prepare_for_drops();
        let own = self.marks.par_iter().filter(|(group, _)| world.nodes[self.groups[*group].node].room == room);
        let described = |(group, mark): &(usize, Mark)| {
            let imprint = &self.groups[*group].imprint;
            let rise = rise(mark, imprint, ground);
            let corners = mark.corners(imprint, SURROUNDINGS).map(|at| Vec3::new(at.x, mark.pose.slope.dot(at), at.y));
            let bounds = Bounds::around(corners.map(|corner| mark.origin + corner.as_dvec3()));
            let centre = (bounds.centre() / BOX_STEP).round() * BOX_STEP;
            let half = ((bounds.size() / 2.0 + DVec3::Y * rise) / BOX_STEP + 0.5).ceil() * BOX_STEP;
            let extremes = imprint.recipe.extremes(&mark.pose) * glam::Vec2::new(1.0, DEEPEST);
            let extremes = (extremes.extend(imprint.recipe.width(mark.pose.scale)) * 1024.0).ceil() / 1024.0;
            let origin = mark.origin.as_vec3().to_array();
            let record = LiveMark { pose: mark.pose, origin, group: *group as u32, rise: rise as f32, born: 0.0 };
            (record, centre.as_vec3(), half.as_vec3(), extremes)
        };
        let (records, centres, halves, extremes) = own.map(described).collect::<Vec<_>>().into_iter().collect();
        RoomMarks { records, centres, halves, extremes }
    }
}

/// The foot and the medium that made a list of marks.
fn names_of(world: &World, node: NodeId, marks: &Marks) -> (String, Option<String>) {
    let place_in = |soil: &crate::world::Soil| {
        let is_its = |imprint: &Option<Arc<Imprint>>| imprint.as_ref().is_some_and(|own| own.key == marks.imprint.key);
        Some((soil.imprints.iter().position(is_its)?, soil.medium.clone()))
    };
    match &world.nodes[node].node.kind {
        Kind::Trail(trail) => {
            let found = world.trail(node).and_then(|placed| placed.inputs.soils.list.iter().find_map(place_in));
            let (foot, medium) = found.unwrap_or_default();
            ([trail.prefab.as_str(), trail.hind_prefab()][foot].to_owned(), medium)
        }
        Kind::Track(track) => {
            let found = world.track(node).and_then(|placed| placed.soils.list.iter().find_map(place_in));
            (track.tread.clone(), found.unwrap_or_default().1)
        }
        Kind::Hole(hole) => {
            let place = world.holes.binary_search_by_key(&node, |hole| hole.node).ok();
            (hole.prefab.clone(), place.and_then(|place| world.holes[place].soil.as_ref()?.medium.clone()))
        }
        Kind::Group | Kind::Object(_) | Kind::Portal(_) | Kind::Camera(_) => Default::default(),
    }
}
