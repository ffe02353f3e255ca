//! Whether two closed triangles meet, exactly, whatever their areas.
//!
//! Two triangles meet if and only if an edge of one meets the other. Only signs of exact
//! orientation tests and comparisons of coordinates decide.

use crate::math::predicates::{orient2d, orient3d};
use crate::math::{Aabb, Vec2, Vec3};

const EDGES: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 0)];

pub fn triangles_meet(a: &[Vec3; 3], b: &[Vec3; 3]) -> bool {
    let sides_of_a = sides(a, b);
    if all_on_one_side(sides_of_a) {
        return false;
    }
    let sides_of_b = sides(b, a);
    if all_on_one_side(sides_of_b) {
        return false;
    }
    if sides_of_a == [0; 3] && sides_of_b == [0; 3] {
        // They share a plane, unless both have collapsed to segments and those are skew.
        return coplanar_meet(a, b) && !edges_are_skew(a, b);
    }
    an_edge_meets(a, sides_of_a, b) || an_edge_meets(b, sides_of_b, a)
}

/// The side of the plane of `plane` for each corner; all zero if `plane` has no area.
#[inline]
fn sides(corners: &[Vec3; 3], plane: &[Vec3; 3]) -> [i8; 3] {
    corners.map(|corner| orient3d(plane[0], plane[1], plane[2], corner))
}

#[inline]
fn all_on_one_side([p, q, r]: [i8; 3]) -> bool {
    (p + q + r).abs() == 3
}

fn edges_are_skew(a: &[Vec3; 3], b: &[Vec3; 3]) -> bool {
    EDGES.iter().any(|&(i, j)| EDGES.iter().any(|&(k, l)| orient3d(a[i], a[j], b[k], b[l]) != 0))
}

/// If all `sides` are zero, one of the triangles has no area and is the union of its edges, so it is
/// enough that the other call looks at those.
fn an_edge_meets(edges: &[Vec3; 3], sides: [i8; 3], triangle: &[Vec3; 3]) -> bool {
    sides != [0; 3]
        && EDGES.iter().any(|&(i, j)| match (sides[i], sides[j]) {
            (0, 0) => coplanar_meet(&[edges[i], edges[j], edges[j]], triangle),
            (p, q) => p != q && line_pierces(edges[i], edges[j], triangle),
        })
}

fn line_pierces(p: Vec3, q: Vec3, triangle: &[Vec3; 3]) -> bool {
    let turns = EDGES.map(|(i, j)| orient3d(p, q, triangle[i], triangle[j]));
    !(turns.contains(&1) && turns.contains(&-1))
}

/// Projection along an axis keeps common points, and along at least one axis it makes no new ones.
fn coplanar_meet(a: &[Vec3; 3], b: &[Vec3; 3]) -> bool {
    Aabb::of_triangle(a).meets(&Aabb::of_triangle(b))
        && EDGES.iter().all(|&(x, y)| {
            let [a, b] = [a, b].map(|triangle| triangle.map(|p| Vec2::new(p[x], p[y])));
            !an_edge_separates(&a, &b) && !an_edge_separates(&b, &a)
        })
}

/// The separating axis test in the plane. It misses only collinear sets, which their boxes tell apart.
fn an_edge_separates(own: &[Vec2; 3], other: &[Vec2; 3]) -> bool {
    let inside = orient2d(own[0], own[1], own[2]);
    EDGES.iter().any(|&(i, j)| {
        let side = |corner: usize| orient2d(own[i], own[j], other[corner]);
        let first = side(0);
        first != 0 && first != inside && side(1) == first && side(2) == first
    })
}
