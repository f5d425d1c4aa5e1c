use std::path::PathBuf;
use std::sync::Arc;

use super::safekeeper::Safekeeper;
use crate::Error;
use crate::editor::actions::Dock;
use crate::editor::dialogs::Dialog;
use crate::editor::flows::Flows;
use crate::editor::inspector::Inspector;
use crate::editor::model::{Document, NoticeLevel, Recording, Recovered, Watcher, Workspace};
use crate::editor::panels::{DockPanels, Tree};
use crate::editor::preview::Preview;
use crate::editor::theme;
use crate::editor::tools::Tools;
use crate::editor::viewport::{self, Graphics, Viewport};
use crate::import::Loading;
use crate::render::{Gpu, Renderer};

pub struct Startup {
    pub document: Document,
    pub recovery_folder: Option<PathBuf>,
    pub has_system_dialogs: bool,
    /// The document comes from a run that lost its GPU.
    pub is_reopened: bool,
    pub on_gpu_loss: Box<dyn Fn(&Document)>,
}

/// What is remembered between runs, besides the sizes that egui keeps.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct Preferences {
    recent: Vec<PathBuf>,
    last_folder: Option<PathBuf>,
    godot: Option<PathBuf>,
    trusted_projects: Vec<PathBuf>,
    dock: Option<Dock>,
    kit: Option<PathBuf>,
    view: viewport::Options,
}

pub struct Editor {
    pub context: egui::Context,
    pub graphics: Graphics,
    pub workspace: Workspace,
    pub viewport: Viewport,
    pub preview: Preview,
    pub tools: Tools,
    pub recording: Recording,
    pub inspector: Inspector,
    pub tree: Tree,
    pub dock: DockPanels,
    pub flows: Flows,
    pub safekeeper: Safekeeper,
    pub watcher: Watcher,
    pub window: Window,
    pub on_gpu_loss: Box<dyn Fn(&Document)>,
}

#[derive(Default)]
pub struct Window {
    pub title: String,
    pub is_closing: bool,
}

fn new_workspace(context: &egui::Context, document: Document) -> Workspace {
    let context = context.clone();
    Workspace::new(document, Loading::Background(Arc::new(move || context.request_repaint())))
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext, startup: Startup) -> Result<Self, Error> {
        let context = creation.egui_ctx.clone();
        theme::apply(&context);
        context.add_plugin(super::typing::TypeAhead::default());
        let egui = creation.wgpu_render_state.clone().ok_or_else(|| Error::new(crate::render::NO_ADAPTER))?;
        let renderer = Renderer::new(Gpu::new(egui.device.clone(), egui.queue.clone(), egui.adapter.get_info()));
        renderer.gpu.check()?;
        let preferences: Preferences =
            creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        let (mut workspace, folder) = (new_workspace(&context, startup.document), startup.recovery_folder.as_deref());
        let mut flows = Flows::new(context.clone(), startup.has_system_dialogs);
        (flows.recent, flows.last_folder, flows.godot) =
            (preferences.recent, preferences.last_folder, preferences.godot);
        flows.trusted_projects = preferences.trusted_projects;
        flows.remember(&workspace.document);
        let mut recovered = folder.and_then(Recovered::find);
        let mut safekeeper = Safekeeper::new(startup.recovery_folder);
        if startup.is_reopened {
            workspace.say(NoticeLevel::Warning, "The GPU was lost, so the window was opened again. All work is kept.");
            if let Some(own) = recovered.take().filter(|recovered| recovered.document.scene() == workspace.scene()) {
                safekeeper.take_over(own);
            }
        }
        flows.dialog = recovered.map(|recovered| Dialog::Recover(Box::new(recovered)));
        let (mut viewport, mut dock) = (Viewport::default(), DockPanels::default());
        (viewport.options, dock.open) = (preferences.view, preferences.dock);
        dock.kit.sources.extend(preferences.kit);
        let ((preview, tools, inspector, tree, window), to_wake) = (Default::default(), context.clone());
        Ok(Self {
            safekeeper,
            on_gpu_loss: startup.on_gpu_loss,
            watcher: Watcher::new(move || to_wake.request_repaint()),
            graphics: Graphics { renderer, egui },
            context,
            workspace,
            viewport,
            preview,
            tools,
            recording: Recording::default(),
            inspector,
            tree,
            dock,
            flows,
            window,
        })
    }

    pub fn store_preferences(&self, storage: &mut dyn eframe::Storage) {
        let (recent, last_folder) = (self.flows.recent.clone(), self.flows.last_folder.clone());
        let preferences = Preferences {
            recent,
            last_folder,
            godot: self.flows.godot.clone(),
            trusted_projects: self.flows.trusted_projects.clone(),
            dock: self.dock.open,
            kit: self.dock.kit.sources.first().cloned(),
            view: self.viewport.options,
        };
        eframe::set_value(storage, eframe::APP_KEY, &preferences);
    }

    pub fn replace_document(&mut self, document: Document) {
        self.flows.remember(&document);
        self.flows.levels = Default::default();
        self.viewport.options.grid |= document.has_only_starter_ground();
        self.workspace = new_workspace(&self.context, document);
        (self.tools, self.recording, self.preview, self.inspector, self.tree, self.dock.snapshots) = Default::default();
        (self.viewport.navigator, self.viewport.is_placed) = Default::default();
        self.safekeeper.discard();
    }

    /// Keeps the work on disk, and hands it on if the GPU is the cause.
    pub fn rescue(&mut self) {
        self.safekeeper.flush(&self.workspace.document);
        if self.graphics.renderer.gpu.is_lost() {
            (self.on_gpu_loss)(&self.workspace.document);
        }
    }

    pub fn close(&mut self) {
        self.window.is_closing = true;
        self.context.send_viewport_cmd(egui::ViewportCommand::Close);
    }
}

/// A panic, which is how the painter meets a device that is lost in mid-frame, passes through here.
impl Drop for Editor {
    fn drop(&mut self) {
        if std::thread::panicking() && !self.window.is_closing {
            self.rescue();
        }
    }
}
