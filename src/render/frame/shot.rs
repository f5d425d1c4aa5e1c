//! What a picture is to show.

use std::sync::Arc;

use glam::UVec2;

use crate::scene::Style;
use crate::world::{CoverageMap, Fade, NodeId, Viewpoint, World};

/// How many jittered frames add up to a finished picture.
pub const SAMPLES: u32 = 16;

/// In the order of `screen.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Pass {
    /// The finished picture
    #[default]
    Color,
    /// Metres along the view axis; 0 where there is nothing
    Depth,
    /// In view space
    Normal,
    /// Linear, with ink
    Albedo,
    /// The first edge of the scene's style, before shaping
    Response,
    /// The coverage of all screen-space lines
    Lines,
    /// The stencil value under which each pixel was drawn
    Stencil,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum HoleMode {
    /// The exact cut
    #[default]
    Volume,
    /// Flat caps, as an engine draws the stencil export
    Cap,
}

/// What only the editor adds to a picture.
#[derive(Clone, Default, PartialEq)]
pub struct Overlay {
    pub selected: Vec<NodeId>,
    /// Places in the world's pieces, drawn in a signal colour.
    pub lit: Vec<usize>,
    /// Shows what portals hide, see-through.
    pub ghosts: bool,
    /// Lets one look into rooms from outside.
    pub skips_back_faces: bool,
    /// For a walker, who must see the same on both sides of a crossing: from within a portal's contents, its window
    /// shows the way back out.
    pub is_walked: bool,
    pub grid_step: Option<f64>,
    pub coverage: Option<Arc<CoverageMap>>,
}

/// Everything that decides a picture.
#[derive(Clone)]
pub struct Shot<'a> {
    pub world: &'a World,
    pub viewpoint: Viewpoint,
    /// For each node, whether a portal wholly hides it.
    pub hidden: Vec<bool>,
    pub fades: Vec<Fade>,
    pub size: UVec2,
    /// Multiplies line widths.
    pub scale: f64,
    pub pass: Pass,
    pub holes: HoleMode,
    /// Stands in for the style of the nodes in `tried_on`, or with none for the scene's.
    pub tried_style: Option<&'a Style>,
    pub tried_on: &'a [NodeId],
    pub overlay: Overlay,
}

impl<'a> Shot<'a> {
    /// The finished picture, with the portals' rule applied.
    pub fn new(world: &'a World, viewpoint: Viewpoint, size: UVec2) -> Self {
        Self::hiding(world, viewpoint, size, &world.space().opacities(viewpoint.position))
    }

    /// `opacities` are those of what each portal hides. With none, nothing is hidden.
    pub fn hiding(world: &'a World, viewpoint: Viewpoint, size: UVec2, opacities: &[f64]) -> Self {
        let ((hidden, fades), (pass, holes, overlay)) = (world.space().fades(opacities), Default::default());
        Self {
            world,
            viewpoint,
            hidden,
            fades,
            size,
            scale: 1.0,
            pass,
            holes,
            tried_style: None,
            tried_on: &[],
            overlay,
        }
    }

    pub fn samples(&self) -> u32 {
        if self.pass == Pass::Color { SAMPLES } else { 1 }
    }

    pub fn shows(&self, node: NodeId) -> bool {
        self.world.nodes[node].visible && !self.hidden[node]
    }
}

/// A node + 1, with its style where `g_buffer.wgsl` has that in paint.
pub fn owner_number(world: &World, node: NodeId) -> u32 {
    (node as u32 + 1) | style_number(world, node) << 24
}

/// A node's own style as the shaders number it; 0 leaves it to the scene.
pub fn style_number(world: &World, node: NodeId) -> u32 {
    world.nodes[node].style.map_or(0, |index| index as u32 + 1)
}
