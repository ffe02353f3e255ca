//! Tests of the `styk` command, run as a user runs it.

#[cfg(unix)]
mod browser;
mod budget;
mod clash;
mod clash_movement;
#[cfg(unix)]
mod clash_page;
mod contacts;
mod deform;
mod distance;
#[cfg(target_os = "linux")]
mod endings;
mod errors;
mod explain;
mod field;
mod help;
mod info;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod path;
mod path_cells;
mod path_files;
#[cfg(unix)]
mod path_page;
mod path_splines;
mod query;
mod robot_files;
mod robot_sweep;
mod solids;
mod streaming;
mod sweeps;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The command, in the repository's top folder.
fn styk(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_styk"));
    command.args(arguments).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn answers(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input).unwrap());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn query(input: impl AsRef<[u8]>) -> Run {
    run(&mut styk(&["query", "-"]), input)
}

#[track_caller]
fn assert_distance(answer: &Value, expected: f64) {
    let distance = answer["distance"].as_f64();
    assert!(distance.is_some_and(|x| (x - expected).abs() < 1e-5), "expected {expected}: {answer}");
}
