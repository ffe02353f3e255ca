//! Signed distances of bodies that are not convex, against closed forms, EPA, brute force and finite differences.

use styk::{Body, Distance, Mesh, Pose, Query, Shape};
use styk_oracle::{Rng, meshes};

use crate::checks::{assert_near, for_seeds};
use crate::clashes::{Point, at, block, random_pose};
use crate::fits::{angles, hub, joined, moved, shaft, swept};

fn signed<'a, const D: usize>(a: impl Into<Body<'a, D>>, b: impl Into<Body<'a, D>>) -> Distance<D> {
    let found = Query::new().signed(true).distance(a, b).unwrap().unwrap();
    assert!(found.lower <= found.distance && found.distance <= found.upper, "{found:?}");
    found
}

fn shifted(pose: Pose, direction: Point, length: f64) -> Pose {
    at(direction.map(|x| x * length)).compose(&pose).unwrap()
}

fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn any_body(rng: &mut Rng) -> Shape {
    match rng.below(5) {
        0 => swept(&hub(0.7).map(|[r, z]| [r, z / 12.0]), &angles(10, 0.0), |_| 1.0).solid().into(),
        1 => joined([block([1.0, 0.2, 0.2]), moved(&block([0.2, 0.8, 0.2]), at([0.8, 0.6, 0.0]))])
            .solid()
            .into(),
        2 => {
            let part = |_| (Shape::cuboid([0.5, 0.3, 0.2]).unwrap(), random_pose(rng, 0.5));
            Shape::compound(Vec::from_iter((0..3).map(part))).unwrap()
        }
        3 => Shape::capsule(0.3, 0.5).unwrap(),
        _ => {
            let (vertices, triangles) = meshes::bumpy_sphere(rng, 8, 0.25);
            Mesh::new(vertices, triangles).unwrap().solid().into()
        }
    }
}

/// A pose of b that is `depth` past its first contact with a.
fn pressed(rng: &mut Rng, a: &Shape, b: &Shape, depth: f64) -> Option<Pose> {
    let (mut pose, towards) = (random_pose(rng, 0.3), rng.direction::<3>());
    pose = shifted(pose, towards, -4.0);
    for _ in 0..200 {
        let gap = styk::distance(a, b.at(pose)).distance;
        if !(1e-4..8.0).contains(&gap) {
            return (gap < 1.0).then(|| shifted(pose, towards, depth));
        }
        pose = shifted(pose, towards, gap);
    }
    None
}

/// A curved body needs a little more than the way out, which in a wedge may be too much.
fn check_way_out(a: &Shape, b: &Shape, pose: Pose, found: &Distance) {
    let is_free = |more: &f64| !styk::intersects(a, b.at(shifted(pose, found.normal, more - found.distance)));
    assert!([0.0, 1e-5].iter().any(is_free), "{found:?}");
}

/// The shortest way out that random directions and a random descent find.
fn by_brute_force(rng: &mut Rng, a: &Shape, b: &Shape, pose: Pose, mut best: f64) -> f64 {
    let mut known = [0.0; 3];
    for round in 0..1200 {
        let spread = if round < 600 || known == [0.0; 3] { 1e3 } else { 0.3 * 0.99_f64.powi(round - 600) };
        let (noise, is_free) =
            (rng.direction::<3>(), |way, length| !styk::intersects(a, b.at(shifted(pose, way, length))));
        let way: Point = std::array::from_fn(|axis| known[axis] + spread * noise[axis]);
        let way = way.map(|x| x / dot(way, way).sqrt());
        while is_free(way, 0.997 * best) {
            (best, known) = (0.997 * best, way);
        }
    }
    best
}

#[test]
fn a_shallow_overlap_has_the_depth_of_the_shortest_way_out() {
    for_seeds(60, |rng| {
        let (a, b, depth) = (any_body(rng), any_body(rng), rng.between(0.002, 0.08));
        let Some(pose) = pressed(rng, &a, &b, depth) else { return };
        let found = signed(&a, b.at(pose));
        assert_eq!(found.distance <= 0.0, styk::intersects(&a, b.at(pose)), "{found:?}");
        assert_eq!(signed(b.at(pose), &a).distance, found.distance);
        if found.distance < 0.0 {
            check_way_out(&a, &b, pose, &found);
            let shortest = by_brute_force(rng, &a, &b, pose, -1.5 * found.distance);
            assert!(shortest >= -0.99 * found.distance, "{shortest} {found:?} {a:?} {b:?}");
        }
    });
}

#[test]
fn any_overlap_has_a_way_out_and_bounds() {
    for_seeds(60, |rng| {
        let (a, b, pose) = (any_body(rng), any_body(rng), random_pose(rng, 0.5));
        let found = signed(&a, b.at(pose));
        assert_eq!(found.distance < 0.0, styk::intersects(&a, b.at(pose)), "{found:?}");
        if found.distance < 0.0 {
            check_way_out(&a, &b, pose, &found);
            for _ in 0..50 {
                let way = shifted(pose, rng.direction(), -0.999 * found.upper.min(0.0));
                assert!(styk::intersects(&a, b.at(way)), "{found:?}");
            }
        }
    });
}

#[test]
fn the_normal_and_the_twist_are_the_gradient() {
    const STEP: f64 = 1e-7;
    for_seeds(60, |rng| {
        let (a, b, depth) = (any_body(rng), any_body(rng), rng.between(0.01, 0.15));
        let Some(pose) = pressed(rng, &a, &b, depth) else { return };
        let (found, axis, direction) = (signed(&a, b.at(pose)), rng.direction::<3>(), rng.direction::<3>());
        // A screw about a line through `point_b`.
        let value = |step: f64| {
            let half = axis.map(|x| x * step / 2.0);
            let turn =
                Pose::<3>::from_quaternion_xyzw(found.point_b, [half[0], half[1], half[2], 1.0]).unwrap();
            let turned = turn.compose(&shifted(pose, found.point_b, -1.0)).unwrap();
            signed(&a, b.at(shifted(turned, direction, step))).distance
        };
        let expected = dot(found.normal, direction) + found.twist * dot(found.normal, axis);
        assert_near((value(STEP) - value(-STEP)) / (2.0 * STEP), expected, 0.01, &(found, &a, &b));
    });
}

#[test]
fn convex_meshes_have_the_depth_of_their_hulls() {
    for_seeds(40, |rng| {
        let hulls = [0, 1].map(|_| Shape::<3>::hull(rng.points::<3>(20, 1.0)).unwrap());
        let [a, b] = hulls.each_ref().map(|hull| hull.tessellated(0.0).unwrap().solid());
        let pose = random_pose(rng, 1.0);
        assert!(a.is_convex() && !joined([a.clone(), moved(&b, at([1.0; 3]))]).is_convex());
        let expected = styk::distance(&hulls[0], hulls[1].at(pose)).distance;
        assert_near(signed(&a, b.at(pose)).distance, expected, 1e-8, &pose);
        // A compound takes the general search.
        let wrapped = Shape::compound(vec![(Shape::from(a), Pose::IDENTITY)]).unwrap();
        let found = signed(&wrapped, b.at(pose));
        assert!(found.lower <= expected + 1e-8 && expected - 1e-8 <= found.upper, "{found:?} {expected}");
        assert_near(found.distance, expected, if expected > -0.2 { 1e-8 } else { -0.1 * expected }, &found);
    });
}

#[test]
fn flush_faces_overlap_but_a_pin_in_its_bore_only_touches() {
    for_seeds(12, |rng| {
        let (whole, depth) = (if rng.below(2) == 0 { Pose::IDENTITY } else { random_pose(rng, 3.0) }, 0.01);
        let ell = joined([block([0.5; 3]), moved(&block([0.5; 3]), at([3.0, 0.0, 0.0]))]);
        for mesh in [ell.clone().solid(), ell] {
            let found = signed(mesh.at(whole), mesh.at(whole.compose(&at([0.0, 0.0, 1.0 - depth])).unwrap()));
            assert_near(found.distance, -depth, 1e-9, &found);
        }
        let round = |profile: &[[f64; 2]]| swept(profile, &angles(12, 0.0), |_| 1.0).solid();
        let (bore, pin, thin) = (round(&hub(2.0)), round(&shaft(2.0, 9.0)), round(&shaft(1.99, 9.0)));
        assert_eq!(signed(bore.at(whole), pin.at(whole)).distance, 0.0);
        let (sine, cosine) = (std::f64::consts::PI / 12.0).sin_cos();
        let found =
            signed(bore.at(whole), thin.at(whole.compose(&at([0.05 * cosine, 0.05 * sine, 0.0])).unwrap()));
        assert_near(found.distance, 0.01 * cosine - 0.05, 1e-9, &found);
    });
}

#[test]
fn a_point_leaves_the_whole_solid() {
    let (cube, point) = (block([1.0; 3]), Shape::<3>::point());
    let union = joined([-0.5, 0.5].map(|x| moved(&cube, at([x, 0.0, 0.0])))).solid();
    let found = signed(&union, point.at(at([0.4, 0.1, 0.2])));
    assert_near(found.distance, -0.8, 1e-9, &found);
    assert_near(found.normal[2], 1.0, 1e-9, &found);

    let is_below_lid = |it: &[u32; 3]| it.iter().any(|&corner| cube.vertices()[corner as usize][2] < 0.0);
    let triangles: Vec<[u32; 3]> = cube.triangles().iter().copied().filter(is_below_lid).collect();
    let open = Mesh::new(cube.vertices().to_vec(), triangles).unwrap().solid();
    let found = signed(&open, point.at(at([0.0, 0.1, 0.9])));
    assert!(found.distance < 0.0 && found.upper > -0.11, "{found:?}");
}

#[test]
fn what_is_buried_or_wedged_has_its_closed_form() {
    let ell = joined([block([2.0, 1.0, 1.0]), moved(&block([1.0, 2.0, 1.0]), at([-1.0, 3.0, 0.0]))]).solid();
    let ball = Shape::ball(0.1).unwrap();
    assert_near(signed(&ell, ball.at(at([1.0, 0.0, 0.6]))).distance, -0.5, 1e-9, &"buried");
    let wedged = signed(&ell, ball.at(at([0.07, 1.06, 0.0])));
    assert_near(wedged.distance, -0.05, 1e-9, &wedged);
    assert_near(dot(wedged.normal, [0.6, 0.8, 0.0]), 1.0, 1e-9, &wedged);
    let floor = Shape::half_space([0.0, 0.0, 1.0]).unwrap();
    assert_near(signed(&floor, ell.at(at([0.0, 0.0, 0.25]))).distance, -0.75, 1e-9, &"floor");
    let cloud = Shape::point_cloud([[1.0, 0.0, 0.9], [1.5, 0.2, 0.8], [9.0; 3]], 0.01).unwrap();
    assert_near(signed(&ell, &cloud).distance, -0.21, 1e-9, &"cloud");
    let outline =
        Shape::polygon([[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]]).unwrap();
    let square = Shape::cuboid([0.5; 2]).unwrap();
    assert_near(signed(&outline, square.at(Pose::at([1.2, 1.1]).unwrap())).distance, -0.5, 1e-9, &"corner");
}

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

#[test]
fn what_lies_in_a_seam_has_its_depth() {
    let places = [at([-0.5, 0.0, 0.0]), at([0.5, 0.0, 0.0])];
    let half = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
    let compound: Shape = Shape::compound(places.map(|pose| (half.clone(), pose))).unwrap();
    let flush: Shape = joined(places.map(|pose| moved(&block([0.5, 1.0, 1.0]), pose))).solid().into();
    let (point, plate) = (Shape::<3>::point(), Shape::cuboid([0.0, 0.1, 0.1]).unwrap());
    for whole in [&compound, &flush] {
        assert_near(signed(whole, point.at(at([0.0, 0.2, 0.5]))).distance, -0.5, 1e-9, &"point");
        assert_near(signed(whole, plate.at(at([0.0, 0.2, 0.5]))).distance, -0.6, 1e-9, &"plate");
        assert_near(signed(whole, plate.at(at([0.0, 0.2, 1.0]))).distance, -0.1, 1e-9, &"half in");
        assert_eq!(signed(whole, point.at(at([0.0, 0.2, 1.0]))).distance, 0.0);
    }
    let outline =
        Shape::polygon([[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]]).unwrap();
    let point = Shape::<2>::point();
    assert_near(signed(&outline, point.at(Pose::at([0.5, 0.5]).unwrap())).distance, -0.5, 1e-9, &"diagonal");
}

#[test]
fn an_overlap_is_found_among_many_contacts() {
    let (tile, wall) = (Shape::cuboid([0.5; 3]).unwrap(), Shape::cuboid([0.5, 12.0, 1.0]).unwrap());
    let slab = Shape::cuboid([12.0, 12.0, 0.5]).unwrap();
    let place = |cell: i32| at([f64::from(cell / 24) - 11.5, f64::from(cell % 24) - 11.5, -0.5]);
    for x in [-12.25, 12.25] {
        let floor = (0..24 * 24).map(|cell| (tile.clone(), place(cell)));
        let room: Shape = Shape::compound(floor.chain([(wall.clone(), at([x, 0.0, 1.0]))])).unwrap();
        assert_near(signed(&room, slab.at(at([0.0, 0.0, 0.5]))).distance, -0.25, 1e-9, &x);
    }
}

#[test]
fn a_seam_is_found_among_many_contacts() {
    let plate = Shape::cuboid([6.0, 6.0, 0.0]).unwrap();
    for [x, y] in [[0, 0], [0, 11], [11, 0], [11, 11]] {
        let floor = (0..144_i32).map(|cell| [cell / 12, cell % 12, -1]);
        let voxels: Shape = Shape::voxels(floor.chain([[x, y, 0]]), 1.0).unwrap();
        assert_near(signed(&voxels, plate.at(at([6.0, 6.0, 0.0]))).distance, -1.0, 1e-9, &[x, y]);
    }
}

#[test]
fn what_is_flat_and_spans_a_slot_only_touches() {
    let places = [at([-0.625, 0.0, 0.0]), at([0.625, 0.0, 0.0])];
    let wall = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
    let compound: Shape = Shape::compound(places.map(|pose| (wall.clone(), pose))).unwrap();
    let mesh: Shape = joined(places.map(|pose| moved(&block([0.5, 1.0, 1.0]), pose))).solid().into();
    let plate = Shape::cuboid([0.125, 0.2, 0.0]).unwrap();
    for slot in [&compound, &mesh] {
        assert_eq!(signed(slot, &plate).distance, 0.0);
        assert_eq!(signed(slot, &block([0.125, 0.2, 0.2])).distance, 0.0);
    }
}

#[test]
fn a_slot_is_no_seam_however_narrow_it_is() {
    for_seeds(40, |rng| {
        let (width, world) = (rng.pick(&[0.0, 1e-9, 1e-7, 1e-5, 1e-3]), random_pose(rng, 3.0));
        let places = [-1.0, 1.0].map(|side| at([side * (0.5 + width / 2.0), 0.0, 0.0]));
        let wall = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
        let compound: Shape = Shape::compound(places.map(|pose| (wall.clone(), pose))).unwrap();
        let mesh: Shape = joined(places.map(|pose| moved(&block([0.5, 1.0, 1.0]), pose))).solid().into();
        let half = rng.pick(&[[width / 2.0, 0.2, 0.0], [width / 2.0, 0.0, 0.0], [width / 2.0, 0.2, 0.2]]);
        let (body, expected) = (Shape::cuboid(half).unwrap(), if width > 0.0 { 0.0 } else { -1.0 });
        for slot in [&compound, &mesh] {
            let found = signed(slot.at(world), body.at(world));
            assert_near(found.distance, expected, 2e-9, &(width, half, found));
        }
    });
}

#[test]
fn what_is_round_and_fills_a_slot_only_touches() {
    let wall = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
    let slot: Shape = Shape::compound([-0.75, 0.75].map(|x| (wall.clone(), at([x, 0.0, 0.0])))).unwrap();
    let round = [Shape::ball(0.25), Shape::cylinder(0.25, 0.4), Shape::ellipsoid([0.25, 0.1, 0.4])];
    for body in round.map(Result::unwrap) {
        assert_near(signed(&slot, &body).distance, 0.0, 1e-9, &body);
    }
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
fn a_point_of_a_cloud_has_its_depth_however_small_it_is() {
    let ring = swept(&hub(2.0), &angles(24, 0.0), |_| 1.0).solid();
    for_seeds(20, |rng| {
        let (angle, radius) = (rng.between(0.0, 6.0), rng.pick(&[0.0, 1e-5, 1e-4]));
        let points = [[2.5 * angle.cos(), 2.5 * angle.sin(), 0.0], rng.point(1.5)];
        let ball = Shape::ball(radius).unwrap();
        let cloud = Shape::compound(points.map(|point| (ball.clone(), Pose::at(point).unwrap()))).unwrap();
        let depth = -styk::project(&ring, points[0]).unwrap().distance;
        assert!(depth > 0.1 && signed(&ring, &cloud).distance <= -0.99 * depth);
    });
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

#[test]
fn a_resting_body_has_the_normal_of_its_support() {
    let corners = vec![[-3.0, -3.0, 0.0], [-3.0, 3.0, 0.0], [3.0, -3.0, 0.0], [3.0, 3.0, 0.0]];
    let sheet = Mesh::new(corners, vec![[0, 1, 3], [0, 3, 2]]).unwrap();
    let supports = [sheet, moved(&block([3.0, 3.0, 0.5]), at([0.0, 0.0, -0.5])).solid()];
    let (cubes, tiny) = ([block([0.5; 3]).hollow(), block([0.5; 3]).solid()], std::cell::Cell::new(0));
    for_seeds(1500, |rng| {
        let reach = rng.pick(&[0.0, 0.0, 1e6]);
        let (whole, (sine, cosine)) = (random_pose(rng, reach), rng.between(0.0, 3.0).sin_cos());
        let place = [rng.between(-1.0, 1.0), rng.between(-1.0, 1.0), 0.5];
        let pose =
            whole.compose(&Pose::from_quaternion_xyzw(place, [0.0, 0.0, sine, cosine]).unwrap()).unwrap();
        let (support, cube) = (rng.pick(&supports), rng.pick(&cubes));
        let (found, up) = (signed(support.at(whole), cube.at(pose)), whole.rotation().map(|row| row[2]));
        assert!((0..3).map(|axis| found.normal[axis] * up[axis]).sum::<f64>() > 0.999, "{found:?}");
        tiny.set(tiny.get() + u32::from(found.distance > 0.0));
    });
    assert!(tiny.get() > 0);
}

#[test]
fn a_cylinder_in_a_sharp_groove_has_a_normal_that_lifts_it() {
    for_seeds(24, |rng| {
        let (half_angle, whole) = (rng.pick(&[0.11_f64, 0.2, 0.4, 0.7]), random_pose(rng, 3.0));
        let (sine, cosine) = half_angle.sin_cos();
        let corner = |at: usize| [(at / 2) as f64 - 1.0, (at % 2) as f64 * 4.0 - 2.0];
        let place = |[side, y]: [f64; 2]| [5.0 * side * sine, y, 5.0 * side.abs() * cosine];
        let faces = vec![[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]];
        let groove = Mesh::new((0..6).map(corner).map(place).collect(), faces).unwrap();
        let lying = Pose::from_quaternion_xyzw([0.0, 0.0, 0.5 / sine], [1.0, 0.0, 0.0, 1.0]).unwrap();
        let (roller, pose) = (Shape::cylinder(0.5, 1.0).unwrap(), whole.compose(&lying).unwrap());
        let found = signed(groove.at(whole), roller.at(pose));
        let lifted =
            pose.with_position([0, 1, 2].map(|axis| pose.position()[axis] + 1e-3 * found.normal[axis]));
        assert!(signed(groove.at(whole), roller.at(lifted.unwrap())).distance > 1e-5, "{found:?}");
    });
}

#[test]
fn the_bounds_hold_where_a_curved_body_barely_sinks_into_a_mesh() {
    let corners = vec![[-3.0, -3.0, 0.0], [-3.0, 3.0, 0.0], [3.0, -3.0, 0.0], [3.0, 3.0, 0.0]];
    let floors = [
        Mesh::new(corners, vec![[0, 1, 3], [0, 3, 2]]).unwrap(),
        moved(&block([3.0, 3.0, 0.5]), at([0.0, 0.0, -0.5])).solid(),
    ];
    let radii = [0.5, 0.3, 0.8];
    let egg = Shape::ellipsoid(radii).unwrap();
    for_seeds(200, |rng| {
        let (turn, floor) = (random_pose(rng, 0.0), rng.pick(&floors));
        let (depth, query) = match rng.pick(&[1e-8, 1e-6, 1e-4]) {
            1e-4 => (1e-4, Query::new().accuracy(1e-3)),
            depth => (depth, Query::new()),
        };
        let height = (0..3).map(|axis| (turn.rotation()[2][axis] * radii[axis]).powi(2)).sum::<f64>().sqrt();
        // The lowest point is on the diagonal of the floor.
        let up = turn.rotation()[2];
        let lowest = turn.transform([0, 1, 2].map(|axis| -up[axis] * radii[axis] * radii[axis] / height));
        let sideways = |axis: usize| 0.4 - lowest[axis];
        let pose = turn.with_position([sideways(0), sideways(1), height - depth]).unwrap();
        let found = query.signed(true).distance(&floor, egg.at(pose)).unwrap().unwrap();
        assert!(found.lower <= -depth + 1e-14 && -depth - 1e-14 <= found.upper, "{depth} {found:?}");
        assert!(depth == 1e-4 || found.normal[2] > 0.999, "{depth} {found:?}");
        let slab = Shape::cuboid([3.0, 3.0, 0.5]).unwrap();
        let plain = signed(slab.at(at([0.0, 0.0, -0.5])), egg.at(pose));
        assert!(found.distance < 0.0 && plain.distance < 0.0, "{depth} {found:?} {plain:?}");
    });
}

#[test]
fn a_rim_that_barely_sinks_into_the_hub_of_a_fan_has_its_normal() {
    let rim = angles(7, 0.0).into_iter().map(|it| [3.0 * it.cos(), 3.0 * it.sin(), 0.0]);
    let fan =
        Mesh::new(rim.chain([[0.0; 3]]).collect(), (0..7).map(|at| [at, (at + 1) % 7, 7]).collect()).unwrap();
    let roller = Shape::cylinder(0.5, 0.4).unwrap();
    for_seeds(40, |rng| {
        let (turn, depth) = (random_pose(rng, 0.0), rng.pick(&[1e-9, 1e-8, 1e-7]));
        let [x, y, z] = turn.rotation()[2];
        let lowest = turn.transform([-0.5 * x / x.hypot(y), -0.5 * y / x.hypot(y), -0.4 * z.signum()]);
        let pose = turn.with_position([-lowest[0], -lowest[1], -lowest[2] - depth]).unwrap();
        let found = signed(&fan, roller.at(pose));
        assert!(found.normal[2] > 0.99, "{depth} {found:?}");
    });
}
