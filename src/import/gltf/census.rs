//! Counts what a file declares, before any of it is built. A few bytes can declare more than a machine can hold.

use std::collections::HashSet;

use serde_json::Value;

use super::json::{entries, index, indices, list};
use super::primitive::has_triangles;
use super::source::Source;
use crate::import::{Result, refuse};
use crate::scene::limits;

/// A node or a mesh instance takes about as much memory as this many vertices.
const NODE: usize = 10;
const VERTEX_BYTES: usize = 12;

/// In vertices and triangles.
struct Budget {
    spent: usize,
    bytes: usize,
}

impl Budget {
    fn spend(&mut self, amount: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        let limit = limits::UNPACKED.saturating_add(self.bytes.saturating_mul(limits::UNPACKED_PER_BYTE));
        if self.spent > limit {
            refuse!(
                "it declares far more than it holds: for {} bytes, the limit is {limit} vertices, triangles and instances",
                self.bytes
            );
        }
        Ok(())
    }
}

fn number(value: &Value) -> usize {
    index(value).unwrap_or(0)
}

impl Source {
    pub(super) fn count_of(&self, accessor: &Value) -> Option<usize> {
        index(accessor).map(|accessor| number(&self.json["accessors"][accessor]["count"]))
    }

    /// A mesh's triangles, and the vertices that they can use.
    fn size_of(&self, mesh: &Value) -> [usize; 2] {
        let size = |primitive: &Value| {
            let vertices = self.count_of(&primitive["attributes"]["POSITION"]).unwrap_or(0);
            let corners = self.count_of(&primitive["indices"]).unwrap_or(vertices);
            [
                if number(&primitive["mode"]) > 4 { corners.saturating_sub(2) } else { corners / 3 },
                vertices.min(corners),
            ]
        };
        let sizes = list(&mesh["primitives"]).iter().filter(|primitive| has_triangles(primitive)).map(size);
        sizes.fold([0, 0], |sum, size| [0, 1].map(|which| sum[which].saturating_add(size[which])))
    }

    /// The nodes at the top of the scene that is shown.
    pub(super) fn roots(&self) -> Result<Vec<usize>> {
        Ok(match self.scene()? {
            Some(scene) => indices(&scene["nodes"]).collect(),
            None => (0..).zip(self.parents()).filter(|(_, parent)| parent.is_none()).map(|(node, _)| node).collect(),
        })
    }

    /// `bytes` is the size of its files.
    pub(super) fn refuse_excess(&self, bytes: usize) -> Result<()> {
        let (json, mut budget) = (&self.json, Budget { spent: 0, bytes });
        for accessor in list(&json["accessors"]) {
            let is_matrix = accessor["type"].as_str().is_some_and(|kind| kind.starts_with("MAT"));
            budget.spend(number(&accessor["count"]).saturating_mul(if is_matrix { 4 } else { 1 }))?;
        }
        for view in list(&json["bufferViews"]) {
            let unpacked = entries(&view["extensions"])
                .map(|(_, packed)| number(&packed["count"]).saturating_mul(number(&packed["byteStride"])));
            budget.spend(unpacked.fold(number(&view["byteLength"]), usize::max) / VERTEX_BYTES)?;
        }
        let sizes = Vec::from_iter(list(&json["meshes"]).iter().map(|mesh| self.size_of(mesh)));
        let (mut triangles, mut nodes, mut parts, mut posed) = (0_usize, 0, 0_usize, HashSet::new());
        let mut waiting = Vec::from_iter(self.roots()?.into_iter().map(|node| (node, 0)));
        while let Some((at, depth)) = waiting.pop() {
            if depth > list(&json["nodes"]).len() {
                refuse!("its nodes form a loop");
            }
            let node = self.item("nodes", at)?;
            if let Some((mesh, &[faces, vertices])) =
                index(&node["mesh"]).and_then(|mesh| Some((mesh, sizes.get(mesh)?)))
            {
                let attributes = entries(&node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]);
                let instances = attributes.filter_map(|(_, accessor)| self.count_of(accessor)).max().unwrap_or(1);
                let copies = instances.saturating_mul(list(&json["meshes"][mesh]["primitives"]).len().max(1));
                (triangles, parts) =
                    (triangles.saturating_add(instances.saturating_mul(faces)), parts.saturating_add(copies));
                if triangles > limits::TRIANGLES {
                    refuse!("with all its instances it has more than the limit of {} triangles", limits::TRIANGLES);
                }
                let joints = index(&node["skin"]).map_or(0, |skin| list(&json["skins"][skin]["joints"]).len());
                budget.spend(copies.saturating_mul(NODE).saturating_add(joints))?;
                if posed.insert((mesh, index(&node["skin"]), node["weights"].to_string())) {
                    budget.spend(faces.saturating_add(vertices))?;
                }
            }
            let children = list(&node["children"]).len();
            nodes += 1;
            budget.spend(NODE * children)?;
            if parts.max(nodes) > limits::MODEL_PARTS {
                refuse!("it has more than the limit of {} nodes or mesh instances", limits::MODEL_PARTS);
            }
            waiting.extend(indices(&node["children"]).map(|child| (child, depth + 1)));
        }
        Ok(())
    }
}
