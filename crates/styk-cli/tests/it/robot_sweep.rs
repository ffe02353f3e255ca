use std::fs;

use serde_json::{Value, json};

use crate::{run, styk};

/// A triangle that slides along x, with its mesh in a package.
const SLIDER: &str = "<robot><link name='base'/>
    <link name='cart'><collision><geometry><mesh filename='package://parts/corner.obj'/></geometry></collision></link>
    <joint name='x' type='prismatic'><parent link='base'/><child link='cart'/><limit lower='0' upper='10'/></joint></robot>";

/// Sweeps towards a wall at x = 5, with the package found through one variable of the environment.
fn sweep(changes: Value, [variable, folder]: [&str; 2]) -> Value {
    let [own, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::create_dir_all(other.path().join("share/parts")).unwrap();
    fs::write(other.path().join("share/parts/corner.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    fs::write(own.path().join("r.urdf"), SLIDER).unwrap();
    let wall = json!({"type": "box", "half_extents": [0, 9, 9], "position": [5, 0, 0]});
    let mut line = json!({"query": "robot_sweep", "urdf": own.path().join("r.urdf"), "from": {}, "to": {"x": 8}, "obstacles": [wall]});
    line.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    run(styk(&["query", "-"]).env(variable, other.path().join(folder)), line.to_string()).answers().remove(0)
}

const ROS: [&str; 2] = ["ROS_PACKAGE_PATH", "share"];

#[test]
fn the_first_contact_is_named_and_timed() {
    for (changes, environment, time) in
        [(json!({}), ROS, 0.5), (json!({"clearance": 2}), ["AMENT_PREFIX_PATH", ""], 0.25)]
    {
        let answer = sweep(changes, environment);
        assert_eq!(answer["between"], json!(["cart", "obstacle:0"]), "{answer}");
        assert!((time - 1e-6..=time).contains(&answer["time"].as_f64().unwrap()), "{answer}");
    }
}

#[test]
fn allowed_pairs_and_joints_left_out_are_as_documented() {
    let untested = sweep(json!({"allow": [["obstacle:0", "cart"]]}), ROS);
    assert!(untested["error"].to_string().contains("no pair of bodies is tested"), "{untested}");
    let unseen = json!({"obstacles": [{"type": "pointcloud", "points": [], "radius": 0.1}]});
    assert_eq!(sweep(unseen, ROS), json!({"hit": false}));
    let warnings = ["joint `x` is at 11, beyond its limits of 0 to 10"];
    assert_eq!(sweep(json!({"from": {"x": 11}, "to": {}}), ROS), json!({"hit": false, "warnings": warnings}));
}

#[test]
fn loads_and_rules_for_pairs_move_the_contact() {
    let load = json!([{"type": "sphere", "radius": 1, "position": [2, 0, 0], "link": "cart"}]);
    let (pair, own) = (["attached:0", "obstacle:0"], ["cart", "attached:0"]);
    for (mut changes, between, travel) in [
        (json!({}), pair, 2.0),
        (json!({"pair_clearances": [{"between": pair, "clearance": 0.5}]}), pair, 1.5),
        (json!({"resting": [{"between": pair, "sink": [0.5, 0, 0]}]}), pair, 2.5),
        (json!({"allow": [pair]}), ["cart", "obstacle:0"], 4.0),
        (json!({"forbid": [own], "self_clearance": 0.1}), own, 0.0),
    ] {
        changes["attached"] = load.clone();
        let answer = sweep(changes, ROS);
        assert_eq!(answer["between"], json!(between), "{answer}");
        assert!((8.0 * answer["time"].as_f64().unwrap() - travel).abs() < 1e-5, "{answer}");
    }
    let all = sweep(json!({"attached": load, "clearance": 4.5, "all": true}), ROS);
    assert_eq!(all["pairs"], json!([pair, ["cart", "obstacle:0"]]));
}

#[test]
fn a_closed_mesh_is_solid_unless_it_says_otherwise() {
    let vertices = json!([[-50, -50, -50], [500, -50, -50], [-50, 500, -50], [-50, -50, 500]]);
    let mut room = json!({"type": "mesh", "vertices": vertices, "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]});
    assert_eq!(sweep(json!({"obstacles": [room]}), ROS)["time"], 0.0);
    room["solid"] = false.into();
    assert_eq!(sweep(json!({"obstacles": [room]}), ROS), json!({"hit": false}));
}

#[test]
fn a_motion_that_runs_out_of_steps_is_not_free() {
    let answer = sweep(json!({"max_steps": 0}), ROS);
    assert_eq!((&answer["hit"], &answer["certain"]), (&json!(true), &json!(false)), "{answer}");
}

#[test]
fn unknown_names_are_errors() {
    assert_eq!(
        sweep(json!({"to": {"y": 1}}), ROS)["error"],
        "to: there is no joint named `y`; there are `x`"
    );
    let error = sweep(json!({"allow": [["cart", "obstacle:1"]]}), ROS)["error"].to_string();
    assert!(error.contains("allow[0]: there is no link or obstacle named `obstacle:1`"), "{error}");
}
