use crate::scene::Trail;

/// A sample this near to the end of a curve counts as on it.
const END_TOLERANCE: f64 = 1e-4;

/// Where the samples of one stretch lie, in [effort](super::pacing).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    pub first: f64,
    pub spacing: f64,
    pub count: usize,
}

/// What comes after a stretch.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Open,
    /// The start of a closed curve that has no pins.
    Loop,
    /// A stretch that starts on the left foot.
    Pin,
    /// Nothing: the walker ends on both feet.
    Stop,
}

impl Stride {
    pub fn new(trail: &Trail, length: f64, offset: f64, ending: Ending) -> Self {
        let cycle = f64::from(trail.gait.steps_per_cycle());
        let offset = match ending {
            Ending::Pin | Ending::Stop if offset < 0.0 => offset.rem_euclid(trail.spacing),
            _ => offset,
        };
        let offset = if ending == Ending::Stop { offset.min(length) } else { offset };
        let spacing = match ending {
            // Whole cycles up to a pin keep left and right alternating across it.
            Ending::Pin | Ending::Stop => fitted(length - offset, trail.spacing, cycle),
            Ending::Loop if trail.fit => fitted(length, trail.spacing, cycle),
            Ending::Open if trail.fit => fitted(length, trail.spacing, 1.0),
            _ => trail.spacing,
        };
        let first = if offset < 0.0 { offset.rem_euclid(spacing) } else { offset };
        let count = match ending {
            Ending::Open | Ending::Stop => ((length + END_TOLERANCE - first) / spacing).floor() + 1.0,
            Ending::Loop | Ending::Pin => ((length - END_TOLERANCE - first) / spacing).ceil(),
        };
        Self { first, spacing, count: count as usize }
    }

    pub fn effort(&self, step: usize) -> f64 {
        self.first + step as f64 * self.spacing
    }
}

/// The spacing nearest to `wanted` at which a whole number of groups of `steps` spans `length`.
fn fitted(length: f64, wanted: f64, steps: f64) -> f64 {
    if length <= END_TOLERANCE {
        return wanted;
    }
    let groups = length / (wanted * steps);
    let [longer, shorter] = [groups.floor().max(1.0), groups.ceil()].map(|groups| length / (groups * steps));
    if (longer - wanted).abs() <= (shorter - wanted).abs() { longer } else { shorter }
}
