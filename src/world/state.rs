//! A world's lists, and what can be asked of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DAffine3;

use super::camera::Rig;
use super::feet::{Cutter, CutterCache};
use super::ground::{Levels, NodeId, Piece, Placed, Room, RoomId, ShapeCache};
use super::portals::{PlacedPortal, Space};
use super::relief::{Marks, Relief};
use super::trails::{PlacedHole, PlacedTrack, PlacedTrail};
use crate::Error;
use crate::geometry::{Bounds, Revision};
use crate::import::Library;
use crate::scene::{Kind, Light, Problem, Scene, Severity, suggestion};

/// An update that left the ground and the lists of nodes as they were.
pub struct Edit {
    /// The world's revision before it.
    pub(super) since: Revision,
    /// The trails, tracks and holes that were placed again, in order.
    pub marked: Vec<NodeId>,
    /// Around those, before and after, if nothing else has changed.
    pub reach: Option<Vec<(RoomId, Bounds)>>,
}

pub struct World {
    pub scene: Scene,
    /// What it is lit by, which may have a game's sun.
    pub light: Light,
    /// Changes with every update.
    pub revision: Revision,
    /// Changes when nodes may have other ids, names, layers, styles or visibility. A drag leaves it alone.
    pub structure: Revision,
    /// In the order of the file, so each is followed by all that are below it.
    pub nodes: Vec<Placed>,
    pub pieces: Vec<Piece>,
    /// Changes with any of them.
    pub pieces_revision: Revision,
    pub trails: Vec<PlacedTrail>,
    pub tracks: Vec<PlacedTrack>,
    pub holes: Vec<PlacedHole>,
    pub portals: Vec<PlacedPortal>,
    pub rooms: Vec<Room>,
    pub(super) last_edit: Option<Edit>,
    pub(super) levels: Levels,
    /// The warnings of copies that are out of date.
    pub stale_levels: Vec<Problem>,
    /// From assets and limits. [`World::problems`] has all kinds.
    pub(super) build_problems: Vec<Problem>,
    /// Unknown unless there are many.
    pub(super) has_too_many_pieces: Option<bool>,
    pub(super) ids: HashMap<String, NodeId>,
    /// The library's folder and revision that it was built with.
    pub(super) assets: Option<(PathBuf, Revision)>,
    pub(super) shapes: ShapeCache,
    pub(super) cutters: CutterCache,
}

impl World {
    pub fn empty() -> Self {
        Self {
            scene: Scene::default(),
            light: Light::new(),
            last_edit: None,
            levels: Levels::new(),
            stale_levels: Vec::new(),
            revision: Revision::fresh(),
            structure: Revision::fresh(),
            assets: None,
            nodes: Vec::new(),
            pieces: Vec::new(),
            pieces_revision: Revision::fresh(),
            trails: Vec::new(),
            tracks: Vec::new(),
            holes: Vec::new(),
            portals: Vec::new(),
            rooms: vec![Room::default()],
            build_problems: Vec::new(),
            has_too_many_pieces: None,
            ids: HashMap::new(),
            shapes: Default::default(),
            cutters: Default::default(),
        }
    }

    /// Fails if an asset could not be loaded or a limit was passed.
    pub fn check(&self, file: &Path) -> Result<(), Error> {
        refuse_errors(file, &self.build_problems)
    }

    /// For what was made from an earlier revision, so that it need not be made again whole.
    pub fn edit_since(&self, revision: Option<Revision>) -> Option<&Edit> {
        self.last_edit.as_ref().filter(|edit| Some(edit.since) == revision)
    }

    pub fn id(&self, name: &str) -> Option<NodeId> {
        self.ids.get(name).copied()
    }

    pub fn placed(&self, name: &str) -> Option<&Placed> {
        self.id(name).map(|id| &self.nodes[id])
    }

    pub fn name(&self, id: NodeId) -> &str {
        &self.nodes[id].node.name
    }

    pub fn world_from_parent(&self, id: NodeId) -> DAffine3 {
        self.nodes[id].parent.map_or(DAffine3::IDENTITY, |parent| self.nodes[parent].world_from_node)
    }

    /// The transform of the named node, or that of the top of the scene.
    pub fn frame_of(&self, parent: Option<&str>) -> DAffine3 {
        parent.and_then(|name| self.placed(name)).map_or(DAffine3::IDENTITY, |placed| placed.world_from_node)
    }

    /// The portal whose contents a node belongs to.
    pub fn holder_of(&self, id: NodeId) -> Option<&str> {
        self.nodes[id].room.checked_sub(1).map(|portal| self.name(self.portals[portal].node))
    }

    pub fn space(&self) -> Space<'_> {
        Space { nodes: &self.nodes, rooms: &self.rooms, portals: &self.portals }
    }

    pub fn rig(&self, node: NodeId) -> Option<Rig> {
        Rig::of(node, &self.nodes[node])
    }

    pub fn cameras(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).filter(|&id| matches!(self.nodes[id].node.kind, Kind::Camera(_)))
    }

    /// The named camera, or else the scene's first.
    pub fn find_rig(&self, name: Option<&str>) -> Result<Rig, String> {
        let Some(name) = name else {
            return self.cameras().find_map(|id| self.rig(id)).ok_or_else(|| "the scene has no camera".to_owned());
        };
        self.id(name).and_then(|id| self.rig(id)).ok_or_else(|| {
            let known: Vec<_> = self.cameras().map(|id| self.name(id)).collect();
            let hint = match suggestion(name, known.iter().copied()) {
                hint if hint.is_empty() && !known.is_empty() => format!("; the scene has \"{}\"", known.join("\", \"")),
                hint => hint,
            };
            format!("there is no camera \"{name}\"{hint}")
        })
    }

    /// Around a node and what is below it in the same room.
    pub fn family_bounds(&self, id: NodeId) -> Bounds {
        let family = self.nodes[self.nodes[id].family.clone()].iter();
        family.filter(|placed| placed.room == self.nodes[id].room).map(|placed| placed.bounds).collect()
    }

    pub fn trail(&self, id: NodeId) -> Option<&PlacedTrail> {
        self.trails.binary_search_by_key(&id, |trail| trail.node).ok().map(|index| &self.trails[index])
    }

    pub fn track(&self, id: NodeId) -> Option<&PlacedTrack> {
        self.tracks.binary_search_by_key(&id, |track| track.node).ok().map(|index| &self.tracks[index])
    }

    /// Every relief, with its node.
    pub fn marks(&self) -> impl Iterator<Item = (NodeId, &Arc<Marks>)> {
        marks_of(&self.trails, &self.tracks, &self.holes)
    }

    pub fn marks_of(&self, id: NodeId) -> impl Iterator<Item = &Arc<Marks>> {
        fn only<T>(list: &[T], id: NodeId, node: fn(&T) -> NodeId) -> &[T] {
            list.binary_search_by_key(&id, node).map_or(&[], |place| &list[place..=place])
        }
        let (trails, tracks) = (only(&self.trails, id, |trail| trail.node), only(&self.tracks, id, |track| track.node));
        marks_of(trails, tracks, only(&self.holes, id, |hole| hole.node)).map(|(_, marks)| marks)
    }

    /// What some of its marks make of the ground together.
    pub fn relief<'a>(&'a self, marks: impl IntoIterator<Item = (NodeId, &'a Arc<Marks>)>) -> Relief<'a> {
        Relief::new(marks.into_iter().map(|(node, marks)| (self.name(node), &**marks)))
    }

    pub fn portal_index(&self, id: NodeId) -> Option<usize> {
        self.portals.binary_search_by_key(&id, |portal| portal.node).ok()
    }

    pub fn style_index(&self, name: Option<&str>) -> Option<usize> {
        name.and_then(|name| self.scene.styles.keys().position(|known| known == name))
    }

    /// The prefabs in use, some perhaps more than once.
    pub fn cutters(&self) -> impl Iterator<Item = &Arc<Cutter>> {
        self.trails
            .iter()
            .flat_map(|trail| trail.inputs.cutters.iter().flatten())
            .chain(self.holes.iter().map(|hole| &hole.cutter))
    }

    /// Every prefab that could be used, the built-in ones too.
    pub fn prefabs(&self) -> Vec<Arc<Cutter>> {
        let library = Library::new("");
        let cutter = |name: &str| {
            let prefab = self.scene.prefab(name)?;
            self.cutters.made(name, &prefab).or_else(|| Cutter::new(name, prefab, &library).ok().map(Arc::new))
        };
        self.scene.prefab_names().filter_map(cutter).collect()
    }

    pub fn print_count(&self) -> usize {
        self.trails.iter().map(|trail| trail.prints).sum()
    }

    pub fn triangle_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.solid.mesh.triangle_count()).sum()
    }
}

fn marks_of<'a>(
    trails: &'a [PlacedTrail],
    tracks: &'a [PlacedTrack],
    holes: &'a [PlacedHole],
) -> impl Iterator<Item = (NodeId, &'a Arc<Marks>)> {
    let trails =
        trails.iter().flat_map(|trail| trail.batches().flat_map(|batch| &batch.marks).map(|marks| (trail.node, marks)));
    let tracks = tracks.iter().flat_map(|track| track.marks.iter().map(|marks| (track.node, marks)));
    trails.chain(tracks).chain(holes.iter().filter_map(|hole| Some((hole.node, hole.marks.as_ref()?))))
}

pub fn refuse_errors(file: &Path, problems: &[Problem]) -> Result<(), Error> {
    const SHOWN: usize = 10;
    let errors: Vec<_> = problems.iter().filter(|problem| problem.severity == Severity::Error).collect();
    let mut lines: Vec<_> = errors.iter().take(SHOWN).map(|error| Error::in_file(file, error).to_string()).collect();
    if errors.len() > SHOWN {
        lines.push(format!("and {} more", errors.len() - SHOWN));
    }
    if lines.is_empty() { Ok(()) } else { Err(Error::new(lines.join("\n"))) }
}
