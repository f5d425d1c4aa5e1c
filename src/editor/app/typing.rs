//! Keys that arrive in one frame with whatever moves the focus. egui would give them all to the field that had it.

use std::collections::VecDeque;

use egui::{Context, Event, Key, RawInput};

/// After Shift+Tab, the next field has the focus only a frame later, and selects its text in the one after.
const FRAMES_TO_SETTLE: u8 = 2;

#[derive(Default)]
pub struct TypeAhead {
    held: VecDeque<Event>,
    /// Frames for which typing must still wait.
    unsettled: u8,
}

fn is_typing(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed, .. } => *pressed && [Key::Tab, Key::Backspace, Key::Delete].contains(key),
        other => matches!(other, Event::Text(_) | Event::Paste(_)),
    }
}

fn moves_focus(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Tab, pressed: true, .. } | Event::PointerButton { pressed: false, .. })
}

impl egui::Plugin for TypeAhead {
    fn debug_name(&self) -> &'static str {
        "type ahead"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.held.extend(input.events.drain(..));
        self.unsettled = self.unsettled.saturating_sub(1);
        while let Some(event) = self.held.pop_front_if(|event| self.unsettled == 0 || !is_typing(event)) {
            // A field takes in what was typed before it gives up the focus.
            if moves_focus(&event) && input.events.iter().any(is_typing) {
                self.held.push_front(event);
                break;
            }
            if moves_focus(&event) {
                self.unsettled = FRAMES_TO_SETTLE;
            }
            input.events.push(event);
        }
        if !self.held.is_empty() || self.unsettled > 0 {
            context.request_repaint();
        }
    }
}
