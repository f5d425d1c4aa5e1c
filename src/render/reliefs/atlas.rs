//! The textures that hold the tiles, and splatting marks into them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat2, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use wgpu::{BufferUsages, TextureFormat};

use super::sources::{Sources, ones};
use super::tiles::{BLOCK, BLOCKS_IN_ROW, Layer, TEXELS, TileId, strength};
use crate::render::device::bindings::{STORAGE, UINTS, texture_binding, write_only};
use crate::render::device::{Gpu, GrowableBuffer, Timer, shader_struct, shaders};
use crate::world::relief::{Mark, Pose};
use crate::world::{Field, Imprint, Recipe};

/// See `splat.wgsl`.
const FORMATS: [TextureFormat; 4] =
    [TextureFormat::Rgba16Float, TextureFormat::Rgba8Unorm, TextureFormat::Rgba8Unorm, TextureFormat::R32Uint];
const SLOTS_IN_ROW: u32 = 32;
pub const MOST_SLOTS: usize = 1024;
/// Splats in blocks, for one submission. A driver resets a GPU that is busy with one for two seconds.
const MOST_LISTED: u32 = 1 << 17;
/// Feet, stamps and grooves.
const FAMILIES: usize = 3;
/// In metres. Texels up to this wide show every detail.
const SHARP_TEXEL: f32 = 0.002;

shader_struct! {
    struct Splat as "Splat" {
        pose: Pose,
        to_quad: [Vec2; 2],
        corner: Vec2,
        origin: Vec2,
        base: f32,
        above: f32,
        blur: f32,
        strength: f32,
        recipe: u32,
        first_cell: u32,
        owner: u32,
        padding: u32,
    }
}

shader_struct! {
    struct Block as "Block" {
        corner: UVec2,
        first: u32,
        end: u32,
        texel: f32,
        span: f32,
    }
}

pub struct Atlas {
    pub textures: Option<[wgpu::TextureView; 4]>,
    layout: wgpu::BindGroupLayout,
    /// Those that the world has. Each that is built in makes the pipeline slower to compile.
    families: [bool; FAMILIES],
    pipelines: HashMap<[bool; FAMILIES], wgpu::ComputePipeline>,
    block_list: GrowableBuffer,
    /// Of all the fields.
    cells: wgpu::TextureView,
    /// With the place of each one's first cell.
    fields: Vec<(Arc<Field>, u32)>,
    /// These and the rest are waiting to be drawn.
    blocks: Vec<Block>,
    listed: Vec<u32>,
    splats: Vec<Splat>,
    recipes: Vec<Recipe>,
}

/// What one layer adds to those, with its own numbers.
#[derive(Default)]
struct Filling {
    blocks: Vec<Block>,
    listed: Vec<u32>,
    splats: Vec<Splat>,
    recipes: Vec<Recipe>,
}

fn family_of(recipe: &Recipe) -> usize {
    (recipe.kind as usize).min(FAMILIES - 1)
}

pub fn slot_corner(slot: u32) -> Vec2 {
    (UVec2::new(slot % SLOTS_IN_ROW, slot / SLOTS_IN_ROW) * TEXELS).as_vec2()
}

fn block_place(block: u32) -> UVec2 {
    UVec2::new(block % BLOCKS_IN_ROW, block / BLOCKS_IN_ROW)
}

fn first_cell(fields: &[(Arc<Field>, u32)], field: &Arc<Field>) -> Option<u32> {
    fields.iter().find(|(known, _)| Arc::ptr_eq(known, field)).map(|(_, first)| *first)
}

fn filling(id: TileId, near: &Sources, layer: &Layer, fields: &[(Arc<Field>, u32)]) -> Filling {
    let texel = id.texel() as f32;
    let (blur, side) = ((texel - SHARP_TEXEL).max(0.0), texel * BLOCK as f32);
    let is_wanted = |(_, mark): &(_, &Mark)| {
        let is_in_layer = mark.bounds.min.y < layer.high && mark.bounds.max.y > layer.low;
        is_in_layer && id.blocks_under(mark.bounds) & layer.stale != 0
    };
    let mut marks = Vec::from_iter(near.marks().filter(is_wanted));
    marks.sort_by_cached_key(|(source, mark)| mark.order(&*source.name));
    let (mut filling, mut lists) = (Filling::default(), vec![Vec::new(); BLOCKS_IN_ROW.pow(2) as usize]);
    let mut recipe_places = HashMap::new();
    filling.splats.reserve(marks.len());
    for (source, mark) in marks {
        let imprint = &source.marks.imprint;
        let (origin, corners) = ((mark.origin.xz() - id.outer_corner()).as_vec2(), mark.corners(imprint, 2.0 * texel));
        let in_blocks = corners.map(|corner| (origin + corner) / side);
        let [min, max] = [Vec2::min, Vec2::max].map(|pick| in_blocks.into_iter().fold(in_blocks[0], pick));
        let blocks = TileId::blocks_between(min, max) & layer.stale;
        if blocks == 0 {
            continue;
        }
        let to_quad = Mat2::from_cols(corners[1] - corners[0], corners[2] - corners[0]).inverse();
        // A slanting mark misses many of the blocks in its box.
        let reach = 0.5 + (to_quad.x_axis.abs() + to_quad.y_axis.abs()) * side / 2.0;
        let is_touched = |&block: &usize| {
            let centre = (block_place(block as u32).as_vec2() + 0.5) * side;
            (to_quad * (centre - origin - corners[0]) - 0.5).abs().cmple(reach).all()
        };
        for block in ones(blocks.into()).filter(is_touched) {
            lists[block].push(filling.splats.len() as u32);
        }
        let recipe = *recipe_places.entry(imprint.key).or_insert_with(|| {
            filling.recipes.push(imprint.recipe);
            filling.recipes.len() as u32 - 1
        });
        filling.splats.push(Splat {
            pose: mark.pose,
            to_quad: [to_quad.x_axis, to_quad.y_axis],
            corner: corners[0],
            origin,
            base: (mark.origin.y - layer.low) as f32,
            above: mark.pose.reach + 2.0 * blur,
            blur,
            strength: strength(imprint.recipe.width(mark.pose.scale), id.texel()),
            recipe,
            first_cell: imprint.field.as_ref().and_then(|field| first_cell(fields, field)).unwrap_or(0),
            owner: source.owner,
            padding: 0,
        });
    }
    let corner = slot_corner(layer.slot.expect("a layer gets its slot first")).as_uvec2();
    for block in ones(layer.stale.into()).map(|block| block as u32) {
        let first = filling.listed.len() as u32;
        filling.listed.append(&mut lists[block as usize]);
        filling.blocks.push(Block {
            corner: corner + block_place(block) * BLOCK,
            first,
            end: filling.listed.len() as u32,
            texel,
            span: (layer.high - layer.low) as f32,
        });
    }
    filling
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            textures: None,
            layout: gpu.layout(
                "splats",
                wgpu::ShaderStages::COMPUTE,
                &[&[UINTS, UINTS, UINTS, STORAGE, UINTS][..], &FORMATS.map(write_only)].concat(),
            ),
            families: Default::default(),
            pipelines: HashMap::new(),
            block_list: GrowableBuffer::new(gpu, "splat blocks", BufferUsages::STORAGE),
            cells: gpu.table::<Vec2>("fields", &[]),
            fields: Vec::new(),
            blocks: Vec::new(),
            listed: Vec::new(),
            splats: Vec::new(),
            recipes: Vec::new(),
        }
    }

    pub fn slots(&self) -> usize {
        self.textures.as_ref().map_or(0, |[first, ..]| (first.texture().height() / TEXELS * SLOTS_IN_ROW) as usize)
    }

    /// To at least that many slots. What it held is lost.
    pub fn grow(&mut self, gpu: &Gpu, slots: usize) {
        let size = UVec2::new(SLOTS_IN_ROW, (slots as u32).div_ceil(SLOTS_IN_ROW)) * TEXELS;
        self.textures =
            Some(FORMATS.map(|format| gpu.texture("relief atlas", size, format, wgpu::TextureUsages::STORAGE_BINDING)));
    }

    /// For those imprints, and unless `is_all` for the earlier ones too.
    pub fn prepare_for(&mut self, gpu: &Gpu, imprints: &[&Imprint], is_all: bool) {
        for (family, is_used) in self.families.iter_mut().enumerate() {
            *is_used = (*is_used && !is_all) || imprints.iter().any(|imprint| family_of(&imprint.recipe) == family);
        }
        let earlier = Vec::from_iter(self.fields.iter().filter(|_| !is_all).map(|(field, _)| field.clone()));
        let mut fields = Vec::from_iter(imprints.iter().filter_map(|imprint| imprint.field.as_ref()).chain(&earlier));
        fields.sort_unstable_by_key(|field| Arc::as_ptr(field));
        fields.dedup_by_key(|field| Arc::as_ptr(field));
        if fields.iter().all(|field| first_cell(&self.fields, field).is_some()) {
            return;
        }
        fields.par_iter().for_each(|field| _ = field.cells());
        let mut cells = Vec::new();
        let place = |field: &Arc<Field>| {
            cells.extend_from_slice(field.cells());
            (field.clone(), (cells.len() - field.cells().len()) as u32)
        };
        self.fields = fields.into_iter().map(place).collect();
        self.cells = gpu.table("fields", &cells);
    }

    /// Has the stale blocks of layers drawn into their slots by the next [`Self::splat`].
    pub fn fill(&mut self, layers: &[(TileId, &Sources, &Layer)]) {
        let fields = &self.fields;
        let fillings: Vec<_> = layers.par_iter().map(|&(id, near, layer)| filling(id, near, layer, fields)).collect();
        self.splats.reserve(fillings.iter().map(|filling| filling.splats.len()).sum());
        for Filling { blocks, listed, splats, recipes } in fillings {
            let [first_listed, first_splat, first_recipe] =
                [self.listed.len(), self.splats.len(), self.recipes.len()].map(|count| count as u32);
            let moved =
                |block: Block| Block { first: block.first + first_listed, end: block.end + first_listed, ..block };
            self.blocks.extend(blocks.into_iter().map(moved));
            self.listed.extend(listed.into_iter().map(|splat| splat + first_splat));
            self.splats.extend(splats.into_iter().map(|splat| Splat { recipe: splat.recipe + first_recipe, ..splat }));
            self.recipes.extend(recipes);
        }
    }

    pub fn splat(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, timer: &mut Timer) {
        let mut blocks = std::mem::take(&mut self.blocks);
        let Some(textures) = self.textures.as_ref().filter(|_| !blocks.is_empty()) else { return };
        let splats = gpu.table("splats", &std::mem::take(&mut self.splats));
        let recipes = gpu.table("recipes", &std::mem::take(&mut self.recipes));
        let listed = gpu.table("splat lists", &std::mem::take(&mut self.listed));
        let pipeline = self.pipelines.entry(self.families).or_insert_with_key(|&[feet, stamps, grooves]| {
            let constants = [("has_feet", feet.into()), ("has_stamps", stamps.into()), ("has_grooves", grooves.into())];
            gpu.compute(&gpu.module(&shaders::SPLAT), "splat", &[&self.layout], &constants)
        });
        let blocks_in_row = BLOCKS_IN_ROW.pow(2) as usize;
        // Each row of workgroups is whole, so the last block fills its row up.
        blocks.resize(blocks.len().next_multiple_of(blocks_in_row), blocks[blocks.len() - 1]);
        let mut rest = &blocks[..];
        while let Some(first) = rest.first() {
            let fitting = rest.partition_point(|block| block.end - first.first <= MOST_LISTED);
            let rows = (fitting / blocks_in_row).max(1);
            self.block_list.fill(gpu, &rest[..rows * blocks_in_row]);
            rest = &rest[rows * blocks_in_row..];
            let [splats, recipes, fields, listed] = [&splats, &recipes, &self.cells, &listed].map(texture_binding);
            let [shapes, covers, paints, owners] = textures.each_ref().map(texture_binding);
            let resources =
                [splats, recipes, fields, self.block_list.binding(), listed, shapes, covers, paints, owners];
            let mut pass = timer.compute_pass(encoder, "splats");
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.bind("splats", &self.layout, resources), &[]);
            pass.dispatch_workgroups(blocks_in_row as u32, rows as u32, 1);
            drop(pass);
            if !rest.is_empty() {
                gpu.queue.submit([std::mem::replace(encoder, gpu.encoder("frame")).finish()]);
            }
        }
    }
}
