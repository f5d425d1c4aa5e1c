use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};

use super::Mesh;

/// Past this many triangles in one cell the BVH is quicker.
const CROWDED: usize = 48;

/// The triangles over each cell of a level grid. Every ray of a trail falls straight down, so one lookup replaces
/// a walk down the BVH.
pub struct DropGrid {
    origin: DVec2,
    cells_per_unit: DVec2,
    size: UVec2,
    /// Where each cell's run of `triangles` starts, then their number.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl DropGrid {
    /// `None` for a mesh whose triangles would each cover too many cells.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let (count, extent) = (mesh.triangles.len(), mesh.bounds.size().xz());
        if count == 0 || extent.min_element() <= 0.0 {
            return None;
        }
        let cell = (extent.element_product() / (count as f64 / 2.0)).sqrt();
        let size = (extent / cell).round().clamp(DVec2::ONE, DVec2::splat(4096.0)).as_uvec2();
        let mut grid = Self {
            origin: mesh.bounds.min.xz(),
            cells_per_unit: size.as_dvec2() / extent,
            size,
            starts: vec![0; size.element_product() as usize + 1],
            triangles: Vec::new(),
        };
        let mut starts = std::mem::take(&mut grid.starts);
        let mut entries = 0;
        for triangle in &mesh.triangles {
            grid.for_cells_under(mesh, triangle, |cell| {
                starts[cell] += 1;
                entries += 1;
            });
            if entries > 24 * count + 1024 {
                return None;
            }
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let mut triangles = vec![0; entries];
        for (index, triangle) in mesh.triangles.iter().enumerate().rev() {
            grid.for_cells_under(mesh, triangle, |cell| {
                starts[cell] -= 1;
                triangles[starts[cell] as usize] = index as u32;
            });
        }
        Some(Self { starts, triangles, ..grid })
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.cells_per_unit
    }

    fn for_cells_under(&self, mesh: &Mesh, triangle: &[u32; 3], mut visit: impl FnMut(usize)) {
        let [a, b, c]: [Vec2; 3] = triangle.map(|vertex| mesh.positions[vertex as usize].xz());
        // A triangle that only touches a cell's border is left out of it, or a heightmap would fill each cell with
        // its eight neighbours' too. `triangles_at` looks across borders to make up for it.
        let first = (self.in_cells(a.min(b).min(c).as_dvec2()) + BORDER).as_uvec2().min(self.size - 1);
        let last = (self.in_cells(a.max(b).max(c).as_dvec2()) - BORDER).as_uvec2().clamp(first, self.size - 1);
        for row in first.y..=last.y {
            (first.x..=last.x).for_each(|column| visit((row * self.size.x + column) as usize));
        }
    }

    /// Calls `visit` with every triangle that may lie over or under `point`. False if it left that to the BVH.
    pub fn triangles_at(&self, point: DVec2, mut visit: impl FnMut(u32)) -> bool {
        let place = self.in_cells(point);
        let [first, last] = [-2.0 * BORDER, 2.0 * BORDER].map(|nudge| (place + nudge).as_uvec2().min(self.size - 1));
        for row in first.y..=last.y {
            let cell = |column| (row * self.size.x + column) as usize;
            let run = self.starts[cell(first.x)] as usize..self.starts[cell(last.x) + 1] as usize;
            if run.len() > CROWDED {
                return false;
            }
            self.triangles[run].iter().for_each(|&triangle| visit(triangle));
        }
        true
    }
}

/// The width of a cell's border, in cells.
const BORDER: f64 = 1e-3;
