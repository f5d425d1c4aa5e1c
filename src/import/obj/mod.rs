//! Wavefront OBJ and MTL, in the dialects that programs really write.

mod geometry;
mod maps;
mod materials;
mod references;
mod statements;

pub(super) use self::geometry::load;
pub use self::references::files_named_in;
pub use self::statements::text;
