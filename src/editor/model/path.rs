//! A path as the editor handles it: a trail, a track, a camera's rail, or the outline of a drawn prefab.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::follow_ground::follow_ground;
use crate::geometry::Cubic;
use crate::scene::path::{self, Handle, tidy};
use crate::scene::{Anchors, DrawnPath, HandleMode, Kind, PrefabShape, RailKey, Scene, Trail};
use crate::world::{EYE_HEIGHT, NodeId, Solids, World};

/// An anchor higher than this over the ground flies level instead of following it.
const HIGHEST_LIFT: f64 = 4.0;

/// What a trail's stride does at an anchor.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    Free,
    Pin,
    Stop,
}

#[derive(Clone)]
pub struct ActivePath {
    node: String,
    /// For a drawn prefab, its name and which of its paths.
    outline: Option<(String, usize)>,
    pub anchors: Anchors,
    pub closed: bool,
    pub trail: Option<Trail>,
    /// A camera's.
    pub keys: Vec<RailKey>,
    /// For a path that lands on the ground: how far above it its rays start, and how far below it they end.
    pub rays: Option<(f64, f64)>,
    pub world_from_path: DAffine3,
    /// Nothing, for an outline, which lies in its own plane.
    pub ground: Arc<Solids>,
}

impl ActivePath {
    pub(super) fn of(world: &World, id: NodeId, outline: usize) -> Option<Self> {
        let placed = &world.nodes[id];
        let plain = |anchors: &Anchors, closed| Self {
            node: placed.node.name.clone(),
            outline: None,
            anchors: anchors.clone(),
            closed,
            trail: None,
            keys: Vec::new(),
            rays: None,
            world_from_path: placed.world_from_node,
            ground: world.rooms[placed.room].ground.clone(),
        };
        match &placed.node.kind {
            Kind::Trail(trail) => Some(Self {
                trail: Some(trail.clone()),
                rays: Some((trail.above, trail.below)),
                ground: world.trail(id)?.inputs.ground.clone(),
                ..plain(&trail.anchors, trail.closed)
            }),
            Kind::Track(track) => Some(Self {
                rays: Some((track.above, track.below)),
                ground: world.track(id)?.ground.clone(),
                ..plain(&track.anchors, track.closed)
            }),
            Kind::Camera(camera) => Some(Self { keys: camera.keys.clone(), ..plain(&camera.rail, camera.closed) }),
            Kind::Hole(hole) => {
                let PrefabShape::Drawn { paths } = &world.scene.prefabs.get(&hole.prefab)?.shape else { return None };
                let anchors = paths.get(outline).map(|path| path.anchors.clone()).unwrap_or_default();
                Some(Self {
                    outline: Some((hole.prefab.clone(), outline.min(paths.len()))),
                    ground: Arc::default(),
                    ..plain(&anchors, true)
                })
            }
            Kind::Group | Kind::Object(_) | Kind::Portal(_) => None,
        }
    }

    pub fn is_outline(&self) -> bool {
        self.outline.is_some()
    }

    /// How far over the ground a new anchor goes.
    pub fn lift(&self) -> f64 {
        if self.rays.is_some() || self.is_outline() { 0.0 } else { EYE_HEIGHT }
    }

    pub fn point(&self, index: usize) -> DVec3 {
        self.world_from_path.transform_point3(self.anchors[index].position)
    }

    pub fn local(&self, point: DVec3) -> DVec3 {
        let local = tidy(self.world_from_path.inverse().transform_point3(point));
        if self.is_outline() { local.with_y(0.0) } else { local }
    }

    pub fn cubics(&self) -> Vec<Cubic> {
        path::cubics(&self.anchors, self.closed).iter().map(|cubic| cubic.transformed(&self.world_from_path)).collect()
    }

    /// In world space. The outer handles of an open path shape nothing and are left out.
    pub fn handle_tips(&self, index: usize) -> Vec<(Handle, DVec3)> {
        let before = index.checked_sub(1).or(self.closed.then(|| self.anchors.len() - 1));
        let tip = |segment: usize, control: usize| {
            path::cubics_in(&self.anchors, self.closed, segment..segment + 1).pop().map(|cubic| cubic.0[control])
        };
        let tips = [(Handle::In, before.and_then(|segment| tip(segment, 2))), (Handle::Out, tip(index, 1))];
        tips.into_iter()
            .filter_map(|(handle, tip)| Some((handle, self.world_from_path.transform_point3(tip?))))
            .collect()
    }

    /// The floor nearest to a point.
    pub fn floor_near(&self, point: DVec3) -> Option<f64> {
        self.ground
            .floors_at(point)
            .map(|hit| hit.point.y)
            .min_by(|a, b| (a - point.y).abs().total_cmp(&(b - point.y).abs()))
    }

    /// How high an anchor is over the ground that it would slide on.
    pub fn lift_of(&self, index: usize) -> Option<f64> {
        let point = self.point(index);
        self.floor_near(point - DVec3::Y * self.lift())
            .map(|floor| point.y - floor)
            .filter(|lift| lift.abs() < HIGHEST_LIFT)
    }

    /// Mends a trail or a track around `anchors`, and gives their indices afterwards.
    pub(super) fn follow_ground(&mut self, anchors: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut indices: Vec<usize> = anchors.iter().copied().collect();
        let Some(mut trail) = self.rays.map(|(above, below)| Trail {
            above,
            below,
            closed: self.closed,
            ..Trail::new(self.anchors.clone())
        }) else {
            return anchors.clone();
        };
        for place in 0..indices.len() {
            let index = indices[place];
            let around_the_end =
                (trail.closed && index < 2).then(|| trail.anchors.len().saturating_sub(2)..trail.anchors.len());
            for segments in around_the_end.into_iter().chain(std::iter::once(index.saturating_sub(2)..index + 2)) {
                for added in follow_ground(&mut trail, segments, self.world_from_path, &self.ground) {
                    for index in indices.iter_mut().filter(|index| **index >= added) {
                        *index += 1;
                    }
                }
            }
        }
        self.anchors = trail.anchors;
        indices.into_iter().collect()
    }

    /// Keeps tweaks on their prints as stretches are renumbered.
    pub(super) fn set_hold(&mut self, index: usize, hold: Hold) {
        let (was_pinned, pin) = (self.anchors[index].is_pinned(), hold != Hold::Free);
        (self.anchors[index].pin, self.anchors[index].stop) = (hold == Hold::Pin, hold == Hold::Stop);
        // Automatic handles would carry a neighbour's move across the pin.
        if pin && self.anchors[index].mode == HandleMode::Auto {
            path::set_mode(&mut self.anchors, self.closed, index, HandleMode::Aligned);
        }
        let starts_stretch = index > 0 && (self.closed || index + 1 < self.anchors.len());
        if was_pinned == pin || !starts_stretch {
            return;
        }
        let stretch = self.anchors.iter().take(index).skip(1).filter(|anchor| anchor.is_pinned()).count() as u32;
        if let Some(Trail { tweaks, .. }) = &mut self.trail {
            tweaks.retain(|tweak| pin || tweak.stretch != stretch + 1);
            for tweak in tweaks.iter_mut().filter(|tweak| tweak.stretch > stretch) {
                tweak.stretch = if pin { tweak.stretch + 1 } else { tweak.stretch - 1 }
            }
        }
    }

    pub fn split(mut self, segment: usize, t: f64) -> Self {
        path::split(&mut self.anchors, self.closed, segment, t);
        self
    }

    pub fn stored_in(&self, scene: &Scene) -> Scene {
        let (mut scene, anchors) = (scene.clone(), self.anchors.clone());
        if let Some((prefab, index)) = &self.outline {
            if let Some(PrefabShape::Drawn { paths }) = scene.prefabs.get_mut(prefab).map(|prefab| &mut prefab.shape) {
                paths.resize(paths.len().max(index + 1), DrawnPath::default());
                paths[*index].anchors = anchors;
                paths.retain(|path| !path.anchors.is_empty());
            }
            return scene;
        }
        let Some(node) = scene.node_mut(&self.node) else { return scene };
        if let Some(trail) = &self.trail {
            node.kind = Kind::Trail(trail.clone());
        }
        if let Kind::Camera(camera) = &mut node.kind {
            camera.keys.clone_from(&self.keys);
        }
        if let Some((stored, closed)) = node.kind.path_mut() {
            (*stored, *closed) = (anchors, self.closed);
        }
        scene
    }
}

/// A drag of anchors. Each move starts again from the scene as it was, so anchors that were added to follow the
/// ground go again when they are no longer needed.
pub struct AnchorDrag {
    pub path: ActivePath,
    scene: Scene,
    indices: BTreeSet<usize>,
}

impl AnchorDrag {
    pub(super) fn new(path: ActivePath, scene: Scene, indices: BTreeSet<usize>) -> Self {
        Self { path, scene, indices }
    }

    pub fn of_trail(world: &World, trail: NodeId, anchor: usize) -> Option<Self> {
        Some(Self::new(ActivePath::of(world, trail, 0)?, world.scene.clone(), BTreeSet::from([anchor])))
    }

    /// Over the ground. Gives the scene, and the indices that the dragged anchors have in it.
    pub fn slid(&self, by: DVec3) -> (Scene, BTreeSet<usize>) {
        let mut path = self.path.clone();
        for &index in &self.indices {
            let target = path.point(index) + by;
            let landed = path
                .lift_of(index)
                .and_then(|lift| Some(target.with_y(path.floor_near(target - DVec3::Y * lift)? + lift)));
            path.anchors[index].position = path.local(landed.unwrap_or(target));
        }
        let indices = path.follow_ground(&self.indices);
        (path.stored_in(&self.scene), indices)
    }

    /// Freely, by a transform in world space.
    pub fn transformed(&self, transform: DAffine3) -> (Scene, BTreeSet<usize>) {
        let mut path = self.path.clone();
        let local = path.world_from_path.inverse() * transform * path.world_from_path;
        for &index in &self.indices {
            let position = path.local(transform.transform_point3(path.point(index)));
            let anchor = &mut path.anchors[index];
            [anchor.handle_in, anchor.handle_out] =
                [anchor.handle_in, anchor.handle_out].map(|handle| tidy(local.transform_vector3(handle)));
            anchor.position = position;
        }
        (path.stored_in(&self.scene), self.indices.clone())
    }

    pub fn with_pace(&self, pace: f64) -> (Scene, BTreeSet<usize>) {
        let mut path = self.path.clone();
        for &index in &self.indices {
            path.anchors[index].pace = pace;
        }
        (path.stored_in(&self.scene), self.indices.clone())
    }

    pub fn with_handle(&self, index: usize, handle: Handle, tip: DVec3) -> (Scene, BTreeSet<usize>) {
        let mut path = self.path.clone();
        if path.anchors[index].mode == HandleMode::Auto {
            path::set_mode(&mut path.anchors, path.closed, index, HandleMode::Aligned);
        }
        let offset = path.local(tip) - path.anchors[index].position;
        path.anchors[index].set_handle(handle, offset);
        let indices = path.follow_ground(&BTreeSet::from([index]));
        (path.stored_in(&self.scene), indices)
    }
}
