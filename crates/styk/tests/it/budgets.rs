//! Searches on a budget against the ordinary queries, which other tests hold to exact arithmetic.

use std::time::Duration;

use styk::budget::{Budget, DistanceSearch, Estimator, HitSearch, Verdict};
use styk::{Arity, Counts, Layout, Mesh, Pose, Shape, Volume};
use styk_oracle::figures::{Approach, figure};
use styk_oracle::{Rng, meshes};

use crate::bodies::{Convex, Placed, Setting};
use crate::checks::{assert_near, for_seeds};
use crate::meshes::{random_mesh, two_meshes};
use crate::vectors::{length, minus};

const ESTIMATORS: [Estimator; 2] = [Estimator::Overlap, Estimator::VolumeRatio];

fn mesh((vertices, triangles): meshes::Triangles) -> Mesh {
    Mesh::new(vertices, triangles).unwrap()
}

fn any_body(rng: &mut Rng, setting: &Setting<3>, depth: u32) -> Placed<3> {
    let shape = match rng.below(if depth > 0 { 9 } else { 6 }) {
        0 | 1 => return random_mesh(rng, setting),
        2 => return Convex::random(rng, setting).placed(),
        3 => {
            let ((vertices, triangles), size) =
                (meshes::bumpy_sphere(rng, 6, 0.1), rng.pick(&[0.2, 3.0]) * setting.scale);
            mesh((vertices.iter().map(|vertex| vertex.map(|x| x * size)).collect(), triangles)).solid().into()
        }
        4 => Shape::point_cloud(setting.points(rng, 40), 0.05 * setting.scale).unwrap(),
        5 if rng.below(2) == 0 => Shape::point(),
        5 => Shape::half_space(rng.direction()).unwrap(),
        _ => {
            let local = Setting { origin: [0.0; 3], ..*setting };
            let parts = Vec::from_iter((0..=rng.below(4)).map(|_| any_body(rng, &local, depth - 1)));
            Shape::compound(parts.into_iter().map(|part| (part.shape, part.place.pose()))).unwrap()
        }
    };
    Placed { shape, place: setting.place(rng) }
}

fn check_searches<const D: usize>(
    rng: &mut Rng,
    [(a, at_a), (b, at_b)]: [(&Shape<D>, Pose<D>); 2],
    tolerance: f64,
) {
    let (hit, exact) = (styk::intersects(a.at(at_a), b.at(at_b)), styk::distance(a.at(at_a), b.at(at_b)));
    for estimator in ESTIMATORS {
        let mut search = HitSearch::new(a.clone(), at_a, b.clone(), at_b).estimator(estimator);
        while let Verdict::Estimate { probability, .. } = search.resume(Budget::tests(rng.below(40) as u64)) {
            assert!(probability > 0.0 && probability < 1.0, "{probability} in {search:?}");
        }
        assert_eq!(search.resume(Budget::tests(0)).proven(), Some(hit), "{search:?}");
    }
    let mut search = DistanceSearch::new(a.clone(), at_a, b.clone(), at_b);
    let fresh = [0, 1, 9, 20, 50, 130, 400].map(|tests| search.clone().resume(Budget::tests(tests)));
    for (small, large) in fresh.iter().zip(&fresh[1..]) {
        let narrows = small.lower <= large.lower + tolerance && large.upper <= small.upper + tolerance;
        assert!(narrows && large.lower <= exact.upper, "{small:?}, but on a larger budget {large:?}");
    }
    let mut last = search.resume(Budget::tests(0));
    loop {
        let case = &(&search, last, exact);
        assert!(last.lower <= exact.upper && exact.lower <= last.upper, "{case:?}");
        assert!(last.lower <= last.distance && last.distance <= last.upper, "{case:?}");
        assert_near(length(minus(last.point_a, last.point_b)), last.distance.abs(), 2.0 * tolerance, case);
        if search.is_finished() {
            assert_near(last.lower, last.upper, 2.0 * tolerance + exact.upper - exact.lower, case);
            return;
        }
        let next = search.resume(Budget::tests(rng.below(40) as u64 + search.tests() / 4));
        assert!(last.lower <= next.lower && next.upper <= last.upper, "{last:?} then {next:?}");
        last = next;
    }
}

#[test]
fn bodies_of_every_class_end_at_the_ordinary_answer() {
    for_seeds(900, |rng| {
        let setting = Setting::random(rng);
        let [a, b] = match rng.below(3) {
            0 => two_meshes(rng, &setting),
            _ => [(); 2].map(|()| any_body(rng, &setting, 2)),
        };
        let away = rng.direction::<3>().map(|x| x * rng.pick(&[0.0, 0.0, 6.0]) * setting.scale);
        let bodies = [(&a.shape, a.place.pose()), (&b.shape, b.place.moved(away).pose())];
        check_searches(rng, bodies, 8.0 * setting.tolerance());
    });
}

/// Decimal corners meet only up to rounding, and a compound allows for that of its change of frame.
#[test]
fn corners_that_meet_through_a_compound_do_too() {
    for_seeds(200, |rng| {
        let [own, other, at] = [(); 3].map(|()| rng.grid_point::<2>(9).map(|x| 0.1 * x));
        let line = |end: [f64; 2], by: f64| Shape::polyline([end, [end[0] + by, end[1] + 0.3]]).unwrap();
        let whole = Shape::compound([(line(other, 0.5), Pose::IDENTITY)]).unwrap();
        let poses = [at, [0, 1].map(|k| at[k] + own[k] - other[k])].map(|at| Pose::at(at).unwrap());
        check_searches(rng, [(&line(own, -0.5), poses[0]), (&whole, poses[1])], 1e-8);
    });
}

#[test]
fn outlines_in_the_plane_do_too() {
    for_seeds(100, |rng| {
        let line =
            Shape::polyline((0..200).map(|step| [f64::from(step) / 50.0 - 2.0, rng.between(-0.2, 0.2)]))
                .unwrap();
        let other = rng.pick(&[line.clone(), Shape::ball(0.3).unwrap()]);
        let pose = Pose::from_angle(rng.point(1.5), rng.between(-0.5, 0.5)).unwrap();
        check_searches(rng, [(&line, Pose::IDENTITY), (&other, pose)], 1e-8);
    });
}

/// Two figures near first contact, and the pose of the second.
fn near_figures(rng: &mut Rng, figures: &[Mesh]) -> Option<([Mesh; 2], Pose<3>)> {
    let ([a, b], approach) = ([(); 2].map(|()| rng.pick(figures)), Approach::new(rng));
    let pose = |position| Pose::from_quaternion_xyzw(position, approach.rotations[1]).unwrap();
    let position =
        approach.position(6.0, rng.between(-0.7, 0.7), |at| styk::intersects(&a, b.at(pose(at))))?;
    Some(([a, b], pose(position)))
}

fn figures(rng: &mut Rng) -> Vec<Mesh> {
    (0..10).map(|kind| mesh(figure(rng, kind, 4000))).collect()
}

#[test]
fn a_budget_is_kept_and_is_the_same_in_pieces_or_under_any_tree() {
    let figures = figures(&mut Rng::new(7));
    let mut layout = Layout::new();
    (layout.volume, layout.arity) = (Volume::Sphere, Arity::Two);
    for_seeds(40, |rng| {
        let Some(([a, b], pose)) = near_figures(rng, &figures) else { return };
        let (pieces, mut pieced) =
            (rng.below(40) as u64, HitSearch::new(a.clone(), Pose::IDENTITY, b.clone(), pose));
        let (verdict, counts) = Counts::of(|| (0..=pieces).map(|_| pieced.resume(Budget::tests(5))).last());
        let budget = 5 * (pieces + 1);
        assert!(pieced.tests() <= budget && pieced.tests() == counts.volume_tests + counts.primitive_tests);
        let mut whole = HitSearch::new(b.rebuilt(layout), pose, a.clone(), Pose::IDENTITY);
        assert_eq!((Some(whole.resume(Budget::tests(budget))), whole.tests()), (verdict, pieced.tests()));
        check_searches(rng, [(&a.into(), Pose::IDENTITY), (&b.into(), pose)], 1e-8);
    });
}

#[test]
fn the_default_estimates_mean_what_they_say_and_guess_better() {
    let rng = &mut Rng::new(11);
    let (figures, mut wrong, mut bins) = (figures(rng), [0; 2], [(0.0, 0.0, 0.0); 3]);
    for ([a, b], pose) in (0..1500).filter_map(|_| near_figures(rng, &figures)) {
        let (hit, search) = (styk::intersects(&a, b.at(pose)), HitSearch::new(a, Pose::IDENTITY, b, pose));
        let verdicts =
            ESTIMATORS.map(|estimator| search.clone().estimator(estimator).resume(Budget::tests(48)));
        (0..2).for_each(|at| wrong[at] += u32::from(verdicts[at].is_likely_hit() != hit));
        if let Verdict::Estimate { probability, .. } = verdicts[0] {
            let bin = &mut bins[(3.0 * probability) as usize];
            *bin = (bin.0 + 1.0, bin.1 + probability, bin.2 + f64::from(hit));
        }
    }
    assert!(3 * wrong[0] < 2 * wrong[1], "{wrong:?}");
    assert!(
        bins.iter().all(|&(count, said, seen)| count > 30.0 && (said - seen).abs() < 0.15 * count),
        "{bins:?}"
    );
}

#[test]
fn a_threshold_or_the_clock_stops_a_search_that_then_goes_on() {
    let ball = mesh(meshes::bumpy_sphere(&mut Rng::new(1), 60, 0.0));
    let search = |x: f64| {
        HitSearch::new(
            ball.clone(),
            Pose::IDENTITY,
            ball.clone(),
            Pose::at([0.48, 0.6, 0.64].map(|unit| unit * x)).unwrap(),
        )
    };
    let mut deep = search(1.0).stop_above(0.9).unwrap();
    assert!(
        matches!(deep.resume(Budget::UNLIMITED), Verdict::Estimate { probability, .. } if probability >= 0.9)
    );
    let passing = (0..40).map(|step| search(2.0 + 0.01 * f64::from(step)).stop_below(0.5).unwrap());
    let ends = Vec::from_iter(passing.map(|mut search| search.resume(Budget::UNLIMITED).probability()));
    assert!(ends.iter().all(|&end| end <= 0.5) && ends.iter().any(|&end| end > 0.0), "{ends:?}");
    assert_eq!((0..1000).find_map(|_| deep.resume(Budget::UNLIMITED).proven()), Some(true));
    assert!(search(0.0).stop_above(1.5).is_err() && search(0.0).stop_below(f64::NAN).is_err());

    let mut timed =
        DistanceSearch::new(ball.clone(), Pose::IDENTITY, ball, Pose::at([3.0, 0.0, 0.0]).unwrap());
    let calls =
        (1..10_000).find(|_| timed.resume(Budget::time(Duration::ZERO)).lower > 0.0 && timed.is_finished());
    assert!(calls > Some(2), "{calls:?}");
}

/// Its boxes overlap deeply all over, whether or not it touches.
#[test]
fn a_ball_in_its_socket_is_not_taken_for_a_hit() {
    let rng = &mut Rng::new(2);
    let ((vertices, triangles), ball) =
        (meshes::bumpy_sphere(rng, 70, 0.0), mesh(meshes::bumpy_sphere(rng, 64, 0.0)));
    let socket = mesh((vertices.iter().map(|vertex| vertex.map(|x| 1.003 * x)).collect(), triangles));
    for (shift, hit) in [(0.001, false), (0.006, true)].repeat(10) {
        let pose = Pose::from_rpy(rng.direction::<3>().map(|x| x * shift), rng.point::<3>(3.0)).unwrap();
        let verdict =
            HitSearch::new(socket.clone(), Pose::IDENTITY, ball.clone(), pose).resume(Budget::tests(30_000));
        assert!(verdict.is_likely_hit() == hit && verdict != Verdict::Free, "{shift} {verdict:?}");
    }
}

#[test]
fn with_no_limit_a_search_makes_the_tests_of_the_ordinary_query() {
    let figures = figures(&mut Rng::new(7));
    for_seeds(20, |rng| {
        let Some(([a, b], pose)) = near_figures(rng, &figures) else { return };
        let total = |counts: Counts| counts.volume_tests + counts.primitive_tests;
        let (hit, counts) = Counts::of(|| styk::intersects(&a, b.at(pose)));
        let mut search = HitSearch::new(a.clone(), Pose::IDENTITY, b.clone(), pose);
        assert_eq!((search.resume(Budget::UNLIMITED).proven(), search.tests()), (Some(hit), total(counts)));
        let exact = styk::distance(&a, b.at(pose));
        let mut search = DistanceSearch::new(a, Pose::IDENTITY, b, pose);
        let (rough, found) = (search.resume(Budget::tests(50)), search.resume(Budget::UNLIMITED));
        assert!(search.is_finished() && rough.lower <= found.lower && found.upper <= rough.upper);
        assert_near(found.distance, exact.distance, 1e-9, &found);
    });
}

#[test]
fn flat_sheets_are_ranked_and_far_ones_finish() {
    let sheet = Shape::from(mesh(meshes::grid(24)));
    for position in [[0.5, 0.5, 0.0], [0.5, 0.5, 1e-9], [2.0, 2.0, 0.0], [0.1, 0.2, 1e6]] {
        let bodies = [(&sheet, Pose::IDENTITY), (&sheet, Pose::at(position).unwrap())];
        check_searches(&mut Rng::new(1), bodies, 1e-7);
    }
}
