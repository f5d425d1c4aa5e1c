use std::collections::BTreeSet;

use glam::DAffine3;

use super::Document;
use crate::import::{Library, Loading};
use crate::scene::{Kind, Node, Problem, Scene};
use crate::world::{NodeId, RoomId, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The last is the one that the inspector shows.
    pub nodes: Vec<String>,
    /// Of the selected node's path.
    pub anchors: BTreeSet<usize>,
    /// Of the selected trail.
    pub print: Option<PrintId>,
    /// Which path of a drawn prefab is being edited.
    pub outline: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrintId {
    pub stretch: u32,
    pub step: u32,
    pub hind: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Warning,
    Error,
}

/// The document with all that follows from it, and what the user is pointing at.
pub struct Workspace {
    pub document: Document,
    pub library: Library,
    pub world: World,
    pub problems: Vec<Problem>,
    pub selection: Selection,
    /// The portal whose contents are being edited.
    pub entered: Option<String>,
    /// The last thing that the user should hear of.
    pub notice: Option<(Tone, String)>,
    /// The revisions of the document and the library that the world shows.
    shown: Option<(u64, u64)>,
    has_stale_problems: bool,
}

impl Workspace {
    pub fn new(document: Document, loading: Loading) -> Self {
        let mut library = Library::new(document.folder());
        library.loading = loading;
        let mut workspace = Self { document, ..Self::resuming(World::empty(), library) };
        workspace.sync();
        workspace
    }

    /// Around a world that is already built.
    pub fn resuming(world: World, library: Library) -> Self {
        let (problems, selection, entered, notice, shown) = Default::default();
        let document = Document::new(world.scene.clone(), Some(library.folder.join("scene.ron")));
        Self { document, library, world, problems, selection, entered, notice, shown, has_stale_problems: true }
    }

    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    pub fn say(&mut self, tone: Tone, message: impl std::fmt::Display) {
        self.notice = Some((tone, message.to_string()));
    }

    /// Brings the world up to date. With nothing changed, this costs nothing.
    pub fn sync(&mut self) {
        let revisions = Some((self.document.revision, self.library.revision()));
        if std::mem::replace(&mut self.shown, revisions) != revisions {
            self.library.folder = self.document.folder();
            self.world.update(self.document.scene(), &self.library);
            self.has_stale_problems = true;
            self.selection.nodes.retain(|name| self.world.id(name).is_some());
            let anchors = self.active_path().map_or(0, |path| path.anchors.len());
            self.selection.anchors.retain(|&index| index < anchors);
            self.entered.take_if(|name| self.world.id(name).and_then(|id| self.world.portal_index(id)).is_none());
        }
        if !self.document.is_in_gesture() && std::mem::take(&mut self.has_stale_problems) {
            self.problems = self.world.problems();
        }
    }

    /// Shows a scene as part of the gesture of that name. False, with a notice, if it is not a valid one.
    pub fn show(&mut self, name: &str, scene: Scene) -> bool {
        let result = self.document.change(name, scene);
        self.notice = result.as_ref().err().map(|cause| (Tone::Error, format!("Not changed: {cause}")));
        self.sync();
        result.is_ok()
    }

    /// One whole step.
    pub fn edit<T>(&mut self, name: &str, change: impl FnOnce(&mut Scene) -> T) -> Option<T> {
        self.document.commit();
        let mut scene = self.scene().clone();
        let result = change(&mut scene);
        let is_done = self.show(name, scene);
        self.commit();
        is_done.then_some(result)
    }

    pub fn edit_node(&mut self, name: &str, node: &str, change: impl FnOnce(&mut Node)) {
        self.edit(name, |scene| scene.node_mut(node).map(change));
    }

    pub fn commit(&mut self) {
        self.document.commit();
        self.sync();
    }

    pub fn cancel(&mut self) {
        self.document.cancel();
        self.sync();
    }

    pub fn undo(&mut self) {
        self.notice = self.document.undo().map(|name| (Tone::Plain, format!("Undid: {name}")));
        self.sync();
    }

    pub fn redo(&mut self) {
        self.notice = self.document.redo().map(|name| (Tone::Plain, format!("Redid: {name}")));
        self.sync();
    }

    pub fn select(&mut self, names: impl IntoIterator<Item = String>) {
        self.selection = Selection { nodes: names.into_iter().collect(), ..Selection::default() };
    }

    pub fn toggle_selected(&mut self, name: &str) {
        let mut names = std::mem::take(&mut self.selection.nodes);
        if names.extract_if(.., |selected| selected == name).count() == 0 {
            names.push(name.to_owned());
        }
        self.select(names);
    }

    /// The node that the inspector shows.
    pub fn active(&self) -> Option<NodeId> {
        self.world.id(self.selection.nodes.last()?)
    }

    /// The selected node, if there is just one.
    pub fn sole(&self) -> Option<NodeId> {
        self.active().filter(|_| self.selection.nodes.len() == 1)
    }

    /// The selected nodes that are not below another selected one, in the order of the file.
    pub fn selected_roots(&self) -> Vec<NodeId> {
        let mut ids: Vec<_> = self.selection.nodes.iter().filter_map(|name| self.world.id(name)).collect();
        ids.sort_unstable();
        ids.dedup_by(|later, earlier| self.world.nodes[*earlier].family.contains(later));
        ids
    }

    /// The room that the viewport shows.
    pub fn room(&self) -> RoomId {
        let portal = self.entered.as_deref().and_then(|name| self.world.portal_index(self.world.id(name)?));
        portal.map_or(0, |portal| self.world.portals[portal].contents)
    }

    pub fn frame_of(&self, parent: Option<&str>) -> DAffine3 {
        parent.and_then(|name| self.world.placed(name)).map_or(DAffine3::IDENTITY, |placed| placed.world_from_node)
    }

    /// The portal whose contents a node belongs to.
    pub fn holder_of(&self, id: NodeId) -> Option<String> {
        let mut ancestors = std::iter::successors(self.world.nodes[id].parent, |&above| self.world.nodes[above].parent);
        ancestors
            .find(|&above| matches!(self.world.nodes[above].node.kind, Kind::Portal(_)))
            .map(|portal| self.world.name(portal).to_owned())
    }

    /// A world of its own for another thread, which shares the loaded assets.
    pub fn detached(&self) -> impl FnOnce() -> (World, Library) + Send + 'static {
        let (scene, mut library) = (self.scene().clone(), self.library.clone());
        library.loading = Loading::Blocking;
        move || (World::new(&scene, &library), library)
    }

    /// The same, for work on portals. Nodes keep their ids.
    pub fn detached_without_prints(&self) -> impl FnOnce() -> World + Send + 'static {
        let (mut scene, library) = (self.scene().clone(), self.library.clone());
        move || {
            scene.change_nodes(|node| {
                if let Kind::Trail(_) = node.kind {
                    node.kind = Kind::Group;
                }
            });
            World::new(&scene, &library)
        }
    }
}
