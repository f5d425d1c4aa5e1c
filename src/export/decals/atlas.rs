//! The baked pictures, packed into pages.

use std::cmp::Reverse;

use glam::{DVec2, UVec2};
use image::{ImageBuffer, Luma, RgbImage, RgbaImage};
use rayon::prelude::*;

use super::bake::{Texel, bake};
use super::picture::{Picture, Subject};
use super::plan::Plan;
use super::spots::Strips;
use crate::Error;
use crate::progress::Progress;

/// WebGL 2 promises textures of this side.
const LONGEST_SIDE: u32 = 2048;

pub struct Page {
    pub size: UVec2,
    texels: Vec<Texel>,
}

pub struct Atlas {
    pub pages: Vec<Page>,
    /// For each picture: its page, and its room's corner there.
    places: Vec<(usize, UVec2)>,
}

/// In rows, from the tallest picture down. It gives each page's size, and each picture's place.
///
/// Tiles come after cells, so that drawing page by page lays them on top.
fn pack(pictures: &[Picture]) -> (Vec<UVec2>, Vec<(usize, UVec2)>) {
    let rooms = Vec::from_iter(pictures.iter().map(Picture::room));
    let area: f64 = rooms.iter().map(|room| f64::from(room.element_product())).sum();
    let widest = rooms.iter().map(|room| room.x).fold(area.sqrt() as u32, u32::max);
    let width = widest.next_power_of_two().min(LONGEST_SIDE);
    let mut order = Vec::from_iter(0..rooms.len());
    order
        .sort_by_key(|&picture| (matches!(pictures[picture].subject, Subject::Tile { .. }), Reverse(rooms[picture].y)));
    let (mut heights, mut places) = (Vec::<u32>::new(), vec![(0, UVec2::ZERO); rooms.len()]);
    let mut next = UVec2::new(width, 0);
    for picture in order {
        let room = rooms[picture];
        if next.x + room.x > width || heights.last().is_some_and(|&height| next.y + room.y > height) {
            match heights.last_mut().filter(|height| **height + room.y <= LONGEST_SIDE) {
                Some(height) => (next, *height) = (UVec2::new(0, *height), *height + room.y),
                None => {
                    heights.push(room.y);
                    next = UVec2::ZERO;
                }
            }
        }
        places[picture] = (heights.len() - 1, next);
        next.x += room.x;
    }
    (heights.into_iter().map(|height| UVec2::new(width, height.next_power_of_two())).collect(), places)
}

impl Atlas {
    pub fn bake(plan: &Plan, progress: &Progress) -> Result<Self, Error> {
        let (sizes, places) = pack(&plan.pictures);
        let (strips, mut pages) = (Strips::of(plan), Vec::new());
        for (number, &size) in sizes.iter().enumerate() {
            let share = 0.4 + 0.5 * number as f64 / sizes.len() as f64;
            let own = plan.pictures.par_iter().zip(&places).filter(|(_, (page, _))| *page == number);
            let baked = own.map(|(picture, (_, corner))| {
                progress.reach(share).map(|()| (*corner, picture.room(), bake(picture, plan, &strips)))
            });
            pages.push(Page::of(size, &baked.collect::<Result<Vec<_>, Error>>()?));
        }
        Ok(Self { pages, places })
    }

    /// The page that a picture is on, and two points of that picture in the page's texels.
    pub fn locate(&self, plan: &Plan, picture: usize, points: [DVec2; 2]) -> (usize, [DVec2; 2]) {
        let (page, corner) = self.places[picture];
        (page, points.map(|point| corner.as_dvec2() + plan.pictures[picture].texels_to(point)))
    }

    /// In metres: no texel is further from the uncut ground.
    pub fn height_range(&self) -> f32 {
        self.pages.iter().flat_map(|page| &page.texels).map(|texel| texel.height.abs()).fold(0.001, f32::max)
    }
}

impl Page {
    /// Each picture comes with its corner and its size.
    fn of(size: UVec2, pictures: &[(UVec2, UVec2, Vec<Texel>)]) -> Self {
        // Black would darken the smallest mip maps.
        let Texel { color: [red, green, blue, _], surface, .. } = pictures[0].2[0];
        let blank = Texel { color: [red, green, blue, 0], normal: [128, 128, 255], surface, height: 0.0 };
        let mut texels = vec![blank; size.element_product() as usize];
        for (corner, room, own) in pictures {
            for (y, row) in (corner.y..).zip(own.chunks(room.x as usize)) {
                texels[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        Self { size, texels }
    }

    fn picture<P: image::Pixel>(&self, pixel: impl Fn(&Texel) -> P) -> ImageBuffer<P, Vec<P::Subpixel>> {
        ImageBuffer::from_fn(self.size.x, self.size.y, |x, y| pixel(&self.texels[(y * self.size.x + x) as usize]))
    }

    pub fn color(&self) -> RgbaImage {
        self.picture(|texel| texel.color.into())
    }

    pub fn normal(&self, flip_green: bool) -> RgbImage {
        self.picture(|&Texel { normal: [x, y, z], .. }| [x, if flip_green { 255 - y } else { y }, z].into())
    }

    pub fn surface(&self) -> RgbImage {
        self.picture(|texel| texel.surface.into())
    }

    /// Mid-grey is the uncut ground, and black is `range` metres below it.
    pub fn height(&self, range: f32) -> ImageBuffer<Luma<u16>, Vec<u16>> {
        self.picture(|texel| Luma([(32_768.0 + 32_767.0 * texel.height / range).round() as u16]))
    }
}
