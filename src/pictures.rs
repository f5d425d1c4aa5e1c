//! Pictures: their pixels compared, and their files, each replaced whole or not at all.

use std::io::{self, BufWriter, Cursor, Write};
use std::path::Path;
use std::time::Duration;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::Error;
use crate::files::{Guard, Staged};

/// A pixel that differs, among [`faded`] ones.
pub const MARKED: Rgb<u8> = Rgb([255, 0, 96]);

pub fn faded(pixel: Rgb<u8>) -> Rgb<u8> {
    Rgb([190 + pixel[1] / 4; 3])
}

/// Whether a channel is off by more than `slack`.
pub fn pixels_differ(a: Rgb<u8>, b: Rgb<u8>, slack: u8) -> bool {
    (0..3).any(|channel| a[channel].abs_diff(b[channel]) > slack)
}

/// As a PNG that is worth the time to pack tightly, since a game ships it.
pub fn encode_small(picture: impl Into<DynamicImage>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(4), FilterType::Adaptive);
    picture.into().write_with_encoder(encoder).map_err(Error::new)?;
    Ok(bytes)
}

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Result<Vec<u8>, Error> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).map_err(Error::new)?;
    Ok(bytes.into_inner())
}

/// In the format that the extension names.
pub fn save(picture: impl Into<DynamicImage>, file: &Path, guard: &Guard) -> Result<(), Error> {
    guard.write(file, &encode(picture, ImageFormat::from_path(file).map_err(|cause| Error::in_file(file, cause))?)?)
}

pub fn save_animation(
    frames: impl Iterator<Item = Result<RgbImage, Error>>,
    seconds_each: f64,
    file: &Path,
    guard: &Guard,
) -> Result<(), Error> {
    // Viewers slow anything shorter down to a tenth of a second.
    let delay = image::Delay::from_saturating_duration(Duration::from_secs_f64(seconds_each.max(0.02)));
    let staged = guard.stage(file, |output| {
        let mut output = BufWriter::new(output);
        let mut encoder = GifEncoder::new_with_speed(&mut output, 10);
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        for frame in frames {
            let pixels = DynamicImage::from(frame.map_err(io::Error::other)?).into_rgba8();
            encoder.encode_frame(image::Frame::from_parts(pixels, 0, 0, delay)).map_err(io::Error::other)?;
        }
        drop(encoder);
        output.flush()
    });
    Staged::commit([staged?])
}
