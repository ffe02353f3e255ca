//! Bodies that slide over seams and triangles see one surface, and keep their points and their ids.

use std::array::from_fn;
use std::collections::BTreeSet;

use styk::{Body, Manifold, Mesh, Pose, Query, Shape};
use styk_oracle::{Rng, meshes};

use crate::checks::for_seeds;
use crate::contacts::{manifolds, round_shapes};
use crate::separating::pose;
use crate::vectors::{corners, length, minus, plus, times};

fn up<const D: usize>() -> [f64; D] {
    from_fn(|axis| f64::from(axis == D - 1))
}

/// Unit cubes below the last axis's zero, which meet at the origin.
fn centers<const D: usize>() -> Vec<[f64; D]> {
    corners([0.5; D]).into_iter().filter(|center| center[D - 1] < 0.0).collect()
}

fn compounds<const D: usize>() -> Vec<Shape<D>> {
    let cubes = [
        Shape::cuboid([0.5; D]),
        Shape::hull(corners([0.5; D])),
        Shape::cuboid(from_fn::<_, D, _>(|i| 0.6 - 0.1 * up::<D>()[i])),
    ];
    let floor = |cube: Shape<D>| {
        Shape::compound(centers().into_iter().map(|at| (cube.clone(), Pose::at(at).unwrap())))
    };
    cubes.map(|cube| floor(cube.unwrap()).unwrap()).into()
}

fn cubes_as_one_mesh() -> Mesh {
    let cube = Shape::cuboid([0.5; 3]).unwrap().polytope().unwrap();
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for center in centers::<3>() {
        let start = vertices.len() as u32;
        vertices.extend(cube.vertices.iter().map(|&vertex| plus(vertex, center)));
        triangles.extend(
            cube.faces.iter().flat_map(|face| [1, 2].map(|at| [0, at, at + 1].map(|at| start + face[at]))),
        );
    }
    Mesh::new(vertices, triangles).unwrap()
}

fn least<const D: usize>(found: &[Manifold<D>]) -> f64 {
    found.iter().map(|manifold| manifold.deepest().distance).fold(f64::INFINITY, f64::min)
}

/// Puts each shape's lowest point just beside the seams, and compares with a half-space.
fn check_seams<const D: usize>(floors: &[Shape<D>], shapes: &[Shape<D>]) {
    let (rng, plane) = (&mut Rng::new(1), Shape::half_space(up::<D>()).unwrap());
    for (floor, shape) in floors.iter().flat_map(|floor| shapes.iter().map(move |shape| (floor, shape))) {
        for round in 0..150 {
            let turn = if round % 2 == 0 { Pose::IDENTITY } else { pose(rng, false) };
            let (gap, reach) = (rng.pick(&[-0.003, -0.001, 0.0, 0.005]), rng.pick(&[0.001, 0.02, 0.2]));
            let mut target = rng.point::<D>(reach);
            target[D - 1] = gap;
            let lowest = styk::distance(&plane, shape.at(turn)).point_b;
            let local = turn.with_position(plus(turn.position(), minus(target, lowest))).unwrap();
            let world = if round % 3 == 0 { pose(rng, false) } else { Pose::IDENTITY };
            let found = manifolds(floor.at(world), shape.at(world.compose(&local).unwrap()), 0.01);
            let case = format!("round {round}: {floor:?} {shape:?} {target:?} {found:?}");
            let normal = world.rotation().map(|row| row[D - 1]);
            assert!(found.iter().all(|it| length(minus(it.normal, normal)) < 2e-4), "{case}");
            assert!((least(&found) - gap).abs() < 1e-5, "{case}");
        }
    }
}

fn sliders<const D: usize>() -> Vec<Shape<D>> {
    let plain = [
        Shape::cuboid([0.1; D]),
        Shape::ball(0.1),
        Shape::capsule(0.05, 0.1),
        Shape::hull(corners([0.15; D])),
    ];
    plain.map(Result::unwrap).into()
}

fn pair_of_boxes<const D: usize>() -> Shape<D> {
    let part = |x: f64| {
        (
            Shape::cuboid([0.1; D]).unwrap(),
            Pose::at(from_fn::<_, D, _>(|i| if i == 0 { x } else { 0.0 })).unwrap(),
        )
    };
    Shape::compound([part(-0.15), part(0.15)]).unwrap()
}

#[test]
fn the_seams_of_a_mesh_have_no_normals() {
    let mut shapes = sliders();
    shapes.extend([Shape::cylinder(0.1, 0.1).unwrap(), Shape::cone(0.1, 0.1).unwrap()]);
    check_seams(&[cubes_as_one_mesh().hollow().into(), cubes_as_one_mesh().solid().into()], &shapes);
}

#[test]
fn the_seams_of_a_compound_have_no_normals() {
    let mut shapes = sliders();
    shapes.extend([Shape::cylinder(0.1, 0.1).unwrap(), pair_of_boxes()]);
    check_seams(&compounds::<3>(), &shapes);
}

/// A box is pressed into a corner at the origin. The walls are tiled, with parts of their own behind each crease.
fn check_corner<const D: usize>(rng: &mut Rng) {
    let (thickness, half) = (rng.pick(&[0.002, 0.02, 1.0]), from_fn(|_| rng.pick(&[0.005, 0.05, 0.5])));
    let cuts = [-thickness, 0.0, rng.pick(&[0.001, 0.03, 1.5]), 2.0];
    let cells = (0..3_usize.pow(D as u32)).map(|cell| from_fn(|axis| cell / 3_usize.pow(axis as u32) % 3));
    let part = |cell: [usize; D]| {
        let [low, high] = [0, 1].map(|end| cell.map(|at| cuts[at + end]));
        let center = Pose::at(times(plus(low, high), 0.5)).unwrap();
        (Shape::cuboid(times(minus(high, low), 0.5)).unwrap(), center)
    };
    let room = Shape::compound(cells.filter(|cell| cell.contains(&0)).map(part)).unwrap();
    let gaps: [f64; D] = from_fn(|_| rng.pick(&[-5e-4, -1e-4, 0.0, 2e-4]) * rng.between(0.5, 1.0));
    let world = if rng.below(2) == 0 { Pose::IDENTITY } else { pose(rng, false) };
    let (body, place) = (Shape::cuboid(half).unwrap(), Pose::at(plus(half, gaps)).unwrap());
    let found = manifolds(room.at(world), body.at(world.compose(&place).unwrap()), 4e-4);
    let case = format!("{cuts:?} {half:?} {gaps:?} {found:?}");
    let normal = |it: &Manifold<D>| -> [f64; D] {
        from_fn(|axis| world.rotation().iter().zip(it.normal).map(|(row, x)| row[axis] * x).sum())
    };
    // In a crease, any blend of the walls' normals asks for no more than they do.
    for it in &found {
        let expected: f64 = normal(it).iter().zip(gaps).map(|(x, gap)| x * gap).sum();
        assert!(normal(it).iter().all(|&x| x > -1e-6), "{case}");
        assert!((it.deepest().distance - expected).abs() < 1e-9, "{case}");
    }
    assert!((0..D).all(|axis| found.iter().any(|it| normal(it)[axis] > 1.0 - 1e-9)), "{case}");
}

#[test]
fn the_parts_behind_an_inner_corner_push_only_as_its_walls_do() {
    for_seeds(200, check_corner::<2>);
    for_seeds(200, check_corner::<3>);
}

#[test]
fn the_seams_of_a_compound_have_no_normals_in_2d() {
    let mut shapes = sliders();
    shapes.push(pair_of_boxes());
    check_seams(&compounds::<2>(), &shapes);
}

#[test]
fn steps_and_gaps_in_a_compound_still_push_and_a_ramp_pushes_by_its_slope() {
    let (cube, ball) = (Shape::cuboid([0.1; 2]).unwrap(), Shape::ball(0.1).unwrap());
    let block = |x: f64, left: f64, right: f64| {
        (Shape::hull([[x, -1.0], [x + 1.0, -1.0], [x + 1.0, right], [x, left]]).unwrap(), Pose::IDENTITY)
    };
    let check = |next, body: Body<2>, expected: [[f64; 2]; 2]| {
        let floor = Shape::compound([block(-1.0, 0.0, 0.0), next]).unwrap();
        let found = manifolds((&floor).into(), body, 0.0);
        let has = |normal: &[f64; 2]| found.iter().any(|it| length(minus(it.normal, *normal)) < 1e-9);
        assert!(found.len() == 2 && expected.iter().all(has), "{found:?}");
    };
    let sliding = cube.at(Pose::at([-0.0991, 0.099]).unwrap());
    check(block(0.0, 0.01, 0.01), sliding, [[0.0, 1.0], [-1.0, 0.0]]);
    check(block(0.0, 0.0, 0.75), sliding, [[0.0, 1.0], [-0.6, 0.8]]);
    check(block(0.06, 0.0, 0.0), ball.at(Pose::at([0.03, 0.04]).unwrap()), [[0.6, 0.8], [-0.6, 0.8]]);
}

fn grid(side: u32) -> Mesh {
    let (vertices, triangles) = meshes::grid(side);
    Mesh::new(vertices.into_iter().map(|vertex| times(vertex, 4.0)).collect(), triangles).unwrap()
}

#[test]
fn a_loose_accuracy_adds_no_points() {
    let (rng, floor, mut found) = (&mut Rng::new(2), grid(16), Vec::new());
    let plane = Shape::half_space(up::<3>()).unwrap();
    for shape in round_shapes().into_iter().skip(4).chain([Shape::ball(0.5).unwrap()]) {
        for _ in 0..500 {
            let turn = Pose::from_rpy([rng.between(-0.5, 0.5), rng.between(-0.5, 0.5), 0.0], rng.point(0.7))
                .unwrap();
            let lift = -styk::distance(&plane, shape.at(turn)).distance - 5e-4;
            let body = shape.at(turn.with_position(plus(turn.position(), [0.0, 0.0, lift])).unwrap());
            Query::new().accuracy(1e-3).contacts_into(&floor, body, &mut found).unwrap();
            assert!(found.len() == 1 && found[0].contacts().len() == 1, "{body:?} {found:?}");
            assert!((least(&found) + 5e-4).abs() < 1e-6, "{found:?}");
        }
    }
}

fn check_sliding_ids<const D: usize>(floor: &Shape<D>, shape: &Shape<D>, count: usize) {
    let (mut ids, mut parts) = (BTreeSet::new(), BTreeSet::new());
    for step in -200..200 {
        let position =
            from_fn::<_, D, _>(|i| if i == D - 1 { 0.099 } else { f64::from(step) * [0.0035, 0.0025][i] });
        for it in manifolds(floor.into(), shape.at(Pose::at(position).unwrap()), 0.01)
            .iter()
            .flat_map(Manifold::contacts)
        {
            ids.insert(it.id);
            parts.insert(it.id.part_a);
        }
    }
    assert!(ids.len() == count && parts.len() > 1, "{floor:?} {shape:?} {ids:?}");
}

#[test]
fn ids_last_across_triangles() {
    let (cube, ball) = (Shape::cuboid([0.1; 3]).unwrap(), Shape::ball(0.1).unwrap());
    for floor in [grid(2), grid(50)].map(Shape::from) {
        check_sliding_ids(&floor, &cube, 4);
        check_sliding_ids(&floor, &ball, 1);
    }
    let line = Shape::polyline((-8..=8).map(|i| [f64::from(i) * 0.13, 0.0])).unwrap();
    check_sliding_ids(&line, &Shape::cuboid([0.1; 2]).unwrap(), 2);
    check_sliding_ids(&line, &Shape::ball(0.1).unwrap(), 1);
}

#[test]
fn a_ball_in_a_valley_has_two_ids() {
    let (valley, ball) =
        (Shape::polyline([[-1.0, 0.1], [0.0, 0.0], [1.0, 0.1]]).unwrap(), Shape::ball(0.5).unwrap());
    let found = manifolds((&valley).into(), ball.at(Pose::at([0.0, 0.5]).unwrap()), 0.0);
    assert!(found.len() == 2 && found[0].deepest().id != found[1].deepest().id, "{found:?}");
}

/// The peaks are at random heights under a slab, and those that touch it are on a circle.
#[test]
fn no_touching_point_is_dropped_for_a_distant_one() {
    let slab = Shape::cuboid([1.0, 1.0, 0.5]).unwrap();
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (touching, mut vertices) = (1 + rng.below(6), Vec::new());
        for peak in 0..touching + 4 + rng.below(30) {
            let ([x, y], angle) = (rng.point(0.9), peak as f64 + rng.between(0.0, 0.5));
            let top = match peak < touching {
                true => [0.3 * angle.cos(), 0.3 * angle.sin(), rng.between(0.0, 0.003)],
                false => [x, y, -rng.between(0.005, 0.019)],
            };
            vertices.extend([top, plus(top, [0.01, 0.0, -0.3]), plus(top, [0.0, 0.01, -0.3])]);
        }
        let triangles = (0..vertices.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
        let peaks = Mesh::new(vertices, triangles).unwrap();
        let found = manifolds((&peaks).into(), slab.at(Pose::at([0.0, 0.0, 0.5]).unwrap()), 0.02);
        let kept = found[0].contacts().iter().filter(|it| it.distance <= 0.0).count();
        assert!(found.len() == 1 && kept == touching.min(4), "seed {seed}: {touching} {found:?}");
    }
}

#[test]
fn no_touching_point_is_dropped_for_a_distant_one_in_2d() {
    let slab = Shape::cuboid([1.0, 0.5]).unwrap();
    for_seeds(300, |rng| {
        let heights = [(); 9].map(|()| rng.between(0.001, 0.003) - rng.pick(&[0.0, 0.01, 0.015]));
        let peaks = (-4..).zip(heights).map(|(at, y)| (0.2 * f64::from(at), y));
        let line =
            Shape::polyline(peaks.flat_map(|(x, y)| [[x - 0.05, -0.3], [x, y], [x + 0.05, -0.3]])).unwrap();
        let found = manifolds((&line).into(), slab.at(Pose::at([0.0, 0.5]).unwrap()), 0.02);
        let kept = found[0].contacts().iter().filter(|it| it.distance < 0.0).count();
        let touching = heights.iter().filter(|&&y| y > 0.0).count();
        assert!(found.len() == 1 && kept == touching.min(2), "{heights:?} {found:?}");
    });
}

/// A block of 4 unit cubes on a side, whose top is at 0.
fn bricks<const D: usize>() -> Shape<D> {
    let center =
        |at: usize| minus(from_fn(|axis| (at >> (2 * axis) & 3) as f64 - 1.5), times(up::<D>(), 2.0));
    let brick = Shape::cuboid([0.5; D]).unwrap();
    Shape::compound((0..1 << (2 * D)).map(|at| (brick.clone(), Pose::at(center(at)).unwrap()))).unwrap()
}

fn check_buried<const D: usize>(block: &Shape<D>) {
    let plane = Shape::half_space(up::<D>()).unwrap();
    for_seeds(60, |rng| {
        let (shape, mut position) = (rng.pick(&sliders()), rng.point::<D>(0.3));
        position[D - 1] = -rng.pick(&[0.0, 0.05, 0.3, 0.7, 1.2]);
        let body = shape.at(pose(rng, false).with_position(position).unwrap());
        let (found, expected) = (manifolds(block.into(), body, 0.0), styk::distance(&plane, body).distance);
        let case = format!("{body:?} {expected} {found:?}");
        assert!(found.iter().all(|it| length(minus(it.normal, up())) < 1e-3), "{case}");
        assert!((least(&found) - expected).abs() < 1e-4, "{case}");
    });
}

#[test]
fn what_is_buried_in_a_compound_leaves_by_its_surface() {
    check_buried(&bricks::<3>());
    check_buried(&bricks::<2>());
}

#[test]
fn the_seams_of_voxels_have_no_normals() {
    let cells = (0..64).map(|at| [at % 4 - 2, at / 4 % 4 - 2, at / 16 - 4]);
    let block = Shape::voxels(cells, 1.0).unwrap();
    check_buried(&block);
    check_seams(&[block], &sliders());
}

#[test]
fn a_flat_outline_gives_one_point_at_any_accuracy_and_depth() {
    let line = Shape::polyline((-16..=16).map(|i| [f64::from(i) * 0.13, 0.0])).unwrap();
    let plane = Shape::half_space(up::<2>()).unwrap();
    for_seeds(300, |rng| {
        let shape = rng
            .pick(&[Shape::ball(0.5), Shape::capsule(0.3, 0.5), Shape::cuboid([0.5; 2])].map(Result::unwrap));
        let (x, angle, depth) = (rng.between(-0.5, 0.5), rng.between(0.5, 1.0), rng.pick(&[5e-4, 0.25]));
        let lift = -styk::distance(&plane, shape.at(Pose::from_angle([x, 0.0], angle).unwrap())).distance;
        let (body, mut found) = (shape.at(Pose::from_angle([x, lift - depth], angle).unwrap()), Vec::new());
        Query::new().accuracy(1e-3).contacts_into(&line, body, &mut found).unwrap();
        assert!(found.len() == 1 && length(minus(found[0].normal, up())) < 1e-9, "{body:?} {found:?}");
        assert!((least(&found) + depth).abs() < 1e-6, "{body:?} {found:?}");
        assert!(depth > 0.1 || found[0].contacts().len() == 1, "{body:?} {found:?}");
    });
}
