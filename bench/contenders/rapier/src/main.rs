//! Rapier's whole step. The variant `styk` has styk's narrow phase.

#[path = "../../../../crates/styk-rapier/tests/it/scenes.rs"]
mod scenes;
#[path = "../../parry-f32/src/shapes.rs"]
mod shapes;

use std::time::Instant;

use protocol::{Arrays, Request, serve};
use rapier3d::prelude::*;

fn main() {
    let Request { task, job, variant } = Request::from_arguments();
    if task == "record" {
        return serve(|_| record(&job));
    }
    serve(|steps| {
        let mut world = scenes::world(variant == "styk");
        match ["pile", "stacks", "terrain"]
            .map(|scene| job.indices(scene).map(|it| it[0].map(|x| x as usize)))
        {
            [Some([side, layers]), ..] => scenes::pile(&mut world, side, layers),
            [_, Some([count, height]), _] => scenes::stacks(&mut world, count, height),
            [.., sizes] => scenes::terrain(&mut world, sizes.expect("a scene")[0]),
        }
        let (mut seconds, mut answers) = (0.0, Vec::new());
        for _ in 0..steps {
            let clock = Instant::now();
            world.step();
            seconds += clock.elapsed().as_secs_f64();
            answers.push(f64::from(scenes::mean_height(&world)));
        }
        Arrays::default().with("seconds", [seconds]).with("answers", answers)
    });
}

/// The poses of a job's bodies in the `frames` that it names. They never sleep.
fn record(job: &Arrays) -> Arrays {
    let (mut world, walls) = (scenes::world(false), job.number("walls").expect("walls") as usize);
    let bodies = job.get("kinds").expect("kinds").iter().zip(job.rows("poses").expect("poses"));
    let bodies = Vec::from_iter(bodies.enumerate().map(|(number, (kind, row))| {
        let (shape, turn) = shapes::shape(job, &format!("k{kind}"));
        let body = if number < walls { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let body = body.pose(shapes::pose(row, Rotation::IDENTITY)).angular_damping(3.0).can_sleep(false);
        world.insert(body, ColliderBuilder::new(shape).position(Pose::from_parts(Vector::ZERO, turn))).0
    }));
    let (mut poses, mut now) = (Vec::new(), 0);
    for &frame in job.get("frames").expect("frames") {
        (std::mem::replace(&mut now, frame as usize)..now).for_each(|_| world.step());
        for &body in &bodies {
            let pose = world.bodies[body].position();
            poses.extend(
                pose.translation.to_array().into_iter().chain(pose.rotation.to_array()).map(f64::from),
            );
        }
    }
    Arrays::default().with("seconds", [0.0]).with("poses", poses)
}
