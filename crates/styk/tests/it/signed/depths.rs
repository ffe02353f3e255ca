//! The depth of an overlap, and its gradient.

use styk::{Distance, Mesh, Pose, Shape};
use styk_oracle::{Rng, meshes};

use super::signed;
use crate::checks::{assert_near, for_seeds};
use crate::clashes::{Point, at, block, random_pose};
use crate::fits::{angles, hub, joined, moved, swept};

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
