//! Mass properties against closed forms and quadrature, and world bounds against support points.

use std::f64::consts::PI;

use styk::{Mesh, Pose, Shape};
use styk_oracle::{Rng, meshes};

use crate::checks::{assert_near, for_seeds};

pub fn turned(rng: &mut Rng, reach: f64) -> Pose {
    Pose::from_quaternion_xyzw(rng.point::<3>(reach), rng.point::<4>(1.0)).unwrap()
}

/// A closed mesh, wound outwards, of a box between two corners.
pub fn block(low: [f64; 3], high: [f64; 3]) -> Mesh {
    let corner = |bits: usize| [0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]);
    Shape::hull((0..8).map(corner)).unwrap().tessellated(1.0).unwrap()
}

/// The meshes as one, with those that are marked wound the other way.
pub fn joined(meshes: &[(Mesh, bool)]) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (mesh, is_reversed) in meshes {
        let wound = |&[a, b, c]: &[u32; 3]| if *is_reversed { [a, c, b] } else { [a, b, c] };
        triangles.extend(mesh.triangles().iter().map(|it| wound(it).map(|at| at + vertices.len() as u32)));
        vertices.extend(mesh.vertices());
    }
    Mesh::new(vertices, triangles).unwrap()
}

/// The volume, the centre and the inertia.
fn numbers(shape: &Shape) -> Vec<f64> {
    let found = shape.mass_properties(1.0).unwrap();
    [&[found.volume][..], &found.center, found.inertia().as_flattened()].concat()
}

#[track_caller]
fn assert_alike(found: &[f64], expected: &[f64], tolerance: f64) {
    found
        .iter()
        .zip(expected)
        .for_each(|(a, b)| assert_near(*a, *b, tolerance * expected[0], &(found, expected)));
}

/// The volume, the first moments and the second, by the midpoint rule over rays from a point inside.
fn by_rays<const D: usize>(
    shape: &Shape<D>,
    inside: [f64; D],
    directions: &[[f64; D]],
) -> (f64, [f64; D], [[f64; D]; D]) {
    let (mut volume, mut first, mut second) = (0.0, [0.0; D], [[0.0; D]; D]);
    let (weight, n) = (2.0 * PI * (D - 1) as f64 / directions.len() as f64, D as f64);
    for d in directions {
        let ray = styk::Ray::new(std::array::from_fn(|i| inside[i] + 10.0 * d[i]), d.map(|x| -x)).unwrap();
        let r = 10.0 - styk::raycast(shape, &ray).unwrap().time;
        let cone = weight * r.powi(D as i32);
        volume += cone / n;
        for i in 0..D {
            first[i] += cone * r * d[i] / (n + 1.0);
            (0..D).for_each(|j| second[i][j] += cone * r * r * d[i] * d[j] / (n + 2.0));
        }
    }
    let central =
        std::array::from_fn(|i| std::array::from_fn(|j| second[i][j] - first[i] * first[j] / volume));
    (volume, std::array::from_fn(|i| inside[i] + first[i] / volume), central)
}

#[test]
fn closed_forms() {
    let (r, h) = (0.7, 1.3);
    let round = |volume: f64, z: f64, across: f64, along: f64| {
        vec![volume, 0.0, 0.0, z, across, 0.0, 0.0, 0.0, across, 0.0, 0.0, 0.0, along]
    };
    let (ball, rod) = (4.0 / 3.0 * PI * r * r * r, 2.0 * PI * r * r * h);
    let (rod_across, cone) = (rod * (r * r / 4.0 + h * h / 3.0), rod / 3.0);
    let caps_across = ball * (0.4 * r * r + h * h + 0.75 * h * r);
    let capsule = round(ball + rod, 0.0, rod_across + caps_across, (0.5 * rod + 0.4 * ball) * r * r);
    let (brick, egg) = (8.0 * r * r * h, ball * h / r);
    for (shape, expected) in [
        (Shape::ball(r), round(ball, 0.0, 0.4 * ball * r * r, 0.4 * ball * r * r)),
        (Shape::cylinder(r, h), round(rod, 0.0, rod_across, 0.5 * rod * r * r)),
        (Shape::cone(r, h), round(cone, -h / 2.0, 0.15 * cone * (r * r + h * h), 0.3 * cone * r * r)),
        (Shape::capsule(r, h), capsule.clone()),
        (Shape::cylinder(0.0, h).unwrap().with_margin(r), capsule),
        (Shape::cuboid([r, r, h]), round(brick, 0.0, brick * (r * r + h * h) / 3.0, brick * r * r / 1.5)),
        (Shape::ellipsoid([r, r, h]), round(egg, 0.0, 0.2 * egg * (r * r + h * h), 0.4 * egg * r * r)),
    ] {
        assert_alike(&numbers(&shape.unwrap()), &expected, 1e-13);
    }
    let disc = Shape::<2>::ball(r).unwrap().mass_properties(3.0).unwrap();
    assert_near(disc.mass, 3.0 * PI * r * r, 1e-14, &disc);
    assert_near(disc.inertia(), 0.5 * disc.mass * r * r, 1e-14, &disc);
    // A square of side 2 without one quarter.
    let outline = [[0.0, 0.0], [0.0, 2.0], [1.0, 2.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]];
    let angle = Shape::polygon(outline).unwrap().mass_properties(1.0).unwrap();
    assert_alike(
        &[angle.mass, angle.center[0], angle.center[1], angle.inertia()],
        &[3.0, 5.0 / 6.0, 5.0 / 6.0, 11.0 / 6.0],
        1e-14,
    );
}

#[test]
fn grown_shapes_agree_with_quadrature() {
    const RAYS: usize = 10_000;
    let spiral = |at: usize| {
        let (z, turn) = (1.0 - (2 * at + 1) as f64 / RAYS as f64, at as f64 * PI * (3.0 - 5_f64.sqrt()));
        [(1.0 - z * z).sqrt() * turn.cos(), (1.0 - z * z).sqrt() * turn.sin(), z]
    };
    let (directions, rng) = (Vec::from_iter((0..RAYS).map(spiral)), &mut Rng::new(1));
    let hulls = [1, 2, 3, 4, 12].map(|count| Shape::hull(rng.points::<3>(count, 1.0)));
    let curved = [Shape::cone(0.8, 0.5), Shape::cylinder(0.3, 0.9), Shape::ellipsoid([0.2, 0.5, 1.0])];
    for (number, shape) in hulls.into_iter().chain(curved).enumerate() {
        let shape = shape.unwrap().with_margin(0.6).unwrap();
        let found = shape.mass_properties(1.0).unwrap();
        let (volume, center, s) = by_rays(&shape, found.center, &directions);
        let trace = s[0][0] + s[1][1] + s[2][2];
        let inertia = [0, 1, 2].map(|i| [0, 1, 2].map(|j| if i == j { trace - s[i][j] } else { -s[i][j] }));
        let expected = [&[volume][..], &center, inertia.as_flattened()].concat();
        assert_alike(&numbers(&shape), &expected, if number == 7 { 1e-3 } else { 1e-4 });
    }
}

#[test]
fn grown_outlines_agree_with_quadrature() {
    let directions = Vec::from_iter((0..2000).map(|at| (f64::from(at) * PI / 1000.0).sin_cos().into()));
    let ellipse = Shape::from_support(|[x, y]| [4.0 * x, y].map(|c| c / f64::hypot(2.0 * x, y)));
    let rng = &mut Rng::new(2);
    let hulls = [1, 2, 3, 9].map(|count| Shape::hull(rng.points::<2>(count, 1.0)));
    for shape in hulls.into_iter().chain([Shape::capsule(0.0, 1.0), Shape::cuboid([1.0, 0.4]), ellipse]) {
        let shape = shape.unwrap().with_margin(0.5).unwrap();
        let found = shape.mass_properties(1.0).unwrap();
        let (area, [x, y], s) = by_rays(&shape, found.center, &directions);
        let found = [found.mass, found.center[0], found.center[1], found.inertia()];
        assert_alike(&found, &[area, x, y, s[0][0] + s[1][1]], 1e-5);
    }
}

#[test]
fn a_mesh_a_hull_and_a_compound_of_one_box_agree() {
    for_seeds(20, |rng| {
        let (pose, cuboid) = (turned(rng, 1e3), Shape::cuboid([1.0, 2.0, 3.0]).unwrap());
        let part = Shape::compound([(cuboid, pose)]).unwrap();
        let mesh = part.tessellated(1.0).unwrap();
        assert_alike(&numbers(&Shape::hull(mesh.vertices().to_vec()).unwrap()), &numbers(&part), 1e-11);
        assert_alike(&numbers(&joined(&[(mesh, rng.below(2) == 0)]).into()), &numbers(&part), 1e-11);
    });
}

#[test]
fn a_mesh_weighs_the_union_of_its_bodies_without_their_voids() {
    let whole = block([0.0; 3], [3.0, 1.0, 1.0]);
    let halves =
        [(block([0.0; 3], [2.0, 1.0, 1.0]), false), (block([1.0, 0.0, 0.0], [3.0, 1.0, 1.0]), false)];
    assert_alike(&numbers(&joined(&halves).into()), &numbers(&whole.into()), 1e-12);
    let vault = joined(&[(block([0.0; 3], [3.0; 3]), false), (block([1.0; 3], [2.0; 3]), true)]);
    let cells = (0..27).filter(|&at| at != 13).map(|at| [at % 3, at / 3 % 3, at / 9]);
    assert_alike(&numbers(&vault.into()), &numbers(&Shape::voxels(cells, 1.0).unwrap()), 1e-13);
}

#[test]
fn what_has_no_mass_says_so() {
    let (vertices, triangles) = meshes::grid(3);
    let sheet = Shape::from(Mesh::new(vertices, triangles).unwrap());
    for shape in
        [sheet, Shape::half_space([0.0, 0.0, 1.0]).unwrap(), block([0.0; 3], [1.0; 3]).hollow().into()]
    {
        assert!(shape.mass_properties(1.0).unwrap_err().to_string().starts_with("a mass needs"));
    }
    assert!(Shape::<2>::point().mass_properties(-1.0).is_err());
    let flat =
        Shape::triangle([0.0; 3], [2.0, 0.0, 1.0], [0.0, 2.0, 0.3]).unwrap().mass_properties(1.0).unwrap();
    assert_eq!((flat.mass, flat.center, flat.inertia()), (0.0, [1.0, 1.0, 0.5], [[0.0; 3]; 3]));
}

#[test]
fn world_bounds_are_tight_on_convex_parts_and_hold_a_mesh() {
    for_seeds(50, |rng| {
        let (pose, local, points) = (turned(rng, 10.0), turned(rng, 2.0), rng.points::<3>(9, 1.0));
        let hull = Shape::hull(points.clone()).unwrap();
        let grown = Shape::compound([(hull.clone().with_margin(0.25).unwrap(), local)]).unwrap();
        let mesh = Shape::compound([(hull, local)]).unwrap().tessellated(1.0).unwrap();
        let ([low, high], loose) = (grown.at(pose).bounds().unwrap(), mesh.at(pose).bounds().unwrap());
        for axis in 0..3 {
            let along = || points.iter().map(|&point| pose.transform(local.transform(point))[axis]);
            assert_near(low[axis], along().fold(f64::MAX, f64::min) - 0.25, 1e-12, &pose);
            assert_near(high[axis], along().fold(f64::MIN, f64::max) + 0.25, 1e-12, &pose);
            assert!(along().all(|at| loose[0][axis] <= at && at <= loose[1][axis]));
        }
    });
    assert_eq!(Shape::half_space([0.0, 1.0]).unwrap().at(Pose::IDENTITY).bounds(), None);
}

#[test]
fn level_ground_and_voxels_weigh_as_boxes() {
    let expected = numbers(&block([-1.0, -1.0, 0.0], [1.0; 3]).solid().into());
    let ground = styk::HeightField::new(&[1.0; 6], 3, [1.0, 2.0]).unwrap().with_depth(1.0).unwrap();
    let voxels = Shape::voxels([[0, 0, 0], [-1, 0, 0], [0, -1, 0], [-1, -1, 0]], 1.0).unwrap();
    for shape in [ground.into(), voxels] {
        assert_alike(&numbers(&shape), &expected, 1e-13);
    }
}
