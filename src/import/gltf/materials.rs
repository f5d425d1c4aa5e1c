use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Value};

use super::data::{Data, read_uri};
use super::{index_in, item};
use crate::import::reader::Reader;
use crate::import::{ImportError, Map, Material, Result, Texture, Wrap, refuse};

const OTHER_MAPS: [&str; 4] = ["normalTexture", "occlusionTexture", "emissiveTexture", "metallicRoughnessTexture"];

pub struct Materials<'a> {
    root: &'a json::Root,
    data: &'a Data<'a>,
    file: &'a Path,
    reader: &'a mut Reader,
    made: HashMap<Option<usize>, (Arc<Material>, u32)>,
    images: HashMap<usize, Result<Arc<Texture>>>,
    pub warnings: Vec<String>,
}

fn numbers<const N: usize>(value: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| value[i].as_f64().map_or(default[i], |number| number as f32))
}

fn uv_set(reference: &Value) -> u32 {
    let overridden = &reference["extensions"]["KHR_texture_transform"]["texCoord"];
    index_in(overridden).or(index_in(&reference["texCoord"])).unwrap_or(0) as u32
}

impl<'a> Materials<'a> {
    pub fn new(root: &'a json::Root, data: &'a Data<'a>, file: &'a Path, reader: &'a mut Reader) -> Self {
        Self { root, data, file, reader, made: HashMap::new(), images: HashMap::new(), warnings: Vec::new() }
    }

    /// A material, and the set of UVs that it needs.
    pub fn get(&mut self, index: Option<usize>) -> Result<(Arc<Material>, u32)> {
        if !self.made.contains_key(&index) {
            let (material, uv_set) = match index {
                Some(index) => self.read(index)?,
                None => (Material::named("default"), 0),
            };
            self.made.insert(index, (Arc::new(material), uv_set));
        }
        Ok(self.made[&index].clone())
    }

    fn read(&mut self, index: usize) -> Result<(Material, u32)> {
        // As plain JSON, the five kinds of texture reference and the older glossy workflow all read alike.
        let source =
            serde_json::to_value(item(&self.root.materials, index, "material")?).map_err(ImportError::because)?;
        let (pbr, glossy) =
            (&source["pbrMetallicRoughness"], &source["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
        let (factor, reference) = match glossy {
            Value::Null => (&pbr["baseColorFactor"], &pbr["baseColorTexture"]),
            _ => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
        };
        let share = |value: &Value, default| value.as_f64().map_or(default, |number| number.clamp(0.0, 1.0) as f32);
        let color = Vec4::from(numbers(factor, [1.0; 4])).clamp(Vec4::ZERO, Vec4::ONE);
        let alpha_cutoff = match source["alphaMode"].as_str() {
            Some("MASK") => Some(share(&source["alphaCutoff"], 0.5)),
            // Blending is drawn as a cut-out that keeps evenly tinted glass.
            Some("BLEND") => Some(0.5 * color.w),
            _ => None,
        };
        let others = OTHER_MAPS.map(|slot| (slot, if source[slot].is_null() { &pbr[slot] } else { &source[slot] }));
        let others = others.into_iter().filter(|(_, other)| uv_set(other) == uv_set(reference));
        let material = Material {
            color,
            color_map: self.map(reference, true),
            unlit: !source["extensions"]["KHR_materials_unlit"].is_null(),
            alpha_cutoff,
            double_sided: source["doubleSided"] == true,
            blended: source["alphaMode"] == "BLEND",
            metallic: share(&pbr["metallicFactor"], 1.0),
            roughness: share(&pbr["roughnessFactor"], 1.0),
            emissive: Vec3::from(numbers(&source["emissiveFactor"], [0.0; 3])).clamp(Vec3::ZERO, Vec3::ONE),
            other_maps: others.filter_map(|(slot, other)| Some((slot, self.map(other, false)?))).collect(),
            ..Material::named(source["name"].as_str().map_or_else(|| format!("material {index}"), str::to_owned))
        };
        Ok((material, uv_set(reference)))
    }

    /// A texture that cannot be had is a warning: the model is still of use.
    fn map(&mut self, reference: &Value, is_drawn: bool) -> Option<Map> {
        let index = index_in(&reference["index"])?;
        let map = self
            .texture(index)
            .and_then(|map| if is_drawn { map.texture.pixels().map(drop).and(Ok(map)) } else { Ok(map) });
        let warn = |cause| {
            let warning = format!("texture {index} is left out: {cause}");
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        };
        let transform = &reference["extensions"]["KHR_texture_transform"];
        let uv_transform = Affine2::from_scale_angle_translation(
            Vec2::from(numbers(&transform["scale"], [1.0; 2])),
            -transform["rotation"].as_f64().unwrap_or(0.0) as f32,
            Vec2::from(numbers(&transform["offset"], [0.0; 2])),
        );
        Some(Map { uv_transform, ..map.map_err(warn).ok()? })
    }

    fn texture(&mut self, index: usize) -> Result<Map> {
        let texture = item(&self.root.textures, index, "texture")?;
        let extension = |name: &str| texture.extensions.as_ref().and_then(|all| all.others.get(name));
        let webp = extension("EXT_texture_webp").and_then(|webp| index_in(&webp["source"]));
        let image = webp.unwrap_or(texture.source.value());
        if image >= self.root.images.len() && extension("KHR_texture_basisu").is_some() {
            refuse!("KTX2 textures are not supported");
        }
        if !self.images.contains_key(&image) {
            let loaded = self.image(image);
            self.images.insert(image, loaded);
        }
        let mut map = Map::new(self.images[&image].clone()?);
        if let Some(sampler) = texture.sampler {
            let sampler = item(&self.root.samplers, sampler.value(), "sampler")?;
            map.nearest = sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest));
            map.wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        }
        Ok(map)
    }

    fn image(&mut self, index: usize) -> Result<Arc<Texture>> {
        let image = item(&self.root.images, index, "image")?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => read_uri(uri, self.file, self.reader)?,
            (None, Some(view)) => self.data.view(view.value())?.to_vec(),
            (None, None) => refuse!("image {index} has no data"),
        };
        Ok(Arc::new(Texture::new(bytes, Path::new(image.uri.as_deref().unwrap_or_default()))))
    }
}
