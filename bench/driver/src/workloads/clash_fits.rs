//! The clashes among parts that fit closely, from the file on.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

pub const CLASH_FITS: Workload = Workload {
    part_floor: Some(1.0),
    ..Workload::new("clash-fits", &["trimesh"], run).floor_and_goal(2.0, 5.0)
};

/// From the folder of `--data`.
const FILES: [(&str, &str); 2] = [("fits", "../faults/files/fits.glb"), ("as1", "assemblies/as1-oc-214.glb")];

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let threads = std::env::temp_dir().join(format!("styk-threads-{}.obj", std::process::id()));
    std::fs::write(&threads, bolts_and_nuts())?;
    let given =
        session.options.data.iter().flat_map(|data| FILES.map(|(name, file)| (name, data.join(file))));
    let check = |name: String, path: &Path| {
        let job = Arrays::default().with("files", path.to_string_lossy().bytes().map(f64::from));
        session
            .run(workload, &Part { name, task: "clash-fits", job, queries: 1, tolerance: 0.0, referee: None })
    };
    let all = given
        .chain([("threads", threads.clone())])
        .map(|(name, path)| (format!("{}/{name}", workload.name), path));
    let outcomes =
        all.filter(|(name, _)| session.options.wants(name)).map(|(name, path)| check(name, &path)).collect();
    std::fs::remove_file(threads)?;
    outcomes
}

/// An OBJ file of three M10 bolts in their nuts: with play, nominal, and too tight.
fn bolts_and_nuts() -> String {
    let (mut text, mut count) = (String::new(), 0);
    for (place, fit) in [(0.0, -0.05), (30.0, 0.0), (60.0, 0.1)] {
        let bolt = threaded(64, 5.0 + fit, [-6.0, 18.0], 0.0);
        for (name, triangles) in [("bolt", bolt), ("nut", threaded(48, 5.0, [0.0, 9.0], 8.5))] {
            let _ = writeln!(text, "o {name} {fit}");
            for [x, y, z] in triangles.as_flattened() {
                let _ = writeln!(text, "v {:.6} {y:.6} {z:.6}", x + place);
            }
            for _ in &triangles {
                let _ = writeln!(text, "f {} {} {}", count + 1, count + 2, count + 3);
                count += 3;
            }
        }
    }
    text
}

/// The solid between a thread and the radius `other`, which for a bolt is 0. Its facets follow the helix.
fn threaded(sides: i32, crest: f64, [low, high]: [f64; 2], other: f64) -> Vec<[[f64; 3]; 3]> {
    const PITCH: f64 = 1.5;
    const DEPTH: f64 = 0.812;
    // Where the crest, the flanks and the root begin, in pitches.
    const EDGES: [f64; 4] = [0.0, 0.125, 0.4375, 0.6875];
    let at = |side: i32, radius: f64, z: f64| {
        let angle = TAU * f64::from(side % sides) / f64::from(sides);
        [radius * angle.cos(), radius * angle.sin(), z]
    };
    let on_thread = |side: i32, row: i32| {
        let (turn, row) = (f64::from(side % sides) / f64::from(sides), row + 4 * (side / sides));
        let z = (PITCH * (f64::from(row.div_euclid(4)) + EDGES[row.rem_euclid(4) as usize] + turn))
            .clamp(low, high);
        let phase = (z / PITCH - turn).rem_euclid(1.0);
        let below_crest = (phase - EDGES[1]).min(1.0 - phase) / (EDGES[2] - EDGES[1]);
        at(side, crest - DEPTH * below_crest.clamp(0.0, 1.0), z)
    };
    let rows = 4 * ((low / PITCH) as i32 - 2)..=4 * ((high / PITCH) as i32 + 2);
    let section = |side| {
        Vec::from_iter(
            rows.clone().map(|row| on_thread(side, row)).chain([high, low].map(|z| at(side, other, z))),
        )
    };
    let strip = |side| {
        let (own, next) = (section(side), section(side + 1));
        let ends = (0..own.len()).map(|at| (at, (at + 1) % own.len()));
        Vec::from_iter(
            ends.flat_map(|(from, to)| [[own[from], next[from], next[to]], [own[from], next[to], own[to]]]),
        )
    };
    let triangles = (0..sides).flat_map(strip).filter(|[a, b, c]| a != b && b != c && c != a);
    triangles.map(|[a, b, c]| if other > crest { [a, c, b] } else { [a, b, c] }).collect()
}
