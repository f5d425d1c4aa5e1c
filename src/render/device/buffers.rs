use bytemuck::Pod;
use glam::{DMat3, Vec4};
use wgpu::{BindingResource, BufferUsages};

use super::gpu::Gpu;

/// A buffer that is filled afresh each time, and replaced when it is too small.
pub struct GrowableBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
}

impl GrowableBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self { buffer: gpu.buffer(label, usage, 1024), label }
    }

    /// Its contents are lost.
    pub fn resize(&mut self, gpu: &Gpu, size: u64) {
        self.buffer = gpu.buffer(self.label, self.buffer.usage(), size);
    }

    fn reserve(&mut self, gpu: &Gpu, needed: u64) {
        if needed > self.buffer.size() {
            // Room to spare must not make it too large to bind.
            let roomy = (needed * 3 / 2).min(gpu.device.limits().max_storage_buffer_binding_size & !255);
            self.resize(gpu, roomy.max(needed).next_multiple_of(256));
        }
    }

    pub fn fill<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        self.reserve(gpu, size_of_val(items) as u64);
        self.write_at(gpu, 0, items);
    }

    /// Over what an earlier [`Self::fill`] put there.
    pub fn write_at<T: Pod>(&self, gpu: &Gpu, first: usize, items: &[T]) {
        gpu.queue.write_buffer(&self.buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
    }

    pub fn binding(&self) -> BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}

/// One frame's small uniforms, each at a dynamic offset.
pub struct Uniforms {
    slots: Vec<[u8; Self::SLOT]>,
    storage: GrowableBuffer,
}

impl Uniforms {
    const SLOT: usize = 256;

    pub fn new(gpu: &Gpu) -> Self {
        Self { slots: Vec::new(), storage: GrowableBuffer::new(gpu, "uniforms", BufferUsages::UNIFORM) }
    }

    pub fn push<T: Pod>(&mut self, value: T) -> u32 {
        let mut slot = [0; Self::SLOT];
        slot[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        self.slots.push(slot);
        ((self.slots.len() - 1) * Self::SLOT) as u32
    }

    /// Sends what was pushed, and starts again.
    pub fn upload(&mut self, gpu: &Gpu) {
        self.storage.fill(gpu, self.slots.as_flattened());
        self.slots.clear();
    }

    pub fn binding(&self) -> BindingResource<'_> {
        let size = wgpu::BufferSize::new(Self::SLOT as u64);
        BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.storage.buffer, offset: 0, size })
    }
}

/// WGSL's `mat3x3f`, whose columns are padded.
pub fn padded(matrix: DMat3) -> [Vec4; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.as_vec3().extend(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_that_can_be_bound_gets_a_buffer_that_can() {
        let gpu = Gpu::headless().unwrap();
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        let mut buffer = GrowableBuffer::new(&gpu, "large", BufferUsages::STORAGE);
        buffer.fill(&gpu, &vec![0_u32; (limit.min(1 << 28) / 5) as usize]);
        assert!(buffer.buffer.size() <= limit);
    }
}
