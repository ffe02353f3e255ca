//! The clashes among parts that fit closely, from the file on.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use protocol::Arrays;

use super::Workload;
use crate::fits::threaded;
use crate::session::{Outcome, Part, Session};

pub const CLASH_FITS: Workload = Workload::new("clash-fits", &["trimesh"], run).floor_and_goal(2.0, 5.0);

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
