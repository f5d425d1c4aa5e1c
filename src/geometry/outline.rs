use glam::{DVec2, Vec2};
use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::float::{simplify::SimplifyShape, single::SingleFloatOverlay};

use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use super::Cubic;

/// Walls that meet at less than this angle are shaded as one curved surface.
const SMOOTH_COSINE: f64 = 0.8;

/// A closed loop of points.
pub type Ring = Vec<[f64; 2]>;

/// A flat region. Each part is a counter-clockwise ring followed by the clockwise rings of its islands, and no two
/// rings cross.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub parts: Vec<Vec<Ring>>,
}

pub fn signed_area(ring: &Ring) -> f64 {
    edges(ring).map(|(from, to)| from.perp_dot(to)).sum::<f64>() / 2.0
}

pub fn ring(points: &[DVec2]) -> Ring {
    points.iter().map(|&point| point.into()).collect()
}

fn edges(ring: &Ring) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..ring.len()).map(|i| (ring[i].into(), ring[(i + 1) % ring.len()].into()))
}

/// The points of a chain of cubics in the XZ plane, no further than `tolerance` from it.
pub fn flatten(cubics: &[Cubic], tolerance: f64) -> Ring {
    let mut ring: Ring = cubics.first().map(|first| [first.0[0].x, first.0[0].z]).into_iter().collect();
    for cubic in cubics {
        let [from, ctrl1, ctrl2, to] = cubic.0.map(|point| lyon_geom::point(point.x, point.z));
        let tolerance = tolerance.max(cubic.hull_length() * 1e-5).max(1e-7);
        ring.extend(
            lyon_geom::CubicBezierSegment { from, ctrl1, ctrl2, to }.flattened(tolerance).map(|point| point.to_array()),
        );
    }
    ring
}

impl Outline {
    /// What the rings enclose by the non-zero rule. They may cross, and wind either way.
    pub fn new(rings: &[Ring]) -> Self {
        Self { parts: rings.simplify_shape(FillRule::NonZero) }
    }

    pub fn even_odd(rings: &[Ring]) -> Self {
        Self { parts: rings.simplify_shape(FillRule::EvenOdd) }
    }

    pub fn union_of(outlines: impl IntoIterator<Item = Self>) -> Self {
        Self::new(&outlines.into_iter().flat_map(|outline| outline.parts).flatten().collect::<Vec<_>>())
    }

    pub fn without(&self, other: &Self) -> Self {
        if self.parts.is_empty() || other.parts.is_empty() {
            return self.clone();
        }
        Self { parts: self.parts.overlay(&other.parts, OverlayRule::Difference, FillRule::NonZero) }
    }

    pub fn within(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    /// With every gap and island that a disc of `radius` does not fit into filled in.
    pub fn closed(&self, radius: f64) -> Self {
        let offset = |outline: &Self, by: f64| Self {
            parts: outline.parts.outline(&OutlineStyle::new(by).line_join(LineJoin::Round(0.2))),
        };
        Self::union_of([offset(&offset(self, radius), -radius), self.clone()])
    }

    /// Every point moved by `transform`, which may mirror.
    pub fn transformed(&self, transform: glam::DMat2) -> Self {
        let moved = |ring: &Ring| ring.iter().map(|&point| (transform * DVec2::from(point)).into()).collect();
        Self::new(&self.rings().map(moved).collect::<Vec<Ring>>())
    }

    pub fn rings(&self) -> impl Iterator<Item = &Ring> {
        self.parts.iter().flatten()
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.rings().flat_map(edges)
    }

    /// For each edge, the outward normals of a wall on it at its two ends.
    pub fn wall_normals(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings().flat_map(|ring| {
            let point = |i: usize| DVec2::from(ring[i % ring.len()]);
            let outward = move |i: usize| -(point(i + 1) - point(i)).perp().normalize_or(DVec2::X);
            (0..ring.len()).map(move |i| {
                let own = outward(i);
                [outward(i + ring.len() - 1), outward(i + 1)]
                    .map(|next| if own.dot(next) > SMOOTH_COSINE { (own + next).normalize() } else { own })
            })
        })
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let spans = |(from, to): &(DVec2, DVec2)| (from.y > point.y) != (to.y > point.y);
        let crossings = self
            .edges()
            .filter(spans)
            .filter(|(from, to)| ((*to - *from).perp_dot(point - *from) > 0.0) == (to.y > from.y));
        crossings.count() % 2 == 1
    }

    pub fn area(&self) -> f64 {
        self.rings().map(signed_area).sum()
    }

    /// The least and the greatest corner.
    pub fn extent(&self) -> (DVec2, DVec2) {
        self.edges()
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), (point, _)| (min.min(point), max.max(point)))
    }

    /// Scaled evenly to `length` along its second axis, with its bounding box centred.
    pub fn fitted(mut self, length: f64) -> Self {
        let (min, max) = self.extent();
        for point in self.parts.iter_mut().flatten().flatten() {
            *point = ((DVec2::from(*point) - min.midpoint(max)) * (length / (max.y - min.y))).into();
        }
        self
    }

    /// With as few points as keep every ring within `tolerance` of where it was.
    pub fn simplified(&self, tolerance: f64) -> Self {
        Self::new(&self.rings().map(|ring| simplify(ring, tolerance)).filter(|ring| ring.len() > 2).collect::<Vec<_>>())
    }

    /// Points and counter-clockwise triangles that fill the region.
    pub fn tessellate(&self) -> (Vec<Vec2>, Vec<[u32; 3]>) {
        let (points, triangles) = super::triangulate::fill(self.parts.as_slice());
        (points.iter().map(|p| p.as_vec2()).collect(), triangles)
    }
}

/// Ramer-Douglas-Peucker.
fn simplify(ring: &Ring, tolerance: f64) -> Ring {
    let point = |i: usize| DVec2::from(ring[i % ring.len()]).extend(0.0);
    let mut kept: Vec<bool> = (0..ring.len()).map(|i| i == 0).collect();
    let mut spans = vec![(0, ring.len())];
    while let Some((first, last)) = spans.pop() {
        let error = |i| point(i).distance(super::cast::nearest_on_segment(point(i), point(first), point(last)));
        if let Some(worst) = (first + 1..last).max_by(|&a, &b| error(a).total_cmp(&error(b)))
            && error(worst) > tolerance
        {
            kept[worst] = true;
            spans.extend([(first, worst), (worst, last)]);
        }
    }
    ring.iter().zip(kept).filter_map(|(&point, kept)| kept.then_some(point)).collect()
}
