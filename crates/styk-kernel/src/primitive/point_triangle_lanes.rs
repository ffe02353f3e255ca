//! The distance from a point to several triangles at once: bounds in single precision, offsets in doubles.

use fearless_simd::mask64x4;

use super::triangle_lanes::{NEVER_ZERO, span};
use crate::math::simd::*;
use crate::math::{ABOVE_UNDERFLOW, Triple};

type Lanes<S> = Triple<f64x4<S>>;

/// A triangle with a squared ratio of height to length below this is a sliver, for the caller to measure. On any
/// other, rounding moves the closest point by under 1e-9 along the triangle.
const SLIVER: f64 = 1e-5;

/// Four triangles as two edges from one corner, and the point as seen from there.
pub struct PointTriangles<S: Simd> {
    pub e: Lanes<S>,
    pub f: Lanes<S>,
    pub point: Lanes<S>,
}

impl<S: Simd> PointTriangles<S> {
    /// From the closest point to the point, the squared length of the longer edge, and the slivers.
    #[inline(always)]
    pub fn offsets(&self) -> (Lanes<S>, f64x4<S>, mask64x4<S>) {
        let (&Self { e, f, point }, zero) = (self, f64x4::splat(self.e.x.simd, 0.0));
        let (ee, ef, ff, pe, pf) = (e.dot(e), e.dot(f), f.dot(f), point.dot(e), point.dot(f));
        // The point is over s·e + t·f, once both are divided by the area.
        let (area, s, t) = (ee * ff - ef * ef, ff * pe - ef * pf, ee * pf - ef * pe);
        let (past_e, past_f, past_third) = (t.simd_lt(0.0), s.simd_lt(0.0), (s + t).simd_gt(area));
        // Of two edges that the point is past, the closest is on the first unless it is past that one's end
        // (Eberly, "Distance Between Point and Triangle in 3D", 1999).
        let on_e = past_e & !(past_f & pe.simd_le(0.0) | past_third & pe.simd_ge(ee));
        let on_f = past_f & !(past_third & pf.simd_ge(ff));
        let along = on_e.select(pe, on_f.select(pf, (pf - pe) + (ee - ef)));
        let length = on_e.select(ee, on_f.select(ff, (ff - ef) + (ee - ef)));
        let (share, per_area) = (
            (along / length.max(ABOVE_UNDERFLOW)).max(0.0).min(1.0),
            (zero + 1.0) / area.max(ABOVE_UNDERFLOW),
        );
        let s = on_e.select(share, on_f.select(zero, past_third.select(-share + 1.0, s * per_area)));
        let t = on_e.select(zero, (on_f | past_third).select(share, t * per_area));
        let longer = ee.max(ff);
        (point - e * s - f * t, longer, area.simd_le(longer * longer * SLIVER + ABOVE_UNDERFLOW))
    }
}

/// Bounds on the squared distances from the origin to triangles. Any point of a triangle gives an upper
/// one, and the gap along any direction a lower one, so neither suffers from a thin triangle.
#[inline(always)]
pub fn squared_bounds<S: Simd>(corners: [Vec3x8<S>; 3]) -> (f32x8<S>, f32x8<S>) {
    let ([a, b, c], one) = (corners, f32x8::splat(corners[0].x.simd, 1.0));
    let (e, f, towards) = (b - a, c - a, nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a)));
    let normal = e.cross(f);
    let (per_normal, to_edge) = (one / (normal.dot(normal) + NEVER_ZERO), towards.dot(towards));
    let sideways = a.cross(normal);
    let along_e = (f.dot(sideways) * per_normal).max(0.0).min(1.0);
    let along_f = (-e.dot(sideways) * per_normal).max(0.0).min(one - along_e);
    let on_face = a + e * along_e + f * along_f;
    let (low, high) = span(&corners, normal);
    let (over_face, over_edge) = (low.max(-high).max(0.0), span(&corners, towards).0.max(0.0));
    let lower = (over_face * per_normal * over_face).max(over_edge / (to_edge + NEVER_ZERO) * over_edge);
    (lower, to_edge.min(on_face.dot(on_face)))
}

#[inline(always)]
fn on_edge<S: Simd>(a: Vec3x8<S>, b: Vec3x8<S>) -> Vec3x8<S> {
    let back = a - b;
    a - back * (a.dot(back) / (back.dot(back) + NEVER_ZERO)).max(0.0).min(1.0)
}

#[inline(always)]
fn nearer<S: Simd>(a: Vec3x8<S>, b: Vec3x8<S>) -> Vec3x8<S> {
    Triple::select(a.dot(a).simd_lt(b.dot(b)), a, b)
}
