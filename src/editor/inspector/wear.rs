//! What trails, tracks and holes share: their medium, age and tint, and where they land.

use super::page::Page;
use crate::editor::actions::{Action, Tab};
use crate::editor::model::media;
use crate::editor::widgets::{Form, drag};
use crate::scene::{Color, DEFAULT_LAYER, Tint, fields};
use crate::world::NodeId;

/// A tint that the editor chose for one medium gives way to that of the next.
pub fn medium(form: &mut Form, page: &mut Page, id: NodeId, medium: &mut Option<String>, tint: &mut Option<Tint>) {
    let world = &page.workspace.world;
    let before = medium.clone();
    let may_be_hard = world.track(id).is_none();
    let mut names = Vec::from_iter(media::choices(world));
    names.extend(before.as_deref().filter(|name| !names.contains(name)));
    let soft = names.into_iter().map(|name| (Some(name.to_owned()), name));
    let tip = "What it is pressed into; \"ground\" is whatever lies under each print. A hard print has sheer walls.";
    form.buttons("Medium", tip, medium, soft.chain(may_be_hard.then_some((None, "hard"))));
    let was_fitted = |tint: Tint| before.as_deref().is_some_and(|name| media::is_fitted(&world.scene, name, tint));
    if *medium != before && tint.is_none_or(was_fitted) {
        let of_trail = world.trail(id).and_then(|trail| Some(trail.prints().nth(trail.prints / 2)?.1.position));
        let of_track = world
            .track(id)
            .and_then(|track| track.grooves.first())
            .map(|groove| groove.points[groove.points.len() / 2]);
        let point = of_trail.or(of_track).unwrap_or(world.nodes[id].world_from_node.translation);
        *tint = medium.as_deref().and_then(|name| media::fitting_tint(world, world.nodes[id].room, point, name));
    }
    if medium.as_deref().is_some_and(|name| world.scene.medium(name).is_some()) {
        page.button(form.ui, "Edit medium", "Its walls, rim and shine.", Action::Inspect(Tab::Medium, medium.clone()));
    }
}

pub fn carry(form: &mut Form, page: &Page, medium: Option<&str>, carry: &mut f64, unit: &'static str) {
    if medium.is_some_and(|name| page.workspace.scene().follows_ground(name)) {
        let tip = "How far it carries a medium onto ground that has none.";
        form.number("Carry", tip, carry, &fields::Field { unit, ..fields::CARRY.clone() });
    }
}

pub fn age(form: &mut Form, age: &mut f64, age_end: Option<&mut Option<f64>>) {
    form.slider("Age", "An older soft print is shallower and smoother.", age, fields::AGE);
    if let Some(age_end) = age_end {
        form.optional_number("Age at end", "Makes the age change along the path.", age_end, *age, fields::AGE_END);
    }
}

pub fn tint(form: &mut Form, tint: &mut Option<Tint>, fades: bool) {
    let blood = Tint::new(Color::hex(0xa8060a));
    form.optional_row("Tint", "Blood, mud or wet feet.", tint, blood, |ui, tint| {
        ui.color_edit_button_srgb(&mut tint.color.0)
    });
    let Some(Tint { fade: (first, last), .. }) = tint else { return };
    if fades {
        form.numbers(
            "Tint share",
            "How strong it is at the start, and at the end.",
            [first, last],
            None,
            fields::TINT_FADE,
        );
    } else {
        form.row("Tint share", "How strong it is.", |ui| ui.add(drag(ui, first, fields::TINT_FADE)));
    }
}

pub fn landing(form: &mut Form, page: &Page, above: &mut f64, below: &mut f64, on: &mut Option<Vec<String>>) {
    form.number("Above", "Each ray starts this far over the path.", above, fields::ABOVE);
    form.number("Below", "Each ray ends this far under the path.", below, fields::BELOW);
    if let Some(layers) =
        form.optional("Only on", "Land only on ground of the ticked layers.", on, vec![DEFAULT_LAYER.to_owned()])
    {
        form.ticks("Layers", "The layers whose ground it lands on.", layers, &page.workspace.layers);
    }
}
