//! Robots as people get them: oddities, packages, and what an SRDF names.

use std::path::Path;

use styk_io::{ColladaUnit, Error, GltfUp, SrdfWriter, Urdf};
use styk_robot::{Checker, Geometry, Relation, Robot};

use crate::urdf::{TETRAHEDRON, write};

fn link(name: &str, xyz: &str, shape: &str) -> String {
    format!(
        "<link name='{name}'><collision name='c'><origin xyz='{xyz}'/><geometry>{shape}</geometry></collision></link>"
    )
}

fn ball(name: &str, xyz: &str, radius: f64) -> String {
    link(name, xyz, &format!("<sphere radius='{radius}'/>"))
}

fn joint(name: &str, kind: &str, [parent, child]: [&str; 2], inside: &str) -> String {
    format!(
        "<joint name='{name}' type='{kind}'><parent link='{parent}'/><child link='{child}'/>{inside}</joint>"
    )
}

fn files(parts: &[String], folder: &Path) -> Urdf {
    Urdf::from_text(format!("<robot name='r'>{}</robot>", parts.concat()), folder)
}

fn load(parts: &[String]) -> Robot {
    files(parts, Path::new("")).load().unwrap()
}

/// The obstacle is out of reach. Without it, a robot whose pairs are all allowed has no answer.
pub fn touches_itself(robot: &Robot) -> bool {
    let mut checker = Checker::new(robot);
    checker.add_obstacle("far", styk::Shape::point(), styk::Pose::at([1e3; 3]).unwrap()).unwrap();
    checker.collides(&vec![0.0; robot.variables().len()]).unwrap()
}

fn width(files: Urdf) -> Result<f64, Error> {
    let [low, high] = files.read()?.links[0].colliders[0].geometry.shape().unwrap().local_bounds().unwrap();
    Ok(((high[0] - low[0]) * 1e6).round() / 1e6)
}

#[test]
fn a_planar_joint_with_no_axis_moves_in_x_and_y() {
    let robot =
        load(&[ball("a", "0 0 0", 1.0), ball("b", "0 0 0", 1.0), joint("j", "planar", ["a", "b"], "")]);
    assert_eq!(robot.link_poses(&[2.0, 3.0, 1.0]).unwrap()[1].position(), [2.0, 3.0, 0.0]);
    assert!(robot.warnings().is_empty());
}

#[test]
fn only_the_cylinder_that_is_marked_is_a_capsule() {
    for (marked, is_capsule) in [("c", true), ("other", false)] {
        let mark = format!("<collision_checking><capsule name='{marked}'/></collision_checking></link>");
        let robot =
            load(&[link("a", "0 0 0", "<cylinder radius='1' length='2'/>").replace("</link>", &mark)]);
        let geometry = &robot.description().links[0].colliders[0].geometry;
        assert_eq!(matches!(geometry, Geometry::Capsule { radius: 1.0, half_height: 1.0 }), is_capsule);
    }
}

#[test]
fn a_gltf_mesh_is_refused_until_its_up_axis_is_given() {
    let (top, name) = (tempfile::tempdir().unwrap(), "Link.GLB");
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/meshopt-ext.glb");
    std::fs::copy(&fixture, top.path().join(name)).unwrap();
    let files = files(&[link("a", "0 0 0", &format!("<mesh filename='{name}' scale='1 2 3'/>"))], top.path());
    assert!(files.load().unwrap_err().to_string().contains("--gltf-up y or z"));
    let own = styk_io::read_mesh(fixture).unwrap().vertices;
    for up in [GltfUp::Y, GltfUp::Z] {
        let description = files.clone().gltf_up(up).read().unwrap();
        let Geometry::Mesh(mesh) = &description.links[0].colliders[0].geometry else { panic!() };
        for &[x, y, z] in &own {
            let expected = if up == GltfUp::Y { [x, -2.0 * z, 3.0 * y] } else { [x, 2.0 * y, 3.0 * z] };
            assert!(mesh.vertices().contains(&expected));
        }
    }
}

#[test]
fn a_collada_unit_that_can_be_read_both_ways_is_refused() {
    let top = tempfile::tempdir().unwrap();
    for (unit, size, scale, unambiguous) in [
        (1.0, 200.0, 0.001, Some(0.2)),
        (0.001, 200.0, 1.0, Some(0.2)),
        (0.001, 200.0, -1.0, Some(0.2)),
        (0.001, 200.0, 0.001, None),
        (0.0254, 10.0, 0.0254, None),
        (0.01, 0.5, 1.0, None),
    ] {
        let dae = format!(
            "<COLLADA><asset><unit meter='{unit}'/></asset><library_geometries><geometry><mesh><source id='p'>
            <float_array id='f' count='9'>0 0 0 {size} 0 0 0 {size} 0</float_array><technique_common>
            <accessor source='#f' count='3' stride='3'><param name='X'/><param name='Y'/><param name='Z'/></accessor>
            </technique_common></source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>
            <triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles>
            </mesh></geometry></library_geometries></COLLADA>"
        );
        write(top.path(), "m.dae", &dae);
        let files =
            files(&[link("a", "0 0 0", &format!("<mesh filename='m.dae' scale='{scale}'/>"))], top.path());
        match width(files.clone()) {
            Ok(found) => assert_eq!(Some(found), unambiguous),
            Err(error) => {
                assert!(unambiguous.is_none() && error.to_string().contains("--collada-unit"), "{error}")
            }
        }
        for (reading, factor) in [(ColladaUnit::Apply, unit), (ColladaUnit::Ignore, 1.0)] {
            let found = width(files.clone().collada_unit(reading)).unwrap();
            assert!((found - size * factor * f64::abs(scale)).abs() < 1e-6);
        }
    }
}

#[test]
fn harmless_oddities_are_taken_with_a_warning() {
    let top = tempfile::tempdir().unwrap();
    write(top.path(), "header.STL", &"\0".repeat(80));
    write(top.path(), "none.stl", &"\0".repeat(84));
    write(top.path(), "cut.stl", &"\0".repeat(82));
    let parts = [
        ball("a", "0 0 0", 1.0).replace("</link>", "<visual><xacro:grey/></visual><collision/></link>"),
        link("b", "0 0 0", "<mesh filename='header.STL'/>"),
        link("c", "0 0 0", "<mesh filename='none.stl'/>"),
        "<link name='d'/>".into(),
        joint("f", "fixed", ["a", "b"], "<origin xyz='0 1 0'/><origin xyz='0 1 0'/>"),
        joint("m", "prismatic", ["b", "c"], "<mimic joint='f' offset='0.5'/>"),
        joint("n", "prismatic", ["c", "d"], "<mimic joint='gone'/><limit upper='1'/><limit upper='2'/>"),
    ];
    let robot = files(&parts, top.path()).load().unwrap();
    assert_eq!((robot.warnings().len(), robot.variables()[0].limits), (5, Some([0.0, 1.0])));
    assert_eq!(robot.link_poses(&[0.25]).unwrap()[3].position(), [0.75, 1.0, 0.0]);
    assert!(files(&[link("a", "0 0 0", "<mesh filename='cut.stl'/>")], top.path()).load().is_err());
}

/// Makes the files: a `+` is a manifest for `arm` and a `*` one for another package, a `!` hides the folder, and a
/// number is a mesh of that width.
fn look_up(layout: &[(&str, &str)], own: &str, given: Option<&str>) -> Result<f64, Error> {
    let top = tempfile::tempdir().unwrap();
    for (folder, marks) in layout {
        for mark in marks.chars() {
            let (name, text) = match mark {
                '+' => ("package.xml", "<package><!-- <name>old</name> --><name>arm</name></package>".into()),
                '*' => ("package.xml", "<package><name>cell</name></package>".into()),
                '!' => ("COLCON_IGNORE", String::new()),
                width => ("m.obj", TETRAHEDRON.replace("v 1", &format!("v {width}"))),
            };
            write(&top.path().join(folder), name, &text);
        }
    }
    std::fs::create_dir_all(top.path().join(own)).unwrap();
    let files = files(&[link("a", "0 0 0", "<mesh filename='package://arm/m.obj'/>")], &top.path().join(own));
    width(given.iter().fold(files, |files, given| files.package_path(top.path().join(given))))
}

#[test]
fn packages_are_looked_up_as_ros_does() {
    let found = |layout: &[(&str, &str)], own, given| look_up(layout, own, given).unwrap();
    assert_eq!(found(&[("ws/old", "!"), ("ws/old/arm", "+1"), ("ws/z/z/arm", "+2")], "x", Some("ws")), 2.0);
    assert_eq!(found(&[("ws/arm", "1"), ("ws/src/clone-main", "+2")], "x", Some("ws")), 2.0);
    assert_eq!(found(&[("ws/install", "!"), ("ws/install/arm/share/arm", "+2")], "x", Some("ws")), 2.0);
    assert_eq!(found(&[("ws/install", "!"), ("ws/install/share/arm", "+2")], "x", Some("ws/install")), 2.0);
    assert_eq!(found(&[("ws/src/vendor/clone", "+2")], "ws/src/cell/urdf", None), 2.0);
    assert_eq!(found(&[("clone", "+2")], "cell/urdf", None), 2.0);
    assert_eq!(found(&[("ws/a", "+1"), ("ws/b", "+2")], "ws/b/urdf", Some("ws")), 2.0);
    assert_eq!(found(&[("ws/a", "+2"), ("ws/b", "+2")], "x", Some("ws")), 2.0);
    assert_eq!(found(&[("data/arm", "2"), ("own", "+1")], "own", Some("data")), 2.0);

    let error = |layout: &[(&str, &str)]| look_up(layout, "x", Some("ws")).unwrap_err().to_string();
    assert!(error(&[("ws/src/arm", "+1"), ("ws/install/share/arm", "+2")]).contains("two packages"));
    assert!(error(&[("ws/new", "+"), ("ws/copy/arm", "1")]).contains("has no such file"));
    let hidden =
        look_up(&[("ws/src/repo/arm", "1"), ("ws/src/vendor/arm", "+2")], "ws/src/repo/cell/urdf", None);
    assert!(hidden.unwrap_err().to_string().contains("two packages"));
    let round = [("ws/src/arm", "1"), ("ws/src/arm/cell", "*"), ("ws/src/v/arm", "+2")];
    assert!(look_up(&round, "ws/src/arm/cell/urdf", None).unwrap_err().to_string().contains("two packages"));
    assert_eq!(found(&[("ws/src/arm", "*1"), ("ws/src/v/arm", "+2")], "ws/src/cell/urdf", None), 2.0);
    assert!(error(&[("ws/arm", "!+1")]).contains("give the folder"));
}

#[test]
fn frames_are_bridged_but_what_is_bolted_on_is_still_tested() {
    let mut parts = vec![
        ball("base", "0 0 0", 1.0),
        "<link name='flange'/><link name='mount'/>".into(),
        ball("arm", "0 0 0", 1.0),
        joint("f", "fixed", ["base", "flange"], ""),
        joint("j", "continuous", ["flange", "mount"], ""),
        joint("g", "fixed", ["mount", "arm"], ""),
    ];
    assert!(!touches_itself(&load(&parts)));
    parts.extend([ball("table", "0 0 0", 1.0), joint("t", "fixed", ["base", "table"], "")]);
    assert!(touches_itself(&load(&parts)));
}

#[test]
fn a_moving_base_is_tested_against_the_room() {
    for (kind, parent) in [("floating", "wall"), ("floating", "world"), ("planar", "world")] {
        let room = [
            ball("wall", "0 0 0", 1.0),
            "<link name='world'/>".into(),
            joint("w", "fixed", ["world", "wall"], ""),
        ];
        let base = [ball("base", "0 0 0", 1.0), joint("j", kind, [parent, "base"], "")];
        assert!(touches_itself(&load(&[&room[..], &base].concat())), "{kind} {parent}");
    }
}

/// A ball at the end of two links of length 1, and one on the base at (x, 0, 0).
fn arm(x: f64, limit: f64) -> Urdf {
    let turn =
        |xyz| format!("<origin xyz='{xyz}'/><axis xyz='0 0 1'/><limit lower='-{limit}' upper='{limit}'/>");
    let parts = [
        ball("base", &format!("{x} 0 0"), 0.1),
        ball("upper", "0.5 0 0", 0.01),
        ball("hand", "1 0 0", 0.1),
        joint("shoulder", "revolute", ["base", "upper"], &turn("0 0 0")),
        joint("elbow", "revolute", ["upper", "hand"], &turn("1 0 0")),
    ];
    files(&parts, Path::new(""))
}

#[test]
fn a_locked_joint_poses_and_collides_as_one_that_is_held() {
    let whole = arm(1.0, 3.0).load().unwrap();
    let (mut random, mut hits) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..100 {
        let [shoulder, elbow, later] = [-1.0, 2.1, 2.1].map(|middle| middle + random.f64() - 0.5);
        let half = arm(1.0, 3.0).lock("shoulder", shoulder).load().unwrap();
        let rigid = half.locked([("elbow", elbow)]).unwrap();
        let expected = Checker::new(&whole).collides(&[shoulder, elbow]).unwrap();
        assert_eq!(Checker::new(&half).collides(&[elbow]).unwrap(), expected);
        assert_eq!(Checker::new(&rigid).collides(&[]).unwrap(), expected);
        assert_eq!(Checker::new(&rigid).is_motion_free(&[], &[]).unwrap(), !expected);
        assert_eq!(
            Checker::new(&half).is_motion_free(&[elbow], &[later]).unwrap(),
            Checker::new(&whole).is_motion_free(&[shoulder, elbow], &[shoulder, later]).unwrap()
        );
        assert!(half.variable("shoulder").unwrap_err().to_string().contains("is locked at"));
        hits += usize::from(expected);
    }
    assert!((3..97).contains(&hits), "{hits}");
    assert!(
        arm(1.0, 3.0).lock("knee", 0.0).load().unwrap_err().to_string().contains("no joint named `knee`")
    );
}

#[test]
fn an_srdf_names_groups_states_and_a_virtual_joint() {
    let srdf = "<robot><virtual_joint name='v' type='floating' parent_frame='world' child_link='base'/>
        <group name='arm'><chain base_link='base' tip_link='hand'/></group><group name='tip'><link name='hand'/></group>
        <group name='all'><group name='tip'/><group name='all'/><joint name='v'/><group name='arm'/></group>
        <group_state name='up' group='arm'><joint name='shoulder' value='1'/><joint name='elbow' value='2'/></group_state>
        <group_state name='up' group='tip'><joint name='elbow' value='3'/></group_state>
        <group_state name='away' group='all'><joint name='v' value='1 2 3 0 0 1 1'/></group_state></robot>";
    let robot = arm(1.0, 3.0).srdf_text(srdf).load().unwrap();
    assert_eq!(
        ["arm", "tip", "all"].map(|name| robot.group(name).unwrap()),
        [vec![0, 1], vec![1], vec![1, 0]]
    );
    assert!(robot.state("up").unwrap_err().to_string().contains("GROUP/NAME"));
    let tip = robot.only_group("tip", robot.state("arm/up").unwrap()).unwrap();
    assert_eq!(tip.description().locked, [("shoulder".into(), 1.0)]);
    assert!(
        robot.only_group("tip", []).unwrap_err().to_string().contains("no value is given for `shoulder`")
    );

    let moving = robot.for_states(["away"]).unwrap();
    assert_eq!((robot.variables().len(), moving.group("all").unwrap().len()), (2, 8));
    let values = moving.state("away").unwrap().into_iter().chain([("shoulder", 0.0), ("elbow", 0.0)]);
    let [x, y, z] = moving.link_poses(&moving.configuration(values).unwrap()).unwrap()[2].position();
    assert!((x - 1.0).abs() + (y - 3.0).abs() + (z - 3.0).abs() < 1e-14);
}

#[test]
fn a_survey_agrees_with_the_closed_form_even_from_one_sample() {
    // The hand comes as near to the shoulder as 2 cos(limit / 2), and the balls touch within 0.2.
    let relation = |x, limit, samples| arm(x, limit).load().unwrap().survey(samples).unwrap()[1].relation;
    for step in 0..40 {
        let limit = 2.5 + 0.015 * f64::from(step);
        let gap = 2.0 * (limit / 2.0).cos() - 0.2;
        assert!(gap > 0.0 || relation(0.0, limit, 1) != Relation::NeverProven, "{limit}");
        assert!(gap > 0.0 || relation(0.0, limit, 500) == Relation::Sometimes, "{limit}");
        assert!(gap < 0.02 || relation(0.0, limit, 1) == Relation::NeverProven, "{limit}");
    }
    assert_eq!(relation(2.0, 0.01, 500), Relation::Always);
    assert_eq!(relation(0.0, 2.0 * (0.1_f64 + 1e-5).acos(), 500), Relation::NeverSampled);
}

#[test]
fn a_written_srdf_keeps_the_pairs_that_can_part() {
    let mut writer = SrdfWriter::default();
    for allow_at_zero in [false, true] {
        writer.allow_at_zero = allow_at_zero;
        let (text, warnings) = writer.write(&arm(2.0, 1.0).load().unwrap()).unwrap();
        let collides = touches_itself(&arm(2.0, 1.0).srdf_text(text).load().unwrap());
        assert_eq!((collides, warnings.len()), (!allow_at_zero, usize::from(!allow_at_zero)));
    }
}

#[test]
fn a_written_srdf_keeps_the_walls_of_a_world_that_is_always_touched() {
    let cell =
        "<mujoco><worldbody><geom type='plane' size='5 5 .1'/><geom type='box' size='.01 1 1' pos='1 0 1'/>
        <body name='cart' pos='0 0 .099'><joint name='x' type='slide' axis='1 0 0' range='-2 2'/>
        <geom type='box' size='.1 .1 .1'/></body></worldbody></mujoco>";
    let robot = crate::with_file("cell.xml", cell, |path| Urdf::new(path).load()).unwrap();
    let (text, _) = SrdfWriter::default().write(&robot).unwrap();
    assert!(!text.contains("<disable_collisions"), "{text}");
}

#[test]
fn a_written_srdf_keeps_the_pairs_that_it_cannot_prove() {
    let (robot, mut writer) =
        (arm(0.0, 2.0 * (0.1_f64 + 1e-5).acos()).load().unwrap(), SrdfWriter::default());
    writer.samples = 100;
    assert!(!writer.write(&robot).unwrap().0.contains("Never"));
    writer.proven_only = false;
    assert!(writer.write(&robot).unwrap().0.contains(r#"proven="false""#));
}
