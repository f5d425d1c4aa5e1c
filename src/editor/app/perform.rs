//! Carries out what menus, keys, panels and dialogs ask for.

use glam::DVec3;

use super::editor::Editor;
use crate::editor::actions::{Action, Dock, Request, Requests, Tab};
use crate::editor::dialogs::{Dialog, Import};
use crate::editor::flows::Outcome;
use crate::editor::model::kit::KitPiece;
use crate::editor::model::{NoticeLevel, Record, Workspace, edits};
use crate::editor::pop_watch::PopCommand;
use crate::editor::preview::PreviewMode;
use crate::editor::tools::Tool;
use crate::editor::viewport::NavigationMode;
use crate::geometry::Bounds;
use crate::geometry::cast::Hit;
use crate::scene::{Culprit, Hole, Kind, Object, Prefab, PrefabShape, Shape};

impl Editor {
    pub fn fulfil(&mut self, requests: Requests) {
        for request in requests.0 {
            match request {
                Request::Action(action) => self.perform(action),
                Request::Edit(edit) => edit(&mut self.workspace),
            }
            self.context.request_repaint();
        }
    }

    pub fn perform(&mut self, action: Action) {
        // A walk that is still being recorded is unsaved work too.
        if action.is_about_files() || matches!(action, Action::Undo | Action::Redo) {
            self.stop_recordings();
        }
        let Self { context, workspace, tools, viewport, preview, flows, .. } = self;
        if tools.is_busy() && action != Action::Escape {
            return;
        }
        let camera = workspace.active().filter(|&id| matches!(workspace.world.nodes[id].node.kind, Kind::Camera(_)));
        let view = viewport.navigator.viewpoint(&workspace.world, workspace.room());
        match action {
            Action::Leave(leave) => {
                let outcome = flows.leave(workspace, leave);
                self.follow_up(outcome);
            }
            Action::Save => {
                let outcome = flows.save(workspace, None);
                self.follow_up(outcome);
            }
            Action::ChooseFile(purpose) => flows.prompt(workspace, purpose, None),
            Action::Export => flows.ask_about_export(workspace),
            Action::ExportAgain => flows.export_again(workspace),
            Action::PlayInGodot => flows.play(workspace, view.world_from_view()),
            Action::Help => flows.dialog = Some(Dialog::Help),
            Action::CancelTask => flows.task = None,
            Action::RefreshLevels => flows.refresh_levels(workspace),
            Action::CancelRefresh => flows.levels.job = None,
            Action::Undo => workspace.undo(),
            Action::Redo => workspace.redo(),
            Action::Copy | Action::Cut => {
                if let Some(text) = edits::copy(workspace) {
                    context.copy_text(text);
                }
                if action == Action::Cut {
                    workspace.select(workspace.selection.nodes.clone());
                    edits::delete(workspace);
                }
            }
            Action::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Action::Duplicate => edits::duplicate(workspace),
            Action::Delete => edits::delete(workspace),
            Action::Group => edits::group(workspace),
            Action::SelectAll => {
                match workspace.active_path().filter(|path| workspace.selection.anchors.len() < path.anchors.len()) {
                    Some(path) => workspace.selection.anchors = (0..path.anchors.len()).collect(),
                    None => {
                        let parent = workspace.entered.as_deref().and_then(|name| workspace.world.id(name));
                        let here =
                            workspace.world.nodes.iter().filter(|placed| placed.parent == parent && !placed.locked);
                        workspace.select(here.map(|placed| placed.node.name.clone()).collect::<Vec<_>>());
                    }
                }
            }
            Action::Rename => self.tree.begin_rename(workspace),
            Action::ToggleVisible => edits::toggle_flag(workspace, "Hide or show", |node| &mut node.visible),
            Action::ToggleLocked => edits::toggle_flag(workspace, "Lock or unlock", |node| &mut node.locked),
            Action::DropToGround => edits::drop_to_ground(workspace),
            Action::Arrange(axis, arrangement) => {
                let own = workspace.active().map(|id| workspace.world.nodes[id].world_from_node.matrix3.col(axis));
                let own = own.filter(|_| tools.settings.is_local).and_then(DVec3::try_normalize);
                edits::arrange(workspace, own.unwrap_or(DVec3::AXES[axis]), arrangement);
            }
            Action::ReversePath => edits::reverse_path(workspace),
            Action::ToggleClosed => edits::toggle_closed(workspace),
            Action::Add(primitive) => {
                edits::add_primitive(workspace, primitive, viewport.focus(workspace));
                tools.use_tool(Tool::Move);
            }
            Action::AddCamera => edits::add_camera(workspace, &view),
            Action::AddRail => {
                let camera = crate::scene::Camera { look_ahead: true, ..crate::scene::Camera::new() };
                edits::add(
                    workspace,
                    crate::scene::Node::with("rail", Kind::Camera(camera)).at(viewport.focus(workspace)),
                );
                tools.use_tool(Tool::Path);
                (preview.camera, self.dock.open) = (workspace.selection.nodes.last().cloned(), Some(Dock::Timeline));
            }
            Action::UseTool(tool) => {
                tools.use_tool(tool);
                workspace.notice = None;
                if viewport.navigator.mode == NavigationMode::Walk {
                    viewport.navigator.mode = NavigationMode::Fly;
                }
                preview.step_out();
            }
            Action::DrawPath(maker) => {
                tools.settings.maker = maker;
                workspace.select(None);
                self.perform(Action::UseTool(Tool::Path));
            }
            Action::Escape if tools.escape(workspace) => {}
            Action::Escape if viewport.navigator.mode != NavigationMode::Orbit => {
                viewport.navigator.mode = NavigationMode::Orbit
            }
            Action::Escape if preview.pops.opened.is_some() => preview.pops.apply(PopCommand::Open(None)),
            Action::Escape if preview.mode != PreviewMode::Off => preview.mode = PreviewMode::Off,
            Action::Escape if !workspace.selection.anchors.is_empty() || workspace.selection.print.is_some() => {
                workspace.select(workspace.selection.nodes.clone())
            }
            Action::Escape if workspace.active().is_some() => workspace.select(None),
            Action::Escape => self.perform(Action::Enter(None)),
            Action::FrameSelection | Action::FrameAll => {
                viewport.navigator.frame(framed(workspace, action == Action::FrameAll));
                preview.step_out();
            }
            Action::ViewFrom(side) => {
                viewport.navigator.view_from(side);
                preview.step_out();
            }
            Action::ToggleOrthographic => viewport.navigator.is_orthographic ^= true,
            Action::ToggleNavigation(mode) => {
                let mode = if viewport.navigator.mode == mode { NavigationMode::Orbit } else { mode };
                viewport.navigator.set_mode(mode, &workspace.world, workspace.room());
                preview.mode = PreviewMode::Off;
                if mode == NavigationMode::Walk {
                    tools.use_tool(Tool::Move);
                }
            }
            Action::ToggleRecording(record) if self.recording.is_on(record) => self.stop_recording(record),
            Action::ToggleRecording(record) => {
                if viewport.navigator.mode != NavigationMode::Walk {
                    self.perform(Action::ToggleNavigation(NavigationMode::Walk));
                }
                self.recording.start(record);
            }
            Action::ToggleGrid => viewport.options.grid ^= true,
            Action::LookThrough => {
                preview.camera = camera.map(|id| workspace.world.name(id).to_owned()).or(preview.camera.take());
                (preview.mode, workspace.entered) =
                    (if preview.mode == PreviewMode::Through { PreviewMode::Off } else { PreviewMode::Through }, None);
            }
            Action::MoveCameraToView => {
                if let Some(id) = camera {
                    edits::move_camera_to(workspace, id, &view);
                }
            }
            Action::TogglePlaying => {
                preview.toggle_playing();
                self.dock.open = Some(Dock::Timeline);
            }
            Action::Enter(portal) => {
                let left = std::mem::replace(&mut workspace.entered, portal);
                workspace.select(left.filter(|_| workspace.entered.is_none()));
                if let Some(index) = workspace
                    .entered
                    .as_deref()
                    .and_then(|name| workspace.world.portal_index(workspace.world.id(name)?))
                {
                    viewport.options.grid |=
                        workspace.world.rooms[workspace.world.portals[index].contents].owners.is_empty();
                }
            }
            Action::PickHidden(portal) => tools.pick_for(portal),
            Action::SetToolSettings(settings) => tools.settings = *settings,
            Action::UsePrefab(name) => {
                (self.inspector.prefab, tools.settings.maker) = (Some(name.clone()), None);
                tools.settings.prefab = name;
            }
            Action::UsePiece(piece) => {
                // Kits are made for a grid, so the first piece turns snapping on.
                let last = tools.settings.piece.take();
                tools.settings.snaps |= last.is_none();
                tools.settings.piece = Some(KitPiece { turn: last.map_or(0.0, |last| last.turn), ..*piece });
                self.perform(Action::UseTool(Tool::Place));
            }
            Action::TurnPiece(degrees) => {
                if let Some(piece) = &mut tools.settings.piece {
                    piece.turn = (piece.turn + degrees).rem_euclid(360.0);
                }
            }
            Action::SetViewOptions(options) => viewport.options = options,
            Action::Preview(command) => preview.apply(command),
            Action::ApplyLook { name, style, nodes } => {
                let applied = edits::apply_style(workspace, name, &style, &nodes);
                self.perform(Action::Inspect(Tab::Style, applied));
            }
            Action::ToggleDock(dock) => self.dock.open = Some(dock).filter(|_| self.dock.open != Some(dock)),
            Action::ToggleCoverage(mapped) => {
                preview.mapped = Some(mapped).filter(|mapped| preview.mapped.as_ref() != Some(mapped))
            }
            Action::DrawPrefab => {
                if let Some(name) =
                    edits::add_prefab(workspace, "foot", Prefab::new(PrefabShape::Drawn { paths: Vec::new() }))
                {
                    self.perform(Action::DrawOutline(name, 0));
                }
            }
            Action::DrawOutline(prefab, outline) => self.draw_outline(prefab, outline),
            Action::Inspect(tab, name) => {
                match tab {
                    Tab::Style => self.inspector.style = name,
                    Tab::Prefab => self.inspector.prefab = name,
                    Tab::Medium => self.inspector.medium = name,
                    Tab::Node | Tab::Scene => {}
                }
                self.inspector.tab = tab;
            }
            Action::ShowDock(dock) => self.dock.open = Some(dock),
            Action::GoTo(Culprit::Node(name)) => {
                workspace.entered =
                    workspace.world.id(&name).and_then(|id| workspace.world.holder_of(id)).map(str::to_owned);
                workspace.select([name]);
                self.perform(Action::FrameSelection);
            }
            Action::GoTo(Culprit::Style(name)) => self.perform(Action::Inspect(Tab::Style, Some(name))),
            Action::GoTo(Culprit::Prefab(name)) => self.perform(Action::Inspect(Tab::Prefab, Some(name))),
            Action::GoTo(Culprit::Medium(name)) => self.perform(Action::Inspect(Tab::Medium, Some(name))),
            Action::GoTo(Culprit::Scene) => self.inspector.tab = Tab::Scene,
        }
    }

    fn stop_recording(&mut self, record: Record) {
        if let Some(camera) = self.recording.stop(record, &mut self.workspace) {
            (self.preview.camera, self.dock.open) = (Some(camera), Some(Dock::Timeline));
        }
    }

    pub fn stop_recordings(&mut self) {
        self.stop_recording(Record::Trail);
        self.stop_recording(Record::Rail);
    }

    pub fn follow_up(&mut self, outcome: Option<Outcome>) {
        match outcome {
            None => {}
            Some(Outcome::Open(document)) => self.replace_document(*document),
            Some(Outcome::Recover(recovered)) => {
                let is_overtaken = recovered.is_overtaken();
                self.replace_document(recovered.document.clone());
                self.safekeeper.take_over(*recovered);
                if is_overtaken {
                    self.flows.keep_both(&mut self.workspace);
                }
            }
            Some(Outcome::Import(path, import)) => self.import(&path, *import),
            Some(Outcome::Kit(source)) => {
                self.dock.kit.open(source);
                self.dock.open = Some(Dock::Kit);
            }
            Some(Outcome::Quit) => {
                self.safekeeper.discard();
                self.close();
            }
        }
    }

    fn import(&mut self, path: &str, import: Import) {
        let workspace = &mut self.workspace;
        match import {
            Import::Model { model, is_ground, is_split, is_reference, scale, pivot } => {
                let position = pivot.map(|pivot| self.viewport.focus(workspace) - pivot * scale);
                let shape = Shape::Mesh { file: path.to_owned(), part: None };
                let whole = Object { ground: is_ground, reference: is_reference, ..Object::new(shape) };
                edits::import_model(workspace, path, &model, whole, is_split, scale, position);
                if position.is_none() {
                    self.look_at_import();
                }
            }
            Import::Level { model, choice } => {
                edits::import_level(workspace, path, &model, choice);
                self.look_at_import();
            }
            Import::Heightmap { size, height } => {
                edits::import_heightmap(workspace, path, size, height);
                self.look_at_import();
            }
            Import::Trails { drawing, width } => {
                let (centre, settings) =
                    (self.viewport.focus(workspace), self.tools.settings.new_trail(&workspace.world));
                edits::import_trails(workspace, path, &drawing, width, centre, &settings);
            }
            Import::Prefab(prefab) => {
                if let Some(name) = edits::add_prefab(workspace, path, prefab) {
                    self.perform(Action::UsePrefab(name.clone()));
                    self.dock.open = Some(Dock::Prefabs);
                    self.perform(Action::Inspect(Tab::Prefab, Some(name)));
                }
            }
        }
    }

    fn look_at_import(&mut self) {
        let Some(id) = self.workspace.active() else { return };
        self.viewport.navigator.frame(self.workspace.world.built_family_bounds(id));
        self.preview.step_out();
        let view = self.viewport.navigator.viewpoint(&self.workspace.world, self.workspace.room());
        edits::move_starter_camera(&mut self.workspace, &view);
    }

    /// An outline is drawn from above, on a hole that shows the result as it grows.
    fn draw_outline(&mut self, prefab: String, outline: usize) {
        let Self { workspace, viewport, tools, .. } = self;
        match workspace
            .world
            .holes
            .iter()
            .find(|hole| hole.cutter.name == prefab && workspace.world.nodes[hole.node].room == workspace.room())
        {
            Some(hole) => workspace.select([workspace.world.name(hole.node).to_owned()]),
            None => {
                let place =
                    Hit { along: 0.0, point: viewport.focus(workspace), normal: DVec3::Y, is_front: true, surface: 0 };
                edits::add(workspace, edits::hole_on(&place, DVec3::NEG_Z, Hole::new(prefab.clone())));
            }
        }
        if let Some(placed) = workspace.active().map(|id| &workspace.world.nodes[id]) {
            viewport.navigator.view_from(DVec3::Y);
            viewport.navigator.frame(Bounds::around([placed.world_from_node.translation]).union(placed.bounds));
        }
        (workspace.selection.outline, tools.settings.prefab) = (outline, prefab);
        tools.use_tool(Tool::Path);
        workspace.say(
            NoticeLevel::Plain,
            "Click around the outline of a right foot, with its toes up. Press Enter when it is done.",
        );
    }
}

fn framed(workspace: &Workspace, is_all: bool) -> Bounds {
    let world = &workspace.world;
    let around = |id: usize| {
        Some(world.built_family_bounds(id))
            .filter(|bounds| !bounds.is_empty())
            .unwrap_or(Bounds::around([world.nodes[id].world_from_node.translation]).grown(1.0))
    };
    match (workspace.active_path(), workspace.selected_print_place()) {
        _ if is_all || workspace.active().is_none() => world.built_room_bounds(workspace.room()),
        (_, Some((place, length))) => Bounds::around([place]).grown(length),
        (Some(path), _) if !workspace.selection.anchors.is_empty() => {
            Bounds::around(workspace.selection.anchors.iter().map(|&index| path.point(index))).grown(1.0)
        }
        (Some(path), _) if path.anchors.len() > 1 => {
            Bounds::around((0..path.anchors.len()).map(|index| path.point(index)))
        }
        _ => workspace.selected_roots().into_iter().map(around).collect(),
    }
}
