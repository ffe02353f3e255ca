//! The clashes in IFC models, from the files on.

use std::path::Path;

use anyhow::Result;
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

/// In metres.
const TOUCH: f64 = 0.002;

const DUPLEX: &str = "Ifc2x3_Duplex_Architecture.ifc";

/// A part's name, its files, and those that they are checked against.
const CHECKS: &[(&str, &[&str], &[&str])] = &[
    ("duplex", &[DUPLEX], &[]),
    ("duplex-electrical", &[DUPLEX], &["Ifc2s3_Duplex_Electrical.ifc"]),
    ("steel", &["ROOT-staal.ifczip"], &["ROOT-kalkzandsteen.ifczip", "ROOT-breedplaatvloeren.ifczip"]),
];

const EXAMPLE: &[(&str, &[&str], &[&str])] = &[("plant-room", &["plant-room.ifc"], &[])];

pub const CLASH_IFC: Workload = Workload::new("clash-ifc", &["ifcclash"], run).floor_and_goal(20.0, 50.0);

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let (folder, checks) =
        session.options.data.as_ref().map_or((examples, EXAMPLE), |data| (data.join("ifc"), CHECKS));
    let lines = |names: &[&str]| {
        let paths = names.iter().map(|name| folder.join(name)).map(|path| format!("{}\n", path.display()));
        String::from_iter(paths).into_bytes().into_iter().map(f64::from)
    };
    let check = |(name, files, against)| {
        let job = Arrays::default()
            .with("files", lines(files))
            .with("against", lines(against))
            .with("touch", [TOUCH]);

        session
            .run(workload, &Part { name, task: "clash-ifc", job, queries: 1, tolerance: 0.0, referee: None })
    };
    let named =
        checks.iter().map(|&(name, files, against)| (format!("{}/{name}", workload.name), files, against));
    named.filter(|(name, ..)| session.options.wants(name)).map(check).collect()
}
