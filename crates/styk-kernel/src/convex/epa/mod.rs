//! The penetration depth of two cores: the expanding polytope algorithm (EPA; van den Bergen, 2001).
//!
//! The depth is the distance from the origin to the boundary of the Minkowski difference. A polytope
//! inside the difference gives a lower bound on it, the support along any direction an upper one,
//! and each step pushes the polytope's nearest face out to its support.

pub(super) mod f32;
mod heights;
mod polygon;
mod polyhedron;

use std::thread::LocalKey;

use super::difference::{Difference, Vertex};
use super::gjk::Simplex;
use super::{Core, Gap, Pair};
use crate::math::predicates::{orient2d, orient3d};
use crate::math::simd::{Simd, vectorized};
use crate::math::{Isometry, Plane, Pool, Scratch, Vec3, max, min, triangle_normal, unit};
use polygon::Polygon;
use polyhedron::Polyhedron;

/// On polytopes the search always ends. This bounds the memory, at about 400 MB, should
/// hundreds of thousands of their faces tie.
const MOST_FACES: usize = 1 << 22;

/// Enough to follow a whole ring of tied directions on a curved core to the default accuracy. Only a
/// curved surface of ties, as between concentric near-spheres, takes more; the bounds then stay wider.
const MOST_CURVED_FACES: usize = 1 << 16;

/// What each vertex of a hull adds to that.
const FACES_PER_VERTEX: usize = 32;

thread_local! {
    static POLYGONS: Pool<Option<Box<Polygon>>> = const { Pool::new(Vec::new()) };
    static POLYHEDRA: Pool<Option<Box<Polyhedron>>> = const { Pool::new(Vec::new()) };
}

/// The boundary of a convex polytope inside the Minkowski difference.
trait Boundary {
    /// Starts from a simplex of positive orientation.
    fn reset(&mut self, corners: [Vertex; 4], scale: f64);
    /// How many faces it has had.
    fn len(&self) -> usize;
    /// The lowest face's outward unit normal, and an offset along it that none of its corners is below.
    fn lowest(&mut self) -> Plane;
    /// Takes in a vertex that is above the lowest face. `false` if it cannot.
    fn expand<S: Simd>(&mut self, simd: S, vertex: Vertex) -> bool;
    /// The point of a's core behind a boundary point within `tolerance` of `target`, if one is near
    /// the lowest face.
    fn point_on_a(&self, target: Vec3, tolerance: f64) -> Option<Vec3>;
}

/// The gap between cores that GJK found to touch or overlap.
pub(super) fn depth(pair: &Pair, simplex: &Simplex, tolerance: f64) -> Gap {
    let tolerance = max(tolerance, 2.0 * pair.rounding);
    match full_simplex(pair, simplex, tolerance) {
        Err(support) => touching(simplex, support),
        Ok(corners) if pair.planar => expand(&POLYGONS, pair, simplex, corners, tolerance),
        Ok(corners) => expand(&POLYHEDRA, pair, simplex, corners, tolerance),
    }
}

#[inline(always)]
fn expand<B: Boundary + Default>(
    pool: &'static LocalKey<Pool<Option<Box<B>>>>,
    pair: &Pair,
    simplex: &Simplex,
    corners: [Vertex; 4],
    tolerance: f64,
) -> Gap {
    let mut scratch = Scratch::borrow(pool);
    let boundary = &mut **scratch.get_or_insert_default();
    let (lowest, support, point_a) = vectorized!(simd => {
        boundary.reset(corners, pair.scale);
        search(&Difference::new(simd, pair), boundary, tolerance, most_faces(pair))
    });
    if boundary.len() > 2 * MOST_CURVED_FACES {
        *scratch = None;
    }
    if lowest <= 0.0 && support.offset <= tolerance {
        return touching(simplex, support);
    }
    let upper =
        if lowest > 0.0 { lowest * heights::ORDER_ERROR - lowest } else { simplex.witness().0.length() };
    let (distance, point_a) = match point_a {
        Some(point_a) => (-lowest, point_a),
        None => (-support.offset, point_after_parting(pair, support, tolerance)),
    };
    Gap {
        distance,
        lower: min(-support.offset, distance),
        upper: max(upper, distance),
        point_a,
        normal: -support.normal,
    }
}

#[inline(always)]
fn most_faces(pair: &Pair) -> usize {
    if !pair.a.is_curved() && !pair.b.is_curved() {
        return MOST_FACES;
    }
    let vertices = |core: &Core| if let Core::Hull(hull) = core { hull.polytope.vertices().len() } else { 0 };
    MOST_FACES.min(MOST_CURVED_FACES + FACES_PER_VERTEX * (vertices(&pair.a.core) + vertices(&pair.b.core)))
}

/// The height of the lowest face, a support plane as near to it as was found, and the witness if they agree.
#[inline(always)]
fn search<S: Simd>(
    difference: &Difference<S>,
    boundary: &mut impl Boundary,
    tolerance: f64,
    most_faces: usize,
) -> (f64, Plane, Option<Vec3>) {
    let mut best = Plane { normal: Vec3::X, offset: f64::INFINITY };
    while boundary.len() < most_faces {
        let face = boundary.lowest();
        let vertex = difference.lowest(-face.normal);
        let support = Plane { offset: face.normal.dot(vertex.point), ..face };
        if support.offset - face.offset <= tolerance {
            return (face.offset, support, boundary.point_on_a(face.normal * face.offset, 0.1 * tolerance));
        }
        best = *std::hint::select_unpredictable(support.offset < best.offset, &support, &best);
        if !boundary.expand(difference.simd, vertex) {
            break;
        }
    }
    (boundary.lowest().offset, best, None)
}

/// A point without coordinates so far below rounding that exact tests on them would need the heap.
#[inline]
fn flushed(point: Vec3) -> Vec3 {
    Vec3::select(point.abs().cmplt(Vec3::splat(1e-80)), Vec3::ZERO, point)
}

/// The gap where a support plane passes through the origin, to within the tolerance.
fn touching(simplex: &Simplex, support: Plane) -> Gap {
    let (offset, point_a) = simplex.witness();
    let upper = offset.length();
    Gap { distance: 0.0, lower: min(-support.offset, 0.0), upper, point_a, normal: -support.normal }
}

/// Moving b out through a support plane leaves the cores touching at their witness points.
#[cold]
fn point_after_parting(pair: &Pair, support: Plane, tolerance: f64) -> Vec3 {
    let translation = pair.pose.translation - support.normal * support.offset;
    Pair { pose: Isometry { translation, ..pair.pose }, ..*pair }.closest_of_cores(0.1 * tolerance).1
}

/// GJK's simplex, grown to have volume (in 2D, area); or a support plane that shows the depth to be zero.
///
/// The origin is on the simplex, so the supports perpendicular to it either lie near the origin or extend it.
#[inline]
fn full_simplex(pair: &Pair, simplex: &Simplex, tolerance: f64) -> Result<[Vertex; 4], Plane> {
    let (mut corners, mut len) = ([Vertex::default(); 4], 0);
    for vertex in simplex.vertices() {
        (corners[len % 4], len) = (vertex, len + 1);
    }
    let full = if pair.planar { 3 } else { 4 };
    // Each corner is dropped at most once and added at most once.
    for _ in 0..2 * full {
        if len >= full {
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| flushed(corners[corner].point));
            let side = if pair.planar {
                orient2d(a.truncate(), b.truncate(), c.truncate())
            } else {
                orient3d(a, b, c, d)
            };
            if side != 0 {
                corners.swap(0, usize::from(side < 0));
                return Ok(corners);
            }
            len = full - 1;
        }
        len = grow(pair, &mut corners, len, tolerance)?;
    }
    let normal = Vec3::X;
    Err(Plane { normal, offset: normal.dot(pair.lowest(-normal).point) })
}

/// Adds a corner, or drops one from a degenerate simplex. Gives the new number of corners.
#[cold]
fn grow(pair: &Pair, corners: &mut [Vertex; 4], len: usize, tolerance: f64) -> Result<usize, Plane> {
    let Some(normal) = perpendicular_to(&corners[..len]) else { return Ok(len - 1) };
    let [up, down] = [normal, -normal].map(|normal| {
        let vertex = pair.lowest(-normal);
        (vertex, Plane { normal, offset: normal.dot(vertex.point) })
    });
    let (near, far) = if up.1.offset <= down.1.offset { (up, down) } else { (down, up) };
    if near.1.offset <= tolerance {
        return Err(near.1);
    }
    corners[len] = far.0;
    Ok(len + 1)
}

/// A unit vector perpendicular to a simplex, and in the plane z = 0 if a point or a segment is. `None` if
/// the simplex is degenerate.
fn perpendicular_to(corners: &[Vertex]) -> Option<Vec3> {
    match corners {
        [a, b, c] => triangle_normal(a.point, b.point, c.point),
        [a, b] => {
            let edge = b.point - a.point;
            unit(edge.cross(Vec3::Z)).or(unit(edge.cross(Vec3::X)))
        }
        _ => Some(Vec3::X),
    }
}
