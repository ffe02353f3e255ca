//! Output that cannot be written: a closed pipe, a full disk, and a signal part of the way through a file.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use crate::styk;

const CLASH: &str = "clash examples/arm/cell.json --clearance 1";
const PATH: &str = "path examples/arm/arm.urdf examples/arm/hit.csv --obstacles examples/arm/cell.json";
const FIELD: &str = "field crates/styk-cli/tests/fixtures/version-1.field";

/// Each with the status that it ends with.
const PRINTING: &[(&str, i32)] = &[
    (CLASH, 1),
    ("clash examples/arm/cell.json --clearance 1 --json", 1),
    ("clash examples/arm/cell.json --clearance 1 --csv", 1),
    (PATH, 1),
    (FIELD, 0),
    ("distance point sphere:1", 0),
    ("info examples/knot.stl", 0),
    ("query examples/queries.jsonl", 0),
    ("explain examples/explain.json", 0),
    ("tune examples/knot.stl examples/knot.stl --samples 1 --volume obb --arity 8 --build median", 0),
    ("help clash", 0),
    ("--version", 0),
];

/// Each is followed by the name of its file.
const SAVING: &[(&str, &str)] = &[
    (CLASH, "--html="),
    (CLASH, "--json="),
    (CLASH, "--csv="),
    (PATH, "--html="),
    (FIELD, "--output="),
    (FIELD, "--png="),
    ("explain examples/explain.json", "--output="),
];

fn print_to(line: &str, output: impl Into<Stdio>) -> (Option<i32>, String) {
    let Output { status, stderr, .. } =
        styk(&Vec::from_iter(line.split(' '))).stdout(output).output().unwrap();
    (status.code(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_closed_pipe_changes_no_status_and_prints_no_error() {
    for &(line, expected) in PRINTING {
        let (status, message) = print_to(line, std::io::pipe().unwrap().1);
        assert!(status == Some(expected) && !message.contains("error"), "{line}: {status:?} {message}");
    }
}

#[test]
fn printing_to_a_full_disk_is_an_error() {
    for (line, _) in PRINTING {
        let (status, message) = print_to(line, File::options().write(true).open("/dev/full").unwrap());
        assert!(status == Some(2) && message.contains("cannot write the output"), "{line}: {message}");
    }
}

/// Runs with files limited to 512 bytes. The write past that is killed by a signal or, if that is ignored, fails.
fn save_in_vain(prelude: &str, check: impl Fn(&Output) -> bool) {
    for (line, option) in SAVING {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("output");
        fs::write(&file, "old").unwrap();
        let (styk, mut shell) = (styk(&[]), Command::new("sh"));
        shell
            .arg("-c")
            .arg(format!("{prelude}; ulimit -c 0; ulimit -f 1; exec \"$0\" {line} {option}\"$1\""));
        shell.arg(styk.get_program()).arg(&file).current_dir(styk.get_current_dir().unwrap());
        let output = shell.output().unwrap();
        assert!(check(&output), "{line} {option}: {output:?}");
        assert_eq!(fs::read_to_string(&file).unwrap(), "old");
        // Only a process that is killed cannot remove its temporary file.
        let files = fs::read_dir(folder.path()).unwrap().count();
        assert!(files == 1 || output.status.signal().is_some(), "{line} {option}");
    }
}

#[test]
fn a_write_that_fails_leaves_only_the_old_file() {
    let says_why =
        |output: &Output| String::from_utf8_lossy(&output.stderr).contains("cannot write the file");
    save_in_vain("trap '' XFSZ", |output| output.status.code() == Some(2) && says_why(output));
}

#[test]
fn a_write_that_is_killed_leaves_the_old_file_whole() {
    save_in_vain(":", |output| output.status.signal().is_some());
}

#[test]
fn a_picture_does_not_replace_its_query() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, r#"{"a":{"type":"circle","radius":1},"b":{"type":"circle","radius":2}}"#).unwrap();
    let path = file.path().to_str().unwrap();
    let output = styk(&["explain", path, "-o", path]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("would overwrite the input"), "{output:?}");
}
