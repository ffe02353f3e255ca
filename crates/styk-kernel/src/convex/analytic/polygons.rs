//! The separating axis test for two small convex polygons, eight edges at a time.

use std::hint::select_unpredictable;

use super::{Answer, start_from};
use crate::convex::polytope::Polytope;
use crate::convex::{Gap, Pair, SHORTEST_SQUARED};
use crate::math::simd::*;
use crate::math::{Vec2, Vec3, max, min, unit};

/// Every edge meets every vertex, so beyond this GJK is faster.
const MOST_VERTICES: usize = 16;

/// A height carries the number of its edge or vertex in these bits.
const NUMBER_BITS: u64 = MOST_VERTICES as u64 - 1;

/// A counter-clockwise polygon in the plane z = 0. Edge `i` leaves vertex `i`.
///
/// Its lists go on round the polygon until they are full.
pub struct PolygonLanes {
    len: usize,
    x: [f64; MOST_VERTICES + 1],
    y: [f64; MOST_VERTICES + 1],
    numbers: [u8; MOST_VERTICES + 1],
    /// The edges' outward unit normals in x and y, and their heights along them.
    lines: [[f64; MOST_VERTICES]; 3],
}

impl PolygonLanes {
    pub fn new(polytope: &Polytope) -> Option<Box<Self>> {
        let (vertices, len) = (polytope.vertices(), polytope.vertices().len());
        if !(3..=MOST_VERTICES).contains(&len) {
            return None;
        }
        let mut lines = [[0.0; MOST_VERTICES]; 3];
        for edge in 0..MOST_VERTICES {
            let from = vertices[edge % len];
            let normal = unit((vertices[(edge + 1) % len] - from).cross(Vec3::Z))?;
            (lines[0][edge], lines[1][edge], lines[2][edge]) = (normal.x, normal.y, normal.dot(from));
        }
        let [x, y] = [0, 1].map(|axis| std::array::from_fn(|vertex| vertices[vertex % len][axis]));
        Some(Box::new(Self { len, x, y, numbers: std::array::from_fn(|at| (at % len) as u8), lines }))
    }

    #[inline(always)]
    fn vertex(&self, number: usize) -> Vec2 {
        Vec2::new(self.x[number], self.y[number])
    }

    #[inline(always)]
    fn normal(&self, edge: usize) -> Vec2 {
        Vec2::new(self.lines[0][edge], self.lines[1][edge])
    }

    /// How far the posed `other` is outside the edges, as numbered keys.
    #[inline(always)]
    fn separations<S: Simd>(&self, simd: S, other: &Self, pose: Placement) -> f64x4<S> {
        let mut highest = f64x4::splat(simd, f64::MIN);
        for first in [0, 8] {
            if first < self.len {
                let (low, high) = (self.lines(simd, first, pose), self.lines(simd, first + 4, pose));
                let mut lowest = [f64x4::splat(simd, f64::MAX); 2];
                for group in 0..other.len.div_ceil(4).min(MOST_VERTICES / 4) {
                    for vertex in 4 * group..4 * group + 4 {
                        let point = other.vertex(vertex);
                        lowest[0] = lowest[0].min(low[0] * point.x + low[1] * point.y);
                        lowest[1] = lowest[1].min(high[0] * point.x + high[1] * point.y);
                    }
                }
                highest =
                    highest.max(keys(lowest[0] + low[2], first)).max(keys(lowest[1] + high[2], first + 4));
            }
        }
        highest
    }

    /// Four lines in the frame that has the `pose`: their normals, and the heights of its origin above them.
    #[inline(always)]
    fn lines<S: Simd>(&self, simd: S, first: usize, Placement { turn, shift }: Placement) -> [f64x4<S>; 3] {
        let (x, y) = (four(simd, &self.lines[0], first), four(simd, &self.lines[1], first));
        let heights = x * shift.x + y * shift.y - four(simd, &self.lines[2], first);
        [x * turn.x + y * turn.y, y * turn.x - x * turn.y, heights]
    }

    /// The number of the highest vertex along `direction`.
    #[inline(always)]
    fn highest<S: Simd>(&self, simd: S, direction: Vec2) -> usize {
        self.highest_of(simd, [&self.x, &self.y], direction)
    }

    #[inline(always)]
    fn highest_of<S: Simd>(&self, simd: S, [x, y]: [&[f64]; 2], direction: Vec2) -> usize {
        let mut highest = f64x4::splat(simd, f64::MIN);
        for first in [0, 4, 8, 12] {
            if first < 8 || self.len > 8 {
                let heights = four(simd, x, first) * direction.x + four(simd, y, first) * direction.y;
                highest = highest.max(keys(heights, first));
            }
        }
        (highest.reduce_max().to_bits() & NUMBER_BITS) as usize
    }

    /// The numbers and the places of the ends of the edge that faces a unit direction. If its cosine is no more than
    /// `edge_on`, both are those of its higher end.
    #[inline(always)]
    pub fn side<S: Simd>(&self, simd: S, direction: Vec2, edge_on: f64) -> ([u32; 2], [Vec2; 2]) {
        let edge = self.highest_of(simd, [&self.lines[0], &self.lines[1]], direction);
        let mut ends = [edge, edge + 1];
        if self.normal(edge).dot(direction) <= edge_on {
            ends = [edge + usize::from(self.normal(edge).perp_dot(direction) > 0.0); 2];
        }
        (
            [self.numbers[ends[0]].into(), self.numbers[ends[1]].into()],
            [self.vertex(ends[0]), self.vertex(ends[1])],
        )
    }
}

#[inline(always)]
fn four<S: Simd>(simd: S, values: &[f64], first: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &values[first..first + 4])
}

#[inline(always)]
fn keys<S: Simd>(heights: f64x4<S>, first: usize) -> f64x4<S> {
    numbered(heights, u64x4::simd_from(heights.simd, [0, 1, 2, 3]) + first as u64, NUMBER_BITS)
}

/// A pose in the plane.
#[derive(Clone, Copy)]
struct Placement {
    /// The cosine and the sine.
    turn: Vec2,
    shift: Vec2,
}

impl Placement {
    /// The pose of b in a's frame, and that of a in b's.
    #[inline(always)]
    fn both(pair: &Pair) -> [Self; 2] {
        let own =
            Self { turn: pair.pose.rotation.x_axis.truncate(), shift: pair.pose.translation.truncate() };
        [own, Self { turn: Vec2::new(own.turn.x, -own.turn.y), shift: -own.unrotate(own.shift) }]
    }

    #[inline(always)]
    fn apply(self, point: Vec2) -> Vec2 {
        self.turn.rotate(point) + self.shift
    }

    #[inline(always)]
    fn unrotate(self, v: Vec2) -> Vec2 {
        Vec2::new(self.turn.dot(v), self.turn.perp_dot(v))
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub separation: f64,
    number: usize,
    of_b: bool,
}

impl Edge {
    #[inline(always)]
    fn of_key(key: f64, of_b: bool) -> Self {
        let bits = key.to_bits();
        Self { separation: f64::from_bits(bits & !NUMBER_BITS), number: (bits & NUMBER_BITS) as usize, of_b }
    }

    /// The unit direction from a to b.
    #[inline(always)]
    pub fn normal(self, pair: &Pair, [a, b]: [&PolygonLanes; 2]) -> Vec3 {
        let of_b = -pair.pose.rotation.x_axis.truncate().rotate(b.normal(self.number));
        select_unpredictable(self.of_b, of_b, a.normal(self.number)).extend(0.0)
    }
}

/// The edge that the other polygon is farthest outside. Stops early at an edge of a that is `beyond`.
#[inline(always)]
pub fn best_edge<S: Simd>(simd: S, pair: &Pair, [a, b]: [&PolygonLanes; 2], beyond: f64) -> Edge {
    let [of_b, of_a] = Placement::both(pair);
    let from_a = a.separations(simd, b, of_b).reduce_max();
    if Edge::of_key(from_a, false).separation > beyond {
        return Edge::of_key(from_a, false);
    }
    let from_b = b.separations(simd, a, of_a).reduce_max();
    Edge::of_key(max(from_a, from_b), from_b > from_a)
}

/// The separation is the signed distance if the other polygon's nearest vertex faces the edge. If not, that
/// vertex and the edge's nearer end are the closest points, unless two edges are parallel.
#[inline(always)]
pub fn across<S: Simd>(
    simd: S,
    pair: &Pair,
    polygon_pair: [&PolygonLanes; 2],
    edge: Edge,
    tolerance: f64,
) -> Answer {
    let (Edge { separation, number, of_b }, poses) = (edge, Placement::both(pair));
    let (own, other, pose) =
        (polygon_pair[usize::from(of_b)], polygon_pair[usize::from(!of_b)], poses[usize::from(of_b)]);
    let normal = own.normal(number);
    let nearest = other.highest(simd, -pose.unrotate(normal));
    let point = pose.apply(other.vertex(nearest));
    let (before, after) =
        (normal.perp_dot(own.vertex(number) - point), normal.perp_dot(point - own.vertex(number + 1)));
    if max(before, after) <= 0.25 * pair.rounding {
        let point_a = select_unpredictable(of_b, other.vertex(nearest), point - normal * separation);
        return Answer::Gap(Gap::new(
            separation,
            pair.rounding,
            point_a.extend(0.0),
            edge.normal(pair, polygon_pair),
        ));
    }
    let end = number + usize::from(before <= after);
    let ([a, b], [on_a, on_b]) = (polygon_pair, select_unpredictable(of_b, [nearest, end], [end, nearest]));
    let offset = poses[0].apply(b.vertex(on_b)) - a.vertex(on_a);
    let lowest = poses[0].apply(b.vertex(b.highest(simd, -poses[0].unrotate(offset))))
        - a.vertex(a.highest(simd, offset));
    let (squared, distance) = (offset.length_squared(), offset.length());
    let normal = offset * (distance * (1.0 / squared));
    let lower = min(normal.dot(lowest), distance);
    if (squared > SHORTEST_SQUARED) & (separation > 0.0) & (distance - lower <= tolerance) {
        let (point_a, normal) = (a.vertex(on_a).extend(0.0), normal.extend(0.0));
        return Answer::Gap(Gap { distance, lower, upper: distance, point_a, normal }.widened(pair.rounding));
    }
    start_from([(on_a % a.len) as u32, (on_b % b.len) as u32])
}
