//! No default of a clash check hides a fault, or makes one up. The right answers are known by construction.

use fastrand::Rng;
use serde_json::{Value, json};
use styk::clash::Kind;
use styk_io::clash::{Check, Parts, Report};

use crate::clash_models::{Block, Point, between, check, failing, gltf, obj, obj_with, parts, soup, turn};

const SEEDS: u64 = 24;

#[track_caller]
fn assert_one_clash(report: &Report, names: &str, depth: f64) {
    assert_eq!(failing(report), [format!("clash {names}")], "{:?}", report.findings);
    let found = &report.findings[0];
    assert!(
        (found.depth.unwrap() / depth - 1.0).abs() < 0.1 && found.unsettled.is_none(),
        "{found:?}, not {depth}"
    );
}

#[test]
fn a_floor_hides_no_clash_and_makes_none() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (side, depth) = (10_f64.powf(between(rng, 4.0, 6.0)), between(rng, 0.002, 0.8));
        let floor: Block = ([-side, -side, -300.0], [2.0 * side, 2.0 * side, 300.0]);
        let (a, b): (Block, Block) = (([0.0; 3], [10.0; 3]), ([10.0 - depth, 2.0, 0.0], [6.0; 3]));
        let (sin, cos) = between(rng, 0.0, 6.0).sin_cos();
        let write =
            |[x, y, z]: Point| [cos * x - sin * y, sin * x + cos * y, z].map(|x| (x as f32).to_string());
        let report =
            check("a.obj", &obj_with(&[("a", &[a]), ("b", &[b]), ("floor", &[floor])], write), |_| ());
        assert_one_clash(&report, "a+b", depth);
        assert!(
            report.findings.len() == 3 && report.findings.iter().all(|it| it.touch < 1e-4),
            "{:?}",
            report.findings
        );
    }
}

#[test]
fn a_translation_that_two_parts_share_hides_no_clash_and_makes_none() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let [here, there] =
            [(); 2].map(|()| [5e5, 40.0, -5.8e6].map(|x| (x * between(rng, 0.9, 1.1)) as f32));
        let depth = between(rng, 0.0005, 0.02);
        let blocks = [
            ([0.0; 3], [60.0, 20.0, 0.25]),
            ([5.0, 5.0, depth - 1.0], [1.0; 3]),
            ([9.0, 5.0, 0.25], [1.0; 3]),
        ];
        let mut nodes = Vec::from_iter(
            (0..3).zip(["slab", "pipe", "box"]).map(|(n, name)| json!({"name": name, "mesh": n})),
        );
        if seed % 2 == 0 {
            nodes.iter_mut().for_each(|node| node["translation"] = json!(here));
        } else {
            nodes.push(json!({"children": [0, 1, 2], "translation": here.map(f64::from)}));
        }
        nodes.extend((seed % 4 < 2).then(|| json!({"name": "far", "mesh": 1, "translation": there})));
        let report = check("a.gltf", &gltf(&blocks.map(|it| soup(&[it])), nodes.into()), |_| ());
        assert_one_clash(&report, "slab+pipe", depth);
    }
}

#[test]
fn a_rounding_too_coarse_to_tell_is_not_clear() {
    let pair = |first: f64, apart: f64| {
        let nodes = json!([0.0, apart].map(|x| json!({"mesh": 0, "translation": [first + x, 0, 0]})));
        gltf(&[soup(&[([0.0; 3], [1.0; 3])])], nodes)
    };
    for apart in [1.0, 1.5] {
        let report = check("a.gltf", &pair(5_812_345.5, apart), |_| ());
        assert!(report.failures() == 1 && report.findings[0].unsettled > Some(0.5), "{:?}", report.findings);
        assert!(report.notes[0].contains("too coarsely to judge 1 pair"));
        assert_eq!(
            check("a.gltf", &pair(5_812_345.5, apart), |it| it.touch = Some(0.001.into())).failures(),
            0
        );
        assert_eq!(check("a.gltf", &pair(5_812_345.123, apart), |_| ()).failures(), 0, "doubles hold these");
    }
}

/// A row of boxes that are flush but for the last, which is `depth` into the one before.
fn row(rng: &mut Rng, depth: f64) -> [Block; 5] {
    [0_u8, 1, 2, 3, 4].map(|n| {
        let x = 130.0 + 10.0 * f64::from(n) - if n == 4 { depth } else { 0.0 };
        ([x, rng.f64(), rng.f64()], [10.0, between(rng, 8.0, 9.0), between(rng, 8.0, 9.0)])
    })
}

#[test]
fn decimals_that_were_cut_and_then_stored_in_single_precision_show_their_rounding() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, decimals) = (turn(rng), 5 + seed as usize % 2);
        let cut = |point: Point| turn(point).map(|x| format!("{x:.decimals$e}").parse().unwrap());
        let meshes = row(rng, 0.03).map(|block| soup(&[block]).into_iter().map(cut).collect());
        let nodes = Value::from_iter((0..5).map(|n| json!({"name": n.to_string(), "mesh": n})));
        let report = check("a.gltf", &gltf(&meshes, nodes), |_| ());
        assert_one_clash(&report, "3+4", 0.03);
        assert_eq!(report.findings.len(), 4, "seed {seed}");
    }
}

#[test]
fn a_coarse_part_lends_its_rounding_only_to_its_own_pairs() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, [a, b, _, c, d]) = (turn(rng), row(rng, 0.0005));
        let coarse = obj_with(&[("a", &[a]), ("b", &[b])], |point| turn(point).map(|x| format!("{x:.3}")));
        let fine = obj_with(&[("c", &[c]), ("d", &[d])], |point| turn(point).map(|x| x.to_string()));
        let report = check("a.obj", &(coarse + &fine), |_| ());
        assert_one_clash(&report, "c+d", 0.0005);
        assert_eq!((report.findings[1].kind, report.findings[1].touch), (Kind::Touch, 0.002));
    }
}

#[test]
fn a_gap_of_zero_breaks_a_clearance_unless_touches_are_allowed() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, [a, b, _, c, _]) = (turn(rng), row(rng, 0.0));
        let text = obj_with(&[("a", &[a]), ("b", &[b]), ("c", &[c])], |it| turn(it).map(|x| x.to_string()));
        let faults = |clearance: f64, allow_touch| {
            failing(&check("a.obj", &text, |it| {
                (it.clearance, it.allow_touch) = (Some(clearance.into()), allow_touch)
            }))
        };
        assert_eq!(faults(between(rng, 1e-9, 9.0), false), ["touch a+b"]);
        assert_eq!(faults(11.0, true), ["near b+c"]);
        assert!(faults(0.0, false).is_empty());
    }
}

#[test]
fn a_check_of_no_pair_is_not_clear_in_any_report() {
    let text = obj(&[
        ("a", &[([0.0; 3], [1.0; 3])]),
        ("b", &[([5.0; 3], [1.0; 3])]),
        ("c", &[([9.0; 3], [1.0; 3])]),
    ]);
    let report = check("a.obj", &text, |it| it.ignore.push(["*".into(), "*".into()]));
    let saved: Value = serde_json::from_str(&report.to_json()).unwrap();
    assert!(report.failures() == 1 && saved["failures"] == 1);
    assert!(String::from_utf8(report.to_csv()).unwrap().contains("\nunchecked,nothing was checked"));
    let report = check("a.obj", &text, |it| it.ignore.push(["a".into(), "*".into()]));
    assert_eq!((report.failures(), &report.scope[1][..]), (0, "pairs checked: 1 of 3"));
}

#[test]
fn faces_that_cannot_be_joined_are_not_clear() {
    // Two cubes in one place, with an object for each face. The second lacks one, so they cannot be told apart.
    let corners = soup(&[([0.0; 3], [1.0; 3])]);
    let face = |(number, corners): (usize, &[Point])| {
        let vertices = String::from_iter(corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        format!("o face {number}\n{vertices}f -6 -5 -4\nf -3 -2 -1\n")
    };
    let faces = String::from_iter(corners.chunks(6).chain(corners.chunks(6).skip(1)).enumerate().map(face));
    let text = faces + &obj(&[("a", &[([5.0; 3], [1.0; 3])]), ("b", &[([9.0; 3], [1.0; 3])])]);
    let report = check("a.obj", &text, |_| ());
    assert!(
        report.failures() >= 11 && report.unchecked[0].starts_with("face 0: its faces could not be joined")
    );
    assert_eq!(check("a.obj", &text, |it| it.ignore.push(["face*".into(), "*".into()])).failures(), 0);
}

#[test]
fn a_part_alone_is_split_into_its_bodies_and_others_on_request() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, depth) = (turn(rng), between(rng, 0.1, 2.0));
        let (blocks, write) = (row(rng, depth), |point| turn(point).map(|x| (x as f32).to_string()));
        let alone = check("a.obj", &obj_with(&[("all", &blocks)], write), |_| ());
        assert_one_clash(&alone, "all/body #4+all/body #5", depth);
        let text = obj_with(&[("flush", &blocks[..2]), ("crossing", &blocks[2..])], write);
        let whole = check("a.obj", &text, |_| ());
        assert!(
            whole.failures() == 0
                && whole.notes == ["these hold bodies that cross, which --split checks: crossing"]
        );
        assert_one_clash(
            &check("a.obj", &text, |it| it.split = true),
            "crossing/body #2+crossing/body #3",
            depth,
        );
    }
}

#[test]
fn a_clash_has_its_sites_and_its_volume_in_each_report() {
    let teeth = [([1.0, 1.0, 9.0], [2.0; 3]), ([50.0, 1.0, 8.0], [4.0; 3])];
    let report =
        check("a.obj", &obj(&[("bar", &[([0.0; 3], [60.0, 10.0, 10.0])]), ("teeth", &teeth)]), |_| ());
    let saved = &serde_json::from_str::<Value>(&report.to_json()).unwrap()["findings"][0];
    assert!(
        (saved["volume"].as_f64().unwrap() - 36.0).abs() < 1e-6
            && saved["sites"].as_array().unwrap().len() == 2
    );
    let text = report.to_csv();
    let row: std::collections::HashMap<String, String> =
        csv::Reader::from_reader(&text[..]).deserialize().next().unwrap().unwrap();
    assert_eq!(
        ["volume", "touch"].map(|key| row[key].parse().ok()),
        ["volume", "touch"].map(|key| saved[key].as_f64())
    );
    assert_eq!(row["sites"].matches('(').count(), 2);
}

#[test]
fn a_scene_mixes_no_units() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("m.gltf"), gltf(&[soup(&[([0.0; 3], [1.0; 3])])], json!([{"mesh": 0}]))).unwrap();
    let millimetres = obj(&[("a", &[([900.0, 0.0, 0.0], [500.0; 3])])]);
    std::fs::write(path("mm.obj"), &millimetres).unwrap();
    let scene = |names: &[&str]| {
        json!({"parts": Value::from_iter(names.iter().map(|it| json!({"name": it, "type": "mesh", "file": path(it)})))})
            .to_string()
    };
    let refusal = |files: &[(&str, &str)]| parts(files, None).unwrap_err().to_string();
    assert!(refusal(&[("s.json", &scene(&["m.gltf", "mm.obj"]))]).contains("mm.obj states no unit, but"));
    let files = [("s.json", &*scene(&["m.gltf"])), ("a.obj", &millimetres)];
    assert!(refusal(&files).contains("a.obj states no unit, but"));
    assert_one_clash(&Check::default().run(parts(&files, Some("mm")).unwrap()).unwrap(), "s/m.gltf+a", 0.1);
}

#[test]
fn a_cancelled_check_gives_no_report() {
    let check = Check::default();
    check.cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    let text = obj(&[("a", &[([0.0; 3], [2.0; 3])]), ("b", &[([1.0; 3], [2.0; 3])])]);
    assert!(check.run(parts(&[("a.obj", &text)], None).unwrap()).is_err());
}

const TWO_TRIANGLES: [&[u8]; 2] =
    [b"o T\xFCr\nv 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n", b"o T\xE4r\nv 1 1 -1\nv 1 1 1\nv 2 1 1\nf 4 5 6\n"];

#[test]
fn names_in_a_code_page_are_not_matched() {
    let read = |path| Parts::read(&styk_io::Inputs::list(&[path], &[])?, &[]);
    let parts = crate::with_file("doors.obj", TWO_TRIANGLES.concat(), read).unwrap();
    let mut check = Check::default();
    assert!(check.run(parts.clone()).unwrap().warnings().iter().any(|it| it.contains("UTF-8")));
    check.only = vec![["*".into(), "*".into()]];
    assert!(check.run(parts).unwrap_err().to_string().contains("save its file as UTF-8"));
}

#[test]
fn utf_16_that_ends_within_a_character_is_refused() {
    let text = "\u{FEFF}v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\no next";
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(crate::read("whole.obj", &bytes).is_ok());
    assert!(crate::read("cut.obj", &bytes[..bytes.len() - 1]).unwrap_err().to_string().contains("cut short"));
}
