use crate::query;

const POINTS: &str = r#""a":{"type":"point"},"b":{"type":"point"}"#;

#[track_caller]
fn assert_refused(line: &str, start: &str) {
    let run = query(line);
    assert_eq!(run.status, Some(2), "{line}");
    assert!(run.answers()[0]["error"].as_str().unwrap().starts_with(start), "{}", run.stdout);
}

#[test]
fn a_fault_in_a_body_is_named_with_its_place() {
    let triangle = r#""type":"mesh","vertices":[[0,0,0],[1,0,0],[0,1,0]],"triangles""#;
    let cases = [
        (r#""type":"point","postion":[1,0,0]"#, "a.postion: unknown key"),
        (r#""type":"point","id":1"#, "a.id: unknown key"),
        (r#""type":"sphere","radius":1,"radius":2"#, "a.radius: this key is given twice"),
        (r#""type":"sphere""#, "a: the key `radius` is missing"),
        (r#""type":"sphere","radius":"1""#, "a.radius: expected a number, found string"),
        (r#""type":"sphere","radius":1e31"#, "a.radius: "),
        (r#""type":"point","position":null"#, "a.position: expected a list, found null"),
        (r#""type":"point","radius":1"#, "a.radius: unknown key; expected type, margin"),
        (r#""type":"compound","parts":[["point"]]"#, "a.parts[0]: expected an object, found a list"),
        (r#""type":"teapot""#, "a.type: unknown type `teapot`"),
        (
            r#""type":"compound","parts":[{"type":"point"},{"type":"sphere","radius":-1}]"#,
            "a.parts[1].radius: ",
        ),
        (r#""type":"hull","points":[[0,0,0],[1,0]]"#, "a.points[0]: 3D coordinates in a query that is 2D"),
        (r#""type":"hull","points":[]"#, "a.points: "),
        (r#""type":"hull","points":[],"file":"x.obj""#, "a: give `points` or `file`, not both"),
        (r#""type":"triangle","points":[[0,0],[1,0]]"#, "a.points: expected a list of 3 points"),
        (r#""type":"point","angle":1"#, "a.angle: unknown key"),
        (r#""type":"point","quaternion_xyzw":[0,0,0,0]"#, "a: "),
        (&format!("{triangle}:[[0,1,-1]]"), "a.triangles[0][2]: expected a whole number from 0"),
        (&format!("{triangle}:[[0,1.5,2]]"), "a.triangles[0][1]: expected a whole number from 0"),
        (&format!("{triangle}:[[0,1,3]]"), "a: "),
        (&format!(r#"{triangle}:[[0,1,2]],"scale":0"#), "a.scale: "),
        (&format!(r#"{triangle}:[[0,1,2]],"margin":1"#), "a.margin: "),
        (r#""type":"mesh","file":"missing.obj""#, "a.file: missing.obj: cannot read the file"),
    ];
    for (body, start) in cases {
        assert_refused(&format!(r#"{{"query":"distance","a":{{{body}}},"b":{{"type":"point"}}}}"#), start);
    }
}

#[test]
fn a_malformed_line_is_explained() {
    assert_refused("[1,2]", "expected an object, found a list; write one query a line");
    assert_refused("{", "the JSON is cut short");
    assert_refused("{} {}", "not valid JSON: trailing characters at column 4");
    assert_refused(r#"{"distance":NaN}"#, "not valid JSON");
    assert_refused(r#"{"id":1,"id":2}"#, "id: this key is given twice");
    assert_refused(r#"{"query":"near"}"#, "query: `near` is unknown");
    assert_refused(&format!(r#"{{"query":"within",{POINTS}}}"#), "the key `distance` is missing");
    assert_refused(&format!(r#"{{"query":"intersect","accuracy":1,{POINTS}}}"#), "accuracy: unknown key");
}

#[test]
fn endless_nesting_does_not_overflow_the_stack() {
    let line = format!(r#"{{"a":{}"#, r#"{"type":"compound","parts":["#.repeat(100_000));
    assert_refused(&line, "lists and objects nest too deep");
}

#[test]
fn the_run_goes_on_after_a_bad_line_which_keeps_its_id_and_number() {
    let good = format!(r#"{{"query":"intersect",{POINTS}}}"#);
    let run = query([good.as_bytes(), b"\n\n{\"id\":7,oops\n\"\xE9\"\n", good.as_bytes()].concat());
    let answers = run.answers();
    assert_eq!((run.status, answers.len()), (Some(2), 4));
    assert_eq!([&answers[1]["id"], &answers[1]["line"], &answers[2]["line"]], [7, 3, 4]);
    assert_eq!(answers[3]["hit"], true);
    assert!(run.stderr.contains("2 of 4 queries failed, the first on line 3"), "{}", run.stderr);
}

#[test]
fn an_id_after_the_fault_is_kept() {
    assert_eq!(query(r#"{"a":{"radius":"1"},"id":[7]}"#).answers()[0]["id"][0], 7);
}

#[test]
fn compounds_nest_up_to_the_stated_limit() {
    let nested =
        format!(r#"{}{{"type":"point"}}{}"#, r#"{"type":"compound","parts":["#.repeat(32), "]}".repeat(32));
    let run = query(format!(r#"{{"query":"intersect","a":{nested},"b":{{"type":"point"}}}}"#));
    assert_eq!(run.stdout, "{\"hit\":true}\n", "{}", run.stderr);
}
