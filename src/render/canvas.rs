use std::cell::OnceCell;

use glam::UVec2;
use image::{Rgb32FImage, RgbImage};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;
use super::buffers::{Growing, seen};
use super::pipelines::{DEPTH_STENCIL, G_BUFFER};
use super::shadows::Shadows;
use super::surfaces::XRAY_FORMAT;
use crate::Error;

pub const LINES_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const FLOOD_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
pub const MEAN_FORMAT: TextureFormat = TextureFormat::Rgba32Float;
pub const DISPLAY_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Where one view's pictures are drawn, with what is kept for it from frame to frame.
#[derive(Default)]
pub struct Canvas {
    pub(super) targets: Option<Targets>,
    pub(super) shadows: Shadows,
    /// The sample that was drawn last.
    pub(super) sample: u32,
}

pub struct Targets {
    pub size: UVec2,
    pub g_buffer: [wgpu::TextureView; 3],
    pub depth_stencil: wgpu::TextureView,
    pub depth_copy: wgpu::TextureView,
    pub depth_copy_group: wgpu::BindGroup,
    pub picture: wgpu::TextureView,
    pub found_lines: wgpu::TextureView,
    pub sharp_lines: wgpu::TextureView,
    /// See `light.wgsl`.
    pub hole_blocks: wgpu::Buffer,
    /// Each sample reads one and writes the other.
    pub means: [wgpu::TextureView; 2],
    pub display: wgpu::TextureView,
    xray: OnceCell<[wgpu::TextureView; 2]>,
    flood: OnceCell<[wgpu::TextureView; 2]>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2, depth_copy_layout: &wgpu::BindGroupLayout) -> Self {
        let stored = |format| gpu.texture(size, format, TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC);
        let depth_copy = gpu.texture(size, G_BUFFER[0], TextureUsages::COPY_DST);
        Self {
            size,
            g_buffer: G_BUFFER
                .map(|format| gpu.texture(size, format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)),
            depth_stencil: gpu.texture(size, DEPTH_STENCIL, TextureUsages::RENDER_ATTACHMENT),
            depth_copy_group: gpu.bind(depth_copy_layout, [seen(&depth_copy)]),
            depth_copy,
            picture: gpu.texture(
                size,
                TextureFormat::R32Uint,
                TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT,
            ),
            found_lines: stored(TextureFormat::R32Uint),
            sharp_lines: stored(LINES_FORMAT),
            hole_blocks: Growing::with_size(
                gpu,
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
                16 + 8 * u64::from(size.x.div_ceil(8) * size.y.div_ceil(8)),
            )
            .buffer,
            means: [MEAN_FORMAT; 2].map(stored),
            display: stored(DISPLAY_FORMAT),
            xray: OnceCell::new(),
            flood: OnceCell::new(),
        }
    }

    /// The target and its depth buffer.
    pub fn xray(&self, gpu: &Gpu) -> &[wgpu::TextureView; 2] {
        self.xray.get_or_init(|| {
            [XRAY_FORMAT, TextureFormat::Depth32Float]
                .map(|format| gpu.texture(self.size, format, TextureUsages::RENDER_ATTACHMENT))
        })
    }

    pub fn flood(&self, gpu: &Gpu) -> &[wgpu::TextureView; 2] {
        self.flood.get_or_init(|| {
            [FLOOD_FORMAT; 2].map(|format| gpu.texture(self.size, format, TextureUsages::STORAGE_BINDING))
        })
    }
}

impl Canvas {
    /// The picture in sRGB, ready for a screen. It is replaced when the size changes.
    pub fn display(&self) -> Option<&wgpu::TextureView> {
        self.targets.as_ref().map(|targets| &targets.display)
    }

    fn drawn(&self) -> Result<&Targets, Error> {
        self.targets.as_ref().ok_or_else(|| Error::new("nothing has been drawn"))
    }

    pub fn read_picture(&self, gpu: &Gpu) -> Result<RgbImage, Error> {
        let Targets { size, display, .. } = self.drawn()?;
        Ok(RgbImage::from_raw(size.x, size.y, read_rgb(gpu, display.texture())?).expect("a value for each pixel"))
    }

    /// The pass's own values; for colour, linear light.
    pub fn read_values(&self, gpu: &Gpu) -> Result<Rgb32FImage, Error> {
        let Targets { size, means, .. } = self.drawn()?;
        Ok(Rgb32FImage::from_raw(size.x, size.y, read_rgb(gpu, means[self.sample as usize % 2].texture())?)
            .expect("a value for each pixel"))
    }
}

/// The first three of each texel's four channels.
fn read_rgb<T: bytemuck::Pod>(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<T>, Error> {
    const STRIP_ROWS: u32 = 1024;
    let row_bytes = texture.width() * size_of::<[T; 4]>() as u32;
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let mut values = Vec::with_capacity(3 * texture.width() as usize * texture.height() as usize);
    for y in (0..texture.height()).step_by(STRIP_ROWS as usize) {
        let height = STRIP_ROWS.min(texture.height() - y);
        let bytes = gpu.download(u64::from(stride * height), |encoder, buffer| {
            let source =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                source,
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
        })?;
        let texels =
            bytes.chunks(stride as usize).flat_map(|row| row[..row_bytes as usize].chunks(size_of::<[T; 4]>()));
        values.extend(texels.flat_map(|texel| bytemuck::pod_read_unaligned::<[T; 3]>(&texel[..size_of::<[T; 3]>()])));
    }
    Ok(values)
}
