//! A prefab as a grid of numbers, from which any medium makes a relief.

use std::sync::OnceLock;

use glam::{DVec2, IVec2, UVec2, Vec2};
use rayon::prelude::*;

use crate::geometry::{Outline, Ring};
use crate::import::Heightmap;

/// Cells along an outline's longer side.
const CELLS: f64 = 150.0;
/// A stamp with more pixels to a side is averaged down.
const STAMP_SIDE: usize = 1024;

pub struct Field {
    /// The middle of the first cell, and the step to the next, in the prefab's metres.
    pub origin: Vec2,
    pub step: Vec2,
    pub size: UVec2,
    cells: OnceLock<Vec<Vec2>>,
    /// What the cells are made from when they are first needed. Placing prints needs none.
    outline: Option<Outline>,
}

/// Negative inside.
fn distance_to(outline: &Outline) -> impl Fn(Vec2) -> f32 + use<> {
    let edges: Vec<_> = outline.edges().map(|(from, to)| (from.as_vec2(), to.as_vec2())).collect();
    move |point| {
        let (mut least, mut is_inside) = (f32::MAX, false);
        for &(from, to) in &edges {
            let (run, offset) = (to - from, point - from);
            let along = (offset.dot(run) / run.length_squared().max(1e-30)).clamp(0.0, 1.0);
            least = least.min((offset - run * along).length_squared());
            is_inside ^= (from.y > point.y) != (to.y > point.y) && (run.perp_dot(offset) > 0.0) == (run.y > 0.0);
        }
        if is_inside { -least.sqrt() } else { least.sqrt() }
    }
}

fn grid_of(size: UVec2, cell: impl Fn(IVec2) -> Vec2 + Sync) -> Vec<Vec2> {
    let place = |index: u32| UVec2::new(index % size.x, index / size.x).as_ivec2();
    (0..size.element_product()).into_par_iter().with_min_len(256).map(|index| cell(place(index))).collect()
}

impl Field {
    fn filled(origin: Vec2, step: Vec2, size: UVec2, cell: impl Fn(IVec2) -> Vec2 + Sync) -> Self {
        Self { origin, step, size, cells: grid_of(size, cell).into(), outline: None }
    }

    pub fn of_outline(outline: &Outline) -> Self {
        let (min, max) = outline.extent();
        let length = (max - min).max_element();
        let step = length / CELLS;
        let margin = length * 0.15;
        Self {
            origin: (min - margin).as_vec2(),
            step: Vec2::splat(step as f32),
            size: ((max - min + 2.0 * margin) / step).ceil().as_uvec2() + 1,
            cells: OnceLock::new(),
            outline: Some(outline.clone()),
        }
    }

    /// For an outline, the signed distances to its hollow and to what touches the ground. For a stamp, its height from
    /// -1 to 1, as it is and blurred.
    #[inline]
    pub fn cells(&self) -> &[Vec2] {
        self.cells.get().unwrap_or_else(|| {
            // Made outside the lock: a thread of the pool that waits for its parts may take up a task that asks again.
            let cells = self.outline.as_ref().map(|outline| self.distances(outline)).unwrap_or_default();
            self.cells.get_or_init(|| cells)
        })
    }

    /// Gaps up to a tenth of its length close, so that heel and sole make one hollow with the tread on its floor.
    fn distances(&self, outline: &Outline) -> Vec<Vec2> {
        let (min, max) = outline.extent();
        let length = (max - min).max_element();
        let error = length / CELLS / 12.0;
        let simpler = Some(outline.simplified(error)).filter(|simpler| !simpler.parts.is_empty());
        let contact = simpler.as_ref().unwrap_or(outline);
        let to_hollow = distance_to(&contact.closed(0.05 * length).simplified(error));
        let to_contact = distance_to(contact);
        grid_of(self.size, |cell| {
            let point = self.origin + cell.as_vec2() * self.step;
            let contact = to_contact(point);
            Vec2::new(to_hollow(point).min(contact), contact)
        })
    }

    /// With a border of untouched cells around the picture.
    pub fn of_stamp(picture: &Heightmap, metres: DVec2) -> Self {
        let pixels = IVec2::new(picture.columns as i32, picture.rows() as i32);
        let size = pixels.min(IVec2::splat(STAMP_SIDE as i32));
        let height = |cell: IVec2| {
            let (first, end) = (cell * pixels / size, (cell + 1) * pixels / size);
            let row = |y: i32| &picture.heights[(y * pixels.x + first.x) as usize..(y * pixels.x + end.x) as usize];
            let grey = (first.y..end.y).flat_map(row).sum::<f32>() / (end - first).element_product() as f32;
            // Eight bits have no exact mid-grey.
            if (grey - 0.5).abs() < 0.0025 { 0.0 } else { (2.0 * grey - 1.0).clamp(-1.0, 1.0) }
        };
        let step = metres.as_vec2() / size.as_vec2();
        let mut field = Self::filled(-(metres.as_vec2() + step) / 2.0, step, size.as_uvec2() + 2, |cell| {
            let is_inside = cell.cmpgt(IVec2::ZERO).all() && cell.cmple(size).all();
            Vec2::splat(if is_inside { height(cell - 1) } else { 0.0 })
        });
        let reach = (metres.as_vec2().min_element() * 0.07 / step).ceil().as_ivec2();
        for axis in [IVec2::X, IVec2::Y, IVec2::X, IVec2::Y] {
            field = field.blurred(axis, reach.dot(axis));
        }
        field
    }

    /// Only the second number, and not into the border.
    fn blurred(&self, axis: IVec2, reach: i32) -> Self {
        let (stride, last) = ((reach / 6).max(1), self.size.as_ivec2() - 1);
        Self::filled(self.origin, self.step, self.size, |cell| {
            let taps = -reach / stride..=reach / stride;
            let sum: f32 = taps.clone().map(|tap| self.cell(cell + axis * tap * stride).y).sum();
            let inwards = (cell.min(last - cell).dot(axis) as f32 / reach as f32).min(1.0);
            self.cell(cell).with_y(sum / taps.count() as f32 * inwards)
        })
    }

    /// Where a stamp presses, roughly.
    pub fn pressed_outline(&self) -> Outline {
        let stride = (self.size.max_element() / 96).max(1) as usize;
        let corner = |x: usize, y: usize| {
            (self.origin + (Vec2::new(x as f32, y as f32) - 0.5) * self.step).as_dvec2().to_array()
        };
        let mut runs: Vec<Ring> = Vec::new();
        for (y, row) in self.cells().chunks(self.size.x as usize).enumerate().step_by(stride) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| (a.x < -0.1) == (b.x < -0.1)) {
                let (end, below) = (x + run.len(), y + stride);
                runs.extend(
                    (run[0].x < -0.1).then(|| vec![corner(x, y), corner(end, y), corner(end, below), corner(x, below)]),
                );
                x = end;
            }
        }
        Outline::new(&runs).simplified(f64::from(self.step.max_element()) * stride as f64)
    }

    #[inline]
    fn cell(&self, cell: IVec2) -> Vec2 {
        let cell = cell.clamp(IVec2::ZERO, self.size.as_ivec2() - 1).as_uvec2();
        self.cells()[(cell.y * self.size.x + cell.x) as usize]
    }

    /// Bilinear, and with how far outside the grid the point lies.
    #[inline]
    pub fn at(&self, point: Vec2) -> (Vec2, f32) {
        let wanted = (point - self.origin) / self.step;
        let place = wanted.clamp(Vec2::ZERO, (self.size - 1).as_vec2());
        let first = place.as_ivec2();
        let share = place - first.as_vec2();
        let row = |y: i32| self.cell(first + IVec2::new(0, y)).lerp(self.cell(first + IVec2::new(1, y)), share.x);
        (row(0).lerp(row(1), share.y), ((wanted - place) * self.step).length())
    }
}
