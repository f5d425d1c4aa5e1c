//! Objects: keeping the GPU in step with them, culling, and drawing.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rayon::prelude::*;

use super::data::{MapData, PieceData, world_from_drawn};
use super::entry::{Entry, Uploaded};
use super::meshes::GpuMesh;
use super::pipelines::{DrawPhase, Pipelines};
use super::resources::{Geometries, Geometry, Resources, Uploader, drawn};
use super::textures::Textures;
use crate::geometry::{Mesh, Revision};
use crate::render::device::bindings::STORAGE;
use crate::render::device::{Gpu, GrowableBuffer};
use crate::render::frame::{Frustum, Shot};
use crate::scene::{Culprit, Problem, Shading};
use crate::world::{Piece, RoomId, World};

/// A large mesh with more copies in view is a prop, and its chunks are not worth culling one by one.
const FEW_COPIES: usize = 16;
const PIECES_FOR_A_THREAD: usize = 16_384;

pub struct SurfaceDraw {
    resources: u32,
    /// Places in the frame's list of pieces.
    instances: Range<u32>,
    indices: Range<u32>,
    base_vertex: i32,
}

pub struct Surfaces {
    pipelines: Pipelines,
    layout: wgpu::BindGroupLayout,
    /// The pieces, their maps, and the frame's list.
    buffers: [GrowableBuffer; 3],
    group: Option<wgpu::BindGroup>,
    geometries: Geometries,
    refused: HashMap<Revision, String>,
    resources: Vec<(Resources, Geometry)>,
    entries: Vec<Entry>,
    uploaded: Vec<Uploaded>,
    /// For each room, the sum of its pieces' shadow keys.
    shadow_keys: Vec<u64>,
    patched_for: Option<Revision>,
    listed_for: Option<(Revision, Shading)>,
    drawn: Vec<u32>,
    lit: Vec<usize>,
}

impl Surfaces {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout, textures: &Textures) -> Self {
        let layout = gpu.layout("pieces", wgpu::ShaderStages::VERTEX_FRAGMENT, &[STORAGE; 3]);
        let (group, geometries, resources, entries, listed_for, drawn) = Default::default();
        Self {
            pipelines: Pipelines::new(gpu, uniforms, &layout, textures),
            buffers: ["pieces", "piece maps", "drawn pieces"]
                .map(|label| GrowableBuffer::new(gpu, label, wgpu::BufferUsages::STORAGE)),
            layout,
            group,
            geometries,
            resources,
            entries,
            refused: HashMap::new(),
            uploaded: Vec::new(),
            shadow_keys: Vec::new(),
            patched_for: None,
            listed_for,
            drawn,
            lit: Vec::new(),
        }
    }

    fn uploader<'a>(&'a mut self, gpu: &'a Gpu, world: &World, textures: &'a mut Textures) -> Uploader<'a> {
        let (geometries, terrain_layout) = (&mut self.geometries, &self.pipelines.terrain_layout);
        Uploader { gpu, geometries, refused: &mut self.refused, textures, terrain_layout, shading: world.light.shading }
    }

    /// Uploads what is new, and drops the meshes that are gone. True if other textures may be in use than before.
    pub fn update(&mut self, gpu: &Gpu, world: &World, textures: &mut Textures) -> bool {
        let key = Some((world.structure, world.light.shading));
        let has_changed = self.patched_for.replace(world.pieces_revision) != Some(world.pieces_revision);
        let is_relisted =
            std::mem::replace(&mut self.listed_for, key) != key || (has_changed && !self.patch(gpu, world, textures));
        if is_relisted {
            self.list(gpu, world, textures);
        }
        if is_relisted || has_changed {
            self.shadow_keys = vec![0; world.rooms.len()];
            for (room, record) in
                self.entries.iter().zip(&self.uploaded).filter_map(|(entry, record)| Some((entry.room()?, record)))
            {
                self.shadow_keys[room] = self.shadow_keys[room].wrapping_add(record.shadow_key);
            }
        }
        let mut uploader = self.uploader(gpu, world, textures);
        let mut used: HashSet<_> = world.portals.iter().map(|portal| uploader.geometry(&portal.window.mesh)).collect();
        if is_relisted || self.geometries.len() > 2 * (used.len() + self.resources.len()) {
            used.extend(self.resources.iter().map(|(resources, _)| resources.geometry));
            self.geometries.retain(|revision, _| used.contains(revision));
            self.refused.retain(|revision, _| used.contains(revision));
        }
        is_relisted
    }

    /// Sends the pieces that have changed. False if one of them is now drawn with something else.
    fn patch(&mut self, gpu: &Gpu, world: &World, textures: &mut Textures) -> bool {
        let is_changed = |&index: &usize| world.pieces[index].revision != self.uploaded[index].revision;
        let changed: Vec<usize> = (0..world.pieces.len()).filter(is_changed).collect();
        for run in changed.chunk_by(|a, b| a + 1 == *b) {
            let mut data = Vec::with_capacity(run.len());
            for &index in run {
                let (piece, number) = (&world.pieces[index], self.entries[index].resources);
                let resources = self.uploader(gpu, world, textures).resources(piece);
                if resources != self.resources[number as usize].0 {
                    return false;
                }
                if resources.maps.is_some() {
                    self.buffers[1].write_at(gpu, index, &[MapData::new(&piece.material)]);
                }
                self.entries[index] = Entry::new(world, piece, number);
                self.uploaded[index] = Uploaded::new(piece, data.push_mut(PieceData::new(world, piece)));
            }
            self.buffers[0].write_at(gpu, run[0], &data);
        }
        true
    }

    fn list(&mut self, gpu: &Gpu, world: &World, textures: &mut Textures) {
        let data: Vec<_> = world.pieces.iter().map(|piece| PieceData::new(world, piece)).collect();
        let (mut uploader, mut numbers, mut all) = (self.uploader(gpu, world, textures), HashMap::new(), Vec::new());
        let entry = |piece: &Piece| {
            let number = numbers.entry(uploader.resources(piece)).or_insert_with_key(|resources| {
                all.push((resources.clone(), uploader.geometries[&resources.geometry].clone()));
                all.len() as u32 - 1
            });
            Entry::new(world, piece, *number)
        };
        self.entries = world.pieces.iter().map(entry).collect();
        self.uploaded = world.pieces.iter().zip(&data).map(|(piece, data)| Uploaded::new(piece, data)).collect();
        self.resources = all;
        self.buffers[0].fill(gpu, &data);
        let has_maps = |entry: &Entry| self.resources[entry.resources as usize].0.maps.is_some();
        let mapped = &world.pieces[..self.entries.iter().rposition(has_maps).map_or(0, |last| last + 1)];
        self.buffers[1].fill(gpu, &Vec::from_iter(mapped.iter().map(|piece| MapData::new(&piece.material))));
    }

    /// Gives those pieces a signal colour, and the last ones their own again.
    pub fn light_up(&mut self, gpu: &Gpu, world: &World, lit: &[usize]) {
        let before = std::mem::replace(&mut self.lit, lit.to_vec());
        for (pieces, is_lit) in [(&before[..], false), (lit, true)] {
            for (index, piece) in pieces.iter().filter_map(|&index| Some((index, world.pieces.get(index)?))) {
                let data = PieceData::new(world, piece);
                self.buffers[0].write_at(gpu, index, &[if is_lit { data.lit_up() } else { data }]);
            }
        }
    }

    /// The objects whose meshes or textures the GPU could not take. They are left out, or drawn plain.
    pub fn refusals(&self, world: &World, textures: &Textures) -> Vec<Problem> {
        let refusal = |piece: &Piece| {
            let texture = || piece.material.maps().find_map(|map| textures.refused.get(&map.texture.revision));
            let mesh = self.refused.get(&drawn(&piece.solid.mesh).0).map(|cause| ("mesh", cause));
            let (what, cause) = mesh.or_else(|| Some(("texture", texture()?)))?;
            Some(
                Culprit::Node(world.name(piece.node).to_owned())
                    .error(format!("the GPU cannot hold its {what}: {cause}")),
            )
        };
        let has_any = !self.refused.is_empty() || !textures.refused.is_empty();
        let mut refusals = Vec::from_iter(world.pieces.iter().take_while(|_| has_any).filter_map(refusal).take(100));
        refusals.dedup();
        refusals
    }

    pub fn window(&self, mesh: &Mesh) -> &GpuMesh {
        match &self.geometries[&mesh.revision] {
            Geometry::Mesh(mesh) => mesh,
            Geometry::Terrain(_) => unreachable!("a window is a list of triangles"),
        }
    }

    /// Changes when the shadows in a room may.
    pub fn shadow_key(&self, shot: &Shot, room: RoomId) -> u64 {
        let hidden = shot.world.nodes.iter().zip(&shot.hidden).filter(|(_, is_hidden)| **is_hidden);
        let pieces =
            hidden.flat_map(|(placed, _)| placed.pieces.clone()).filter(|&piece| self.entries[piece].is_in(room));
        pieces.fold(self.shadow_keys[room], |key, piece| key.wrapping_sub(self.uploaded[piece].shadow_key))
    }

    /// The draws for the wanted pieces that lie in the frustum. Those that are alike share one.
    pub fn cull(
        &mut self,
        world: &World,
        frustum: &Frustum,
        wanted: impl Fn(&Entry) -> bool + Sync,
    ) -> Vec<SurfaceDraw> {
        let (pieces, entries) = (&world.pieces, self.entries.par_iter().enumerate().with_min_len(PIECES_FOR_A_THREAD));
        let seen = entries.filter(|&(piece, entry)| wanted(entry) && entry.meets(frustum, &pieces[piece]));
        let mut by_resources = vec![Vec::new(); self.resources.len()];
        for (resources, piece) in seen.map(|(piece, entry)| (entry.resources, piece as u32)).collect::<Vec<_>>() {
            by_resources[resources as usize].push(piece);
        }
        let mut draws: Vec<SurfaceDraw> = Vec::new();
        for (resources, pieces) in (0..).zip(by_resources).filter(|(_, pieces)| !pieces.is_empty()) {
            let (geometry, first) = (&self.resources[resources as usize].1, self.drawn.len() as u32);
            self.drawn.extend(&pieces);
            if let Geometry::Mesh(mesh) = geometry
                && (mesh.chunks.is_empty() || pieces.len() > FEW_COPIES)
            {
                let instances = first..self.drawn.len() as u32;
                draws.push(SurfaceDraw { resources, instances, indices: mesh.all.clone(), base_vertex: 0 });
                continue;
            }
            for (place, piece) in (first..).zip(pieces) {
                let frame = world_from_drawn(&world.pieces[piece as usize].solid);
                for chunk in geometry.chunks().iter().filter(|chunk| frustum.meets(chunk.bounds.transformed(&frame))) {
                    let (instances, indices, base_vertex) =
                        (place..place + 1, chunk.indices.clone(), chunk.base_vertex);
                    match draws.last_mut() {
                        Some(last)
                            if (&last.instances, last.indices.end, last.base_vertex)
                                == (&instances, indices.start, base_vertex) =>
                        {
                            last.indices.end = indices.end
                        }
                        _ => draws.push(SurfaceDraw { resources, instances, indices, base_vertex }),
                    }
                }
            }
        }
        draws
    }

    /// Sends what all of a frame's culling has found.
    pub fn upload(&mut self, gpu: &Gpu) {
        self.buffers[2].fill(gpu, &self.drawn);
        self.drawn.clear();
        self.group = Some(gpu.bind("pieces", &self.layout, self.buffers.each_ref().map(GrowableBuffer::binding)));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, draws: &[SurfaceDraw], phase: DrawPhase) {
        pass.set_bind_group(1, self.group.as_ref(), &[]);
        for alike in draws.chunk_by(|a, b| a.resources == b.resources) {
            let (resources, geometry) = &self.resources[alike[0].resources as usize];
            pass.set_pipeline(&self.pipelines.get(phase, resources.variant));
            if let Some((maps, attributes)) = &resources.maps {
                pass.set_bind_group(3, maps, &[]);
                pass.set_vertex_buffer(2, attributes.slice(..));
            }
            pass.set_bind_group(2, &resources.texture, &[]);
            match geometry {
                Geometry::Mesh(mesh) => mesh.bind(pass),
                Geometry::Terrain(terrain) => {
                    pass.set_bind_group(3, &terrain.group, &[]);
                    pass.set_index_buffer(terrain.indices.slice(..), wgpu::IndexFormat::Uint32);
                }
            }
            for draw in alike {
                pass.draw_indexed(draw.indices.clone(), draw.base_vertex, draw.instances.clone());
            }
        }
    }
}
