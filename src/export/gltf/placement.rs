//! One object's copy of an imported glTF's nodes, skins and animations.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::DAffine3;
use serde_json::{Value, json};

use super::collision;
use super::copier::{Copier, POINTER, Rewrite, split_pointer};
use super::file::{Flavor, GltfFile, Usage, remove, remove_extension};
use super::links::{ANIMATIONS, MESHES, NODES, SKINS};
use super::materials::Restyling;
use super::nodes::{add_extra, append, is_sheared, placed, set_transform};
use crate::import::Result;
use crate::import::gltf::json::{animated_node, entries, index, indices, list, parent_from_node};
use crate::scene::limits;
use crate::world::Imported;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

pub struct Placement<'a, 'b> {
    pub copier: &'b mut Copier<'a>,
    pub imported: &'a Imported,
    pub restyling: Option<Restyling<'a>>,
    /// By the source's node, and that one's instance.
    pub rewrites: BTreeMap<(usize, usize), Vec<Rewrite<'b>>>,
}

/// The nodes and skins that have a place in the export, and those of them that are still to be written.
#[derive(Default)]
struct Places {
    known: HashMap<(&'static str, usize), usize>,
    waiting: Vec<(&'static str, usize, usize)>,
}

impl Places {
    fn of(&mut self, file: &mut GltfFile, list: &'static str, at: usize) -> Option<usize> {
        let reserve = || {
            let place = file.push(list, Value::Null);
            self.waiting.push((list, at, place));
            place
        };
        [NODES, SKINS].contains(&list).then(|| *self.known.entry((list, at)).or_insert_with(reserve))
    }
}

/// What the object's own node becomes, or gets.
pub enum Placed {
    Itself(usize),
    Children(Vec<usize>),
}

fn is_cut(rewrites: &[Rewrite]) -> bool {
    rewrites.iter().any(|rewrite| rewrite.2.is_some())
}

impl Placement<'_, '_> {
    /// The nodes outside a part that it needs in their places: those above it, and the joints of its skins.
    fn scaffold(&self, own: &BTreeSet<usize>) -> BTreeSet<usize> {
        let (json, parents) = (&self.copier.source.json, self.copier.parents.as_slice());
        let skins = own.iter().filter_map(|&node| index(&json["nodes"][node]["skin"]));
        let joints =
            skins.flat_map(|skin| indices(&json["skins"][skin]["joints"])).filter(|&joint| joint < parents.len());
        let mut needed = BTreeSet::new();
        for start in joints.chain(self.imported.model.nodes[self.imported.nodes.clone()].first().map(|top| top.source))
        {
            for node in std::iter::successors(Some(start), |&below| parents[below]).take(parents.len()) {
                needed.extend((!own.contains(&node)).then_some(node));
            }
        }
        needed
    }

    /// The transform of a node that can be the object's own, since it has that one's name and nothing would move.
    fn as_the_object(
        &self,
        object: &Value,
        top: usize,
        scaffold: &BTreeSet<usize>,
        has_children: bool,
    ) -> Option<DAffine3> {
        let (nodes, copier) = (&self.copier.source.json["nodes"], &self.copier);
        let above: Vec<_> =
            std::iter::successors(copier.parents[top], |&below| copier.parents[below]).take(scaffold.len()).collect();
        let is_alone = above.len() == scaffold.len() && !above.iter().any(|node| copier.moving.contains(node));
        let outer =
            above.iter().rev().fold(parent_from_node(object), |outer, &node| outer * parent_from_node(&nodes[node]));
        let whole = outer * parent_from_node(&nodes[top]);
        let keeps_others = (!has_children || whole == parent_from_node(object))
            && (!copier.moving.contains(&top) || outer == DAffine3::IDENTITY);
        let has_room = nodes[top]["extras"].is_null() || nodes[top]["extras"].is_object();
        let has_name = self.imported.model.nodes[self.imported.nodes.start].name == object["name"];
        (has_name && is_alone && keeps_others && has_room && !is_sheared(whole)).then_some(whole)
    }

    /// `object` is the object's node, with its name and its transform.
    pub fn write(mut self, file: &mut GltfFile, object: &Value, has_children: bool) -> Result<Placed> {
        let shown = &self.imported.model.nodes[self.imported.nodes.clone()];
        let own: BTreeSet<usize> = shown.iter().map(|node| node.source).collect();
        let hinted: HashSet<usize> = shown.iter().filter(|node| node.hint.is_some()).map(|node| node.source).collect();
        let mut scaffold = self.scaffold(&own);
        let parents = &self.copier.parents;
        let is_top =
            |node: &usize| parents[*node].is_none_or(|parent| !own.contains(&parent) && !scaffold.contains(&parent));
        let mut seen = HashSet::new();
        let tops: Vec<usize> = shown
            .iter()
            .map(|node| node.source)
            .chain(scaffold.iter().copied())
            .filter(is_top)
            .filter(|top| seen.insert(*top))
            .collect();
        let merged = shown
            .first()
            .filter(|_| tops.len() == 1)
            .and_then(|top| Some((top.source, self.as_the_object(object, top.source, &scaffold, has_children)?)));
        let tops = merged.map_or(tops, |(top, _)| {
            scaffold.clear();
            vec![top]
        });

        let mut places = Places::default();
        let tops: Vec<usize> = tops.into_iter().filter_map(|top| places.of(file, NODES, top)).collect();
        while let Some((list, at, place)) = places.waiting.pop() {
            let mut item = self.copier.original(list, at)?;
            if list == NODES && scaffold.contains(&at) {
                let children: Vec<_> = indices(&item["children"])
                    .filter(|child| own.contains(child) || scaffold.contains(child))
                    .collect();
                let frame = entries(&item).filter(|(name, _)| {
                    ["name", "matrix", "translation", "rotation", "scale"].contains(&name.as_str())
                });
                item = frame.map(|(name, value)| (name.clone(), value.clone())).collect();
                append(&mut item, "children", children);
            }
            if !own.contains(&at)
                && !scaffold.contains(&at)
                && let Some(children) = remove(&mut item, "children")
            {
                // An extension has named this node from outside the part. A node may have only one parent.
                append(
                    &mut item,
                    "children",
                    indices(&children).filter(|child| !own.contains(child) && !scaffold.contains(child)),
                );
            }
            let mesh = remove(&mut item, "mesh").as_ref().and_then(index);
            self.copier.relink(file, list, &mut item, |file, list, at| places.of(file, list, at))?;
            let is_hinted = list == NODES && hinted.contains(&at);
            if let Some(mesh) = mesh {
                self.give_mesh(file, at, mesh, is_hinted, &mut item)?;
            }
            file.hinted.extend(is_hinted.then_some(place));
            *file.item(list, place) = item;
        }
        self.animate(file, &places)?;
        let Some((_, transform)) = merged else { return Ok(Placed::Children(tops)) };
        let node = file.item(NODES, tops[0]);
        if transform != parent_from_node(node) {
            set_transform(node, transform);
        }
        if node["name"].is_null() {
            node["name"] = object["name"].clone();
        }
        Ok(Placed::Itself(tops[0]))
    }

    fn mesh(&mut self, file: &mut GltfFile, mesh: usize, rewrites: &[Rewrite]) -> Result<Option<usize>> {
        match &self.restyling {
            None if rewrites.is_empty() => self.copier.copy(file, MESHES, mesh),
            restyling => self.copier.mesh(file, mesh, restyling.as_ref(), rewrites),
        }
    }

    /// Gives a node that mesh, with what Godot needs to show it as it is. False if nothing is left of it.
    fn place_mesh(
        &mut self,
        file: &mut GltfFile,
        at: usize,
        mesh: usize,
        rewrites: &[Rewrite],
        node: &mut Value,
    ) -> Result<bool> {
        let Some(written) = self.mesh(file, mesh, rewrites)? else { return Ok(false) };
        node["mesh"] = written.into();
        if file.flavor != Flavor::Godot {
            return Ok(true);
        }
        let json = &self.copier.source.json;
        let weights = json["nodes"][at].get("weights").unwrap_or(&json["meshes"][mesh]["weights"]);
        if list(weights).iter().any(|weight| weight.as_f64() != Some(0.0)) {
            add_extra(node, "weights", weights.clone());
        }
        if is_cut(rewrites)
            && let Some(hint) = collision::hint_of(file, node)
            && let Some(uncut) = self.copier.copy(file, MESHES, mesh)?
        {
            collision::keep_uncut(file, node, hint, uncut);
        }
        Ok(true)
    }

    /// Of many instances, one that is cut becomes a node of its own. So do all for Godot, which would draw only one.
    fn give_mesh(
        &mut self,
        file: &mut GltfFile,
        at: usize,
        mesh: usize,
        is_hinted: bool,
        node: &mut Value,
    ) -> Result<()> {
        let source = self.copier.source;
        let original = &source.json["nodes"][at];
        let all: BTreeMap<_, _> =
            self.rewrites.range((at, 0)..(at + 1, 0)).map(|(key, rewrites)| (key.1, rewrites.clone())).collect();
        let mut shared = all.values().next().cloned().unwrap_or_default();
        let mut is_left = true;
        let is_for_godot = file.flavor == Flavor::Godot;
        if !original["extensions"][INSTANCING].is_null()
            && (is_for_godot || all.values().any(|rewrites| is_cut(rewrites)))
        {
            let name = original["name"].as_str().unwrap_or("instance");
            let mut uncut = BTreeSet::new();
            for (instance, transform) in source.instances(original)?.into_iter().enumerate() {
                let rewrites = all.get(&instance).map_or(&[][..], Vec::as_slice);
                if !is_for_godot && !is_cut(rewrites) {
                    uncut.insert(instance);
                    continue;
                }
                // Godot takes quadratic time to number equal names itself.
                let mut child =
                    placed(&if is_for_godot { format!("{name} {}", instance + 1) } else { name.to_owned() }, transform);
                if self.place_mesh(file, at, mesh, rewrites, &mut child)? {
                    let child = file.push(NODES, child);
                    file.hinted.extend(is_hinted.then_some(child));
                    append(node, "children", [child]);
                }
            }
            shared = all.values().find(|rewrites| !is_cut(rewrites)).cloned().unwrap_or_default();
            is_left = !uncut.is_empty();
            for (name, accessor) in entries(&original["extensions"][INSTANCING]["attributes"]).filter(|_| is_left) {
                let values = source.values(index(accessor).unwrap_or(usize::MAX), limits::MODEL_PARTS)?;
                let kept = values.picked(uncut.iter().copied().filter(|&instance| instance < values.count()));
                node["extensions"][INSTANCING]["attributes"][name] =
                    file.values(&kept, name.starts_with('_'), Usage::Other).into();
            }
        }
        if !is_left || !self.place_mesh(file, at, mesh, &shared, node)? {
            remove_extension(node, INSTANCING);
            remove(node, "skin");
            remove(node, "weights");
        }
        Ok(())
    }

    /// A channel as the export numbers things, if what it moves is in this placement.
    fn retargeted(&self, file: &mut GltfFile, places: &Places, channel: &Value) -> Option<Value> {
        let mut channel = channel.clone();
        let node = animated_node(&channel)
            .map(|node| places.known.get(&(NODES, node)).copied())
            .map_or(Some(None), |place| place.map(Some))?;
        if let Some(pointer) = channel.pointer_mut(POINTER) {
            let (list, at, rest) = split_pointer(pointer.as_str()?)?;
            *pointer = format!("{list}/{}/{rest}", node.or_else(|| self.copier.known(list, at))?).into();
        } else if channel["target"]["path"] != "weights" || !file.item(NODES, node?)["mesh"].is_null() {
            channel["target"]["node"] = node?.into();
        } else {
            return None;
        }
        Some(channel)
    }

    /// Parts of one model share an animation. A node that is placed again starts another copy of it.
    fn animate(&mut self, file: &mut GltfFile, places: &Places) -> Result<()> {
        for (at, animation) in list(&self.copier.source.json["animations"]).iter().enumerate() {
            for original in list(&animation["channels"]) {
                let Some(mut channel) = self.retargeted(file, places, original) else { continue };
                let (target, copies) = (original["target"].to_string(), self.copier.animations.entry(at).or_default());
                let free = copies.iter().position(|(_, targets)| !targets.contains(&target));
                if animated_node(original).is_none() && copies.iter().any(|(_, targets)| targets.contains(&target)) {
                    continue;
                }
                let free = free.unwrap_or_else(|| {
                    let emptied = |(name, value): (&String, &Value)| {
                        (
                            name.clone(),
                            if ["channels", "samplers"].contains(&name.as_str()) { json!([]) } else { value.clone() },
                        )
                    };
                    copies.push((file.push(ANIMATIONS, entries(animation).map(emptied).collect()), HashSet::new()));
                    copies.len() - 1
                });
                copies[free].1.insert(target);
                let copy = copies[free].0;
                let mut holder =
                    json!({ "samplers": [animation["samplers"][index(&original["sampler"]).unwrap_or(0)]] });
                self.copier.relink_shared(file, ANIMATIONS, &mut holder)?;
                let copy = file.item(ANIMATIONS, copy);
                channel["sampler"] = list(&copy["samplers"]).len().into();
                for (name, item) in [("samplers", holder["samplers"][0].take()), ("channels", channel)] {
                    if let Some(items) = copy[name].as_array_mut() {
                        items.push(item);
                    }
                }
            }
        }
        Ok(())
    }
}
