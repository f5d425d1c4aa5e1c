//! The order of the passes.

use std::sync::Arc;

use glam::{DVec2, Mat4, Vec2};
use image::RgbImage;

use super::canvas::Canvas;
use super::device::bindings::UNIFORM_SLOT;
use super::device::{Gpu, Timer, Uniforms};
use super::finish::Finish;
use super::frame::targets::Targets;
use super::frame::{
    DrawUniform, GBufferPass, Pass, ScreenPass, Shot, View, ViewUniform, attachment, cleared_depth, projection,
};
use super::holes::{HolePlan, Holes};
use super::light::{Light, ShadowPlan, Shadows};
use super::lines::{JumpFlood, JumpFloodPlan, Lines, NodeTable, StyleTables};
use super::overlays::Overlays;
use super::portals::{Windows, draw_opening, plan_views};
use super::redraw::{Drawn, Region};
use super::reliefs::{ReliefPlan, Reliefs};
use super::screen_inputs::{FramePlan, ScreenInputs};
use super::surfaces::{DrawPhase, SurfaceDraw, Surfaces, Textures};
use crate::Error;
use crate::geometry::Revision;
use crate::geometry::cell;
use crate::scene::Problem;
use crate::world::{Form, World};

pub struct Renderer {
    pub gpu: Gpu,
    pub timer: Timer,
    /// Of the world that was drawn last.
    pub refusals: Vec<Problem>,
    uniforms: Uniforms,
    uniforms_layout: wgpu::BindGroupLayout,
    textures: Textures,
    surfaces: Surfaces,
    reliefs: Reliefs,
    holes: Holes,
    windows: Windows,
    screen: ScreenInputs,
    light: Light,
    lines: Lines,
    node_table: Option<Arc<NodeTable>>,
    jump_flood: JumpFlood,
    overlays: Overlays,
    finish: Finish,
    /// The world whose data is on the GPU.
    uploaded: Option<Revision>,
}

/// What one view draws.
struct ViewDraws {
    uniform: u32,
    window_uniform: u32,
    /// The first view's is drawn before the others are planned.
    ground: Vec<SurfaceDraw>,
    relief: Option<ReliefPlan>,
    holes: HolePlan,
    objects: Vec<SurfaceDraw>,
}

/// Where in its pixel a sample lies. The first is at the centre, and any run from the first is evenly spread.
fn jitter(sample: u32) -> DVec2 {
    (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(sample) + 0.5).fract() - 0.5
}

fn paint(shot: &Shot, view: &View) -> DrawPhase {
    DrawPhase::Paint { discards: view.clip_plane.is_some() || shot.overlay.skips_back_faces }
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let uniforms_layout = gpu.layout(
            "uniforms",
            wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            &[UNIFORM_SLOT; 2],
        );
        let (textures, screen) = (Textures::new(&gpu), ScreenInputs::new(&gpu));
        Self {
            timer: Timer::default(),
            refusals: Vec::new(),
            uniforms: Uniforms::new(&gpu),
            surfaces: Surfaces::new(&gpu, &uniforms_layout, &textures),
            reliefs: Reliefs::new(&gpu, &uniforms_layout),
            holes: Holes::new(&gpu, &uniforms_layout, &textures),
            windows: Windows::new(&gpu, &uniforms_layout),
            light: Light::new(&gpu, &screen.layout),
            lines: Lines::new(&gpu, &screen.layout),
            jump_flood: JumpFlood::new(&gpu, &screen.layout),
            overlays: Overlays::new(&gpu, &screen.layout),
            finish: Finish::new(&gpu, &screen.layout),
            screen,
            node_table: None,
            uploaded: None,
            uniforms_layout,
            textures,
            gpu,
        }
    }

    pub fn headless() -> Result<Self, Error> {
        Gpu::headless().map(Self::new)
    }

    /// Draws all of a shot's samples.
    pub fn finish(&mut self, canvas: &mut Canvas, shot: &Shot) -> Result<(), Error> {
        (0..shot.samples()).try_for_each(|sample| {
            self.draw(canvas, shot, sample);
            self.gpu.wait().and_then(|()| self.check())
        })
    }

    /// Fails if the last picture lacks something that the GPU could not take.
    pub fn check(&self) -> Result<(), Error> {
        self.refusals.first().map_or(Ok(()), |refusal| Err(Error::new(refusal)))
    }

    pub fn picture(&mut self, canvas: &mut Canvas, shot: &Shot) -> Result<RgbImage, Error> {
        self.finish(canvas, shot)?;
        canvas.read_picture(&self.gpu)
    }

    /// Sample 0 starts a picture, and each further one is averaged into it. Nodes dissolve as the mean of pictures with
    /// and without them, so that their shadows, lines and holes fade alike.
    pub fn draw(&mut self, canvas: &mut Canvas, shot: &Shot, sample: u32) {
        canvas.drawn = Drawn::of(shot);
        let end_of = |part: usize| shot.fades.get(part).map_or(1.0, |fade| fade.opacity as f32);
        let mut draw = |shot: &Shot, part: Vec2| {
            canvas.mean ^= 1;
            self.draw_part(canvas, shot, sample, part, Region::whole(shot.size));
        };
        draw(shot, Vec2::new(0.0, end_of(0)));
        for (index, fade) in shot.fades.iter().enumerate() {
            draw(&Shot { hidden: fade.hidden.clone(), ..shot.clone() }, Vec2::new(end_of(index), end_of(index + 1)));
        }
    }

    /// As sample 0. Where the canvas has this view from before an edit of prints, only what is around those is drawn.
    pub fn redraw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let (whole, next) = (Region::whole(shot.size), Drawn::of(shot));
        let region = canvas.drawn.as_ref().zip(next.as_ref()).and_then(|(last, next)| {
            let margin = StyleTables::new(shot, &mut self.node_table).reach();
            last.changes(next, shot.world, &plan_views(shot, whole.read), margin.into())
        });
        let Some(region) = region else { return self.draw(canvas, shot, 0) };
        canvas.drawn = next;
        self.draw_part(canvas, shot, 0, Vec2::Y, region);
    }

    /// `part` is where its share of the sample starts and ends, within 0 to 1.
    fn draw_part(&mut self, canvas: &mut Canvas, shot: &Shot, sample: u32, part: Vec2, region: Region) {
        self.upload(shot.world);
        let gpu = &self.gpu.clone();
        self.surfaces.light_up(gpu, shot.world, &shot.overlay.lit);
        if canvas.targets.as_ref().is_none_or(|targets| targets.size != shot.size) {
            canvas.targets = Some(Targets::new(gpu, shot.size, &self.holes.depth_copy_layout));
        }
        let targets = canvas.targets.as_ref().expect("they were made above");

        let (views, jitter, tables) =
            (plan_views(shot, region.read), jitter(sample), StyleTables::new(shot, &mut self.node_table));
        let projection = ViewUniform {
            texture_blur: if shot.pass == Pass::Color && sample > 0 { 0.5 } else { 1.0 },
            skips_back_faces: shot.overlay.skips_back_faces.into(),
            sample,
            ..projection(shot, &views, jitter)
        };
        self.timer.begin_frame();
        let kept_shadows = &mut canvas.shadows[usize::from(part.x > 0.0)];
        let (shadows, shadow_maps) = self.start_frame(targets, kept_shadows, shot, &views, projection);

        let reliefs = self.reliefs.plan(gpu, shot, &views, &mut self.uniforms);
        let draws: Vec<_> = views
            .iter()
            .zip(reliefs)
            .enumerate()
            .map(|(index, (view, relief))| ViewDraws {
                relief,
                ground: if index == 0 { Vec::new() } else { self.cull(shot, view, true) },
                ..self.plan_view(shot, view, view.uniform(index, projection))
            })
            .collect();
        let xray = self.plan_xray(shot, &views[0], &tables);
        let frame = FramePlan {
            views: &views,
            tables: &tables,
            shadows: &shadows,
            projection,
            jitter,
            sample,
            part,
            changed: region.changed,
            has_xray: !xray.is_empty(),
            has_relief: draws.iter().any(|draws| draws.relief.is_some()),
        };
        let uniform = self.screen.upload(gpu, shot, &frame, &mut self.uniforms);
        let shows_lines = matches!(shot.pass, Pass::Color | Pass::Lines);
        let halos = [0, 1]
            .map(|which| shows_lines.then(|| JumpFloodPlan::new(shot, &views, &tables, which, &mut self.uniforms))?);
        self.holes.planner.upload(gpu);
        let uniforms = self.send_lists();

        let (mut encoder, mut timer) = (gpu.encoder("frame"), std::mem::take(&mut self.timer));
        self.reliefs.splat(gpu, &mut encoder, &mut timer);
        let mut target = GBufferPass::new(targets, &mut encoder, &mut timer, &uniforms).resumed();
        self.draw_view(&mut target, shot, &views, &draws, 0);
        drop(target);
        if !xray.is_empty() {
            let [target, depth] = targets.xray(gpu);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("X-ray"),
                color_attachments: &[attachment(target, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT))],
                depth_stencil_attachment: cleared_depth(depth),
                timestamp_writes: timer.render_pass("halos"),
                ..Default::default()
            });
            pass.set_bind_group(0, &uniforms, &[draws[0].uniform, 0]);
            self.surfaces.draw(&mut pass, &xray, DrawPhase::Xray);
        }
        let shared = self.screen.bind(gpu, targets, &frame, &self.uniforms);
        let mut screen = ScreenPass { gpu, targets, encoder: &mut encoder, timer: &mut timer, shared, uniform };
        self.draw_screen(&mut screen, shot, &frame, &halos, &shadow_maps);
        self.finish.run(&mut screen, shot.pass, canvas.mean);
        gpu.queue.submit([encoder.finish()]);
        self.timer = timer;
    }

    /// The shadows and the camera's own ground, which the GPU draws while the rest of the frame is planned.
    fn start_frame(
        &mut self,
        targets: &Targets,
        kept_shadows: &mut Shadows,
        shot: &Shot,
        views: &[View],
        projection: ViewUniform,
    ) -> (ShadowPlan, wgpu::TextureView) {
        let (gpu, view) = (self.gpu.clone(), &views[0]);
        let uniform = self.uniforms.push(view.uniform(0, projection));
        let backdrop = self.uniforms.push(DrawUniform { style: view.style, ..Default::default() });
        let ground = self.cull(shot, view, true);
        let shadows = kept_shadows.plan(&gpu, shot, views, &mut self.surfaces, &mut self.uniforms);
        let (uniforms, mut encoder) = (self.send_lists(), gpu.encoder("ground"));
        let shadow_maps = kept_shadows.draw(&mut encoder, &mut self.timer, &shadows, &self.surfaces, &uniforms);
        let mut target = GBufferPass::new(targets, &mut encoder, &mut self.timer, &uniforms);
        target.begin_stage("ground");
        target.use_view(uniform, view.level, view.rect);
        if view.style != 0 {
            target.use_draw_uniform(backdrop);
            target.cover(&self.windows.empty);
            target.use_draw_uniform(0);
        }
        self.surfaces.draw(target.pass(), &ground, paint(shot, view));
        drop(target);
        gpu.queue.submit([encoder.finish()]);
        self.timer.resume();
        (shadows, shadow_maps)
    }

    /// The uniforms and the culled pieces so far. Gives the group of the uniforms.
    fn send_lists(&mut self) -> wgpu::BindGroup {
        self.surfaces.upload(&self.gpu);
        self.uniforms.upload(&self.gpu);
        self.gpu.bind("uniforms", &self.uniforms_layout, [self.uniforms.binding(), self.uniforms.binding()])
    }

    /// Reads the G-buffer, the X-ray and the shadow maps; writes the picture.
    fn draw_screen(
        &mut self,
        screen: &mut ScreenPass,
        shot: &Shot,
        frame: &FramePlan,
        [halos, selection]: &[Option<JumpFloodPlan>; 2],
        shadow_maps: &wgpu::TextureView,
    ) {
        if shot.pass == Pass::Color {
            self.light.run(screen, (shot.world.light.shading, frame.has_relief), &frame.shadows.tiles, shadow_maps);
        } else {
            screen.clear_picture();
        }
        self.lines.run(screen, shot.pass, frame.tables);
        if let Some(halos) = halos {
            self.jump_flood.run(screen, halos, &self.uniforms);
        }
        if shot.pass == Pass::Color {
            let has_ghosts = frame.has_xray && frame.tables.node_table.has_ghosts;
            self.overlays.run(screen, &shot.overlay, has_ghosts);
            if let Some(selection) = selection {
                self.jump_flood.run(screen, selection, &self.uniforms);
            }
        }
    }

    fn upload(&mut self, world: &World) {
        let edit = world.edit_since(self.uploaded);
        if self.uploaded.replace(world.revision) == Some(world.revision) {
            return;
        }
        let interiors = world.cutters().filter_map(|cutter| match &cutter.form {
            Form::Classic(meshes) => meshes.interior_material.as_ref(),
            Form::Volume(_) | Form::Stamp(_) => None,
        });
        if self.surfaces.update(&self.gpu, world, &mut self.textures) {
            let materials = world.pieces.iter().map(|piece| &piece.material).chain(interiors);
            self.textures.keep_only(materials.map(|material| &**material));
        }
        self.refusals = self.surfaces.refusals(world, &self.textures);
        self.reliefs.update(&self.gpu, world, edit);
        self.holes.planner.update(&self.gpu, world, edit);
    }

    fn plan_view(&mut self, shot: &Shot, view: &View, uniform: ViewUniform) -> ViewDraws {
        let world = shot.world;
        let window = view.portal.map(|portal| &world.portals[portal]).map(|portal| {
            let (window_cell, origin) = cell::split(portal.window.world_from_mesh.translation);
            DrawUniform {
                world_from_window: Mat4::from_mat3_translation(portal.window.world_from_mesh.matrix3.as_mat3(), origin),
                window_cell,
                ..Default::default()
            }
        });
        ViewDraws {
            uniform: self.uniforms.push(uniform),
            window_uniform: self.uniforms.push(DrawUniform { style: view.style, ..window.unwrap_or_default() }),
            relief: None,
            holes: self.holes.planner.plan(&self.gpu, shot, view, &mut self.uniforms, &mut self.textures),
            ground: Vec::new(),
            objects: self.cull(shot, view, false),
        }
    }

    fn cull(&mut self, shot: &Shot, view: &View, is_ground: bool) -> Vec<SurfaceDraw> {
        let Some(room) = view.room else { return Vec::new() };
        self.surfaces
            .cull(shot.world, &view.frustum, |piece| piece.is_ground == is_ground && piece.shows_in(shot, room))
    }

    fn plan_xray(&mut self, shot: &Shot, view: &View, tables: &StyleTables) -> Vec<SurfaceDraw> {
        if !tables.node_table.needs_xray {
            return Vec::new();
        }
        self.surfaces.cull(shot.world, &view.frustum, |piece| {
            tables.node_table.nodes[piece.node() + 1].needs_xray() && piece.is_in(shot.viewpoint.room)
        })
    }

    /// Ground, then its reliefs and holes, then everything else, then the same again through each window.
    fn draw_view(&self, target: &mut GBufferPass, shot: &Shot, views: &[View], all_draws: &[ViewDraws], index: usize) {
        let (view, draws) = (&views[index], &all_draws[index]);
        let stage = |target: &mut GBufferPass, name| {
            if index == 0 {
                target.begin_stage(name);
            }
            target.use_view(draws.uniform, view.level, view.rect);
        };
        if !draws.ground.is_empty() {
            stage(target, "ground");
            self.surfaces.draw(target.pass(), &draws.ground, paint(shot, view));
        }
        if let Some(relief) = &draws.relief {
            stage(target, "reliefs");
            self.reliefs.draw(&self.gpu, target, relief);
        }
        stage(target, "holes");
        self.holes.draw(&self.gpu, target, &draws.holes);
        stage(target, "objects");
        self.surfaces.draw(target.pass(), &draws.objects, paint(shot, view));
        if !view.windows.is_empty() {
            stage(target, "portals");
        }
        for (&beyond, portal) in view.windows.iter().filter_map(|beyond| Some((beyond, views[*beyond].portal?))) {
            let mesh = self.surfaces.window(&shot.world.portals[portal].window.mesh);
            let use_view = |target: &mut GBufferPass, which: usize| {
                target.use_view(all_draws[which].uniform, views[which].level, views[beyond].rect);
                target.use_draw_uniform(all_draws[beyond].window_uniform);
            };
            use_view(target, index);
            draw_opening(target, &self.windows.enter, mesh);
            use_view(target, beyond);
            target.cover(&self.windows.empty);
            self.draw_view(target, shot, views, all_draws, beyond);
            use_view(target, index);
            draw_opening(target, &self.windows.leave, mesh);
        }
    }
}
