//! Reading Godot's levels. That runs their project's code, so the user agrees to it once for each project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::documents::Flows;
use crate::editor::actions::FilePurpose;
use crate::editor::dialogs::{Dialog, ImportPrompt};
use crate::editor::job::Job;
use crate::editor::model::{NoticeLevel, Workspace};
use crate::geometry::Revision;
use crate::import::Library;
use crate::import::godot::project_of;
use crate::{Error, export, files};

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Import,
    Asked,
    SavedInGodot,
}

/// With the levels as the scene names them.
#[derive(Clone)]
pub struct Reading {
    paths: Vec<String>,
    occasion: Occasion,
}

/// Of one document.
#[derive(Default)]
pub struct Levels {
    pub job: Option<Job<String>>,
    running: Option<Reading>,
    /// For the answer to a question.
    pub(super) waiting: Option<Reading>,
    /// By each copy: the checksum that its level's files had when last looked at.
    seen: HashMap<PathBuf, u32>,
    seen_at: Option<Revision>,
}

fn project_around(library: &Library, path: &str) -> Option<PathBuf> {
    project_of(&files::resolved(&library.locate(path))).map(Path::to_owned)
}

impl Flows {
    pub fn refresh_levels(&mut self, workspace: &Workspace) {
        let paths = workspace.scene().level_paths().into_iter().map(str::to_owned).collect();
        self.read_levels(workspace, paths, Occasion::Asked);
    }

    pub(super) fn read_levels(&mut self, workspace: &Workspace, paths: Vec<String>, occasion: Occasion) {
        self.levels.waiting = Some(Reading { paths, occasion });
        self.go_on_reading(workspace);
    }

    /// Asks for the first thing that is missing, or else starts Godot.
    pub(super) fn go_on_reading(&mut self, workspace: &Workspace) {
        let Some(reading) = self.levels.waiting.clone() else { return };
        let library = workspace.library.clone();
        let mut projects = reading.paths.iter().filter_map(|path| project_around(&library, path));
        if let Some(project) = projects.find(|project| !self.trusted_projects.contains(project)) {
            self.dialog = Some(Dialog::Trust(project));
            return;
        }
        let Some(godot) = self.godot_program() else { return self.prompt(workspace, FilePurpose::Godot, None) };
        self.levels.running = self.levels.waiting.take();
        self.levels.job = Some(Job::start(&self.context, move |progress| {
            let lines = reading.paths.iter().map(|path| export::refresh(&godot, &library, path, progress));
            let lines = lines.collect::<Result<Vec<_>, Error>>();
            library.reload_changed();
            Ok(lines?.join(" "))
        }));
    }

    pub fn keep_levels_current(&mut self, workspace: &mut Workspace) {
        if let Some((result, reading)) =
            Job::finish(&mut self.levels.job).and_then(|result| Some((result, self.levels.running.take()?)))
        {
            self.finish_reading(workspace, result, reading);
        }
        let revision = Some(workspace.library.revision());
        if self.levels.job.is_some()
            || self.dialog.is_some()
            || std::mem::replace(&mut self.levels.seen_at, revision) == revision
        {
            return;
        }
        let paths = workspace.scene().level_paths().into_iter().filter(|path| self.was_saved(&workspace.library, path));
        let paths = Vec::from_iter(paths.map(str::to_owned));
        if !paths.is_empty() && self.godot_program().is_some() {
            self.read_levels(workspace, paths, Occasion::SavedInGodot);
        }
    }

    /// While the scene has been open, in a project that may be run. Opening a scene starts nothing.
    fn was_saved(&mut self, library: &Library, path: &str) -> bool {
        let Ok(now) = library.freshness(path) else { return false };
        let before = self.levels.seen.insert(library.file_of(path), now.checksum);
        let is_trusted = project_around(library, path).is_some_and(|project| self.trusted_projects.contains(&project));
        is_trusted && now.changed.is_some() && before.is_some_and(|before| before != now.checksum)
    }

    fn finish_reading(&mut self, workspace: &mut Workspace, result: Result<String, Error>, mut reading: Reading) {
        match (result, reading.occasion) {
            (Ok(_), Occasion::Import) if self.dialog.is_none() => {
                self.dialog = reading.paths.pop().map(|path| Dialog::Import(Box::new(ImportPrompt::new(path))));
            }
            (Ok(message), _) => workspace.say(NoticeLevel::Plain, message),
            (Err(error), Occasion::SavedInGodot) => {
                workspace.say(NoticeLevel::Error, format!("The level is shown as it last was. {error}"));
            }
            (Err(error), Occasion::Import | Occasion::Asked) => self.fail(error),
        }
    }
}

/// After Save As, the scene's levels need their copies beside it. `before` is its library as it was.
pub(super) fn bring_copies_along(workspace: &Workspace, before: &Library, paths: &[String]) -> Result<(), Error> {
    let mut now = before.clone();
    now.folder = workspace.document.folder();
    for path in paths {
        let old = before.file_of(path);
        let new = now.file_of(&workspace.document.path_from(&before.folder, path));
        if old != new && old.exists() {
            let bytes = std::fs::read(&old).map_err(|cause| Error::in_file(&old, cause))?;
            files::Guard::default().write(&new, &bytes)?;
        }
    }
    Ok(())
}
