//! Arc length and its inverse.
//!
//! A cubic is cut into pieces on each of which `t` is, to within [`ACCURACY`], a cubic polynomial of the distance.
//! Finding a sample then takes a search and three multiplications, with no solver.

use glam::DVec3;

use super::Cubic;

/// How far along the curve a sample may be from its true place, in metres.
const ACCURACY: f64 = 1e-5;
/// The error allowed in a piece's length. These add up along a path, hence the far smaller budget.
const LENGTH_ACCURACY: f64 = 1e-9;
const MAX_DEPTH: u32 = 30;

/// Nodes and weights of five-point Gauss-Legendre quadrature on -1..1.
const GAUSS: [(f64, f64); 5] = [
    (0.0, 0.568_888_888_888_888_9),
    (-0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (-0.906_179_845_938_664, 0.236_926_885_056_189_1),
    (0.906_179_845_938_664, 0.236_926_885_056_189_1),
];

#[derive(Debug)]
struct Piece {
    start: f64,
    /// `t` as a polynomial of the distance past `start`, lowest power first.
    t: [f64; 4],
}

impl Piece {
    fn t_at(&self, past_start: f64) -> f64 {
        let [a, b, c, d] = self.t;
        a + past_start * (b + past_start * (c + past_start * d))
    }
}

/// A cubic that can be sampled by distance.
#[derive(Debug)]
pub struct Segment {
    pub cubic: Cubic,
    pieces: Vec<Piece>,
    path_length: f64,
    /// When draped: the distance over the ground at even steps along the path, both ends included.
    ground_distances: Vec<f64>,
}

impl Segment {
    pub fn new(cubic: Cubic) -> Self {
        let mut segment = Self { cubic, pieces: Vec::new(), path_length: 0.0, ground_distances: Vec::new() };
        segment.measure(0.0, 1.0, 0);
        segment.pieces.shrink_to_fit();
        segment
    }

    /// The same cubic, measured as it lies on the ground. `ground` gives the height and the slope (rise over run)
    /// under a point. Gaps count with the curve's own length, and a cliff's height does not count.
    pub fn draped(cubic: Cubic, ground: impl Fn(DVec3) -> Option<(f64, f64)>) -> Self {
        const STEP: f64 = 0.05;
        let mut segment = Self::new(cubic);
        let steps = ((segment.path_length / STEP).ceil() as usize).clamp(16, 20_000);
        let step = segment.path_length / steps as f64;
        let point = |i: f64| cubic.point(segment.t_on_path(i * step));
        let level = |a: DVec3, b: DVec3| (a - b).with_y(0.0).length();
        let mut distances = vec![0.0];
        let (mut from, mut from_ground) = (point(0.0), ground(point(0.0)));
        for i in 0..steps {
            let (middle, to) = (point(i as f64 + 0.5), point(i as f64 + 1.0));
            let to_ground = ground(to);
            let length = match (from_ground, to_ground) {
                (Some((from_y, from_slope)), Some((to_y, to_slope))) => {
                    // Richardson extrapolation gives back what chords cut off a bend.
                    let run = (4.0 * (level(from, middle) + level(middle, to)) - level(from, to)) / 3.0;
                    let steepest = run * from_slope.max(to_slope);
                    let rise = (to_y - from_y).abs();
                    run.hypot(if rise > 2.0 * steepest + run { steepest } else { rise })
                }
                _ => step,
            };
            distances.push(distances[i] + length);
            (from, from_ground) = (to, to_ground);
        }
        segment.ground_distances = distances;
        segment
    }

    pub fn length(&self) -> f64 {
        self.ground_distances.last().copied().unwrap_or(self.path_length)
    }

    /// The cubic's parameter at a distance from its start, clamped to its ends.
    #[inline]
    pub fn t_at(&self, distance: f64) -> f64 {
        let table = &self.ground_distances;
        if table.is_empty() {
            return self.t_on_path(distance);
        }
        let step = table.partition_point(|&d| d <= distance).clamp(1, table.len() - 1) - 1;
        let within = (distance - table[step]) / (table[step + 1] - table[step]).max(f64::MIN_POSITIVE);
        self.t_on_path((step as f64 + within.clamp(0.0, 1.0)) / (table.len() - 1) as f64 * self.path_length)
    }

    /// Brings all its pieces into the cache at once, which a search would wait for one by one.
    #[inline]
    pub fn fetch(&self) {
        const MOST: usize = 64;
        std::hint::black_box(self.pieces.iter().take(MOST).fold(0, |bits, piece| bits ^ piece.start.to_bits()));
    }

    #[inline]
    fn t_on_path(&self, distance: f64) -> f64 {
        if distance >= self.path_length {
            return 1.0;
        }
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.start <= distance).max(1) - 1];
        piece.t_at((distance - piece.start).max(0.0)).clamp(0.0, 1.0)
    }

    fn integrate(&self, from: f64, to: f64) -> f64 {
        let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
        half * GAUSS.iter().map(|(x, weight)| weight * self.cubic.velocity(middle + half * x).length()).sum::<f64>()
    }

    fn measure(&mut self, from: f64, to: f64, depth: u32) {
        let span = to - from;
        let t = |quarter: usize| from + span * quarter as f64 / 4.0;
        let mut reached = [0.0; 5];
        for quarter in 0..4 {
            reached[quarter + 1] = reached[quarter] + self.integrate(t(quarter), t(quarter + 1));
        }
        let length = reached[4];
        let speed = |t| self.cubic.velocity(t).length();
        let (mean, first, last) = (span / length, 1.0 / speed(from), 1.0 / speed(to));
        let hermite =
            [from, first, (3.0 * mean - 2.0 * first - last) / length, (first + last - 2.0 * mean) / (length * length)];
        let mut piece = Piece { start: self.path_length, t: hermite };

        let rounding = length * 1e-12;
        // Where the curve stands still the polynomial is not finite, and every comparison fails.
        let fits = (1..4).all(|q| (piece.t_at(reached[q]) - t(q)).abs() * speed(t(q)) <= ACCURACY + rounding)
            && (self.integrate(from, to) - length).abs() <= LENGTH_ACCURACY + rounding
            && first.max(last) <= 3.0 * mean;
        if !fits {
            if length > ACCURACY && length.is_finite() && depth < MAX_DEPTH {
                self.measure(from, t(2), depth + 1);
                return self.measure(t(2), to, depth + 1);
            }
            piece.t = [from, if mean.is_finite() { mean } else { 0.0 }, 0.0, 0.0];
        }
        self.path_length += length;
        self.pieces.push(piece);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_vector;

    /// The distance to `t`, by nothing cleverer than many short chords.
    fn by_chords(cubic: &Cubic, t: f64) -> f64 {
        let points: Vec<_> = cubic.split(t).0.polyline(20_000).collect();
        points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    #[test]
    fn samples_of_random_cubics_are_right_to_a_twentieth_of_a_millimetre() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..120 {
            let mut controls = [(); 4].map(|()| random_vector(&mut rng, 20.0));
            match case % 4 {
                1 => controls[1] = controls[0],
                2 => controls = controls.map(|point| point * DVec3::X), // doubles back through cusps
                3 => (controls[1], controls[2]) = (controls[0], controls[3]),
                _ => {}
            }
            let segment = Segment::new(Cubic(controls));
            assert!((segment.length() - by_chords(&segment.cubic, 1.0)).abs() < 2e-6, "case {case}");
            for _ in 0..6 {
                let distance = rng.f64().powi(3) * segment.length();
                let reached = by_chords(&segment.cubic, segment.t_at(distance));
                assert!((reached - distance).abs() < 5e-5, "case {case}: {reached} for {distance}");
            }
        }
    }

    #[test]
    fn a_parabola_has_its_closed_form_length() {
        let third = 1.0 / 3.0;
        let controls = [(0.0, 0.0), (third, 0.0), (2.0 * third, third), (1.0, 1.0)].map(|(x, y)| DVec3::new(x, y, 0.0));
        let exact = 5.0_f64.sqrt() / 2.0 + 2.0_f64.asinh() / 4.0;
        assert!((Segment::new(Cubic(controls)).length() - exact).abs() < 1e-10);
    }

    #[test]
    fn draping_counts_slopes_but_not_cliffs() {
        let line = Cubic([DVec3::ZERO, DVec3::ZERO, DVec3::X * 4.0, DVec3::X * 4.0]);
        let ramp = Segment::draped(line, |point| Some((point.x * 0.75, 0.75)));
        assert!((ramp.length() - 5.0).abs() < 1e-4);
        assert!((line.point(ramp.t_at(1.0)).x - 0.8).abs() < 1e-4);
        let cliff = Segment::draped(line, |point| Some((if point.x > 2.01 { -3.0 } else { 0.0 }, 0.0)));
        assert!((cliff.length() - 4.0).abs() < 1e-4);
    }
}
