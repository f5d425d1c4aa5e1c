//! Lists that a shader reads in its inner loops. They are textures, since software Vulkan reads those for eight pixels
//! at once, and buffers for one pixel at a time.

use bytemuck::Pod;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::gpu::Gpu;

/// The texels in a row. Matches `lockstep.wgsl`.
const ROW: usize = 8192;

impl Gpu {
    /// An item of one or two words is a texel, and a larger one takes a texel for every four.
    pub fn table<T: Pod>(&self, label: &str, items: &[T]) -> wgpu::TextureView {
        const { assert!(matches!(size_of::<T>(), 4 | 8) || size_of::<T>().is_multiple_of(16)) };
        let (format, texel) = match size_of::<T>() {
            4 => (TextureFormat::R32Uint, 4),
            8 => (TextureFormat::Rg32Uint, 8),
            _ => (TextureFormat::Rgba32Uint, 16),
        };
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let count = bytes.len() / texel;
        // That driver compiles a shader anew for each mix of sides that are and are not powers of two.
        let size = UVec2::from([count.min(ROW), count.div_ceil(ROW)].map(|side| side.next_power_of_two() as u32));
        let table = self.texture(label, size, format, TextureUsages::COPY_DST);
        let (whole_rows, rest) = bytes.split_at(count / ROW * ROW * texel);
        for (part, y, width) in [(whole_rows, 0, ROW), (rest, count / ROW, count % ROW)] {
            if part.is_empty() {
                continue;
            }
            let (origin, height) = (wgpu::Origin3d { x: 0, y: y as u32, z: 0 }, part.len() / (width * texel));
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..table.texture().as_image_copy() },
                part,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some((width * texel) as u32), ..Default::default() },
                wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            );
        }
        table
    }
}
