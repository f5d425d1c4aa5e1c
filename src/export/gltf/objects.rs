//! Objects as nodes and meshes.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use serde_json::{Value, json};

use super::copier::{Copier, Rewrite};
use super::file::{Flavor, GltfFile, remove};
use super::geometry::Geometry;
use super::links::{MESHES, NODES};
use super::materials::Restyling;
use super::nodes::{append, placed};
use super::placement::{Placed, Placement};
use super::{collision, paint};
use crate::Error;
use crate::export::carve::Carving;
use crate::geometry::Revision;
use crate::import::gltf::Source;
use crate::import::hints::Hint;
use crate::import::{self, ImportError};
use crate::scene::{Object, Shape};
use crate::world::{Imported, NodeId, Piece, World};

pub struct Objects<'a> {
    world: &'a World,
    carvings: &'a BTreeMap<usize, Carving>,
    /// In the order of their first use.
    copiers: Vec<Copier<'a>>,
    geometries: HashMap<(Revision, bool), Option<Value>>,
}

fn in_file(name: &str) -> impl Fn(ImportError) -> Error {
    move |cause| Error::new(format!("{name}: {cause}"))
}

/// For a node that has a model's own name.
fn push_hinted(file: &mut GltfFile, node: Value) -> usize {
    let place = file.push(NODES, node);
    file.hinted.insert(place);
    place
}

impl<'a> Objects<'a> {
    pub fn new(world: &'a World, carvings: &'a BTreeMap<usize, Carving>) -> Self {
        Self { world, carvings, copiers: Vec::new(), geometries: HashMap::new() }
    }

    /// Writes an object's node, which so far has its name and its transform, and gives its place.
    pub fn write(
        &mut self,
        file: &mut GltfFile,
        id: NodeId,
        object: &'a Object,
        mut node: Value,
    ) -> Result<usize, Error> {
        let here = &self.world.nodes[id];
        match (&here.imported, &object.shape) {
            (Some(imported), Shape::Mesh { file: name, .. }) => match &imported.model.source {
                Some(source) => {
                    match self.copied(file, id, object, (imported, source, name), &node).map_err(in_file(name))? {
                        Placed::Itself(place) => return Ok(place),
                        Placed::Children(tops) => append(&mut node, "children", tops),
                    }
                }
                None => {
                    if self.groups(file, id, imported, &mut node) {
                        return Ok(push_hinted(file, node));
                    }
                }
            },
            _ => node["mesh"] = self.mesh(file, here.pieces.clone(), true).into(),
        }
        if node["mesh"].is_null() {
            remove(&mut node, "mesh");
        }
        Ok(file.push(NODES, node))
    }

    fn copied(
        &mut self,
        file: &mut GltfFile,
        id: NodeId,
        object: &'a Object,
        (imported, source, name): (&'a Imported, &'a Source, &'a str),
        node: &Value,
    ) -> import::Result<Placed> {
        let (world, here) = (self.world, &self.world.nodes[id]);
        let known = self.copiers.iter().position(|copier| std::ptr::eq(copier.source, source)).unwrap_or_else(|| {
            self.copiers.push(Copier::new(source, name));
            self.copiers.len() - 1
        });
        let copier = &mut self.copiers[known];
        copier.is_whole |= imported.nodes.len() == imported.model.nodes.len();
        let texture = object
            .material
            .texture
            .as_ref()
            .and(world.pieces[here.pieces.clone()].first())
            .and_then(|piece| piece.material.color_map.as_ref());
        let mut rewrites = BTreeMap::<_, Vec<Rewrite>>::new();
        for (piece, part) in here.pieces.clone().zip(imported.parts()) {
            let carving = self.carvings.get(&piece);
            if carving.is_some() || (texture.is_some() && part.mesh.uvs.is_empty()) {
                let key = (imported.model.nodes[part.node].source, part.instance);
                rewrites.entry(key).or_default().push((part.primitive, &world.pieces[piece], carving));
            }
        }
        let restyling =
            Some(Restyling { object, texture }).filter(|restyling| restyling.changes("") || !object.inks.is_empty());
        Placement { copier, imported, restyling, rewrites }.write(file, node, !here.node.children.is_empty())
    }

    /// An OBJ file's groups, each as one node. True if the object's own node has become the only one.
    fn groups(&mut self, file: &mut GltfFile, id: NodeId, imported: &Imported, object: &mut Value) -> bool {
        let mut first = self.world.nodes[id].pieces.start;
        for parts in imported.parts().chunk_by(|a, b| a.node == b.node) {
            let (group, transform) = (&imported.model.nodes[parts[0].node], parts[0].model_from_mesh);
            let pieces = first..first + parts.len();
            first = pieces.end;
            if imported.nodes.len() == 1 && object["name"] == *group.name && transform == glam::DAffine3::IDENTITY {
                self.give_mesh(file, pieces, group.hint, object);
                return group.hint.is_some();
            }
            let mut node = placed(&group.name, transform);
            self.give_mesh(file, pieces, group.hint, &mut node);
            append(
                object,
                "children",
                [if group.hint.is_some() { push_hinted(file, node) } else { file.push(NODES, node) }],
            );
        }
        for part in imported.undrawn() {
            let Some(primitive) = Geometry::of_mesh(&part.mesh).write(file) else { continue };
            let mut node = placed(&imported.model.nodes[part.node].name, part.model_from_mesh);
            node["mesh"] = file.shared(MESHES, json!({ "primitives": [primitive] })).into();
            append(object, "children", [push_hinted(file, node)]);
        }
        false
    }

    fn give_mesh(&mut self, file: &mut GltfFile, pieces: Range<usize>, hint: Option<Hint>, node: &mut Value) {
        let Some(cut) = self.mesh(file, pieces.clone(), true) else { return };
        node["mesh"] = cut.into();
        if let Some(hint) = hint.filter(|hint| hint.adds_collision() && file.flavor == Flavor::Godot)
            && let Some(uncut) = self.mesh(file, pieces, false).filter(|&uncut| uncut != cut)
        {
            collision::keep_uncut(file, node, hint, uncut);
        }
    }

    fn mesh(&mut self, file: &mut GltfFile, pieces: Range<usize>, is_cut: bool) -> Option<usize> {
        let primitives: Vec<_> = pieces.flat_map(|piece| self.primitives(file, piece, is_cut)).collect();
        (!primitives.is_empty()).then(|| file.shared(MESHES, json!({ "primitives": primitives })))
    }

    /// A piece's own, and one for what a light tint covers.
    fn primitives(&mut self, file: &mut GltfFile, place: usize, is_cut: bool) -> Vec<Value> {
        let piece @ Piece { solid, material, ink, .. } = &self.world.pieces[place];
        let needs_uvs = material.maps().next().is_some();
        let geometry = || {
            let mut geometry = Geometry::of_mesh(&solid.mesh);
            if needs_uvs {
                geometry.ensure_uvs(&solid.mesh);
            }
            geometry
        };
        let (own, tinted) = match self.carvings.get(&place).filter(|_| is_cut) {
            Some(carving) => {
                let (own, tinted) = paint::carved(geometry(), carving, piece);
                (own.write(file), tinted.and_then(|tinted| tinted.write(file)))
            }
            None => (
                self.geometries
                    .entry((solid.mesh.revision, needs_uvs))
                    .or_insert_with(|| geometry().write(file))
                    .clone(),
                None,
            ),
        };
        let material = Value::from(file.material(material, ink.map(|ink| json!({ "ink": ink }))));
        let tinted = tinted.map(|primitive| (primitive, file.whitened(&material).into()));
        let with_material = |(mut primitive, material): (Value, Value)| {
            primitive["material"] = material;
            primitive
        };
        own.map(|primitive| (primitive, material)).into_iter().chain(tinted).map(with_material).collect()
    }

    /// Adds what belongs to each imported file as a whole.
    pub fn finish(self, file: &mut GltfFile, scene: &mut Value) -> Result<(), Error> {
        self.copiers.into_iter().try_for_each(|copier| {
            let name = copier.name;
            copier.finish(file, scene).map_err(in_file(name))
        })
    }
}
