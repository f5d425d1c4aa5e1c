//! From the pointer to presses, clicks and drags, for whichever tool is in use.

use egui::{Color32, Modifiers, PointerButton, Pos2, Ui};

use super::box_select;
use super::pick_hidden::PickHidden;
use super::picking::miss_at;
use super::settings::Settings;
use super::state::{Context, Event, Motion, Reply, ToolState};
use super::tool::Tool;
use crate::editor::model::media;
use crate::editor::model::{Selection, Workspace};
use crate::editor::viewport::{Marks, Projection, miss_words};

const DRAG_THRESHOLD: f32 = 4.0;

/// The payload of a drag from the kit shelf. The piece is the one in the settings.
pub struct Carried;

enum Gesture {
    Idle,
    Pressed(Pos2),
    /// With the selection to go back to if it is cancelled.
    Dragging(Pos2, Selection),
    Boxing(Pos2),
}

pub struct Tools {
    pub settings: Settings,
    tool: Tool,
    /// While this names a portal, clicks pick the nodes that it hides, whatever the tool.
    picking_for: Option<String>,
    state: Box<dyn ToolState>,
    gesture: Gesture,
    pointer: Pos2,
    readout: Option<String>,
}

impl Default for Tools {
    fn default() -> Self {
        let (settings, picking_for, pointer, readout) = Default::default();
        Self {
            settings,
            tool: Tool::Move,
            picking_for,
            state: Tool::Move.start(),
            gesture: Gesture::Idle,
            pointer,
            readout,
        }
    }
}

impl Tools {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn use_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.pick_for(None);
    }

    pub fn picking_for(&self) -> Option<&str> {
        self.picking_for.as_deref()
    }

    pub fn pick_for(&mut self, portal: Option<String>) {
        self.state = match &portal {
            Some(portal) => Box::new(PickHidden::new(portal.clone())),
            None => self.tool.start(),
        };
        self.picking_for = portal;
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture, Gesture::Idle)
    }

    pub fn hint(&self, workspace: &Workspace) -> String {
        if self.is_busy() && self.picking_for.is_none() {
            "Esc: cancel. Ctrl: snap. Shift: an anchor moves vertically, and a face passes its neighbours.".to_owned()
        } else {
            self.state.hint(workspace)
        }
    }

    /// Ends the innermost thing that is going on. False if there was none.
    pub fn escape(&mut self, workspace: &mut Workspace) -> bool {
        let mut portal = self.picking_for.clone();
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Dragging(_, selection) => {
                workspace.cancel();
                workspace.selection = selection;
            }
            Gesture::Pressed(_) | Gesture::Boxing(_) => {}
            Gesture::Idle if portal.take().is_some() => {}
            Gesture::Idle if self.tool.adds_things() => {
                self.tool = Tool::Move;
                workspace.selection.anchors.clear();
            }
            Gesture::Idle => return false,
        }
        self.pick_for(portal);
        true
    }

    pub fn handle(&mut self, ui: &Ui, response: &egui::Response, context: &mut Context) {
        let (events, mut modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        if self.picking_for().is_some_and(|portal| context.workspace.world.id(portal).is_none()) {
            self.pick_for(None);
        }
        if context.workspace.scene().prefab(&self.settings.prefab).is_none() {
            self.settings.prefab = Settings::default().prefab;
        }
        if self
            .settings
            .medium_in(&context.workspace.world)
            .is_some_and(|name| media::choices(&context.workspace.world).all(|known| known != name))
        {
            self.settings.medium = Settings::default().medium;
        }
        if self.tool == Tool::Place && egui::DragAndDrop::has_payload_of_type::<Carried>(ui.ctx()) {
            let at = ui.input(|input| input.pointer.latest_pos()).filter(|_| response.contains_pointer());
            self.send(Event::Hover(at), context);
            if let Some(at) = at.filter(|_| response.dnd_release_payload::<Carried>().is_some()) {
                self.send(Event::Click(at, modifiers), context);
                self.use_tool(Tool::Move);
            }
            return;
        }
        let is_ours = response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped();
        // egui reports nothing for a drag that begins and ends within one slow frame.
        let is_over = response.hovered() && ui.input(|input| input.pointer.primary_released());
        let is_uncovered = |at| ui.ctx().layer_id_at(at).is_none_or(|layer| layer == response.layer_id);
        let is_pressed_here = |at| response.rect.contains(at) && (is_ours || is_over && is_uncovered(at));
        for (index, event) in events.iter().enumerate() {
            let is_last_move = !matches!(events.get(index + 1), Some(egui::Event::PointerMoved(_)));
            match *event {
                egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                    if is_pressed_here(pos) && !modifiers.alt =>
                {
                    self.gesture = Gesture::Pressed(pos);
                    self.send(Event::Press(pos), context);
                }
                egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, modifiers } => {
                    self.release(context, pos, modifiers)
                }
                egui::Event::ModifiersChanged(changed) => modifiers = changed,
                egui::Event::PointerMoved(pos) if is_last_move || self.state.follows_every_move() => {
                    self.advance(context, pos, modifiers);
                }
                _ => {}
            }
        }
        if self.is_busy() && !ui.input(|input| input.pointer.primary_down()) {
            self.release(context, self.pointer, modifiers);
        }
        if !self.is_busy() && !events.is_empty() {
            let at = response.hover_pos().filter(|_| !response.dragged());
            self.send(Event::Hover(at), context);
            let mut trails = context.workspace.world.trails.iter().filter(|trail| context.is_pickable(trail.node));
            self.readout = trails
                .find_map(|trail| Some(miss_words(miss_at(trail, &context.projection, at?)?.1, &trail.inputs.trail)));
        }
        if response.hovered() {
            ui.ctx().set_cursor_icon(self.state.cursor());
        }
    }

    fn send(&mut self, event: Event, context: &mut Context) {
        self.readout = None;
        match (self.state.handle(event, context, &self.settings), event) {
            (Reply::Readout(words), _) => self.readout = Some(words),
            (Reply::BoxSelect, Event::BeginDrag(motion)) => self.gesture = Gesture::Boxing(motion.from),
            (Reply::Done, _) => self.use_tool(Tool::Move),
            (Reply::Nothing | Reply::BoxSelect, _) => {}
        }
    }

    fn advance(&mut self, context: &mut Context, to: Pos2, modifiers: Modifiers) {
        self.pointer = to;
        let snapping = self.settings.snapping_with(modifiers);
        if let Gesture::Pressed(from) = self.gesture
            && from.distance(to) > DRAG_THRESHOLD
        {
            context.workspace.commit();
            self.gesture = Gesture::Dragging(from, context.workspace.selection.clone());
            self.send(Event::BeginDrag(Motion { from, to, modifiers, snapping }), context);
        }
        if let Gesture::Dragging(from, _) = self.gesture {
            self.send(Event::Drag(Motion { from, to, modifiers, snapping }), context);
        }
    }

    fn release(&mut self, context: &mut Context, at: Pos2, modifiers: Modifiers) {
        if at != self.pointer {
            self.advance(context, at, modifiers);
        }
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Idle => {}
            Gesture::Pressed(at) => self.send(Event::Click(at, modifiers), context),
            Gesture::Dragging(..) => {
                self.send(Event::EndDrag, context);
                context.workspace.commit();
            }
            Gesture::Boxing(from) => box_select::select(context, egui::Rect::from_two_pos(from, at), modifiers.shift),
        }
    }

    pub fn paint(&self, ui: &Ui, projection: &Projection, workspace: &Workspace) {
        let mut marks = Marks { projection, painter: ui.painter(), shapes: Vec::new() };
        self.state.paint(&mut marks, workspace, &self.settings);
        if let Gesture::Boxing(from) = self.gesture {
            box_select::paint(ui.painter(), egui::Rect::from_two_pos(from, self.pointer));
        }
        if let Some(words) = &self.readout {
            let (origin, direction) =
                projection.ray(ui.input(|input| input.pointer.latest_pos()).unwrap_or(self.pointer));
            marks.label(origin + direction, words.clone(), Color32::WHITE);
        }
        ui.painter().extend(marks.shapes);
    }
}
