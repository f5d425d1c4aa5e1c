//! Sessions with the whole editor, through its widgets and its viewport.

mod building;
mod caches;
mod editing;
mod exports;
mod files;
mod kills;
mod kit;
#[cfg(unix)]
mod levels;
mod paths;
mod portals;
mod random;
mod soft;
mod walks;

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use glam::DVec3;

use super::app::{Editor, Startup};
use super::model::{Document, Workspace};
use crate::scene::{Kind, Scene, Trail};

struct Session {
    harness: Harness<'static, Editor>,
}

impl Session {
    fn new(document: Document) -> Self {
        Self::keeping_work_in(document, None)
    }

    fn keeping_work_in(document: Document, folder: Option<&Path>) -> Self {
        let recovery_folder = folder.map(Path::to_owned);
        let startup = Startup {
            document,
            recovery_folder,
            has_system_dialogs: false,
            is_reopened: false,
            on_gpu_loss: Box::new(|_| ()),
        };
        // Few pixels to a point keep software Vulkan quick.
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_pixels_per_point(0.25)
            .with_step_dt(0.05)
            .wgpu_setup(super::wgpu_setup())
            .build_eframe(|creation| Editor::new(creation, startup).unwrap());
        harness.ctx.all_styles_mut(|style| style.scroll_animation = egui::style::ScrollAnimation::none());
        let mut session = Self { harness };
        session.settle();
        session
    }

    /// A new scene, with further nodes.
    fn with_nodes(nodes: &str) -> Self {
        let camera = r#"(name: "main", position: (0, 7, 9), kind: Camera(look_at: (0, 0, 0)))"#;
        Self::new(Document::example(&format!("(version: 1, nodes: [{}, {camera}, {nodes}])", crate::testing::FLOOR)))
    }

    /// The editor's own text must have every glyph. A user's gets the rest from the system's fonts, which tests lack.
    fn with_foreign_text(self) -> Self {
        self.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
        self
    }

    fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    fn workspace(&self) -> &Workspace {
        &self.harness.state().workspace
    }

    fn scene(&self) -> Scene {
        self.workspace().scene().clone()
    }

    fn trail(&self) -> Trail {
        self.workspace().world.trails[0].inputs.trail.clone()
    }

    fn kind(&self, name: &str) -> Kind {
        self.workspace().scene().node(name).unwrap_or_else(|| panic!("no node {name}")).kind.clone()
    }

    fn position(&self, name: &str) -> DVec3 {
        self.workspace().world.placed(name).unwrap().world_from_node.translation
    }

    fn steps(&self) -> Vec<&str> {
        self.workspace().document.done.iter().map(|step| step.name.as_str()).collect()
    }

    /// Other threads get three minutes, which only a failure uses up.
    fn wait_until(&mut self, is_done: impl Fn(&Editor) -> bool) {
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(180);
        while !is_done(self.harness.state()) {
            assert!(std::time::Instant::now() < deadline, "it never happened");
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until(|editor| {
            let is_loading = !editor.workspace.library.files_loading().is_empty();
            !is_loading
                && editor.flows.task.is_none()
                && editor.dock.snapshots.job.is_none()
                && !editor.preview.is_working()
                && editor.dock.kit.job.is_none()
        });
        let editor = self.editor();
        assert!(
            editor.viewport.picture.failure.is_none() || editor.window.is_closing,
            "{:?}",
            editor.viewport.picture.failure
        );
    }

    /// The last is the one on top.
    fn widget<'a>(&'a self, label: &'a str) -> Node<'a> {
        let is_control = |node: &Node| node.accesskit_node().role() != Role::Label;
        let mut found = self.harness.query_all(by().label(label)).filter(is_control);
        found.next_back().unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
    }

    fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    fn press(&mut self, label: &str) {
        self.widget(label).scroll_to_me();
        self.harness.run_steps(4);
        self.click_at(self.widget(label).rect().center(), Modifiers::NONE);
        self.settle();
    }

    fn menu(&mut self, menu: &str, item: &str) {
        self.press(menu);
        let is_item = |node: &Node| node.accesskit_node().label().is_some_and(|label| label.starts_with(item));
        let place = self.harness.query_all_by_role(Role::Button).rfind(is_item).expect(item).rect().center();
        self.click_at(place, Modifiers::NONE);
        self.settle();
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of the field that has the focus.
    fn enter(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn fill(&mut self, label: &str, text: &str) {
        self.press(label);
        self.enter(text);
    }

    fn on_screen(&self, point: impl Into<DVec3>) -> Pos2 {
        self.harness.state().viewport.projection.unwrap().project(point.into()).unwrap()
    }

    fn button(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.hover_at(pos);
        self.harness.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
        self.harness.step();
    }

    fn release(&mut self, at: Pos2, modifiers: Modifiers) {
        self.button(at, false, modifiers);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        // Long enough that the next click is not a double one.
        self.harness.run_steps(7);
    }

    fn click_at(&mut self, at: Pos2, modifiers: Modifiers) {
        self.button(at, true, modifiers);
        self.release(at, modifiers);
    }

    fn click(&mut self, point: impl Into<DVec3>) {
        self.click_at(self.on_screen(point), Modifiers::NONE);
    }

    /// Leaves the button down.
    fn pull(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        self.button(from, true, modifiers);
        for third in 1..=3_u8 {
            self.harness.hover_at(from.lerp(to, f32::from(third) / 3.0));
        }
        self.harness.step();
    }

    fn drag_between(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        self.pull(from, to, modifiers);
        self.release(to, modifiers);
    }

    fn drag(&mut self, from: impl Into<DVec3>, to: impl Into<DVec3>) {
        self.drag_between(self.on_screen(from), self.on_screen(to), Modifiers::NONE);
    }

    fn draw_trail(&mut self, points: &[[f64; 3]]) {
        self.key(Modifiers::NONE, Key::T);
        for &point in points.iter() {
            self.click(point);
        }
    }

    fn save_as(&mut self, file: &Path) {
        self.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.enter(file.to_str().unwrap());
    }
}

#[track_caller]
fn assert_near(seen: DVec3, expected: [f64; 3]) {
    assert!(seen.distance(expected.into()) < 0.02, "{seen} is not {expected:?}");
}
