//! What a tool is given, and what it answers.

use std::collections::BTreeSet;

use egui::{CursorIcon, Modifiers, Pos2};

use super::settings::{Settings, Snapping};
use crate::editor::model::Workspace;
use crate::editor::viewport::{Marks, Projection};
use crate::scene::Scene;

pub const NO_GROUND: &str = "There is no ground there. Tick \"Ground\" on an object, or use Add > Ground plane.";

pub struct Context<'a> {
    pub workspace: &'a mut Workspace,
    pub projection: Projection,
    /// The nodes that are out of the picture, where the list has them.
    pub unseen: &'a [bool],
    pub skips_back_faces: bool,
    /// Both as the keys have them now.
    pub modifiers: Modifiers,
    pub snapping: Option<Snapping>,
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub from: Pos2,
    pub to: Pos2,
    pub modifiers: Modifiers,
    pub snapping: Option<Snapping>,
}

/// A press is followed by a click, or by a drag from its beginning to its end. Esc starts the tool afresh.
#[derive(Clone, Copy)]
pub enum Event {
    Hover(Option<Pos2>),
    Press(Pos2),
    /// Where the press was.
    Click(Pos2, Modifiers),
    BeginDrag(Motion),
    Drag(Motion),
    EndDrag,
}

pub enum Reply {
    Nothing,
    /// A drag's size in words, to show at the pointer.
    Readout(String),
    /// The tool has no use for this drag, so it selects with a box.
    BoxSelect,
    /// Back to the Move tool.
    Done,
}

pub trait ToolState {
    fn handle(&mut self, event: Event, context: &mut Context, settings: &Settings) -> Reply;

    /// What the pointer does now.
    fn hint(&self, workspace: &Workspace) -> String;

    fn cursor(&self) -> CursorIcon {
        CursorIcon::Crosshair
    }

    /// Whether it needs every place that the pointer passed, and not only the last of a frame.
    fn follows_every_move(&self) -> bool {
        false
    }

    fn paint(&self, _: &mut Marks, _: &Workspace, _: &Settings) {}
}

/// Whether a click adds to the selection.
pub fn adds(modifiers: Modifiers) -> bool {
    modifiers.shift || modifiers.command
}

impl Context<'_> {
    /// Shows one move of a drag, with the anchors that are selected after it. Each move starts again from the scene
    /// as it was at the press, and the gesture's end makes one step of them.
    pub fn show(&mut self, name: &str, (scene, anchors): (Scene, BTreeSet<usize>)) {
        if self.workspace.show(name, scene) {
            self.workspace.selection.anchors = anchors;
        }
    }
}
