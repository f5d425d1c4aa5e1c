//! What a piece is drawn with. Pieces that share all of it are drawn together.

use std::collections::HashMap;
use std::sync::Arc;

use super::meshes::{Chunk, GpuMesh};
use super::pipelines::{Finish, Variant};
use super::terrain::GpuTerrain;
use super::textures::Textures;
use crate::geometry::{Mesh, MeshData, MeshForm, Revision};
use crate::render::device::Gpu;
use crate::scene::Shading;
use crate::world::Piece;

#[derive(Clone)]
pub enum Geometry {
    Mesh(Arc<GpuMesh>),
    Terrain(Arc<GpuTerrain>),
}

impl Geometry {
    pub fn chunks(&self) -> &[Chunk] {
        match self {
            Self::Mesh(mesh) => &mesh.chunks,
            Self::Terrain(terrain) => &terrain.chunks,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Resources {
    pub geometry: Revision,
    pub texture: wgpu::BindGroup,
    pub variant: Variant,
    /// The maps of full shading, and the vertex attributes that they need.
    pub maps: Option<(wgpu::BindGroup, wgpu::Buffer)>,
}

pub type Geometries = HashMap<Revision, Geometry>;

fn variant(Piece { material, solid, ink, .. }: &Piece, shading: Shading) -> Variant {
    let (mesh, is_mirrored) = (&solid.mesh, solid.world_from_mesh.matrix3.determinant() < 0.0);
    Variant {
        detail: match material.color_map {
            Some(_) => 2 + u8::from(ink.is_some()),
            None => {
                u8::from(!matches!(mesh.form, MeshForm::Listed) || !mesh.normals.is_empty() || !mesh.colors.is_empty())
            }
        },
        finish: match shading {
            Shading::Plain => Finish::None,
            Shading::Full if material.full_maps().iter().any(Option::is_some) => Finish::Maps,
            Shading::Full => Finish::Factors,
        },
        is_cut_out: material.alpha_cutoff.is_some(),
        is_terrain: mesh.heightfield().is_some(),
        cull: (!material.double_sided).then_some(if is_mirrored { wgpu::Face::Front } else { wgpu::Face::Back }),
    }
}

/// Puts what pieces need on the GPU, unless it is there.
pub struct Uploader<'a> {
    pub gpu: &'a Gpu,
    pub geometries: &'a mut Geometries,
    /// Why each of those that stand in for another could not be made.
    pub refused: &'a mut HashMap<Revision, String>,
    pub textures: &'a mut Textures,
    pub terrain_layout: &'a wgpu::BindGroupLayout,
    pub shading: Shading,
}

impl Uploader<'_> {
    pub fn geometry(&mut self, mesh: &Mesh) -> Revision {
        let (revision, mesh) = drawn(mesh);
        let upload = || match mesh.heightfield() {
            Some(field) => Geometry::Terrain(Arc::new(GpuTerrain::new(self.gpu, &field.map, self.terrain_layout))),
            None => Geometry::Mesh(Arc::new(GpuMesh::chunked(self.gpu, mesh))),
        };
        self.geometries.entry(revision).or_insert_with(|| {
            self.gpu.attempt(upload).unwrap_or_else(|cause| {
                self.refused.insert(revision, cause);
                Geometry::Mesh(Arc::new(GpuMesh::new(self.gpu, &MeshData::default())))
            })
        });
        revision
    }

    pub fn resources(&mut self, piece: &Piece) -> Resources {
        let (geometry, mut variant) = (self.geometry(&piece.solid.mesh), variant(piece, self.shading));
        if self.refused.contains_key(&geometry) {
            (variant.is_terrain, variant.finish) = (false, Finish::None);
        }
        let maps = match &self.geometries[&geometry] {
            Geometry::Mesh(mesh) if variant.finish == Finish::Maps => Some((
                self.textures.full_group(self.gpu, &piece.material),
                mesh.map_attributes(self.gpu, &piece.solid.mesh).clone(),
            )),
            Geometry::Mesh(_) | Geometry::Terrain(_) => None,
        };
        Resources { geometry, texture: self.textures.color_group(self.gpu, &piece.material), variant, maps }
    }
}

/// What goes to the GPU for a mesh, and its key there.
pub fn drawn(mesh: &Mesh) -> (Revision, &Mesh) {
    match &mesh.form {
        MeshForm::Listed => (mesh.revision, mesh),
        MeshForm::Stretched { unit, .. } => drawn(unit),
        MeshForm::Heights(field) => (field.map.revision, mesh),
    }
}
