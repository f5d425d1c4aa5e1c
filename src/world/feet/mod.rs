//! What feet and wheels are, before they are put anywhere.

mod cutter;
mod field;
mod imprint;

pub use self::cutter::{Cutter, CutterCache, Form};
pub use self::field::Field;
pub use self::imprint::{FOOT, GROOVE, Imprint, Recipe, STAMP, Wear};
