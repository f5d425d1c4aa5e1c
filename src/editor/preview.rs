//! A camera riding its rail, and what is worked out about the portals on other threads.

use std::sync::Arc;

use super::job::Job;
use super::model::{NoticeLevel, Workspace, detached};
use super::pop_watch::{PopCommand, PopWatch};
use crate::State;
use crate::geometry::Revision;
use crate::pops::map_pops;
use crate::render::{Gpu, Renderer};
use crate::world::{Change, CoverageMap, NodeId, Rig, Viewpoint, World};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PreviewMode {
    /// The portals answer to the editor's own view.
    #[default]
    Off,
    /// They answer to the camera, whose picture is an inset.
    Outside,
    Through,
}

/// What the timeline asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum PreviewCommand {
    UseCamera(String),
    SetMode(PreviewMode),
    ToggleLoop,
    Seek(f64),
    /// Seeks, and pauses.
    Scrub(f64),
    Pops(PopCommand),
}

/// A portal whose coverage map is wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapped {
    pub portal: String,
    pub with_pops: bool,
}

/// Each visible portal's name and first state, and every change.
#[derive(Default)]
pub struct Bands {
    pub first: Vec<(usize, String, State)>,
    pub changes: Vec<Change>,
}

#[derive(Default)]
pub struct Preview {
    pub camera: Option<String>,
    pub mode: PreviewMode,
    pub time: f64,
    pub is_playing: bool,
    pub plays_once: bool,
    pub bands: Bands,
    pub pops: PopWatch,
    pub mapped: Option<Mapped>,
    pub coverage: Option<Arc<CoverageMap>>,
    pub coverage_job: Option<Job<Option<CoverageMap>>>,
    rig: Option<Rig>,
    rig_of: Option<(Revision, Option<String>)>,
    bands_job: Option<Job<Bands>>,
    are_bands_stale: bool,
    coverage_of: Option<(Revision, Mapped)>,
}

impl Preview {
    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_ref()
    }

    pub fn rider(&mut self, world: &World) -> Option<(NodeId, Viewpoint)> {
        self.find_rig(world);
        self.rig.as_ref().filter(|_| self.mode != PreviewMode::Off).map(|rig| (rig.node, rig.viewpoint(self.time)))
    }

    pub fn apply(&mut self, command: PreviewCommand) {
        match command {
            PreviewCommand::UseCamera(name) => self.camera = Some(name),
            PreviewCommand::SetMode(mode) => self.mode = mode,
            PreviewCommand::ToggleLoop => self.plays_once ^= true,
            PreviewCommand::Seek(time) => self.seek(time),
            PreviewCommand::Scrub(time) => {
                self.seek(time);
                self.is_playing = false;
            }
            PreviewCommand::Pops(command) => self.pops.apply(command),
        }
    }

    pub fn step_out(&mut self) {
        if self.mode == PreviewMode::Through {
            self.mode = PreviewMode::Outside;
        }
    }

    fn seek(&mut self, time: f64) {
        self.time = time.clamp(0.0, self.rig.as_ref().map_or(0.0, |rig| rig.camera.duration));
        if self.mode == PreviewMode::Off {
            self.mode = PreviewMode::Outside;
        }
    }

    pub fn toggle_playing(&mut self) {
        self.is_playing = !self.is_playing;
        self.seek(if self.rig.as_ref().is_some_and(|rig| self.time >= rig.camera.duration) { 0.0 } else { self.time });
    }

    /// The chosen camera, or else the first that has a rail, outside the portals if it can be, or else any.
    fn find_rig(&mut self, world: &World) {
        let key = Some((world.revision, self.camera.clone()));
        if self.rig_of != key {
            let on_rail = || {
                let rigs = world.cameras().filter_map(|id| world.rig(id)).filter(|rig| rig.rail.is_some());
                rigs.min_by_key(|rig| world.nodes[rig.node].room != 0)
            };
            self.rig = self
                .camera
                .as_deref()
                .and_then(|name| world.rig(world.id(name)?))
                .or_else(on_rail)
                .or_else(|| world.find_rig(None).ok());
            (self.rig_of, self.are_bands_stale) = (key, true);
            self.pops.outdate();
        }
    }

    pub fn update(&mut self, context: &egui::Context, workspace: &mut Workspace, gpu: &Gpu, has_timeline: bool) {
        self.find_rig(&workspace.world);
        if !has_timeline {
            self.pops.apply(PopCommand::Open(None));
            if self.mode == PreviewMode::Outside {
                self.mode = PreviewMode::Off;
            }
        }
        self.is_playing &= self.rig.is_some() && self.mode != PreviewMode::Off;
        if let Some(duration) = self.rig.as_ref().map(|rig| rig.camera.duration).filter(|_| self.is_playing) {
            let time = self.time + f64::from(context.input(|input| input.stable_dt.min(0.25)));
            self.is_playing = time < duration || !self.plays_once;
            self.time = if self.plays_once { time.min(duration) } else { time % duration };
            context.request_repaint();
        }
        let is_at_rest = !workspace.document.is_in_gesture();
        if has_timeline && is_at_rest && self.bands_job.is_none() && std::mem::take(&mut self.are_bands_stale) {
            self.bands_job = self.rig.clone().map(|rig| {
                let build = detached::world_without_prints(workspace);
                Job::start(context, move |_| Ok(bands(&build(), &rig)))
            });
        }
        if let Some(Ok(bands)) = Job::finish(&mut self.bands_job) {
            self.bands = bands;
            context.request_repaint();
        }
        self.pops.update(context, workspace, gpu, self.rig.as_ref().filter(|_| has_timeline && is_at_rest));
        self.update_coverage(context, workspace, gpu);
    }

    fn update_coverage(&mut self, context: &egui::Context, workspace: &mut Workspace, gpu: &Gpu) {
        let world = &workspace.world;
        let portal = self.mapped.as_ref().and_then(|mapped| world.portal_index(world.id(&mapped.portal)?));
        let key = self.mapped.clone().filter(|_| portal.is_some()).map(|mapped| (world.revision, mapped));
        if !workspace.document.is_in_gesture() && std::mem::replace(&mut self.coverage_of, key.clone()) != key {
            self.coverage = self.coverage.take().filter(|_| portal.is_some());
            self.coverage_job = portal.map(|portal| {
                let build = detached::world_without_prints(workspace);
                let gpu = self.mapped.as_ref().filter(|mapped| mapped.with_pops).map(|_| gpu.clone());
                Job::start(context, move |progress| {
                    // A pool of its own keeps the shared one free for edits.
                    let world = in_own_pool(build);
                    let mut map = in_own_pool(|| world.space().coverage(portal, || !progress.is_cancelled()));
                    if let (Some(map), Some(gpu)) = (&mut map, gpu) {
                        map_pops(&mut Renderer::new(gpu), &world, portal, map, progress)?;
                    }
                    Ok(map)
                })
            });
        }
        match Job::finish(&mut self.coverage_job) {
            Some(Ok(Some(map))) => self.coverage = Some(Arc::new(map)),
            Some(Ok(None)) => {
                self.coverage = None;
                workspace.say(NoticeLevel::Warning, "There is no ground around that portal to draw a map on.");
            }
            Some(Err(error)) => workspace.say(NoticeLevel::Error, error),
            None => {}
        }
    }

    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        self.bands_job.is_some()
            || self.pops.job.is_some()
            || self.pops.cures_job.is_some()
            || self.coverage_job.is_some()
    }
}

fn in_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

fn bands(world: &World, rig: &Rig) -> Bands {
    let verdicts = world.space().sight(rig.position(0.0)).verdicts.into_iter().enumerate();
    let first = verdicts.filter_map(|(portal, verdict)| {
        Some((portal, world.name(world.portals[portal].node).to_owned(), verdict?.state))
    });
    Bands { first: first.collect(), changes: in_own_pool(|| world.space().changes(rig)) }
}
