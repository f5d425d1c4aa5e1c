use std::io::Cursor;
use std::path::Path;
use std::sync::OnceLock;

use image::{DynamicImage, ImageFormat, ImageReader, RgbaImage};

use super::library::Asset;
use super::reader::Reader;
use super::{ImportError, Result};
use crate::geometry::Revision;
use crate::pictures;
use crate::scene::limits;

/// A picture file. Its bytes are kept so that an export can pass them on untouched.
pub struct Texture {
    pub revision: Revision,
    pub encoded: Vec<u8>,
    pub format: Option<ImageFormat>,
    pixels: OnceLock<Result<RgbaImage>>,
}

/// The format that the bytes show, or else the one that the name gives (TGA has no signature).
pub(super) fn format_of(bytes: &[u8], file: &Path) -> Option<ImageFormat> {
    image::guess_format(bytes).or_else(|_| ImageFormat::from_path(file)).ok()
}

fn reader(bytes: &[u8], format: Option<ImageFormat>, longest_side: u32) -> Result<ImageReader<Cursor<&[u8]>>> {
    let format = format.ok_or_else(|| ImportError::because("it is not a picture in a known format"))?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    (allowed.max_image_width, allowed.max_image_height) = (Some(longest_side), Some(longest_side));
    allowed.max_alloc = Some(limits::ASSET_BYTES);
    reader.limits(allowed);
    Ok(reader)
}

fn explained(error: image::ImageError, longest_side: u32) -> ImportError {
    match error {
        image::ImageError::Limits(_) => {
            ImportError::because(format!("it is past the limit of {longest_side} pixels a side"))
        }
        other => ImportError::because(other),
    }
}

pub(super) fn decode(bytes: &[u8], format: Option<ImageFormat>, longest_side: u32) -> Result<DynamicImage> {
    reader(bytes, format, longest_side)?.decode().map_err(|error| explained(error, longest_side))
}

impl Texture {
    pub(super) fn new(encoded: Vec<u8>, file: &Path) -> Self {
        Self { revision: Revision::fresh(), format: format_of(&encoded, file), encoded, pixels: OnceLock::new() }
    }

    pub fn of_png(encoded: Vec<u8>) -> Self {
        Self::new(encoded, Path::new(""))
    }

    pub fn of_pixels(pixels: RgbaImage) -> Result<Self> {
        let encoded = pictures::encode(pixels.clone(), ImageFormat::Png).map_err(ImportError::because)?;
        Ok(Self { pixels: Ok(pixels).into(), ..Self::new(encoded, Path::new("")) })
    }

    /// Whether it looks like a picture that can be decoded. Far quicker than decoding it.
    pub(super) fn check_header(&self) -> Result<()> {
        reader(&self.encoded, self.format, limits::TEXTURE_SIDE)?
            .into_dimensions()
            .map(drop)
            .map_err(|error| explained(error, limits::TEXTURE_SIDE))
    }

    /// sRGB with straight alpha.
    pub fn pixels(&self) -> Result<&RgbaImage> {
        let decoded = self.pixels.get_or_init(|| {
            let mut picture = decode(&self.encoded, self.format, limits::TEXTURE_SIDE)?;
            if let DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) = picture {
                let mut linear = picture.into_rgba32f();
                for value in linear.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]) {
                    *value = ecolor::gamma_from_linear(*value);
                }
                picture = linear.into();
            }
            Ok(picture.into_rgba8())
        });
        decoded.as_ref().map_err(Clone::clone)
    }
}

impl Asset for Texture {
    fn load(file: &Path, reader: &mut Reader) -> Result<Self> {
        let texture = Self::new(reader.read(file, limits::ASSET_BYTES)?, file);
        texture.pixels()?;
        Ok(texture)
    }
}
