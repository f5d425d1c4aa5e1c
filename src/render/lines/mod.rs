//! Outlines: thin ones from edge kernels, and wide ones by jump flooding.

mod edges;
mod jump_flood;
pub mod kernels;
mod node_table;
mod styles;

pub use self::edges::Lines;
pub use self::jump_flood::{JumpFlood, JumpFloodPlan};
pub use self::node_table::NodeTable;
pub use self::styles::StyleTables;
