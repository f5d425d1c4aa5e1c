//! What lies under the pointer.

use egui::Pos2;
use glam::DVec3;

use super::state::Context;
use crate::editor::model::{ActivePath, PrintId};
use crate::editor::viewport::{Cover, Projection, surface_along};
use crate::geometry::Bounds;
use crate::geometry::cast::Hit;
use crate::scene::Kind;
use crate::scene::path::Handle;
use crate::world::{Miss, NodeId, Piece, PlacedTrack, PlacedTrail};

pub const REACH: f32 = 9.0;
const FAR: f64 = 1e7;

impl Context<'_> {
    pub(super) fn is_seen(&self, node: NodeId) -> bool {
        let placed = &self.workspace.world.nodes[node];
        placed.visible && placed.room == self.projection.viewpoint.room && self.unseen.get(node) != Some(&true)
    }

    pub fn is_pickable(&self, node: NodeId) -> bool {
        self.is_seen(node) && !self.workspace.world.nodes[node].locked
    }

    fn surface_at(
        &self,
        at: Pos2,
        skips_back_faces: bool,
        counts: impl Fn(NodeId, Option<&Piece>) -> bool,
    ) -> Option<(NodeId, Hit)> {
        surface_along(
            &self.workspace.world,
            self.projection.viewpoint.room,
            self.projection.ray(at),
            skips_back_faces,
            counts,
        )
    }

    pub fn name_at(&self, at: Pos2) -> Option<String> {
        self.node_at(at).map(|id| self.workspace.world.name(id).to_owned())
    }

    pub fn solid_at(&self, at: Pos2) -> Option<(NodeId, Hit)> {
        self.surface_at(at, self.skips_back_faces, |node, piece| piece.is_some() && self.is_seen(node))
    }

    /// The point `lift` over the ground that appears under the pointer.
    pub fn ground_at(&self, at: Pos2, lift: f64) -> Option<Hit> {
        let (origin, direction) = self.projection.ray(at);
        let is_ground = |node, piece: Option<&Piece>| piece.is_some_and(|piece| piece.ground) && self.is_seen(node);
        let (_, hit) = surface_along(
            &self.workspace.world,
            self.projection.viewpoint.room,
            (origin - DVec3::Y * lift, direction),
            self.skips_back_faces,
            is_ground,
        )?;
        Some(Hit { point: hit.point + DVec3::Y * lift, ..hit })
    }

    /// Where a click puts a new anchor of a path, or of a new trail.
    pub fn anchor_place(&self, at: Pos2, path: Option<&ActivePath>) -> Option<DVec3> {
        if let Some(path) = path.filter(|path| path.is_outline()) {
            return self.projection.on_plane(
                at,
                path.world_from_path.translation,
                path.world_from_path.matrix3.y_axis.normalize(),
            );
        }
        let on_ground = self.ground_at(at, 0.0).map(|hit| hit.point + DVec3::Y * path.map_or(0.0, ActivePath::lift));
        on_ground.or_else(|| {
            self.projection.on_level(
                at,
                path.filter(|path| path.rays.is_none() && !path.anchors.is_empty())
                    .map(|path| path.point(path.anchors.len() - 1))?,
            )
        })
    }

    fn node_at(&self, at: Pos2) -> Option<NodeId> {
        let world = &self.workspace.world;
        let is_camera_here = |&id: &NodeId| {
            world.rig(id).is_some_and(|rig| {
                self.projection.is_near(rig.position(0.0), at, 2.0 * REACH)
                    && rig.position(0.0).distance(self.projection.viewpoint.position) > 1.0
            })
        };
        if let Some(camera) = world.cameras().filter(|&id| self.is_pickable(id)).find(is_camera_here) {
            return Some(camera);
        }
        let [solid, window] = [true, false].map(|wants_piece| {
            self.surface_at(at, self.skips_back_faces && wants_piece, |node, piece| {
                piece.is_some() == wants_piece && self.is_seen(node)
            })
        });
        // A window flush with its wall wins, as it does in the picture.
        let distance = |hit: &Hit| hit.point.distance(self.projection.ray(at).0);
        let window =
            window.filter(|(_, window)| solid.is_none_or(|(_, solid)| distance(window) < distance(&solid) + 0.01));
        let (node, hit) = window.or(solid)?;
        let here =
            Bounds::around([hit.point]).grown(f64::from(REACH) / 2.0 * self.projection.metres_per_point(hit.point));
        let hole = world
            .holes
            .iter()
            .map(|hole| hole.node)
            .find(|&id| self.is_pickable(id) && world.nodes[id].bounds.intersects(here));
        let trail = || {
            world
                .trails
                .iter()
                .find(|trail| self.is_pickable(trail.node) && print_within(trail, here).is_some())
                .map(|trail| trail.node)
        };
        let track = || {
            let is_here = |track: &&PlacedTrack| {
                let mut near =
                    track.marks.iter().filter(|marks| marks.bounds.intersects(here)).flat_map(|marks| &marks.list);
                near.any(|mark| mark.bounds.intersects(here))
            };
            world.tracks.iter().filter(|track| self.is_pickable(track.node)).find(is_here).map(|track| track.node)
        };
        hole.or_else(trail).or_else(track).or(Some(node).filter(|&node| self.is_pickable(node)))
    }

    /// A print of the selected trail, or the mark of a missed or skipped one.
    pub fn print_at(&self, at: Pos2) -> Option<PrintId> {
        let trail = self.workspace.world.trail(self.workspace.sole()?)?;
        let marked = miss_at(trail, &self.projection, at).map(|(stretch, miss)| PrintId {
            stretch,
            step: miss.step,
            hind: miss.hind,
            beside: miss.beside,
        });
        marked.or_else(|| print_within(trail, Bounds::around([self.solid_at(at)?.1.point]).grown(0.01)))
    }

    pub fn shows_anchor(&self, path: &ActivePath, index: usize) -> bool {
        self.workspace.selection.anchors.contains(&index)
            || self.projection.cover(path, path.point(index)) != Cover::Buried
    }

    pub fn anchor_at(&self, path: &ActivePath, at: Pos2) -> Option<usize> {
        let distances = path.anchors.iter().enumerate().filter_map(|(index, anchor)| {
            Some((self.projection.project(path.world_from_path.transform_point3(anchor.position))?.distance(at), index))
        });
        distances
            .filter(|&(distance, index)| distance <= REACH && self.shows_anchor(path, index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index)
    }

    pub fn handle_at(&self, path: &ActivePath, at: Pos2) -> Option<(usize, Handle, DVec3)> {
        let selected = self.workspace.selection.anchors.iter().take(32);
        let mut tips = selected
            .flat_map(|&index| path.handle_tips(index).into_iter().map(move |(handle, tip)| (index, handle, tip)));
        tips.find(|&(_, _, tip)| self.projection.is_near(tip, at, REACH - 2.0))
    }

    /// A segment, and the parameter on it.
    pub fn curve_at(&self, path: &ActivePath, at: Pos2) -> Option<(usize, f64)> {
        const STEPS: usize = 32;
        let (origin, direction) = self.projection.ray(at);
        let places = path.cubics().into_iter().enumerate().filter_map(|(segment, cubic)| {
            let hull = Bounds::around(cubic.0);
            let margin =
                hull.corners().iter().map(|&corner| self.projection.metres_per_point(corner)).fold(0.0, f64::max)
                    * f64::from(REACH);
            if !hull.grown(margin).meets_segment(origin, origin + direction * FAR) {
                return None;
            }
            let (distance, along) = self.projection.nearest_on(&cubic.polyline(STEPS).collect::<Vec<_>>(), at)?;
            let t = (along / STEPS as f64).clamp(0.01, 0.99);
            (distance <= REACH - 3.0 && self.projection.cover(path, cubic.point(t)) != Cover::Buried)
                .then_some((distance, segment, t))
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, segment, t)| (segment, t))
    }

    /// The nodes whose middles lie in a rectangle. Ground is left out, since it lies under everything.
    pub fn nodes_within(&self, rect: egui::Rect) -> Vec<String> {
        let world = &self.workspace.world;
        let inside = world.nodes.iter().enumerate().filter(|&(id, placed)| {
            let middle =
                if placed.bounds.is_empty() { placed.world_from_node.translation } else { placed.bounds.centre() };
            let is_wanted = placed.node.kind != Kind::Group && !placed.node.kind.is_ground();
            is_wanted && self.is_pickable(id) && self.projection.project(middle).is_some_and(|at| rect.contains(at))
        });
        inside.map(|(_, placed)| placed.node.name.clone()).collect()
    }
}

pub fn miss_at<'a>(trail: &'a PlacedTrail, projection: &Projection, at: Pos2) -> Option<(u32, &'a Miss)> {
    let mut misses = (0..).zip(&trail.stretches).flat_map(|(index, stretch)| {
        stretch.batches.iter().flat_map(|batch| &batch.misses).map(move |miss| (index, miss))
    });
    misses.find(|(_, miss)| {
        projection.is_near(miss.position, at, REACH - 2.0) && projection.shows_miss(&trail.inputs.ground, miss)
    })
}

fn print_within(trail: &PlacedTrail, place: Bounds) -> Option<PrintId> {
    let batches = (0..)
        .zip(&trail.stretches)
        .flat_map(|(index, stretch)| stretch.batches.iter().map(move |batch| (index, batch)));
    let prints = batches
        .filter(|(_, batch)| batch.bounds.intersects(place))
        .flat_map(|(index, batch)| batch.prints.iter().map(move |print| (index, print)));
    let touched = prints.filter(|(_, print)| {
        trail.cutter(print.hind).is_some_and(|cutter| print.instance().bounds(cutter.bounds).intersects(place))
    });
    let nearest =
        touched.min_by(|a, b| a.1.position.distance(place.centre()).total_cmp(&b.1.position.distance(place.centre())));
    nearest.map(|(stretch, print)| PrintId { stretch, step: print.step, hind: print.hind, beside: print.beside })
}
