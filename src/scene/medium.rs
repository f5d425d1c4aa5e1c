//! What soft prints are pressed into, and what stains them.

use super::Color;
use super::record::record;

pub const BUILT_IN_MEDIA: [&str; 4] = ["snow", "sand", "mud", "stain"];
/// As the medium of prints: that of the ground under each. A scene's own medium of this name comes first.
pub const FROM_GROUND: &str = "ground";
/// As the medium of a surface: none, whatever its object has. Likewise.
pub const NO_MEDIUM: &str = "none";
/// What feet leave of the medium that they carry.
pub const STAIN: &str = "stain";
/// The steps, or the metres of a wheel, over which they lose it unless told otherwise.
pub const CARRY: f64 = 6.0;

record! {
    /// The defaults are snow's.
    #[derive(Copy)]
    Medium {}
    optional {
        /// Multiplies a print's depth.
        sink: f64 = 0.9,
        /// In metres: how wide a wall is, how far an edge strays, and how wide the rim is.
        wall: f64 = 0.014,
        noise: f64 = 0.0036,
        rim_width: f64 = 0.05,
        /// As shares of the depth: the rim's height, the tread's, and the depth of the ramp into the heel.
        rim: f64 = 0.2,
        tread: f64 = 0.17,
        scuff: f64 = 0.4,
        /// How much of the rim breaks up into lumps and loose crumbs.
        crumbs: f64 = 0.8,
        /// Multiplies the ground's colour where it is pressed.
        shade: Color = Color::hex(0xe2eaf6),
        /// How wet it looks there.
        gloss: f64 = 0.0,
        /// How much light comes through the walls into the shade.
        glow: f64 = 1.0,
        /// For prints with no tint of their own.
        tint: Option<Tint> = None,
        /// What feet and wheels carry out of it, onto ground that has no medium.
        carried: Color = Color::hex(0xdfe8f2),
    }
}

record! {
    #[derive(Copy)]
    Tint {
        color: Color,
    }
    optional {
        /// Its share at the start and at the end.
        fade: (f64, f64) = (1.0, 1.0),
    }
}

impl Medium {
    pub fn built_in(name: &str) -> Option<Self> {
        let (snow, opaque) = (Self::new(), Self { glow: 0.0, ..Self::new() });
        Some(match name {
            "snow" => snow,
            "sand" => Self {
                sink: 0.55,
                wall: 0.036,
                noise: 0.004,
                rim_width: 0.07,
                rim: 0.3,
                tread: 0.11,
                scuff: 0.3,
                crumbs: 0.12,
                shade: Color::hex(0xe6ddd2),
                carried: Color::hex(0xc9b283),
                ..opaque
            },
            "mud" => Self {
                sink: 0.62,
                wall: 0.008,
                noise: 0.0028,
                rim_width: 0.048,
                rim: 0.46,
                tread: 0.27,
                scuff: 0.1,
                crumbs: 0.35,
                shade: Color::hex(0xc6beb8),
                gloss: 0.85,
                carried: Color::hex(0x472c15),
                ..opaque
            },
            "stain" => Self {
                sink: 0.0,
                wall: 0.003,
                noise: 0.0022,
                rim_width: 0.025,
                scuff: 0.0,
                crumbs: 0.6,
                shade: Color::WHITE,
                gloss: 0.3,
                carried: Color::hex(0x2b2019),
                tint: Some(Tint { fade: (0.75, 0.75), ..Tint::new(Color::hex(0x2b2019)) }),
                ..opaque
            },
            _ => return None,
        })
    }
}

impl super::Scene {
    /// The scene's own medium of that name, or else the built-in one.
    pub fn medium(&self, name: &str) -> Option<Medium> {
        self.media.get(name).copied().or_else(|| Medium::built_in(name))
    }

    /// Whether prints with that medium take the ground's.
    pub fn follows_ground(&self, medium: &str) -> bool {
        medium == FROM_GROUND && !self.media.contains_key(medium)
    }

    pub fn medium_names(&self) -> impl Iterator<Item = &str> {
        let built_in = BUILT_IN_MEDIA.into_iter().filter(|name| !self.media.contains_key(*name));
        built_in.chain(self.media.keys().map(String::as_str))
    }
}
