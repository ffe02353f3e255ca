//! The contact points of two sides in the plane: the ends of the stretch that they share, seen along the normal.

use std::hint::select_unpredictable;

use super::patch::Patch;
use super::{ContactPoint, FEATURE_REACH, ManifoldBuilder};
use crate::convex::{Feature, Pair};
use crate::math::{Vec2, Vec3, max, min};

/// An edge or a corner, with x across the normal and y along it.
struct Side {
    ends: [Vec2; 2],
    numbers: [u32; 2],
    slope: f64,
    /// Across the normal. It is infinite for a corner.
    length: f64,
}

impl Side {
    /// `normal` is in the patch's frame, whose origin is at `origin`.
    #[inline(always)]
    fn new(patch: &Patch, normal: Vec2, origin: Vec2) -> Self {
        let last = patch.corners.len() - 1;
        let place = |at: Vec3| Vec2::new(normal.perp_dot(at.truncate()), normal.dot(at.truncate())) + origin;
        let (from, to) = (place(patch.corners[0]), place(patch.corners[last]));
        let run = if from.x == to.x { f64::INFINITY } else { to.x - from.x };
        let numbers = [patch.numbers[0], patch.numbers[last]];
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
        let vertex = Feature::Vertex(select_unpredictable(to_first <= to_second, first, second));
        select_unpredictable(min(to_first, to_second) <= near, vertex, Feature::edge(first, second))
    }
}

impl ManifoldBuilder {
    /// [`Self::along`] for two polygons.
    #[inline]
    pub(super) fn along_in_plane(&mut self, pair: &Pair, normal: Vec3, limit: f64) {
        let (up, shift) = (normal.truncate(), pair.pose.translation.truncate());
        let seen_by_b = pair.pose.unrotate_in::<2>(normal);
        self.points.clear();
        self.patches[0].select(&pair.a.core, normal, true);
        self.patches[1].select(&pair.b.core, -seen_by_b, true);
        let a = Side::new(&self.patches[0], up, Vec2::ZERO);
        let b =
            Side::new(&self.patches[1], seen_by_b.truncate(), Vec2::new(up.perp_dot(shift), up.dot(shift)));
        let start = max(min(a.ends[0].x, a.ends[1].x), min(b.ends[0].x, b.ends[1].x));
        let end = min(max(a.ends[0].x, a.ends[1].x), max(b.ends[0].x, b.ends[1].x));
        if start > end + pair.rounding {
            return;
        }
        let near = max(FEATURE_REACH * min(a.length, b.length), pair.rounding);
        for x in [start, end] {
            let height = a.height(x);
            let distance = b.height(x) - height - pair.radii();
            if distance <= limit + pair.rounding {
                let point = (up.perp() * x + up * (height + pair.a.radius)).extend(0.0);
                let features = [a.feature(x, near), b.feature(x, near)];
                self.points.push(ContactPoint { point, distance, features, triangle: None });
            }
        }
    }
}
