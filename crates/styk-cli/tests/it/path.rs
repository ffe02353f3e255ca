//! `styk path`: verdicts, options and warnings.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Run, run, styk};

/// A ball of radius 0.1 circles the z axis at a radius of 1 + `reach`. Its twin's joint moves nothing.
const ROBOT: &str = r#"<robot name="r"><link name="base"/><link name="boom"/><link name="idle"/>
  <link name="ball"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="turn" type="revolute"><parent link="base"/><child link="boom"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3"/></joint>
  <joint name="reach_out" type="prismatic"><parent link="boom"/><child link="ball"/><origin xyz="1 0 0"/></joint>
  <joint name="twin" type="continuous"><parent link="base"/><child link="idle"/>
    <mimic joint="turn" multiplier="-1"/></joint></robot>"#;

/// It reaches the wall, x = −0.5, on its second segment.
pub const HIT: &str = "time,turn,reach_out\n0,-0.5,0\n2,0.5,0\n4.5,2.5,0\n";

/// The robot and a wall, in a folder of their own.
pub struct Rig(pub TempDir);

impl Rig {
    pub fn new() -> Self {
        let rig = Self(tempfile::tempdir().unwrap());
        let wall =
            json!({"name": "wall", "type": "halfspace", "normal": [1, 0, 0], "position": [-0.5, 0, 0]});
        rig.write("robot.urdf", ROBOT);
        rig.write("cell.json", json!({"parts": [wall]}).to_string());
        rig
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn check(&self, path: impl AsRef<[u8]>, options: &[&str]) -> Run {
        self.write("path.txt", path);
        let cell: &[_] = if options.contains(&"--obstacles") { &[] } else { &["--obstacles", "cell.json"] };
        run(styk(&["path", "robot.urdf", "path.txt"]).args(options).args(cell).current_dir(&self.0), "")
    }

    #[track_caller]
    pub fn report(&self, path: impl AsRef<[u8]>, options: &[&str]) -> Value {
        let run = self.check(path, &[options, &["--json"]].concat());
        let report = run.answers().pop().unwrap_or_else(|| panic!("{}", run.stderr));
        let is_free = report["verdict"] == "free";
        assert_eq!(run.status, Some(i32::from(!is_free)));
        report
    }

    #[track_caller]
    pub fn assert_refused(&self, path: &str, options: &[&str], cause: &str) {
        let run = self.check(path, options);
        assert!(
            run.status == Some(2) && run.stdout.is_empty() && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}

pub fn example(path: &str, options: &[&str]) -> Run {
    let mut command = styk(&["path", "arm.urdf", path, "--srdf", "arm.srdf", "--obstacles", "cell.json"]);
    run(command.args(options).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/arm")), "")
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!(found.as_f64().is_some_and(|it| (it - expected).abs() <= within), "{found}, not {expected}");
}

#[test]
fn a_report_has_the_keys_of_version_1() {
    let report = Rig::new().report(HIT, &[]);
    assert_eq!((&report["format"], &report["version"]), (&json!("styk-path-report"), &json!(1)));
    let keys = "sources waypoint_count clearance verdict segment fraction time joints between points distance warnings";
    keys.split(' ').for_each(|key| assert!(report.get(key).is_some(), "{key}"));
    assert_eq!(report["sources"], json!(["robot.urdf", "path.txt", "cell.json"]));
}

#[test]
fn a_file_after_the_bare_option_is_not_overwritten() {
    let refused = Rig::new().check(HIT, &["--json", "cell.json"]);
    assert!(refused.status == Some(2) && refused.stderr.contains("--json=FILE"), "{}", refused.stderr);
}

#[test]
fn contacts_and_clearances_are_those_of_the_closed_form() {
    let rig = Rig::new();
    for (options, verdict, x) in [(&[][..], "contact", -0.4), (&["--clearance", "50mm"], "near", -0.35)] {
        let (report, angle) = (rig.report(HIT, options), f64::acos(x));
        assert_eq!((&report["verdict"], &report["segment"]), (&json!(verdict), &json!(1)));
        assert_eq!(report["between"], json!(["ball", "wall"]));
        assert_near(&report["time"], 2.0 + 2.5 * (angle - 0.5) / 2.0, 1e-5);
        assert_near(&report["joints"]["turn"], angle, 1e-5);
        assert_near(&report["points"][0][1], angle.sin(), 1e-5);
    }
    let free = rig.report("turn\n2.5\n3.5", &["--fixed", "reach_out=-700mm"]);
    assert_eq!(free["verdict"], "free");
    assert_near(&free["distance"], 0.1, 1e-4);
    assert_near(&free["lower"], 0.1 - 1e-4, 1e-4);
    assert_near(&free["fraction"], std::f64::consts::PI - 2.5, 0.03);
    assert_eq!(rig.report("turn\n2.5", &["--fixed", "*=0"])["verdict"], "contact");
    assert_eq!(rig.report(HIT, &["--allow", "b*", "wall"])["verdict"], "untested");
}

#[test]
fn a_path_that_starts_too_near_names_its_nearest_pair() {
    let rig = Rig::new();
    let post = |name, x| json!({"name": name, "type": "sphere", "radius": 0.1, "position": [x, 0, 0]});
    for (xs, nearest) in [([1.1, 1.5], "a"), ([1.5, 1.1], "b")] {
        rig.write("cell.json", json!({"parts": [post("a", xs[0]), post("b", xs[1])]}).to_string());
        let report = rig.report("turn,reach_out\n0,0", &["--clearance", "1"]);
        assert_eq!((&report["verdict"], &report["between"][1]), (&json!("contact"), &json!(nearest)));
    }
}

#[test]
fn the_example_hits_a_shelf_between_two_free_waypoints() {
    let allow = ["--allow", "base", "table"];
    let hit = example("hit.csv", &allow);
    assert_eq!((hit.status, hit.stderr.as_str()), (Some(1), ""));
    assert!(
        hit.stdout.contains("finger and upper shelf") && hit.stdout.contains("4 of 5, from line 5 to line 6")
    );
    assert_eq!(example("free.csv", &allow).status, Some(0));
    assert!(example("free.csv", &[]).stdout.contains("add --allow base table"));

    let (rig, lines) = (Rig::new(), Vec::from_iter(include_str!("../../../../examples/arm/hit.csv").lines()));
    for waypoint in &lines[4..6] {
        rig.write("one.csv", format!("{}\n{waypoint}", lines[0]));
        assert_eq!(example(rig.0.path().join("one.csv").to_str().unwrap(), &allow).status, Some(0));
    }
}

#[test]
fn obstacle_meshes_are_solid_and_brought_to_metres() {
    let rig = Rig::new();
    let corners = "v 0 -900 -900\nv 9000 -900 -900\nv 0 9000 -900\nv 0 -900 9000\n";
    rig.write("block.obj", format!("{corners}f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"));
    let options = ["--obstacles", "block.obj", "--unit", "mm", "--fixed", "reach_out=0"];
    assert_eq!(rig.report("turn\n0", &options)["between"], json!(["ball", "block"]));
    assert_near(&rig.report("turn\n3", &options)["distance"], -f64::cos(3.0) - 0.1, 1e-4);
    rig.assert_refused(HIT, &options[..2], "states no unit: name it with --unit");
    rig.assert_refused(HIT, &["--unit", "mm"], "applies to no mesh file");
    rig.write("block.obj", format!("{corners}o a\nf 1 3 2\nf 1 2 4\no b\nf 1 4 3\nf 2 3 4\n"));
    assert_eq!(rig.report("turn\n0", &options)["between"], json!(["ball", "a and 1 more"]));
    rig.write("block.obj", format!("{corners}f 1 3 2\nf 1 2 4\nf 1 4 3\n"));
    assert!(rig.check("turn\n3", &options).stderr.contains("`block` is not closed"));
    rig.write("block.obj", "v -9 -9 -9\nv 9 -9 -9\nv 0 9 -9\nv 0 0 90\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    let tent = ["--obstacles", "block.obj", "--unit", "m", "--fixed", "reach_out=0"];
    rig.assert_refused("turn\n0\n1", &tent, "`block` starts inside the other, which is not closed");
    assert_eq!(rig.report("turn\n0\n1", &[&tent[..], &["--surface", "block"]].concat())["verdict"], "free");
    let mixed = rig.check(HIT, &["--obstacles", "block.obj", "cell.json", "--unit", "mm"]);
    assert!(mixed.stderr.contains("cell.json states no unit and is taken in metres"));
    rig.write("cell.json", r#"{"unit": "mm", "parts": []}"#);
    rig.assert_refused(HIT, &[], "must be in metres");
}

#[test]
fn the_narrowest_pattern_holds_a_joint() {
    let rig = Rig::new();
    for patterns in ["*=0,reach*=0.5", "reach*=0.5,*=0"] {
        assert_eq!(rig.report("turn\n0", &["--fixed", patterns])["joints"]["reach_out"], 0.5);
    }
    rig.assert_refused("turn\n0", &["--fixed", "Reach*=0.5,*=0"], "matches `Reach*`");
    rig.assert_refused("turn\n0", &["--fixed", "reach*=0.5,*out=0"], "disagree on `reach_out`");
}

#[test]
fn what_is_odd_is_warned_of() {
    let rig = Rig::new();
    let warnings = |path: &str| rig.check(path, &["--fixed", "*=0"]).stderr;
    assert!(warnings("turn (rad)\n0\n90\n45").contains("line 3: joint `turn` is at 90, beyond its limits"));
    assert!(warnings("turn\n0\n900").contains("--degrees"));
    assert_eq!(warnings("turn,twin\n1,-1"), "");
    assert!(warnings("turn,twin\n1,1").contains("follows `turn`, so it is checked at -1 and not at 1"));
    rig.write("robot.urdf", ROBOT.replace("revolute", "continuous").replace("collision", "visual"));
    let warnings = warnings("turn\n3.1\n-3.1");
    assert!(
        warnings.contains("no collision geometry") && warnings.contains("the short way round"),
        "{warnings}"
    );
    assert!(!rig.check(HIT, &[]).stdout.contains("free"));
}

#[test]
fn faults_of_the_robot_and_the_options_say_what_to_do() {
    let rig = Rig::new();
    rig.assert_refused(HIT, &["--allow", "ball", "floor"], "named `floor`; there are");
    rig.assert_refused(HIT, &["--fixed", "turn=1"], "has a value already");
    rig.assert_refused("turn\n0", &["--fixed", "reach_out=1deg"], "slides");
    rig.assert_refused(HIT, &["--html", "path.txt"], "overwrite");
    let mesh = r#"<mesh filename="package://parts/gear.obj"/>"#;
    let cycle = r#"<joint name="j" type="fixed"><parent link="ball"/><child link="base"/></joint></robot>"#;
    for (from, to, cause) in [
        ("0.1", "${radius}", "xacro"),
        ("</robot>", cycle, "loop"),
        (r#"<sphere radius="0.1"/>"#, mesh, "gear.obj"),
    ] {
        rig.write("robot.urdf", ROBOT.replace(from, to));
        rig.assert_refused(HIT, &[], cause);
    }
    fs::create_dir_all(rig.0.path().join("src/parts")).unwrap();
    rig.write("src/parts/gear.obj", include_str!("../../../../examples/gear.obj"));
    assert_eq!(rig.report(HIT, &["--package-path", "src"])["verdict"], "contact");
}

#[test]
fn the_library_gives_the_report_of_the_command() {
    let rig = Rig::new();
    let robot = styk_io::Urdf::new(rig.0.path().join("robot.urdf")).load().unwrap();
    let mut options = styk_io::path::Options::default();
    options.obstacles.push(rig.0.path().join("cell.json"));
    for (path, verdict, warnings) in [(HIT, "contact", 0), ("turn,reach_out,twin\n0,0,1\n1,0,1", "free", 1)] {
        let printed = rig.report(path, &[]);
        let mut report = styk_io::path::check(&robot, rig.0.path().join("path.txt"), &options).unwrap();
        assert_eq!((report.verdict.name(), report.warnings.len()), (verdict, warnings));
        report.sources = ["robot.urdf", "path.txt", "cell.json"].map(String::from).into();
        assert_eq!(serde_json::from_str::<Value>(&report.to_json()).unwrap(), printed);
    }
}

/// In radians the first path stays off the wall, and in degrees it meets it.
#[test]
fn values_that_fit_their_limits_only_in_another_unit_are_refused() {
    let rig = Rig::new();
    for path in ["turn\n150\n150.5", "turn\n0\n-7", r#"{"joint_names": ["turn"], "points": [[45]]}"#] {
        rig.assert_refused(path, &["--fixed", "*=0"], "for degrees, add --degrees");
    }
    assert_eq!(rig.report("turn\n150\n150.5", &["--fixed", "*=0", "--degrees"])["verdict"], "contact");
    assert_eq!(rig.report("turn (rad)\n150\n150.5", &["--fixed", "*=0"])["verdict"], "free");
    rig.write("robot.urdf", ROBOT.replace(r#"<origin xyz="1 0 0"/>"#, r#"<limit lower="0" upper="0.4"/>"#));
    rig.assert_refused("reach_out\n0\n300", &["--fixed", "*=0"], "put `(mm)` after its name");
    for path in ["reach_out (mm)\n0\n300", "reach_out (m)\n0\n300", "reach_out\n0\n0.5"] {
        assert_eq!(rig.report(path, &["--fixed", "*=0"])["verdict"], "free");
    }
}
