//! Path files as people and programs save them.

use crate::path::{HIT, Rig, assert_near};

#[test]
fn every_way_of_saving_a_path_reads_the_same() {
    let rig = Rig::new();
    let clean = rig.report(HIT, &[]);
    let forms = [
        "\u{FEFF}sep=;\r\nTrial 3 2031;;\r\n\r\nTime (s);Turn;Reach out;\r\n0;-0,5;0;\r\n;;\r\n2;0,5;0\r\n4,5;2,5;0",
        "\"time\", \"turn\", \"reach_out\"\r0, \"−0,5\", 0\r2, \"0,5\", 0\r\"4,5\", \"2,5\", 0\r",
        "reach_out [mm]\tturn (rad)\tt (ms)\n0\t-5E-01\t0\n0\t+.5\t2000\n0\t2.5\t4500\n",
        "# time turn reach_out\n0  -0.5 0\n# a remark\n2   0.5 0\n4.5 2.5 0\n",
        "time,turn,reach_out\n# time,reach_out,turn\n0,-0.5,0\n2,0.5,0\n4.5,2.5,0\n",
        "Timestamp,last night\n# time,turn,reach_out\n0,-0.5,0\n2,0.5,0\n4.5,2.5,0\n",
        ",time,turn,reach_out\n0,0,-0.5,0\n1,2,0.5,0\n,time,turn,reach_out\n2,4.5,2.5,0\n",
        "step,time,turn,reach_out,no.\nhome,0,-0.5,0,7\n\"up, then on\",2,0.5,0,8\n,4.5,2.5,0,9\n",
        r#"[{"time": 0, "turn": -0.5, "reach_out": 0, "note": "home"}, {"reach_out": 0, "turn": 0.5, "time": 2},
            {"time": 4.5, "turn": 2.5, "reach_out": 0}]"#,
        r#"{"header": {}, "note": "mine", "joint_names": ["reach_out", "turn"], "points": [
            {"positions": [0, -0.5], "time_from_start": 0, "velocities": []},
            {"positions": [0, 0.5], "time_from_start": {"secs": 2, "nsecs": 0}},
            {"positions": [0, 2.5], "time_from_start": {"sec": 4, "nanosec": 500000000}}]}"#,
    ];
    for form in forms {
        assert_eq!(rig.report(form, &["--skip-column", "no*"]), clean, "{form}");
    }
    let utf16 = Vec::from_iter(format!("\u{FEFF}{}", forms[0]).encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(rig.report(utf16, &[]), clean);
    for (path, options) in
        [("turn (°),reach_out\n0,0\n150,0", &[][..]), ("turn,reach_out\n0,0\n150,0", &["--degrees"])]
    {
        assert_near(&rig.report(path, options)["fraction"], f64::acos(-0.4).to_degrees() / 150.0, 1e-5);
    }
}

#[test]
fn a_path_that_is_incomplete_or_ambiguous_is_refused() {
    let rig = Rig::new();
    for (path, cause) in [
        ("turn,reach_out,tilt\n0,0,0", "no joint named `tilt`; there are `turn`, `reach_out`"),
        ("turn\n0", "--fixed reach_out=0"),
        ("turn,reach_out\n0,0\n1,", "line 3: no value for `reach_out`"),
        ("turn,reach_out\n0,nan", "line 2: expected a number for `reach_out`, found `nan`"),
        ("turn,reach_out\n0,0\n#REF!,0", "line 3: expected a number for `turn`"),
        ("turn,reach_out\n0,1e99", "line 2: joint `reach_out`"),
        ("turn,reach_out\n0,5,0,25", "decimal commas"),
        ("turn;reach_out\n0,5;0.25", "one decimal mark"),
        ("turn\treach_out (mm)\n0\t1,200", "thousands separator"),
        ("turn,reach_out,Turn\n0,0,1", "the same thing"),
        ("turn (mm),reach_out\n0,0", "turns, so"),
        (",turn,reach_out\n7.5,0,0", "column 1 has values but no heading"),
        ("turn,reach_out,Remarks\n0,0,7\n0,0,fine", "`Remarks`; pass over the column with --skip-column"),
        ("\nSpeed,0.5,0.2\nturn,reach_out\n0,0", "before the numbers of line 2"),
        ("0,0\n1,0", "add a header such as `turn,reach_out`"),
        ("2.5,0\nturn,reach_out\n0,0", "add a header"),
        ("turn,reach_out\n", "no waypoints"),
        ("t,turn,reach_out\n1,0,0\n0,0,0", "line 3: the time goes back"),
        (
            r#"{"joint_names": ["turn", "reach_out"], "points": [[0, 0], [1]]}"#,
            "points[1]: expected a list of 2",
        ),
        (r#"{"version": 2}"#, "version 1"),
        (r#"[{"turn": 0, "reach_out": 0}, {"turn": 1}]"#, "`reach_out` is missing"),
        (r#"[{"turn": 0}, {"turn": 1, "reach_out": 0}]"#, "more keys"),
    ] {
        rig.assert_refused(path, &[], cause);
    }
}
