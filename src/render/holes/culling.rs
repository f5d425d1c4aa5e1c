//! Distant holes stay on the GPU, where a compute pass keeps only those that open a pixel of the ground.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::Vec3;
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use super::groups::{OwnedHole, Run};
use crate::geometry::{Bounds, Revision};
use crate::render::device::bindings::{READ_WRITE_STORAGE, STORAGE};
use crate::render::device::{Gpu, GrowableBuffer, Uniforms, shader_struct, shaders};
use crate::render::frame::GBufferPass;
use crate::render::surfaces::GpuMesh;
use crate::world::{Batch, Instance};

const SLOT: u32 = Batch::SAMPLES as u32;
const INSTANCE_BYTES: u64 = size_of::<Instance>() as u64;
const KEPT_BYTES: u64 = size_of::<OwnedHole>() as u64;
/// Some adapters bind no more than 128 MiB at once, so the buffers are used a page at a time. The tests' pages are
/// small, so that they have several.
const SLOTS_IN_PAGE: u32 = if cfg!(test) { 4 } else { 8192 };
const PAGE: u64 = (SLOTS_IN_PAGE * SLOT) as u64;

shader_struct! {
    struct CullJob as "CullJob" {
        low: Vec3,
        first_run: u32,
        high: Vec3,
        first_kept: u32,
        counter: u32,
        padding: [u32; 3],
    }
}

shader_struct! {
    struct RunData as "Run" {
        first: u32,
        end: u32,
        owner: u32,
    }
}

/// The distant holes of one draw.
pub struct CulledDraw {
    uniform: u32,
    page: u32,
    runs: u32,
    first_kept: u32,
    draw: usize,
}

pub struct GpuCulling {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    /// A batch stays in its slot of this, so that a frame sends nothing for it.
    resident: GrowableBuffer,
    slots: HashMap<(Revision, usize), u32>,
    free_slots: BTreeSet<u32>,
    /// Each view fills this afresh.
    kept: GrowableBuffer,
    /// How many holes of each page the current view has sent through.
    sent: HashMap<u32, u32>,
    runs: Vec<RunData>,
    draws: Vec<DrawIndexedIndirectArgs>,
    runs_buffer: GrowableBuffer,
    draws_buffer: GrowableBuffer,
}

impl GpuCulling {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout, depth_copy: &wgpu::BindGroupLayout) -> Self {
        let layout = gpu.layout(
            "hole culling",
            wgpu::ShaderStages::COMPUTE,
            &[STORAGE, STORAGE, READ_WRITE_STORAGE, READ_WRITE_STORAGE],
        );
        let (groups, slot) = ([uniforms, depth_copy, &layout], [("slot", SLOT.into())]);
        Self {
            pipeline: gpu.compute(&gpu.module(&shaders::CULLING), "cull", &groups, &slot),
            layout,
            resident: GrowableBuffer::new(gpu, "far holes", BufferUsages::STORAGE),
            slots: HashMap::new(),
            free_slots: BTreeSet::new(),
            kept: GrowableBuffer::new(gpu, "kept holes", BufferUsages::STORAGE | BufferUsages::VERTEX),
            sent: HashMap::new(),
            runs: Vec::new(),
            draws: Vec::new(),
            runs_buffer: GrowableBuffer::new(gpu, "hole runs", BufferUsages::STORAGE),
            draws_buffer: GrowableBuffer::new(gpu, "hole draws", BufferUsages::STORAGE | BufferUsages::INDIRECT),
        }
    }

    /// Frees the runs that are gone and have not come again, and makes room for `count` in all.
    pub fn update(&mut self, gpu: &Gpu, gone: &[Run], come: &[Run], count: usize) {
        let kept: HashSet<_> = come.iter().map(|run| run.key).collect();
        let unwanted = gone.iter().filter(|run| !kept.contains(&run.key));
        self.free_slots.extend(unwanted.filter_map(|run| self.slots.remove(&run.key)));
        if count > self.slots.len() + self.free_slots.len() {
            let capacity = count as u32 * 5 / 4 + 8;
            for (growable, bytes) in [(&mut self.resident, INSTANCE_BYTES), (&mut self.kept, KEPT_BYTES)] {
                growable.resize(gpu, u64::from(capacity * SLOT) * bytes);
            }
            (self.slots, self.free_slots) = (HashMap::new(), (0..capacity).collect());
        }
    }

    pub fn begin_view(&mut self) {
        self.sent.clear();
    }

    /// `prism` holds `mesh` as it is drawn, in the prefab's frame.
    pub fn plan(
        &mut self,
        gpu: &Gpu,
        runs: &[&Run],
        (mesh, prism): (&GpuMesh, Bounds),
        uniforms: &mut Uniforms,
    ) -> Vec<CulledDraw> {
        let mut pages: BTreeMap<u32, Vec<RunData>> = BTreeMap::new();
        for run in runs {
            let slot = *self.slots.entry(run.key).or_insert_with(|| {
                let slot = self.free_slots.pop_first().expect("`update` made room for every batch");
                let bytes = bytemuck::cast_slice(run.instances());
                gpu.queue.write_buffer(&self.resident.buffer, u64::from(slot * SLOT) * INSTANCE_BYTES, bytes);
                slot
            });
            let first = slot % SLOTS_IN_PAGE * SLOT;
            let data = RunData { first, end: first + run.count as u32, owner: run.owner };
            pages.entry(slot / SLOTS_IN_PAGE).or_default().push(data);
        }
        let culled = |(page, runs): (u32, Vec<RunData>)| {
            let (sent, draw) = (self.sent.entry(page).or_default(), self.draws.len());
            let job = CullJob {
                low: prism.min.as_vec3(),
                first_run: self.runs.len() as u32,
                high: prism.max.as_vec3(),
                first_kept: *sent,
                counter: (draw * size_of::<DrawIndexedIndirectArgs>() / 4 + 1) as u32,
                padding: [0; 3],
            };
            *sent += runs.len() as u32 * SLOT;
            self.runs.extend(&runs);
            self.draws.push(DrawIndexedIndirectArgs { index_count: mesh.all.end, ..Default::default() });
            CulledDraw { uniform: uniforms.push(job), page, runs: runs.len() as u32, first_kept: job.first_kept, draw }
        };
        pages.into_iter().map(culled).collect()
    }

    /// Sends the plans of all views.
    pub fn upload(&mut self, gpu: &Gpu) {
        self.runs_buffer.fill(gpu, &std::mem::take(&mut self.runs));
        self.draws_buffer.fill(gpu, &std::mem::take(&mut self.draws));
    }

    /// Reads the copy of depth.
    pub fn cull(&self, gpu: &Gpu, target: &mut GBufferPass, culled: &CulledDraw) {
        let buffers = [(&self.resident.buffer, INSTANCE_BYTES), (&self.kept.buffer, KEPT_BYTES)];
        let [resident, kept] = buffers.map(|(buffer, bytes)| {
            let offset = u64::from(culled.page) * PAGE * bytes;
            let size = wgpu::BufferSize::new((PAGE * bytes).min(buffer.size() - offset));
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
        });
        let group = gpu.bind(
            "hole culling",
            &self.layout,
            [resident, self.runs_buffer.binding(), kept, self.draws_buffer.binding()],
        );
        let depth_copy = &target.targets.depth_copy_group;
        let mut pass = target.compute_pass(culled.uniform);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, depth_copy, &[]);
        pass.set_bind_group(2, &group, &[]);
        pass.dispatch_workgroups(culled.runs, 1, 1);
    }

    pub fn draw_kept(&self, pass: &mut wgpu::RenderPass, culled: &CulledDraw) {
        let start = (u64::from(culled.page) * PAGE + u64::from(culled.first_kept)) * KEPT_BYTES;
        let arguments = culled.draw * size_of::<DrawIndexedIndirectArgs>();
        pass.set_vertex_buffer(2, self.kept.buffer.slice(start..));
        pass.draw_indexed_indirect(&self.draws_buffer.buffer, arguments as u64);
    }
}
