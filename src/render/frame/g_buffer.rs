use super::targets::Targets;
use super::view::Rect;
use crate::render::device::Timer;
use crate::render::device::pipelines::{LEVEL_BITS, stencil_reference};

/// Drawing into the G-buffer. It looks like one render pass, but is ended and begun again around copies of depth.
pub struct GBufferPass<'a> {
    pub targets: &'a Targets,
    encoder: &'a mut wgpu::CommandEncoder,
    timer: &'a mut Timer,
    uniforms: &'a wgpu::BindGroup,
    open: Option<wgpu::RenderPass<'static>>,
    stage: &'static str,
    is_cleared: bool,
    view_uniform: u32,
    level: u32,
}

pub fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: stored(load) })
}

fn stored<T>(load: wgpu::LoadOp<T>) -> wgpu::Operations<T> {
    wgpu::Operations { load, store: wgpu::StoreOp::Store }
}

/// A depth buffer without stencil, cleared to far.
pub fn cleared_depth(view: &wgpu::TextureView) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    Some(wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(stored(wgpu::LoadOp::Clear(0.0))),
        stencil_ops: None,
    })
}

impl<'a> GBufferPass<'a> {
    pub fn new(
        targets: &'a Targets,
        encoder: &'a mut wgpu::CommandEncoder,
        timer: &'a mut Timer,
        uniforms: &'a wgpu::BindGroup,
    ) -> Self {
        Self { targets, encoder, timer, uniforms, open: None, stage: "", is_cleared: false, view_uniform: 0, level: 0 }
    }

    /// Goes on with what an earlier one has drawn.
    pub fn resumed(self) -> Self {
        Self { is_cleared: true, ..self }
    }

    /// Names what follows, for the timer.
    pub fn begin_stage(&mut self, stage: &'static str) {
        self.stage = stage;
        if self.timer.is_running() {
            self.open = None;
        }
    }

    pub fn use_view(&mut self, uniform: u32, level: u32, rect: Rect) {
        (self.view_uniform, self.level) = (uniform, level);
        self.use_draw_uniform(0);
        self.pass().set_stencil_reference(stencil_reference(level));
        rect.scissor(self.pass());
    }

    pub fn use_draw_uniform(&mut self, uniform: u32) {
        let (group, offsets) = (self.uniforms, [self.view_uniform, uniform]);
        self.pass().set_bind_group(0, group, &offsets);
    }

    pub fn pass(&mut self) -> &mut wgpu::RenderPass<'static> {
        self.open.get_or_insert_with(|| {
            fn load<T>(is_cleared: bool, value: T) -> wgpu::LoadOp<T> {
                if is_cleared { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(value) }
            }
            let is_cleared = std::mem::replace(&mut self.is_cleared, true);
            let descriptor = wgpu::RenderPassDescriptor {
                label: Some(self.stage),
                color_attachments: &self
                    .targets
                    .g_buffer
                    .each_ref()
                    .map(|view| attachment(view, load(is_cleared, wgpu::Color::TRANSPARENT))),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.targets.depth_stencil,
                    depth_ops: Some(stored(load(is_cleared, 0.0))),
                    stencil_ops: Some(stored(load(is_cleared, LEVEL_BITS))),
                }),
                timestamp_writes: self.timer.render_pass(self.stage),
                ..Default::default()
            };
            let mut pass = self.encoder.begin_render_pass(&descriptor).forget_lifetime();
            pass.set_bind_group(0, self.uniforms, &[self.view_uniform, 0]);
            pass.set_stencil_reference(stencil_reference(self.level));
            pass
        })
    }

    pub fn compute_pass(&mut self, uniform: u32) -> wgpu::ComputePass<'_> {
        self.open = None;
        let mut pass = self.timer.compute_pass(self.encoder, self.stage);
        pass.set_bind_group(0, self.uniforms, &[self.view_uniform, uniform]);
        pass
    }

    /// Draws over the whole scissor rectangle.
    pub fn cover(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.pass().set_pipeline(pipeline);
        self.pass().draw(0..3, 0..1);
    }

    pub fn copy_depth(&mut self, rect: Rect) {
        self.open = None;
        let origin = wgpu::Origin3d { x: rect.min.x, y: rect.min.y, z: 0 };
        let [from, to] = [&self.targets.g_buffer[0], &self.targets.depth_copy]
            .map(|view| wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() });
        self.encoder.copy_texture_to_texture(
            from,
            to,
            wgpu::Extent3d { width: rect.size().x, height: rect.size().y, depth_or_array_layers: 1 },
        );
    }
}
