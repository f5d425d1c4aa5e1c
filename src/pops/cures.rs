//! Changes to a portal that might lessen a pop, each tried out along the whole rail.

use std::fmt;

use glam::UVec2;
use serde::Serialize;

use super::HARMLESS;
use super::meter::PopMeter;
use super::rail::{Pop, view_of};
use crate::import::Library;
use crate::progress::Progress;
use crate::render::Renderer;
use crate::scene::{Cast, Kind, Portal, Scene};
use crate::world::{Change, NodeId, Rig, World, frame_times};
use crate::{Error, State};

/// In metres, the gentlest first.
const BLENDS: [f64; 4] = [0.25, 0.5, 1.0, 2.0];
const RADII: [f64; 3] = [0.25, 0.5, 1.0];
const DISTANCES: [f64; 12] = [0.5, 1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0, 30.0, 50.0, 80.0, 120.0];

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "cure", rename_all = "snake_case")]
pub enum Remedy {
    Blend { blend: f64 },
    Sphere { radius: f64 },
    MaxDistance { max_distance: f64 },
    HideLess { spared: Vec<String>, hides: Vec<String> },
}

impl Remedy {
    fn applied_to(&self, portal: &Portal) -> Portal {
        let portal = portal.clone();
        match *self {
            Self::Blend { blend } => Portal { blend, ..portal },
            Self::Sphere { radius } => Portal { cast: Cast::Sphere { radius }, ..portal },
            Self::MaxDistance { max_distance } => Portal { max_distance: Some(max_distance), ..portal },
            Self::HideLess { ref hides, .. } => Portal { hides: hides.clone(), ..portal },
        }
    }

    pub fn apply(&self, scene: &mut Scene, portal: &str) {
        if let Some(Kind::Portal(portal)) = scene.node_mut(portal).map(|node| &mut node.kind) {
            *portal = self.applied_to(portal);
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blend { blend } => write!(f, "Blend over {blend} m"),
            Self::Sphere { radius } => write!(f, "Cast a sphere of {radius} m"),
            Self::MaxDistance { max_distance } => write!(f, "Hide only within {max_distance} m"),
            Self::HideLess { spared, .. } if spared.len() > 2 => {
                write!(f, "Stop hiding {} and {} more", spared[0], spared.len() - 1)
            }
            Self::HideLess { spared, .. } => write!(f, "Stop hiding {}", spared.join(" and ")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Cure {
    pub remedy: Remedy,
    /// What becomes of the pop, which a cure may move along the rail.
    pub percent: f64,
    /// The portal's largest pop on the rail, since a cure for one may make another.
    pub worst_percent: f64,
    /// The share of the rail's time, from 0 to 1, for which the portal hides its nodes.
    pub hiding: f64,
}

/// A portal's switches along the rail with some settings: their times and pops.
#[derive(Clone)]
struct Trial {
    pops: Vec<(f64, f64)>,
    hiding: f64,
}

/// A portal, a time and what is hidden. A blend changes none of them, so it needs no new pictures.
type Switch = (usize, f64, Vec<String>);

/// Tries cures on a world of its own, and remembers what it has measured.
pub struct CureFinder<'a> {
    meter: PopMeter<'a>,
    world: World,
    library: &'a Library,
    rig: &'a Rig,
    scene: Scene,
    trials: Vec<((usize, Portal), Trial)>,
    jumps: Vec<(Switch, f64)>,
}

impl<'a> CureFinder<'a> {
    pub fn new(renderer: &'a mut Renderer, world: World, library: &'a Library, rig: &'a Rig, size: UVec2) -> Self {
        let (meter, scene) = (PopMeter::new(renderer, size), world.scene.clone());
        Self { meter, world, library, rig, scene, trials: Vec::new(), jumps: Vec::new() }
    }

    /// The best of each kind of cure that can apply, the best first. Each lessens this pop or the portal's worst,
    /// and none makes that worse or stops the portal hiding altogether.
    pub fn cures(&mut self, pop: &Pop, progress: &Progress) -> Result<Vec<Cure>, Error> {
        self.world.update(&self.scene, self.library);
        let (kinds, mut cures) = (candidates(&self.world, self.rig, pop), Vec::new());
        let settings = self.world.portals[pop.change.portal].portal.clone();
        let before = self.trial(pop, progress)?;
        let worst = |trial: &Trial| trial.pops.iter().map(|pop| pop.1).fold(0.0, f64::max);
        // A switch stands for the nearest of those that there were.
        let is_this = |time: f64| {
            before.pops.iter().all(|(other, _)| (time - pop.change.time).abs() <= (time - other).abs() + 1e-9)
        };
        // Among those that leave no pop to see, the best is the one that gives up the least hiding.
        let cost = |cure: &Cure| {
            cure.percent.max(HARMLESS) + cure.worst_percent.max(HARMLESS) - 1e-3 * cure.hiding.min(before.hiding)
        };
        for (index, kind) in kinds.iter().enumerate() {
            let mut tried = Vec::new();
            for remedy in kind {
                progress.reach(index as f64 / kinds.len() as f64)?;
                let mut scene = self.scene.clone();
                remedy.apply(&mut scene, &pop.portal);
                self.world.update(&scene, self.library);
                let trial = self.trial(pop, progress)?;
                let percent = trial.pops.iter().filter(|pop| is_this(pop.0)).map(|pop| pop.1).fold(0.0, f64::max);
                let helps =
                    worst(&trial) < worst(&before) || (worst(&trial) == worst(&before) && percent < pop.percent);
                if helps && trial.hiding > 0.0 && remedy.applied_to(&settings) != settings {
                    tried.push(Cure {
                        remedy: remedy.clone(),
                        percent,
                        worst_percent: worst(&trial),
                        hiding: trial.hiding,
                    });
                    if percent < HARMLESS {
                        tried.drain(..tried.len() - 1);
                        break;
                    }
                }
            }
            cures.extend(tried.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))));
        }
        cures.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        Ok(cures)
    }

    /// With the pop's portal as the world has it now.
    fn trial(&mut self, pop: &Pop, progress: &Progress) -> Result<Trial, Error> {
        let (Self { world, rig, .. }, portal) = (&*self, pop.change.portal);
        let key = (portal, world.portals[portal].portal.clone());
        if let Some((_, trial)) = self.trials.iter().find(|(known, _)| *known == key) {
            return Ok(trial.clone());
        }
        let changes = world.space().changes_among(portal..portal + 1, rig);
        let first = world.space().state(&world.portals[portal], rig.position(0.0));
        let starts = [(0.0, first)].into_iter().chain(changes.iter().map(|change| (change.time, change.to)));
        let spans = starts.zip(changes.iter().map(|change| change.time).chain([rig.camera.duration]));
        let clear: f64 =
            spans.filter(|((_, state), _)| *state == State::Clear).map(|((start, _), end)| end - start).sum();
        let mut trial = Trial { pops: Vec::new(), hiding: clear / rig.camera.duration };
        for change in changes.iter().filter(|change| change.switches_hiding()) {
            progress.reach(0.0)?;
            trial
                .pops
                .push((change.time, self.jump(change)? * self.world.space().abruptness(self.rig, change, &changes)));
        }
        self.trials.push((key, trial.clone()));
        Ok(trial)
    }

    fn jump(&mut self, change: &Change) -> Result<f64, Error> {
        let key = (change.portal, change.time, self.world.portals[change.portal].portal.hides.clone());
        if let Some(&(_, percent)) = self.jumps.iter().find(|(known, _)| *known == key) {
            return Ok(percent);
        }
        let percent = self.meter.jump(&self.world, change.portal, view_of(self.rig, change))?.percent;
        self.jumps.push((key, percent));
        Ok(percent)
    }
}

/// For each kind of cure, what to try, the gentlest first.
fn candidates(world: &World, rig: &Rig, pop: &Pop) -> [Vec<Remedy>; 4] {
    let placed = &world.portals[pop.change.portal];
    let distance = |time: f64| rig.position(time).distance(placed.centre());
    let (here, nearest) =
        (distance(pop.change.time), frame_times(rig.camera.duration, 500).map(distance).fold(f64::MAX, f64::min));
    // From further away the nodes are smaller, and from nearer the window covers them.
    let further =
        DISTANCES.into_iter().filter(|&limit| placed.portal.max_distance.is_some_and(|now| limit > 1.5 * now));
    let nearer = Vec::from_iter(DISTANCES.into_iter().filter(|&limit| nearest < limit && limit < 0.9 * here));
    let nearer = [nearer.last(), nearer.get(nearer.len() / 2), nearer.first()].into_iter().flatten().copied();
    let radii = RADII.into_iter().filter(|_| !placed.portal.occluders.is_empty());
    let spare = |spared: Vec<String>| {
        let ids = Vec::from_iter(spared.iter().filter_map(|name| world.id(name)));
        let hides = Vec::from_iter(placed.hides.iter().flat_map(|family| without(world, family.start, &ids)));
        (!hides.is_empty()).then_some(Remedy::HideLess { spared, hides })
    };
    // The largest object, and then as many as make nine tenths of what they all make.
    let sum = |objects: &[(String, f64)]| objects.iter().map(|object| object.1).sum::<f64>();
    let most = (1..pop.objects.len()).find(|&count| sum(&pop.objects[..count]) >= 0.9 * sum(&pop.objects));
    let largest = [1, most.unwrap_or(pop.objects.len())].into_iter().filter_map(|count| pop.objects.get(..count));
    let largest = largest
        .filter(|objects| !objects.is_empty())
        .map(|objects| objects.iter().map(|(name, _)| name.clone()).collect());
    // Where only shadows jump, nothing says whose they are.
    let each =
        placed.portal.hides.iter().take(if pop.objects.is_empty() { 4 } else { 0 }).map(|name| vec![name.clone()]);
    [
        BLENDS.into_iter().filter(|&blend| blend > placed.portal.blend).map(|blend| Remedy::Blend { blend }).collect(),
        radii.map(|radius| Remedy::Sphere { radius }).collect(),
        further.take(2).chain(nearer).map(|max_distance| Remedy::MaxDistance { max_distance }).collect(),
        largest.chain(each).filter_map(spare).collect(),
    ]
}

/// The fewest names that hide a node's family but for `spared`. A node above a spared one has to show too.
fn without(world: &World, node: NodeId, spared: &[NodeId]) -> Vec<String> {
    let family = world.nodes[node].family.clone();
    if !spared.iter().any(|id| family.contains(id)) {
        return vec![world.name(node).to_owned()];
    }
    family
        .filter(|&id| world.nodes[id].parent == Some(node) && !spared.contains(&node))
        .flat_map(|child| without(world, child, spared))
        .collect()
}
