//! The exact signed distance from a cell's list of candidates.
//!
//! Triangles are measured in doubles, four at a time and with no branch on where the point is. The
//! sign is that at the cell's centre, changed by the triangles on the way from there.

use super::Sample;
use super::corners::{Corners, TOGETHER};
use super::domain::Domain;
use super::list::{GROUP, List};
use crate::math::simd::*;
use crate::math::{Triple, Vec3};
use crate::primitive::ClosestPoint;
use crate::primitive::point_triangle_lanes::PointTriangles;
use crate::solid::Solid;

/// From this distance on, rounding in [`PointTriangles`] changes the distance by under [`Solid::face_error`].
const NEAREST: f64 = 1e-6;

pub(super) struct ListSearch<'a> {
    pub solid: Solid<'a>,
    pub domain: &'a Domain,
    pub corners: &'a Corners,
}

/// The triangles between the cell's centre and the point.
#[derive(Default)]
struct Crossings {
    /// What the winding number gains on the way.
    turns: i32,
    /// Whether rounding hides a crossing, or its absence.
    has_doubt: bool,
}

impl ListSearch<'_> {
    /// `None` so near the surface that the mesh must decide. `unit` is the point in unit coordinates.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, list: List, point: Vec3, unit: Vec3) -> Option<Sample> {
        let (&Self { solid, domain, .. }, (nearest, crossings)) = (self, self.measure(simd, list, unit));
        let (offset, distance) = match nearest {
            Some(nearest) => nearest,
            None => self.measure_singly(simd, list, unit),
        };
        // An octant with no triangles is left to the mesh too.
        if !(NEAREST + domain.slack..f64::INFINITY).contains(&distance) {
            return None;
        }
        let is_inside = match (list.side.turns(), list.side.is_inside()) {
            (Some(turns), _) if !crossings.has_doubt && self.corners.are_counted => {
                solid.encloses(turns + crossings.turns)
            }
            (_, Some(is_inside)) => is_inside,
            _ => solid.contains(point),
        };
        let distance = distance * f64::from(1 - 2 * i32::from(is_inside));
        let error = domain.slack * domain.scale + solid.face_error();
        Some(Sample::new(distance * domain.scale, error, offset * (1.0 / distance)))
    }

    /// The shortest offset from the mesh to the point and its length, unless a sliver may have spoilt it.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, list: List, unit: Vec3) -> (Option<(Vec3, f64)>, Crossings) {
        let (point, to_center, slack) = (splat(simd, unit), list.center - unit, self.domain.slack);
        let (mut best, mut least) = (point, f64x4::splat(simd, f64::INFINITY));
        let (mut slivers, mut crossings, mut first) = (0, Crossings::default(), 0);
        let mut places = [0; GROUP + TOGETHER];
        while first < list.count {
            let mut left = self.corners.fetch(list.group(simd, first), &mut places);
            first += GROUP;
            for places in &places.as_chunks().0[..left.div_ceil(TOGETHER)] {
                let ([a, b, c], count) = (self.corners.gather(simd, places), left.min(TOGETHER));
                left -= count;
                let spans = PointTriangles { e: b - a, f: c - a, point: point - a };
                let (offset, longer, are_slivers) = spans.offsets();
                let squared = offset.dot(offset);
                best = Triple::select(squared.simd_lt(least), offset, best);
                least = squared.min(least);
                slivers |= are_slivers.to_bitmask();
                if list.side.turns().is_some() {
                    // Each number in the test is a sum of at most 18 products of three coordinates, and
                    // each of those is off by less than the slack.
                    let size = spans.point.dot(spans.point) + longer + (to_center.length_squared() + slack);
                    crossings.add(&spans, splat(simd, to_center), size * (200.0 * slack), count);
                }
            }
        }
        let (highest, lane) = highest_lane(-least);
        let nearest = (Vec3::new(best.x[lane], best.y[lane], best.z[lane]), (-highest).sqrt());
        ((slivers == 0).then_some(nearest), crossings)
    }

    #[inline(always)]
    fn measure_singly<S: Simd>(&self, simd: S, list: List, unit: Vec3) -> (Vec3, f64) {
        let mut best = ClosestPoint::NONE;
        for first in (0..list.count).step_by(GROUP) {
            for place in list.group(simd, first) {
                let closest = ClosestPoint::on_triangle(unit, self.corners.of(place));
                best = if closest.distance < best.distance { closest } else { best };
            }
        }
        (unit - best.point, best.distance)
    }
}

impl Crossings {
    /// Counts the first triangles by the way they are crossed. Every triangle that meets the cell is listed.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        spans: &PointTriangles<S>,
        to_center: Triple<f64x4<S>>,
        doubt: f64x4<S>,
        count: usize,
    ) {
        let (&PointTriangles { e, f, point }, lanes) = (spans, LaneSet::first(count));
        let (normal, across) = (e.cross(f), to_center.cross(point));
        // The line passes through the triangle if u, v and w agree in sign (Möller and Trumbore, 1997).
        // The point and the centre are on the two sides of its plane if `near` and `far` agree with them.
        let (rise, u, v, near) = (normal.dot(to_center), f.dot(across), -e.dot(across), -normal.dot(point));
        let (w, far) = (rise - u - v, rise - near);
        let (low, high) = (u.min(v).min(w).min(near).min(far), u.max(v).max(w).max(near).max(far));
        let (entered, left) = (lanes.and(low.simd_gt(doubt)).0, lanes.and(high.simd_lt(-doubt)).0);
        let missed = lanes.and(low.simd_lt(-doubt) & high.simd_gt(doubt)).0;
        self.turns += entered.count_ones() as i32 - left.count_ones() as i32;
        self.has_doubt |= entered | left | missed != lanes.0;
    }
}
