//! Files of rules, elements that failed, and BCF.

use std::io::{Cursor, read_to_string};

use serde_json::json;
use styk::{Pose, Shape};
use styk_io::clash::{Check, Parts, Report, Rules};

use crate::clash_models::{Block, failing, obj, parts, saved};

const SETS: &str = r#"
[sets]
frame = { file = "FRAME.obj" }
pipes = { name = "pipe*" }
pins = { name = ["pin", "dowel"], file = "fittings.*" }
"#;

/// On a beam: pipes 20 above it, on it and 0.5 into it, and a pin 0.02 into it. Two tags clash by themselves.
fn run(rules: &str) -> styk_io::Result<Report> {
    let at = |x: f64, z: f64| -> [Block; 1] { [([x, 0.0, z], [10.0; 3])] };
    let frame = obj(&[("beam", &[([0.0, -5.0, -50.0], [900.0, 20.0, 50.0])])]);
    let names = ["pipe above", "pipe on", "pipe in", "pin", "tag a", "tag b"];
    let blocks =
        [at(10.0, 20.0), at(100.0, 0.0), at(200.0, -0.5), at(300.0, -0.02), at(400.0, 99.0), at(405.0, 99.0)];
    let fittings = obj(&Vec::from_iter(names.into_iter().zip(blocks.iter().map(|it| &it[..]))));
    let mut check = Check::default();
    check.rules = Some(saved("rules.toml", rules, Rules::read)?);
    check.run(parts(&[("frame.obj", &frame), ("fittings.obj", &fittings)], Some("mm"))?)
}

fn rule(between: [&str; 2], keys: &str) -> String {
    format!("[[rule]]\nbetween = {between:?}\n{keys}\n")
}

#[test]
fn each_pairing_keeps_to_its_own_limits() {
    let faults = |head: &str, pipes: &str, pins: &str| {
        let rules = [head, SETS, &rule(["pipes", "frame"], pipes), &rule(["frame", "pins"], pins)].concat();
        let lines = failing(&run(&rules).unwrap());
        lines.join(", ").replace("frame+", "").replace("fittings/", "")
    };
    let only = "others = 'ignore'";
    assert_eq!(faults("", "clearance = 0", "tolerance = 0"), "clash tag a+tag b, clash pin, clash pipe in");
    assert_eq!(faults(only, "tolerance = '0.06cm'", "press_fit = '20um'"), "");
    assert_eq!(faults(only, "ignore = true", "press_fit = '15um'"), "clash pin");
    assert_eq!(
        faults(only, "clearance = '25mm'", "ignore = true"),
        "clash pipe in, near pipe above, touch pipe on"
    );
    assert_eq!(faults(only, "clearance = '19mm'\nallow_touch = true", "ignore = true"), "clash pipe in");
}

#[test]
fn the_last_rule_decides_and_the_report_says_what_was_left_out() {
    let report = run(&[SETS, &rule(["*", "*"], "ignore = true"), &rule(["pins", "*"], "")].concat()).unwrap();
    assert_eq!((report.findings.len(), report.findings[0].rule.as_deref()), (1, Some("pins with *")));
    assert_eq!(report.scope[1..], ["not checked: * with *", "pairs checked: 6 of 21"]);
    assert_eq!(report.notes, ["set `pins`: no part has the name `dowel`"]);
}

#[test]
fn a_rule_that_is_mistyped_or_matches_nothing_is_refused() {
    let (pipes, zero) = (|keys| rule(["pipes", "frame"], keys), "clearance = 0");
    for (rules, cause) in [
        (pipes(""), "rule 1 needs a clearance"),
        (rule(["frame", "frame"], zero), "rule 1 (frame with frame) matches no pair"),
        (pipes(zero) + &rule(["*", "*"], zero), "only pairs that later rules decide"),
        (
            "walls = { class = 'IfcWall' }\n".to_owned() + &pipes(zero),
            "set `walls` matches no part, by its `class`",
        ),
        ("all = {}\n".to_owned() + &pipes(zero), "set `all` needs a name"),
        (rule(["pipe", "frame"], ""), "[sets] has no `pipe`"),
        (pipes("clearence = '1mm'"), "line 8: unknown field `clearence`"),
        (pipes("clearance = '0,5mm'"), "decimal point"),
        (pipes("clearance = -1"), "expected 0 or more"),
        (pipes("clearance = 25"), "25 needs its unit"),
        (pipes("ignore = true\nclearance = '1mm'"), "can have no other key"),
        (String::new(), "no [[rule]]"),
    ] {
        let message = run(&[SETS, &rules].concat()).unwrap_err().to_string();
        assert!(message.contains("rules.toml: ") && message.contains(cause), "{message}");
    }
}

const WALL: &str = "2O2Fr$t4X7Zf8NOew3FLOH";
const MARKUP: &str = "</Title><&\"\u{1B}\u{FFFF}é";

/// In millimetres: two elements that clash by 200 at x = 900, and one whose geometry failed.
fn building() -> Parts {
    let ball =
        |name: &str, x| (name.into(), (Shape::ball(1000.0).unwrap(), Pose::at([x, 0.0, 0.0]).unwrap()));
    let provenance = json!({
        "parts": {"wall": {"class": "IfcWall", "global_id": WALL}, MARKUP: {"class": "IfcPipeSegment", "global_id": "\"/>"}},
        "failed": [["door", {"class": "IfcDoor", "defect": "its geometry could not be made"}]],
    });
    let mut parts = Parts::new([ball("wall", 0.0), ball(MARKUP, 1800.0)]);
    parts.unit = "mm".parse().ok();
    parts.with_provenance(serde_json::from_value(provenance).unwrap())
}

#[test]
fn an_element_that_failed_is_named_unless_no_pair_of_it_is_wanted() {
    let mut check = Check::default();
    let report = check.run(building()).unwrap();
    assert_eq!(
        (report.failures(), &report.unchecked[0][..]),
        (2, "door, IfcDoor: its geometry could not be made")
    );
    for (class, unchecked) in [("ifcpipe*", 0), ("IfcDoor", 1)] {
        let sets = format!(
            "others = 'ignore'\n[sets]\na = {{ class = ['IfcPipe*', '{class}'] }}\nb = {{ class = 'IfcWall' }}\n"
        );
        check.rules = Some(saved("rules.toml", &(sets + &rule(["a", "b"], "")), Rules::read).unwrap());
        assert_eq!(check.run(building()).unwrap().unchecked.len(), unchecked);
    }
}

#[test]
fn bcf_has_a_topic_for_each_fault_with_its_components_and_a_camera_in_metres() {
    let files = || {
        let bytes = Check::default().run(building()).unwrap().to_bcf().unwrap();
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        Vec::from_iter((0..zip.len()).map(|number| {
            let file = zip.by_index(number).unwrap();
            (file.name_raw().to_vec(), read_to_string(file).unwrap())
        }))
    };
    let (names, texts): (Vec<_>, Vec<_>) = files().into_iter().unzip();
    assert!(files().into_iter().map(|(name, _)| name).eq(names), "a rerun gives the same GUIDs");
    let [version, markup, viewpoint, unchecked] = &texts[..] else { panic!("{texts:?}") };
    assert!(version.contains("VersionId=\"2.1\"") && unchecked.contains("door, IfcDoor"));
    assert!(
        markup.contains("<Title>clash: wall and &lt;/Title&gt;&lt;&amp;&quot;\\u{1b}\u{FFFD}é</Title>"),
        "{markup}"
    );
    assert_eq!([viewpoint.matches("IfcGuid").count(), viewpoint.matches(WALL).count()], [2, 2]);
    let numbers = |tag| {
        Vec::from_iter(viewpoint.split(tag).skip(1).map(|it| it.split('<').next().unwrap().parse().unwrap()))
    };
    let [x, y, z]: [Vec<f64>; 3] = ["<X>", "<Y>", "<Z>"].map(numbers);
    let [eye, direction] = [0, 1].map(|n| glam::DVec3::new(x[n], y[n], z[n]));
    let to_clash = glam::DVec3::new(0.9, 0.0, 0.0) - eye;
    assert!(to_clash.length() < 5.0 && to_clash.normalize().dot(direction) > 0.98, "{eye} {direction}");
    let mut unitless = building();
    unitless.unit = None;
    assert!(Check::default().run(unitless).unwrap().to_bcf().unwrap_err().to_string().contains("--unit"));
}
