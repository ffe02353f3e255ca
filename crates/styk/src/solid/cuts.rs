//! Cuts a triangle into convex pieces that no other triangle passes through, and finds the regions that need no cut.

use crate::math::{Plane, Vec3, triangle_normal, unit};
use crate::mesh::Surface;
use crate::topology::DisjointSets;

pub(super) type Segment = [Vec3; 2];

/// Convex, and wound as the triangle that it is a piece of.
pub(super) type Polygon = Vec<Vec3>;

/// The lines along which other triangles pass through one, or end within `margin` of it.
pub(super) fn segments(own: [Vec3; 3], others: impl Iterator<Item = [Vec3; 3]>, margin: f64) -> Vec<Segment> {
    let Some(normal) = triangle_normal(own[0], own[1], own[2]) else { return Vec::new() };
    let mut found = Vec::new();
    for other in others {
        let (heights, mut first) = (other.map(|corner| normal.dot(corner - own[0])), None);
        let mut through = None;
        for [a, b] in [[0, 1], [1, 2], [2, 0]] {
            if heights[a].abs().max(heights[b].abs()) <= margin {
                found.push([other[a], other[b]]);
            }
            if let Some(point) = crossing([other[a], other[b]], [heights[a], heights[b]]) {
                through = first.replace(point).map(|start| [start, point]);
            }
        }
        if let Some(segment) = through {
            found.push(segment);
        }
    }
    for [a, b] in [[0, 1], [1, 2], [2, 0]] {
        let side = Plane::through(own[a], unit((own[b] - own[a]).cross(normal)).unwrap_or(Vec3::ZERO));
        found = found.into_iter().filter_map(|segment| behind(segment, side.raised(margin))).collect();
    }
    found
}

/// A binary partition of a polygon, which extends each segment only across the piece that it is in.
pub(super) fn pieces(polygon: Polygon, normal: Vec3, segments: Vec<Segment>, margin: f64) -> Vec<Polygon> {
    let (mut done, mut waiting) = (Vec::new(), vec![(polygon, segments)]);
    while let Some((polygon, mut segments)) = waiting.pop() {
        if segments.is_empty() {
            done.push(polygon);
            continue;
        }
        let [a, b] = segments.swap_remove(segments.len() / 2);
        let plane = Plane::through(a, unit(normal.cross(b - a)).unwrap_or(Vec3::ZERO));
        let (low, high) = plane.span(&polygon);
        if low >= -margin || high <= margin {
            waiting.push((polygon, segments));
            continue;
        }
        for side in [plane, plane.flipped()] {
            let own = segments.iter().filter_map(|&segment| behind(segment, side.raised(-margin)));
            waiting.push((clipped(&polygon, side), own.collect()));
        }
    }
    done
}

pub(super) fn middle(polygon: &[Vec3]) -> Vec3 {
    polygon[0] + polygon.iter().map(|&corner| corner - polygon[0]).sum::<Vec3>() / polygon.len() as f64
}

/// A value for each triangle, which is the same for all that hang together by their vertices.
///
/// It is the median of three of them, since a hole or a fold can mislead one.
pub(super) fn by_region(surface: &Surface, triangles: &[u32], value: impl Fn(u32) -> i8) -> Vec<i8> {
    let corners =
        |(at, &triangle): (u32, &u32)| surface.triangles[triangle as usize].map(|vertex| [vertex, at]);
    let mut corners = Vec::from_iter((0..).zip(triangles).flat_map(corners));
    corners.sort_unstable_by_key(|corner| corner[0]);
    let (mut regions, mut values) = (DisjointSets::new(triangles.len()), vec![0; triangles.len()]);
    corners.windows(2).filter(|it| it[0][0] == it[1][0]).for_each(|it| regions.join(it[0][1], it[1][1], 1));
    for region in regions.components().iter().filter(|region| !region.is_empty()) {
        let asked = region.iter().step_by(region.len().div_ceil(3));
        let mut answers = Vec::from_iter(asked.map(|&at| value(triangles[at as usize])));
        answers.sort_unstable();
        region.iter().for_each(|&at| values[at as usize] = answers[answers.len() / 2]);
    }
    values
}

fn crossing([a, b]: Segment, [from, to]: [f64; 2]) -> Option<Vec3> {
    ((from > 0.0) != (to > 0.0)).then(|| a + (b - a) * (from / (from - to)))
}

fn behind([a, b]: Segment, plane: Plane) -> Option<Segment> {
    let heights = [plane.height(a), plane.height(b)];
    match crossing([a, b], heights) {
        Some(point) => Some([if heights[0] > 0.0 { b } else { a }, point]),
        None => (heights[0] <= 0.0).then_some([a, b]),
    }
}

fn clipped(polygon: &[Vec3], plane: Plane) -> Polygon {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (at, &a) in polygon.iter().enumerate() {
        let b = *polygon.get(at + 1).unwrap_or(&polygon[0]);
        let heights = [plane.height(a), plane.height(b)];
        if heights[0] <= 0.0 {
            kept.push(a);
        }
        if let Some(point) = crossing([a, b], heights) {
            kept.push(point);
        }
    }
    kept
}
