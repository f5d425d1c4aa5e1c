//! One frame of the editor.

use egui::{CentralPanel, Panel, Ui, ViewportCommand};

use super::editor::Editor;
use crate::editor::actions::{Dock, Leave};
use crate::editor::dialogs::Dialog;
use crate::editor::model::{NoticeLevel, Record};
use crate::editor::panels::{DockInputs, menu_bar, status_bar, tool_bar};
use crate::editor::preview::PreviewMode;
use crate::editor::tools::{self, Tool};
use crate::editor::viewport::NavigationMode;

impl Editor {
    /// What happens outside the window: loads, other programs' edits, finished tasks, dropped files, closing.
    fn catch_up(&mut self, context: &egui::Context) {
        let is_loaded = self.workspace.library.files_loading().is_empty();
        self.workspace.sync();
        if !self.viewport.is_placed && is_loaded {
            self.viewport.place(&mut self.workspace);
        }
        self.flows.finish_task(&mut self.workspace);
        self.flows.keep_levels_current(&mut self.workspace);
        if self.flows.dialog.is_none() && !self.tools.is_busy() {
            if self.watcher.take_scene_change() && self.workspace.document.is_changed_on_disk() {
                self.flows.notice_change_on_disk(&mut self.workspace);
            }
            context.input(|input| {
                self.flows.waiting_files.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
            });
            let outcome = self.flows.take_waiting_file(&mut self.workspace);
            self.follow_up(outcome);
        }
        let is_asked_to_close = context.input(|input| input.viewport().close_requested());
        if is_asked_to_close {
            self.stop_recordings();
        }
        if is_asked_to_close && !self.window.is_closing && self.workspace.document.is_modified() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            let outcome = self.flows.leave(&self.workspace, Leave::Quit);
            self.follow_up(outcome);
        }
    }

    fn keep_work_safe(&mut self, context: &egui::Context) {
        if self.viewport.is_placed {
            self.workspace.document.outlook = Some(self.viewport.outlook(&self.workspace));
        }
        if self.graphics.renderer.gpu.is_lost() && !self.window.is_closing {
            self.stop_recordings();
            self.rescue();
            self.close();
        }
        let document = &self.workspace.document;
        if !self.window.is_closing {
            self.safekeeper.tick(context, document);
        }
        let title = format!("{}{} - Stencilfoot", document.title(), if document.is_modified() { "*" } else { "" });
        if title != self.window.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.window.title = title;
        }
        self.watcher.watch(&self.workspace);
    }

    /// What the GPU could not take joins the scene's problems.
    fn report_refusals(&mut self) {
        let Self { graphics, workspace, context, .. } = self;
        for refusal in &graphics.renderer.refusals {
            if !workspace.problems.contains(refusal) {
                workspace.problems.insert(0, refusal.clone());
                workspace.say(NoticeLevel::Error, refusal);
                context.request_repaint();
            }
        }
    }

    /// What the pointer and the keys do now.
    fn hint(&self) -> String {
        match self.viewport.navigator.mode {
            _ if self.flows.dialog.as_ref().is_some_and(Dialog::is_with_system) => {
                "A file dialog is open. Esc: cancel.".to_owned()
            }
            _ if self.preview.mode == PreviewMode::Through => {
                "Looking through the camera. Space: play or pause. Esc: back to the editor's view.".to_owned()
            }
            NavigationMode::Walk => {
                let rail =
                    if self.recording.is_on(Record::Rail) { "Recording. R: keep the rail" } else { "R: record a rail" };
                let trail = if self.recording.is_on(Record::Trail) { "end the trail" } else { "leave a trail" };
                format!("Walk: WASD to move, drag to look, Shift to run. {rail}. T: {trail}. Esc: stop.")
            }
            NavigationMode::Fly if self.tools.tool() == Tool::Move => {
                "Fly: WASD, Q and E to move, right drag to look, Shift for speed. Esc: stop.".to_owned()
            }
            _ => self.tools.hint(&self.workspace),
        }
    }

    /// What one panel asks for is done before the next is drawn, so that none edits a scene that is out of date.
    fn show_panels(&mut self, ui: &mut Ui) {
        let menus =
            Panel::top("menus").show(ui, |ui| menu_bar(ui, &self.workspace, &self.flows.recent, self.viewport.options));
        self.fulfil(menus.inner);
        let status = Panel::bottom("status").show(ui, |ui| {
            status_bar::show(
                ui,
                &self.workspace,
                self.flows.task.as_ref(),
                self.flows.levels.job.as_ref(),
                self.safekeeper.failure.as_ref(),
                &self.hint(),
            )
        });
        self.fulfil(status.inner);
        let tree = Panel::left("tree")
            .default_size(210.0)
            .size_range(150.0..=480.0)
            .show(ui, |ui| self.tree.show(ui, &self.workspace, self.tools.picking_for(), &self.viewport.sight));
        self.fulfil(tree.inner);
        let inspector = Panel::right("inspector").default_size(312.0).size_range(290.0..=520.0).show(ui, |ui| {
            let (picking_for, mapped) = (self.tools.picking_for(), self.preview.mapped.as_ref());
            let mut requests = self.dock.pop.show(ui, &self.preview.pops);
            let of_inspector = self.inspector.show(
                ui,
                &self.workspace,
                &self.viewport.sight,
                picking_for,
                mapped,
                &self.graphics.renderer.gpu,
            );
            requests.0.splice(..0, of_inspector.0);
            requests
        });
        self.fulfil(inspector.inner);
        self.viewport.lit.clone_from(&self.inspector.lit);
        let tools = Panel::top("tools").show(ui, |ui| {
            tool_bar::show(
                ui,
                &self.workspace,
                self.tools.tool(),
                &self.tools.settings,
                self.viewport.navigator.mode,
                &self.recording,
            )
        });
        self.fulfil(tools.inner);
        let inputs = DockInputs {
            workspace: &self.workspace,
            preview: &self.preview,
            viewpoint: self.viewport.projection.map(|projection| projection.viewpoint),
            prefab: &self.tools.settings.prefab,
            piece: self.tools.settings.piece.as_ref().filter(|_| self.tools.tool() == Tool::Place),
        };
        let dock = self.dock.show(ui, &inputs, &mut self.graphics.renderer);
        self.fulfil(dock);
    }

    /// The tool gets the pointer after the camera has moved, and before the picture is drawn.
    fn show_viewport(&mut self, ui: &mut Ui) {
        let Self { workspace, viewport, preview, tools, recording, graphics, .. } = self;
        let Some(frame) = viewport.begin(ui, workspace, preview, tools.picking_for().is_some()) else { return };
        if let Some(stride) = frame.stride {
            let trail = tools.settings.new_trail(&workspace.world);
            recording.follow(stride, workspace, &trail);
            if recording.is_any_on() {
                // A rest is timed by its frames.
                ui.ctx().request_repaint();
            }
        }
        if frame.is_editing {
            let modifiers = ui.input(|input| input.modifiers);
            let snapping = tools.settings.snapping_with(modifiers);
            let (unseen, skips_back_faces) = (viewport.unseen(&frame), viewport.options.skips_back_faces);
            let mut context = tools::Context {
                workspace,
                projection: frame.projection,
                unseen,
                skips_back_faces,
                modifiers,
                snapping,
            };
            tools.handle(ui, &frame.response, &mut context);
        }
        if viewport.draw(ui, &frame, workspace, preview, graphics, tools.tool() != Tool::Path) {
            tools.paint(ui, &frame.projection, workspace);
        }
        viewport.finish(ui, &frame, workspace, preview, graphics);
    }
}

impl eframe::App for Editor {
    /// This also runs while the window is hidden.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.catch_up(context);
        self.keep_work_safe(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        let before = (self.workspace.document.revision, self.workspace.selection.clone());
        let (keys, keys_in_field) = (self.read_keys(context), self.read_keys_in_field(context));
        self.fulfil(keys);
        self.preview.update(
            context,
            &mut self.workspace,
            &self.graphics.renderer.gpu,
            self.dock.open == Some(Dock::Timeline),
        );
        self.show_panels(ui);
        self.fulfil(keys_in_field);
        CentralPanel::default().frame(egui::Frame::NONE).show(ui, |ui| self.show_viewport(ui));
        let outcome = self.flows.show_dialog(&mut self.workspace);
        self.follow_up(outcome);

        if self.viewport.navigator.mode != NavigationMode::Walk {
            self.stop_recordings();
        }
        // A drag of a field is one step, which ends with the button.
        if !self.tools.is_busy()
            && !self.recording.is_on(Record::Trail)
            && !context.input(|input| input.pointer.any_down())
        {
            self.workspace.commit();
        }
        if before.0 != self.workspace.document.revision || before.1 != self.workspace.selection {
            context.request_repaint();
        }
        self.report_refusals();
        self.keep_work_safe(context);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.store_preferences(storage);
    }
}
