//! Where pictures are taken from.

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, EulerRot};

use super::ground::{NodeId, Placed, RoomId};
use crate::geometry::Curve;
use crate::scene::{Camera, Kind, RailKey, path};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical angle, in degrees.
    Perspective {
        fov: f64,
    },
    Orthographic {
        height: f64,
    },
}

/// Where a picture is taken from. It looks along its -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub position: DVec3,
    pub orientation: DQuat,
    pub lens: Lens,
    pub near: f64,
    pub room: RoomId,
}

impl Lens {
    /// Half the height of the picture, in metres, at a depth.
    pub fn half_height(self, depth: f64) -> f64 {
        match self {
            Self::Perspective { fov } => (fov.to_radians() / 2.0).tan() * depth,
            Self::Orthographic { height } => height / 2.0,
        }
    }

    pub fn is_orthographic(self) -> bool {
        matches!(self, Self::Orthographic { .. })
    }
}

impl Viewpoint {
    /// Facing `forward` with `up` as near to the top as can be. Straight down has -Z at the top.
    pub fn facing(forward: DVec3, up: DVec3) -> Option<DQuat> {
        let back = -forward.try_normalize()?;
        let right =
            Some(up.cross(back)).filter(|right| right.length() > 1e-9 * up.length()).map_or(DVec3::X, DVec3::normalize);
        Some(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize())
    }

    pub fn world_from_view(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.orientation, self.position)
    }

    pub fn forward(&self) -> DVec3 {
        self.orientation * DVec3::NEG_Z
    }

    pub fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.position).dot(self.forward())
    }

    /// The origin and unit direction of the ray through a point of the picture, given in half heights from its
    /// centre, with Y up.
    pub fn ray(&self, point: DVec2) -> (DVec3, DVec3) {
        let sideways = self.orientation * (point * self.lens.half_height(1.0)).extend(0.0);
        match self.lens {
            Lens::Perspective { .. } => (self.position, (self.forward() + sideways).normalize()),
            Lens::Orthographic { .. } => (self.position + sideways, self.forward()),
        }
    }
}

/// A camera node, ready to give its viewpoint at any time.
#[derive(Clone)]
pub struct Rig {
    pub node: NodeId,
    pub camera: Camera,
    pub rail: Option<Curve>,
    world_from_node: DAffine3,
    room: RoomId,
}

impl Rig {
    /// None for a node that is no camera.
    pub fn of(node: NodeId, placed: &Placed) -> Option<Self> {
        let Kind::Camera(camera) = &placed.node.kind else { return None };
        let cubics = path::cubics(&camera.rail, camera.closed);
        let rail = Curve::from_cubics(cubics.iter().map(|cubic| cubic.transformed(&placed.world_from_node)));
        Some(Self { node, camera: camera.clone(), rail, world_from_node: placed.world_from_node, room: placed.room })
    }

    pub fn position(&self, time: f64) -> DVec3 {
        match &self.rail {
            Some(rail) => rail.point(self.distance(rail, time)),
            None => self
                .world_from_node
                .transform_point3(self.camera.rail.front().map_or(DVec3::ZERO, |only| only.position)),
        }
    }

    fn progress(&self, time: f64) -> RailKey {
        let (keys, share) = (&self.camera.keys, (time / self.camera.duration).clamp(0.0, 1.0));
        let Some(last) = keys.last() else { return RailKey::new(time, share) };
        let next = keys.partition_point(|key| key.time < share * last.time);
        keys[next.saturating_sub(1)].towards(&keys[next], share * last.time)
    }

    fn distance(&self, rail: &Curve, time: f64) -> f64 {
        self.progress(time).along * rail.length()
    }

    pub fn viewpoint(&self, time: f64) -> Viewpoint {
        let position = self.position(time);
        let ahead = self.rail.as_ref().filter(|_| self.camera.look_ahead).map(|rail| {
            // A chord a metre long turns more gently than the tangent, and has a direction at corners.
            let at = |distance: f64| {
                rail.point(if self.camera.closed { distance.rem_euclid(rail.length().max(1e-9)) } else { distance })
            };
            at(self.distance(rail, time) + 0.5) - at(self.distance(rail, time) - 0.5)
        });
        let aimed = self
            .camera
            .look_at
            .map(|target| target - position)
            .or(ahead)
            .and_then(|forward| Viewpoint::facing(forward, DVec3::Y));
        let own = || {
            let (axes, RailKey { yaw, pitch, .. }) = (self.world_from_node.matrix3, self.progress(time));
            let gaze = DQuat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), 0.0);
            Some(Viewpoint::facing(-axes.z_axis, axes.y_axis)? * gaze)
        };
        Viewpoint {
            position,
            orientation: aimed.or_else(own).unwrap_or_default(),
            lens: self
                .camera
                .ortho
                .map_or(Lens::Perspective { fov: self.camera.fov }, |height| Lens::Orthographic { height }),
            near: self.camera.near,
            room: self.room,
        }
    }
}
