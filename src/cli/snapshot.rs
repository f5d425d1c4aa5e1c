use std::path::{Path, PathBuf};

use super::{Outcome, output};
use crate::files::Guard;
use crate::progress::Progress;
use crate::render::Renderer;
use crate::snapshot::{self, Case, report};
use crate::{Error, files};

const LACKING: &str = "Some references lack facts about objects and the rails' hiding: --update adds those.";

/// Compare every camera of every scene with its reference picture
#[derive(clap::Args)]
pub struct Snapshot {
    /// Scenes, and folders to search for them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Write the references that differ or are missing
    #[arg(long)]
    update: bool,
    /// Write index.html and junit.xml into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
}

fn find_scenes(path: &Path, scenes: &mut Vec<PathBuf>) -> Result<(), Error> {
    let is_searched = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || (entry.file_name() != snapshot::FOLDER && !entry.file_name().to_string_lossy().starts_with('.'))
    };
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched) {
        let entry = entry.map_err(Error::new)?;
        let is_scene =
            entry.depth() == 0 || (files::extension(entry.path()) == "ron" && !files::is_output(entry.path()));
        if entry.path().is_file()
            && is_scene
            && !scenes.iter().any(|known| files::resolved(known) == files::resolved(entry.path()))
        {
            scenes.push(entry.into_path());
        }
    }
    Ok(())
}

fn stale_line(reference: &Path) -> String {
    format!("stale   {}", reference.display())
}

impl Snapshot {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let mut scenes = Vec::new();
        self.paths.iter().try_for_each(|path| find_scenes(path, &mut scenes))?;
        if scenes.is_empty() {
            return Err(Error::in_file(&self.paths[0], "no scene (.ron) was found"));
        }
        let mut renderer = Renderer::headless()?;
        output::lines(snapshot::orphaned_references(&scenes).iter().map(|folder| stale_line(folder)))?;
        let mut guard = Guard::default();
        let results: Vec<_> = scenes
            .into_iter()
            .map(|scene| {
                (
                    scene.clone(),
                    self.test(&mut renderer, &scene, &mut guard)
                        .inspect_err(|error| output::note(format_args!("error: {error}"))),
                )
            })
            .collect();
        let cases = || results.iter().flat_map(|(_, cases)| cases.iter().flatten());
        let (failed, broken) =
            (cases().filter(|case| !case.passes()).count(), results.iter().filter(|(_, cases)| cases.is_err()).count());
        let summary = format!(
            "Passed: {}. Failed: {failed}. Scenes that could not be tested: {broken}.",
            cases().count() - failed
        );
        self.report.iter().try_for_each(|folder| report::write(folder, &results, &summary, &guard))?;
        output::lines(
            [summary]
                .into_iter()
                .chain((failed > 0).then(|| "If the changes are meant, run again with --update.".to_owned()))
                .chain(cases().any(|case| case.passes() && case.lacks_facts).then(|| LACKING.to_owned())),
        )?;
        match (broken, failed) {
            (0, 0) => Ok(Outcome::Passed),
            (0, _) => Ok(Outcome::Failed),
            _ => Err(Error::new("not every scene could be tested")),
        }
    }

    fn test(&self, renderer: &mut Renderer, scene: &Path, guard: &mut Guard) -> Result<Vec<Case>, Error> {
        let (world, library) = super::open(scene)?;
        guard.include(&library.guard(&world.scene, Some(scene)));
        let mut cases = snapshot::compare(renderer, scene, &world, &Progress::default())?;
        if self.update {
            cases.iter().filter(|case| !case.passes()).try_for_each(|case| guard.check(&case.picture_file))?;
        }
        for case in &mut cases {
            let verdict = if case.passes() && !(self.update && case.lacks_facts) {
                "ok"
            } else if self.update {
                "updated"
            } else {
                "FAILED"
            };
            let details = case.differences.iter().map(|line| format!("          {line}"));
            output::lines([format!("{verdict:8}{}: {}", scene.display(), case.name)].into_iter().chain(details))?;
            if self.update {
                case.accept(guard)?;
            }
        }
        output::lines(snapshot::stale_references(scene, &cases).iter().map(|file| stale_line(file)))?;
        Ok(cases)
    }
}
