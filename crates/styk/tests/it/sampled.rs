//! Height fields, point clouds and voxel sets against their parts and closed forms.

use styk::{Pose, Ray, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, check_swapped, crossings_by_brute_force, for_seeds};
use crate::vectors::{plus, times};

/// The shape, and a compound of the same parts.
fn cloud_or_voxels(rng: &mut Rng) -> (Shape, Vec<Shape>) {
    let count = rng.pick(&[1, 9, 60]);
    let alone = |part: &Shape, place| Shape::compound([(part.clone(), Pose::at(place).unwrap())]).unwrap();
    if rng.below(2) == 0 {
        let (points, radius) = (rng.points::<3>(count, 2.0), rng.pick(&[0.0, 0.3]));
        let balls = points.iter().map(|&point| alone(&Shape::ball(radius).unwrap(), point)).collect();
        return (Shape::point_cloud(points, radius).unwrap(), balls);
    }
    let (mut cells, cube) =
        (Vec::from_iter((0..count).map(|_| rng.grid_point::<3>(3))), Shape::cuboid([0.25; 3]).unwrap());
    let mut seen = std::collections::BTreeSet::new();
    cells.retain(|cell| seen.insert(cell.map(|x| x as i32)));
    let cubes = cells.iter().map(|&cell| alone(&cube, times(plus(cell, [0.5; 3]), 0.5))).collect();
    (Shape::voxels(cells.iter().map(|cell| cell.map(|x| x as i32)), 0.5).unwrap(), cubes)
}

#[test]
fn clouds_and_voxels_do_not_differ_from_their_parts() {
    for_seeds(40, |rng| {
        let [(a, parts_a), (b, parts_b)] = [(); 2].map(|()| cloud_or_voxels(rng));
        let [p, q] = [(); 2].map(|()| Pose::<3>::from_rpy(rng.point(2.0), rng.point(3.0)).unwrap());
        let parts_a = Vec::from_iter(parts_a.iter().map(|part| part.at(p)));
        let parts_b = Vec::from_iter(parts_b.iter().map(|part| part.at(q)));
        let gaps = parts_a.iter().flat_map(|&a| parts_b.iter().map(move |&b| styk::distance(a, b).distance));
        assert_near(styk::distance(a.at(p), b.at(q)).distance, gaps.fold(f64::MAX, f64::min), 1e-8, &a);
        assert_eq!(styk::crossing_pairs(a.at(p), b.at(q)), crossings_by_brute_force([&parts_a, &parts_b]));
        check_swapped(a.at(p), b.at(q), &a);
        for _ in 0..20 {
            let ray = Ray::new(p.transform(rng.point(2.0)), rng.direction()).unwrap();
            let time = |body| styk::raycast(body, &ray).map_or(99.0, |hit| hit.time);
            assert_near(time(a.at(p)), parts_a.iter().copied().map(time).fold(99.0, f64::min), 1e-9, &ray);
        }
    });
}

#[test]
fn a_height_field_does_not_mix_up_rows_and_columns() {
    let heights = Vec::from_iter((0..12).map(|at| f64::from(at % 4 + 10 * (at / 4))));
    let field = Shape::height_field(&heights, 4, [2.0, 1.0]).unwrap();
    let hit = styk::raycast(&field, &Ray::new([2.0, 0.25, 100.0], [0.0, 0.0, -1.0]).unwrap()).unwrap();
    assert_near(hit.point[2], 2.5 + 12.5, 1e-12, &hit);
    assert_eq!(hit.part, Some(2 * (3 + 2)));
}

#[test]
fn bad_samples_are_not_accepted() {
    let message = |shape: styk::Result<Shape>| shape.unwrap_err().to_string();
    assert!(message(Shape::height_field(&[0.0; 5], 2, [1.0; 2])).contains("equal length"));
    assert!(message(Shape::height_field(&[0.0; 4], 0, [1.0; 2])).contains("columns"));
    assert!(message(Shape::height_field(&[0.0, 0.0, 0.0, f64::NAN], 2, [1.0; 2])).contains("height 3"));
    assert!(message(Shape::point_cloud([[0.0; 3], [f64::INFINITY; 3]], 1.0)).contains("point 1"));
    assert!(message(Shape::point_cloud([[0.0; 3]; 0], 1.0)).contains("too few"));
    assert!(message(Shape::voxels([[0; 3]], -1.0)).contains("size"));
}
