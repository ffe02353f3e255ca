//! `styk path` and `styk query` on splines and ROS messages.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};

use crate::path::{Rig, assert_near};
use crate::{run, styk};

/// The ball meets the wall where its joint is at this angle.
fn touch() -> f64 {
    f64::acos(-0.4)
}

const HELD: [&str; 2] = ["--fixed", "reach_out=0"];

/// Both points are at 1.5. Between them the angle is 1.5 + v τ (1 − τ/2), which peaks at 1.5 + v/2.
fn swing(speed: f64) -> Value {
    let point = |speed: f64, sec: u32| {
        json!({"positions": [1.5], "velocities": [speed], "accelerations": [], "effort": [],
            "time_from_start": {"sec": sec, "nanosec": 0}})
    };
    json!({"header": {"frame_id": ""}, "joint_names": ["turn"], "points": [point(speed, 0), point(-speed, 2)]})
}

/// When `swing(2.0)` meets the wall.
fn swing_time() -> f64 {
    1.0 - (2.5 - touch()).sqrt()
}

const ROS_2: &str =
    "header:\n  stamp:\n    sec: 0\n    nanosec: 0\n  frame_id: ''\njoint_names:\n- turn\npoints:
- positions:\n  - 1.5\n  velocities:\n  - 2.0\n  accelerations: []\n  effort:\n  - .nan\n  time_from_start:
    sec: 0\n    nanosec: 0\n- positions:\n  - 1.5\n  velocities:\n  - -2.0\n  accelerations: []\n  effort: []
  time_from_start:\n    sec: 2\n    nanosec: 0\n---\n";

const ROS_1_GOAL: &str = "header: \n  seq: 1\ngoal_id: \n  id: \"/move_group-1\"\ngoal: \n  trajectory: \n    joint_names: \n      - turn
    points: \n      - \n        positions: [1.5]\n        velocities: [2e0]\n        accelerations: []\n        effort: []
        time_from_start: \n          secs: 0\n          nsecs:         0\n      - \n        positions: [1.5]
        velocities: [-2.0]\n        time_from_start: \n          secs: 1\n          nsecs: 1000000000
  path_tolerance: []\n  goal_tolerance: []\n  goal_time_tolerance: \n    secs: 0\n    nsecs:         0\n---\n";

#[test]
fn every_form_of_a_spline_meets_the_wall_when_the_closed_form_does() {
    let (rig, none) = (Rig::new(), json!({"joint_names": [], "points": []}));
    let mut quintic = swing(2.0);
    (0..2).for_each(|at| quintic["points"][at]["accelerations"] = json!([-2]));
    let b_spline = json!({"degree": 2, "knots": [0, 0, 0, 2, 2, 2], "control_points": [[1.5], [3.5], [1.5]]});
    let messages = [
        swing(2.0),
        quintic,
        json!({"joint_trajectory": swing(2.0), "multi_dof_joint_trajectory": none}),
        json!({"trajectory": swing(2.0), "multi_dof_trajectory": none, "goal_tolerance": []}),
        json!({"joint_names": ["turn"], "polynomials": {"times": [0, 2], "coefficients": [[[1.5, 2, -1]]]}}),
        json!({"joint_names": ["turn"], "b_spline": b_spline}),
    ];
    let yaml = [ROS_2.into(), ROS_2.repeat(2).replace('\n', "\r\n"), ROS_1_GOAL.into()];
    for text in messages.iter().map(Value::to_string).chain(yaml) {
        let report = rig.report(&text, &HELD);
        assert_eq!((&report["verdict"], &report["warnings"]), (&json!("contact"), &json!([])), "{text}");
        assert_near(&report["time"], swing_time(), 1e-5);
        assert_near(&report["joints"]["turn"], touch(), 1e-5);
    }
    assert_near(&rig.report(swing(0.8).to_string(), &HELD)["distance"], f64::cos(1.9) + 0.4, 1e-4);
    let straight = rig.report(ROS_2, &[&HELD[..], &["--interpolation", "linear"]].concat());
    assert_near(&straight["distance"], f64::cos(1.5) + 0.4, 1e-4);
}

#[test]
fn a_query_follows_a_trajectory_in_its_line_or_in_a_file() {
    let rig = Rig::new();
    rig.write("echo.yaml", ROS_2);
    let wall = json!({"type": "halfspace", "normal": [1, 0, 0], "position": [-0.5, 0, 0]});
    for trajectory in [swing(2.0), json!("echo.yaml")] {
        let line = json!({"query": "robot_sweep", "urdf": "robot.urdf", "trajectory": trajectory,
            "fixed": {"reach_out": 0}, "obstacles": [wall]});
        let answer = run(styk(&["query", "-"]).current_dir(&rig.0), line.to_string()).answers().remove(0);
        assert_near(&answer["time"], swing_time(), 1e-5);
        assert_near(&answer["fraction"], swing_time() / 2.0, 1e-5);
    }
}

/// The natural spline through 0, 1.9, 1.9 and 0 peaks at 1.9 × 1.15, and that from rest to rest at 1.9 × 1.25.
#[test]
fn a_spline_through_bare_waypoints_overshoots() {
    let (rig, path) = (Rig::new(), "turn,reach_out\n0,0\n1.9,0\n1.9,0\n0,0");
    assert_eq!(rig.report(path, &[])["verdict"], "free");
    rig.write(
        "far.json",
        r#"{"parts": [{"name": "far", "type": "halfspace", "normal": [1, 0, 0], "position": [-1, 0, 0]}]}"#,
    );
    for (kind, peak) in [("natural", 1.15), ("cubic", 1.25)] {
        assert_eq!(rig.report(path, &["--interpolation", kind])["verdict"], "contact");
        let report = rig.report(path, &["--interpolation", kind, "--obstacles", "far.json"]);
        assert_near(&report["distance"], f64::cos(1.9 * peak) + 0.9, 1e-4);
    }
    let warned = rig.check(swing(4.0).to_string(), &HELD).stderr;
    assert!(
        warned.contains("from points[0] to points[1]: joint `turn` overshoots to 3.500000 at time 1.0000")
    );
}

#[test]
fn the_move_to_a_late_first_point_needs_a_start() {
    let rig = Rig::new();
    let goal = json!({"joint_names": ["turn"], "points": [{"positions": [0], "velocities": [0], "time_from_start": 2}]});
    assert!(
        rig.check(goal.to_string(), &HELD)
            .stderr
            .contains("points[0] is at 2 s, so a controller first moves")
    );
    // Half way, in time and in angle.
    let start = format!("turn={},reach_out=-0.5", 2.0 * f64::acos(-0.8));
    let report = rig.report(goal.to_string(), &["--start", &start]);
    assert_eq!((&report["verdict"], &report["segment"]), (&json!("contact"), &json!(0)));
    assert_near(&report["joints"]["turn"], TAU - f64::acos(-0.8), 1e-5);
    rig.assert_refused(
        &goal.to_string(),
        &["--start", "reach_out=0"],
        "--start: no value is given for `turn`",
    );
    rig.assert_refused(ROS_2, &["--start", "*=0"], "not later than time 0");
}

#[test]
fn a_continuous_joint_must_be_free_both_ways_round() {
    let rig = Rig::new();
    let robot = std::fs::read_to_string(rig.0.path().join("robot.urdf")).unwrap();
    rig.write("robot.urdf", robot.replace("revolute", "continuous"));
    for (end, written, short) in [(-1.9, "free", "contact"), (TAU, "contact", "free")] {
        let path = format!("turn,reach_out\n1.9,0\n{end},0");
        let verdict = |options: &[&str]| rig.report(&path, options)["verdict"].clone();
        assert_eq!(
            [&[][..], &["--wrap", "never"], &["--wrap", "short"]].map(verdict),
            ["contact", written, short]
        );
        assert_eq!(rig.check(&path, &[]).stderr.contains("verdict is for the short way"), short == "contact");
    }
}

#[test]
fn a_broken_clearance_comes_with_the_least_gap() {
    let (rig, options) = (Rig::new(), [&HELD[..], &["--clearance", "0.2"]].concat());
    let report = rig.report(swing(0.8).to_string(), &options);
    assert_eq!(report["verdict"], "near");
    assert_near(&report["least"]["distance"], f64::cos(1.9) + 0.4, 1e-4);
    assert_near(&report["least"]["time"], 1.0, 0.03);
    assert!(
        rig.check(swing(0.8).to_string(), &options).stdout.contains("least    76.7 mm between ball and wall")
    );
}

fn base_message(transforms: &[([f64; 3], [f64; 4])]) -> String {
    let point = |(time, &([x, y, z], [i, j, k, w])): (u32, &([f64; 3], [f64; 4]))| {
        let transform =
            json!({"translation": {"x": x, "y": y, "z": z}, "rotation": {"x": i, "y": j, "z": k, "w": w}});
        json!({"transforms": [transform], "velocities": [], "accelerations": [], "time_from_start": time})
    };
    let points = Vec::from_iter((0..).zip(transforms).map(point));
    json!({"joint_trajectory": {"joint_names": [], "points": []},
        "multi_dof_joint_trajectory": {"joint_names": ["world"], "points": points}})
    .to_string()
}

#[test]
fn transforms_move_a_planar_or_floating_base() {
    let (rig, options) = (Rig::new(), ["--fixed", "*=0"]);
    let robot = std::fs::read_to_string(rig.0.path().join("robot.urdf")).unwrap();
    let turn = |[x, y, z]: [f64; 3], angle: f64| {
        let (sin, cos) = (0.5 * angle).sin_cos();
        ([0.0; 3], [x * sin, y * sin, z * sin, cos])
    };
    let (up, slanted) = ([0.0, 0.0, 1.0], [0.0, 0.6, 0.8]);
    rig.assert_refused(&base_message(&[turn(up, 0.0)]), &options, "the robot has no such joint");
    for kind in ["planar", "floating"] {
        let joint = format!(
            r#"<link name="floor"/><joint name="world" type="{kind}"><parent link="floor"/><child link="base"/>
            <axis xyz="0 0 1"/></joint></robot>"#
        );
        rig.write("robot.urdf", robot.replace("</robot>", &joint));
        let backwards = base_message(&[turn(up, 0.0), ([-2.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0])]);
        assert_near(&rig.report(backwards, &options)["time"], 0.7, 1e-5);
        let short_way = base_message(&[turn(up, 1.9), turn(up, -1.9)]);
        assert_near(&rig.report(short_way, &options)["time"], (touch() - 1.9) / (2.0 * (PI - 1.9)), 1e-5);
        let tilting = base_message(&[turn(slanted, 0.0), turn(slanted, 0.5), turn(slanted, 3.0)]);
        match kind {
            "planar" => rig.assert_refused(&tilting, &options, "points[1]: the planar joint `world` leaves"),
            _ => assert_near(&rig.report(tilting, &options)["fraction"], (touch() - 0.5) / 2.5, 1e-5),
        }
    }
}

#[test]
fn transforms_or_columns_apply_a_virtual_joint() {
    let (rig, options) = (Rig::new(), ["--fixed", "*=0", "--srdf", "robot.srdf"]);
    let joint = r#"<virtual_joint name="world" type="planar" parent_frame="odom" child_link="base"/>"#;
    rig.write("robot.srdf", format!(r#"<robot name="r">{joint}</robot>"#));
    let message = base_message(&[0.0, -2.0].map(|x| ([x, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0])));
    for path in [&message, "time,world/x (mm)\n0,0\n1,-2000"] {
        let report = rig.report(path, &options);
        assert_near(&report["time"], 0.7, 1e-5);
        assert_near(&report["joints"]["world/x"], -1.4, 1e-5);
    }
}

#[test]
fn a_differential_drive_does_not_slide_unasked() {
    let (rig, options) = (Rig::new(), ["--fixed", "*=0", "--srdf", "robot.srdf"]);
    let srdf = r#"<robot><virtual_joint name="world" type="planar" parent_frame="odom" child_link="base"/>
        <joint_property joint_name="world" property_name="motion_model" value="diff_drive"/></robot>"#;
    rig.write("robot.srdf", srdf);
    let to = |end| base_message(&[[0.0; 3], end].map(|at| (at, [0.0, 0.0, 0.0, 1.0])));
    assert_near(&rig.report(to([-2.0, 0.0, 0.0]), &options)["time"], 0.7, 1e-5);
    for sideways in [&to([0.0, 0.5, 0.0]), "world/y\n0\n0.5"] {
        rig.assert_refused(sideways, &options, "is a differential drive, but steps sideways");
        let report = rig.report(sideways, &[&options[..], &["--interpolation", "linear"]].concat());
        assert_eq!(report["verdict"], "free");
    }
    let late = rig.report("Time From Start (s),world/x\n2,0\n3,0.1", &options);
    assert_eq!(late["unchecked_before"], 2.0);
    rig.assert_refused("turn\n0", &["--degrees", "--lock", "reach_out=1"], "--lock takes radians");

    let base = "<link name='odom'/><joint name='world' type='planar'><parent link='odom'/><child link='base'/></joint>";
    let robot = std::fs::read_to_string(rig.0.path().join("robot.urdf")).unwrap();
    rig.write("robot.urdf", robot.replace("</robot>", &format!("{base}</robot>")));
    let held = [&options[..], &["--lock", "world/theta=0"]].concat();
    rig.assert_refused("world/y\n0\n0.5", &held, "is a differential drive");
    rig.assert_refused(&to([-2.0, 0.0, 0.0]), &held, "locked");
}

/// The ball waits at (1, 0, 0) from time 0 to 4. The floor touches only the post, which does not count.
#[test]
fn obstacles_and_a_second_robot_move_on_the_same_clock() {
    let (rig, still) = (Rig::new(), "time,turn,reach_out\n0,0,0\n1,0,0\n4,0,0");
    let post = json!({"name": "post", "type": "box", "half_extents": [0.1, 0.1, 1], "position": [1, 0, 0]});
    let floor = json!({"name": "floor", "type": "halfspace", "normal": [0, 0, 1], "position": [0, 0, -0.5]});
    rig.write("cell.json", json!({"parts": [post, floor]}).to_string());
    rig.write("other.csv", "time,turn\n3,0\n6,3");
    let other = json!({"prefix": "other/", "urdf": "robot.urdf", "position": [2, 0, 0], "path": "other.csv",
        "fixed": {"reach_out": 0}});
    // The post crosses the ball's place, or goes away and leaves it to the other ball.
    for (end, partner, time) in [(1, "post", 1.3), (-3, "other/ball", 3.0 + PI - 2.0 * f64::asin(0.1))] {
        let poses = json!([{"time": 0.5, "position": [1, -1, 0]}, {"time": 2.5, "position": [1, end, 0]}]);
        let mut moving = json!({"obstacles": [{"name": "post", "poses": poses}], "robots": [other]});
        rig.write("moving.json", moving.to_string());
        let report = rig.report(still, &["--moving", "moving.json", "--html", "page.html"]);
        assert_eq!((&report["between"], &report["segment"]), (&json!(["ball", partner]), &json!(1)));
        assert_near(&report["time"], time, 1e-5);
        assert_near(&report["fraction"], f64::min((time - 1.0) / 3.0, 1.0), 1e-5);
        let allowed = ["--moving", "moving.json", "--allow", "ball", "o*/ball", "--allow", "ball", "post"];
        assert_eq!(rig.report(still, &allowed)["verdict"], "free");

        moving["obstacles"][0]["name"] = json!("obstacle:0");
        let line = json!({"query": "robot_sweep", "urdf": "robot.urdf", "trajectory": "path.txt", "moving": moving,
            "obstacles": [{"type": "box", "half_extents": [0.1, 0.1, 1]}]});
        let answer = run(styk(&["query", "-"]).current_dir(&rig.0), line.to_string()).answers().remove(0);
        assert_near(&answer["time"], time, 1e-5);
    }
    rig.assert_refused(
        "turn,reach_out\n0,0\n1,0",
        &["--moving", "moving.json"],
        "needs a time for each waypoint",
    );
    rig.write("moving.json", r#"{"obstacles": [{"name": "pots", "poses": []}]}"#);
    rig.assert_refused(still, &["--moving", "moving.json"], "obstacles[0].name: `pots` is not the name");
}

#[test]
fn a_message_that_is_cut_short_or_ambiguous_is_refused() {
    let rig = Rig::new();
    for (text, cause) in [
        (ROS_2.replace("---", "- '...'\n---"), "--full-length"),
        (ROS_2.to_owned() + &ROS_2.replace("1.5", "1.4"), "expected one message, found 2"),
        (ROS_2.replace("sec: 2", "sec: 0"), "points[1]: a spline needs a time for each point"),
        (ROS_2.replace("- 2.0", "- 2.0\n  - 1.0"), "points[0].velocities: expected a list of 1 numbers"),
        (ROS_2.replace("- 2.0", "- .nan"), "expected a number for `turn`"),
        (ROS_2.replace("velocities", "velocity"), "unknown key"),
        (ROS_2.replace("- turn", "- [turn"), "not valid YAML"),
        (json!({"trajectory": swing(1.0), "joint_trajectory": swing(2.0)}).to_string(), "twice"),
    ] {
        rig.assert_refused(&text, &HELD, cause);
    }
}

#[test]
fn the_move_from_the_start_may_wrap_alone() {
    let rig = Rig::new();
    let robot = std::fs::read_to_string(rig.0.path().join("robot.urdf")).unwrap();
    rig.write("robot.urdf", robot.replace("revolute", "continuous"));
    let path = "time,turn,reach_out\n1,-1.9,0\n2,1.9,0";
    let run = rig.check(path, &["--start", "turn=1.9,reach_out=0"]);
    assert!(run.status == Some(1) && run.stderr.contains("short way round from the start"), "{}", run.stderr);
    assert_eq!(rig.report(path, &["--start", "turn=1.9,reach_out=0", "--wrap", "never"])["verdict"], "free");
}

/// A `robot_sweep` of the rig's robot, at its wall.
fn sweep(rig: &Rig, mut line: Value) -> Value {
    (line["query"], line["urdf"]) = (json!("robot_sweep"), json!("robot.urdf"));
    line["obstacles"] = json!([{"type": "halfspace", "normal": [1, 0, 0], "position": [-0.5, 0, 0]}]);
    run(styk(&["query", "-"]).current_dir(&rig.0), line.to_string()).answers().remove(0)
}

#[test]
fn a_straight_query_must_be_free_both_ways_round() {
    let (rig, line) = (Rig::new(), json!({"from": {"turn": 1.9}, "to": {"turn": -1.9}}));
    assert_eq!(sweep(&rig, line.clone()), json!({"hit": false}));
    let robot = std::fs::read_to_string(rig.0.path().join("robot.urdf")).unwrap();
    rig.write("robot.urdf", robot.replace("revolute", "continuous"));
    let answer = sweep(&rig, line);
    assert_near(&answer["time"], (touch() - 1.9) / (TAU - 3.8), 1e-5);
    assert!(answer["warnings"].to_string().contains("the short way round"), "{answer}");
    for (end, hits) in [(-1.9, [false, true]), (TAU, [true, false])] {
        let line = |wrap| json!({"from": {"turn": 1.9}, "to": {"turn": end}, "wrap": wrap});
        assert_eq!(["never", "short"].map(|wrap| sweep(&rig, line(wrap))["hit"].clone()), hits);
    }
}

#[test]
fn a_query_between_states_refuses_the_keys_of_a_trajectory() {
    let rig = Rig::new();
    let srdf = "<robot name='r'><group name='arm'><joint name='turn'/></group>
        <group_state name='out' group='arm'><joint name='turn' value='1.9'/></group_state></robot>";
    let line = json!({"srdf": srdf, "from": {}, "to_state": "out"});
    assert_eq!(sweep(&rig, line.clone())["hit"], false);
    for (key, value) in [("fixed", json!({"reach_out": 0.5})), ("interpolation", json!("cubic"))] {
        let mut line = line.clone();
        line[key] = value;
        assert!(sweep(&rig, line)["error"].to_string().contains(key));
    }
}

fn goal(time: u32, stamp: u32) -> Value {
    json!({"header": {"stamp": {"sec": stamp, "nanosec": 0}}, "joint_names": ["turn", "reach_out"],
        "points": [{"positions": [0, 0], "time_from_start": time}]})
}

fn beside(rig: &Rig, path: Value) -> [&'static str; 2] {
    let other = json!({"prefix": "other/", "urdf": "robot.urdf", "position": [5, 0, 0], "path": path});
    rig.write("moving.json", json!({"robots": [other]}).to_string());
    ["--moving", "moving.json"]
}

#[test]
fn a_verdict_says_what_it_does_not_cover() {
    let (rig, late) = (Rig::new(), goal(2, 0).to_string());
    assert!(rig.check(&late, &[]).stdout.contains("free from 2 s on, but not checked before: "));
    assert_eq!(rig.report(&late, &[])["unchecked_before"], 2.0);
    assert_eq!(sweep(&rig, json!({"trajectory": goal(2, 0)}))["unchecked_before"].as_f64(), Some(2.0));
    assert_eq!(rig.report(&late, &beside(&rig, goal(3, 0)))["unchecked_before"], 3.0);
    assert!(rig.check(&late, &["--start", "*=0"]).stdout.contains("free: "));
    assert_eq!(rig.report(goal(0, 0).to_string(), &[])["unchecked_before"], Value::Null);
}

#[test]
fn robots_whose_stamps_differ_are_not_on_one_clock() {
    let (rig, path) = (Rig::new(), goal(0, 100).to_string());
    rig.assert_refused(&path, &beside(&rig, goal(0, 103)), "the stamps 100 and 103");
    for stamp in [0, 100] {
        assert_eq!(rig.report(&path, &beside(&rig, goal(0, stamp)))["verdict"], "free");
    }
}

/// Upright, the spike points up from its foot, which rises below the ball at (1, 0, 0).
#[test]
fn a_mesh_that_was_stood_upright_stays_so_when_it_moves() {
    let rig = Rig::new();
    let corners = "v -0.1 0 -0.1\nv 0.1 0 -0.1\nv 0 0 0.1\nv 0 1 0\n";
    rig.write("spike.obj", format!("{corners}f 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n"));
    let options = ["--obstacles", "spike.obj", "--unit", "m", "--up", "y", "--moving", "moving.json"];
    for turn in [json!({}), json!({"rpy": [0, 0, 0]}), json!({"rpy": [0, 0, 1]})] {
        let mut poses = json!([turn, {"time": 1, "position": [1, 0, -0.6]}]);
        (poses[0]["time"], poses[0]["position"]) = (json!(0), json!([1, 0, -1.6]));
        rig.write("moving.json", json!({"obstacles": [{"name": "spike", "poses": poses}]}).to_string());
        let report = rig.report("turn,reach_out\n0,0", &[&options[..], &["--html", "page.html"]].concat());
        assert_eq!(report["verdict"], "contact");
        assert_near(&report["points"][1][2], -0.1, 1e-5);
    }
}

#[test]
fn a_written_srdf_keeps_the_walls_of_an_mjcf_world() {
    let rig = Rig::new();
    let model = "<mujoco><worldbody><geom type='box' size='0.1 1 1' pos='1 0 0'/>
        <body><joint name='x' type='slide' axis='1 0 0' range='0 2'/><geom size='0.1'/></body></worldbody></mujoco>";
    rig.write("robot.urdf", model);
    let srdf = run(styk(&["srdf", "robot.urdf", "--samples", "100"]).current_dir(&rig.0), "").stdout;
    rig.write("robot.srdf", srdf);
    assert_near(&rig.report("x\n0\n2", &["--srdf", "robot.srdf"])["fraction"], 0.4, 1e-5);
}

#[test]
fn resting_is_not_advised_on_what_moves() {
    let (rig, still) = (Rig::new(), "turn,reach_out\n0,0");
    let ball = |name, radius| json!({"parts": [{"name": name, "type": "sphere", "radius": radius}]});
    rig.write("can.json", ball("can", 0.6).to_string());
    rig.write("cell.json", ball("belt", 0.6).to_string());
    rig.write("moving.json", r#"{"obstacles": [{"name": "belt", "poses": [{"time": 0}]}]}"#);
    let options = ["--attach", "ball", "can.json", "--moving", "moving.json"];
    assert!(rig.check(still, &options).stdout.contains("add --allow can belt"));
    let resting = [&options[..], &["--resting", "can", "belt", "1mm"]].concat();
    rig.assert_refused(still, &resting, "an obstacle that stands still");
}
