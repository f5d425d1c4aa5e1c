//! A picture that is drawn when something changes, refined while nothing does, and then left alone.

use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Rect, TextureId, pos2};
use glam::{UVec2, Vec2};

use crate::Error;
use crate::geometry::Revision;
use crate::render::{Canvas, HoleMode, Overlay, Pass, Renderer, Shot};
use crate::scene::limits;
use crate::world::{Viewpoint, World};

/// A frame should take no longer than this while things move.
const BUDGET_SECONDS: f64 = 0.05;
/// On a slow adapter, how long things must rest before the full picture is drawn, and with how many samples.
const REST_SECONDS: f64 = 0.25;
const SLOW_SAMPLES: u32 = 5;

pub struct Graphics {
    pub renderer: Renderer,
    pub egui: RenderState,
}

#[derive(Clone, PartialEq)]
pub struct Request {
    pub viewpoint: Viewpoint,
    /// Of what each portal hides; none where their rule is not applied.
    pub opacities: Vec<f64>,
    pub pass: Pass,
    pub holes: HoleMode,
    pub overlay: Overlay,
}

#[derive(Default)]
pub struct LivePicture {
    pub canvas: Canvas,
    texture: Option<(TextureId, wgpu::TextureView)>,
    shown: Option<(Revision, UVec2, Request)>,
    changed_at: f64,
    /// At full size. 0 while the picture is a small one.
    samples: u32,
    /// The pixels of the screen, each way, to one of a moving picture, less one.
    coarseness: u32,
    pub last_frame_ms: f64,
    pub frames_drawn: u64,
    /// Why the picture is an old one. The next change tries again.
    pub failure: Option<Error>,
}

impl LivePicture {
    pub fn is_slow(&self) -> bool {
        self.coarseness > 0
    }

    pub fn show(&mut self, ui: &egui::Ui, rect: Rect, graphics: &mut Graphics, world: &World, request: Request) {
        let size = (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point())
            .round()
            .as_uvec2()
            .min(UVec2::splat(limits::PICTURE_SIDE));
        if size.min_element() < 2 {
            return;
        }
        let (now, is_busy) = ui.input(|input| (input.time, input.pointer.any_down() || !input.events.is_empty()));
        let key = (world.revision, size, request);
        let has_changed = self.shown.as_ref() != Some(&key);
        let wanted = if key.2.pass != Pass::Color {
            1
        } else if self.is_slow() {
            SLOW_SAMPLES
        } else {
            crate::render::SAMPLES
        };
        if has_changed {
            (self.samples, self.changed_at) = (0, now);
        }
        let is_waiting = self.is_slow() && (is_busy || now < self.changed_at + REST_SECONDS);
        if has_changed || (self.samples < wanted && !is_waiting) {
            let divisor = if has_changed { self.coarseness + 1 } else { 1 };
            let Request { viewpoint, opacities, pass, holes, overlay } = key.2.clone();
            let scale = f64::from(ui.pixels_per_point()) / f64::from(divisor);
            let shot = Shot {
                scale,
                pass,
                holes,
                overlay,
                ..Shot::hiding(world, viewpoint, (size / divisor).max(UVec2::ONE), &opacities)
            };
            self.draw(graphics, &shot, has_changed);
            self.samples = if self.failure.is_some() { wanted } else { self.samples + u32::from(divisor == 1) };
        }
        self.shown = Some(key);
        if self.samples < wanted {
            ui.ctx().request_repaint_after_secs(if is_waiting { REST_SECONDS as f32 } else { 0.0 });
        }
        if let Some((texture, _)) = self.texture {
            ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }

    fn draw(&mut self, graphics: &mut Graphics, shot: &Shot, is_moving: bool) {
        let start = Instant::now();
        match self.samples {
            0 => graphics.renderer.redraw(&mut self.canvas, shot),
            sample => graphics.renderer.draw(&mut self.canvas, shot, sample),
        }
        self.failure = graphics.renderer.gpu.wait().err();
        if self.failure.is_some() {
            // Either may now hold something that could not be made. The application sees a lost device by itself.
            if !graphics.renderer.gpu.is_lost() {
                (graphics.renderer, self.canvas) = (Renderer::new(graphics.renderer.gpu.clone()), Canvas::default());
            }
            return;
        }
        let seconds = start.elapsed().as_secs_f64();
        let was_slow_too = std::mem::replace(&mut self.last_frame_ms, seconds * 1e3) > BUDGET_SECONDS * 1e3;
        self.frames_drawn += 1;
        // One slow frame may be an upload. Two say that the adapter is slow.
        if seconds > BUDGET_SECONDS && was_slow_too && (is_moving || !self.is_slow()) {
            self.coarseness = (self.coarseness + 1).min(2);
        } else if seconds < BUDGET_SECONDS / 4.0 {
            self.coarseness = self.coarseness.saturating_sub(1);
        }
        if let Some(view) =
            self.canvas.display().filter(|view| self.texture.as_ref().is_none_or(|(_, known)| known != *view))
        {
            let mut painter = graphics.egui.renderer.write();
            if let Some((old, _)) = self.texture.take() {
                painter.free_texture(&old);
            }
            self.texture = Some((
                painter.register_native_texture(&graphics.egui.device, view, wgpu::FilterMode::Linear),
                view.clone(),
            ));
        }
    }
}
