//! Models as pieces to build with: what they stand on, and whether they are ground.

use std::path::{Path, PathBuf};

use glam::{DAffine3, DQuat, DVec3, Vec3Swizzles};

use crate::files;
use crate::geometry::Bounds;
use crate::import::{MODEL_EXTENSIONS, Model};

/// In metres. A model that is this wide both ways is a level, and not a piece of one.
const SMALLEST_LEVEL: f64 = 8.0;
const GROUND_WORDS: [&str; 9] = ["floor", "ground", "terrain", "road", "stair", "step", "ramp", "bridge", "platform"];
const MOST_MODELS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct KitPiece {
    pub name: String,
    pub file: PathBuf,
    pub part: Option<String>,
    /// The point of the model that is set down.
    pub pivot: DVec3,
    /// Measured from the pivot.
    pub bounds: Bounds,
    pub is_ground: bool,
    /// In degrees about Y.
    pub turn: f64,
}

impl KitPiece {
    /// `None` if there is nothing to see.
    pub fn of(file: &Path, model: &Model, part: Option<&str>) -> Option<Self> {
        let parts = &model.parts[model.parts_in(model.nodes_of(part).ok()?)];
        let bounds: Bounds = parts.iter().map(|part| part.mesh.bounds.transformed(&part.model_from_mesh)).collect();
        let origin = part.and(parts.first()).map_or(DVec3::ZERO, |first| first.model_from_mesh.translation);
        // A kit's pieces meet when their own origins are on a grid, and a tree's roots belong below its origin.
        let (size, is_its_own) =
            (bounds.size(), bounds.column().grown(0.3 * bounds.radius()).distance_to(origin) == 0.0);
        let height = if (0.0..0.1 * size.y).contains(&(origin.y - bounds.min.y)) { origin.y } else { bounds.min.y };
        let pivot = if is_its_own { origin } else { bounds.centre() }.with_y(height);
        let name = part.map_or_else(|| name_of(file), str::to_owned);
        let is_ground = looks_like_ground(&name, size);
        let (file, part) = (file.to_owned(), part.map(str::to_owned));
        (!bounds.is_empty()).then(|| Self {
            name,
            file,
            part,
            pivot,
            bounds: bounds.measured_from(pivot),
            is_ground,
            turn: 0.0,
        })
    }

    /// From the space of `bounds`, when it is set down there.
    pub fn frame_at(&self, place: DVec3) -> DAffine3 {
        DAffine3::from_rotation_translation(DQuat::from_rotation_y(self.turn.to_radians()), place)
    }

    pub fn turned_bounds(&self) -> Bounds {
        self.bounds.transformed(&self.frame_at(DVec3::ZERO))
    }
}

pub fn is_level(size: DVec3) -> bool {
    size.xz().min_element() >= SMALLEST_LEVEL
}

/// A level, a slab, or what its name says is walked on.
pub fn looks_like_ground(name: &str, size: DVec3) -> bool {
    let is_slab = size.xz().min_element() >= 0.9 && size.y <= 0.25 * size.xz().min_element();
    is_slab || is_level(size) || GROUND_WORDS.iter().any(|word| name.to_lowercase().contains(word))
}

/// Downloads often call every model `scene.gltf`.
pub fn name_of(file: &Path) -> String {
    let stem = file.file_stem().filter(|stem| !stem.eq_ignore_ascii_case("scene"));
    let name = stem.or(files::folder_of(file).file_name()).unwrap_or_default().to_string_lossy();
    if name.trim().is_empty() { "model".to_owned() } else { name.into_owned() }
}

/// The nodes where a model first divides into several things to see.
pub fn parts_of(model: &Model) -> Vec<&str> {
    let mut has_meshes = vec![false; model.nodes.len()];
    for part in &model.parts {
        has_meshes[part.node] = true;
    }
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            has_meshes[parent] |= has_meshes[index];
        }
    }
    let below = |parent| {
        Vec::from_iter((0..model.nodes.len()).filter(|&id| has_meshes[id] && model.nodes[id].parent == parent))
    };
    let levels = std::iter::successors(Some(below(None)), |level| (level.len() == 1).then(|| below(Some(level[0]))));
    levels.take(64).last().into_iter().flatten().map(|id| model.nodes[id].name.as_str()).collect()
}

/// Those in a folder and the folders below it. Of one model in several formats, the first of [`MODEL_EXTENSIONS`].
pub fn models_in(folder: &Path) -> Vec<PathBuf> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries =
        walkdir::WalkDir::new(folder).max_depth(4).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
    let files =
        entries.map(walkdir::DirEntry::into_path).filter(|file| MODEL_EXTENSIONS.contains(&&*files::extension(file)));
    let mut models: Vec<_> = files.filter(|file| file.is_file()).take(MOST_MODELS).collect();
    models.dedup_by_key(|file| file.with_extension(""));
    models.sort_by_cached_key(|file| (files::folder_of(file).to_owned(), name_of(file).to_lowercase()));
    models
}
