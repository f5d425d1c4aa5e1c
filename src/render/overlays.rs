//! What the editor lays over the picture: the coverage map, the grid, and ghosts.

use glam::UVec2;

use super::device::bindings::{UINTS, texture_binding};
use super::device::{Gpu, shaders};
use super::frame::{Overlay, ScreenPass};
use super::state_colors::state_color;
use crate::geometry::Revision;
use crate::scene::Color;
use crate::world::{CoverageMap, Storey};

pub struct Overlays {
    layout: wgpu::BindGroupLayout,
    coverage: wgpu::ComputePipeline,
    grid: wgpu::ComputePipeline,
    ghosts: wgpu::ComputePipeline,
    uploaded: Option<(Revision, wgpu::BindGroup)>,
}

/// Percentages of the picture, and the colours that they have on a pop map.
pub const POP_COLORS: [(f32, Color); 4] =
    [(0.0, Color::WHITE), (2.0, Color::hex(0xffe14a)), (8.0, Color::hex(0xff3b1f)), (25.0, Color::hex(0xa0109a))];

fn pop_color(percent: f32) -> [u8; 3] {
    let next = POP_COLORS.partition_point(|&(least, _)| least <= percent).clamp(1, POP_COLORS.len() - 1);
    let [(low, from), (high, to)] = [POP_COLORS[next - 1], POP_COLORS[next]];
    let share = ((percent - low) / (high - low)).clamp(0.0, 1.0);
    std::array::from_fn(|channel| (f32::from(from.0[channel]) * (1.0 - share) + f32::from(to.0[channel]) * share) as u8)
}

fn texels(map: &CoverageMap) -> Vec<[u32; 4]> {
    let packed = |[red, green, blue]: [u8; 3], alpha| u32::from_le_bytes([red, green, blue, alpha]);
    // The states step back where the pops are to be seen.
    let alpha = if map.worst_pop.is_some() { 70 } else { 150 };
    let texel = |Storey { height, state, distance, pop, .. }| {
        let pop = pop.map_or(0, |percent| packed(pop_color(percent), 255));
        [packed(state_color(state).0, alpha), height.to_bits(), distance.to_bits(), pop]
    };
    map.cells.as_flattened().iter().map(|storey| storey.map_or([0, f32::MAX.to_bits(), 0, 0], texel)).collect()
}

impl Overlays {
    pub fn new(gpu: &Gpu, screen: &wgpu::BindGroupLayout) -> Self {
        let (module, layout) =
            (gpu.module(&shaders::OVERLAYS), gpu.layout("coverage map", wgpu::ShaderStages::COMPUTE, &[UINTS]));
        let [grid, ghosts] = ["draw_grid", "draw_ghosts"].map(|entry| gpu.compute(&module, entry, &[screen], &[]));
        Self {
            coverage: gpu.compute(&module, "draw_coverage", &[screen, &layout], &[]),
            layout,
            grid,
            ghosts,
            uploaded: None,
        }
    }

    fn upload(&self, gpu: &Gpu, map: &CoverageMap) -> wgpu::BindGroup {
        let size = map.size * UVec2::new(2, 1);
        let texture = gpu.texture("coverage map", size, wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::COPY_DST);
        gpu.write(texture.texture(), 0, bytemuck::cast_slice(&texels(map)));
        gpu.bind("coverage map", &self.layout, [texture_binding(&texture)])
    }

    pub fn run(&mut self, screen: &mut ScreenPass, overlay: &Overlay, has_ghosts: bool) {
        if let Some(map) = &overlay.coverage {
            let kept = self.uploaded.take().filter(|(revision, _)| *revision == map.revision).map(|(_, group)| group);
            let group = kept.unwrap_or_else(|| self.upload(screen.gpu, map));
            screen.run("overlays", &self.coverage, &[&group]);
            self.uploaded = Some((map.revision, group));
        }
        if overlay.grid_step.is_some() {
            screen.run("overlays", &self.grid, &[]);
        }
        if has_ghosts {
            screen.run("overlays", &self.ghosts, &[]);
        }
    }
}
