use serde_json::{Value, json};

use crate::{query, run, styk};

pub fn gear_and_knot(options: Value) -> String {
    let mut line = json!({
        "query": "distance",
        "a": {"type": "mesh", "file": "examples/gear.obj"},
        "b": {"type": "mesh", "file": "examples/knot.stl", "position": [3, 0, 0]},
    });
    line.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
    format!("{line}\n")
}

#[test]
fn each_layout_option_changes_the_counts_and_not_the_answer() {
    let options = [
        json!({"stats": false}),
        json!({"stats": true}),
        json!({"stats": true, "volume": "sphere"}),
        json!({"stats": true, "arity": 2}),
        json!({"stats": true, "build": "bottom-up"}),
        json!({"stats": true}),
    ];
    let mut answers = query(options.map(gear_and_knot).concat()).answers();
    let stats =
        Vec::from_iter(answers.iter_mut().map(|answer| answer.as_object_mut().unwrap().remove("stats")));
    assert!(
        answers[0]["distance"].is_f64() && answers.iter().all(|answer| *answer == answers[0]),
        "{answers:?}"
    );
    assert!(stats[0].is_none() && stats[1] == stats[5] && !stats[2..5].contains(&stats[1]), "{stats:?}");
}

#[test]
fn an_unknown_layout_is_refused_with_the_choices() {
    let answers =
        query([json!({"volume": "egg"}), json!({"arity": 3})].map(gear_and_knot).concat()).answers();
    assert!(answers[0]["error"].as_str().unwrap().starts_with("volume: expected one of obb, aabb"));
    assert_eq!(answers[1]["error"], "arity: expected one of 8, 4, 2");
}

#[test]
fn tune_reports_the_layouts_asked_for() {
    let tune = |more: &[&str]| {
        let arguments =
            ["tune", "examples/gear.obj", "examples/knot.stl", "--volume", "obb,sphere", "--arity", "8"];
        run(styk(&arguments).args(["--samples", "4", "--build", "median"]).args(more), "")
    };
    let report = tune(&["--json", "--query", "distance"]).answers().remove(0);
    let trials = report["trials"].as_array().unwrap();
    assert!(trials.len() == 2 && report["pick"] == trials[0] && trials.contains(&report["fastest"]));
    assert!(
        trials
            .iter()
            .all(|trial| trial["measured_seconds"].as_f64() > Some(0.0) && trial["build"] == "median")
    );
    assert!(tune(&[]).stdout.contains("\npick: "));
    assert_eq!(tune(&["--motion", "wobbly"]).status, Some(2));
}
