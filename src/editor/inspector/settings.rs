use super::Page;
use super::form::{Form, Unit};
use crate::scene::{Scene, limits};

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
        form.slider(
            "Sun direction",
            "Clockwise from -Z, seen from above.",
            &mut light.sun_azimuth,
            Unit("°", 0.0..=360.0, 0.0),
        );
        form.slider("Sun height", "Over the horizon.", &mut light.sun_elevation, Unit("°", 0.0..=90.0, 0.0));
        form.slider(
            "Sun strength",
            "At 1, white that faces the sun is white by its light alone.",
            &mut light.sun_strength,
            Unit("×", 0.0..=3.0, 0.0),
        );
        form.color("Sun colour", "Of direct light.", &mut light.sun_color);
        form.slider(
            "Sky strength",
            "The light that reaches into shadows.",
            &mut light.sky_strength,
            Unit("×", 0.0..=3.0, 0.0),
        );
        form.color("Sky colour", "Of the light in shadows, and of the sky.", &mut light.sky_color);
        form.toggle("Shadows", "Objects shade each other from the sun.", &mut light.shadows);
    });
    form.section("Snapshot tests", true, |form| {
        form.whole("Width", "Of each reference picture, in pixels.", &mut snapshot.size.0, 1..=limits::PICTURE_SIDE);
        form.whole("Height", "Of each reference picture, in pixels.", &mut snapshot.size.1, 1..=limits::PICTURE_SIDE);
        form.whole(
            "Colour slack",
            "A pixel differs when a channel is off by more than this, out of 255.",
            &mut snapshot.color,
            0..=u8::MAX,
        );
        form.whole(
            "Pixel slack",
            "How many pixels may differ. Where an edge only shifted, five count as one.",
            &mut snapshot.pixels,
            0..=u32::MAX,
        );
    });
    form.changed.is_some().then(|| Scene { style, background, light, snapshot, ..current.clone() })
}
