//! The distance between two meshes.

use std::ops::ControlFlow;

use super::MeshPair;
use super::precise::SLACK;
use super::walk::{Leaf, PairQuery};
use crate::bvh::BestFirst;
use crate::convex::{Convex, DistanceParams, Gap, Pair};
use crate::math::simd::*;
use crate::math::{Vec3, max, min};
use crate::primitive::triangle_lanes::Triangles;

/// Where single precision may be too coarse, it gets this many nodes and exact pairs to show that it is not.
const SINGLE_STEPS: u32 = 1 << 12;

/// After this many exact pairs, the search in doubles stops telling apart distances within rounding.
const PAIRS_BEFORE_TIES: u32 = 1 << 15;

impl MeshPair<'_> {
    /// The least gap and its triangles, the lowest-numbered of equals; `None` if it is beyond `limit`.
    /// The distance is 0 exactly when the meshes meet.
    pub fn nearest(&self, limit: f64) -> Option<(Gap, [u32; 2])> {
        if let Some(numbers) = self.any_crossing() {
            return self.contact(self.standard_crossing().unwrap_or(numbers));
        }
        let mut nearest = Nearest::new(self, limit, f64::NEG_INFINITY);
        let _ = nearest.search();
        nearest.answer()
    }

    /// `false` is proven; `true` allows a distance greater than `limit` by rounding, unless that is 0.
    pub fn is_within(&self, limit: f64) -> bool {
        self.any_crossing().is_some() || (limit > 0.0 && Nearest::new(self, limit, limit).search().is_break())
    }

    /// The crossing that default trees find first, so that the layout does not choose the common point.
    fn standard_crossing(&self) -> Option<[u32; 2]> {
        let surfaces = self.surfaces.map(|surface| surface.standard());
        let same = (0..2).all(|side| std::ptr::eq(surfaces[side], self.surfaces[side]));
        if same { None } else { MeshPair { surfaces, ..*self }.any_crossing() }
    }

    /// A common point of two triangles that meet, and the way to part them.
    pub(super) fn contact(&self, numbers: [u32; 2]) -> Option<(Gap, [u32; 2])> {
        let gap = self.measure(numbers, |pair| {
            Some(Gap::new(0.0, 0.0, pair.common_point(), pair.gap(DistanceParams::FULL)?.normal))
        })?;
        // Before their vertices were rounded into the world, the meshes may have been just apart.
        Some((Gap { upper: self.rounding, ..gap }, numbers))
    }

    /// Runs `query` on two triangles of the world, about a nearby origin so that it keeps its digits.
    #[inline]
    fn measure(&self, [a, b]: [u32; 2], query: impl FnOnce(&Pair) -> Option<Gap>) -> Option<Gap> {
        let (a, b) = (self.world_triangle(0, a), self.world_triangle(1, b));
        let triangle_a = Convex::triangle([Vec3::ZERO, a[1] - a[0], a[2] - a[0]]);
        let triangle_b = Convex::triangle([b[0] - a[0], b[1] - a[0], b[2] - a[0]]);
        let gap = query(&Pair::in_one_frame(&triangle_a, &triangle_b, self.planar))?;
        Some(Gap { point_a: gap.point_a + a[0], ..gap })
    }
}

pub(super) struct Nearest<'a> {
    pair: &'a MeshPair<'a>,
    /// Pairs proven farther apart than this cannot be the answer.
    limit: f64,
    threshold: f32,
    /// A pair that may be this near ends the search.
    enough: f64,
    pub best: Option<(Gap, [u32; 2])>,
    /// The least lower bound of the pairs measured. All others are beyond `limit`.
    pub lower: f64,
    /// How many more nodes and exact pairs the search may take.
    steps: u64,
    /// The best pair's direction in a's frame. The gap along it parts that pair's neighbours best.
    towards: [f32; 3],
}

impl<'a> Nearest<'a> {
    pub fn new(pair: &'a MeshPair<'a>, limit: f64, enough: f64) -> Self {
        let threshold = pair.precision.threshold(limit);
        Self {
            pair,
            limit,
            threshold,
            enough,
            best: None,
            lower: f64::INFINITY,
            steps: u64::MAX,
            towards: [0.0; 3],
        }
    }

    /// The best pair so far, given that it does not meet.
    pub fn answer(&self) -> Option<(Gap, [u32; 2])> {
        let (gap, numbers) = self.best?;
        let distance = max(gap.distance, max(f64::EPSILON * self.pair.rounding, f64::MIN_POSITIVE));
        Some((Gap { distance, lower: max(self.lower, 0.0), upper: max(gap.upper, distance), ..gap }, numbers))
    }

    fn search(&mut self) -> ControlFlow<()> {
        let (pair, limit) = (self.pair, self.limit);
        self.steps = if pair.needs_doubles() { SINGLE_STEPS.into() } else { u64::MAX };
        pair.search::<BestFirst>(self)?;
        if self.steps > 0 {
            return ControlFlow::Continue(());
        }
        *self = Self::new(pair, limit, self.enough);
        self.search_precisely()
    }

    /// Far enough apart, all pairs tie within rounding. Then only pairs nearer than the best by more than
    /// rounding are looked for, and the lower bound gives way by as much.
    fn search_precisely(&mut self) -> ControlFlow<()> {
        let (pair, mut measured) = (self.pair, 0u64);
        pair.search_precisely(self.limit, &mut |numbers| {
            self.consider(numbers)?;
            measured += 1;
            let Some((best, _)) = self.best.filter(|_| measured > PAIRS_BEFORE_TIES.into()) else {
                return ControlFlow::Continue(self.limit);
            };
            let limit = min(self.limit, best.distance - (1.0 + SLACK) * pair.rounding);
            self.lower = min(self.lower, limit);
            ControlFlow::Continue(limit)
        })
    }

    pub fn consider(&mut self, numbers: [u32; 2]) -> ControlFlow<()> {
        self.spend();
        let pair = self.pair;
        let params = DistanceParams { accuracy: Some(0.0), limit: self.limit + pair.rounding };
        let Some(gap) = pair.measure(numbers, |pair| pair.gap(params)) else {
            return ControlFlow::Continue(());
        };
        let gap = gap.widened(pair.rounding);
        self.lower = min(self.lower, gap.lower);
        if self
            .best
            .is_none_or(|(best, best_numbers)| (gap.distance, numbers) < (best.distance, best_numbers))
        {
            self.best = Some((gap, numbers));
            self.towards = narrow(pair.poses[0].unrotate(gap.normal));
            self.limit = min(self.limit, max(gap.upper, 0.0));
            self.threshold = pair.precision.threshold(self.limit);
        }
        if gap.lower <= self.enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl PairQuery for Nearest<'_> {
    const DISTANCE: bool = true;

    #[inline(always)]
    fn threshold(&self) -> f32 {
        if self.steps > 0 { self.threshold } else { f32::NEG_INFINITY }
    }

    #[inline(always)]
    fn spend(&mut self) {
        self.steps = self.steps.saturating_sub(1);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, leaves: &[Leaf; 2]) -> ControlFlow<()> {
        let Some(near) = self.pair.facing(simd, leaves, self.threshold) else {
            return ControlFlow::Continue(());
        };
        let ([a, b], scale) = (&near, self.pair.precision.scale);
        let (own, others) = (Triangles::new(a.corners), Triangles::new(b.corners));
        for lane_a in a.lanes {
            let one = own.broadcast(lane_a);
            let between_centroids = others.corner_sum() - one.corner_sum();
            let bounds = one.gap_along_normals(&others).max(one.gap_towards(&others, between_centroids));
            let bounds = bounds.max(one.gap_towards(&others, Vec3x8::splat(simd, self.towards))) * scale;
            for lane_b in b.lanes.and(bounds.simd_le(self.threshold)) {
                if bounds[lane_b] <= self.threshold {
                    self.consider([leaves[0].numbers[lane_a], leaves[1].numbers[lane_b]])?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
