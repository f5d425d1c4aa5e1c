//! A drawing's paths in the order in which they are painted, each cut to its clips and masks.

use std::collections::BTreeSet;

use glam::Vec3;
use usvg::Transform;

use super::census::refuse_tangles;
use super::strokes::{Stroke, strokes};
use crate::geometry::{Bounds, Outline, flatten};
use crate::import::{Result, refuse};
use crate::scene::limits;

pub struct Figure {
    pub strokes: Vec<Stroke>,
    /// What it fills or, with no fill, what its closed strokes enclose.
    pub area: Outline,
    pub fill: Option<Fill>,
    pub is_stroked: bool,
}

#[derive(Clone, Copy)]
pub struct Fill {
    /// sRGB from 0 to 1; the mean of a gradient.
    pub color: Vec3,
    pub opacity: f32,
}

/// Reads figures, and notes what it cannot.
#[derive(Default)]
pub struct FigureReader {
    segments: usize,
    groups: usize,
    pub left_out: BTreeSet<&'static str>,
}

/// What is left on after the areas are laid over each other in order, each turning what it covers on or off.
pub fn painted(layers: &[(&Outline, bool)]) -> Outline {
    // By halves, so that thousands of alternating layers do not each meet all that came before.
    fn halves(layers: &[(&Outline, bool)], wants_cover: bool) -> (Outline, Outline) {
        let cover = || Outline::union_of(layers.iter().map(|(area, _)| (*area).clone()));
        if layers.iter().all(|(_, is_on)| *is_on) {
            let cover = cover();
            return (cover.clone(), cover);
        }
        if layers.iter().all(|(_, is_on)| !is_on) {
            return (Outline::default(), cover());
        }
        let (below, above) = layers.split_at(layers.len() / 2);
        let (below, above) = (halves(below, wants_cover), halves(above, true));
        let on = Outline::union_of([below.0.without(&above.1), above.0]);
        (on, if wants_cover { Outline::union_of([below.1, above.1]) } else { Outline::default() })
    }
    halves(layers, false).0
}

pub fn rectangle(rect: usvg::NonZeroRect, transform: Transform) -> Outline {
    let corners = [
        (rect.left(), rect.top()),
        (rect.right(), rect.top()),
        (rect.right(), rect.bottom()),
        (rect.left(), rect.bottom()),
    ];
    let mut points = corners.map(|(x, y)| usvg::tiny_skia_path::Point::from_xy(x, y));
    transform.map_points(&mut points);
    let ring: Vec<[f64; 2]> = points.iter().map(|point| [point.x.into(), point.y.into()]).collect();
    if ring.as_flattened().iter().all(|value| value.is_finite()) { Outline::new(&[ring]) } else { Outline::default() }
}

impl FigureReader {
    pub fn read(&mut self, group: &usvg::Group, page_from_group: Transform) -> Result<Vec<Figure>> {
        // Clips that a style sheet applies to each other are shared until here.
        self.groups += 1;
        if self.groups > limits::SVG_EXPANDED {
            refuse!("its groups, clips and masks pass the limit of {}", limits::SVG_EXPANDED);
        }
        let mut found = Vec::new();
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) if inner.opacity().get() > 0.0 => {
                    found.extend(self.read(inner, page_from_group.pre_concat(inner.transform()))?);
                }
                usvg::Node::Path(path) if path.is_visible() => {
                    self.segments += path.data().len();
                    if self.segments > limits::OUTLINE_POINTS {
                        refuse!("it has more than the limit of {} path segments", limits::OUTLINE_POINTS);
                    }
                    found.extend(self.figure(path, page_from_group)?);
                }
                _ => {}
            }
        }
        self.left_out.extend((!group.filters().is_empty()).then_some("filters"));
        let mut windows = Vec::new();
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let shapes = self.read(clip.root(), page_from_group.pre_concat(clip.transform()))?;
            windows.push(Outline::union_of(shapes.into_iter().map(|figure| figure.area)));
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            windows.push(self.mask(mask, page_from_group)?);
        }
        for figure in &mut found {
            figure.area = windows.iter().fold(std::mem::take(&mut figure.area), |area, window| area.within(window));
            if let Some(fill) = &mut figure.fill {
                fill.opacity *= group.opacity().get();
            }
        }
        Ok(found)
    }

    /// Where a mask lets at least half through.
    fn mask(&mut self, mask: &usvg::Mask, page_from_group: Transform) -> Result<Outline> {
        let shapes = self.read(mask.root(), page_from_group)?;
        self.left_out.extend(shapes.iter().any(|figure| figure.is_stroked).then_some("strokes in masks"));
        let is_light = |fill: Fill| {
            mask.kind() == usvg::MaskType::Alpha || fill.color.dot(Vec3::new(0.2126, 0.7152, 0.0722)) >= 0.5
        };
        let layers = shapes
            .iter()
            .filter_map(|figure| Some((&figure.area, is_light(figure.fill.filter(|fill| fill.opacity >= 0.5)?))));
        Ok(painted(&layers.collect::<Vec<_>>()).within(&rectangle(mask.rect(), page_from_group)))
    }

    fn fill(&mut self, fill: &usvg::Fill) -> Fill {
        let rgb = |color: usvg::Color| Vec3::from([color.red, color.green, color.blue].map(f32::from)) / 255.0;
        let mean =
            |stops: &[usvg::Stop]| stops.iter().map(|stop| rgb(stop.color())).sum::<Vec3>() / stops.len().max(1) as f32;
        let color = match fill.paint() {
            usvg::Paint::Color(color) => rgb(*color),
            usvg::Paint::LinearGradient(gradient) => mean(gradient.stops()),
            usvg::Paint::RadialGradient(gradient) => mean(gradient.stops()),
            usvg::Paint::Pattern(_) => {
                self.left_out.insert("the detail of patterns");
                Vec3::splat(0.5)
            }
        };
        Fill { color, opacity: fill.opacity().get() }
    }

    fn figure(&mut self, path: &usvg::Path, page_from_path: Transform) -> Result<Option<Figure>> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let data = path.data().clone().transform(page_from_path).filter(|_| fill.is_some() || path.stroke().is_some());
        let Some(strokes) = data.as_ref().map(strokes) else { return Ok(None) };
        let size = Bounds::around(strokes.iter().flat_map(|stroke| &stroke.cubics).flat_map(|cubic| cubic.0)).size();
        let enclosing = strokes.iter().filter(|stroke| fill.is_some() || stroke.closed);
        let rings: Vec<_> = enclosing.map(|stroke| flatten(&stroke.cubics, size.max_element() / 3000.0)).collect();
        refuse_tangles(rings.iter())?;
        let area = match fill.map(usvg::Fill::rule) {
            None => Outline::union_of(rings.chunks(1).map(Outline::new)),
            Some(usvg::FillRule::NonZero) => Outline::new(&rings),
            Some(usvg::FillRule::EvenOdd) => Outline::even_odd(&rings),
        };
        let is_stroked = path.stroke().is_some_and(|stroke| stroke.opacity().get() > 0.0);
        Ok(Some(Figure { strokes, area, fill: fill.map(|fill| self.fill(fill)), is_stroked }))
    }
}
