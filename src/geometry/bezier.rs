use glam::{DAffine3, DVec3};

/// A cubic Bezier, by its four control points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cubic(pub [DVec3; 4]);

impl Cubic {
    #[inline]
    pub fn point(&self, t: f64) -> DVec3 {
        let ([a, b, c, d], u) = (self.0, 1.0 - t);
        a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
    }

    #[inline]
    pub fn velocity(&self, t: f64) -> DVec3 {
        let ([a, b, c, d], u) = (self.0, 1.0 - t);
        (b - a) * (3.0 * u * u) + (c - b) * (6.0 * u * t) + (d - c) * (3.0 * t * t)
    }

    /// The two cubics that together trace this one, meeting at `t`.
    pub fn split(&self, t: f64) -> (Self, Self) {
        let [a, b, c, d] = self.0;
        let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
        let (abc, bcd) = (ab.lerp(bc, t), bc.lerp(cd, t));
        let middle = abc.lerp(bcd, t);
        (Self([a, ab, abc, middle]), Self([middle, bcd, cd, d]))
    }

    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self(self.0.map(|point| transform.transform_point3(point)))
    }

    /// The length of the control polygon, which the curve's own never exceeds.
    pub fn hull_length(&self) -> f64 {
        self.0.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// `steps + 1` points at even values of `t`.
    pub fn polyline(self, steps: usize) -> impl Iterator<Item = DVec3> {
        (0..=steps).map(move |i| self.point(i as f64 / steps as f64))
    }
}
