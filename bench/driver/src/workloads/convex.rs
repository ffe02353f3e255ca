//! Distance, depth and yes-no between convex shapes of about unit size, on random poses.

use anyhow::Result;
use fastrand::Rng;
use glam::DVec3;
use protocol::Arrays;

use super::Workload;
use crate::poses::{Pose, Scene, Side, near};
use crate::referee::signed_distance;
use crate::session::{Outcome, Part, Session};
use crate::solid::Solid;

pub const POSES: usize = 4096;
/// How far the offsets reach to either side of first contact, as a share of the sum of the shapes' radii.
pub const BAND: f64 = 0.25;
const ACCURACY: f64 = 1e-6;

const PEERS: &[&str] = &["parry", "parry:gjk", "coal", "coal:centres", "fcl", "fcl:indep", "box3d"];

pub const CONVEX: Workload = Workload::new("convex", PEERS, run).floor_and_goal(4.0, 8.0);

/// Two solids, under the name that their parts start with.
pub struct Pair {
    pub name: String,
    solids: [Solid; 2],
    pub scene: Scene,
}

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let outcomes = wanted_pairs(session, workload).map(|pair| pair.run_random(session, workload));
    Ok(outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

pub fn wanted_pairs(session: &Session, workload: &Workload) -> impl Iterator<Item = Pair> {
    const LONG: DVec3 = DVec3::new(0.6, 0.4, 0.3);
    const FLAT: DVec3 = DVec3::new(0.45, 0.5, 0.25);
    fn hulls(count: usize) -> [Solid; 2] {
        let mut random = Rng::with_seed(count as u64);
        [LONG, FLAT].map(|radii| Solid::random_hull(count, radii, &mut random))
    }
    let cylinder = |radius, half_height| Solid::Cylinder { radius, half_height };
    let pairs = [
        ("hull-8", hulls(8)),
        ("hull-32", hulls(32)),
        ("hull-256", hulls(256)),
        ("box-box", [Solid::Box(LONG), Solid::Box(FLAT)]),
        ("capsule-box", [Solid::Capsule { radius: 0.2, half_height: 0.4 }, Solid::Box(FLAT)]),
        ("cylinders", [cylinder(0.3, 0.5), cylinder(0.4, 0.3)]),
    ];
    let named = pairs.into_iter().map(|(name, solids)| (format!("{}/{name}", workload.name), solids));
    named.filter(|(name, _)| session.options.wants(name)).map(|(name, solids)| Pair::new(name, solids))
}

impl Pair {
    pub fn new(name: String, solids: [Solid; 2]) -> Self {
        let [a, b] = &solids;
        let shapes = b.add_to(a.add_to(Arrays::default().with("accuracy", [ACCURACY]), "a"), "b");
        let scene = Scene { shapes, is_planar: a.is_planar(), reach: a.radius() + b.radius() };
        Self { name, solids, scene }
    }

    pub fn run_random(&self, session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
        let contacts = self.scene.random_contacts(session, POSES)?;
        let parts = [("distance", Side::Apart), ("depth", Side::Overlapping), ("yes-no", Side::Mixed)];
        let run = |(query, side)| {
            self.run(session, workload, query, &near(&contacts, side, BAND * self.scene.reach))
        };
        parts.into_iter().filter_map(|part| run(part).transpose()).collect()
    }

    /// Runs the part named `query`, if it is wanted.
    pub fn run(
        &self,
        session: &Session,
        workload: &Workload,
        query: &'static str,
        poses: &[[Pose; 2]],
    ) -> Result<Option<Outcome>> {
        let name = format!("{}/{query}", self.name);
        if !session.options.wants(&name) {
            return Ok(None);
        }
        let task = if query == "yes-no" { "intersect" } else { query };
        let referee = |number: usize| {
            let [lower, upper] = signed_distance(&self.solids, &poses[number], ACCURACY / 2.0);
            let (least, most) = (lower - ACCURACY, upper + ACCURACY);
            if task == "intersect" { f64::from(most < 0.0)..=f64::from(least <= 0.0) } else { least..=most }
        };
        let (job, queries) = (self.scene.job(poses), poses.len());
        let part = Part { name, task, job, queries, tolerance: 2.0 * ACCURACY, referee: Some(&referee) };
        session.run(&without_unable_peers(workload, &part), &part).map(Some)
    }
}

/// Box3D, which comes last, has no depth, cylinder or mesh, and takes at most 64 points.
pub fn without_unable_peers(workload: &Workload, part: &Part) -> Workload {
    let has = |name| part.job.get(name).is_some();
    let is_large = part.job.rows::<3>("a.hull").is_some_and(|points| points.len() > 64);
    let is_unable =
        part.task == "depth" || is_large || has("a.cylinder") || has("vertices") || has("heights");
    let able = workload.peers.strip_suffix(&["box3d"]).filter(|_| is_unable);
    Workload { peers: able.unwrap_or(workload.peers), ..*workload }
}
