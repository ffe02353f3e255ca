//! The contact of two faces that lay on each other last time. It needs no search, only a proof.
//!
//! The deepest corner of their overlap is on a face or on two edges, which give an axis. The separation along that
//! bounds the signed distance from below. The corner bounds it from above, unless a shorter way leads out sideways.

use super::overlap::{Corners, Overlap};
use super::{ManifoldBuilder, NEARLY_PARALLEL};
use crate::convex::Pair;
use crate::convex::difference::Difference;
use crate::math::simd::*;
use crate::math::{Vec2, Vec3, max, min};

/// The sine and the cosine of the widest angle within which a direction counts as along the normal.
const SINE: f64 = 0.3;
const COSINE: f64 = 0.95;

impl ManifoldBuilder {
    /// The selected faces, if they are nearly parallel and belong to polytopes.
    #[inline]
    pub(super) fn parallel_faces(&self, pair: &Pair) -> Option<[u32; 2]> {
        let ((own, up), (other, down)) = (self.patches[0].face?, self.patches[1].face?);
        let is_parallel = (up + pair.pose.rotate(down)).length_squared() < NEARLY_PARALLEL * NEARLY_PARALLEL;
        (is_parallel & !pair.a.is_curved() & !pair.b.is_curved()).then_some([own, other])
    }

    /// Finds the overlap of two faces, and gives its normal if that is the pair's contact to within `tolerance`.
    #[inline]
    pub(super) fn between_faces(
        &mut self,
        pair: &Pair,
        faces: [u32; 2],
        limit: f64,
        tolerance: f64,
    ) -> Option<Vec3> {
        let normal = self.patches[0].select_numbered(&pair.a.core, faces[0])?;
        self.patches[1].select_numbered(&pair.b.core, faces[1])?;
        self.parallel_faces(pair)?;
        self.overlap.find(pair, &self.patches, normal, Some(limit));
        vectorized!(simd => self.overlap.proven_normal(simd, pair, tolerance))
    }
}

impl Overlap {
    #[inline(always)]
    fn proven_normal<S: Simd>(&self, simd: S, pair: &Pair, tolerance: f64) -> Option<Vec3> {
        let ([a, b], least) = (&self.outlines, self.least + pair.radii());
        let (mut axis, enough) = (Vec3::Z, least - tolerance);
        if self.count == 0 {
            return None;
        }
        if a.lowest(simd, -axis) + b.lowest(simd, axis) < enough {
            axis = -b.normal?;
            if a.lowest(simd, -axis) + b.lowest(simd, axis) < enough {
                let deepest = self.first_within(simd, self.least).truncate();
                let across =
                    a.side(a.nearest_side(simd, deepest).0).cross(b.side(b.nearest_side(simd, deepest).0));
                axis = (across * 1f64.copysign(across.z)).try_normalize()?;
            }
        }
        let (middle, greatest) = self.middle_and_greatest(simd);
        let widest = max(least.abs(), (greatest + pair.radii()).abs());
        let normal = self.frame.rotate(axis);
        // The points were found along z, and must hold along the axis too.
        let is_proven = ((axis - Vec3::Z).length_squared() * widest * widest <= tolerance * tolerance)
            & (Difference::new(simd, pair).least_height(normal) >= enough)
            && (least >= -tolerance
                || self.has_no_shorter_way(simd, pair, middle, [-least, widest], tolerance));
        is_proven.then_some(normal)
    }

    /// The mean of the corners, and the greatest of their distances.
    #[inline(always)]
    fn middle_and_greatest<S: Simd>(&self, simd: S) -> (Vec2, f64) {
        let zero = f64x4::splat(simd, 0.0);
        let (mut x, mut y, mut greatest) = (zero, zero, f64x4::splat(simd, self.least));
        for Corners { points, distances } in &self.corners {
            let (points, distances) = (points.load(simd), f64x4::simd_from(simd, *distances));
            let is_used = distances.simd_le(f64::MAX);
            (x, y) = (x + is_used.select(points.x, zero), y + is_used.select(points.y, zero));
            greatest = is_used.select(greatest.max(distances), greatest);
        }
        (Vec2::new(sum(x), sum(y)) / self.count as f64, greatest.reduce_max())
    }

    /// Whether the cores overlap by `depth`, less the tolerance, along every direction. No gap is wider than `widest`.
    ///
    /// Near the normal the deepest corner shows it. Sideways a disc about the `middle` of each face does, and
    /// near the opposite direction a core's centre.
    #[inline(always)]
    fn has_no_shorter_way<S: Simd>(
        &self,
        simd: S,
        pair: &Pair,
        middle: Vec2,
        [depth, widest]: [f64; 2],
        tolerance: f64,
    ) -> bool {
        let ([a, b], sine) = (&self.outlines, min(SINE, (tolerance / depth).sqrt()));
        let room = (a.nearest_side(simd, middle).1 + b.nearest_side(simd, middle).1).sqrt();
        let (point, need) = (middle.extend(a.corner(0).z), depth + widest);
        let is_behind =
            |offset: Vec3| COSINE * offset.z - SINE * (offset.x.abs() + offset.y.abs()) >= 2.0 * need;
        // An inner radius says that the centre of the box is in the core.
        let own = (pair.a.inner_radius > 0.0) & is_behind(point - self.frame.unrotate(pair.a.center));
        let other = (pair.b.inner_radius > 0.0)
            & is_behind(self.frame.unrotate(pair.pose.apply(pair.b.center)) - point);
        (room * (sine - 2.0 * NEARLY_PARALLEL) >= need) & (own | other)
    }
}
