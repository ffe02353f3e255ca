//! The dispatcher under Rapier itself, against parry and against mechanics.

mod scenes;

use rapier3d::parry::query::{self, ContactManifold, PersistentQueryDispatcher};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;
use scenes::{hills, mean_height, mixed, world};

/// Steps until every body sleeps, and gives their mean height.
fn settle(build: impl Fn(&mut PhysicsWorld)) -> f32 {
    let mut world = world(true);
    build(&mut world);
    for _ in 0..1500 {
        world.step();
        if world.bodies.iter().all(|(_, body)| body.is_sleeping()) {
            return mean_height(&world);
        }
    }
    let awake = world.bodies.iter().filter(|(_, body)| !body.is_sleeping());
    panic!(
        "still awake: {:?}",
        Vec::from_iter(awake.map(|(handle, body)| (handle, body.linvel(), body.angvel())))
    );
}

#[test]
fn mixed_bodies_come_to_rest_on_terrain() {
    let mut with_parry = world(false);
    scenes::terrain(&mut with_parry, 3);
    (0..300).for_each(|_| with_parry.step());
    let (own, parrys) = (settle(|world| scenes::terrain(world, 3)), mean_height(&with_parry));
    assert!((own - parrys).abs() < 0.05, "{own} against {parrys}");
}

#[test]
fn a_pile_comes_to_rest() {
    let height = settle(|world| scenes::pile(world, 2, 2));
    assert!((0.2..0.8).contains(&height), "{height}");
}

/// How many bodies are awake after at most so many steps, and the mean height of all.
fn outcome(with_styk: bool, steps: usize, build: impl Fn(&mut PhysicsWorld)) -> (usize, f32) {
    let mut world = world(with_styk);
    build(&mut world);
    let awake = |world: &PhysicsWorld| world.bodies.iter().filter(|(_, body)| !body.is_sleeping()).count();
    for _ in 0..steps {
        world.step();
        if awake(&world) == 0 {
            break;
        }
    }
    (awake(&world), mean_height(&world))
}

#[test]
fn twenty_stacks_of_hulls_from_single_precision_points_sleep_as_with_parry() {
    let [own, parrys] = [true, false].map(|it| outcome(it, 120, |world| scenes::stacks(world, 20, 5)));
    assert!(own.0 == 0 && parrys.0 == 0 && (own.1 - parrys.1).abs() < 1e-3, "{own:?} against {parrys:?}");
}

#[test]
#[ignore = "it takes a minute with Rapier unoptimised"]
fn a_hundred_mixed_bodies_come_to_rest_on_terrain_as_with_parry() {
    let [own, parrys] = [true, false].map(|it| outcome(it, 900, |world| scenes::terrain(world, 10)));
    assert!(own.0 <= parrys.0 && (own.1 - parrys.1).abs() < 0.02, "{own:?} against {parrys:?}");
}

/// Level floors at y = 0 with a seam every metre or less.
fn floors() -> Vec<(&'static str, SharedShape)> {
    let cells = Vec::from_iter((0..48).map(|at| IVector::new(at / 4 - 2, -1, at % 4 - 2)));
    let tile =
        |cell: &IVector| (Pose::from_translation(cell.as_vec3() + 0.5), SharedShape::cuboid(0.5, 0.5, 0.5));
    let field = HeightField::new(Array2::new(5, 25, vec![0.0; 125]), Vector::new(24.0, 1.0, 4.0));
    let (vertices, triangles) = field.to_trimesh();
    vec![
        ("voxels", SharedShape::voxels(Vector::ONE, &cells)),
        ("flat voxels", SharedShape::voxels(Vector::new(1.0, 0.5, 0.8), &cells)),
        ("compound", SharedShape::compound(cells.iter().map(tile).collect())),
        ("mesh", SharedShape::trimesh(vertices, triangles).unwrap()),
        ("height field", SharedShape::new(field)),
    ]
}

/// Sends a body whose centre is 0.3 above each floor along it at 4 m/s for two seconds. It must go as it does with parry
/// on a plane, where Rapier's solver alone takes 0.1 % of a rolling ball's speed.
fn check_crossing(collider: ColliderBuilder, spin: f32) {
    let cross = |with_styk: bool, floor: SharedShape| {
        let mut world = world(with_styk);
        world.insert_collider(ColliderBuilder::new(floor), None);
        let body =
            RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 0.3, 0.1)).linvel(Vector::X * 4.0);
        let (body, _) = world.insert(body.angvel(Vector::Z * spin), collider.clone());
        Vec::from_iter((0..120).map(|_| {
            world.step();
            [world.bodies[body].translation().y, world.bodies[body].linvel().x]
        }))
    };
    let expected = cross(false, SharedShape::halfspace(Vector::Y));
    for (name, floor) in floors() {
        for (step, (found, expected)) in cross(true, floor).iter().zip(&expected).enumerate() {
            let is_same = (found[0] - expected[0]).abs() < 1e-3 && (found[1] - expected[1]).abs() < 1e-4;
            assert!(is_same && found[1] > 3.99, "{name}, step {step}: {found:?} against {expected:?}");
        }
    }
}

#[test]
fn a_frictionless_box_crosses_seams_with_no_loss() {
    let slippery = ColliderBuilder::cuboid(0.4, 0.3, 0.4).friction(0.0);
    check_crossing(slippery.friction_combine_rule(CoefficientCombineRule::Min), 0.0);
}

#[test]
fn a_rolling_ball_keeps_its_speed() {
    check_crossing(ColliderBuilder::ball(0.3), -4.0 / 0.3);
}

#[test]
fn an_edit_in_place_is_seen() {
    let mut world = world(true);
    let floor = world.insert_collider(ColliderBuilder::new(floors().swap_remove(0).1), None);
    let body = RigidBodyBuilder::dynamic().translation(Vector::splat(0.5)).can_sleep(false);
    let (body, _) = world.insert(body, ColliderBuilder::ball(0.3));
    (0..30).for_each(|_| world.step());
    assert!((world.bodies[body].translation().y - 0.3).abs() < 0.01);
    world.colliders[floor].shape_mut().as_voxels_mut().unwrap().set_voxel(IVector::new(0, -1, 0), false);
    (0..40).for_each(|_| world.step());
    assert!(world.bodies[body].translation().y < -1.0);
}

#[test]
fn convex_pairs_are_as_deep_as_parry_finds_them() {
    let mut shapes = Vec::from_iter((0..6).map(mixed));
    shapes.push(SharedShape::round_cone(0.3, 0.2, 0.1));
    shapes.push(SharedShape::capsule(Vector::new(0.1, 0.2, 0.0), Vector::new(-0.2, 0.0, 0.1), 0.2));
    let dispatcher = styk_rapier::Dispatcher::new();
    for (number, (a, b)) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))).enumerate() {
        let pose = Pose::new(Vector::new(0.3, 0.5, -0.2), Vector::new(1.0, 0.1 * number as f32, 2.0));
        let mut manifolds = Vec::<ContactManifold<(), ()>>::new();
        dispatcher.contact_manifolds(&pose, &**a, &**b, 1.0, &mut manifolds, &mut None).unwrap();
        let expected = query::contact(&Pose::IDENTITY, &**a, &pose, &**b, 1.0).unwrap().unwrap();
        let (manifold, found) = (&manifolds[0], manifolds[0].find_deepest_contact().unwrap());
        assert!((found.dist - expected.dist).abs() < 5e-3, "{number}: {found:?} against {expected:?}");
        assert!((pose * found.local_p2).distance(found.local_p1 + manifold.local_n1 * found.dist) < 1e-5);
        assert!((pose.rotation * manifold.local_n2 + manifold.local_n1).length() < 1e-5);
    }
}

#[test]
fn a_sliding_point_keeps_its_data_and_names_parrys_triangle() {
    let (ground, ball, dispatcher) = (hills(16), Ball::new(0.3), styk_rapier::Dispatcher::new());
    let (mut manifolds, mut workspace) = (Vec::<ContactManifold<(), u32>>::new(), None);
    for step in 0..200 {
        let above = Vector::new(0.02 * step as f32, 2.0, 0.3);
        let foot = ground.project_local_point(above, false).point;
        let pose = Pose::from_translation(foot + (above - foot).normalize() * 0.299);
        dispatcher.contact_manifolds(&pose, &*ground, &ball, 0.0, &mut manifolds, &mut workspace).unwrap();
        for manifold in &mut manifolds {
            let triangle = ground.as_heightfield().unwrap().triangle_at_id(manifold.subshape1).unwrap();
            assert!(triangle.distance_to_local_point(manifold.points[0].local_p1, true) < 1e-4);
            manifold.points[0].data += 1;
        }
        assert!(!manifolds.is_empty());
    }
    assert!(manifolds.iter().any(|manifold| manifold.points[0].data > 5));
}
