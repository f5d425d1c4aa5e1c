//! What all the marks of one foot or wheel in one medium have in common.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::cutter::{Cutter, Form};
use super::field::Field;
use crate::gpu_layout::shader_struct;
use crate::scene::{Color, Medium, PrefabShape, TREADS, Tint, Track};

pub const FOOT: u32 = 0;
pub const STAMP: u32 = 1;
/// A groove's kind is this plus its tread's place in [`TREADS`].
pub const GROOVE: u32 = 2;

shader_struct! {
    /// A medium's numbers, and the sole's.
    #[derive(Default, PartialEq)]
    pub struct Recipe as "Recipe" {
        pub shade: Vec3,
        pub gloss: f32,
        pub tint: Vec3,
        pub glow: f32,
        /// The sole's box, in the prefab's metres. A groove has only its half width.
        pub centre: Vec2,
        pub half: Vec2,
        pub field_origin: Vec2,
        pub field_step: Vec2,
        pub field_size: UVec2,
        pub kind: u32,
        pub wall: f32,
        pub noise: f32,
        pub rim_width: f32,
        pub rim: f32,
        pub tread: f32,
        pub scuff: f32,
        pub crumbs: f32,
        /// How far outside its outline a mark's edge lies.
        pub spread: f32,
        /// 1 for sheer walls round a flat floor.
        pub is_sheer: u32,
    }
}

pub struct Imprint {
    pub recipe: Recipe,
    pub field: Option<Arc<Field>>,
    /// In metres, before a print's own scale.
    pub depth: f32,
    pub reach: f32,
    /// The tint's share at the start and at the end.
    pub fade: (f64, f64),
    /// False for the stain that tints a hard print.
    pub is_soft: bool,
    /// Equal for imprints that give the same relief.
    pub key: u64,
}

/// How old and how stained one print is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wear {
    pub age: f32,
    pub tint: f32,
}

impl Wear {
    /// At `share` of the way from the start to the end.
    pub fn at(share: f64, (age, age_end): (f64, Option<f64>), fade: (f64, f64)) -> Self {
        let between = |(first, last): (f64, f64)| (first + (last - first) * share) as f32;
        Self { age: between((age, age_end.unwrap_or(age))), tint: between(fade) }
    }
}

impl Imprint {
    fn new(medium: Medium, tint: Option<Tint>, sole: Recipe, depth: f64) -> Self {
        let tint = tint.or(medium.tint);
        let recipe = Recipe {
            shade: medium.shade.linear(),
            gloss: medium.gloss as f32,
            tint: tint.map_or(Vec3::ZERO, |tint| tint.color.linear()),
            glow: medium.glow as f32,
            wall: medium.wall.max(0.001) as f32,
            noise: medium.noise as f32,
            rim_width: medium.rim_width as f32,
            rim: medium.rim as f32,
            tread: medium.tread as f32,
            scuff: medium.scuff as f32,
            crumbs: medium.crumbs as f32,
            ..sole
        };
        let (depth, fade) = ((depth * medium.sink) as f32, tint.map_or((0.0, 0.0), |tint| tint.fade));
        Self { recipe, field: None, depth, reach: 0.0, fade, is_soft: true, key: 0 }
    }

    fn shared(self, prefab: Option<&Cutter>) -> Arc<Self> {
        let mut hasher = DefaultHasher::new();
        let numbers = [self.depth.into(), self.reach.into(), self.fade.0, self.fade.1].map(f64::to_bits);
        (bytemuck::bytes_of(&self.recipe), numbers, prefab.map(|cutter| cutter.revision)).hash(&mut hasher);
        Arc::new(Self { key: hasher.finish(), ..self })
    }

    /// `None` for a hard print with no tint. A mesh prefab is always that.
    pub fn of_foot(cutter: &Cutter, medium: Option<Medium>, tint: Option<Tint>) -> Option<Arc<Self>> {
        let is_stamp = matches!(cutter.form, Form::Stamp(_));
        let is_soft = is_stamp || medium.is_some();
        let field = (is_soft || tint.is_some()).then(|| cutter.field())??;
        let bare = Medium { shade: Color::hex(0xe0e0e0), glow: 0.0, sink: 1.0, ..Medium::new() };
        let film = Medium { sink: 0.0, wall: 0.002, noise: 0.0, scuff: 0.0, crumbs: 0.0, shade: Color::WHITE, ..bare };
        let sole = Recipe {
            kind: if is_stamp { STAMP } else { FOOT },
            centre: cutter.bounds.centre().xz().as_vec2(),
            half: cutter.bounds.size().xz().as_vec2() / 2.0,
            field_origin: field.origin,
            field_step: field.step,
            field_size: field.size,
            spread: if is_soft { 0.0 } else { 0.004 },
            ..Recipe::default()
        };
        let plain = Self::new(medium.unwrap_or(if is_soft { bare } else { film }), tint, sole, cutter.prefab.depth);
        let recipe = match cutter.prefab.shape {
            PrefabShape::Stamp { rim, .. } => Recipe { rim: (rim / cutter.prefab.depth) as f32, ..plain.recipe },
            _ => plain.recipe,
        };
        // Even a prefab with no height reaches the ground that it stands on.
        let reach = cutter.prefab.height.max(0.005) as f32;
        Some(Self { recipe, field: Some(field.clone()), reach, is_soft, ..plain }.shared(Some(cutter)))
    }

    /// A hard print as a relief, for where the ground cannot be cut. `None` for a mesh prefab.
    pub fn sheer(cutter: &Cutter, tint: Option<Tint>) -> Option<Arc<Self>> {
        let medium = Medium {
            sink: 1.0,
            wall: 0.001,
            noise: 0.0,
            rim_width: 0.001,
            rim: 0.0,
            tread: 0.0,
            scuff: 0.0,
            crumbs: 0.0,
            shade: Color::hex(0xc2c2c2),
            glow: 0.0,
            ..Medium::new()
        };
        let soft = Arc::into_inner(Self::of_foot(cutter, Some(medium), tint)?)?;
        Some(Self { recipe: Recipe { is_sheer: 1, ..soft.recipe }, ..soft }.shared(Some(cutter)))
    }

    pub fn of_track(track: &Track, medium: Medium, tint: Option<Tint>) -> Arc<Self> {
        let tread = TREADS.iter().position(|tread| *tread == track.tread).unwrap_or(0) as u32;
        let sole = Recipe { kind: GROOVE + tread, half: Vec2::splat(track.width as f32 / 2.0), ..Recipe::default() };
        Self { reach: 0.1 + 0.25 * track.width as f32, ..Self::new(medium, tint, sole, track.depth) }.shared(None)
    }
}
