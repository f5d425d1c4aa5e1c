use std::io::Cursor;
use std::path::Path;

use exr::prelude::{ReadChannels, ReadLayers};
use image::ImageFormat;
use tiff::decoder::DecodingResult;

use super::library::Asset;
use super::reader::{Reader, fingerprint};
use super::texture::{decode, format_of};
use super::{ImportError, RAW_EXTENSIONS, Result, refuse};
use crate::files;
use crate::geometry::Heightmap;
use crate::scene::limits;

impl Asset for Heightmap {
    fn load(file: &Path, reader: &mut Reader) -> Result<Self> {
        let is_raw = RAW_EXTENSIONS.contains(&files::extension(file).as_str());
        if let Some((length, _)) = fingerprint(file).filter(|_| is_raw) {
            check_size((length / 2).isqrt() as usize, 0)?;
        }
        let bytes = reader.read(file, limits::ASSET_BYTES)?;
        let (columns, heights) = match format_of(&bytes, file) {
            // A raw file's first heights may look like any format's signature.
            _ if is_raw => raw(&bytes)?,
            Some(ImageFormat::OpenExr) => open_exr(&bytes)?,
            Some(ImageFormat::Tiff) => tiff(&bytes)?,
            format => {
                let picture = decode(&bytes, format, limits::HEIGHTMAP_SIDE)?.into_rgb16();
                (picture.width() as usize, picture.pixels().map(|pixel| f32::from(pixel[0]) / 65_535.0).collect())
            }
        };
        if columns < 2 || heights.len() < 2 * columns {
            refuse!("a heightmap needs at least 2 pixels each way");
        }
        if !heights.iter().all(|height| height.abs() < 1e9) {
            refuse!("it has heights that are not finite, or that stand for \"no data\"; fill those in first");
        }
        Ok(Self::new(columns, heights))
    }

    fn warm_up(&self) {
        self.prepare();
    }
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if width.max(height) > limits::HEIGHTMAP_SIDE as usize {
        refuse!("it is past the limit of {} pixels a side", limits::HEIGHTMAP_SIDE);
    }
    Ok(())
}

fn raw(bytes: &[u8]) -> Result<(usize, Vec<f32>)> {
    let side = (bytes.len() / 2).isqrt();
    if 2 * side * side != bytes.len() {
        refuse!("a raw heightmap must be a square of 16-bit heights, which {} bytes are not", bytes.len());
    }
    Ok((side, bytes.as_chunks().0.iter().map(|&pair| f32::from(u16::from_le_bytes(pair)) / 65_535.0).collect()))
}

fn open_exr(bytes: &[u8]) -> Result<(usize, Vec<f32>)> {
    for header in exr::meta::MetaData::read_from_buffered(bytes, false).map_err(ImportError::because)?.headers {
        check_size(header.layer_size.width(), header.layer_size.height())?;
    }
    let reading = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reading.all_attributes().from_buffered(Cursor::new(bytes)).map_err(ImportError::because)?.layer_data;
    let rank = |name: String| match name.rsplit('.').next() {
        Some("R" | "Y") => 0,
        Some("A") => 2,
        _ => 1,
    };
    let Some(channel) = layer.channel_data.list.iter().min_by_key(|channel| rank(channel.name.to_string())) else {
        refuse!("it has no channels");
    };
    Ok((layer.size.width(), channel.sample_data.values_as_f32().collect()))
}

fn tiff(bytes: &[u8]) -> Result<(usize, Vec<f32>)> {
    fn shares<T: Copy>(samples: &[T], step: usize, share: impl Fn(T) -> f64) -> Vec<f32> {
        samples.iter().step_by(step).map(|&sample| share(sample) as f32).collect()
    }
    let mut allowed = tiff::decoder::Limits::default();
    allowed.decoding_buffer_size = limits::ASSET_BYTES as usize;
    let mut decoder =
        tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(ImportError::because)?.with_limits(allowed);
    let (width, height) = decoder.dimensions().map_err(ImportError::because)?;
    check_size(width as usize, height as usize)?;
    let color = decoder.colortype().map_err(ImportError::because)?;
    if color.bit_depth() % 8 != 0 || matches!(color, tiff::ColorType::Palette(_)) {
        refuse!("a TIFF heightmap needs 8, 16, 32 or 64 bits to a sample, and no palette");
    }
    // Where the channels lie in planes, this reads only the first.
    let mut samples = decoder.read_image().map_err(ImportError::because)?;
    let pixels = (width as usize * height as usize).max(1);
    let step = (samples.as_buffer(0).byte_len() / pixels / usize::from(color.bit_depth() / 8).max(1)).max(1);
    let mut heights = match &samples {
        DecodingResult::U8(all) => shares(all, step, |one| f64::from(one) / f64::from(u8::MAX)),
        DecodingResult::U16(all) => shares(all, step, |one| f64::from(one) / f64::from(u16::MAX)),
        DecodingResult::U32(all) => shares(all, step, |one| f64::from(one) / f64::from(u32::MAX)),
        DecodingResult::U64(all) => shares(all, step, |one| one as f64 / u64::MAX as f64),
        DecodingResult::I8(all) => shares(all, step, |one| f64::from(one) / f64::from(i8::MAX)),
        DecodingResult::I16(all) => shares(all, step, |one| f64::from(one) / f64::from(i16::MAX)),
        DecodingResult::I32(all) => shares(all, step, |one| f64::from(one) / f64::from(i32::MAX)),
        DecodingResult::I64(all) => shares(all, step, |one| one as f64 / i64::MAX as f64),
        DecodingResult::F16(all) => shares(all, step, |one| one.to_f64()),
        DecodingResult::F32(all) => shares(all, step, f64::from),
        DecodingResult::F64(all) => shares(all, step, |one| one),
    };
    heights.truncate(pixels);
    Ok((width as usize, heights))
}
