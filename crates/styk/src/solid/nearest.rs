//! The triangle that is nearest to a point.

use std::ops::ControlFlow;

use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Visitor, descend};
use crate::math::predicates::orient3d;
use crate::math::simd::*;
use crate::math::{
    ABOVE_UNDERFLOW, Triple, Vec3, max, max_norm, norm, prefetch, rounding, triangle_normal, unit,
};
use crate::mesh::Surface;
use crate::primitive::triangle_lanes::{NEVER_ZERO, span};

const MOST_WAITING: usize = 8;

/// The point of a triangle or a segment that is nearest to another.
#[derive(Clone, Copy)]
pub(crate) struct Foot {
    pub point: Vec3,
    pub distance: f64,
    /// To the other point; or the triangle's normal, if the foot is on no edge.
    away: Vec3,
    on_face: bool,
}

impl Foot {
    /// Farther than any other.
    pub const NONE: Self =
        Self { point: Vec3::ZERO, distance: f64::INFINITY, away: Vec3::ZERO, on_face: false };

    #[inline(always)]
    pub fn on_segment(point: Vec3, a: Vec3, b: Vec3) -> Self {
        let (edge, offset) = (b - a, point - a);
        let fraction = max(edge.dot(offset) / max(edge.length_squared(), f64::MIN_POSITIVE), 0.0);
        let (foot, away) =
            if fraction < 1.0 { (a + edge * fraction, offset - edge * fraction) } else { (b, point - b) };
        let distance = if away.length_squared() > ABOVE_UNDERFLOW { away.length() } else { norm(away) };
        Self { point: foot, distance, away, on_face: false }
    }

    /// Only an edge that has the point on its outer side can hold the foot.
    pub fn on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Self {
        let normal = triangle_normal(a, b, c);
        let mut best = Self::NONE;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (edge, offset) = (to - from, point - from);
            let doubt = 8.0 * f64::EPSILON * max_norm(edge) * max_norm(offset);
            if normal.is_none_or(|normal| normal.cross(edge).dot(offset) <= doubt) {
                let foot = Self::on_segment(point, from, to);
                best = if foot.distance < best.distance { foot } else { best };
            }
        }
        match normal {
            Some(normal) if best.distance == f64::INFINITY => {
                let height = normal.dot(point - a);
                Self { point: point - normal * height, distance: height.abs(), away: normal, on_face: true }
            }
            _ => best,
        }
    }

    /// The unit vector to the point, unless rounding hides it.
    #[inline]
    pub fn direction(&self, point: Vec3, [a, b, c]: [Vec3; 3]) -> Option<Vec3> {
        if self.on_face {
            let side = orient3d(a, b, c, point);
            return (side != 0).then(|| self.away * f64::from(side));
        }
        unit(self.away).filter(|_| self.distance > rounding(max_norm(b - a) + max_norm(c - a)))
    }
}

/// The foot on the nearest triangle, and its number: the lowest of equals. If none is within `limit`,
/// the distance is only some greater one.
pub(super) fn nearest(surface: &Surface, point: Vec3, limit: f64) -> (Foot, u32) {
    let tree = surface.tree();
    let scale = tree.extent.radius + (point - tree.extent.center).length();
    let mut nearest = Nearest {
        surface,
        point,
        local: tree.extent.local(point),
        precision: Precision::new(scale, rounding(scale + tree.extent.reach)),
        threshold: f32::INFINITY,
        waiting: [([0.0; LANES], [0; LANES]); MOST_WAITING],
        waiting_len: 0,
        best: (Foot::NONE, 0),
    };
    nearest.tighten(limit as f32 * nearest.precision.per_scale);
    vectorized!(simd => {
        let _ = descend(simd, tree, &mut nearest);
        nearest.settle(simd);
    });
    nearest.best
}

/// Its bounds are squares of distances scaled to about 1.
struct Nearest<'a> {
    surface: &'a Surface,
    point: Vec3,
    local: [f32; 3],
    precision: Precision,
    threshold: f32,
    /// The lower bounds and the numbers of leaves' triangles. Most are outdone before they are measured
    /// in doubles.
    waiting: [([f32; LANES], [u32; LANES]); MOST_WAITING],
    waiting_len: usize,
    best: (Foot, u32),
}

impl Nearest<'_> {
    /// Measures in doubles the waiting triangles that may still be the nearest.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S) {
        let (mut near, mut count) = ([0; MOST_WAITING * LANES], 0);
        for (bounds, numbers) in &self.waiting[..std::mem::take(&mut self.waiting_len)] {
            for lane in LaneSet::of(f32x8::simd_from(simd, *bounds).simd_le(self.threshold)) {
                for vertex in self.surface.triangles[numbers[lane] as usize] {
                    prefetch(&self.surface.vertices[vertex as usize]);
                }
                (near[count], count) = (numbers[lane], count + 1);
            }
        }
        near[..count].iter().for_each(|&number| self.try_triangle(number));
    }

    #[inline(never)]
    fn try_triangle(&mut self, number: u32) {
        let foot = Foot::on_triangle(self.point, self.surface.triangle(number));
        if (foot.distance, number) < (self.best.0.distance, self.best.1) {
            self.best = (foot, number);
        }
    }

    /// Takes in a scaled upper bound. It and the lower bounds can each be off by the slack.
    #[inline(always)]
    fn tighten(&mut self, upper: f32) {
        let limit = upper + 2.0 * self.precision.slack as f32 * self.precision.per_scale;
        self.threshold = self.threshold.min(limit * limit);
    }
}

impl Visitor for Nearest<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let gaps = (boxes.center - Vec3x8::splat(simd, self.local)).along(&boxes.axes).abs() - boxes.half;
        (gaps * f32x8::splat(simd, self.precision.per_scale)).positive_squared()
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        self.surface.leaves.prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let ((leaf, lanes), point) = (slot.leaf(), Vec3x8::splat(simd, self.local));
        let ([a, b, c], scale) =
            (self.surface.leaves.load(simd, leaf), f32x8::splat(simd, self.precision.per_scale));
        let unused = f32x8::splat(simd, f32::INFINITY);
        let (lower, upper) = squared_bounds([(a - point) * scale, (b - point) * scale, (c - point) * scale]);
        self.tighten(upper.reduce_min().sqrt());
        let lower = lanes.others(simd).select(unused, lower);
        let (numbers, near) = (*self.surface.leaves.get(leaf).1, LaneSet::of(lower.simd_le(self.threshold)));
        near.for_each(|lane| prefetch(&self.surface.triangles[numbers[lane] as usize]));
        self.waiting[self.waiting_len] = (*lower, numbers);
        self.waiting_len += usize::from(!near.is_empty());
        if self.waiting_len == MOST_WAITING {
            self.settle(simd);
        }
        ControlFlow::Continue(())
    }
}

/// Bounds on the squared distances from the origin to triangles. Any point of a triangle gives an upper
/// one, and the gap along any direction a lower one, so neither suffers from a thin triangle.
#[inline(always)]
fn squared_bounds<S: Simd>(corners: [Vec3x8<S>; 3]) -> (f32x8<S>, f32x8<S>) {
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
    let first = a.dot(a).simd_lt(b.dot(b));
    Triple::new(first.select(a.x, b.x), first.select(a.y, b.y), first.select(a.z, b.z))
}
