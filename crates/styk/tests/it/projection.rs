//! Points projected on every kind of shape.

use styk::{Body, Pose, Projection, Shape, project};
use styk_oracle::{Hull, Rng};

use crate::bodies::{Convex, Setting};
use crate::checks::{assert_near, for_seeds};
use crate::rays::curved_shape;
use crate::vectors::{dot, length, minus, plus, times};

fn checked<const D: usize>(body: Body<D>, point: [f64; D], tolerance: f64) -> Projection<D> {
    let found = project(body, point).unwrap();
    let rebuilt = plus(found.point, times(found.normal, found.distance));
    assert_near(length(minus(rebuilt, point)), 0.0, tolerance, &(found, body));
    assert_near(length(found.normal), 1.0, 1e-12, &found);
    found
}

fn check_against_oracle<const D: usize>(rng: &mut Rng) {
    let setting = Setting::<D>::random(rng);
    let convex = Convex::random(rng, &setting);
    let (point, tolerance) = (plus(convex.place.position, setting.point(rng)), setting.tolerance());
    let (found, exact) =
        (checked(convex.placed().body(), point, tolerance), convex.exact_distance_to(point).to_f64());
    assert_near(found.distance, exact, tolerance, &convex);
    assert_near(convex.exact_distance_to(found.point).to_f64(), 0.0, tolerance, &convex);
    assert!(found.inside == (exact < 0.0) || exact.abs() <= tolerance);
}

#[test]
fn convex_shapes_give_the_exact_signed_distance() {
    for_seeds(200, check_against_oracle::<2>);
    for_seeds(200, check_against_oracle::<3>);
}

#[test]
fn curved_shapes_give_a_point_whose_normal_leads_back() {
    for_seeds(500, |rng| {
        let shape = curved_shape(rng).with_margin(rng.pick(&[0.0, 0.2])).unwrap();
        let body = shape.at(Setting::PLAIN.place(rng).pose());
        let point = body.pose().transform(times(rng.point(1.0), rng.pick(&[0.0, 0.2, 2.0])));
        let found = checked(body, point, 1e-5);
        let height = dot(found.normal, minus(point, body.support_point(found.normal).unwrap()));
        assert_near(height, found.distance, 1e-9, &(found, body));
        let general = styk::distance(body, Shape::point().at(Pose::at(point).unwrap()));
        assert!(general.lower - 1e-9 <= found.distance && found.distance <= general.upper + 1e-9, "{body:?}");
    });
}

#[test]
fn a_polygon_is_measured_to_its_outline_and_not_to_a_diagonal() {
    for_seeds(1500, |rng| {
        let setting = Setting::<2> { on_grid: rng.below(2) == 0, ..Setting::PLAIN };
        let mut outline = setting.points(rng, 6);
        outline.insert(1, outline[0]);
        let Ok(shape) = Shape::polygon(outline.clone()) else { return };
        let (pose, point) = (setting.place(rng).pose(), times(setting.point(rng), 0.5));
        let found = checked(shape.at(pose), pose.transform(point), 1e-9);
        let edges = || (0..outline.len()).map(|i| [outline[i], outline[(i + 1) % outline.len()]]);
        let nearest =
            edges().map(|edge| Hull::new(&edge).distance_to(point).to_f64()).fold(f64::MAX, f64::min);
        let crosses = |[a, b]: &[[f64; 2]; 2]| {
            (a[1] > point[1]) != (b[1] > point[1])
                && point[0] < a[0] + (point[1] - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        };
        let inside = edges().filter(crosses).count() % 2 == 1;
        assert_near(found.distance, if inside { -nearest } else { nearest }, 1e-9, &(&outline, point));
    });
}

#[test]
fn other_bodies_name_their_part_and_their_side() {
    let floor = Shape::half_space([0.0, 1.0]).unwrap();
    let path = Shape::polyline([[0.0, 5.0], [2.0, 5.0], [2.0, 9.0]]).unwrap();
    let both = Shape::compound([(path.clone(), Pose::IDENTITY), (floor.clone(), Pose::IDENTITY)]).unwrap();
    let answers = |shape: &Shape<2>| {
        let found = styk::batch::project(shape, &[[3.0, 7.0], [2.0, -1.0]]).unwrap();
        found.iter().map(|found| (found.point, found.distance, found.inside, found.part)).collect::<Vec<_>>()
    };
    assert_eq!(answers(&floor), [([3.0, 0.0], 7.0, false, None), ([2.0, 0.0], -1.0, true, None)]);
    assert_eq!(answers(&path), [([2.0, 7.0], 1.0, false, Some(1)), ([2.0, 5.0], 6.0, false, Some(0))]);
    assert_eq!(answers(&both), [([2.0, 7.0], 1.0, false, Some(0)), ([2.0, -1.0], 0.0, true, Some(1))]);
    assert!(project(&floor, [f64::NAN, 0.0]).is_err());
}

/// Points are stepped off the surface by less and less, down to where rounding may decide.
fn check_containment<const D: usize>(rng: &mut Rng) {
    let setting = Setting::<D>::random(rng);
    let convex = Convex::random(rng, &setting).placed();
    let body = convex.shape.at(convex.place.pose());
    let foot = project(body, plus(body.pose().position(), setting.point(rng))).unwrap();
    for step in [1.0, 1e-3, 1e-9, 1e-13, 0.0, -1e-13, -1e-9, -1e-3] {
        let point = plus(foot.point, times(foot.normal, step * setting.scale));
        let (is_inside, dot) = (styk::contains(body, point).unwrap(), Shape::point());
        assert_eq!(is_inside, styk::intersects(body, dot.at(Pose::at(point).unwrap())), "{body:?} {point:?}");
        assert!(!is_inside || step * setting.scale <= setting.tolerance(), "{body:?} {point:?}");
    }
}

#[test]
fn a_shape_contains_the_points_that_it_intersects() {
    for_seeds(1500, check_containment::<2>);
    for_seeds(1500, check_containment::<3>);
}

#[test]
fn a_ball_meets_the_triangles_that_are_within_its_radius() {
    for_seeds(60, |rng| {
        let (vertices, triangles) = styk_oracle::meshes::soup(rng, 400, 0.2);
        let (mesh, pose) = (styk::Mesh::new(vertices, triangles).unwrap(), Setting::PLAIN.place(rng).pose());
        let center = pose.transform(rng.point(1.0));
        let distance = |corners: &[u32; 3]| {
            let corners = corners.map(|vertex| pose.transform(mesh.vertices()[vertex as usize]));
            styk::closest_on_triangle(center, corners).unwrap().distance
        };
        let distances = Vec::from_iter(mesh.triangles().iter().map(distance));
        let radius = rng.pick(&distances) + rng.pick(&[1e-11, -1e-11]);
        let (ball, place) = (Shape::ball(radius).unwrap(), Pose::at(center).unwrap());
        let near = (0..400).filter(|&number| distances[number as usize] <= radius);
        assert_eq!(
            styk::crossing_pairs(ball.at(place), mesh.at(pose)),
            Vec::from_iter(near.map(|it| [0, it]))
        );
    });
}
