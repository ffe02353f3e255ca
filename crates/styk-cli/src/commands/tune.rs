//! `styk tune`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use styk::tune::{MotionKind, QueryKind, Trial, Tuner, UnitCosts};
use styk::{Arity, Build, Layout, Volume};

use crate::error::{Error, Result};

const HELP: &str = "\
Each row is one layout, and the counts and times are for one step: a query and any updates before it.
The prediction is Nu·Cu + Nv·Cv + Np·Cp: volumes updated, volume pairs tested and triangle pairs tested,
each times its unit cost. The pick is the least prediction. See docs/hierarchies.md.

Examples:
  styk tune examples/gear.obj examples/knot.stl
  styk tune examples/gear.obj examples/knot.stl --motion deforming --query pairs --volume aabb,obb --json";

/// Compare the kinds of tree on two meshes, and pick the fastest
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A mesh file
    a: PathBuf,
    /// The other mesh file, which may be the same
    b: PathBuf,

    /// How the meshes move
    #[arg(long, default_value = "rigid", value_parser = one_of(MotionKind::ALL, MotionKind::name))]
    motion: MotionKind,
    /// The query to be fast at
    #[arg(long, default_value = "intersect", value_parser = one_of(QueryKind::ALL, QueryKind::name))]
    query: QueryKind,
    /// How many poses to try
    #[arg(long, value_name = "N", default_value_t = 64)]
    samples: usize,
    /// Try only these volumes
    #[arg(long, value_delimiter = ',', value_parser = one_of(Volume::ALL, Volume::name))]
    volume: Vec<Volume>,
    /// Try only these arities
    #[arg(long, value_delimiter = ',', value_parser = one_of(Arity::ALL, Arity::name))]
    arity: Vec<Arity>,
    /// Try only these builds
    #[arg(long, value_delimiter = ',', value_parser = one_of(Build::ALL, Build::name))]
    build: Vec<Build>,
    /// Measure the unit costs on this machine first, which takes a few seconds
    #[arg(long)]
    measure_costs: bool,
    /// Print one line of JSON: `pick`, `fastest` and `trials`
    #[arg(long)]
    json: bool,
}

fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&choice| name(choice)))
        .try_map(move |text| all.iter().copied().find(|&choice| name(choice) == text).ok_or("no such choice"))
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let (a, b) = (styk_io::load_mesh(&self.a)?, styk_io::load_mesh(&self.b)?);
        let costs = if self.measure_costs { UnitCosts::measure() } else { UnitCosts::default() };
        let tuner = Tuner::new(&a, &b).motion(self.motion).query(self.query).samples(self.samples);
        let tuner = tuner.layouts(Layout::all().filter(|layout| self.wants(layout))).costs(costs.clone());
        let trials = tuner.timed(true).run().map_err(Error::new)?;
        let fastest = trials
            .iter()
            .fold(&trials[0], |best, next| if measured(next) < measured(best) { next } else { best });
        let report = if self.json {
            let row = |trial| self.row(trial, &costs);
            let rows = Vec::from_iter(trials.iter().map(row));
            format!("{}\n", json!({"pick": rows[0], "fastest": row(fastest), "trials": rows}))
        } else {
            table(&trials, fastest)
        };
        io::stdout().write_all(report.as_bytes()).map_err(Error::writing)?;
        Ok(ExitCode::SUCCESS)
    }

    fn wants(&self, layout: &Layout) -> bool {
        (self.volume.is_empty() || self.volume.contains(&layout.volume))
            && (self.arity.is_empty() || self.arity.contains(&layout.arity))
            && (self.build.is_empty() || self.build.contains(&layout.build))
    }

    fn row(&self, trial: &Trial, costs: &UnitCosts) -> Value {
        let layout = trial.layout;
        json!({
            "volume": layout.volume.name(),
            "arity": layout.arity.children(),
            "build": layout.build.name(),
            "volume_updates": trial.volume_updates,
            "volume_tests": trial.volume_tests,
            "primitive_tests": trial.primitive_tests,
            "unit_seconds": {
                "volume_update": costs.volume_update(layout),
                "volume_test": costs.volume_test(layout, self.query),
                "primitive_test": costs.primitive_test(self.query),
            },
            "predicted_seconds": trial.predicted_seconds,
            "measured_seconds": trial.measured_seconds,
            "memory_bytes": trial.memory_bytes,
        })
    }
}

fn measured(trial: &Trial) -> f64 {
    trial.measured_seconds.unwrap_or(f64::INFINITY)
}

fn table(trials: &[Trial], fastest: &Trial) -> String {
    let header =
        "volume  arity  build                Nu        Nv        Np  predicted µs  measured µs       KiB\n";
    let row = |trial: &Trial| {
        let Layout { volume, arity, build, .. } = trial.layout;
        format!(
            "{:<6}  {:>5}  {:<13} {:>9.0} {:>9.0} {:>9.0} {:>13.2} {:>12.2} {:>9}\n",
            volume.name(),
            arity.name(),
            build.name(),
            trial.volume_updates,
            trial.volume_tests,
            trial.primitive_tests,
            trial.predicted_seconds * 1e6,
            measured(trial) * 1e6,
            trial.memory_bytes.div_ceil(1024),
        )
    };
    let (pick, rows) = (&trials[0], String::from_iter(trials.iter().map(row)));
    let verdict = match 100.0 * (measured(pick) / measured(fastest) - 1.0) {
        excess if excess > 0.0 => format!("measured {excess:.0} % slower than {}", fastest.layout),
        _ => "also the fastest measured".into(),
    };
    format!("{header}{rows}\npick: {}, {verdict}\n", pick.layout)
}
