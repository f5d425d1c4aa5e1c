use std::collections::VecDeque;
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

/// How many times rougher a raw file must be in its usual byte order for the other to be taken, and how large.
const NOISIER: f64 = 3.0;
const LEAST_JUDGED_SIDE: usize = 16;

impl Asset for Heightmap {
    fn load(file: &Path, reader: &mut Reader) -> Result<Self> {
        let is_raw = RAW_EXTENSIONS.contains(&files::extension(file).as_str());
        if let Some((length, _)) = fingerprint(file).filter(|_| is_raw) {
            check_size((length / 2).isqrt() as usize, 0)?;
        }
        let bytes = reader.read(file, limits::ASSET_BYTES)?;
        let mut warning = None;
        let (columns, heights) = match format_of(&bytes, file) {
            // A raw file's first heights may look like any format's signature.
            _ if is_raw => raw(&bytes, &mut warning)?,
            Some(ImageFormat::OpenExr) => open_exr(&bytes)?,
            Some(ImageFormat::Tiff) => tiff(&bytes, &mut warning)?,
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
        let mut map = Self::new(columns, heights);
        map.warning = warning;
        Ok(map)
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

/// The mean step from one height to the next, over the heights' own spread. It is near 1 for noise.
fn roughness(heights: impl ExactSizeIterator<Item = u16> + Clone) -> f64 {
    let mean = heights.clone().map(f64::from).sum::<f64>() / heights.len() as f64;
    let spread: f64 = heights.clone().map(|height| (f64::from(height) - mean).abs()).sum();
    heights.clone().zip(heights.skip(1)).map(|(a, b)| f64::from(a.abs_diff(b))).sum::<f64>() / spread
}

/// Gives each gap the height of the nearest pixel that has one.
fn fill_gaps(heights: &mut [f32], columns: usize) {
    let mut waiting = VecDeque::from_iter((0..heights.len() as u32).filter(|&pixel| !heights[pixel as usize].is_nan()));
    while let Some(pixel) = waiting.pop_front().map(|pixel| pixel as usize) {
        let left = (pixel % columns > 0).then(|| pixel - 1);
        let right = (pixel % columns + 1 < columns).then_some(pixel + 1);
        for next in [left, right, pixel.checked_sub(columns), Some(pixel + columns)].into_iter().flatten() {
            if heights.get(next).is_some_and(|height| height.is_nan()) {
                heights[next] = heights[pixel];
                waiting.push_back(next as u32);
            }
        }
    }
}

fn raw(bytes: &[u8], warning: &mut Option<String>) -> Result<(usize, Vec<f32>)> {
    let side = (bytes.len() / 2).isqrt();
    if 2 * side * side != bytes.len() {
        refuse!("a raw heightmap must be a square of 16-bit heights, which {} bytes are not", bytes.len());
    }
    let read = |order: fn([u8; 2]) -> u16| bytes.as_chunks().0.iter().copied().map(order);
    // The file has no header to say. Ground in the wrong order is noise.
    let [mut heights, swapped] = [read(u16::from_le_bytes), read(u16::from_be_bytes)];
    if side >= LEAST_JUDGED_SIDE && roughness(heights.clone()) > NOISIER * roughness(swapped.clone()) {
        *warning = Some("it is read as big-endian (\"Mac\" byte order), since it would be noise otherwise".to_owned());
        heights = swapped;
    }
    Ok((side, heights.map(|height| f32::from(height) / 65_535.0).collect()))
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

/// NaN where a sample is `no_data`.
fn shares<T: Copy>(samples: &[T], step: usize, no_data: Option<f64>, full: f64, value: impl Fn(T) -> f64) -> Vec<f32> {
    let share = |value: f64| {
        if no_data.map(|none| none as f32) == Some(value as f32) { f32::NAN } else { (value / full) as f32 }
    };
    samples.iter().step_by(step).map(|&sample| share(value(sample))).collect()
}

fn tiff(bytes: &[u8], warning: &mut Option<String>) -> Result<(usize, Vec<f32>)> {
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
    let declared = decoder.get_tag_ascii_string(tiff::tags::Tag::GdalNodata).ok();
    let none = declared.and_then(|text| text.trim().parse::<f64>().ok());
    let mut heights = match &samples {
        DecodingResult::U8(all) => shares(all, step, none, u8::MAX.into(), f64::from),
        DecodingResult::U16(all) => shares(all, step, none, u16::MAX.into(), f64::from),
        DecodingResult::U32(all) => shares(all, step, none, u32::MAX.into(), f64::from),
        DecodingResult::U64(all) => shares(all, step, none, u64::MAX as f64, |one| one as f64),
        DecodingResult::I8(all) => shares(all, step, none, i8::MAX.into(), f64::from),
        DecodingResult::I16(all) => shares(all, step, none, i16::MAX.into(), f64::from),
        DecodingResult::I32(all) => shares(all, step, none, i32::MAX.into(), f64::from),
        DecodingResult::I64(all) => shares(all, step, none, i64::MAX as f64, |one| one as f64),
        DecodingResult::F16(all) => shares(all, step, none, 1.0, |one| one.to_f64()),
        DecodingResult::F32(all) => shares(all, step, none, 1.0, f64::from),
        DecodingResult::F64(all) => shares(all, step, none, 1.0, |one| one),
    };
    heights.truncate(pixels);
    let gaps = heights.iter().filter(|height| height.is_nan()).count();
    if none.is_some() && gaps > 0 {
        fill_gaps(&mut heights, width as usize);
        *warning = Some(format!("{gaps} of its pixels are marked as \"no data\", and take the nearest height"));
    }
    Ok((width as usize, heights))
}
