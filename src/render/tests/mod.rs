//! Pictures from a real adapter. With none, these fail.

mod edits;
mod holes;
mod lines;
mod materials;
mod portals;
mod reliefs;
mod shaders;

use glam::{DVec3, UVec2, Vec3};
use image::Rgb32FImage;

use super::{Canvas, Pass, Shot};
use crate::testing::with_renderer;
use crate::world::World;

const SIZE: UVec2 = UVec2::splat(200);
/// Two metres across, so a pixel is a centimetre.
const ABOVE: &str = r#"(name: "eye", position: (0, 5, 0), kind: Camera(look_at: (0, 0, 0), ortho: 2))"#;

fn shot(world: &World, pass: Pass) -> Shot<'_> {
    Shot { pass, ..Shot::new(world, world.find_rig(None).unwrap().viewpoint(0.0), SIZE) }
}

struct Picture(Rgb32FImage);

impl Picture {
    fn of(world: &World, pass: Pass) -> Self {
        Self::taken(&shot(world, pass))
    }

    /// With one sample to a pixel.
    fn taken(shot: &Shot) -> Self {
        with_renderer(|renderer| {
            let mut canvas = Canvas::default();
            renderer.draw(&mut canvas, shot, 0);
            Self(canvas.read_values(&renderer.gpu).unwrap())
        })
    }

    /// Clamped at the border.
    fn at(&self, x: i32, y: i32) -> Vec3 {
        let clamped = |value: i32, size: u32| value.clamp(0, size as i32 - 1) as u32;
        self.0[(clamped(x, self.0.width()), clamped(y, self.0.height()))].0.into()
    }

    /// Over a place on the ground, in a picture from [`ABOVE`].
    fn over(&self, place: DVec3) -> Vec3 {
        self.at((place.x * 100.0 + 100.0) as i32, (place.z * 100.0 + 100.0) as i32)
    }

    fn pixels(&self) -> impl Iterator<Item = (i32, i32, Vec3)> {
        self.0.enumerate_pixels().map(|(x, y, pixel)| (x as i32, y as i32, pixel.0.into()))
    }

    fn count(&self, color: Vec3) -> usize {
        self.pixels().filter(|(.., pixel)| pixel.distance(color) < 0.02).count()
    }

    fn sum(&self) -> f32 {
        self.pixels().map(|(.., pixel)| pixel.x).sum()
    }
}
