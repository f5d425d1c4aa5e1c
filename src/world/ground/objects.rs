//! An object's shape and material, as pieces with one mesh and one material each.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{Affine2, DAffine3, Vec2, Vec3, Vec3Swizzles};

use super::nodes::{Imported, NodeId};
use super::surfaces::surface_of;
use crate::geometry::cast::Solid;
use crate::geometry::{Heightfield, Mesh, MeshData, Revision, shapes};
use crate::import::{self, Heightmap, Library, Map, Material, Model, Part, Texture, Wrap};
use crate::scene::{self, Ink, Object, Scene, Shape};

pub struct Piece {
    pub revision: Revision,
    pub node: NodeId,
    pub solid: Solid,
    pub material: Arc<Material>,
    pub ink: Option<Ink>,
    pub ground: bool,
}

/// What a generated mesh was made from: a name, an asset, and the bits of its measurements.
type Recipe = (&'static str, Option<Revision>, [u32; 3]);

/// Meshes made from measurements, for as long as a world holds them.
#[derive(Default)]
pub struct ShapeCache {
    known: HashMap<Recipe, Weak<Mesh>>,
}

impl ShapeCache {
    pub fn mesh(
        &mut self,
        name: &'static str,
        asset: Option<Revision>,
        size: Vec3,
        make: impl FnOnce() -> Mesh,
    ) -> Arc<Mesh> {
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, mesh| mesh.strong_count() > 0);
            self.known.reserve(self.known.len());
        }
        let known = self.known.entry((name, asset, size.to_array().map(f32::to_bits))).or_default();
        known.upgrade().unwrap_or_else(|| {
            let mesh = Arc::new(make());
            *known = Arc::downgrade(&mesh);
            mesh
        })
    }

    /// A built-in shape's mesh, and how many metres one unit of its UVs spans.
    fn shape(&mut self, shape: &Shape, is_tiled: bool, library: &Library) -> import::Result<(Arc<Mesh>, Vec2)> {
        Ok(match shape {
            Shape::Plane { size } => {
                let size = size.as_vec2();
                (self.mesh("plane", None, size.extend(0.0), || shapes::plane(size)), size)
            }
            Shape::Box { size } => {
                let name = if is_tiled { "tiled box" } else { "box" };
                (self.mesh(name, None, size.as_vec3(), || shapes::cuboid(size.as_vec3(), is_tiled)), Vec2::ONE)
            }
            &Shape::Sphere { radius } => {
                let radius = radius as f32;
                let girth = std::f32::consts::TAU * radius;
                (
                    self.mesh("sphere", None, Vec3::splat(radius), || shapes::sphere(radius)),
                    Vec2::new(girth, girth / 2.0),
                )
            }
            Shape::Heightmap { file, size, height } => {
                let map = library.get::<Heightmap>(file)?;
                let size = Vec3::new(size.x as f32, *height as f32, size.y as f32);
                (
                    self.mesh("heightmap", Some(map.revision), size, || {
                        Mesh::of_heights(Heightfield::new(map.clone(), size))
                    }),
                    size.xz(),
                )
            }
            Shape::Mesh { .. } => unreachable!("a model brings its own meshes"),
        })
    }

    /// A texture on a mesh without UVs is laid on from the side that each vertex faces, in metres.
    fn with_uvs(&mut self, mesh: &Arc<Mesh>) -> Arc<Mesh> {
        if !mesh.uvs.is_empty() {
            return mesh.clone();
        }
        self.mesh("projected", Some(mesh.revision), Vec3::ZERO, || {
            let project = |(index, position): (usize, &Vec3)| match mesh.normals.get(index).map(|normal| normal.abs()) {
                Some(normal) if normal.y < 0.5 => {
                    Vec2::new(if normal.x > normal.z { position.z } else { position.x }, -position.y)
                }
                _ => position.xz(),
            };
            Mesh::new(MeshData {
                uvs: mesh.positions.iter().enumerate().map(project).collect(),
                ..MeshData::clone(mesh)
            })
        })
    }
}

pub struct ObjectBuilder<'a> {
    pub node: NodeId,
    pub name: &'a str,
    pub object: &'a Object,
    pub scene: &'a Scene,
    pub world_from_node: DAffine3,
    pub library: &'a Library,
    pub shapes: &'a mut ShapeCache,
}

impl ObjectBuilder<'_> {
    pub fn texture(&self) -> import::Result<Option<Arc<Texture>>> {
        self.object.material.texture.as_ref().map(|file| self.library.get::<Texture>(file)).transpose()
    }

    /// The pieces, and the model that they come from, if any.
    pub fn build(&mut self, texture: Option<&Arc<Texture>>) -> import::Result<(Vec<Piece>, Option<Imported>)> {
        let Shape::Mesh { file, part } = &self.object.shape else {
            let (mesh, uv_metres) =
                self.shapes.shape(&self.object.shape, self.object.material.tile.is_some(), self.library)?;
            let mut material = self.restyled(&Material::named(self.name), texture, uv_metres);
            if let Some(map) = material.color_map.as_mut().filter(|_| self.object.material.tile.is_none()) {
                map.wrap = [Wrap::Clamp; 2];
            }
            return Ok((vec![self.piece(mesh, DAffine3::IDENTITY, Arc::new(material))], None));
        };
        let model = self.library.get::<Model>(file)?;
        let nodes = model
            .nodes_of(part.as_deref())
            .map_err(|cause| import::ImportError::because(format!("{file}: {cause}")))?;
        let pieces = self.pieces_of(&model, &model.parts[model.parts_in(nodes.clone())], texture);
        Ok((pieces, Some(Imported { model, nodes })))
    }

    pub fn pieces_of<'p>(
        &mut self,
        model: &Model,
        parts: impl IntoIterator<Item = &'p Part>,
        texture: Option<&Arc<Texture>>,
    ) -> Vec<Piece> {
        let mut materials: HashMap<*const Material, Arc<Material>> = HashMap::new();
        let is_restyled = self.object.material != scene::Material::new();
        let mut pieces = Vec::new();
        for Part { node, mesh, material, model_from_mesh, .. } in parts {
            let restyled = || Arc::new(self.restyled(material, texture, Vec2::ONE));
            let material = match is_restyled {
                true => materials.entry(Arc::as_ptr(material)).or_insert_with(restyled).clone(),
                false => material.clone(),
            };
            let mesh = if texture.is_some() { self.shapes.with_uvs(mesh) } else { mesh.clone() };
            let ground = self.object.ground && !model.nodes[*node].moves;
            pieces.push(Piece { ground, ..self.piece(mesh, *model_from_mesh, material) });
        }
        pieces
    }

    /// Stands in for a file that is missing or bad. Nothing lands on it.
    pub fn placeholder(&mut self) -> Piece {
        let mesh = self.shapes.mesh("placeholder", None, Vec3::ONE, || shapes::cuboid(Vec3::ONE, false));
        let material = Material { color: glam::Vec4::new(0.9, 0.05, 0.6, 1.0), ..Material::named("missing") };
        Piece { ground: false, ..self.piece(mesh, DAffine3::IDENTITY, Arc::new(material)) }
    }

    fn piece(&self, mesh: Arc<Mesh>, node_from_mesh: DAffine3, material: Arc<Material>) -> Piece {
        let surface = self.object.medium_of(&material.name).map_or(0, |medium| surface_of(self.scene, medium));
        Piece {
            revision: Revision::fresh(),
            node: self.node,
            solid: Solid::new(mesh, self.world_from_node * node_from_mesh).with_surface(surface),
            ink: self.object.inks.get(&material.name).copied().or(self.object.material.ink),
            material,
            ground: self.object.ground,
        }
    }

    fn restyled(&self, base: &Material, texture: Option<&Arc<Texture>>, uv_metres: Vec2) -> Material {
        let wanted = &self.object.material;
        let mut material = base.clone();
        material.color *= wanted.color.linear().extend(1.0);
        material.unlit |= wanted.unlit;
        material.alpha_cutoff = wanted.alpha_cutoff.map(|cutoff| cutoff as f32).or(material.alpha_cutoff);
        if let Some(texture) = texture {
            // The old bumps belong to the old picture.
            (material.color_map, material.normal_map) = (Some(Map::new(texture.clone())), None);
        }
        if let Some(tile) = wanted.tile {
            let Material { color_map, normal_map, metal_rough_map, occlusion_map, emissive_map, .. } = &mut material;
            let maps = [color_map, normal_map, metal_rough_map, occlusion_map, emissive_map].into_iter().flatten();
            for map in maps.filter(|map| !map.uses_second_uvs) {
                map.uv_transform *= Affine2::from_scale(uv_metres / tile as f32);
            }
        }
        material
    }
}
