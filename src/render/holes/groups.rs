//! The hard prints and single holes of a view's room, by prefab.

use std::sync::Arc;

use crate::geometry::{Bounds, Revision};
use crate::render::device::shader_struct;
use crate::render::frame::{Frustum, Shot, View, owner_number};
use crate::world::{Batch, Cutter, Instance, NodeId, PlacedTrail, RoomId, World};

shader_struct! {
    pub struct OwnedHole as "OwnedHole" {
        pub instance: Instance,
        pub owner: u32,
    }
}

impl OwnedHole {
    pub fn scale(&self) -> f32 {
        self.instance.axes[0].length().max(self.instance.axes[2].length())
    }
}

/// One foot's share of a batch. It repeats what a frame reads of that, so that a scan of all runs stays in the cache.
pub struct Run {
    batch: Arc<Batch>,
    cutter: Arc<Cutter>,
    node: NodeId,
    room: RoomId,
    /// The batch's revision, and the foot.
    pub key: (Revision, usize),
    pub owner: u32,
    pub count: usize,
    bounds: Bounds,
    scale: f32,
}

impl Run {
    /// None for an invisible trail.
    pub fn all_of<'a>(world: &'a World, trail: &'a PlacedTrail) -> impl Iterator<Item = Self> {
        let (node, placed) = (trail.node, &world.nodes[trail.node]);
        let cutters = (0..2).filter_map(|foot| Some((foot, trail.inputs.cutters[foot].as_ref()?)));
        cutters.filter(|_| placed.visible).flat_map(move |(foot, cutter)| {
            trail.batches().filter(move |batch| !batch.instances[foot].is_empty()).map(move |batch| Self {
                batch: batch.clone(),
                cutter: cutter.clone(),
                node,
                room: placed.room,
                key: (batch.revision, foot),
                owner: owner_number(world, node),
                count: batch.instances[foot].len(),
                bounds: batch.bounds,
                scale: batch.scale,
            })
        })
    }

    pub fn node(&self) -> NodeId {
        self.node
    }

    pub fn instances(&self) -> &[Instance] {
        &self.batch.instances[self.key.1]
    }
}

pub struct Group<'a> {
    pub cutter: &'a Arc<Cutter>,
    pub runs: Vec<&'a Run>,
    pub singles: Vec<(OwnedHole, Bounds)>,
}

impl Group<'_> {
    pub fn holes(&self) -> impl Iterator<Item = OwnedHole> {
        let prints = self
            .runs
            .iter()
            .flat_map(|run| run.instances().iter().map(|&instance| OwnedHole { instance, owner: run.owner }));
        prints.chain(self.singles.iter().map(|(hole, _)| *hole))
    }

    pub fn count(&self) -> usize {
        self.runs.iter().map(|run| run.count).sum::<usize>() + self.singles.len()
    }

    /// Of each run, and then of each single hole.
    pub fn boxes(&self) -> impl Iterator<Item = Bounds> {
        self.runs.iter().map(|run| run.bounds).chain(self.singles.iter().map(|(_, bounds)| *bounds))
    }

    /// Those whose box is wanted, which is asked in the order of [`Self::boxes`].
    pub fn part(&self, mut is_wanted: impl FnMut(Bounds) -> bool) -> Self {
        Self {
            cutter: self.cutter,
            runs: self.runs.iter().copied().filter(|run| is_wanted(run.bounds)).collect(),
            singles: self.singles.iter().copied().filter(|(_, bounds)| is_wanted(*bounds)).collect(),
        }
    }

    pub fn within(&self, frustum: &Frustum) -> Self {
        self.part(|bounds| frustum.meets(bounds))
    }

    /// Takes out those that `is_far` accepts by their box and their scale.
    pub fn split_off(&mut self, is_far: impl Fn(Bounds, f32) -> bool) -> Self {
        Self {
            cutter: self.cutter,
            runs: self.runs.extract_if(.., |run| is_far(run.bounds, run.scale)).collect(),
            singles: self.singles.extract_if(.., |(hole, bounds)| is_far(*bounds, hole.scale())).collect(),
        }
    }
}

fn group_of<'a, 'g>(groups: &'g mut Vec<Group<'a>>, cutter: &'a Arc<Cutter>) -> &'g mut Group<'a> {
    match groups.iter().rposition(|group| Arc::ptr_eq(group.cutter, cutter)) {
        Some(place) => &mut groups[place],
        None => groups.push_mut(Group { cutter, runs: Vec::new(), singles: Vec::new() }),
    }
}

pub fn groups<'a>(shot: &'a Shot, view: &View, runs: &'a [Run]) -> Vec<Group<'a>> {
    let (world, mut groups) = (shot.world, Vec::new());
    let is_seen = |node: NodeId| Some(world.nodes[node].room) == view.room && shot.shows(node);
    for run in runs.iter().filter(|run| Some(run.room) == view.room && !shot.hidden[run.node]) {
        group_of(&mut groups, &run.cutter).runs.push(run);
    }
    for hole in world.holes.iter().filter(|hole| is_seen(hole.node)) {
        if let Some(instance) = hole.instance {
            group_of(&mut groups, &hole.cutter)
                .singles
                .push((OwnedHole { instance, owner: owner_number(world, hole.node) }, world.nodes[hole.node].bounds));
        }
    }
    groups.retain(|group| !group.cutter.is_empty());
    groups
}
