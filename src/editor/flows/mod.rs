//! What takes several steps and may ask questions on the way.

mod documents;
mod exports;
mod levels;

pub use self::documents::{Flows, Outcome};
