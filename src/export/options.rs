//! What an export is asked for, and what it has to say.

pub use crate::scene::Holes;
use crate::scene::{Export, Kind, TOLERANCE};
use crate::world::{Form, PlacedTrail};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub holes: Holes,
    pub instanced: bool,
    /// In millimetres.
    pub tolerance: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { holes: Holes::default(), instanced: false, tolerance: TOLERANCE }
    }
}

impl From<&Export> for Options {
    fn from(&Export { holes, instanced, tolerance, .. }: &Export) -> Self {
        Self { holes, instanced, tolerance }
    }
}

impl Options {
    /// Whether a node's marks or hard prints are cut into the ground. Here `Auto` is Godot's.
    pub fn carves(self, kind: &Kind, is_soft: bool) -> bool {
        match self.holes {
            Holes::Carved => true,
            Holes::Stencil => matches!(kind, Kind::Track(_)),
            Holes::Auto => !is_soft,
            Holes::Live => false,
        }
    }

    /// Whether the prints that a game adds to a trail are live, as its own are.
    pub fn stamps_live(self, trail: &PlacedTrail) -> bool {
        let is_mesh = trail.cutter(false).is_some_and(|cutter| matches!(cutter.form, Form::Classic(_)));
        self.is_live(!trail.inputs.is_hard(false)) && !is_mesh
    }

    /// Whether the Godot add-on draws them.
    pub fn is_live(self, is_soft: bool) -> bool {
        self.holes == Holes::Live || (self.holes == Holes::Auto && is_soft)
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// Of the export's own; `World::problems` has the scene's.
    pub warnings: Vec<String>,
    /// To the ground, by carving.
    pub added_triangles: usize,
}

impl Report {
    pub fn summary(&self) -> Option<String> {
        (self.added_triangles > 0).then(|| format!("Carving added {} triangles", self.added_triangles))
    }
}
