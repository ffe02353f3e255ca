//! The `sweep` query.

use std::f64::consts::PI;

use serde_json::Value;

use crate::query;

fn sweep(a: &str, b: &str, options: &str) -> Value {
    query(format!(r#"{{"query":"sweep","a":{{{a}}},"b":{{{b}}}{options}}}"#)).answers().remove(0)
}

#[track_caller]
fn assert_time(answer: &Value, expected: f64) {
    let time = answer["time"].as_f64().unwrap_or(f64::NAN);
    assert!(answer["hit"] == true && expected - 1e-5 < time && time <= expected, "{expected}: {answer}");
}

const FLOOR: &str = r#""type":"halfspace","normal":[0,0,1]"#;

#[test]
fn what_the_end_pose_leaves_out_stays() {
    let rod = r#""type":"box","half_extents":[0,0,2],"position":[0,0,1],"rpy":[1.5707963267948966,0,0]"#;
    assert_time(&sweep(&format!(r#"{rod},"to":{{"position":[0,0,-3]}}"#), FLOOR, ""), 0.25);
    assert_time(&sweep(&format!(r#"{rod},"to":{{"rpy":[0,0,0]}}"#), FLOOR, ""), 1.0 / 3.0);
    assert_eq!(sweep(&format!(r#"{rod},"to":{{}}"#), FLOOR, "")["hit"], false);
}

#[test]
fn a_planar_turn_goes_as_far_as_given() {
    let hand =
        |end: f64| format!(r#""type":"segment","points":[[0,0],[2,0]],"angle":1,"to":{{"angle":{end}}}"#);
    let pin = r#""type":"point","position":[1,0]"#;
    assert_time(&sweep(&hand(11.0), pin, ""), (2.0 * PI - 1.0) / 10.0);
    assert_time(&sweep(&hand(-9.0), pin, ""), 0.1);
}

#[test]
fn options_reach_the_sweep() {
    let ball = |from, to| {
        format!(r#""type":"sphere","radius":1,"position":[0,0,{from}],"to":{{"position":[0,0,{to}]}}"#)
    };
    assert_time(&sweep(&ball(5, 1), FLOOR, r#","clearance":2"#), 0.5);
    assert_eq!(sweep(&ball(1, 5), FLOOR, "")["time"], 0.0);
    assert_eq!(sweep(&ball(1, 5), FLOOR, r#","ignore_parting":true"#)["hit"], false);
    let cut = sweep(&ball(5, 0), FLOOR, r#","max_steps":1"#);
    assert!(cut["hit"] == true && cut["certain"] == false, "{cut}");
}

#[test]
fn a_bad_end_pose_is_an_error() {
    for (to, cause) in
        [("[1,2,3]", "object"), (r#"{"radius":2}"#, "unknown key"), (r#"{"angle":2}"#, "unknown key")]
    {
        let answer = sweep(&format!(r#""type":"sphere","radius":1,"to":{to}"#), FLOOR, "");
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{answer}");
    }
}

#[test]
fn a_long_turn_in_space_is_followed_or_refused() {
    let hand = |to: &str| format!(r#""type":"segment","points":[[0,0,0],[2,0,0]],"to":{{{to}}}"#);
    let pin = r#""type":"point","position":[0,1,0]"#;
    assert_time(&sweep(&hand(r#""turn":[0,0,5]"#), pin, ""), 0.1 * PI);
    assert_time(&sweep(&hand(r#""rpy":[0,0,3]"#), pin, ""), PI / 6.0);
    let refused = sweep(&hand(r#""rpy":[0,0,5]"#), pin, "");
    assert!(refused["error"].as_str().is_some_and(|text| text.contains("`turn`")), "{refused}");
}
