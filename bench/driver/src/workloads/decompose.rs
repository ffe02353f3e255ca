//! Convex decomposition: styk gets the error that CoACD's pieces have, and may use half as many pieces again.

use std::path::Path;

use anyhow::{Context, Result};

use super::Workload;
use crate::judge::judge;
use crate::race::Entry;
use crate::report;
use crate::session::{Outcome, Session};

pub const DECOMPOSE: Workload = Workload::new("decompose", &["coacd"], run).floor_and_goal(5.0, 20.0);

const MORE_PIECES: f64 = 1.5;

/// From the folder of `--data`.
const FILES: [(&str, &str); 4] = [
    ("forearm", "robots/example-robot-data/robots/ur_description/meshes/ur5/collision/forearm.stl"),
    ("spot", "meshes/spot.obj"),
    ("fandisk", "meshes/fandisk.obj"),
    ("cow", "meshes/cow.obj"),
];

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    // styk's tolerance comes from the peer.
    if !session.options.runs("coacd") {
        return Ok(Vec::new());
    }
    let gear = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/gear.obj");
    let given =
        session.options.data.iter().flat_map(|data| FILES.map(|(name, file)| (name, data.join(file))));
    let all = given.chain([("gear", gear)]).map(|(name, path)| (format!("{}/{name}", workload.name), path));
    all.filter(|(name, _)| session.options.wants(name))
        .map(|(name, path)| compare(session, name, &path))
        .collect()
}

fn compare(session: &Session, name: String, path: &Path) -> Result<Outcome> {
    let mesh = session.read_mesh(path)?;
    let theirs = session.ask_once("coacd", "decompose", &mesh)?;
    let &[pieces, error] = theirs.answers() else { anyhow::bail!("coacd must give a count and an error") };
    let job = mesh.with("tolerance", [error]);
    let passes = (0..session.options.passes.max(1)).map(|_| session.ask_once("styk", "decompose", &job));
    let passes = passes.collect::<Result<Vec<_>>>()?.into_iter();
    let styk =
        passes.min_by(|a, b| a.seconds_per_query.total_cmp(&b.seconds_per_query)).context("no pass")?;
    let own = styk.answers()[0];
    println!("{name}: to an error of {error:.3e}, styk takes {own} pieces and CoACD {pieces}");
    // The two agree if styk keeps to its allowance of pieces.
    let seconds = theirs.reply.number("seconds");
    let reply =
        protocol::Arrays::default().with("seconds", seconds).with("answers", [own.min(MORE_PIECES * pieces)]);
    let peer = Entry::new("coacd", reply)?;
    let mut verdict = judge(&styk, &peer, &[], 0.0, None);
    verdict.styk_wrong.extend((verdict.disagreements > 0).then_some(0));
    let outcome = Outcome { name, queries: 1, triangles: 0, styk, peers: vec![(peer, verdict)] };
    report::print_part("decompose", &outcome);
    Ok(outcome)
}
