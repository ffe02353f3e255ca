//! The contact of two polygons: the ends of the stretch that their sides share, seen along the best separating axis.

use std::hint::select_unpredictable;

use super::patch::{EDGE_ON, face_of_cuboid, side_of_rectangle};
use super::{ContactPoint, FEATURE_REACH, NEARLY_PARALLEL};
use crate::convex::analytic::polygons::{PolygonLanes, best_edge};
use crate::convex::{DistanceParams, Feature, Pair, WarmStart};
use crate::math::simd::*;
use crate::math::{Mat3, Vec2, Vec3, max, min};

/// A reduced manifold of up to two points, in a's frame.
pub struct Stretch {
    pub normal: Vec3,
    /// The shapes are at least this far apart.
    pub separation: f64,
    pub(super) ends: [ContactPoint; 2],
    pub(super) len: usize,
}

impl Stretch {
    /// None if the shapes are beyond the limit.
    #[inline(always)]
    pub fn points(&self) -> &[ContactPoint] {
        &self.ends[..self.len.min(2)]
    }
}

/// The numbers and the places of the ends of an edge, or twice those of a corner.
type Ends = ([u32; 2], [Vec2; 2]);

/// An edge or a corner, with x across the normal and y along it.
struct Side {
    ends: [Vec2; 2],
    numbers: [u32; 2],
    slope: f64,
    /// Across the normal. It is infinite for a corner.
    length: f64,
}

impl Side {
    /// `normal` is in the frame of the ends, whose origin is at `origin`.
    #[inline(always)]
    fn new((numbers, [from, to]): Ends, normal: Vec2, origin: Vec2) -> Self {
        let place = |at: Vec2| Vec2::new(normal.perp_dot(at), normal.dot(at)) + origin;
        let (from, to) = (place(from), place(to));
        let run = if from.x == to.x { f64::INFINITY } else { to.x - from.x };
        Self { ends: [from, to], numbers, slope: (to.y - from.y) / run, length: run.abs() }
    }

    #[inline(always)]
    fn height(&self, x: f64) -> f64 {
        self.ends[0].y + (x - self.ends[0].x) * self.slope
    }

    #[inline(always)]
    fn feature(&self, x: f64, near: f64) -> Feature {
        let ([from, to], [first, second]) = (self.ends, self.numbers);
        let (to_first, to_second) = ((x - from.x).abs(), (x - to.x).abs());
        let (vertex, is_edge) =
            (select_unpredictable(to_first <= to_second, first, second), min(to_first, to_second) > near);
        Feature::of_dimension(
            is_edge.into(),
            select_unpredictable(is_edge, first.min(second), vertex),
            first.max(second),
        )
    }
}

/// A side of a rectangle or of a segment, by its number as a cuboid's face.
struct Flank {
    /// In the world.
    normal: Vec2,
    /// The half extents along the side, and along its normal.
    half: Vec2,
    /// Those of its ends, counter-clockwise.
    numbers: [u32; 2],
}

impl Flank {
    #[inline(always)]
    fn new(half: Vec3, turn: &Mat3, face: u32) -> Self {
        let (axis, live) = (face as usize / 2 % 2, half.truncate().cmpgt(Vec2::ZERO).bitmask());
        let (sign, ends) = [(1.0, [2, 0]), (-1.0, [1, 3]), (1.0, [0, 1]), (-1.0, [3, 2])][face as usize % 4];
        let column = select_unpredictable(axis == 0, &turn.x_axis, &turn.y_axis);
        let half = Vec2::new(half[1 - axis], half[axis]);
        Self { normal: column.truncate() * sign, half, numbers: [ends[0] & live, ends[1] & live] }
    }
}

impl Pair<'_> {
    /// Notes the sides of two rectangles that a normal of two points lies between.
    #[inline(always)]
    pub fn note_sides(&self, normal: Vec3, warm: &mut WarmStart) {
        let down = -self.pose.unrotate_in::<2>(normal);
        (warm.faces, warm.has_footprint) = (Some([face_of_cuboid(normal), face_of_cuboid(down)]), true);
    }

    /// [`Self::between_rectangles`] if those sides are nearly parallel and still give the best axis. No step then waits
    /// for a choice. The pair is [unturned](Self::unturned), and the rectangles are turned by `turns`.
    #[inline(always)]
    pub fn follow_sides(
        &self,
        turns: [&Mat3; 2],
        params: DistanceParams,
        warm: &WarmStart,
    ) -> Option<Stretch> {
        let ([own, other], shift) = (warm.faces?, self.pose.translation.truncate());
        let (a, b) = (Flank::new(self.a.half, turns[0], own), Flank::new(self.b.half, turns[1], other));
        let (up, down) = (a.normal, -b.normal);
        let seen = |normal: Vec2, it: Vec2| Vec2::new(normal.perp_dot(it), normal.dot(it));
        let (turn, from_a, from_b) = (seen(up, down), seen(up, shift), seen(down, shift));
        let reach = |half: Vec2| half * turn.y + Vec2::new(half.y, half.x) * turn.x.abs();
        let (of_a, of_b) = (from_a.abs() - a.half - reach(b.half), from_b.abs() - b.half - reach(a.half));
        let separation = max(of_a.y, of_b.y);

        let (middle, along) = (from_a - turn * b.half.y, Vec2::new(-turn.y, turn.x) * b.half.x);
        let ends = [Vec2::new(-a.half.x, a.half.y), a.half];
        let own = Side { ends, numbers: a.numbers, slope: 0.0, length: 2.0 * a.half.x };
        let (ends, slope) = ([middle - along, middle + along], -turn.x / turn.y);
        let other = Side { ends, numbers: b.numbers, slope, length: 2.0 * along.x.abs() };
        let stretch = self.stretch_between([own, other], separation, up, params)?;

        // The points were found along a's normal, and must hold along b's too.
        let (error, tilt) = (self.contact_tolerance(params.accuracy).depths, turn.x.abs());
        let widest = max(stretch.ends[0].distance.abs(), stretch.ends[1].distance.abs());
        let is_proven = (min(min(from_a.y, from_b.y), min(turn.y, min(a.half.x, b.half.x))) > 0.0)
            & (separation >= max(of_a.x, of_b.x))
            & (tilt < NEARLY_PARALLEL)
            & (tilt * (widest + tilt * self.radii()) <= error);
        let normal = select_unpredictable(of_b.y > of_a.y, down, up).extend(0.0);
        is_proven.then_some(Stretch { normal, ..stretch })
    }

    /// The contact of two shapes whose cores are rectangles or segments, if an axis proves it.
    #[inline(always)]
    pub fn between_rectangles(&self, params: DistanceParams) -> Option<Stretch> {
        let (own, other) = (self.a.half.truncate(), self.b.half.truncate());
        let (turn, shift) = (self.pose.rotation.x_axis.truncate(), self.pose.translation.truncate());
        let seen_by_b = Vec2::new(turn.dot(shift), turn.perp_dot(shift));
        let reach = |half: Vec2| turn.abs() * half.x + Vec2::new(turn.y, turn.x).abs() * half.y;
        let best = |apart: Vec2, offset: Vec2| {
            let sign = Vec2::ONE.copysign(offset);
            (
                max(apart.x, apart.y),
                select_unpredictable(apart.y > apart.x, sign.with_x(0.0), sign.with_y(0.0)),
            )
        };
        let (of_a, axis_a) = best(shift.abs() - own - reach(other), shift);
        let (of_b, axis_b) = best(seen_by_b.abs() - other - reach(own), seen_by_b);
        let normal = select_unpredictable(of_b > of_a, turn.rotate(axis_b), axis_a);
        let down = -Vec2::new(turn.dot(normal), turn.perp_dot(normal));
        self.stretch(
            (max(of_a, of_b), normal, down),
            [side_of_rectangle(own, normal), side_of_rectangle(other, down)],
            params,
        )
    }

    /// The same for two small polygons.
    #[inline(always)]
    pub(super) fn between_polygons<S: Simd>(
        &self,
        simd: S,
        [a, b]: [&PolygonLanes; 2],
        params: DistanceParams,
    ) -> Option<Stretch> {
        let edge = best_edge(simd, self, [a, b], params.limit + self.radii() + self.rounding);
        let normal = edge.normal(self, [a, b]);
        let (normal, down) = (normal.truncate(), -self.pose.unrotate_in::<2>(normal).truncate());
        let sides = [a.side(simd, normal, EDGE_ON), b.side(simd, down, EDGE_ON)];
        self.stretch((edge.separation, normal, down), sides, params)
    }

    /// Takes the separation of the cores along the normal `up`, whose opposite in b's frame is `down`.
    #[inline(always)]
    fn stretch(
        &self,
        (separation, up, down): (f64, Vec2, Vec2),
        [a, b]: [Ends; 2],
        params: DistanceParams,
    ) -> Option<Stretch> {
        let shift = self.pose.translation.truncate();
        let a = Side::new(a, up, Vec2::ZERO);
        let b = Side::new(b, -down, Vec2::new(up.perp_dot(shift), up.dot(shift)));
        // A side of slope s bulges by at most r s² / 2.
        let bulge = self.a.radius * a.slope * a.slope + self.b.radius * b.slope * b.slope;
        let mut stretch = self.stretch_between([a, b], separation, up, params)?;
        let tolerance = self.contact_tolerance(params.accuracy).depths;
        if bulge > 2.0 * tolerance && stretch.len == 2 {
            // Copies, so that nothing else needs to be in memory.
            let (pair, mut ends) = (*self, stretch.ends);
            stretch.len = pair.grown().move_to_surfaces(&mut ends, stretch.normal, tolerance);
            stretch.ends = ends;
        }
        Some(stretch)
    }

    /// The same for sides that are seen along `up`.
    #[inline(always)]
    fn stretch_between(
        &self,
        [a, b]: [Side; 2],
        separation: f64,
        up: Vec2,
        params: DistanceParams,
    ) -> Option<Stretch> {
        let (limit, tolerance) = (params.limit + self.rounding, self.contact_tolerance(params.accuracy));
        let start = max(min(a.ends[0].x, a.ends[1].x), min(b.ends[0].x, b.ends[1].x));
        let end = min(max(a.ends[0].x, a.ends[1].x), max(b.ends[0].x, b.ends[1].x));
        let near = max(FEATURE_REACH * min(a.length, b.length), self.rounding);
        let contact = |x: f64| {
            let height = a.height(x);
            let point = (up.perp() * x + up * (height + self.a.radius)).extend(0.0);
            let features = [a.feature(x, near), b.feature(x, near)];
            ContactPoint { point, distance: b.height(x) - height - self.radii(), features, triangle: None }
        };
        let ([first, second], separation) = ([contact(start), contact(end)], separation - self.radii());
        let (least, greatest) = (min(first.distance, second.distance), max(first.distance, second.distance));
        let (normal, is_beyond) = (up.extend(0.0), separation > limit);
        // No axis separates by more than the distance, so a contact point that attains it proves it.
        if !is_beyond & ((start > end + self.rounding) | (least > min(separation + tolerance.depths, limit)))
        {
            return None;
        }
        let is_long =
            end - start > tolerance.places && (end - start > 2.0 * near || first.features != second.features);
        let (ends, len) = match !is_beyond & (greatest <= limit) & is_long {
            true => ([first, second], 2),
            false => {
                ([if second.distance < first.distance { second } else { first }; 2], usize::from(!is_beyond))
            }
        };
        Some(Stretch { normal, separation: separation - self.rounding, ends, len })
    }
}
