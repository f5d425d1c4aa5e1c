//! Materials: Stencilfoot's own as glTF, and an object's changes to an imported one.

use std::borrow::Cow;

use glam::{Affine2, DVec2, DVec4};
use image::ImageFormat;
use serde_json::{Value, json};

use super::file::{Flavor, GltfFile, remove};
use super::godot_names::remove_hints;
use super::links::{MATERIALS, SAMPLERS, TEXTURES, retain_textures};
use crate::import::gltf::color_place;
use crate::import::gltf::json::{numbers, uv_set};
use crate::import::{Map, Material, Texture, Wrap};
use crate::pictures;
use crate::scene::{Color, Object};

const TRANSFORM: &str = "KHR_texture_transform";

/// PNG and JPEG pass through; any other picture becomes a PNG, which every reader knows.
pub fn common_picture(texture: &Texture) -> Option<(Cow<'_, [u8]>, &'static str)> {
    match texture.format {
        Some(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
            Some((texture.encoded.as_slice().into(), format.to_mime_type()))
        }
        _ => Some((pictures::encode(texture.pixels().ok()?.clone(), ImageFormat::Png).ok()?.into(), "image/png")),
    }
}

impl GltfFile {
    fn texture(&mut self, map: &Map) -> Option<usize> {
        if !self.pictures.contains_key(&map.texture.revision) {
            let image = common_picture(&map.texture).map(|(bytes, mime_type)| self.image(&bytes, mime_type, json!({})));
            self.pictures.insert(map.texture.revision, image);
        }
        let source = self.pictures[&map.texture.revision]?;
        let [wrap_s, wrap_t] = map.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let magnified = if map.nearest { 9728 } else { 9729 };
        let sampler = self
            .shared(SAMPLERS, json!({ "magFilter": magnified, "minFilter": 9987, "wrapS": wrap_s, "wrapT": wrap_t }));
        Some(self.shared(TEXTURES, json!({ "source": source, "sampler": sampler })))
    }

    fn reference(&mut self, map: Option<&Map>) -> Option<Value> {
        let (mut reference, transform) = (json!({ "index": self.texture(map?)? }), map?.uv_transform);
        if transform != Affine2::IDENTITY {
            let (x_axis, y_axis) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
            let scale = [x_axis.length(), x_axis.normalize_or(glam::Vec2::X).perp_dot(y_axis)];
            self.extend(
                &mut reference,
                TRANSFORM,
                json!({ "offset": transform.translation, "rotation": 0.0 - x_axis.to_angle(), "scale": scale }),
            );
        }
        Some(reference)
    }

    pub fn material(&mut self, material: &Material, extras: Option<Value>) -> usize {
        let mut pbr = json!({ "baseColorFactor": material.color, "metallicFactor": material.metallic, "roughnessFactor": material.roughness });
        for (slot, map) in
            [("baseColorTexture", &material.color_map), ("metallicRoughnessTexture", &material.metal_rough_map)]
        {
            if let Some(reference) = self.reference(map.as_ref()) {
                pbr[slot] = reference;
            }
        }
        let glow = material.emissive.max_element().max(1.0);
        let mut item = json!({ "name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": material.double_sided, "emissiveFactor": material.emissive / glow });
        let slots = [
            ("normalTexture", &material.normal_map, Some(("scale", material.normal_scale))),
            ("occlusionTexture", &material.occlusion_map, Some(("strength", material.occlusion_strength))),
            ("emissiveTexture", &material.emissive_map, None),
        ];
        for (slot, map, factor) in slots {
            let Some(reference) = self.reference(map.as_ref()) else { continue };
            item[slot] = reference;
            if let Some((name, factor)) = factor {
                item[slot][name] = factor.into();
            }
        }
        match material.alpha_cutoff {
            _ if material.blended => item["alphaMode"] = "BLEND".into(),
            Some(cutoff) => (item["alphaMode"], item["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            None => {}
        }
        if glow > 1.0 {
            self.extend(&mut item, "KHR_materials_emissive_strength", json!({ "emissiveStrength": glow }));
        }
        if material.unlit {
            self.extend(&mut item, "KHR_materials_unlit", json!({}));
        }
        if self.flavor == Flavor::Godot {
            remove_hints(&mut item);
        }
        if let Some(extras) = extras {
            item["extras"] = json!({ "stencilfoot": extras });
        }
        self.shared(MATERIALS, item)
    }

    /// One of the file's materials in plain white, for triangles whose vertices hold all their colour.
    pub fn whitened(&mut self, place: &Value) -> usize {
        let mut material = self.get(MATERIALS, place).clone();
        let (place, factor, slot) = color_place(&material);
        if let Some(pbr) = material.pointer_mut(&place) {
            pbr[factor] = json!(DVec4::from(numbers(&pbr[factor], [1.0; 4])).max(DVec4::ONE.with_w(0.0)));
            remove(pbr, slot);
        }
        material["name"] = format!("{} tinted", material["name"].as_str().unwrap_or("default")).into();
        self.shared(MATERIALS, material)
    }
}

/// What an object changes in its model's materials.
pub struct Restyling<'a> {
    pub object: &'a Object,
    /// The object's own texture.
    pub texture: Option<&'a Map>,
}

impl Restyling<'_> {
    pub fn changes(&self, name: &str) -> bool {
        let wanted = &self.object.material;
        let changes_map = self.texture.is_some() || wanted.tile.is_some() || wanted.alpha_cutoff.is_some();
        changes_map
            || wanted.color != Color::WHITE
            || wanted.unlit
            || wanted.ink.is_some()
            || self.object.inks.contains_key(name)
    }

    /// Takes out of a material what will not be needed, before that is copied. Gives the UVs of its colour.
    pub fn strip(&self, material: &mut Value) -> usize {
        let (place, _, slot) = color_place(material);
        let set = material.pointer(&place).map_or(0, |pbr| uv_set(&pbr[slot]));
        if self.texture.is_some() {
            remove(material, "normalTexture");
            material.pointer_mut(&place).and_then(|pbr| remove(pbr, slot));
        }
        set
    }

    /// To a stripped material whose numbers are the file's.
    pub fn apply(&self, file: &mut GltfFile, material: &mut Value, name: &str, set: usize) {
        let (wanted, (place, factor, slot)) = (&self.object.material, color_place(material));
        let pbr = place.split('/').skip(1).fold(&mut *material, |holder, step| {
            if holder[step].is_object() {
                &mut holder[step]
            } else {
                holder[step] = json!({});
                &mut holder[step]
            }
        });
        if wanted.color != Color::WHITE {
            pbr[factor] =
                json!(DVec4::from(numbers(&pbr[factor], [1.0; 4])) * wanted.color.linear().as_dvec3().extend(1.0));
        }
        if let Some(texture) = self.texture.and_then(|map| file.texture(map)) {
            pbr[slot] = json!({ "index": texture, "texCoord": set });
        }
        if let Some(tile) = wanted.tile {
            retain_textures(material, &mut |reference| {
                if uv_set(reference) == set {
                    let mut transform = reference["extensions"][TRANSFORM].take();
                    transform["scale"] = json!(DVec2::from(numbers(&transform["scale"], [1.0; 2])) / tile);
                    file.extend(reference, TRANSFORM, transform);
                }
                true
            });
        }
        if let Some(cutoff) = wanted.alpha_cutoff {
            (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        if wanted.unlit {
            file.extend(material, "KHR_materials_unlit", json!({}));
        }
        if let Some(ink) = self.object.inks.get(name).or(wanted.ink.as_ref()) {
            super::nodes::set_extras(material, json!({ "ink": ink }));
        }
    }
}
