use egui::{RichText, Ui};

use crate::editor::actions::Requests;
use crate::editor::model::Document;

/// Newest first. A click goes to just after that step.
pub fn show(ui: &mut Ui, document: &Document) -> Requests {
    const SHOWN: usize = 200;
    let (done, undone) = (&document.done, &document.undone);
    let label = |place: usize| match place.checked_sub(1) {
        None => "Opened".to_owned(),
        Some(step) => done.get(step).unwrap_or_else(|| &undone[done.len() + undone.len() - place]).label(),
    };
    let (here, mut target) = (done.len(), None);
    let (id, now) = (ui.scope_id().with("followed"), (here, undone.len()));
    let has_moved = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), now) != now);
    for place in (here.saturating_sub(SHOWN)..=here + undone.len().min(SHOWN)).rev() {
        let text = if place > here { RichText::new(label(place)).weak() } else { RichText::new(label(place)) };
        let row = ui.selectable_label(place == here, text);
        if place == here && has_moved {
            row.scroll_to_me(None);
        }
        target = row.clicked().then_some(place).or(target);
    }
    let mut requests = Requests::default();
    if let Some(target) = target {
        requests.edit(move |workspace| {
            for _ in target..here {
                workspace.document.undo();
            }
            for _ in here..target {
                workspace.document.redo();
            }
            workspace.sync();
        });
    }
    requests
}
