use egui::{Button, RichText, Ui};

use crate::editor::actions::{Action, Requests};
use crate::editor::model::edits::{Arrangement, Side};
use crate::editor::theme::AXES;

const SIDES: [Side; 3] = [Side::Low, Side::Centre, Side::High];
const WORDS: [[&str; 3]; 3] = [["Left", "Centre", "Right"], ["Bottom", "Centre", "Top"], ["Back", "Centre", "Front"]];

/// Buttons that align and distribute that many selected nodes.
pub fn arrange_buttons(ui: &mut Ui, selected: usize, requests: &mut Requests) {
    let align = SIDES.map(Arrangement::Align).to_vec();
    let distribute = [&SIDES.map(Arrangement::Distribute)[..], &[Arrangement::EvenGaps]].concat();
    let groups = [
        ("Align", "Align with the last selected", align),
        ("Distribute", "Distribute between the outer two", distribute),
    ];
    for (verb, title, arrangements) in groups {
        ui.label(title).on_hover_text("With Local on, along the axes of the node that was selected last.");
        egui::Grid::new(verb).min_col_width(12.0).spacing([4.0, 3.0]).show(ui, |ui| {
            for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                ui.label(RichText::new(name).color(AXES[axis]));
                for (&arrangement, word) in arrangements.iter().zip(WORDS[axis].into_iter().chain(["Gaps"])) {
                    let button = Button::new(word).min_size([58.0, 0.0].into());
                    let response = ui.add_enabled(selected >= arrangement.fewest_nodes(), button);
                    if response.accessible_name(format!("{verb} {name}: {word}")).clicked() {
                        requests.act(Action::Arrange(axis, arrangement));
                    }
                }
                ui.end_row();
            }
        });
    }
}
