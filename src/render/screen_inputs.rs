//! What every compute pass over the picture is given: group 0 of `screen.wgsl`.

use std::ops::Range;

use glam::{DVec2, IVec2, IVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use wgpu::{BufferUsages, ShaderStages};

use super::device::bindings::{FLOATS, READ_WRITE_UINTS, STORAGE, UINTS, UNIFORM_SLOT, texture_binding};
use super::device::{Gpu, GrowableBuffer, Uniforms, padded, shader_struct};
use super::frame::targets::{Targets, XRAY_FORMAT};
use super::frame::{Rect, Shot, View, ViewUniform};
use super::light::ShadowPlan;
use super::lines::StyleTables;
use crate::geometry::{Revision, cell};

shader_struct! {
    struct FrameUniform as "Frame" {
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
        coverage_rect: Vec4,
        scene_style: u32,
        has_xray: u32,
        grid_step: f32,
        coverage_room: u32,
        grid_phase: Vec2,
        part: Vec2,
        first_changed: UVec2,
        end_changed: UVec2,
    }
}

shader_struct! {
    struct ViewInfo as "ViewInfo" {
        world_from_view: [Vec4; 3],
        eye: Vec3,
        level: u32,
        eye_cell: IVec3,
        room: u32,
        background: Vec4,
        first_tile: u32,
        tile_count: u32,
        parent: u32,
        padding: u32,
    }
}

/// What the earlier passes settled for this frame.
pub struct FramePlan<'a> {
    pub views: &'a [View],
    pub tables: &'a StyleTables,
    pub shadows: &'a ShadowPlan,
    pub projection: ViewUniform,
    pub jitter: DVec2,
    pub sample: u32,
    pub part: Vec2,
    pub changed: Rect,
    pub has_xray: bool,
    pub has_relief: bool,
}

pub struct ScreenInputs {
    pub layout: wgpu::BindGroupLayout,
    no_xray: wgpu::TextureView,
    /// Styles, nodes and views.
    tables: [GrowableBuffer; 3],
    sent_marks: Option<Revision>,
}

impl ScreenInputs {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [UNIFORM_SLOT, FLOATS, UINTS, UINTS, UINTS, STORAGE, STORAGE, STORAGE, READ_WRITE_UINTS, UINTS];
        Self {
            layout: gpu.layout("screen", ShaderStages::COMPUTE, &bindings),
            sent_marks: None,
            no_xray: gpu.texture("no X-ray", UVec2::ONE, XRAY_FORMAT, wgpu::TextureUsages::COPY_DST),
            tables: ["styles", "nodes", "views"].map(|label| GrowableBuffer::new(gpu, label, BufferUsages::STORAGE)),
        }
    }

    /// Gives the offset of the frame's uniform.
    pub fn upload(&mut self, gpu: &Gpu, shot: &Shot, frame: &FramePlan, uniforms: &mut Uniforms) -> u32 {
        let FramePlan { views, tables, shadows, .. } = frame;
        let info = |(view, tiles): (&View, &Range<u32>)| {
            let (eye_cell, eye) = cell::split(view.world_from_view.translation);
            ViewInfo {
                world_from_view: padded(view.world_from_view.matrix3),
                eye,
                eye_cell,
                level: view.level,
                background: view.background.map_or(Vec4::ZERO, |color| color.linear().extend(1.0)),
                first_tile: tiles.start,
                tile_count: tiles.len() as u32,
                room: view.room.unwrap_or(0) as u32,
                parent: view.parent as u32,
                padding: 0,
            }
        };
        let [styles, nodes, view_infos] = &mut self.tables;
        styles.fill(gpu, &tables.styles);
        if self.sent_marks.replace(tables.node_table.revision) != Some(tables.node_table.revision) {
            nodes.fill(gpu, &tables.node_table.nodes);
        }
        view_infos.fill(gpu, &views.iter().zip(&shadows.tiles_of).map(info).collect::<Vec<_>>());
        let coverage = shot.overlay.coverage.as_deref();

        let (light, size) = (&shot.world.light, shot.size.as_dvec2());
        uniforms.push(FrameUniform {
            size: shot.size.as_ivec2(),
            jitter: frame.jitter.as_vec2(),
            half_extent: (size / size.y * shot.viewpoint.lens.half_height(1.0)).as_vec2(),
            near: frame.projection.near,
            ortho_range: frame.projection.ortho_range,
            towards_sun: light.towards_sun().as_vec3(),
            sample: frame.sample,
            sun: light.sun_color.linear() * light.sun_strength as f32,
            shown: shot.pass as u32,
            sky: light.sky_color.linear() * light.sky_strength as f32,
            scale: shot.scale as f32,
            coverage_rect: coverage.map_or(Vec4::ZERO, |map| Vec4::from((map.origin.as_vec2(), map.extent.as_vec2()))),
            scene_style: tables.scene_style,
            has_xray: frame.has_xray.into(),
            grid_step: shot.overlay.grid_step.unwrap_or(0.0) as f32,
            coverage_room: coverage.map_or(0, |map| map.room as u32),
            grid_phase: (views[0].world_from_view.translation.xz() % (10.0 * shot.overlay.grid_step.unwrap_or(1.0)))
                .as_vec2(),
            part: frame.part,
            first_changed: frame.changed.min,
            end_changed: frame.changed.max,
        })
    }

    pub fn bind(&self, gpu: &Gpu, targets: &Targets, frame: &FramePlan, uniforms: &Uniforms) -> wgpu::BindGroup {
        let [styles, nodes, views] = self.tables.each_ref().map(GrowableBuffer::binding);
        let [depth, surface, entry, emission] = targets.g_buffer.each_ref().map(texture_binding);
        let xray = texture_binding(if frame.has_xray { &targets.xray(gpu)[0] } else { &self.no_xray });
        gpu.bind(
            "screen",
            &self.layout,
            [
                uniforms.binding(),
                depth,
                surface,
                entry,
                xray,
                styles,
                nodes,
                views,
                texture_binding(&targets.picture),
                emission,
            ],
        )
    }
}
