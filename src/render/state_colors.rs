//! How a portal's states are shown.

use crate::scene::Color;
use crate::world::State;

pub const STATES: [State; 4] = [State::Clear, State::Blocked, State::Far, State::Behind];

/// These stay apart for the common kinds of colour blindness.
pub fn state_color(state: State) -> Color {
    Color::hex(match state {
        State::Behind => 0x6f7785,
        State::Far => 0x4f8ff0,
        State::Blocked => 0xf0602f,
        State::Clear => 0x35d6a4,
    })
}
