//! The sky, the sun and the lines as Godot's resources.

use glam::{DAffine3, DVec3};

use super::tscn::{Properties, Tscn, color, number, numbers, text, transform, vector};
use crate::render::kernels::Sampling;
use crate::scene::{Color, Light, Scene, Shading, Source, Style};
use crate::world::Viewpoint;

const SHADOW_REACH: f64 = 80.0;

pub fn environment(file: &mut Tscn, light: &Light, background: Option<Color>) -> String {
    let shader = file.addon("sky.gdshader");
    let material = vec![
        ("shader", shader),
        ("shader_parameter/sun", vector(light.sun_color.linear().as_dvec3() * light.sun_strength)),
        ("shader_parameter/sky_light", vector(light.sky_color.linear().as_dvec3() * light.sky_strength)),
        ("shader_parameter/towards_sun", vector(light.towards_sun())),
        ("shader_parameter/background", color(background.unwrap_or(Color::BLACK), background.is_some().into())),
    ];
    let material = file.resource("ShaderMaterial", material);
    // The least size: its light has no detail.
    let sky = file.resource("Sky", vec![("sky_material", material), ("radiance_size", "0".to_owned())]);
    file.resource("Environment", vec![("background_mode", "2".to_owned()), ("sky", sky)])
}

pub fn sun(light: &Light) -> Properties {
    vec![
        (
            "transform",
            transform(DAffine3::from_quat(Viewpoint::facing(-light.towards_sun(), DVec3::Y).unwrap_or_default())),
        ),
        ("light_color", color(light.sun_color, 1.0)),
        ("light_energy", number(light.sun_strength)),
        ("light_specular", number((light.shading == Shading::Full).into())),
        ("shadow_enabled", light.shadows.to_string()),
        ("directional_shadow_max_distance", number(SHADOW_REACH)),
    ]
}

/// None for a style that draws nothing over the whole picture.
pub fn lines(file: &mut Tscn, style: Option<&Style>) -> Option<String> {
    let style = style.filter(|style| !style.edges.is_empty() || style.paper.is_some())?;
    let samplings: Vec<_> = style.edges.iter().map(Sampling::of).collect();
    let edges = style.edges.iter().zip(&samplings).flat_map(|(edge, sampling)| {
        let source = match edge.source {
            Source::Depth => 0.0,
            Source::Normal => 1.0,
            Source::Color => 2.0,
            Source::Mask => 3.0,
        };
        [source, sampling.combine.into(), edge.width.round().max(1.0), sampling.is_power.into()]
    });
    let (paper, (start, end)) = (style.paper.map_or(0.0, |_| style.paper_opacity), style.fade.unwrap_or_default());
    let properties = vec![
        // Over prints and ink, and under the game's own transparent things.
        ("render_priority", "-100".to_owned()),
        ("shader", file.addon("lines.gdshader")),
        ("shader_parameter/edge_count", samplings.len().to_string()),
        ("shader_parameter/edges", numbers("PackedVector4Array", edges)),
        (
            "shader_parameter/shaping",
            numbers("PackedVector2Array", samplings.iter().flat_map(|sampling| sampling.shaping.to_array())),
        ),
        (
            "shader_parameter/taps",
            numbers(
                "PackedVector3Array",
                samplings.iter().flat_map(|sampling| sampling.taps).flat_map(|tap| tap.to_array()),
            ),
        ),
        ("shader_parameter/color", color(style.color, 1.0)),
        ("shader_parameter/opacity", number(style.opacity)),
        ("shader_parameter/paper", color(style.paper.unwrap_or(Color::WHITE), paper)),
        ("shader_parameter/fade", numbers("Vector2", [start, end])),
        ("shader_parameter/grain", number(style.grain)),
        ("shader_parameter/soften", number(style.soften)),
        ("shader_parameter/angle_hue", style.angle_hue.to_string()),
    ];
    Some(file.resource("ShaderMaterial", properties))
}

/// Every style of the scene, for its nodes and for the game's.
pub fn styles(file: &mut Tscn, scene: &Scene) -> Option<(&'static str, String)> {
    let entry = |(name, style): (&String, &Style)| {
        let (start, end) = style.fade.unwrap_or_default();
        let mut fields = Vec::from_iter(lines(file, Some(style)).map(|lines| ("lines", lines)));
        if let Some(halo) = style.halo {
            let behind_opacity = halo.behind_color.map_or(0.0, |_| style.opacity);
            fields.extend([
                ("halo", numbers("Vector4", [halo.width, halo.glow, start, end])),
                ("color", color(halo.color, style.opacity)),
                ("behind_color", color(halo.behind_color.unwrap_or(halo.color), behind_opacity)),
            ]);
        }
        let fields = Vec::from_iter(fields.iter().map(|(key, value)| format!("{}: {value}", text(key))));
        format!("{}: {{{}}}", text(name), fields.join(", "))
    };
    let entries = Vec::from_iter(scene.styles.iter().map(entry));
    (!entries.is_empty()).then(|| ("styles", format!("Dictionary[String, Dictionary]({{{}}})", entries.join(", "))))
}
