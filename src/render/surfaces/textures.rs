//! Materials' maps on the GPU.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use glam::UVec2;
use image::RgbaImage;
use wgpu::BindingResource::Sampler;
use wgpu::{FilterMode, TextureFormat, TextureUsages};

use super::mips::{Content, smaller_levels};
use crate::geometry::Revision;
use crate::import::{Map, Material, Wrap};
use crate::render::device::Gpu;
use crate::render::device::bindings::{FILTERED, texture_binding, texture_descriptor, whole_view};

type Sampling = ([Wrap; 2], bool);
/// All that decides what sampling a map gives.
type Key = (Revision, Content, Sampling);

pub struct Textures {
    /// Of a colour map, and of the four maps of full shading.
    pub layout: wgpu::BindGroupLayout,
    pub full_layout: wgpu::BindGroupLayout,
    pub white: wgpu::BindGroup,
    /// Why white stands in for each of these.
    pub refused: HashMap<Revision, String>,
    white_view: wgpu::TextureView,
    uploaded: HashMap<(Revision, Content), wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    groups: HashMap<Vec<Option<Key>>, wgpu::BindGroup>,
}

const REPEATED: Sampling = ([Wrap::Repeat; 2], false);

fn key(map: &Map, content: Content) -> Key {
    (map.texture.revision, content, (map.wrap, map.nearest))
}

fn color_content(material: &Material) -> Content {
    let least = |cutoff: f32| Content::CutOut((255.0 * cutoff / material.color.w.max(1e-6)).ceil() as u8);
    material.alpha_cutoff.map_or(Content::Color, least)
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let map = [FILTERED, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        let layout = gpu.layout("colour map", wgpu::ShaderStages::FRAGMENT, &map);
        let full_layout = gpu.layout("full maps", wgpu::ShaderStages::FRAGMENT, &map.repeat(4));
        let white_view = upload(gpu, &RgbaImage::from_pixel(1, 1, image::Rgba([255; 4])), Content::Color);
        let white = gpu.bind("white", &layout, [texture_binding(&white_view), Sampler(&sampler(gpu, REPEATED))]);
        let (refused, uploaded, samplers, groups) = Default::default();
        Self { layout, full_layout, white, refused, white_view, uploaded, samplers, groups }
    }

    pub fn color_key(material: &Material) -> Option<Key> {
        material.color_map.as_ref().map(|map| key(map, color_content(material)))
    }

    /// White stands in for a map that is missing.
    fn prepared(&mut self, gpu: &Gpu, map: Option<&Map>, content: Content) -> (wgpu::TextureView, wgpu::Sampler) {
        let sampling = map.map_or(REPEATED, |map| (map.wrap, map.nearest));
        let view = map.and_then(|map| {
            let pixels = map.texture.pixels().ok()?;
            let view = self.uploaded.entry((map.texture.revision, content)).or_insert_with(|| {
                gpu.attempt(|| upload(gpu, pixels, content)).unwrap_or_else(|cause| {
                    self.refused.insert(map.texture.revision, cause);
                    self.white_view.clone()
                })
            });
            Some(view.clone())
        });
        (
            view.unwrap_or_else(|| self.white_view.clone()),
            self.samplers.entry(sampling).or_insert_with(|| sampler(gpu, sampling)).clone(),
        )
    }

    pub fn color_group(&mut self, gpu: &Gpu, material: &Material) -> wgpu::BindGroup {
        let Some(key) = Self::color_key(material) else { return self.white.clone() };
        let (view, sampler) = self.prepared(gpu, material.color_map.as_ref(), key.1);
        let bind = || gpu.bind("colour map", &self.layout, [texture_binding(&view), Sampler(&sampler)]);
        self.groups.entry(vec![Some(key)]).or_insert_with(bind).clone()
    }

    pub fn full_group(&mut self, gpu: &Gpu, material: &Material) -> wgpu::BindGroup {
        let (maps, contents) =
            (material.full_maps(), [Content::Numbers, Content::Numbers, Content::Numbers, Content::Color]);
        let keys = maps.iter().zip(contents).map(|(map, content)| map.map(|map| key(map, content))).collect();
        let prepared = [0, 1, 2, 3].map(|which| self.prepared(gpu, maps[which], contents[which]));
        let resources: [_; 8] = std::array::from_fn(|slot| {
            let (view, sampler) = &prepared[slot / 2];
            if slot % 2 == 0 { texture_binding(view) } else { Sampler(sampler) }
        });
        self.groups.entry(keys).or_insert_with(|| gpu.bind("full maps", &self.full_layout, resources)).clone()
    }

    /// Drops all that those materials do not use.
    pub fn keep_only<'a>(&mut self, materials: impl Iterator<Item = &'a Material>) {
        let (mut used, mut colors) = (HashSet::new(), HashSet::new());
        for material in materials {
            used.extend(material.full_maps().into_iter().flatten().map(|map| map.texture.revision));
            colors.extend(Self::color_key(material).map(|(revision, content, _)| (revision, content)));
        }
        self.uploaded.retain(|key, _| used.contains(&key.0) || colors.contains(key));
        self.refused.retain(|revision, _| self.uploaded.keys().any(|key| key.0 == *revision));
        self.groups.retain(|keys, _| keys.iter().flatten().all(|key| self.uploaded.contains_key(&(key.0, key.1))));
    }
}

fn sampler(gpu: &Gpu, (wrap, nearest): Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("map"),
        address_mode_u,
        address_mode_v,
        mag_filter: if nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

fn upload(gpu: &Gpu, pixels: &RgbaImage, content: Content) -> wgpu::TextureView {
    let size = UVec2::from(pixels.dimensions()).min(UVec2::splat(gpu.device.limits().max_texture_dimension_2d));
    let pixels = if size == pixels.dimensions().into() {
        Cow::Borrowed(pixels)
    } else {
        Cow::Owned(image::imageops::thumbnail(pixels, size.x, size.y))
    };
    let format = if content == Content::Numbers { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
    let (levels, descriptor) =
        (smaller_levels(&pixels, content), texture_descriptor("map", size, format, TextureUsages::COPY_DST));
    let texture =
        gpu.device.create_texture(&wgpu::TextureDescriptor { mip_level_count: levels.len() as u32 + 1, ..descriptor });
    gpu.write(&texture, 0, pixels.as_raw());
    for (level, texels) in (1..).zip(&levels) {
        gpu.write(&texture, level, texels.as_flattened());
    }
    whole_view(&texture, "map")
}
