//! Prints and single holes as nodes: all of them in a stencil export, and mesh prefabs in any other.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use serde_json::json;

use super::decals::LIFT;
use super::file::GltfFile;
use super::geometry::Geometry;
use super::links::{MESHES, NODES};
use super::nodes::{append, is_sheared, origin_near, placed, set_extras};
use crate::export::holes::{Hole, pressed};
use crate::export::options::{Holes, Options};
use crate::export::print_materials::materials_of;
use crate::export::soft_prints::{SoftPrint, in_steps, scale_in_steps};
use crate::export::ways::{Way, Ways};
use crate::geometry::{MeshData, Revision};
use crate::import::Material;
use crate::scene::Kind;
use crate::world::{Cutter, Form, Imprint, NodeId, Wear, World};

/// The ground's material, the imprint's key, and the bits of the age, the tint and a soft print's scale.
type Look = (*const Material, Option<u64>, [u32; 2], [u64; 3]);

fn stage(name: &str, look: &Material) -> Material {
    Material {
        name: name.to_owned(),
        double_sided: name == "cutout" || name == "interior",
        color: look.color,
        color_map: look.color_map.clone(),
        unlit: look.unlit,
        alpha_cutoff: look.alpha_cutoff,
        blended: look.blended,
        metallic: if look.metal_rough_map.is_some() { 0.0 } else { look.metallic },
        roughness: look.roughness,
        emissive: if look.emissive_map.is_some() { glam::Vec3::ZERO } else { look.emissive },
        ..Material::named("")
    }
}

fn hard_stages(cutter: &Cutter, ground: &Material) -> Vec<(Material, MeshData)> {
    let meshes = cutter.three_materials();
    let plain = Material { color: (ground.color * pressed(cutter.prefab.depth)).with_w(1.0), ..ground.clone() };
    let interior = stage("interior", meshes.interior_material.as_deref().unwrap_or(&plain));
    vec![
        (stage("reveal", &plain), meshes.reveal),
        (stage("cutout", &plain), meshes.cutout),
        (interior, meshes.interior),
    ]
}

/// All that shows of a mesh prefab where the ground is not cut.
fn dark_opening(cutter: &Cutter, ground: &Material) -> (Material, MeshData) {
    let mut lifted = MeshData::default();
    lifted.append(&cutter.three_materials().reveal, &DAffine3::from_translation(DVec3::Y * LIFT));
    (stage("opening", &Material { color: (ground.color * 0.05).with_w(1.0), ..ground.clone() }), lifted)
}

/// Each material has its mesh's lightest colour, so that a reader that ignores vertex colours comes close.
fn soft_stages(
    imprint: &Arc<Imprint>,
    wear: Wear,
    scale: DVec3,
    ground: &Material,
    tolerance: f64,
) -> Vec<(Material, MeshData)> {
    let SoftPrint { reveal, interior, rim, is_flat } =
        SoftPrint::new(imprint, wear, scale, ground.color.truncate(), tolerance);
    let painted = |name: &str, mut mesh: MeshData| {
        let color = mesh
            .colors
            .iter()
            .fold(glam::Vec4::splat(1e-4), |most, color| most.max(*color))
            .min(glam::Vec4::ONE)
            .with_w(1.0);
        for each in &mut mesh.colors {
            *each = (*each / color).min(glam::Vec4::ONE);
        }
        let roughness = ground.roughness * (1.0 - 0.75 * imprint.recipe.gloss);
        (stage(name, &Material { color, roughness, blended: is_flat, ..ground.clone() }), mesh)
    };
    let cutout = MeshData { colors: Vec::new(), ..interior.clone() };
    vec![
        (stage("reveal", ground), reveal),
        (stage("cutout", ground), cutout),
        painted("interior", interior),
        painted("rim", rim),
    ]
}

pub struct Prints<'a> {
    world: &'a World,
    options: Options,
    ways: Ways<'a>,
    holes: HashMap<NodeId, Vec<(&'a Hole<'a>, Arc<Material>)>>,
    /// By prefab, side, look, and way.
    meshes: HashMap<(Revision, bool, Look, Way), Option<usize>>,
    /// Kept, since `meshes` knows them by their addresses.
    looks_of_feet: Vec<Arc<Material>>,
    /// Groups of prints that could not sit under their own trail without shear.
    pub at_top: Vec<usize>,
}

impl<'a> Prints<'a> {
    pub fn new(world: &'a World, all: &'a [Hole<'a>], options: Options) -> Self {
        let with_nodes: Vec<_> = all
            .iter()
            .filter(|hole| options.holes == Holes::Stencil || matches!(hole.cutter.form, Form::Classic(_)))
            .collect();
        let mut holes = HashMap::<_, Vec<_>>::new();
        for (look, hole) in materials_of(world, &with_nodes).into_iter().zip(with_nodes) {
            holes.entry(hole.node).or_default().push((hole, look));
        }
        Self {
            world,
            options,
            ways: Ways::new(world, options),
            holes,
            meshes: HashMap::new(),
            looks_of_feet: Vec::new(),
            at_top: Vec::new(),
        }
    }

    /// With no mirroring left to the engine.
    fn mesh(
        &mut self,
        file: &mut GltfFile,
        hole: &Hole,
        is_left: bool,
        ground: &Arc<Material>,
        way: Way,
    ) -> Option<usize> {
        let (cutter, wear) = (hole.cutter, if hole.imprint.is_some() { in_steps(hole.wear) } else { Wear::default() });
        let scale = if hole.is_soft() { scale_in_steps(&hole.world_from_prefab) } else { DVec3::ONE };
        let key = hole.imprint.map(|imprint| imprint.key);
        let look =
            (Arc::as_ptr(ground), key, [wear.age, wear.tint].map(f32::to_bits), scale.to_array().map(f64::to_bits));
        let write = || {
            let stages = match hole.imprint {
                _ if way == Way::Decal => vec![dark_opening(cutter, ground)],
                Some(imprint) if imprint.is_soft => {
                    soft_stages(imprint, wear, scale, ground, self.options.tolerance / 1000.0)
                }
                imprint => {
                    let stained =
                        |imprint: &Arc<Imprint>| ground.color.lerp(imprint.recipe.tint.extend(1.0), wear.tint);
                    hard_stages(
                        cutter,
                        &Material { color: imprint.map_or(ground.color, stained), ..Material::clone(ground) },
                    )
                }
            };
            let wanted = (1..).zip(stages).filter(|(_, (material, _))| {
                way == Way::Stencil || ["interior", "opening"].contains(&material.name.as_str())
            });
            let primitive = |(order, (material, source)): (u32, (Material, MeshData))| {
                let mut data =
                    MeshData { uvs: source.uvs.clone(), colors: source.colors.clone(), ..MeshData::default() };
                data.append(&source, &DAffine3::from_scale(DVec3::new(if is_left { -1.0 } else { 1.0 }, 1.0, 1.0)));
                let mut geometry = Geometry::of_mesh(&data);
                if material.color_map.is_some() {
                    geometry.ensure_uvs(&data);
                }
                let (mut primitive, is_stage) =
                    (geometry.write(file)?, !["rim", "opening"].contains(&material.name.as_str()));
                let extras = is_stage.then(|| json!({ "stencil_ref": cutter.prefab.stencil_ref, "draw_order": order }));
                primitive["material"] = file.material(&material, extras).into();
                Some(primitive)
            };
            let (primitives, side) = (Vec::from_iter(wanted.filter_map(primitive)), if is_left { " left" } else { "" });
            (!primitives.is_empty()).then(|| {
                file.shared(MESHES, json!({ "name": format!("{}{side}", cutter.name), "primitives": primitives }))
            })
        };
        *self.meshes.entry((cutter.revision, is_left, look, way)).or_insert_with(write)
    }

    /// Hidden children of a trail's node: a right and a left stencil print, for a game to copy.
    pub fn feet(&mut self, file: &mut GltfFile, id: NodeId) -> Vec<usize> {
        let Some(trail) = self.world.trail(id).filter(|trail| !self.ways.stamps_live(trail)) else {
            return Vec::new();
        };
        let Some(cutter) = trail.cutter(false).filter(|cutter| !cutter.is_empty()) else { return Vec::new() };
        let some: Vec<_> = trail.prints().take(64).filter_map(|(_, print)| Hole::of_print(trail, print)).collect();
        let look = materials_of(self.world, &Vec::from_iter(&some))
            .into_iter()
            .next()
            .unwrap_or_else(|| Arc::new(Material::named("")));
        self.looks_of_feet.push(look.clone());
        // A print that the game adds is fresh, and as stained as the trail's first.
        let imprint = trail.inputs.soils.list.first().and_then(|soil| soil.imprints[0].as_ref());
        let wear = Wear { age: 0.0, tint: imprint.map_or(0.0, |imprint| imprint.fade.0 as f32) };
        let world_from_prefab = DAffine3::from_scale(DVec3::splat(trail.inputs.trail.print_scale));
        let hole = Hole { node: id, cutter, world_from_prefab, depth_scale: 1.0, is_left: false, imprint, wear };
        let foot = |side: &str| {
            let mesh = self.mesh(file, &hole, side == "left", &look, Way::Stencil)?;
            let mut node = json!({ "name": format!("{} {side} foot", self.world.name(id)), "mesh": mesh });
            set_extras(&mut node, json!({ "foot": side }));
            file.hide(&mut node);
            Some(file.push(NODES, node))
        };
        ["right", "left"].into_iter().filter_map(foot).collect()
    }

    /// The children of a trail's or a hole's node.
    pub fn write(&mut self, file: &mut GltfFile, id: NodeId) -> Vec<usize> {
        let (here, mut instances) = (&self.world.nodes[id], BTreeMap::<usize, Vec<DAffine3>>::new());
        let (mut nodes, holes) = (Vec::new(), self.holes.get(&id).cloned().unwrap_or_default());
        let is_single = matches!(here.node.kind, Kind::Hole(_));
        if holes.iter().any(|(hole, _)| self.ways.of_hole(hole) == Way::Decal) {
            let cause =
                "a mesh prefab needs its ground cut, so among decals or on a reference it is only a dark opening";
            file.warnings.insert(format!("node \"{}\": {cause}", here.node.name));
        }
        let is_loose = !is_single
            && holes.iter().any(|(hole, _)| is_sheared(here.world_from_node.inverse() * hole.world_from_prefab));
        let frame = if is_loose { DAffine3::IDENTITY } else { here.world_from_node.inverse() };
        for (number, (hole, look)) in holes.iter().enumerate() {
            let is_left = hole.is_left;
            let unmirrored = frame
                * hole.world_from_prefab
                * DAffine3::from_scale(DVec3::new(if is_left { -1.0 } else { 1.0 }, hole.depth_scale, 1.0));
            let Some(mesh) = self.mesh(file, hole, is_left, look, self.ways.of_hole(hole)) else { continue };
            if self.options.instanced && self.options.holes == Holes::Stencil && !is_single {
                instances.entry(mesh).or_default().push(unmirrored);
            } else {
                let mut item = placed(
                    &format!("{} print {}", here.node.name, number + 1),
                    if is_single { DAffine3::IDENTITY } else { unmirrored },
                );
                item["mesh"] = mesh.into();
                nodes.push(file.push(NODES, item));
            }
        }
        for (mesh, transforms) in instances {
            let origin = origin_near(transforms[0].translation);
            let transforms: Vec<_> = transforms.into_iter().map(|transform| origin.inverse() * transform).collect();
            let [translation, rotation, scale] =
                ["translation", "rotation", "scale"].map(|path| file.track(&transforms, path));
            let attributes = json!({ "TRANSLATION": translation, "ROTATION": rotation, "SCALE": scale });
            let mut node = placed(&format!("{} prints", here.node.name), origin);
            node["mesh"] = mesh.into();
            file.extend(&mut node, "EXT_mesh_gpu_instancing", json!({ "attributes": attributes }));
            nodes.push(file.push(NODES, node));
        }
        if is_loose {
            let mut group = json!({ "name": format!("{} prints", here.node.name) });
            set_extras(&mut group, json!({ "prints_of": here.node.name, "visible": here.visible }));
            append(&mut group, "children", std::mem::take(&mut nodes));
            if !here.visible || here.room != 0 {
                file.hide(&mut group);
            }
            self.at_top.push(file.push(NODES, group));
        }
        nodes
    }
}
