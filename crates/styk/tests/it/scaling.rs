//! Scaled shapes hold just the scaled points, and tell their kind.

use styk::{Faces, HeightField, Kind, Mesh, Pose, Ray, Scene, Shape, Up, Voxels};
use styk_oracle::{Rng, meshes};

use crate::checks::{assert_near, for_seeds};
use crate::hull_faces::bytes_kept;
use crate::masses::{block, turned};

pub fn solids(rng: &mut Rng) -> Vec<Shape> {
    let convex = [
        Shape::ball(0.8),
        Shape::capsule(0.4, 0.6),
        Shape::cuboid([0.3, 0.6, 0.9]),
        Shape::cylinder(0.7, 0.4),
        Shape::cone(0.7, 0.8),
        Shape::ellipsoid([0.3, 0.6, 0.9]),
        Shape::hull(rng.points::<3>(10, 1.0)),
        Shape::half_space(rng.direction::<3>()),
    ];
    let mut shapes = Vec::from(convex.map(Result::unwrap));
    shapes.extend(shapes.clone().into_iter().map(|shape| shape.with_margin(0.2).unwrap()));
    shapes.push(block([-0.2; 3], [0.5, 0.7, 0.9]).solid().into());
    shapes
        .extend(shapes.clone().into_iter().map(|part| Shape::compound([(part, turned(rng, 0.3))]).unwrap()));
    shapes
}

/// Edited ones, with either axis up.
pub fn grids(rng: &mut Rng) -> Vec<Shape> {
    let heights = Vec::from_iter((0..20).map(|_| rng.between(-0.3, 0.3)));
    let mut field = HeightField::new(&heights, 5, [0.4, 0.6]).unwrap().with_depth(0.5).unwrap();
    field.set_hole(1, 2, true).unwrap();
    let cells = Vec::from_iter((0..40).map(|_| rng.point::<3>(2.0).map(|x| x.floor() as i32)));
    let mut voxels = Voxels::new(cells.iter().copied(), 0.4).unwrap();
    voxels.set(cells[3], false).unwrap();
    vec![field.clone().with_up(Up::Y).into(), field.into(), voxels.into()]
}

pub fn outlines(rng: &mut Rng) -> Vec<Shape<2>> {
    let arrow = [[-1.0, -1.0], [0.0, -0.2], [1.0, -1.0], [0.0, 1.0]];
    let shapes = [
        Shape::ball(0.8),
        Shape::capsule(0.4, 0.6),
        Shape::cuboid([0.3, 0.6]),
        Shape::hull(rng.points::<2>(6, 1.0)),
        Shape::half_space(rng.direction::<2>()),
        Shape::polygon(arrow),
        Shape::polyline(arrow),
        Shape::polyline(arrow).unwrap().one_sided(),
    ];
    let mut shapes = Vec::from(shapes.map(Result::unwrap));
    let pose = Pose::from_angle(rng.point::<2>(0.3), rng.between(0.0, 6.0)).unwrap();
    shapes.extend(shapes.clone().into_iter().map(|part| Shape::compound([(part, pose)]).unwrap()));
    shapes
}

/// A scaled ray meets the scaled shape at the same time.
pub fn check_rays<const D: usize>(rng: &mut Rng, shape: &Shape<D>, scaled: &Shape<D>, factors: [f64; D]) {
    let times = |point: [f64; D]| std::array::from_fn::<_, D, _>(|axis| point[axis] * factors[axis]);
    for faces in Faces::ALL.repeat(3) {
        let (origin, target) = (rng.point::<D>(2.0), rng.point::<D>(0.6));
        let direction = std::array::from_fn(|axis| target[axis] - origin[axis]);
        let own = styk::raycast(shape, &Ray::new(origin, direction).unwrap().faces(faces));
        let other = styk::raycast(scaled, &Ray::new(times(origin), times(direction)).unwrap().faces(faces));
        let [own, other] = [own, other].map(|hit| hit.map_or(-1.0, |hit| hit.time));
        assert_near(other, own, 1e-7, &(shape, factors, faces));
    }
}

fn factors<const D: usize>(rng: &mut Rng) -> [f64; D] {
    std::array::from_fn(|_| rng.pick(&[2.0, 2.0, 2.0, -2.0, 0.3, -1.0]))
}

#[test]
fn a_scaled_shape_holds_the_scaled_points() {
    for_seeds(20, |rng| {
        let (in_space, in_plane) = (factors::<3>(rng), factors::<2>(rng));
        let mut shapes = solids(rng);
        shapes.push(block([-0.5; 3], [0.5; 3]).one_sided().into());
        for shape in shapes {
            check_rays(rng, &shape, &shape.scaled(in_space).unwrap(), in_space);
        }
        for shape in outlines(rng) {
            check_rays(rng, &shape, &shape.scaled(in_plane).unwrap(), in_plane);
        }
        let even = in_space.map(|x| x.signum() * 1.5);
        let cloud = Shape::point_cloud(rng.points::<3>(9, 1.0), 0.4).unwrap();
        check_rays(rng, &cloud, &cloud.scaled(even).unwrap(), even);
    });
}

#[test]
fn kinds_last_where_they_can() {
    let kind = |shape: styk::Result<Shape>, factors: [f64; 3]| shape.unwrap().scaled(factors).unwrap().kind();
    assert_eq!(kind(Shape::ball(1.0), [-2.0, 2.0, 2.0]), Kind::Ball { radius: 2.0 });
    assert_eq!(kind(Shape::capsule(1.0, 2.0), [3.0; 3]), Kind::Capsule { radius: 3.0, half_height: 6.0 });
    assert_eq!(kind(Shape::capsule(1.0, 2.0), [1.0, 1.0, 2.0]), Kind::Support { margin: 0.0 });
    assert_eq!(
        kind(Shape::cone(1.0, 2.0), [3.0, 3.0, 1.0]),
        Kind::Cone { radius: 3.0, half_height: 2.0, margin: 0.0 }
    );
    let quarter_turn = Pose::from_rpy([0.0; 3], [0.0, 0.0, std::f64::consts::FRAC_PI_2]).unwrap();
    let compound = Shape::compound([(Shape::cuboid([1.0; 3]).unwrap(), quarter_turn)]).unwrap();
    let parts = compound.scaled([2.0, 3.0, 4.0]).unwrap().compound_parts().unwrap();
    assert_eq!(parts[0].0.kind(), Kind::Cuboid { half_extents: [3.0, 2.0, 4.0], margin: 0.0 });
    assert!(
        compound.scaled([1.0, 0.0, 1.0]).is_err() && Shape::ball(9.0).unwrap().scaled([1e30; 3]).is_err()
    );
}

#[test]
fn instances_share_what_they_can() {
    let mesh = block([0.0; 3], [1.0; 3]);
    assert!(std::ptr::eq(mesh.triangles(), mesh.scaled([1.0, 2.0, 3.0]).unwrap().triangles()));
    // A billion meshes, if each were taken on its own.
    let doubled =
        |part: Shape, _| Shape::compound([(part.clone(), Pose::IDENTITY), (part, Pose::IDENTITY)]).unwrap();
    let crowd = (0..30).fold(Shape::from(mesh), doubled).scaled([2.0; 3]).unwrap();
    assert_near(crowd.mass_properties(1.0).unwrap().mass, 8.0 * 2_f64.powi(30), 1e-3, &crowd);
}

fn rock(rng: &mut Rng) -> Mesh {
    let (vertices, triangles) = meshes::bumpy_sphere(rng, 24, 0.1);
    Mesh::new(vertices, triangles).unwrap()
}

#[test]
fn an_instance_answers_as_a_mesh_of_the_scaled_vertices() {
    let rock = rock(&mut Rng::new(1)).solid();
    for_seeds(12, |rng| {
        let factors = [(); 3].map(|()| rng.between(0.2, 3.0) * rng.pick(&[1.0, 1.0, -1.0]));
        let vertices = rock.vertices().iter().map(|at| [0, 1, 2].map(|axis| at[axis] * factors[axis]));
        let plain = Shape::from(Mesh::new(vertices.collect(), rock.triangles().to_vec()).unwrap().solid());
        let instance = Shape::from(rock.scaled(factors).unwrap());
        assert_eq!(instance.local_bounds(), plain.local_bounds());
        for _ in 0..20 {
            let (point, other) = (rng.point::<3>(1.5), rock.at(turned(rng, 2.0)));
            let [own, expected] = [&instance, &plain].map(|it| styk::project(it, point).unwrap().distance);
            assert_near(own, expected, 1e-12, &factors);
            assert_eq!(styk::crossing_pairs(&instance, other), styk::crossing_pairs(&plain, other));
        }
    });
}

#[test]
fn instances_in_a_scene_are_built_only_where_they_are_met() {
    let (rng, ball) = (&mut Rng::new(2), Shape::ball(0.3).unwrap());
    let rock = rock(rng).solid();
    let whole = rock.memory_bytes() as i64;
    let mut crowd = |sizes: u32, met: u32| {
        bytes_kept(|| {
            let mut scene = Scene::new();
            let at = |number: u32| Pose::at([9.0 * f64::from(number), 0.0, 0.0]).unwrap();
            for number in 0..1000 {
                let instance = rock.scaled([1.0, 1.1, 1.0 + 1e-3 * f64::from(number % sizes)]).unwrap();
                scene.insert(instance, at(number)).unwrap();
            }
            for number in 0..met {
                scene.insert(ball.clone(), at(number).compose(&turned(rng, 0.1)).unwrap()).unwrap();
            }
            assert_eq!(scene.step().pairs.len(), met as usize);
            scene
        })
    };
    let (distinct, alike) = (crowd(1000, 3), crowd(3, 1000));
    println!("a mesh takes {whole} B, and a thousand instances {distinct} B, or {alike} B in three sizes");
    assert!(whole > 100_000 && distinct.max(alike) < 4 * whole + 1_200_000);
}

#[test]
fn threads_that_meet_an_instance_at_once_share_one() {
    let (vertices, triangles) = meshes::grid(100);
    let instance = Mesh::new(vertices, triangles).unwrap().scaled([2.0, 3.0, -1.0]).unwrap();
    let places = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| instance.vertices().as_ptr().addr())).map(|it| it.join().unwrap())
    });
    assert_eq!(places, [places[0]; 4]);
}

#[test]
fn an_edit_reaches_no_other_instance() {
    let top = |mesh: &Mesh| mesh.vertices().iter().fold(0.0, |top, at| at[2].max(top));
    for is_built in [false, true] {
        let mut mesh = block([0.0; 3], [1.0; 3]);
        let (old, mut edited) = (mesh.scaled([2.0; 3]).unwrap(), mesh.scaled([2.0; 3]).unwrap());
        assert!(!is_built || top(&old) == top(&edited));
        let height = top(&mesh);
        mesh.move_vertices(&[(0, [0.0, 0.0, 5.0])]).unwrap();
        edited.move_vertices(&[(0, [0.0, 0.0, 7.0])]).unwrap();
        let new = mesh.scaled([2.0; 3]).unwrap();
        assert_eq!([&old, &edited, &new].map(top), [2.0 * height, 7.0, 10.0]);
        assert!(mesh.one_sided().scaled([2.0; 3]).unwrap().is_one_sided() && !new.is_one_sided());
    }
    let unused =
        Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1e29; 3]], vec![[0, 1, 2]]).unwrap();
    assert!(unused.scaled([20.0; 3]).unwrap_err().to_string().contains("vertex 3"));
}

#[test]
fn grids_scale_by_positive_factors() {
    for_seeds(10, |rng| {
        for (shape, factors) in grids(rng).iter().zip([[2.0, 0.3, 1.5], [0.5, 3.0, 2.0], [1.5; 3]]) {
            let scaled = shape.scaled(factors).unwrap();
            check_rays(rng, shape, &scaled, factors);
            let [own, other] = [shape, &scaled].map(|it| it.mass_properties(1.0).unwrap().volume);
            assert_near(other, own * factors.iter().product::<f64>(), 1e-12, shape);
            assert!(shape.scaled([-1.0; 3]).is_err());
        }
    });
}
