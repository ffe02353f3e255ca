//! Height fields and voxel sets against compounds of the same prisms and cubes.

use std::collections::BTreeSet;

use styk::budget::{Budget, DistanceSearch, HitSearch};
use styk::{Body, Distance, HeightField, Mesh, Pose, Query, Ray, Scene, Shape, Up, Voxels};
use styk_oracle::Rng;

use crate::checks::{assert_near, check_swapped, for_seeds};
use crate::vectors::{length, minus, plus, times};

/// A grid, and its parts by their numbers.
#[derive(Debug)]
pub struct Case {
    pub grid: Shape,
    pub parts: Vec<Option<Shape>>,
    pub compound: Shape,
}

impl Case {
    fn new(grid: Shape, parts: Vec<Option<Shape>>) -> Self {
        let compound = Shape::compound(parts.iter().flatten().map(|part| (part.clone(), Pose::IDENTITY)));
        Self { grid, compound: compound.unwrap(), parts }
    }
}

/// It is made by edits, and lies within 3 of the origin but for its depth.
pub fn ground(rng: &mut Rng) -> Case {
    let (rows, columns) = (rng.pick(&[2, 3, 10, 18]), rng.pick(&[3, 6, 21]));
    let (spacing, relief) =
        ([4.0 / (columns - 1) as f64, 4.0 / (rows - 1) as f64], rng.pick(&[0.0, 0.1, 1.0]));
    let (up, depth, rarity) = (rng.pick(Up::ALL), rng.pick(&[0.0, 0.3, 4.0]), rng.pick(&[4, 1000]));
    let heights = Vec::from_iter((0..rows * columns).map(|_| relief * rng.between(-1.0, 1.0)));
    let start = Vec::from_iter(heights.iter().map(|&height| rng.pick(&[height, height, 9.0, -9.0])));
    let mut field =
        HeightField::new(&start, columns, spacing).unwrap().with_up(up).with_depth(depth).unwrap();
    (0..rows * columns).for_each(|at| field.set_height(at / columns, at % columns, heights[at]).unwrap());
    let mut parts = Vec::new();
    for (row, column) in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row, column))) {
        let is_hole = row + column > 0 && rng.below(rarity) == 0;
        if rarity < 10 || is_hole {
            field.set_hole(row, column, true).and_then(|()| field.set_hole(row, column, is_hole)).unwrap();
        }
        let corner = |[c, r]: [usize; 2], drop: f64| {
            let (x, y) = ((column + c) as f64 * spacing[0] - 2.0, (row + r) as f64 * spacing[1] - 2.0);
            let height = heights[(row + r) * columns + column + c] - drop;
            if up == Up::Y { [x, height, y] } else { [x, y, height] }
        };
        for third in [[1, 0], [0, 1]] {
            let points =
                [[0, 0], [1, 1], third].into_iter().flat_map(|at| [corner(at, 0.0), corner(at, depth)]);
            parts.push((!is_hole).then(|| Shape::hull(points).unwrap()));
        }
    }
    Case::new(field.into(), parts)
}

pub fn cube(cell: [i32; 3], size: f64) -> Shape {
    let center = Pose::at(cell.map(|at| (f64::from(at) + 0.5) * size)).unwrap();
    Shape::compound([(Shape::cuboid([0.5 * size; 3]).unwrap(), center)]).unwrap()
}

/// A block in any order of loops, and scattered cells that may repeat; then edits.
pub fn voxels(rng: &mut Rng) -> Case {
    let (size, reach) = rng.pick(&[(0.5, 3), (0.125, 18)]);
    let any = |rng: &mut Rng| rng.grid_point::<3>(reach).map(|at| at as i32);
    let (corner, turn, side) = (any(rng).map(|at| at / 2 - 2), rng.below(3), rng.pick(&[1, 3, 5]));
    let in_block =
        |at: i32| [0, 1, 2].map(|axis| corner[axis] + at / [1, side, side * side][(axis + turn) % 3] % side);
    let mut cells = Vec::from_iter((0..side * side * side).map(in_block));
    cells.extend((0..rng.pick(&[0, 40])).map(|_| any(rng)));
    let mut set = Voxels::new(cells.clone(), size).unwrap();
    let mut filled = BTreeSet::from_iter(cells.clone());
    for _ in 0..rng.pick(&[0, 40]) {
        let (cell, is_filled) =
            (if rng.below(2) == 0 { any(rng) } else { rng.pick(&cells) }, rng.below(2) == 0);
        if is_filled || filled.len() > 1 {
            set.set(cell, is_filled).unwrap();
            cells.extend((is_filled && !cells.contains(&cell)).then_some(cell));
            _ = if is_filled { filled.insert(cell) } else { filled.remove(&cell) };
        }
    }
    assert_eq!((set.len(), BTreeSet::from_iter(set.cells())), (filled.len(), filled.clone()));
    assert_eq!(Vec::from_iter((0..).map_while(|part| set.cell(part))), cells);
    Case::new(set.into(), cells.iter().map(|cell| filled.remove(cell).then(|| cube(*cell, size))).collect())
}

pub fn either(rng: &mut Rng) -> Case {
    if rng.below(2) == 0 { ground(rng) } else { voxels(rng) }
}

pub fn flat(side: usize, spacing: f64) -> Shape {
    HeightField::new(&vec![0.0; side * side], side, [spacing; 2]).unwrap().into()
}

fn signed<'a>(a: impl Into<Body<'a>>, b: impl Into<Body<'a>>) -> Distance {
    Query::new().signed(true).distance(a, b).unwrap().unwrap()
}

fn pose(rng: &mut Rng, reach: f64) -> Pose {
    Pose::from_rpy(rng.point(reach), rng.point(3.0)).unwrap()
}

/// A body of any class, and the same without grids.
fn other(rng: &mut Rng) -> [Shape; 2] {
    let tetrahedron =
        |rng: &mut Rng| Mesh::new(rng.points(4, 1.5), vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]);
    let shape = match rng.below(9) {
        0 => Shape::ball(rng.between(0.01, 0.5)),
        1 => Shape::cuboid([0.1, 0.3, 0.9]),
        2 => Shape::capsule(0.1, 0.6),
        3 => Shape::hull(rng.points::<3>(9, 0.5)),
        4 => Shape::half_space([0.0, 0.0, 1.0]),
        5 => tetrahedron(rng).map(Shape::from),
        6 => tetrahedron(rng).map(|mesh| mesh.solid().into()),
        _ => {
            let Case { grid, compound, .. } = either(rng);
            let (nests, local) = (rng.below(2) == 0, pose(rng, 0.5));
            return [grid, compound]
                .map(|it| if nests { Shape::compound([(it, local)]).unwrap() } else { it });
        }
    };
    [shape.clone().unwrap(), shape.unwrap()]
}

#[test]
fn distances_do_not_differ_from_those_of_the_parts() {
    for_seeds(120, |rng| {
        let (case, [b, plain], p) = (either(rng), other(rng), pose(rng, 1.0));
        let [own, expected] = [&case.grid, &case.compound].map(|shape| shape.local_bounds().unwrap());
        // Holes at the border do not narrow the ground's box.
        let has_holes = case.grid.as_height_field().is_some() && case.parts.iter().any(Option::is_none);
        for spare in [minus(expected[0], own[0]), minus(own[1], expected[1])].concat() {
            assert!(spare > -1e-12 && (has_holes || spare < 1e-12), "{own:?} {expected:?}");
        }
        for reach in [1.0, 2.0, 4.0, 12.0] {
            let (a, q) = (case.grid.at(p), pose(rng, reach));
            let (found, expected) =
                (styk::distance(a, b.at(q)), styk::distance(case.compound.at(p), plain.at(q)));
            let place = &(&case.grid, &b, found, expected);
            assert_near(found.distance, expected.distance, 1e-7, place);
            assert!(found.lower <= expected.upper && expected.lower <= found.upper, "{place:?}");
            let named = case.parts[found.part_a.unwrap() as usize].as_ref().unwrap();
            assert_near(
                styk::distance(named.at(p), plain.at(q)).distance.max(0.0),
                found.distance,
                1e-7,
                place,
            );
            assert_eq!(styk::intersects(a, b.at(q)), expected.distance == 0.0, "{place:?}");
            assert!(styk::within(a, b.at(q), found.distance + 1e-6).unwrap(), "{place:?}");
            assert!(found.distance < 1e-6 || !styk::within(a, b.at(q), found.distance - 1e-6).unwrap());
            check_swapped(a, b.at(q), place);
        }
    });
}

#[test]
fn no_budget_changes_the_answer() {
    for_seeds(80, |rng| {
        let (case, [b, _], p, q) = (either(rng), other(rng), pose(rng, 1.0), pose(rng, 4.0));
        let expected = styk::distance(case.grid.at(p), b.at(q)).distance;
        let mut search = DistanceSearch::new(case.grid.clone(), p, b.clone(), q);
        let mut found = search.resume(Budget::tests(0));
        while !search.is_finished() {
            assert!(found.lower <= expected + 1e-7 && expected <= found.upper + 1e-7, "{found:?} {expected}");
            found = search.resume(Budget::tests(200));
        }
        assert_near(found.distance, expected, 1e-7, &found);
        let mut search = HitSearch::new(case.grid.clone(), p, b, q);
        let verdict = (0..).find_map(|_| search.resume(Budget::tests(30)).proven());
        assert_eq!(verdict, Some(expected == 0.0));
    });
}

#[test]
fn rays_do_not_differ_from_those_on_the_parts() {
    for_seeds(150, |rng| {
        let (case, is_aligned) = (either(rng), rng.below(2) == 0);
        let p = if is_aligned { Pose::IDENTITY } else { pose(rng, 1.0) };
        for _ in 0..60 {
            // Aligned rays run along sides and through edges and corners.
            let (origin, direction) = match is_aligned {
                true => (times(rng.grid_point(6), 0.5), rng.grid_point(1)),
                false => (rng.point(4.0), rng.direction()),
            };
            let Ok(ray) = Ray::new(origin, direction) else { continue };
            let ray = ray.max_time(rng.pick(&[2.1, f64::INFINITY])).unwrap();
            let (found, expected) =
                (styk::raycast(case.grid.at(p), &ray), styk::raycast(case.compound.at(p), &ray));
            let place = &(&case.grid, ray, found, expected);
            assert_near(
                found.map_or(99.0, |hit| hit.time),
                expected.map_or(99.0, |hit| hit.time),
                1e-9,
                place,
            );
            let Some((found, expected)) = found.zip(expected) else { continue };
            let mut numbers =
                (0..case.parts.len() as u32).filter(|&part| case.parts[part as usize].is_some());
            assert_eq!(found.part, numbers.nth(expected.part.unwrap() as usize), "{place:?}");
            assert_near(length(minus(found.point, expected.point)), 0.0, 1e-9, place);
            assert!(is_aligned || length(minus(found.normal, expected.normal)) < 1e-6, "{place:?}");
        }
    });
}

#[test]
fn a_ray_on_a_seam_does_not_get_the_normal_of_a_hidden_face() {
    let floor = Shape::voxels([[0, 0, -1], [-1, 0, -1]], 1.0).unwrap();
    for shape in [floor, flat(3, 1.0)] {
        for side in [-1.0, 1.0] {
            let hit =
                styk::raycast(&shape, &Ray::new([side, 0.5, 1.0], [-side, 0.0, -1.0]).unwrap()).unwrap();
            assert_near(hit.time, 1.0, 1e-12, &hit);
            assert_eq!(hit.normal, [0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn sweeps_do_not_differ_from_those_of_the_parts() {
    for_seeds(150, |rng| {
        let (case, [b, plain], p, q) = (either(rng), other(rng), pose(rng, 1.0), pose(rng, 7.0));
        let shifted = |rng: &mut Rng, pose: Pose| pose.with_position(rng.point(2.0)).unwrap();
        let ends =
            [[p, p, shifted(rng, p), pose(rng, 1.0)], [q, shifted(rng, q), shifted(rng, q), pose(rng, 1.0)]];
        let [p_end, q_end] = ends.map(|ends| rng.pick(&ends));
        let options = styk::Sweep::new().tolerance(1e-7).clearance(rng.pick(&[0.0, 0.1]));
        let time = |a: &Shape, b: &Shape| {
            options.run(a.at(p).moving_to(p_end), b.at(q).moving_to(q_end)).unwrap().safe_time()
        };
        assert_near(time(&case.grid, &b), time(&case.compound, &plain), 1e-5, &(&case.grid, &b));
    });
}

#[test]
fn a_buried_point_does_not_miss_the_nearest_way_out() {
    for_seeds(60, |rng| {
        let case = either(rng);
        let parts = Vec::from_iter(case.parts.iter().flatten());
        for _ in 0..10 {
            let [low, high] = rng.pick(&parts).local_bounds().unwrap();
            let point = [0, 1, 2].map(|axis| low[axis] + (high[axis] - low[axis]) * rng.between(0.0, 1.0));
            let (found, is_in) =
                (styk::project(&case.grid, point).unwrap(), |at| styk::contains(&case.compound, at));
            assert_eq!((Ok(found.inside), styk::contains(&case.grid, point)), (is_in(point), is_in(point)));
            if found.distance < 0.0 {
                assert_near(
                    length(minus(plus(found.point, times(found.normal, found.distance)), point)),
                    0.0,
                    1e-12,
                    &found,
                );
                let named = case.parts[found.part.unwrap() as usize].as_ref().unwrap();
                assert!(styk::project(named, found.point).unwrap().distance < 1e-9, "{found:?}");
                // Past a corner, the normal itself may lead on through the material.
                let mut ways = [found.normal].into_iter().chain((0..200).map(|_| rng.direction()));
                assert!(ways.any(|way| is_in(plus(found.point, times(way, 1e-6))) == Ok(false)), "{found:?}");
                (0..40).for_each(|_| {
                    assert_eq!(is_in(plus(point, times(rng.direction(), 0.99 * found.distance))), Ok(true))
                });
            }
        }
    });
}

#[test]
fn a_buried_body_does_not_get_the_depth_of_one_part() {
    let block = (0..8000).map(|at| [at % 20 - 10, at / 20 % 20 - 10, at / 400 - 20]);
    for shape in [Shape::voxels(block, 0.5).unwrap(), flat(21, 0.5)] {
        for (body, height) in [(Shape::ball(0.2).unwrap(), 0.1), (Shape::cuboid([0.2; 3]).unwrap(), -1.3)] {
            let body = body.at(Pose::at([0.1, -0.45, height]).unwrap());
            let found = signed(&shape, body);
            assert_near(found.distance, height - 0.2, 1e-6, &(&shape, found));
            assert_near(found.normal[2], 1.0, 1e-6, &found);
        }
    }
}

#[test]
fn a_flat_body_in_a_seam_is_buried_too() {
    let block = (0..512).map(|at| [at % 8 - 4, at / 8 % 8 - 4, at / 64 - 8]);
    for shape in [Shape::voxels(block, 1.0).unwrap(), flat(9, 1.0)] {
        for half in [[0.5, 0.0, 0.5], [0.0, 0.0, 0.5]] {
            let plate = Shape::cuboid(half).unwrap();
            let found = signed(&shape, plate.at(Pose::at([0.0, 0.0, -1.0]).unwrap()));
            assert_near(found.distance, -1.5, 1e-6, &(&shape, found));
        }
    }
}

#[test]
fn empty_grids_meet_nothing() {
    let mut ground = HeightField::new(&[0.0; 4], 2, [1.0; 2]).unwrap();
    ground.set_hole(0, 0, true).unwrap();
    let (ball, none) = (Shape::ball(1.0).unwrap(), Shape::voxels([[0; 3]; 0], 1.0).unwrap());
    for empty in [ground.into(), Shape::compound([(none.clone(), Pose::IDENTITY)]).unwrap(), none] {
        for other in [&ball, &empty] {
            assert!(!styk::intersects(&empty, other) && styk::contacts(&empty, other).is_empty());
            let search = || DistanceSearch::new(empty.clone(), Pose::IDENTITY, other.clone(), Pose::IDENTITY);
            let budgeted = search().resume(Budget::tests(99));
            for found in [styk::distance(other, &empty), signed(&empty, other), budgeted] {
                assert_eq!(
                    (found.distance, found.lower, found.point_b),
                    (f64::INFINITY, f64::INFINITY, [0.0; 3])
                );
            }
            assert!(styk::sweep(other.at(Pose::IDENTITY).moving_by([1.0; 3]).unwrap(), &empty).is_free());
        }
        assert_eq!(styk::raycast(&empty, &Ray::new([0.0; 3], [1.0; 3]).unwrap()), None);
        assert!(!styk::project(&empty, [0.0; 3]).unwrap().inside);
        let parts = [(empty, Pose::IDENTITY), (ball.clone(), Pose::IDENTITY)];
        assert!(styk::clash::Check::new().run(&parts).unwrap().is_empty());
    }
}

#[test]
fn a_scene_does_not_miss_or_copy_an_edit() {
    let mut scene = Scene::new();
    let ground = scene.insert(flat(3, 1.0), Pose::IDENTITY).unwrap();
    let ball = scene.insert(Shape::ball(0.1).unwrap(), Pose::at([0.0, 0.0, 2.0]).unwrap()).unwrap();
    let address = |scene: &Scene| scene.shape(ground).unwrap().as_height_field().unwrap().heights().as_ptr();
    let before = address(&scene);
    for (height, pairs) in [(3.0, vec![[ground, ball]]), (1.0, vec![])] {
        scene
            .edit_shape(ground, |it| it.as_height_field_mut().unwrap().set_height(1, 1, height))
            .unwrap()
            .unwrap();
        assert_eq!((scene.step().pairs.clone(), address(&scene)), (pairs, before));
    }
}

#[test]
fn a_clash_check_does_not_miss_what_is_under_the_ground() {
    let ground = (flat(3, 2.0), Pose::IDENTITY);
    let pipe = |height| (Shape::cuboid([0.5; 3]).unwrap(), Pose::at([0.2, 0.1, height]).unwrap());
    let find = |height| styk::clash::Check::new().run(&[ground.clone(), pipe(height)]).unwrap().remove(0);
    assert_eq!(find(-2.0).kind, styk::clash::Kind::Contained);
    assert_near(find(0.25).volume.unwrap(), 0.25, 1e-9, &find(0.25));
}

#[test]
fn large_grids_do_not_take_much_memory() {
    let mut field = HeightField::new(&vec![0.0; 1 << 20], 1024, [1.0; 2]).unwrap();
    field.set_hole(5, 5, true).unwrap();
    assert!(field.memory_bytes() <= 12_000_000, "{}", field.memory_bytes());
    let from = |low: i32| {
        Voxels::new((0..1_000_000).map(|at| [at / 10_000, at / 100 % 100, at % 100].map(|x| x + low)), 1.0)
    };
    // All but the first have partly filled bricks on all six sides.
    let blocks = [0, 7, -1001, -50].map(|low| from(low).unwrap());
    for block in &blocks {
        assert!(block.memory_bytes() <= 1_400_000, "{}", block.memory_bytes());
    }
    let [.., block] = blocks;
    assert_eq!(styk::project(&Shape::from(block), [0.5, 1.5, 60.0]).unwrap().part, Some(505_199));
}

#[test]
fn the_ends_of_the_range_of_cells_are_not_lost() {
    let cells = [[i32::MAX; 3], [i32::MIN; 3], [i32::MAX, 0, i32::MIN]];
    let shape = Shape::voxels(cells, 1.0).unwrap();
    for (part, cell) in (0..).zip(cells) {
        let center = cell.map(|at| f64::from(at) + 0.5);
        let found = styk::project(&shape, center).unwrap();
        assert_eq!((found.distance, found.part), (-0.5, Some(part)));
        let hit = styk::raycast(&shape, &Ray::new(plus(center, [0.0, 9.0, 0.0]), [0.0, -1.0, 0.0]).unwrap())
            .unwrap();
        assert_eq!((hit.time, hit.part), (8.5, Some(part)));
    }
}

#[test]
fn bad_edits_are_not_accepted() {
    let mut field = HeightField::new(&[0.0; 6], 3, [1.0; 2]).unwrap();
    assert!(field.set_height(2, 0, 0.0).unwrap_err().to_string().contains("no height in row 2 and column 0"));
    assert!(field.set_hole(0, 2, true).unwrap_err().to_string().contains("no cell in row 0 and column 2"));
    assert!(field.set_height(1, 1, f64::NAN).is_err() && field.heights() == [0.0; 6]);
    assert!(field.with_depth(-1.0).unwrap_err().to_string().contains("depth"));
    assert!(Voxels::new([[0; 3]], 1e29).unwrap().set([99, 0, 0], true).is_err());
}

fn near(a: Body, b: Body, margin: f64) -> Vec<styk::Manifold<3>> {
    let mut manifolds = Vec::new();
    Query::new().max_distance(margin).contacts_into(a, b, &mut manifolds).unwrap();
    manifolds
}

#[test]
fn contacts_are_on_their_parts_and_do_not_miss_the_nearest() {
    for_seeds(150, |rng| {
        let (case, [b, plain], p) = (either(rng), other(rng), pose(rng, 1.0));
        for reach in [1.0, 2.0, 4.0] {
            let (q, margin) = (pose(rng, reach), rng.pick(&[0.0, 0.3]));
            let (found, expected) = (
                near(case.grid.at(p), b.at(q), margin),
                styk::distance(case.compound.at(p), plain.at(q)).distance,
            );
            let least = found.iter().map(|it| it.deepest().distance).fold(f64::INFINITY, f64::min);
            let place = &(&case.grid, &b, margin, expected, least);
            assert_near(least.clamp(0.0, 9.0), if expected <= margin { expected } else { 9.0 }, 1e-6, place);
            for contact in found.iter().flat_map(|it| it.contacts()) {
                let named = case.parts[contact.id.part_a.unwrap() as usize].as_ref().unwrap();
                let off = styk::project(named.at(p), contact.point_a).unwrap().distance;
                assert!(expected == 0.0 || off < 1e-6, "{off} {place:?}");
            }
        }
    });
}

#[test]
fn seams_give_no_normals_and_hold_no_slide() {
    let block = (0..432).map(|at| [at % 12 - 6, at / 12 % 12 - 6, at / 144 - 3]);
    let cuboid = Shape::cuboid([0.4, 0.3, 0.25]).unwrap();
    let bodies = [
        Shape::ball(0.25).unwrap(),
        Shape::cylinder(0.4, 0.25).unwrap(),
        cuboid.tessellated(0.0).unwrap().solid().into(),
        Shape::voxels((0..8).map(|at| [at % 2 - 1, at / 2 % 2 - 1, at / 4 - 1]), 0.25).unwrap(),
        cuboid,
    ];
    for floor in [Shape::voxels(block, 0.5).unwrap(), flat(13, 0.5)] {
        for_seeds(40, |rng| {
            let (body, depth) = (rng.pick(&bodies), rng.pick(&[-0.01, 0.0, 0.01, 0.1]));
            let [x, y] = if rng.below(2) == 0 { rng.point(1.0) } else { times(rng.grid_point(4), 0.25) };
            let turn = rng.pick(&[0.0, 0.7]);
            let body = body.at(Pose::from_rpy([x, y, 0.25 - depth], [0.0, 0.0, turn]).unwrap());
            let found = near((&floor).into(), body, 0.02);
            let place = &(&floor, body, &found);
            assert_eq!(found.len(), 1, "{place:?}");
            assert_near(length(minus(found[0].normal, [0.0, 0.0, 1.0])), 0.0, 1e-6, place);
            assert_near(found[0].deepest().distance, -depth, 1e-6, place);
            let slide = body.moving_by([1.0, 0.4, 0.0]).unwrap();
            let swept = styk::Sweep::new().ignore_parting(true).run(slide, &floor).unwrap();
            assert!(depth > 0.0 || swept.is_free(), "{swept:?} {place:?}");
        });
        for body in &bodies {
            let buried = styk::contacts(&floor, body.at(Pose::at([0.1, 0.2, -0.4]).unwrap()));
            assert_near(buried[0].normal[2], 1.0, 1e-6, &(&floor, body, &buried));
            assert_near(buried[0].deepest().distance, -0.65, 1e-6, &(&floor, body, &buried));
        }
    }
}

#[test]
fn the_way_out_of_a_grid_is_free() {
    for_seeds(60, |rng| {
        let (case, q) = (either(rng), pose(rng, 1.5));
        let body = rng.pick(&[Shape::ball(0.3).unwrap(), Shape::cuboid([0.1, 0.3, 0.5]).unwrap()]);
        let (found, expected) = (signed(&case.grid, body.at(q)), signed(&case.compound, body.at(q)));
        let place = &(&case.grid, &body, found, expected);
        assert!(found.lower <= expected.upper + 1e-9 && expected.lower <= found.upper + 1e-9, "{place:?}");
        assert!(found.distance >= expected.distance.min(1.5 * expected.distance) - 1e-6, "{place:?}");
        let out = q.with_position(plus(q.position(), times(found.normal, 1e-7 - found.distance))).unwrap();
        assert!(signed(&case.compound, body.at(out)).distance > -1e-6, "{place:?}");
    });
}

/// On level ground, the way out of any depth is straight up, by as much as from a half-space.
#[test]
fn what_sinks_into_the_ground_is_pushed_up() {
    let block = (0..8000).map(|at| [at % 20 - 10, at / 20 % 20 - 10, at / 400 - 20]);
    let slab =
        Shape::compound([(Shape::cuboid([5.0; 3]).unwrap(), Pose::at([0.0, 0.0, -5.0]).unwrap())]).unwrap();
    let floors = [Shape::voxels(block, 0.5).unwrap(), flat(51, 0.2), flat(11, 1.0), slab];
    let bodies = [
        Shape::ball(0.3),
        Shape::cuboid([0.2, 0.3, 0.5]),
        Shape::capsule(0.3, 0.6),
        Shape::cylinder(0.3, 0.4),
    ];
    let (bodies, plane) = (bodies.map(Result::unwrap), Shape::half_space([0.0, 0.0, 1.0]).unwrap());
    for_seeds(200, |rng| {
        let (floor, body, [x, y]) = (rng.pick(&floors), rng.pick(&bodies), rng.point(1.0));
        let turn = times(rng.point(3.0), rng.pick(&[0.0, 1.0]));
        let body = body.at(Pose::from_rpy([x, y, rng.pick(&[0.25, 0.05, 0.0, -0.3, -1.0])], turn).unwrap());
        let (found, expected) = (near((&floor).into(), body, 0.02), styk::distance(&plane, body).distance);
        let place = &(&floor, body, &found);
        assert!(found.iter().all(|it| it.normal[2] > 0.9999), "{place:?}");
        let least = found.iter().map(|it| it.deepest().distance).fold(0.0, f64::min);
        assert_near(least, expected.min(0.0), -0.1 * expected.min(0.0) + 1e-6, place);
    });
}
