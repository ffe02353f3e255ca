//! A local minimum in time of one pair's signed distance, from its values and slopes.
//!
//! The minimum is often a kink: half way through a wall, the shortest way out turns from back to forwards. Its
//! derivative by anything else is then that of the mean of the two sides in which their slopes in time cancel.

use styk::Distance;

/// The first step downhill, as a share of the motion. Each further one goes twice as far.
const FIRST_LOOK: f64 = 1.0 / 32.0;

/// A trial keeps this share of the bracket from its ends, so that it gets past a kink that is at one of them.
const INSET: f64 = 1.0 / 1024.0;

/// Enough to halve a bracket down to any precision that a distance has.
const MOST_TRIALS: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub time: f64,
    pub gap: Distance,
    /// The derivative of the distance by the time.
    pub slope: f64,
}

impl Sample {
    pub fn or_lower(self, other: Self) -> Self {
        if other.gap.distance < self.gap.distance { other } else { self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Valley {
    pub bottom: Sample,
    /// A sample on the other side of the minimum, and its weight in the mean.
    across: Option<(Sample, f64)>,
}

impl Valley {
    /// The minimum that lies downhill from `near`, within the times 0 to 1. It is never higher than `near`.
    pub fn below(mut near: Sample, precision: f64, mut sample: impl FnMut(f64) -> Sample) -> Self {
        // `near` slopes down towards `far`, which is higher or slopes down towards `near`. So a minimum is between.
        let goes_on = |near: &Sample, next: &Sample| {
            next.gap.distance <= near.gap.distance && next.slope * near.slope >= 0.0
        };
        let mut look = FIRST_LOOK;
        let mut far = loop {
            let time = (near.time - look.copysign(near.slope)).clamp(0.0, 1.0);
            if time == near.time || near.slope.abs() <= precision {
                return Self { bottom: near, across: None };
            }
            match sample(time) {
                next if goes_on(&near, &next) => (near, look) = (next, 2.0 * look),
                next => break next,
            }
        };
        for trial in 0..MOST_TRIALS {
            let (width, step) = (far.time - near.time, far.gap.distance - near.gap.distance);
            let (fall, rise) = (-near.slope * width, far.slope * width);
            if fall <= precision || (rise <= precision && step <= 0.0) {
                break;
            }
            // The secant of the slopes finds a smooth minimum, and the crossing of the tangents finds a kink.
            let share = match trial % 2 {
                _ if rise <= precision => 0.5,
                0 => fall / (fall + rise),
                _ => (rise - step) / (fall + rise),
            };
            let next = sample(near.time + width * share.clamp(INSET, 1.0 - INSET));
            *(if goes_on(&near, &next) { &mut near } else { &mut far }) = next;
        }
        let (bottom, other) = if far.gap.distance < near.gap.distance { (far, near) } else { (near, far) };
        let weight = bottom.slope / (bottom.slope - other.slope);
        // The depth of shapes that are not convex can jump, and the far side of a jump has no say.
        let is_joined = near.slope * far.slope < 0.0
            && weight * (other.gap.distance - bottom.gap.distance) <= 4.0 * precision;
        Self { bottom, across: is_joined.then_some((other, weight)) }
    }

    pub fn or_lower(self, other: Option<Self>) -> Self {
        other.filter(|other| other.bottom.gap.distance <= self.bottom.gap.distance).unwrap_or(self)
    }

    /// The samples whose gradients, so weighted, add up to that of the minimum.
    pub fn weighted(self) -> impl Iterator<Item = (Sample, f64)> {
        [(self.bottom, 1.0 - self.across.map_or(0.0, |(_, weight)| weight))].into_iter().chain(self.across)
    }
}
