//! Everything that a menu, a button or a key can ask for.

use std::path::PathBuf;

use egui::{Key, KeyboardShortcut, Modifiers};
use glam::DVec3;

use super::model::edits::Arrangement;
use super::model::kit::KitPiece;
use super::model::{NoticeLevel, Primitive, Record, Workspace};
use super::preview::{Mapped, PreviewCommand};
use super::tools::{self, Tool};
use super::viewport::{self, NavigationMode};
use crate::scene::{Culprit, Style};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Leave(Leave),
    Save,
    ChooseFile(FilePurpose),
    Export,
    ExportAgain,
    PlayInGodot,
    RefreshLevels,
    CancelRefresh,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Group,
    SelectAll,
    Rename,
    ToggleVisible,
    ToggleLocked,
    DropToGround,
    /// Along that axis.
    Arrange(usize, Arrangement),
    ReversePath,
    ToggleClosed,
    Add(Primitive),
    AddCamera,
    AddRail,
    UseTool(Tool),
    /// Starts a new one with the Path tool, left by that walker or vehicle.
    DrawPath(Option<&'static str>),
    Escape,
    FrameSelection,
    FrameAll,
    ViewFrom(DVec3),
    ToggleOrthographic,
    ToggleNavigation(NavigationMode),
    /// Starts a walk too, if none is going on.
    ToggleRecording(Record),
    ToggleGrid,
    LookThrough,
    MoveCameraToView,
    TogglePlaying,
    Enter(Option<String>),
    PickHidden(Option<String>),
    ToggleCoverage(Mapped),
    DrawPrefab,
    DrawOutline(String, usize),
    Inspect(Tab, Option<String>),
    ShowDock(Dock),
    GoTo(Culprit),
    Help,
    SetToolSettings(Box<tools::Settings>),
    UsePrefab(String),
    UsePiece(Box<KitPiece>),
    /// By so many degrees.
    TurnPiece(f64),
    SetViewOptions(viewport::Options),
    Preview(PreviewCommand),
    /// To those nodes, or with none to the scene.
    ApplyLook {
        name: &'static str,
        style: Box<Style>,
        nodes: Vec<String>,
    },
    ToggleDock(Dock),
    CancelTask,
}

/// Something that would drop unsaved changes.
#[derive(Clone, Debug, PartialEq)]
pub enum Leave {
    New,
    Open(PathBuf),
    Example(usize),
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FilePurpose {
    Open,
    SaveAs,
    Import,
    /// With the extension.
    Export(&'static str),
    Pack,
    KitFolder,
    KitFile,
    /// The program, for Play in Godot.
    Godot,
    /// With the path that the scene has now.
    Relink(String),
    /// With the object's name.
    Texture(String),
}

/// The inspector's pages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Node,
    Scene,
    Style,
    Prefab,
    Medium,
}

/// The panels that share the space under the viewport.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Dock {
    Kit,
    Timeline,
    Looks,
    Prefabs,
    Problems,
    Snapshots,
    History,
}

pub enum Request {
    Action(Action),
    Edit(Box<dyn FnOnce(&mut Workspace)>),
}

/// What a panel wants done, in order.
#[derive(Default)]
#[must_use]
pub struct Requests(pub Vec<Request>);

impl Requests {
    pub fn act(&mut self, action: Action) {
        self.0.push(Request::Action(action));
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Workspace) + 'static) {
        self.0.push(Request::Edit(Box::new(edit)));
    }

    pub fn say(&mut self, level: NoticeLevel, message: impl ToString) {
        let message = message.to_string();
        self.edit(move |workspace| workspace.say(level, message));
    }
}

/// Those with more modifiers come first, because a shortcut also matches when Shift is added to it.
pub fn shortcuts() -> Vec<(Action, KeyboardShortcut)> {
    const NONE: Modifiers = Modifiers::NONE;
    const SHIFT: Modifiers = Modifiers::SHIFT;
    const COMMAND: Modifiers = Modifiers::COMMAND;
    let list = [
        (Action::ChooseFile(FilePurpose::SaveAs), COMMAND | SHIFT, Key::S),
        (Action::ExportAgain, COMMAND | SHIFT, Key::E),
        (Action::Redo, COMMAND | SHIFT, Key::Z),
        (Action::Redo, COMMAND, Key::Y),
        (Action::Undo, COMMAND, Key::Z),
        (Action::Leave(Leave::New), COMMAND, Key::N),
        (Action::ChooseFile(FilePurpose::Open), COMMAND, Key::O),
        (Action::Save, COMMAND, Key::S),
        (Action::ChooseFile(FilePurpose::Import), COMMAND, Key::I),
        (Action::Export, COMMAND, Key::E),
        (Action::Leave(Leave::Quit), COMMAND, Key::Q),
        (Action::Cut, COMMAND, Key::X),
        (Action::Copy, COMMAND, Key::C),
        (Action::Paste, COMMAND, Key::V),
        (Action::Duplicate, COMMAND, Key::D),
        (Action::Group, COMMAND, Key::G),
        (Action::SelectAll, COMMAND, Key::A),
        (Action::ToggleLocked, COMMAND, Key::L),
        (Action::ToggleNavigation(NavigationMode::Fly), SHIFT, Key::F),
        (Action::ToggleNavigation(NavigationMode::Walk), SHIFT, Key::G),
        (Action::Delete, NONE, Key::Delete),
        (Action::Delete, NONE, Key::Backspace),
        (Action::Rename, NONE, Key::F2),
        (Action::ToggleVisible, NONE, Key::H),
        (Action::DropToGround, NONE, Key::End),
        (Action::UseTool(Tool::Move), NONE, Key::W),
        (Action::UseTool(Tool::Rotate), NONE, Key::E),
        (Action::UseTool(Tool::Scale), NONE, Key::R),
        (Action::UseTool(Tool::Path), NONE, Key::T),
        (Action::UseTool(Tool::Hole), NONE, Key::O),
        (Action::UseTool(Tool::Portal), NONE, Key::P),
        (Action::Escape, NONE, Key::Escape),
        (Action::FrameSelection, NONE, Key::F),
        (Action::FrameAll, NONE, Key::Home),
        (Action::ViewFrom(DVec3::Z), NONE, Key::Num1),
        (Action::ViewFrom(DVec3::X), NONE, Key::Num3),
        (Action::ViewFrom(DVec3::Y), NONE, Key::Num7),
        (Action::ToggleOrthographic, NONE, Key::Num5),
        (Action::LookThrough, NONE, Key::Num0),
        (Action::ToggleGrid, NONE, Key::G),
        (Action::TogglePlaying, NONE, Key::Space),
        (Action::PlayInGodot, NONE, Key::F5),
        (Action::Help, NONE, Key::F1),
    ];
    list.map(|(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key))).to_vec()
}

/// Keys that mean something else during a walk.
pub fn walking_shortcuts() -> [(Action, KeyboardShortcut); 2] {
    [(Record::Rail, Key::R), (Record::Trail, Key::T)]
        .map(|(record, key)| (Action::ToggleRecording(record), KeyboardShortcut::new(Modifiers::NONE, key)))
}

/// The same, while a piece is being placed.
pub fn placing_shortcuts() -> [(Action, KeyboardShortcut); 2] {
    [(90.0, Modifiers::NONE), (-90.0, Modifiers::SHIFT)]
        .map(|(degrees, modifiers)| (Action::TurnPiece(degrees), KeyboardShortcut::new(modifiers, Key::R)))
}

impl Action {
    /// Its key works in a field too, since no field has a use for it.
    pub fn is_about_files(&self) -> bool {
        matches!(
            self,
            Self::Save | Self::Leave(_) | Self::ChooseFile(_) | Self::Export | Self::ExportAgain | Self::PlayInGodot
        )
    }

    pub fn shortcut_text(&self, context: &egui::Context) -> String {
        shortcuts()
            .iter()
            .find(|(action, _)| action == self)
            .map(|(_, shortcut)| context.format_shortcut(shortcut))
            .unwrap_or_default()
    }

    pub fn is_possible(&self, workspace: &Workspace) -> bool {
        match self {
            Self::ExportAgain => !workspace.scene().exports.is_empty(),
            Self::RefreshLevels => !workspace.scene().level_paths().is_empty(),
            Self::Undo => !workspace.document.done.is_empty(),
            Self::Redo => !workspace.document.undone.is_empty(),
            Self::ReversePath | Self::ToggleClosed => workspace.active_path().is_some(),
            Self::Cut | Self::Copy | Self::Duplicate | Self::Delete | Self::Group | Self::Rename => {
                workspace.active().is_some()
            }
            Self::ToggleVisible | Self::ToggleLocked | Self::DropToGround => workspace.active().is_some(),
            _ => true,
        }
    }
}
