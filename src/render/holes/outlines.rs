//! Outlines as `crowds.wgsl` reads them. They are packed tightly, since software Vulkan pays for every word.

use glam::{DVec2, UVec2};

use crate::geometry::outline_grid::OutlineGrid;

const INSIDE: u32 = 1 << 31;
const HAS_EDGES: u32 = 1 << 30;
const IS_LAST: u32 = 1 << 31;
/// Across a grid, in X and in Z.
const STEPS: UVec2 = UVec2::new((1 << 15) - 1, (1 << 16) - 1);

#[derive(Default)]
pub struct Outlines {
    pub cells: Vec<u32>,
    pub edges: Vec<[u32; 2]>,
    pub normals: Vec<[[i16; 2]; 2]>,
}

impl Outlines {
    /// Grids of one size, one after the other. Gives the place of the first cell.
    pub fn add<'a>(&mut self, grids: impl Iterator<Item = &'a OutlineGrid>) -> u32 {
        let first_cell = self.cells.len() as u32;
        for grid in grids {
            let first_edge = self.edges.len() as u32;
            let point = |end: DVec2| {
                let steps = (end / grid.size.as_dvec2() * STEPS.as_dvec2()).round().as_uvec2();
                steps.x << 16 | steps.y
            };
            self.edges.extend(grid.edges.iter().map(|edge| edge.ends.map(point)));
            let packed = |normal: DVec2| (normal * 32_767.0).round().as_i16vec2().to_array();
            self.normals.extend(grid.edges.iter().map(|edge| edge.normals.map(packed)));
            for cell in &grid.cells {
                if cell.edges.is_empty() {
                    self.cells.push(cell.clearance | if cell.is_inside { INSIDE } else { 0 });
                } else {
                    self.cells.push(HAS_EDGES | (first_edge + cell.edges.start));
                    self.edges[(first_edge + cell.edges.end - 1) as usize][0] |= IS_LAST;
                }
            }
        }
        first_cell
    }
}
