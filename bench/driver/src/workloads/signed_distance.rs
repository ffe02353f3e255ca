//! The exact signed distance from points to a closed mesh, one at a time and in random order.

use anyhow::{Context, Result};
use fastrand::Rng;
use glam::DVec3;
use protocol::Arrays;

use super::Workload;
use crate::poses::{Scene, random_direction};
use crate::session::{Outcome, Part, Session};

pub const POINTS: usize = 50_000;
/// How far near points are from the surface at most, as a share of the bounding sphere's diameter.
const BAND: f64 = 0.01;
/// styk's default accuracy, as a share of the same.
const ACCURACY: f64 = 1e-9;

pub const SIGNED_DISTANCE: Workload =
    Workload::new("signed-distance", &["parry"], run).floor_and_goal(3.0, 6.0);

/// The same through a Voronoi field, which is built before the clock starts.
pub const FIELD: Workload =
    Workload { styk: "styk:field", ..Workload::new("field", &["parry"], run).floor_and_goal(10.0, 25.0) };

/// The two again, with all points in one call on one thread. styk sorts them, on the clock.
pub const SIGNED_BATCH: Workload = Workload { name: "batch-signed", styk: "styk:batch", ..SIGNED_DISTANCE };
pub const FIELD_BATCH: Workload = Workload { name: "batch-field", styk: "styk:field-batch", ..FIELD };

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let scene = crate::mesh::scene_of(session, "armadillo.obj")?;
    let (mut outcomes, tolerance) = (Vec::new(), 2.0 * ACCURACY * scene.reach);
    for (part, job) in jobs(&scene)? {
        let name = format!("{}/{part}", workload.name);
        if session.options.wants(&name) {
            let part =
                Part { name, task: SIGNED_DISTANCE.name, job, queries: POINTS, tolerance, referee: None };
            outcomes.push(session.run(workload, &part)?);
        }
    }
    Ok(outcomes)
}

/// The mesh with points near its surface, and with points throughout its box, whose centre is the origin.
fn jobs(scene: &Scene) -> Result<[(&'static str, Arrays); 2]> {
    let (vertices, triangles) =
        scene.shapes.rows::<3>("vertices").zip(scene.shapes.indices::<3>("triangles")).context("no mesh")?;
    let half = vertices.iter().fold(DVec3::ZERO, |half, &vertex| half.max(vertex.into()));
    let near = |random: &mut Rng| {
        let [a, b, c] =
            triangles[random.usize(..triangles.len())].map(|at| DVec3::from(vertices[at as usize]));
        let on_surface = a.lerp(b.lerp(c, random.f64()), random.f64().sqrt());
        on_surface + random_direction(random) * random.f64() * BAND * scene.reach
    };
    let in_box = |random: &mut Rng| half * DVec3::from([(); 3].map(|()| 2.0 * random.f64() - 1.0));
    let job = |point: &dyn Fn(&mut Rng) -> DVec3| {
        let mut random = Rng::with_seed(5);
        scene.shapes.clone().with("points", (0..POINTS).flat_map(|_| point(&mut random).to_array()))
    };
    Ok([("near", job(&near)), ("box", job(&in_box))])
}
