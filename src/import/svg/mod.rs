//! SVG drawings, as the area that a viewer shows inked and as paths.

mod census;
mod drawing;
mod figures;
mod strokes;

pub use self::drawing::Drawing;
pub use self::strokes::Stroke;
