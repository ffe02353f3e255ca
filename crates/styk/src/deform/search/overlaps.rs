//! The SIMD tests of the pair search: which of the 64 pairs of lanes of two nodes may overlap.

use fearless_simd::mask32x8;

use super::PairSearch;
use crate::bvh::implicit::Node;
use crate::deform::items::Items;
use crate::deform::jobs::Job;
use crate::deform::passing::pass_by;
use crate::math::simd::*;

/// With bit 8i + j for the pair of lanes i and j: those with i < j, and those with i = j.
const ABOVE_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// Comparing the times at which boxes overlap costs several times as much as comparing the boxes. It pays
/// from this level up, and wherever this many pairs of lanes are left.
const TIMED_LEVEL: u32 = 2;
const TIMED_PAIRS: u32 = 40;

impl PairSearch<'_> {
    /// Gaps along an axis are linear in time, so one that is open at 0 and at the horizon stays open.
    #[inline(always)]
    pub(super) fn overlaps<S: Simd, const MOVING: bool>(&self, simd: S, job: Job, horizon: f32) -> u64 {
        let [start, later] = self.instants::<S, MOVING>(simd, 0, job, horizon);
        let own = [self.shifted(simd, start), self.shifted(simd, later)];
        // Kept in memory, its lanes are broadcast by loads, which leaves the vector units to the comparisons.
        let own = std::hint::black_box(&own[..1 + usize::from(MOVING)]);
        let own = [&own[0], &own[usize::from(MOVING)]];
        let [[low, high], [later_low, later_high]] = self.instants::<S, MOVING>(simd, 1, job, horizon);
        let mut apart = [mask32x8::splat(simd, false); LANES];
        part_along(0, own, [low.x, later_low.x], [high.x, later_high.x], &mut apart);
        part_along(1, own, [low.y, later_low.y], [high.y, later_high.y], &mut apart);
        part_along(2, own, [low.z, later_low.z], [high.z, later_high.z], &mut apart);
        let kept = if job.level > 0 { ABOVE_DIAGONAL | DIAGONAL } else { ABOVE_DIAGONAL };
        let is_one_node = self.is_symmetric & (job.nodes[0] == job.nodes[1]);
        let set = !bits(apart) & std::hint::select_unpredictable(is_one_node, kept, u64::MAX);
        if MOVING && horizon > 0.0 && (job.level >= TIMED_LEVEL || set.count_ones() >= TIMED_PAIRS) {
            return set & !self.passing(job, horizon);
        }
        set
    }

    /// Without this, two bodies that pass on a diagonal would have every element tested against every other.
    #[inline(never)]
    fn passing(&self, job: Job, horizon: f32) -> u64 {
        vectorized!(simd => {
            let [start, later] = self.instants::<_, true>(simd, 0, job, horizon);
            let own = [self.shifted(simd, start), self.shifted(simd, later)];
            let [start, later] = self.instants::<_, true>(simd, 1, job, horizon);
            bits(pass_by(simd, &own, &[Node::store(start), Node::store(later)]))
        })
    }

    /// The low and high corners of one side's boxes, at the start and at the horizon.
    #[inline(always)]
    fn instants<S: Simd, const MOVING: bool>(
        &self,
        simd: S,
        side: usize,
        job: Job,
        horizon: f32,
    ) -> [[Vec3x8<S>; 2]; 2] {
        let ([start, end], level, index) = (&self.levels[side], job.level as usize, job.nodes[side] as usize);
        let [low, high] = start[level][index].load(simd);
        if !MOVING {
            return [[low, high]; 2];
        }
        let [end_low, end_high] = end[level][index].load(simd);
        let (left, gone) = (f32x8::splat(simd, 1.0 - horizon), f32x8::splat(simd, horizon));
        [[low, high], [low * left + end_low * gone, high * left + end_high * gone]]
    }

    #[inline(always)]
    fn shifted<S: Simd>(&self, simd: S, [low, high]: [Vec3x8<S>; 2]) -> Node {
        Node::store([low + Vec3x8::splat(simd, self.shifts[0]), high + Vec3x8::splat(simd, self.shifts[1])])
    }
}

/// Adds, for each lane of `own`, the other boxes that are on one side of it at both instants.
#[inline(always)]
fn part_along<S: Simd>(
    axis: usize,
    own: [&Node; 2],
    low: [f32x8<S>; 2],
    high: [f32x8<S>; 2],
    apart: &mut [mask32x8<S>; LANES],
) {
    for lane in 0..LANES {
        let above = low[0].simd_gt(own[0].high[axis][lane]) & low[1].simd_gt(own[1].high[axis][lane]);
        let below = high[0].simd_lt(own[0].low[axis][lane]) & high[1].simd_lt(own[1].low[axis][lane]);
        apart[lane] |= above | below;
    }
}

/// The pairs of lanes of two leaves that share a vertex: of a vertex and a face, or of two edges.
#[inline(always)]
pub(super) fn sharing<S: Simd>(simd: S, [own, other]: [&Items; 2], [a, b]: [u32; 2]) -> u64 {
    let (p, q) = (own.lanes(a as usize, 0), own.lanes(a as usize, 1));
    let first = u32x8::simd_from(simd, *other.lanes(b as usize, 0));
    let second = u32x8::simd_from(simd, *other.lanes(b as usize, 1));
    let last = u32x8::simd_from(simd, *other.lanes(b as usize, 2));
    let mut shares = [mask32x8::splat(simd, false); LANES];
    for lane in 0..LANES {
        shares[lane] =
            first.simd_eq(p[lane]) | second.simd_eq(p[lane]) | first.simd_eq(q[lane]) | last.simd_eq(q[lane]);
    }
    bits(shares)
}

#[inline(always)]
pub(super) fn bits<S: Simd>(masks: [mask32x8<S>; LANES]) -> u64 {
    let mut set = 0;
    for lane in 0..LANES {
        set |= masks[lane].to_bitmask() << (lane * LANES);
    }
    set
}
