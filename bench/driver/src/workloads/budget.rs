//! A search on a budget against styk's exact query: on close fits, the time until 95 % of the verdicts are right;
//! and on the poses of `mesh-intersect`, the time with no limit.

use anyhow::{Context, Result};
use protocol::Arrays;

use super::Workload;
use crate::fits::Fit;
use crate::poses::{Scene, Side, near};
use crate::session::{Outcome, Part, Session};

pub const BUDGET: Workload = Workload {
    part_floor: Some(1.0),
    ..Workload::new("budget", &["styk:exact"], close_fits).floor_and_goal(5.0, 20.0)
};

pub const UNLIMITED: Workload = Workload {
    styk: "styk:unlimited",
    floor: Some(1.0 / 1.5),
    ..Workload::new("budget-unlimited", &["styk:exact"], unlimited)
};

const POSES: usize = 400;
const MOST_WRONG: usize = POSES / 20;

fn close_fits(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mesh = crate::mesh::scene(session)?.shapes;
    let (vertices, triangles) = mesh.rows("vertices").zip(mesh.indices("triangles")).context("no mesh")?;
    let fits = [
        ("thread", Fit::thread()),
        ("ball-joint", Fit::ball_joint()),
        ("spline", Fit::spline()),
        ("nest", Fit::nest(vertices, &triangles)),
    ];
    let named = fits.into_iter().map(|(name, fit)| (format!("{}/{name}", workload.name), fit));
    let run = |(name, fit)| {
        let (job, truth) = half_colliding(session, &fit)?;
        let job = least_budget(session, job, &truth)?;
        session
            .run(workload, &Part { name, task: "budget", job, queries: POSES, tolerance: 0.0, referee: None })
    };
    named.filter(|(name, _)| session.options.wants(name)).map(run).collect()
}

/// The job whose errors of pose make about half the verdicts hits, and those verdicts.
fn half_colliding(session: &Session, fit: &Fit) -> Result<(Arrays, Vec<f64>)> {
    let mut shapes = Arrays::default();
    for (body, triangles) in ["a", "b"].into_iter().zip(&fit.parts) {
        shapes = shapes
            .with(&format!("{body}.vertices"), triangles.as_flattened().as_flattened().iter().copied())
            .with(&format!("{body}.triangles"), (0..3 * triangles.len()).map(|corner| corner as f64));
    }
    let (scene, mut low, mut high) = (Scene { shapes, is_planar: false, reach: 0.0 }, 0.0, fit.play);
    for _ in 0..6 {
        let middle = f64::midpoint(low, high);
        let hits = session.ask_styk("budget", &scene.job(&fit.poses(POSES / 4, middle)), POSES / 4)?;
        *if hits.iter().sum::<f64>() > 0.5 * hits.len() as f64 { &mut high } else { &mut low } = middle;
    }
    let job = scene.job(&fit.poses(POSES, high));
    let truth = session.ask_styk("budget", &job, POSES)?;
    Ok((job, truth))
}

/// The job with the first budget that is enough, in steps of a quarter.
fn least_budget(session: &Session, job: Arrays, truth: &[f64]) -> Result<Arrays> {
    let mut tests = 256_f64;
    loop {
        let job = job.clone().with("tests", [tests.round()]);
        let guesses = session.ask_styk("budget", &job, POSES)?;
        if guesses.iter().zip(truth).filter(|(guess, truth)| guess != truth).count() <= MOST_WRONG {
            return Ok(job);
        }
        tests *= 1.25;
    }
}

fn unlimited(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    const POSES: usize = 1000;
    let scene = crate::mesh::scene(session)?;
    let job = scene.job(&near(&scene.random_contacts(session, POSES)?, Side::Mixed, 0.25 * scene.reach));
    let part = Part {
        name: workload.name.into(),
        task: "budget",
        job,
        queries: POSES,
        tolerance: 0.0,
        referee: None,
    };
    Ok(vec![session.run(workload, &part)?])
}
