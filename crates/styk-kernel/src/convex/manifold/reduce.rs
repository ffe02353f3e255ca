//! The few points of a contact that stand for all of it.

use super::ContactPoint;
use super::choice::{self, Block, Units};
use crate::convex::Feature;
use crate::math::simd::LANES;
use crate::math::{Vec2, Vec3, max, max_norm, min};

/// The differences that count as none.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub depths: f64,
    pub places: f64,
    /// A gap of up to this counts as touching, even if it is more than `depths`.
    pub(super) touching: f64,
}

impl Tolerance {
    #[inline(always)]
    pub fn new(depths: f64, places: f64) -> Self {
        Self { depths, places, touching: 0.0 }
    }
}

#[derive(Default)]
pub(super) struct Reducer {
    /// Each point's rank, which breaks ties by features in an order that hardly tells a from b, and its index.
    order: Vec<(u128, usize)>,
    blocks: Vec<Block>,
}

/// Whether the points are few enough, and each is a clear corner of their hull.
#[inline]
pub(super) fn are_corners(points: &[ContactPoint], normal: Vec3, planar: bool, near: f64) -> bool {
    let arm = |at: usize| points[at].point - points[0].point;
    let negligible = |longest: f64| 8.0 * f64::from(choice::IN_LINE) * longest + near * near;
    match (points.len(), planar) {
        (2, _) => arm(1).cross(normal).length_squared() > near * near,
        (3, false) => {
            let (b, c) = (arm(1), arm(2));
            b.cross(c).dot(normal).abs() > negligible(max(b.length_squared(), c.length_squared()))
        }
        (4, false) => {
            let (b, c, d) = (arm(1), arm(2), arm(3));
            let (x, y, z) = (b.cross(c).dot(normal), c.cross(d).dot(normal), d.cross(b).dot(normal));
            let [x, y, z, w] = [x.abs(), y.abs(), z.abs(), (x + y + z).abs()];
            let least = negligible(max(max(b.length_squared(), c.length_squared()), d.length_squared()));
            // If one is inside the others, their triangle is as large as the other three together.
            min(min(x, y), min(z, w)) > least && 2.0 * max(max(x, y), max(z, w)) < x + y + z + w - least
        }
        _ => false,
    }
}

/// Sorts up to four points by rank, and tells whether their ranks all differ.
#[inline]
fn sort_distinct(points: &mut [ContactPoint]) -> bool {
    let (mut ranks, mut are_distinct) = ([0; 4], true);
    for last in 0..points.len().min(4) {
        let (own, point, mut at) = (rank(points[last].features), points[last], last);
        while at > 0 && ranks[at - 1] >= own {
            are_distinct &= ranks[at - 1] != own;
            (ranks[at], points[at]) = (ranks[at - 1], points[at - 1]);
            at -= 1;
        }
        (ranks[at], points[at]) = (own, point);
    }
    are_distinct
}

impl Reducer {
    /// Keeps one point for each pair of features, and of those the ones that [`choice::choose`] takes.
    #[inline]
    pub fn reduce(
        &mut self,
        points: &mut Vec<ContactPoint>,
        normal: Vec3,
        planar: bool,
        tolerance: Tolerance,
    ) {
        if points.len() > 1
            && !(are_corners(points, normal, planar, tolerance.places) && sort_distinct(points))
        {
            self.choose(points, normal, planar, tolerance);
        }
    }

    fn choose(&mut self, points: &mut Vec<ContactPoint>, normal: Vec3, planar: bool, tolerance: Tolerance) {
        self.merge_duplicates(points);
        let ((u, v), origin) = (normal.any_orthonormal_pair(), points[self.order[0].1].point);
        let size = points.iter().map(|it| max_norm(it.point - origin)).fold(0.0, max);
        let units = Units::new(size, points.iter().map(|it| it.distance).fold(f64::INFINITY, min), tolerance);
        self.blocks.clear();
        self.blocks.resize(self.order.len().div_ceil(LANES), Block::EMPTY);
        for (at, &(_, index)) in self.order.iter().enumerate() {
            let ContactPoint { point, distance, .. } = points[index];
            let place = Vec2::new(u.dot(point - origin), v.dot(point - origin));
            self.blocks[at / LANES].set(at % LANES, &units, place, distance);
        }
        let (kept, len) = choice::choose(&self.blocks, &units, planar);
        let point = |at: usize| points[self.order[kept[at]].1];
        let chosen = [point(0), point(1), point(2), point(3)];
        points.clear();
        points.extend(chosen);
        points.truncate(len);
    }

    /// Sorts by rank. Points of the same features become the deepest, in the lowest-numbered triangle.
    #[inline]
    fn merge_duplicates(&mut self, points: &mut [ContactPoint]) {
        self.order.clear();
        self.order.extend(points.iter().enumerate().map(|(index, it)| (rank(it.features), index)));
        self.order.sort_unstable_by_key(|it| it.0);
        self.order.dedup_by(|&mut (rank, duplicate), (own, kept)| {
            let is_duplicate = rank == *own && points[duplicate].features == points[*kept].features;
            if is_duplicate {
                let triangle = points[*kept].triangle.min(points[duplicate].triangle);
                if points[duplicate].distance < points[*kept].distance {
                    *kept = duplicate;
                }
                points[*kept].triangle = triangle;
            }
            is_duplicate
        });
    }
}

#[inline]
fn rank(features: [Feature; 2]) -> u128 {
    let code = |feature| match feature {
        Feature::Vertex(number) => u64::from(number),
        Feature::Edge(from, to) => 1 << 61 ^ u64::from(from) << 30 ^ u64::from(to),
        Feature::Face(number) => 1 << 62 | u64::from(number),
    };
    let (a, b) = (code(features[0]), code(features[1]));
    u128::from(a.min(b)) << 64 | u128::from(a.max(b) << 1 | u64::from(a > b))
}
