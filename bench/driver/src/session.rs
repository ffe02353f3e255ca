//! One run: the built contenders, and what a workload can ask of them.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use protocol::Arrays;

use crate::contender::{self, Process, library, variant};
use crate::judge::{Referee, Verdict, judge};
use crate::race::{Entry, race};
use crate::workloads::Workload;
use crate::{Options, report};

pub struct Session<'a> {
    pub options: &'a Options,
    programs: BTreeMap<&'static str, PathBuf>,
    /// Holds the peers' latest replies, by job.
    memory: PathBuf,
    job_file: PathBuf,
}

/// One job that every contender of a workload is timed on.
pub struct Part<'a> {
    pub name: String,
    pub task: &'static str,
    pub job: Arrays,
    pub queries: usize,
    /// Two answers agree if they are at most this far apart.
    pub tolerance: f64,
    pub referee: Option<Referee<'a>>,
}

pub struct Outcome {
    pub name: String,
    pub queries: usize,
    pub triangles: usize,
    pub styk: Entry,
    /// Fastest first.
    pub peers: Vec<(Entry, Verdict)>,
}

impl<'a> Session<'a> {
    pub fn build(options: &'a Options, workloads: &[&Workload]) -> Result<Self> {
        let cache = PathBuf::from(std::env::var_os("STYK_BENCH_CACHE").context("start this with bench/run")?);
        let mut programs = BTreeMap::new();
        let running =
            workloads.iter().flat_map(|workload| workload.contenders()).filter(|name| options.runs(name));
        for name in
            running.chain(workloads.iter().flat_map(|workload| workload.needs).copied()).chain(["styk"])
        {
            if !programs.contains_key(library(name)) {
                programs.insert(library(name), contender::build(library(name))?);
            }
        }
        let memory = cache.join("replies");
        for folder in options.perf.iter().chain([&memory]) {
            fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        Ok(Self { options, programs, memory, job_file: cache.join(format!("job-{}", std::process::id())) })
    }

    /// Reads a mesh file through styk's side, which keeps the driver from being rebuilt when styk changes.
    pub fn read_mesh(&self, path: &Path) -> Result<Arrays> {
        self.read_with("read-mesh", path)
    }

    /// The same for any of its tasks that read a file.
    pub fn read_with(&self, task: &str, path: &Path) -> Result<Arrays> {
        let mut command = Command::new(&self.programs["styk"]);
        command.arg(task).arg(path);
        Process::start("styk", command)?
            .reply()
            .ok()
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// styk's answers to a job, untimed.
    pub fn ask_styk(&self, task: &str, job: &Arrays, queries: usize) -> Result<Vec<f64>> {
        fs::write(&self.job_file, job.to_bytes())?;
        Ok(Entry::new("styk", self.start("styk", task, None)?.pass(queries)?)?.answers().to_vec())
    }

    /// One timed query, for a peer that is too slow to take turns.
    pub fn ask_once(&self, name: &'static str, task: &str, job: &Arrays) -> Result<Entry> {
        anyhow::ensure!(self.programs.contains_key(library(name)), "{task} needs {name} to run");
        fs::write(&self.job_file, job.to_bytes())?;
        Entry::new(name, self.start(name, task, None)?.pass(1)?)
    }

    /// Times the workload's contenders on one part, judges their answers and prints the result.
    pub fn run(&self, workload: &Workload, part: &Part) -> Result<Outcome> {
        let mut peers = self.entries(workload, part).with_context(|| part.name.clone())?;
        let styk = peers.remove(0);
        peers.sort_by(|a, b| a.seconds_per_query.total_cmp(&b.seconds_per_query));
        let verdicts: Vec<_> =
            peers.iter().map(|peer| judge(&styk, peer, &peers, part.tolerance, part.referee)).collect();
        let outcome = Outcome {
            name: part.name.clone(),
            queries: part.queries,
            triangles: part.job.rows::<3>("triangles").map_or(0, <[_]>::len),
            styk,
            peers: peers.into_iter().zip(verdicts).collect(),
        };
        report::print_part(part.task, &outcome);
        Ok(outcome)
    }

    /// styk's entry, and then the peers'.
    fn entries(&self, workload: &Workload, part: &Part) -> Result<Vec<Entry>> {
        let job = part.job.to_bytes();
        fs::write(&self.job_file, &job)?;
        let mut hasher = DefaultHasher::new();
        (part.task, job).hash(&mut hasher);
        let remembered = |name: &str| self.memory.join(format!("{:016x}-{name}", hasher.finish()));

        let (present, absent): (Vec<_>, Vec<_>) =
            workload.contenders().partition(|name| self.options.runs(name));
        let profile =
            self.options.perf.as_ref().map(|folder| folder.join(part.name.replace('/', "-") + ".data"));
        let start = |name| {
            Ok((name, self.start(name, part.task, profile.as_deref().filter(|_| name == workload.styk))?))
        };
        let runners = present.into_iter().map(start).collect::<Result<_>>()?;
        let mut entries = race(runners, part.queries, self.options.passes)?;
        for entry in
            entries.iter().filter(|entry| library(entry.name) != "styk" && entry.name != workload.styk)
        {
            report::write_by_rename(&remembered(entry.name), &entry.reply.to_bytes())?;
        }
        for name in absent.into_iter().filter(|_| self.options.styk_only) {
            if let Ok(reply) = fs::read(remembered(name)) {
                entries.push(Entry {
                    recalled: true,
                    ..Entry::new(name, Arrays::read(&mut reply.as_slice())?)?
                });
            }
        }
        Ok(entries)
    }

    fn start(&self, name: &str, task: &str, profile: Option<&Path>) -> Result<Process> {
        let program = &self.programs[library(name)];
        let mut command = Command::new(if profile.is_some() { Path::new("perf") } else { program });
        if let Some(file) = profile {
            command.args(["record", "--quiet", "--output"]).arg(file).arg("--").arg(program);
        }
        command.arg(task).arg(&self.job_file).args(variant(name));
        Process::start(name, command)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.job_file);
    }
}
