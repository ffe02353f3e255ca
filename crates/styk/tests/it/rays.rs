//! Rays against convex shapes, half-spaces and compounds.

use std::hint::black_box;

use styk::{Body, Pose, Ray, RayHit, Shape, raycast};
use styk_oracle::{Hull, Rng, meshes};

use crate::bodies::{Convex, Setting};
use crate::checks::{assert_near, for_seeds};
use crate::vectors::{dot, length, minus, plus, times};

pub fn cast<'a, const D: usize>(
    body: impl Into<Body<'a, D>>,
    origin: [f64; D],
    direction: [f64; D],
) -> Option<RayHit<D>> {
    raycast(body, &Ray::new(origin, direction).unwrap())
}

/// A hit is first if it is on the shape, and a support plane there faces the ray.
fn check_against_oracle<const D: usize>(rng: &mut Rng) {
    let setting = Setting::<D>::random(rng);
    let convex = Convex::random(rng, &setting);
    let origin = plus(convex.place.position, times(setting.point(rng), 3.0));
    let corner = convex.place.pose().transform(rng.pick(&convex.core()));
    let choices = [minus(corner, origin), minus(convex.place.position, origin), setting.point(rng)];
    let direction = rng.pick(&choices);
    let Ok(ray) = Ray::new(origin, direction) else { return };
    let (case, tolerance) = (&(&convex, ray), 16.0 * setting.rounding());
    let Some(hit) = raycast(convex.placed().body(), &ray) else {
        let end = plus(origin, times(direction, 16.0 * setting.scale / length(direction)));
        let gap = Hull::new(&[origin, end]).signed_distance(&convex.place.exact(&convex.core()));
        return assert!(gap.less(convex.radius).to_f64() > -tolerance, "{case:?}");
    };
    assert_near(length(minus(plus(origin, times(direction, hit.time)), hit.point)), 0.0, tolerance, case);
    assert!(convex.exact_distance_to(hit.point).to_f64() <= tolerance, "{hit:?} {case:?}");
    assert_near(length(hit.normal), 1.0, 1e-12, case);
    assert!(dot(hit.normal, direction) <= 1e-12 * length(direction), "{hit:?} {case:?}");
    if hit.time > 0.0 {
        assert_near(convex.reach(hit.normal), dot(hit.normal, hit.point), tolerance, &(hit, case));
    }
    assert_eq!(raycast(convex.placed().body(), &ray.max_time(hit.time).unwrap()), Some(hit), "{case:?}");
}

#[test]
fn no_hit_is_early_late_or_lost() {
    for_seeds(600, check_against_oracle::<2>);
    for_seeds(600, check_against_oracle::<3>);
}

#[test]
fn rays_do_not_pass_through_flat_and_thin_shapes() {
    for_seeds(500, |rng| {
        let convex = Convex::<3>::random(rng, &Setting::PLAIN);
        let [a, b, c] = [0; 3].map(|_| convex.place.pose().transform(rng.pick(&convex.core())));
        let target = plus(a, times(minus(b, a), rng.pick(&[0.0, 0.5])));
        let origins = [rng.point(3.0), plus(c, times(minus(c, target), 2.0))];
        let origin = rng.pick(&origins);
        if length(minus(target, origin)) > 0.1 && convex.core().iter().any(|&p| length(p) > 0.1) {
            let hit = cast(convex.placed().body(), origin, minus(target, origin));
            assert!(hit.is_some_and(|hit| hit.time <= 1.0 + 1e-9), "{hit:?} {convex:?}");
        }
    });
}

pub fn curved_shape(rng: &mut Rng) -> Shape {
    let [x, y, z] = [0; 3].map(|_| rng.between(0.1, 1.0) * rng.pick(&[1.0, 1.0, 1.0, 1.0, 1e-4, 0.0]));
    let shapes =
        [Shape::cylinder(x, y), Shape::cone(x, y), Shape::ellipsoid([x, y, z]), Shape::capsule(x, y)];
    rng.pick(&shapes).unwrap()
}

#[test]
fn closed_forms_agree_with_the_general_cast() {
    for_seeds(1500, |rng| {
        let shape =
            if rng.below(5) == 0 { Shape::cuboid([0.3, 0.6, 0.9]).unwrap() } else { curved_shape(rng) };
        let (own, pose) = (shape.clone(), Setting::PLAIN.place(rng).pose());
        let general = Shape::from_support(move |d| Body::from(&own).support_point(d).unwrap()).unwrap();
        let origin = pose.transform(rng.point(2.0));
        let direction = minus(pose.transform(rng.point(0.4)), origin);
        let [own, other] = [&shape, &general].map(|shape| cast(shape.at(pose), origin, direction));
        assert_eq!(own.is_some(), other.is_some(), "{shape:?}");
        if let (Some(own), Some(other)) = (own, other) {
            assert_near(own.time, other.time, 1e-9, &shape);
            assert_near(dot(own.normal, other.normal), 1.0, 1e-6, &(own, other, shape));
        }
    });
}

#[test]
fn a_cone_is_hit_where_its_equation_says() {
    let cone = Shape::cone(1.0, 1.0).unwrap();
    let [along_side, at_apex] = [([2.0, 0.0, -3.0], [-1.0, 0.0, 2.0]), ([3.0, 1.0, 2.0], [-3.0, -1.0, -1.0])];
    for (origin, direction) in [along_side, at_apex] {
        assert_near(cast(&cone, origin, direction).unwrap().time, 1.0, 1e-10, &origin);
    }
    for_seeds(200, |rng| {
        let ([x, y], margin) = (rng.point(0.6), rng.pick(&[0.0, 0.01]));
        let hit = cast(&cone.clone().with_margin(margin).unwrap(), [x, y, 5.0], [0.0, 0.0, -1.0]).unwrap();
        assert_near(hit.time, 4.0 + 2.0 * length([x, y]) - margin * 5f64.sqrt(), 1e-10, &(x, y));
    });
}

#[test]
fn a_tangent_ray_hits_and_one_just_beside_it_misses() {
    let shapes = [
        Shape::ball(1.0),
        Shape::cylinder(1.0, 1.0),
        Shape::cuboid([1.0; 3]),
        Shape::ellipsoid([2.0, 1.0, 3.0]),
    ];
    for shape in shapes.map(Result::unwrap) {
        for margin in [0.0, 0.5] {
            let shape = shape.clone().with_margin(margin).unwrap();
            let hits =
                |beside: f64| cast(&shape, [-9.0, 1.0 + margin + beside, 0.0], [1.0, 0.0, 0.0]).is_some();
            assert!(hits(0.0) && hits(-1e-10) && !hits(1e-10), "{shape:?}");
        }
    }
}

fn unit_shapes() -> Vec<Shape> {
    let (vertices, triangles) = meshes::grid(4);
    let lid = styk::Mesh::new(vertices.iter().map(|&[x, y, _]| [x, y, 1.0]).collect(), triangles).unwrap();
    let cube = Shape::cuboid([1.0; 3]).unwrap();
    let shapes = [
        Shape::cylinder(1.0, 1.0),
        Shape::cylinder(0.5, 0.5).unwrap().with_margin(0.5),
        Shape::half_space([0.0, 0.0, 1.0]).unwrap().with_margin(1.0),
        Shape::hull(cube.polytope().unwrap().vertices),
        Shape::compound([
            (cube.clone(), Pose::IDENTITY),
            (lid.clone().into(), Pose::at([0.0, 0.0, -3.0]).unwrap()),
        ]),
    ];
    shapes.map(Result::unwrap).into_iter().chain([cube, lid.into()]).collect()
}

#[test]
fn far_origins_and_extreme_directions_lose_no_accuracy() {
    for shape in unit_shapes() {
        for (height, speed) in [(2.0, 1e-300), (1e9, 1e30), (1e20, 3e-100), (3.0, 1.0), (1e28, 7.0)] {
            let hit = cast(&shape, [0.25, 0.125, height], [0.0, 0.0, -speed]).unwrap();
            assert_near(hit.time * speed / (height - 1.0), 1.0, 1e-12, &(&shape, height));
            assert_near(length(minus(hit.point, [0.25, 0.125, 1.0])), 0.0, 1e-9, &(&shape, height));
            assert_eq!(cast(&shape, [0.25, 0.125, height], [0.0, 0.0, speed]), None);
        }
    }
}

#[test]
fn a_ray_from_inside_or_on_a_body_hits_at_once() {
    for shape in unit_shapes() {
        let hit =
            raycast(&shape, &Ray::new([0.0, 0.0, 1.0], [0.0, 0.0, 2.0]).unwrap().max_time(0.0).unwrap());
        assert_eq!(hit.map(|hit| (hit.time, hit.normal)), Some((0.0, [0.0, 0.0, -1.0])), "{shape:?}");
    }
}

#[test]
fn a_compound_is_hit_at_its_first_part() {
    for_seeds(300, |rng| {
        let mut parts: Vec<_> = (0..20).map(|_| Convex::<3>::random(rng, &Setting::PLAIN).placed()).collect();
        parts[7].shape = Shape::half_space(rng.direction::<3>()).unwrap();
        let whole =
            Shape::compound(parts.iter().map(|part| (part.shape.clone(), part.place.pose()))).unwrap();
        let (pose, origin) = (Setting::PLAIN.place(rng).pose(), rng.point(5.0));
        let direction = minus(rng.point(2.0), origin);
        let time = |part: usize| {
            let body = parts[part].shape.at(pose.compose(&parts[part].place.pose()).unwrap());
            cast(body, origin, direction).map(|hit| hit.time)
        };
        let first = (0..parts.len())
            .filter_map(|part| Some((time(part)?, part as u32)))
            .reduce(|a, b| if b < a { b } else { a });
        let hit = cast(whole.at(pose), origin, direction);
        assert_eq!(hit.and_then(|hit| hit.part), first.map(|first| first.1));
        assert_near(hit.map_or(0.0, |hit| hit.time), first.map_or(0.0, |first| first.0), 1e-9, &hit);
    });
}

#[test]
fn steady_rays_do_not_allocate_and_batches_keep_their_order() {
    let origins = [[0.0, 0.0, 3.0], [-3.0, 0.0, 1.0], [0.3, 0.2, 9.0]];
    let rays = origins.map(|origin| Ray::new(origin, minus([0.0, 0.0, 1.0], origin)).unwrap());
    for shape in unit_shapes() {
        let casts = || rays.map(|ray| raycast(&shape, &ray));
        assert_eq!(styk::batch::raycast(&shape, &rays), casts());
        assert_eq!(allocation_counter::measure(|| _ = black_box(casts())).count_total, 0, "{shape:?}");
    }
}

#[test]
fn faulty_rays_are_refused() {
    assert!(Ray::new([0.0, 0.0], [0.0, -0.0]).is_err() && Ray::new([f64::NAN, 0.0], [1.0, 0.0]).is_err());
    let ray = Ray::new([0.0, 0.0], [5e-324, 0.0]).unwrap();
    assert!(
        ray.max_time(-1.0).is_err() && ray.max_time(f64::NAN).is_err() && ray.max_time(f64::INFINITY).is_ok()
    );
}

#[test]
fn a_ray_along_a_face_of_a_hull_hits_where_it_reaches_that_face() {
    for_seeds(200, |rng| {
        let pose = crate::clashes::random_pose(rng, 1000.0);
        let corner = |at: usize| pose.transform([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
        let (cube, across) = (Shape::hull((0..8).map(corner)).unwrap(), rng.between(-0.9, 0.9));
        for (start, time) in [(0.2, 0.0), (-4.0, 3.0)] {
            let ray =
                Ray::new(pose.transform([start, across, 1.0]), pose.rotation().map(|row| row[0])).unwrap();
            assert_near(styk::raycast(&cube, &ray).unwrap().time, time, 1e-9, &ray);
        }
    });
}

#[test]
fn a_ray_from_the_surface_of_a_turned_round_shape_hits_at_once() {
    for_seeds(500, |rng| {
        let (pose, inwards) =
            (Pose::from_rpy([0.0; 3], rng.point::<3>(3.0)).unwrap(), [-3.0, -4.0, rng.between(-1.0, 1.0)]);
        let (ball, capsule) = (Shape::ball(5.0).unwrap(), Shape::capsule(5.0, 2.0).unwrap());
        let cases = [
            (&ball, [3.0, 4.0, 0.0], rng.pick(&[inwards, [-4.0, 3.0, 0.0]])),
            (&capsule, pose.transform([3.0, 4.0, 0.0]), pose.transform(inwards)),
        ];
        for (shape, origin, direction) in cases {
            let ray = Ray::new(origin, direction).unwrap().max_time(0.0).unwrap();
            assert_eq!(raycast(shape.at(pose), &ray).map(|hit| hit.time), Some(0.0), "{shape:?} {ray:?}");
        }
    });
}
