use serde_json::{Value, json};

use crate::query;

fn answer(line: Value) -> Value {
    query(line.to_string()).answers().remove(0)
}

#[test]
fn contacts_look_ahead_only_when_asked() {
    let floor = json!({"type": "polyline", "points": [[-4, 0], [0, 0], [4, 0]]});
    let disc = json!({"type": "circle", "radius": 1, "position": [1, 1.25]});
    assert_eq!(answer(json!({"query": "contacts", "a": floor, "b": disc})), json!({"manifolds": []}));
    let contact = json!({
        "distance": 0.25, "point_a": [1.0, 0.0], "point_b": [1.0, 0.25],
        "feature_a": {"edge": [1, 2]}, "feature_b": {"vertex": 0}, "part_a": 1,
    });
    assert_eq!(
        answer(json!({"query": "contacts", "max_distance": 1, "a": floor, "b": disc})),
        json!({"manifolds": [{"normal": [0.0, 1.0], "contacts": [contact]}]})
    );
}

#[test]
fn the_separating_axis_names_its_face_and_refuses_a_sphere() {
    let (cube, point) =
        (json!({"type": "box", "half_extents": [1, 1, 1]}), json!({"type": "point", "position": [0, 3, 0]}));
    assert_eq!(
        answer(json!({"query": "separating_axis", "a": cube, "b": point})),
        json!({"separation": 2.0, "axis": [0.0, 1.0, 0.0], "feature_a": {"face": 2}, "feature_b": {"vertex": 0}})
    );
    let refused =
        answer(json!({"query": "separating_axis", "a": cube, "b": {"type": "sphere", "radius": 1}}));
    assert!(refused["error"].as_str().unwrap().contains("no margin"), "{refused}");
}

#[test]
fn a_one_sided_floor_lets_rays_and_bodies_through_from_behind() {
    let line = json!({"type": "polyline", "points": [[4, 0], [-4, 0]], "one_sided": true});
    let sheet = json!({
        "type": "mesh", "vertices": [[-4, -4, 0], [4, -4, 0], [0, 4, 0]], "triangles": [[0, 1, 2]], "one_sided": true,
    });
    for (floor, round, dimension) in [(&line, "circle", 2), (&sheet, "sphere", 3)] {
        let up = |height: f64| json!([0.0, 0.0, height][3 - dimension..]);
        for (height, is_in_front) in [(0.5, true), (-0.5, false)] {
            let ray = json!({"query": "raycast", "a": floor, "origin": up(height), "direction": up(-height)});
            assert_eq!(answer(ray)["hit"], is_in_front);
            let ball = json!({"type": round, "radius": 1, "position": up(height)});
            let found = answer(json!({"query": "contacts", "a": floor, "b": ball}));
            assert_eq!(found["manifolds"].as_array().unwrap().len(), usize::from(is_in_front), "{found}");
        }
    }
    let mut solid = sheet;
    solid["solid"] = json!(true);
    let refused = answer(json!({"query": "project", "a": solid, "point": [0, 0, 1]}));
    assert!(refused["error"].as_str().unwrap().starts_with("a.one_sided"), "{refused}");
}

#[test]
fn a_ray_can_skip_back_faces_or_give_the_exit() {
    let cube = json!({"type": "box", "half_extents": [1, 1, 1]});
    let cast = |x: f64, faces: &str| {
        answer(
            json!({"query": "raycast", "a": cube, "origin": [x, 0, 0], "direction": [1, 0, 0], "faces": faces}),
        )
    };
    for (x, faces, time) in [(-3.0, "front", 2.0), (-3.0, "back", 4.0), (0.0, "any", 0.0), (0.0, "back", 1.0)]
    {
        assert!((cast(x, faces)["time"].as_f64().unwrap() - time).abs() < 1e-12, "{}", cast(x, faces));
    }
    assert_eq!(cast(0.0, "front")["hit"], false);
    assert!(cast(0.0, "exit")["error"].as_str().unwrap().starts_with("faces"));
}
