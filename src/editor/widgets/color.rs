use egui::{Response, Ui};

use super::text::text_field;
use crate::scene::Color;

/// As other programs copy them: with or without the `#`, in three digits or six, and perhaps with an alpha.
fn typed(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let opaque = digits.get(..6).filter(|_| digits.len() == 8).unwrap_or(digits);
    let [red, green, blue, _] = ecolor::HexColor::from_str_without_hash(opaque).ok()?.color().to_srgba_unmultiplied();
    Some(Color([red, green, blue]))
}

/// A swatch that opens a picker, and the colour in hex.
pub fn color_field(ui: &mut Ui, color: &mut Color) -> Response {
    let mut swatch = ui.color_edit_button_srgb(&mut color.0);
    let (field, text) = text_field(ui, ui.scope_id().with("hex"), &color.to_string(), 76.0);
    field.accessible_name("Hex");
    if let Some(new) = text.as_deref().and_then(typed) {
        *color = new;
        swatch.mark_changed();
    }
    swatch
}
