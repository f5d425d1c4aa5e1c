//! A walk, kept as a camera's rail or as a trail. Neither can pass through a portal, so each crossing starts another.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::ride::{Glance, camera_for};
use super::workspace::{NoticeLevel, Workspace};
use crate::geometry::cast::nearest_on_segment;
use crate::scene::path::tidy;
use crate::scene::{Anchor, Anchors, Kind, Node, Scene, Trail};
use crate::world::WALKING_SPEED;

/// In metres: how far a trail may stray from the walk.
const TOLERANCE: f64 = 0.06;
const LONGEST_SEGMENT: f64 = 3.0;
/// In seconds. A longer rest leaves a stop in the trail.
const SHORTEST_STOP: f64 = 0.8;
const RUNNING_PACE: f64 = 1.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Record {
    Rail,
    Trail,
}

/// One frame of a walk, in the room that the workspace shows.
#[derive(Clone, Copy)]
pub struct Stride {
    pub eye: DVec3,
    pub feet: DVec3,
    /// Both in radians.
    pub yaw: f64,
    pub pitch: f64,
    pub fov: f64,
    pub seconds: f64,
    pub speed: f64,
    pub has_crossed: bool,
}

/// The part of a rail between crossings.
#[derive(Default)]
struct Leg {
    holder: Option<String>,
    glances: Vec<Glance>,
    fov: f64,
}

/// The part of a trail since the last crossing.
#[derive(Default)]
struct Spoor {
    node: Option<String>,
    /// In world space. The last follows the walker.
    anchors: Vec<Anchor>,
    /// Where the walker has been since the anchor before that.
    passed: Vec<DVec3>,
    rest: f64,
}

#[derive(Default)]
pub struct Recording {
    legs: Option<Vec<Leg>>,
    spoor: Option<Spoor>,
}

impl Recording {
    pub fn is_on(&self, record: Record) -> bool {
        match record {
            Record::Rail => self.legs.is_some(),
            Record::Trail => self.spoor.is_some(),
        }
    }

    pub fn is_any_on(&self) -> bool {
        self.legs.is_some() || self.spoor.is_some()
    }

    pub fn start(&mut self, record: Record) {
        match record {
            Record::Rail => self.legs = Some(Vec::new()),
            Record::Trail => self.spoor = Some(Spoor::default()),
        }
    }

    /// Gives the first of the cameras that it made.
    pub fn stop(&mut self, record: Record, workspace: &mut Workspace) -> Option<String> {
        if record == Record::Trail {
            self.spoor.take()?;
            workspace.commit();
            return None;
        }
        let legs = self.legs.take()?;
        let cameras = Vec::from_iter(legs.iter().filter_map(|leg| {
            let holder = leg.holder.clone().filter(|holder| workspace.world.id(holder).is_some());
            Some((camera_for(&leg.glances, leg.fov)?, workspace.world.frame_of(holder.as_deref()), holder))
        }));
        let names = workspace.edit("Record rail", |scene| {
            Vec::from_iter(cameras.into_iter().map(|(node, frame, holder)| add(scene, node, frame, holder.as_deref())))
        })?;
        match names.as_slice() {
            [] => workspace.say(NoticeLevel::Warning, "That walk was too short for a rail."),
            [only] => workspace.say(NoticeLevel::Plain, format!("Recorded \"{only}\".")),
            _ => workspace
                .say(NoticeLevel::Plain, format!("Recorded \"{}\": a rail ends at each portal.", names.join("\", \""))),
        }
        names.into_iter().next()
    }

    /// `trail` has the settings for a new one.
    pub fn follow(&mut self, stride: Stride, workspace: &mut Workspace, trail: &Trail) {
        if let Some(legs) = &mut self.legs {
            if stride.has_crossed || legs.last().is_none_or(|leg| leg.holder != workspace.entered) {
                legs.push(Leg { holder: workspace.entered.clone(), ..Leg::default() });
            }
            legs.last_mut().expect("one was added above").extend(stride);
        }
        if let Some(spoor) = &mut self.spoor {
            if stride.has_crossed || spoor.node.as_ref().is_some_and(|name| workspace.world.id(name).is_none()) {
                *spoor = Spoor::default();
            }
            if spoor.extend(stride) {
                spoor.show(workspace, trail);
            }
        }
    }
}

/// Adds a node whose transform is given in world space, and gives its name.
fn add(scene: &mut Scene, mut node: Node, world_from_parent: DAffine3, parent: Option<&str>) -> String {
    node.set_transform(world_from_parent.inverse() * node.parent_from_node());
    scene.add([Arc::new(node)], parent).remove(0)
}

impl Leg {
    fn extend(&mut self, Stride { eye, yaw, pitch, fov, seconds, .. }: Stride) {
        let (time, yaw) = self.glances.last().map_or((0.0, yaw.to_degrees()), |last| {
            (last.time + seconds, last.yaw + (yaw.to_degrees() - last.yaw + 180.0).rem_euclid(360.0) - 180.0)
        });
        self.glances.push(Glance { time, eye, yaw, pitch: pitch.to_degrees() });
        self.fov = fov;
    }
}

impl Spoor {
    /// True if there is more to show.
    fn extend(&mut self, stride: Stride) -> bool {
        let pace = if stride.speed > 1.5 * WALKING_SPEED { RUNNING_PACE } else { 1.0 };
        let here = Anchor { pace, ..Anchor::auto(stride.feet) };
        self.rest = if stride.speed < 0.1 { self.rest + stride.seconds } else { 0.0 };
        let (count, Some(tip)) = (self.anchors.len(), self.anchors.last_mut()) else {
            self.anchors.push(here);
            return false;
        };
        if self.rest > SHORTEST_STOP && count > 1 && !tip.stop {
            *tip = Anchor { stop: true, ..here };
            return true;
        }
        let tip = *tip;
        if tip.position.distance(stride.feet) < 0.3 {
            return false;
        }
        self.passed.push(tip.position);
        let before = self.anchors[count.saturating_sub(2)];
        let strays =
            |point: &DVec3| nearest_on_segment(*point, before.position, stride.feet).distance(*point) > TOLERANCE;
        let is_long = before.position.distance(stride.feet) > LONGEST_SEGMENT;
        if count == 1
            || tip.stop
            || is_long
            || tip.pace != before.pace
            || tip.pace != pace
            || self.passed.iter().any(strays)
        {
            self.passed.clear();
        } else {
            self.anchors.pop();
        }
        self.anchors.push(here);
        true
    }

    fn show(&mut self, workspace: &mut Workspace, settings: &Trail) {
        let (mut scene, holder, origin) =
            (workspace.scene().clone(), workspace.entered.as_deref(), self.anchors[0].position);
        let name = self.node.get_or_insert_with(|| {
            let mut node = Node::with("trail", Kind::Trail(settings.clone())).at(origin);
            super::media::fit(&mut node.kind, &workspace.world, workspace.room(), origin);
            add(&mut scene, node, workspace.world.frame_of(holder), holder)
        });
        let local = |anchor: &Anchor| Anchor { position: tidy(anchor.position - origin), ..*anchor };
        if let Some((anchors, _)) = scene.node_mut(name).and_then(|node| node.kind.path_mut()) {
            *anchors = Anchors::from_iter(self.anchors.iter().map(local));
        }
        workspace.show("Leave trail", scene);
    }
}
