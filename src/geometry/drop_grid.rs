use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Mesh;

/// Past this many triangles in one cell the BVH is quicker.
const CROWDED: usize = 48;
/// The width of a cell's border, in cells.
const BORDER: f64 = 1e-3;
/// Cells are stored in square tiles, so that a path in any direction stays on the same pages of memory for a while.
const TILE: u32 = 16;

#[repr(C)]
pub struct Face {
    corners: [Vec3; 3],
    pub triangle: u32,
}

impl Face {
    #[inline]
    pub fn corners(&self) -> [DVec3; 3] {
        let [a, b, c] = self.corners;
        [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]
    }
}

/// The triangles over each cell of a level grid. Every ray of a trail falls straight down, so one lookup replaces
/// a walk down the BVH.
pub struct DropGrid {
    cells: Cells,
    /// Where each cell's run of `entries` starts, then their number.
    starts: Vec<u32>,
    /// Places in `faces`.
    entries: Vec<u32>,
    /// The mesh's triangles again, in the order of the cells.
    faces: Vec<Face>,
}

struct Cells {
    origin: DVec2,
    per_unit: DVec2,
    size: UVec2,
}

impl Cells {
    /// The cell at a point that is moved by `nudge` cells along both axes.
    #[inline]
    fn at(&self, point: DVec2, nudge: f64) -> UVec2 {
        ((point - self.origin) * self.per_unit + nudge).as_uvec2().min(self.size - 1)
    }

    #[inline]
    fn index(&self, cell: UVec2) -> usize {
        let (tile, within) = (cell / TILE, cell % TILE);
        (((tile.y * self.size.x.div_ceil(TILE) + tile.x) * TILE + within.y) * TILE + within.x) as usize
    }

    fn for_each_under(&self, mesh: &Mesh, triangle: &[u32; 3], mut visit: impl FnMut(usize)) {
        let [a, b, c]: [Vec2; 3] = triangle.map(|vertex| mesh.positions[vertex as usize].xz());
        // A triangle that only touches a cell's border is left out of it, or a heightmap would fill each cell with
        // its eight neighbours' too. `faces_at` looks across borders to make up for it.
        let first = self.at(a.min(b).min(c).as_dvec2(), BORDER);
        let last = self.at(a.max(b).max(c).as_dvec2(), -BORDER).max(first);
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                visit(self.index(UVec2::new(x, y)));
            }
        }
    }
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
        let cells = Cells { origin: mesh.bounds.min.xz(), per_unit: size.as_dvec2() / extent, size };
        let (mut starts, mut total) = (vec![0; cells.index(size - 1) + 2], 0);
        for triangle in &mesh.triangles {
            cells.for_each_under(mesh, triangle, |cell| {
                starts[cell] += 1;
                total += 1;
            });
            if total > 24 * count + 1024 {
                return None;
            }
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let mut entries = vec![0; total];
        for (index, triangle) in mesh.triangles.iter().enumerate().rev() {
            cells.for_each_under(mesh, triangle, |cell| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = index as u32;
            });
        }
        let (mut faces, mut places) = (Vec::with_capacity(count), vec![u32::MAX; count]);
        for entry in &mut entries {
            let (triangle, place) = (*entry, &mut places[*entry as usize]);
            if *place == u32::MAX {
                *place = faces.len() as u32;
                let corners = mesh.triangles[triangle as usize].map(|vertex| mesh.positions[vertex as usize]);
                faces.push(Face { corners, triangle });
            }
            *entry = *place;
        }
        Some(Self { cells, starts, entries, faces })
    }

    /// For each point, the places of the faces that may lie over or under it. `None` near a cell's border, and in a
    /// crowded one. A lookup is three reads that each wait for the one before; taking each step for all points at once
    /// lets the waits overlap.
    pub fn places_at(&self, points: &[DVec3]) -> Vec<Option<&[u32]>> {
        let cell = |point: &DVec3| {
            let [first, last] = [-2.0, 2.0].map(|borders| self.cells.at(point.xz(), borders * BORDER));
            (first == last).then(|| self.cells.index(first))
        };
        let cells = Vec::from_iter(points.iter().map(cell));
        let run = |cell: usize| &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let runs = Vec::from_iter(cells.into_iter().map(|cell| cell.map(run).filter(|run| run.len() <= CROWDED)));
        let ends = Vec::from_iter(runs.iter().flatten().filter_map(|run| Some([*run.first()?, *run.last()?])));
        let fetched =
            |bits, &[first, last]: &[u32; 2]| bits ^ self.face(first).corners[0].x.to_bits() ^ self.face(last).triangle;
        std::hint::black_box(ends.iter().fold(0, fetched));
        runs
    }

    #[inline]
    pub fn face(&self, place: u32) -> &Face {
        &self.faces[place as usize]
    }

    /// Calls `visit` with every face that may lie over or under `point`. False if it left that to the BVH.
    #[inline]
    pub fn faces_at<'a>(&'a self, point: DVec2, mut visit: impl FnMut(&'a Face)) -> bool {
        let (first, last) = (self.cells.at(point, -2.0 * BORDER), self.cells.at(point, 2.0 * BORDER));
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let cell = self.cells.index(UVec2::new(x, y));
                let run = &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
                if run.len() > CROWDED {
                    return false;
                }
                for &face in run.iter() {
                    visit(&self.faces[face as usize]);
                }
            }
        }
        true
    }
}
