//! Lines and labels over the picture: paths, missed samples, cameras, portals and their casts.

use std::collections::BTreeSet;

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, vec2};
use glam::{DAffine3, DVec2, DVec3};

use super::projection::{Cover, Projection};
use crate::editor::model::{ActivePath, Workspace};
use crate::editor::theme::{self, ACCENT, ERROR, PATH, SHADE, WARNING};
use crate::geometry::{Bounds, Cubic};
use crate::render::state_color;
use crate::scene::Kind;
use crate::world::{Miss, MissReason, PlacedPortal, Sight, Verdict, Viewpoint, World};

const MOST_MARKS: usize = 1500;
const CAMERA: Color32 = Color32::from_rgb(0xf2, 0xd8, 0x6b);
const PORTAL: Color32 = Color32::from_rgb(0xc9, 0xa2, 0xff);

/// Shapes for one projection. Each has a dark edge, so that it shows on snow as well as on rock.
pub struct Marks<'a> {
    pub projection: &'a Projection,
    pub painter: &'a egui::Painter,
    pub shapes: Vec<Shape>,
}

pub fn miss_words(miss: &Miss, trail: &crate::scene::Trail) -> String {
    match miss.reason {
        MissReason::NoGround => format!("No ground from {} m above to {} m below", trail.above, trail.below),
        MissReason::TooSteep { degrees } => format!("Too steep: {degrees:.0}°, and the limit is {}°", trail.max_slope),
        MissReason::Skipped => "Skipped".to_owned(),
    }
}

impl Marks<'_> {
    pub fn line(&mut self, points: &[DVec3], width: f32, color: Color32) {
        let (mut runs, screen): (Vec<Vec<Pos2>>, _) = (Vec::new(), self.projection.rect.expand(20.0));
        let seen = points.windows(2).filter_map(|ends| self.projection.project_segment(ends[0], ends[1]));
        for [from, to] in seen.filter(|[from, to]| egui::Rect::from_two_pos(*from, *to).intersects(screen)) {
            match runs.last_mut() {
                Some(run) if run.last() == Some(&from) => run.push(to),
                _ => runs.push(vec![from, to]),
            }
        }
        let edge = Stroke::new(width + 1.6, SHADE.gamma_multiply(0.6 * f32::from(color.a()) / 255.0));
        self.shapes.extend(runs.iter().map(|run| Shape::line(run.clone(), edge)));
        self.shapes.extend(runs.into_iter().map(|run| Shape::line(run, Stroke::new(width, color))));
    }

    fn seen(&self, point: DVec3) -> Option<Pos2> {
        self.projection.project(point).filter(|&at| self.projection.rect.contains(at))
    }

    pub fn dot(&mut self, point: DVec3, radius: f32, fill: Color32) {
        let disc = |at| [Shape::circle_filled(at, radius + 1.3, SHADE), Shape::circle_filled(at, radius, fill)];
        self.shapes.extend(self.seen(point).into_iter().flat_map(disc));
    }

    pub fn square(&mut self, point: DVec3, half: f32, fill: Color32) {
        let square = |at, half: f32, color| {
            Shape::rect_filled(egui::Rect::from_center_size(at, vec2(2.0, 2.0) * half), 1.0, color)
        };
        self.shapes.extend(
            self.seen(point).into_iter().flat_map(|at| [square(at, half + 1.3, SHADE), square(at, half, fill)]),
        );
    }

    fn cross(&mut self, point: DVec3, color: Color32) {
        let Some(at) = self.seen(point) else { return };
        for stroke in [Stroke::new(4.0, SHADE), Stroke::new(2.0, color)] {
            self.shapes
                .extend([vec2(4.5, 4.5), vec2(4.5, -4.5)].map(|arm| Shape::line_segment([at - arm, at + arm], stroke)));
        }
    }

    pub fn label(&mut self, point: DVec3, text: String, color: Color32) {
        let Some(at) = self.seen(point) else { return };
        let galley = self.painter.layout_no_wrap(text, FontId::proportional(12.5), color);
        let rect = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 12.0), galley.size());
        self.shapes.extend([
            Shape::rect_filled(rect.expand2(vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(215)),
            Shape::galley(rect.min, galley, color),
        ]);
    }

    pub fn circle(&mut self, centre: DVec3, normal: DVec3, radius: f64, width: f32, color: Color32) {
        self.line(&ring(centre, normal, radius), width, color);
    }

    /// The edges of a box.
    pub fn cage(&mut self, bounds: Bounds, frame: &DAffine3, color: Color32) {
        let corners = bounds.corners().map(|corner| frame.transform_point3(corner));
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            if corner & axis == 0 {
                self.line(&[corners[corner], corners[corner | axis]], 1.3, color);
            }
        }
    }

    pub fn curve(&mut self, cubics: impl Iterator<Item = Cubic>, width: f32, color: Color32) {
        self.line(&self.points_on(cubics), width, color);
    }

    fn points_on(&self, cubics: impl Iterator<Item = Cubic>) -> Vec<DVec3> {
        let mut points = Vec::new();
        for cubic in cubics {
            let on_screen = cubic.hull_length()
                / self.projection.metres_per_point(cubic.0[0]).min(self.projection.metres_per_point(cubic.0[3]));
            points.extend(
                cubic.polyline(((on_screen / 10.0) as usize).clamp(1, 32)).skip(usize::from(!points.is_empty())),
            );
        }
        points
    }

    fn curve_over_ground(&mut self, path: &ActivePath) {
        let (points, mut last) =
            (self.points_on(path.cubics().into_iter()), (Pos2::new(f32::MIN, f32::MIN), Cover::Open));
        let mut cover_of = |point: &DVec3| {
            // A cast for every few pixels is enough.
            if let Some(at) = self.seen(*point).filter(|at| at.distance(last.0) > 4.0) {
                last = (at, self.projection.cover(path, *point));
            }
            last.1
        };
        let (covers, mut start) = (Vec::from_iter(points.iter().map(&mut cover_of)), 0_usize);
        for run in covers.chunk_by(PartialEq::eq) {
            let line = &points[start.saturating_sub(1)..start + run.len()];
            match run[0] {
                Cover::Open => self.line(line, 2.0, PATH),
                Cover::Veiled => self.line(line, 1.0, PATH.gamma_multiply(0.45)),
                Cover::Buried => {}
            }
            start += run.len();
        }
    }

    fn path(&mut self, path: &ActivePath, workspace: &Workspace) {
        self.curve_over_ground(path);
        let selected = &workspace.selection.anchors;
        for &index in selected.iter().take(32) {
            let point = path.point(index);
            if let Some(floor) = path.floor_near(point).filter(|floor| (floor - point.y).abs() > 0.02) {
                self.line(&[point, point.with_y(floor)], 1.0, Color32::from_white_alpha(150));
            }
            for (_, tip) in path.handle_tips(index) {
                self.line(&[point, tip], 1.0, Color32::WHITE);
                self.dot(tip, 3.5, ACCENT);
            }
        }
        let mut last_drawn = Pos2::new(f32::MIN, f32::MIN);
        for (index, anchor) in path.anchors.iter().enumerate() {
            let point = path.world_from_path.transform_point3(anchor.position);
            // From far away, anchors would bury the curve.
            let Some(at) = self.seen(point).filter(|at| at.distance(last_drawn) > 14.0 || selected.contains(&index))
            else {
                continue;
            };
            last_drawn = at;
            let is_far = self.projection.metres_per_point(point) > 0.1;
            let (fill, radius) = match self.projection.cover(path, point) {
                _ if selected.contains(&index) => (ACCENT, 5.0),
                Cover::Open => (Color32::WHITE, if is_far { 3.0 } else { 5.0 }),
                Cover::Veiled => (Color32::from_white_alpha(110), 3.0),
                Cover::Buried => continue,
            };
            if anchor.is_pinned() {
                self.square(point, radius, fill)
            } else {
                self.dot(point, radius, fill)
            }
            let pace_before = path.anchors[index.saturating_sub(1)].pace;
            let changes_pace = anchor.pace != pace_before || (index == 0 && anchor.pace != 1.0);
            if path.trail.is_some() && (anchor.stop || changes_pace) && selected.last() != Some(&index) {
                self.label(
                    point,
                    if anchor.stop { "stop".to_owned() } else { format!("{:.2}×", anchor.pace) },
                    Color32::WHITE,
                );
            }
        }
    }

    fn misses(&mut self, workspace: &Workspace) {
        let world = &workspace.world;
        let here = world.trails.iter().filter(|trail| {
            world.nodes[trail.node].room == self.projection.viewpoint.room && world.nodes[trail.node].visible
        });
        for trail in here {
            let is_selected = workspace.sole() == Some(trail.node);
            let misses = trail
                .batches()
                .flat_map(|batch| &batch.misses)
                .filter(|miss| is_selected || miss.reason != MissReason::Skipped);
            let mut labelled = Vec::new();
            let in_view = misses.filter(|miss| self.seen(miss.position).is_some()).take(MOST_MARKS);
            for miss in Vec::from_iter(in_view.filter(|miss| self.projection.shows_miss(&trail.inputs.ground, miss))) {
                let (kind, color) = match miss.reason {
                    MissReason::NoGround => (0, ERROR),
                    MissReason::TooSteep { .. } => (1, WARNING),
                    MissReason::Skipped => (2, Color32::LIGHT_GRAY),
                };
                self.cross(miss.position, color);
                if is_selected && !labelled.contains(&kind) {
                    labelled.push(kind);
                    self.label(miss.position, miss_words(miss, &trail.inputs.trail), color);
                }
            }
        }
        if let Some((point, size)) = workspace.selected_print_place() {
            self.circle(point, DVec3::Y, size * 0.65, 2.0, ACCENT);
        }
    }

    pub fn camera(&mut self, viewpoint: &Viewpoint, color: Color32) {
        if viewpoint.position.distance(self.projection.viewpoint.position) < 1.0 {
            return;
        }
        let depth = (self.projection.metres_per_point(viewpoint.position) * 26.0).max(0.1);
        let corner =
            |x: f64, y: f64| viewpoint.world_from_view().transform_point3(DVec3::new(x * 0.7, y * 0.42, -1.0) * depth);
        let rim = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, y)| corner(x, y));
        self.line(&rim, 1.3, color);
        for &corner in rim[..4].iter() {
            self.line(&[viewpoint.position, corner], 1.3, color);
        }
        self.dot(viewpoint.position, 3.5, color);
    }

    fn portal(&mut self, portal: &PlacedPortal, color: Color32, shows_front: bool) {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)];
        self.line(
            &corners.map(|(x, y)| portal.window.world_from_mesh.transform_point3(DVec3::new(x, y, 0.0))),
            1.3,
            color,
        );
        if shows_front {
            let (tip, side) = (portal.centre() + portal.normal() * 0.6, portal.frame.matrix3.x_axis * 0.08);
            self.line(&[portal.centre(), tip], 1.3, color);
            self.line(&[tip - portal.normal() * 0.15 + side, tip, tip - portal.normal() * 0.15 - side], 1.3, color);
        }
    }

    fn cast(&mut self, world: &World, portal: &PlacedPortal, verdict: &Verdict, camera: DVec3) {
        let color = theme::color(state_color(verdict.state));
        let reached = verdict
            .sphere
            .map(|(_, stop)| stop)
            .or(verdict.blocker.map(|blocker| blocker.point))
            .unwrap_or(portal.centre());
        self.line(&[camera, portal.centre()], 1.0, color.gamma_multiply(0.7));
        if matches!(verdict.state, crate::State::Clear | crate::State::Blocked) {
            self.line(&[camera, reached], 2.5, color);
        }
        if let Some((radius, stop)) = verdict.sphere {
            let facing = self.projection.viewpoint.forward();
            let side = (stop - camera).cross(facing).normalize_or_zero() * radius;
            for side in [side, -side] {
                self.line(&[camera + side, stop + side], 1.0, color);
            }
            for centre in [camera, stop] {
                self.circle(centre, facing, radius, 1.3, color);
            }
        }
        self.dot(portal.centre(), 3.5, color);
        if let Some(blocker) = verdict.blocker {
            self.cross(blocker.point, color);
            self.label(
                blocker.point,
                format!("{} blocks {}", world.name(blocker.node), world.name(portal.node)),
                color,
            );
        }
    }

    /// `rider` is the rail's camera, when it is watched from outside, and `sight` is then from there.
    pub fn scene(&mut self, workspace: &Workspace, rider: Option<(usize, &Viewpoint)>, sight: &Sight) {
        let (world, room) = (&workspace.world, self.projection.viewpoint.room);
        let is_here = |id: usize| world.nodes[id].room == room && world.nodes[id].visible;
        let selected: BTreeSet<_> = workspace.selection.nodes.iter().filter_map(|name| world.id(name)).collect();
        for portal in world.portals.iter().filter(|portal| is_here(portal.node) || portal.contents == room) {
            // From the front, the window speaks for itself.
            let is_seen = portal.distance_in_front(self.projection.viewpoint.position) > 0.0 && portal.contents != room;
            if selected.contains(&portal.node) || !is_seen {
                self.portal(portal, if selected.contains(&portal.node) { ACCENT } else { PORTAL }, true);
            }
            if let Some(exit) = portal.link.filter(|_| selected.contains(&portal.node)) {
                self.line(&[portal.centre(), world.portals[exit].centre()], 1.0, PORTAL);
            }
        }
        for rig in world.cameras().filter(|&id| is_here(id)).filter_map(|id| world.rig(id)) {
            let riding = rider.filter(|(node, _)| *node == rig.node).map(|(_, viewpoint)| *viewpoint);
            if riding.is_some() {
                self.curve(rig.rail.iter().flat_map(|rail| rail.segments()).map(|segment| segment.cubic), 1.5, CAMERA);
            }
            self.camera(
                &riding.unwrap_or(rig.viewpoint(0.0)),
                if selected.contains(&rig.node) { ACCENT } else { CAMERA },
            );
        }
        for &id in selected.iter().filter(|&&id| is_here(id) && selected.len() > 1) {
            let of_track =
                world.track(id).into_iter().flat_map(|track| &track.curve).flat_map(|curve| curve.segments());
            self.curve(
                world
                    .trail(id)
                    .into_iter()
                    .flat_map(|trail| trail.segments())
                    .chain(of_track)
                    .map(|segment| segment.cubic),
                1.5,
                ACCENT,
            );
        }
        for (id, placed) in
            world.nodes.iter().enumerate().filter(|(id, placed)| placed.is_placeholder && is_here(*id)).take(20)
        {
            self.label(Bounds::centre(placed.bounds), format!("{}: its file is missing or bad", world.name(id)), ERROR);
        }
        if let Some((_, viewpoint)) = rider {
            for (portal, verdict) in
                world.portals.iter().zip(&sight.verdicts).filter(|(portal, _)| is_here(portal.node))
            {
                if let Some(verdict) = verdict {
                    self.cast(world, portal, verdict, viewpoint.position);
                }
            }
        }
        if let Some(path) =
            workspace.active_path().filter(|_| workspace.sole().is_some_and(|id| world.nodes[id].room == room))
        {
            self.path(&path, workspace);
        }
        self.misses(workspace);
        if let Some(Kind::Camera(camera)) = workspace.sole().map(|id| &world.nodes[id].node.kind)
            && let Some(target) = camera.look_at
        {
            self.cross(target, CAMERA);
        }
    }
}

pub fn ring(centre: DVec3, normal: DVec3, radius: f64) -> Vec<DVec3> {
    let (right, up) = normal.any_orthonormal_pair();
    let point = |step: u32| DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 48.0) * radius;
    (0..=48).map(point).map(|point| centre + right * point.x + up * point.y).collect()
}
