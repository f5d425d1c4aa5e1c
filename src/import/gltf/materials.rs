use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DVec2, DVec3, DVec4, Vec4};
use serde_json::Value;

use super::json::{entries, index, numbers, uv_set};
use super::source::Source;
use crate::import::{Map, Material, Result, Wrap, refuse};

pub const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";

/// The file's sets of UVs that a mesh has as its first and its second.
pub type UvSets = [Option<usize>; 2];

pub struct Materials<'a> {
    source: &'a Source,
    made: HashMap<Option<usize>, (Arc<Material>, UvSets)>,
    pub warnings: Vec<String>,
}

/// Where a material keeps its colour and its colour map: a JSON pointer, and the two names in that.
pub fn color_place(material: &Value) -> (String, &'static str, &'static str) {
    if material["extensions"][GLOSSY].is_object() {
        (format!("/extensions/{GLOSSY}"), "diffuseFactor", "diffuseTexture")
    } else {
        ("/pbrMetallicRoughness".to_owned(), "baseColorFactor", "baseColorTexture")
    }
}

/// Of a material's reference to a texture.
pub fn uv_transform(reference: &Value) -> Affine2 {
    let transform = &reference["extensions"]["KHR_texture_transform"];
    Affine2::from_scale_angle_translation(
        DVec2::from(numbers(&transform["scale"], [1.0; 2])).as_vec2(),
        -transform["rotation"].as_f64().unwrap_or(0.0) as f32,
        DVec2::from(numbers(&transform["offset"], [0.0; 2])).as_vec2(),
    )
}

pub fn wrap_of(sampler: &Value) -> [Wrap; 2] {
    ["wrapS", "wrapT"].map(|axis| match index(&sampler[axis]) {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    })
}

impl<'a> Materials<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, made: HashMap::new(), warnings: Vec::new() }
    }

    pub fn get(&mut self, index: Option<usize>) -> Result<(Arc<Material>, UvSets)> {
        if !self.made.contains_key(&index) {
            let (material, sets) = match index {
                Some(index) => self.read(index)?,
                None => (Material { double_sided: false, ..Material::named("default") }, [Some(0), None]),
            };
            self.made.insert(index, (Arc::new(material), sets));
        }
        Ok(self.made[&index].clone())
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn read(&mut self, index: usize) -> Result<(Material, UvSets)> {
        let json = self.source.item("materials", index)?;
        let (place, factor, texture) = color_place(json);
        let (pbr, extensions) = (json.pointer(&place).unwrap_or(&Value::Null), &json["extensions"]);
        let is_glossy = extensions[GLOSSY].is_object();
        let share = |value: &Value, default| value.as_f64().map_or(default, |number| number.clamp(0.0, 1.0) as f32);
        let color = DVec4::from(numbers(&pbr[factor], [1.0; 4])).as_vec4().clamp(Vec4::ZERO, Vec4::ONE);
        let glow = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].as_f64().unwrap_or(1.0);
        let emissive =
            (DVec3::from(numbers(&json["emissiveFactor"], [0.0; 3])) * glow).clamp(DVec3::ZERO, DVec3::splat(1e6));
        let mut sets = [Some(uv_set(&pbr[texture])), None];
        let material = Material {
            color,
            color_map: self.map(&pbr[texture], &mut sets, true),
            unlit: !extensions["KHR_materials_unlit"].is_null(),
            alpha_cutoff: match json["alphaMode"].as_str() {
                Some("MASK") => Some(share(&json["alphaCutoff"], 0.5)),
                // Blending is drawn as a cut-out that keeps evenly tinted glass.
                Some("BLEND") => Some(0.5 * color.w),
                _ => None,
            },
            double_sided: json["doubleSided"] == true,
            blended: json["alphaMode"] == "BLEND",
            metallic: if is_glossy { 0.0 } else { share(&pbr["metallicFactor"], 1.0) },
            roughness: if is_glossy {
                1.0 - share(&pbr["glossinessFactor"], 1.0)
            } else {
                share(&pbr["roughnessFactor"], 1.0)
            },
            emissive: emissive.as_vec3(),
            normal_scale: json["normalTexture"]["scale"].as_f64().map_or(1.0, |scale| scale.clamp(-1e3, 1e3) as f32),
            occlusion_strength: share(&json["occlusionTexture"]["strength"], 1.0),
            normal_map: self.map(&json["normalTexture"], &mut sets, false),
            metal_rough_map: self.map(&pbr["metallicRoughnessTexture"], &mut sets, false),
            occlusion_map: self.map(&json["occlusionTexture"], &mut sets, false),
            emissive_map: self.map(&json["emissiveTexture"], &mut sets, false),
            name: json["name"].as_str().map_or_else(|| format!("material {index}"), str::to_owned),
        };
        Ok((material, sets))
    }

    /// A texture that cannot be had is a warning: the model is still of use.
    fn map(&mut self, reference: &Value, sets: &mut UvSets, is_always_drawn: bool) -> Option<Map> {
        let (at, set) = (index(&reference["index"])?, uv_set(reference));
        let read = |map: Map| {
            if is_always_drawn { map.texture.pixels().map(drop) } else { map.texture.check_header() }?;
            let is_second = sets[0] != Some(set);
            if is_second && *sets[1].get_or_insert(set) != set {
                refuse!("its material uses more than two sets of UVs");
            }
            Ok(Map { uses_second_uvs: is_second, ..map })
        };
        let map =
            self.texture(at).and_then(read).map_err(|cause| self.warn(format!("texture {at} is not drawn: {cause}")));
        Some(Map { uv_transform: uv_transform(reference), ..map.ok()? })
    }

    fn texture(&self, at: usize) -> Result<Map> {
        let texture = self.source.item("textures", at)?;
        let Some(image) = index(&texture["extensions"]["EXT_texture_webp"]["source"]).or(index(&texture["source"]))
        else {
            match entries(&texture["extensions"]).next() {
                Some((name, _)) if name == "KHR_texture_basisu" => refuse!("KTX2 textures are not supported"),
                Some((name, _)) => refuse!("{name} is not supported"),
                None => refuse!("it has no image"),
            }
        };
        self.source.item("images", image)?;
        let mut map = Map::new(self.source.images[image].clone()?);
        if let Some(sampler) = index(&texture["sampler"]) {
            let sampler = self.source.item("samplers", sampler)?;
            map.nearest = index(&sampler["magFilter"]) == Some(9728);
            map.wrap = wrap_of(sampler);
        }
        Ok(map)
    }
}
