//! Wide lines by jump flooding. Each jump is half the one before, so the cost grows with the logarithm of the width.

use glam::IVec4;

use super::node_table::STYLE_OF_MARK;
use super::styles::StyleTables;
use crate::geometry::Bounds;
use crate::render::device::bindings::{UINTS, UNIFORM_SLOT, texture_binding, write_only};
use crate::render::device::{Gpu, Uniforms, shader_struct, shaders};
use crate::render::frame::targets::FLOOD_FORMAT;
use crate::render::frame::{Rect, ScreenPass, Shot, View, dispatch};

shader_struct! {
    struct FloodStep as "FloodStep" {
        rect: IVec4,
        jump: i32,
        is_selection: u32,
        padding: [u32; 2],
    }
}

pub struct JumpFloodPlan {
    rect: Rect,
    /// The uniform of the seeding, then that of each jump.
    steps: Vec<u32>,
}

impl JumpFloodPlan {
    /// `which` is 0 for the styles' halos and 1 for the selection. `None` if nothing so marked is in view.
    pub fn new(
        shot: &Shot,
        views: &[View],
        tables: &StyleTables,
        which: usize,
        uniforms: &mut Uniforms,
    ) -> Option<Self> {
        let (mut marked, mut reach) = (vec![Bounds::EMPTY; shot.world.rooms.len()], 0.0_f32);
        for &id in &tables.node_table.marked[which] {
            let (placed, node) = (&shot.world.nodes[id], &tables.node_table.nodes[id + 1]);
            let style = &tables.styles[(node.marks[which] & STYLE_OF_MARK) as usize];
            marked[placed.room] = marked[placed.room].union(placed.bounds);
            reach = reach.max(style.halo_width + style.halo_glow + 1.0);
        }
        let found = views.iter().filter_map(|view| view.rect_of(marked[view.room?], 0.0)).reduce(Rect::union)?;
        let margin = glam::UVec2::splat(reach.ceil() as u32);
        let rect = Rect { min: found.min.saturating_sub(margin), max: (found.max + margin).min(shot.size) };
        // A last, extra jump of 1 mends the few pixels that flooding gets wrong.
        let jumps = (0..=margin.x.ilog2()).rev().map(|power| 1 << power).chain((margin.x > 8).then_some(1));
        let step = |jump| {
            uniforms.push(FloodStep {
                rect: IVec4::from((rect.min.as_ivec2(), rect.max.as_ivec2())),
                jump,
                is_selection: which as u32,
                padding: [0; 2],
            })
        };
        Some(Self { rect, steps: std::iter::once(0).chain(jumps).map(step).collect() })
    }
}

pub struct JumpFlood {
    layout: wgpu::BindGroupLayout,
    seed: wgpu::ComputePipeline,
    jump: wgpu::ComputePipeline,
    draw: wgpu::ComputePipeline,
}

impl JumpFlood {
    pub fn new(gpu: &Gpu, screen: &wgpu::BindGroupLayout) -> Self {
        let (module, layout) = (
            gpu.module(&shaders::JUMP_FLOOD),
            gpu.layout("jump flood", wgpu::ShaderStages::COMPUTE, &[UNIFORM_SLOT, UINTS, write_only(FLOOD_FORMAT)]),
        );
        let [seed, jump, draw] =
            ["seed", "jump", "draw_halo"].map(|entry| gpu.compute(&module, entry, &[screen, &layout], &[]));
        Self { layout, seed, jump, draw }
    }

    pub fn run(&self, screen: &mut ScreenPass, plan: &JumpFloodPlan, uniforms: &Uniforms) {
        let (gpu, pair) = (screen.gpu, screen.targets.flood(screen.gpu));
        let groups = [0, 1].map(|to| {
            gpu.bind(
                "jump flood",
                &self.layout,
                [uniforms.binding(), texture_binding(&pair[1 - to]), texture_binding(&pair[to])],
            )
        });
        let jumps = plan.steps[1..].iter().map(|&uniform| (&self.jump, uniform));
        let mut pass = screen.begin("halos");
        for (step, (pipeline, uniform)) in
            [(&self.seed, plan.steps[0])].into_iter().chain(jumps).chain([(&self.draw, plan.steps[0])]).enumerate()
        {
            pass.set_bind_group(1, &groups[step % 2], &[uniform]);
            dispatch(&mut pass, pipeline, plan.rect.size());
        }
    }
}
