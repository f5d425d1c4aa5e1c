use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, DAffine3, Vec3, Vec4};

use super::hints::Hint;
use super::library::Asset;
use super::reader::Reader;
use super::{Result, Texture, refuse};
use crate::files;
use crate::geometry::{Mesh, MeshData, Revision};
use crate::scene::{COPY_EXTENSION, limits, suggestion};

/// A tree of named nodes with meshes.
pub struct Model {
    pub revision: Revision,
    /// Each is followed by all that are below it. Names are unique.
    pub nodes: Vec<ModelNode>,
    pub parts: Vec<Part>,
    /// Those that a game never draws, such as `-colonly` ones.
    pub undrawn: Vec<Part>,
    pub warnings: Vec<String>,
    /// A glTF file as it came, for exports to copy from.
    pub source: Option<super::gltf::Source>,
    pub level: Option<Arc<super::godot::GodotLevel>>,
}

pub struct ModelNode {
    pub name: String,
    pub parent: Option<usize>,
    /// Its place among the file's nodes.
    pub source: usize,
    /// It holds other nodes, and is nothing else to an engine.
    pub is_plain: bool,
    /// What its name tells Godot. A vehicle with no wheel, or a wheel with no vehicle, is only a name.
    pub hint: Option<Hint>,
    /// It is a body that a game's physics moves, or a part of one.
    pub moves: bool,
}

impl ModelNode {
    pub(super) fn new(name: String, parent: Option<usize>, source: usize, is_plain: bool) -> Self {
        Self { hint: Hint::of_node(&name), name, parent, source, is_plain, moves: false }
    }
}

/// Passes on to the nodes below what a hint means for them.
fn settle_hints(nodes: &mut [ModelNode]) {
    let axle = |wheel: &ModelNode| wheel.parent.filter(|&parent| nodes[parent].hint == Some(Hint::Vehicle));
    let vehicles: HashSet<usize> =
        nodes.iter().filter(|node| node.hint == Some(Hint::Wheel)).filter_map(axle).collect();
    for index in 0..nodes.len() {
        let parent = nodes[index].parent;
        let is_on_vehicle = parent.is_some_and(|parent| vehicles.contains(&parent));
        let hint = match nodes[index].hint {
            _ if parent.is_some_and(|parent| nodes[parent].hint == Some(Hint::NoImport)) => Some(Hint::NoImport),
            Some(Hint::Vehicle) if !vehicles.contains(&index) => None,
            Some(Hint::Wheel) if !is_on_vehicle => None,
            hint => hint,
        };
        let is_carried = parent.is_some_and(|parent| nodes[parent].moves);
        nodes[index].moves |= is_carried || matches!(hint, Some(Hint::Rigid | Hint::Vehicle));
        nodes[index].hint = hint;
    }
}

/// One mesh with one material, once.
#[derive(Clone)]
pub struct Part {
    pub node: usize,
    /// Which of the primitives of its node's mesh it is, and which of that node's instances.
    pub primitive: usize,
    pub instance: usize,
    pub mesh: Arc<Mesh>,
    pub material: Arc<Material>,
    pub model_from_mesh: DAffine3,
}

#[derive(Clone)]
pub struct Material {
    pub name: String,
    /// Linear RGBA.
    pub color: Vec4,
    pub color_map: Option<Map>,
    pub unlit: bool,
    /// Texels with less alpha are cut out.
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    /// Drawn as a cut-out, but exported as it is.
    pub blended: bool,
    /// The fields from here on are drawn only with `Full` shading.
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub normal_map: Option<Map>,
    /// Roughness in green, and metalness in blue.
    pub metal_rough_map: Option<Map>,
    pub occlusion_map: Option<Map>,
    pub emissive_map: Option<Map>,
}

#[derive(Clone)]
pub struct Map {
    pub texture: Arc<Texture>,
    pub uv_transform: Affine2,
    pub wrap: [Wrap; 2],
    /// Magnified texels keep their square edges.
    pub nearest: bool,
    pub uses_second_uvs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    /// The texel at a coordinate, in a picture with that many to a side.
    pub fn texel(self, coordinate: f32, side: u32) -> u32 {
        let share = match self {
            Self::Repeat => coordinate.rem_euclid(1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
            Self::Clamp => coordinate,
        };
        ((share * side as f32) as u32).min(side - 1)
    }
}

impl Map {
    pub fn new(texture: Arc<Texture>) -> Self {
        Self {
            texture,
            uv_transform: Affine2::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            nearest: false,
            uses_second_uvs: false,
        }
    }
}

impl Material {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color: Vec4::ONE,
            color_map: None,
            unlit: false,
            alpha_cutoff: None,
            double_sided: true,
            blended: false,
            metallic: 0.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            normal_map: None,
            metal_rough_map: None,
            occlusion_map: None,
            emissive_map: None,
        }
    }

    /// Normal, metal and roughness, occlusion, and emission.
    pub fn full_maps(&self) -> [Option<&Map>; 4] {
        [&self.normal_map, &self.metal_rough_map, &self.occlusion_map, &self.emissive_map].map(Option::as_ref)
    }

    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        self.color_map.iter().chain(self.full_maps().into_iter().flatten())
    }
}

/// Refuses what would upset code further on, and drops attributes that do not fit.
pub(super) fn checked_mesh(mut data: MeshData) -> Result<Arc<Mesh>> {
    let vertices = data.positions.len();
    if let Some(index) = data.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
        refuse!("a face uses vertex {index}, but the mesh has only {vertices}");
    }
    if !data.positions.iter().all(|position| position.abs().cmple(Vec3::splat(1e12)).all()) {
        refuse!("a vertex position is not finite, or is absurdly far away");
    }
    if data.normals.len() != vertices || !data.normals.iter().all(|normal| normal.is_finite()) {
        data.normals.clear();
    }
    for normal in data.normals.iter_mut() {
        *normal = normal.normalize_or_zero();
    }
    if data.tangents.len() != vertices || !data.tangents.iter().all(|tangent| tangent.is_finite()) {
        data.tangents.clear();
    }
    for uvs in [&mut data.uvs, &mut data.second_uvs] {
        if uvs.len() != vertices {
            uvs.clear();
        }
        for uv in uvs.iter_mut().filter(|uv| !uv.is_finite()) {
            *uv = glam::Vec2::ZERO;
        }
    }
    if data.colors.len() != vertices {
        data.colors.clear();
    }
    for color in data.colors.iter_mut() {
        *color = color.max(Vec4::ZERO).min(Vec4::ONE);
    }
    Ok(Arc::new(Mesh::new(data)))
}

impl Model {
    pub(super) fn new(mut nodes: Vec<ModelNode>, parts: Vec<Part>, mut warnings: Vec<String>) -> Result<Self> {
        let triangles: usize = parts.iter().map(|part| part.mesh.triangle_count()).sum();
        if triangles > limits::TRIANGLES {
            refuse!("it has {triangles} triangles with all its instances, and the limit is {}", limits::TRIANGLES);
        }
        if triangles == 0 {
            warnings.push("it has no triangles".to_owned());
        }
        settle_hints(&mut nodes);
        let (parts, undrawn) = parts.into_iter().partition(|part| nodes[part.node].hint.is_none_or(Hint::is_drawn));
        let mut taken = HashSet::new();
        for (index, node) in nodes.iter_mut().enumerate() {
            while !taken.insert(node.name.clone()) {
                node.name = format!("{} #{index}", node.name);
            }
        }
        Ok(Self { revision: Revision::fresh(), nodes, parts, undrawn, warnings, source: None, level: None })
    }

    /// The named node and those below it; all of them for no name.
    pub fn nodes_of(&self, name: Option<&str>) -> Result<Range<usize>> {
        let Some(name) = name else { return Ok(0..self.nodes.len()) };
        let Some(first) = self.nodes.iter().position(|node| node.name == name) else {
            refuse!(
                "the model has no `part` \"{name}\"{}",
                suggestion(name, self.nodes.iter().map(|node| node.name.as_str()))
            );
        };
        let below = self.nodes[first + 1..].iter().take_while(|node| node.parent >= Some(first)).count();
        Ok(first..first + 1 + below)
    }

    /// The places in `parts` of those in `nodes`.
    pub fn parts_in(&self, nodes: Range<usize>) -> Range<usize> {
        let start_of = |node: usize| self.parts.partition_point(|part| part.node < node);
        start_of(nodes.start)..start_of(nodes.end)
    }
}

impl Asset for Model {
    fn load(file: &Path, reader: &mut Reader) -> Result<Self> {
        match files::extension(file).as_str() {
            "glb" | "gltf" => super::gltf::load(file, reader),
            "obj" => super::obj::load(file, reader),
            COPY_EXTENSION => super::godot::load(file, reader),
            _ => refuse!("a model must be a .glb, .gltf or .obj file, or a Godot .tscn or .scn"),
        }
    }

    fn warm_up(&self) {
        for part in self.parts.iter() {
            part.mesh.warm_up();
        }
    }
}
