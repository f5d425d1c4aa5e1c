//! Pieces that panels, the inspector and dialogs share.

mod arrange;
mod color;
mod form;
pub mod outlines;
mod pictures;
mod text;

pub use self::arrange::arrange_buttons;
pub use self::form::{Form, drag};
pub use self::outlines::part_picker;
pub use self::pictures::{CAPTION_HEIGHT, picture_row, texture_of, tile};
pub use self::text::text_field;

pub const REFERENCE_TIP: &str = "The game has it already. Exports leave it out, and lay their prints on top of it.";
