use super::page::Page;
use super::thumbnail::Thumbnail;
use super::wear;
use crate::editor::actions::{Action, Tab};
use crate::editor::widgets::Form;
use crate::render::Gpu;
use crate::scene::{Scene, fields, unused_name};

pub fn show(
    form: &mut Form,
    page: &mut Page,
    chosen: &mut Option<String>,
    (thumbnail, gpu): (&mut Thumbnail, &Gpu),
) -> Option<Scene> {
    let current = page.workspace.scene();
    let mut name = chosen.take().filter(|name| current.medium(name).is_some()).unwrap_or_else(|| "snow".to_owned());
    form.buttons(
        "Editing",
        "A trail, a track or a hole picks its medium on its own page.",
        &mut name,
        current.medium_names().map(|name| (name.to_owned(), name)),
    );
    (*chosen, form.changed) = (Some(name.clone()), None);
    let (mut medium, is_own) = (current.medium(&name)?, current.media.contains_key(&name));
    thumbnail.show(form.ui, gpu, medium);
    if !is_own {
        form.note(egui::Color32::GRAY, "Built in. A change makes this scene's own version of it.");
    } else if let Some(new) = form
        .text("Name", "What uses it follows a rename.", &name)
        .filter(|new| !new.trim().is_empty() && current.medium(new).is_none())
    {
        let old = name.clone();
        page.requests.act(Action::Inspect(Tab::Medium, Some(new.clone())));
        page.requests
            .edit(move |workspace| _ = workspace.edit("Rename medium", |scene| scene.rename_medium(&old, &new)));
    }
    form.slider("Sink", "Multiplies the depth of every print. 0 leaves a flat stain.", &mut medium.sink, fields::SINK);
    form.number("Wall", "How wide a wall is, from its top to its foot.", &mut medium.wall, fields::WALL);
    form.number("Noise", "How far an edge strays from the foot's outline.", &mut medium.noise, fields::NOISE);
    form.slider("Tread", "Its height, as a share of the depth.", &mut medium.tread, fields::TREAD);
    form.slider("Scuff", "The ramp into the heel, as a share of the depth.", &mut medium.scuff, fields::SCUFF);
    form.slider("Rim", "Its height, as a share of the depth.", &mut medium.rim, fields::RIM);
    form.number("Rim width", "From the wall to untouched ground.", &mut medium.rim_width, fields::RIM_WIDTH);
    form.slider("Crumbs", "How much the rim breaks up into lumps.", &mut medium.crumbs, fields::CRUMBS);
    form.color("Shade", "Multiplies the ground's colour where it is pressed.", &mut medium.shade);
    form.slider("Gloss", "How wet it looks there.", &mut medium.gloss, fields::GLOSS);
    form.slider("Glow", "How much light comes through the walls, as in snow.", &mut medium.glow, fields::GLOW);
    form.color("Carried", "What feet and wheels carry out of it.", &mut medium.carried);
    wear::tint(form, &mut medium.tint, true);
    form.ui.horizontal(|ui| {
        if ui.button("New medium").on_hover_text("A copy of this one.").clicked() {
            let copy = unused_name(&name, |name| current.medium(name).is_some());
            page.requests.act(Action::Inspect(Tab::Medium, Some(copy.clone())));
            page.requests
                .edit(move |workspace| _ = workspace.edit("Add medium", |scene| scene.media.insert(copy, medium)));
        }
        if is_own
            && ui
                .button("Delete medium")
                .on_hover_text("Only one that nothing uses, or that has a built-in namesake.")
                .clicked()
        {
            let name = name.clone();
            page.requests.edit(move |workspace| _ = workspace.edit("Delete medium", |scene| scene.media.remove(&name)));
        }
    });
    form.changed.as_ref()?;
    let mut scene = current.clone();
    scene.media.insert(name, medium);
    Some(scene)
}
