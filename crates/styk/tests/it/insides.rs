//! Which points a solid holds, on meshes as they come.

use std::f64::consts::TAU;

use styk::{Mesh, Pose, batch, closest_on_triangle};
use styk_oracle::meshes::bumpy_sphere;
use styk_oracle::{Hull, Rng};

use crate::checks::{assert_near, for_seeds};
use crate::vectors::{dot, length, minus, plus, times};

pub type Soup = Vec<[[f64; 3]; 3]>;

pub fn unwelded(soup: &[[[f64; 3]; 3]]) -> Mesh {
    let triangles = (0..soup.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    Mesh::new(soup.concat(), triangles.collect()).unwrap()
}

pub fn sphere(rng: &mut Rng, rings: u32, bumps: f64) -> Soup {
    let (vertices, triangles) = bumpy_sphere(rng, rings, bumps);
    triangles.iter().map(|triangle| triangle.map(|vertex| vertices[vertex as usize])).collect()
}

/// Faces 2k and 2k + 1 are the low and the high one along axis k. `diagonal` is 0 or 1.
fn face(center: [f64; 3], half: f64, number: usize, diagonal: usize) -> [[[f64; 3]; 3]; 2] {
    let (axis, side) = (number / 2, (number % 2) as f64 * 2.0 - 1.0);
    let mut corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[u, v]| {
        let mut offset = [side, u * side, v];
        offset.rotate_right(axis);
        plus(center, times(offset, half))
    });
    corners.rotate_left(diagonal);
    [[corners[0], corners[1], corners[2]], [corners[0], corners[2], corners[3]]]
}

pub fn cube(center: [f64; 3], half: f64) -> Soup {
    (0..6).flat_map(|number| face(center, half, number, 0)).collect()
}

pub fn reversed(soup: Soup) -> Soup {
    soup.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// The same solid with mixed winding, in another order, with repeated and collapsed triangles.
pub fn spoilt(rng: &mut Rng, soup: &Soup) -> Mesh {
    let mut soup = soup.clone();
    let [a, b, c] = rng.pick(&soup);
    soup.extend([[a, b, c], [a, a, b], [c; 3]]);
    for at in 0..soup.len() {
        soup[at].swap(0, rng.below(2));
        soup.swap(at, rng.below(at + 1));
    }
    unwelded(&soup).solid()
}

pub fn holds(solid: &Mesh, point: [f64; 3]) -> bool {
    let inside = styk::contains(solid, point).unwrap();
    assert_eq!(styk::project(solid, point).unwrap().inside, inside, "{point:?}");
    inside
}

fn winding_number(soup: &Soup, point: [f64; 3]) -> f64 {
    let half_angle = |corners: &[[f64; 3]; 3]| {
        let [a, b, c] = corners.map(|corner| times(minus(corner, point), 1.0 / length(minus(corner, point))));
        let normal = [1, 2, 3].map(|i| b[i % 3] * c[(i + 1) % 3] - b[(i + 1) % 3] * c[i % 3]);
        dot(a, normal).atan2(1.0 + dot(a, b) + dot(b, c) + dot(c, a))
    };
    soup.iter().map(half_angle).sum::<f64>() / TAU
}

#[test]
fn signed_distances_do_not_differ_from_brute_force_at_any_scale() {
    for_seeds(12, |rng| {
        let (unit, scale) = (sphere(rng, 7, 0.3), rng.pick(&[1e-20, 1.0, 1e20]));
        let soup = unit.iter().map(|corners| corners.map(|corner| times(corner, scale))).collect();
        let solid = spoilt(rng, &soup);
        for _ in 0..60 {
            let reach = rng.pick(&[0.01, 0.5, 100.0]);
            let point = plus(rng.pick(&unit)[0], rng.point(reach));
            let distances = unit.iter().map(|&corners| closest_on_triangle(point, corners).unwrap().distance);
            let sign = if winding_number(&unit, point) > 0.5 { -1.0 } else { 1.0 };
            let found = styk::project(&solid, times(point, scale)).unwrap();
            assert_near(found.distance / scale, sign * distances.fold(f64::MAX, f64::min), 1e-12, &point);
            let rebuilt = times(plus(found.point, times(found.normal, found.distance)), 1.0 / scale);
            assert_near(length(minus(rebuilt, point)), 0.0, 1e-12, &found);
        }
    });
}

#[test]
fn the_sign_is_not_wrong_an_ulp_from_a_posed_surface() {
    for_seeds(30, |rng| {
        let corners = rng.points::<3>(4, 1.0);
        let solid =
            Mesh::new(corners.clone(), vec![[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]).unwrap().solid();
        let turned = Pose::<3>::from_rpy(rng.point(100.0), rng.point(3.0)).unwrap();
        let pose = rng.pick(&[Pose::IDENTITY, turned]);
        let posed = Vec::from_iter(corners.iter().map(|&corner| pose.transform(corner)));
        for _ in 0..20 {
            let [a, b, c] = [(); 3].map(|()| rng.pick(&posed));
            let point = rng.nudged(times(plus(plus(a, b), c), 1.0 / 3.0));
            let expected = Hull::new(&posed).meets(&Hull::new(&[point]));
            assert_eq!(styk::contains(solid.at(pose), point).unwrap(), expected);
            assert!(pose != Pose::IDENTITY || holds(&solid, point) == expected);
        }
    });
}

/// Cubes in two layers enclose nothing, and meet along faces and edges. Rays from the lattice hit edges.
#[test]
fn shared_edges_and_inner_walls_do_not_change_the_inside() {
    for_seeds(40, |rng| {
        let all = (0..32).map(|at| [at % 4, at / 4 % 4, at / 16].map(f64::from));
        let cells = Vec::from_iter(all.filter(|&cell| cell == [0.0; 3] || rng.below(2) == 0));
        let (has_walls, mut soup) = (rng.below(2) == 0, Soup::new());
        for (cell, number) in cells.iter().flat_map(|&cell| (0..6).map(move |number| (cell, number))) {
            let mut next = cell;
            next[number / 2] += (number % 2) as f64 * 2.0 - 1.0;
            if has_walls || !cells.contains(&next) {
                soup.extend(face(cell, 0.5, number, rng.below(2)));
            }
        }
        let solid = spoilt(rng, &soup);
        assert!(solid.report().closed, "{:?}", solid.report());
        for _ in 0..300 {
            let on_lattice = plus(times(rng.grid_point(4), 0.5), [1.5, 1.5, 0.5]);
            let point = rng.nudged(on_lattice);
            let covers =
                |cell: &[f64; 3]| (0..3).all(|k| (cell[k] - 0.5..=cell[k] + 0.5).contains(&point[k]));
            assert_eq!(holds(&solid, point), cells.iter().any(covers), "{point:?}");
        }
    });
}

#[test]
fn flush_shells_that_cannot_be_told_apart_are_not_called_closed_with_a_wrong_inside() {
    for_seeds(600, |rng| {
        let lengths = [2.0, 3.0, 1.0];
        let faces =
            lengths[..2 + rng.below(2)].iter().flat_map(|&length| (0..6).map(move |number| (length, number)));
        let mut soup = Soup::new();
        for (length, number) in faces {
            let stretch = |[x, y, z]: [f64; 3]| [x * length, y, z];
            soup.extend(face([0.5; 3], 0.5, number, rng.below(2)).map(|corners| corners.map(stretch)));
        }
        let solid = spoilt(rng, &soup);
        assert!(!solid.report().closed || [0.5, 1.5, 2.5].into_iter().all(|x| holds(&solid, [x, 0.4, 0.3])));
    });
}

/// Cubes that share faces, with one triangle split in the middle of an edge, and that crack perhaps filled.
#[test]
fn one_t_junction_takes_no_cube_away() {
    for_seeds(600, |rng| {
        let all = (0..18).map(|at| [at % 3, at / 3 % 3, at / 9].map(f64::from));
        let cells = Vec::from_iter(all.filter(|&cell| cell == [0.0; 3] || rng.below(4) > 0));
        let diagonals = 1 + rng.below(2);
        let faces = cells.iter().flat_map(|&cell| (0..6).map(move |number| (cell, number)));
        let mut soup =
            Vec::from_iter(faces.flat_map(|(cell, number)| face(cell, 0.5, number, rng.below(diagonals))));
        let mut corners = soup.swap_remove(rng.below(soup.len()));
        corners.rotate_left(rng.below(3));
        let ([a, b, c], middle) = (corners, times(plus(corners[0], corners[1]), 0.5));
        soup.extend(&[[a, middle, c], [middle, b, c], [a, b, middle]][..2 + rng.below(2)]);
        let solid = unwelded(&soup).solid();
        for cell in &cells {
            assert!(
                holds(&solid, plus(*cell, [0.1, 0.2, 0.15])),
                "{cell:?} of {cells:?}, split at {middle:?}"
            );
        }
    });
}

#[test]
fn a_stray_repeat_does_not_open_flush_shells() {
    for_seeds(100, |rng| {
        let long = (0..6).flat_map(|number| face([0.5; 3], 0.5, number, 1));
        let mut soup = Vec::from_iter(long.map(|corners| corners.map(|[x, y, z]| [2.0 * x, y, z])));
        let mut stray = rng.pick(&soup);
        stray.swap(0, rng.below(2));
        soup.extend(cube([0.5; 3], 0.5).into_iter().chain([stray]));
        let solid = unwelded(&soup).solid();
        assert!([0.5, 1.5].into_iter().all(|x| holds(&solid, [x, 0.4, 0.3])), "{stray:?}");
    });
}

#[test]
fn a_two_sided_cube_beside_another_is_not_lost() {
    let fin = [[-0.5, -0.5, -0.5], [-0.5, -0.5, 0.5], [-2.0, -2.0, 0.0]];
    for (diagonal, fins) in [(1, 0), (0, 1)] {
        let backs =
            (0..6).flat_map(|number| face([1.0, 0.0, 0.0], 0.5, number, diagonal)).map(|[a, b, c]| [a, c, b]);
        let soup =
            [cube([0.0; 3], 0.5), cube([1.0, 0.0, 0.0], 0.5), backs.collect(), vec![fin; fins]].concat();
        let solid = unwelded(&soup).solid();
        assert!([-0.1, 0.9].into_iter().all(|x| holds(&solid, [x, 0.0, 0.05])), "{:?}", solid.report());
    }
}

#[test]
fn listing_every_triangle_twice_fills_no_cavity() {
    let soup = [cube([0.0; 3], 2.0), cube([4.0, 0.0, 0.0], 2.0), reversed(cube([0.0; 3], 1.0))].concat();
    let solid = unwelded(&soup.repeat(2)).solid();
    assert_eq!((solid.volume().map(f64::round), holds(&solid, [0.0; 3])), (Some(120.0), false));
}

#[test]
fn cavities_islands_and_overlaps_are_not_confused() {
    let (body, cavity, island) = (cube([0.0; 3], 4.0), cube([0.0; 3], 2.0), cube([0.0; 3], 1.0));
    let soup = [body, cavity, island, cube([4.0, 0.0, 0.0], 1.0), cube([-3.5, 0.0, 0.0], 0.5)].concat();
    for_seeds(10, |rng| {
        let solid = spoilt(rng, &soup);
        let found = [0.0, 1.5, 2.5, 3.5, 4.5, 5.5, -3.5].map(|x| holds(&solid, [x, 0.0, 0.0]));
        assert_eq!(found, [true, false, true, true, true, false, true]);
        assert_eq!((solid.report().shells, solid.report().cavities), (5, 1));
    });
}

#[test]
fn many_shells_in_a_row_or_about_one_centre_do_not_take_quadratic_time() {
    const SHELLS: u32 = 10_000;
    let row = (0..SHELLS).flat_map(|at| reversed(cube([f64::from(at), 0.0, 0.0], 0.25)));
    let porous = unwelded(&Vec::from_iter(row.chain(cube([0.0; 3], 1e6)))).solid();
    assert_eq!(porous.report().cavities, SHELLS as usize);
    let layer = |at: u32| cube([0.0; 3], f64::from(at) * if at.is_multiple_of(2) { 1.0 } else { -1.0 });
    let onion = unwelded(&Vec::from_iter((1..=SHELLS).flat_map(layer))).solid();
    assert_eq!([0.5, 1.5, 2.5].map(|x| holds(&onion, [x, 0.0, 0.0])), [false, true, false]);
}

#[test]
fn holes_do_not_move_the_sign_from_that_of_the_winding_number() {
    for_seeds(10, |rng| {
        let (mut soup, gap, lost) = (sphere(rng, 14, 0.02), rng.direction(), rng.pick(&[1000, 2]));
        // Holes that touch could leave a lone triangle, which is a sheet.
        let mut rims =
            Vec::from_iter(soup.iter().filter(|corners| dot(corners[0], gap) >= 0.7).flatten().copied());
        soup.retain(|corners| {
            let is_lost = rng.below(lost) == 0 && !corners.iter().any(|corner| rims.contains(corner));
            rims.extend(corners.iter().filter(|_| is_lost));
            dot(corners[0], gap) < 0.7 && !is_lost
        });
        let solid = spoilt(rng, &soup);
        assert!(!solid.report().closed);
        for _ in 0..200 {
            // Some rays run through vertices of the rim.
            let (mut point, axis) = (rng.pick(&soup)[0], rng.below(3));
            point[axis] += rng.between(-0.3, 0.3);
            let point = if rng.below(2) == 0 { point } else { rng.point(1.0) };
            assert_eq!(holds(&solid, point), winding_number(&soup, point) > 0.5, "{point:?}");
        }
    });
}

#[test]
fn cracks_between_all_triangles_do_not_let_the_outside_in() {
    for_seeds(4, |rng| {
        let mut soup = [sphere(rng, 10, 0.02), cube([0.0; 3], 0.25)].concat();
        soup.as_flattened_mut().iter_mut().for_each(|corner| *corner = plus(*corner, rng.point(1e-6)));
        let solid = spoilt(rng, &soup);
        for _ in 0..50 {
            let direction = rng.direction();
            assert_eq!(
                [0.2, 0.5, 0.9, 1.1].map(|r| holds(&solid, times(direction, r))),
                [false, true, true, false]
            );
        }
    });
}

#[test]
fn the_report_does_not_miscount_defects() {
    let mut soup = cube([0.0; 3], 1.0);
    soup[3].swap(0, 1);
    soup.extend([soup[0], [[1.0; 3]; 3]]);
    let report = unwelded(&soup).report();
    assert!(report.closed && report.open_edge.is_none());
    assert_eq!([report.reversed_triangles, report.repeated_triangles, report.collapsed_triangles], [1; 3]);
    soup.remove(7);
    soup.extend(cube([-2.0, -2.0, 0.0], 1.0));
    let report = unwelded(&soup).report();
    assert!(!report.closed && report.open_edge.is_some());
    assert_eq!([report.boundary_edges, report.non_manifold_edges, report.shells], [3, 1, 1]);
}

#[test]
fn a_solid_does_not_keep_its_old_inside_when_vertices_move() {
    let mut solid = unwelded(&[cube([0.0; 3], 4.0), cube([0.0; 3], -1.0)].concat()).solid();
    assert!(!holds(&solid, [0.0; 3]));
    solid.set_vertices(&[cube([0.0; 3], -4.0), cube([900.0; 3], 1.0)].concat().concat()).unwrap();
    assert!(holds(&solid, [0.0; 3]) && holds(&solid, [900.0; 3]));
    assert!(holds(&solid.rebuilt(solid.layout()), [0.0; 3]));
}

#[test]
fn batches_do_not_differ_from_single_calls() {
    let rng = &mut Rng::new(1);
    let (solid, points) = (unwelded(&sphere(rng, 8, 0.2)).solid(), rng.points::<3>(500, 1.2));
    let single = Vec::from_iter(points.iter().map(|&point| styk::project(&solid, point).unwrap()));
    assert_eq!(batch::project(&solid, &points).unwrap(), single);
    assert_eq!(batch::contains(&solid, &points).unwrap(), Vec::from_iter(single.iter().map(|p| p.inside)));
    assert!(batch::contains(&solid, &[[f64::NAN; 3]]).is_err());
}

/// Triangles without area fill this cube's T-junctions, and some of them coincide.
#[test]
fn triangles_without_area_take_no_inside_away() {
    let mut vertices = crate::fields::brick_triangles([1.0; 3]).0;
    vertices.iter_mut().for_each(|vertex| vertex.reverse());
    vertices.extend([
        [-1.0, 0.0, 0.0],
        [1.0, -1.0, 0.0],
        [1.0, 0.0, 0.5],
        [-1.0, 0.0, 0.0],
        [-1.0, 0.5, 0.5],
        [-1.0, 0.5, 0.5],
        [0.0, -1.0, 0.0],
    ]);
    #[rustfmt::skip]
    let triangles = vec![
        [3, 12, 1], [0, 11, 2], [4, 6, 7], [5, 9, 7], [0, 4, 5], [0, 14, 1], [2, 3, 7],
        [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3], [8, 0, 1], [8, 13, 0],
        [7, 10, 4], [5, 4, 9], [10, 9, 4], [7, 9, 10], [11, 3, 2], [0, 3, 11], [12, 8, 1],
        [3, 8, 12], [13, 3, 0], [8, 3, 13], [14, 5, 1], [0, 5, 14],
    ];
    let check = |turn: Pose| {
        let turned = vertices.iter().map(|&vertex| turn.transform(vertex)).collect();
        let cube = Mesh::new(turned, triangles.clone()).unwrap().solid();
        for point in Rng::new(1).points::<3>(50, 1.5) {
            let is_inside = point.iter().all(|x| x.abs() < 1.0);
            assert_eq!(styk::contains(&cube, turn.transform(point)), Ok(is_inside), "{turn:?} {point:?}");
        }
    };
    check(Pose::IDENTITY);
    // Turned vertices are rounded, and the cells between those triangles then have volumes of either sign.
    for_seeds(200, |rng| check(Pose::<3>::from_quaternion_xyzw([0.0; 3], rng.direction::<4>()).unwrap()));
}
