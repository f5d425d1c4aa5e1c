//! One view with a portal's nodes and without them.

use std::collections::BTreeMap;

use glam::UVec2;
use image::{Rgb, RgbImage};

use crate::Error;
use crate::pictures::{MARKED, faded, pixels_differ};
use crate::render::{Canvas, Renderer, Shot};
use crate::world::{NodeId, Viewpoint, World};

/// A smaller difference in a channel, out of 255, is not seen as a jump.
const NOTICEABLE: u8 = 6;
const MARKED_AROUND: Rgb<u8> = Rgb([255, 176, 32]);

pub struct PopMeter<'a> {
    renderer: &'a mut Renderer,
    /// Each keeps its own shadows.
    canvases: [Canvas; 2],
    size: UVec2,
}

pub struct Jump {
    /// From 0 to 100.
    pub percent: f64,
    /// The hidden objects that are seen to jump, each with its part of `percent`, the largest first. The rest is
    /// their shadows, lines and prints.
    pub nodes: Vec<(NodeId, f64)>,
    /// With the portal's nodes, without them, and where those two differ.
    pub pictures: [RgbImage; 3],
}

impl<'a> PopMeter<'a> {
    pub fn new(renderer: &'a mut Renderer, size: UVec2) -> Self {
        Self { renderer, canvases: Default::default(), size }
    }

    pub fn jump(&mut self, world: &World, portal: usize, viewpoint: Viewpoint) -> Result<Jump, Error> {
        let mut opacities = world.space().opacities(viewpoint.position);
        for (canvas, opacity) in self.canvases.iter_mut().zip([1.0, 0.0]) {
            opacities[portal] = opacity;
            self.renderer.draw(canvas, &Shot::hiding(world, viewpoint, self.size, &opacities), 0);
        }
        self.renderer.check()?;
        let ([shown, hidden], gpu) = (&self.canvases, &self.renderer.gpu);
        let (with, without, seen) = (shown.read_picture(gpu)?, hidden.read_picture(gpu)?, shown.read_nodes(gpu)?);
        let is_hidden = |node: &NodeId| world.portals[portal].hides.iter().any(|family| family.contains(node));
        let (mut difference, mut counts) = (with.clone(), BTreeMap::<Option<NodeId>, u32>::new());
        for ((pixel, other), node) in difference.pixels_mut().zip(without.pixels()).zip(seen) {
            *pixel = if pixels_differ(*pixel, *other, NOTICEABLE) {
                let node = node.filter(is_hidden);
                *counts.entry(node).or_default() += 1;
                if node.is_some() { MARKED } else { MARKED_AROUND }
            } else {
                faded(*pixel)
            };
        }
        let percent = |count: u32| 100.0 * f64::from(count) / f64::from(self.size.element_product());
        let mut nodes = Vec::from_iter(counts.iter().filter_map(|(&node, &count)| Some((node?, percent(count)))));
        nodes.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Jump { percent: percent(counts.values().sum()), nodes, pictures: [with, without, difference] })
    }
}
