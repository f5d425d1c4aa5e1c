//! Portal windows through the stencil buffer.
//!
//! One is drawn at a time: its visible pixels step down a level, its view is drawn there, and they step back up. No
//! portal owns a stencil value, so there can be any number, and overlapping ones leave no void.

use wgpu::CompareFunction::{Always, Greater};
use wgpu::StencilOperation::{DecrementWrap, Replace};

use super::Gpu;
use super::g_buffer::GBufferPass;
use super::meshes::{GpuMesh, POSITIONS};
use super::pipelines::{self, LEVEL_BITS, Raster};

pub struct Windows {
    /// Levels count down because an increment could not carry through the masked hole bits.
    pub enter: wgpu::RenderPipeline,
    pub empty: wgpu::RenderPipeline,
    /// Leaves the window's own depth behind, so that a farther window cannot overwrite it.
    pub leave: wgpu::RenderPipeline,
}

impl Windows {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let (module, groups) = (gpu.module(pipelines::WINDOWS), [uniforms]);
        let opening =
            Raster { buffers: &[POSITIONS], ..Raster::new(&module, &groups) }.shaders("place", "at_own_depth");
        Self {
            enter: opening.clone().depth(Greater, false).then_stencil(DecrementWrap, LEVEL_BITS).build(gpu),
            empty: Raster::new(&module, &groups).shaders("cover", "empty").depth(Always, true).writing(3).build(gpu),
            leave: opening
                .depth(Always, true)
                .where_stencil(Greater, LEVEL_BITS)
                .then_stencil(Replace, LEVEL_BITS)
                .build(gpu),
        }
    }
}

pub fn draw_opening(target: &mut GBufferPass, pipeline: &wgpu::RenderPipeline, mesh: &GpuMesh) {
    let pass = target.pass();
    pass.set_pipeline(pipeline);
    mesh.bind(pass);
    pass.draw_indexed(mesh.all.clone(), 0, 0..1);
}
