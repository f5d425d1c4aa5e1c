//! What the shaders know of each piece.

use glam::{Affine2, DAffine3, IVec3, Vec2, Vec3, Vec4};

use crate::geometry::cast::Solid;
use crate::geometry::{Heightfield, MeshForm, cell};
use crate::import::{Map, Material};
use crate::render::device::{padded, shader_struct};
use crate::render::frame::style_number;
use crate::scene::{Ink, Taps};
use crate::world::{Piece, World};

/// Matches `g_buffer.wgsl`.
const HAS_FINISH: u8 = 4;

shader_struct! {
    pub struct PieceData as "Piece" {
        axes: [Vec4; 3],
        origin: Vec3,
        node: u32,
        color: Vec4,
        uv_transform: [f32; 6],
        alpha_cutoff: f32,
        flags: u32,
        ink_color: Vec3,
        ink_threshold: f32,
        ink_widths: Vec2,
        ink_mip_bias: f32,
        ink_taps: u32,
        cell: IVec3,
        finish: u32,
        emissive: Vec3,
        padding: u32,
        uv_box: Vec3,
        padding_at_end: u32,
    }
}

/// From the mesh that the GPU holds, which all sizes of a shape share.
pub fn world_from_drawn(solid: &Solid) -> DAffine3 {
    match &solid.mesh.form {
        MeshForm::Listed => solid.world_from_mesh,
        MeshForm::Stretched { size, .. } | MeshForm::Heights(Heightfield { size, .. }) => {
            solid.world_from_mesh * DAffine3::from_scale(size.as_dvec3())
        }
    }
}

impl PieceData {
    /// Brighter than white, so that it shows through a dark texture.
    pub fn lit_up(self) -> Self {
        Self { color: Vec4::new(4.0, 0.9, 0.05, self.color.w), ..self }
    }

    pub fn new(world: &World, piece: &Piece) -> Self {
        let (material, transform, ink) =
            (&piece.material, &piece.solid.world_from_mesh, piece.ink.unwrap_or(Ink::new()));
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let flags = [(ink.soft, 1), (ink.emissive, 2), (is_mirrored, 3), (material.unlit, 30)];
        let (cell, origin) = cell::split(transform.translation);
        let [roughness, metallic] = [material.roughness, material.metallic].map(ecolor::linear_u8_from_linear_f32);
        Self {
            axes: padded(world_from_drawn(&piece.solid).matrix3),
            origin,
            cell,
            finish: u32::from_le_bytes([HAS_FINISH, roughness, metallic, u8::MAX]),
            emissive: material.emissive,
            padding: 0,
            uv_box: match piece.solid.mesh.form {
                MeshForm::Stretched { size, uvs_in_metres: true, .. } => size,
                MeshForm::Stretched { .. } | MeshForm::Listed | MeshForm::Heights(_) => Vec3::ONE,
            },
            padding_at_end: 0,
            node: piece.node as u32 + 1,
            color: material.color,
            uv_transform: uv_transform(material.color_map.as_ref()),
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            flags: flags
                .iter()
                .fold(style_number(world, piece.node) << 24, |flags, &(is_set, bit)| flags | u32::from(is_set) << bit),
            ink_color: ink.color.linear(),
            ink_threshold: ink.threshold as f32,
            ink_widths: Vec2::new(ink.width as f32, ink.outer_width as f32),
            ink_mip_bias: ink.mip_bias as f32,
            ink_taps: match piece.ink.map(|ink| ink.taps) {
                None => 0,
                Some(Taps::One) => 1,
                Some(Taps::Four) => 4,
                Some(Taps::Eight) => 8,
            },
        }
    }
}

shader_struct! {
    pub struct MapData as "Maps" {
        uv_transforms: [[f32; 6]; 4],
        second_uvs: u32,
        normal_scale: f32,
        occlusion_strength: f32,
        padding: u32,
    }
}

impl MapData {
    pub fn new(material: &Material) -> Self {
        let maps = material.full_maps();
        let has_bumps = material.normal_map.as_ref().is_some_and(|map| map.texture.pixels().is_ok());
        Self {
            uv_transforms: maps.map(uv_transform),
            second_uvs: (0..)
                .zip(maps)
                .map(|(bit, map)| u32::from(map.is_some_and(|map| map.uses_second_uvs)) << bit)
                .sum(),
            normal_scale: if has_bumps { material.normal_scale } else { 0.0 },
            occlusion_strength: material.occlusion_strength,
            padding: 0,
        }
    }
}

fn uv_transform(map: Option<&Map>) -> [f32; 6] {
    map.map_or(Affine2::IDENTITY, |map| map.uv_transform).to_cols_array()
}
