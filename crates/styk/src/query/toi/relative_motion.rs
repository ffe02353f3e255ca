//! Two motions as seen from the first one's pivot, and the margins that rounding needs on them.

use super::Sweep;
use super::moving::{Path, rotation};
use crate::convex::{Convex, Core};
use crate::math::{Isometry, Vec3, max, max_norm, min, rounding};
use crate::shape::{Class, Placed};

/// The default tolerance, as a share of the smaller body's size.
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// A point has no size, and counts as this share of the other body.
const POINT_SIZE: f64 = 1e-3;

/// The tolerance is at least this many times the rounding. It is spent in these shares.
const LEAST_TOLERANCE: f64 = 8.0;
/// Steps aim at this gap, which is more than rounding and two idle spins can take away.
const AIM: f64 = 0.25;
/// A gap this small is a contact.
const TOUCH: f64 = 0.75;
/// Gaps are found to within this, so a step that is no contact has 3/8 of the tolerance to close.
const ACCURACY: f64 = 0.125;
/// A spin that moves a shape's outline by less than this is left out.
const IDLE: f64 = 1.0 / 32.0;

/// More than 2π, whatever the rounding.
const FULL_TURN: f64 = 6.3;

/// The axes are the world's. Bodies are posed as at the start, but relative to their own pivots.
#[derive(Clone, Copy)]
pub(super) struct RelativeMotion {
    /// From the first pivot to the second.
    pub offset: Vec3,
    pub velocity: Vec3,
    pub spins: [Vec3; 2],
}

impl RelativeMotion {
    pub const STILL: Self = Self { offset: Vec3::ZERO, velocity: Vec3::ZERO, spins: [Vec3::ZERO; 2] };

    #[inline]
    pub fn new([a, b]: [&Path; 2]) -> Self {
        Self { offset: b.pivot - a.pivot, velocity: b.velocity - a.velocity, spins: [a.spin, b.spin] }
    }

    #[inline]
    pub fn is_straight(&self) -> bool {
        self.spins == [Vec3::ZERO; 2]
    }

    /// The faster rate of turn.
    #[inline]
    pub fn turn(&self) -> f64 {
        max(self.spins[0].length_squared(), self.spins[1].length_squared()).sqrt()
    }

    /// A time after which the bodies only repeat their places; infinite if none is known.
    pub fn period(&self) -> f64 {
        let [a, b] = self.spins;
        let are_in_step = a == Vec3::ZERO || b == Vec3::ZERO || a.abs() == b.abs();
        if are_in_step && self.velocity == Vec3::ZERO { FULL_TURN / self.turn() } else { f64::INFINITY }
    }

    #[inline]
    pub fn pivot(&self, side: usize, time: f64) -> Vec3 {
        if side == 0 { Vec3::ZERO } else { self.offset + self.velocity * time }
    }

    #[inline]
    pub fn pose(&self, side: usize, start: &Isometry, time: f64) -> Isometry {
        let turn = self.spins[side] * time;
        let turned = if turn == Vec3::ZERO { *start } else { rotation(turn).compose(start) };
        Isometry { translation: turned.translation + self.pivot(side, time), ..turned }
    }

    /// The velocity of the second body less that of the first, at a point.
    pub fn velocity_at(&self, point: Vec3, time: f64) -> Vec3 {
        self.velocity + self.spins[1].cross(point - self.pivot(1, time)) - self.spins[0].cross(point)
    }

    /// If a unit vector n turns with `plane_spin`, the second derivative of n·offset is at most
    /// |`plane_spin` × n| times this for the time that is `left`.
    pub fn swing(&self, plane_spin: Vec3, time: f64, left: f64) -> f64 {
        if plane_spin == Vec3::ZERO {
            return 0.0;
        }
        let across = |v: Vec3| plane_spin.cross(v).length();
        across(self.pivot(1, time)) + across(self.velocity) * left + 2.0 * self.velocity.length()
    }

    /// Without the spin of a ball about its centre, or of a wheel about its axle.
    #[inline]
    pub fn without_idle_spins(mut self, bodies: [&Placed; 2], margins: &Margins) -> Self {
        if self.is_straight() {
            return self;
        }
        for (spin, body) in self.spins.iter_mut().zip(bodies) {
            if let (Class::Convex(convex), Some(axis)) = (body.class, spin.try_normalize())
                && 2.0 * runout(convex, &body.pose, axis) <= IDLE * margins.tolerance(0.0)
            {
                *spin = Vec3::ZERO;
            }
        }
        self
    }
}

/// How far a core, posed from its pivot, is from one that is round about `axis`.
fn runout(convex: &Convex, start: &Isometry, axis: Vec3) -> f64 {
    let local = start.unrotate(axis);
    let is_round_about = |own: usize| {
        let across = [convex.half[(own + 1) % 3], convex.half[(own + 2) % 3]];
        match convex.core {
            Core::Cylinder { .. } | Core::Cone { .. } => own == 2,
            Core::Ellipsoid { proportions, .. } => proportions[(own + 1) % 3] == proportions[(own + 2) % 3],
            _ => across == [0.0; 2],
        }
    };
    let tilt = |own: usize| local.cross(Vec3::AXES[own]).length();
    // The least angle to an axis of symmetry is at most twice its sine. With three, every axis is one.
    let angle = match [0, 1, 2].map(is_round_about) {
        [true, true, true] => 0.0,
        round => (0..3).find(|&own| round[own]).map_or(f64::INFINITY, |own| 2.0 * tilt(own)),
    };
    axis.cross(start.apply(convex.center)).length() + angle * convex.half.length()
}

/// The lengths that decide a sweep.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub clearance: f64,
    /// Of the smaller body.
    pub size: f64,
    tolerance: f64,
    rounding: f64,
    /// What the rounding of lengths grows by in the whole motion.
    growth: f64,
    /// The rounding of the speed at which a gap closes, along a normal that may turn.
    pub drift: f64,
}

/// The gaps that matter to one step.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub aim: f64,
    pub touch: f64,
    pub accuracy: f64,
}

impl Margins {
    pub fn new(options: &Sweep, motion: &RelativeMotion, pivoted: &[Placed; 2], first: &Path) -> Self {
        let reach = |body: &Placed| max_norm(body.pose.translation) + body.class.reach();
        let reaches = reach(&pivoted[0]) + reach(&pivoted[1]);
        let are_bounded = pivoted.iter().all(|body| body.class.bounds().is_some());
        let size = smaller_size(pivoted[0].class, pivoted[1].class);
        Self::of_lengths(options, motion, first, [reaches, size], are_bounded)
    }

    /// From the sum of the bodies' reaches from their pivots, and the smaller one's size.
    #[inline(always)]
    pub fn of_lengths(
        options: &Sweep,
        motion: &RelativeMotion,
        first: &Path,
        [reaches, size]: [f64; 2],
        are_bounded: bool,
    ) -> Self {
        let scale = max_norm(motion.offset) + reaches + options.clearance;
        let (speed, turn) = (max_norm(motion.velocity), motion.turn());
        // An angle's error moves a body by its own arm, but a half-space's reaches as far as the other body.
        let arm = if are_bounded { reaches } else { scale + speed };
        Self {
            clearance: options.clearance,
            size,
            tolerance: options.tolerance.unwrap_or(DEFAULT_TOLERANCE * size),
            // The last terms are for the caller, whose poses are rounded in the world.
            rounding: rounding(scale) + f64::EPSILON * max_norm(first.pivot),
            growth: rounding(speed + turn * arm) + f64::EPSILON * max_norm(first.velocity),
            drift: rounding(speed + turn * (scale + speed)),
        }
    }

    #[inline]
    pub fn tolerance(&self, time: f64) -> f64 {
        max(self.tolerance, LEAST_TOLERANCE * (self.rounding + self.growth * time))
    }

    /// What rounding can take from a gap that stays the same through the whole motion.
    pub fn noise(&self) -> f64 {
        self.rounding + 4.0 * self.drift
    }

    /// With so many times the tolerance.
    pub fn widened(self, factor: f64) -> Self {
        Self { tolerance: factor * self.tolerance(0.0), ..self }
    }

    #[inline]
    pub fn band(&self, time: f64) -> Band {
        let (clearance, tolerance) = (self.clearance, self.tolerance(time));
        Band {
            aim: clearance + AIM * tolerance,
            touch: clearance + TOUCH * tolerance,
            accuracy: ACCURACY * tolerance,
        }
    }
}

/// A body that holds a half-space is the larger one.
#[inline]
fn smaller_size(a: Class, b: Class) -> f64 {
    let (own, other) = (size(a), size(b));
    let least = match (a.bounds(), b.bounds()) {
        (Some(_), Some(_)) => min(own, other),
        (Some(_), None) => own,
        (None, Some(_)) => other,
        (None, None) => max(own, other),
    };
    if least > 0.0 { least } else { POINT_SIZE * max(own, other) }
}

/// The longest side of the box about a shape, half-spaces aside.
#[inline]
fn size(class: Class) -> f64 {
    match class {
        Class::Compound(compound) => {
            compound.tree.as_ref().map_or(0.0, |tree| 2.0 * max_norm(tree.extent.half))
        }
        _ => class.bounds().map_or(0.0, |bounds| 2.0 * (max_norm(bounds.half) + bounds.radius)),
    }
}
