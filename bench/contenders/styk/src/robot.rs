//! A robot among boxes.

use std::f64::consts::PI;

use protocol::{Arrays, Request, serve, serve_queries};
use styk::{Pose, Shape};
use styk_robot::{Bounds, Checker, Distances, Effort, Geometry, Method, Robot, Trajectory, Waypoint};

/// The variants, in the order of the driver's list.
fn methods() -> [(&'static str, Method); 5] {
    let default = Method::new();
    [
        ("", default),
        ("chord", default.bounds(Bounds::Chord)),
        ("intervals", default.bounds(Bounds::Intervals)),
        ("speed", default.bounds(Bounds::Speed)),
        ("no-temporal-culling", default.temporal_culling(false)),
    ]
}

pub fn serve_task(Request { task, job, variant }: &Request) {
    let mut checker = checker(job);
    checker.set_method(methods().into_iter().find(|(name, _)| name == variant).expect("a variant").1);
    let rows =
        |width: usize| Vec::from_iter(job.get("configurations").expect("configurations").chunks(width));
    let width = checker.variables().len();
    match task.as_str() {
        "robot-limits" => serve(|_| {
            let limits = checker.variables().iter().flat_map(|variable| variable.limits.unwrap_or([-PI, PI]));
            Arrays::default().with("seconds", [0.0]).with("answers", limits)
        }),
        "robot-config" => {
            serve_queries(&rows(width), |values| checker.collides(values).map_or(f64::NAN, f64::from))
        }
        "robot-distances" => {
            let (margin, mut found) = (job.number("margin").expect("a margin"), Distances::default());
            serve_queries(&rows(width), |values| {
                checker.distances_into(values, margin, &mut found).expect("a valid configuration");
                let mean = |gradient: &[f64]| gradient.iter().sum::<f64>() / width as f64;
                found.iter().map(|pair| (margin - pair.distance) * (1.0 + mean(pair.gradient))).sum()
            })
        }
        "robot-motion" => serve_queries(&rows(2 * width), |ends| {
            checker
                .is_motion_free(&ends[..width], &ends[width..])
                .map_or(f64::NAN, |is_free| f64::from(!is_free))
        }),
        "robot-spline" => {
            let state = width * (1 + job.number("derivatives").expect("derivatives") as usize);
            serve_queries(&rows(2 * state), |ends| {
                let waypoints = [waypoint(0.0, &ends[..state], width), waypoint(1.0, &ends[state..], width)];
                let is_free =
                    Trajectory::new(&waypoints).and_then(|spline| checker.is_trajectory_free(&spline));
                is_free.map_or(f64::NAN, |is_free| f64::from(!is_free))
            })
        }
        "robot-contact" => serve_queries(&rows(2 * width), |ends| {
            let outcome = checker.first_contact(&ends[..width], &ends[width..]);
            outcome.map_or(f64::NAN, |outcome| f64::from(!outcome.is_free()))
        }),
        "robot-effort" => serve(|_| {
            let efforts = methods().map(|(_, method)| {
                checker.set_method(method);
                mean_effort(&checker, &rows(2 * width))
            });
            Arrays::default().with("seconds", [0.0]).with("answers", efforts.concat())
        }),
        _ => crate::robot_edits::serve(task, job, checker),
    }
}

/// From its positions, its velocities and any accelerations.
fn waypoint(time: f64, state: &[f64], width: usize) -> Waypoint<'_> {
    let (velocities, accelerations) = state[width..].split_at(width);
    Waypoint::new(time, &state[..width]).with_velocities(velocities).with_accelerations(accelerations)
}

/// The volume of the bounds over that at rest, the percentage of pairs culled, and the steps for a motion.
fn mean_effort(checker: &Checker, motions: &[&[f64]]) -> [f64; 3] {
    let ends = motions.iter().map(|ends| ends.split_at(ends.len() / 2));
    let efforts = Vec::from_iter(ends.map(|(from, to)| checker.effort(from, to).expect("a valid motion")));
    let sum = |part: fn(&Effort) -> f64| efforts.iter().map(part).sum::<f64>();
    [
        sum(|it| it.volume) / sum(|it| it.volume_at_rest),
        100.0 - 100.0 * sum(|it| it.pairs_kept as f64) / sum(|it| it.pairs as f64),
        sum(|it| it.steps as f64) / motions.len() as f64,
    ]
}

pub fn text(job: &Arrays, name: &str) -> String {
    String::from_utf8(job.get(name).expect("text").iter().map(|&byte| byte as u8).collect()).expect("UTF-8")
}

pub fn checker(job: &Arrays) -> Checker {
    let [urdf, srdf, packages] = ["urdf", "srdf", "packages"].map(|name| text(job, name));
    let mut robot = styk_io::Urdf::new(urdf).srdf(srdf).package_path(packages).read().expect("valid files");
    // Where distances are asked for, the peer takes each mesh as its hull.
    for collider in robot.links.iter_mut().flat_map(|link| &mut link.colliders) {
        if let (Geometry::Mesh(mesh), Some(_)) = (&collider.geometry, job.get("margin")) {
            collider.geometry = Geometry::Hull { points: mesh.vertices().to_vec() };
        }
    }
    let mut checker = Checker::new(&Robot::new(robot).expect("a valid robot"));
    for (number, &[a, b, c, x, y, z, turn @ ..]) in job.rows::<10>("boxes").expect("boxes").iter().enumerate()
    {
        let pose = Pose::from_quaternion_xyzw([x, y, z], turn).expect("a valid pose");
        let added = checker.add_obstacle(
            &format!("box {number}"),
            Shape::cuboid([a, b, c]).expect("valid sizes"),
            pose,
        );
        added.expect("a new name");
    }
    if job.get("points").is_some() {
        crate::robot_edits::set_scan(&mut checker, job);
    }
    checker
}
