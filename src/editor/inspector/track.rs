use super::page::Page;
use super::wear;
use crate::editor::widgets::{Form, drag};
use crate::scene::{TREADS, Track, VEHICLES, fields, limits};
use crate::world::NodeId;

pub fn show(form: &mut Form, page: &mut Page, id: NodeId, track: &mut Track) {
    form.section("Look", true, |form| {
        let mut medium = Some(track.medium.clone());
        wear::medium(form, page, id, &mut medium, &mut track.tint);
        wear::carry(form, page, medium.as_deref(), &mut track.carry, " m");
        track.medium = medium.unwrap_or_default();
        wear::age(form, &mut track.age, Some(&mut track.age_end));
        wear::tint(form, &mut track.tint, true);
    });
    form.section("Grooves", true, |form| {
        if let Some(placed) = page.workspace.world.track(id) {
            form.ui.weak(format!("{:.2} m long", placed.length()));
        }
        let presets = VEHICLES.map(|vehicle| (vehicle.applied_to(track), vehicle.name.to_owned()));
        let shown =
            presets.iter().find(|(preset, _)| preset == track).map_or("(custom)".to_owned(), |(_, name)| name.clone());
        form.pick("Left by", "Sets the lanes, width, depth, tread and wheelbase together.", track, &shown, || presets);
        form.buttons(
            "Tread",
            "The pattern on its floor.",
            &mut track.tread,
            TREADS.map(|tread| (tread.to_owned(), tread)),
        );
        form.number("Width", "Of each groove.", &mut track.width, fields::TRACK_WIDTH);
        form.number("Depth", "The medium's sink multiplies this.", &mut track.depth, fields::TRACK_DEPTH);
        form.number(
            "Wheelbase",
            "A rear axle follows this far behind, and cuts the corners. 0 for none.",
            &mut track.wheelbase,
            fields::WHEELBASE,
        );
        let (count, mut removed) = (track.lanes.len(), None);
        for (index, lane) in track.lanes.iter_mut().enumerate() {
            form.row(&format!("Lane {}", index + 1), "To the right of the path.", |ui| {
                let field = ui.add_sized([86.0, 18.0], drag(ui, lane, fields::LANES));
                removed =
                    removed.or(ui.add_enabled(count > 1, egui::Button::new("×").small()).clicked().then_some(index));
                field
            });
        }
        if let Some(index) = removed {
            track.lanes.remove(index);
        }
        if form.ui.add_enabled(count < limits::LANES, egui::Button::new("Add lane")).clicked() {
            track
                .lanes
                .push(((track.lanes.iter().copied().fold(0.0, f64::max) + 2.0 * track.width) * 1e3).round() / 1e3);
        }
        if track.lanes.len() != count {
            form.mark("lanes");
        }
    });
    form.section("Landing", false, |form| wear::landing(form, page, &mut track.above, &mut track.below, &mut track.on));
}
