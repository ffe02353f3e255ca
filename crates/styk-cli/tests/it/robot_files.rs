//! The options that say how a robot is read, in each command, and `styk srdf`.

use std::fs;

use serde_json::json;

use crate::{query, run, styk};

/// A ball on two slides along x. Its radius is an argument.
const SLIDES: &str = "<robot name='a &amp; b'><link name='base'/><link name='cart'/>
    <link name='ball'><collision><geometry><sphere radius='$(arg radius)'/></geometry></collision></link>
    <xacro:macro name='slide' params='name parent child'><joint name='${name}' type='prismatic'>
    <parent link='${parent}'/><child link='${child}'/></joint></xacro:macro>
    <xacro:slide name='x' parent='base' child='cart'/><xacro:slide name='y' parent='cart' child='ball'/></robot>";

const SRDF: &str = "<robot><virtual_joint name='v' type='planar' parent_frame='map' child_link='base'/>
    <group_state name='out' group='g'><joint name='x' value='9'/><joint name='y' value='2'/></group_state>
    <group_state name='near' group='g'><joint name='v' value='2 0 0'/></group_state></robot>";

#[test]
fn a_query_takes_text_arguments_locks_states_and_a_virtual_joint() {
    let gap = |clearance: u8| json!({"between": ["ball", "obstacle:0"], "clearance": clearance});
    for (keys, time) in [
        (json!({"from": {}, "to": {"x": 8}}), 0.5),
        (json!({"from": {}, "to": {"x": 8}, "lock": {"y": 2}}), 0.25),
        (json!({"from": {}, "to_state": "out", "to": {"x": 14}}), 0.25),
        (json!({"from": {}, "to": {"x": 8}, "pair_clearances": [gap(2), gap(1)]}), 0.25),
        (json!({"from": {"v/x": 3}, "to": {"x": 8}}), 0.125),
    ] {
        let wall = json!({"type": "box", "half_extents": [0, 9, 9], "position": [5, 0, 0]});
        let mut line = json!({"query": "robot_sweep", "urdf": SLIDES, "srdf": SRDF, "xacro_args": {"radius": "1"}, "obstacles": [wall]});
        line.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let answer = query(line.to_string()).answers().remove(0);
        assert!(answer["time"].as_f64().is_some_and(|found| (found - time).abs() < 1e-6), "{answer}");
    }
}

#[test]
fn a_path_takes_arguments_locks_and_states() {
    let folder = tempfile::tempdir().unwrap();
    let wall =
        r#"{"parts": [{"name": "wall", "type": "box", "half_extents": [0, 9, 9], "position": [5, 0, 0]}]}"#;
    for (name, text) in [("r.xacro", SLIDES), ("r.srdf", SRDF), ("p.csv", "x\n0\n3\n"), ("wall.json", wall)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (options, status) in [
        ("--arg radius:=1 --lock y=0", 0),
        ("--arg radius:=2.5 --lock y=0", 1),
        ("--arg radius:=1 --lock y=1.5", 1),
        ("--arg radius:=1 --fixed out", 1),
        ("--arg radius:=1 --fixed out,y=0", 0),
        ("--arg radius:=1 --fixed near,y=0", 1),
        ("--arg radius:=1 --fixed in", 2),
        ("--arg radius:=1 --lock y=0 --lock x=0", 2),
        ("--lock y=0", 2),
    ] {
        let mut command = styk(&["path", "r.xacro", "p.csv", "--srdf", "r.srdf", "--obstacles", "wall.json"]);
        let found = run(command.args(options.split(' ')).current_dir(folder.path()), "");
        assert_eq!(found.status, Some(status), "{options}: {}", found.stderr);
    }
}

#[test]
fn a_written_srdf_is_read_back_and_the_same_on_any_threads() {
    let write = |threads| {
        run(&mut styk(&["srdf", "examples/arm/arm.urdf", "--samples", "300", "--threads", threads]), "")
            .stdout
    };
    let srdf = write("1");
    assert!(srdf == write("2") && srdf.contains(r#"reason="Never" proven="true""#), "{srdf}");
    let line = json!({"query": "robot_sweep", "urdf": "examples/arm/arm.urdf", "srdf": srdf, "from": {"grip": 0.03}, "to": {}});
    assert_eq!(query(line.to_string()).answers()[0]["hit"], false);
}

#[test]
fn a_free_body_that_is_left_out_is_not_moved_to_the_origin() {
    let model = "<mujoco><worldbody>
        <body pos='0 0 1'><joint name='turn'/><geom type='capsule' size='.02' fromto='0 0 0 .6 0 0'/></body>
        <body pos='0 .5 1'><freejoint name='cup'/><geom size='.05'/></body></worldbody>
        <keyframe><key name='home' qpos='0 0 .5 1 1 0 0 0'/></keyframe></mujoco>";
    let mut line = json!({"query": "robot_sweep", "urdf": model, "from": {"turn": 0}, "to": {"turn": 3}});
    let answer = query(line.to_string()).answers().remove(0);
    assert!(answer["error"].to_string().contains("no value is given for `cup/x`"), "{answer}");
    line["from_state"] = "home".into();
    let answer = query(line.to_string()).answers().remove(0);
    assert!(answer["time"].as_f64().is_some_and(|time| (time - 0.476_778).abs() < 1e-5), "{answer}");
}
