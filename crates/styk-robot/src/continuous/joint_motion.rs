//! A motion of the joints, and bounds on the speed and the acceleration that it gives to points.

use styk_kernel::math::Sphere;

use crate::checker::compiled::{Model, Piece};
use crate::kinematics::{Drive, Frame, Rigid};

/// Rates are grown by this share, which is far more than their rounding.
const SAFETY: f64 = 1e-9;

/// Samples that look for a quick answer are this far apart: in radians, or robot's reaches, of all joints together.
const SAMPLE_SPACING: f64 = 1.5;
const MOST_SAMPLES: usize = 255;

/// The value of one frame's joint over the motion.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub start: f64,
    pub change: f64,
}

impl Ramp {
    pub fn new(frame: &Frame, [from, to]: [&[f64]; 2]) -> Self {
        Self { start: frame.value(from), change: frame.value(to) - frame.value(from) }
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> f64 {
        self.start + self.change * time
    }
}

/// Bounds that hold for every point of a piece, throughout the motion.
#[derive(Clone, Copy, Default)]
pub(super) struct Rates {
    pub speed: f64,
    pub acceleration: f64,
}

#[derive(Clone, Copy)]
pub(super) struct JointMotion<'a> {
    pub model: &'a Model,
    /// By frame.
    pub ramps: &'a [Ramp],
    /// A bound on the error that the rounding of the kinematics adds to a gap.
    pub rounding: f64,
}

impl JointMotion<'_> {
    /// How many configurations are sampled for a collision before any proof is tried.
    pub fn sample_count(&self) -> usize {
        let chain = &self.model.chain;
        let unit = |frame: &Frame| if frame.drive == Drive::Slide { chain.reach } else { 1.0 };
        let length: f64 =
            chain.frames.iter().zip(self.ramps).map(|(frame, ramp)| ramp.change.abs() / unit(frame)).sum();
        ((length / SAMPLE_SPACING) as usize).min(MOST_SAMPLES)
    }

    /// A pose in `frame`, as seen from its ancestor `top`.
    #[inline]
    pub fn lift(&self, local: Rigid, frame: usize, top: usize, time: f64) -> Rigid {
        let frames = self.model.chain.upwards(frame, top);
        frames.fold(local, |below, (index, frame)| frame.at(self.ramps[index].at(time)) * below)
    }

    /// The rates of a piece as seen from its ancestor `top`.
    ///
    /// It goes up the chain with a sphere that holds the piece at all times. A joint that turns at the rate ω
    /// carries a point at most ρ from its axis, which has the speed v below the joint. That adds ωρ to the
    /// speed, and 2ωv (Coriolis) + ω²ρ (centripetal) to the acceleration.
    pub fn rates(&self, piece: &Piece, top: usize) -> Rates {
        let (Sphere { mut center, mut radius }, mut rates) = (piece.sphere, Rates::default());
        radius += self.rounding;
        for (index, frame) in self.model.chain.upwards(piece.frame, top) {
            let (ramp, rate) = (self.ramps[index], self.ramps[index].change.abs());
            if frame.drive == Drive::Turn {
                let on_axis = frame.axis * frame.axis.dot(center);
                let arm = center.distance(on_axis);
                rates.acceleration += rate * (2.0 * rates.speed + rate * (arm + radius));
                rates.speed += rate * (arm + radius);
                // Past a radian each way, a sphere about the axis is smaller than one about the middle of the arc.
                (center, radius) = match rate > 2.0 || arm == 0.0 {
                    true => (frame.origin.apply(on_axis), radius + arm),
                    false => (frame.at(ramp.at(0.5)).apply(center), radius + 0.5 * rate * arm),
                };
            } else {
                rates.speed += rate;
                (center, radius) = (frame.at(ramp.at(0.5)).apply(center), radius + 0.5 * rate);
            }
        }
        debug_assert!(rates.speed.is_finite() && rates.acceleration.is_finite());
        Rates { speed: rates.speed * (1.0 + SAFETY), acceleration: rates.acceleration * (1.0 + SAFETY) }
    }
}
