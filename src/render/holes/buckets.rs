//! Boxes listed by the squares of ground that they lie over.

use glam::{DVec2, IVec2, Vec3Swizzles};
use rayon::prelude::*;

use crate::geometry::Bounds;

/// Squares grow until a box lies over no more than this many, on average.
const MOST_SQUARES: f64 = 32.0;
/// The boxes that a thread takes at a time.
const RUN: usize = 256;

/// Squares share buckets, so a list may hold boxes from far away too. `crowds.wgsl` finds them the same way.
pub struct Buckets {
    pub square: f64,
    pub mask: u32,
    pub stride: u32,
    /// Where each bucket's list starts, and then where the last ends.
    pub starts: Vec<u32>,
    /// Places among the boxes, in order within each list, each with what it touches of that square.
    pub listed: Vec<(u32, u32)>,
}

impl Buckets {
    /// A square's side is `share` of the usual box's. `touches` gives bits for the square with that centre and side,
    /// and 0 leaves it out.
    pub fn new(boxes: &[Bounds], share: f64, touches: impl Fn(usize, DVec2, f64) -> u32 + Sync) -> Self {
        let mut sides = Vec::from_iter(boxes.iter().map(|bounds| bounds.size().xz().max_element()));
        let mut square = (share * *sides.select_nth_unstable_by(boxes.len() / 2, f64::total_cmp).1).max(1e-4);
        let squares_under = |square: f64| sides.iter().map(|side| (side / square + 1.0).powi(2)).sum::<f64>();
        while squares_under(square) > MOST_SQUARES * boxes.len() as f64 + 4096.0 {
            square *= 1.5;
        }
        let count = (squares_under(square) as u32).next_power_of_two();
        let (mask, stride) = (count - 1, (f64::from(count) * 0.618_034) as u32 | 1);
        let pairs_of = |(run, boxes): (usize, &[Bounds])| {
            let mut pairs = Vec::new();
            for (index, bounds) in (run * RUN..).zip(boxes) {
                // The margin is for the GPU's rounding.
                let corners = [bounds.min.xz() / square - 0.01, bounds.max.xz() / square + 0.01];
                let [first, last] = corners.map(|corner| corner.floor().as_ivec2());
                for place in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
                    let touched = touches(index, (place.as_dvec2() + 0.5) * square, square);
                    if touched != 0 {
                        let bucket = (place.x as u32).wrapping_add((place.y as u32).wrapping_mul(stride)) & mask;
                        pairs.push((bucket, (index as u32, touched)));
                    }
                }
            }
            pairs
        };
        let pairs: Vec<_> = boxes.par_chunks(RUN).enumerate().map(pairs_of).collect();
        let (mut starts, mut listed) = (vec![0; count as usize + 1], vec![(0, 0); pairs.iter().map(Vec::len).sum()]);
        for &(bucket, _) in pairs.iter().flatten() {
            starts[bucket as usize] += 1;
        }
        for bucket in 1..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        for &(bucket, index) in pairs.iter().flatten().rev() {
            starts[bucket as usize] -= 1;
            listed[starts[bucket as usize] as usize] = index;
        }
        Self { square, mask, stride, starts, listed }
    }
}

/// For each box, whether it meets another. There must be some.
pub fn touching(boxes: &[Bounds]) -> Vec<bool> {
    let (buckets, mut touches) = (Buckets::new(boxes, 3.0, |_, _, _| 1), vec![false; boxes.len()]);
    for list in buckets.starts.windows(2).map(|ends| &buckets.listed[ends[0] as usize..ends[1] as usize]) {
        for (place, &(one, _)) in list.iter().enumerate().filter(|_| list.len() > 1) {
            let meets =
                |&(other, _): &(u32, u32)| other != one && boxes[one as usize].intersects(boxes[other as usize]);
            touches[one as usize] = touches[one as usize] || list[place..].iter().chain(&list[..place]).any(meets);
        }
    }
    touches
}
