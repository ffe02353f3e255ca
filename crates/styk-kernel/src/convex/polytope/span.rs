//! How many dimensions a set of points fills, and the hull of a flat one.

use crate::math::predicates::{orient2d, orient3d};
use crate::math::{Vec2, Vec3};

pub(super) enum Span {
    Point,
    Line,
    /// Projection along this axis keeps the points apart.
    Plane {
        along: usize,
    },
    /// Four of the points that make a tetrahedron, the last seeing the others clockwise.
    Space {
        corners: [u32; 4],
    },
}

impl Span {
    /// The points are distinct.
    pub(super) fn of(points: &[Vec3]) -> Self {
        let &[a, .., b] = points else { return Self::Point };
        let shows_area = |c, along| orient2d(project(a, along), project(b, along), project(c, along)) != 0;
        let off_line = |(&c, i)| Some((i, c, [2, 1, 0].into_iter().find(|&along| shows_area(c, along))?));
        let Some((third, c, along)) = points.iter().zip(0..).find_map(off_line) else { return Self::Line };
        let last = points.len() as u32 - 1;
        match points.iter().map(|&d| orient3d(a, b, c, d)).zip(0..).find(|&(side, _)| side != 0) {
            None => Self::Plane { along },
            Some((-1, fourth)) => Self::Space { corners: [0, last, third, fourth] },
            Some((_, fourth)) => Self::Space { corners: [last, 0, third, fourth] },
        }
    }
}

/// As [`Span::Space`], but far apart, and for points in any order. `None` if they are flat to rounding.
pub(super) fn wide_tetrahedron(points: &[Vec3]) -> Option<[u32; 4]> {
    fn farthest(points: &[Vec3], measure: impl Fn(Vec3) -> f64) -> u32 {
        let farther = |best: (u32, f64), (at, &point)| match measure(point) {
            own if own > best.1 => (at, own),
            _ => best,
        };
        (0..).zip(points).fold((0, 0.0), farther).0
    }
    let first = farthest(points, |point| point.distance_squared(points[0]));
    let a = points[first as usize];
    let second = farthest(points, |point| point.distance_squared(a));
    let b = points[second as usize];
    let third = farthest(points, |point| (point - a).cross(b - a).length_squared());
    let c = points[third as usize];
    let fourth = farthest(points, |point| (b - a).cross(c - a).dot(point - a).abs());
    match orient3d(a, b, c, points[fourth as usize]) {
        0 => None,
        -1 => Some([first, second, third, fourth]),
        _ => Some([second, first, third, fourth]),
    }
}

/// In lexicographic order, which along a line is the order of position.
pub(super) fn sorted_and_distinct(points: &[Vec3]) -> Vec<Vec3> {
    let mut points = points.to_vec();
    points.sort_unstable_by_key(|p| p.to_array().map(rank));
    points.dedup();
    points
}

/// The corners of distinct points in a plane, by Andrew's monotone chain (1979).
pub(super) fn outline(mut points: Vec<Vec3>, along: usize) -> Vec<Vec3> {
    points.sort_unstable_by_key(|&p| project(p, along).to_array().map(rank));
    let mut corners = left_turns(points.iter(), along);
    corners.extend(left_turns(points.iter().rev(), along));
    corners
}

/// One chain of the outline, without its last corner.
fn left_turns<'a>(points: impl Iterator<Item = &'a Vec3>, along: usize) -> Vec<Vec3> {
    let mut chain = Vec::new();
    for &c in points {
        while let [.., a, b] = chain[..]
            && orient2d(project(a, along), project(b, along), project(c, along)) <= 0
        {
            chain.pop();
        }
        chain.push(c);
    }
    chain.pop();
    chain
}

fn project(point: Vec3, along: usize) -> Vec2 {
    Vec2::new(point[(along + 1) % 3], point[(along + 2) % 3])
}

/// An integer that sorts as `x` does, the same for both zeros.
pub(super) fn rank(x: f64) -> i64 {
    let magnitude = x.abs().to_bits() as i64;
    if x < 0.0 { -magnitude } else { magnitude }
}
