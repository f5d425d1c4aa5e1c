//! What follows from a scene: transforms, meshes, prints, and each portal's state for a camera.

mod camera;
mod coverage;
mod cutter;
mod dissolve;
mod hiding;
mod nodes;
mod objects;
mod pacing;
mod patch;
mod paths;
mod placer;
mod portals;
mod prints;
pub mod relief;
mod rooms;
mod solids;
mod stride;
mod timeline;
mod track;
mod trail;
mod update;
mod walker;
mod warnings;
mod wheels;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DAffine3;

pub use self::camera::{Lens, Rig, Viewpoint};
pub use self::coverage::{CoverageMap, Storey};
pub use self::cutter::{Cutter, Form};
pub use self::dissolve::Fade;
pub use self::hiding::{Sight, State, Verdict};
pub use self::objects::{Imported, Piece};
pub use self::portals::PlacedPortal;
pub use self::prints::{Batch, Instance, Miss, MissReason, Print, Side};
use self::relief::Marks;
pub use self::rooms::Room;
pub use self::solids::Solids;
pub use self::timeline::{Change, FRAME, frame_times};
pub use self::track::PlacedTrack;
pub use self::trail::PlacedTrail;
pub use self::walker::{EYE_HEIGHT, WALKING_SPEED, Walker};
use crate::geometry::{Bounds, Revision};
use crate::import::Library;
use crate::scene::{self, Node, Problem, Scene, Severity};
use crate::{Error, files};

/// A node's place in [`World::nodes`]. It holds until the next update.
pub type NodeId = usize;
/// The top of the scene is room 0, and the contents of each portal are a room of their own.
pub type RoomId = usize;

pub struct World {
    pub scene: Scene,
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
    /// From assets and limits. [`World::problems`] has all kinds.
    build_problems: Vec<Problem>,
    /// Unknown unless there are many.
    has_too_many_pieces: Option<bool>,
    ids: HashMap<String, NodeId>,
    /// The library's folder and revision that it was built with.
    assets: Option<(PathBuf, Revision)>,
    shapes: objects::ShapeCache,
    cutters: cutter::CutterCache,
}

pub struct Placed {
    pub node: Arc<Node>,
    pub parent: Option<NodeId>,
    /// This node and all below it.
    pub family: Range<NodeId>,
    pub world_from_node: DAffine3,
    pub layer: Arc<str>,
    /// False below an invisible node too.
    pub visible: bool,
    pub locked: bool,
    /// It is ground, or cuts it.
    pub is_of_ground: bool,
    /// The place among the scene's styles of the one that this node or an ancestor asks for.
    pub style: Option<usize>,
    pub room: RoomId,
    /// Around what the node itself draws.
    pub bounds: Bounds,
    pub pieces: Range<usize>,
    pub imported: Option<Imported>,
    /// Its file is missing or bad, and a box stands in for it.
    pub is_placeholder: bool,
}

pub struct PlacedHole {
    pub node: NodeId,
    pub cutter: Arc<Cutter>,
    /// The node's transform, mirrored for a left foot.
    pub world_from_prefab: DAffine3,
    /// `None` for a soft print.
    pub instance: Option<Instance>,
    pub imprint: Option<Arc<relief::Imprint>>,
    pub wear: relief::Wear,
    pub marks: Option<Arc<Marks>>,
}

impl World {
    /// The scene must have passed [`scene::validate`].
    pub fn new(scene: &Scene, library: &Library) -> Self {
        let mut world = Self::empty();
        world.update(scene, library);
        world
    }

    pub fn empty() -> Self {
        Self {
            scene: Scene::default(),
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

    /// Loads a scene and all its assets. Any error in them is an error here.
    pub fn open(file: &Path) -> Result<(Self, Library), Error> {
        let scene = scene::load(file)?;
        refuse_errors(file, &scene::validate(&scene))?;
        let library = Library::new(files::folder_of(&scene::home_of(&scene, file)));
        let world = Self::new(&scene, &library);
        world.check(file)?;
        Ok((world, library))
    }

    /// Fails if an asset could not be loaded or a limit was passed.
    pub fn check(&self, file: &Path) -> Result<(), Error> {
        refuse_errors(file, &self.build_problems)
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

    /// The portals that a room lies within, from its own outwards.
    pub fn holders(&self, room: RoomId) -> impl Iterator<Item = &PlacedPortal> {
        let holder = |room: RoomId| room.checked_sub(1).map(|portal| &self.portals[portal]);
        std::iter::successors(holder(room), move |portal| holder(self.nodes[portal.node].room))
    }

    /// Around a node and what is below it in the same room.
    pub fn family_bounds(&self, id: NodeId) -> Bounds {
        let family = self.nodes[self.nodes[id].family.clone()].iter();
        family.filter(|placed| placed.room == self.nodes[id].room).map(|placed| placed.bounds).collect()
    }

    /// The same, around most of the triangles. A town on a plain of two triangles is the town.
    pub fn busy_bounds(&self, id: NodeId) -> Bounds {
        const SAMPLES: usize = 2000;
        let family = self.pieces.iter().filter(|piece| self.nodes[id].family.contains(&piece.node));
        let step = family.clone().map(|piece| piece.solid.mesh.triangle_count()).sum::<usize>() / SAMPLES + 1;
        let triangles =
            family.flat_map(|piece| (0..piece.solid.mesh.triangle_count()).map(move |index| (piece, index)));
        let mut corners: Vec<_> =
            triangles.step_by(step).flat_map(|(piece, index)| piece.solid.corners(index as u32)).collect();
        let (mut bounds, outliers) = (Bounds::EMPTY, corners.len() / 25);
        for axis in (0..3).filter(|_| outliers > 0) {
            corners.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            (bounds.min[axis], bounds.max[axis]) =
                (corners[outliers][axis], corners[corners.len() - 1 - outliers][axis]);
        }
        if bounds.is_empty() { self.family_bounds(id) } else { bounds }
    }

    pub fn trail(&self, id: NodeId) -> Option<&PlacedTrail> {
        self.trails.binary_search_by_key(&id, |trail| trail.node).ok().map(|index| &self.trails[index])
    }

    pub fn track(&self, id: NodeId) -> Option<&PlacedTrack> {
        self.tracks.binary_search_by_key(&id, |track| track.node).ok().map(|index| &self.tracks[index])
    }

    /// Every relief, with its node.
    pub fn marks(&self) -> impl Iterator<Item = (NodeId, &Arc<Marks>)> {
        let trails = self.trails.iter().flat_map(|trail| {
            trail.batches().flat_map(|batch| batch.marks.iter().flatten()).map(|marks| (trail.node, marks))
        });
        let tracks = self.tracks.iter().flat_map(|track| track.marks.iter().map(|marks| (track.node, marks)));
        trails.chain(tracks).chain(self.holes.iter().filter_map(|hole| Some((hole.node, hole.marks.as_ref()?))))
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

    pub fn print_count(&self) -> usize {
        self.trails.iter().map(|trail| trail.prints).sum()
    }

    pub fn triangle_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.solid.mesh.triangle_count()).sum()
    }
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

#[cfg(test)]
mod tests;
