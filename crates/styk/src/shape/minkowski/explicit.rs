//! Points whose hull is the sum of two hulls, without forming every pair of vertices.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::MAX_VERTICES;
use crate::convex::polytope::{Edge, Polytope};
use crate::convex::{Core, Hull};
use crate::error::{Result, check_count};
use crate::math::predicates::orient2d;
use crate::math::{Vec2, Vec3, check_point, unit};

pub(super) fn in_range(point: Vec3) -> Result<Vec3> {
    check_point("the Minkowski sum", point.to_array())
}

/// In the plane, the edges of the sum are those of both polygons in order of angle.
pub(super) fn merge_edges(a: &[Vec3], b: &[Vec3]) -> Vec<Vec3> {
    // Each outline starts at its lexicographically least vertex, so its forward edges come first.
    let (a, b) = (Polytope::new(a), Polytope::new(b));
    let (a, b) = (a.vertices(), b.vertices());
    let edge = |outline: &[Vec3], at: usize| (outline[(at + 1) % outline.len()] - outline[at]).truncate();
    let is_backward = |edge: Vec2| (edge.x, edge.y) < (0.0, 0.0);
    let comes_first = |e: Vec2, f: Vec2| match (is_backward(e), is_backward(f)) {
        (own, other) if own == other => orient2d(Vec2::ZERO, e, f) >= 0,
        (_, other) => other,
    };
    let (mut i, mut j) = (0, 0);
    let next = || {
        let point = a[i % a.len()] + b[j % b.len()];
        if j == b.len() || (i < a.len() && comes_first(edge(a, i), edge(b, j))) {
            i += 1;
        } else {
            j += 1;
        }
        point
    };
    std::iter::repeat_with(next).take(a.len() + b.len()).collect()
}

/// In space, a hull of support points of the sum takes in the support point beyond each of its faces,
/// until none is new. Only points on the sum's boundary are ever formed.
pub(super) fn grow(a: &[Vec3], b: &[Vec3]) -> Result<Vec<Vec3>> {
    let [a, b] = [a, b].map(|points| Core::Hull(Arc::new(Hull::bare(points))));
    let (mut seen, mut points) = (BTreeSet::new(), Vec::new());
    let mut directions: Vec<Vec3> = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
    loop {
        let known = points.len();
        for direction in directions {
            let ((on_a, i), (on_b, j)) = (a.farthest(direction), b.farthest(direction));
            if seen.insert([i, j]) {
                points.push(in_range(on_a + on_b)?);
            }
        }
        if points.len() == known {
            return Ok(points);
        }
        check_count("vertices of a Minkowski sum", points.len(), 1, MAX_VERTICES)?;
        let hull = Polytope::new(&points);
        (points, directions) = (hull.vertices().to_vec(), ways_out(&hull));
    }
}

/// Directions whose support planes close in on the hull. Beside the face normals, a hull that is flat
/// or nearly so needs one across each sharp edge, and a segment some around it.
fn ways_out(hull: &Polytope) -> Vec<Vec3> {
    if let &[from, to] = hull.vertices() {
        let (x, y) = unit(to - from).unwrap_or(Vec3::X).any_orthonormal_pair();
        return vec![x, y, -x, -y];
    }
    let across_sharp = |&Edge { vertices, faces }: &Edge| {
        let [from, to] = vertices.map(|vertex| hull.vertices()[vertex as usize]);
        let [left, right] = faces.map(|face| hull.face_normal(face));
        if left.dot(right) < 0.0 { unit((to - from).cross(left - right)) } else { None }
    };
    let normals = (0..hull.face_count() as u32).map(|face| hull.face_normal(face));
    normals.chain(hull.edges().iter().filter_map(across_sharp)).collect()
}
