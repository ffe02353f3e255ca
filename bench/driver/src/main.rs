//! Times styk beside its peers on the same inputs, compares the answers and prints the ratios.

mod contender;
mod fits;
mod judge;
mod mesh;
mod poses;
mod race;
mod referee;
mod report;
mod session;
mod solid;
mod workloads;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use session::Session;
use workloads::{WORKLOADS, Workload};

/// Their licences allow only non-commercial use, so they run only if `--peers` names them.
const OPTIONAL: &[&str] = &["meshlib", "trueform"];

/// Times styk beside its peers on the same inputs, compares the answers and prints the ratios.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run", after_help = format!("Workloads: {}", workloads::names()))]
struct Options {
    /// Workloads or their parts, such as `convex`, `convex/box-box` or `convex/box-box/depth` [default: all]
    #[arg(value_name = "WORKLOAD")]
    names: Vec<String>,
    /// Write a row for each workload and part, against the fastest correct peer
    #[arg(long, value_name = "FILE", conflicts_with = "styk_only")]
    json: Option<PathBuf>,
    /// The folder that holds meshes/stanford-bunny.obj [default: a generated stand-in]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Use this mesh in place of the bunny
    #[arg(long, value_name = "FILE")]
    mesh: Option<PathBuf>,
    /// Build and run only these peers [default: all but meshlib and trueform, which are for non-commercial use]
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "styk_only")]
    peers: Option<Vec<String>>,
    /// Run styk alone, and take the peers' times and answers from their last run on the same inputs
    #[arg(long)]
    styk_only: bool,
    /// The least number of passes that each contender gets; its fastest counts
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    /// Install and build, but time nothing
    #[arg(long)]
    build_only: bool,
    /// Run styk under `perf record`, with a file for each part in this folder
    #[arg(long, value_name = "DIR")]
    perf: Option<PathBuf>,
}

impl Options {
    /// Whether the command line names this workload or part, or something above or below it.
    fn wants(&self, name: &str) -> bool {
        let within = |inner: &str, outer: &str| format!("{inner}/").starts_with(&format!("{outer}/"));
        self.names.is_empty() || self.names.iter().any(|wanted| within(name, wanted) || within(wanted, name))
    }

    fn runs(&self, contender: &str) -> bool {
        let library = contender::library(contender);
        let listed = self
            .peers
            .as_ref()
            .map_or(!OPTIONAL.contains(&library), |peers| peers.iter().any(|peer| peer == library));
        library == "styk" || contender.contains(":styk") || (listed && !self.styk_only)
    }

    fn check_names(&self) -> Result<()> {
        for name in &self.names {
            let known = WORKLOADS.iter().any(|workload| name.split('/').next() == Some(workload.name));
            ensure!(known, "no workload is named {name}; there are {}", workloads::names());
        }
        for peer in self.peers.iter().flatten() {
            let mut contenders = WORKLOADS.iter().flat_map(Workload::contenders);
            ensure!(contenders.any(|known| contender::library(known) == peer), "no peer is named {peer}");
        }
        Ok(())
    }
}

fn run(options: &Options) -> Result<()> {
    options.check_names()?;
    let chosen: Vec<_> = WORKLOADS.iter().filter(|workload| options.wants(workload.name)).collect();
    let session = Session::build(options, &chosen)?;
    if options.build_only {
        return Ok(());
    }
    let mut rows = Vec::new();
    for workload in chosen {
        let outcomes = (workload.run)(&session, workload)?;
        ensure!(!outcomes.is_empty(), "{} has no part of that name", workload.name);
        let is_whole = options.names.is_empty() || options.names.iter().any(|name| name == workload.name);
        rows.extend(report::summarise(workload, &outcomes, is_whole));
    }
    rows.extend(options.names.is_empty().then(|| report::overall(&rows)));
    report::print_summary(&rows);
    options.json.as_ref().map_or(Ok(()), |path| report::write_json(path, &rows))
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
