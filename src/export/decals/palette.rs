//! A few looks of ground that stand for all, so that prints can share their cells.

use super::drape::Look;

const MOST_LOOKS: usize = 48;
/// Between the square roots of colours, which are about as far apart as they seem.
const CLOSE: f32 = 0.025;

/// Looks that stand for those that are given, and for each of those its place among them.
pub fn palette(looks: &[Look]) -> (Vec<Look>, Vec<usize>) {
    let seen = Vec::from_iter(looks.iter().map(|look| look.map(f32::sqrt) * Look::ONE.with_w(0.3)));
    let places = (0..).find_map(|round| grouped(&seen, CLOSE * 1.3_f32.powi(round))).unwrap_or_default();
    let mut sums = vec![(glam::DVec4::ZERO, 0.0); places.iter().max().map_or(0, |last| last + 1)];
    for (look, &place) in looks.iter().zip(&places) {
        sums[place] = (sums[place].0 + look.as_dvec4(), sums[place].1 + 1.0);
    }
    (sums.into_iter().map(|(sum, count)| (sum / count).as_vec4()).collect(), places)
}

/// None if that takes too many.
fn grouped(looks: &[Look], close: f32) -> Option<Vec<usize>> {
    let mut firsts = Vec::<Look>::new();
    let mut last = 0;
    let place_of = |look: &Look| {
        let is_close = |first: &Look| (first - look).abs().max_element() < close;
        // Keeping to the last one spares a groove bands of two looks.
        if !firsts.get(last).is_some_and(is_close) {
            last = firsts.iter().position(is_close).unwrap_or(firsts.len());
        }
        if last == firsts.len() {
            firsts.push(*look);
        }
        (firsts.len() <= MOST_LOOKS).then_some(last)
    };
    looks.iter().map(place_of).collect()
}
