//! A copy is a GLB file, which `godot/reader/` writes. Its extras hold what glTF has no words for.

use std::path::{Component, Path};
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3};
use serde::Deserialize;

use super::terrain::{self, Terrain};
use crate::files;
use crate::import::reader::Reader;
use crate::import::{ImportError, Model, ModelNode, Part, Result, gltf, refuse};
use crate::scene::{COPY_EXTENSION, Color};

/// What a model of a level has besides its nodes and parts.
#[derive(Deserialize)]
pub struct GodotLevel {
    /// Its path in its project, from `res://`.
    pub resource: String,
    root: DMat4,
    pub sun: Option<Sun>,
    /// How many materials have a shader of their own, and are drawn plain.
    pub stand_ins: usize,
    terrains: Vec<Terrain>,
    /// One for each of the model's nodes.
    #[serde(skip)]
    pub tags: Vec<Tags>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Sun {
    pub towards: DVec3,
    pub color: Color,
    pub strength: f64,
}

#[derive(Deserialize)]
pub struct Tags {
    path: String,
    moves: bool,
    pub groups: Vec<String>,
    pub collision_layers: Vec<String>,
}

impl GodotLevel {
    /// The layout of copy that this build writes, and the newest that it reads.
    pub const COPY_VERSION: u64 = 1;

    /// Of the model of one.
    pub fn summary(model: &Model) -> String {
        let triangles: usize = model.parts.iter().map(|part| part.mesh.triangle_count()).sum();
        let stand_ins = match model.level.as_ref().map_or(0, |level| level.stand_ins) {
            0 => String::new(),
            1 => " 1 material with a custom shader got a plain stand-in.".to_owned(),
            count => format!(" {count} materials with custom shaders got a plain stand-in."),
        };
        format!("{triangles} triangles in {} pieces.{stand_ins}", model.parts.len())
    }

    /// Where the level's root node stands.
    pub fn model_from_root(&self) -> DAffine3 {
        DAffine3::from_mat4(self.root)
    }
}

/// For the level that a scene names by that path. Two levels may have one name.
pub fn copy_name(path: &str) -> String {
    let path = path.replace('\\', "/");
    let steps = Path::new(&path).components().filter(|step| *step != Component::CurDir);
    let way = Vec::from_iter(steps.map(|step| step.as_os_str().to_string_lossy())).join("/");
    let stem = files::safe_name(&Path::new(&path).file_stem().unwrap_or_default().to_string_lossy());
    format!("{stem}-{:08x}.{COPY_EXTENSION}", crc32fast::hash(way.as_bytes()))
}

fn damaged(cause: impl std::fmt::Display) -> ImportError {
    ImportError::because(format!("its copy is damaged ({cause}); run `stencilfoot refresh`"))
}

pub fn load(file: &Path, reader: &mut Reader) -> Result<Model> {
    let model = gltf::load(file, reader).map_err(|cause| match file.exists() {
        true => damaged(cause),
        false => ImportError::because("this level has no copy yet; run `stencilfoot refresh`, which starts Godot"),
    })?;
    let source = model.source.as_ref().expect("a glTF model keeps its source");
    if source.json["extras"]["copy"].as_u64() > Some(GodotLevel::COPY_VERSION) {
        refuse!("its copy is from a newer Stencilfoot; update this one, or run `stencilfoot refresh`");
    }
    let mut level = GodotLevel::deserialize(&source.json["extras"]).map_err(damaged)?;
    let mut nodes = Vec::<ModelNode>::new();
    // For each node of the file, the level's node that it is, or holds a mesh for.
    let mut places = Vec::<usize>::new();
    for node in &model.nodes {
        let parent = node.parent.map(|parent| places[parent]);
        let extras = &source.json["nodes"][node.source]["extras"];
        if let Some(parent) = parent.filter(|_| extras.is_null()) {
            places.push(parent);
            continue;
        }
        let tags = Tags::deserialize(extras).map_err(damaged)?;
        let moves = tags.moves || parent.is_some_and(|parent| nodes[parent].moves);
        places.push(nodes.len());
        // Names in a level give Godot no orders.
        nodes.push(ModelNode { hint: None, moves, ..ModelNode::new(tags.path.clone(), parent, node.source, false) });
        level.tags.push(tags);
    }
    let mut parts = Vec::from_iter(model.parts.iter().map(|part| Part { node: places[part.node], ..part.clone() }));
    let terrains = terrain::without_meshes(&level.terrains, source, &nodes, &parts).map_err(damaged)?;
    parts.extend(terrains);
    parts.sort_by_key(|part| part.node);
    Ok(Model { level: Some(Arc::new(level)), ..Model::new(nodes, parts, Vec::new())? })
}
