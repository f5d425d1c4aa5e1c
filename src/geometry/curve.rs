use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Cubic, Segment};

/// Segments end to end, sampled by distance. It has at least one.
#[derive(Clone, Debug)]
pub struct Curve {
    segments: Vec<Arc<Segment>>,
    /// The distance to each segment's start, then the whole length.
    starts: Vec<f64>,
}

#[inline]
fn sample_of(cubic: &Cubic, t: f64) -> (DVec3, Option<DVec2>) {
    let velocity = cubic.velocity(t);
    let level = velocity.xz().length_squared();
    let has_heading = level > 1e-14 + 1e-12 * velocity.y * velocity.y;
    (cubic.point(t), has_heading.then(|| velocity.xz() / level.sqrt()))
}

impl Curve {
    pub fn new(segments: Vec<Arc<Segment>>) -> Option<Self> {
        let ends = segments.iter().scan(0.0, |sum, segment| {
            *sum += segment.length();
            Some(*sum)
        });
        let starts = std::iter::once(0.0).chain(ends).collect();
        (!segments.is_empty()).then_some(Self { segments, starts })
    }

    pub fn from_cubics(cubics: impl IntoIterator<Item = Cubic>) -> Option<Self> {
        Self::new(cubics.into_iter().map(|cubic| Arc::new(Segment::new(cubic))).collect())
    }

    pub fn segments(&self) -> &[Arc<Segment>] {
        &self.segments
    }

    pub fn length(&self) -> f64 {
        self.starts[self.segments.len()]
    }

    pub fn start_of(&self, segment: usize) -> f64 {
        self.starts[segment]
    }

    pub fn segment_at(&self, distance: f64) -> usize {
        self.starts.partition_point(|&start| start <= distance).clamp(1, self.segments.len()) - 1
    }

    pub fn point(&self, distance: f64) -> DVec3 {
        self.sample(distance).0
    }

    /// The point at `distance` and, unless the tangent vanishes or is vertical there, its heading seen from above.
    pub fn sample(&self, distance: f64) -> (DVec3, Option<DVec2>) {
        let place = self.segment_at(distance);
        sample_of(&self.segments[place].cubic, self.segments[place].t_at(distance - self.starts[place]))
    }

    /// The same for rising distances. Each step has its own loop, so that the processor can work on several at once.
    pub fn samples(&self, distances: &[f64]) -> Vec<(DVec3, Option<DVec2>)> {
        let (mut ts, mut rest) = (Vec::with_capacity(distances.len()), distances);
        while let Some(&first) = rest.first() {
            let place = self.segment_at(first);
            let (segment, is_last) = (&*self.segments[place], place + 1 == self.segments.len());
            let count = rest.iter().take_while(|&&distance| is_last || distance < self.starts[place + 1]).count();
            let here;
            (here, rest) = rest.split_at(count.max(1));
            segment.fetch();
            ts.extend(here.iter().map(|distance| (&segment.cubic, segment.t_at(distance - self.starts[place]))));
        }
        ts.into_iter().map(|(cubic, t)| sample_of(cubic, t)).collect()
    }

    /// The heading of the nearest stretch that has one; of two equally near, the one ahead.
    pub fn nearest_heading(&self, distance: f64) -> Option<DVec2> {
        let at = |distance: f64| self.sample(distance).1;
        let within = |reach: f64| at(distance + reach).or_else(|| at(distance - reach));
        // The ends can lack a heading too, so the search stays just inside them.
        let limit = (self.length() - distance).max(distance) - 1e-6;
        let (mut short, mut long) = (0.0, 1e-6);
        let mut heading = loop {
            match within(long) {
                Some(heading) => break heading,
                None if long >= limit => return None,
                None => (short, long) = (long, (long * 1.25).min(limit)),
            }
        };
        while long - short > 1e-5 {
            let middle = (short + long) / 2.0;
            match within(middle) {
                Some(nearer) => (heading, long) = (nearer, middle),
                None => short = middle,
            }
        }
        Some(heading)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polyline(points: &[DVec3]) -> Curve {
        Curve::from_cubics(points.windows(2).map(|ends| Cubic([ends[0], ends[0], ends[1], ends[1]]))).unwrap()
    }

    #[test]
    fn samples_do_not_drift_over_seventy_kilometres() {
        let direction = DVec3::new(0.6, 0.0, 0.8);
        let curve = polyline(&(0..=7000).map(|i| direction * (f64::from(i) * 10.0)).collect::<Vec<_>>());
        for distance in [0.7, 35_003.3, 69_999.3] {
            assert!(curve.point(distance).distance(direction * distance) < 2e-5);
        }
    }

    #[test]
    fn a_vertical_stretch_borrows_the_nearest_heading() {
        let curve = polyline(&[DVec3::ZERO, DVec3::X, DVec3::new(1.0, 4.0, 0.0), DVec3::new(1.0, 4.0, 1.0)]);
        assert_eq!(curve.sample(2.0).1, None);
        assert!(curve.nearest_heading(2.9).unwrap().abs_diff_eq(DVec2::X, 1e-6));
        assert!(curve.nearest_heading(3.1).unwrap().abs_diff_eq(DVec2::Y, 1e-6));
        assert_eq!(polyline(&[DVec3::ZERO, DVec3::Y]).nearest_heading(0.5), None);
    }
}
