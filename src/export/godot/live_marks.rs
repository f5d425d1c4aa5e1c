//! A world's marks as the add-on holds them: a record of each for the GPU, and its box for the scripts.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::export::marks::MarkList;
use crate::geometry::Bounds;
use crate::gpu_layout::shader_struct;
use crate::world::relief::{DEEPEST, Mark, Pose};
use crate::world::{Imprint, RoomId, Solids, World};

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

/// From old to fresh.
#[derive(Default)]
pub struct RoomMarks {
    pub records: Vec<LiveMark>,
    pub centres: Vec<Vec3>,
    pub halves: Vec<Vec3>,
    /// The highest rim, the deepest press, and the sole's width.
    pub extremes: Vec<Vec3>,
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

impl RoomMarks {
    pub fn new(world: &World, list: &MarkList, room: RoomId) -> Self {
        let ground = &world.rooms[room].ground;
        ground.prepare_for_drops();
        let own = list.marks.par_iter().filter(|(group, _)| world.nodes[list.groups[*group].node].room == room);
        let described = |(group, mark): &(usize, Mark)| {
            let imprint = &list.groups[*group].imprint;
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
        Self { records, centres, halves, extremes }
    }
}
