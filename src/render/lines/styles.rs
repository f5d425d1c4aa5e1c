//! The scene's styles as tables that the shaders read, so that changing one compiles nothing.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::kernels::Sampling;
use super::node_table::NodeTable;
use crate::render::device::shader_struct;
use crate::render::frame::{Pass, Shot};
use crate::scene::{Color, Edge, Halo, Source, Style};

shader_struct! {
    #[derive(Default)]
    pub struct StyleData as "Style" {
        color: Vec3,
        opacity: f32,
        paper: Vec4,
        halo_color: Vec3,
        pub halo_width: f32,
        behind_color: Vec3,
        pub halo_glow: f32,
        edges: [u32; 4],
        fade: Vec2,
        angle_hue: u32,
        pub soften: f32,
        grain: f32,
        reach: i32,
        padding: [u32; 2],
    }
}

shader_struct! {
    pub struct EdgeData as "Edge" {
        combine: u32,
        first_tap: u32,
        tap_count: u32,
        spacing: i32,
        is_power: u32,
        padding: u32,
        shaping: Vec2,
    }
}

shader_struct! {
    pub struct TapData as "Tap" {
        offset: IVec2,
        gradient: Vec2,
        weight: f32,
        padding: f32,
    }
}

pub struct StyleTables {
    /// Nothing, the scene's styles in order, then any that is being tried out, and the selection's.
    pub styles: Vec<StyleData>,
    pub edges: Vec<EdgeData>,
    pub taps: Vec<TapData>,
    pub node_table: Arc<NodeTable>,
    pub scene_style: u32,
    /// For each source, whether a style in use has an edge on it.
    pub sources: [bool; 4],
    pub has_paper: bool,
    pub has_node_styles: bool,
}

fn selection_style() -> Style {
    let halo = Halo { width: 2.0, color: Color::hex(0xff9d2e), glow: 0.0, behind_color: Some(Color::hex(0xa8692a)) };
    Style { halo: Some(halo), ..Style::new() }
}

impl StyleTables {
    pub fn new(shot: &Shot, last_table: &mut Option<Arc<NodeTable>>) -> Self {
        let world = shot.world;
        let selection = selection_style();
        let styles: Vec<&Style> = world.scene.styles.values().chain(shot.tried_style).chain([&selection]).collect();
        let own = world.style_index(world.scene.style.as_deref());
        let tried = shot.tried_style.filter(|_| shot.tried_on.is_empty()).map(|_| world.scene.styles.len());
        let scene_style = tried.or(own).map_or(0, |index| index as u32 + 1);
        let node_table = NodeTable::of(shot, &styles, scene_style, last_table);
        let (edges, taps, sources, has_paper, has_node_styles) = Default::default();
        let mut tables = Self {
            styles: vec![StyleData::default()],
            node_table: node_table.clone(),
            scene_style,
            edges,
            taps,
            sources,
            has_paper,
            has_node_styles,
        };
        for style in styles.iter() {
            tables.add(style, shot);
        }

        let on_nodes = node_table.own_styles.iter().copied().filter(|_| shot.pass != Pass::Response);
        for used in on_nodes.chain([scene_style]) {
            let style = tables.styles[used as usize];
            for (is_used, range) in tables.sources.iter_mut().zip(style.edges) {
                *is_used |= range >> 16 > range & 0xffff;
            }
            tables.has_paper |= style.paper.w > 0.0;
            tables.has_node_styles |= used != scene_style;
            // The empty style holds the most that any other asks for.
            tables.styles[0].reach = tables.styles[0].reach.max(style.reach);
            tables.styles[0].soften = tables.styles[0].soften.max(style.soften);
        }
        tables
    }

    /// In pixels: how far from an edge any line may fall.
    pub fn reach(&self) -> f32 {
        let of_style = |style: &StyleData| (style.reach as f32 + style.soften).max(style.halo_width + style.halo_glow);
        self.styles.iter().map(of_style).fold(0.0, f32::max)
    }

    fn add(&mut self, style: &Style, shot: &Shot) {
        let (scale, mut reach) = (shot.scale as f32, 0);
        let edges = [Source::Depth, Source::Normal, Source::Color, Source::Mask].map(|source| {
            let first = self.edges.len() as u32;
            let wanted = style.edges.iter().take(if shot.pass == Pass::Response { 1 } else { usize::MAX });
            for edge in wanted.filter(|edge| edge.source == source) {
                reach = self.add_edge(edge, scale).max(reach);
            }
            first | (self.edges.len() as u32) << 16
        });
        let halo = style.halo.unwrap_or(Halo::new());
        self.styles.push(StyleData {
            color: style.color.linear(),
            opacity: style.opacity as f32,
            paper: style.paper.map_or(Vec4::ZERO, |paper| paper.linear().extend(1.0) * style.paper_opacity as f32),
            halo_color: halo.color.linear(),
            halo_width: halo.width as f32 * scale,
            behind_color: halo.behind_color.unwrap_or(halo.color).linear(),
            halo_glow: halo.glow as f32 * scale,
            fade: style.fade.map_or(Vec2::ZERO, |(start, end)| Vec2::new(start as f32, (end * 1.0001 + 1e-4) as f32)),
            edges,
            padding: [0; 2],
            angle_hue: style.angle_hue.into(),
            soften: style.soften as f32 * scale,
            grain: style.grain as f32,
            reach,
        });
    }

    /// Gives how far its taps reach, in pixels.
    fn add_edge(&mut self, edge: &Edge, scale: f32) -> i32 {
        let (Sampling { combine, taps, is_power, shaping }, first_tap) = (Sampling::of(edge), self.taps.len());
        for (index, tap) in (0..).zip(taps.map(|tap| tap.as_vec3())).filter(|(_, tap)| *tap != Vec3::ZERO) {
            self.taps.push(TapData {
                offset: IVec2::new(index % 5, index / 5) - 2,
                gradient: tap.truncate(),
                weight: tap.z,
                padding: 0.0,
            });
        }
        let spacing = (edge.width as f32 * scale).round().max(1.0) as i32;
        self.edges.push(EdgeData {
            padding: 0,
            combine,
            first_tap: first_tap as u32,
            tap_count: (self.taps.len() - first_tap) as u32,
            spacing,
            is_power: is_power.into(),
            shaping: shaping.as_vec2(),
        });
        spacing * self.taps[first_tap..].iter().map(|tap| tap.offset.abs().max_element()).max().unwrap_or(1)
    }
}
