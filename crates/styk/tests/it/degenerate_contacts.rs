//! Contacts and separating axes on slivers, rotated grids and exact ties.

use std::array::from_fn;

use styk::{Body, Manifold, Mesh, Pose, Query, Shape, separating_axis};
use styk_oracle::Rng;

use crate::contacts::{manifolds, outside};
use crate::separating::pose;
use crate::vectors::{length, minus, plus, times};

fn at<const D: usize>(shape: &Shape<D>, position: [f64; D]) -> Body<'_, D> {
    shape.at(Pose::at(position).unwrap())
}

/// The least distance of any contact, once it is checked that every point is on its body.
#[track_caller]
fn least<const D: usize>(a: Body<D>, b: Body<D>, margin: f64, slack: f64) -> f64 {
    let found = manifolds(a, b, margin);
    for contact in found.iter().flat_map(Manifold::contacts) {
        let stray = outside(contact.point_a, a).max(outside(contact.point_b, b));
        assert!(stray <= slack, "off by {stray}: {a:?} {b:?} {found:?}");
    }
    found.iter().map(|manifold| manifold.deepest().distance).fold(f64::INFINITY, f64::min)
}

#[track_caller]
fn assert_least<const D: usize>(a: &Shape<D>, b: Body<D>, margin: f64, expected: f64) {
    let found = least(a.into(), b, margin, 1e-5);
    assert!((found - expected).abs() < 1e-5, "{found}, not {expected}");
}

#[test]
fn a_sliver_ends_at_its_corners() {
    let capsule = Shape::capsule(0.5, 1.0).unwrap();
    let hull = Shape::hull([[-0.3, 0.2, -0.1], [0.1, 0.4, 0.1], [0.3, 0.5, 0.2], [-0.5, -0.3, 0.0]]).unwrap();
    assert_least(&hull, at(&capsule, [0.5, 0.6, 0.4]), 0.0, 0.05f64.sqrt() - 0.5);

    let triangle = Shape::triangle([-0.1, 0.2, 0.2], [0.1, 0.2, 0.1], [0.5, 0.2, -0.1]).unwrap();
    let segment = Shape::segment([0.0; 3], [-2.0, 2.0, 1.0]).unwrap();
    assert_least(&triangle, at(&segment, [0.3, -0.3, 0.0]), 0.1, 0.074536);

    let mesh = Mesh::new(vec![[-0.2, 0.3, -0.3], [0.2, 0.7, -0.5], [0.4, 0.9, -0.6]], vec![[0, 1, 2]]);
    assert_least(&mesh.unwrap().into(), at(&capsule, [-0.5, 0.0, 0.1]), 0.1, 0.18f64.sqrt() - 0.5);
}

#[test]
fn a_triangle_exactly_in_line_has_no_face() {
    let rod = Shape::cuboid([0.0, 1.0, 0.0]).unwrap();
    for middle in [[-0.3, -0.5, -0.3], [-0.2, -0.2, 0.0]] {
        let line = Shape::triangle([-0.4, -0.8, -0.6], middle, [-0.1, 0.1, 0.3]).unwrap();
        let (rod, apart) = (at(&rod, [0.1, -0.1, -0.2]), 1.1 / 10f64.sqrt());
        assert_least(&line, rod, 1.0, apart);
        assert!((separating_axis(&line, rod).unwrap().separation - apart).abs() < 1e-12);
    }
}

#[test]
fn a_cap_of_no_width_touches_at_a_point() {
    let (cube, needle) = (Shape::cuboid([1.0; 3]).unwrap(), Shape::cylinder(1e-17, 0.1).unwrap());
    assert_least(&cube, at(&needle, [1.0, 0.0, 1.1]), 0.01, 0.0);
}

#[test]
fn nearly_flat_shapes_are_parted_within_their_line_or_plane() {
    let (sliver, point) =
        (Shape::triangle([1.8, 2.4, 0.0], [1.2, 1.6, 0.0], [0.6, 0.8, 0.0]), Shape::point());
    let best = separating_axis(&sliver.unwrap(), at(&point, [-1.8, -2.4, 0.0])).unwrap();
    assert!((best.separation - 4.0).abs() < 1e-12 && length(minus(best.axis, [-0.6, -0.8, 0.0])) < 1e-12);

    let rng = &mut Rng::new(1);
    for _ in 0..100 {
        let turn = pose::<3>(rng, false);
        let grid = (0..16).map(|i| turn.transform([f64::from(i % 4) / 3.0, f64::from(i / 4) / 3.0, 0.0]));
        let best = separating_axis(&Shape::hull(grid).unwrap(), at(&point, turn.transform([2.0, 0.5, 0.0])));
        assert!((1e-15..1.0 + 1e-12).contains(&best.as_ref().unwrap().separation), "{best:?}");
    }
}

#[test]
fn a_face_that_ties_with_an_edge_has_its_own_point() {
    let (line, capsule) = (Shape::polyline([[0.0, 0.0], [2.0, 0.0]]), Shape::capsule(0.1, 1.0).unwrap());
    let found = styk::contacts(&line.unwrap(), at(&capsule, [1.25, 0.25]));
    assert_eq!((found.len(), found[0].normal), (1, [0.0, 1.0]));
    assert!(length(minus(found[0].deepest().point_b, [1.25, -0.85])) < 1e-9, "{found:?}");

    let (floor, capsule) = (Shape::height_field(&[0.0; 4], 2, [1.0, 2.0]), Shape::capsule(0.25, 1.0));
    assert_least(&floor.unwrap(), at(&capsule.unwrap(), [0.25, -0.75, 0.75]), 0.0, -0.5);
}

#[test]
fn a_cone_deep_in_a_ridge_has_its_points_on_both() {
    let ridge = Shape::height_field(&[0.0, 1.0, 0.0, 0.0, 0.0, 0.0], 3, [1.0, 2.0]).unwrap();
    let cone = Shape::cone(0.5, 1.0).unwrap();
    assert!(least((&ridge).into(), at(&cone, [0.112, -0.06, 0.126]), 0.0, 1e-5) < -0.1);
}

#[test]
fn a_shape_deep_in_a_flat_mesh_has_no_second_normal() {
    let (vertices, triangles) = styk_oracle::meshes::grid(8);
    let (floor, cone) = (Mesh::new(vertices, triangles).unwrap(), Shape::cone(0.4, 0.5).unwrap());
    let (rng, mut found, mut bumps) = (&mut Rng::new(2), Vec::new(), 0);
    for _ in 0..1000 {
        let [x, y] = rng.point(0.2);
        let body = cone.at(pose(rng, false).with_position([x, y, 0.3]).unwrap());
        Query::new().accuracy(1e-3).contacts_into(&floor, body, &mut found).unwrap();
        bumps += usize::from(found.len() > 1);
        assert!(found.iter().flat_map(Manifold::contacts).all(|c| outside(c.point_b, body) < 3e-3));
    }
    assert_eq!(bumps, 0);
}

#[test]
fn hidden_pieces_push_when_nothing_else_does() {
    let field = Shape::height_field(&[1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0], 3, [1.0, 2.0]).unwrap();
    let cylinder = Shape::cylinder(0.25, 1.0).unwrap();
    for margin in [0.0, 0.1] {
        assert_least(&field, at(&cylinder, [0.0, -2.25, -1.0]), margin, 0.0);
    }
    let corners = vec![[-1.0, 1.0, 0.0], [0.0, -2.0, 2.0], [1.0, 2.0, -1.0]];
    let wires = Mesh::new(corners, vec![[2, 0, 2], [0, 1, 0], [1, 2, 1]]).unwrap();
    let cuboid = Shape::cuboid([1.0, 2.0, 1.0]).unwrap();
    assert!(least((&wires).into(), at(&cuboid, [0.0, -1.0, 1.25]), 0.0, 1e-9) <= -0.25);
}

/// Three points that are in line but for rounding.
fn sliver<const D: usize>(rng: &mut Rng) -> [[f64; D]; 3] {
    let (start, step) = (rng.grid_point::<D>(3), rng.grid_point(3));
    [0.0, rng.pick(&[1.0, 2.0]), 3.0].map(|count| plus(start, times(step, count)).map(|x| x / 10.0))
}

/// A box, a sheet or a line of points, turned so that rounding breaks up its faces.
fn turned_grid<const D: usize>(rng: &mut Rng, turn: Pose<D>) -> Shape<D> {
    let place = |i: u32, axis: usize| f64::from(i >> (2 * axis) & 3) / 1.5 - 1.0;
    let axes = 1 + rng.below(D);
    let point = |i| turn.transform(from_fn(|axis| if axis < axes { place(i, axis) } else { 0.0 }));
    Shape::hull((0..1 << (2 * axes)).map(point)).unwrap()
}

fn plain<const D: usize>(rng: &mut Rng, round: &[Shape<D>]) -> Shape<D> {
    let [a, b, c] = sliver(rng);
    match rng.below(7) {
        0 => Shape::triangle(a, b, c),
        1 => Shape::hull([a, b, c, times(rng.grid_point(5), 0.1)]),
        2 => Shape::segment(rng.grid_point::<D>(2), rng.grid_point::<D>(2)),
        3 => Shape::cuboid(from_fn::<_, D, _>(|_| rng.pick(&[0.0, 0.25, 1.0, 1.0]))),
        4 => Shape::capsule(rng.pick(&[0.0, 0.25]), rng.pick(&[0.0, 1.0, 1.0])),
        _ => Ok(rng.pick(round)),
    }
    .unwrap()
}

fn check_convex<const D: usize>(rng: &mut Rng, round: &[Shape<D>]) {
    let turn = pose::<D>(rng, false);
    let is_turned = rng.below(2) == 0;
    let (a, b) = (if is_turned { turned_grid(rng, turn) } else { plain(rng, round) }, plain(rng, round));
    for _ in 0..20 {
        let place = Pose::at(times(rng.grid_point::<D>(4), if is_turned { 0.5 } else { 0.1 })).unwrap();
        let b = b.at(if is_turned { turn.compose(&place).unwrap() } else { place });
        let (gap, found) = (styk::distance(&a, b), least((&a).into(), b, 0.15, 3e-3));
        let agrees = (gap.lower - 1e-5..gap.upper + 1e-5).contains(&found);
        assert!(agrees || (found > 1.0 && gap.upper > 0.149), "{found} {gap:?} {a:?} {b:?}");
        if let Ok(best) = separating_axis(&a, b) {
            let lowest = if gap.lower > 1e-9 { 1e-15 } else { gap.lower - 1e-9 };
            assert!((lowest..gap.upper + 1e-12).contains(&best.separation), "{best:?} {gap:?} {a:?} {b:?}");
        }
    }
}

fn check_surface<const D: usize>(rng: &mut Rng, surface: &Shape<D>, other: &Shape<D>) {
    for _ in 0..20 {
        let (b, margin) = (at(other, times(rng.grid_point(8), 0.25)), rng.pick(&[0.0, 0.15]));
        let (gap, found) = (styk::distance(surface, b), least(surface.into(), b, margin, 3e-3));
        let is_right = match styk::intersects(surface, b) {
            true => found < 1e-5,
            false => (found - gap.distance).abs() < 2e-5 || (found > 1.0 && gap.upper > margin - 1e-5),
        };
        assert!(is_right, "{found} {gap:?} {surface:?} {b:?}");
    }
}

fn lattice_mesh(rng: &mut Rng) -> Shape {
    if rng.below(2) == 0 {
        return Shape::height_field(&[(); 9].map(|()| rng.pick(&[0.0, 0.0, 1.0])), 3, [1.0, 2.0]).unwrap();
    }
    let mut vertices = sliver(rng).to_vec();
    vertices.extend([(); 3].map(|()| rng.grid_point::<3>(2)));
    let mut triangles = vec![[0, 1, 2]];
    triangles.extend((0..rng.below(6)).map(|_| [(); 3].map(|()| rng.below(6) as u32)));
    Mesh::new(vertices, triangles).unwrap().into()
}

fn lattice_outline(rng: &mut Rng) -> Shape<2> {
    if rng.below(2) == 0 {
        return Shape::polyline((0..2 + rng.below(5)).map(|_| rng.grid_point::<2>(2))).unwrap();
    }
    let spokes = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
    Shape::polygon(spokes.map(|spoke| times(spoke.map(f64::from), rng.pick(&[0.5, 1.0, 2.0])))).unwrap()
}

#[test]
fn outlines_that_cross_where_each_hides_the_other_have_a_contact() {
    for seed in [6246, 8456, 12810, 28228] {
        let rng = &mut Rng::new(seed);
        let [a, b] = [(); 2].map(|()| lattice_outline(rng));
        check_surface(rng, &a, &b);
    }
}

#[test]
fn degenerate_inputs_keep_the_promises() {
    let round = [
        Shape::cylinder(0.25, 1.0),
        Shape::cylinder(1e-17, 0.5),
        Shape::cone(0.5, 1.0),
        Shape::ellipsoid([0.25, 0.5, 1.0]),
    ];
    let (round, discs) = (round.map(Result::unwrap), [Shape::<2>::ball(0.5).unwrap()]);
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        check_convex(rng, &round);
        check_convex(rng, &discs);
        let (mesh, shape) = (lattice_mesh(rng), plain(rng, &round));
        check_surface(rng, &mesh, &shape);
        let outline = lattice_outline(rng);
        for other in [plain(rng, &discs), lattice_outline(rng)] {
            check_surface(rng, &outline, &other);
        }
    }
}
