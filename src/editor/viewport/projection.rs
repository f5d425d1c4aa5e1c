use egui::{Pos2, Rect, vec2};
use glam::{DVec2, DVec3};

use crate::editor::model::ActivePath;
use crate::geometry::cast::Hit;
use crate::world::{Miss, MissReason, NodeId, Piece, Solids, Viewpoint, World};

/// A viewpoint shown in a rectangle of the window: the link between points on screen and in the world.
#[derive(Clone, Copy, PartialEq)]
pub struct Projection {
    pub viewpoint: Viewpoint,
    pub rect: Rect,
}

/// How much ground lies between the eye and a point of a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Open,
    /// A little, such as a roof or a bank. It is drawn faintly, and can be picked.
    Veiled,
    /// A hill. It is neither drawn nor picked.
    Buried,
}

impl Projection {
    pub fn cover(&self, path: &ActivePath, point: DVec3) -> Cover {
        // A trail's curve may run below the ground that its prints are on.
        let floor = path.rays.and_then(|(above, _)| path.ground.cast_down(point + DVec3::Y * above, above));
        self.cover_by(&path.ground, floor.map_or(point, |hit| hit.point))
    }

    /// A sample may have missed because it lies under the ground, and then shows where that ground does.
    pub fn shows_miss(&self, ground: &Solids, miss: &Miss) -> bool {
        let is_open = |point: DVec3| self.cover_by(ground, point) != Cover::Buried;
        let over = || ground.floors_at(miss.position).take_while(|hit| hit.point.y > miss.position.y).last();
        is_open(miss.position) || (miss.reason == MissReason::NoGround && over().is_some_and(|hit| is_open(hit.point)))
    }

    fn cover_by(&self, ground: &Solids, point: DVec3) -> Cover {
        const THICKEST_VEIL: f64 = 6.0;
        let point = point + DVec3::Y * 0.2;
        let Some((eye, direction)) = self.project(point).map(|at| self.ray(at)) else { return Cover::Open };
        let distance = eye.distance(point);
        match ground.cast(eye, direction, distance, |_| true).filter(|(_, hit)| hit.is_front) {
            None => Cover::Open,
            Some((_, hit)) if distance - hit.along < THICKEST_VEIL => Cover::Veiled,
            Some(_) => Cover::Buried,
        }
    }

    pub fn metres_per_point(&self, at: DVec3) -> f64 {
        2.0 * self.viewpoint.lens.half_height(self.viewpoint.depth_of(at).max(self.viewpoint.near))
            / f64::from(self.rect.height())
    }

    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen =
            self.viewpoint.orientation.inverse() * (point - self.viewpoint.position) / self.metres_per_point(point);
        (self.viewpoint.depth_of(point) >= self.viewpoint.near * 0.99)
            .then(|| self.rect.center() + vec2(seen.x as f32, -seen.y as f32))
    }

    /// The part of a segment that is in front of the eye.
    pub fn project_segment(&self, from: DVec3, to: DVec3) -> Option<[Pos2; 2]> {
        let [from_depth, to_depth] = [from, to].map(|end| self.viewpoint.depth_of(end) - self.viewpoint.near);
        let crossing = from.lerp(to, from_depth / (from_depth - to_depth));
        let end = |point, depth: f64| self.project(if depth < 0.0 { crossing } else { point });
        (from_depth >= 0.0 || to_depth >= 0.0).then(|| Some([end(from, from_depth)?, end(to, to_depth)?]))?
    }

    pub fn ray(&self, at: Pos2) -> (DVec3, DVec3) {
        let offset = (at - self.rect.center()) / (self.rect.height() / 2.0);
        self.viewpoint.ray(DVec2::new(offset.x.into(), (-offset.y).into()))
    }

    pub fn on_plane(&self, at: Pos2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let (origin, direction) = self.ray(at);
        let along = (point - origin).dot(normal) / direction.dot(normal);
        (along > 0.0 && direction.dot(normal).abs() > 0.01).then(|| origin + direction * along)
    }

    /// On a level plane, or from the side, where that cannot be pointed at, on one that faces the eye.
    pub fn on_level(&self, at: Pos2, point: DVec3) -> Option<DVec3> {
        let is_from_side = self.viewpoint.lens.is_orthographic() && self.viewpoint.forward().y.abs() < 0.05;
        self.on_plane(at, point, if is_from_side { self.viewpoint.forward() } else { DVec3::Y })
    }

    /// How far along a line the pointer is.
    pub fn along_line(&self, at: Pos2, point: DVec3, axis: DVec3) -> Option<f64> {
        let towards = self.project(point).map_or(self.viewpoint.forward(), |seen| self.ray(seen).1);
        let normal = towards.reject_from_normalized(axis).try_normalize()?;
        self.on_plane(at, point, normal).map(|hit| (hit - point).dot(axis))
    }

    pub fn is_near(&self, point: DVec3, at: Pos2, reach: f32) -> bool {
        self.project(point).is_some_and(|seen| seen.distance(at) <= reach)
    }

    /// How far the pointer is from a line through `points`, and where on it, counted in points of the line.
    pub fn nearest_on(&self, points: &[DVec3], at: Pos2) -> Option<(f32, f64)> {
        let on_segment = |(index, ends): (usize, &[DVec3])| {
            let [from, to] = self.project_segment(ends[0], ends[1])?;
            let share = ((at - from).dot(to - from) / (to - from).length_sq().max(1e-6)).clamp(0.0, 1.0);
            Some((from.lerp(to, share).distance(at), index as f64 + f64::from(share)))
        };
        points.windows(2).enumerate().filter_map(on_segment).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The first surface among those that `counts` accepts, by node and piece. A window has no piece.
pub fn surface_along(
    world: &World,
    room: usize,
    (mut origin, direction): (DVec3, DVec3),
    skips_back_faces: bool,
    counts: impl Fn(NodeId, Option<&Piece>) -> bool,
) -> Option<(NodeId, Hit)> {
    let room = &world.rooms[room];
    let counts = |solid: usize| counts(room.owners[solid].0, room.owners[solid].1.map(|piece| &world.pieces[piece]));
    for _ in 0..64 {
        let (solid, hit) = room.solids.cast(origin, direction, 1e7, counts)?;
        let has_back = room.owners[solid].1.is_none_or(|piece| world.pieces[piece].material.double_sided);
        if hit.is_front || (has_back && !skips_back_faces) {
            return Some((room.owners[solid].0, hit));
        }
        origin = hit.point + direction * 1e-4;
    }
    None
}
