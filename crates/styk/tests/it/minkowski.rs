//! Minkowski sums, what convex shapes tell about themselves, and traces of GJK.

use styk::{Body, Error, Pose, Shape, minkowski};
use styk_oracle::Rng;

use crate::bodies::{Convex, Setting};
use crate::checks::{assert_near, for_seeds};
use crate::vectors::{corners, dot, length, minus, times};

fn height<'a, const D: usize>(body: impl Into<Body<'a, D>>, direction: [f64; D]) -> f64 {
    dot(body.into().support_point(direction).unwrap(), direction)
}

fn check_against_oracle<const D: usize>(rng: &mut Rng) {
    let setting = Setting::<D>::random(rng);
    let case @ (a, b) = &Convex::random_pair(rng, &setting);
    let (placed_a, placed_b, exact) = (a.placed(), b.placed(), a.exact_distance(b));
    let (body_a, body_b) = (placed_a.body(), placed_b.body());
    let implicit = minkowski::difference(body_a, body_b).unwrap();
    let found = styk::distance(&implicit, &Shape::point());
    assert!(exact.is_between(found.lower, found.upper), "{found:?} {case:?}");
    let explicit = minkowski::explicit_difference(body_a, body_b).unwrap();
    assert_near(
        styk::distance(&explicit, &Shape::point()).distance,
        exact.to_f64(),
        setting.tolerance(),
        case,
    );
    for sum in [minkowski::sum(body_a, body_b), minkowski::explicit_sum(body_a, body_b)].map(Result::unwrap) {
        for direction in [0; 30].map(|_| rng.direction()) {
            assert_near(
                height(&sum, direction),
                a.reach(direction) + b.reach(direction),
                setting.rounding(),
                case,
            );
        }
    }
}

#[test]
fn a_difference_is_as_far_from_the_origin_as_its_bodies_are_apart() {
    for_seeds(200, check_against_oracle::<2>);
    for_seeds(200, check_against_oracle::<3>);
}

fn check_every_vertex<const D: usize>(rng: &mut Rng) {
    let mut cloud = || (0..30).map(|_| times(rng.direction::<D>(), 64.0).map(f64::round)).collect::<Vec<_>>();
    let (a, b) = (cloud(), cloud());
    let all_pairs = Shape::hull(a.iter().flat_map(|&a| b.iter().map(move |&b| minus(a, b)))).unwrap();
    let found = minkowski::explicit_difference(&Shape::hull(a).unwrap(), &Shape::hull(b).unwrap()).unwrap();
    assert_eq!(found.polytope().unwrap().vertices, all_pairs.polytope().unwrap().vertices);
}

#[test]
fn an_explicit_result_has_the_vertices_of_the_hull_of_all_pairs() {
    for_seeds(30, check_every_vertex::<2>);
    for_seeds(30, check_every_vertex::<3>);
}

#[test]
fn large_or_flat_operands_lose_no_vertex() {
    let rng = &mut Rng::new(1);
    for thickness in [1.0, 1e-13, 0.0] {
        let pose = Setting::PLAIN.place(rng).pose();
        let mut hull = || {
            Shape::hull((0..2000).map(|_| rng.direction()).map(|[x, y, z]| [x, y, z * thickness])).unwrap()
        };
        let (a, b) = (hull(), hull());
        let sum = minkowski::explicit_sum(a.at(pose), b.at(pose)).unwrap();
        for direction in (0..5000).map(|_| rng.direction()) {
            let expected = height(a.at(pose), direction) + height(b.at(pose), direction);
            assert_near(height(&sum, direction), expected, 1e-12, &thickness);
        }
    }
}

#[test]
fn sums_stop_at_their_limits_and_refuse_what_is_not_convex() {
    let pipe = Shape::cylinder(1.0, 1.0).unwrap();
    let doubled = |times: usize| (0..times).try_fold(pipe.clone(), |sum, _| minkowski::sum(&sum, &sum));
    assert_eq!(height(&doubled(10).unwrap(), [1.0, 0.0, 0.0]), 1024.0);
    let chain = |times: usize| (0..times).try_fold(pipe.clone(), |sum, _| minkowski::sum(&sum, &pipe));
    assert!(chain(styk::MAX_NESTING).is_ok());
    for refused in [doubled(11), chain(styk::MAX_NESTING + 1)] {
        assert!(matches!(refused, Err(Error::TooMany { .. })));
    }
    let (floor, huge) = (Shape::half_space([0.0, 0.0, 1.0]).unwrap(), Shape::cuboid([1e30; 3]).unwrap());
    assert!(minkowski::sum(&floor, &pipe).is_err() && minkowski::explicit_sum(&pipe, &huge).is_err());
    assert!(minkowski::sum(&huge, &huge).is_err() && minkowski::explicit_sum(&huge, &huge).is_err());
}

#[test]
fn a_hull_drops_inner_points_and_its_faces_turn_outwards() {
    let hull = Shape::hull(corners([1.0; 3]).into_iter().chain([[0.0; 3], [1.0, 0.0, 0.0]])).unwrap();
    let cube = hull.polytope().unwrap();
    assert_eq!((cube.vertices.len(), cube.faces.len()), (8, 6));
    for face in &cube.faces {
        let [a, b, c] = [0, 1, 2].map(|corner| cube.vertices[face[corner] as usize]);
        assert_eq!(
            (face.len(), dot(a, [1, 2, 0].map(|i| b[i] * c[(i + 1) % 3] - b[(i + 1) % 3] * c[i]))),
            (4, 4.0)
        );
    }
    assert_eq!(Shape::cone(1.0, 1.0).unwrap().polytope(), None);
}

#[test]
fn a_trace_brackets_the_distance_with_true_support_points() {
    for_seeds(300, |rng| {
        let case @ (a, b) = &Convex::<2>::random_pair(rng, &Setting::PLAIN);
        let trace = styk::trace_gjk(a.placed().body(), b.placed().body()).unwrap();
        let cores = a.exact_distance(b).to_f64() + trace.margin;
        for step in &trace.steps {
            let reach = b.reach(step.direction) + a.reach(times(step.direction, -1.0)) - trace.margin;
            assert_near(dot(step.support, step.direction), reach, 1e-12, case);
            assert!(step.lower <= cores + 1e-12);
        }
        assert_near(length(trace.last.nearest), cores.max(0.0), 1e-8, case);
        assert!(trace.cores_meet == (cores < 0.0) || cores.abs() < 1e-12);
    });
    let floor = Shape::half_space([0.0, 1.0]).unwrap();
    assert!(styk::trace_gjk(floor.at(Pose::IDENTITY), &Shape::point()).is_err());
}

/// The edges of two arcs that bend across each other all give faces.
#[test]
fn an_explicit_sum_that_is_too_large_is_refused_before_it_is_built() {
    for_seeds(3, |rng| {
        let (count, thickness) = (1100 + rng.below(900), rng.pick(&[0.0, 0.1]));
        let arc = |axis: usize| {
            let point = |at: usize| {
                let (sine, cosine) = (at as f64 / count as f64 - 0.5).sin_cos();
                [[sine, 0.0, cosine], [0.0, sine, cosine]][axis]
            };
            Shape::hull((0..count).map(point).chain([[thickness, thickness, 0.0]])).unwrap()
        };
        let pose = Pose::from_rpy(rng.point::<3>(9.0), rng.point::<3>(0.01)).unwrap();
        let (a, b) = (arc(0), arc(1));
        let built = allocation_counter::measure(|| {
            assert!(matches!(minkowski::explicit_sum(&a, b.at(pose)), Err(Error::TooMany { .. })));
        });
        assert!(built.bytes_max < 8 << 20, "{built:?}");
        let twice = minkowski::explicit_sum(&a, &a).unwrap();
        assert!(twice.polytope().unwrap().vertices.len() < 10 * count);
    });
}
