//! An outline's edges by place, so that a question about it reads only those nearby.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2};

use super::Outline;

/// In cells. An edge is listed this far beyond the cells that it crosses, which rounding cannot undo.
const MARGIN: f64 = 0.01;

/// Places are in cells from `origin`. The outermost cells are empty.
pub struct OutlineGrid {
    pub origin: DVec2,
    pub cell: f64,
    pub size: UVec2,
    /// Row by row.
    pub cells: Vec<Cell>,
    pub edges: Vec<Edge>,
    /// For each cell, how many cells away the outline or its inside is.
    gaps: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub edges: Range<u32>,
    /// Of its centre.
    pub is_inside: bool,
    /// How many rings of cells around it have no edges either.
    pub clearance: u32,
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// The inside is on its left.
    pub ends: [DVec2; 2],
    /// Outwards, as a wall on it is shaded.
    pub normals: [DVec2; 2],
}

impl Edge {
    /// Where it crosses a row's line, if it does.
    fn crossing(&self, y: f64) -> Option<f64> {
        let [from, to] = self.ends;
        ((from.y > y) != (to.y > y)).then(|| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y))
    }

    fn cells(self) -> impl Iterator<Item = UVec2> {
        let [from, to] = self.ends;
        let around = |a: f64, b: f64| (a.min(b) - MARGIN) as u32..=(a.max(b) + MARGIN) as u32;
        around(from.y, to.y).flat_map(move |row| {
            let shares = [f64::from(row) - MARGIN, f64::from(row + 1) + MARGIN].map(|y| (y - from.y) / (to.y - from.y));
            let shares = if from.y == to.y { [0.0, 1.0] } else { shares.map(|share| share.clamp(0.0, 1.0)) };
            let [left, right] = shares.map(|share| from.lerp(to, share).x);
            around(left, right).map(move |column| UVec2::new(column, row))
        })
    }

    fn meets(&self, min: DVec2, max: DVec2) -> bool {
        let ([from, to], half) = (self.ends, (max - min) / 2.0);
        let across = (to - from).perp();
        from.min(to).cmple(max).all()
            && from.max(to).cmpge(min).all()
            && across.dot(min + half - from).abs() <= across.abs().dot(half)
    }
}

impl OutlineGrid {
    /// The outline must have an area.
    pub fn new(outline: &Outline) -> Self {
        let (min, max) = outline.extent();
        let cell = (max - min).max_element() / (3.0 * (outline.edges().count() as f64).sqrt()).clamp(24.0, 192.0);
        Self::with_cells(outline, min - 1.5 * cell, cell, ((max - min) / cell).as_uvec2() + 4)
    }

    /// The same cells, for an outline that lies within its own one's box.
    pub fn for_other(&self, outline: &Outline) -> Self {
        Self::with_cells(outline, self.origin, self.cell, self.size)
    }

    fn with_cells(outline: &Outline, origin: DVec2, cell: f64, size: UVec2) -> Self {
        let edge = |((from, to), normals): ((DVec2, DVec2), _)| Edge {
            ends: [from, to].map(|end| (end - origin) / cell),
            normals,
        };
        let all: Vec<Edge> = outline.edges().zip(outline.wall_normals()).map(edge).collect();
        let mut lists = vec![Vec::new(); size.element_product() as usize];
        for edge in &all {
            for place in edge.cells() {
                lists[(place.y * size.x + place.x) as usize].push(*edge);
            }
        }
        let mut grid = Self { origin, cell, size, cells: Vec::new(), edges: Vec::new(), gaps: Vec::new() };
        for (row, lists) in (0..).zip(lists.chunks(size.x as usize)) {
            let crossings = Vec::from_iter(all.iter().filter_map(|edge| edge.crossing(f64::from(row) + 0.5)));
            for (column, list) in (0..).zip(lists) {
                let first = grid.edges.len() as u32;
                grid.edges.extend(list);
                let is_inside = crossings.iter().filter(|&&x| x > f64::from(column) + 0.5).count() % 2 == 1;
                grid.cells.push(Cell { edges: first..grid.edges.len() as u32, is_inside, clearance: 0 });
            }
        }
        grid.measure_clearances();
        grid
    }

    /// Two sweeps, each of which takes in the four neighbours that it has passed.
    fn measure_clearances(&mut self) {
        let size = self.size.as_ivec2();
        let mut distances = Vec::from_iter(self.cells.iter().map(|cell| if cell.edges.is_empty() { 999 } else { 0 }));
        let all = 0..size.element_product();
        for (index, back) in all.clone().map(|index| (index, -1)).chain(all.rev().map(|index| (index, 1))) {
            for step in [IVec2::X, IVec2::new(-1, 1), IVec2::Y, IVec2::ONE] {
                let other = IVec2::new(index % size.x, index / size.x) + step * back;
                if other.cmpge(IVec2::ZERO).all() && other.cmplt(size).all() {
                    let beside: u32 = distances[(other.y * size.x + other.x) as usize];
                    distances[index as usize] = distances[index as usize].min(beside + 1);
                }
            }
        }
        for (cell, distance) in self.cells.iter_mut().zip(distances) {
            cell.clearance = distance.saturating_sub(1);
            self.gaps.push(if cell.is_inside { 0 } else { distance.min(u8::MAX.into()) as u8 });
        }
    }

    fn at(&self, x: u32, y: u32) -> (&Cell, &[Edge]) {
        let cell = &self.cells[(y * self.size.x + x) as usize];
        (cell, &self.edges[cell.edges.start as usize..cell.edges.end as usize])
    }

    /// False only if all within `reach` cells of that cell, along both axes, is outside. It may lie beyond the grid.
    #[inline]
    pub fn may_reach(&self, place: IVec2, reach: i32) -> bool {
        let within = place.max(IVec2::ZERO).min(self.size.as_ivec2() - 1);
        let gap = self.gaps[(within.y * self.size.x as i32 + within.x) as usize];
        i32::from(gap).max((place - within).abs().max_element()) <= reach
    }

    /// Whether a box in the outline's own frame is all inside it or all outside. `None` if an edge meets it.
    pub fn holds(&self, min: DVec2, max: DVec2) -> Option<bool> {
        let [min, max] = [min, max].map(|corner| (corner - self.origin) / self.cell);
        let [first, last] = [min, max].map(|corner| corner.as_uvec2().min(self.size - 1));
        let places = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y)));
        if places.flat_map(|(x, y)| self.at(x, y).1).any(|edge| edge.meets(min, max)) {
            return None;
        }
        // The first edge to the right of a corner faces it, or faces away.
        (first.x..self.size.x).find_map(|x| {
            let (cell, edges) = self.at(x, first.y);
            let crossings = edges.iter().filter_map(|edge| Some((edge.crossing(min.y)?, edge)));
            let ahead = crossings.filter(|(at, _)| (min.x..=f64::from(x + 1) + MARGIN / 2.0).contains(at));
            let nearest = ahead.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge.ends[1].y > edge.ends[0].y);
            nearest.or(edges.is_empty().then_some(cell.is_inside))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_outline_on_what_is_inside() {
        let (mut rng, mut counts) = (fastrand::Rng::with_seed(6), [0; 2]);
        for case in 0..60 {
            let ring: Vec<_> = (0..rng.usize(3..40)).map(|_| [rng.f64(), rng.f64() * 0.4]).collect();
            let outline = Outline::even_odd(&[ring]);
            let grid = OutlineGrid::new(&outline);
            for _ in 0..300 {
                let min = DVec2::new(rng.f64() * 1.4 - 0.2, rng.f64() * 0.8 - 0.2);
                let size = DVec2::new(rng.f64(), rng.f64()) * 0.02;
                let Some(is_inside) = grid.holds(min, min + size) else { continue };
                let mut points = (0..9).map(|_| min + size * DVec2::new(rng.f64(), rng.f64()));
                assert!(points.all(|point| outline.contains(point) == is_inside), "case {case}, at {min}");
                counts[usize::from(is_inside)] += 1;
            }
        }
        assert!(counts[0] > 10_000 && counts[1] > 400, "{counts:?}");
    }
}
