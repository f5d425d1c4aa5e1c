//! How a mark lies.

use glam::Vec2;

use crate::gpu_layout::shader_struct;

pub const ROUND_START: u32 = 1;
pub const ROUND_END: u32 = 2;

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
        pub padding: u32,
    }
}
