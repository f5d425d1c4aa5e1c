use super::page::Page;
use crate::editor::widgets::Form;
use crate::scene::{Scene, Shading, fields};

pub fn show(form: &mut Form, page: &mut Page) -> Option<Scene> {
    let current = page.workspace.scene();
    let (mut style, mut background, mut light, mut snapshot) =
        (current.style.clone(), current.background, current.light.clone(), current.snapshot.clone());
    form.name(
        "Outlines",
        "The style of the whole picture. The Looks panel has ready-made ones.",
        &mut style,
        "none",
        || current.styles.keys().map(String::as_str),
    );
    form.optional_color("Background", "Off: a sky.", &mut background, 0x27304a);
    form.ui.separator();
    form.section("Light", true, |form| {
        let shown = &page.workspace.world.light;
        if shown != &light {
            form.ui.weak("This is the game's sun, until you change it.");
        }
        let own = std::mem::replace(&mut light, shown.clone());
        form.slider(
            "Sun direction",
            "Clockwise from -Z, seen from above.",
            &mut light.sun_azimuth,
            fields::SUN_AZIMUTH,
        );
        form.slider("Sun height", "Over the horizon.", &mut light.sun_elevation, fields::SUN_ELEVATION);
        form.slider(
            "Sun strength",
            "At 1, white that faces the sun is white by its light alone.",
            &mut light.sun_strength,
            fields::SUN_STRENGTH,
        );
        form.color("Sun colour", "Of direct light.", &mut light.sun_color);
        if light == *shown {
            light = own;
        }
        form.slider(
            "Sky strength",
            "The light that reaches into shadows.",
            &mut light.sky_strength,
            fields::SKY_STRENGTH,
        );
        form.color("Sky colour", "Of the light in shadows, and of the sky.", &mut light.sky_color);
        let shadings = [(Shading::Plain, "Plain"), (Shading::Full, "Full")];
        form.variant(
            "Shading",
            "Full draws normal maps, roughness, metalness, occlusion and emission, as an engine does.",
            &mut light.shading,
            &shadings,
        );
        form.toggle("Shadows", "Objects shade each other from the sun.", &mut light.shadows);
    });
    let (mut exports, mut export_on_save) = (current.exports.clone(), current.export_on_save);
    form.section("Exports", true, |form| {
        if exports.is_empty() {
            form.ui.weak("File > Export adds one, and Ctrl+Shift+E then repeats it.");
        }
        exports.retain(|export| {
            let is_forgotten = form.ui.horizontal(|ui| {
                let button = ui.small_button("Forget").on_hover_text("The file itself stays.");
                ui.add(egui::Label::new(&export.file).truncate()).on_hover_text(format!("{:?} holes", export.holes));
                button.clicked()
            });
            if is_forgotten.inner {
                form.mark("Exports");
            }
            !is_forgotten.inner
        });
        form.toggle("On every save", "Saving also writes these exports.", &mut export_on_save);
    });
    form.section("Snapshot tests", true, |form| {
        form.number("Width", "Of each reference picture, in pixels.", &mut snapshot.size.0, fields::SNAPSHOT_SIDE);
        form.number("Height", "Of each reference picture, in pixels.", &mut snapshot.size.1, fields::SNAPSHOT_SIDE);
        form.number(
            "Colour slack",
            "A pixel differs when a channel is off by more than this, out of 255.",
            &mut snapshot.color,
            fields::SNAPSHOT_COLOR,
        );
        form.number(
            "Pixel slack",
            "How many pixels may differ. Where an edge only shifted, five count as one.",
            &mut snapshot.pixels,
            fields::SNAPSHOT_PIXELS,
        );
    });
    form.changed.is_some().then(|| Scene {
        style,
        background,
        light,
        snapshot,
        exports,
        export_on_save,
        ..current.clone()
    })
}
