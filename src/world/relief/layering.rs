//! Marks on top of each other, from old to fresh. `layering.wgsl` is its twin.
//!
//! Within its walls a mark replaces what was there, and its rim stands on that. The ground remembers its *bed*, the
//! deepest smooth hollow so far. A mark that is shallower than the bed is lowered to it, and so sinks into a rut's
//! floor and does not fill it.

use glam::{FloatExt, Vec3, Vec4Swizzles};

use super::shape::{BED, Touch};

/// In metres. A press this deep flattens its own rim.
const FLATTENING: f32 = 0.01;
/// Of its depth: a press this deep has replaced all that was there, even outside the walls.
const REPLACING: f32 = 0.6;
/// Of its depth: how far a mark sinks into a deeper bed.
const SINKING: f32 = 0.25;
/// Of the deepest among marks that overlap: none goes further.
pub const DEEPEST: f32 = 1.2;

/// The ground at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub height: f32,
    pub gloss: f32,
    bed: f32,
    dark: Vec3,
    tint: glam::Vec4,
}

impl Touch {
    /// For the pieces of one mark.
    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            press: self.press.max(other.press),
            rim: self.rim.max(other.rim),
            bed: self.bed.max(other.bed),
            depth: self.depth.max(other.depth),
            inside: self.inside.max(other.inside),
            dark: self.dark.max(other.dark),
            tint: self.tint.max(other.tint),
            gloss: self.gloss.max(other.gloss),
        }
    }
}

impl Sample {
    pub fn under(self, touch: Touch) -> Self {
        let rim = touch.rim * (1.0 - touch.press / FLATTENING).max(0.0);
        let unpressed = (1.0 - touch.press / (REPLACING * touch.depth).max(1e-9)).max(0.0);
        let kept = (1.0 - touch.inside).min(unpressed * unpressed);
        let around = self.height.max(rim + self.height.min(-self.bed));
        let excess = (self.bed - BED * touch.depth).max(0.0);
        let within = rim - excess - excess.min(SINKING * touch.depth);
        Self {
            height: within.lerp(around, kept) - touch.press,
            bed: self.bed.max(touch.bed),
            dark: touch.dark.max(self.dark.min(self.dark * kept + touch.dark)),
            gloss: touch.gloss.max(self.gloss.min(self.gloss * kept + touch.gloss)),
            tint: touch.tint + self.tint * kept.min(1.0 - touch.tint.w),
        }
    }

    /// The share of the ground's own colour that goes.
    pub fn cover(self) -> Vec3 {
        1.0 - (1.0 - self.dark) * (1.0 - self.tint.w)
    }

    /// The colour that comes.
    pub fn paint(self) -> Vec3 {
        self.tint.xyz()
    }

    pub fn painted(self, albedo: Vec3) -> Vec3 {
        albedo * (1.0 - self.cover()) + self.paint()
    }
}
