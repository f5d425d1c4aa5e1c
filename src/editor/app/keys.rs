//! From keys to actions.

use egui::{Event, Key, KeyboardShortcut};

use super::editor::Editor;
use crate::editor::actions::{Action, Requests, placing_shortcuts, shortcuts, walking_shortcuts};
use crate::editor::model::edits;
use crate::editor::tools::Tool;
use crate::editor::viewport::NavigationMode;

/// The first of `known` that an event presses. The key then reaches no widget.
fn take(context: &egui::Context, event: &Event, known: &[(Action, KeyboardShortcut)]) -> Option<Action> {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    let (action, shortcut) = known
        .iter()
        .find(|(_, shortcut)| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers))?;
    context.input_mut(|input| input.consume_shortcut(shortcut));
    Some(action.clone())
}

fn is_typing(context: &egui::Context) -> bool {
    context.text_edit_focused() || egui::Popup::is_any_open(context)
}

impl Editor {
    /// Saving and the like, from within a field. That loses the focus now, and these wait until it has given up its text.
    pub(super) fn read_keys_in_field(&self, context: &egui::Context) -> Requests {
        let mut requests = Requests::default();
        if self.flows.dialog.is_none() && is_typing(context) {
            let known = Vec::from_iter(shortcuts().into_iter().filter(|(action, _)| action.is_about_files()));
            for action in
                context.input(|input| input.events.clone()).iter().filter_map(|event| take(context, event, &known))
            {
                context.memory_mut(egui::Memory::stop_text_input);
                requests.act(action);
            }
        }
        requests
    }

    pub(super) fn read_keys(&mut self, context: &egui::Context) -> Requests {
        let (mut requests, mode) = (Requests::default(), self.viewport.navigator.mode);
        if self.flows.dialog.is_some() || is_typing(context) {
            return requests;
        }
        let is_steering = mode != NavigationMode::Orbit || context.input(|input| input.pointer.secondary_down());
        let steers = |key| is_steering && [Key::W, Key::A, Key::S, Key::D, Key::Q, Key::E].contains(&key);
        let walking = walking_shortcuts().into_iter().filter(|_| mode == NavigationMode::Walk);
        let placing = placing_shortcuts().into_iter().filter(|_| self.tools.tool() == Tool::Place);
        // The clipboard's keys arrive as events of their own.
        let general =
            shortcuts().into_iter().filter(|(action, _)| !matches!(action, Action::Copy | Action::Cut | Action::Paste));
        let known: Vec<_> = walking.chain(placing).chain(general).collect();
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Copy => requests.act(Action::Copy),
                Event::Cut => requests.act(Action::Cut),
                Event::Paste(text) if !self.tools.is_busy() && !self.flows.take_pasted_files(&text) => {
                    requests.edit(move |workspace| edits::paste(workspace, &text))
                }
                Event::Key { key: Key::Enter, pressed: true, .. } if self.tools.tool() == Tool::Path => {
                    requests.act(Action::Escape)
                }
                Event::Key { key, modifiers, .. } if modifiers.command || !steers(key) => {
                    take(context, &event, &known).into_iter().for_each(|action| requests.act(action))
                }
                _ => {}
            }
        }
        requests
    }
}
