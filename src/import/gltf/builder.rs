//! From a file's nodes to a model's parts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec4, Vec4Swizzles};
use serde_json::Value;

use super::accessor::Values;
use super::json::{animated_node, index, indices, list, parent_from_node, unit_rotation};
use super::materials::{Materials, UvSets};
use super::primitive::{AccessorCache, Primitive, has_triangles};
use super::source::Source;
use super::{extensions, pose};
use crate::geometry::{Mesh, MeshData};
use crate::import::hints::Hint;
use crate::import::model::checked_mesh;
use crate::import::reader::Reader;
use crate::import::{Material, Model, ModelNode, Part, Result, refuse};
use crate::scene::limits;

pub fn load(file: &Path, reader: &mut Reader) -> Result<Model> {
    let source = Source::load(file, reader)?;
    let (accessors, shapes, meshes, not_drawn) = Default::default();
    let (materials, parents) = (Materials::new(&source), source.parents());
    let mut builder = Builder { source: &source, parents, materials, accessors, shapes, meshes, not_drawn };
    let (nodes, parts) = builder.build()?;
    let mut not_drawn = builder.not_drawn;
    not_drawn.extend(extensions::not_drawn(&source.json));
    let mut warnings = builder.materials.warnings;
    if !not_drawn.is_empty() {
        warnings.push(format!("exports keep what is not drawn here: {}", Vec::from_iter(not_drawn).join(", ")));
    }
    Ok(Model { source: Some(source), ..Model::new(nodes, parts, warnings)? })
}

/// A primitive that has triangles.
#[derive(Clone)]
struct Drawn {
    primitive: usize,
    mesh: Arc<Mesh>,
    material: Arc<Material>,
    is_skinned: bool,
}

/// A skin, with each joint's transform from the mesh's own frame to that of the posed mesh.
struct Skin {
    model_from_posed: DAffine3,
    joints: Vec<DAffine3>,
}

/// A mesh, and whether a skin moved it.
type Shape = (Arc<Mesh>, bool);

struct Builder<'a> {
    source: &'a Source,
    parents: Vec<Option<usize>>,
    materials: Materials<'a>,
    accessors: AccessorCache,
    /// By what they are made from, so that primitives which differ only in their material share one.
    shapes: HashMap<(String, UvSets), Option<Shape>>,
    /// By mesh, skin and morph weights.
    meshes: HashMap<String, Vec<Drawn>>,
    not_drawn: BTreeSet<&'a str>,
}

impl<'a> Builder<'a> {
    fn build(&mut self) -> Result<(Vec<ModelNode>, Vec<Part>)> {
        let (source, named_elsewhere) = (self.source, self.joints_and_animated_nodes());
        let (mut nodes, mut parts) = (Vec::new(), Vec::new());
        let mut waiting =
            Vec::from_iter(source.roots()?.into_iter().rev().map(|at| (at, None, DAffine3::IDENTITY, true)));
        while let Some((at, parent, model_from_parent, is_parent_visible)) = waiting.pop() {
            let node = source.item("nodes", at)?;
            let model_from_node = model_from_parent * parent_from_node(node);
            let mesh = index(&node["mesh"]).map(|mesh| source.item("meshes", mesh)).transpose()?;
            let names = [node, mesh.unwrap_or(node)].map(|named| named["name"].as_str());
            let name = names.into_iter().flatten().find(|name| !name.trim().is_empty());
            let has_more = ["mesh", "camera", "extensions", "extras"].iter().any(|key| !node[key].is_null());
            let name = name.map_or_else(|| format!("node {at}"), str::to_owned);
            let body = &node["extensions"]["OMI_physics_body"];
            let motion = body["motion"]["type"].as_str().or(body["type"].as_str());
            let hint = node["name"].as_str().and_then(Hint::of_node);
            nodes.push(ModelNode {
                // Only a mesh becomes a rigid body.
                hint: hint.filter(|&hint| hint != Hint::Rigid || mesh.is_some()),
                moves: matches!(motion, Some("dynamic" | "rigid" | "vehicle")),
                ..ModelNode::new(name, parent, at, !has_more && !named_elsewhere.contains(&at))
            });
            let here = nodes.len() - 1;
            let is_visible = is_parent_visible && node["extensions"]["KHR_node_visibility"]["visible"] != false;
            if let Some(mesh) = mesh.filter(|_| is_visible) {
                let skin = index(&node["skin"]).map(|skin| self.skin(skin)).transpose()?;
                let (instances, drawn) = (source.instances(node)?, self.drawn(node, mesh, skin.as_ref())?);
                for (instance, node_from_mesh) in instances.into_iter().enumerate() {
                    for Drawn { primitive, mesh, material, is_skinned } in drawn.iter().cloned() {
                        // A skinned mesh stands where its joints put it, whatever its own node says.
                        let posed = skin.as_ref().filter(|_| is_skinned).map(|skin| skin.model_from_posed);
                        let model_from_mesh = posed.unwrap_or(model_from_node) * node_from_mesh;
                        if !model_from_mesh.to_cols_array().iter().all(|value| value.abs() <= 1e12) {
                            refuse!("the transform of node {at} is not finite, or is absurdly large");
                        }
                        parts.push(Part { node: here, primitive, instance, mesh, material, model_from_mesh });
                    }
                }
            }
            let children = indices(&node["children"]).rev();
            waiting.extend(children.map(|child| (child, Some(here), model_from_node, is_visible)));
        }
        Ok((nodes, parts))
    }

    fn joints_and_animated_nodes(&self) -> HashSet<usize> {
        let json = &self.source.json;
        let channels = list(&json["animations"]).iter().flat_map(|animation| list(&animation["channels"]));
        list(&json["skins"])
            .iter()
            .flat_map(|skin| indices(&skin["joints"]))
            .chain(channels.filter_map(animated_node))
            .collect()
    }

    fn model_from_node(&self, node: usize) -> Result<DAffine3> {
        self.source.item("nodes", node)?;
        let chain: Vec<_> =
            std::iter::successors(Some(node), |&below| self.parents[below]).take(self.parents.len() + 1).collect();
        if chain.len() > self.parents.len() {
            refuse!("its nodes form a loop");
        }
        Ok(chain
            .iter()
            .rev()
            .map(|&node| parent_from_node(&self.source.json["nodes"][node]))
            .fold(DAffine3::IDENTITY, |above, own| above * own))
    }

    fn skin(&self, at: usize) -> Result<Skin> {
        let skin = self.source.item("skins", at)?;
        let binds =
            index(&skin["inverseBindMatrices"]).map(|accessor| self.source.values(accessor, limits::MODEL_PARTS));
        let (binds, mut joints) = (binds.transpose()?.filter(|binds| binds.width == 16), Vec::new());
        for (place, joint) in indices(&skin["joints"]).enumerate() {
            let bind = binds.as_ref().filter(|binds| place < binds.count());
            let bind =
                bind.map_or(DMat4::IDENTITY, |binds| glam::Mat4::from_cols_slice(binds.element(place)).as_dmat4());
            joints.push(self.model_from_node(joint)? * DAffine3::from_mat4(bind));
        }
        let Some(first) = joints.first() else { refuse!("skin {at} has no joints") };
        // The posed vertices stay small, however far away the figure stands.
        let model_from_posed = DAffine3::from_translation(first.translation);
        Ok(Skin { model_from_posed, joints: joints.iter().map(|joint| model_from_posed.inverse() * *joint).collect() })
    }

    fn drawn(&mut self, node: &Value, mesh: &'a Value, skin: Option<&Skin>) -> Result<Vec<Drawn>> {
        let weights = if node["weights"].is_array() { &node["weights"] } else { &mesh["weights"] };
        let pose = format!("{} {weights}", node["skin"]);
        let key = format!("{} {pose}", node["mesh"]);
        if let Some(known) = self.meshes.get(&key) {
            return Ok(known.clone());
        }
        let (weights, mut drawn) = (Vec::from_iter(list(weights).iter().filter_map(Value::as_f64)), Vec::new());
        for (primitive, json) in list(&mesh["primitives"]).iter().enumerate() {
            let (material, sets) = self.materials.get(index(&json["material"]))?;
            self.not_drawn.extend((!has_triangles(json)).then_some("points and lines"));
            self.not_drawn.extend(material.blended.then_some("blended alpha (drawn as cut-out)"));
            let made_from = ["attributes", "indices", "mode", "targets", "extensions"].map(|key| json[key].to_string());
            let shape_key = (made_from.concat() + &pose, sets);
            if !self.shapes.contains_key(&shape_key) {
                let shape = self.shape(json, sets, &weights, skin)?;
                self.shapes.insert(shape_key.clone(), shape);
            }
            let shape = self.shapes[&shape_key].clone();
            drawn.extend(shape.map(|(mesh, is_skinned)| Drawn { primitive, mesh, material, is_skinned }));
        }
        self.meshes.insert(key, drawn.clone());
        Ok(drawn)
    }

    fn shape(&mut self, json: &Value, sets: UvSets, weights: &[f64], skin: Option<&Skin>) -> Result<Option<Shape>> {
        fn each<T>(values: Option<Values>, convert: fn(Vec4) -> T) -> Vec<T> {
            values.map_or(Vec::new(), |values| (0..values.count()).map(|i| convert(values.vector(i))).collect())
        }
        let mut primitive = Primitive::read(self.source, json)?;
        if primitive.triangles.is_empty() {
            return Ok(None);
        }
        let triangles = std::mem::take(&mut primitive.triangles);
        let mut attribute = |name: &str| primitive.attribute(name, &mut self.accessors);
        let [uvs, second_uvs] = sets.map(|set| set.map_or(Ok(None), |set| attribute(&format!("TEXCOORD_{set}"))));
        let mut mesh = MeshData {
            positions: each(attribute("POSITION")?, Vec4::xyz),
            normals: each(attribute("NORMAL")?, Vec4::xyz),
            tangents: each(attribute("TANGENT")?, Vec4::from),
            uvs: each(uvs?, Vec4::xy),
            second_uvs: each(second_uvs?, Vec4::xy),
            colors: each(attribute("COLOR_0")?, Vec4::from),
            triangles,
        };
        pose::morph(&mut mesh, &primitive, weights, &mut self.accessors)?;
        let is_skinned =
            skin.map_or(Ok(false), |skin| pose::skin(&mut mesh, &primitive, &skin.joints, &mut self.accessors))?;
        Ok(Some((checked_mesh(mesh)?, is_skinned)))
    }
}

impl Source {
    /// Where each copy of a node's mesh stands in that node.
    pub fn instances(&self, node: &Value) -> Result<Vec<DAffine3>> {
        let attributes = &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let read = |name: &str| {
            index(&attributes[name]).map(|accessor| self.values(accessor, limits::MODEL_PARTS)).transpose()
        };
        let all = [read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?];
        let instance = |i: usize| {
            let [translation, rotation, scale] = all.each_ref().map(|values| {
                values.as_ref().filter(|values| i < values.count()).map(|values| values.vector(i).as_dvec4())
            });
            DAffine3::from_scale_rotation_translation(
                scale.map_or(DVec3::ONE, |scale| scale.xyz()),
                rotation.map_or(DQuat::IDENTITY, unit_rotation),
                translation.map_or(DVec3::ZERO, |translation| translation.xyz()),
            )
        };
        Ok((0..all.iter().flatten().map(Values::count).max().unwrap_or(1)).map(instance).collect())
    }
}
