//! Bezier anchors, and the edits that trails, rails and drawn outlines share.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::record::record;
use crate::geometry::cast::nearest_on_segment;
use crate::geometry::{Cubic, Segment};

/// Shares its storage between clones, so an undo step on a long path holds only what changed.
pub type Anchors = imbl::Vector<Anchor>;

record! {
    #[derive(Copy)]
    Anchor {
        position: DVec3,
    }
    optional {
        handle_in: DVec3 = DVec3::ZERO,
        handle_out: DVec3 = DVec3::ZERO,
        mode: HandleMode = HandleMode::Free,
        /// A trail's stride restarts here.
        pin: bool = false,
        /// Multiplies a trail's spacing here.
        pace: f64 = 1.0,
        /// A pin at which the walker stands on both feet.
        stop: bool = false,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HandleMode {
    /// The handles follow from the neighbours. They are not stored, so moving an anchor changes one line.
    Auto,
    Aligned,
    Mirrored,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    In,
    Out,
}

/// Rounded to a hundredth of a millimetre, which keeps saved numbers short.
pub fn tidy(vector: DVec3) -> DVec3 {
    (vector * 1e5).round() / 1e5 + 0.0
}

impl Anchor {
    pub fn auto(position: DVec3) -> Self {
        Self { mode: HandleMode::Auto, ..Self::new(tidy(position)) }
    }

    pub fn is_pinned(&self) -> bool {
        self.pin || self.stop
    }

    pub fn handle(&self, handle: Handle) -> DVec3 {
        if handle == Handle::In { self.handle_in } else { self.handle_out }
    }

    /// Sets one handle, and the other as the mode asks. An automatic anchor becomes aligned.
    pub fn set_handle(&mut self, handle: Handle, offset: DVec3) {
        let (moved, other) = match handle {
            Handle::In => (&mut self.handle_in, &mut self.handle_out),
            Handle::Out => (&mut self.handle_out, &mut self.handle_in),
        };
        *moved = tidy(offset);
        *other = tidy(match self.mode {
            HandleMode::Free => *other,
            HandleMode::Mirrored => -offset,
            HandleMode::Auto | HandleMode::Aligned => {
                offset.try_normalize().map_or(*other, |along| -along * other.length())
            }
        });
        if self.mode == HandleMode::Auto {
            self.mode = HandleMode::Aligned;
        }
    }
}

/// The anchors with their automatic handles filled in.
pub fn resolved(anchors: &Anchors, closed: bool) -> Vec<Anchor> {
    let mut list: Vec<Anchor> = anchors.iter().copied().collect();
    let count = list.len();
    if count < 2 {
        return list;
    }
    let is_end = |i: usize| !closed && (i == 0 || i == count - 1);
    for i in 0..count {
        if list[i].mode == HandleMode::Auto {
            let here = list[i].position;
            let (mut back, mut ahead) =
                (here - list[(i + count - 1) % count].position, list[(i + 1) % count].position - here);
            if is_end(i) {
                (back, ahead) = if i == 0 { (ahead, ahead) } else { (back, back) };
            }
            let along = (back.normalize_or_zero() + ahead.normalize_or_zero()).normalize_or_zero();
            (list[i].handle_in, list[i].handle_out) = (-along * back.length() / 3.0, along * ahead.length() / 3.0);
        }
    }
    // An open end aims at its neighbour's handle, which leaves it without curvature.
    if !closed && count > 2 {
        for (end, neighbour, handle, sign) in [(0, 1, Handle::In, 1.0), (count - 1, count - 2, Handle::Out, -1.0)] {
            if list[end].mode == HandleMode::Auto {
                let inwards = (list[neighbour].position + list[neighbour].handle(handle) - list[end].position) / 2.0;
                (list[end].handle_in, list[end].handle_out) = (-inwards * sign, inwards * sign);
            }
        }
    }
    list
}

/// Segment `i` runs from anchor `i` to the next.
pub fn cubics(anchors: &Anchors, closed: bool) -> Vec<Cubic> {
    let list = resolved(anchors, closed);
    let segments = if closed && list.len() > 1 { list.len() } else { list.len().saturating_sub(1) };
    let between = |from: &Anchor, to: &Anchor| {
        Cubic([from.position, from.position + from.handle_out, to.position + to.handle_in, to.position])
    };
    (0..segments).map(|i| between(&list[i], &list[(i + 1) % list.len()])).collect()
}

/// Those of `segments` that exist. On an open path this reads only the anchors near them.
pub fn cubics_in(anchors: &Anchors, closed: bool, segments: std::ops::Range<usize>) -> Vec<Cubic> {
    let (first, end) = if closed { (0, anchors.len()) } else { (segments.start.saturating_sub(2), segments.end + 3) };
    let near = first..end.min(anchors.len());
    let near = if near.len() == anchors.len() { anchors.clone() } else { near.map(|index| anchors[index]).collect() };
    cubics(&near, closed).into_iter().skip(segments.start - first).take(segments.len()).collect()
}

/// Changes an anchor's mode, keeping its handles as far as the new mode allows.
pub fn set_mode(anchors: &mut Anchors, closed: bool, index: usize, mode: HandleMode) {
    let mut anchor = resolved(anchors, closed)[index];
    if matches!(mode, HandleMode::Aligned | HandleMode::Mirrored) && anchor.handle_in == anchor.handle_out {
        let mut smooth = anchors.clone();
        smooth[index].mode = HandleMode::Auto;
        anchor = resolved(&smooth, closed)[index];
    }
    let (back, ahead) = (anchor.handle_in, anchor.handle_out);
    let along = (ahead - back).normalize_or_zero();
    let (back, ahead) = match mode {
        HandleMode::Auto => (DVec3::ZERO, DVec3::ZERO),
        HandleMode::Aligned => (-along * back.length(), along * ahead.length()),
        HandleMode::Mirrored => ((back - ahead) / 2.0, (ahead - back) / 2.0),
        HandleMode::Free => (back, ahead),
    };
    anchors[index] = Anchor { handle_in: tidy(back), handle_out: tidy(ahead), mode, ..anchor };
}

/// Adds an anchor at `t` on a segment without changing the curve's shape, and gives its index.
pub fn split(anchors: &mut Anchors, closed: bool, segment: usize, t: f64) -> usize {
    let list = resolved(anchors, closed);
    let (Cubic([a, b, c, d]), Cubic([_, e, f, g])) = cubics(anchors, closed)[segment].split(t);
    let next = (segment + 1) % list.len();
    let loosened = |anchor: Anchor| Anchor {
        mode: if anchor.mode == HandleMode::Free { HandleMode::Free } else { HandleMode::Aligned },
        handle_in: tidy(anchor.handle_in),
        handle_out: tidy(anchor.handle_out),
        ..anchor
    };
    anchors[segment] = loosened(Anchor { handle_out: b - a, ..list[segment] });
    anchors[next] = loosened(Anchor { handle_in: f - g, ..list[next] });
    let [before, after] = [Cubic([a, b, c, d]), Cubic([d, e, f, g])].map(|half| Segment::new(half).length());
    let pace = list[segment].pace + (list[next].pace - list[segment].pace) * before / (before + after).max(1e-12);
    let middle =
        Anchor { handle_in: c - d, handle_out: e - d, pace: (pace * 1e4).round().max(1.0) / 1e4, ..Anchor::auto(d) };
    anchors.insert(segment + 1, loosened(middle));
    segment + 1
}

/// A closed path keeps its first anchor.
pub fn reverse(anchors: &mut Anchors, closed: bool) {
    let turned = |anchor: &Anchor| Anchor { handle_in: anchor.handle_out, handle_out: anchor.handle_in, ..*anchor };
    *anchors = anchors.iter().rev().map(turned).collect();
    if closed && let Some(first) = anchors.pop_back() {
        anchors.push_front(first);
    }
}

/// Few automatic anchors whose curve stays within `tolerance` of a stroke.
pub fn fit(stroke: &[DVec3], tolerance: f64) -> Anchors {
    anchors_at(stroke, &fitting_places(stroke, tolerance))
}

pub fn anchors_at(stroke: &[DVec3], places: &[usize]) -> Anchors {
    places.iter().filter_map(|&place| stroke.get(place)).map(|&point| Anchor::auto(point)).collect()
}

/// The points of a stroke that [`fit`] makes anchors of.
pub fn fitting_places(stroke: &[DVec3], tolerance: f64) -> Vec<usize> {
    let mut chosen = vec![0, stroke.len().saturating_sub(1)];
    chosen.dedup();
    loop {
        let cubics = cubics(&anchors_at(stroke, &chosen), false);
        let worst_of = |(cubic, ends): (&Cubic, &[usize])| {
            let line: Vec<DVec3> = cubic.polyline(24).collect();
            let error = |place: usize| {
                let nearest = line.windows(2).map(|ends| nearest_on_segment(stroke[place], ends[0], ends[1]));
                nearest.map(|near| near.distance(stroke[place])).fold(f64::INFINITY, f64::min)
            };
            let errors = (ends[0] + 1..ends[1]).map(|place| (error(place), place));
            errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        };
        let worst = Vec::from_iter(cubics.iter().zip(chosen.windows(2)).map(worst_of));
        // A new anchor bends the segments beside it too, so of neighbours only the worst gets one.
        let is_due = |&segment: &usize| {
            let near = &worst[segment.saturating_sub(2)..worst.len().min(segment + 3)];
            worst[segment].0 > tolerance && near.iter().all(|other| other.0 <= worst[segment].0)
        };
        let added = Vec::from_iter((0..worst.len()).filter(is_due).map(|segment| worst[segment].1));
        if added.is_empty() {
            return chosen;
        }
        chosen.extend(added);
        chosen.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Curve;
    use crate::testing::{random_anchors, random_vector};

    fn curve(anchors: &Anchors, closed: bool) -> Curve {
        Curve::from_cubics(cubics(anchors, closed)).unwrap()
    }

    #[test]
    fn splitting_and_reversing_keep_the_shape() {
        let mut rng = fastrand::Rng::with_seed(6);
        for case in 0..100 {
            let (before, closed) = (random_anchors(&mut rng), rng.bool());
            let mut after = before.clone();
            split(&mut after, closed, rng.usize(..cubics(&before, closed).len()), 0.05 + 0.9 * rng.f64());
            assert_eq!(after.len(), before.len() + 1);
            let mut backwards = before.clone();
            reverse(&mut backwards, closed);
            let [before, after, backwards] = [before, after, backwards].map(|anchors| curve(&anchors, closed));
            for _ in 0..10 {
                let distance = rng.f64() * before.length();
                assert!(before.point(distance).distance(after.point(distance)) < 2e-4, "case {case}");
                assert!(
                    before.point(distance).distance(backwards.point(before.length() - distance)) < 1e-4,
                    "case {case}"
                );
            }
        }
    }

    #[test]
    fn each_mode_moves_the_other_handle_in_its_own_way() {
        for (mode, other) in [
            (HandleMode::Free, DVec3::new(-2.0, 0.0, 0.0)),
            (HandleMode::Aligned, DVec3::new(0.0, 0.0, -2.0)),
            (HandleMode::Mirrored, DVec3::new(0.0, 0.0, -5.0)),
        ] {
            let mut anchor =
                Anchor { handle_in: DVec3::X * -2.0, handle_out: DVec3::X, mode, ..Anchor::new(DVec3::ZERO) };
            anchor.set_handle(Handle::Out, DVec3::Z * 5.0);
            assert_eq!(anchor.handle_in, other, "{mode:?}");
        }
    }

    #[test]
    fn a_shaky_stroke_becomes_a_few_anchors() {
        let mut rng = fastrand::Rng::with_seed(7);
        let wave = |x: f64| DVec3::new(x, 0.0, 2.0 * (x * 0.6).sin());
        let stroke: Vec<_> = (0..400).map(|i| wave(f64::from(i) * 0.05) + random_vector(&mut rng, 0.02)).collect();
        let anchors = fit(&stroke, 0.2);
        assert!((4..=12).contains(&anchors.len()), "{} anchors", anchors.len());
        for point in cubics(&anchors, false).into_iter().flat_map(|cubic| cubic.polyline(20)) {
            assert!(stroke.iter().any(|drawn| drawn.distance(point) < 0.25));
        }
    }
}
