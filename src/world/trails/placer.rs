//! From a sample on the curve to a print on the ground.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::inputs::Inputs;
use super::prints::{Batch, Miss, MissReason, Print, Side};
use super::soils::Load;
use super::stretch::Stretch;
use crate::geometry::cast::Hit;
use crate::geometry::{Bounds, Revision};
use crate::scene::{Align, Gait, Jitter, Trail, Tweak};
use crate::world::feet::{Form, Imprint, Wear};
use crate::world::relief::{Mark, Marks};

/// In metres: how far from one plane the ground under a settled print may be, and how finely a place is looked for.
const FLATNESS: f64 = 0.02;
const SETTLING_STEP: f64 = 0.005;

/// In widths of a sole: the least from the middle of one standing foot to that of the other.
const STANDING_STANCE: f64 = 1.1;

/// Until it is known what a foot carries.
const NO_SOIL: u32 = u32::MAX;

/// Which print of a stretch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Footfall {
    pub step: u32,
    pub hind: bool,
    pub beside: bool,
}

/// Everything that the prints of one stretch depend on.
pub struct Placer<'a> {
    pub inputs: &'a Inputs,
    /// By stretch.
    pub tweaks: &'a HashMap<(u32, Footfall), Tweak>,
    pub number: u32,
    pub stretch: &'a Stretch,
    /// The shares of the whole trail at which this stretch starts and ends.
    pub span: (f64, f64),
}

/// Where a foot is about to come down.
struct Aim {
    foot: Footfall,
    distance: f64,
    point: DVec3,
    heading: DVec2,
}

/// Turns a heading anticlockwise, seen from above.
fn turned(heading: DVec2, degrees: f64) -> DVec2 {
    if degrees == 0.0 { heading } else { DVec2::from_angle(-degrees.to_radians()).rotate(heading) }
}

fn level(direction: DVec2) -> DVec3 {
    DVec3::new(direction.x, 0.0, direction.y)
}

/// SplitMix64, written out because saved scenes depend on its exact values.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A run of samples that have met the ground, or missed it.
pub struct Landing {
    prints: Vec<Print>,
    misses: Vec<Miss>,
    borrows_heading: bool,
}

impl Landing {
    /// Makes stains of the prints on ground with no medium, and drops those of clean feet. `first` numbers the
    /// stretch's first step within the whole trail.
    pub fn carry(&mut self, load: &mut Load, first: usize) {
        self.prints.retain_mut(|print| {
            let step = (first + print.step as usize) as f64;
            if print.soil != NO_SOIL {
                // The next step leaves all of it.
                load.take_up(print.soil as usize, step + 1.0);
                return true;
            }
            let Some((soil, share)) = load.stain(step) else { return false };
            print.soil = soil as u32;
            print.wear.tint = share;
            true
        });
    }
}

impl Placer<'_> {
    fn feet(&self) -> &'static [bool] {
        if self.inputs.trail.gait == Gait::Quadruped { &[false, true] } else { &[false] }
    }

    /// That of one of the stretch's batches.
    pub fn landing(&self, batch: usize) -> Landing {
        let Inputs { trail, ground, .. } = self.inputs;
        let Stretch { curve, stride, .. } = self.stretch;
        let steps = batch * Batch::SAMPLES..stride.count.min((batch + 1) * Batch::SAMPLES);
        let feet = self.feet();
        let (mut prints, mut misses) = (Vec::with_capacity(steps.len() * feet.len()), Vec::new());
        let distances = Vec::from_iter(steps.clone().map(|step| self.stretch.distance(step)));
        let least_upright = trail.max_slope.to_radians().cos() - 1e-7;
        let mut borrows_heading = false;
        // Each stage has its own loop, so that the processor can work on several prints at once.
        let mut aims = Vec::with_capacity(prints.capacity());
        for ((step, &distance), (sample, heading)) in steps.zip(&distances).zip(curve.samples(&distances)) {
            borrows_heading |= heading.is_none();
            let heading = heading.or_else(|| curve.nearest_heading(distance)).unwrap_or(DVec2::NEG_Y);
            let sides: &[bool] = if self.is_stop(step as u32) { &[false, true] } else { &[false] };
            for &beside in sides {
                for &hind in feet {
                    aims.push(self.aim(Footfall { step: step as u32, hind, beside }, distance, sample, heading));
                }
            }
        }
        let origins: Vec<_> = aims.iter().map(|aim| aim.point + DVec3::Y * trail.above).collect();
        let hits = ground.cast_all_down(&origins, trail.above + trail.below);
        for (aim @ &Aim { foot: Footfall { step, hind, beside }, distance, point, .. }, hit) in aims.iter().zip(&hits) {
            let mut miss = |position, reason| misses.push(Miss { distance, step, hind, beside, position, reason });
            match hit {
                _ if self.tweak(aim.foot).skip => miss(hit.map_or(point, |hit| hit.point), MissReason::Skipped),
                None => miss(point, MissReason::NoGround),
                Some(hit) if hit.normal.y < least_upright => {
                    miss(hit.point, MissReason::TooSteep { degrees: hit.normal.y.acos().to_degrees() })
                }
                Some(hit) if trail.settle => {
                    prints.push(self.settled(aim, least_upright).unwrap_or_else(|| self.land(aim, hit)))
                }
                Some(hit) => prints.push(self.land(aim, hit)),
            }
        }
        Landing { prints, misses, borrows_heading }
    }

    pub fn batch(&self, Landing { prints, misses, borrows_heading }: Landing) -> Batch {
        let feet = self.feet();
        let of_foot = |foot: usize| prints.iter().filter(move |print| usize::from(print.hind) == foot);
        let instances = [0, 1].map(|foot| {
            let mut instances = Vec::new();
            if foot < feet.len() && self.inputs.is_hard(foot == 1) {
                instances.reserve(prints.len() / feet.len());
                instances.extend(of_foot(foot).map(Print::instance));
            }
            instances
        });
        let mut marks = Vec::new();
        for (place, soil) in (0..).zip(&self.inputs.soils.list) {
            for (foot, imprint) in soil.imprints.iter().enumerate() {
                let Some(imprint) = imprint else { continue };
                let own = of_foot(foot).filter(|print| print.soil == place);
                marks.extend(Marks::lists(imprint, &Vec::from_iter(own.filter_map(|print| self.mark(imprint, print)))));
            }
        }
        let (scale, depth) = prints
            .iter()
            .fold((0.0_f32, 1.0_f32), |(scale, depth), print| (scale.max(print.scale), depth.max(print.depth)));
        let sole: Bounds = self.inputs.soles().into_iter().collect();
        let reach =
            (sole.min.abs() * DVec3::new(1.0, depth.into(), 1.0)).max(sole.max.abs()).length() * f64::from(scale);
        let tallness = prints.iter().map(|print| print.tallness).fold(1.0, f32::max);
        let bounds = Bounds::around(prints.iter().map(|print| print.position)).grown(reach * f64::from(tallness));
        Batch {
            revision: Revision::fresh(),
            prints,
            instances,
            marks,
            misses,
            bounds,
            scale,
            borrows_heading,
            too_deep: OnceLock::new(),
        }
    }

    fn mark(&self, imprint: &Imprint, print @ &Print { step, hind, beside, .. }: &Print) -> Option<Mark> {
        let seed = self.key(Footfall { step, hind, beside }) as u32;
        let mark = Mark::print(imprint, &print.world_from_prefab(), (print.depth, print.pace), print.wear, seed)?;
        let turn = u64::from(self.number) << 32 | u64::from(step) << 2 | u64::from(beside) << 1 | u64::from(hind);
        let mark = mark.in_turn(print.wear.age, turn);
        Some(if print.slope == Vec2::ZERO { mark } else { mark.on_slope(imprint, print.slope) })
    }

    #[inline(always)]
    fn is_stop(&self, step: u32) -> bool {
        let [at_start, at_end] = self.stretch.stops;
        self.inputs.trail.gait != Gait::Single
            && ((at_start && step == 0) || (at_end && step as usize + 1 == self.stretch.stride.count))
    }

    /// It depends only on the seed and on which print this is.
    fn key(&self, Footfall { step, hind, beside }: Footfall) -> u64 {
        let which = u64::from(beside) << 40 | u64::from(step) << 1 | u64::from(hind);
        mix(mix(u64::from(self.inputs.trail.jitter.seed) << 32 | u64::from(self.number)) ^ which)
    }

    /// Five numbers from -1 to 1.
    #[inline(always)]
    fn chance(&self, foot: Footfall) -> [f64; 5] {
        let Jitter { position, angle, scale, depth, .. } = self.inputs.trail.jitter;
        if [position, angle, scale, depth] == [0.0; 4] {
            return [0.0; 5];
        }
        let key = self.key(foot);
        std::array::from_fn(|i| (mix(key.wrapping_add(i as u64)) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0)
    }

    #[inline(always)]
    fn tweak(&self, foot: Footfall) -> Tweak {
        self.tweaks.get(&(self.number, foot)).copied().unwrap_or(Tweak::new(foot.step))
    }

    /// With how far to the right it lies, from -1 to 1.
    #[inline(always)]
    fn side(&self, foot: Footfall) -> (Side, f64) {
        match self.inputs.trail.gait {
            Gait::Single => (Side::Center, 0.0),
            _ if foot.step.is_multiple_of(2) != foot.beside => (Side::Left, -1.0),
            _ => (Side::Right, 1.0),
        }
    }

    #[inline(always)]
    fn limp(&self, foot: Footfall) -> f64 {
        if self.side(foot).0 == Side::Right && !self.is_stop(foot.step) { self.inputs.trail.limp } else { 0.0 }
    }

    #[inline(always)]
    fn aim(&self, foot: Footfall, distance: f64, sample: DVec3, heading: DVec2) -> Aim {
        let Trail { jitter, stance, hind_gap, print_scale, .. } = &self.inputs.trail;
        let mut aside = stance / 2.0;
        if foot.beside {
            // A runner's feet fall in line, but nobody stands on their own foot.
            let room = STANDING_STANCE * self.inputs.soles()[usize::from(foot.hind)].size().x * print_scale;
            aside += (room - stance.abs()).max(0.0).copysign(*stance);
        }
        let mut shift = DVec2::new(self.side(foot).1 * aside, if foot.hind { -hind_gap } else { 0.0 });
        shift += self.tweak(foot).nudge;
        shift.y -= self.limp(foot) * self.stretch.stride.spacing * self.stretch.pacing.pace(distance);
        if jitter.position != 0.0 {
            shift += DVec2::from_slice(&self.chance(foot)).clamp_length_max(1.0) * jitter.position;
        }
        Aim { foot, distance, point: sample + level(heading.perp() * shift.x + heading * shift.y), heading }
    }

    /// The nearest place along its heading where all of it bears on one plane.
    fn settled(&self, aim: &Aim, least_upright: f64) -> Option<Print> {
        let Inputs { trail, ground, cutters, .. } = self.inputs;
        let bearing = cutters[usize::from(aim.foot.hind)].as_ref()?.bearing_points();
        let drop = |point: DVec3| ground.cast_down(point.with_y(aim.point.y + trail.above), trail.above + trail.below);
        let most = trail.spacing.min(self.stretch.stride.spacing * self.stretch.pacing.pace(aim.distance)) / 2.0;
        let step = SETTLING_STEP.max(most / 100.0);
        let mut slides = (0..=(most / step) as i32).flat_map(|count| [count, -count]).skip(1);
        slides.find_map(|count| {
            let hit = drop(aim.point + level(aim.heading) * step * f64::from(count))
                .filter(|hit| hit.normal.y >= least_upright)?;
            let print = self.land(aim, &hit);
            let (frame, mut low, mut high) = (print.world_from_prefab(), 0.0_f64, 0.0_f64);
            for &point in bearing {
                let off = (drop(frame.transform_point3(level(point)))?.point - hit.point).dot(hit.normal);
                (low, high) = (low.min(off), high.max(off));
                if high - low > 2.0 * FLATNESS {
                    return None;
                }
            }
            Some(print)
        })
    }

    fn land(&self, &Aim { foot, distance, heading, .. }: &Aim, hit: &Hit) -> Print {
        let (trail, chance, (side, outwards)) = (&self.inputs.trail, self.chance(foot), self.side(foot));
        let heading =
            turned(heading, self.tweak(foot).turn - outwards * trail.toe_out + chance[2] * trail.jitter.angle);
        let (scale, which) = (trail.print_scale * (1.0 + chance[3] * trail.jitter.scale), usize::from(foot.hind));
        let normal = match trail.align {
            Align::Normal => hit.normal,
            Align::Up => DVec3::Y,
            Align::Sole => self.sole_normal(hit, heading, self.inputs.soles()[which].size() * scale),
        };
        let forward = (level(heading) * normal.y).with_y(-normal.dot(level(heading))).normalize_or(level(heading));
        let share = self.span.0 + (self.span.1 - self.span.0) * (distance / self.stretch.curve.length()).min(1.0);
        let ((first, last), limp) = (trail.depth_fade, self.limp(foot));
        let depth = (first + (last - first) * share) * (1.0 + chance[4] * trail.jitter.depth) * (1.0 - limp);
        // A foot that stands has no hurry, and one that is dragged scuffs as a fast one does.
        let pace = if self.is_stop(foot.step) { 0.5 } else { self.stretch.pacing.pace(distance) + 4.0 * limp };
        let soil = self.inputs.soils.on(hit.surface);
        let fade = soil.map_or((0.0, 0.0), |soil| self.inputs.soils.list[soil].fade());
        let print = Print {
            slope: Vec2::ZERO,
            tallness: 1.0,
            distance,
            step: foot.step,
            side,
            hind: foot.hind,
            beside: foot.beside,
            position: hit.point,
            normal: normal.as_vec3(),
            forward: forward.as_vec3(),
            scale: scale as f32,
            depth: depth.max(1e-3) as f32,
            pace: pace as f32,
            wear: Wear::at(share, (trail.age, trail.age_end), fade),
            soil: soil.map_or(NO_SOIL, |soil| soil as u32),
        };
        if trail.align == Align::Up { self.upright_on_slope(print, hit.normal) } else { print }
    }

    /// A level sole on a slope must still reach all the ground under it. A hard one is sunk until its lower end is
    /// as deep as the print, and reaches up past its higher end.
    fn upright_on_slope(&self, print: Print, ground: DVec3) -> Print {
        let slope = -ground.xz() / ground.y.max(0.05);
        let print = Print { slope: slope.as_vec2(), ..print };
        let cutter = self.inputs.cutters[usize::from(print.hind)].as_ref();
        let Some(cutter) =
            cutter.filter(|cutter| self.inputs.is_hard(print.hind) && matches!(cutter.form, Form::Volume(_)))
        else {
            return print;
        };
        let axes = print.world_from_prefab().matrix3;
        let rises = cutter.bounds.corners().map(|corner| slope.dot((axes * corner).xz()).abs());
        let rise = rises.into_iter().fold(0.0, f64::max) / f64::from(print.scale);
        let tallness = 1.0 + rise / cutter.prefab.height.max(0.01 * rise).max(1e-9);
        let depth = (f64::from(print.depth) + rise / cutter.prefab.depth) / tallness;
        Print { depth: depth as f32, tallness: tallness as f32, ..print }
    }

    fn sole_normal(&self, centre: &Hit, heading: DVec2, sole: DVec3) -> DVec3 {
        let reach = sole.xz().max_element();
        // Over a ledge, the centre's plane stands in for the missing ground.
        let ground =
            |offset: DVec3| match self.inputs.ground.cast_down(centre.point + offset + DVec3::Y * reach, 2.0 * reach) {
                Some(hit) => hit.point,
                None => centre.point + offset.with_y(-centre.normal.dot(offset) / centre.normal.y.max(0.1)),
            };
        let [across, along] = [level(heading.perp()) * sole.x, level(heading) * sole.z]
            .map(|span| ground(span * 0.4) - ground(span * -0.4));
        across.cross(along).normalize_or(centre.normal)
    }
}
