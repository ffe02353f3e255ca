//! The page of `styk path --html`, in a browser.

use serde_json::json;

use crate::browser::{Browser, HOSTILE, is_drawn, is_orange};
use crate::path::{HIT, Rig, example};

#[test]
fn it_opens_on_the_contact_and_the_slider_moves_the_robot() {
    let rig = Rig::new();
    let file = rig.0.path().join("arm.html");
    assert_eq!(
        example("hit.csv", &["--allow", "base", "table", "--html", file.to_str().unwrap()]).status,
        Some(1)
    );
    let Some(mut browser) = Browser::open(&file, &[]) else { return };
    let contact = browser.picture();
    assert!(contact.share(is_drawn) > 0.05 && contact.share(is_orange) > 0.0);
    assert!(browser.text("#now").ends_with("upper shelfgapin contact"), "{}", browser.text("#now"));
    browser.drag("#slider", "left", -400.0);
    assert!(browser.text("#now").contains("0.000 s"));
    assert!(browser.picture().change_from(&contact) > 0.01);
    browser.press("ArrowRight");
    assert!(!browser.text("#now").contains("0.000 s"));

    // The ball's clearance is cos(turn) + 0.4, and the middle of the plot is near turn = 0.5.
    let wall = json!({"name": HOSTILE, "type": "halfspace", "normal": [1, 0, 0], "position": [-0.5, 0, 0]});
    rig.write("cell.json", json!({"parts": [wall]}).to_string());
    rig.check(HIT, &["--html", "ball.html"]);
    browser.visit(&rig.0.path().join("ball.html"));
    browser.click("#plot");
    let number = |text: &str| text.trim_end_matches(|c: char| !c.is_ascii_digit()).parse::<f64>().unwrap();
    let (turn, gap) = (number(&browser.texts("#joints dd")[0]), number(&browser.texts("#now dd")[3]));
    assert!(
        (15.0..45.0).contains(&turn) && (gap - turn.to_radians().cos() - 0.4).abs() < 0.01,
        "{turn} {gap}"
    );
    assert!(browser.text("#event").contains(HOSTILE) && browser.text("#now").contains(HOSTILE));
    assert_eq!(browser.evaluate("document.images.length"), 0);
}

#[test]
fn it_shows_the_spline_zooms_and_links_to_a_moment() {
    let rig = Rig::new();
    let path = "time,turn,reach_out\n1700000000,0,0\n1700000001,1.5,0\n1700000002,1.5,0\n1700000003,0,0";
    rig.check(path, &["--interpolation", "cubic", "--clearance", "0.2", "--html", "spline.html"]);
    let page = rig.0.path().join("spline.html#t=1.5");
    let Some(mut browser) = Browser::open(&page, &[]) else { return };
    // The spline peaks at 1.25 × 1.5 radians.
    assert_eq!(browser.texts("#joints dd")[0], "107.4°");
    let now = browser.text("#now");
    assert!(now.contains("1.500 s") && now.contains("2023-11-14 22:13:21.500 UTC"), "{now}");
    assert!(browser.text("#event").contains("100 mm between ball and wall"), "{}", browser.text("#event"));
    assert!(browser.texts("#plot text").contains(&"3 s".into()));
    (0..3).for_each(|_| browser.click("#zoom-in"));
    let labels = browser.texts("#plot text");
    assert!(labels.contains(&"1.52 s".into()) && !labels.contains(&"3 s".into()), "{labels:?}");
    browser.press("ArrowRight");
    let linked = browser.evaluate("parseFloat(document.getElementById('link').hash.slice(3))");
    assert!(linked.as_f64().is_some_and(|time| 1.5 < time && time < 1.51), "{linked}");
}

#[test]
fn a_pair_that_keeps_its_own_clearance_is_no_fault() {
    let rig = Rig::new();
    let options = ["--clearance", "2", "--pair-clearance", "ball", "wall", "0.1", "--html", "own.html"];
    assert_eq!(rig.check("turn,reach_out\n0,0\n1,0\n", &options).status, Some(0));
    let Some(mut browser) = Browser::open(&rig.0.path().join("own.html"), &[]) else { return };
    assert_eq!(browser.evaluate("document.querySelectorAll('.fault').length"), 0);
}
