//! The pops of the previewed rail and the cures of one of them, kept in step with the scene on other threads.

use glam::UVec2;

use super::job::Job;
use super::model::{NoticeLevel, Workspace, detached};
use crate::geometry::Revision;
use crate::pops::{Cure, CureFinder, Pop, find_pops};
use crate::render::{Gpu, Renderer};
use crate::world::Rig;

/// As `portals` has it by default, so that both give the same figures.
const SIZE: UVec2 = UVec2::new(640, 360);

#[derive(Clone, Debug, PartialEq)]
pub enum PopCommand {
    Find,
    /// Keeps the list, and leaves it stale.
    Cancel,
    /// A place in the list.
    Open(Option<usize>),
}

#[derive(Default)]
pub struct PopWatch {
    /// With the revision that tells it from other lists.
    pub list: Option<(Revision, Vec<Pop>)>,
    /// The scene or the camera has changed since the list was made.
    pub is_stale: bool,
    pub job: Option<Job<Vec<Pop>>>,
    pub opened: Option<usize>,
    /// For the opened pop.
    pub cures: Option<Vec<Cure>>,
    pub cures_job: Option<Job<Vec<Cure>>>,
    is_due: bool,
}

impl PopWatch {
    pub fn pops(&self) -> &[Pop] {
        self.list.as_ref().map_or(&[], |(_, pops)| pops)
    }

    pub fn opened_pop(&self) -> Option<&Pop> {
        self.pops().get(self.opened?)
    }

    pub fn apply(&mut self, command: PopCommand) {
        match command {
            PopCommand::Find => self.is_due = true,
            PopCommand::Cancel => (self.job, self.is_due) = (None, false),
            PopCommand::Open(opened) => (self.opened, self.cures, self.cures_job) = (opened, None, None),
        }
    }

    pub fn outdate(&mut self) {
        self.is_due |= self.list.is_some() || self.job.is_some();
        (self.is_stale, self.job, self.cures_job) = (self.list.is_some(), None, None);
    }

    /// `rig` is there while work may start: the timeline is open, and no drag is going on.
    pub fn update(&mut self, context: &egui::Context, workspace: &mut Workspace, gpu: &Gpu, rig: Option<&Rig>) {
        match Job::finish(&mut self.job) {
            Some(Ok(pops)) => self.replace_list(pops),
            Some(Err(error)) => workspace.say(NoticeLevel::Error, error),
            None => {}
        }
        if let Some(cures) = Job::finish(&mut self.cures_job) {
            self.cures = Some(cures.map_err(|error| workspace.say(NoticeLevel::Error, error)).unwrap_or_default());
        }
        let Some(rig) = rig.filter(|_| workspace.library.files_loading().is_empty()) else { return };
        if std::mem::take(&mut self.is_due) {
            let (build, gpu, rig) = (detached::world(workspace), gpu.clone(), rig.clone());
            self.job = Some(Job::start(context, move |progress| {
                let (world, _) = build();
                find_pops(&mut Renderer::new(gpu), &world, &rig, &world.space().changes(&rig), SIZE, progress)
            }));
        }
        let needs_cures = self.cures.is_none() && self.cures_job.is_none() && !self.is_stale;
        if let Some(pop) = self.opened_pop().filter(|_| needs_cures).cloned() {
            let (build, gpu, rig) = (detached::world(workspace), gpu.clone(), rig.clone());
            self.cures_job = Some(Job::start(context, move |progress| {
                let (world, library) = build();
                CureFinder::new(&mut Renderer::new(gpu), world, &library, &rig, SIZE).cures(&pop, progress)
            }));
        }
    }

    /// The opened pop is followed to the nearest of its portal's.
    fn replace_list(&mut self, pops: Vec<Pop>) {
        let opened = self.opened_pop().and_then(|old| {
            let gap = |index: &usize| (pops[*index].change.time - old.change.time).abs();
            (0..pops.len()).filter(|&index| pops[index].portal == old.portal).min_by(|a, b| gap(a).total_cmp(&gap(b)))
        });
        *self = Self { list: Some((Revision::fresh(), pops)), opened, ..Self::default() };
    }
}
