//! Manifolds between two meshes, against those of the convex shapes that they bound and against closed forms.

use std::array::from_fn;
use std::collections::BTreeSet;

use styk::{Body, Manifold, Mesh, Pose, Query, Shape};
use styk_oracle::{Rng, meshes};

use crate::contacts::{manifolds, outside};
use crate::separating::pose;
use crate::vectors::{dot, length, minus, plus, times};

const UP: [f64; 3] = [0.0, 0.0, 1.0];

/// The boundary of the filled cells of an uneven grid, wound outwards.
pub fn blocks(cuts: [Vec<f64>; 3], is_filled: impl Fn([f64; 3]) -> bool) -> Mesh {
    let counts = cuts.each_ref().map(|cuts| cuts.len() as i32 - 1);
    let corner = |at: [i32; 3]| from_fn(|axis| cuts[axis][at[axis] as usize]);
    let has = |at: [i32; 3]| {
        (0..3).all(|axis| (0..counts[axis]).contains(&at[axis]))
            && is_filled(times(plus(corner(at), corner(at.map(|x| x + 1))), 0.5))
    };
    let mut vertices = Vec::new();
    let cells = (0..counts.iter().product())
        .map(|at: i32| [at % counts[0], at / counts[0] % counts[1], at / (counts[0] * counts[1])]);
    for cell in cells.filter(|&cell| has(cell)) {
        for (axis, side) in (0..6).map(|face| (face / 2, face as i32 % 2)) {
            let moved = |by: [i32; 3]| from_fn(|at| cell[at] + by[(at + 3 - axis) % 3]);
            if !has(moved([2 * side - 1, 0, 0])) {
                let quad = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| corner(moved([side, u, v])));
                let order = if side == 1 { [0, 1, 2, 0, 2, 3] } else { [0, 2, 1, 0, 3, 2] };
                vertices.extend(order.map(|at| quad[at]));
            }
        }
    }
    let mut welded: Vec<[f64; 3]> = vertices.clone();
    welded.sort_by(|a, b| a.partial_cmp(b).unwrap());
    welded.dedup();
    let number = |at: usize| welded.partition_point(|vertex| *vertex < vertices[at]) as u32;
    let triangles = (0..vertices.len() / 3).map(|at| from_fn(|corner| number(3 * at + corner))).collect();
    Mesh::new(welded.clone(), triangles).unwrap()
}

/// The `fixed` cuts and some more between the first and the last.
pub fn cuts(rng: &mut Rng, fixed: &[f64], more: usize) -> Vec<f64> {
    let mut cuts = fixed.to_vec();
    cuts.extend((0..more).map(|_| rng.between(fixed[0], fixed[fixed.len() - 1])));
    cuts.sort_by(f64::total_cmp);
    cuts
}

pub fn solid_or_not(rng: &mut Rng, mesh: Mesh) -> Mesh {
    if rng.below(2) == 0 { mesh.solid() } else { mesh.hollow() }
}

fn cuboid(rng: &mut Rng, half: [f64; 3]) -> Mesh {
    let more = rng.pick(&[0, 0, 1, 3, 7]);
    let mesh = blocks(half.map(|half| cuts(rng, &[-half, half], more)), |_| true);
    solid_or_not(rng, mesh)
}

fn at(position: [f64; 3], yaw: f64) -> Pose {
    Pose::from_rpy(position, [0.0, 0.0, yaw]).unwrap()
}

/// The manifolds, once it is checked that each point is on the triangle that its id names.
fn checked(meshes: [&Mesh; 2], poses: [Pose; 2], margin: f64) -> Vec<Manifold> {
    let found = manifolds(meshes[0].at(poses[0]), meshes[1].at(poses[1]), margin);
    for it in found.iter().flat_map(Manifold::contacts) {
        for (side, point, part) in [(0, it.point_a, it.id.part_a), (1, it.point_b, it.id.part_b)] {
            let corners = meshes[side].triangles()[part.unwrap() as usize];
            let [a, b, c] = corners.map(|corner| meshes[side].vertices()[corner as usize]);
            let stray = outside(point, Shape::triangle(a, b, c).unwrap().at(poses[side]));
            assert!(stray < 0.02, "{stray} off its triangle: {found:?}");
            assert!(outside(point, meshes[side].at(poses[side])) < 2e-3, "{found:?}");
        }
    }
    found
}

/// Twice the area that the points span, if there are four.
fn area(manifold: &Manifold) -> f64 {
    let points: Vec<_> = manifold.contacts().iter().map(|it| glam::DVec3::from(it.point_a)).collect();
    let [a, b, c, d] = points[..] else { return 0.0 };
    let areas = [(a - b).cross(c - d), (a - c).cross(b - d), (a - d).cross(b - c)];
    areas.map(|area| area.length()).into_iter().fold(0.0, f64::max)
}

#[track_caller]
fn assert_flat(manifold: &Manifold, normal: [f64; 3], gap: f64, case: &str) {
    assert!(length(minus(manifold.normal, normal)) < 1e-6, "{case}");
    assert_eq!(manifold.contacts().len(), 4, "{case}");
    assert!(manifold.contacts().iter().all(|it| (it.distance - gap).abs() < 1e-6), "{case}");
}

#[test]
fn stacked_box_meshes_meet_as_boxes_do() {
    let cube = Shape::cuboid([0.5; 3]).unwrap();
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let [a, b] = [(); 2].map(|()| cuboid(rng, [0.5; 3]));
        let (gap, [x, y]) = (rng.pick(&[-0.1, -0.01, -1e-4, 0.0, 0.01]), rng.point(0.4));
        let margin = if gap < 0.0 { rng.pick(&[0.0, 0.02]) } else { 0.02 };
        let above =
            at([x * rng.pick(&[0.0, 1.0]), y * rng.pick(&[0.0, 1.0]), 1.0 + gap], rng.pick(&[0.0, 0.0, 0.4]));
        let world = if seed % 2 == 0 { Pose::IDENTITY } else { pose(rng, false) };
        let poses = [world, world.compose(&above).unwrap()];
        let (found, expected) =
            (checked([&a, &b], poses, margin), manifolds(cube.at(poses[0]), cube.at(poses[1]), margin));
        let case = format!("seed {seed}: {found:?}");
        assert_eq!(found.len(), 1, "{case}");
        assert_flat(&found[0], expected[0].normal, gap, &case);
        assert!(area(&found[0]) > 0.85 * area(&expected[0]), "{case}");
    }
}

#[test]
fn convex_meshes_meet_as_their_hulls_do() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let [a, b] = [(); 2].map(|()| {
            let (half, rings) = (from_fn(|_| rng.between(0.1, 1.0)), rng.pick(&[3, 6, 16]));
            let (vertices, triangles) = meshes::bumpy_sphere(rng, rings, 0.0);
            let ball = solid_or_not(rng, Mesh::new(vertices, triangles).unwrap());
            if rng.below(3) == 0 { ball } else { cuboid(rng, half) }
        });
        let hulls = [&a, &b].map(|mesh| Shape::hull(mesh.vertices().iter().copied()).unwrap());
        for gap in [-0.05, -0.003, 0.0, 0.01, 0.03] {
            let (own, far) =
                (pose(rng, false), pose(rng, false).with_position(times(rng.direction(), 9.0)).unwrap());
            let apart = styk::distance(hulls[0].at(own), hulls[1].at(far));
            let near =
                far.with_position(minus(far.position(), times(apart.normal, apart.distance - gap))).unwrap();
            let expected = styk::distance(hulls[0].at(own), hulls[1].at(near));
            let found = checked([&a, &b], [own, near], 0.02);
            let case = format!("seed {seed}: {expected:?} {found:?}");
            assert_eq!(found.is_empty(), gap > 0.02, "{case}");
            if gap < 0.02 {
                assert!((least(&found) - expected.distance).abs() < 1e-5, "{case}");
                let is_right = |it: &Manifold| gap == 0.0 || dot(it.normal, expected.normal) > 1.0 - 1e-6;
                assert!(found.iter().all(is_right) && found.len() == 1, "{case}");
            }
        }
    }
}

fn least(found: &[Manifold]) -> f64 {
    found.iter().map(|manifold| manifold.deepest().distance).fold(f64::INFINITY, f64::min)
}

fn floor(rng: &mut Rng) -> Mesh {
    let (vertices, triangles) = meshes::grid(rng.pick(&[1, 2, 9, 40]));
    Mesh::new(vertices.into_iter().map(|vertex| times(vertex, 3.0)).collect(), triangles).unwrap()
}

#[test]
fn each_leg_of_a_table_has_its_manifold() {
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let more = rng.pick(&[0, 4]);
        let across = [-1.0, -0.7, 0.7, 1.0];
        let grid = [cuts(rng, &across, more), cuts(rng, &across, more), cuts(rng, &[0.0, 0.8, 1.0], more)];
        let table = solid_or_not(rng, blocks(grid, |[x, y, z]| z > 0.8 || x.abs().min(y.abs()) > 0.7));
        let (floor, gap, world) = (floor(rng), rng.pick(&[-0.05, -1e-3, 0.0, 0.01]), pose(rng, false));
        let above = at([rng.between(-1.0, 1.0), 0.2, gap], rng.between(0.0, 3.0));
        let found = checked([&floor, &table], [world, world.compose(&above).unwrap()], 0.02);
        let case = format!("seed {seed}: {found:?}");
        assert_eq!(found.len(), 4, "{case}");
        for manifold in &found {
            assert_flat(manifold, world.rotation().map(|row| row[2]), gap, &case);
            assert!(area(manifold) > 0.17, "{case}");
        }
    }
}

#[test]
fn a_box_in_a_channel_is_held_by_the_floor_and_both_walls() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let (more, walls) = (rng.pick(&[0, 2, 6]), [-1.0, -0.5, 0.5, 1.0]);
        let grid =
            [cuts(rng, &walls, more), cuts(rng, &[-2.0, 2.0], more), cuts(rng, &[-1.0, 0.0, 0.7], more)];
        let channel = solid_or_not(rng, blocks(grid, |[x, _, z]| z < 0.0 || x.abs() > 0.5));
        let [below, beside] = [(); 2].map(|()| rng.pick(&[-0.03, -0.004, 0.0, 0.01]));
        let (block, y) = (cuboid(rng, [0.5 - beside, 0.4, 0.5]), rng.between(-1.0, 1.0));
        let mut found = checked([&channel, &block], [Pose::IDENTITY, at([0.0, y, 0.5 + below], 0.0)], 0.02);
        found.sort_by(|a, b| a.normal[0].total_cmp(&b.normal[0]));
        let case = format!("seed {seed}: {below} {beside} {found:?}");
        assert_eq!(found.len(), 3, "{case}");
        for (manifold, (normal, gap)) in
            found.iter().zip([([-1.0, 0.0, 0.0], beside), (UP, below), ([1.0, 0.0, 0.0], beside)])
        {
            assert_flat(manifold, normal, gap, &case);
        }
    }
}

#[test]
fn a_fine_ball_has_its_depth_however_many_triangles_are_sunk() {
    let rng = &mut Rng::new(1);
    let (vertices, triangles) = meshes::bumpy_sphere(rng, 40, 0.0);
    let ball = Mesh::new(vertices, triangles).unwrap();
    for depth in [0.001, 0.02, 0.1, 0.4] {
        let (floor, turn) = (floor(rng), pose::<3>(rng, false).with_position([0.0; 3]).unwrap());
        let lowest = ball.vertices().iter().map(|&vertex| turn.transform(vertex)[2]).fold(0.0, f64::min);
        let sunk = turn.with_position([0.1, 0.2, -lowest - depth]).unwrap();
        let found = checked([&floor, &ball], [Pose::IDENTITY, sunk], 0.0);
        assert!(found.len() == 1 && length(minus(found[0].normal, UP)) < 1e-6, "{depth}: {found:?}");
        assert!((least(&found) + depth).abs() < 1e-6, "{depth}: {found:?}");
    }
}

/// Steps along the normals, as a solver's position pass does.
fn is_freed(a: Body, mesh: &Mesh, mut pose: Pose) -> bool {
    (0..30).any(|_| {
        let found = styk::contacts(a, mesh.at(pose));
        let deepest = found.iter().min_by(|a, b| a.deepest().distance.total_cmp(&b.deepest().distance));
        let Some(it) = deepest else { return true };
        pose = pose
            .with_position(plus(pose.position(), times(it.normal, 1e-4 - it.deepest().distance)))
            .unwrap();
        false
    }) && !styk::intersects(a, mesh.at(pose))
}

#[test]
fn bumpy_meshes_keep_their_nearest_contact_and_show_the_way_out() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let [a, b] = [(); 2].map(|()| {
            let rings = rng.pick(&[4, 8]);
            let (vertices, triangles) = meshes::bumpy_sphere(rng, rings, 0.2);
            solid_or_not(rng, Mesh::new(vertices, triangles).unwrap())
        });
        let far = pose(rng, false).with_position(times(rng.direction(), 3.0)).unwrap();
        let apart = styk::distance(&a, b.at(far));
        for gap in [0.02, -0.002, -0.03] {
            let near =
                far.with_position(minus(far.position(), times(apart.normal, apart.distance - gap))).unwrap();
            let (found, distance) =
                (checked([&a, &b], [Pose::IDENTITY, near], 0.05), styk::distance(&a, b.at(near)));
            let case = format!("seed {seed}: {gap} {found:?}");
            if gap > 0.0 {
                assert!((least(&found) - distance.distance).abs() < 1e-6, "{case}");
            } else {
                assert!((3.0 * gap..0.0).contains(&least(&found)), "{case}");
                assert!(is_freed((&a).into(), &b, near), "{case}");
            }
        }
    }
}

#[test]
fn a_box_mesh_crosses_the_seam_of_two_flush_ones() {
    let rng = &mut Rng::new(2);
    let halves =
        [-1.0, 1.0].map(|x| blocks([vec![x - 1.0, x + 1.0], vec![-1.0, 1.0], vec![-2.0, 0.0]], |_| true));
    let vertices = halves.iter().flat_map(|half| half.vertices().iter().copied()).collect();
    let shifted = halves[1].triangles().iter().map(|corners| corners.map(|corner| corner + 8));
    let floor = Mesh::new(vertices, halves[0].triangles().iter().copied().chain(shifted).collect()).unwrap();
    for step in -30..30 {
        let (floor, block) = (solid_or_not(rng, floor.clone()), cuboid(rng, [0.1; 3]));
        let poses = [Pose::IDENTITY, at([f64::from(step) * 1.1e-4 - 0.1, 0.0, 0.099], 0.0)];
        let found = checked([&floor, &block], poses, 0.02);
        assert_eq!(found.len(), 1, "{step}: {found:?}");
        assert_flat(&found[0], UP, -0.001, &format!("{step}: {found:?}"));
    }
}

#[test]
fn a_shivering_stack_of_meshes_keeps_its_ids() {
    let (rng, mut found) = (&mut Rng::new(3), Vec::new());
    let cube = blocks([(); 3].map(|()| vec![-0.5, 0.5]), |_| true);
    let cubes = [cube.clone().solid(), cube.hollow()];
    for (cube, y) in cubes.iter().flat_map(|cube| [(cube, 0.0), (cube, 0.3)]) {
        let mut ids = BTreeSet::new();
        for _ in 0..200 {
            let [a, b] = [[0.0; 3], [0.0, y, 0.999]]
                .map(|place| cube.at(Pose::from_rpy(plus(place, rng.point(1e-5)), rng.point(1e-5)).unwrap()));
            Query::new().accuracy(1e-3).max_distance(0.02).contacts_into(a, b, &mut found).unwrap();
            assert!(found.len() == 1 && area(&found[0]) > 1.99 * (1.0 - y), "{found:?}");
            ids.extend(found[0].contacts().iter().map(|it| it.id));
        }
        assert_eq!(ids.len(), 4, "{ids:?}");
    }
}

#[test]
fn a_margin_far_wider_than_the_meshes_gives_the_facing_sides() {
    let rng = &mut Rng::new(4);
    let [a, b] = [(); 2].map(|()| cuboid(rng, [0.5; 3]));
    for gap in [0.5, 50.0] {
        let found = checked([&a, &b], [Pose::IDENTITY, at([0.1, 0.2, 1.0 + gap], 0.0)], f64::INFINITY);
        assert_eq!(found.len(), 1, "{found:?}");
        assert!((least(&found) - gap).abs() < 1e-9 && length(minus(found[0].normal, UP)) < 1e-9, "{found:?}");
    }
}

#[test]
fn nearly_aligned_box_meshes_part_upwards() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let ([a, b], shiver) = ([(); 2].map(|()| cuboid(rng, [0.5; 3])), rng.pick(&[1e-7, 1e-5, 1e-3]));
        let turn = times(rng.point(shiver), rng.pick(&[0.0, 1.0]));
        let above = Pose::from_rpy(plus([0.0, 0.0, 0.99], rng.point(shiver)), turn).unwrap();
        let found = checked([&a, &b], [Pose::IDENTITY, above], rng.pick(&[0.0, 0.02]));
        let case = format!("seed {seed}: {} {} {above:?} {found:?}", a.is_solid(), b.is_solid());
        assert!(found.len() == 1 && found[0].normal[2] > 0.9999 && area(&found[0]) > 1.8, "{case}");
        assert!((least(&found) + 0.01).abs() <= 3.0 * shiver + 1e-6, "{case}");
    }
}
