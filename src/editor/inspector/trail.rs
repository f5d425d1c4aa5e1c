use super::page::Page;
use super::wear;
use crate::editor::widgets::Form;
use crate::scene::{Align, Gait, Measure, Trail, WALKERS, fields};
use crate::world::NodeId;

pub fn prefab(form: &mut Form, page: &Page, label: &str, prefab: &mut String) {
    let options = || page.workspace.scene().prefab_names().map(|name| (name.to_owned(), name.to_owned()));
    form.pick(label, "The shape of each hole. Add your own in the Prefabs panel.", prefab, &prefab.clone(), options);
}

pub fn show(form: &mut Form, page: &mut Page, id: NodeId, trail: &mut Trail) {
    form.section("Look", true, |form| {
        wear::medium(form, page, id, &mut trail.medium, &mut trail.tint);
        wear::carry(form, page, trail.medium.as_deref(), &mut trail.carry, " steps");
        wear::age(form, &mut trail.age, Some(&mut trail.age_end));
        wear::tint(form, &mut trail.tint, true);
    });
    form.section("Stride", true, |form| {
        if let Some(placed) = page.workspace.world.trail(id) {
            form.ui.weak(format!("{} prints over {:.2} m", placed.prints, placed.length));
        }
        let presets = WALKERS.map(|walker| (walker.applied_to(trail), walker.name.to_owned()));
        let shown =
            presets.iter().find(|(preset, _)| preset == trail).map_or("(custom)".to_owned(), |(_, name)| name.clone());
        form.pick("Left by", "Sets the foot, stride, stance and toe-out together.", trail, &shown, || presets);
        let gaits = [(Gait::Walk, "Walk"), (Gait::Single, "Single file"), (Gait::Quadruped, "Four legs")];
        form.variant(
            "Gait",
            "Walk alternates feet, left first. Four legs adds a hind print to each.",
            &mut trail.gait,
            &gaits,
        );
        prefab(form, page, "Prefab", &mut trail.prefab);
        if trail.gait == Gait::Quadruped {
            form.name("Hind prefab", "The shape of the hind feet.", &mut trail.hind_prefab, "the same", || {
                page.workspace.scene().prefab_names()
            });
            form.number(
                "Hind gap",
                "How far behind the front foot the hind one lands.",
                &mut trail.hind_gap,
                fields::HIND_GAP,
            );
        }
        form.number("Spacing", "From one step to the next.", &mut trail.spacing, fields::SPACING);
        if trail.gait != Gait::Single {
            form.number("Stance", "From the left prints to the right ones.", &mut trail.stance, fields::STANCE);
            form.slider("Toe-out", "How far each foot turns away from the path.", &mut trail.toe_out, fields::TOE_OUT);
            form.slider(
                "Limp",
                "The right foot falls short, bears less weight, and drags.",
                &mut trail.limp,
                fields::LIMP,
            );
        }
        form.number(
            "Print scale",
            "Multiplies the prefab's size and depth.",
            &mut trail.print_scale,
            fields::PRINT_SCALE,
        );
        form.numbers(
            "Depth fade",
            "Multiplies the depth at the start and at the end.",
            [&mut trail.depth_fade.0, &mut trail.depth_fade.1],
            None,
            fields::DEPTH_FADE,
        );
        form.number("Offset", "From the start of the path to the first step.", &mut trail.offset, fields::OFFSET);
        form.toggle("Fit", "Change the spacing a little, so that whole steps span the path.", &mut trail.fit);
        form.variant(
            "Measure",
            "Along the ground keeps strides even on slopes.",
            &mut trail.measure,
            &[(Measure::Path, "Along the path"), (Measure::Ground, "Along the ground")],
        );
        if !trail.tweaks.is_empty()
            && form.ui.button(format!("Reset {} nudged or skipped", trail.tweaks.len())).clicked()
        {
            trail.tweaks.clear();
            form.mark("tweaks");
        }
    });
    form.section("Jitter", false, |form| {
        form.number(
            "Wander",
            "The furthest that chance moves a print.",
            &mut trail.jitter.position,
            fields::JITTER_POSITION,
        );
        form.slider("Angle", "The most that chance turns a print.", &mut trail.jitter.angle, fields::JITTER_ANGLE);
        form.slider(
            "Size",
            "The share by which a print's size may vary.",
            &mut trail.jitter.scale,
            fields::JITTER_SCALE,
        );
        form.slider(
            "Depth",
            "The share by which a print's depth may vary.",
            &mut trail.jitter.depth,
            fields::JITTER_DEPTH,
        );
        form.number("Seed", "The same seed gives the same prints.", &mut trail.jitter.seed, fields::SEED);
    });
    form.section("Landing", false, |form| {
        let aligns = [(Align::Normal, "Triangle under it"), (Align::Sole, "Whole sole"), (Align::Up, "World up")];
        form.variant(
            "Align to",
            "Which way is up for a print. The whole sole is steadier on rough ground.",
            &mut trail.align,
            &aligns,
        );
        form.toggle("Settle", "Slide each print until all of it lies flat, as on a stair's tread.", &mut trail.settle);
        form.slider("Max slope", "Steeper ground gets no print.", &mut trail.max_slope, fields::MAX_SLOPE);
        wear::landing(form, page, &mut trail.above, &mut trail.below, &mut trail.on);
    });
}
