//! Opening, saving and leaving, with the questions that keep work from being lost.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::levels::{Levels, Occasion, bring_copies_along};
use crate::editor::actions::{FilePurpose, Leave};
use crate::editor::dialogs::{Answer, Dialog, ExportChoice, FilePrompt, Import, ImportPrompt};
use crate::editor::job::Job;
use crate::editor::model::{Document, EXAMPLES, NoticeLevel, Recovered, Workspace, detached, edits};
use crate::files::Guard;
use crate::import::Library;
use crate::progress::Progress;
use crate::scene::{Kind, is_level};
use crate::world::World;
use crate::{Error, export, files};

/// An ending that concerns more than the workspace.
pub enum Outcome {
    Open(Box<Document>),
    Recover(Box<Recovered>),
    Import(String, Box<Import>),
    /// A folder or a model.
    Kit(PathBuf),
    Quit,
}

type Work = dyn Fn(&World, &Library, &Guard, &Progress) -> Result<String, Error> + Send + Sync;

#[derive(Default)]
pub struct Flows {
    pub dialog: Option<Dialog>,
    /// An export or a pack, which ends with a message.
    pub task: Option<Job<String>>,
    /// The task's work, to do again if the user lets it replace what is in the way.
    work: Option<Arc<Work>>,
    /// Dropped on the window, and taken one at a time.
    pub waiting_files: VecDeque<PathBuf>,
    pub recent: Vec<PathBuf>,
    pub last_folder: Option<PathBuf>,
    /// The program, if the user has had to say where it is.
    pub godot: Option<PathBuf>,
    /// The projects that the user has agreed to run Godot on.
    pub trusted_projects: Vec<PathBuf>,
    pub levels: Levels,
    /// Where to start playing, once the questions on the way are answered.
    pub(super) play_from: Option<glam::DAffine3>,
    /// A save came while files were still being written.
    pub(super) is_export_due: bool,
    pub(super) export_choice: ExportChoice,
    has_system_dialogs: bool,
    pub(super) context: egui::Context,
}

impl Flows {
    pub fn new(context: egui::Context, has_system_dialogs: bool) -> Self {
        Self { context, has_system_dialogs, ..Self::default() }
    }

    pub fn remember(&mut self, document: &Document) {
        if let Some(file) = document.file.clone() {
            self.recent.retain(|other| *other != file);
            self.recent.insert(0, file);
            self.recent.truncate(10);
        }
    }

    pub(super) fn godot_program(&self) -> Option<PathBuf> {
        self.godot.clone().filter(|program| program.is_file()).or_else(export::find_godot)
    }

    pub(super) fn fail(&mut self, message: impl std::fmt::Display) {
        self.dialog = Some(Dialog::Failed(Error::new(message)));
    }

    /// Shows the open dialog, and acts on its answer, which may open another.
    pub fn show_dialog(&mut self, workspace: &mut Workspace) -> Option<Outcome> {
        let answer = self.dialog.take()?.show(&self.context, workspace, &mut self.export_choice);
        if !matches!(answer, Answer::Waiting(_)) {
            self.context.request_repaint();
        }
        match answer {
            Answer::Waiting(dialog) => self.dialog = Some(dialog),
            Answer::Dismissed => (self.play_from, self.levels.waiting) = (None, None),
            Answer::Trust(project) => {
                self.trusted_projects.push(project);
                self.go_on_reading(workspace);
            }
            Answer::UseFile(purpose, file, then) => return self.use_file(workspace, purpose, file, then),
            Answer::ChooseFile(purpose, then) => self.prompt(workspace, purpose, then),
            Answer::Import(path, import) => return Some(Outcome::Import(path, import)),
            Answer::Save(leave) => return self.save(workspace, Some(leave)),
            Answer::Overwrite(file, then) => return self.save_now(workspace, &file, then),
            Answer::Discard(leave) => return self.leave_now(leave),
            Answer::Replace => {
                let work = self.work.take()?;
                self.run_task(workspace, work, true);
            }
            Answer::KeepEdits => workspace.document.forget_saved(),
            Answer::KeepBoth => self.keep_both(workspace),
            Answer::Reload => self.reload(workspace),
            Answer::Recover(recovered) => return Some(Outcome::Recover(recovered)),
            Answer::DiscardRecovered(recovered) => recovered.discard(),
        }
        None
    }

    pub fn leave(&mut self, workspace: &Workspace, leave: Leave) -> Option<Outcome> {
        if !workspace.document.is_modified() {
            return self.leave_now(leave);
        }
        self.dialog = Some(Dialog::Unsaved(leave));
        None
    }

    fn leave_now(&mut self, leave: Leave) -> Option<Outcome> {
        let document = match leave {
            Leave::New => Document::starter(),
            Leave::Example(index) => Document::example(EXAMPLES[index].1),
            Leave::Open(file) => Document::open(&file).map_err(|error| self.fail(error)).ok()?,
            Leave::Quit => return Some(Outcome::Quit),
        };
        Some(Outcome::Open(document.into()))
    }

    pub fn save(&mut self, workspace: &mut Workspace, then: Option<Leave>) -> Option<Outcome> {
        let document = &workspace.document;
        let Some(file) = document.file.clone() else {
            self.prompt(workspace, FilePurpose::SaveAs, then);
            return None;
        };
        if !document.is_changed_on_disk() || !file.exists() {
            return self.save_now(workspace, &file, then);
        }
        self.dialog = Some(Dialog::Overwrite(file, then));
        None
    }

    fn save_now(&mut self, workspace: &mut Workspace, file: &Path, then: Option<Leave>) -> Option<Outcome> {
        let guard = workspace.library.guard(workspace.scene(), None);
        let had_exports = !workspace.scene().exports.is_empty();
        let levels = Vec::from_iter(workspace.scene().level_paths().into_iter().map(str::to_owned));
        if let Err(error) = workspace.document.save_as(file, &guard) {
            self.fail(format!("{error}\n\nThe scene is not saved. Any earlier file is as it was."));
            return None;
        }
        if let Err(error) = bring_copies_along(workspace, &workspace.library, &levels) {
            self.fail(format!("{error}\n\nThe scene is saved. Refresh its level to get a new copy."));
        }
        workspace.sync();
        let has_lost_exports = had_exports && workspace.scene().exports.is_empty();
        let remark =
            if has_lost_exports { " The exports stay with the original, so this copy has none yet." } else { "" };
        workspace.say(NoticeLevel::Plain, format!("Saved {}.{remark}", file.display()));
        self.remember(&workspace.document);
        self.is_export_due = workspace.scene().export_on_save && !workspace.scene().exports.is_empty();
        if then.is_some() && std::mem::take(&mut self.is_export_due) {
            // Nothing will be here to wait for a task.
            if let Err(error) = export_now(workspace) {
                self.fail(error);
                return None;
            }
        }
        self.leave_now(then?)
    }

    /// The file is left to whoever changed it, and the work goes on in a new one beside it.
    pub fn keep_both(&mut self, workspace: &mut Workspace) {
        let (Some(file), theirs) = (workspace.document.spare_file("mine"), workspace.document.title()) else { return };
        self.save_now(workspace, &file, None);
        if !workspace.document.is_modified() {
            workspace.say(
                NoticeLevel::Warning,
                format!("Your work is now {}. {theirs} is as it was.", workspace.document.title()),
            );
        }
    }

    pub fn notice_change_on_disk(&mut self, workspace: &mut Workspace) {
        if workspace.document.file.as_ref().is_some_and(|file| !file.exists()) {
            workspace.document.forget_saved();
            workspace.say(NoticeLevel::Warning, "The scene's file has been moved or deleted. Save to write it again.");
        } else if workspace.document.is_modified() {
            self.dialog = Some(Dialog::ChangedOnDisk);
        } else {
            self.reload(workspace);
        }
    }

    fn reload(&mut self, workspace: &mut Workspace) {
        let result = workspace.document.reload();
        workspace.sync();
        match result {
            Ok(()) => workspace.say(NoticeLevel::Plain, "Reloaded, because the file changed on disk."),
            Err(error) => self.fail(format!(
                "The file changed on disk, but cannot be read. The editor keeps what it had.\n\n{error}"
            )),
        }
    }

    pub fn prompt(&mut self, workspace: &Workspace, purpose: FilePurpose, then: Option<Leave>) {
        let document = &workspace.document;
        let stem = Path::new(&document.title()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own_folder = document.file.as_ref().map(|_| document.folder());
        let (name, folders) = match purpose {
            FilePurpose::SaveAs => (format!("{stem}.ron"), [own_folder, None]),
            FilePurpose::Export(extension) => {
                let mut known = workspace.scene().exports.iter().map(|export| workspace.library.locate(&export.file));
                match known.rfind(|file| files::extension(file) == extension) {
                    Some(file) => {
                        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
                        (name, [Some(files::folder_of(&files::resolved(&file)).to_owned()), own_folder])
                    }
                    None if extension == "ron" => (format!("{stem} baked.ron"), [own_folder, None]),
                    None => (format!("{stem}.{extension}"), [own_folder, None]),
                }
            }
            FilePurpose::Pack => (format!("{stem} pack"), [own_folder, None]),
            _ => (String::new(), [self.last_folder.clone(), own_folder]),
        };
        let folder = folders
            .into_iter()
            .flatten()
            .find(|folder| folder.is_dir())
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        let mut prompt = FilePrompt::new(purpose, &folder, &name);
        if self.has_system_dialogs {
            prompt.browse(&self.context);
        }
        self.dialog = Some(Dialog::File(Box::new(prompt), then));
    }

    /// Files that were copied in a file manager come in as if they were dropped. False if the text is not such a list.
    pub fn take_pasted_files(&mut self, text: &str) -> bool {
        let path = |line: &str| match line.strip_prefix("file://") {
            Some(encoded) => {
                let name = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
                PathBuf::from(name.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&name))
            }
            None => PathBuf::from(line.trim_matches('"')),
        };
        let pasted = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(path);
        let files: Option<Vec<_>> = pasted.map(|file| (file.is_absolute() && file.exists()).then_some(file)).collect();
        self.waiting_files.extend(files.iter().flatten().cloned());
        self.context.request_repaint();
        files.is_some_and(|files| !files.is_empty())
    }

    /// The next of the dropped files. A scene is opened, a folder is a kit, and anything else is imported.
    pub fn take_waiting_file(&mut self, workspace: &mut Workspace) -> Option<Outcome> {
        let file = self.waiting_files.pop_front()?;
        let purpose = match files::extension(&file).as_str() {
            _ if file.is_dir() => FilePurpose::KitFolder,
            "ron" => FilePurpose::Open,
            _ => FilePurpose::Import,
        };
        self.use_file(workspace, purpose, file, None)
    }

    fn use_file(
        &mut self,
        workspace: &mut Workspace,
        purpose: FilePurpose,
        file: PathBuf,
        then: Option<Leave>,
    ) -> Option<Outcome> {
        self.last_folder = Some(files::folder_of(&file).to_owned());
        let (document, named) = (&workspace.document, workspace.document.path_to(&file));
        let is_own_file = document.file.as_ref() == Some(&files::resolved(&file));
        match purpose {
            FilePurpose::Open => return self.leave(workspace, Leave::Open(file)),
            FilePurpose::SaveAs if is_own_file => return self.save(workspace, then),
            FilePurpose::SaveAs => return self.save_now(workspace, &file, then),
            FilePurpose::Import if is_level(&named) => self.read_levels(workspace, vec![named], Occasion::Import),
            FilePurpose::Import => self.dialog = Some(Dialog::Import(Box::new(ImportPrompt::new(named)))),
            FilePurpose::KitFolder | FilePurpose::KitFile => return Some(Outcome::Kit(files::resolved(&file))),
            FilePurpose::Relink(old) => edits::relink(workspace, &old, &named),
            FilePurpose::Texture(object) => workspace.edit_node("Change texture", &object, |node| {
                if let Kind::Object(object) = &mut node.kind {
                    (object.material.texture, object.material.color) = (Some(named), crate::scene::Color::WHITE);
                }
            }),
            FilePurpose::Export(_) => self.export_to(workspace, file),
            FilePurpose::Godot => {
                self.godot = Some(file);
                self.go_on_reading(workspace);
                if self.play_from.is_some() {
                    self.go_on_playing(workspace);
                }
            }
            FilePurpose::Pack => {
                let name = Path::new(&document.title()).with_extension("ron");
                self.start_task(workspace, move |world, library, guard, progress| {
                    export::pack(&world.scene, library, &file.join(&name), guard, progress)?;
                    Ok(format!("Packed into {}.", file.display()))
                });
            }
        }
        None
    }

    pub(super) fn start_task(
        &mut self,
        workspace: &Workspace,
        work: impl Fn(&World, &Library, &Guard, &Progress) -> Result<String, Error> + Send + Sync + 'static,
    ) {
        self.run_task(workspace, Arc::new(work), false);
    }

    fn run_task(&mut self, workspace: &Workspace, work: Arc<Work>, is_forced: bool) {
        if self.task.is_some() || !workspace.library.files_loading().is_empty() {
            return self.fail("Files are still being loaded or written. Try again when the status bar is clear.");
        }
        let build = detached::world(workspace);
        let title = workspace.document.title();
        let guard = workspace.guard().forced(is_forced);
        self.work = Some(work.clone());
        self.task = Some(Job::start(&self.context, move |progress| {
            let (world, library) = build();
            world.check(Path::new(&title))?;
            work(&world, &library, &guard, progress)
        }));
    }

    pub fn finish_task(&mut self, workspace: &mut Workspace) {
        if self.task.is_none()
            && workspace.library.files_loading().is_empty()
            && std::mem::take(&mut self.is_export_due)
        {
            self.export_again(workspace);
        }
        match Job::finish(&mut self.task) {
            Some(Ok(message)) => workspace.say(NoticeLevel::Plain, message),
            Some(Err(error)) => {
                workspace.notice = None;
                self.dialog = Some(if error.can_be_forced() { Dialog::Replace(error) } else { Dialog::Failed(error) });
            }
            None => {}
        }
    }
}

/// All that the scene remembers, on this thread.
fn export_now(workspace: &Workspace) -> Result<(), Error> {
    let (world, library) = detached::world(workspace)();
    world.check(Path::new(&workspace.document.title()))?;
    export::export_again(&world, &library, &world.scene.exports, &workspace.guard(), &Progress::default()).map(drop)
}
