//! Convex pieces and spheres hold every point of a solid, and stand out by no more than they state.

use styk::approximate::Approximator;
use styk::{Mesh, Pose, Shape};
use styk_oracle::Rng;

type Point = [f64; 3];

/// A solid, and the distance to it in closed form. It lies within 2 of the origin.
struct Case {
    shape: Shape,
    distance: Box<dyn Fn(Point) -> f64>,
}

fn box_distance(point: Point, [low, high]: [Point; 2]) -> f64 {
    (0..3).map(|at| (low[at] - point[at]).max(point[at] - high[at]).max(0.0).powi(2)).sum::<f64>().sqrt()
}

/// Wound outwards, with the top last.
fn box_faces(corners: [Point; 2]) -> Vec<[Point; 3]> {
    let corner = |number: usize| [0, 1, 2].map(|axis| corners[number >> axis & 1][axis]);
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)]).collect()
}

fn mesh(faces: Vec<[Point; 3]>) -> Mesh {
    let triangles = (0..faces.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    Mesh::new(faces.into_flattened(), triangles).unwrap()
}

fn union(shape: impl Into<Shape>, boxes: Vec<[Point; 2]>) -> Case {
    let distance = move |point| boxes.iter().map(|&it| box_distance(point, it)).fold(f64::INFINITY, f64::min);
    Case { shape: shape.into(), distance: Box::new(distance) }
}

const CUBE: [Point; 2] = [[-1.0; 3], [1.0; 3]];

/// Walls between the cube and the box within `inner` of the origin.
fn walls(inner: f64) -> Vec<[Point; 2]> {
    let wall = |number: usize| {
        let (mut wall, axis, side) = (CUBE, number / 2, number % 2);
        wall[side][axis] = if side == 0 { inner } else { -inner };
        wall
    };
    (0..6).map(wall).collect()
}

/// One shell with an L for its section.
fn bracket() -> Case {
    let outline = [[0.0, 0.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 0.0]];
    let at = |number: usize, z: f64| [outline[number % 6][0], outline[number % 6][1], z];
    let sides = (0..6).flat_map(|k| {
        [[at(k, -1.0), at(k + 1, -1.0), at(k + 1, 1.0)], [at(k, -1.0), at(k + 1, 1.0), at(k, 1.0)]]
    });
    let ends = (1..5).flat_map(|k| {
        [[at(0, 1.0), at(k, 1.0), at(k + 1, 1.0)], [at(0, -1.0), at(k + 1, -1.0), at(k, -1.0)]]
    });
    union(mesh(sides.chain(ends).collect()), vec![[[-1.0; 3], [0.0, 1.0, 1.0]], [[-1.0; 3], [1.0, 0.0, 1.0]]])
}

/// Gives the number of pieces and the error.
fn check(case: &Case, options: Approximator, with_spheres: bool) -> (usize, f64) {
    let (cover, error) = match with_spheres {
        true => options.spheres(&case.shape).map(|it| (it.to_shape().unwrap(), it.error)).unwrap(),
        false => options.convex(&case.shape).map(|it| (it.to_shape().unwrap(), it.error)).unwrap(),
    };
    let (mut rng, parts, mut inside) = (Rng::new(19), cover.compound_parts().unwrap(), 0);
    for round in 0..6000 {
        // Points of a lattice lie on the faces, edges and corners of the solids, and in the likely cuts.
        let point: Point = rng.point(1.6);
        let point = if round % 2 == 0 { point.map(|it| (it * 4.0).round() / 4.0) } else { point };
        if (case.distance)(point) == 0.0 {
            assert!(styk::contains(&cover, point).unwrap(), "{point:?} is not covered");
            inside += 1;
        }
        let (part, pose) = &parts[rng.below(parts.len())];
        let [a, b] = [(); 2].map(|()| part.at(*pose).support_point(rng.direction::<3>()).unwrap());
        let share = rng.between(-0.5, 1.0).max(0.0);
        let held = [0, 1, 2].map(|at| a[at] + share * (b[at] - a[at]));
        assert!((case.distance)(held) <= error, "{held:?} stands out by more than {error}");
    }
    assert!(inside > 100, "{inside}");
    (parts.len(), error)
}

/// Gives the number of convex pieces at the tolerance.
fn check_all(case: &Case) -> usize {
    let counts = [false, true].map(|with_spheres| {
        assert!(check(case, Approximator::new().at_most(3), with_spheres).0 <= 3);
        let (count, error) = check(case, Approximator::new().tolerance(0.2), with_spheres);
        assert!(error <= 0.2, "{error}");
        count
    });
    counts[0]
}

#[test]
fn a_bracket_is_two_boxes() {
    assert_eq!(check_all(&bracket()), 2);
    assert!(check(&bracket(), Approximator::new().tolerance(0.002), false).0 <= 2);
    // The middle of the face that bridges the corner is 0.5 from both legs.
    let (_, error) = check(&bracket(), Approximator::new().at_most(1), false);
    assert!((0.5..0.53).contains(&error), "{error}");
}

#[test]
fn a_void_stays_empty() {
    let void = box_faces([[-0.5; 3], [0.5; 3]]).into_iter().map(|[a, b, c]| [a, c, b]);
    let case = union(mesh(box_faces(CUBE).into_iter().chain(void).collect()), walls(0.5));
    assert!(check_all(&case) >= 4);
}

#[test]
fn bodies_may_overlap_lie_apart_or_be_inside_out() {
    let boxes =
        vec![[[-1.5, -0.5, -0.5], [0.5; 3]], [[-0.5, -0.5, -1.5], [0.5, 0.5, 1.5]], [[1.0; 3], [1.5; 3]]];
    let mut faces = Vec::from_iter(boxes.iter().flat_map(|&it| box_faces(it)));
    faces[24..].iter_mut().for_each(|face| face.reverse());
    assert_eq!(check_all(&union(mesh(faces.clone()), boxes.clone())), 3);
    faces[3].reverse();
    faces.extend([faces[0], [[0.0; 3]; 3]]);
    check_all(&union(mesh(faces), boxes));
}

#[test]
fn a_box_without_a_lid_is_full() {
    let case = union(mesh(box_faces(CUBE)[..10].to_vec()), vec![CUBE]);
    // In the opening itself the winding number is just a half.
    assert_eq!(check_all(&case), 1);
}

#[test]
fn sheets_and_hollow_meshes_are_only_their_triangles() {
    let sheet = [[-1.5, -1.5, 0.0], [1.5, 1.5, 0.0]];
    assert_eq!(check_all(&union(mesh(box_faces(sheet)[10..].to_vec()), vec![sheet])), 1);
    assert!(check_all(&union(mesh(box_faces(CUBE)).hollow(), walls(1.0))) >= 4);
}

#[test]
fn a_compound_of_curved_shapes_is_their_union() {
    let turned = Pose::from_rpy([0.0; 3], [0.0, std::f64::consts::FRAC_PI_2, 0.0]).unwrap();
    let parts = [
        (Shape::cylinder(0.5, 1.5).unwrap(), turned),
        (Shape::ball(0.9).unwrap(), Pose::at([0.0, 0.0, 0.6]).unwrap()),
    ];
    let distance = |[x, y, z]: Point| {
        let cylinder = (y.hypot(z) - 0.5).max(0.0).hypot((x.abs() - 1.5).max(0.0));
        cylinder.min((x.hypot(y).hypot(z - 0.6) - 0.9).max(0.0))
    };
    assert_eq!(check_all(&Case { shape: Shape::compound(parts).unwrap(), distance: Box::new(distance) }), 2);
}

#[test]
fn a_bumpy_solid_is_covered_alike_on_any_number_of_threads() {
    let (vertices, triangles) = styk_oracle::meshes::bumpy_sphere(&mut Rng::new(3), 6, 0.3);
    let solid = Mesh::new(vertices, triangles).unwrap().solid();
    let shape = Shape::from(solid.clone());
    let case = Case {
        shape: shape.clone(),
        distance: Box::new(move |point| styk::project(&solid, point).unwrap().distance.max(0.0)),
    };
    check_all(&case);
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let options = Approximator::new().tolerance(0.2);
            let pieces = Vec::from_iter(options.convex(&shape).unwrap().pieces.iter().map(Shape::polytope));
            (pieces, options.spheres(&shape).unwrap())
        })
    });
    assert_eq!(one, three);
}

#[test]
fn size_and_place_do_not_matter() {
    let given = bracket().shape.as_mesh().unwrap().clone();
    for (scale, shift) in [(1e-12, 0.0), (1e12, 0.0), (1.0, 1e5)] {
        let vertices = Vec::from_iter(given.vertices().iter().map(|it| it.map(|x| x * scale + shift)));
        let shape = Mesh::new(vertices.clone(), given.triangles().to_vec()).unwrap().into();
        let options = Approximator::new().tolerance(0.2 * scale);
        let (pieces, spheres) = (options.convex(&shape).unwrap(), options.spheres(&shape).unwrap());
        assert!(pieces.pieces.len() == 2 && pieces.error.max(spheres.error) <= 0.2 * scale);
        for cover in [pieces.to_shape().unwrap(), spheres.to_shape().unwrap()] {
            assert!(vertices.iter().all(|&vertex| styk::contains(&cover, vertex).unwrap()));
        }
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_the_cause() {
    let (options, ball) = (Approximator::new(), Shape::ball(1.0).unwrap());
    for (options, shape, cause) in [
        (options, Shape::half_space([0.0, 0.0, 1.0]).unwrap(), "a bounded shape"),
        (options, Shape::point(), "more than a point"),
        (options.tolerance(0.0), ball.clone(), "a tolerance of at least"),
        (options.tolerance(f64::NAN), ball.clone(), "tolerance has the value NaN"),
        (options.at_most(0), ball, "too few pieces"),
    ] {
        assert!(options.convex(&shape).unwrap_err().to_string().contains(cause), "{cause}");
        assert!(options.spheres(&shape).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
