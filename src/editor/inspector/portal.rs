use glam::DVec2;

use super::page::Page;
use crate::editor::actions::Action;
use crate::editor::model::edits;
use crate::editor::preview::Mapped;
use crate::editor::theme;
use crate::editor::widgets::Form;
use crate::render::state_color;
use crate::scene::{Cast, Color, Portal, Window, fields};
use crate::world::NodeId;

pub fn show(form: &mut Form, page: &mut Page, id: NodeId, portal: &mut Portal) {
    let world = &page.workspace.world;
    let name = world.name(id);
    form.section("Hiding", true, |form| {
        let index = world.portal_index(id);
        if let Some((index, verdict)) = index
            .and_then(|index| Some((index, (*page.sight.verdicts.get(index)?)?)))
            .filter(|_| page.sight.hidden.len() == world.nodes.len())
        {
            form.note(theme::color(state_color(verdict.state)), world.space().explain(&world.portals[index], &verdict));
        }
        let mut removed = None;
        form.row("Hides", "Left out of the picture while the camera has a clear view of the portal.", |ui| {
            let list = ui.vertical(|ui| {
                for (index, hidden) in portal.hides.iter().enumerate().take(200) {
                    ui.horizontal(|ui| {
                        removed = ui
                            .small_button("×")
                            .on_hover_text(format!("Stop hiding {hidden}"))
                            .clicked()
                            .then_some(index)
                            .or(removed);
                        ui.add(egui::Label::new(hidden).truncate());
                    });
                }
                let is_picking = page.picking_for == Some(name);
                let button =
                    egui::Button::new(if is_picking { "Done picking" } else { "Pick nodes" }).selected(is_picking);
                if ui.add(button).on_hover_text("Click them in the view or in the tree.").clicked() {
                    page.requests.act(Action::PickHidden((!is_picking).then(|| name.to_owned())));
                }
            });
            list.response
        });
        if let Some(index) = removed {
            portal.hides.remove(index);
            form.mark("hidden nodes");
        }
        form.ticks(
            "Occluders",
            "Objects on these layers block the view of the portal, which brings its nodes back.",
            &mut portal.occluders,
            &page.workspace.layers,
        );
        form.variant(
            "Cast",
            "A sphere is blocked sooner than a ray.",
            &mut portal.cast,
            &[(Cast::Ray, "Ray"), (Cast::Sphere { radius: 0.2 }, "Sphere")],
        );
        if let Cast::Sphere { radius } = &mut portal.cast {
            form.number("Radius", "Of the sphere that is cast.", radius, fields::CAST_RADIUS);
        }
        form.optional_number(
            "Max distance",
            "From further away it hides nothing.",
            &mut portal.max_distance,
            20.0,
            fields::MAX_DISTANCE,
        );
        let tip = "What it hides dissolves while the camera is within this of a change. At 0 it pops.";
        form.number("Blend", tip, &mut portal.blend, fields::BLEND);
        form.ui.horizontal(|ui| {
            for (label, tip, with_pops) in [
                ("Coverage map", "Colour the ground by this portal's state for a walker there.", false),
                ("Pop map", "Colour its borders by how much of the picture jumps for a walker who crosses them.", true),
            ] {
                let mapped = Mapped { portal: name.to_owned(), with_pops };
                if ui.add(egui::Button::new(label).selected(page.mapped == Some(&mapped))).on_hover_text(tip).clicked()
                {
                    page.requests.act(Action::ToggleCoverage(mapped));
                }
            }
        });
    });
    form.section("Window", true, |form| {
        form.pair("Size", "Width and height.", &mut portal.size, fields::SIZE);
        if form.ui.button("Clear the wall").on_hover_text("Bring it in front of any bricks that stick out.").clicked() {
            page.requests.edit(edits::clear_the_wall);
        }
        let diamond = vec![DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
        let windows = [
            (Window::Rectangle, "Rectangle"),
            (Window::Ellipse, "Ellipse"),
            (Window::Arch, "Arch"),
            (Window::Polygon { points: diamond }, "Polygon"),
            (Window::Svg { file: "builtin:feet/paw.svg".to_owned() }, "SVG drawing"),
        ];
        form.variant("Outline", "It is stretched to fill the size.", &mut portal.window, &windows);
        match &mut portal.window {
            Window::Polygon { points } => form.points("Points", points),
            Window::Svg { file } => page.file(form, "File", "Relative to the scene.", file),
            Window::Rectangle | Window::Ellipse | Window::Arch => {}
        }
        form.optional_color(
            "Background",
            "Behind its contents. Off: the scene's.",
            &mut portal.background,
            edits::NEW_BACKGROUND,
        );
        let was_linked = portal.link.is_some();
        let others = || world.portals.iter().filter(|other| other.node != id).map(|other| world.name(other.node));
        form.name(
            "Link",
            "Show the view out of another portal, in place of its own contents.",
            &mut portal.link,
            "own contents",
            others,
        );
        if portal.link.is_some() {
            // A new portal's background would stand in for the far side's sky.
            portal.background.take_if(|color| !was_linked && *color == Color::hex(edits::NEW_BACKGROUND));
            form.number("Recursion", "How many links deep one sees.", &mut portal.recursion, fields::RECURSION);
        } else {
            page.button(
                form.ui,
                "Enter portal",
                "See and edit its contents in place. Nodes can also be dragged onto it in the tree.",
                Action::Enter(Some(name.to_owned())),
            );
        }
    });
}
