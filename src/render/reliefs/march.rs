//! Gives each view its tiles, and presses them into the ground that it has drawn.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wgpu::{BindingResource, BindingType, ShaderStages};

use super::atlas::{Atlas, MOST_SLOTS, slot_corner};
use super::quadtree::{Branch, Leaf, Quadtree};
use super::sources::{Part, Sources};
use super::tiles::{TileId, Tiles};
use crate::render::device::bindings::{FILTERED, FLOATS, UINTS, texture_binding, write_only};
use crate::render::device::{Gpu, Timer, Uniforms, shader_struct, shaders};
use crate::render::frame::targets::PRESSED_FORMATS;
use crate::render::frame::{GBufferPass, Pass, Rect, Resolve, Shot, View, dispatch};
use crate::world::{Edit, World};

const LEAF: u32 = 1 << 31;
/// Tiles that are remembered, with or without marks.
const KNOWN_TILES: usize = 8 * MOST_SLOTS;

shader_struct! {
    struct MarchJob as "MarchJob" {
        towards_sun: Vec3,
        highest: f32,
        first_pixel: IVec2,
        end_pixel: IVec2,
        corner: Vec2,
        side: f32,
        root: u32,
        is_lit: u32,
        has_shadows: u32,
        padding: [u32; 2],
    }
}

shader_struct! {
    struct LayerData as "Layer" {
        origin: Vec3,
        span: f32,
        slot: Vec2,
        extremes: Vec2,
        texel: f32,
        width: f32,
        is_last: u32,
        padding: u32,
    }
}

pub struct ReliefPlan {
    uniform: u32,
    rect: Rect,
}

/// What `march.wgsl` reads, for all views.
struct Tables {
    tree: Vec<u32>,
    layers: Vec<LayerData>,
}

pub struct Reliefs {
    /// The visible marks of each.
    rooms: Vec<Arc<Sources>>,
    tiles: Tiles,
    atlas: Atlas,
    /// The uniforms' and the march's.
    layouts: [wgpu::BindGroupLayout; 2],
    march: OnceCell<wgpu::ComputePipeline>,
    resolve: Resolve,
    sampler: wgpu::Sampler,
    tables: Option<[wgpu::TextureView; 2]>,
}

impl Reliefs {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let (sampler, [surface, depths]) =
            (BindingType::Sampler(wgpu::SamplerBindingType::Filtering), PRESSED_FORMATS.map(write_only));
        let march = [FLOATS, UINTS, FILTERED, FILTERED, FILTERED, UINTS, sampler, UINTS, UINTS, surface, depths];
        Self {
            rooms: Vec::new(),
            tiles: Tiles::default(),
            atlas: Atlas::new(gpu),
            layouts: [uniforms.clone(), gpu.layout("relief march", ShaderStages::COMPUTE, &march)],
            march: OnceCell::new(),
            resolve: Resolve::new(gpu, uniforms, 3),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("relief atlas"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            tables: None,
        }
    }

    /// With an edit, only its nodes are looked at.
    pub fn update(&mut self, gpu: &Gpu, world: &World, edit: Option<&Edit>) {
        let mut come = match edit {
            Some(edit) => {
                Vec::from_iter(edit.marked.iter().flat_map(|&id| world.marks_of(id).map(move |marks| (id, marks))))
            }
            None => Vec::from_iter(world.marks()),
        };
        come.retain(|&(id, _)| world.nodes[id].visible);
        self.atlas.prepare_for(gpu, &Vec::from_iter(come.iter().map(|(_, marks)| &*marks.imprint)), edit.is_none());
        let mut by_room = vec![Vec::new(); world.rooms.len()];
        for (id, marks) in come {
            by_room[world.nodes[id].room].push(Part::whole(world, id, marks));
        }
        self.rooms.resize_with(by_room.len(), Arc::default);
        for (sources, parts) in self.rooms.iter_mut().zip(by_room) {
            let is_gone = |id| edit.is_none_or(|edit| edit.marked.binary_search(&id).is_ok());
            Arc::make_mut(sources).replace(is_gone, parts);
        }
    }

    /// One for each view.
    pub fn plan(&mut self, gpu: &Gpu, shot: &Shot, views: &[View], uniforms: &mut Uniforms) -> Vec<Option<ReliefPlan>> {
        let Self { rooms, tiles, atlas, .. } = self;
        let mut shown = HashMap::new();
        tiles.frame += 1;
        // Depth is measured, and the other passes are looked at. What does not fit in the atlas gets coarser.
        let mut coarseness = if shot.pass == Pass::Depth { 0.45 } else { 1.5 };
        let trees = loop {
            let trees = Vec::from_iter(views.iter().map(|view| {
                let sources = shown.entry(view.room?).or_insert_with_key(|&room| unhidden(&rooms[room], shot));
                Quadtree::new(view, sources, coarseness, tiles)
            }));
            let leaves = trees.iter().flatten().flat_map(|tree| &tree.leaves);
            let layers: HashSet<_> = leaves.flat_map(|leaf| leaf.layers().map(|layer| (leaf.id, layer))).collect();
            if layers.len() <= MOST_SLOTS {
                make_resident(gpu, &layers, tiles, atlas);
                break trees;
            }
            coarseness *= 1.4;
        };
        let mut tables = Tables { tree: vec![0], layers: Vec::new() };
        let plan = |(view, tree): (&View, Option<Quadtree>)| {
            let tree = tree?;
            let (rect, first_layer, light) = (view.rect_of(tree.bounds, 1.0)?, tables.layers.len(), &shot.world.light);
            let root = tables.add(view, &tree, tiles);
            let job = MarchJob {
                towards_sun: light.towards_sun().as_vec3(),
                highest: tables.layers[first_layer..].iter().map(|layer| layer.extremes.x).fold(0.0, f32::max),
                first_pixel: rect.min.as_ivec2(),
                end_pixel: rect.max.as_ivec2(),
                corner: (tree.corner - view.world_from_view.translation.xz()).as_vec2(),
                side: tree.side as f32,
                root,
                is_lit: (shot.pass == Pass::Color).into(),
                has_shadows: light.shadows.into(),
                padding: [0; 2],
            };
            Some(ReliefPlan { uniform: uniforms.push(job), rect })
        };
        let plans = views.iter().zip(trees).map(plan).collect();
        self.tables = (!tables.layers.is_empty())
            .then(|| [gpu.table("relief tree", &tables.tree), gpu.table("relief layers", &tables.layers)]);
        plans
    }

    /// Draws the tiles that are new or changed.
    pub fn splat(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, timer: &mut Timer) {
        self.atlas.splat(gpu, encoder, timer);
    }

    /// Reads the ground in the G-buffer, and writes it again where it has relief.
    pub fn draw(&self, gpu: &Gpu, target: &mut GBufferPass, plan: &ReliefPlan) {
        let march = self
            .march
            .get_or_init(|| gpu.compute(&gpu.module(&shaders::MARCH), "march", &self.layouts.each_ref(), &[]));
        let [depth, surface, ..] = target.targets.g_buffer.each_ref().map(texture_binding);
        let [shapes, covers, paints, owners] =
            self.atlas.textures.as_ref().expect("a plan has tiles").each_ref().map(texture_binding);
        let [tree, layers] = self.tables.as_ref().expect("a plan has layers").each_ref().map(texture_binding);
        let (sampler, pressed) =
            (BindingResource::Sampler(&self.sampler), target.targets.pressed(gpu).each_ref().map(texture_binding));
        let [surface_after, depths_after] = pressed;
        let resources =
            [depth, surface, shapes, covers, paints, owners, sampler, tree, layers, surface_after, depths_after];
        let mut pass = target.compute_pass(plan.uniform);
        pass.set_bind_group(1, &gpu.bind("relief march", &self.layouts[1], resources), &[]);
        dispatch(&mut pass, march, plan.rect.size());
        drop(pass);
        self.resolve.draw(gpu, target, plan.rect);
    }
}

fn unhidden(all: &Arc<Sources>, shot: &Shot) -> Arc<Sources> {
    let mut sources = all.clone();
    if all.parts().any(|part| shot.hidden[part.node]) {
        Arc::make_mut(&mut sources).replace(|node| shot.hidden[node], Vec::new());
    }
    sources
}

/// Each is a tile and one of its layers.
fn make_resident(gpu: &Gpu, wanted: &HashSet<(TileId, usize)>, tiles: &mut Tiles, atlas: &mut Atlas) {
    let needed = wanted.len();
    if needed > atlas.slots() {
        atlas.grow(gpu, (needed * 3 / 2).next_power_of_two().min(MOST_SLOTS));
        for layer in tiles.known.values_mut().flat_map(|tile| &mut tile.layers) {
            layer.slot = None;
        }
        tiles.free_slots = (0..atlas.slots() as u32).rev().collect();
    }
    let missing = Vec::from_iter(wanted.iter().filter(|(id, layer)| tiles.known[id].layers[*layer].slot.is_none()));
    tiles.evict(missing.len(), KNOWN_TILES, wanted);
    for &(id, layer) in missing {
        let layer = &mut tiles.known.get_mut(&id).expect("a leaf is known").layers[layer];
        (layer.slot, layer.stale) = (Some(tiles.free_slots.pop().expect("enough were evicted")), u64::MAX);
    }
    let stale = Vec::from_iter(wanted.iter().filter(|(id, layer)| tiles.known[id].layers[*layer].stale != 0));
    let with_sources =
        |&&(id, layer): &&(TileId, usize)| (id, &*tiles.known[&id].sources, &tiles.known[&id].layers[layer]);
    atlas.fill(&Vec::from_iter(stale.iter().map(with_sources)));
    for (id, layer) in stale {
        tiles.known.get_mut(id).expect("a leaf is known").layers[*layer].stale = 0;
    }
}

impl Tables {
    /// Gives the place of the tree's first four branches.
    fn add(&mut self, view: &View, tree: &Quadtree, tiles: &Tiles) -> u32 {
        let (root, eye) = (self.tree.len() as u32, view.world_from_view.translation);
        for branch in &tree.branches {
            self.tree.push(match *branch {
                Branch::Empty => 0,
                Branch::Split(first) => root + first as u32,
                Branch::Leaf(_) => LEAF | self.layers.len() as u32,
            });
            let &Branch::Leaf(leaf @ Leaf { id, .. }) = branch else { continue };
            let layers = &tiles.known[&id].layers[leaf.layers()];
            let corner = id.outer_corner();
            for (number, layer) in (1..).zip(layers) {
                self.layers.push(LayerData {
                    origin: (glam::DVec3::new(corner.x, layer.low, corner.y) - eye).as_vec3(),
                    span: (layer.high - layer.low) as f32,
                    slot: slot_corner(layer.slot.expect("every leaf is resident")),
                    extremes: layer.extremes,
                    texel: id.texel() as f32,
                    width: layer.width,
                    padding: 0,
                    is_last: (number == layers.len()).into(),
                });
            }
        }
        root
    }
}
