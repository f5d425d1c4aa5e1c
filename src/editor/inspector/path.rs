use super::page::Page;
use crate::editor::actions::Action;
use crate::editor::model::{Hold, PrintId, edits};
use crate::editor::tools::Tool;
use crate::editor::widgets::Form;
use crate::scene::path::{Handle, tidy};
use crate::scene::{HandleMode, Kind, Scene, fields};

const MODES: [(HandleMode, &str); 4] = [
    (HandleMode::Auto, "Automatic"),
    (HandleMode::Aligned, "Aligned"),
    (HandleMode::Mirrored, "Mirrored"),
    (HandleMode::Free, "Free"),
];

pub fn show(form: &mut Form, page: &mut Page) {
    let Some(path) = page.workspace.active_path() else { return };
    let title = if path.rays.is_some() {
        "Path"
    } else if path.is_outline() {
        "Outline"
    } else {
        "Rail"
    };
    form.section(title, true, |form| {
        form.ui.horizontal_wrapped(|ui| {
            page.button(ui, "Add anchors", "The Path tool (T).", Action::UseTool(Tool::Path));
            if path.anchors.len() > 1 && !path.is_outline() {
                page.button(ui, "Reverse", "Walk it the other way.", Action::ReversePath);
                page.button(
                    ui,
                    if path.closed { "Open" } else { "Close" },
                    "Join the last anchor to the first, or part them.",
                    Action::ToggleClosed,
                );
            }
        });
    });
}

/// The selected anchor. It has the same rows whichever that is. Gives the scene if one of its numbers was changed.
pub fn anchor(form: &mut Form, page: &mut Page) -> Option<Scene> {
    let workspace = page.workspace;
    let (mut path, &index) = workspace.active_path().zip(workspace.selection.anchors.last())?;
    let mut anchor = path.anchors[index];
    form.ui.strong(match workspace.selection.anchors.len() {
        1 => format!("Anchor {} of {}", index + 1, path.anchors.len()),
        count => format!("{count} of {} anchors", path.anchors.len()),
    });
    let tip = "Automatic follows the neighbours. Aligned keeps the curve smooth, mirrored keeps it even too, \
            and free allows a corner.";
    form.variant("Handles", tip, &mut anchor.mode, &MODES);
    if form.changed.take().is_some() {
        page.requests.edit(move |workspace| edits::set_handle_mode(workspace, anchor.mode));
    }
    if path.trail.is_some() {
        let (mut is_pinned, mut is_stop) = (anchor.is_pinned(), anchor.stop);
        let tip = "The stride restarts here, so that edits on one side leave the prints on the other alone.";
        form.toggle("Pinned", tip, &mut is_pinned);
        form.toggle("Stop", "A pin at which the walker stands on both feet.", &mut is_stop);
        if form.changed.take().is_some() {
            let hold = match (is_pinned, is_stop) {
                (true, false) if !anchor.stop => Hold::Pin,
                (_, true) if !anchor.stop => Hold::Stop,
                _ => Hold::Free,
            };
            page.requests.edit(move |workspace| edits::set_hold(workspace, hold));
        }
        form.slider(
            "Pace",
            "Multiplies the spacing here. A faster foot digs in and scuffs.",
            &mut anchor.pace,
            fields::PACE,
        );
    }
    form.vector("Anchor", "In the node's frame.", &mut anchor.position, fields::POSITION);
    let tips = path.handle_tips(index);
    let handles = [(Handle::In, "Handle in", fields::HANDLE_IN), (Handle::Out, "Handle out", fields::HANDLE_OUT)];
    let offsets = handles.map(|(handle, ..)| {
        let tip = tips.iter().find(|(which, _)| *which == handle).filter(|_| anchor.mode == HandleMode::Auto);
        tip.map_or(anchor.handle(handle), |&(_, tip)| tidy(path.local(tip) - path.anchors[index].position))
    });
    for ((handle, label, field), before) in handles.into_iter().zip(offsets) {
        let mut offset = before;
        form.vector(label, "Relative to the anchor.", &mut offset, field);
        if offset != before {
            [anchor.handle_in, anchor.handle_out] = offsets;
            anchor.set_handle(handle, offset);
        }
    }
    form.changed.as_ref()?;
    path.anchors[index] = anchor;
    Some(path.stored_in(workspace.scene()))
}

/// The same for the selected print.
pub fn print(form: &mut Form, page: &Page, print: PrintId) -> Option<Scene> {
    let (world, id) = (&page.workspace.world, page.workspace.sole()?);
    let mut tweak = world.trail(id)?.inputs.trail.tweak(print);
    form.ui.strong(format!("Print {}", print.step + 1));
    form.toggle("Skip", "Leave this print out. The others keep their places.", &mut tweak.skip);
    form.pair("Nudge", "To the walker's right, and forwards.", &mut tweak.nudge, fields::NUDGE);
    form.number("Turn", "Anticlockwise, seen from above.", &mut tweak.turn, fields::TURN);
    form.changed.as_ref()?;
    let mut scene = page.workspace.scene().clone();
    let Kind::Trail(trail) = &mut scene.node_mut(world.name(id))?.kind else { return None };
    trail.set_tweak(print, tweak);
    Some(scene)
}
