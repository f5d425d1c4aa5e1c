//! Asks how a file should come in, while it loads on another thread.

use std::sync::Arc;

use egui::Ui;
use glam::{DVec2, DVec3};

use super::answer::{Reply, buttons};
use crate::editor::model::edits::{LayersFrom, LevelChoice};
use crate::editor::model::kit::{self, KitPiece};
use crate::editor::theme::{ERROR, WARNING};
use crate::editor::widgets::{Form, REFERENCE_TIP, part_picker};
use crate::files;
use crate::import::godot::GodotLevel;
use crate::import::{self, Drawing, Heightmap, ImportError, Library, MODEL_EXTENSIONS, Model};
use crate::scene::{Prefab, PrefabShape, fields, is_level};

const IMPORT_SCALE: fields::Field = fields::Field::unnamed("×", 1e-4, 1e4, 0.01);

/// How a file is to come in.
pub enum Import {
    /// With a `pivot`, that point of it goes in the middle of the view. Without, it keeps the file's coordinates.
    Model {
        model: Arc<Model>,
        is_ground: bool,
        is_split: bool,
        is_reference: bool,
        scale: f64,
        pivot: Option<DVec3>,
    },
    Level {
        model: Arc<Model>,
        choice: LevelChoice,
    },
    Heightmap {
        size: DVec2,
        height: f64,
    },
    Trails {
        drawing: Arc<Drawing>,
        width: f64,
    },
    Prefab(Prefab),
}

pub struct ImportPrompt {
    /// As the scene will name it.
    pub path: String,
    /// Until the user sets them, these two follow from the model's size and shape.
    is_ground: Option<bool>,
    is_in_place: Option<bool>,
    is_split: bool,
    is_reference: bool,
    level: LevelChoice,
    scale: f64,
    /// For a heightmap; its shape is known once it has loaded.
    extent: Option<DVec2>,
    height: f64,
    /// For a picture, once it has loaded: whether it is to be a stamp, and which.
    stamp: Option<(bool, Prefab)>,
    is_trail: bool,
    width: f64,
    shape: PrefabShape,
}

impl ImportPrompt {
    pub fn new(path: String) -> Self {
        let shape = PrefabShape::svg(path.clone(), 0.3);
        Self {
            path,
            is_ground: None,
            is_in_place: None,
            is_split: false,
            is_reference: false,
            level: LevelChoice::default(),
            scale: 1.0,
            extent: None,
            height: 15.0,
            stamp: None,
            is_trail: false,
            width: 10.0,
            shape,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, library: &Library) -> Reply<Import> {
        ui.heading(format!(
            "Import {}",
            std::path::Path::new(&self.path).file_name().unwrap_or_default().to_string_lossy()
        ));
        let mut form = Form::new(ui);
        let shown = match files::extension(&self.path).as_str() {
            "svg" | "svgz" => self.drawing(&mut form, library),
            _ if is_level(&self.path) => self.level(&mut form, library),
            extension if MODEL_EXTENSIONS.contains(&extension) => self.model(&mut form, library),
            extension
                if import::PICTURE_EXTENSIONS.contains(&extension) || import::RAW_EXTENSIONS.contains(&extension) =>
            {
                self.heightmap(&mut form, library)
            }
            _ => Err(ImportError::because(
                "Only Godot scenes, glTF, GLB and OBJ models, pictures of heights and SVG drawings can be imported.",
            )),
        };
        shown.unwrap_or_else(|error| {
            match error {
                ImportError::Pending => _ = ui.horizontal(|ui| (ui.spinner(), ui.label("Loading…"))),
                ImportError::Failed(cause) => _ = ui.colored_label(ERROR, cause),
            }
            if ui.button("Cancel").clicked() { Reply::Cancelled } else { Reply::Waiting }
        })
    }

    fn model(&mut self, form: &mut Form, library: &Library) -> import::Result<Reply<Import>> {
        let model = library.get::<Model>(&self.path)?;
        let triangles: usize = model.parts.iter().map(|part| part.mesh.triangles.len()).sum();
        let piece = KitPiece::of(self.path.as_ref(), &model, None);
        let size = piece.as_ref().map_or(DVec3::ZERO, |piece| piece.bounds.size() * self.scale);
        form.ui.label(format!("{triangles} triangles, {:.1} × {:.1} × {:.1} m", size.x, size.y, size.z));
        for warning in model.warnings.iter().take(4) {
            form.note(WARNING, warning);
        }
        if model.parts.iter().any(|part| part.material.name.to_lowercase().starts_with("reveal"))
            && form.ui.button("Import as a hole prefab").clicked()
        {
            return Ok(Reply::Chosen(Import::Prefab(Prefab::new(PrefabShape::Mesh { file: self.path.clone() }))));
        }
        let mut ask = |label: &str, tip: &str, answer: &mut Option<bool>, guess: bool| {
            let mut value = answer.unwrap_or(guess);
            form.toggle(label, tip, &mut value);
            *answer = Some(value).filter(|&value| answer.is_some() || value != guess);
            value
        };
        let is_ground = piece.as_ref().is_some_and(|piece| kit::looks_like_ground(&piece.name, size));
        let is_ground = ask("As ground", "Trails land on it, and holes cut it.", &mut self.is_ground, is_ground);
        let tip = "Keep the file's coordinates, as a whole level should. Off: set it down in the middle of the view.";
        let is_in_place = ask("In place", tip, &mut self.is_in_place, kit::is_level(size));
        let pivot = piece.filter(|_| !is_in_place).map(|piece| piece.pivot);
        form.toggle(
            "Split into parts",
            "A node for each part, so that one building can be hidden or made an occluder.",
            &mut self.is_split,
        );
        form.toggle("Reference", REFERENCE_TIP, &mut self.is_reference);
        form.number("Scale", "Use 0.01 for a model made in centimetres.", &mut self.scale, &IMPORT_SCALE);
        let Self { is_split, is_reference, scale, .. } = *self;
        Ok(confirm(form.ui, Import::Model { model, is_ground, is_split, is_reference, scale, pivot }))
    }

    fn level(&mut self, form: &mut Form, library: &Library) -> import::Result<Reply<Import>> {
        let model = library.get::<Model>(&self.path)?;
        form.ui.label(GodotLevel::summary(&model));
        form.ui.weak("It stays in your game. Only what you add to it is exported.");
        let choice = &mut self.level;
        form.toggle("As ground", "Trails land on all of it that does not move.", &mut choice.is_ground);
        form.toggle(
            "Split into parts",
            "A node for each of the game's, for portals to hide or be blocked by.",
            &mut choice.is_split,
        );
        if choice.is_split {
            let sources = [
                (LayersFrom::Nothing, "Nothing"),
                (LayersFrom::Groups, "Groups"),
                (LayersFrom::Collision, "Collision layers"),
            ];
            form.variant(
                "Layers from",
                "Each part goes on a layer named after its first one.",
                &mut choice.layers,
                &sources,
            );
        }
        Ok(confirm(form.ui, Import::Level { model, choice: *choice }))
    }

    fn heightmap(&mut self, form: &mut Form, library: &Library) -> import::Result<Reply<Import>> {
        let map = library.get::<Heightmap>(&self.path)?;
        form.ui.label(format!("Heights of {} × {} pixels.", map.columns, map.rows()));
        form.ui.weak("To use a picture as a texture, select an object and see its Material.");
        let (is_stamp, prefab) = self.stamp.get_or_insert_with(|| {
            let size = DVec2::new((400.0 * map.columns as f64 / map.rows() as f64).ceil() / 1000.0, 0.4);
            // A stamp is untouched all round, and terrain is not.
            let mut border = map.heights.chunks(map.columns).flat_map(|row| [row[0], row[map.columns - 1]]);
            (border.all(|grey| (grey - 0.5).abs() < 0.03), Prefab::new(PrefabShape::stamp(self.path.clone(), size)))
        });
        form.ui.horizontal(|ui| {
            (ui.radio_value(is_stamp, false, "As terrain"), ui.radio_value(is_stamp, true, "As a stamp for prints"))
        });
        if let (true, PrefabShape::Stamp { size, rim, .. }) = (*is_stamp, &mut prefab.shape) {
            form.ui.weak("Mid-grey is untouched ground, and the toes are at the top.");
            form.pair("Size", "Across, and from heel to toe.", size, fields::SIZE);
            form.number("Depth", "Of black.", &mut prefab.depth, fields::PREFAB_DEPTH);
            form.number("Rim", "The height of white.", rim, fields::STAMP_RIM);
            return Ok(confirm(form.ui, Import::Prefab(prefab.clone())));
        }
        // Floats past white are metres already.
        if self.extent.is_none() && map.heights.iter().any(|height| *height > 1.5) {
            self.height = 1.0;
        }
        let extent = self
            .extent
            .get_or_insert(DVec2::new(100.0, (100.0 * (map.rows() - 1) as f64 / (map.columns - 1) as f64).max(0.01)));
        form.pair("Size", "Along X and Z.", extent, fields::SIZE);
        form.number("Height", "Of white, over black.", &mut self.height, fields::TERRAIN_HEIGHT);
        Ok(confirm(form.ui, Import::Heightmap { size: *extent, height: self.height }))
    }

    fn drawing(&mut self, form: &mut Form, library: &Library) -> import::Result<Reply<Import>> {
        let drawing = library.get::<Drawing>(&self.path)?;
        if drawing.strokes.is_empty() {
            return Err(ImportError::because("The drawing has no shapes. Convert any text in it to paths."));
        }
        self.is_trail |= drawing.filled.parts.is_empty();
        form.ui.horizontal(|ui| {
            (
                ui.radio_value(&mut self.is_trail, false, "As a footprint"),
                ui.radio_value(&mut self.is_trail, true, "As paths for trails"),
            )
        });
        if self.is_trail {
            form.ui.label(format!(
                "Paths: {}. They are laid on the ground in the middle of the view.",
                drawing.strokes.len()
            ));
            form.number("Size", "Of the drawing's longer side.", &mut self.width, fields::SIZE);
            return Ok(confirm(form.ui, Import::Trails { drawing, width: self.width }));
        }
        if let PrefabShape::Svg { length, parts, turn, mirror, .. } = &mut self.shape {
            part_picker(form.ui, &drawing, parts, 260.0);
            if let Some(warning) = &drawing.warning {
                form.note(WARNING, warning);
            }
            form.number("Length", "From heel to toe.", length, fields::SVG_LENGTH);
            form.number("Turn", "Anticlockwise, to bring the toes to the top.", turn, fields::TURN);
            form.toggle("It is a left foot", "Prefabs are right feet, so this mirrors it.", mirror);
        }
        Ok(confirm(form.ui, Import::Prefab(Prefab::new(self.shape.clone()))))
    }
}

fn confirm(ui: &mut Ui, import: Import) -> Reply<Import> {
    // An Enter that ends the typing in a field is not meant for the dialog.
    let id = ui.scope_id().with("was typing");
    let is_typing = ui.memory(|memory| memory.focused().is_some());
    let was_typing = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, true), is_typing));
    let is_entered = !is_typing && !was_typing && ui.input(|input| input.key_pressed(egui::Key::Enter));
    match buttons(ui, &["Import", "Cancel"]).or(is_entered.then_some(0)) {
        Some(0) => Reply::Chosen(import),
        Some(_) => Reply::Cancelled,
        None => Reply::Waiting,
    }
}
