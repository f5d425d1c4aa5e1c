//! Distance along a curve against effort, which is the integral of 1 / pace. Samples lie evenly in effort.

/// A length over which the pace changes evenly.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Leg {
    distance: f64,
    effort: f64,
    pace: f64,
    /// Of the pace, for each metre.
    change: f64,
}

/// Empty where the pace is 1 throughout, which keeps those distances exact.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pacing(Vec<Leg>);

impl Leg {
    fn effort_to(&self, metres: f64) -> f64 {
        if self.change == 0.0 { metres / self.pace } else { (self.change * metres / self.pace).ln_1p() / self.change }
    }
}

impl Pacing {
    /// From the distance and the pace of each anchor. Before the first and after the last, the pace stays.
    pub fn new(anchors: &[(f64, f64)]) -> Self {
        let mut legs: Vec<Leg> = Vec::new();
        for (index, &(distance, pace)) in anchors.iter().enumerate() {
            let next = anchors.get(index + 1).filter(|next| next.0 - distance > 1e-9);
            let effort = legs.last().map_or(0.0, |last| last.effort + last.effort_to(distance - last.distance));
            legs.push(Leg {
                distance,
                effort,
                pace,
                change: next.map_or(0.0, |next| (next.1 - pace) / (next.0 - distance)),
            });
        }
        if legs.iter().all(|leg| leg.pace == 1.0) { Self::default() } else { Self(legs) }
    }

    #[inline]
    fn leg(&self, is_before: impl Fn(&Leg) -> bool) -> Option<Leg> {
        match self.0.partition_point(is_before) {
            0 => self.0.first().map(|first| Leg { change: 0.0, ..*first }),
            after => Some(self.0[after - 1]),
        }
    }

    pub fn effort(&self, distance: f64) -> f64 {
        self.leg(|leg| leg.distance <= distance)
            .map_or(distance, |leg| leg.effort + leg.effort_to(distance - leg.distance))
    }

    #[inline]
    pub fn distance(&self, effort: f64) -> f64 {
        self.leg(|leg| leg.effort <= effort).map_or(effort, |leg| {
            let spent = effort - leg.effort;
            leg.distance + leg.pace * if leg.change == 0.0 { spent } else { (leg.change * spent).exp_m1() / leg.change }
        })
    }

    #[inline]
    pub fn pace(&self, distance: f64) -> f64 {
        self.leg(|leg| leg.distance <= distance).map_or(1.0, |leg| leg.pace + leg.change * (distance - leg.distance))
    }
}
