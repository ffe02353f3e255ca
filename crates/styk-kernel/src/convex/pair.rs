//! The queries between two convex shapes, worked out in the frame of the first.

use super::gjk::{self, End, Outcome, Simplex, Stop};
use super::{Convex, WarmStart, epa, fast, scout};
use crate::math::simd::{Simd, vectorized};
use crate::math::{Isometry, Vec3, max, max_norm, min, rounding};

/// The share of the accuracy that the search may use up; the rest is for rounding.
pub(super) const SEARCH_SHARE: f64 = 0.9;

/// A signed distance with its proof.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub distance: f64,
    pub lower: f64,
    pub upper: f64,
    /// The point of b is `distance` further along `normal`.
    pub point_a: Vec3,
    pub normal: Vec3,
}

impl Gap {
    /// The same with the two bodies swapped.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { point_a: self.point_b(), normal: -self.normal, ..self }
    }

    /// A gap known up to `error`.
    #[inline(always)]
    pub fn new(distance: f64, error: f64, point_a: Vec3, normal: Vec3) -> Self {
        Self { distance, lower: distance - error, upper: distance + error, point_a, normal }
    }

    #[inline(always)]
    pub fn point_b(&self) -> Vec3 {
        self.point_a + self.normal * self.distance
    }

    #[inline(always)]
    pub fn widened(self, error: f64) -> Self {
        Self { lower: self.lower - error, upper: self.upper + error, ..self }
    }

    #[inline(always)]
    pub fn moved(self, pose: &Isometry) -> Self {
        Self { point_a: pose.apply(self.point_a), normal: pose.rotate(self.normal), ..self }
    }

    /// The gap after a has grown by `radius_a` and b by `radius_b`.
    #[inline(always)]
    pub fn shrunk(self, radius_a: f64, radius_b: f64) -> Self {
        let radii = radius_a + radius_b;
        Self {
            distance: self.distance - radii,
            lower: self.lower - radii,
            upper: self.upper - radii,
            point_a: self.point_a + self.normal * radius_a,
            normal: self.normal,
        }
    }
}

/// What a caller wants of a distance.
#[derive(Clone, Copy, Debug)]
pub struct DistanceParams {
    /// `None` is the default for the shapes.
    pub accuracy: Option<f64>,
    /// Distances proven greater than this are of no interest.
    pub limit: f64,
}

impl DistanceParams {
    pub const FULL: Self = Self { accuracy: None, limit: f64::INFINITY };
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub a: &'a Convex,
    pub b: &'a Convex,
    /// The pose of b in a's frame.
    pub pose: Isometry,
    /// Both lie in the plane z = 0, and must be parted within it.
    pub planar: bool,
    pub scale: f64,
    pub rounding: f64,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(a: &'a Convex, pose_a: &Isometry, b: &'a Convex, pose_b: &Isometry, planar: bool) -> Self {
        let scale = max_norm(pose_b.translation - pose_a.translation) + a.reach + b.reach;
        Self { a, b, pose: pose_a.relative(pose_b), planar, scale, rounding: rounding(scale) }
    }

    #[inline(always)]
    pub fn in_one_frame(a: &'a Convex, b: &'a Convex, planar: bool) -> Self {
        let scale = a.reach + b.reach;
        Self { a, b, pose: Isometry::IDENTITY, planar, scale, rounding: rounding(scale) }
    }

    /// The signed distance, or `None` if it is proven greater than the goal's limit.
    #[inline(always)]
    pub fn gap_with<S: Simd>(
        &self,
        simd: S,
        goal: DistanceParams,
        mut warm: Option<&mut WarmStart>,
    ) -> Option<Gap> {
        let beyond = goal.limit + self.radii() + self.rounding;
        let accuracy = goal.accuracy.unwrap_or_else(|| self.default_accuracy());
        let tolerance = max(SEARCH_SHARE * accuracy, self.rounding);
        let answer = if scout::measures(self) {
            scout::gap(self, beyond, tolerance, warm.as_deref_mut())
        } else {
            fast::gap(simd, self, beyond, tolerance)
        };
        let cores = match answer {
            fast::Answer::Beyond => return None,
            fast::Answer::Gap(gap) => gap,
            fast::Answer::Start(hint) => {
                self.search(&hint, warm, Stop::at_distance(self, beyond, tolerance))?
            }
        };
        let gap = cores.shrunk(self.a.radius, self.b.radius).widened(self.rounding);
        (gap.lower <= goal.limit).then_some(gap)
    }

    /// [`Self::gap_with`] for callers outside a SIMD kernel.
    pub fn gap(&self, goal: DistanceParams) -> Option<Gap> {
        vectorized!(simd => self.gap_with(simd, goal, None))
    }

    /// `false` proves a distance greater than the goal's limit, which must not be negative. `true`
    /// allows one greater by rounding or, with a curved shape, by the accuracy.
    #[inline(always)]
    pub fn is_within_with<S: Simd>(
        &self,
        simd: S,
        goal: DistanceParams,
        mut warm: Option<&mut WarmStart>,
    ) -> bool {
        let beyond = goal.limit + self.radii() + self.rounding;
        if let Some(verdict) = fast::is_within(simd, self, beyond) {
            return verdict;
        }
        if scout::decides(self)
            && let Some(verdict) = scout::is_within(self, beyond, warm.as_deref_mut())
        {
            return verdict;
        }
        let curved = self.a.is_curved() || self.b.is_curved();
        let allowance =
            if curved { 0.5 * goal.accuracy.unwrap_or_else(|| self.default_accuracy()) } else { 0.0 };
        let stop = Stop {
            beyond,
            close: beyond + allowance,
            tolerance: max(allowance, self.rounding),
            verdict: true,
        };
        self.run_gjk(&WarmStart::default(), warm, stop, &mut Simplex::new()).outcome != Outcome::Beyond
    }

    /// [`Self::is_within_with`] for callers outside a SIMD kernel.
    pub fn is_within(&self, goal: DistanceParams) -> bool {
        vectorized!(simd => self.is_within_with(simd, goal, None))
    }

    /// A point of both shapes, given that they meet.
    pub fn common_point(&self) -> Vec3 {
        let (offset, on_a) = self.closest_of_cores(self.rounding);
        if self.radii() > 0.0 { on_a + offset * (self.a.radius / self.radii()) } else { on_a }
    }

    /// The offset from a point of a's core to one of b's, shortest to within `tolerance`, and the former.
    pub(super) fn closest_of_cores(&self, tolerance: f64) -> (Vec3, Vec3) {
        let mut simplex = Simplex::new();
        gjk::run(
            self,
            &WarmStart::default(),
            Stop { beyond: f64::INFINITY, close: tolerance, tolerance, verdict: false },
            &mut simplex,
            &mut (),
        );
        simplex.witness()
    }

    #[inline(always)]
    pub fn radii(&self) -> f64 {
        self.a.radius + self.b.radius
    }

    #[inline(always)]
    pub fn default_accuracy(&self) -> f64 {
        max(self.a.relative_accuracy, self.b.relative_accuracy) * max(self.a.size(), self.b.size())
    }

    #[inline(always)]
    fn run_gjk(
        &self,
        hint: &WarmStart,
        warm: Option<&mut WarmStart>,
        stop: Stop,
        simplex: &mut Simplex,
    ) -> End {
        let start = warm.as_deref().filter(|warm| warm.direction != Vec3::ZERO).unwrap_or(hint);
        let end = gjk::run(self, start, stop, simplex, &mut ());
        if let Some(warm) = warm {
            *warm = simplex.remember(&end);
        }
        end
    }

    /// The gap between the cores by GJK and, if they meet, EPA.
    #[inline(always)]
    fn search(&self, hint: &WarmStart, warm: Option<&mut WarmStart>, stop: Stop) -> Option<Gap> {
        let mut simplex = Simplex::new();
        let End { outcome, lower, normal } = self.run_gjk(hint, warm, stop, &mut simplex);
        match outcome {
            Outcome::Beyond => None,
            Outcome::Close | Outcome::Meeting => Some(epa::depth(self, &simplex, stop.tolerance)),
            Outcome::Converged | Outcome::Stalled => {
                let (offset, point_a) = simplex.witness();
                let distance = offset.length();
                Some(Gap { distance, lower: min(lower, distance), upper: distance, point_a, normal })
            }
        }
    }
}
