//! The narrow phase for convex shapes: which algorithm answers which pair of cores.
//!
//! | Cores | Intersection test | Distance and penetration depth |
//! |---|---|---|
//! | points, segments and cuboids; small polygons | analytic | analytic |
//! | a cylinder with one of those or another, in 3D | f32 filter | analytic |
//! | a hull with a polytope, in 3D | f32 filter | f32 filter |
//!
//! All other pairs, and whatever those cannot prove, go to GJK and EPA in doubles.

use super::analytic::clamped::{self, WitnessPair};
use super::analytic::polygons::{self, PolygonLanes};
use super::analytic::{boxes, cylinder};
use super::gjk::{self, End, Outcome, Simplex, Stop};
use super::{Core, DistanceParams, Gap, Pair, WarmStart, epa, filter};
use crate::math::simd::{Simd, vectorized};
use crate::math::{Vec3, max, min};

/// The share of the accuracy that the search may use up; the rest is for rounding.
pub(super) const SEARCH_SHARE: f64 = 0.9;

impl Pair<'_> {
    /// The signed distance, or `None` if it is proven greater than `params.limit`.
    #[inline(always)]
    pub fn gap_with<S: Simd>(
        &self,
        simd: S,
        params: DistanceParams,
        mut warm: Option<&mut WarmStart>,
    ) -> Option<Gap> {
        let beyond = params.limit + self.radii() + self.rounding;
        let accuracy = params.accuracy.unwrap_or_else(|| self.default_accuracy());
        let tolerance = max(SEARCH_SHARE * accuracy, self.rounding);
        let answer = if filter_measures(self) {
            filter::gap(self, beyond, tolerance, warm.as_deref_mut())
        } else {
            analytic_gap(simd, self, beyond, tolerance, warm.as_deref_mut())
        };
        let cores = match answer {
            Answer::Beyond => return None,
            Answer::Gap(gap) => gap,
            Answer::Start(hint) => self.search(&hint, warm, Stop::at_distance(self, beyond, tolerance))?,
        };
        let gap = cores.shrunk(self.a.radius, self.b.radius).widened(self.rounding);
        debug_assert!(gap.lower <= gap.upper, "{gap:?}");
        // A pose that was stored in single precision is orthonormal only to that.
        debug_assert!((gap.normal.length_squared() - 1.0).abs() < 1e-4, "{gap:?}");
        (gap.lower <= params.limit).then_some(gap)
    }

    /// [`Self::gap_with`] for callers outside a SIMD kernel.
    pub fn gap(&self, params: DistanceParams) -> Option<Gap> {
        vectorized!(simd => self.gap_with(simd, params, None))
    }

    /// `false` proves a distance greater than `params.limit`, which must not be negative. `true`
    /// allows one greater by rounding or, with a curved shape, by the accuracy. Its default is the smaller shape's.
    #[inline(always)]
    pub fn is_within_with<S: Simd>(
        &self,
        simd: S,
        params: DistanceParams,
        mut warm: Option<&mut WarmStart>,
    ) -> bool {
        let beyond = params.limit + self.radii() + self.rounding;
        if let Some(verdict) = analytic_is_within(simd, self, beyond) {
            return verdict;
        }
        if filter_decides(self)
            && let Some(verdict) = filter::is_within(self, beyond, warm.as_deref_mut())
        {
            return verdict;
        }
        let curved = self.a.is_curved() || self.b.is_curved();
        let allowance =
            if curved { 0.5 * params.accuracy.unwrap_or_else(|| self.touching_accuracy()) } else { 0.0 };
        let stop = Stop {
            beyond,
            close: beyond + allowance,
            tolerance: max(allowance, self.rounding),
            verdict: true,
        };
        self.run_gjk(&WarmStart::default(), warm, stop, &mut Simplex::new()).outcome != Outcome::Beyond
    }

    /// [`Self::is_within_with`] for callers outside a SIMD kernel.
    pub fn is_within(&self, params: DistanceParams) -> bool {
        vectorized!(simd => self.is_within_with(simd, params, None))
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

/// Whether the filter may decide an intersection test. Other pairs are spared the call.
#[inline(always)]
fn filter_decides(pair: &Pair) -> bool {
    let has_f32 =
        |core: &Core| matches!(core, Core::Hull(_) | Core::Cuboid(_) | Core::Point | Core::Cylinder { .. });
    !pair.planar & has_f32(&pair.a.core) & has_f32(&pair.b.core)
}

/// Whether the filter finds distances: the vertices have numbers, and are too many for a closed form.
#[inline(always)]
fn filter_measures(pair: &Pair) -> bool {
    let is_hull = |core: &Core| matches!(core, Core::Hull(_));
    !pair.planar
        & (is_hull(&pair.a.core) | is_hull(&pair.b.core))
        & !(pair.a.is_curved() | pair.b.is_curved())
}

/// What a closed form or the filter finds. `Start` leaves the pair to GJK in doubles.
pub enum Answer {
    /// The cores are farther apart than asked, rounding aside.
    Beyond,
    /// The gap between the cores, rounding aside.
    Gap(Gap),
    Start(WarmStart),
}

#[inline(always)]
fn analytic_gap<S: Simd>(
    simd: S,
    pair: &Pair,
    beyond: f64,
    tolerance: f64,
    warm: Option<&mut WarmStart>,
) -> Answer {
    match (&pair.a.core, &pair.b.core) {
        (Core::Cuboid(_) | Core::Point, Core::Point) => Answer::Gap(clamped::to_point(pair)),
        (Core::Cuboid(_), Core::Cuboid(_)) => between_cuboids(simd, pair, beyond, tolerance),
        _ if cylinder::applies(pair) => {
            if beyond < f64::INFINITY && filter::is_within(pair, beyond, warm) == Some(false) {
                return Answer::Beyond;
            }
            cylinder::gap(pair, tolerance).map_or(Answer::Start(WarmStart::default()), Answer::Gap)
        }
        _ => {
            let Some(polygon_pair) = polygon_pair(pair) else { return Answer::Start(WarmStart::default()) };
            let edge = polygons::best_edge(simd, pair, polygon_pair, beyond);
            if edge.separation > beyond {
                Answer::Beyond
            } else {
                polygons::across(simd, pair, polygon_pair, edge, tolerance)
            }
        }
    }
}

/// `None` unless both are small polygons in 2D.
#[inline(always)]
pub(super) fn polygon_pair<'a>(pair: &Pair<'a>) -> Option<[&'a PolygonLanes; 2]> {
    match (&pair.a.core, &pair.b.core) {
        (Core::Hull(a), Core::Hull(b)) if pair.planar => Some([a.polygon.as_ref()?, b.polygon.as_ref()?]),
        _ => None,
    }
}

#[inline(always)]
fn between_cuboids<S: Simd>(simd: S, pair: &Pair, beyond: f64, tolerance: f64) -> Answer {
    if pair.b.is_segment
        && let Some(answer) = WitnessPair::for_segment(simd, pair).answer(pair, tolerance)
    {
        return answer;
    }
    let axis = boxes::best_axis(simd, pair);
    if axis.separation > beyond {
        return Answer::Beyond;
    }
    if axis.separation > 0.0
        && let Some(answer) = WitnessPair::for_corners(simd, pair).answer(pair, tolerance)
    {
        return answer;
    }
    boxes::along(pair, axis)
}

/// Whether the cores are within `beyond`, rounding aside, if a closed form tells.
#[inline(always)]
fn analytic_is_within<S: Simd>(simd: S, pair: &Pair, beyond: f64) -> Option<bool> {
    let separation = match (&pair.a.core, &pair.b.core) {
        (Core::Cuboid(_) | Core::Point, Core::Point) => {
            return Some(clamped::to_point(pair).distance <= beyond);
        }
        (Core::Cuboid(_), Core::Cuboid(_)) if pair.b.is_segment => {
            return WitnessPair::for_segment(simd, pair).verdict(pair, beyond);
        }
        (Core::Cuboid(_), Core::Cuboid(_)) => boxes::scaled_separation(simd, pair),
        _ => {
            // Sharp tips can be far more apart than any edge shows, so only a clear overlap counts.
            let separation = polygons::best_edge(simd, pair, polygon_pair(pair)?, beyond).separation;
            Some(separation).filter(|separation| separation.abs() > pair.rounding)?
        }
    };
    ((separation <= 0.0) | (separation > beyond)).then_some(separation <= 0.0)
}
