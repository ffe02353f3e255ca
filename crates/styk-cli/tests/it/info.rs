use serde_json::json;

use crate::{Run, query, run, styk};

const FACES: &str = "f -4 -3 -2\nf -4 -3 -1\nf -4 -2 -1\n";

/// The corner of a cube, wound anyhow and without its slanted face.
fn open_corner(name: &str, [x, side]: [f64; 2]) -> String {
    format!("o {name}\nv {x} 0 0\nv {} 0 0\nv {x} {side} 0\nv {x} 0 {side}\n{FACES}", x + side)
}

fn info(obj: &str, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pièces.OBJ");
    std::fs::write(&path, obj).unwrap();
    run(styk(&["info"]).arg(path).args(options), "")
}

#[test]
fn an_open_part_has_no_volume_and_its_name_cannot_drive_the_terminal() {
    let obj = open_corner("a", [0.0, 6.0]) + "f -3 -2 -1\n" + &open_corner("\x1b[2J\u{202e}\"b", [9.0, 2.0]);
    let answer = &info(&obj, &["--json"]).answers()[0];
    assert_eq!((&answer["triangles"], &answer["closed"]), (&json!(7), &json!(false)));
    assert_eq!(answer["parts"][0]["volume"], 36.0);
    let open = json!({"name": "\x1b[2J\u{202e}\"b", "triangles": 3, "min": [9.0, 0.0, 0.0], "max": [11.0, 2.0, 2.0],
        "area": 6.0, "closed": false, "volume": null, "self_pairs": 0});
    assert_eq!(answer["parts"][1], open);
    let text = info(&obj, &[]).stdout;
    assert!(text.contains("open in 1 of 2") && text.contains(r#"open  \u{1b}[2J\u{202e}"b"#), "{text}");
}

#[test]
fn faces_in_separate_groups_still_close_a_solid() {
    let answer = &info(&(open_corner("a", [0.0, 6.0]) + "o lid\nf 2 3 4\n"), &["--json"]).answers()[0];
    assert_eq!((&answer["volume"], &answer["parts"][1]["closed"]), (&json!(36.0), &json!(false)));
}

#[test]
fn parts_that_overlap_count_once_however_they_are_wound() {
    let corner = |name: &str, [x, y, z]: [f64; 3], side: f64| {
        let corners = [[x, y, z], [x + side, y, z], [x, y + side, z], [x, y, z + side]];
        let corners = String::from_iter(corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        format!("o {name}\n{corners}f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n")
    };
    // A negative side turns the corner inside out.
    let cases = [([0.0; 3], 12.0, 288.0), ([6.0, 0.0, 0.0], 12.0, 540.0), ([3.0; 3], -2.0, 288.0)];
    for (place, side, volume) in cases {
        let answer =
            &info(&(corner("a", [0.0; 3], 12.0) + &corner("b", place, side)), &["--json"]).answers()[0];
        assert!((answer["volume"].as_f64().unwrap() - volume).abs() < 1e-9, "{answer}");
    }
}

#[test]
fn a_cavity_is_no_part_of_the_volume() {
    let inner = "f -3 -2 -1\nv 1 1 1\nv 4 1 1\nv 1 4 1\nv 1 1 4\n";
    let obj = open_corner("a", [0.0, 12.0]) + inner + FACES + "f -3 -2 -1\n";
    assert_eq!(info(&obj, &["--json"]).answers()[0]["volume"], 288.0 - 4.5);
}

#[test]
fn the_query_measures_the_posed_mesh_without_unused_vertices() {
    let mesh = json!({"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [9, 9, 9]],
        "triangles": [[0, 1, 2]], "scale": 2, "position": [0, 0, 5]});
    let lines =
        [mesh, json!({"type": "sphere", "radius": 1})].map(|a| json!({"query": "info", "a": a}).to_string());
    let answers = query(lines.join("\n")).answers();
    let expected = json!({"triangles": 1, "min": [0.0, 0.0, 5.0], "max": [2.0, 2.0, 5.0], "area": 2.0,
        "closed": false, "volume": null});
    assert_eq!(answers[0], expected);
    assert!(answers[1]["error"].as_str().unwrap().contains("type `mesh`"));
}
