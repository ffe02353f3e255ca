//! `styk clash --move`.

use serde_json::{Value, json};

use crate::{Run, run, styk};

/// An arm on a pin, which reaches from x = 5 to 25 and is 2 thick, and a post of radius 2 at y = 20.
fn lever(options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let parts = json!([
        {"name": "pin", "type": "cylinder", "radius": 3, "half_height": 10, "position": [100, 0, 0]},
        {"name": "arm", "type": "box", "half_extents": [10, 1, 2], "position": [115, 0, 0]},
        {"name": "post", "type": "cylinder", "radius": 2, "half_height": 10, "position": [100, 20, 0]},
        {"name": "egg", "type": "ellipsoid", "radii": [2, 1, 1], "position": [0, 0, 50]},
        {"name": "wall", "type": "box", "half_extents": [1, 5, 5], "position": [3.0001, 0, 50]},
    ]);
    std::fs::write(folder.path().join("lever.json"), json!({"unit": "mm", "parts": parts}).to_string())
        .unwrap();
    run(styk(&["clash", "lever.json"]).args(options.split(' ')).current_dir(folder.path()), "")
}

#[track_caller]
fn motion(run: &Run, status: i32) -> Value {
    assert_eq!(run.status, Some(status), "{}{}", run.stdout, run.stderr);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["motion"].take()
}

#[test]
fn it_gives_the_first_clash_either_way_round() {
    let stop = 90.0 - 0.15_f64.asin().to_degrees();
    for (options, expected) in [
        ("--turn 120 --axis pin", stop),
        ("--turn -360 --axis z --through 100,0,7", stop - 2.0 * (stop - 90.0) - 360.0),
        ("--turn -120 --axis 0,0,-2 --through 100,0,0", -stop),
        ("--slide -1cm --axis x", -2.0),
    ] {
        let found = motion(&lever(&format!("--json --move arm {options}")), 1);
        assert_eq!(found["verdict"], "clash");
        assert!(
            ["free_until", "at"].iter().all(|&key| (found[key].as_f64().unwrap() - expected).abs() < 1e-3),
            "{found}"
        );
    }
    let table = lever("--move arm --turn 120 --axis pin").stdout;
    assert!(table.contains("a turn of arm by 120° about (0, 0, 1) through (100, 0, 0)"), "{table}");
    assert!(table.contains("free up to 81.373") && table.contains("arm and post clash at 81.373"), "{table}");
}

#[test]
fn only_a_proven_motion_is_clear() {
    assert_eq!(motion(&lever("--json --move arm --turn 81.37 --axis pin"), 0)["verdict"], "free");
    assert_eq!(motion(&lever("--json --move arm --move post --turn 360 --axis pin"), 0)["verdict"], "free");
    assert_eq!(
        motion(&lever("--json --move arm --turn 360 --axis pin --ignore arm post"), 0)["verdict"],
        "free"
    );
    assert_eq!(
        motion(&lever("--json --move egg --turn 90 --axis z --through 0,0,0"), 1)["verdict"],
        "undecided"
    );
    let all = lever("--move * --slide 1 --axis x");
    assert!(all.status == Some(1) && all.stdout.contains("nothing was checked"), "{}", all.stdout);
}

#[test]
fn a_shaft_of_the_gearbox_turns_in_its_bearings() {
    let options = "clash examples/gearbox.obj --unit mm --json --turn 360 --move output?shaft --axis";
    let found = motion(&run(styk(&Vec::from_iter(options.split(' '))).arg("output shaft"), ""), 0);
    assert_eq!(found["verdict"], "free");
}

#[test]
fn a_motion_that_is_not_fully_given_is_refused() {
    for (options, cause) in [
        ("--move arm --axis z", "--slide"),
        ("--turn 10 --axis z", "--move"),
        ("--move arm --turn 10 --slide 1 --axis z", "cannot be used with"),
        ("--move arm --turn 10 --axis z", "--turn needs --through"),
        ("--move arm --turn 400 --axis pin", "at most one revolution"),
        ("--move arm --turn nan --axis pin", "must be finite"),
        ("--move arm --slide 1 --axis 0,0,0", "--axis needs a direction"),
        ("--move arm --slide 1 --axis arm", "`arm` is not round"),
        ("--move arm --slide 1 --axis pni", "`pni` is no part's name"),
        ("--move amr --slide 1 --axis x", "--move: no part is named `amr`"),
        ("--move arm --slide 1 --axis x --clearance 1", "--move takes no clearance"),
    ] {
        let run = lever(options);
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{options}: {}", run.stderr);
    }
}
