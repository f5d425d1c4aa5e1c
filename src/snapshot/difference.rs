//! How much two pictures differ, allowing for the ways in which adapters disagree.

use image::RgbImage;

use crate::pictures::{MARKED, faded, pixels_differ};

/// This many pixels where an edge only shifted count as one.
const SHIFTED_TO_ONE: u32 = 5;

pub struct Difference {
    /// The new picture, faded, with the differing pixels marked.
    pub picture: RgbImage,
    pub pixels: u32,
    /// Those of `pixels` whose old and new colours are both close by in the other picture.
    shifted: u32,
}

impl Difference {
    /// The pictures have one size. A channel may be off by `slack`.
    pub fn between(old: &RgbImage, new: &RgbImage, slack: u8) -> Self {
        let (width, height) = new.dimensions();
        let block = |(x, y): (u32, u32)| {
            let around = |middle: u32, size: u32| middle.saturating_sub(1)..(middle + 2).min(size);
            around(x, width).flat_map(move |x| around(y, height).map(move |y| (x, y)))
        };
        let is_off = |pixel: (u32, u32)| pixels_differ(old[pixel], new[pixel], slack);
        let is_among = |one: &RgbImage, other: &RgbImage, pixel: (u32, u32)| {
            (0..3).all(|channel| {
                let value = one[pixel][channel];
                block(pixel).any(|near| other[near][channel] <= value.saturating_add(slack))
                    && block(pixel).any(|near| other[near][channel] >= value.saturating_sub(slack))
            })
        };
        let (mut pixels, mut shifted) = (0, 0);
        let picture = RgbImage::from_fn(width, height, |x, y| {
            // Adapters disagree about lone pixels along lines, and a real change is never that small.
            if is_off((x, y)) && block((x, y)).filter(|&near| is_off(near)).count() > 1 {
                pixels += 1;
                shifted += u32::from(is_among(old, new, (x, y)) && is_among(new, old, (x, y)));
                MARKED
            } else {
                faded(new[(x, y)])
            }
        });
        Self { picture, pixels, shifted }
    }

    /// The number that is held against the tolerance.
    pub fn score(&self) -> u32 {
        self.pixels - self.shifted + self.shifted.div_ceil(SHIFTED_TO_ONE)
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn pixels_and_score(old: impl Fn(u32, u32) -> u8, new: impl Fn(u32, u32) -> u8) -> (u32, u32) {
        let grey = |shade: &dyn Fn(u32, u32) -> u8| RgbImage::from_fn(20, 20, |x, y| Rgb([shade(x, y); 3]));
        let difference = Difference::between(&grey(&old), &grey(&new), 8);
        (difference.pixels, difference.score())
    }

    fn line(column: u32, shade: u8) -> impl Fn(u32, u32) -> u8 {
        move |x, _| if x == column { shade } else { 255 }
    }

    #[test]
    fn faint_changes_and_lone_pixels_do_not_count() {
        assert_eq!(pixels_and_score(line(5, 0), line(5, 8)), (0, 0));
        assert_eq!(pixels_and_score(|_, _| 255, |x, y| if x % 2 + y % 2 == 0 { 0 } else { 255 }), (0, 0));
    }

    #[test]
    fn a_line_that_shifts_by_one_pixel_counts_a_fifth() {
        assert_eq!(pixels_and_score(line(5, 0), line(6, 0)), (40, 8));
    }

    #[test]
    fn a_line_that_moves_further_changes_colour_comes_or_goes_counts_in_full() {
        assert_eq!(pixels_and_score(line(5, 0), line(7, 0)), (40, 40));
        for (old, new) in [(0, 9), (9, 0), (0, 255), (255, 0)] {
            assert_eq!(pixels_and_score(line(0, old), line(0, new)), (20, 20));
        }
    }
}
