//! What an export is asked for, and what it has to say.

pub use crate::scene::Holes;
use crate::scene::{Export, Kind, TEXEL, TOLERANCE};
use crate::world::{Form, PlacedTrail};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub holes: Holes,
    pub instanced: bool,
    /// Both in millimetres.
    pub tolerance: f64,
    pub texel: f64,
    /// Of the normals in a baked file's atlas.
    pub flip_green: bool,
    /// Where this is false, decals take the place of live marks.
    pub can_be_live: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self::with(Holes::default())
    }
}

impl From<&Export> for Options {
    fn from(&Export { holes, instanced, tolerance, texel, flip_green, .. }: &Export) -> Self {
        Self { holes, instanced, tolerance, texel, flip_green, can_be_live: true }
    }
}

impl Options {
    pub const fn with(holes: Holes) -> Self {
        Self { holes, instanced: false, tolerance: TOLERANCE, texel: TEXEL, flip_green: false, can_be_live: true }
    }

    /// Whether a node's marks or hard prints are cut into the ground. Here `Auto` is Godot's.
    pub fn carves(self, kind: &Kind, is_soft: bool) -> bool {
        match self.holes {
            Holes::Carved => true,
            Holes::Stencil => matches!(kind, Kind::Track(_)),
            Holes::Auto => !is_soft,
            Holes::Decals | Holes::Live => false,
        }
    }

    /// Whether the prints that a game adds to a trail are live, as its own are.
    pub fn stamps_live(self, trail: &PlacedTrail) -> bool {
        let is_mesh = trail.cutter(false).is_some_and(|cutter| matches!(cutter.form, Form::Classic(_)));
        self.is_live(!trail.inputs.is_hard(false)) && !is_mesh
    }

    /// Whether the Godot add-on draws them.
    pub fn is_live(self, is_soft: bool) -> bool {
        self.asks_for_live(is_soft) && self.can_be_live
    }

    pub fn is_decal(self, is_soft: bool) -> bool {
        self.holes == Holes::Decals || (self.asks_for_live(is_soft) && !self.can_be_live)
    }

    fn asks_for_live(self, is_soft: bool) -> bool {
        self.holes == Holes::Live || (self.holes == Holes::Auto && is_soft)
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// Of the export's own; `World::problems` has the scene's.
    pub warnings: Vec<String>,
    /// To the ground, by carving.
    pub added_triangles: usize,
    pub decal_triangles: usize,
}

impl Report {
    pub fn summary(&self) -> Option<String> {
        match (self.added_triangles, self.decal_triangles) {
            (0, 0) => None,
            (carved, 0) => Some(format!("Carving added {carved} triangles")),
            (0, decals) => Some(format!("Decals added {decals} triangles")),
            (carved, decals) => Some(format!("Carving added {carved} triangles, and decals {decals}")),
        }
    }
}
