//! The page of `styk clash --html`, in a browser.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::{Browser, HOSTILE, is_drawn, is_orange};
use crate::{run, styk};

fn is_blue([r, _, b]: [i32; 3]) -> bool {
    b > r + 50
}

fn is_red([r, g, b]: [i32; 3]) -> bool {
    r > g + 90 && b >= g
}

fn page(arguments: &[&str]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    let run = run(styk(&["clash"]).args(arguments).arg("--html").arg(&file), "");
    assert_eq!(run.status, Some(1), "{}", run.stderr);
    (folder, file)
}

fn page_of_scene(file_name: &str, parts: Vec<Value>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join(file_name);
    fs::write(&scene, json!({"parts": parts, "touch": 1e-5}).to_string()).unwrap();
    page(&[scene.to_str().unwrap()])
}

fn gearbox() -> (TempDir, PathBuf) {
    page(&["examples/gearbox.obj", "--unit", "mm", "--clearance", "0.2"])
}

/// A bar through the top of a cube.
fn cube_and_bar(name: &str, far: f64) -> Vec<Value> {
    vec![
        json!({"name": name, "type": "box", "half_extents": [1, 1, 1], "position": [far, far, 0]}),
        json!({"name": "bar", "type": "box", "half_extents": [0.25, 0.5, 1], "position": [far, far, 1.5]}),
    ]
}

fn data_of(file: &Path) -> Value {
    let text = fs::read_to_string(file).unwrap();
    let (_, rest) = text.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn it_draws_and_follows_the_mouse_and_the_keys() {
    let (_folder, file) = gearbox();
    let Some(mut browser) = Browser::open(&file, &["--force-prefers-reduced-motion"]) else { return };
    let overview = browser.picture();
    assert!(overview.share(is_drawn) > 0.1);
    assert_eq!(overview.share(is_orange), 0.0);

    browser.click("#row2");
    let chosen = browser.picture();
    assert!(chosen.change_from(&overview) > 0.2);
    assert!(
        chosen.share(is_orange) > 0.005 && chosen.share(is_blue) > 0.005 && chosen.share(is_red) > 0.0005
    );
    assert!(browser.text("#detail h2").starts_with("2. Clash"));

    browser.press("ArrowDown");
    assert_eq!(browser.text("[aria-selected=true] .number"), "3");
    browser.press("Escape");
    assert!(browser.picture().change_from(&overview) < 0.001);

    browser.click("#kinds .near");
    assert_eq!(browser.texts(".row .kind"), ["near"]);
    browser.click("#kinds button");
    browser.press("/");
    browser.type_text("DOWEL");
    assert_eq!(browser.texts(".row .part"), ["dowel", "base"]);

    let moves: [fn(&mut Browser); 4] = [
        |browser| browser.drag("canvas", "left", 80.0),
        |browser| browser.drag("canvas", "right", 80.0),
        |browser| browser.scroll("canvas", 200.0),
        |browser| browser.press("+"),
    ];
    let mut before = browser.picture();
    for (number, make_move) in moves.into_iter().enumerate() {
        make_move(&mut browser);
        let after = browser.picture();
        assert!(after.change_from(&before) > 0.03, "move {number}");
        before = after;
    }
}

#[test]
fn names_stay_text_and_far_parts_look_the_same() {
    let (_near_folder, near) = page_of_scene("<b>&.json", cube_and_bar(HOSTILE, 0.0));
    let (_far_folder, far) = page_of_scene("far.json", cube_and_bar("cube", 1e8));
    let Some(mut browser) = Browser::open(&near, &[]) else { return };
    browser.click("#row1");
    let picture = browser.picture();
    assert_eq!(browser.texts(".row .part"), [HOSTILE, "bar"]);
    assert!(browser.text("#detail").contains(HOSTILE));
    assert_eq!(
        browser.evaluate("[document.title, document.images.length]"),
        json!(["<b>&.json: clash report", 0])
    );
    browser.drag("canvas", "right", 30.0);
    browser.click("canvas");
    assert!([HOSTILE, "bar"].contains(&browser.text(".pin.name").as_str()));

    browser.visit(&far);
    browser.click("#row1");
    assert!(picture.share(is_red) > 0.001 && browser.picture().change_from(&picture) < 0.001);
}

#[test]
fn without_webgl_the_list_still_works() {
    let (_folder, file) = page(&["examples/gearbox.obj", "--ignore", "bolt*", "nut*"]);
    let Some(mut browser) = Browser::open(&file, &["--disable-3d-apis"]) else { return };
    assert_eq!(browser.texts("#scope li"), ["not checked: bolt* with nut*", "pairs checked: 480 of 496"]);
    assert!(browser.text("#view").contains("needs WebGL 2"));
    browser.click("#row1");
    assert!(browser.text("#detail").contains("dowel"));
}

#[test]
fn the_curve_is_where_the_surfaces_cross() {
    let (_folder, file) = page_of_scene("scene.json", cube_and_bar("cube", 0.0));
    let curve = &data_of(&file)["findings"][0]["curve"];
    let found = [&curve["center"][0], &curve["center"][1], &curve["center"][2], &curve["radius"]];
    for (found, expected) in found.into_iter().zip([0.0, 0.0, 1.0, f64::hypot(0.25, 0.5)]) {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-12, "{curve}");
    }
}

#[test]
fn instances_are_stored_once_and_too_many_are_simplified() {
    let mesh = |name: String, file: &str, position: [usize; 3]| {
        let file = format!("{}/../../examples/{file}", env!("CARGO_MANIFEST_DIR"));
        json!({"name": name, "type": "mesh", "file": file, "position": position})
    };
    let knots = (0..5000).map(|it| mesh(it.to_string(), "knot.stl", [3 * (it % 70), 3 * (it / 70), 5]));
    let gears = (0..2).map(|it| mesh(format!("gear {it}"), "gear.obj", [it, 0, 0]));
    let (_folder, file) = page_of_scene("many.json", knots.chain(gears).collect());
    assert!(fs::metadata(&file).unwrap().len() < 1_000_000);
    let models = data_of(&file)["stage"]["models"].take();
    let [gear, knot] = &models.as_array().unwrap()[..] else { panic!("{models}") };
    assert_eq!((&gear["simplified"], &gear["triangles"][1]), (&json!(false), &json!(768)));
    assert!(knot["simplified"] == true && (500..=2000).contains(&knot["triangles"][1].as_u64().unwrap()));

    // Opened on the finding, the view has only a few of the parts to draw.
    let Some(mut browser) = Browser::open(&file.with_extension("html#1"), &[]) else { return };
    assert!(browser.text(".notice").contains("5,000 parts simplified"));
}

/// Pins that each sink into a plate, by a tenth more than the one before.
fn pins_in_plate(pins: &[(&str, u32)]) -> Vec<Value> {
    let pin = |&(name, place): &(&str, u32)| {
        let position = [3.0 * f64::from(place), 0.0, 1.9 - 0.1 * f64::from(place % 8)];
        json!({"name": name, "type": "box", "half_extents": [0.25, 0.25, 1], "position": position})
    };
    let plate = json!({"name": "plate", "type": "box", "half_extents": [2000, 2, 1]});
    pins.iter().map(pin).chain([plate]).collect()
}

#[test]
fn hundreds_of_findings_are_filtered_grouped_and_counted() {
    let names = Vec::from_iter((0..450).map(|place| format!("pin {place}")));
    let pins = Vec::from_iter(names.iter().map(String::as_str).zip(0..));
    let (_folder, file) = page_of_scene("pins.json", pins_in_plate(&pins));
    let Some(mut browser) = Browser::open(&file, &["--disable-3d-apis"]) else { return };
    assert_eq!(browser.text("#list > button"), "250 more");
    for (text, count) in
        [("pin 1", 1), ("pin 1?", 10), ("*1", 45), ("PIN 1", 111), ("in 1*", 0), ("p*e", 450)]
    {
        browser.set("#search", text);
        assert_eq!(browser.text("#kinds .all b"), count.to_string(), "{text}");
    }
    browser.set("#other", "pin ?");
    assert!(browser.text("#count").starts_with("10 of 450 findings · 1 part matches “p*e” · 10 parts match"));
    browser.set("#sense", "hide");
    assert_eq!(browser.text("#kinds .clash b"), "440");

    browser.click("#count button");
    browser.set("#grouping", "part");
    assert_eq!(browser.texts(".group")[..2], ["plate450 faults of 450", "pin 71 fault of 1"]);
    browser.click(".group + .group");
    assert_eq!(browser.texts(".row .part"), ["pin 7", "plate"]);
    (0..2).for_each(|_| browser.press("ArrowDown"));
    assert_eq!(browser.texts("[aria-selected=true] .part"), ["pin 15", "plate"]);
}

#[test]
fn a_link_finds_its_pair_after_others_are_added_and_namesakes_renumbered() {
    let (_old_folder, old) =
        page_of_scene("old.json", pins_in_plate(&[("a&b", 0), ("pin #1", 1), ("pin #2", 2)]));
    let (_new_folder, new) =
        page_of_scene("new.json", pins_in_plate(&[("pin #1", 5), ("pin #2", 1), ("a&b", 6)]));
    let Some(mut browser) = Browser::open(&old, &["--disable-3d-apis"]) else { return };
    let links = ["#row1", "#row2", "#row3"].map(|row| {
        browser.click(row);
        browser.evaluate("location.hash")
    });
    let chosen = links.map(|link| {
        browser.visit(&new.with_extension(format!("html{}", link.as_str().unwrap().replace('.', "%2E"))));
        browser.text("[aria-selected=true] .part") + &browser.text("#detail > .warning:first-child")
    });
    assert_eq!(
        chosen,
        [
            "This report has no finding between pin #2 and plate that fits the link.",
            "pin #2plate",
            "a&bplate"
        ]
    );
}

#[test]
fn a_section_shows_the_overlap_and_labels_stay_on_a_narrow_screen() {
    let name = "a name that goes on ".repeat(9);
    let (_folder, file) = page_of_scene("scene.json", cube_and_bar(&name, 0.0));
    let Some(mut browser) = Browser::open(&file, &["--force-prefers-reduced-motion"]) else { return };
    browser.click(".cut");
    browser.click(".section button:nth-child(2)");
    // Across y, the cube's cut face is 2 by 2, the bar adds 0.5 by 1.5, and they share 0.5 by 0.5.
    let picture = browser.picture();
    let share = picture.share(is_red) / picture.share(is_drawn);
    assert!((share - 0.25 / 4.75).abs() < 0.01, "{share}");

    browser.resize(390, 780);
    browser.picture();
    browser.drag("canvas", "right", 40.0);
    browser.click("canvas");
    let [left, _, width, _] = browser.box_of(".pin.name span");
    assert!(left >= 0.0 && left + width <= 390.0 && browser.text(".pin.name") == name);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
}

#[test]
fn its_figures_are_those_of_the_table() {
    let arguments = ["examples/gearbox.obj", "--unit", "m", "--clearance", "0.2"];
    let (table, (_folder, file)) = (run(styk(&["clash"]).args(arguments), "").stdout, page(&arguments));
    let Some(mut browser) = Browser::open(&file, &["--disable-3d-apis"]) else { return };
    let sizes = Vec::from_iter(browser.texts(".row .size").into_iter().filter(|size| !size.is_empty()));
    assert!(
        sizes.len() >= 3
            && sizes.iter().all(|it| it.contains(" m ") && table.contains(&it.replace(" m ", " "))),
        "{sizes:?}"
    );
    assert!(browser.text("#summary").contains("190 m across"));
}

#[test]
fn a_baseline_shows_what_is_new_and_what_is_fixed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let write = |parts| fs::write(path("scene.json"), json!({"parts": parts}).to_string()).unwrap();
    write(pins_in_plate(&[("kept", 0), ("gone", 1)]));
    run(&mut styk(&["clash", &path("scene.json"), &format!("--json={}", path("known.json"))]), "");
    write(pins_in_plate(&[("kept", 0), ("added", 4)]));
    let (_folder, file) = page(&[&path("scene.json"), "--baseline", &path("known.json")]);
    let Some(mut browser) = Browser::open(&file, &[]) else { return };
    assert_eq!(browser.texts(".row .kind"), ["new clash", "known clash", "fixed clash"]);
    assert_eq!(browser.text("#verdict"), "New: 1 clash");
    browser.click("#row1");
    assert!(browser.text("#detail dl").contains("Volume0.125"), "{}", browser.text("#detail"));
    browser.click("#row3");
    assert!(
        browser.text("#detail dl").contains("goneno longer there") && browser.picture().share(is_drawn) > 0.0
    );

    // With no finding at all, it is still the report that says whether all is clear.
    let (_folder, file) = page(&[&path("scene.json"), "--ignore", "*", "*"]);
    browser.visit(&file);
    assert_eq!(browser.text("#verdict.fails"), "Incomplete");
    assert!(browser.text("#scope").starts_with("nothing was checked"));
}
