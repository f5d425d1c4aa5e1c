//! A walk, kept as a camera's rail or as a trail. Neither can pass through a portal, so each crossing starts another.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};

use super::workspace::{NoticeLevel, Workspace};
use crate::geometry::cast::nearest_on_segment;
use crate::scene::path::{self, tidy};
use crate::scene::{Anchor, Anchors, Camera, Kind, Node, Scene, Trail, fields};
use crate::world::{Viewpoint, WALKING_SPEED};

/// In metres: how far a rail or a trail may stray from the walk.
const TOLERANCE: f64 = 0.06;
const SHORTEST_RAIL: f64 = 0.5;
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
    pub forward: DVec3,
    pub seconds: f64,
    pub speed: f64,
    pub has_crossed: bool,
}

/// The part of a rail between crossings.
#[derive(Default)]
struct Leg {
    holder: Option<String>,
    /// Eyes, and the ways that they look.
    views: Vec<(DVec3, DVec3)>,
    seconds: f64,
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
            Some((leg.camera()?, workspace.world.frame_of(holder.as_deref()), holder))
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
            let leg = legs.last_mut().expect("one was added above");
            if leg.views.last().is_none_or(|(eye, _)| eye.distance(stride.eye) > 0.005) {
                leg.seconds += stride.seconds * f64::from(!leg.views.is_empty());
                leg.views.push((stride.eye, stride.forward));
            }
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
    /// A rail has no key frames for its gaze. It looks ahead, at one point or one way, whichever is most like the walk.
    fn camera(&self) -> Option<Node> {
        let eyes = Vec::from_iter(self.views.iter().map(|(eye, _)| *eye));
        if eyes.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>() <= SHORTEST_RAIL {
            return None;
        }
        let error = |gaze: &dyn Fn(usize) -> DVec3| {
            let errors =
                self.views.iter().enumerate().map(|(index, (_, way))| 1.0 - gaze(index).normalize_or_zero().dot(*way));
            errors.sum::<f64>() / eyes.len() as f64
        };
        let mean: DVec3 = self.views.iter().map(|(_, way)| *way).sum();
        let target = self.target();
        // Within about 8° of the others, the plainest wins.
        let of_ahead = error(&|index| eyes[(index + 1).min(eyes.len() - 1)] - eyes[index.saturating_sub(1)]) - 0.01;
        let (of_mean, of_target) = (error(&|_| mean) - 0.002, error(&|index| target - eyes[index]));
        let look_at = (of_target < of_ahead.min(of_mean)).then(|| tidy(target));
        let look_ahead = look_at.is_none() && of_ahead <= of_mean;
        let duration = ((self.seconds * 10.0).round() / 10.0).clamp(0.1, *fields::DURATION.valid.end());
        let mut node = Node::with("walk", Kind::Group).at(tidy(eyes[0]));
        if look_at.is_none() && !look_ahead {
            node.set_orientation(Viewpoint::facing(mean, DVec3::Y).unwrap_or_default());
        }
        let node_from_world = node.parent_from_node().inverse();
        let local = Vec::from_iter(eyes.iter().map(|&eye| tidy(node_from_world.transform_point3(eye))));
        let (rail, snapshot_times) = (path::fit(&local, TOLERANCE), vec![0.0, duration / 2.0, duration]);
        Some(Node {
            kind: Kind::Camera(Camera { look_at, look_ahead, duration, rail, snapshot_times, ..Camera::new() }),
            ..node
        })
    }

    /// The point nearest to all lines of sight. It is not finite if they are parallel.
    fn target(&self) -> DVec3 {
        let across = |way: DVec3| DMat3::IDENTITY - DMat3::from_cols(way * way.x, way * way.y, way * way.z);
        let all: DMat3 = self.views.iter().map(|&(_, way)| across(way)).sum();
        all.inverse() * self.views.iter().map(|&(eye, way)| across(way) * eye).sum::<DVec3>()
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
