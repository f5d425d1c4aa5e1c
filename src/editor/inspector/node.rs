use super::page::Page;
use super::{camera, object, path, portal, track, trail, wear};
use crate::editor::actions::Action;
use crate::editor::actions::Tab;
use crate::editor::model::edits;
use crate::editor::widgets::Form;
use crate::scene::{Foot, Kind, Node, Scene, fields};

/// Gives the scene with the user's change, if there was one.
pub fn show(form: &mut Form, page: &mut Page) -> Option<Scene> {
    let workspace = page.workspace;
    let Some(id) = workspace.active() else {
        let hint = "Nothing is selected.\n\nClick something in the view or in the tree.\n\n\
            To lay footprints, press T for the Path tool and click along the ground.";
        form.note(egui::Color32::GRAY, hint);
        return None;
    };
    let placed = &workspace.world.nodes[id];
    let (name, mut node) = (placed.node.name.clone(), Node::clone(&placed.node));
    if let Some(new) = form.text(node.kind.label(), "Its name, unique in the scene. References follow a rename.", &name)
    {
        let old = name.clone();
        page.requests.edit(move |workspace| edits::rename(workspace, &old, &new));
    }
    form.vector("Position", "Relative to its parent.", &mut node.position, fields::POSITION);
    form.vector("Rotation", "About X, Y and Z.", &mut node.rotation, fields::ROTATION);
    form.vector("Scale", "Negative mirrors; zero is not allowed.", &mut node.scale, fields::SCALE);
    form.name(
        "Layer",
        "Portals are blocked by layers, and trails can keep to them. Add layers under the tree.",
        &mut node.layer,
        "inherit",
        || page.workspace.layers.iter().map(String::as_str),
    );
    form.name(
        "Style",
        "Outlines for this node and all below it, in place of the scene's.",
        &mut node.style,
        "inherit",
        || workspace.scene().styles.keys().map(String::as_str),
    );
    form.row("Visible", "Off takes it and all below it out of pictures and casts.", |ui| {
        let mut visible = ui.checkbox(&mut node.visible, "");
        if ui.checkbox(&mut node.locked, "Locked").on_hover_text("The view will not select or move it.").changed() {
            visible.mark_changed();
        }
        visible
    });
    form.ui.separator();

    path::show(form, page);
    match &mut node.kind {
        Kind::Group => {}
        Kind::Object(settings) => object::show(form, page, id, settings),
        Kind::Trail(settings) => trail::show(form, page, id, settings),
        Kind::Track(settings) => track::show(form, page, id, settings),
        Kind::Portal(settings) => portal::show(form, page, id, settings),
        Kind::Camera(settings) => camera::show(form, page, id, settings),
        Kind::Hole(hole) => {
            trail::prefab(form, page, "Prefab", &mut hole.prefab);
            page.button(
                form.ui,
                "Edit prefab",
                "Its shape and depth.",
                Action::Inspect(Tab::Prefab, Some(hole.prefab.clone())),
            );
            form.buttons(
                "Side",
                "A left foot is the prefab mirrored.",
                &mut hole.side,
                [(Foot::Left, "left"), (Foot::Right, "right")],
            );
            wear::medium(form, page, id, &mut hole.medium, &mut hole.tint);
            wear::age(form, &mut hole.age, None);
            wear::tint(form, &mut hole.tint, false);
            form.number("Seed", "Picks the unevenness of a soft print's edge.", &mut hole.seed, fields::SEED);
        }
    }
    form.changed.as_ref()?;
    let mut scene = workspace.scene().clone();
    if node == *placed.node {
        return Some(scene);
    }
    scene.change_named(&workspace.selection.nodes, |other| {
        fn follow<T: PartialEq + Clone>(other: &mut T, before: &T, after: &T) {
            if before != after {
                other.clone_from(after);
            }
        }
        follow(&mut other.layer, &placed.node.layer, &node.layer);
        follow(&mut other.style, &placed.node.style, &node.style);
        follow(&mut other.visible, &placed.node.visible, &node.visible);
        follow(&mut other.locked, &placed.node.locked, &node.locked);
    });
    let stored = scene.node_mut(&name)?;
    *stored = Node { children: std::mem::take(&mut stored.children), ..node };
    Some(scene)
}
