//! Brings a world up to date with its scene.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;

use super::ground::{Levels, NodeId, Placed, RoomId, fill_rooms, levels_of};
use super::portals::{self, PlacedPortal};
use super::state::{World, refuse_errors};
use crate::geometry::{Bounds, Revision};
use crate::import::{Library, Model};
use crate::scene::{self, Culprit, DEFAULT_LAYER, Kind, Node, Object, Portal, Scene, Shape, limits};
use crate::{Error, files};

/// Past this many, the rest of a scene's pieces are counted before they are built.
const MANY_PIECES: usize = 60_000;

fn count_pieces(scene: &Scene, levels: &Levels, library: &Library) -> usize {
    let count = |node: &Arc<Node>| {
        if let Some((file, part)) = node.kind.level() {
            return Some(levels[file].parts_of(part).ok()?.count());
        }
        let Kind::Object(Object { shape: Shape::Mesh { file, part }, .. }) = &node.kind else { return None };
        let model = library.get::<Model>(file).ok()?;
        Some(model.parts_in(model.nodes_of(part.as_deref()).ok()?).len())
    };
    scene.walk().map(|node| count(node).unwrap_or(1)).sum()
}

impl World {
    /// The scene must have passed [`scene::validate`].
    pub fn new(scene: &Scene, library: &Library) -> Self {
        let mut world = Self::empty();
        world.update(scene, library);
        world
    }

    /// Loads a scene and all its assets. Any error in them is an error here.
    pub fn open(file: &Path) -> Result<(Self, Library), Error> {
        let scene = scene::load(file)?;
        refuse_errors(file, &scene::validate(&scene))?;
        let library = Library::new(files::folder_of(&scene::home_of(file)));
        let world = Self::new(&scene, &library);
        world.check(file)?;
        Ok((world, library))
    }

    /// An edit of nodes' fields costs what it touches. Any other builds every node again, and keeps the meshes, search
    /// structures and prints that it did not touch.
    pub fn update(&mut self, scene: &Scene, library: &Library) {
        let (start, assets) = (std::time::Instant::now(), Some((library.folder.clone(), library.revision())));
        if self.assets != assets || self.patch(scene, library).is_none() {
            self.rebuild(scene, library);
        }
        self.light = self.light_with_games_sun();
        (self.revision, self.assets) = (Revision::fresh(), assets);
        log::debug!("updated {} nodes and {} prints in {:.1?}", self.nodes.len(), self.print_count(), start.elapsed());
    }

    fn rebuild(&mut self, scene: &Scene, library: &Library) {
        let (shapes, cutters) = (std::mem::take(&mut self.shapes), std::mem::take(&mut self.cutters));
        let old = std::mem::replace(self, Self { scene: scene.clone(), shapes, cutters, ..Self::empty() });
        self.check_prefabs(library);
        self.levels = levels_of(scene, library);
        let layer = Arc::from(DEFAULT_LAYER);
        for node in &scene.nodes {
            self.add(node, None, (0, &layer), library);
        }
        let triangles = self.triangle_count();
        if triangles > limits::TRIANGLES {
            let message = format!("the scene has {triangles} triangles, and the limit is {}", limits::TRIANGLES);
            self.build_problems.push(Culprit::Scene.error(message));
        }
        self.stale_levels = self.find_stale_levels(library);
        self.connect_portals();
        let windows = self.portals.iter().map(|portal| (portal.node, &portal.window));
        self.rooms = fill_rooms(self.portals.len() + 1, &self.nodes, &self.pieces, windows, old.rooms);
        for id in 0..self.nodes.len() {
            let Kind::Hole(hole) = &self.nodes[id].node.clone().kind else { continue };
            let placed = self.place_hole(id, hole, library);
            self.holes.extend(placed);
        }
        let new_id = |id: NodeId| self.id(&old.nodes[id].node.name);
        let trails: HashMap<_, _> =
            old.trails.into_iter().filter_map(|trail| Some((new_id(trail.node)?, trail))).collect();
        let tracks: HashMap<_, _> =
            old.tracks.into_iter().filter_map(|track| Some((new_id(track.node)?, track))).collect();
        self.add_paths(trails, tracks, library);
    }

    fn add(&mut self, node: &Arc<Node>, parent: Option<NodeId>, (room, layer): (RoomId, &Arc<str>), library: &Library) {
        let (id, above) = (self.nodes.len(), parent.map(|parent| &self.nodes[parent]));
        let layer = node.layer.as_deref().map_or_else(|| layer.clone(), Arc::from);
        let placed = Placed {
            node: node.clone(),
            parent,
            family: id..id,
            world_from_node: DAffine3::IDENTITY,
            layer: layer.clone(),
            visible: node.visible && above.is_none_or(|above| above.visible),
            locked: node.locked || above.is_some_and(|above| above.locked),
            is_of_ground: node.kind.is_ground() || node.kind.cuts_ground(),
            style: self.style_index(node.style.as_deref()).or(above.and_then(|above| above.style)),
            room,
            bounds: Bounds::EMPTY,
            pieces: self.pieces.len()..self.pieces.len(),
            imported: None,
            is_placeholder: false,
        };
        self.nodes.push(placed);
        self.ids.insert(node.name.clone(), id);
        self.place_frame(id);
        let mut room_below = room;
        match &node.kind {
            Kind::Object(object) => self.add_object(id, object, library),
            Kind::Portal(portal) => room_below = self.add_portal(id, portal, library),
            Kind::Group | Kind::Trail(_) | Kind::Track(_) | Kind::Hole(_) | Kind::Camera(_) => {}
        }
        for child in &node.children {
            self.add(child, Some(id), (room_below, &layer), library);
        }
        self.nodes[id].family.end = self.nodes.len();
    }

    fn add_object(&mut self, id: NodeId, object: &Object, library: &Library) {
        if self.pieces.len() > MANY_PIECES
            && *self
                .has_too_many_pieces
                .get_or_insert_with(|| count_pieces(&self.scene, &self.levels, library) > limits::MODEL_PARTS)
        {
            let message = format!("the scene has more than the limit of {} mesh instances", limits::MODEL_PARTS);
            return self.build_problems.push(Culprit::Node(self.name(id).to_owned()).error(message));
        }
        let pieces = self.place_object(id, object, library);
        self.pieces.extend(pieces);
        self.nodes[id].pieces.end = self.pieces.len();
    }

    fn add_portal(&mut self, id: NodeId, portal: &Portal, library: &Library) -> RoomId {
        let window = self.place_window(id, portal, library);
        let frame = portals::rigid_frame(&self.nodes[id].world_from_node);
        let contents = self.portals.len() + 1;
        self.portals.push(PlacedPortal {
            node: id,
            portal: portal.clone(),
            window,
            frame,
            contents,
            link: None,
            hides: Vec::new(),
        });
        contents
    }

    fn connect_portals(&mut self) {
        for index in 0..self.portals.len() {
            let Portal { link, hides, .. } = &self.portals[index].portal;
            let link = link.as_deref().and_then(|name| self.portal_index(self.id(name)?));
            let hides = hides.iter().filter_map(|name| Some(self.placed(name)?.family.clone())).collect();
            (self.portals[index].link, self.portals[index].hides) = (link, hides);
        }
    }
}
