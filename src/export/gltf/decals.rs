//! Decals as a few meshes, with one blended material for each page of the atlas.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles, Vec4};
use image::DynamicImage;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::file::GltfFile;
use super::geometry::Geometry;
use super::links::{MESHES, NODES};
use super::nodes::{placed, set_extras};
use crate::export::decals::{Atlas, Decal, Page, Plan, Scrap};
use crate::geometry::MeshData;
use crate::import::{Map, Material, Texture, Wrap};
use crate::progress::Progress;
use crate::world::NodeId;
use crate::{Error, pictures};

/// In metres, above the ground.
pub const LIFT: f64 = 0.004;
/// In metres, from the lowest decals to the highest.
const LAYERS: f64 = 0.001;
/// In metres. The decals in each square of this side are one mesh, which an engine can cull.
const SQUARE: f64 = 64.0;

/// By the page, and by whether the ground is unlit.
type Primitives<'a> = BTreeMap<(usize, bool), Vec<(&'a Decal<'a>, &'a Scrap<'a>)>>;

pub struct Decals<'a> {
    plan: &'a Plan<'a>,
    atlas: Atlas,
    materials: Vec<Material>,
    /// By the node that holds them, and then by their square.
    meshes: BTreeMap<Option<NodeId>, BTreeMap<[i64; 2], Primitives<'a>>>,
}

fn material_of(page: &Page) -> Result<Material, Error> {
    let map = |picture: DynamicImage| {
        let texture = Texture::of_png(pictures::encode_small(picture)?);
        Ok(Map { wrap: [Wrap::Clamp; 2], ..Map::new(Arc::new(texture)) })
    };
    let pictures: [DynamicImage; 3] = [page.color().into(), page.normal(false).into(), page.surface().into()];
    let mut maps = pictures.into_par_iter().map(map).collect::<Result<Vec<_>, Error>>()?.into_iter();
    let (color_map, normal_map, surface) = (maps.next(), maps.next(), maps.next());
    Ok(Material {
        color_map,
        normal_map,
        occlusion_map: surface.clone(),
        metal_rough_map: surface,
        metallic: 0.0,
        roughness: 1.0,
        blended: true,
        double_sided: false,
        ..Material::named("decals")
    })
}

impl<'a> Decals<'a> {
    pub fn new(plan: &'a Plan<'a>, progress: &Progress) -> Result<Self, Error> {
        let atlas = Atlas::bake(plan, progress)?;
        let materials = atlas.pages.par_iter().map(material_of).collect::<Result<_, _>>()?;
        let mut meshes = BTreeMap::<_, BTreeMap<_, Primitives>>::new();
        for decal in &plan.decals {
            let page = atlas.locate(plan, decal.picture, decal.part).0;
            let square = (decal.quad.min().midpoint(decal.quad.max()) / SQUARE).round().as_i64vec2().to_array();
            for scrap in &decal.scraps {
                let primitives = meshes.entry(plan.holder_of(decal, scrap)).or_default().entry(square).or_default();
                primitives.entry((page, scrap.piece.material.unlit)).or_default().push((decal, scrap));
            }
        }
        Ok(Self { plan, atlas, materials, meshes })
    }

    /// The children that a node gets, or with none the top of the scene.
    pub fn write(&self, file: &mut GltfFile, holder: Option<NodeId>, world_from_holder: DAffine3) -> Vec<usize> {
        let node = |([x, z], primitives): (&[i64; 2], &Primitives)| {
            let middle = DVec3::new(*x as f64 * SQUARE, 0.0, *z as f64 * SQUARE);
            let first = primitives.values().flatten().next().map_or(middle, |(_, scrap)| scrap.corners[0].0);
            let origin = middle.with_y((first.y / SQUARE).round() * SQUARE + 0.0);
            let holder_from_mesh = DAffine3::from_translation(world_from_holder.inverse().transform_point3(origin));
            let mesh_from_world = (world_from_holder * holder_from_mesh).inverse();
            let written =
                primitives.iter().filter_map(|(key, scraps)| self.primitive(file, *key, scraps, mesh_from_world));
            let mesh = json!({ "name": "decals", "primitives": Vec::from_iter(written) });
            let mut node = placed(&format!("decals {x} {z}"), holder_from_mesh);
            node["mesh"] = file.push(MESHES, mesh).into();
            set_extras(&mut node, json!({ "decals": true }));
            file.push(NODES, node)
        };
        self.meshes.get(&holder).into_iter().flatten().map(node).collect()
    }

    fn primitive(
        &self,
        file: &mut GltfFile,
        (page, unlit): (usize, bool),
        scraps: &[(&Decal, &Scrap)],
        mesh_from_world: DAffine3,
    ) -> Option<Value> {
        let mut mesh = MeshData::default();
        for (decal, scrap) in scraps {
            let corners = self.atlas.locate(self.plan, decal.picture, decal.part).1;
            add_scrap(
                &mut mesh,
                decal,
                scrap,
                corners.map(|corner| corner / self.atlas.pages[page].size.as_dvec2()),
                mesh_from_world,
            );
        }
        let mut geometry = Geometry::of_mesh(&mesh);
        geometry.ensure("TANGENT", &mesh.tangents);
        let mut primitive = geometry.write(file)?;
        primitive["material"] =
            file.material(&Material { unlit, ..self.materials[page].clone() }, Some(json!({ "decals": page }))).into();
        Some(primitive)
    }
}

/// `uvs` are those of its decal's top left and bottom right corners.
fn add_scrap(mesh: &mut MeshData, decal: &Decal, scrap: &Scrap, uvs: [DVec2; 2], mesh_from_world: DAffine3) {
    let (first, turn) = (mesh.positions.len() as u32, mesh_from_world.matrix3);
    let normals_turn = turn.inverse().transpose();
    for &(point, up) in &scrap.corners {
        let up = up.as_dvec3();
        let on_ground = |way: DVec2| turn * DVec3::new(way.x * up.y, -way.dot(up.xz()), way.y * up.y);
        let (normal, [across, down]) = ((normals_turn * up).normalize(), decal.quad.axes().map(on_ground));
        // glTF's bitangent points up the picture.
        let handedness = -normal.cross(across).dot(down).signum();
        mesh.positions
            .push(mesh_from_world.transform_point3(point + DVec3::Y * (LIFT + LAYERS * decal.layer)).as_vec3());
        mesh.normals.push(normal.as_vec3());
        mesh.tangents.push(Vec4::from((across.normalize_or(DVec3::X).as_vec3(), handedness as f32)));
        mesh.uvs.push((uvs[0] + (uvs[1] - uvs[0]) * decal.quad.place_of(point.xz())).as_vec2());
    }
    // An engine turns the faces of a mirrored node over.
    let faces_up = (scrap.signed_area() > 0.0) == (turn.determinant() > 0.0);
    for next in first + 2..mesh.positions.len() as u32 {
        mesh.triangles.push(if faces_up { [first, next - 1, next] } else { [first, next, next - 1] });
    }
}
