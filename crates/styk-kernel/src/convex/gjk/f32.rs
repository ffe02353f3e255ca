//! GJK in single precision, with the whole simplex in registers.
//!
//! The regions are those of `primitive::simplex`. A simplex of fewer than three corners repeats one, so
//! that every step is the same arithmetic: a face without area has no region, and of a face that appears
//! both ways round, the origin sees one.

use crate::convex::filter::lanes::{Point, last, next, pick, total};
use crate::convex::filter::minkowski::{MinkowskiF32, POINT_ERROR, SUPPORT_ERROR, Support};
use crate::math::Triple;
use crate::math::simd::*;

/// A search that needs more is cycling because of rounding.
const MOST_STEPS: usize = 24;

/// A step that gains less than this share of the distance is within rounding.
const LEAST_GAIN: f32 = 1e-6;

/// Keeps a comparison of squares from being decided by underflow.
const TINY: f32 = 1e-24;

/// Three corners, one to a lane. The fourth lane repeats the first.
#[derive(Clone, Copy)]
pub struct Triangle<S: Simd> {
    pub points: Triple<f32x4<S>>,
    pub features: u32x4<S>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The last support is farther than asked, by more than its error.
    Beyond,
    /// The triangle is nearer than asked, but for rounding.
    Close,
    /// The cores meet.
    Meeting,
    /// The triangle and the last support seem to hold the origin between them.
    Around,
    /// The triangle seems to hold the nearest point.
    Nearest,
}

pub struct End<S: Simd> {
    pub outcome: Outcome,
    pub triangle: Triangle<S>,
    pub direction: Point<S>,
    pub support: Support<S>,
}

/// Searches until the cores are farther apart than `beyond` units or, for a `VERDICT`, nearer. Then the
/// difference holds a ball of `inner_radius` about its centre, if that is positive.
#[inline(always)]
pub fn search<S: Simd, const VERDICT: bool>(
    difference: &MinkowskiF32<S>,
    mut direction: Point<S>,
    beyond: f32,
    inner_radius: f32,
) -> End<S> {
    let (far, near) = (square(beyond + SUPPORT_ERROR), square(beyond - SUPPORT_ERROR));
    let tangent = dot(difference.center, difference.center) - square(inner_radius);
    let tangent = if inner_radius > 0.0 { tangent.max(0.0) } else { f32::INFINITY };
    let mut support = difference.lowest(direction);
    let mut triangle =
        Triangle { points: support.point, features: u32x4::splat(direction.x.simd, support.features) };
    let (mut steps, mut height) = (0, f32::INFINITY);
    let outcome = loop {
        let reached = dot(direction, support.point);
        if square(reached) > far * dot(direction, direction) + TINY {
            break Outcome::Beyond;
        }
        if VERDICT && hides_origin(difference.center, tangent, support.point) {
            break Outcome::Meeting;
        }
        if reached >= height * (1.0 - LEAST_GAIN) || steps == MOST_STEPS {
            break Outcome::Nearest;
        }
        if steps == 0 {
            direction = support.point;
        } else if steps == 1 {
            direction = triangle.push_second(support);
        } else if let Some(towards) = triangle.push(support) {
            direction = towards;
        } else {
            break Outcome::Around;
        }
        (steps, height) = (steps + 1, dot(direction, support.point));
        if VERDICT && height * height < near * dot(direction, direction) {
            break Outcome::Close;
        }
        support = difference.lowest(direction);
        if !VERDICT && triangle.features.simd_eq(support.features).any_true() {
            break Outcome::Nearest;
        }
    };
    End { outcome, triangle, direction, support }
}

/// Whether the origin is in the hull of `point` and a ball, to which its squared tangent is given.
#[inline(always)]
fn hides_origin<S: Simd>(center: Point<S>, tangent: f32, point: Point<S>) -> bool {
    -square(dot(center, point)) > tangent * dot(point, point) + 32.0 * POINT_ERROR
}

#[inline(always)]
fn dot<S: Simd>(a: Point<S>, b: Point<S>) -> f32 {
    a.dot(b)[0]
}

/// The square, with the sign.
#[inline(always)]
fn square(x: f32) -> f32 {
    x * x.abs()
}

impl<S: Simd> Triangle<S> {
    /// Whether the true points behind these and `apex` hold the origin: the four volumes that it makes
    /// with their faces have one sign, by more than the points' errors can change them.
    #[inline(always)]
    pub fn encloses_with(&self, apex: Point<S>) -> bool {
        let own = self.points;
        let normals = own.cross(turned(own));
        let (sides, base) = (normals.dot(apex), -normals.dot(turned(turned(own)))[0]);
        let doubt = 4.0 * POINT_ERROR * (own.dot(own).max(apex.dot(apex)).reduce_max() + 4.0 * POINT_ERROR);
        (base.abs() > doubt) & (sides * 1f32.copysign(base)).simd_gt(doubt).all_true()
    }

    /// [`Self::push`] while there is one corner.
    #[inline(always)]
    fn push_second(&mut self, corner: Support<S>) -> Point<S> {
        let (a, e) = (corner.point, self.points - corner.point);
        let behind = a.dot(e);
        let is_behind = behind.simd_lt(0.0);
        self.keep(is_behind & mask32x4::from_bitmask(a.x.simd, 9), corner);
        // The lesser of two zeros depends on the instruction set.
        a * e.dot(e) - e * is_behind.select(behind, f32x4::splat(a.x.simd, 0.0))
    }

    /// Takes in a corner and gives a multiple of the new nearest point; `None` if they enclose the origin.
    #[inline(always)]
    fn push(&mut self, corner: Support<S>) -> Option<Point<S>> {
        let (a, own) = (corner.point, self.points);
        let (e, f) = (own - a, turned(own) - a);
        let (behind, length, shared) = (a.dot(e), e.dot(e), e.dot(f));
        let has_first = (next(behind) * shared).simd_gt(behind * next(length));
        let has_second = (behind * shared).simd_gt(next(behind) * length);
        let normal = e.cross(f);
        let height = normal.dot(a);
        let volume = normal.dot(Triple::new(last(e.x), last(e.y), last(e.z)));
        let facing = f32x4::from_bits(height.to_bits() ^ (pick(volume, [0; 4]).to_bits() & 1 << 31));
        if facing.simd_lt(0.0).all_true() {
            return None;
        }
        let faces = has_first & has_second & facing.simd_gt(0.0);
        let edges = behind.simd_lt(0.0) & !(has_second | before(has_first));
        // Where all the lanes hold one corner, the second makes room.
        let crowded = edges & before(edges) & mask32x4::from_bitmask(a.x.simd, 2);
        self.keep((faces | before(faces) | edges) & !crowded, corner);

        // With no corner ahead, this is a multiple of the apex itself.
        let to_edge = a * length - e * behind.min(0.0);
        let edges = edges | behind.min(next(behind)).min(last(behind)).simd_ge(0.0) & !faces;
        let sign = height.to_bits() & 1 << 31;
        Some(Triple::new(
            total(f32x4::from_bits(
                masked(faces, normal.x.to_bits() ^ sign) | masked(edges, to_edge.x.to_bits()),
            )),
            total(f32x4::from_bits(
                masked(faces, normal.y.to_bits() ^ sign) | masked(edges, to_edge.y.to_bits()),
            )),
            total(f32x4::from_bits(
                masked(faces, normal.z.to_bits() ^ sign) | masked(edges, to_edge.z.to_bits()),
            )),
        ))
    }

    /// Puts `corner` in all lanes but those `kept`.
    #[inline(always)]
    fn keep(&mut self, kept: mask32x4<S>, Support { point, features }: Support<S>) {
        self.points = Triple::select(kept, self.points, point);
        self.features = kept.select(self.features, u32x4::splat(point.x.simd, features));
    }
}

#[inline(always)]
fn masked<S: Simd>(mask: mask32x4<S>, bits: u32x4<S>) -> u32x4<S> {
    mask.to_vector().cast_unsigned() & bits
}

/// [`last`] for a mask.
#[inline(always)]
fn before<S: Simd>(mask: mask32x4<S>) -> mask32x4<S> {
    mask32x4::from_vector(last(mask.to_vector().bitcast()).bitcast())
}

#[inline(always)]
fn turned<S: Simd>(points: Triple<f32x4<S>>) -> Triple<f32x4<S>> {
    Triple::new(next(points.x), next(points.y), next(points.z))
}
