use clap::ValueEnum;
use egui::{Button, Ui};
use glam::DVec3;

use crate::editor::actions::{Action, Dock, FilePurpose, Leave, Requests};
use crate::editor::model::{EXAMPLES, Primitive, Record, Workspace};
use crate::editor::tools::Tool;
use crate::editor::viewport::{NavigationMode, Options};
use crate::editor::widgets::arrange_buttons;
use crate::render::{HoleMode, Pass};
use crate::scene::{VEHICLES, WALKERS};

pub struct Menu<'a> {
    pub workspace: &'a Workspace,
    pub requests: &'a mut Requests,
}

impl Menu<'_> {
    pub fn item(&mut self, ui: &mut Ui, label: &str, action: Action) {
        let button = Button::new(label).shortcut_text(action.shortcut_text(ui.ctx()));
        if ui.add_enabled(action.is_possible(self.workspace), button).clicked() {
            self.requests.act(action);
            ui.close();
        }
    }

    fn file(&mut self, ui: &mut Ui, recent: &[std::path::PathBuf]) {
        self.item(ui, "New", Action::Leave(Leave::New));
        self.item(ui, "Open…", Action::ChooseFile(FilePurpose::Open));
        ui.add_enabled_ui(!recent.is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                for file in recent.iter() {
                    self.item(ui, &file.to_string_lossy(), Action::Leave(Leave::Open(file.clone())));
                }
            });
        });
        ui.menu_button("Examples", |ui| {
            for (index, (name, _)) in EXAMPLES.iter().enumerate() {
                self.item(ui, name, Action::Leave(Leave::Example(index)));
            }
        });
        ui.separator();
        self.item(ui, "Save", Action::Save);
        self.item(ui, "Save as…", Action::ChooseFile(FilePurpose::SaveAs));
        ui.separator();
        self.item(ui, "Import…", Action::ChooseFile(FilePurpose::Import));
        self.item(ui, "Refresh Godot levels", Action::RefreshLevels);
        self.item(ui, "Export…", Action::Export);
        self.item(ui, "Export again", Action::ExportAgain);
        self.item(ui, "Play in Godot", Action::PlayInGodot);
        self.item(ui, "Pack into a folder…", Action::ChooseFile(FilePurpose::Pack));
        ui.separator();
        self.item(ui, "Quit", Action::Leave(Leave::Quit));
    }

    fn edit(&mut self, ui: &mut Ui) {
        let document = &self.workspace.document;
        for (verb, steps, action) in [("Undo", &document.done, Action::Undo), ("Redo", &document.undone, Action::Redo)]
        {
            self.item(ui, &steps.last().map_or(verb.to_owned(), |step| format!("{verb}: {}", step.label())), action);
        }
        ui.separator();
        self.node_items(ui);
        ui.menu_button("Align and distribute", |ui| {
            arrange_buttons(ui, self.workspace.selected_roots().len(), self.requests);
        });
        ui.separator();
        self.item(ui, "Select all", Action::SelectAll);
        self.item(ui, "Reverse path", Action::ReversePath);
        self.item(ui, "Open or close path", Action::ToggleClosed);
    }

    pub fn node_items(&mut self, ui: &mut Ui) {
        self.item(ui, "Cut", Action::Cut);
        self.item(ui, "Copy", Action::Copy);
        self.item(ui, "Paste", Action::Paste);
        self.item(ui, "Duplicate", Action::Duplicate);
        self.item(ui, "Delete", Action::Delete);
        ui.separator();
        self.item(ui, "Rename", Action::Rename);
        self.item(ui, "Group", Action::Group);
        self.item(ui, "Hide or show", Action::ToggleVisible);
        self.item(ui, "Lock or unlock", Action::ToggleLocked);
        self.item(ui, "Drop to ground", Action::DropToGround);
    }

    fn add(&mut self, ui: &mut Ui) {
        self.item(ui, "Trail", Action::DrawPath(None));
        for (title, names) in [
            ("Trail of", WALKERS.map(|walker| walker.name).to_vec()),
            ("Track of", VEHICLES.map(|vehicle| vehicle.name).to_vec()),
        ] {
            ui.menu_button(title, |ui| {
                for name in names {
                    self.item(ui, name, Action::DrawPath(Some(name)));
                }
            });
        }
        self.item(ui, "Single hole", Action::UseTool(Tool::Hole));
        self.item(ui, "Portal", Action::UseTool(Tool::Portal));
        ui.separator();
        for (label, primitive) in [
            ("Box", Primitive::Box),
            ("Sphere", Primitive::Sphere),
            ("Ground plane", Primitive::Ground),
            ("Empty group", Primitive::Group),
        ] {
            self.item(ui, label, Action::Add(primitive));
        }
        self.item(ui, "Pieces of a kit", Action::ShowDock(Dock::Kit));
        self.item(ui, "Model, picture or SVG…", Action::ChooseFile(FilePurpose::Import));
        ui.separator();
        self.item(ui, "Camera from this view", Action::AddCamera);
        self.item(ui, "Camera on a rail", Action::AddRail);
        self.item(ui, "Rail recorded from a walk", Action::ToggleRecording(Record::Rail));
    }

    fn view(&mut self, ui: &mut Ui, options: &mut Options) {
        self.item(ui, "Frame selection", Action::FrameSelection);
        self.item(ui, "Frame all", Action::FrameAll);
        for (label, side) in [("Top", DVec3::Y), ("Front", DVec3::Z), ("Side", DVec3::X)] {
            self.item(ui, label, Action::ViewFrom(side));
        }
        self.item(ui, "Perspective or orthographic", Action::ToggleOrthographic);
        self.item(ui, "Look through camera", Action::LookThrough);
        self.item(ui, "Fly", Action::ToggleNavigation(NavigationMode::Fly));
        self.item(ui, "Walk", Action::ToggleNavigation(NavigationMode::Walk));
        ui.separator();
        ui.checkbox(&mut options.grid, "Grid (G)");
        ui.checkbox(&mut options.marks, "Gizmos and paths");
        ui.checkbox(&mut options.applies_hiding, "Portals hide their nodes")
            .on_hover_text("Apply the hiding rule to the editor's own view.");
        ui.checkbox(&mut options.skips_back_faces, "See into rooms")
            .on_hover_text("Leave out back faces, so that a closed level can be edited from outside.");
        let mut shows_caps = options.holes == HoleMode::Cap;
        ui.checkbox(&mut shows_caps, "Holes as flat caps")
            .on_hover_text("What an engine draws from the stencil export.");
        options.holes = if shows_caps { HoleMode::Cap } else { HoleMode::Volume };
        ui.checkbox(&mut options.scrolling_orbits, "Scrolling orbits")
            .on_hover_text("For a trackpad: two fingers orbit, with Shift they pan, and with Ctrl they zoom.");
        ui.checkbox(&mut options.timings, "Pass timings");
        ui.menu_button("Pass", |ui| {
            for &pass in Pass::value_variants().iter() {
                ui.radio_value(&mut options.pass, pass, format!("{pass:?}"));
            }
        });
    }
}

pub fn menu_bar(ui: &mut Ui, workspace: &Workspace, recent: &[std::path::PathBuf], current: Options) -> Requests {
    let (mut requests, mut options) = (Requests::default(), current);
    let mut menu = Menu { workspace, requests: &mut requests };
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.menu_button("File", |ui| menu.file(ui, recent));
        ui.menu_button("Edit", |ui| menu.edit(ui));
        ui.menu_button("Add", |ui| menu.add(ui));
        ui.menu_button("View", |ui| menu.view(ui, &mut options));
        ui.menu_button("Help", |ui| menu.item(ui, "Mouse and keys", Action::Help));
    });
    if options != current {
        requests.act(Action::SetViewOptions(options));
    }
    requests
}
