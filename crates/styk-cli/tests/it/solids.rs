//! Solid meshes, height fields, point clouds and voxel sets.

use crate::{assert_distance, query, run, styk};

const TETRAHEDRON: &str = r#""type":"mesh","vertices":[[0,0,0],[9,0,0],[0,9,0],[0,0,9]],"triangles":[[0,1,2],[0,1,3],[0,2,3],[1,2,3]]"#;

fn from_point(body: &str) -> serde_json::Value {
    query(format!(r#"{{"query":"distance","a":{{"type":"point","position":[1,2,2]}},"b":{{{body}}}}}"#))
        .answers()
        .remove(0)
}

#[test]
fn no_body_loses_its_keys() {
    assert_distance(&from_point(TETRAHEDRON), 1.0);
    assert_distance(&from_point(&format!(r#"{TETRAHEDRON},"solid":true"#)), -1.0);
    assert_distance(&from_point(r#""type":"heightfield","heights":[[5,5],[5,5]],"spacing":[2,4]"#), 0.0);
    let ground =
        |keys| from_point(&format!(r#""type":"heightfield","heights":[[5,5],[5,5]],"spacing":[8,8]{keys}"#));
    assert_distance(&ground(""), -2.0);
    assert_distance(&ground(r#","depth":0"#), 3.0);
    assert_distance(&ground(r#","depth":1,"up":"y","position":[0,-6,0]"#), 3.0);
    assert_eq!(ground(r#","holes":[[0,0]]"#), serde_json::json!({"distance": null}));
    assert!(ground(r#","holes":[[1,0]]"#)["error"].as_str().unwrap().contains("holes[0]"));
    assert_distance(&from_point(r#""type":"pointcloud","points":[[9,9,9],[0,0,0]],"radius":0.5"#), 2.5);
    assert_distance(&from_point(r#""type":"voxels","cells":[[-2,0,0]],"size":3"#), 4.0);
}

#[test]
fn ragged_rows_and_fractional_cells_are_not_accepted() {
    let error = |body| from_point(body)["error"].as_str().unwrap().to_owned();
    assert!(
        error(r#""type":"heightfield","heights":[[0,0],[0],[0,0,0]],"spacing":[1,1]"#).contains("heights[1]")
    );
    assert!(error(r#""type":"voxels","cells":[[0.5,0,0]],"size":1"#).contains("whole number"));
}

#[test]
fn the_solid_option_does_not_call_a_buried_ball_apart() {
    let mesh = format!("{{{TETRAHEDRON}}}");
    let arguments = ["distance", &mesh, "sphere:0.5", "--position-b", "1,2,2"];
    assert!(run(&mut styk(&arguments), "").stdout.starts_with("apart by 0.5"));
    assert!(run(styk(&arguments).arg("--solid"), "").stdout.starts_with("B, or a piece of it, is inside A"));
    let open = mesh.replace(",[1,2,3]", "");
    assert!(run(&mut styk(&["distance", &open, "point", "--solid"]), "").stderr.contains("A is not closed"));
}
