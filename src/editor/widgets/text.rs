use egui::{Response, Ui};

/// A text field that hands over its text only when the user is done with it.
pub fn text_field(ui: &mut Ui, id: egui::Id, current: &str, width: f32) -> (Response, Option<String>) {
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let response = ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(width));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return (response, None);
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let is_done = response.lost_focus() && text != current && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response, is_done.then_some(text))
}
