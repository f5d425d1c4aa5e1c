//! What an object's ground is made of.

use std::collections::BTreeSet;

use super::page::Page;
use crate::editor::widgets::Form;
use crate::scene::{NO_MEDIUM, Object};
use crate::world::NodeId;

const MOST_MATERIALS: usize = 100;

pub fn show(form: &mut Form, page: &mut Page, id: NodeId, object: &mut Object) {
    let world = &page.workspace.world;
    let pieces = world.nodes[id].pieces.clone();
    let material = |piece: usize| world.pieces[piece].material.name.as_str();
    let options = || [(None, NO_MEDIUM)].into_iter().chain(world.scene.medium_names().map(|name| (Some(name), name)));
    let mut whole = object.medium.as_deref().filter(|name| world.scene.medium(name).is_some()).map(str::to_owned);
    let before = whole.clone();
    let tip = "Prints whose medium is \"ground\" are pressed into this, and carry it onto ground that has none.";
    form.buttons("Made of", tip, &mut whole, options().map(|(medium, name)| (medium.map(str::to_owned), name)));
    if whole != before {
        object.medium.clone_from(&whole);
    }
    let materials = BTreeSet::from_iter(pieces.clone().filter(|&piece| world.pieces[piece].ground).map(material));
    if materials.len() < 2 && object.surfaces.is_empty() {
        return;
    }
    for name in materials.into_iter().take(MOST_MATERIALS) {
        let before = object.medium_of(name).filter(|medium| world.scene.medium(medium).is_some()).map(str::to_owned);
        let mut own = before.clone();
        let top = form.ui.cursor().top();
        let label = if name.is_empty() { "(unnamed)" } else { name };
        let tip = format!("What the material \"{name}\" is made of.");
        form.scope(name, |form| {
            form.buttons(label, &tip, &mut own, options().map(|(medium, name)| (medium.map(str::to_owned), name)));
        });
        let row = egui::Rect::from_x_y_ranges(form.ui.max_rect().x_range(), top..=form.ui.cursor().top());
        if form.ui.rect_contains_pointer(row) {
            page.lit = pieces.clone().filter(|&piece| material(piece) == name).collect();
        }
        if own != before && own == whole {
            object.surfaces.remove(name);
        } else if own != before {
            object.surfaces.insert(name.to_owned(), own.unwrap_or_else(|| NO_MEDIUM.to_owned()));
        }
    }
}
