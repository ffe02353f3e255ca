//! Manifolds between convex shapes, half-spaces and compounds.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use styk::{Body, ContactId, Manifold, Pose, Query, Shape};
use styk_oracle::Rng;

use crate::separating::{polytope, pose};
use crate::vectors::{corners, length, minus, plus, times};

/// The manifolds, once it is checked that they are well formed and that swapping only swaps.
pub fn manifolds<const D: usize>(a: Body<D>, b: Body<D>, margin: f64) -> Vec<Manifold<D>> {
    let [mut found, mut swapped] = [Vec::new(), Vec::new()];
    Query::new().max_distance(margin).contacts_into(a, b, &mut found).unwrap();
    Query::new().max_distance(margin).contacts_into(b, a, &mut swapped).unwrap();
    assert_eq!(found.len(), swapped.len());
    for (own, other) in found.iter().zip(&swapped) {
        assert!((1..=2 * D - 2).contains(&own.contacts().len()) && (length(own.normal) - 1.0).abs() < 1e-12);
        assert_eq!(ids(own).len(), own.contacts().len(), "{own:?}");
        for (own_point, other_point) in own.contacts().iter().zip(other.contacts()) {
            let (id, other_id) = (own_point.id, other_point.id);
            let is_mirror = own.normal == other.normal.map(|x| -x)
                && (own_point.point_a, id.feature_a, id.part_a)
                    == (other_point.point_b, other_id.feature_b, other_id.part_b);
            assert!(is_mirror || (own == other && a.pose() == b.pose()), "{own:?} {other:?}");
            let reached = plus(own_point.point_a, times(own.normal, own_point.distance));
            assert!(length(minus(reached, own_point.point_b)) < 1e-12 && own_point.distance <= margin + 1e-5);
        }
    }
    found
}

fn ids<const D: usize>(manifold: &Manifold<D>) -> BTreeSet<ContactId> {
    manifold.contacts().iter().map(|contact| contact.id).collect()
}

pub fn outside<const D: usize>(point: [f64; D], body: Body<D>) -> f64 {
    styk::distance(Shape::point().at(Pose::at(point).unwrap()), body).distance
}

fn only<const D: usize>(a: Body<D>, b: Body<D>, margin: f64) -> Manifold<D> {
    let found = manifolds(a, b, margin);
    assert_eq!(found.len(), 1, "{a:?} {b:?} {found:?}");
    found[0]
}

pub fn any_convex<const D: usize>(rng: &mut Rng, on_grid: bool, extra: &[Shape<D>]) -> Shape<D> {
    let shape = if rng.below(3) == 0 { rng.pick(extra) } else { polytope(rng, on_grid).0 };
    shape.with_margin(rng.pick(&[0.0, 0.0, 0.25])).unwrap()
}

pub fn round_shapes() -> Vec<Shape> {
    let shapes = [
        Shape::cylinder(0.5, 1.0),
        Shape::cylinder(1.0, 0.0),
        Shape::cone(1.0, 0.3),
        Shape::cone(0.3, 1.0),
        Shape::capsule(0.3, 0.7),
        Shape::ellipsoid([0.3, 0.6, 1.0]),
    ];
    shapes.map(Result::unwrap).into()
}

fn check_against_distance<const D: usize>(extra: &[Shape<D>]) {
    let rng = &mut Rng::new(5);
    let plane = Shape::half_space(rng.direction::<D>()).unwrap().with_margin(0.1).unwrap();
    for round in 0..9000 {
        let [a, b] = [(); 2].map(|()| any_convex(rng, round % 3 > 0, extra));
        let a = if round % 10 == 0 { &plane } else { &a };
        let shape_b = &b;
        let [a, b] = [a, &b].map(|shape| shape.at(pose(rng, round % 3 > 1)));
        let margin = rng.pick(&[0.0, 0.3]);
        let (gap, found) = (styk::distance(a, b), manifolds(a, b, margin));
        let case = format!("round {round}: {a:?} {b:?} {gap:?} {found:?}");
        assert!(
            found.len() == usize::from(gap.distance <= margin) || (gap.distance - margin).abs() < 1e-5,
            "{case}"
        );
        let Some(manifold) = found.first() else { continue };
        let (deepest, slack) = (manifold.deepest().distance, 1e-8 + 4.0 * (gap.upper - gap.lower));
        assert!((deepest - gap.distance).abs() <= slack.max(1e-5), "{case}");
        let moved = b.pose().with_position(plus(b.pose().position(), times(manifold.normal, -deepest)));
        for contact in manifold.contacts() {
            let stray = outside(contact.point_a, a).abs().max(outside(contact.point_b, b).abs());
            assert!(stray < 2e-3, "{stray} {case}");
        }
        let parted = styk::distance(a, shape_b.at(moved.unwrap())).distance;
        assert!(parted.abs() <= slack.max(1e-5), "{parted} {case}");
    }
}

#[test]
fn random_manifolds_agree_with_distance_in_2d() {
    check_against_distance(&[Shape::<2>::capsule(0.3, 0.7).unwrap(), Shape::ball(0.5).unwrap()]);
}

#[test]
fn random_manifolds_agree_with_distance_in_3d() {
    check_against_distance(&round_shapes());
}

fn at(position: [f64; 3], rpy: [f64; 3]) -> Pose {
    Pose::from_rpy(position, rpy).unwrap()
}

#[test]
fn resting_shapes_get_all_their_support() {
    let (upright, lying, cone_lying) =
        ([0.0; 3], [FRAC_PI_2, 0.0, 0.3], [FRAC_PI_2 + 0.5f64.atan(), 0.0, 0.3]);
    let prism = (0..400)
        .map(|i| [(f64::from(i / 2) * 0.0314).cos(), (f64::from(i / 2) * 0.0314).sin(), f64::from(i % 2)]);
    let cases = [
        (Shape::cuboid([0.5; 3]), upright, 4),
        (Shape::cuboid([0.5; 3]).unwrap().with_margin(0.1), lying, 4),
        (Shape::cuboid([0.5; 3]), [0.7, 0.0, 0.0], 2),
        (Shape::cuboid([0.5; 3]), [0.7, 0.5, 0.0], 1),
        (Shape::hull(prism), upright, 4),
        (Shape::triangle([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]), upright, 3),
        (Shape::capsule(0.3, 1.0), lying, 2),
        (Shape::cylinder(0.5, 1.0), upright, 4),
        (Shape::cylinder(0.5, 1.0), lying, 2),
        (Shape::cone(0.5, 0.5), upright, 4),
        (Shape::cone(0.5, 0.5), cone_lying, 2),
        (Shape::ball(0.5), upright, 1),
    ];
    let below = at([0.1, 0.2, -1.0], [0.0, 0.0, 0.4]);
    let floors = [
        Shape::half_space([0.0, 0.0, 1.0]).unwrap().with_margin(1.0),
        Shape::cuboid([5.0, 5.0, 1.0]),
        Shape::hull(corners([5.0, 5.0, 1.0])),
        Shape::cylinder(5.0, 1.0),
    ];
    for floor in floors.map(Result::unwrap) {
        for (shape, rpy, count) in &cases {
            let (floor, shape) = (floor.at(below), shape.as_ref().unwrap());
            let height = 3.0 - styk::distance(floor, shape.at(at([0.0, 0.0, 3.0], *rpy))).distance;
            for gap in [-0.01, 0.0, 0.01] {
                let found = only(floor, shape.at(at([0.0, 0.0, height + gap], *rpy)), 0.02);
                assert_eq!(found.contacts().len(), *count, "{floor:?} {shape:?} {found:?}");
                assert!(length(minus(found.normal, [0.0, 0.0, 1.0])) < 1e-9, "{floor:?} {shape:?} {found:?}");
                assert!(found.contacts().iter().all(|contact| (contact.distance - gap).abs() < 2e-5));
            }
        }
    }
}

#[test]
fn capsules_touch_twice_alongside_and_once_across() {
    let capsule = Shape::capsule(0.5, 1.0).unwrap();
    let found = only((&capsule).into(), capsule.at(at([0.9, 0.0, 0.5], [0.0; 3])), 0.0);
    let heights: BTreeSet<_> = found.contacts().iter().map(|c| (c.point_a[2] * 1e6).round() as i64).collect();
    assert_eq!(heights, [-500_000, 1_000_000].into());
    assert_eq!(
        only((&capsule).into(), capsule.at(at([0.9, 0.0, 0.0], [0.5, 0.0, 0.0])), 0.0).contacts().len(),
        1
    );
}

/// The shiver carries b to either side of a, which flips both their order and the face of least depth.
#[test]
fn ids_survive_shivers_that_flip_the_order_and_the_reference_face() {
    let rng = &mut Rng::new(6);
    for cube in [Shape::cuboid([0.5; 3]).unwrap(), Shape::hull(corners([0.5; 3])).unwrap()] {
        for (y, yaw) in [(0.0, 0.0), (0.3, 0.0), (0.4, 0.3)] {
            let frames = (0..200).map(|_| {
                let a = at(rng.point(1e-5), rng.point(1e-5));
                let b = at(plus([0.0, y, 0.999], rng.point(1e-5)), plus([0.0, 0.0, yaw], rng.point(1e-5)));
                ids(&only(cube.at(a), cube.at(b), 0.01))
            });
            let frames: Vec<_> = frames.collect();
            let all: BTreeSet<_> = frames.iter().flatten().collect();
            // A turned box overlaps in a polygon of six corners, and any may be the deepest.
            assert!(all.len() <= if yaw == 0.0 { 4 } else { 6 }, "{cube:?} {y} {yaw} {all:?}");
            assert!(frames.iter().all(|ids| ids.len() == 4));
        }
    }
}

#[test]
fn ids_survive_shivers_in_2d() {
    let rng = &mut Rng::new(7);
    for square in [Shape::cuboid([0.5; 2]).unwrap(), Shape::hull(corners([0.5; 2])).unwrap()] {
        let mut shiver = |y| {
            square.at(Pose::from_angle(plus([0.0, y], rng.point(1e-5)), rng.between(-1e-5, 1e-5)).unwrap())
        };
        let all: BTreeSet<_> = (0..200).flat_map(|_| ids(&only(shiver(0.0), shiver(0.999), 0.01))).collect();
        assert_eq!(all.len(), 2);
    }
}

#[test]
fn an_octagon_is_reduced_to_its_largest_square() {
    let cube = Shape::cuboid([1.0; 3]).unwrap();
    let found = only((&cube).into(), cube.at(at([0.0, 0.0, 1.99], [1e-3, 2e-3, FRAC_PI_2 / 2.0])), 0.1);
    let points: Vec<_> = found.contacts().iter().map(|contact| contact.point_a).collect();
    let shortest =
        (0..4).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| length(minus(points[i], points[j])));
    // The octagon's radius is 1 / cos(π/8), and the square's side √2 times that.
    assert!((shortest.fold(9.0, f64::min) - 1.5307).abs() < 0.01, "{found:?}");
}

#[test]
fn each_touching_part_of_a_compound_has_its_manifold() {
    let leg = Shape::cuboid([0.1, 0.1, 0.5]).unwrap();
    let legs = [[-1.0, 0.0, 0.0], [0.0, 0.0, 0.5], [1.0, 0.0, 0.0]].map(|p| (leg.clone(), at(p, [0.0; 3])));
    let stool = Shape::compound(legs).unwrap();
    let slab = (Shape::cuboid([5.0, 1.0, 5.0]).unwrap(), at([0.0, 0.0, -1.0], [FRAC_PI_2, 0.0, 0.0]));
    let floor = Shape::compound([(leg, at([0.0, 0.0, -9.0], [0.0; 3])), slab]).unwrap();
    let (floor, stool) =
        (floor.at(at([0.0, 1.0, 2.0], [0.0, 0.0, 1.0])), stool.at(at([0.5, 0.0, 2.49], [0.0, 0.0, 2.0])));
    let found = manifolds(floor, stool, 0.0);
    let parts: BTreeSet<_> = found.iter().flat_map(ids).map(|id| (id.part_a, id.part_b)).collect();
    assert_eq!(parts, [(Some(1), Some(0)), (Some(1), Some(2))].into());
    for contact in found.iter().flat_map(Manifold::contacts) {
        assert!((contact.point_a[2] - 2.0).abs() < 1e-12 && outside(contact.point_b, stool) < 1e-12);
    }
}

#[test]
fn a_negative_margin_is_refused() {
    let ball = Shape::<3>::ball(1.0).unwrap();
    assert!(Query::new().max_distance(-1.0).contacts_into(&ball, &ball, &mut Vec::new()).is_err());
}

#[test]
fn a_point_under_a_slanting_capsule_is_on_its_surface() {
    let (step, capsule) = (Shape::cuboid([1.0; 3]).unwrap(), Shape::capsule(0.3, 0.6).unwrap());
    for (pitch, inset) in [(0.5, 0.01), (1.0, 0.05), (1.4, 0.1), (1.5, 0.3)] {
        let axis = [f64::sin(pitch), 0.0, f64::cos(pitch)];
        let body = capsule.at(at(plus([1.0 - inset, 0.4, 1.3], times(axis, 0.6)), [0.0, pitch, 0.0]));
        let found = only((&step).into(), body, 0.05);
        // At the two steeper slants the step's edge is under the capsule's round end.
        assert_eq!(found.contacts().len(), if pitch > 1.2 { 2 } else { 1 }, "{found:?}");
        assert!(found.contacts().iter().all(|it| outside(it.point_b, body).abs() < 1e-9), "{found:?}");
    }
}

#[test]
fn a_cube_that_shivers_over_its_like_keeps_four_points() {
    let cube = Shape::cuboid([0.5; 3]).unwrap();
    crate::checks::for_seeds(3000, |rng| {
        let ([x, y, _], [i, j, k]) = (rng.point(0.002), rng.point(0.0025));
        let pose =
            Pose::from_quaternion_xyzw([x, y, 1.0 + rng.between(0.0, 0.004)], [i, j, 0.05 * k, 1.0]).unwrap();
        let mut found = Vec::new();
        Query::new().max_distance(0.02).contacts_into(&cube, cube.at(pose), &mut found).unwrap();
        assert_eq!(found[0].contacts().len(), 4, "{pose:?}");
    });
}

#[test]
fn a_short_capsule_that_stands_on_another_has_one_point() {
    let (long, short) = (Shape::capsule(0.25, 1.0).unwrap(), Shape::capsule(0.25, 0.04).unwrap());
    crate::checks::for_seeds(200, |rng| {
        let ([x, y, z], lying) =
            (rng.point(1e-3), Pose::from_quaternion_xyzw([0.0; 3], [1.0, 0.0, 0.0, 1.0]).unwrap());
        let pose = Pose::from_quaternion_xyzw([0.0, 500.0 * z, 0.53], [x, y, 0.0, 1.0]).unwrap();
        assert_eq!(manifolds(long.at(lying), short.at(pose), 0.1)[0].contacts().len(), 1, "{pose:?}");
    });
}

/// Both points of every contact are on their surfaces, and none is deeper than the lowest point of the body.
fn check_points_of_grown_shapes<const D: usize>(rounds: u64, grounds: &[Shape<D>], extra: &[Shape<D>]) {
    crate::checks::for_seeds(rounds, |rng| {
        let length = rng.pick(&[0.02, 0.05, 0.3]);
        let core = match rng.below(5) {
            0 | 1 => {
                Shape::cuboid(std::array::from_fn::<_, D, _>(|axis| if axis == 0 { length } else { 0.0 }))
            }
            2 => Shape::cuboid([length; D]),
            3 => Shape::hull((0..9).map(|_| rng.point::<D>(length))),
            _ => Ok(rng.pick(extra)),
        };
        let (shape, ground) =
            (core.unwrap().with_margin(rng.pick(&[0.05, 0.25, 0.5])).unwrap(), rng.pick(grounds));
        let mut above = rng.point::<D>(1.1);
        above[D - 1] = 3.0;
        let turned = match rng.below(2) {
            0 => pose::<D>(rng, false),
            _ => {
                let (mut rows, (sin, cos)) =
                    (Pose::<D>::IDENTITY.rotation(), rng.between(-0.3, 0.3).sin_cos());
                (rows[0][0], rows[0][D - 1], rows[D - 1][0], rows[D - 1][D - 1]) = (cos, -sin, sin, cos);
                Pose::from_rotation_rows([0.0; D], rows).unwrap()
            }
        };
        let gap = styk::distance(&ground, shape.at(turned.with_position(above).unwrap()));
        let depth = rng.pick(&[-0.01, 0.0, 0.01]);
        let place = plus(above, times(gap.normal, -gap.distance - depth));
        let (body, accuracy) = (shape.at(turned.with_position(place).unwrap()), rng.pick(&[1e-6, 1e-3]));
        let query = || Query::new().max_distance(0.1).accuracy(accuracy);
        let (mut found, mut cache) = (Vec::new(), styk::ContactCache::new());
        query().contacts_into(&ground, body, &mut found).unwrap();
        found.extend(query().update_contacts(&ground, body, &mut cache).unwrap().iter().map(|it| **it));
        assert!(found.len() >= 2);
        // Round sides that lie along each other have an error of their own.
        let slack = accuracy
            + if D == 3 && ground.local_bounds().is_some_and(|[low, _]| low[1] == -0.3) {
                1e-3
            } else {
                2e-5
            };
        for it in found.iter().flat_map(Manifold::contacts) {
            let strays = [outside(it.point_a, (&ground).into()), outside(it.point_b, body)];
            assert!(
                strays.iter().all(|stray| stray.abs() <= slack),
                "{strays:?} {ground:?} {body:?} {found:?}"
            );
            assert!(it.distance >= -depth - slack, "{ground:?} {body:?} {found:?}");
        }
    });
}

fn plain_grounds<const D: usize>() -> Vec<Shape<D>> {
    let along =
        |axis: usize, length: f64| std::array::from_fn::<_, D, _>(|at| if at == axis { length } else { 0.0 });
    let tile = |x: f64| (Shape::cuboid([1.0; D]).unwrap(), Pose::at(along(0, x)).unwrap());
    let grounds = [
        Shape::half_space(along(D - 1, 1.0)),
        Shape::cuboid([1.0; D]),
        Shape::cuboid([1.0; D]).unwrap().with_margin(0.2),
        Shape::hull(corners([1.0; D])).unwrap().with_margin(0.2),
        Shape::cuboid(along(0, 1.0)).unwrap().with_margin(0.3),
        Shape::compound([tile(-1.0), tile(1.0)]),
    ];
    grounds.map(Result::unwrap).into()
}

#[test]
fn points_of_tilted_grown_shapes_are_on_their_surfaces_in_2d() {
    let floor = Shape::polyline([[-3.0, 0.0], [-0.2, 0.0], [0.4, 0.0], [3.0, 0.0]]).unwrap();
    let extra = [Shape::segment([0.0; 2], [0.1, 0.02]).unwrap()];
    check_points_of_grown_shapes(3000, &[plain_grounds(), vec![floor]].concat(), &extra);
}

#[test]
fn points_of_tilted_grown_shapes_are_on_their_surfaces_in_3d() {
    let terrain = |rough: f64| {
        let heights = Vec::from_iter((0..81).map(|at| rough * f64::from(at).sin()));
        Shape::height_field(&heights, 9, [0.7; 2]).unwrap()
    };
    let cells = (0..64).map(|at| [at % 8 - 4, at / 8 - 4, -1]);
    let mesh = Shape::cuboid([2.0, 2.0, 0.5]).unwrap().tessellated(0.0).unwrap();
    let grounds = vec![terrain(0.0), terrain(0.004), Shape::voxels(cells, 0.7).unwrap(), mesh.into()];
    let extra = [Shape::cylinder(0.1, 0.05), Shape::triangle([0.0; 3], [0.1, 0.0, 0.0], [0.0, 0.2, 0.0])];
    check_points_of_grown_shapes(4000, &[plain_grounds(), grounds].concat(), &extra.map(Result::unwrap));
}
