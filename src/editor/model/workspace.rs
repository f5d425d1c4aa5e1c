use glam::DVec3;

use super::document::Document;
use super::labels::labelled;
use super::path::{ActivePath, AnchorDrag};
use super::selection::Selection;
use crate::files::Guard;
use crate::geometry::Revision;
use crate::import::{Library, Loading};
use crate::scene::{Node, Problem, Scene};
use crate::world::{NodeId, RoomId, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoticeLevel {
    Plain,
    Warning,
    Error,
}

/// The document with all that follows from it, and what the user is pointing at.
pub struct Workspace {
    pub document: Document,
    pub library: Library,
    pub world: World,
    /// These two wait for the end of a drag.
    pub problems: Vec<Problem>,
    pub layers: Vec<String>,
    pub selection: Selection,
    /// The portal whose contents are being edited.
    pub entered: Option<String>,
    /// The last thing that the user should hear of.
    pub notice: Option<(NoticeLevel, String)>,
    /// The revisions of the document and the library that the world shows.
    shown: Option<(u64, Revision)>,
    has_stale_problems: bool,
    released_at: u64,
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
        let (problems, layers, selection, entered, notice, shown) = Default::default();
        let document = Document::new(world.scene.clone(), Some(library.folder.join("scene.ron")));
        Self {
            document,
            library,
            world,
            problems,
            layers,
            selection,
            entered,
            notice,
            shown,
            has_stale_problems: true,
            released_at: 0,
        }
    }

    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    pub fn guard(&self) -> Guard {
        self.library.guard(self.scene(), self.document.file.as_deref())
    }

    pub fn say(&mut self, level: NoticeLevel, message: impl std::fmt::Display) {
        self.notice = Some((level, message.to_string()));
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
            self.problems = self.world.problems().into_iter().map(labelled).collect();
            self.layers = self.world.scene.all_layers().into_iter().map(str::to_owned).collect();
            // Without an edit, a spare file may be one that a dialog is showing.
            if std::mem::replace(&mut self.released_at, self.document.revision) != self.document.revision {
                self.release_assets();
            }
        }
    }

    /// Lets go of the files that neither the scene nor its history names.
    fn release_assets(&self) {
        let mut spare = self.library.files();
        let steps = self.document.done.iter().rev().chain(&self.document.undone);
        let (own, steps) = (self.scene().asset_paths(), steps.map(|step| step.asset_paths()));
        let mut named = std::iter::once(&own).chain(steps).flatten();
        while !spare.is_empty()
            && let Some(path) = named.next()
        {
            spare.remove(&self.library.file_of(path));
        }
        self.library.forget(&spare);
    }

    /// Shows a scene as part of the gesture of that name. False, with a notice, if it is not a valid one.
    pub fn show(&mut self, name: &str, scene: Scene) -> bool {
        let result = self.document.change(name, scene);
        self.notice = result.as_ref().err().map(|cause| (NoticeLevel::Error, format!("Not changed: {cause}")));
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
        self.notice = self.document.undo().map(|name| (NoticeLevel::Plain, format!("Undid: {name}")));
        self.sync();
    }

    pub fn redo(&mut self) {
        self.notice = self.document.redo().map(|name| (NoticeLevel::Plain, format!("Redid: {name}")));
        self.sync();
    }

    pub fn select(&mut self, names: impl IntoIterator<Item = String>) {
        self.selection = Selection::of(names);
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

    pub fn active_path(&self) -> Option<ActivePath> {
        ActivePath::of(&self.world, self.sole().filter(|&id| !self.world.nodes[id].locked)?, self.selection.outline)
    }

    pub fn selected_print_place(&self) -> Option<(DVec3, f64)> {
        self.selection.print?.place_on(self.world.trail(self.sole()?)?)
    }

    pub fn begin_anchor_drag(&self) -> Option<AnchorDrag> {
        Some(AnchorDrag::new(self.active_path()?, self.scene().clone(), self.selection.anchors.clone()))
    }

    /// The height of the entered portal's lower edge, where the floor of its contents belongs.
    pub fn sill(&self) -> Option<f64> {
        self.world.space().holders(self.room()).next().map(|holder| holder.window.bounds.min.y)
    }

    /// The room that the viewport shows.
    pub fn room(&self) -> RoomId {
        let portal = self.entered.as_deref().and_then(|name| self.world.portal_index(self.world.id(name)?));
        portal.map_or(0, |portal| self.world.portals[portal].contents)
    }
}
