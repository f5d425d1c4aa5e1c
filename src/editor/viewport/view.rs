use egui::{Align2, Color32, FontId, Rect, Sense, Ui};
use glam::DVec3;

use super::annotations::Marks;
use super::hud;
use super::live_picture::{Graphics, LivePicture, Request};
use super::navigation::{NavigationMode, Navigator};
use super::options::Options;
use super::projection::{Projection, surface_along};
use crate::editor::model::{Outlook, Selection, Stride, Workspace};
use crate::editor::preview::{Preview, PreviewMode};
use crate::editor::theme;
use crate::geometry::Revision;
use crate::render::state_color;
use crate::render::{HoleMode, Overlay, Pass};
use crate::scene::Kind;
use crate::world::{EYE_HEIGHT, NodeId, Sight, Viewpoint, World};

#[derive(Default)]
pub struct Viewport {
    pub navigator: Navigator,
    pub options: Options,
    /// Pieces that the inspector points at.
    pub lit: Vec<usize>,
    /// As of the last frame.
    pub projection: Option<Projection>,
    /// What the portals do for the camera that counts now, with the world and the place that it is for.
    pub sight: Sight,
    sight_of: Option<(Revision, DVec3)>,
    pub picture: LivePicture,
    inset: LivePicture,
    marks: Vec<egui::Shape>,
    marks_of: Option<(Revision, Projection, Selection, Option<Viewpoint>)>,
    timings: Vec<(&'static str, f64)>,
    /// The view is set once the scene's assets have loaded.
    pub is_placed: bool,
}

/// What is settled for a frame before a tool gets the pointer.
pub struct Frame {
    pub response: egui::Response,
    pub projection: Projection,
    pub is_editing: bool,
    pub stride: Option<Stride>,
    /// The place that the portals answer to.
    camera: DVec3,
    applies_hiding: bool,
    ghosts: bool,
    is_previewing: bool,
    /// The previewed camera, while it is watched from outside.
    outside: Option<(NodeId, Viewpoint)>,
}

impl Viewport {
    /// The place in the middle of the view, where new things go.
    pub fn focus(&self, workspace: &Workspace) -> DVec3 {
        let ground = &workspace.world.rooms[workspace.room()].ground;
        let (from, pivot) = (self.navigator.position, self.navigator.pivot());
        let ahead =
            ground.cast(from, self.navigator.forward(), 4.0 * self.navigator.distance, |_| true).map(|(_, hit)| hit);
        let in_the_void = pivot.with_y(workspace.sill().unwrap_or(pivot.y));
        crate::scene::path::tidy(ahead.or_else(|| ground.cast_down(pivot, 1e7)).map_or(in_the_void, |hit| hit.point))
    }

    /// As it was for recovered work, or from the scene's first camera, or else so that all of it is seen.
    pub fn place(&mut self, workspace: &mut Workspace) {
        self.is_placed = true;
        let world = &workspace.world;
        if let Some(Outlook { position, yaw, pitch, distance, fov, is_orthographic, entered }) =
            workspace.document.outlook.clone()
        {
            self.navigator = Navigator { position, yaw, pitch, distance, fov, is_orthographic, ..self.navigator };
            workspace.entered = entered;
            return;
        }
        match world.find_rig(None).map(|rig| rig.viewpoint(0.0)).ok().filter(|viewpoint| viewpoint.room == 0) {
            Some(viewpoint) => self.navigator.take_viewpoint(&viewpoint, world),
            None => self.navigator.frame(world.built_room_bounds(0)),
        }
    }

    pub fn outlook(&self, workspace: &Workspace) -> Outlook {
        let Navigator { position, yaw, pitch, distance, fov, is_orthographic, .. } = self.navigator;
        Outlook { position, yaw, pitch, distance, fov, is_orthographic, entered: workspace.entered.clone() }
    }

    /// Takes its space and moves its camera. `None` if there is no space.
    pub fn begin(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        preview: &mut Preview,
        wants_ghosts: bool,
    ) -> Option<Frame> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Viewport"));
        if rect.width() < 2.0 || rect.height() < 2.0 {
            return None;
        }
        ui.set_clip_rect(rect);
        let rider = preview.rider(&workspace.world);
        let rider = rider.filter(|(_, viewpoint)| workspace.entered.is_none() || viewpoint.room == workspace.room());
        let riding = rider.filter(|_| preview.mode == PreviewMode::Through).map(|(_, viewpoint)| viewpoint);
        let projection_of = |navigator: &Navigator, workspace: &Workspace| Projection {
            viewpoint: navigator.viewpoint(&workspace.world, workspace.room()),
            rect,
        };
        let stride = self.steer(ui, &response, workspace, riding, preview);
        if stride.is_some_and(|stride| stride.has_crossed) {
            let holder = workspace.world.space().holders(self.navigator.walker.room).next();
            workspace.entered = holder.map(|holder| workspace.world.name(holder.node).to_owned());
        }
        let riding = riding.filter(|_| preview.mode == PreviewMode::Through);
        let projection = riding
            .map_or_else(|| projection_of(&self.navigator, workspace), |viewpoint| Projection { viewpoint, rect });
        let camera = rider.map_or(projection.viewpoint.position, |(_, viewpoint)| viewpoint.position);
        let applies_hiding = rider.is_some() || self.options.applies_hiding;
        let outside = rider.filter(|_| riding.is_none());
        let is_editing = riding.is_none() && self.navigator.mode != NavigationMode::Walk;
        let is_portal_selected =
            workspace.active().is_some_and(|id| matches!(workspace.world.nodes[id].node.kind, Kind::Portal(_)));
        let ghosts = is_editing && (outside.is_some() || is_portal_selected || wants_ghosts);

        self.look(workspace, camera);
        let is_previewing = rider.is_some();
        Some(Frame { response, projection, is_editing, stride, camera, applies_hiding, ghosts, is_previewing, outside })
    }

    /// The nodes that are out of the picture, where the list has them.
    pub fn unseen(&self, frame: &Frame) -> &[bool] {
        if frame.applies_hiding && !frame.ghosts { &self.sight.hidden } else { &[] }
    }

    /// The picture, and the marks over it. True if those are shown.
    pub fn draw(
        &mut self,
        ui: &Ui,
        frame: &Frame,
        workspace: &Workspace,
        preview: &Preview,
        graphics: &mut Graphics,
        outlines_selection: bool,
    ) -> bool {
        let &Frame { projection, is_editing, camera, ghosts, outside, .. } = frame;
        self.look(workspace, camera);

        let world = &workspace.world;
        let is_outlined = |&id: &usize| {
            is_editing && outlines_selection && !matches!(world.nodes[id].node.kind, Kind::Trail(_) | Kind::Track(_))
        };
        let overlay = Overlay {
            selected: workspace.selected_roots().into_iter().filter(is_outlined).collect(),
            ghosts,
            lit: self.lit.clone(),
            is_walked: frame.stride.is_some(),
            skips_back_faces: self.options.skips_back_faces,
            grid_step: (self.options.grid && is_editing)
                .then(|| 10.0_f64.powf((self.navigator.distance / 6.0).log10().floor())),
            coverage: preview.coverage.clone(),
        };
        let request = Request { overlay, ..self.request(frame, world, projection.viewpoint) };
        let (frames, gpu) = (self.picture.frames_drawn, graphics.renderer.gpu.clone());
        graphics.renderer.timer.set_running(&gpu, self.options.timings);
        self.picture.show(ui, projection.rect, graphics, world, request);
        if self.picture.frames_drawn != frames {
            self.timings = graphics.renderer.timer.read(&gpu).unwrap_or_default();
        }

        if is_editing && self.options.marks {
            let key = Some((
                world.revision,
                projection,
                workspace.selection.clone(),
                outside.map(|(_, viewpoint)| viewpoint),
            ));
            if self.marks_of != key {
                let mut marks = Marks { projection: &projection, painter: ui.painter(), shapes: Vec::new() };
                marks.scene(workspace, outside.as_ref().map(|(node, viewpoint)| (*node, viewpoint)), &self.sight);
                (self.marks, self.marks_of) = (marks.shapes, key);
            }
            ui.painter().extend(self.marks.iter().cloned());
        }
        is_editing && self.options.marks
    }

    fn request(&self, frame: &Frame, world: &World, viewpoint: Viewpoint) -> Request {
        let (pass, holes) = (self.options.pass, self.options.holes);
        let mut opacities = if frame.applies_hiding { world.space().opacities_in(&self.sight) } else { Vec::new() };
        if frame.stride.is_some() {
            world.space().hold_thresholds(viewpoint.room, &mut opacities);
        }
        Request { viewpoint, opacities, pass, holes, overlay: Overlay::default() }
    }

    /// The inset and the corners, over all else.
    pub fn finish(
        &mut self,
        ui: &mut Ui,
        frame: &Frame,
        workspace: &Workspace,
        preview: &mut Preview,
        graphics: &mut Graphics,
    ) {
        let (world, Frame { projection, outside, .. }) = (&workspace.world, frame);
        let rect = projection.rect;
        if let Some((node, viewpoint)) = *outside {
            let width = (rect.width() * 0.33).min(rect.height() * 0.8);
            let inset =
                Align2::RIGHT_BOTTOM.align_size_within_rect(egui::vec2(width, width * 9.0 / 16.0), rect.shrink(10.0));
            ui.painter().rect_filled(inset.expand(2.0), 2.0, Color32::BLACK);
            self.inset.show(ui, inset, graphics, world, self.request(frame, world, viewpoint));
            hud::plate(
                ui,
                inset.expand(4.0),
                Align2::LEFT_TOP,
                FontId::proportional(11.0),
                &[(Color32::WHITE, world.name(node).to_owned())],
            );
        }
        self.show_hud(ui, projection, workspace, preview, frame.is_previewing);
        self.projection = Some(*projection);
    }

    /// Moving the view while looking through a camera steps out of that camera.
    fn steer(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        workspace: &Workspace,
        riding: Option<Viewpoint>,
        preview: &mut Preview,
    ) -> Option<Stride> {
        let (world, mut navigator) = (&workspace.world, self.navigator);
        if let Some(viewpoint) = &riding {
            navigator.take_viewpoint(viewpoint, world);
            if navigator.mode == NavigationMode::Walk {
                (navigator.mode, self.navigator.mode) = (NavigationMode::Orbit, NavigationMode::Orbit);
            }
        }
        let (before, projection) =
            (navigator, Projection { viewpoint: navigator.viewpoint(world, workspace.room()), rect: response.rect });
        let surface = |at| {
            surface_along(
                world,
                projection.viewpoint.room,
                projection.ray(at),
                self.options.skips_back_faces,
                |_, _| true,
            )
            .map(|(_, hit)| hit.point)
        };
        let stride = navigator.steer(ui, response, &projection, world, self.options.scrolling_orbits, surface);
        if navigator != before {
            self.navigator = navigator;
            if riding.is_some() {
                preview.mode = PreviewMode::Outside;
            }
        }
        stride
    }

    fn look(&mut self, workspace: &Workspace, camera: DVec3) {
        let key = Some((workspace.world.revision, camera));
        if std::mem::replace(&mut self.sight_of, key) != key {
            self.sight = workspace.world.space().sight(camera);
        }
    }

    fn show_hud(
        &mut self,
        ui: &mut Ui,
        projection: &Projection,
        workspace: &Workspace,
        preview: &mut Preview,
        is_previewing: bool,
    ) {
        let (world, rect): (_, Rect) = (&workspace.world, projection.rect);
        let mut lines = Vec::new();
        lines.extend(self.picture.failure.iter().map(|error| (theme::ERROR, format!("Not up to date: {error}"))));
        lines.extend(workspace.entered.iter().map(|portal| (theme::ACCENT, format!("Inside \"{portal}\""))));
        lines.extend(
            (self.options.pass != Pass::Color).then(|| (theme::ACCENT, format!("{:?} pass", self.options.pass))),
        );
        lines.extend(
            (self.options.holes == HoleMode::Cap).then(|| (theme::ACCENT, "Holes as an engine draws them".to_owned())),
        );
        let is_moving_about = is_previewing || self.navigator.mode != NavigationMode::Orbit;
        let states = world
            .portals
            .iter()
            .zip(&self.sight.verdicts)
            .filter(|(portal, _)| world.nodes[portal.node].room == projection.viewpoint.room)
            .filter(|(portal, _)| is_moving_about || workspace.active() == Some(portal.node));
        let words = |(portal, verdict): (&crate::world::PlacedPortal, &Option<crate::world::Verdict>)| {
            verdict.map(|verdict| {
                (
                    theme::color(state_color(verdict.state)).lerp_to_gamma(Color32::WHITE, 0.25),
                    format!("{}: {}", world.name(portal.node), world.space().explain(portal, &verdict)),
                )
            })
        };
        lines.extend(states.take(6).filter_map(words));
        hud::plate(ui, rect, Align2::LEFT_TOP, FontId::proportional(13.0), &lines);

        let mut lines = hud::legend(preview);
        if let Some((eye, percent)) = preview.coverage.as_ref().and_then(|map| map.worst_pop) {
            let mut marks = Marks { projection, painter: ui.painter(), shapes: Vec::new() };
            marks.label(eye - DVec3::Y * EYE_HEIGHT, format!("worst pop: {percent:.1}%"), Color32::WHITE);
            ui.painter().extend(marks.shapes);
        }
        if preview.coverage_job.is_some() {
            ui.ctx().request_repaint_after_secs(0.2);
        }
        if self.options.timings {
            lines.push((Color32::WHITE, format!("{:12}{:7.2} ms", "frame", self.picture.last_frame_ms)));
            lines.extend(
                self.timings.iter().map(|(name, time)| (Color32::LIGHT_GRAY, format!("{name:12}{time:7.2} ms"))),
            );
        }
        hud::plate(ui, rect, Align2::LEFT_BOTTOM, FontId::monospace(12.0), &lines);
        match hud::axis_widget(ui, projection) {
            Some(hud::Steering::ViewFrom(side)) => self.navigator.view_from(side),
            Some(hud::Steering::Drag(delta)) => {
                self.navigator.turn(delta, ui.input(|input| input.modifiers.shift), rect)
            }
            None => return,
        }
        preview.step_out();
        ui.ctx().request_repaint();
    }
}
