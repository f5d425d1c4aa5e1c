//! The editor's own camera.

use std::f64::consts::FRAC_PI_2;

use egui::{Key, PointerButton};
use glam::{DQuat, DVec2, DVec3, EulerRot};

use super::projection::Projection;
use crate::editor::model::Stride;
use crate::geometry::Bounds;
use crate::world::{EYE_HEIGHT, Lens, RoomId, Viewpoint, WALKING_SPEED, Walker, World};

const RADIANS_PER_POINT: f64 = 0.006;
const POINTS_PER_LINE: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NavigationMode {
    /// WASD flies only while the right button is held.
    Orbit,
    Fly,
    Walk,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Navigator {
    pub position: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    /// To the point that it orbits.
    pub distance: f64,
    pub fov: f64,
    pub is_orthographic: bool,
    pub mode: NavigationMode,
    /// It counts only in [`NavigationMode::Walk`].
    pub walker: Walker,
}

impl Default for Navigator {
    fn default() -> Self {
        Self {
            position: DVec3::new(3.0, 4.0, 7.0),
            yaw: 0.4,
            pitch: -0.5,
            distance: 8.6,
            fov: 50.0,
            is_orthographic: false,
            mode: NavigationMode::Orbit,
            walker: Walker::new(DVec3::ZERO, 0),
        }
    }
}

fn direction(delta: egui::Vec2) -> DVec2 {
    DVec2::new(delta.x.into(), delta.y.into())
}

impl Navigator {
    fn orientation(&self) -> DQuat {
        DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn forward(&self) -> DVec3 {
        self.orientation() * DVec3::NEG_Z
    }

    pub fn pivot(&self) -> DVec3 {
        self.position + self.forward() * self.distance
    }

    fn half_height(&self) -> f64 {
        Lens::Perspective { fov: self.fov }.half_height(self.distance)
    }

    pub fn viewpoint(&self, world: &World, room: RoomId) -> Viewpoint {
        let perspective = Viewpoint {
            position: self.position,
            orientation: self.orientation(),
            lens: Lens::Perspective { fov: self.fov },
            near: (self.distance / 20.0).min(0.05),
            room,
        };
        if !self.is_orthographic {
            return perspective;
        }
        // Zooming in does not cut into the level: the eye stays outside it.
        let bounds = world.rooms[room].solids.bounds;
        let behind = bounds.corners().iter().map(|&corner| -perspective.depth_of(corner)).fold(0.0, f64::max);
        let position = self.position - self.forward() * if bounds.is_empty() { 0.0 } else { behind + 1.0 };
        Viewpoint { position, lens: Lens::Orthographic { height: 2.0 * self.half_height() }, ..perspective }
    }

    pub fn take_viewpoint(&mut self, viewpoint: &Viewpoint, world: &World) {
        (self.yaw, self.pitch, _) = viewpoint.orientation.to_euler(EulerRot::YXZ);
        let ahead = world.rooms[viewpoint.room].solids.cast(viewpoint.position, viewpoint.forward(), 200.0, |_| true);
        (self.position, self.distance) = (viewpoint.position, ahead.map_or(8.0, |(_, hit)| hit.along.max(0.5)));
        self.is_orthographic = viewpoint.lens.is_orthographic();
        match viewpoint.lens {
            Lens::Perspective { fov } => self.fov = fov,
            Lens::Orthographic { height } => self.dolly(height / 2.0 / self.half_height(), self.pivot()),
        }
    }

    pub fn frame(&mut self, bounds: Bounds) {
        if !bounds.is_empty() {
            self.distance = bounds.radius().max(0.25) / (self.fov.to_radians() / 2.0).sin();
            (self.position, self.mode) = (bounds.centre() - self.forward() * self.distance, NavigationMode::Orbit);
        }
    }

    /// An orthographic view from along an axis.
    pub fn view_from(&mut self, side: DVec3) {
        let pivot = self.pivot();
        (self.yaw, self.pitch) = (if side.y == 0.0 { side.x.atan2(side.z) } else { 0.0 }, -side.y * FRAC_PI_2);
        (self.position, self.is_orthographic, self.mode) =
            (pivot - self.forward() * self.distance, true, NavigationMode::Orbit);
    }

    pub fn set_mode(&mut self, mode: NavigationMode, world: &World, room: RoomId) {
        let pivot = self.pivot();
        (self.mode, self.is_orthographic) = (mode, self.is_orthographic && mode == NavigationMode::Orbit);
        if mode == NavigationMode::Walk {
            // From high up, a walk starts at the place in view.
            let solids = &world.rooms[room].solids;
            let floor = solids.cast_down(self.position, 3.0 * EYE_HEIGHT).or_else(|| {
                let (_, hit) = solids.cast(self.position, self.forward(), 1e7, |_| true)?;
                let before_wall = hit.point + hit.normal.with_y(0.0) * 3.0 + DVec3::Y * 0.1;
                solids.cast_down(before_wall, 1e7).filter(|_| hit.normal.y < 0.7).or(Some(hit))
            });
            let feet = floor.map_or(pivot, |hit| hit.point);
            self.walker = Walker::new(feet, room);
            (self.position, self.pitch, self.distance) = (self.walker.eye(), -0.1, 4.0);
        }
    }

    fn look(&mut self, delta: DVec2) {
        self.yaw -= delta.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - delta.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Orbits or pans by that many points of a picture.
    pub fn turn(&mut self, delta: egui::Vec2, pans: bool, picture: egui::Rect) {
        let (pivot, delta) = (self.pivot(), direction(delta));
        if pans {
            let metres_per_point = 2.0 * self.half_height() / f64::from(picture.height());
            self.position += self.orientation() * DVec3::new(-delta.x, delta.y, 0.0) * metres_per_point;
            return;
        }
        self.look(delta);
        if self.mode == NavigationMode::Orbit {
            (self.position, self.is_orthographic) = (pivot - self.forward() * self.distance, false);
        }
    }

    /// Multiplies the distance to `towards`.
    fn dolly(&mut self, factor: f64, towards: DVec3) {
        let factor = (self.distance * factor).clamp(0.05, 1e6) / self.distance;
        (self.position, self.distance) = (towards + (self.position - towards) * factor, self.distance * factor);
    }

    /// Follows the mouse, the trackpad and the keys. `surface` finds what lies under a point of the screen. Gives
    /// the frame's stride, on a walk.
    pub fn steer(
        &mut self,
        ui: &egui::Ui,
        response: &egui::Response,
        projection: &Projection,
        world: &World,
        scrolling_orbits: bool,
        surface: impl Fn(egui::Pos2) -> Option<DVec3>,
    ) -> Option<Stride> {
        let (modifiers, seconds) = ui.input(|input| (input.modifiers, f64::from(input.stable_dt.min(0.25))));
        let drag = direction(response.drag_delta());
        let is_turning = response.dragged_by(PointerButton::Middle)
            || (response.dragged_by(PointerButton::Primary) && modifiers.alt);
        let (mut turn, mut zoom) = (if is_turning { response.drag_delta() } else { egui::Vec2::ZERO }, 1.0);
        // Windows and X11 report two fingers as lines of a wheel, so only the user can tell the two apart.
        let lines_turn = (scrolling_orbits || modifiers.shift || modifiers.alt) && !modifiers.command;
        if response.contains_pointer() {
            for event in ui.input(|input| input.events.clone()) {
                match event {
                    egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } if !modifiers.command => {
                        turn += delta
                    }
                    egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => {
                        zoom *= 0.995_f64.powf(delta.y.into())
                    }
                    egui::Event::MouseWheel { delta, .. } if lines_turn => turn += delta * POINTS_PER_LINE,
                    egui::Event::MouseWheel { delta, .. } => zoom *= 0.85_f64.powf(delta.y.into()),
                    egui::Event::Zoom(factor) => zoom /= f64::from(factor),
                    _ => {}
                }
            }
        }
        if (is_turning && response.drag_started())
            && !self.is_orthographic
            && let Some(ahead) = surface(projection.rect.center())
        {
            self.distance = ahead.distance(self.position).max(0.05);
        }
        if turn != egui::Vec2::ZERO {
            self.turn(turn, modifiers.shift, projection.rect);
        }
        if let Some(at) = response.hover_pos().filter(|_| zoom != 1.0 && self.mode != NavigationMode::Walk) {
            let under = surface(at).filter(|_| !self.is_orthographic);
            self.distance = under.map_or(self.distance, |point| (point - self.position).dot(self.forward()).max(0.05));
            self.dolly(zoom, under.or(projection.on_plane(at, self.pivot(), self.forward())).unwrap_or(self.pivot()));
        }

        let is_looking = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
        if is_looking || (self.mode == NavigationMode::Walk && response.dragged_by(PointerButton::Primary)) {
            self.look(drag * 0.6);
            self.is_orthographic &= drag == DVec2::ZERO;
        }
        let has_keys =
            (is_looking || self.mode != NavigationMode::Orbit) && !ui.ctx().text_edit_focused() && !modifiers.command;
        let held = |keys: &[Key]| f64::from(has_keys && ui.input(|input| keys.iter().any(|&key| input.key_down(key))));
        let wish = DVec3::new(
            held(&[Key::D, Key::ArrowRight]) - held(&[Key::A, Key::ArrowLeft]),
            held(&[Key::E]) - held(&[Key::Q]),
            held(&[Key::S, Key::ArrowDown]) - held(&[Key::W, Key::ArrowUp]),
        );
        if wish != DVec3::ZERO {
            ui.ctx().request_repaint();
        }
        if self.mode == NavigationMode::Walk {
            self.walker.room = projection.viewpoint.room;
            let (before, speed) = (self.walker, WALKING_SPEED * if modifiers.shift { 2.0 } else { 1.0 });
            let stride = self.walk(wish.with_y(0.0).normalize_or_zero() * speed, seconds, world);
            if self.walker != before {
                ui.ctx().request_repaint();
            }
            return Some(stride);
        }
        let way = wish.normalize_or_zero() * seconds * if modifiers.shift { 3.0 } else { 1.0 };
        self.position += (self.orientation() * way.with_y(0.0) + DVec3::Y * way.y) * self.distance.clamp(3.0, 500.0);
        None
    }

    /// `velocity` is as the walker faces.
    fn walk(&mut self, velocity: DVec3, seconds: f64, world: &World) -> Stride {
        let from = self.walker.feet;
        let carry = self.walker.walk(world.space(), DQuat::from_rotation_y(self.yaw) * velocity, seconds);
        if let Some(carry) = carry {
            (self.yaw, self.pitch, _) = (DQuat::from_mat3(&carry.matrix3) * self.orientation()).to_euler(EulerRot::YXZ);
        }
        self.position = self.walker.eye();
        let (feet, has_crossed) = (self.walker.feet, carry.is_some());
        let speed =
            if has_crossed { velocity.length() } else { (feet - from).with_y(0.0).length() / seconds.max(1e-9) };
        Stride {
            eye: self.position,
            feet,
            yaw: self.yaw,
            pitch: self.pitch,
            fov: self.fov,
            seconds,
            speed,
            has_crossed,
        }
    }
}
