use image::{Rgb32FImage, RgbImage};

use super::device::Gpu;
use super::frame::targets::Targets;
use super::light::Shadows;
use super::redraw::Drawn;
use crate::Error;
use crate::world::NodeId;

/// Where one view's pictures are drawn, with what is kept for it from frame to frame.
#[derive(Default)]
pub struct Canvas {
    pub(super) targets: Option<Targets>,
    /// With the nodes that are dissolving, and without them.
    pub(super) shadows: [Shadows; 2],
    /// Which of the two means was written last.
    pub(super) mean: usize,
    pub(super) drawn: Option<Drawn>,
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

    /// The node that each pixel shows, row by row.
    pub fn read_nodes(&self, gpu: &Gpu) -> Result<Vec<Option<NodeId>>, Error> {
        // Matches `g_buffer.wgsl`.
        const NODE_MASK: u32 = 0xfffff;
        let surfaces: Vec<u32> = read_rgb(gpu, self.drawn()?.g_buffer[1].texture())?;
        Ok(surfaces.chunks(3).map(|surface| ((surface[1] & NODE_MASK) as usize).checked_sub(1)).collect())
    }

    /// The pass's own values; for colour, linear light.
    pub fn read_values(&self, gpu: &Gpu) -> Result<Rgb32FImage, Error> {
        let Targets { size, means, .. } = self.drawn()?;
        Ok(Rgb32FImage::from_raw(size.x, size.y, read_rgb(gpu, means[self.mean].texture())?)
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
