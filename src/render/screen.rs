//! The compute passes that turn the G-buffer into a picture.

use glam::{DVec2, IVec2, IVec4, UVec2, Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, ShaderStages};

use super::buffers::{FLOATS, Growing, STORAGE, UINTS, UNIFORM_SLOT, Uniforms, padded, seen, written};
use super::canvas::{DISPLAY_FORMAT, FLOOD_FORMAT, LINES_FORMAT, MEAN_FORMAT, Targets};
use super::floods::{FloodPlan, Floods, corners};
use super::shadows::ShadowPlan;
use super::styles::StyleTables;
use super::timer::Timer;
use super::views::{View, ViewUniform};
use super::{Gpu, Pass, Shot, pipelines};
use crate::geometry::Stamp;

/// Matches `screen.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct FrameUniform {
    size: IVec2,
    jitter: Vec2,
    half_extent: Vec2,
    near: f32,
    ortho_range: f32,
    towards_sun: Vec3,
    sample: u32,
    sun: Vec3,
    shown: u32,
    sky: Vec3,
    scale: f32,
    flood_rects: [IVec4; 2],
    coverage_rect: Vec4,
    scene_style: u32,
    flags: u32,
    grid_step: f32,
    coverage_room: u32,
}

/// Matches `light.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct ViewInfo {
    world_from_view: [Vec4; 3],
    eye: Vec3,
    level: u32,
    background: Vec4,
    first_tile: u32,
    tile_count: u32,
    room: u32,
    unused: u32,
}

/// What the earlier passes settled for this frame.
pub struct FrameFacts<'a> {
    pub views: &'a [View],
    pub tables: &'a StyleTables,
    pub shadows: &'a ShadowPlan,
    pub projection: ViewUniform,
    pub jitter: DVec2,
    pub sample: u32,
    pub has_xray: bool,
}

pub struct ScreenPlan {
    uniform: u32,
    sample: u32,
    has_lines: bool,
    has_xray: bool,
    floods: [Option<FloodPlan>; 2],
}

pub struct Screen {
    shared_layout: wgpu::BindGroupLayout,
    edges_layout: wgpu::BindGroupLayout,
    compose_layout: wgpu::BindGroupLayout,
    edges: wgpu::ComputePipeline,
    floods: Floods,
    compose: wgpu::ComputePipeline,
    shadow_sampler: wgpu::Sampler,
    /// Bound in place of a texture that this frame has no use for.
    nothing: wgpu::TextureView,
    coverage: Option<(Stamp, wgpu::TextureView)>,
    /// Styles, nodes, edges, taps, views and shadow tiles.
    tables: [Growing; 6],
}

pub fn dispatch(pass: &mut wgpu::ComputePass, pipeline: &wgpu::ComputePipeline, size: UVec2) {
    pass.set_pipeline(pipeline);
    pass.dispatch_workgroups(size.x.div_ceil(8), size.y.div_ceil(8), 1);
}

impl Screen {
    pub fn new(gpu: &Gpu) -> Self {
        let shadow_maps = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let shared_layout = gpu.layout(ShaderStages::COMPUTE, &[UNIFORM_SLOT, FLOATS, UINTS, UINTS, UINTS, STORAGE, STORAGE]);
        let edges_layout = gpu.layout(ShaderStages::COMPUTE, &[STORAGE, STORAGE, written(LINES_FORMAT)]);
        let compose_layout = gpu.layout(
            ShaderStages::COMPUTE,
            &[STORAGE, STORAGE, shadow_maps, comparison, FLOATS, UINTS, UINTS, UINTS, FLOATS, written(MEAN_FORMAT), written(DISPLAY_FORMAT)],
        );
        Self {
            edges: gpu.compute(&gpu.module(pipelines::EDGES), "find_lines", &[&shared_layout, &edges_layout]),
            floods: Floods::new(gpu, &shared_layout),
            compose: gpu.compute(&gpu.module(pipelines::COMPOSE), "compose", &[&shared_layout, &compose_layout]),
            shadow_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            nothing: gpu.texture(UVec2::ONE, FLOOD_FORMAT, wgpu::TextureUsages::COPY_DST),
            coverage: None,
            tables: std::array::from_fn(|_| Growing::new(gpu, BufferUsages::STORAGE)),
            shared_layout,
            edges_layout,
            compose_layout,
        }
    }

    pub fn plan(&mut self, gpu: &Gpu, shot: &Shot, facts: &FrameFacts, uniforms: &mut Uniforms) -> ScreenPlan {
        let FrameFacts { views, tables, shadows, .. } = facts;
        let info = |view: &View| {
            let tiles = view.room.and_then(|room| shadows.tiles_of.get(&room)).cloned().unwrap_or_default();
            ViewInfo {
                world_from_view: padded(view.world_from_view.matrix3),
                eye: view.world_from_view.translation.as_vec3(),
                level: view.level,
                background: view.background.map_or(Vec4::ZERO, |color| color.linear().extend(1.0)),
                first_tile: tiles.start,
                tile_count: tiles.len() as u32,
                room: view.room.unwrap_or(0) as u32,
                unused: 0,
            }
        };
        let [styles, nodes, edges, taps, view_infos, tiles] = &mut self.tables;
        styles.fill(gpu, &tables.styles);
        nodes.fill(gpu, &tables.nodes);
        edges.fill(gpu, &tables.edges);
        taps.fill(gpu, &tables.taps);
        view_infos.fill(gpu, &views.iter().map(info).collect::<Vec<_>>());
        tiles.fill(gpu, &shadows.tiles);
        let coverage = shot.overlay.coverage.as_deref();
        if let Some(map) = coverage.filter(|map| self.coverage.as_ref().is_none_or(|(stamp, _)| *stamp != map.stamp)) {
            let texture = gpu.texture(map.size, FLOOD_FORMAT, wgpu::TextureUsages::COPY_DST);
            let storey = |storey: &Option<(f32, crate::world::State)>| {
                storey.map_or([0, f32::MAX.to_bits()], |(height, state)| {
                    let [red, green, blue] = state.color().0;
                    [u32::from_le_bytes([red, green, blue, 130]), height.to_bits()]
                })
            };
            gpu.write(texture.texture(), bytemuck::cast_slice(&map.cells.as_flattened().iter().map(storey).collect::<Vec<_>>()));
            self.coverage = Some((map.stamp, texture));
        }

        let shows_lines = matches!(shot.pass, Pass::Color | Pass::Lines);
        let floods = [0, 1].map(|which| shows_lines.then(|| FloodPlan::new(shot, views, tables, which, uniforms))?);
        let has_lines = shot.pass == Pass::Response || (shows_lines && tables.has_lines);
        let flags = [has_lines, tables.has_node_styles, facts.has_xray, tables.styles[0].soften > 0.0];
        let (light, size) = (&shot.world.scene.light, shot.size.as_dvec2());
        let uniform = uniforms.push(FrameUniform {
            size: shot.size.as_ivec2(),
            jitter: facts.jitter.as_vec2(),
            half_extent: (size / size.y * shot.viewpoint.lens.half_height(1.0)).as_vec2(),
            near: facts.projection.near,
            ortho_range: facts.projection.ortho_range,
            towards_sun: light.towards_sun().as_vec3(),
            sample: facts.sample,
            sun: light.sun_color.linear() * light.sun_strength as f32,
            shown: shot.pass as u32,
            sky: light.sky_color.linear() * light.sky_strength as f32,
            scale: shot.scale as f32,
            flood_rects: floods.each_ref().map(|flood| flood.as_ref().map_or(IVec4::ZERO, |flood| corners(flood.rect))),
            coverage_rect: coverage.map_or(Vec4::ZERO, |map| Vec4::from((map.origin.as_vec2(), map.extent.as_vec2()))),
            scene_style: tables.scene_style,
            flags: flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)),
            grid_step: shot.overlay.grid_step.unwrap_or(0.0) as f32,
            coverage_room: coverage.map_or(0, |map| map.room as u32),
        });
        ScreenPlan { uniform, sample: facts.sample, has_lines, has_xray: facts.has_xray, floods }
    }

    /// Reads the G-buffer, the X-ray and the shadow maps; writes the lines, the floods, the mean and the display.
    pub fn run(&self, gpu: &Gpu, recording: (&mut wgpu::CommandEncoder, &mut Timer), plan: &ScreenPlan, targets: &Targets, uniforms: &Uniforms, shadow_maps: &wgpu::TextureView) {
        let (encoder, timer) = recording;
        let [styles, nodes, edges, taps, views, tiles] = self.tables.each_ref().map(Growing::binding);
        let [depth, surface, entry] = targets.g_buffer.each_ref().map(seen);
        let xray = if plan.has_xray { &targets.xray(gpu)[0] } else { &self.nothing };
        let shared = gpu.bind(&self.shared_layout, [uniforms.binding(), depth, surface, entry, seen(xray), styles, nodes]);
        let mut begin = |name, work: &mut dyn FnMut(&mut wgpu::ComputePass)| {
            let mut pass = timer.compute_pass(encoder, name);
            pass.set_bind_group(0, &shared, &[plan.uniform]);
            work(&mut pass);
        };

        if plan.has_lines {
            let group = gpu.bind(&self.edges_layout, [edges, taps, seen(&targets.lines)]);
            begin("edges", &mut |pass| {
                pass.set_bind_group(1, &group, &[]);
                dispatch(pass, &self.edges, targets.size);
            });
        }
        let mut flooded = [&self.nothing; 2];
        for (which, flood) in plan.floods.iter().enumerate().filter_map(|(which, flood)| Some((which, flood.as_ref()?))) {
            begin("halos", &mut |pass| flooded[which] = self.floods.run(gpu, pass, flood, uniforms, targets.flood(gpu, which)));
        }
        let [mean, mean_before] = [0, 1].map(|earlier| seen(&targets.means[(plan.sample as usize + earlier) % 2]));
        let coverage = self.coverage.as_ref().map_or(&self.nothing, |(_, texture)| texture);
        let (sampler, [halos, selection]) = (wgpu::BindingResource::Sampler(&self.shadow_sampler), flooded.map(seen));
        let group = gpu.bind(
            &self.compose_layout,
            [views, tiles, seen(shadow_maps), sampler, seen(&targets.lines), halos, selection, seen(coverage), mean_before, mean, seen(&targets.display)],
        );
        begin("light", &mut |pass| {
            pass.set_bind_group(1, &group, &[]);
            dispatch(pass, &self.compose, targets.size);
        });
    }
}
