//! Two convex shapes or half-spaces in relative motion.

use super::relative_motion::{Margins, RelativeMotion};
use super::step::SeparatingPlane;
use crate::convex::{DistanceParams, Gap, Pair};
use crate::math::Vec3;
use crate::query::half_space;
use crate::shape::{Class, Placed};

pub(super) struct Pieces<'a> {
    pub pivoted: [Placed<'a>; 2],
    pub motion: RelativeMotion,
    pub planar: bool,
    pub drift: f64,
}

impl<'a> Pieces<'a> {
    pub fn new(pivoted: [Placed<'a>; 2], motion: &RelativeMotion, margins: &Margins, planar: bool) -> Self {
        let motion = motion.without_idle_spins(pivoted.each_ref(), margins);
        Self { pivoted, motion, planar, drift: margins.drift }
    }

    #[inline]
    pub fn at(&self, time: f64) -> [Placed<'a>; 2] {
        let ([a, b], motion) = (self.pivoted, &self.motion);
        [
            Placed { pose: motion.pose(0, &a.pose, time), ..a },
            Placed { pose: motion.pose(1, &b.pose, time), ..b },
        ]
    }

    /// The gap to a half-space, or else what `between_convex` finds.
    #[inline]
    pub fn gap_by(
        &self,
        [a, b]: &[Placed; 2],
        between_convex: impl FnOnce(&Pair) -> Option<Gap>,
    ) -> Option<Gap> {
        let gap = match (a.class, b.class) {
            (Class::Convex(own), Class::Convex(other)) => {
                let pair = Pair::new(own, &a.pose, other, &b.pose, self.planar);
                return Some(between_convex(&pair)?.moved(&a.pose));
            }
            (Class::HalfSpace(own), _) => half_space::gap(own, &a.pose, b),
            (_, Class::HalfSpace(own)) => half_space::gap(own, &b.pose, a).flipped(),
            _ => unreachable!("a piece is convex or a half-space"),
        };
        Some(Gap::new(gap.distance, 0.0, gap.point_a, gap.normal))
    }

    /// The signed gap, also where the cores meet.
    pub fn signed_gap(&self, posed: &[Placed; 2], accuracy: f64) -> Gap {
        let params = |pair: &Pair| DistanceParams {
            accuracy: Some(accuracy.min(pair.default_accuracy())),
            ..DistanceParams::FULL
        };
        self.gap_by(posed, |pair| pair.gap(params(pair))).expect("no distance is beyond an infinite limit")
    }

    /// The same pieces with the second one moved.
    pub fn lifted(&self, by: Vec3) -> Self {
        Self { motion: RelativeMotion { offset: self.motion.offset + by, ..self.motion }, ..*self }
    }

    /// The gap along any direction. `None` with a half-space, which only its own normal parts from anything.
    pub fn gaps_along<'p>(&self, [a, b]: &'p [Placed; 2]) -> Option<impl Fn(Vec3) -> f64 + use<'p>> {
        let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { return None };
        let (pair, pose) = (Pair::new(own, &a.pose, other, &b.pose, self.planar), a.pose);
        Some(move |normal| {
            let local = pose.unrotate(normal);
            local.dot(pair.lowest(local).point) - pair.radii()
        })
    }

    /// As [`SeparatingPlane::step`].
    pub fn step(&self, posed: &[Placed; 2], normal: Vec3, room: f64, time: f64, left: f64) -> f64 {
        SeparatingPlane { motion: &self.motion, pieces: posed, time, left, normal, room, drift: self.drift }
            .step()
    }
}
