//! Worlds for the tests and, at full size, for the benchmark.

use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

/// A seeded number from -1 to 1.
fn noise(seed: usize) -> f32 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

fn scatter(seed: usize) -> Vector {
    Vector::from_array([0, 1, 2].map(|axis| noise(3 * seed + axis)))
}

pub fn world(with_styk: bool) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    if with_styk {
        world.narrow_phase.set_query_dispatcher(styk_rapier::Dispatcher::new());
    }
    world
}

/// Rolling hills of `cells` × `cells` square metres.
pub fn hills(cells: usize) -> SharedShape {
    let height = |at: usize| {
        let (x, z) = ((at / (cells + 1)) as f32, (at % (cells + 1)) as f32);
        0.3 * (0.7 * x).sin() * (0.6 * z).cos() + 0.03 * noise(at)
    };
    let heights = Array2::new(cells + 1, cells + 1, (0..(cells + 1).pow(2)).map(height).collect());
    let scale = Vector::new(cells as f32, 1.0, cells as f32);
    SharedShape::heightfield_with_flags(heights, scale, HeightFieldFlags::FIX_INTERNAL_EDGES)
}

/// One of seven kinds, about 0.8 across.
pub fn mixed(number: usize) -> SharedShape {
    match number % 7 {
        0 => SharedShape::cuboid(0.4, 0.25, 0.3),
        1 => SharedShape::ball(0.35),
        2 => SharedShape::capsule_y(0.25, 0.2),
        3 => SharedShape::cylinder(0.25, 0.35),
        4 => SharedShape::cone(0.35, 0.35),
        5 => {
            let points = Vec::from_iter((0..16).map(|at| scatter(16 * number + at).normalize() * 0.45));
            SharedShape::convex_hull(&points).expect("a hull")
        }
        _ => SharedShape::compound(vec![
            (Pose::translation(0.0, 0.2, 0.0), SharedShape::cuboid(0.35, 0.1, 0.2)),
            (Pose::translation(0.0, -0.1, 0.0), SharedShape::cuboid(0.1, 0.2, 0.2)),
        ]),
    }
}

/// Drops layers of `side` × `side` bodies. They are damped, since Rapier has no rolling friction.
fn drop_bodies(world: &mut PhysicsWorld, side: usize, layers: usize, spacing: f32) {
    for number in 0..side * side * layers {
        let centred = |index: usize| spacing * ((index % side) as f32 - 0.5 * (side - 1) as f32);
        let place =
            Vector::new(centred(number), 1.0 + (number / (side * side)) as f32 * 1.1, centred(number / side));
        let body =
            RigidBodyBuilder::dynamic().translation(place + 0.03 * scatter(number + 7)).angular_damping(3.0);
        world.insert(body.rotation(3.0 * scatter(number)), ColliderBuilder::new(mixed(number)));
    }
}

pub fn terrain(world: &mut PhysicsWorld, side: usize) {
    world.insert_collider(ColliderBuilder::new(hills(2 * side + 12)), None);
    drop_bodies(world, side, 1, 2.0);
}

/// Bodies in a bin.
pub fn pile(world: &mut PhysicsWorld, side: usize, layers: usize) {
    let reach = 0.55 * side as f32 + 20.1;
    for place in [
        Vector::NEG_Y * 20.0,
        Vector::X * reach,
        Vector::NEG_X * reach,
        Vector::Z * reach,
        Vector::NEG_Z * reach,
    ] {
        world.insert_collider(ColliderBuilder::cuboid(20.0, 20.0, 20.0).translation(place), None);
    }
    drop_bodies(world, side, layers, 1.1);
}

/// Stacks of unit cubes, each the hull of corners that were turned in single precision, so that no face is quite flat.
pub fn stacks(world: &mut PhysicsWorld, count: usize, height: usize) {
    world.insert_collider(ColliderBuilder::cuboid(40.0, 1.0, 40.0).translation(Vector::NEG_Y), None);
    for number in 0..count * height {
        let (stack, turn) = (number / height, Rotation::from_scaled_axis(3.0 * scatter(number)));
        let corner = |bits: usize| {
            turn * Vector::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }))
        };
        let place = Vector::new(
            3.0 * (stack % 5) as f32,
            0.55 + 1.05 * (number % height) as f32,
            3.0 * (stack / 5) as f32,
        );
        let upright = Rotation::from_rotation_y(noise(number)) * turn.inverse();
        let body =
            RigidBodyBuilder::dynamic().pose(Pose::from_parts(place + 0.04 * scatter(number + 7), upright));
        world
            .insert(body, ColliderBuilder::convex_hull(&Vec::from_iter((0..8).map(corner))).expect("a hull"));
    }
}

pub fn mean_height(world: &PhysicsWorld) -> f32 {
    world.bodies.iter().map(|(_, body)| body.translation().y).sum::<f32>() / world.bodies.len() as f32
}
