//! Whether sheets and outlines cross, or only touch.

use styk::{Mesh, Pose, Shape};
use styk_oracle::{Rng, meshes};

use super::signed;
use crate::checks::{assert_near, for_seeds};
use crate::clashes::{Point, at, block, random_pose};
use crate::fits::{angles, hub, joined, moved, shaft, swept};

#[test]
fn what_crosses_a_sheet_at_a_joint_has_its_depth() {
    let wall = Shape::<2>::polyline([[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]).unwrap();
    let rod = Shape::<2>::segment([0.0, -0.5], [0.0, 0.5]).unwrap();
    assert_near(signed(&wall, &rod).distance, -0.5, 1e-9, &"polyline");
    let slot = Shape::<2>::polyline([[-1.0, 0.5], [1.0, 0.5], [1.0, -0.5], [-1.0, -0.5]]).unwrap();
    assert_eq!(signed(&slot, &rod).distance, 0.0);

    let plate = Shape::cuboid([0.5, 1.0, 0.0]).unwrap();
    let sheet: Shape = Shape::compound([-0.5, 0.5].map(|x| (plate.clone(), at([x, 0.0, 0.0])))).unwrap();
    let rod = Shape::<3>::segment([0.0, 0.0, -0.5], [0.0, 0.0, 0.5]).unwrap();
    assert_near(signed(&sheet, &rod).distance, -0.5, 1e-9, &"plates");
}

#[test]
fn sheets_that_cross_at_their_joints_have_their_depth_in_a_compound_too() {
    let sheet = |place: fn(f64, f64) -> Point| -> Shape {
        let vertices =
            Vec::from_iter([-1.0, 0.0, 1.0].into_iter().flat_map(|u| [place(u, -1.0), place(u, 1.0)]));
        Mesh::new(vertices, vec![[0_u32, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]).unwrap().hollow().into()
    };
    let (level, upright) = (sheet(|u, v| [2.0 * u, 2.0 * v, 0.0]), sheet(|u, v| [0.0, v, u]));
    let compound: Shape = Shape::compound([(upright, at([0.0; 3]))]).unwrap();
    assert_near(signed(&level, &compound).distance, -1.0, 1e-9, &"compound");
}

/// Two copies of some points about the origin. A few of the second are moved along their rays, so surfaces through
/// them cross just if some go out and some go in. That is the last value.
fn dented<const D: usize>(rng: &mut Rng, points: &[[f64; D]]) -> ([Vec<[f64; D]>; 2], bool) {
    let mut scales = vec![1.0; points.len()];
    for _ in 0..1 + rng.below(3) {
        scales[rng.below(points.len())] = rng.pick(&[0.5, 0.99, 1.01, 1.5]);
    }
    let moved = points.iter().zip(&scales).map(|(point, scale)| point.map(|x| x * scale)).collect();
    ([points.to_vec(), moved], scales.iter().any(|&it| it < 1.0) && scales.iter().any(|&it| it > 1.0))
}

#[test]
fn outlines_that_share_stretches_overlap_just_if_they_change_sides() {
    for_seeds(200, |rng| {
        let (count, is_closed, width) = (4 + rng.below(9), rng.below(2) == 0, rng.pick(&[1.0, 0.1]));
        let corner = |at: usize| {
            let (sine, cosine) = (at as f64 * if is_closed { 6.2 } else { 3.0 } / count as f64).sin_cos();
            [width * cosine, sine].map(|x| x * [1.0, 1.0, 0.4][at % 3])
        };
        let (outlines, crosses) = dented(rng, &Vec::from_iter((0..count).map(corner)));
        let world = Pose::from_angle(rng.point::<2>(3.0), rng.between(0.0, 6.0)).unwrap();
        let [a, b] = outlines.each_ref().map(|points| {
            let mut line = points.clone();
            line.extend(is_closed.then_some(points[0]));
            // A joint that the other does not have.
            let at = 1 + rng.below(count - 1);
            line.insert(at, [0, 1].map(|axis| line[at - 1][axis].midpoint(line[at][axis])));
            Shape::polyline(line).unwrap()
        });
        let found = signed(a.at(world), b.at(world));
        assert_eq!(found.distance < -1e-9, crosses, "{outlines:?} {found:?}");
    });
    let line = Shape::polyline([[-3.0, 0.0], [1.0, 0.0], [5.0, 0.0]]).unwrap();
    for [from, to] in [[1.0, 1.0], [0.5, 1.5], [2.0, 3.0]] {
        let stair = Shape::polyline([[from, -1.0], [from, 0.0], [to, 0.0], [to, 1.0]]).unwrap();
        assert_near(signed(&line, &stair).distance, -1.0, 1e-9, &[from, to]);
    }
}

#[test]
fn surfaces_that_share_faces_overlap_just_if_they_change_sides() {
    for_seeds(16, |rng| {
        let (vertices, triangles) = meshes::bumpy_sphere(rng, 5, 0.25);
        let ((copies, crosses), world) = (dented(rng, &vertices), random_pose(rng, 3.0));
        let [a, b] = copies.map(|vertices| Mesh::new(vertices, triangles.clone()).unwrap().hollow());
        let found = signed(a.at(world), b.at(world));
        assert_eq!(found.distance < -1e-9, crosses, "{found:?}");
    });
    let round = |profile: &[[f64; 2]]| swept(profile, &angles(12, 0.0), |_| 1.0).hollow();
    assert_eq!(signed(&round(&hub(2.0)), &round(&shaft(2.0, 9.0))).distance, 0.0);
}

#[test]
fn a_sharp_outline_only_touches_its_copy_and_a_dovetail_its_groove() {
    for_seeds(100, |rng| {
        let world = Pose::from_angle(rng.point::<2>(3.0), rng.between(0.0, 6.0)).unwrap();
        let [a, b, c] = [0; 3].map(|_| rng.point::<2>(2.0));
        let triangle = Shape::polyline([a, b, c, a]).unwrap();
        assert_eq!(signed(triangle.at(world), triangle.at(world)).distance, 0.0, "{a:?} {b:?} {c:?}");
        let wide = rng.between(2.0, 5.0);
        let tail = [[-1.0, 0.0], [-wide, -1.0], [wide, -1.0], [1.0, 0.0]];
        let [own, groove] = [[[-1.0, 2.0], [1.0, 2.0]], [[-7.0, 0.0], [7.0, 0.0]]]
            .map(|[first, last]| Shape::polyline([&[first], &tail[..], &[last]].concat()).unwrap());
        assert_eq!(signed(own.at(world), groove.at(world)).distance, 0.0, "{wide}");
    });
}

/// The hollow surface of some unit cubes, each given by the digits of its corner.
fn polycube(cells: &[i32]) -> Mesh {
    const DIGITS: [i32; 3] = [100, 10, 1];
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (cell, axis, side) in
        cells.iter().flat_map(|&cell| (0..6).map(move |it| (cell, it % 3, it as i32 / 3)))
    {
        if !cells.contains(&(cell + (2 * side - 1) * DIGITS[axis])) {
            triangles.extend([[0, 1, 3], [0, 3, 2]].map(|it| it.map(|at| at + vertices.len() as u32)));
            vertices.extend((0..4).map(|corner| {
                let offsets = [side, corner & 1, corner >> 1];
                [0, 1, 2].map(|at| f64::from(cell / DIGITS[at] % 10 + offsets[(at + 3 - axis) % 3]))
            }));
        }
    }
    Mesh::new(vertices, triangles).unwrap().hollow()
}

#[test]
fn hollow_bodies_that_wind_round_each_other_only_touch() {
    let screws = [
        [vec![0, 100, 110, 111], vec![1, 10, 11, 101]],
        [vec![21, 110, 111, 121], vec![10, 11, 20, 120, 220]],
    ];
    for_seeds(6, |rng| {
        let (mut halves, world) = ([vec![111], vec![10]], random_pose(rng, 3.0));
        [0, 1, 11, 20, 21, 100, 101, 110, 120, 121]
            .into_iter()
            .for_each(|cell| halves[rng.below(2)].push(cell));
        for [a, b] in screws.iter().chain([&halves]) {
            assert_eq!(signed(polycube(a).at(world), polycube(b).at(world)).distance, 0.0, "{a:?} {b:?}");
        }
    });
    // The same with the inner walls that a cube for each cell leaves.
    let [a, b] =
        screws[0].each_ref().map(|cells| joined(cells.iter().map(|&cell| polycube(&[cell]))).hollow());
    assert_eq!(signed(&a, &b).distance, 0.0);
    let plate = [[1.0, 0.0], [4.0, 0.0], [4.0, 1.0], [3.0, 1.0]];
    let plate = swept(&plate, &angles(3, 0.0), |_| 1.0).hollow();
    assert_eq!(signed(&plate, &plate).distance, 0.0);
}

#[test]
fn a_wall_that_is_there_twice_is_crossed_at_a_joint() {
    let wall = Shape::polyline([[-2.0, 0.0], [2.0, 0.0], [-2.0, 0.0]]).unwrap();
    let line = Shape::polyline([[0.0, -1.0], [0.0, 0.0], [0.0, 1.0]]).unwrap();
    assert_near(signed(&wall, &line).distance, -1.0, 1e-9, &"in 2D");
    let steps = [[0, 0], [6, 0], [6, 1], [5, 1], [5, 0], [11, 0], [11, -1], [0, -1], [0, 0]];
    let steps = Shape::polyline(steps.map(|it| it.map(f64::from))).unwrap();
    let short = Shape::polyline([[5.5, -0.5], [5.5, 0.0], [5.5, 0.5]]).unwrap();
    assert!(signed(&steps, &short).distance < -0.4, "where only a part of the wall is doubled");
    let corners = vec![[-9.0, -9.0, 1.0], [9.0, -9.0, 1.0], [0.0, 19.0, 1.0]];
    let wall = Mesh::new(corners, vec![[0, 1, 2], [2, 1, 0]]).unwrap().hollow();
    assert_near(signed(&wall, &polycube(&[0, 1])).distance, -1.0, 1e-9, &"in 3D");
}

/// A mesh less some of its triangles, with the rest wound at random.
fn torn(rng: &mut Rng, mesh: &Mesh, one_in: usize) -> Mesh {
    let mut triangles = mesh.triangles().to_vec();
    triangles.retain(|_| rng.below(one_in) != 0);
    triangles.iter_mut().for_each(|it| it.swap(0, rng.below(2)));
    Mesh::new(mesh.vertices().to_vec(), triangles).unwrap().hollow()
}

#[test]
fn parts_of_sheets_that_wind_round_each_other_only_touch() {
    let [a, b] = [[0, 100, 110, 111], [1, 10, 11, 101]].map(|cells| polycube(&cells));
    // In the first body, on its floor.
    let shell = moved(&block([0.15, 0.15, 0.2]), at([0.35, 0.35, 0.2]));
    let both_sides = joined([b.clone(), shell]).hollow();
    assert_eq!(signed(&a, &both_sides).distance, 0.0);
    for_seeds(30, |rng| {
        let (world, one_in) = ([Pose::IDENTITY, random_pose(rng, 3.0)][rng.below(2)], rng.pick(&[2, 4, 30]));
        let other = [&b, &both_sides][rng.below(2)];
        let [a, b] = [&a, other].map(|mesh| torn(rng, mesh, one_in));
        assert_eq!(signed(a.at(world), b.at(world)).distance, 0.0, "{a:?} {b:?}");
    });
}

/// Some cells of a block, each joined to an earlier one by a face, and no two by an edge or a corner alone.
fn lump(rng: &mut Rng) -> Vec<i32> {
    let mut cells = vec![111];
    for _ in 0..2 + rng.below(8) {
        let cell = rng.pick(&cells) + rng.pick(&[1, 10, 100, -1, -10, -100]);
        let digits = |cell: i32| [100, 10, 1].map(|it| (cell + 111) / it % 10 - 1);
        let is_joined = |other: &i32| {
            let steps = [0, 1, 2].map(|at| (digits(*other)[at] - digits(cell)[at]) * [100, 10, 1][at]);
            (0..3).any(|at| (digits(*other)[at] - digits(cell)[at]).abs() > 1)
                || steps.iter().any(|&step| step != 0 && cells.contains(&(cell + step)))
        };
        if digits(cell).iter().all(|it| (0..3).contains(it)) && cells.iter().all(is_joined) {
            cells.push(cell);
        }
    }
    cells
}

#[test]
fn hollow_lumps_cross_just_if_each_has_cells_in_and_out_of_the_other() {
    for_seeds(30, |rng| {
        let ([a, b], world) = ([0, 1].map(|_| lump(rng)), random_pose(rng, 3.0));
        let crosses = a.iter().any(|it| !b.contains(it)) && b.iter().any(|it| !a.contains(it));
        let found = signed(polycube(&a).at(world), polycube(&b).at(world));
        assert_eq!(found.distance < 0.0, crosses, "{a:?} {b:?} {found:?}");
    });
}

#[test]
fn what_passes_through_a_sheet_crosses_it_and_what_goes_round_its_rim_does_not() {
    let strip = |path: &[[f64; 2]], [from, to]: [f64; 2]| -> Shape {
        let vertices = Vec::from_iter(path.iter().flat_map(|&[x, z]| [[x, from, z], [x, to, z]]));
        let quad = |at: u32| [[0, 2, 3], [0, 3, 1]].map(|it| it.map(|corner| 2 * at + corner));
        Mesh::new(vertices, Vec::from_iter((0..path.len() as u32 - 1).flat_map(quad)))
            .unwrap()
            .hollow()
            .into()
    };
    let wire = |path: &[[f64; 2]], y: f64| -> Shape {
        let segment = |it: &[[f64; 2]]| Shape::segment([it[0][0], y, it[0][1]], [it[1][0], y, it[1][1]]);
        Shape::compound(path.windows(2).map(|it| (segment(it).unwrap(), Pose::IDENTITY))).unwrap()
    };
    for_seeds(40, |rng| {
        let (world, stretch) = (random_pose(rng, 3.0), rng.pick(&[0.0, 0.5, 1.5]));
        let (leaves, y) = (rng.pick(&[1.0, -1.0]), rng.pick(&[0.0, 0.3]));
        let path = [[-1.0, -1.0], [-1.0, 0.0], [stretch - 1.0, 0.0], [stretch - 0.5, leaves]];
        let sheet = strip(&[[-2.0, 0.0], [-1.0, 0.0], [0.0, 0.0], [2.0, 0.0]], [-1.0, 1.0]);
        let disc = Shape::cylinder(2.0, 0.0).unwrap();
        // The roof leaves no short way out.
        let roof = strip(&[[-2.0, 1.0], [2.0, 1.0]], [-3.0, 3.0]);
        let floor = strip(&[[-2.0, -1.0], [2.0, -1.0]], [-3.0, 3.0]);
        let room = |sheet: &Shape| -> Shape {
            Shape::compound([sheet, &roof, &floor].map(|it| (it.clone(), Pose::IDENTITY))).unwrap()
        };
        let crosses =
            |sheet: &Shape, other: Shape| signed(room(sheet).at(world), other.at(world)).distance < 0.0;
        for other in [strip(&path, [-1.0, 1.0]), strip(&path, [y, 1.5]), wire(&path, y)] {
            assert_eq!(crosses(&sheet, other.clone()), leaves > 0.0, "{path:?} {other:?}");
            assert_eq!(crosses(&disc, other.clone()), leaves > 0.0, "{path:?} {other:?}");
        }
        assert!(!crosses(&sheet, strip(&path, [1.0, 2.0])) && !crosses(&sheet, wire(&path, 1.0)), "{path:?}");
    });
}

#[test]
fn what_is_joined_across_a_wall_crosses_it() {
    let stack =
        |half: f64| joined([-half, half].map(|z| moved(&block([half; 3]), at([0.0, 0.0, z])))).hollow();
    assert_near(signed(&stack(1.0), &stack(0.2)).distance, -0.4, 1e-9, &"two boxes");
    let tips = vec![[0.0; 3], [0.3, 0.0, 0.5], [0.0, 0.3, 0.5], [0.3, 0.0, -0.5], [0.0, 0.3, -0.5]];
    let bow = Mesh::new(tips, vec![[0, 1, 2], [0, 3, 4]]).unwrap().hollow();
    assert_near(signed(&stack(1.0), &bow).distance, -0.5, 1e-9, &"at a point");
    let rooms = joined([0, 10, 100, 110].map(|cell| polycube(&[cell]))).hollow();
    let rod = Shape::segment([0.9, 0.9, 0.5], [1.1, 1.1, 0.5]).unwrap();
    assert!(signed(&rooms, &rod).distance < -0.1, "where four walls meet");
}

/// The same surface with a new vertex in some triangles or on their edges, which may leave a sliver or no area at all.
fn splintered(rng: &mut Rng, mesh: &Mesh, stretch: Point) -> Mesh {
    let mut vertices =
        Vec::from_iter(mesh.vertices().iter().map(|it| [0, 1, 2].map(|at| it[at] * stretch[at])));
    let mut triangles = Vec::new();
    for &[a, b, c] in mesh.triangles() {
        if rng.below(4) != 0 {
            triangles.push([a, b, c]);
            continue;
        }
        let ([p, q, r], new) = ([a, b, c].map(|it| vertices[it as usize]), vertices.len() as u32);
        let [u, v] = [0; 2].map(|_| rng.pick(&[0.0, 1e-6, 1e-3, 0.3]));
        vertices.push([0, 1, 2].map(|at| p[at] + u * (q[at] - p[at]) + v * (r[at] - p[at])));
        triangles.extend([[a, b, new], [b, c, new], [c, a, new]]);
    }
    Mesh::new(vertices, triangles).unwrap().hollow()
}

#[test]
fn slivers_change_no_sign() {
    for_seeds(8, |rng| {
        let (mut halves, world) = ([vec![0, 110], vec![10, 100]], random_pose(rng, 3.0));
        [1, 11, 101, 111].into_iter().for_each(|cell| halves[rng.below(2)].push(cell));
        let (stretch, crosses) = (rng.pick(&[[1.0; 3], [100.0, 1.0, 0.1]]), rng.below(3) == 0);
        halves[1].extend(crosses.then_some(0));
        let [a, b] = halves.each_ref().map(|cells| splintered(rng, &polycube(cells), stretch));
        assert_eq!(signed(a.at(world), b.at(world)).distance < 0.0, crosses, "{halves:?} {stretch:?}");
    });
}

/// Two flush cells are sheared nearly flat, so their faces meet in thin wedges.
#[test]
fn a_sliver_in_a_thin_wedge_only_touches() {
    for_seeds(40, |rng| {
        let (world, height, width) =
            (random_pose(rng, 3.0), rng.pick(&[1e-1, 1e-2, 1e-3, 1e-4]), rng.pick(&[1e-5, 1e-6, 1e-7]));
        let sheet = |corners: &[Point]| {
            let sheared = corners.iter().map(|&[x, y, z]| [x - 1.5 * z, y + 1.6 * z, height * z]);
            let mesh = Mesh::new(Vec::from_iter(sheared), vec![[0, 1, 2], [0, 3, 4]]).unwrap();
            // A box and its copy leave no short way out.
            joined([mesh, moved(&block([0.25; 3]), at([3.0, 3.0, -1.0]))]).hollow()
        };
        let (origin, x, y) = ([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
        let a = sheet(&[origin, x, [1.0, 0.0, 1.0], y, [width, width, 0.0]]);
        let b = sheet(&[origin, y, [0.0, 1.0, -0.5], [0.0, 0.5, 0.0], x]);
        assert_eq!(signed(a.at(world), b.at(world)).distance, 0.0, "{height} {width}");
    });
}

#[test]
fn a_disc_is_crossed_out_to_its_rim() {
    let disc = Shape::cylinder(1.0, 0.0).unwrap();
    for_seeds(40, |rng| {
        let (inset, leaves) = (rng.pick(&[1e-2, 1e-3, 1e-6, -1e-3]), rng.pick(&[1.0, 1.0, -1.0]));
        let (world, (sine, cosine), x) =
            (random_pose(rng, 3.0), rng.between(0.0, 7.0).sin_cos(), 1.0 - inset);
        // A strip lies on the disc, with a fin at each end.
        let strip = [[x, -0.5, 0.0], [x, 0.5, 0.0], [-x, -0.5, 0.0], [-x, 0.5, 0.0]];
        let corners = strip.into_iter().chain([[x, 0.0, -1.0], [-x, 0.0, leaves]]);
        let turned = corners.map(|[x, y, z]| [x * cosine - y * sine, x * sine + y * cosine, z]);
        let triangles = vec![[0, 1, 4], [0, 1, 2], [1, 2, 3], [2, 3, 5]];
        let other = Mesh::new(Vec::from_iter(turned), triangles).unwrap().hollow();
        for found in [signed(disc.at(world), other.at(world)), signed(other.at(world), disc.at(world))] {
            assert_eq!(found.distance < -1e-9, inset > 0.0 && leaves > 0.0, "{inset} {leaves} {found:?}");
        }
    });
}

#[test]
fn a_hollow_bipyramid_only_touches_its_copy() {
    let count = 100;
    let rim = angles(count, 0.0).into_iter().map(|it| [it.cos(), it.sin(), 0.0]);
    let vertices = Vec::from_iter(rim.chain([[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]));
    let faces = (0..count).flat_map(|at| [count, count + 1].map(|tip| [at, (at + 1) % count, tip]));
    let mesh = Mesh::new(vertices, Vec::from_iter(faces)).unwrap().hollow();
    assert_eq!(signed(&mesh, &mesh).distance, 0.0);
}

/// A cone touches its copy and its mirror image, and a longer one leaves through its base.
#[test]
fn fans_on_one_tip_take_memory_for_their_triangles_and_not_their_pairs() {
    for_seeds(2, |rng| {
        let (count, pose, odd) = (200, random_pose(rng, 3.0), rng.below(200) as u32);
        let cone = |height: f64| {
            let rim = (0..count).map(|at| {
                let (sine, cosine) = (std::f64::consts::TAU * f64::from(at) / f64::from(count)).sin_cos();
                let radius = if at == odd { 1.1 } else { 1.0 };
                [radius * cosine, radius * sine, height]
            });
            let vertices = rim.chain([[0.0; 3], [0.0, 0.0, height]]).collect();
            let faces = (0..count).flat_map(|at| [count, count + 1].map(|tip| [at, (at + 1) % count, tip]));
            Mesh::new(vertices, faces.collect()).unwrap().hollow()
        };
        let (own, mirrored) = (cone(1.0), cone(-1.0));
        let on_new_thread = || {
            allocation_counter::measure(|| assert_eq!(signed(own.at(pose), own.at(pose)).distance, 0.0))
                .bytes_max
        };
        let bytes = std::thread::scope(|scope| scope.spawn(on_new_thread).join().unwrap());
        assert!(bytes < 12_000_000, "{bytes}");
        assert_eq!(signed(own.at(pose), mirrored.at(pose)).distance, 0.0);
        assert!(signed(own.at(pose), cone(1.5).at(pose)).distance < 0.0);
    });
}
