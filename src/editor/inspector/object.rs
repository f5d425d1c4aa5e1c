use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::page::Page;
use crate::editor::actions::Action;
use crate::editor::actions::FilePurpose;
use crate::editor::theme::WARNING;
use crate::editor::widgets::{Form, REFERENCE_TIP};
use crate::import::{Model, built_in_files};
use crate::scene::{Ink, Object, Shape, Taps, fields};
use crate::world::NodeId;

pub fn show(form: &mut Form, page: &mut Page, id: NodeId, object: &mut Object) {
    let world = &page.workspace.world;
    form.section("Shape", true, |form| {
        form.toggle("Ground", "Trails land on it, and holes cut it.", &mut object.ground);
        if object.shape.level().is_some() {
            form.ui.weak("It lives in Godot. Exports leave it out.");
        } else {
            form.toggle("Reference", REFERENCE_TIP, &mut object.reference);
        }
        shape(form, page, &mut object.shape);
    });
    if object.ground {
        form.section("Medium", true, |form| super::surfaces::show(form, page, id, object));
    }
    let material = &mut object.material;
    form.section("Material", true, |form| {
        form.color("Colour", "On a model or a texture, this tints it.", &mut material.color);
        let mut chosen = Some(material.texture.clone());
        let stem =
            |path: &str| std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let built_in = || built_in_files("textures").into_iter().map(|path| (Some(Some(path.clone())), stem(&path)));
        let options =
            || [(Some(None), "(none)".to_owned()), (None, "From a file…".to_owned())].into_iter().chain(built_in());
        form.pick(
            "Texture",
            "A picture for its surface.",
            &mut chosen,
            &material.texture.as_deref().map_or("(none)".to_owned(), stem),
            options,
        );
        match chosen {
            Some(texture) => {
                if material.texture.is_none() && texture.is_some() {
                    (material.tile, material.color) = (material.tile.or(Some(2.0)), crate::scene::Color::WHITE);
                }
                material.texture = texture;
            }
            None => page.requests.act(Action::ChooseFile(FilePurpose::Texture(world.name(id).to_owned()))),
        }
        if let Some(path) = material.texture.as_mut().filter(|path| !crate::import::is_built_in(path)) {
            page.file(form, "Texture file", "Relative to the scene.", path);
        }
        form.optional_number(
            "Tile",
            "Metres to each repeat. Off: the texture spans the shape once.",
            &mut material.tile,
            2.0,
            fields::TILE,
        );
        form.optional_number(
            "Cut out",
            "Texels with less alpha than this are left out.",
            &mut material.alpha_cutoff,
            0.5,
            fields::ALPHA_CUTOFF,
        );
        form.toggle("Unlit", "Show the colour as it is, with no light or shadow.", &mut material.unlit);
    });
    form.section("Ink", material.ink.is_some() || !object.inks.is_empty(), |form| {
        let pieces = &world.pieces[world.nodes[id].pieces.clone()];
        let textured: BTreeMap<&str, bool> = pieces
            .iter()
            .take(2000)
            .map(|piece| (piece.material.name.as_str(), piece.material.color_map.is_some()))
            .collect();
        if !textured.values().any(|&has_texture| has_texture) {
            form.note(WARNING, "Ink draws lines where a texture changes colour, and this object has no texture.");
        }
        if let Some(settings) =
            form.optional("Inked", "Outline the colour changes in its texture.", &mut material.ink, Ink::new())
        {
            ink(form, settings);
        }
        for (name, has_texture) in textured.into_iter().filter(|_| matches!(object.shape, Shape::Mesh { .. })) {
            form.scope(name, |form| {
                let mut own = object.inks.remove(name);
                if let Some(settings) = form.optional(
                    name,
                    &format!("Ink for the model's material \"{name}\" alone."),
                    &mut own,
                    Ink::new(),
                ) {
                    if !has_texture {
                        form.note(WARNING, "This material has no texture for ink to work on.");
                    }
                    ink(form, settings);
                }
                object.inks.extend(own.map(|own| (name.to_owned(), own)));
            });
        }
    });
}

fn shape(form: &mut Form, page: &mut Page, shape: &mut Shape) {
    let shapes = [
        (Shape::Plane { size: DVec2::splat(10.0) }, "Plane"),
        (Shape::Box { size: DVec3::ONE }, "Box"),
        (Shape::Sphere { radius: 0.5 }, "Sphere"),
        (Shape::Mesh { file: "builtin:models/pine.obj".to_owned(), part: None }, "Model"),
        (
            Shape::Heightmap { file: "builtin:terrain/drifts.png".to_owned(), size: DVec2::splat(40.0), height: 4.0 },
            "Heightmap",
        ),
    ];
    form.variant("Kind", "What its triangles come from.", shape, &shapes);
    match shape {
        Shape::Plane { size } => form.pair("Size", "Along X and Z.", size, fields::SIZE),
        Shape::Box { size } => form.vector("Size", "Along X, Y and Z.", size, fields::SIZE),
        Shape::Sphere { radius } => form.number("Radius", "From its centre to its surface.", radius, fields::RADIUS),
        Shape::Mesh { file, part } => {
            page.file(form, "File", "glTF, GLB, OBJ or a Godot scene, relative to the scene.", file);
            if let Ok(model) = page.workspace.library.get::<Model>(file) {
                form.name("Part", "One named node of the model, with all below it.", part, "all of it", || {
                    model.nodes.iter().take(5000).map(|node| node.name.as_str())
                });
            }
        }
        Shape::Heightmap { file, size, height } => {
            page.file(form, "File", "A grey picture of 8 or 16 bits, relative to the scene.", file);
            form.pair("Size", "Along X and Z.", size, fields::SIZE);
            form.number("Height", "Of white, over black.", height, fields::TERRAIN_HEIGHT);
        }
    }
}

fn ink(form: &mut Form, ink: &mut Ink) {
    form.variant(
        "Taps",
        "How many neighbours each texel is compared with.",
        &mut ink.taps,
        &[(Taps::One, "One"), (Taps::Four, "Four"), (Taps::Eight, "Eight")],
    );
    form.slider(
        "Threshold",
        "The least change of linear colour that is inked.",
        &mut ink.threshold,
        fields::INK_THRESHOLD,
    );
    form.number("Width", "How far away the taps are.", &mut ink.width, fields::INK_WIDTH);
    form.number(
        "Outer ring",
        "A second, wider ring of taps that thickens the line; 0 for none.",
        &mut ink.outer_width,
        fields::INK_OUTER_WIDTH,
    );
    form.slider(
        "Mip bias",
        "Compare a blurrier texture, so that noise is not inked.",
        &mut ink.mip_bias,
        fields::INK_MIP_BIAS,
    );
    form.toggle("Soft", "Blend in from the threshold.", &mut ink.soft);
    form.color("Ink colour", "What the inked texels become.", &mut ink.color);
    form.toggle("Emissive", "The ink keeps its colour in any light.", &mut ink.emissive);
}
