//! Manifolds against meshes, polylines and concave polygons.

use styk::{Body, Manifold, Mesh, Pose, Query, Shape};
use styk_oracle::{Rng, meshes};

use crate::contacts::{any_convex, manifolds, outside, round_shapes};
use crate::separating::pose;
use crate::vectors::{length, minus, times};

const UP: [f64; 3] = [0.0, 0.0, 1.0];

/// The square of half side 4 in z = 0: welded, and as loose triangles of either winding with T-junctions.
fn floors(rng: &mut Rng) -> Vec<Mesh> {
    let mut floors = Vec::new();
    for side in [2, 16] {
        let (vertices, triangles) = meshes::grid(side);
        let vertices: Vec<_> = vertices.into_iter().map(|vertex| times(vertex, 4.0)).collect();
        let mut loose = Vec::new();
        for [a, b, c] in triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize])) {
            let share = rng.between(0.2, 0.8);
            let split = [0, 1, 2].map(|i| b[i] + share * (c[i] - b[i]));
            loose.extend([a, b, split, a, c, split]);
        }
        let numbers = (0..loose.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        floors.extend([Mesh::new(vertices, triangles).unwrap(), Mesh::new(loose, numbers).unwrap()]);
    }
    floors
}

#[track_caller]
fn assert_only<const D: usize>(found: &[Manifold<D>], normal: [f64; D], distance: f64) {
    assert_eq!(found.len(), 1, "{found:?}");
    assert!(length(minus(found[0].normal, normal)) < 1e-6, "{found:?}");
    assert!((found[0].deepest().distance - distance).abs() < 1e-5, "{distance} {found:?}");
}

/// `shape`, turned as in `turn`, with its lowest point `gap` above the last axis's zero.
fn resting<const D: usize>(shape: &Shape<D>, turn: Pose<D>, gap: f64) -> Body<'_, D> {
    let ground = Shape::half_space(std::array::from_fn::<_, D, _>(|i| f64::from(i == D - 1))).unwrap();
    let mut position = turn.position();
    position[D - 1] += gap - styk::distance(&ground, shape.at(turn)).distance;
    shape.at(turn.with_position(position).unwrap())
}

#[test]
fn a_flat_mesh_has_no_bumps() {
    let rng = &mut Rng::new(1);
    for floor in floors(rng) {
        for round in 0..1000 {
            let shape = any_convex(rng, false, &round_shapes()).with_margin(rng.pick(&[0.0, 0.1])).unwrap();
            let (turn, gap) = (pose(rng, round % 2 == 0), rng.pick(&[-0.02, -1e-4, 0.0, 0.01]));
            let body = resting(&shape, turn, gap);
            let below = Shape::half_space([0.0, 0.0, -1.0]).unwrap();
            if styk::distance(&below, body).distance < gap - 1e-3 {
                let found = manifolds((&floor).into(), body, 0.05);
                assert!(found.len() == 1, "round {round}: {floor:?} {body:?} {found:?}");
                assert_only(&found, UP, gap);
            }
        }
    }
}

#[test]
fn a_sliding_box_keeps_its_four_corners() {
    let (rng, cube) = (&mut Rng::new(2), Shape::cuboid([0.6; 3]).unwrap());
    for floor in floors(rng) {
        for step in 0..200 {
            let tilt = pose::<3>(rng, false);
            let position = [f64::from(step) * 0.01 - 1.0, 0.6 - 1e-3, 0.59];
            let local = Pose::from_rpy(position, [0.0, 0.0, f64::from(step % 2)]).unwrap();
            let found = manifolds(floor.at(tilt), cube.at(tilt.compose(&local).unwrap()), 0.0);
            assert_only(&found, tilt.rotation().map(|row| row[2]), -0.01);
            let at_corners =
                found[0].contacts().iter().filter(|c| matches!(c.id.feature_b, styk::Feature::Vertex(_)));
            assert_eq!(at_corners.count(), 4, "{found:?}");
        }
    }
}

#[test]
fn a_tilted_floor_in_single_precision_has_no_bumps() {
    let (rng, ball, cube) = (&mut Rng::new(3), Shape::ball(0.5).unwrap(), Shape::cuboid([0.5; 3]).unwrap());
    let (floor, tilt) = (floors(rng).remove(3), pose::<3>(rng, false));
    let rounded = floor.vertices().iter().map(|&vertex| tilt.transform(vertex).map(|x| f64::from(x as f32)));
    let floor = Mesh::new(rounded.collect(), floor.triangles().to_vec()).unwrap();
    for round in 0..1000 {
        let [x, y] = rng.point(2.0);
        let body = [&ball, &cube][round % 2].at(tilt.compose(&Pose::at([x, y, 0.49]).unwrap()).unwrap());
        let found = manifolds((&floor).into(), body, 0.02);
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(length(minus(found[0].normal, tilt.rotation().map(|row| row[2]))) < 1e-4);
    }
}

/// A floor of half side 4 with a fine wall along x = 4, which goes up or down.
fn floor_and_wall(sign: f64) -> Mesh {
    let (grid, triangles) = meshes::grid(80);
    let floor = grid.iter().map(|&vertex| times(vertex, 4.0));
    let wall = grid.iter().map(|&[x, y, _]| [4.0, 4.0 * y, sign * (x + 1.0) * 0.2]);
    let more = triangles.iter().map(|corners| corners.map(|corner| corner + grid.len() as u32));
    Mesh::new(floor.chain(wall).collect(), triangles.iter().copied().chain(more).collect()).unwrap()
}

#[test]
fn true_edges_still_push() {
    let (ball, cube) = (Shape::ball(0.51).unwrap(), Shape::cuboid([0.5; 3]).unwrap());
    for mesh in [floors(&mut Rng::new(4)).remove(3), floor_and_wall(-1.0)] {
        for y in [0.0, 0.123] {
            let found = manifolds((&mesh).into(), ball.at(Pose::at([4.3, y, 0.4]).unwrap()), 0.05);
            assert_only(&found, [0.6, 0.0, 0.8], -0.01);
            let overhanging = cube.at(Pose::at([4.1, y, 0.48]).unwrap());
            assert_only(&manifolds((&mesh).into(), overhanging, 0.05), UP, -0.02);
        }
    }
}

#[test]
fn a_corner_pushes_both_ways() {
    let (mesh, cube) = (floor_and_wall(1.0), Shape::cuboid([0.3; 3]).unwrap());
    let mut found = manifolds((&mesh).into(), cube.at(Pose::at([3.72, 0.03, 0.29]).unwrap()), 0.01);
    found.sort_by(|a, b| a.normal[0].total_cmp(&b.normal[0]));
    assert_only(&found[..1], [-1.0, 0.0, 0.0], -0.02);
    assert_only(&found[1..], UP, -0.01);
}

fn check_nothing_is_missed<const D: usize>(rng: &mut Rng, surface: &Shape<D>, extra: &[Shape<D>]) {
    for round in 0..600 {
        let shape = any_convex(rng, false, extra);
        let far = pose::<D>(rng, false);
        let far = far.with_position(times(far.position(), 2.5)).unwrap();
        let (a, b) = (surface.at(pose(rng, false)), shape.at(far));
        let (gap, found) = (styk::distance(a, b).distance, manifolds(a, b, 0.2));
        let least = found.iter().map(|manifold| manifold.deepest().distance).fold(f64::INFINITY, f64::min);
        let is_right = match gap {
            0.0 => least <= 1e-5,
            ..0.2 => (least - gap).abs() < 1e-5,
            _ => found.is_empty(),
        };
        assert!(is_right, "round {round}: {a:?} {b:?} {gap} {found:?}");
        for contact in found.iter().flat_map(Manifold::contacts).filter(|_| gap > 0.0) {
            assert!(
                outside(contact.point_a, a).max(outside(contact.point_b, b)) < 2e-3,
                "round {round}: {found:?}"
            );
        }
    }
}

#[test]
fn hiding_edges_never_hides_the_nearest_contact() {
    let rng = &mut Rng::new(5);
    for (vertices, triangles) in [meshes::bumpy_sphere(rng, 4, 0.2), meshes::soup(rng, 20, 0.5)] {
        check_nothing_is_missed(rng, &Mesh::new(vertices, triangles).unwrap().into(), &round_shapes());
    }
    let star: Vec<_> = (0..14)
        .map(|i| times([(f64::from(i) * 0.44).cos(), (f64::from(i) * 0.44).sin()], rng.between(0.8, 2.0)))
        .collect();
    for outline in [Shape::polygon(star.clone()), Shape::polyline(star)] {
        check_nothing_is_missed(rng, &outline.unwrap(), &[Shape::ball(0.1).unwrap()]);
    }
}

/// Level from x = -4 to 4, in many steps, with a tower at one end that makes it concave.
fn ground() -> Vec<[f64; 2]> {
    let level = (-16..=16).map(|i| [f64::from(i) * 0.25, 0.0]);
    level.chain([[4.0, 5.0], [5.0, 5.0], [5.0, -3.0], [0.0, -2.0], [-4.0, -3.0]]).collect()
}

#[test]
fn joints_and_diagonals_have_no_bumps_in_2d() {
    let rng = &mut Rng::new(6);
    for floor in [Shape::polygon(ground()).unwrap(), Shape::polyline(ground()).unwrap()] {
        for round in 0..1000 {
            let shape = any_convex(rng, false, &[Shape::point()]);
            let gap = rng.pick(&[-0.02, 0.0, 0.01]);
            let body = resting(&shape, pose(rng, round % 2 == 0), gap);
            if styk::distance(&Shape::half_space([0.0, -1.0]).unwrap(), body).distance < gap - 1e-3 {
                assert_only(&manifolds((&floor).into(), body, 0.05), [0.0, 1.0], gap);
            }
        }
    }
}

#[test]
fn a_disc_inside_a_polygon_is_pushed_out_by_the_nearest_edge() {
    let (floor, disc) = (Shape::polygon(ground()).unwrap(), Shape::ball(0.1).unwrap());
    assert_only(&manifolds((&floor).into(), disc.at(Pose::at([0.1, -0.5]).unwrap()), 0.0), [0.0, 1.0], -0.6);
}

#[test]
fn a_concave_polygon_rests_on_another() {
    let floor = Shape::polygon(ground()).unwrap();
    let arch = Shape::polygon([[-1.0, 0.0], [0.0, 0.5], [1.0, 0.0], [0.0, 1.0]]).unwrap();
    for x in [-2.0, 0.1, 2.0] {
        let found = manifolds((&floor).into(), arch.at(Pose::at([x, -0.01]).unwrap()), 0.0);
        assert!(found.iter().flat_map(|it| it.contacts()).count() >= 2);
        found.chunks(1).for_each(|one| assert!(length(minus(one[0].normal, [0.0, 1.0])) < 1e-9, "{found:?}"));
    }
}

#[test]
fn a_mesh_rests_on_a_half_space_by_its_outermost_corners() {
    let (mesh, ground) = (floors(&mut Rng::new(8)).remove(2), Shape::half_space(UP).unwrap());
    let found = manifolds((&ground).into(), mesh.at(Pose::at([0.0, 0.0, -0.01]).unwrap()), 0.0);
    assert_only(&found, UP, -0.01);
    let corners: Vec<_> = found[0].contacts().iter().map(|contact| contact.point_a.map(f64::abs)).collect();
    assert_eq!(corners, [[4.0, 4.0, 0.0]; 4]);
}

#[test]
fn steady_contact_queries_do_not_allocate() {
    let rng = &mut Rng::new(9);
    let mut shapes = round_shapes();
    shapes.extend([Shape::cuboid([0.5; 3]).unwrap(), Shape::hull(rng.points::<3>(30, 1.0)).unwrap()]);
    shapes.extend([floors(rng).remove(1).into(), Shape::half_space(UP).unwrap()]);
    shapes.push(Shape::compound(shapes.iter().map(|shape| (shape.clone(), pose(rng, false)))).unwrap());
    let mut found = Vec::new();
    for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        let b = b.at(pose(rng, false));
        let mut query = || Query::new().max_distance(0.1).contacts_into(a, b, &mut found).unwrap();
        (0..3).for_each(|_| query());
        assert_eq!(allocation_counter::measure(query).count_total, 0, "{a:?} {b:?}");
    }
}

#[test]
fn a_shape_on_a_convex_edge_or_corner_meets_it_as_it_would_a_box() {
    let corners = (0..8).map(|at| [0, 1, 2].map(|axis| f64::from(at >> axis & 1) * 2.0 - 1.0)).collect();
    let sides = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let triangles = sides.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let (mesh, cube) = (Mesh::new(corners, triangles).unwrap(), Shape::cuboid([1.0; 3]).unwrap());
    let shapes = [
        Shape::cylinder(0.5, 0.5),
        Shape::cone(0.5, 0.5),
        Shape::ellipsoid([0.2, 0.4, 0.7]),
        Shape::cuboid([0.3, 0.4, 0.5]),
    ];
    let rng = &mut Rng::new(7);
    for shape in shapes.map(Result::unwrap) {
        for _ in 0..1000 {
            let far = pose(rng, false).with_position(times(rng.direction(), 3.0)).unwrap();
            let (apart, depth) = (styk::distance(&cube, shape.at(far)), rng.between(0.0, 0.005));
            let near = far.with_position(minus(far.position(), times(apart.normal, apart.distance + depth)));
            let body = shape.at(near.unwrap());
            let (found, expected) = (styk::contacts(&mesh, body), styk::distance(&cube, body).distance);
            let deepest = found.iter().map(|manifold| manifold.deepest().distance).fold(0.0, f64::min);
            assert!(
                2.0 * expected - 1e-5 <= deepest && deepest <= expected + 1e-5,
                "{expected} {body:?} {found:?}"
            );
        }
    }
}
