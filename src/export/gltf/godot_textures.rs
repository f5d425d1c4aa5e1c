//! Textures as Godot reads them. It lays all of a material's maps on by the first set of UVs and the colour map's offset
//! and scale, and either repeats them or clamps them. Anything else is worked into the UVs and the pictures.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec4Swizzles};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::file::{GltfFile, Usage, remove_extension};
use super::links::{IMAGES, MATERIALS, MESHES, SAMPLERS, TEXTURES};
use super::nodes::add_extra;
use crate::import::Wrap;
use crate::import::gltf::json::{index, uv_set};
use crate::import::gltf::{Values, color_place, uv_transform, wrap_of};
use crate::pictures;

const LARGEST_SIDE: u32 = 8192;
/// UVs that leave their picture by less than this are taken to stay inside.
const SLACK: f32 = 0.001;
/// The add-on can move these to the second set.
const MAY_BE_SECOND: [&str; 3] = ["/normalTexture", "/occlusionTexture", "/emissiveTexture"];

/// One of a material's maps.
struct Slot {
    pointer: String,
    set: usize,
    transform: Affine2,
    wrap: [Wrap; 2],
}

/// The whole repeats of a picture that a new one holds: the first, and how many.
type Span = [(i32, u32); 2];
const ONCE: Span = [(0, 1); 2];

struct Rewriter<'a> {
    file: &'a mut GltfFile,
    /// By the texture that each is made from.
    textures: HashMap<(usize, Span), Option<usize>>,
}

/// The colour's comes first.
fn slots_of(file: &GltfFile, material: &Value) -> Vec<Slot> {
    let (place, _, color) = color_place(material);
    let first = [format!("{place}/{color}"), "/pbrMetallicRoughness/metallicRoughnessTexture".to_owned()];
    let slot = |pointer: String| {
        let reference = material.pointer(&pointer)?;
        let wrap = wrap_of(file.get(SAMPLERS, &file.get(TEXTURES, &reference["index"])["sampler"]));
        Some(Slot { set: uv_set(reference), transform: uv_transform(reference), wrap, pointer })
    };
    first.into_iter().chain(MAY_BE_SECOND.map(str::to_owned)).filter_map(slot).collect()
}

fn is_read_rightly(slots: &[Slot]) -> bool {
    let Some(first) = slots.first() else { return true };
    let has_color = first.pointer.ends_with("/baseColorTexture");
    let is_upright = first.transform.matrix2.x_axis.y == 0.0 && first.transform.matrix2.y_axis.x == 0.0;
    let is_plain = first.transform == Affine2::IDENTITY && first.wrap == [Wrap::Repeat; 2];
    let is_known = has_color && is_upright && [[Wrap::Repeat; 2], [Wrap::Clamp; 2]].contains(&first.wrap);
    (is_plain || is_known)
        && slots.iter().all(|slot| (slot.set, slot.transform, slot.wrap) == (0, first.transform, first.wrap))
}

/// What a picture must hold so that repeating it gives what these maps show at those UVs.
fn span_for(slots: &[&Slot], uvs: &[Vec2]) -> Span {
    [0, 1].map(|axis| {
        let low = uvs.iter().map(|uv| uv[axis] + SLACK).fold(0.0, f32::min).floor();
        let high = uvs.iter().map(|uv| uv[axis] - SLACK).fold(1.0, f32::max).ceil();
        let has = |wrap: Wrap| slots.iter().any(|slot| slot.wrap[axis] == wrap);
        if has(Wrap::Clamp) {
            (low as i32, (high - low) as u32)
        } else if has(Wrap::Mirror) && high - low > 1.0 {
            (0, 2)
        } else {
            (0, 1)
        }
    })
}

impl Rewriter<'_> {
    fn unfolded_image(&mut self, texture: &Value, wrap: [Wrap; 2], span: Span) -> Option<usize> {
        let source = texture.pointer("/extensions/EXT_texture_webp/source").unwrap_or(&texture["source"]);
        let old = image::load_from_memory(self.file.bytes_of(self.file.get(IMAGES, source))?).ok()?.into_rgba8();
        let old_size = [old.width(), old.height()];
        let size = [0, 1].map(|axis| old_size[axis].saturating_mul(span[axis].1).min(LARGEST_SIDE.max(old_size[axis])));
        let texel = |axis: usize, place: u32| {
            let (first, count) = span[axis];
            wrap[axis].texel(first as f32 + (place as f32 + 0.5) / size[axis] as f32 * count as f32, old_size[axis])
        };
        let new = RgbaImage::from_fn(size[0], size[1], |x, y| *old.get_pixel(texel(0, x), texel(1, y)));
        Some(self.file.image(&pictures::encode(new, ImageFormat::Png).ok()?, "image/png", json!({})))
    }

    /// A texture that repeats. None if its picture cannot be decoded.
    fn repeating(&mut self, place: &Value, wrap: [Wrap; 2], span: Span) -> Option<usize> {
        let key = (index(place)?, span);
        if !self.textures.contains_key(&key) {
            let mut texture = self.file.get(TEXTURES, place).clone();
            let mut sampler = self.file.get(SAMPLERS, &texture["sampler"]).clone();
            sampler["wrapS"] = 10497.into();
            sampler["wrapT"] = 10497.into();
            if span != ONCE {
                texture =
                    self.unfolded_image(&texture, wrap, span).map_or(Value::Null, |source| json!({ "source": source }));
            }
            let made = texture.is_object().then(|| {
                texture["sampler"] = self.file.shared(SAMPLERS, sampler).into();
                self.file.shared(TEXTURES, texture)
            });
            self.textures.insert(key, made);
        }
        self.textures[&key]
    }

    /// Makes maps that are laid on alike read the set `target`, as it is. Gives that set's accessor.
    fn lay_on(
        &mut self,
        material: &mut Value,
        slots: &[&Slot],
        attributes: &Value,
        target: usize,
        may_clamp: bool,
    ) -> Option<usize> {
        let first = slots.first()?;
        let old = self.file.read(&attributes[format!("TEXCOORD_{}", first.set)])?;
        let uvs =
            Vec::from_iter((0..old.count()).map(|vertex| first.transform.transform_point2(old.vector(vertex).xy())));
        let span = if may_clamp { ONCE } else { span_for(slots, &uvs) };
        for slot in slots {
            let reference = material.pointer_mut(&slot.pointer)?;
            if !may_clamp {
                reference["index"] = self.repeating(&reference["index"], slot.wrap, span)?.into();
            }
            remove_extension(reference, "KHR_texture_transform");
            reference["texCoord"] = target.into();
        }
        let start = Vec2::from(span.map(|(first, _)| first as f32));
        let length = Vec2::from(span.map(|(_, count)| count as f32));
        let numbers = uvs.iter().flat_map(|uv| ((uv - start) / length).to_array()).collect();
        Some(self.file.values(&Values::floats(numbers, 2), false, Usage::Vertices))
    }

    fn rewrite(&mut self, primitive: &mut Value) {
        let mut material = self.file.get(MATERIALS, &primitive["material"]).clone();
        let slots = slots_of(self.file, &material);
        if is_read_rightly(&slots) {
            return;
        }
        let is_alike = |a: &Slot, b: &Slot| (a.set, a.transform) == (b.set, b.transform);
        let (first, others): (Vec<_>, Vec<_>) = slots.iter().partition(|slot| is_alike(slot, &slots[0]));
        let movable = || others.iter().copied().filter(|slot| MAY_BE_SECOND.contains(&slot.pointer.as_str()));
        let second = Vec::from_iter(movable().filter(|slot| movable().next().is_some_and(|lead| is_alike(slot, lead))));
        let may_clamp =
            slots[0].pointer.ends_with("/baseColorTexture") && slots.iter().all(|slot| slot.wrap == [Wrap::Clamp; 2]);
        let attributes = primitive["attributes"].clone();
        let mut lost = others.len() - second.len();
        for (target, group) in [first, second].iter().enumerate().filter(|(_, group)| !group.is_empty()) {
            let mut changed = material.clone();
            let Some(uvs) = self.lay_on(&mut changed, group, &attributes, target, may_clamp) else {
                lost += group.len();
                continue;
            };
            material = changed;
            primitive["attributes"][format!("TEXCOORD_{target}")] = uvs.into();
            if target == 1 {
                add_extra(&mut material, "second_uvs", group.iter().map(|slot| &slot.pointer[1..]).collect());
            }
        }
        if lost > 0 {
            let name = material["name"].as_str().unwrap_or_default();
            self.file
                .warnings
                .insert(format!("material \"{name}\": Godot lays {lost} of its maps on as it does the first"));
        }
        primitive["material"] = self.file.shared(MATERIALS, material).into();
    }
}

pub fn rewrite_textures(file: &mut GltfFile) {
    let Some(mut meshes) = file.lists.remove(MESHES) else { return };
    let mut rewriter = Rewriter { file, textures: HashMap::new() };
    for primitive in meshes.iter_mut().filter_map(|mesh| mesh["primitives"].as_array_mut()).flatten() {
        rewriter.rewrite(primitive);
    }
    file.lists.insert(MESHES, meshes);
}
