//! Holes that overlap or are many, which one compute pass follows each sight line through. It is exact at any overlap.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec2, DVec3, IVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::buckets::{Buckets, touching};
use super::groups::{Group, OwnedHole};
use super::outlines::Outlines;
use crate::geometry::Bounds;
use crate::geometry::outline_grid::OutlineGrid;
use crate::render::device::bindings::{FLOATS, UINTS, texture_binding, write_only};
use crate::render::device::{Gpu, Uniforms, shader_struct, shaders};
use crate::render::frame::targets::PRESSED_FORMATS;
use crate::render::frame::{Frustum, GBufferPass, Rect, Resolve, View, dispatch};
use crate::world::Cutter;

/// Up to this many near holes, those that stand alone are drawn as volumes. More are quicker to follow with the rest.
const FEW: usize = 1000;
/// As a share of the picture's height. A camera that has turned is likely to turn further.
const TURNING_ROOM: f64 = 0.3;
/// An editor draws several pictures in turn.
const FRAMES_KEPT: u64 = 4;
/// In metres. Holes that come this close may share a wall, which rounding must not leave standing.
const FLUSH: f64 = 1e-4;
/// Along a side of a square of ground. Matches `crowds.wgsl`.
const PARTS: i32 = 5;
/// The bits of a place in an outline's grid that lie after its point, and the furthest place that those before can hold.
const FRACTION: i32 = 12;
const MOST_CELLS: f32 = 100_000.0;

shader_struct! {
    struct CrowdJob as "CrowdJob" {
        eye: Vec3,
        square: f32,
        first_pixel: IVec2,
        end_pixel: IVec2,
        bucket_mask: u32,
        bucket_stride: u32,
        tolerance: f32,
        padding: u32,
    }
}

shader_struct! {
    struct CrowdPrism as "CrowdPrism" {
        rows: [Vec4; 3],
        first_cell: u32,
        size: u32,
        owner: u32,
        width: f32,
    }
}

shader_struct! {
    struct Listing as "Listing" {
        prism: u32,
        lowest: f32,
        touched: u32,
        padding: u32,
    }
}

/// A hole near the eye, with its place among the groups.
pub struct Near {
    pub group: usize,
    pub hole: OwnedHole,
    pub bounds: Bounds,
}

/// The holes near the eye, parted into those that stand alone and those that do not.
pub struct CrowdLists {
    pub lone: Vec<Near>,
    crowd: Option<Crowd>,
    /// For each box of the groups, whether its holes are here. Of many, only those around the view are.
    holds: Vec<bool>,
}

struct Crowd {
    origin: DVec3,
    bounds: Bounds,
    /// All but the eye and the pixels.
    job: CrowdJob,
    tables: [wgpu::TextureView; 6],
}

pub struct CrowdPlan {
    uniform: u32,
    rect: Rect,
    tables: [wgpu::TextureView; 6],
}

fn prism(OwnedHole { instance, owner }: OwnedHole, cutter: &Cutter, first_cell: u32, origin: DVec3) -> CrowdPrism {
    let (grid, depth) = (cutter.grid(), cutter.prefab.depth * f64::from(instance.depth));
    let prefab_from_grid = DAffine3::from_translation(DVec3::new(grid.origin.x, -depth, grid.origin.y))
        * DAffine3::from_scale(DVec3::new(grid.cell, depth + cutter.prefab.height, grid.cell));
    let crowd_from_prefab = DAffine3::from_translation(-origin) * instance.world_from_prefab();
    let grid_from_crowd = DMat4::from((crowd_from_prefab * prefab_from_grid).inverse());
    CrowdPrism {
        rows: [0, 1, 2].map(|row| grid_from_crowd.row(row).as_vec4()),
        first_cell,
        size: grid.size.x | grid.size.y << 16,
        owner,
        width: cutter.width() as f32 * instance.axes[0].length(),
    }
}

/// A bit for each part of a square of ground that a prism may lie over, row by row.
fn touched(prism: &CrowdPrism, grid: &OutlineGrid, bounds: Bounds, centre: DVec2, side: f32) -> u32 {
    let [x, y, z, origin] = [0, 1, 2, 3].map(|axis| Vec2::new(prism.rows[0][axis], prism.rows[2][axis]));
    let middle = origin + x * centre.x as f32 + y * bounds.centre().y as f32 + z * centre.y as f32;
    // The margin is for the GPU's rounding.
    let reach_of =
        |side: f32| ((x.abs() + z.abs()) * 0.52 * side + y.abs() * bounds.size().y as f32 / 2.0).max_element();
    let in_cells = |place: IVec2| place >> FRACTION;
    // Whole numbers are several times quicker here.
    let fixed = |place: Vec2| (place * (1 << FRACTION) as f32).as_ivec2();
    if reach_of(side).max(middle.abs().max_element()) > MOST_CELLS {
        return u32::MAX;
    }
    if !grid.may_reach(in_cells(fixed(middle)), reach_of(side) as i32 + 1) {
        return 0;
    }
    let part = side / PARTS as f32;
    let (across, down, reach) = (fixed(x * part), fixed(z * part), reach_of(part) as i32 + 1);
    let (first, mut bits) = (fixed(middle - (x + z) * (side - part) / 2.0), 0);
    for row in 0..PARTS {
        for column in 0..PARTS {
            let is_touched = grid.may_reach(in_cells(first + across * column + down * row), reach);
            bits |= u32::from(is_touched) << (row * PARTS + column);
        }
    }
    bits
}

impl Crowd {
    fn new(gpu: &Gpu, groups: &[Group], mut holes: Vec<Near>, origin: DVec3) -> Self {
        holes.sort_by_cached_key(|near| (near.bounds.min.y * 1e6) as i64);
        let mut outlines = Outlines::default();
        let mut add = |cutter: &Cutter| outlines.add([cutter.grid()].into_iter().chain(cutter.coarser_grids()));
        let first_cells = Vec::from_iter(groups.iter().map(|group| (group.count() > 0).then(|| add(group.cutter))));
        let prism =
            |near: &Near| prism(near.hole, groups[near.group].cutter, first_cells[near.group].unwrap_or(0), origin);
        let prisms: Vec<_> = holes.par_iter().with_min_len(512).map(prism).collect();
        let boxes = Vec::from_iter(holes.iter().map(|near| near.bounds.measured_from(origin)));
        let buckets = Buckets::new(&boxes, 0.3, |index, centre, side| {
            touched(&prisms[index], groups[holes[index].group].cutter.grid(), boxes[index], centre, side as f32)
        });
        let listing = |&(prism, touched): &(u32, u32)| Listing {
            prism,
            lowest: boxes[prism as usize].min.y as f32,
            touched,
            padding: 0,
        };
        let listings = Vec::from_iter(buckets.listed.iter().map(listing));
        let ranges = Vec::from_iter(buckets.starts.windows(2).map(|ends| [ends[0], ends[1]]));
        Self {
            origin,
            bounds: holes.iter().map(|near| near.bounds).collect(),
            job: CrowdJob {
                square: buckets.square as f32,
                bucket_mask: buckets.mask,
                bucket_stride: buckets.stride,
                ..bytemuck::Zeroable::zeroed()
            },
            tables: [
                gpu.table("crowd prisms", &prisms),
                gpu.table("crowd buckets", &ranges),
                gpu.table("crowd listings", &listings),
                gpu.table("crowd outline cells", &outlines.cells),
                gpu.table("crowd edges", &outlines.edges),
                gpu.table("crowd edge normals", &outlines.normals),
            ],
        }
    }
}

impl CrowdLists {
    fn new(
        gpu: &Gpu,
        groups: &[Group],
        holds: Vec<bool>,
        is_many: bool,
        origin: DVec3,
        only: Option<&Frustum>,
    ) -> Self {
        let mut is_held = holds.iter();
        let groups = Vec::from_iter(groups.iter().map(|group| group.part(|_| is_held.next() == Some(&true))));
        let mut crowded = Vec::with_capacity(groups.iter().map(Group::count).sum());
        for (index, group) in groups.iter().enumerate() {
            let near = |hole: OwnedHole| Near { group: index, hole, bounds: hole.instance.bounds(group.cutter.bounds) };
            crowded
                .extend(group.holes().map(near).filter(|near| only.is_none_or(|frustum| frustum.meets(near.bounds))));
        }
        let mut lone = Vec::new();
        if !is_many {
            let boxes = Vec::from_iter(crowded.iter().map(|near| near.bounds.measured_from(origin).grown(FLUSH)));
            let mut touches = touching(&boxes).into_iter();
            lone.extend(crowded.extract_if(.., |_| touches.next() == Some(false)));
        }
        Self { lone, crowd: (!crowded.is_empty()).then(|| Crowd::new(gpu, &groups, crowded, origin)), holds }
    }

    /// `tolerance` is how far an outline may stray, in pixels.
    pub fn plan(&self, view: &View, tolerance: f32, uniforms: &mut Uniforms) -> Option<CrowdPlan> {
        let crowd = self.crowd.as_ref()?;
        let (rect, eye) =
            (view.rect_of(crowd.bounds, 0.0)?, (view.world_from_view.translation - crowd.origin).as_vec3());
        let job =
            CrowdJob { eye, tolerance, first_pixel: rect.min.as_ivec2(), end_pixel: rect.max.as_ivec2(), ..crowd.job };
        Some(CrowdPlan { uniform: uniforms.push(job), rect, tables: crowd.tables.clone() })
    }
}

pub struct Crowds {
    /// By a hash of what is in them, each with the frame that last wanted it.
    kept_lists: HashMap<u64, (Arc<CrowdLists>, u64)>,
    frame: u64,
    layouts: [wgpu::BindGroupLayout; 2],
    follow: OnceCell<wgpu::ComputePipeline>,
    resolve: Resolve,
}

impl Crowds {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let bindings = [&[FLOATS][..], &[UINTS; 6], &PRESSED_FORMATS.map(write_only)].concat();
        Self {
            kept_lists: HashMap::new(),
            frame: 0,
            layouts: [uniforms.clone(), gpu.layout("crowd", wgpu::ShaderStages::COMPUTE, &bindings)],
            follow: OnceCell::new(),
            resolve: Resolve::new(gpu, uniforms, 2),
        }
    }

    /// There must be some holes. `rounded_eye` is near the eye, so that single precision is best where it shows.
    /// The lists for a part of a picture are not kept, so they have no more than it shows.
    pub fn gather(&mut self, gpu: &Gpu, groups: &[Group], view: &View, rounded_eye: DVec3) -> Arc<CrowdLists> {
        let boxes = Vec::from_iter(groups.iter().flat_map(Group::boxes));
        // An orthographic eye may be anywhere along its axis.
        let around = Bounds::from_iter(boxes.iter().copied());
        let origin = rounded_eye.max(around.min).min(around.max).round();
        let is_many = groups.iter().map(Group::count).sum::<usize>() > FEW;
        if view.is_of_part && is_many {
            let holds = boxes.iter().map(|&bounds| view.frustum.meets(bounds)).collect();
            return Arc::new(CrowdLists::new(gpu, groups, holds, is_many, origin, Some(&view.frustum)));
        }
        let mut hasher = DefaultHasher::new();
        (origin.to_array().map(f64::to_bits), view.portal, view.level).hash(&mut hasher);
        for group in groups {
            (group.cutter.revision, group.runs.len()).hash(&mut hasher);
            for (hole, _) in &group.singles {
                hasher.write(bytemuck::bytes_of(hole));
            }
            for run in &group.runs {
                (run.key, run.owner).hash(&mut hasher);
            }
        }
        let known = self.kept_lists.remove(&hasher.finish()).map(|(crowd_lists, _)| crowd_lists);
        let room = if known.is_some() { TURNING_ROOM * view.size.y } else { 0.0 };
        let holds_all = |known: &Arc<CrowdLists>| {
            boxes.iter().zip(&known.holds).all(|(&bounds, &is_held)| is_held || !view.frustum.meets(bounds))
        };
        let crowd_lists = known.filter(holds_all).unwrap_or_else(|| {
            let is_around = |bounds: &Bounds| {
                let distance = bounds.distance_to(view.world_from_view.translation);
                !is_many || view.frustum.meets(bounds.grown(room * view.pixel_size(distance)))
            };
            Arc::new(CrowdLists::new(gpu, groups, boxes.iter().map(is_around).collect(), is_many, origin, None))
        });
        self.kept_lists.insert(hasher.finish(), (crowd_lists.clone(), self.frame));
        crowd_lists
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.kept_lists.retain(|_, (_, wanted)| *wanted + FRAMES_KEPT >= self.frame);
    }

    pub fn draw(&self, gpu: &Gpu, target: &mut GBufferPass, plan: &CrowdPlan) {
        let follow = self
            .follow
            .get_or_init(|| gpu.compute(&gpu.module(&shaders::CROWDS), "follow", &self.layouts.each_ref(), &[]));
        let [prisms, starts, listings, cells, edges, normals] = plan.tables.each_ref().map(texture_binding);
        let [surface, depths] = target.targets.pressed(gpu).each_ref().map(texture_binding);
        let depth = texture_binding(&target.targets.g_buffer[0]);
        let resources = [depth, prisms, starts, listings, cells, edges, normals, surface, depths];
        let mut pass = target.compute_pass(plan.uniform);
        pass.set_bind_group(1, &gpu.bind("crowd", &self.layouts[1], resources), &[]);
        dispatch(&mut pass, follow, plan.rect.size());
        drop(pass);
        self.resolve.draw(gpu, target, plan.rect);
    }
}
