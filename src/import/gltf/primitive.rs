use glam::Vec4Swizzles;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::compression::Draco;
use super::data::{Data, full_scale, valid};
use super::{index_in, item};
use crate::geometry::MeshData;
use crate::import::Result;
use crate::scene::limits;

/// Points and lines give no triangles.
pub fn read(data: &Data, primitive: &Primitive, uv_set: u32) -> Result<MeshData> {
    let mode = valid(primitive.mode, "primitive mode")?;
    if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(MeshData::default());
    }
    let extension = primitive.extensions.as_ref().and_then(|all| all.others.get("KHR_draco_mesh_compression"));
    let compressed = extension.and_then(|extension| index_in(&extension["bufferView"]));
    let draco = compressed.map(|view| Draco::decode(data.view(view)?)).transpose()?;

    let attribute = |semantic: Semantic| {
        let draco_id = extension.and_then(|extension| index_in(&extension["attributes"][semantic.to_string()]));
        let Some(index) = primitive.attributes.get(&Checked::Valid(semantic)) else { return Ok(Vec::new()) };
        match draco.as_ref().zip(draco_id) {
            Some((draco, id)) => {
                let accessor = item(&data.root.accessors, index.value(), "accessor")?;
                let component = valid(accessor.component_type, "component type")?.0;
                draco.vectors(id, if accessor.normalized { full_scale(component) } else { 1.0 })
            }
            None => data.vectors(index.value(), limits::MESH_VERTICES),
        }
    };
    let positions: Vec<_> = attribute(Semantic::Positions)?.iter().map(|vector| vector.xyz()).collect();
    let indices = match (&draco, primitive.indices) {
        _ if positions.is_empty() => Vec::new(),
        (Some(draco), _) => draco.indices(),
        (None, Some(index)) => data.indices(index.value())?,
        (None, None) => (0..positions.len() as u32).collect(),
    };
    let triples = indices.windows(3);
    let triangles = match mode {
        Mode::TriangleStrip if draco.is_none() => {
            triples.enumerate().map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]]).collect()
        }
        Mode::TriangleFan if draco.is_none() => triples.map(|v| [v[1], v[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };
    Ok(MeshData {
        positions,
        normals: attribute(Semantic::Normals)?.iter().map(|vector| vector.xyz()).collect(),
        uvs: attribute(Semantic::TexCoords(uv_set))?.iter().map(|vector| vector.xy()).collect(),
        colors: attribute(Semantic::Colors(0))?,
        triangles,
    })
}
