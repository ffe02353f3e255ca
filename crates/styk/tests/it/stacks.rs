//! Stacks of meshes and of polygons stand under a small impulse solver (Catto, 2005), which knows only the manifolds.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use styk::{ContactId, Pose, Query, Shape};
use styk_oracle::Rng;

use crate::checks::for_seeds;
use crate::mesh_pair_contacts::{blocks, cuts, solid_or_not};

const STEP: f64 = 1.0 / 60.0;

/// In 2D and in 3D. With 40, a stack of plain cuboids still sways at the end.
const PASSES: [usize; 2] = [400, 100];

/// Of unit mass. Its moment of inertia is that of a unit cube.
#[derive(Clone, Copy, Debug, Default)]
struct Rigid {
    position: DVec3,
    rotation: DQuat,
    velocity: DVec3,
    spin: DVec3,
    /// The inverse of the mass.
    lightness: f64,
}

/// One direction of one contact, between a body and the next.
struct Row {
    key: (usize, ContactId, usize),
    direction: DVec3,
    arms: [DVec3; 2],
    least_speed: f64,
    impulse: f64,
}

impl Row {
    fn push(&self, bodies: &mut [Rigid], impulse: f64) {
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let body = &mut bodies[self.key.0 + side];
            body.velocity += self.direction * (sign * impulse * body.lightness);
            body.spin += self.arms[side] * (6.0 * sign * impulse * body.lightness);
        }
    }

    fn solve(&mut self, bodies: &mut [Rigid], [least, most]: [f64; 2]) {
        let [own, other] = [0, 1].map(|side| {
            let (body, arm) = (&bodies[self.key.0 + side], self.arms[side]);
            let speed = body.velocity.dot(self.direction) + body.spin.dot(arm);
            (speed, body.lightness * (1.0 + 6.0 * arm.length_squared()))
        });
        let total =
            (self.impulse + (self.least_speed + own.0 - other.0) / (own.1 + other.1)).clamp(least, most);
        self.push(bodies, total - self.impulse);
        self.impulse = total;
    }
}

/// Drops bodies of height 1 on the first, which is fixed, and checks that they come to rest in place.
fn check_stack<const D: usize>(rng: &mut Rng, shapes: &[Shape<D>], pose: impl Fn(&Rigid) -> Pose<D>) {
    let lift = |point: [f64; D]| DVec3::from(std::array::from_fn(|at| point.get(at).copied().unwrap_or(0.0)));
    let (up, shift) = (DVec3::AXES[D - 1], rng.pick(&[0.0, 1e-4, 0.03]));
    let start = Vec::from_iter((0..shapes.len()).map(|level| Rigid {
        position: lift(rng.point(1.0)) * (1.0 - up) * shift + up * (1.01 * level as f64),
        rotation: DQuat::from_rotation_z(if D == 3 { rng.between(-1.0, 1.0) * shift } else { 0.0 }),
        lightness: f64::from(level > 0),
        ..Rigid::default()
    }));
    let (mut bodies, mut impulses, mut found) = (start.clone(), BTreeMap::new(), Vec::new());
    for _ in 0..150 {
        let mut rows = Vec::new();
        for lower in 0..shapes.len() - 1 {
            let [a, b] = [lower, lower + 1].map(|at| shapes[at].at(pose(&bodies[at])));
            Query::new().max_distance(0.02).contacts_into(a, b, &mut found).unwrap();
            let is_upright = |it: &styk::Manifold<D>| it.normal[D - 1] > 0.99 || it.deepest().distance > 0.0;
            assert!(found.iter().all(is_upright), "{a:?} {b:?} {found:?}");
            for (manifold, it) in found.iter().flat_map(|all| all.contacts().iter().map(move |it| (all, it)))
            {
                let normal = lift(manifold.normal);
                let along = DVec3::X.reject_from(normal).normalize_or(DVec3::Y);
                let parting = -it.distance.max(0.2 * it.distance) / STEP;
                for (axis, &direction) in [normal, along, normal.cross(along)][..D].iter().enumerate() {
                    let arms = [lower, lower + 1]
                        .map(|at| (lift(it.point_a) - bodies[at].position).cross(direction));
                    let (key, least_speed) = ((lower, it.id, axis), if axis == 0 { parting } else { 0.0 });
                    rows.push(Row {
                        key,
                        direction,
                        arms,
                        least_speed,
                        impulse: impulses.remove(&key).unwrap_or(0.0),
                    });
                }
            }
        }
        bodies[1..].iter_mut().for_each(|body| body.velocity -= up * (9.81 * STEP));
        rows.iter().for_each(|row| row.push(&mut bodies, row.impulse));
        for _ in 0..PASSES[D - 2] {
            for contact in rows.chunks_mut(D) {
                contact[0].solve(&mut bodies, [0.0, f64::INFINITY]);
                let friction = 0.5 * contact[0].impulse;
                contact[1..].iter_mut().for_each(|row| row.solve(&mut bodies, [-friction, friction]));
            }
        }
        impulses = rows.iter().map(|row| (row.key, row.impulse)).collect();
        for body in &mut bodies {
            body.position += body.velocity * STEP;
            body.rotation = (DQuat::from_scaled_axis(body.spin * STEP) * body.rotation).normalize();
        }
    }
    for (level, (body, start)) in bodies.iter().zip(&start).enumerate() {
        let stray = body.position - start.position + up * (0.01 * level as f64);
        let is_at_rest = body.velocity.length() + body.spin.length() < 0.01;
        assert!(
            is_at_rest && stray.length() < 0.01 && stray.dot(up).abs() < 1e-3,
            "{level}: {stray} {body:?}"
        );
    }
}

#[test]
fn cubes_and_tables_of_triangles_stand() {
    for_seeds(3, |rng| {
        let shapes = [(); 5].map(|()| {
            let (more, is_cube) = (rng.pick(&[0, 0, 1]), rng.below(2) == 0);
            let fixed: &[f64] = if is_cube { &[-0.5, 0.5] } else { &[-0.5, -0.3, 0.3, 0.5] };
            let grid = [(); 3].map(|()| cuts(rng, fixed, more));
            let mesh = blocks(grid, |[x, y, z]| is_cube || z > 0.3 || x.abs().min(y.abs()) > 0.3);
            Shape::from(solid_or_not(rng, mesh))
        });
        check_stack(rng, &shapes, |it| {
            Pose::from_quaternion_xyzw(it.position.to_array(), it.rotation.to_array()).unwrap()
        });
    });
}

#[test]
fn arches_stand_in_2d() {
    let half = [[0.3, 0.3], [0.3, -0.5], [0.5, -0.5], [0.5, 0.5]];
    let arch = Vec::from_iter(half.into_iter().chain(half.into_iter().rev().map(|[x, y]| [-x, y])));
    let kinds = [Shape::polygon(arch.clone()), Shape::polyline(arch.iter().chain(&arch[..1]).copied())];
    let kinds = kinds.map(Result::unwrap);
    for_seeds(8, |rng| {
        let shapes = [(); 5].map(|()| rng.pick(&kinds));
        check_stack(rng, &shapes, |it| {
            Pose::from_angle([it.position.x, it.position.y], it.rotation.to_scaled_axis().z).unwrap()
        });
    });
}

#[test]
fn equal_polygons_that_overlap_part_upwards() {
    let half = [[0.3, 0.3], [0.3, -0.5], [0.5, -0.5], [0.5, 0.5]];
    let arch = Shape::polygon(half.into_iter().chain(half.into_iter().rev().map(|[x, y]| [-x, y]))).unwrap();
    for_seeds(200, |rng| {
        let (shiver, gap) = (rng.pick(&[0.0, 1e-7, 1e-4]), rng.pick(&[-0.01, -0.001, 0.0, 0.01]));
        let [x, angle] = rng.point(1.0).map(|x| x * shiver);
        let above = arch.at(Pose::from_angle([x, 1.0 + gap], angle).unwrap());
        let mut found = crate::contacts::manifolds((&arch).into(), above, 0.02);
        // Two corners that are just apart have the normal from one to the other.
        found.retain(|it| it.normal[1] > 0.9999 || it.deepest().distance <= 0.0 || it.normal[1] < 0.0);
        let points = || found.iter().flat_map(|it| it.contacts());
        assert!(found.iter().all(|it| it.normal[1] > 0.9999), "{above:?} {found:?}");
        assert!(points().all(|it| (it.distance - gap).abs() <= shiver + 1e-9), "{above:?} {found:?}");
        assert!([-1.0, 1.0].iter().all(|side| points().any(|it| it.point_a[0] * side > 0.49)), "{found:?}");
    });
}
