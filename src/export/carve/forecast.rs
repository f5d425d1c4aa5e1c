//! How many triangles carving would add, from a few small samples of the work.

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::refine::{Refiner, coarseness};
use crate::geometry::Bounds;
use crate::world::Imprint;
use crate::world::relief::{Mark, Relief};

const SAMPLES: usize = 160;
/// In metres, of a sample.
const SIDE: f64 = 0.2;
/// Multiples of these spread evenly over a square.
const STRIDES: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

/// The area of a mark's box, if a point lies in it.
fn area_around(imprint: &Imprint, mark: &Mark, point: DVec3) -> Option<f64> {
    let [corner, across, along, _] = mark.corners(imprint, 0.0);
    let sides = glam::Mat2::from_cols(across - corner, along - corner);
    let offset = (point - mark.origin).as_vec3();
    let place = sides.inverse() * (Vec2::new(offset.x, offset.z) - corner);
    ((place - 0.5).abs().max_element() <= 0.501).then(|| sides.determinant().abs().into())
}

/// `relief` holds the marks, and `tolerance` is in metres.
pub fn triangles_of_marks(relief: &Relief, tolerance: f64) -> f64 {
    let marks = Vec::from_iter(relief.marks_in(relief.bounds));
    let refiner = Refiner::new(relief, tolerance);
    let of_one_mark = |sample: usize| {
        let (imprint, mark) = *marks.get(sample * marks.len() / SAMPLES)?;
        let [corner, across, along, _] = mark.corners(imprint, 0.0);
        let place = (STRIDES * sample as f32 + 0.5).fract();
        let middle = corner + (across - corner) * place.x + (along - corner) * place.y;
        let on_plane = |at: Vec2| mark.origin + Vec3::new(at.x, mark.pose.slope.dot(at), at.y).as_dvec3();
        let side = SIDE * coarseness(imprint, mark);
        let corners = [(-1.0, -1.0), (-1.0, 2.0), (2.0, -1.0)];
        let triangle = corners.map(|at| on_plane(middle + Vec2::from(at) * side as f32 / 3.0));
        let density = (refiner.triangle(triangle, || true).triangles.len() as f64 - 1.0) / (side * side / 2.0);
        // Marks that overlap share the ground's triangles.
        let point = on_plane(middle);
        let here = relief.marks_in(Bounds::around([point]).grown(1e-6));
        let sharers = here.filter_map(|(imprint, mark)| area_around(imprint, mark, point)).count();
        Some(density.max(0.0) * area_around(imprint, mark, point)? / sharers.max(1) as f64)
    };
    let found: Vec<f64> = (0..SAMPLES).into_par_iter().filter_map(of_one_mark).collect();
    found.iter().sum::<f64>() * marks.len() as f64 / SAMPLES as f64
}
