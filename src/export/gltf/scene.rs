//! A world as glTF nodes. What glTF has no words for goes in `extras.stencilfoot`.

use std::collections::HashMap;

use glam::DAffine3;
use serde_json::json;

use super::cameras::lens;
use super::collision::Bodies;
use super::decals::Decals;
use super::file::{Flavor, GltfFile};
use super::godot_names;
use super::godot_textures::rewrite_textures;
use super::links::{NODES, SCENES};
use super::nodes::{append, set_extras};
use super::objects::Objects;
use super::prints::Prints;
use super::silhouettes::silhouette;
use crate::Error;
use crate::export::baked::BakedPortal;
use crate::export::carve::{Carving, carve};
use crate::export::decals::Plan;
use crate::export::holes::{Hole, holes_of};
use crate::export::options::{Options, Report};
use crate::import::gltf::json::parent_from_node;
use crate::progress::Progress;
use crate::scene::Kind;
use crate::world::{NodeId, World};

/// Past this many added triangles, an export names the cheaper ways.
const MANY_TRIANGLES: usize = 1_000_000;

struct Builder<'a> {
    world: &'a World,
    /// Of the nodes that have a style.
    styled_holes: HashMap<NodeId, Vec<&'a Hole<'a>>>,
    file: GltfFile,
    objects: Objects<'a>,
    prints: Prints<'a>,
    decals: Decals<'a>,
    /// For Godot.
    bodies: Option<Bodies>,
}

/// The file's bytes, and what there is to say of them.
pub fn write(
    world: &World,
    options: Options,
    mut file: GltfFile,
    progress: &Progress,
) -> Result<(Vec<u8>, Report), Error> {
    let holes = holes_of(world);
    let (carvings, mut warnings) = carve(world, &holes, options, progress)?;
    let plan = Plan::new(world, options)?;
    warnings.extend(plan.warnings.iter().cloned());
    // Viewers start with a file's first camera, and that should be the scene's, not a model's.
    let lenses: Vec<usize> = world.cameras().filter_map(|id| lens(&mut file, world, id)).collect();
    let bodies = (file.flavor == Flavor::Godot).then(|| Bodies::new(world));
    let mut styled_holes = HashMap::<_, Vec<_>>::new();
    for hole in holes.iter().filter(|hole| world.nodes[hole.node].style.is_some()) {
        styled_holes.entry(hole.node).or_default().push(hole);
    }
    let mut builder = Builder {
        world,
        styled_holes,
        file,
        bodies,
        objects: Objects::new(world, &carvings),
        prints: Prints::new(world, &holes, options),
        decals: Decals::new(&plan, progress)?,
    };
    let tops = (0..world.nodes.len()).filter(|&id| world.nodes[id].parent.is_none());
    let mut tops = tops.map(|id| builder.node(id)).collect::<Result<Vec<_>, _>>()?;
    tops.extend(builder.decals.write(&mut builder.file, None, DAffine3::IDENTITY));
    let (Builder { mut file, objects, prints, .. }, scene, mut item) = (builder, &world.scene, json!({}));
    let extras = json!({
        "version": 1,
        "background": scene.background,
        "layers": scene.all_layers(),
        "style": scene.style,
        "styles": scene.styles,
        "light": world.light,
    });
    objects.finish(&mut file, &mut item)?;
    if !item["extras"].is_object() {
        item["extras"] = json!({});
    }
    set_extras(&mut item, extras);
    append(&mut item, "nodes", [lenses, tops, prints.at_top].concat());
    file.push(SCENES, item);
    if file.flavor == Flavor::Godot {
        godot_names::remove_unmeant_hints(&mut file);
        rewrite_textures(&mut file);
        warnings.extend(godot_names::warnings(world));
    }
    warnings.extend(std::mem::take(&mut file.warnings));
    let added_triangles = carvings.values().map(Carving::added_triangles).sum();
    if added_triangles > MANY_TRIANGLES {
        let ways =
            "decals take a few for each print, and live prints in Godot take none (--holes decals, --holes live)";
        warnings.push(format!("carving added over a million triangles; {ways}"));
    }
    Ok((file.finish()?, Report { warnings, added_triangles, decal_triangles: plan.triangle_count() }))
}

impl Builder<'_> {
    /// An object's node may be its model's own, with the model's transform too.
    fn world_from_item(&mut self, id: NodeId, place: usize) -> DAffine3 {
        self.world.world_from_parent(id) * parent_from_node(self.file.item(NODES, place))
    }

    fn decals(&mut self, id: NodeId, place: usize, is_hidden: bool) -> Vec<usize> {
        let world_from_item = self.world_from_item(id, place);
        let nodes = self.decals.write(&mut self.file, Some(id), world_from_item);
        for &node in nodes.iter().filter(|_| is_hidden) {
            let mut item = self.file.item(NODES, node).take();
            self.file.hide(&mut item);
            *self.file.item(NODES, node) = item;
        }
        nodes
    }

    fn node(&mut self, id: NodeId) -> Result<usize, Error> {
        let (world, here) = (self.world, &self.world.nodes[id]);
        let node = &here.node;
        let item = json!({ "name": node.name, "translation": node.position, "rotation": node.orientation(), "scale": node.scale });
        let mut extras =
            json!({ "kind": node.kind.label(), "layer": &*here.layer, "visible": here.visible, "style": node.style });
        if let Some(medium) = node.kind.medium() {
            extras["medium"] = medium.into();
        }
        let is_for_godot = self.file.flavor == Flavor::Godot;
        let children = node.children.iter().filter_map(|child| world.id(&child.name));
        let mut children = children.map(|child| self.node(child)).collect::<Result<Vec<_>, _>>()?;
        let place = match &node.kind {
            Kind::Object(object) => {
                extras["ground"] = object.ground.into();
                if let Some(medium) = &object.medium {
                    extras["medium"] = medium.as_str().into();
                }
                if !object.surfaces.is_empty() {
                    extras["surfaces"] = json!(object.surfaces);
                }
                if object.is_reference() {
                    extras["reference"] = true.into();
                }
                if let Some((level, (_, part))) = world.level_of(id).zip(object.shape.level()) {
                    extras["level"] = level.resource.as_str().into();
                    extras["part"] = part.unwrap_or(".").into();
                }
                let place = match object.is_reference() {
                    true => self.file.push(NODES, item),
                    false => self.objects.write(&mut self.file, id, object, item)?,
                };
                let world_from_node = self.world_from_item(id, place);
                children.extend(
                    self.bodies.as_ref().and_then(|bodies| bodies.write(&mut self.file, world, id, world_from_node)),
                );
                place
            }
            Kind::Portal(_) => {
                extras["portal"] =
                    json!(world.portal_index(id).map(|index| BakedPortal::new(world, &world.portals[index])));
                self.file.push(NODES, item)
            }
            Kind::Trail(_) | Kind::Hole(_) => {
                children.extend(self.prints.write(&mut self.file, id));
                if is_for_godot {
                    children.extend(self.prints.feet(&mut self.file, id));
                }
                self.file.push(NODES, item)
            }
            Kind::Group | Kind::Track(_) | Kind::Camera(_) => self.file.push(NODES, item),
        };
        if is_for_godot && node.kind.cuts_ground() {
            children.extend(silhouette(
                &mut self.file,
                world,
                self.styled_holes.get(&id).map_or(&[], Vec::as_slice),
                id,
            ));
        }
        let is_portal = matches!(node.kind, Kind::Portal(_));
        children.extend(self.decals(id, place, is_portal && !is_for_godot));
        let mut item = self.file.item(NODES, place).take();
        if is_for_godot {
            extras["name"] = node.name.as_str().into();
            // The add-on's own nodes take these names.
            if is_portal || matches!(node.kind, Kind::Trail(_)) {
                item["name"] = format!("{} {}", node.name, if is_portal { "contents" } else { "prints" }).into();
            }
        }
        // A portal's contents belong to another place, and would otherwise stand in the level.
        let is_contents = here.parent.is_some_and(|parent| world.nodes[parent].room != here.room);
        if !node.visible || if is_for_godot { is_portal } else { is_contents } {
            self.file.hide(&mut item);
        }
        set_extras(&mut item, extras);
        append(&mut item, "children", children);
        *self.file.item(NODES, place) = item;
        Ok(place)
    }
}
