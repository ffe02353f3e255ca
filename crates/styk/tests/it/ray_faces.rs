//! Rays that stop only at entries or exits, and one-sided surfaces.

use styk::{Faces, Mesh, Pose, Ray, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::masses::{block, joined, turned};
use crate::scaling::{grids, outlines, solids};

fn times<const D: usize>(shape: &Shape<D>, origin: [f64; D], direction: [f64; D]) -> [Option<f64>; 3] {
    let time =
        |faces| styk::raycast(shape, &Ray::new(origin, direction).unwrap().faces(faces)).map(|hit| hit.time);
    [Faces::Any, Faces::Front, Faces::Back].map(|faces| time(faces).map(|time| (time * 1e9).round() / 1e9))
}

/// Containment changes the right way at the hit, and at no sample before it.
fn check_crossings<const D: usize>(rng: &mut Rng, shape: &Shape<D>, pose: Pose<D>) {
    let (body, origin, target) = (shape.at(pose), rng.point::<D>(1.5), rng.point::<D>(0.5));
    let direction: [f64; D] = std::array::from_fn(|axis| target[axis] - origin[axis]);
    let holds =
        |time: f64| styk::contains(body, std::array::from_fn(|i| origin[i] + time * direction[i])).unwrap();
    for (faces, before) in [(Faces::Front, false), (Faces::Back, true)] {
        let hit = styk::raycast(body, &Ray::new(origin, direction).unwrap().faces(faces));
        let crosses = |from: f64, to: f64| holds(from) == before && holds(to) != before;
        let step = hit.map_or(5.0, |hit| hit.time - 1e-4) / 30.0;
        assert!((0..30).map(f64::from).all(|at| !crosses(at * step, (at + 1.0) * step)), "{shape:?} {faces}");
        if let Some(hit) = hit {
            assert!(crosses(hit.time - 1e-4, hit.time + 1e-4), "{shape:?} {faces} {hit:?}");
            assert!((0..D).map(|axis| hit.normal[axis] * direction[axis]).sum::<f64>() < 0.0);
            assert_near(hit.point[0], origin[0] + hit.time * direction[0], 1e-9, &hit);
        }
    }
}

#[test]
fn entries_and_exits_are_where_containment_changes() {
    for_seeds(30, |rng| {
        let mut shapes = [solids(rng), grids(rng)].concat();
        for _ in 0..10 {
            shapes.push(Shape::compound([0; 3].map(|_| (rng.pick(&shapes), turned(rng, 1.0)))).unwrap());
        }
        for shape in shapes {
            let pose = turned(rng, 0.3);
            check_crossings(rng, &shape, pose);
        }
        for shape in &outlines(rng)[..6] {
            check_crossings(rng, shape, Pose::from_angle([0.1, 0.2], 1.0).unwrap());
        }
    });
}

#[test]
fn a_union_has_no_inner_faces() {
    let cube = |x: f64| block([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
    let cubes = [(cube(0.0), false), (cube(0.5), true), (cube(1.0), false), (cube(3.0), true)];
    let parts = Shape::compound(cubes.iter().map(|it| (it.0.clone().solid().into(), Pose::IDENTITY)));
    let voxels = Shape::voxels([[0, 0, 0], [1, 0, 0], [3, 0, 0]], 1.0);
    for shape in [joined(&cubes).solid().into(), parts.unwrap(), voxels.unwrap()] {
        let along_x = |x: f64| times(&shape, [x, 0.5, 0.5], [1.0, 0.0, 0.0]);
        assert_eq!(along_x(-1.0), [Some(1.0), Some(1.0), Some(3.0)], "{shape:?}");
        assert_eq!(along_x(0.0), [Some(0.0), Some(0.0), Some(2.0)], "{shape:?}");
        assert_eq!(along_x(0.25), [Some(0.0), Some(2.75), Some(1.75)], "{shape:?}");
        assert_eq!(along_x(4.0), [Some(0.0), None, Some(0.0)], "{shape:?}");
        let short = Ray::new([0.25, 0.5, 0.5], [1.0, 0.0, 0.0]).unwrap().max_time(1.7).unwrap();
        assert_eq!(styk::raycast(&shape, &short.faces(Faces::Back)), None);
    }
}

fn platform() -> Mesh {
    Mesh::new(vec![[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [0.0, 5.0, 0.0]], vec![[0, 1, 2]]).unwrap()
}

#[test]
fn triangles_and_segments_have_a_front() {
    fn check<const D: usize>(two_sided: Shape<D>) {
        let up = |height: f64| std::array::from_fn(|axis| if axis == D - 1 { height } else { 0.0 });
        let one_sided = two_sided.clone().one_sided().unwrap();
        assert_eq!(times(&two_sided, up(2.0), up(-1.0)), [Some(2.0), Some(2.0), None]);
        assert_eq!(times(&one_sided, up(2.0), up(-1.0)), [Some(2.0), Some(2.0), None]);
        assert_eq!(times(&two_sided, up(-2.0), up(1.0)), [Some(2.0), None, Some(2.0)]);
        assert_eq!(times(&one_sided, up(-2.0), up(1.0)), [None, None, Some(2.0)]);
    }
    check(platform().into());
    check(Shape::polyline([[5.0, 0.0], [-5.0, 0.0]]).unwrap());
}

#[test]
fn a_one_sided_surface_pushes_only_forwards() {
    fn check<const D: usize>(surface: Shape<D>, body: Shape<D>) {
        let up = |height: f64| std::array::from_fn(|axis| if axis == D - 1 { height } else { 0.0 });
        let one_sided = surface.clone().one_sided().unwrap();
        let part = Shape::compound([(one_sided.clone(), Pose::IDENTITY)]).unwrap();
        let [above, below] = [0.4, -0.4].map(|height| body.at(Pose::at(up(height)).unwrap()));
        assert!(!styk::contacts(&surface, below).is_empty());
        for shape in [&one_sided, &part] {
            assert_eq!(styk::contacts(shape, above)[0].normal, up(1.0));
            assert_eq!(styk::contacts(above, shape)[0].normal, up(-1.0));
            assert!(styk::contacts(shape, below).is_empty() && styk::contacts(below, shape).is_empty());
        }
    }
    check(platform().into(), Shape::ball(0.5).unwrap());
    check(platform().into(), Shape::cuboid([0.5; 3]).unwrap());
    check(Shape::polyline([[5.0, 0.0], [0.0, 0.0], [-5.0, 0.0]]).unwrap(), Shape::cuboid([0.5; 2]).unwrap());
}

#[test]
fn a_one_way_platform_hides_no_ceiling() {
    let square = |z: f64| [[-2.0, -2.0, z], [2.0, -2.0, z], [2.0, 2.0, z], [-2.0, 2.0, z]];
    let vertices = Vec::from_iter(square(0.0).into_iter().chain(square(0.2)));
    let level = Mesh::new(vertices, vec![[0, 1, 2], [0, 2, 3], [4, 6, 5], [4, 7, 6]]).unwrap().one_sided();
    for body in [Shape::ball(0.5).unwrap(), Shape::cuboid([0.3, 0.3, 0.5]).unwrap()] {
        let found = styk::contacts(&level, body.at(Pose::at([0.3, 0.1, -0.29]).unwrap()));
        assert!(found.len() == 1 && found[0].normal[2] < -0.999, "{found:?}");
        assert_near(found[0].deepest().distance, -0.01, 1e-9, &found);
    }
}
