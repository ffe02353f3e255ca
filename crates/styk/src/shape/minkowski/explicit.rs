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
    let hulls = [a, b].map(|points| Arc::new(Hull::bare(points)));
    let [a, b] = hulls.clone().map(Core::Hull);
    if hulls[0].polytope.vertices().len().saturating_mul(hulls[1].polytope.vertices().len()) > MAX_VERTICES {
        let least = crossings(&hulls[0].polytope, &hulls[1].polytope, &b);
        check_count("vertices of a Minkowski sum", least, 0, MAX_VERTICES)?;
    }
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

/// How often the arcs of two Gauss maps clearly cross, up to just past the limit. Each crossing is a face of the sum with
/// four sides or more, so by Euler's formula the sum has more vertices than that. `core` is that of `b`.
fn crossings(a: &Polytope, b: &Polytope, core: &Core) -> usize {
    /// Crossings that are nearer than this along an arc count once, and a flatter one not at all.
    const CLEAR: f64 = 1e-9;
    let along = |from: Vec3, to: Vec3| {
        let (mut vertex, mut share, mut count) = (core.farthest(from).1, 0.0, 0);
        let (turn, place) = (to - from, |vertex: u32| b.vertices()[vertex as usize]);
        loop {
            // The share of the arc at which a neighbour takes over. Each step climbs along `turn`, so the walk ends.
            let takes_over = |&next: &u32| {
                let edge = place(next) - place(vertex);
                let rise = edge.dot(turn);
                (rise > CLEAR * edge.length() && place(next).dot(turn) > place(vertex).dot(turn))
                    .then(|| (-edge.dot(from) / rise, next))
            };
            match b.neighbours(vertex).iter().filter_map(takes_over).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((at, next)) if at < 1.0 - CLEAR => {
                    count += usize::from(at > share + CLEAR);
                    (vertex, share) = (next, at.max(share));
                }
                _ => return count,
            }
        }
    };
    let mut count = 0;
    for edge in a.edges().iter().filter(|_| a.dimension() > 1) {
        let [left, right] = edge.faces.map(|face| a.face_normal(face));
        count += across_sharp(a, edge)
            .map_or_else(|| along(left, right), |middle| along(left, middle) + along(middle, right));
        if count > MAX_VERTICES {
            break;
        }
    }
    count
}

/// The direction out of an edge whose faces meet at an acute angle.
fn across_sharp(hull: &Polytope, &Edge { vertices, faces }: &Edge) -> Option<Vec3> {
    let [from, to] = vertices.map(|vertex| hull.vertices()[vertex as usize]);
    let [left, right] = faces.map(|face| hull.face_normal(face));
    if left.dot(right) < 0.0 { unit((to - from).cross(left - right)) } else { None }
}

/// Directions whose support planes close in on the hull. Beside the face normals, a hull that is flat
/// or nearly so needs one across each sharp edge, and a segment some around it.
fn ways_out(hull: &Polytope) -> Vec<Vec3> {
    if let &[from, to] = hull.vertices() {
        let (x, y) = unit(to - from).unwrap_or(Vec3::X).any_orthonormal_pair();
        return vec![x, y, -x, -y];
    }
    let normals = (0..hull.face_count() as u32).map(|face| hull.face_normal(face));
    normals.chain(hull.edges().iter().filter_map(|edge| across_sharp(hull, edge))).collect()
}
