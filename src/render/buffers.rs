//! Buffers that grow, and short ways to say wgpu's common things.

use bytemuck::Pod;
use glam::{DMat3, UVec2, Vec4};
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;

/// A buffer that is filled afresh each time, and replaced when it is too small.
pub struct Growing {
    pub buffer: wgpu::Buffer,
}

impl Growing {
    pub fn new(gpu: &Gpu, usage: BufferUsages) -> Self {
        Self::with_size(gpu, usage, 1024)
    }

    pub fn with_size(gpu: &Gpu, usage: BufferUsages, size: u64) -> Self {
        let usage = usage | BufferUsages::COPY_DST;
        Self {
            buffer: gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            }),
        }
    }

    pub fn filled<T: Pod>(gpu: &Gpu, usage: BufferUsages, items: &[T]) -> wgpu::Buffer {
        let mut growing = Self::with_size(gpu, usage, size_of_val(items).max(4) as u64);
        growing.fill(gpu, items);
        growing.buffer
    }

    pub fn fill<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes.len() as u64 > self.buffer.size() {
            *self = Self::with_size(gpu, self.buffer.usage(), (bytes.len() as u64 * 3 / 2).next_multiple_of(256));
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
    }

    pub fn binding(&self) -> BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}

/// One frame's small uniforms, each at a dynamic offset.
pub struct Uniforms {
    slots: Vec<[u8; Self::SLOT]>,
    storage: Growing,
}

impl Uniforms {
    const SLOT: usize = 256;

    pub fn new(gpu: &Gpu) -> Self {
        Self { slots: Vec::new(), storage: Growing::new(gpu, BufferUsages::UNIFORM) }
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

const fn buffer(ty: wgpu::BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

const fn sampled(sample_type: wgpu::TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub const UNIFORM_SLOT: BindingType = buffer(wgpu::BufferBindingType::Uniform, true);
pub const STORAGE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true }, false);
pub const CHANGED_STORAGE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: false }, false);
pub const CHANGED_UINTS: BindingType = BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::ReadWrite,
    format: TextureFormat::R32Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
};
pub const FILTERED: BindingType = sampled(wgpu::TextureSampleType::Float { filterable: true });
pub const FLOATS: BindingType = sampled(wgpu::TextureSampleType::Float { filterable: false });
pub const UINTS: BindingType = sampled(wgpu::TextureSampleType::Uint);

pub const fn written(format: TextureFormat) -> BindingType {
    BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format,
        view_dimension: wgpu::TextureViewDimension::D2,
    }
}

impl Gpu {
    /// Bindings are numbered in order.
    pub(super) fn layout(&self, visibility: wgpu::ShaderStages, types: &[BindingType]) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub(super) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub(super) fn texture(&self, size: UVec2, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
        self.device.create_texture(&texture_descriptor(size, format, usage)).create_view(&Default::default())
    }
}

pub fn texture_descriptor(
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub fn seen(view: &wgpu::TextureView) -> BindingResource<'_> {
    BindingResource::TextureView(view)
}
