//! Copies things from one imported glTF into the export as they are asked for, with all that they refer to.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::file::{Flavor, GltfFile, Usage, merge, remove, remove_extension};
use super::geometry::Geometry;
use super::links::{
    self, ACCESSORS, ANIMATIONS, AUDIO, IMAGES, INDICES, MATERIALS, MESHES, NODES, SCENES, TEXTURES, VERTICES, VIEWS,
    each_link,
};
use super::materials::{Restyling, common_picture};
use super::paint;
use crate::export::carve::Carving;
use crate::import::gltf::extensions::names;
use crate::import::gltf::json::{animated_node, entries, index, list};
use crate::import::gltf::{AccessorCache, Source, has_triangles};
use crate::import::{Result, refuse};
use crate::world::Piece;

/// A primitive that is written anew: the piece that was imported from it, and what is cut into that.
pub type Rewrite<'a> = (usize, &'a Piece, Option<&'a Carving>);

pub struct Copier<'a> {
    pub source: &'a Source,
    /// As the scene names the file.
    pub name: &'a str,
    /// All of the model is placed somewhere, and not only parts.
    pub is_whole: bool,
    /// For each of the source's animations, its copies, each with the targets that it has so far.
    pub animations: HashMap<usize, Vec<(usize, HashSet<String>)>>,
    pub parents: Vec<Option<usize>>,
    /// The nodes that animations move.
    pub moving: HashSet<usize>,
    copied: HashMap<(&'static str, usize), Option<usize>>,
    /// What animation pointers name. Such a thing is never shared with an equal one.
    animated: HashSet<(&'static str, usize)>,
    accessors: AccessorCache,
    depth: usize,
}

/// The list and the place that a JSON pointer starts with, and its rest.
pub fn split_pointer(pointer: &str) -> Option<(&'static str, usize, &str)> {
    links::shared_lists().chain([NODES]).find_map(|list| {
        let (place, rest) = pointer.strip_prefix(list)?.strip_prefix('/')?.split_once('/')?;
        Some((list, place.parse().ok()?, rest))
    })
}

pub const POINTER: &str = "/target/extensions/KHR_animation_pointer/pointer";

/// An item's extras and extensions alone.
fn additions(item: &Value) -> Value {
    let members = entries(item).filter(|(name, _)| ["extensions", "extras"].contains(&name.as_str()));
    members.map(|(name, value)| (name.clone(), value.clone())).collect()
}

fn holds_whole_number(value: &Value) -> bool {
    value.is_u64()
        || list(value).iter().any(holds_whole_number)
        || entries(value).any(|(_, member)| holds_whole_number(member))
}

fn may_hold_index(value: &Value, extension: &str) -> bool {
    let mut members = list(value).iter().chain(entries(value).map(|(_, member)| member));
    holds_whole_number(&value["extensions"][extension]) || members.any(|member| may_hold_index(member, extension))
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Source, name: &'a str) -> Self {
        let channels = list(&source.json["animations"]).iter().flat_map(|animation| list(&animation["channels"]));
        let moving = channels.clone().filter_map(animated_node).collect();
        let animated = channels
            .filter_map(|channel| split_pointer(channel.pointer(POINTER)?.as_str()?))
            .map(|(list, at, _)| (list, at))
            .collect();
        let (animations, copied, accessors) = Default::default();
        Self {
            source,
            name,
            is_whole: false,
            parents: source.parents(),
            moving,
            animations,
            copied,
            animated,
            accessors,
            depth: 0,
        }
    }

    fn items(&self, pointer: &str) -> &'a [Value] {
        self.source.json.pointer(pointer).map_or(&[], list)
    }

    pub fn original(&self, list: &'static str, at: usize) -> Result<Value> {
        let Some(item) = self.items(list).get(at).filter(|item| item.is_object()) else {
            refuse!("it refers to {list}/{at}, which does not exist")
        };
        Ok(item.clone())
    }

    /// Where something went, if it has been copied.
    pub fn known(&self, list: &'static str, at: usize) -> Option<usize> {
        *self.copied.get(&(list, at))?
    }

    /// Anything but a node or a skin. None for a picture that is missing, and for a texture that has no other.
    pub fn copy(&mut self, file: &mut GltfFile, list: &'static str, at: usize) -> Result<Option<usize>> {
        if let Some(&known) = self.copied.get(&(list, at)) {
            return Ok(known);
        }
        self.depth += 1;
        if self.depth > 64 {
            refuse!("{list}/{at} refers to itself");
        }
        let copy = match list {
            ACCESSORS => Some(self.accessor(file, at, Usage::Other)?),
            VERTICES => Some(self.accessor(file, at, Usage::Vertices)?),
            INDICES => Some(self.accessor(file, at, Usage::Indices)?),
            VIEWS => Some(file.view(self.source.view(at)?, json!({}), "")),
            IMAGES => self.image(file, at)?,
            MESHES => self.mesh(file, at, None, &[])?,
            _ => self.plain(file, list, at)?,
        };
        self.depth -= 1;
        self.copied.insert((list, at), copy);
        Ok(copy)
    }

    /// Gives an item the export's numbers. `own` is asked first, and must answer for nodes and skins.
    pub fn relink(
        &mut self,
        file: &mut GltfFile,
        list: &str,
        item: &mut Value,
        mut own: impl FnMut(&mut GltfFile, &'static str, usize) -> Option<usize>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        each_link(list, item, |to, number| {
            let Some(at) = index(number).filter(|_| outcome.is_ok()) else { return };
            match own(file, to, at).map_or_else(|| self.copy(file, to, at), |own| Ok(Some(own))) {
                Ok(copy) => *number = copy.into(),
                Err(cause) => outcome = Err(cause),
            }
        });
        outcome
    }

    pub fn relink_shared(&mut self, file: &mut GltfFile, list: &str, item: &mut Value) -> Result<()> {
        self.relink(file, list, item, |_, _, _| None)
    }

    fn list(&self, file: &mut GltfFile, list: &'static str, at: usize, item: Value) -> usize {
        if self.animated.contains(&(list, at)) { file.push(list, item) } else { file.shared(list, item) }
    }

    fn plain(&mut self, file: &mut GltfFile, list: &'static str, at: usize) -> Result<Option<usize>> {
        let mut item = self.original(list, at)?;
        self.relink_shared(file, list, &mut item)?;
        if list == TEXTURES {
            let lost =
                entries(&item["extensions"]).filter(|(_, extension)| extension.get("source") == Some(&Value::Null));
            for name in Vec::from_iter(lost.map(|(name, _)| name.clone())) {
                remove_extension(&mut item, &name);
            }
            if item["source"].is_null() && remove(&mut item, "source").is_some() && item["extensions"].is_null() {
                return Ok(None);
            }
        }
        if let Some(sound) = item["uri"].as_str().and_then(|uri| self.source.sounds.get(uri)).filter(|_| list == AUDIO)
        {
            remove(&mut item, "uri");
            merge(&mut item, &json!({ "bufferView": file.view(sound, json!({}), ""), "mimeType": "audio/mpeg" }));
        }
        Ok(Some(self.list(file, list, at, item)))
    }

    /// With only its own elements, and not all of a view that it may share.
    fn accessor(&mut self, file: &mut GltfFile, at: usize, usage: Usage) -> Result<usize> {
        let mut accessor = self.original(ACCESSORS, at)?;
        let (elements, length) = self.source.packed(at)?;
        for name in ["bufferView", "byteOffset", "sparse"] {
            remove(&mut accessor, name);
        }
        file.fill(&mut accessor, &elements, length, usage);
        Ok(file.shared(ACCESSORS, accessor))
    }

    fn image(&mut self, file: &mut GltfFile, at: usize) -> Result<Option<usize>> {
        let mut image = self.original(IMAGES, at)?;
        let Ok(texture) = &self.source.images[at] else { return Ok(None) };
        remove(&mut image, "uri");
        self.relink_shared(file, IMAGES, &mut image)?;
        let stated = image["mimeType"].as_str().map(str::to_owned);
        let as_it_is = match texture.format {
            None => Some(stated.as_deref().unwrap_or("image/ktx2")),
            Some(image::ImageFormat::Dds) => Some("image/vnd-ms.dds"),
            Some(format @ (image::ImageFormat::WebP | image::ImageFormat::Avif)) => Some(format.to_mime_type()),
            Some(_) => None,
        };
        let encoded = as_it_is
            .map(|mime_type| (texture.encoded.as_slice().into(), mime_type))
            .or_else(|| common_picture(texture));
        Ok(encoded.map(|(bytes, mime_type)| file.image(&bytes, mime_type, image)))
    }

    fn restyled(&mut self, file: &mut GltfFile, at: Option<usize>, restyling: &Restyling) -> Result<Option<usize>> {
        let default = || Ok(json!({ "name": "default", "pbrMetallicRoughness": { "metallicFactor": 0 } }));
        let mut material = at.map_or_else(default, |at| self.original(MATERIALS, at))?;
        let name = material["name"].as_str().map_or_else(|| format!("material {}", at.unwrap_or(0)), str::to_owned);
        if !restyling.changes(&name) {
            return Ok(None);
        }
        let set = restyling.strip(&mut material);
        self.relink_shared(file, MATERIALS, &mut material)?;
        restyling.apply(file, &mut material, &name, set);
        Ok(Some(file.shared(MATERIALS, material)))
    }

    /// None if nothing is left of it.
    pub fn mesh(
        &mut self,
        file: &mut GltfFile,
        at: usize,
        restyling: Option<&Restyling>,
        rewrites: &[Rewrite],
    ) -> Result<Option<usize>> {
        let (mut mesh, mut replacements) = (self.original(MESHES, at)?, Vec::new());
        remove_extension(&mut mesh, "EXT_mesh_manifold");
        for (place, primitive) in mesh["primitives"].as_array_mut().into_iter().flatten().enumerate() {
            let (rewrite, mut replacement) = (rewrites.iter().find(|rewrite| rewrite.0 == place), Some(json!({})));
            // Godot gives a mesh with no normals one all over, and draws no fans.
            let is_misread =
                primitive["attributes"]["NORMAL"].is_null() || index(&primitive["mode"]).is_some_and(|mode| mode > 4);
            let is_for_godot = file.flavor == Flavor::Godot && has_triangles(primitive) && is_misread;
            let mut tinted = None;
            if rewrite.is_some() || is_for_godot || !primitive["extensions"]["KHR_draco_mesh_compression"].is_null() {
                let mut geometry = Geometry::of_primitive(self.source, primitive, &mut self.accessors)?;
                if let Some(&(_, piece, carving)) = rewrite {
                    if restyling.is_some_and(|restyling| restyling.texture.is_some()) {
                        geometry.ensure_uvs(&piece.solid.mesh);
                    }
                    if let Some(carving) = carving {
                        (geometry, tinted) = paint::carved(geometry, carving, piece);
                    }
                }
                replacement = geometry.write(file);
                remove_extension(primitive, "KHR_draco_mesh_compression");
                for name in ["attributes", "indices", "targets", "mode"] {
                    remove(primitive, name);
                }
            }
            let restyled = restyling.map(|restyling| self.restyled(file, index(&primitive["material"]), restyling));
            let restyled = restyled.transpose()?.flatten();
            if restyled.is_some() {
                remove(primitive, "material");
            }
            replacements.push((replacement, tinted.and_then(|tinted| tinted.write(file)), restyled));
        }
        self.relink_shared(file, MESHES, &mut mesh)?;
        let Some(primitives) = mesh["primitives"].as_array_mut() else { return Ok(None) };
        for (mut primitive, (replacement, tinted, restyled)) in std::mem::take(primitives).into_iter().zip(replacements)
        {
            if let Some(material) = restyled {
                primitive["material"] = material.into();
            }
            let tinted = tinted.map(|mut tinted| {
                tinted["material"] = file.whitened(&primitive["material"]).into();
                tinted
            });
            primitives.extend(
                replacement.is_some_and(|replacement| merge(&mut primitive, &replacement)).then_some(primitive),
            );
            primitives.extend(tinted);
        }
        Ok(if primitives.is_empty() { None } else { Some(self.list(file, MESHES, at, mesh)) })
    }

    /// Copies what nothing known refers to, since a game or an unknown extension may.
    fn keep_unused(&mut self, file: &mut GltfFile) {
        let (lists, mut used) = (BTreeSet::from_iter(links::shared_lists()), HashSet::new());
        for list in lists.iter().copied().chain([NODES, SCENES, ANIMATIONS]) {
            for item in self.items(list) {
                each_link(list, &mut item.clone(), |to, number| used.extend(index(number).map(|at| (to, at))));
            }
        }
        for list in lists {
            for at in (0..self.items(list).len()).filter(|&at| !used.contains(&(list, at))) {
                if let Err(cause) = self.copy(file, list, at) {
                    self.depth = 0;
                    file.warnings.insert(format!("{}: {list}/{at} is unused and is left out: {cause}", self.name));
                }
            }
        }
    }

    /// All that belongs to the file as a whole. `scene` is the export's.
    pub fn finish(mut self, file: &mut GltfFile, scene: &mut Value) -> Result<()> {
        let json = &self.source.json;
        if self.is_whole {
            self.keep_unused(file);
            if let Some(own) = self.source.scene()? {
                let mut own = additions(own);
                self.relink_shared(file, SCENES, &mut own)?;
                merge(scene, &own);
            }
            if self.items(SCENES).len() > 1 {
                file.warnings.insert(format!("{}: only its default scene is exported", self.name));
            }
        }
        let copyright = json["asset"]["copyright"].as_str().map(str::to_owned);
        file.copyrights.extend(copyright.filter(|copyright| !file.copyrights.contains(copyright)));
        let mut rest = additions(json);
        for pointer in links::shared_lists() {
            let Some((extension, name)) = pointer.strip_prefix("/extensions/").and_then(|rest| rest.split_once('/'))
            else {
                continue;
            };
            let Some(holder) = rest.pointer_mut(&format!("/extensions/{extension}")) else { continue };
            if remove(holder, name).is_some() && *holder == json!({}) {
                remove_extension(&mut rest, extension);
            }
        }
        for extension in links::DROPPED {
            remove_extension(&mut rest, extension);
        }
        let mut asset = additions(&json["asset"]);
        self.relink_shared(file, "/asset", &mut asset)?;
        // Model sites keep the author and the licence here, so no file's may give way to another's.
        if !merge(&mut file.root["asset"], &asset) && file.root["asset"]["extras"].is_object() {
            let sources = &mut file.root["asset"]["extras"]["stencilfoot"]["sources"];
            let own_name = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
            let name = crate::scene::unused_name(own_name, |name| sources.get(name).is_some());
            sources[name] = asset["extras"].take();
        }
        if !merge(&mut file.root, &rest) {
            file.warnings.insert(format!(
                "{}: where its top-level extras or extensions differ from another model's, that one's are kept",
                self.name
            ));
        }
        let kept = |which| names(json, which).filter(|name| !links::DROPPED.contains(name)).map(str::to_owned);
        file.extensions.extend(kept("extensionsUsed"));
        file.required.extend(kept("extensionsRequired"));
        for name in kept("extensionsUsed").filter(|name| !links::is_understood(name) && may_hold_index(json, name)) {
            file.warnings.insert(format!("{}: {name} is copied as it is; if it refers to nodes, meshes or the like by number, those numbers have changed", self.name));
        }
        Ok(())
    }
}
