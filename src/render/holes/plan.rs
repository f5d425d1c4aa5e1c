//! Which holes a view draws, in which way, and in how much detail.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;

use super::crowds::{CrowdPlan, Crowds};
use super::culling::{CulledDraw, GpuCulling};
use super::groups::{Group, OwnedHole, Run, groups};
use crate::geometry::{Bounds, Outline, Prism, Revision};
use crate::render::device::{Gpu, GrowableBuffer, Uniforms};
use crate::render::frame::{DrawUniform, HoleMode, Pass, Rect, Shot, View};
use crate::render::surfaces::{GpuMesh, Textures};
use crate::world::{Cutter, Edit, Form, World};

/// In metres. Distances to holes are measured from the nearest point of a grid this coarse.
const EYE_ROUNDING: f64 = 4.0;

pub struct HoleDraw {
    pub mesh: Arc<GpuMesh>,
    pub uniform: u32,
    pub instances: Instances,
}

pub enum Instances {
    /// In the buffer that is filled each frame.
    Near(Range<u32>),
    Far(CulledDraw),
}

pub struct ClassicDraw {
    /// Reveal, cutout and interior.
    pub stages: [HoleDraw; 3],
    pub texture: wgpu::BindGroup,
}

#[derive(Default)]
pub struct HolePlan {
    /// Around all the holes; `None` if there are none.
    pub rect: Option<Rect>,
    pub crowd: Option<CrowdPlan>,
    /// Those that are so far away that a box will do.
    pub boxes: Vec<HoleDraw>,
    /// Those that touch no other, with the pixels that they may cover.
    pub volumes: Option<(Vec<HoleDraw>, Rect)>,
    pub classics: Vec<ClassicDraw>,
}

/// A cutter's prisms in ever less detail.
struct Levels {
    /// With how far each strays from the true outline.
    meshes: Vec<(f64, Arc<GpuMesh>)>,
    /// The least and the greatest corner of the last, which is a box.
    sole: Vec4,
}

impl Levels {
    fn new(gpu: &Gpu, cutter: &Cutter) -> Self {
        let outlines = cutter.levels_of_detail();
        let (min, max) = outlines.last().map(|(_, outline)| outline.extent()).unwrap_or_default();
        let prism =
            |(error, outline): (f64, Outline)| (error, Arc::new(GpuMesh::new(gpu, &Prism::new(&outline).closed())));
        Self { meshes: outlines.into_iter().map(prism).collect(), sole: (min.as_vec2(), max.as_vec2()).into() }
    }

    /// The coarsest that strays no further than that.
    fn within(&self, error: f64) -> usize {
        self.meshes.iter().rposition(|(its_error, _)| *its_error <= error).unwrap_or(0)
    }
}

/// A cutter's meshes, made when first drawn.
#[derive(Default)]
struct CutterMeshes {
    levels: Option<Arc<Levels>>,
    classic: Option<([Arc<GpuMesh>; 3], Vec4, wgpu::BindGroup)>,
}

pub struct HolePlanner {
    meshes: HashMap<Revision, CutterMeshes>,
    /// Of all trails, in the order of the file.
    runs: Vec<Run>,
    pub culling: GpuCulling,
    pub crowds: Crowds,
    pub near: GrowableBuffer,
    instances: Vec<OwnedHole>,
}

impl HolePlanner {
    pub fn new(gpu: &Gpu, culling: GpuCulling, crowds: Crowds) -> Self {
        Self {
            meshes: HashMap::new(),
            runs: Vec::new(),
            culling,
            crowds,
            near: GrowableBuffer::new(gpu, "near holes", wgpu::BufferUsages::VERTEX),
            instances: Vec::new(),
        }
    }

    /// Frees what the world no longer has. With an edit, only its nodes are looked at.
    pub fn update(&mut self, gpu: &Gpu, world: &World, edit: Option<&Edit>) {
        let (gone, trails) = match edit {
            Some(Edit { marked, .. }) => (
                self.runs.extract_if(.., |run| marked.binary_search(&run.node()).is_ok()).collect(),
                Vec::from_iter(marked.iter().filter_map(|&id| world.trail(id))),
            ),
            None => {
                let cutters: HashSet<_> = world.cutters().map(|cutter| cutter.revision).collect();
                self.meshes.retain(|revision, _| cutters.contains(revision));
                (std::mem::take(&mut self.runs), Vec::from_iter(&world.trails))
            }
        };
        let come = Vec::from_iter(trails.into_iter().flat_map(|trail| Run::all_of(world, trail)));
        self.culling.update(gpu, &gone, &come, self.runs.len() + come.len());
        self.runs.extend(come);
        self.runs.sort_by_key(Run::node);
    }

    /// Sends the holes of all views.
    pub fn upload(&mut self, gpu: &Gpu) {
        self.culling.upload(gpu);
        self.near.fill(gpu, &self.instances);
        self.instances.clear();
        self.crowds.end_frame();
    }

    pub fn plan(
        &mut self,
        gpu: &Gpu,
        shot: &Shot,
        view: &View,
        uniforms: &mut Uniforms,
        textures: &mut Textures,
    ) -> HolePlan {
        let runs = std::mem::take(&mut self.runs);
        let plan = self.plan_groups(gpu, shot, view, groups(shot, view, &runs), uniforms, textures);
        self.runs = runs;
        plan
    }

    fn plan_groups(
        &mut self,
        gpu: &Gpu,
        shot: &Shot,
        view: &View,
        all: Vec<Group>,
        uniforms: &mut Uniforms,
        textures: &mut Textures,
    ) -> HolePlan {
        // How far an outline may stray, in pixels.
        let tolerance = if shot.pass == Pass::Color { 0.3 } else { 0.03 };
        let allowed = |depth: f64, scale: f32| tolerance * view.pixel_size(depth) / f64::from(scale);
        // What is near changes only now and then, so that its crowd can be kept.
        let rounded_eye = (view.world_from_view.translation / EYE_ROUNDING).round() * EYE_ROUNDING;
        let (mut near, mut looks) = (Vec::new(), Vec::new());
        let seen = all.iter().flat_map(Group::boxes).filter(|&bounds| view.frustum.meets(bounds)).collect();
        let mut plan = HolePlan { rect: view.rect_of(seen, 0.0), ..HolePlan::default() };
        self.culling.begin_view();
        for mut group in all.into_iter().filter(|_| plan.rect.is_some()) {
            let cutter = group.cutter;
            let (depth, height) = (cutter.prefab.depth as f32, cutter.prefab.height as f32);
            let uniform = DrawUniform { depth, height, width: cutter.width() as f32, ..Default::default() };
            if shot.holes == HoleMode::Cap || matches!(cutter.form, Form::Classic(_)) {
                let (meshes, color, texture) = self.classic(gpu, cutter, textures);
                let (uniform, range) =
                    (uniforms.push(DrawUniform { color, ..uniform }), self.listed(group.within(&view.frustum).holes()));
                let stages = meshes.map(|mesh| HoleDraw { mesh, uniform, instances: Instances::Near(range.clone()) });
                plan.classics.extend((!range.is_empty()).then_some(ClassicDraw { stages, texture }));
                continue;
            }
            let known = &mut self.meshes.entry(cutter.revision).or_default().levels;
            let levels = known.get_or_insert_with(|| Arc::new(Levels::new(gpu, cutter))).clone();
            let uniform = uniforms.push(DrawUniform { sole: levels.sole, ..uniform });
            let (error, mesh) = &levels.meshes[levels.meshes.len() - 1];
            let far = group
                .split_off(|bounds, scale| allowed(bounds.distance_to(rounded_eye) - EYE_ROUNDING, scale) >= *error);
            let far = far.within(&view.frustum);
            // The coarsest form is a box within the true one.
            let culled =
                self.culling.plan(gpu, &far.runs, (mesh, cutter.bounds), uniforms).into_iter().map(Instances::Far);
            let singles =
                Some(self.listed(far.singles.iter().map(|(hole, _)| *hole))).filter(|range| !range.is_empty());
            let boxes = culled.chain(singles.map(Instances::Near));
            plan.boxes.extend(boxes.map(|instances| HoleDraw { mesh: mesh.clone(), uniform, instances }));
            looks.push((uniform, vec![Vec::new(); levels.meshes.len()], levels));
            near.push(group);
        }
        if near.iter().all(|group| group.count() == 0) {
            return plan;
        }
        let (crowd_lists, mut around, mut volumes) =
            (self.crowds.gather(gpu, &near, view, rounded_eye), Bounds::EMPTY, Vec::new());
        for lone in crowd_lists.lone.iter().filter(|lone| view.frustum.meets(lone.bounds)) {
            let (_, by_level, levels) = &mut looks[lone.group];
            by_level[levels.within(allowed(view.nearest_depth(lone.bounds), lone.hole.scale()))].push(lone.hole);
            around = around.union(lone.bounds);
        }
        for (uniform, by_level, levels) in looks {
            for (holes, (_, mesh)) in by_level.into_iter().zip(&levels.meshes).filter(|(holes, _)| !holes.is_empty()) {
                volumes.push(HoleDraw { mesh: mesh.clone(), uniform, instances: Instances::Near(self.listed(holes)) });
            }
        }
        let volumes = view.rect_of(around, 0.0).map(|rect| (volumes, rect));
        HolePlan { crowd: crowd_lists.plan(view, tolerance as f32, uniforms), volumes, ..plan }
    }

    /// Gives their places in the frame's buffer.
    fn listed(&mut self, holes: impl IntoIterator<Item = OwnedHole>) -> Range<u32> {
        let first = self.instances.len() as u32;
        self.instances.extend(holes);
        first..self.instances.len() as u32
    }

    fn classic(
        &mut self,
        gpu: &Gpu,
        cutter: &Cutter,
        textures: &mut Textures,
    ) -> ([Arc<GpuMesh>; 3], Vec4, wgpu::BindGroup) {
        let make = || {
            let mut meshes = cutter.three_materials();
            let material = meshes.interior_material.take();
            let map = material.as_ref().and_then(|material| material.color_map.as_ref());
            for uv in meshes.interior.uvs.iter_mut() {
                *uv = map.map_or(*uv, |map| map.uv_transform.transform_point2(*uv));
            }
            let stages =
                [&meshes.reveal, &meshes.cutout, &meshes.interior].map(|mesh| Arc::new(GpuMesh::new(gpu, mesh)));
            (
                stages,
                material.as_ref().map_or(Vec4::ZERO, |material| material.color.with_w(1.0)),
                material.as_ref().map_or(textures.white.clone(), |material| textures.color_group(gpu, material)),
            )
        };
        self.meshes.entry(cutter.revision).or_default().classic.get_or_insert_with(make).clone()
    }
}
