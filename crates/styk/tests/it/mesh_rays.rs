//! Rays against meshes, polygons and polylines.

use std::array::from_fn;

use styk::{Arity, Faces, Layout, Mesh, Pose, Ray, Shape, Volume, raycast};
use styk_oracle::{Rng, meshes, triangles_meet};

use crate::bodies::Setting;
use crate::checks::{assert_near, for_seeds};
use crate::meshes::random_mesh;
use crate::rays::cast;
use crate::vectors::{dot, length, minus, plus, times};

/// The ray's numbers are so short that its points at multiples of 2^-12 are doubles.
fn check_exact<const D: usize>(rng: &mut Rng, shape: &Shape<D>, pose: Pose<D>, setting: &Setting<D>) {
    let snap = |point: [f64; D]| point.map(|x| (x / setting.scale * 8.0).round() * setting.scale / 8.0);
    let origin = snap(plus(pose.position(), times(setting.point(rng), rng.pick(&[1.0, 2.0]))));
    let direction = snap(minus(plus(pose.position(), times(setting.point(rng), 0.5)), origin));
    let Ok(ray) = Ray::new(origin, direction) else { return };
    let (mesh, lifted) =
        (shape.as_mesh().unwrap(), |p: [f64; D]| from_fn(|i| if i < D { p[i] } else { 0.0 }));
    let posed = |vertex: u32| lifted(pose.transform(from_fn(|i| mesh.vertices()[vertex as usize][i])));
    let met_by = |time: f64| -> Vec<u32> {
        let segment = [0.0, time, time].map(|time| lifted(plus(origin, times(direction, time))));
        let numbered = mesh.triangles().iter().zip(0..);
        numbered.filter(|(corners, _)| triangles_meet(segment, corners.map(posed))).map(|(_, i)| i).collect()
    };
    let Some(hit) = raycast(shape.at(pose), &ray) else {
        return assert_eq!(met_by(64.0), [0_u32; 0], "{ray:?}");
    };
    let (steps, part) = (hit.time * 4096.0, hit.part.unwrap());
    assert!(met_by((steps.ceil() + 1.0) / 4096.0).contains(&part), "{hit:?} {ray:?}");
    assert!(steps < 1.0 || met_by((steps.floor() - 1.0) / 4096.0).is_empty(), "{hit:?} {ray:?}");
    if steps.fract() == 0.0 && setting.on_grid {
        assert_eq!(met_by(hit.time).first(), Some(&part), "{hit:?} {ray:?}");
    }
    assert_near(
        length(minus(plus(origin, times(direction, hit.time)), hit.point)),
        0.0,
        setting.tolerance(),
        &hit,
    );
    assert_near(length(hit.normal), 1.0, 1e-12, &hit);
    assert!(dot(hit.normal, direction) < 0.0, "{hit:?} {ray:?}");
}

#[test]
fn the_first_triangle_is_that_of_exact_arithmetic() {
    for_seeds(400, |rng| {
        let setting = Setting::random(rng);
        let mesh = random_mesh(rng, &setting);
        (0..3).for_each(|_| check_exact(rng, &mesh.shape, mesh.place.pose(), &setting));
    });
}

#[test]
fn the_first_edge_of_an_outline_is_that_of_exact_arithmetic() {
    for_seeds(1000, |rng| {
        let setting = Setting::<2>::random(rng);
        let points = setting.points(rng, 6);
        let polygon = Shape::polygon(points.clone()).ok().filter(|shape| shape.as_mesh().is_some());
        let (shape, pose) = (polygon.unwrap_or(Shape::polyline(points).unwrap()), setting.place(rng).pose());
        check_exact(rng, &shape, pose, &setting);
    });
}

#[test]
fn no_ray_slips_through_an_edge_or_a_vertex_of_a_closed_mesh() {
    for_seeds(12, |rng| {
        let (vertices, triangles) = meshes::bumpy_sphere(rng, 12, 0.01);
        let (mesh, pose) = (Mesh::new(vertices, triangles).unwrap(), Setting::PLAIN.place(rng).pose());
        for corners in mesh.triangles() {
            let [a, b, _] = corners.map(|vertex| pose.transform(mesh.vertices()[vertex as usize]));
            let target = plus(a, times(minus(b, a), rng.pick(&[0.0, 0.5, 0.3])));
            let inside = pose.transform(rng.point(0.1));
            let outside = plus(target, times(minus(target, inside), rng.pick(&[1.0, 1e3, 1e7])));
            for origin in [inside, outside] {
                let hit = cast(mesh.at(pose), origin, minus(target, origin)).expect("a closed mesh is hit");
                assert_near(hit.time, 1.0, 1e-11, &hit);
            }
        }
    });
}

#[test]
fn the_least_step_past_a_rim_decides() {
    let mesh = Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]]).unwrap();
    let hits = |x: f64| cast(&mesh, [0.0, 0.1, 1e10], [x, 0.0, -0.1]).is_some();
    assert!(hits(0.0) && hits(5e-324) && !hits(-5e-324));
}

#[test]
fn a_ray_all_but_in_a_plane_is_timed_accurately() {
    let mesh = Mesh::new(vec![[0.0; 3], [3.0, 0.0, 3.0], [0.0, 3.0, 0.0]], vec![[0, 1, 2]]).unwrap();
    let hit = cast(&mesh, [-1.0, 0.7, -1.0 + 2.0 * f64::EPSILON], [1.0, 0.1, 1.0 - f64::EPSILON]).unwrap();
    assert_near(hit.time, 2.0, 1e-12, &hit);
}

/// Layers of triangles make many boxes overlap, so that a walk runs out of room and rays disagree on the order.
#[test]
fn rays_of_a_batch_hit_what_each_triangle_alone_gives_first() {
    for_seeds(24, |rng| {
        let kind = rng.below(4);
        let (vertices, triangles) = match kind {
            0 => meshes::bumpy_sphere(rng, 16, 0.2),
            1 => meshes::soup(rng, 1500, 0.1),
            2 => meshes::soup(rng, 3000, 2.0),
            _ => meshes::slivers(rng, 800, 1e-4),
        };
        let layout = rng.pick(&[Layout::new(), Layout::new().volume(Volume::Aabb).arity(Arity::Four)]);
        let mesh = Mesh::with_layout(vertices, triangles, layout).unwrap();
        let (pose, faces) =
            (Setting::PLAIN.place(rng).pose(), rng.pick(&[Faces::Any, Faces::Any, Faces::Back]));
        let (eye, speed) =
            (times(rng.direction::<3>(), rng.pick(&[0.3, 4.0, 1e5])), rng.pick(&[0.3, 1.0, 1e-7]));
        let is_scattered = rng.pick(&[false, true]);
        let rays = Vec::from_iter((0..70).map(|_| {
            let eye = if is_scattered { times(rng.direction(), length(eye)) } else { eye };
            let origin = pose.transform(plus(eye, rng.point(0.05)));
            let target = pose.transform(plus(times(eye, -1.0), rng.point(0.6)));
            let ray = Ray::new(origin, times(minus(target, origin), speed)).unwrap();
            ray.faces(faces).max_time(rng.pick(&[0.5, 9.0]) / speed).unwrap()
        }));
        let hits = styk::batch::raycast(mesh.at(pose), &rays);
        assert_eq!(hits, Vec::from_iter(rays.iter().map(|ray| raycast(mesh.at(pose), ray))));

        let alone = |corners: &[u32; 3]| {
            Mesh::new(corners.map(|vertex| mesh.vertices()[vertex as usize]).to_vec(), vec![[0, 1, 2]])
                .unwrap()
        };
        let singles = Vec::from_iter(mesh.triangles().iter().map(alone));
        for (ray, hit) in rays.iter().zip(&hits).step_by(9) {
            let times = singles.iter().filter_map(|single| Some(raycast(single.at(pose), ray)?.time));
            let first = times.reduce(f64::min);
            assert_eq!(hit.is_some(), first.is_some(), "{ray:?}");
            assert_near(hit.map_or(0.0, |hit| hit.time * speed), first.unwrap_or(0.0) * speed, 1e-10, ray);
        }

        let solid = mesh.solid();
        if kind == 0 && faces == Faces::Any {
            let singly = Vec::from_iter(rays.iter().map(|ray| raycast(solid.at(pose), ray)));
            assert_eq!(styk::batch::raycast(solid.at(pose), &rays), singly);
        }
    });
}

/// Each layer ties with the next but not with the one after, which has the lowest number of the three.
#[test]
fn a_chain_of_ties_gives_one_part_in_any_order() {
    let layer =
        |number: u32| [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0]].map(|[x, y]| [x, y, 4e-12 * f64::from(number)]);
    let vertices = Vec::from_iter((0..20).flat_map(layer));
    let triangles = Vec::from_iter((0..20).map(|number| [0, 1, 2].map(|corner| 3 * number + corner)));
    for layout in Layout::all().take(24) {
        let mesh = Mesh::with_layout(vertices.clone(), triangles.clone(), layout).unwrap();
        assert_eq!(cast(&mesh, [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]).unwrap().part, Some(18), "{layout}");
    }
}
