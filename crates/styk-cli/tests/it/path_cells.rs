//! `styk path`: how obstacle files are read, loads, and the options for pairs.

use serde_json::json;

use crate::path::{HIT, Rig, assert_near, example};

/// The ball stands at (1, 0, 0).
const STILL: &str = "turn,reach_out\n0,0";

/// A triangle in the file's plane y = 0.5, round the point (1, 0.5, 0).
const CORNERS: [f32; 9] = [-5.0, 0.5, -5.0, 9.0, 0.5, -5.0, 1.0, 0.5, 9.0];

fn collada(up: &str) -> String {
    let numbers = CORNERS.map(|number| number.to_string()).join(" ");
    format!(
        r##"<COLLADA><asset>{up}</asset><library_geometries><geometry id="sheet"><mesh><source id="s">
        <float_array id="a" count="9">{numbers}</float_array><technique_common><accessor source="#a" count="3" stride="3">
        <param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#s"/></vertices><triangles count="1">
        <input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries></COLLADA>"##
    )
}

#[test]
fn an_up_axis_is_never_guessed() {
    let rig = Rig::new();
    rig.write("sheet.bin", CORNERS.map(f32::to_le_bytes).concat());
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "sheet.bin", "byteLength": 36}],
    });
    rig.write("sheet.gltf", gltf.to_string());
    rig.write("y.dae", collada(""));
    rig.write("z.dae", collada("<up_axis>Z_UP</up_axis>"));
    let nearest = |options: &[&str], axis: usize, expected: f64| {
        assert_near(
            &rig.report(STILL, &[&["--obstacles"], options].concat())["points"][1][axis],
            expected,
            1e-6,
        );
    };
    for file in ["sheet.gltf", "y.dae"] {
        rig.assert_refused(STILL, &["--obstacles", file], "add --up y to stand it upright, or --up z");
        nearest(&[file, "--up", "y"], 2, 0.5);
        nearest(&[file, "--up", "z"], 1, 0.5);
        nearest(&[file, "--up", &format!("{file}=x")], 0, -0.5);
    }
    nearest(&["z.dae"], 1, 0.5);
    nearest(&["z.dae", "--up", "y"], 2, 0.5);
    nearest(&["z.dae", "y.dae", "--up", "y", "--allow", "ball", "y"], 1, 0.5);
    rig.assert_refused(
        STILL,
        &["--obstacles", "z.dae", "y.dae", "--up", "z.dae=z"],
        "y.dae: the file has y up",
    );
    rig.assert_refused(STILL, &["--up", "y"], "applies to no mesh file");
}

#[test]
fn a_closed_mesh_is_solid_in_a_file_and_in_a_scene() {
    let rig = Rig::new();
    rig.write(
        "room.obj",
        "v -9 -9 -9\nv 90 -9 -9\nv -9 90 -9\nv -9 -9 90\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    );
    let mut room = json!({"name": "room", "type": "mesh", "file": "room.obj"});
    rig.write("cell.json", json!({"parts": [room]}).to_string());
    for files in [&["--obstacles", "room.obj", "--unit", "m"][..], &[]] {
        assert_eq!(rig.report(STILL, files)["verdict"], "contact");
        assert_eq!(rig.report(STILL, &[files, &["--surface", "r*"]].concat())["verdict"], "free");
    }
    rig.assert_refused(STILL, &["--surface", "ball"], "no mesh is named `ball`");
    room["solid"] = false.into();
    rig.write("cell.json", json!({"parts": [room]}).to_string());
    assert_eq!(rig.report(STILL, &[])["verdict"], "free");
}

#[test]
fn a_load_moves_with_its_link_and_may_rest() {
    let rig = Rig::new();
    rig.write("can.json", json!({"parts": [{"name": "can", "type": "sphere", "radius": 0.3}]}).to_string());
    let report = rig.report(HIT, &["--attach", "ball", "can.json", "--html", "page.html"]);
    assert_eq!((&report["between"], &report["sources"][3]), (&json!(["can", "wall"]), &json!("can.json")));
    assert_near(&report["joints"]["turn"], f64::acos(-0.2), 1e-5);
    rig.assert_refused(HIT, &["--attach", "hand", "can.json"], "--attach: there is no link named `hand`");
    rig.assert_refused(HIT, &["--attach", "ball", "can.json", "--html", "can.json"], "overwrite");

    let floor =
        json!({"name": "floor", "type": "halfspace", "normal": [0, 0, 1], "position": [0, 0, -0.299]});
    rig.write("cell.json", json!({"parts": [floor]}).to_string());
    assert!(rig.check(HIT, &["--attach", "ball", "can.json"]).stdout.contains("add --resting can floor 1mm"));
    for (depth, verdict) in [("2mm", "free"), ("0.5mm", "contact")] {
        let options =
            ["--attach", "ball", "can.json", "--clearance", "20mm", "--resting", "can", "floor", depth];
        let report = rig.report(HIT, &options);
        assert!(
            report["verdict"] == verdict && report["lower"].as_f64().is_none_or(|it| it <= 0.001),
            "{report}"
        );
    }
}

#[test]
fn the_narrowest_rule_for_a_pair_wins_and_of_equals_the_strictest() {
    let rig = Rig::new();
    for (options, gap) in [
        ("--clearance 0.3 --pair-clearance ball wall 0.1", 0.1),
        ("--allow * * --pair-clearance ball wall 0.2", 0.2),
        ("--pair-clearance ball wall 0.2 --pair-clearance wall ball 0.1 --allow ball wall", 0.2),
        ("--pair-clearance ball wall 0.1 --pair-clearance * * 0.2", 0.1),
        ("--allow * wall --forbid ball wall --self-clearance 1", 0.0),
    ] {
        let report = rig.report(HIT, &Vec::from_iter(options.split(' ')));
        assert_eq!(report["verdict"], if gap > 0.0 { "near" } else { "contact" });
        assert_near(&report["distance"], gap, 1e-6);
    }
    assert_eq!(rig.report(HIT, &["--forbid", "*", "*", "--allow", "ball", "wall"])["verdict"], "untested");
    rig.assert_refused(HIT, &["--forbid", "wall", "wall"], "--forbid: `wall` and `wall` are one body");
    rig.assert_refused(HIT, &["--resting", "ball", "wall", "deep"], "--resting: expected 0 or more");
}

#[test]
fn all_pairs_that_are_too_near_at_the_start_are_listed() {
    let pairs = |options: &[&str]| {
        let report =
            example("free.csv", &[options, &["--allow", "base", "table", "--json"]].concat()).answers();
        report[0]["pairs"].as_array().map_or(0, Vec::len)
    };
    assert!(pairs(&["--clearance", "10mm", "--self-clearance", "0.3"]) > 1);
    assert_eq!(pairs(&["--clearance", "10mm", "--self-clearance", "0"]), 0);
    assert!(example("free.csv", &["--clearance", "0.3"]).stdout.contains("\n  also "));
}

#[test]
fn the_surroundings_in_a_model_keep_the_clearance_of_obstacles() {
    let rig = Rig::new();
    rig.write(
        "cell.json",
        json!({"parts": [{"name": "far", "type": "point", "position": [9, 9, 9]}]}).to_string(),
    );
    // The ball is 10 mm from the wall, which is the world's, a body in the world, or the robot's own.
    let wall = r#"<geom type="box" size="0.1 1 1" pos="0.21 0 0"/>"#;
    let body = format!(r#"<body name="wall">{wall}</body>"#);
    for (in_world, in_base, verdict) in [(wall, "", "near"), (&body, "", "near"), ("", wall, "free")] {
        let ball = r#"<body name="ball"><joint name="turn"/><geom size="0.1"/></body>"#;
        let robot = format!(r#"<body name="base">{in_base}{ball}</body>"#);
        rig.write("robot.urdf", format!("<mujoco><worldbody>{in_world}{robot}</worldbody></mujoco>"));
        let report = rig.report("turn\n0\n1\n", &["--clearance", "20mm", "--self-clearance", "0"]);
        assert_eq!(report["verdict"], verdict, "{report}");
    }
}

#[test]
fn a_sensor_may_have_seen_nothing() {
    let rig = Rig::new();
    let cloud = json!({"name": "camera", "type": "pointcloud", "points": [], "radius": 0.01});
    let map = json!({"name": "map", "type": "voxels", "cells": [], "size": 0.01});
    let wall = json!({"name": "wall", "type": "halfspace", "normal": [1, 0, 0], "position": [-0.5, 0, 0]});
    rig.write("cell.json", json!({"parts": [cloud, map, wall]}).to_string());
    let report = rig.report(HIT, &["--allow", "ball", "camera"]);
    assert_eq!(report["between"], json!(["ball", "wall"]));
    assert!(report["warnings"].to_string().contains("`map` is empty"), "{report}");
    rig.write("cell.json", json!({"parts": [cloud]}).to_string());
    assert_eq!(rig.report(HIT, &[])["verdict"], "untested");
}

#[test]
fn a_load_with_holes_is_warned_of() {
    let rig = Rig::new();
    rig.write("lid.obj", "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n");
    let report = rig.report(STILL, &["--attach", "ball", "lid.obj", "--unit", "m"]);
    assert!(report["warnings"].to_string().contains("is not closed"), "{report}");
}

#[test]
fn the_least_gap_is_that_of_a_pair_that_is_too_near() {
    let rig = Rig::new();
    let wall = json!({"name": "wall", "type": "halfspace", "normal": [1, 0, 0], "position": [-1.2, 0, 0]});
    let floor = json!({"name": "floor", "type": "halfspace", "normal": [0, 0, 1], "position": [0, 0, -0.11]});
    rig.write("cell.json", json!({"parts": [wall, floor]}).to_string());
    let report = rig.report(HIT, &["--pair-clearance", "ball", "wall", "0.4"]);
    assert_eq!(report["least"]["between"], json!(["ball", "wall"]));
    assert_near(&report["least"]["distance"], f64::cos(2.5) + 1.1, 1e-4);
}
