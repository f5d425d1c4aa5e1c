//! Terrain that stays a grid of heights. Listing its vertices and triangles would take fourteen times the memory.

use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Bounds, Revision};

/// Blocks of fewer than this power of two cells a side have their range of heights worked out when asked.
const FIRST_STORED: u32 = 2;
/// A point this near to a cell's border, in cells, is tried on both sides of it.
const BORDER: f64 = 1e-3;

/// Heights row by row from -Z, with no gamma. Black is 0 and white 1, and floats may lie beyond those.
pub struct Heightmap {
    pub revision: Revision,
    pub columns: usize,
    pub heights: Vec<f32>,
    /// What had to be mended in its file.
    pub warning: Option<String>,
    /// Level by level, the least and the greatest height in each block.
    ranges: OnceLock<Vec<Vec<Vec2>>>,
}

/// A square of 2 to the power of `level` cells a side.
#[derive(Clone, Copy)]
pub struct Block {
    pub level: u32,
    pub place: UVec2,
}

impl Block {
    fn quarters(self) -> [Self; 4] {
        [0, 1, 2, 3]
            .map(|index| Self { level: self.level - 1, place: self.place * 2 + UVec2::new(index & 1, index >> 1) })
    }

    fn first_cell(self) -> UVec2 {
        self.place << self.level
    }
}

fn widened(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.min(b.x), a.y.max(b.y))
}

const NO_RANGE: Vec2 = Vec2::new(f32::INFINITY, f32::NEG_INFINITY);

impl Heightmap {
    pub fn new(columns: usize, heights: Vec<f32>) -> Self {
        Self { revision: Revision::fresh(), columns, heights, warning: None, ranges: OnceLock::new() }
    }

    pub fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    pub fn cells(&self) -> UVec2 {
        UVec2::new(self.columns as u32, self.rows() as u32) - 1
    }

    fn whole(&self) -> Block {
        Block { level: self.cells().max_element().next_power_of_two().ilog2().max(FIRST_STORED), place: UVec2::ZERO }
    }

    fn block_count(&self, level: u32) -> UVec2 {
        self.cells().map(|cells| cells.div_ceil(1 << level))
    }

    pub fn blocks(&self, level: u32) -> impl Iterator<Item = Block> + use<> {
        let count = self.block_count(level);
        (0..count.y).flat_map(move |y| (0..count.x).map(move |x| Block { level, place: UVec2::new(x, y) }))
    }

    /// Its first and its last vertex.
    pub fn corners_of(&self, block: Block) -> [UVec2; 2] {
        [block.first_cell(), (block.first_cell() + (1 << block.level)).min(self.cells())]
    }

    fn holds(&self, block: &Block) -> bool {
        block.first_cell().cmplt(self.cells()).all()
    }

    fn measured(&self, block: Block) -> Vec2 {
        let [first, last] = self.corners_of(block);
        let row = |y: u32| &self.heights[y as usize * self.columns..][first.x as usize..=last.x as usize];
        (first.y..=last.y).flat_map(row).fold(NO_RANGE, |range, &height| widened(range, Vec2::splat(height)))
    }

    fn stored(&self, ranges: &[Vec<Vec2>], Block { level, place }: Block) -> Vec2 {
        ranges[(level - FIRST_STORED) as usize][(place.y * self.block_count(level).x + place.x) as usize]
    }

    fn ranges(&self) -> &[Vec<Vec2>] {
        self.ranges.get_or_init(|| {
            let mut ranges = vec![Vec::from_iter(self.blocks(FIRST_STORED).map(|block| self.measured(block)))];
            for level in FIRST_STORED + 1..=self.whole().level {
                let joined = |block: Block| {
                    let quarters = block.quarters().into_iter().filter(|quarter| self.holds(quarter));
                    quarters.map(|quarter| self.stored(&ranges, quarter)).fold(NO_RANGE, widened)
                };
                ranges.push(self.blocks(level).map(joined).collect());
            }
            ranges
        })
    }

    /// The least and the greatest height.
    pub fn range_of(&self, block: Block) -> Vec2 {
        match block.level.min(self.whole().level) {
            ..FIRST_STORED => self.measured(block),
            level => self.stored(self.ranges(), Block { level, ..block }),
        }
    }

    pub fn prepare(&self) {
        self.ranges();
    }
}

/// A heightmap at a size, centred on the origin. Its triangles are numbered as [`super::shapes::heightfield`] lists them.
pub struct Heightfield {
    pub map: Arc<Heightmap>,
    pub size: Vec3,
    cells: UVec2,
    /// The X of each column, and the Z of each row.
    lines: [Vec<f32>; 2],
}

impl Heightfield {
    pub fn new(map: Arc<Heightmap>, size: Vec3) -> Self {
        let cells = map.cells();
        let lines = [(cells.x, size.x), (cells.y, size.z)].map(|(cells, size)| {
            Vec::from_iter(
                (0..=cells).map(|line| ((f64::from(line) / f64::from(cells) - 0.5) * f64::from(size)) as f32),
            )
        });
        Self { map, size, cells, lines }
    }

    pub fn triangle_count(&self) -> usize {
        2 * self.cells.element_product() as usize
    }

    fn at(&self, vertex: UVec2, height: f32) -> Vec3 {
        Vec3::new(self.lines[0][vertex.x as usize], height * self.size.y, self.lines[1][vertex.y as usize])
    }

    #[inline]
    pub fn point(&self, vertex: UVec2) -> Vec3 {
        self.at(vertex, self.map.heights[vertex.y as usize * self.map.columns + vertex.x as usize])
    }

    /// From the vertices that many cells to either side.
    pub fn normal(&self, vertex: UVec2, cells: u32) -> Vec3 {
        let [east, south] = [UVec2::X * cells, UVec2::Y * cells]
            .map(|step| self.point((vertex + step).min(self.cells)) - self.point(vertex.saturating_sub(step)));
        south.cross(east).normalize_or(Vec3::Y)
    }

    /// The first and the last vertex of the cells under a box.
    pub fn vertices_under(&self, bounds: Bounds) -> [UVec2; 2] {
        let place = |point: DVec3| (point.xz() / self.size.xz().as_dvec2() + 0.5) * self.cells.as_dvec2();
        [place(bounds.min), place(bounds.max).ceil()].map(|place| place.as_uvec2().min(self.cells))
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        (0..=self.cells.y).flat_map(move |y| (0..=self.cells.x).map(move |x| self.point(UVec2::new(x, y))))
    }

    #[inline]
    fn faces_of(&self, cell: UVec2) -> [(u32, [DVec3; 3]); 2] {
        let [here, east, south, beyond] =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| self.point(cell + step).as_dvec3());
        let first = 2 * (cell.y * self.cells.x + cell.x);
        [(first, [here, south, east]), (first + 1, [east, south, beyond])]
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let cell = triangle / 2;
        self.faces_of(UVec2::new(cell % self.cells.x, cell / self.cells.x))[triangle as usize % 2].1
    }

    fn bounds_of(&self, block: Block) -> Bounds {
        let ([first, last], range) = (self.map.corners_of(block), self.map.range_of(block));
        Bounds::around([self.at(first, range.x), self.at(last, range.y)].map(|corner| corner.as_dvec3()))
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds_of(self.map.whole())
    }

    /// Calls `visit` with every face that may lie over or under `point`.
    #[inline]
    pub fn faces_at(&self, point: DVec2, mut visit: impl FnMut(u32, [DVec3; 3])) {
        let place = (point / self.size.xz().as_dvec2() + 0.5) * self.cells.as_dvec2();
        let [first, last] = [place - BORDER, place + BORDER].map(|place| place.as_uvec2().min(self.cells - 1));
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                for (triangle, corners) in self.faces_of(UVec2::new(x, y)) {
                    visit(triangle, corners);
                }
            }
        }
    }

    /// The triangles of every cell whose box, and whose blocks' boxes, `wanted` accepts, roughly in order along `way`.
    pub fn candidates(&self, way: DVec2, wanted: impl Fn(Bounds) -> bool) -> impl Iterator<Item = u32> {
        let (mut waiting, margin) = (vec![self.map.whole()], 1e-7 * f64::from(self.size.abs().max_element()));
        let flip = usize::from(way.x >= 0.0) | usize::from(way.y >= 0.0) << 1;
        let cells = std::iter::from_fn(move || {
            loop {
                let block = waiting.pop()?;
                if !self.map.holds(&block) || !wanted(self.bounds_of(block).grown(margin)) {
                    continue;
                }
                if block.level == 0 {
                    return Some(2 * (block.place.y * self.cells.x + block.place.x));
                }
                let quarters = block.quarters();
                waiting.extend((0..4).map(|index| quarters[index ^ flip]));
            }
        });
        cells.flat_map(|first| [first, first + 1])
    }
}
