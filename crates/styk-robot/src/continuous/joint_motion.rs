//! A motion of the joints, and bounds on the speed and the acceleration that it gives to points.

use styk_kernel::math::Sphere;

use super::curve::Curve;
use crate::checker::compiled::{Model, Piece};
use crate::kinematics::{Chain, Drive, Frame, Rigid};
use crate::trajectory::Polynomial;

/// Rates are grown by this share, which is far more than their rounding.
const SAFETY: f64 = 1e-9;

/// Samples that look for a quick answer are this far apart: in radians, or robot's reaches, of all joints together.
const SAMPLE_SPACING: f64 = 1.5;
const MOST_SAMPLES: usize = 255;

/// One motion of a path or a trajectory, whose values have been checked.
#[derive(Clone, Copy)]
pub(super) enum Segment<'a> {
    Straight([&'a [f64]; 2]),
    /// By variable.
    Curved(&'a [Polynomial]),
}

/// What a [`JointMotion`] borrows.
#[derive(Default)]
pub(super) struct Curves {
    by_frame: Vec<Curve>,
    /// By variable, a bound on its value.
    sizes: Vec<f64>,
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
    pub curves: &'a [Curve],
    /// A bound on the error that the rounding of the kinematics adds to a gap.
    pub rounding: f64,
}

impl<'a> JointMotion<'a> {
    #[inline]
    pub fn new(model: &'a Model, segment: Segment, Curves { by_frame, sizes }: &'a mut Curves) -> Self {
        let (chain, frames) = (&model.chain, model.chain.frames.iter());
        by_frame.clear();
        let rounding = match segment {
            Segment::Straight([from, to]) => {
                by_frame.extend(frames.map(|frame| Curve::line(frame.value(from), frame.value(to))));
                chain.rounding(from, to)
            }
            Segment::Curved(polynomials) => {
                by_frame.extend(frames.map(|frame| Curve::of(frame, polynomials)));
                sizes.clear();
                sizes.extend(polynomials.iter().map(Polynomial::size));
                chain.rounding(sizes, sizes) + error_of_curves(chain, by_frame)
            }
        };
        Self { model, curves: by_frame, rounding }
    }

    /// How many configurations are sampled for a collision before any proof is tried.
    pub fn sample_count(&self) -> usize {
        let chain = &self.model.chain;
        let unit = |frame: &Frame| if frame.drive == Drive::Slide { chain.reach } else { 1.0 };
        let length: f64 =
            chain.frames.iter().zip(self.curves).map(|(frame, curve)| curve.travel / unit(frame)).sum();
        ((length / SAMPLE_SPACING) as usize).min(MOST_SAMPLES)
    }

    /// A pose in `frame`, as seen from its ancestor `top`.
    #[inline]
    pub fn lift(&self, local: Rigid, frame: usize, top: usize, time: f64) -> Rigid {
        let frames = self.model.chain.upwards(frame, top);
        frames.fold(local, |below, (index, frame)| frame.at(self.curves[index].at(time)) * below)
    }

    /// The rates of a piece as seen from its ancestor `top`.
    ///
    /// It goes up the chain with a sphere that holds the piece at all times. A joint that turns at the rate ω
    /// carries a point at most ρ from its axis, which has the speed v below the joint. That adds ωρ to the
    /// speed, and 2ωv (Coriolis) + ω²ρ (centripetal) + ω′ρ to the acceleration.
    pub fn rates(&self, piece: &Piece, top: usize) -> Rates {
        let (Sphere { mut center, mut radius }, mut rates) = (piece.sphere, Rates::default());
        radius += self.rounding;
        for (index, frame) in self.model.chain.upwards(piece.frame, top) {
            let Curve { speed: rate, acceleration, middle, excursion, .. } = self.curves[index];
            if frame.drive == Drive::Turn {
                let on_axis = frame.axis * frame.axis.dot(center);
                let arm = center.distance(on_axis);
                rates.acceleration += rate * (2.0 * rates.speed + rate * (arm + radius));
                rates.acceleration += acceleration * (arm + radius);
                rates.speed += rate * (arm + radius);
                // Past a radian each way, a sphere about the axis is smaller than one about the middle of the arc.
                (center, radius) = match excursion > 1.0 || arm == 0.0 {
                    true => (frame.origin.apply(on_axis), radius + arm),
                    false => (frame.at(middle).apply(center), radius + excursion * arm),
                };
            } else {
                rates.speed += rate;
                rates.acceleration += acceleration;
                (center, radius) = (frame.at(middle).apply(center), radius + excursion);
            }
        }
        debug_assert!(rates.speed.is_finite() && rates.acceleration.is_finite());
        Rates { speed: rates.speed * (1.0 + SAFETY), acceleration: rates.acceleration * (1.0 + SAFETY) }
    }
}

/// What the errors of the joints' polynomials can change a gap by.
fn error_of_curves(chain: &Chain, curves: &[Curve]) -> f64 {
    let (mut angles, mut lengths, mut lever) = (0.0, 0.0, chain.reach);
    for (frame, curve) in chain.frames.iter().zip(curves) {
        if frame.drive == Drive::Slide {
            lengths += curve.polynomial.error;
            lever += curve.middle.abs() + curve.excursion + curve.polynomial.error;
        } else {
            angles += curve.polynomial.error;
        }
    }
    // A joint between two pieces moves only one of them. Twice covers the bounds on its speed too.
    2.0 * (angles * lever + lengths)
}
