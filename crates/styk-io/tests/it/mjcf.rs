//! The expected values are closed forms, and MuJoCo gives the same.

use std::f64::consts::FRAC_PI_2;

use styk_io::{Error, SrdfWriter, Urdf};
use styk_robot::{Geometry, Robot};

use crate::robot_files::touches_itself;
use crate::urdf::{TETRAHEDRON, write};

fn load_with(inside: &str, others: &[(&str, &str)]) -> Result<Robot, Error> {
    let top = tempfile::tempdir().unwrap();
    others.iter().for_each(|(name, text)| write(top.path(), name, text));
    Urdf::from_text(format!("<mujoco>\n{inside}</mujoco>"), top.path()).load()
}

fn load(inside: &str) -> Robot {
    load_with(inside, &[]).unwrap()
}

#[track_caller]
fn assert_at(robot: &Robot, values: &[f64], expected: [f64; 3]) {
    let tip = robot.description().links.iter().position(|link| link.name == "tip").unwrap();
    let found = robot.link_poses(values).unwrap()[tip].position();
    assert!((0..3).all(|at| (found[at] - expected[at]).abs() < 1e-12), "{found:?}");
}

fn with_tip(body: &str, inside: &str) -> String {
    format!(
        "<worldbody><body {body}>{inside}<geom size='.1'/><body name='tip' pos='1 0 0'/></body></worldbody>"
    )
}

#[test]
fn each_way_to_turn_a_body_agrees() {
    for (compiler, turn, expected) in [
        ("", "quat='2 0 0 2'", [0.0, 1.0, 0.0]),
        ("", "axisangle='0 0 3 90'", [0.0, 1.0, 0.0]),
        ("", "xyaxes='0 2 0 -1 1 0'", [0.0, 1.0, 0.0]),
        ("", "zaxis='1 0 0'", [0.0, 0.0, -1.0]),
        ("", "zaxis='8.742278e-8 0 -1'", [1.0, 0.0, 0.0]),
        ("", "euler='90 0 90'", [0.0, 0.0, 1.0]),
        ("eulerseq='XYZ'", "euler='90 0 90'", [0.0, 1.0, 0.0]),
        ("angle='radian'", "euler='0 0 3.141592653589793'", [-1.0, 0.0, 0.0]),
    ] {
        assert_at(&load(&format!("{}<compiler {compiler}/>", with_tip(turn, ""))), &[], expected);
    }
}

#[test]
fn joints_have_anchors_references_and_keyframes() {
    let hinge = load(&with_tip(
        "pos='0 0 1'",
        "<joint type='slide' axis='2 0 0' ref='1'/><joint pos='-1 0 0' ref='90' range='0 180'/>",
    ));
    assert_at(&hinge, &[1.0, FRAC_PI_2], [1.0, 0.0, 1.0]);
    assert_at(&hinge, &[4.0, 2.0 * FRAC_PI_2], [2.0, 2.0, 1.0]);
    assert_eq!(hinge.variables()[1].limits, Some([0.0, 2.0 * FRAC_PI_2]));
    for (joint, qpos, expected) in [
        ("<joint type='ball'/>", "1 0 1 0", [0.0, 0.0, 4.0]),
        ("<freejoint/>", "1 2 3 1 0 0 1", [1.0, 3.0, 3.0]),
    ] {
        let robot = load(&format!(
            "{}<keyframe><key name='k' qpos='{qpos}'/></keyframe>",
            with_tip("pos='0 0 5'", joint)
        ));
        assert_at(&robot, &robot.configuration(robot.state("k").unwrap()).unwrap(), expected);
    }
}

#[test]
fn defaults_frames_and_includes_make_the_geoms() {
    let part = "<mujoco><default><geom type='box' size='1 2 3' euler='0 0 90'/><mesh scale='2 1 1'/>
        <default class='rod'><geom type='capsule' size='.5'/></default></default>
        <asset><mesh file='m.obj'/></asset></mujoco>";
    let inside =
        "<compiler meshdir='assets'/><include file='sub/part.xml'/><worldbody><geom size='4' quat='1 0 0 0'/>
        <frame pos='0 0 1' childclass='rod'><geom fromto='0 0 0 0 4 0'/></frame><geom type='mesh' mesh='m'/>
        <geom type='mesh' mesh='absent' contype='0' conaffinity='0'/></worldbody>";
    let robot = load_with(inside, &[("sub/part.xml", part), ("assets/m.obj", TETRAHEDRON)]).unwrap();
    let [cuboid, rod, mesh] = &robot.description().links[0].colliders[..] else { panic!("{robot:?}") };
    assert!(matches!(cuboid.geometry, Geometry::Box { half_extents: [4.0, 2.0, 3.0] }));
    assert!(matches!(rod.geometry, Geometry::Capsule { radius: 0.5, half_height: 2.0 }));
    assert!(cuboid.origin.rpy == [0.0; 3] && (mesh.origin.rpy[2] - FRAC_PI_2).abs() < 1e-15);
    assert_eq!(rod.origin.xyz, [0.0, 2.0, 1.0]);
    assert!(matches!(&mesh.geometry, Geometry::Hull { points } if points.contains(&[2.0, 0.0, 0.0])));
}

#[test]
fn a_mocap_body_is_not_tested_against_its_child() {
    for mocap in [true, false] {
        let child = "<body><joint/><geom size='1'/></body>";
        let robot =
            load(&format!("<worldbody><body mocap='{mocap}'><geom size='1'/>{child}</body></worldbody>"));
        assert_eq!(touches_itself(&robot), !mocap);
    }
}

#[test]
fn the_pairs_are_those_that_mujoco_tests() {
    let (far, apart) =
        ("<geom size='1' pos='9 0 0'/>", "<geom name='h' size='1' contype='2' conaffinity='2'/>");
    let (ball, joint) = ("<geom name='h' size='1'/>", "<joint/>");
    let between = "<joint/><geom size='1' pos='0 9 0'/>";
    for (top, middle, last, rest, collides) in [
        (joint, "", ball.to_owned(), "", false),
        (joint, "", ball.into(), "<option><flag filterparent='disable'/></option>", true),
        ("", "", ball.into(), "", true),
        (joint, between, ball.into(), "", true),
        (joint, between, ball.into(), "<contact><exclude body1='c' body2='a'/></contact>", false),
        (joint, between, format!("{far}{apart}"), "", false),
        (joint, between, format!("{apart}<geom size='1'/>"), "", true),
        (joint, "", format!("{far}{apart}"), "<contact><pair geom1='h' geom2='g'/></contact>", true),
    ] {
        let robot = load(&format!(
            "<worldbody><body name='a'>{top}<geom name='g' size='1'/><body>{middle}<body name='c'><joint/>{last}</body></body>
            </body></worldbody>{rest}"
        ));
        assert_eq!(touches_itself(&robot), collides, "{top} {middle} {last} {rest}");
    }
}

#[test]
fn what_could_change_the_geometry_is_refused_with_its_place() {
    for (inside, expected) in [
        ("<replicate count='2'/>", "the element `replicate` in MJCF is not supported"),
        ("<geom type='hfield'/>", "a geom of the type `hfield` is not supported"),
        ("<geom type='box' mesh='m'/>", "fitting a shape to a mesh is not supported"),
        ("<geom size='1' poss='1 0 0'/>", "`geom` has no attribute `poss`"),
        ("<geom type='box' size='1'/>", "`geom` needs 3 positive numbers"),
        ("<geom size='1' class='c'/>", "`geom` has the class `c`, which no `default` gives"),
        ("<geom size='1' quat='0 0 0 0'/>", "`geom` has an axis, a quaternion or a `fromto` of length zero"),
        ("<body><body><freejoint/></body></body>", "`freejoint` is free, so"),
        ("<include file='part.xml'/>", "the file `part.xml` is included a second time"),
    ] {
        let part = format!("<mujoco>\n\n{inside}</mujoco>");
        let error = load_with("<worldbody><include file='part.xml'/></worldbody>", &[("part.xml", &part)])
            .unwrap_err();
        assert!(error.to_string().contains(&format!("part.xml: line 3: {expected}")), "{error}");
    }
}

#[test]
fn a_written_srdf_keeps_the_pairs_that_the_model_does_not_test() {
    let (a, ball) = ("<body name='a'><joint/><geom size='.1'/>", "<geom size='.1'/></body>");
    let slide = "<joint type='slide' axis='1 0 0' range='0 1'/>";
    for (b, rest) in [
        (format!("<body name='b'><joint/>{slide}{ball}</body>"), ""),
        (format!("</body><body name='b'>{slide}{ball}"), "<contact><exclude body1='a' body2='b'/></contact>"),
    ] {
        let robot = load(&format!("<worldbody>{a}{b}</worldbody>{rest}"));
        let (text, _) = SrdfWriter::default().write(&robot).unwrap();
        assert!(text.contains(r#"link1="a" link2="b" reason="User""#), "{text}");
    }
}
