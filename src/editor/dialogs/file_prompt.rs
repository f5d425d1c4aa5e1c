//! Asks for a path. The system's dialog opens at once; a field to type in takes its place on desktops that have
//! no such dialog, which cannot be told from Cancel except by how soon it comes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Ui;

use super::answer::Reply;
use crate::editor::actions::FilePurpose;
use crate::editor::job::Job;
use crate::editor::theme::WARNING;
use crate::files;
use crate::import::{MODEL_EXTENSIONS, PICTURE_EXTENSIONS, RAW_EXTENSIONS};
use crate::scene::LEVEL_EXTENSIONS;

const QUICKEST_CANCEL: Duration = Duration::from_millis(900);

impl FilePurpose {
    fn verb(&self) -> &'static str {
        match self {
            Self::Open | Self::KitFolder | Self::KitFile => "Open",
            Self::SaveAs => "Save",
            Self::Import => "Import",
            Self::Export(_) => "Export",
            Self::Pack => "Pack",
            Self::Godot => "Use",
            Self::Relink(_) | Self::Texture(_) => "Choose",
        }
    }

    fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Open | Self::SaveAs => vec!["ron"],
            Self::Export(extension) => vec![extension],
            Self::Pack | Self::Godot | Self::KitFolder => Vec::new(),
            Self::KitFile => MODEL_EXTENSIONS.to_vec(),
            Self::Texture(_) => PICTURE_EXTENSIONS.to_vec(),
            Self::Import | Self::Relink(_) => {
                [&MODEL_EXTENSIONS[..], &LEVEL_EXTENSIONS, &PICTURE_EXTENSIONS, &RAW_EXTENSIONS, &["svg", "svgz"]]
                    .concat()
            }
        }
    }

    fn writes_file(&self) -> bool {
        matches!(self, Self::SaveAs | Self::Export(_))
    }
}

pub struct FilePrompt {
    pub purpose: FilePurpose,
    text: String,
    browsing: Option<Job<(Option<PathBuf>, Duration)>>,
    has_no_system_dialog: bool,
    wants_focus: bool,
    /// The entries of the folder that is typed, with a slash after each folder.
    listing: (Option<PathBuf>, Vec<String>),
}

impl FilePrompt {
    pub fn new(purpose: FilePurpose, folder: &Path, name: &str) -> Self {
        let text = folder.join(name).to_string_lossy().into_owned();
        Self {
            purpose,
            text,
            browsing: None,
            has_no_system_dialog: false,
            wants_focus: true,
            listing: Default::default(),
        }
    }

    pub fn is_with_system(&self) -> bool {
        self.browsing.is_some()
    }

    /// The folder that is typed, and what follows it.
    fn typed(&self) -> (&str, &str) {
        self.text.split_at(self.text.rfind(std::path::is_separator).map_or(0, |slash| slash + 1))
    }

    pub fn browse(&mut self, context: &egui::Context) {
        let (folder, name) = self.typed();
        let extensions: Vec<String> = self
            .purpose
            .extensions()
            .iter()
            .flat_map(|extension| [extension.to_string(), extension.to_uppercase()])
            .collect();
        let dialog = rfd::AsyncFileDialog::new().set_title(self.purpose.verb()).set_directory(folder);
        let filtered = || dialog.clone().add_filter("Supported files", &extensions);
        let choice: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match self.purpose {
            FilePurpose::Pack | FilePurpose::KitFolder => Box::pin(dialog.clone().pick_folder()),
            FilePurpose::Godot => Box::pin(dialog.clone().pick_file()),
            _ if self.purpose.writes_file() => Box::pin(filtered().set_file_name(name).save_file()),
            _ => Box::pin(filtered().pick_file()),
        };
        let start = Instant::now();
        self.browsing =
            Some(Job::start(context, move |_| Ok((pollster::block_on(choice).map(PathBuf::from), start.elapsed()))));
    }

    fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches('"');
        let in_home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let (mut path, extensions) = (in_home.unwrap_or_else(|| text.into()), self.purpose.extensions());
        if self.purpose.writes_file() && !path.is_dir() && files::extension(&path) != extensions[0] {
            path.add_extension(extensions[0]);
        }
        path
    }

    pub fn show(&mut self, ui: &mut Ui) -> Reply<PathBuf> {
        match Job::finish(&mut self.browsing) {
            Some(Ok((Some(path), _))) => {
                self.text = path.to_string_lossy().into_owned();
                // With an extension added it may be another file, whose overwriting the system did not ask about.
                if self.path() == path || !self.path().exists() {
                    return Reply::Chosen(self.path());
                }
            }
            Some(Ok((None, waited))) if waited > QUICKEST_CANCEL && !self.has_no_system_dialog => {
                return Reply::Cancelled;
            }
            Some(_) => (self.has_no_system_dialog, self.wants_focus) = (true, true),
            None => {}
        }
        if self.is_with_system() {
            return Reply::Waiting;
        }
        ui.heading(match self.purpose {
            FilePurpose::Pack => "Pack into a folder",
            FilePurpose::KitFolder => "Open a folder of models",
            FilePurpose::Godot => "Where is the Godot program?",
            FilePurpose::Export("tscn") => "Export into a Godot project",
            _ => self.purpose.verb(),
        });
        ui.weak(if self.has_no_system_dialog {
            "This desktop shows no file dialog. Type a path, or click below."
        } else {
            "Type a path, or click below."
        });
        let mut field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            let folder = if self.purpose.writes_file() { self.typed().0 } else { &self.text };
            let [from, to] = [folder, &self.text].map(|text| egui::text::CCursor::new(text.chars().count()));
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(from, to)));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
        }
        // A whole path that is typed or pasted after the suggested folder replaces it.
        if let Some(start) = self.text.rfind("//").max(self.text.rfind("/~/")).filter(|&start| start > 0) {
            self.text.drain(..=start);
        } else if let Some(start) = self.text.rfind(':').filter(|&colon| cfg!(windows) && colon > 1) {
            self.text.drain(..self.text.floor_char_boundary(start - 1));
        }
        let is_entered = field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        ui.ctx().accesskit_node_builder(field.response.id, |node| node.set_label("File path"));
        self.list_folder(ui);

        let path = self.path();
        let is_usable = if self.purpose == FilePurpose::Pack {
            !path.is_file()
        } else if self.purpose == FilePurpose::KitFolder {
            path.is_dir()
        } else if self.purpose.writes_file() {
            !path.is_dir() && !self.typed().1.is_empty()
        } else {
            path.is_file()
        };
        let replaces = self.purpose.writes_file() && path.is_file();
        if replaces {
            ui.colored_label(WARNING, "That file exists, and will be replaced.");
        } else if !is_usable && !path.exists() && !self.typed().1.is_empty() {
            ui.weak("There is no file of that name.");
        }
        self.wants_focus |= is_entered;
        let buttons = ui.horizontal(|ui| {
            // Enter alone never replaces a file.
            if ui
                .add_enabled(is_usable, egui::Button::new(if replaces { "Replace" } else { self.purpose.verb() }))
                .clicked()
                || (is_entered && is_usable && !replaces)
            {
                return Reply::Chosen(path);
            }
            if ui.button("Browse…").clicked() {
                self.browse(ui.ctx());
            }
            if ui.button("Cancel").clicked() { Reply::Cancelled } else { Reply::Waiting }
        });
        buttons.inner
    }

    fn list_folder(&mut self, ui: &mut Ui) {
        let (folder, start) = (self.typed().0.to_owned(), self.typed().1.to_lowercase());
        if self.listing.0.as_deref() != Some(Path::new(&folder)) {
            let (entries, extensions) = (
                std::fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten().take(5000),
                self.purpose.extensions(),
            );
            let name = |entry: std::fs::DirEntry| match entry
                .file_name()
                .into_string()
                .ok()
                .filter(|name| !name.starts_with('.'))?
            {
                name if entry.path().is_dir() => Some(name + "/"),
                name if self.purpose == FilePurpose::Godot => Some(name),
                name => extensions.contains(&files::extension(&name).as_str()).then_some(name),
            };
            let mut names: Vec<String> = entries.filter_map(name).collect();
            names.sort_by_key(|name| (!name.ends_with('/'), name.to_lowercase()));
            self.listing = (Some(folder.clone().into()), names);
        }
        egui::ScrollArea::vertical().min_scrolled_height(200.0).max_height(200.0).auto_shrink(false).show(ui, |ui| {
            if let Some(parent) = Path::new(&folder).parent().filter(|_| ui.selectable_label(false, "../").clicked()) {
                (self.text, self.wants_focus) = (parent.join("").to_string_lossy().into_owned(), true);
            }
            let shown = self
                .listing
                .1
                .iter()
                .filter(|name| self.purpose.writes_file() || name.to_lowercase().starts_with(&start));
            for name in shown.take(300).filter(|name| ui.selectable_label(false, *name).clicked()) {
                let kept =
                    if name.ends_with('/') && self.purpose.writes_file() { &self.text[folder.len()..] } else { "" };
                (self.text, self.wants_focus) = (format!("{folder}{name}{kept}"), true);
            }
        });
    }
}
