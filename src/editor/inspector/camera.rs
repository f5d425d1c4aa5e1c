use super::page::Page;
use crate::editor::actions::Action;
use crate::editor::widgets::{Form, drag};
use crate::scene::{Camera, fields, path};
use crate::world::NodeId;

pub fn show(form: &mut Form, page: &mut Page, id: NodeId, camera: &mut Camera) {
    let world = &page.workspace.world;
    form.section("Lens", true, |form| {
        form.ui.horizontal(|ui| {
            page.button(ui, "Look through", "Watch through this camera.", Action::LookThrough);
            if camera.rail.is_empty() {
                page.button(ui, "Move to view", "Put this camera where the view is.", Action::MoveCameraToView);
            }
        });
        let ahead = world
            .rig(id)
            .map(|rig| rig.viewpoint(0.0))
            .map_or(Default::default(), |view| path::tidy(view.position + view.forward() * 8.0));
        if let Some(target) =
            form.optional("Look at", "Keep facing one point of the world.", &mut camera.look_at, ahead)
        {
            form.vector("Target", "In world space.", target, fields::LOOK_AT);
        }
        form.optional_number("Orthographic", "The height of the view.", &mut camera.ortho, 10.0, fields::ORTHO);
        if camera.ortho.is_none() {
            form.slider("Field of view", "Vertical.", &mut camera.fov, fields::FOV);
        }
        form.number("Near", "Anything nearer is cut away.", &mut camera.near, fields::NEAR);
    });
    form.section("Ride", true, |form| {
        form.number("Duration", "The time that the rail takes.", &mut camera.duration, fields::DURATION);
        if !camera.keys.is_empty() {
            let tip = "It keeps the timing and the gaze of a walk. Forget those to ride evenly, looking ahead.";
            if form.row("Recorded", tip, |ui| ui.button(format!("Forget {} keys", camera.keys.len()))).clicked() {
                (camera.keys, camera.look_ahead) = (Vec::new(), true);
                form.mark("keys");
            }
        }
        form.toggle("Look ahead", "Face the way that the rail goes, unless Look at is on.", &mut camera.look_ahead);
        let (times, duration) = (&mut camera.snapshot_times, camera.duration);
        let on_rail = fields::Field { usual: 0.0..=duration, ..fields::SNAPSHOT_TIMES.clone() };
        form.row("Snapshots at", "The times on the rail that snapshot tests take.", |ui| {
            let list = ui.horizontal_wrapped(|ui| {
                let moved = times
                    .iter_mut()
                    .filter_map(|time| ui.add(drag(ui, time, &on_rail)).changed().then_some(()))
                    .count()
                    > 0;
                let (add, remove) = (ui.small_button("+").clicked(), ui.small_button("×").clicked());
                times.truncate(times.len().saturating_sub(remove.into()));
                times.extend(add.then(|| times.last().map_or(0.0, |last| (last + 1.0).min(duration))));
                moved || add || remove
            });
            let mut response = list.response;
            if list.inner {
                response.mark_changed();
            }
            response
        });
    });
}
