//! `styk clash`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Run, query, run, styk};

const GEARBOX: [&str; 7] =
    ["clash", "examples/gearbox.obj", "--unit", "mm", "--clearance", "0.2", "--allow-touch"];

fn gearbox(more: &[&str]) -> Run {
    run(&mut styk(&[&GEARBOX, more].concat()), "")
}

fn clash_in(folder: &Path, arguments: &[&str]) -> Run {
    run(styk(&[&["clash"], arguments].concat()).current_dir(folder), "")
}

/// Each finding that is not a touch, as `kind a+b`.
#[track_caller]
fn faults(run: &Run) -> Vec<String> {
    let name = |value: &Value| value.as_str().unwrap().to_owned();
    let line =
        |it: &Value| format!("{} {}+{}", name(&it["kind"]), name(&it["parts"][0]), name(&it["parts"][1]));
    report(run)["findings"].as_array().unwrap().iter().filter(|it| it["kind"] != "touch").map(line).collect()
}

#[track_caller]
fn report(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}{}", run.stdout, run.stderr))
}

#[track_caller]
fn assert_refused(run: &Run, cause: &str) {
    assert!(run.status == Some(2) && run.stderr.contains(cause), "{:?}: {}", run.status, run.stderr);
}

/// The first `faces` of a cube that starts at `x`, as OBJ.
fn cube(x: f64, side: f64, faces: usize) -> String {
    let corner = |n: u8| {
        format!(
            "v {} {} {}\n",
            x + side * f64::from(n & 1),
            side * f64::from(n >> 1 & 1),
            side * f64::from(n >> 2)
        )
    };
    let all = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"];
    (0..8).map(corner).chain(all[..faces].iter().map(|face| format!("f {face}\n"))).collect()
}

fn balls(names: [&str; 2], between: f64) -> Value {
    let ball = |name, x| json!({"name": name, "type": "sphere", "radius": 1, "position": [x, 0, 0]});
    json!({"clearance": 0.5, "allow_touch": true, "unit": "mm", "parts": [ball(names[0], 0.0), ball(names[1], between)]})
}

#[test]
fn the_example_has_its_four_faults_and_prints_what_the_readme_shows() {
    let expected = [
        "contained dowel+base",
        "clash input back bearing+input sleeve",
        "clash middle pinion+output wheel",
        "near tie rod 3+output wheel",
    ];
    let found = gearbox(&["--json"]);
    assert_eq!((faults(&found), found.status), (expected.map(String::from).to_vec(), Some(1)));
    assert_eq!(report(&found)["open_parts"], json!([]));
    assert_eq!(found.stdout, gearbox(&["--json", "--threads", "1"]).stdout);
    // A round part has many places of equal depth, so the locations are not compared.
    let table = gearbox(&[]).stdout;
    let is_shown =
        |line: &str| include_str!("../../../../README.md").contains(line.split("  (").next().unwrap());
    assert!(table.contains("4 faults") && table.lines().all(is_shown), "{table}");
}

#[test]
fn patterns_choose_the_pairs() {
    assert_eq!(
        faults(&gearbox(&["--json", "--only", "*wheel", "tie rod ?"])),
        ["near tie rod 3+output wheel"]
    );
    let rest =
        gearbox(&["--ignore", "*", "output*", "--ignore", "*sleeve", "*", "--ignore", "base", "dowel"]);
    assert!(rest.status == Some(0) && rest.stdout.contains("clear:"), "{}", rest.stdout);
    assert_refused(&gearbox(&["--only", "weel", "*"]), "no part is named `weel`");
    for (filter, leaves_none) in [
        (["--only", "base", "base"], true),
        (["--ignore", "*", "*"], true),
        (["--only", "tie*", "tie*"], false),
    ] {
        let Run { status, stdout, .. } = gearbox(&filter);
        let signs = [stdout.contains("nothing was checked"), !stdout.contains("clear:"), status == Some(1)];
        assert_eq!(signs, [leaves_none; 3], "{filter:?}");
    }
}

#[test]
fn a_report_of_version_1_is_a_baseline() {
    let run = gearbox(&["--baseline", "crates/styk-cli/tests/fixtures/clash-report-1.json"]);
    assert!(run.status == Some(0) && run.stdout.contains("no new fault: 1 contained"), "{}", run.stdout);
}

#[test]
fn only_what_is_new_or_worse_fails_against_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let check = |names, between, option| {
        fs::write(folder.path().join("scene.json"), balls(names, between).to_string()).unwrap();
        clash_in(folder.path(), &["scene.json", option])
    };
    for (before, after, status) in
        [(1.8, 1.8, 0), (1.8, 1.7, 1), (1.8, 2.1, 0), (2.2, 2.1, 1), (2.0, 2.1, 1), (3.0, 2.1, 1)]
    {
        check(["caf\u{E9}", "b"], before, "--json=old.json");
        assert_eq!(
            check(["b", "cafe\u{301}"], after, "--baseline=old.json").status,
            Some(status),
            "{before} {after}"
        );
    }
    fs::write(folder.path().join("old.json"), r#"{"format":"styk-clash-report","version":3}"#).unwrap();
    assert_refused(&check(["a", "b"], 2.0, "--baseline=old.json"), "only up to version 2");
    assert_refused(&check(["a", "b"], 2.0, "--baseline=scene.json"), "not a report");
    assert_refused(&check(["a", "b"], 2.0, "--json=scene.json"), "would overwrite");
    assert_refused(&check(["a", "b"], 2.0, "--html=part.STL"), "the name of a mesh");
}

#[test]
fn only_a_new_report_replaces_the_baseline_and_no_output_another() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    fs::write(folder.path().join("s.json"), balls(["a", "b"], 1.5).to_string()).unwrap();
    let check = |a, b| clash_in(folder.path(), &["s.json", a, b]);
    assert_refused(&check("--json=old.json", "--csv=sub/../old.json"), "would overwrite");
    assert_eq!(check("--json=old.json", "--all").status, Some(1));
    assert_refused(&check("--baseline=old.json", "--csv=old.json"), "would overwrite");
    assert_refused(&check("--baseline=old.json", "--html=old.json"), "would overwrite");
    assert_refused(&check("--html", "old.json"), "a file of another kind");
    assert_eq!(check("--baseline=old.json", "--json=old.json").status, Some(0));
}

#[cfg(unix)]
#[test]
fn a_report_to_the_standard_output_leaves_a_log_whole() {
    use std::io::Write;

    let mut log = tempfile::NamedTempFile::new().unwrap();
    writeln!(log, "before").unwrap();
    let mut command = styk(&[&GEARBOX[..], &["--csv=/dev/stdout"]].concat());
    command.stdout(log.as_file().try_clone().unwrap()).status().unwrap();
    writeln!(log, "after").unwrap();
    let text = fs::read_to_string(log.path()).unwrap();
    assert!(
        text.starts_with("before\nkind,") && text.contains("4 faults") && text.ends_with("after\n"),
        "{text}"
    );
}

#[test]
fn a_file_in_both_sets_is_checked_against_all_others() {
    let folder = tempfile::tempdir().unwrap();
    for (name, x) in [("a.obj", 0.0), ("b.obj", 3.0), ("c.obj", 20.0), ("d.obj", 23.0)] {
        fs::write(folder.path().join(name), cube(x, 4.0, 6)).unwrap();
    }
    for against in [&["."][..], &["b.obj", "c.obj", "d.obj"]] {
        let run = clash_in(folder.path(), &[&["a.obj", "b.obj", "--json", "--against"], against].concat());
        assert_eq!(faults(&run), ["clash a+b"]);
    }
    assert_refused(&clash_in(folder.path(), &["a.obj", "--against", "./a.obj"]), "two parts or more");
}

#[cfg(unix)]
#[test]
fn links_to_folders_are_followed_once() {
    let folder = tempfile::tempdir().unwrap();
    for (name, x) in [("parts/own", 0.0), ("library", 3.0)] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name).join("a.obj"), cube(x, 4.0, 6)).unwrap();
    }
    for (target, link) in [("../library", "parts/vendor"), (".", "parts/loop"), ("own", "parts/alias")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(faults(&clash_in(folder.path(), &["parts", "--json"])), ["clash own/a+vendor/a"]);
}

#[test]
fn folders_name_parts_after_files_and_sets_are_checked_across() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("all/więcej")).unwrap();
    let files =
        [("a.obj", cube(0.0, 4.0, 6)), ("b.OBJ", cube(3.0, 4.0, 6)), ("więcej/c.obj", cube(6.0, 4.0, 5))];
    for (name, text) in files.into_iter().chain(["a.step", "._a.obj"].map(|name| (name, "?".into()))) {
        fs::write(folder.path().join("all").join(name), text).unwrap();
    }
    let mut all = faults(&clash_in(folder.path(), &["all", "--json"]));
    all.sort();
    assert_eq!(all, ["clash a+b", "clash b+więcej/c"]);
    let table = clash_in(folder.path(), &["all"]).stdout;
    assert!(table.contains("a.step") && table.contains("estimates: więcej/c"), "{table}");
    assert_eq!(faults(&clash_in(folder.path(), &["all/a.obj", "--against", "all", "--json"])), ["clash a+b"]);
    assert_refused(&clash_in(folder.path(), &["all/a.obj"]), "two parts or more");
}

#[test]
fn files_are_brought_to_one_unit() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("inch.obj"), cube(0.0, 1.0, 6)).unwrap();
    fs::write(folder.path().join("metric.obj"), cube(25.7, 10.0, 6)).unwrap();
    fs::write(folder.path().join("scene.json"), balls(["a", "b"], 2.2).to_string()).unwrap();
    let check = |more: &[&str]| clash_in(folder.path(), &[&["inch.obj", "metric.obj"], more].concat());
    let run = check(&["--unit=mm", "--unit=inch.*=in", "--clearance=0.05cm", "--json"]);
    assert!(run.stderr.contains("1 file converted from in to mm"), "{}", run.stderr);
    assert!((report(&run)["findings"][0]["distance"].as_f64().unwrap() - 0.3).abs() < 1e-9);
    assert_refused(&check(&["scene.json"]), "inch.obj states no unit");
    assert_refused(&check(&["--clearance=1mm"]), "until --unit");
    assert_refused(&check(&["--clearance", "0,5"]), "decimal point");
    assert_refused(&check(&["--unit=other.obj=mm"]), "no file is named");
    assert_eq!(report(&clash_in(folder.path(), &["scene.json", "--unit=cm", "--json"]))["unit"], "cm");
}

#[test]
fn names_stay_text_and_windows_encodings_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["=1+1,\"x\"", "\u{1B}[2J\n<b>é"];
    let text = format!("\u{FEFF}{:#}", balls(names, 1.5)).replace('\n', "\r\n");
    fs::write(folder.path().join("s.JSON"), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)))
        .unwrap();
    let output = |option| clash_in(folder.path(), &["s.JSON", option]);
    assert_eq!(report(&output("--json"))["findings"][0]["parts"], json!(names));
    assert!(output("--csv").stdout.contains(r#"clash,"'=1+1,""x""",\u{1b}[2J\n<b>é,0."#));
    assert!(output("--all").stdout.contains(r"\u{1b}[2J\n<b>é"));
}

#[test]
fn the_query_takes_any_bodies_with_unique_names() {
    let line =
        |names| json!({"query": "clash", "clearance": 1, "parts": balls(names, 2.25)["parts"]}).to_string();
    crate::assert_distance(&query(line(["a", "b"])).answers()[0]["findings"][0], 0.25);
    let with = |key: &str, value: Value| {
        let mut line: Value = serde_json::from_str(&line(["a", "b"])).unwrap();
        line["parts"][1]["position"][0] = json!(2);
        line[key] = value;
        query(line.to_string()).answers().remove(0)
    };
    assert_eq!([false, true].map(|it| with("allow_touch", json!(it))["failures"].clone()), [1, 0]);
    let mesh = |file| json!({"name": file, "type": "mesh", "file": file});
    let mixed = with(
        "parts",
        json!(["examples/gear.obj", "crates/styk-io/tests/fixtures/meshopt-ext.glb"].map(mesh)),
    );
    assert!(mixed["error"].as_str().unwrap().contains("gear.obj states no unit"), "{mixed}");
    assert!(query(line(["a", "a"])).stdout.contains("parts[1]: an earlier part is named `a` too"));
}

#[test]
fn a_clash_far_from_the_origin_is_not_taken_for_rounding() {
    let folder = tempfile::tempdir().unwrap();
    for (name, x) in [("a.obj", 5_000_000.123), ("b.obj", 5_000_004.073)] {
        fs::write(folder.path().join(name), cube(x, 4.0, 6)).unwrap();
    }
    assert_eq!(faults(&clash_in(folder.path(), &[".", "--json"])), ["clash a+b"]);
    fs::write(folder.path().join("a.obj"), cube(5e6 - 0.5, 4.5, 6)).unwrap();
    let in_doubt = clash_in(folder.path(), &["."]);
    assert!(in_doubt.status == Some(1) && in_doubt.stdout.contains("may be rounded"), "{}", in_doubt.stdout);
}

#[test]
fn groups_that_close_each_other_are_one_solid() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("block.obj"), cube(0.0, 4.0, 6).replace("f ", "v 9 9 9\ng face\nf "))
        .unwrap();
    let ball = json!({"parts": [{"name": "ball", "type": "sphere", "radius": 1, "position": [2, 2, 2]}]});
    fs::write(folder.path().join("s.json"), ball.to_string()).unwrap();
    assert_eq!(
        faults(&clash_in(folder.path(), &["block.obj", "s.json", "--json"])),
        ["contained s/ball+block"]
    );
}

#[test]
fn a_given_unit_is_that_of_a_collada_files_own_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let file = r##"<COLLADA><asset><unit meter="0.001"/></asset><geometry id="g"><mesh>
        <source id="p"><float_array>0 0 0 1 0 0 0 1 0</float_array><technique_common><accessor/></technique_common></source>
        <vertices><input semantic="POSITION" source="#p"/></vertices>
        <triangles><input semantic="VERTEX"/><p>0 1 2</p></triangles></mesh></geometry>
        <visual_scene><node><instance_geometry url="#g"/></node>
        <node><translate>0 0 2</translate><instance_geometry url="#g"/></node></visual_scene></COLLADA>"##;
    fs::write(folder.path().join("a.dae"), file).unwrap();
    for (unit, note) in [("mm", ""), ("in", "note: 1 file read as in, not the stated mm\n")] {
        let run = clash_in(folder.path(), &["a.dae", "--clearance=3", "--json", "--unit", unit]);
        crate::assert_distance(&report(&run)["findings"][0], 2.0);
        assert_eq!(run.stderr, note);
    }
    let scene = |mut mesh: Value| {
        (mesh["type"], mesh["file"]) = (json!("mesh"), json!("a.dae"));
        let ball = json!({"name": "ball", "type": "sphere", "radius": 0.2, "position": [0.2, 0.2, 2]});
        let parts = json!([{"name": "nest", "type": "compound", "parts": [mesh]}, ball]);
        fs::write(folder.path().join("s.json"), json!({"unit": "mm", "parts": parts}).to_string()).unwrap();
        clash_in(folder.path(), &["s.json", "--json"])
    };
    assert_refused(
        &scene(json!({})),
        "is read in m, but the scene is in mm. Give it, as a mesh, the scale 1000 to",
    );
    assert_eq!(faults(&scene(json!({"scale": 1000}))), ["clash nest+ball"]);
}

#[test]
fn a_model_in_a_folder_that_cannot_be_read_is_not_left_out() {
    let folder = tempfile::tempdir().unwrap();
    for (name, x) in [("a.obj", 0.0), ("b.obj", 2.0), ("c.IGES", 0.0)] {
        fs::write(folder.path().join(name), cube(x, 1.0, 6)).unwrap();
    }
    assert_refused(&clash_in(folder.path(), &["."]), "c.IGES: IGES is not supported");
}

#[test]
fn a_report_file_may_follow_its_option_but_a_scene_stays_an_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.json"), balls(["a", "b"], 1.5).to_string()).unwrap();
    fs::write(folder.path().join("far.obj"), cube(9.0, 1.0, 6)).unwrap();
    let printed = clash_in(folder.path(), &["far.obj", "--json", "s.json", "--unit=mm"]).stdout;
    for _ in 0..2 {
        let run = clash_in(
            folder.path(),
            &["far.obj", "s.json", "--json", "r.json", "--csv", "r.csv", "--unit=mm"],
        );
        let saved = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(
            run.stdout.contains("1 fault") && saved("r.json") == printed && saved("r.csv").contains("clash")
        );
    }
}

#[test]
fn the_library_gives_the_commands_reports_verdict_and_warnings() {
    use styk_io::Inputs;
    use styk_io::clash::{Baseline, Check, Parts};

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::create_dir(path("parts")).unwrap();
    fs::write(path("parts/block.obj"), cube(0.0, 4.0, 6).replace("f ", "v 9 9 9\ng face\nf ")).unwrap();
    fs::write(path("parts/tray.obj"), cube(3.0, 4.0, 5)).unwrap();
    fs::write(path("parts/notes.txt"), "?").unwrap();
    fs::write(path("inch.obj"), cube(0.1, 0.1, 6)).unwrap();
    let (files, against, units) = (path("parts"), path("inch.obj"), ["mm", "inch.obj=in"]);
    let mut arguments = vec![&*files, "--against", &against, "--unit", units[0], "--unit", units[1]];
    arguments.extend(["--ignore", "bolt*", "*"]);
    let inputs = Inputs::list(&[&files], &[&against]).unwrap();
    let parts = Parts::read(&inputs, &units.map(|rule| rule.parse().unwrap())).unwrap();
    let mut check = Check::default();
    check.ignore.push(["bolt*".into(), "*".into()]);
    for failures in [2, 0] {
        let report = check.run(parts.clone()).unwrap();
        let command = |output| clash_in(folder.path(), &[&arguments[..], &[output]].concat());
        assert_eq!(command("--json").stdout, report.to_json());
        assert_eq!(command("--csv").stdout.as_bytes(), report.to_csv());
        let (table, warnings) = (command("--all"), report.warnings());
        assert_eq!((report.failures(), table.status), (failures, Some((failures > 0).into())));
        assert_eq!(warnings.len(), 5, "converted, skipped, joined, no such part and open: {warnings:?}");
        assert!(warnings.iter().all(|it| table.stdout.lines().any(|line| line == it)), "{}", table.stdout);
        fs::write(path("known.json"), report.to_json()).unwrap();
        check.baseline = Some(Baseline::read(path("known.json")).unwrap());
        arguments.push("--baseline=known.json");
    }
}

#[test]
fn a_damaged_baseline_is_refused_with_the_place() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.json"), balls(["a", "b"], 1.5).to_string()).unwrap();
    for (finding, cause) in [
        (json!({"kind": "crash", "parts": ["a", "b"]}), "old.json: findings[0].kind: "),
        (json!({"kind": "clash", "parts": ["a"]}), "old.json: findings[0].parts: "),
        (json!({"kind": "clash", "parts": ["a", "b"], "depth": "1"}), "old.json: findings[0].depth: "),
        (json!({"kind": "near", "parts": ["a", "b"], "distance": -1}), "old.json: findings[0].distance: "),
    ] {
        let report = json!({"format": "styk-clash-report", "version": 1, "findings": [finding]});
        fs::write(folder.path().join("old.json"), report.to_string()).unwrap();
        assert_refused(&clash_in(folder.path(), &["s.json", "--baseline=old.json"]), cause);
    }
}
