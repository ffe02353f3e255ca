//! Conservative advancement of two convex pieces (Mirtich, 1996): find a plane between them, go as far as
//! it keeps them apart, and repeat.

use super::pieces::Pieces;
use super::ray::DifferenceRay;
use super::relative_motion::Band;
use super::step::time_to_close;
use crate::convex::{Gap, Pair, WarmStart};
use crate::math::{Vec3, max, min};
use crate::shape::{Class, Placed};

/// Beside a curved shape, a gap is only refined to this share of the one before.
const REFINEMENT: f64 = 1e-3;

pub(super) enum Progress {
    /// Free to the end.
    Clear,
    /// In the band at this time, with the gap unless the cores meet.
    Contact(f64, Option<Gap>),
    /// Free up to this time, when the steps ran out.
    Reached(f64),
    /// Free up to this time, beyond which no plane could be proven.
    Stalled(f64),
}

/// What to advance over, and how.
pub(super) struct TimeInterval<'a> {
    pub from: f64,
    pub until: f64,
    pub band: &'a dyn Fn(f64) -> Band,
    /// A piece is only a box about others. Its contact needs no gap, and may be put off by one more step.
    pub is_rough: bool,
    /// The steps that may yet be taken.
    pub steps: u64,
}

impl Pieces<'_> {
    pub fn advance(&self, interval: &mut TimeInterval) -> Progress {
        let [Class::Convex(a), Class::Convex(b)] = [self.pivoted[0].class, self.pivoted[1].class] else {
            return approach(&mut Turning::new(self), interval, 0.0, f64::INFINITY);
        };
        let coarse = if a.is_curved() || b.is_curved() { REFINEMENT * min(a.size(), b.size()) } else { 0.0 };
        let usual = max(a.relative_accuracy, b.relative_accuracy) * max(a.size(), b.size());
        let fine = if interval.is_rough { f64::INFINITY } else { usual };
        if !self.motion.is_straight() {
            return approach(&mut Turning::new(self), interval, coarse, fine);
        }
        let [first, second] = self.at(0.0);
        let pair = Pair::new(a, &first.pose, b, &second.pose, self.planar);
        let (start, velocity) = (pair.pose.translation, first.pose.unrotate(self.motion.velocity));
        let (band, drift, until) = ((interval.band)(interval.from), self.drift, interval.until);
        let mut progress = Progress::Reached(interval.from);
        if !interval.is_rough && interval.steps > 1 && band.touch == (interval.band)(until).touch {
            interval.steps -= 1;
            progress = DifferenceRay { pair: &pair, velocity, drift, band, until }.cast(interval.from);
        }
        if let Progress::Reached(time) = progress {
            interval.from = time;
            let mut stepper = Straight { pair, start, velocity, drift, warm: WarmStart::default() };
            progress = approach(&mut stepper, interval, coarse, fine);
        }
        match progress {
            Progress::Contact(time, gap) => Progress::Contact(time, gap.map(|gap| gap.moved(&first.pose))),
            other => other,
        }
    }
}

/// A way to find planes and steps.
trait Stepper {
    /// Goes to `time`. The gap's normal proves its lower bound. `None` if the cores meet.
    fn gap(&mut self, time: f64, accuracy: f64) -> Option<Gap>;

    /// How long from there the gap along `normal` takes at least to shrink by `room`.
    fn step(&self, normal: Vec3, room: f64, time: f64, left: f64) -> f64;
}

/// Gaps are found to `coarse` at first, and to at most `fine` at a contact.
fn approach(stepper: &mut impl Stepper, interval: &mut TimeInterval, mut coarse: f64, fine: f64) -> Progress {
    let mut time = interval.from;
    while interval.steps > 0 {
        interval.steps -= 1;
        let band = (interval.band)(time);
        let needed = min(band.accuracy, fine);
        let accuracy = max(needed, coarse);
        let gap = stepper.gap(time, accuracy);
        let touches = gap.is_none_or(|gap| gap.upper <= band.touch);
        let (room, normal) = gap.map_or((0.0, Vec3::X), |gap| (gap.lower - band.aim, gap.normal));
        coarse = if touches { 0.0 } else { min(coarse, REFINEMENT * room) };
        if accuracy > needed && (touches || room < accuracy) {
            continue;
        }
        if touches && !interval.is_rough {
            return Progress::Contact(time, gap);
        }
        let next =
            if room > 0.0 { time + stepper.step(normal, room, time, interval.until - time) } else { time };
        if next >= interval.until {
            return Progress::Clear;
        } else if touches {
            return Progress::Contact(max(next, time), None);
        } else if next > time {
            time = next;
        } else {
            return Progress::Stalled(time);
        }
    }
    Progress::Reached(time)
}

/// Pure translation, where the ray cast gives up. GJK keeps its simplex from step to step, and
/// each step is Newton's on a convex function, so it is exact on a flat side.
struct Straight<'a> {
    pair: Pair<'a>,
    start: Vec3,
    velocity: Vec3,
    drift: f64,
    warm: WarmStart,
}

impl Stepper for Straight<'_> {
    fn gap(&mut self, time: f64, accuracy: f64) -> Option<Gap> {
        self.pair.pose.translation = self.start + self.velocity * time;
        self.pair.proven_gap(accuracy, &mut self.warm)
    }

    fn step(&self, normal: Vec3, room: f64, _: f64, _: f64) -> f64 {
        time_to_close(room, self.drift - normal.dot(self.velocity), 0.0)
    }
}

/// Any motion of any two pieces.
struct Turning<'a> {
    pieces: &'a Pieces<'a>,
    posed: [Placed<'a>; 2],
    warm: WarmStart,
}

impl<'a> Turning<'a> {
    fn new(pieces: &'a Pieces<'a>) -> Self {
        Self { pieces, posed: pieces.pivoted, warm: WarmStart::default() }
    }
}

impl Stepper for Turning<'_> {
    fn gap(&mut self, time: f64, accuracy: f64) -> Option<Gap> {
        self.posed = self.pieces.at(time);
        self.pieces.gap_by(&self.posed, |pair| pair.proven_gap(accuracy, &mut self.warm))
    }

    fn step(&self, normal: Vec3, room: f64, time: f64, left: f64) -> f64 {
        self.pieces.step(&self.posed, normal, room, time, left)
    }
}
