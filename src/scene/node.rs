use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::comments::Comments;
use super::record::{line_each, one_line, record};
use super::{Anchors, Kind, Tint};

record! {
    Node {
        name: String,
    }
    optional {
        position: DVec3 = DVec3::ZERO,
        rotation: DVec3 = DVec3::ZERO,
        scale: DVec3 = DVec3::ONE,
        layer: Option<String> = None,
        visible: bool = true,
        /// The editor's viewport will not select or move it.
        locked: bool = false,
        style: Option<String> = None,
        kind: Kind = Kind::Group,
        children: Nodes = Nodes::new(),
    }
    unsaved {
        comments: Comments,
    }
}

/// A clone shares all of it, and an edit copies only the run that holds the edited node.
pub type Nodes = imbl::Vector<Arc<Node>>;

/// Validation refuses NaN. With this, `Arc` takes a shared node to equal itself without looking into it.
impl Eq for Node {}

record! {
    Hole {
        prefab: String,
    }
    optional {
        side: Foot = Foot::Right,
        medium: Option<String> = None,
        age: f64 = 0.0,
        #[serde(serialize_with = "one_line")]
        tint: Option<Tint> = None,
        /// Picks the unevenness of a soft print's edge.
        seed: u32 = 0,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Foot {
    Left,
    Right,
}

record! {
    Camera {}
    optional {
        look_at: Option<DVec3> = None,
        fov: f64 = 50.0,
        ortho: Option<f64> = None,
        near: f64 = 0.05,
        duration: f64 = 5.0,
        /// The rail returns to its first anchor.
        closed: bool = false,
        /// Without `look_at`, the camera faces the way that the rail goes.
        look_ahead: bool = false,
        /// The times on the rail that `snapshot` tests.
        #[serde(serialize_with = "one_line")]
        snapshot_times: Vec<f64> = vec![0.0],
        #[serde(serialize_with = "line_each")]
        rail: Anchors = Anchors::new(),
        /// With any, the ride has their timing, stretched so that the last falls at `duration`.
        #[serde(serialize_with = "line_each")]
        keys: Vec<RailKey> = Vec::new(),
    }
}

record! {
    #[derive(Copy)]
    RailKey {
        time: f64,
        /// The share of the rail's length that lies behind the camera.
        along: f64,
    }
    optional {
        /// In degrees, from the node's own -Z: to the left, and up.
        yaw: f64 = 0.0,
        pitch: f64 = 0.0,
    }
}

impl RailKey {
    /// Where an even change from this key to a later one has come to at `time`.
    pub fn towards(&self, later: &Self, time: f64) -> Self {
        let share = ((time - self.time) / (later.time - self.time).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let between = |from: f64, to: f64| from + (to - from) * share;
        Self {
            time,
            along: between(self.along, later.along),
            yaw: between(self.yaw, later.yaw),
            pitch: between(self.pitch, later.pitch),
        }
    }
}

pub(super) fn walk(roots: &Nodes) -> impl Iterator<Item = &Arc<Node>> {
    let mut waiting: Vec<_> = roots.iter().rev().collect();
    std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(node.children.iter().rev())))
}

impl Node {
    pub fn with(name: impl Into<String>, kind: Kind) -> Self {
        Self { kind, ..Self::new(name.into()) }
    }

    pub fn at(self, position: DVec3) -> Self {
        Self { position, ..self }
    }

    pub fn orientation(&self) -> DQuat {
        let radians = self.rotation.map(f64::to_radians);
        DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
    }

    pub fn set_orientation(&mut self, orientation: DQuat) {
        let (y, x, z) = orientation.normalize().to_euler(EulerRot::YXZ);
        self.rotation = super::path::tidy(DVec3::new(x, y, z).map(f64::to_degrees));
    }

    pub fn parent_from_node(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.orientation(), self.position)
    }

    /// Shear, which a node cannot hold, is dropped.
    pub fn set_transform(&mut self, parent_from_node: DAffine3) {
        // Mirroring stays on the axes that have it, where it can.
        let signs = self.scale.signum();
        let (scale, orientation, position) =
            (parent_from_node * DAffine3::from_scale(signs)).to_scale_rotation_translation();
        self.position = super::path::tidy(position);
        self.scale = (scale * signs).map(|axis| format!("{axis:.6e}").parse().unwrap_or(axis));
        if !orientation.abs_diff_eq(self.orientation(), 1e-9) && !orientation.abs_diff_eq(-self.orientation(), 1e-9) {
            self.set_orientation(orientation);
        }
    }
}
