//! glTF and GLB. This reads the `gltf` crate's JSON types and checks each index itself, because the crate's checked
//! layer refuses compressed and quantized files.

mod compression;
mod data;
mod materials;
mod primitive;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Value};

use self::data::Data;
use self::materials::Materials;
use super::reader::Reader;
use super::{ImportError, Material, Model, ModelNode, Part, Result, refuse};
use crate::geometry::Mesh;
use crate::scene::limits;

/// Extensions that a file may require. Those of materials and lights are accepted too: they change no shape.
const UNDERSTOOD: [&str; 9] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| ImportError::because(format!("it refers to {what} {index}, which does not exist")))
}

fn index_in(value: &Value) -> Option<usize> {
    value.as_u64().map(|number| number as usize)
}

pub fn load(file: &Path, reader: &mut Reader) -> Result<Model> {
    let bytes = reader.read(file, limits::ASSET_BYTES)?;
    let invalid = |cause: &dyn std::fmt::Display| ImportError::because(format!("it is not a valid glTF file: {cause}"));
    let (text, binary) = if bytes.starts_with(b"glTF") {
        if bytes.get(8..12).is_none_or(|length| length[1..] == [0; 3] && length[0] < 20) {
            return Err(invalid(&"its header is cut short"));
        }
        let glb = gltf::Glb::from_slice(&bytes).map_err(|cause| invalid(&cause))?;
        (glb.json, glb.bin)
    } else {
        (bytes.as_slice().into(), None)
    };
    let text = encoding_rs::UTF_8.decode(&text).0;
    let root = json::Root::from_str(text.trim_end_matches('\0')).map_err(|cause| invalid(&cause))?;
    if !root.asset.version.starts_with("2.") {
        refuse!("it is glTF {}, and only glTF 2 can be read", root.asset.version);
    }
    let is_understood = |name: &&String| UNDERSTOOD.contains(&name.as_str()) || name.starts_with("KHR_materials_");
    if let Some(name) = root.extensions_required.iter().find(|name| !is_understood(name)) {
        refuse!("it requires the extension {name}, which is not supported");
    }
    let data = Data::new(&root, binary, file, reader)?;
    let materials = Materials::new(&root, &data, file, reader);
    Builder { root: &root, data: &data, materials, meshes: HashMap::new() }.build()
}

type Primitives = Vec<(Arc<Mesh>, Arc<Material>)>;

struct Builder<'a> {
    root: &'a json::Root,
    data: &'a Data<'a>,
    materials: Materials<'a>,
    meshes: HashMap<usize, Primitives>,
}

impl Builder<'_> {
    fn top_nodes(&self) -> Result<Vec<usize>> {
        if self.root.scenes.is_empty() {
            let children = self.root.nodes.iter().flat_map(|node| node.children.iter().flatten());
            let children: std::collections::HashSet<_> = children.map(json::Index::value).collect();
            return Ok((0..self.root.nodes.len()).filter(|index| !children.contains(index)).collect());
        }
        let scene = item(&self.root.scenes, self.root.scene.map_or(0, |index| index.value()), "scene")?;
        Ok(scene.nodes.iter().map(json::Index::value).collect())
    }

    fn build(mut self) -> Result<Model> {
        let (mut nodes, mut parts, mut triangles) = (Vec::new(), Vec::new(), 0);
        let mut waiting: Vec<_> =
            self.top_nodes()?.into_iter().rev().map(|index| (index, None, DAffine3::IDENTITY, 0)).collect();
        while let Some((index, parent, model_from_parent, depth)) = waiting.pop() {
            if depth > self.root.nodes.len() {
                refuse!("its nodes form a loop");
            }
            let node = item(&self.root.nodes, index, "node")?;
            let model_from_node = model_from_parent * parent_from_node(node);
            let mesh = node.mesh.map(|index| item(&self.root.meshes, index.value(), "mesh")).transpose()?;
            let names = [&node.name, mesh.map_or(&None, |mesh| &mesh.name)];
            let name = names.into_iter().flatten().find(|name| !name.trim().is_empty());
            nodes.push(ModelNode { name: name.cloned().unwrap_or_else(|| format!("node {index}")), parent });
            let here = nodes.len() - 1;

            if let Some(mesh) = node.mesh {
                let (instances, primitives) = (self.instances(node)?, self.primitives(mesh.value())?);
                triangles += instances.len() * primitives.iter().map(|(mesh, _)| mesh.triangles.len()).sum::<usize>();
                if triangles > limits::TRIANGLES {
                    refuse!("with all its instances it has more than the limit of {} triangles", limits::TRIANGLES);
                }
                if parts.len() + instances.len() * primitives.len() > limits::MODEL_PARTS {
                    refuse!("it has more than the limit of {} mesh instances", limits::MODEL_PARTS);
                }
                for node_from_mesh in instances {
                    let model_from_mesh = model_from_node * node_from_mesh;
                    if !model_from_mesh.to_cols_array().iter().all(|value| value.abs() <= 1e12) {
                        refuse!("the transform of node {index} is not finite, or is absurdly large");
                    }
                    parts.extend(primitives.iter().cloned().map(|(mesh, material)| Part {
                        node: here,
                        mesh,
                        material,
                        model_from_mesh,
                    }));
                }
            }
            let children = node.children.iter().flatten().rev();
            waiting.extend(children.map(|child| (child.value(), Some(here), model_from_node, depth + 1)));
            if nodes.len() + waiting.len() > limits::MODEL_PARTS {
                refuse!("it has more than the limit of {} nodes", limits::MODEL_PARTS);
            }
        }
        Model::new(nodes, parts, self.materials.warnings)
    }

    fn primitives(&mut self, mesh: usize) -> Result<&Primitives> {
        if !self.meshes.contains_key(&mesh) {
            let mut primitives = Vec::new();
            for source in &self.root.meshes[mesh].primitives {
                let (material, uv_set) = self.materials.get(source.material.map(|index| index.value()))?;
                let data = primitive::read(self.data, source, uv_set)?;
                if !data.triangles.is_empty() {
                    primitives.push((super::model::checked_mesh(data)?, material));
                }
            }
            self.meshes.insert(mesh, primitives);
        }
        Ok(&self.meshes[&mesh])
    }

    fn instances(&self, node: &json::Node) -> Result<Vec<DAffine3>> {
        let Some(extension) = node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing")) else {
            return Ok(vec![DAffine3::IDENTITY]);
        };
        let accessor = |name: &str| index_in(&extension["attributes"][name]);
        let read =
            |name: &str| accessor(name).map_or(Ok(Vec::new()), |index| self.data.vectors(index, limits::MODEL_PARTS));
        let (translations, rotations, scales) = (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?);
        let instance = |i: usize| {
            let vector =
                |list: &[glam::Vec4], default| list.get(i).map_or(default, |value| value.truncate().as_dvec3());
            let rotation = rotations.get(i).map_or(DQuat::IDENTITY, |&value| unit_rotation(value.to_array()));
            DAffine3::from_scale_rotation_translation(
                vector(&scales, DVec3::ONE),
                rotation,
                vector(&translations, DVec3::ZERO),
            )
        };
        Ok((0..translations.len().max(rotations.len()).max(scales.len())).map(instance).collect())
    }
}

fn unit_rotation(xyzw: [f32; 4]) -> DQuat {
    DQuat::from_vec4(glam::DVec4::from(Quat::from_array(xyzw).as_dquat()).normalize_or(glam::DVec4::W))
}

fn parent_from_node(node: &json::Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(Mat4::from_cols_array(&matrix).as_dmat4()),
        None => DAffine3::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
            node.rotation.map_or(DQuat::IDENTITY, |rotation| unit_rotation(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
        ),
    }
}
