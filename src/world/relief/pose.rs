//! How a mark lies.

use glam::Vec2;

use crate::gpu_layout::shader_struct;

pub const ROUND_START: u32 = 1;
pub const ROUND_END: u32 = 2;
pub const JOINED_PIECES: u32 = 8;
/// The link of stamps and hard prints, which are all one mark, whatever their nodes.
pub const UNORDERED: u32 = 1;
pub const FIRST_PIECE: u32 = 16;

shader_struct! {
    /// All of a mark but its place. Its vectors are seen from above.
    #[derive(Default)]
    pub struct Pose as "Pose" {
        /// A print's: the columns that take an offset into its prefab. A groove's: its headings at both ends.
        pub axes: [Vec2; 2],
        /// From a groove's start to its end.
        pub run: Vec2,
        /// How the sole's plane rises.
        pub slope: Vec2,
        /// At the start and at the end.
        pub age: Vec2,
        pub tint: Vec2,
        /// In metres. It moves ground within `reach` above or below its plane.
        pub depth: f32,
        pub reach: f32,
        pub scale: f32,
        pub pace: f32,
        /// How far along its groove it starts.
        pub along: f32,
        pub seed: u32,
        /// Which ends of a groove have no neighbour.
        pub ends: u32,
        /// Marks of one node whose links are within [`JOINED_PIECES`] are one mark where they meet. 0 joins none.
        pub link: u32,
    }
}
