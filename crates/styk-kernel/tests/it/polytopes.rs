//! Hulls of integer points, checked in integer arithmetic.

use std::collections::BTreeSet;

use styk_kernel::convex::polytope::Polytope;
use styk_kernel::math::Vec3;

type Point = [i128; 3];

fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|i| a[i] - b[i])
}

fn cross(a: Point, b: Point) -> Point {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

fn dot(a: Point, b: Point) -> i128 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn rounded(point: Point) -> Vec3 {
    Vec3::from_array(point.map(|x| x as f64))
}

/// Integers in `-reach..=reach`.
fn integers(mut state: u64) -> impl FnMut(i128) -> i128 {
    move |reach| {
        state = state.wrapping_mul(0x2545_f491_4f6c_dd1d).wrapping_add(0x9e37_79b9);
        i128::from(state >> 20) % (2 * reach + 1) - reach
    }
}

fn lattice(reach: i128) -> impl Iterator<Item = Point> {
    let range = move || -reach..=reach;
    range().flat_map(move |x| range().flat_map(move |y| range().map(move |z| [x, y, z])))
}

/// Builds the hull of `points` times 2^`exponent`, and checks all that it promises.
fn checked_at(points: &[Point], exponent: i32) -> Polytope {
    let scaled = |&p: &Point| Vec3::from_array(p.map(|x| libm::scalbn(x as f64, exponent)));
    let hull = Polytope::new(&points.iter().map(scaled).collect::<Vec<_>>());
    let source = |vertex: &Vec3| *points.iter().find(|p| scaled(p) == *vertex).expect("an input point");
    let vertices: Vec<Point> = hull.vertices().iter().map(source).collect();
    assert_eq!(vertices.iter().collect::<BTreeSet<_>>().len(), vertices.len());
    if hull.dimension() < 2 {
        check_segment(&hull, &vertices, points);
    } else {
        (0..hull.face_count() as u32).for_each(|face| check_face(&hull, face, &vertices, points));
        check_adjacency(&hull);
    }
    hull
}

fn checked(points: &[Point]) -> Polytope {
    checked_at(points, 0)
}

fn check_segment(hull: &Polytope, vertices: &[Point], points: &[Point]) {
    assert_eq!((vertices.len(), hull.face_count()), (hull.dimension() + 1, 0));
    for &point in points {
        let (from, to) = (minus(vertices[0], point), minus(vertices[hull.dimension()], point));
        assert!(cross(from, to) == [0; 3] && dot(from, to) <= 0);
    }
    for vertex in 0..vertices.len() as u32 {
        assert_eq!(hull.neighbours(vertex), &[1 - vertex][..hull.dimension()]);
        assert!(hull.faces_at(vertex).is_empty());
    }
}

/// The face supports all the points, and is the strictly convex outline of those in its plane.
fn check_face(hull: &Polytope, face: u32, vertices: &[Point], points: &[Point]) {
    let corners: Vec<Point> = hull.face(face).iter().map(|&v| vertices[v as usize]).collect();
    let normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    assert!((hull.face_normal(face) - rounded(normal).normalize()).length() < 16.0 * f64::EPSILON);
    let height = |point: Point| dot(normal, minus(point, corners[0]));
    assert!(corners.iter().all(|&corner| height(corner) == 0));
    assert!(points.iter().all(|&point| height(point) <= 0));
    assert_eq!(points.iter().any(|&point| height(point) < 0), hull.dimension() == 3);
    let in_plane: Vec<Point> = points.iter().copied().filter(|&point| height(point) == 0).collect();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let left = |point| dot(normal.map(i128::signum), cross(minus(to, from), minus(point, from)));
        assert!(in_plane.iter().all(|&point| left(point) >= 0));
        assert_eq!(corners.iter().filter(|&&corner| left(corner) == 0).count(), 2);
    }
}

fn check_adjacency(hull: &Polytope) {
    assert_eq!(hull.vertices().len() + hull.face_count(), hull.edges().len() + 2, "Euler's formula");
    let mut sides = BTreeSet::new();
    for face in 0..hull.face_count() as u32 {
        let corners = hull.face(face);
        sides.extend((0..corners.len()).map(|i| (corners[i], corners[(i + 1) % corners.len()], face)));
    }
    assert_eq!(sides.len(), 2 * hull.edges().len());
    for edge in hull.edges() {
        let ([a, b], [left, right]) = (edge.vertices, edge.faces);
        assert!(sides.contains(&(a, b, left)) && sides.contains(&(b, a, right)));
    }
    for vertex in 0..hull.vertices().len() as u32 {
        let (ends, mut faces): (Vec<u32>, Vec<u32>) =
            sides.range((vertex, 0, 0)..(vertex + 1, 0, 0)).map(|&(_, to, face)| (to, face)).unzip();
        faces.sort_unstable();
        assert!(ends.len() >= hull.dimension());
        assert_eq!((hull.neighbours(vertex), hull.faces_at(vertex)), (&ends[..], &faces[..]));
    }
}

#[test]
fn repeated_collinear_and_coplanar_points_do_not_break_the_hull() {
    let mut next = integers(1);
    let mut dimensions = [0; 4];
    for case in 0..2000 {
        let axes: Vec<Point> = (0..(case % 5).min(3)).map(|_| [(); 3].map(|()| next(2))).collect();
        let (origin, reach) = ([(); 3].map(|()| next(9)), 3 + next(2));
        let points: Vec<Point> = (0..31 + next(30))
            .map(|_| {
                axes.iter().fold(origin, |point, axis| {
                    let steps = next(reach);
                    minus(point, axis.map(|x| x * steps))
                })
            })
            .collect();
        dimensions[checked(&points).dimension()] += 1;
    }
    assert!(dimensions.iter().all(|&count| count > 200), "{dimensions:?}");
}

#[test]
fn a_lattice_keeps_only_its_corners_at_any_scale() {
    for exponent in [-1074, -530, -100, 0, 97] {
        let hull = checked_at(&lattice(2).collect::<Vec<_>>(), exponent);
        assert_eq!((hull.vertices().len(), hull.edges().len(), hull.face_count()), (8, 12, 6));
    }
}

#[test]
fn no_cospherical_point_is_lost() {
    let points: Vec<Point> = lattice(33).filter(|&p| dot(p, p) == 1001).collect();
    assert!(points.len() > 400);
    assert_eq!(checked(&points).vertices().len(), points.len());
}

#[test]
fn slivers_have_accurate_normals() {
    let mut next = integers(2);
    for case in 0..300 {
        let long = [(); 3].map(|()| next(1 << 34));
        let points: Vec<Point> = (-6..6).map(|step| long.map(|x| x * step + next(1))).collect();
        checked_at(&points, [-140, 0, 60][case % 3]);
    }
}

#[test]
fn an_outline_in_the_plane_runs_counter_clockwise() {
    let hull = checked(&lattice(3).map(|[x, y, z]| [x + z, y, 0]).collect::<Vec<_>>());
    assert_eq!(hull.face(0), [0, 1, 2, 3]);
    assert_eq!([hull.face_normal(0), hull.face_normal(1)], [Vec3::Z, -Vec3::Z]);
}

#[test]
fn negative_zero_is_not_another_point() {
    let hull = Polytope::new(&[Vec3::new(-0.0, 1.0, 0.0), Vec3::new(-0.0, 2.0, 0.0), Vec3::ZERO, Vec3::Y]);
    assert_eq!(hull.vertices(), [Vec3::ZERO, 2.0 * Vec3::Y]);
}

/// A search of the whole cone for each waiting point would be quadratic here.
#[test]
fn a_vertex_with_very_many_edges_does_not_stall_the_build() {
    let rim = (-25_000..25_000).map(|x| rounded([x, x * x, 0]));
    let hull =
        Polytope::new(&rim.chain([Vec3::new(0.0, 1e8, 1e8), Vec3::new(0.0, 1e8, -1e8)]).collect::<Vec<_>>());
    assert_eq!((hull.vertices().len(), hull.face_count()), (50_002, 100_000));
}
