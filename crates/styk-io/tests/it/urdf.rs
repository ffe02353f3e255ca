use std::fs;
use std::path::Path;

use styk_io::{Error, Urdf};
use styk_robot::{Description, Geometry, JointKind, Mimic, Robot};

use crate::with_file;

pub const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn read(inside: &str) -> Result<Description, Error> {
    let text = format!("<robot name='r' xmlns:xacro='x'>\n{inside}</robot>");
    with_file("r.urdf", text, |path| Ok(Urdf::new(path).load()?.description().clone()))
}

fn link_with(collision: &str) -> String {
    format!("<link name='a'><collision>{collision}</collision></link>")
}

pub fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

fn with_mesh(attributes: &str) -> String {
    format!("<robot>{}</robot>", link_with(&format!("<geometry><mesh {attributes}/></geometry>")))
}

#[test]
fn links_and_joints_are_read_and_other_programs_elements_are_not() {
    let robot = read(
        "<link name='a'><visual><geometry><mesh filename='absent.dae'/></geometry></visual></link>
        <link name='b'><collision><origin xyz='1 2 3' rpy='0 0 1.5'/><geometry><box size='2 4 6'/></geometry></collision>
          <collision><geometry><cylinder radius='1' length='3'/></geometry></collision></link><link name='c'/>
        <joint name='j' type='continuous'><parent link='a'/><child link='b'/><limit lower='0' upper='1'/></joint>
        <joint name='k' type='prismatic'><parent link='b'/><child link='c'/><axis xyz='0 -1 0'/>
          <limit upper='0.5'/><mimic joint='j' multiplier='-2'/></joint>
        <transmission><joint name='j'/></transmission><gazebo><plugin file='$(find x)'/><include/></gazebo>",
    )
    .unwrap();
    let ([a, b, _], [j, k]) = (&robot.links[..], &robot.joints[..]) else { panic!("{robot:?}") };
    assert!(a.has_visual && a.colliders.is_empty() && robot.allow_adjacent);
    assert!(matches!(b.colliders[0].geometry, Geometry::Box { half_extents: [1.0, 2.0, 3.0] }));
    assert!(matches!(b.colliders[1].geometry, Geometry::Cylinder { radius: 1.0, half_height: 1.5 }));
    assert_eq!((b.colliders[0].origin.xyz, b.colliders[0].origin.rpy), ([1.0, 2.0, 3.0], [0.0, 0.0, 1.5]));
    assert_eq!((j.kind, j.axis, j.limits), (JointKind::Revolute, [1.0, 0.0, 0.0], None));
    assert_eq!((k.kind, k.axis, k.limits), (JointKind::Prismatic, [0.0, -1.0, 0.0], Some([0.0, 0.5])));
    assert!(matches!(&k.mimic, Some(Mimic { leader, multiplier: -2.0, offset: 0.0, .. }) if leader == "j"));
}

#[test]
fn a_quaternion_gives_the_same_rotation_even_at_gimbal_lock() {
    for [x, y, z, w] in [[0.1, -0.7, 0.3, 0.2], [0.5, 0.5, -0.5, 0.5], [0.0, 1.0, 0.0, 1.0]] {
        let collision =
            format!("<origin quat_xyzw='{x} {y} {z} {w}'/><geometry><sphere radius='1'/></geometry>");
        let found =
            read(&link_with(&collision)).unwrap().links[0].colliders[0].origin.pose().unwrap().rotation();
        let expected = styk::Pose::from_quaternion_xyzw([0.0; 3], [x, y, z, w]).unwrap().rotation();
        assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-14));
    }
}

#[test]
fn what_would_be_misread_is_refused_with_its_line() {
    let ball = "<geometry><sphere radius='1'/></geometry>";
    let cases = [
        ("<xacro:arm/>".into(), "there is no macro `arm`"),
        (link_with("<geometry><sphere radius='${r}'/></geometry>"), "`${r}` is unexpanded xacro"),
        (link_with("<geometry><sphere radius='0,5'/></geometry>"), "`radius` of `sphere`: `0,5` has a comma"),
        (link_with("<geometry><box size='1 1 -1'/></geometry>"), "`size` of `box`: `1 1 -1` must be"),
        (link_with("<geometry><cone/></geometry>"), "the shape `cone` is not supported"),
        (link_with("<geometry><box/><box/></geometry>"), "`geometry` must hold exactly one shape"),
        (link_with("<sphere radius='1'/>"), "`collision` lacks the element `geometry`"),
        (link_with(&ball.repeat(2)), "`collision` has a second `geometry`"),
        (link_with(&format!("<origin zyx='1 0 0'/>{ball}")), "`origin` has no attribute `zyx`"),
        (link_with(ball).replace("collision", "colision"), "`colision` must be written `collision`"),
        (link_with(&format!("<orgiin xyz='1 0 0'/>{ball}")), "`orgiin` must be written `origin`"),
        (
            link_with("<geometry><mesh filename='m.stl' scales='2'/></geometry>"),
            "`scales` must be written `scale`",
        ),
        (link_with(ball).replace("collision", "Collision"), "`Collision` must be written `collision`"),
        (
            link_with("<geometry><mesh filename='package://p/m.stl'/></geometry>"),
            "the file `package://p/m.stl` is missing: give",
        ),
    ];
    for (inside, expected) in cases {
        let message = read(&inside).unwrap_err().to_string();
        assert!(message.contains(&format!("r.urdf: line 2: {expected}")), "{message}");
    }
}

#[test]
fn what_has_a_prefix_is_another_programs_unless_it_is_the_shape() {
    let collision =
        "<other:origin xyz='0 0 7'/><geometry><other:sphere radius='1' other:radius='2'/></geometry>";
    let robot = read(&link_with(collision)).unwrap();
    assert_eq!(robot.links[0].colliders[0].origin.xyz, [0.0; 3]);
    assert!(matches!(robot.links[0].colliders[0].geometry, Geometry::Sphere { radius: 1.0 }));
}

#[test]
fn too_many_links_are_refused_before_their_pairs_are_listed() {
    let links = |count| format!("<robot>{}</robot>", "<link name='a'/>".repeat(count));
    let read = |count| with_file("r.urdf", links(count), |path| Urdf::new(path).read());
    assert_eq!(read(4096).unwrap().links.len(), 4096);
    assert!(read(4097).unwrap_err().to_string().contains("the limit of 4096 links"));
}

#[test]
fn meshes_are_found_in_each_place() {
    let places = [
        ("robots/m.obj", "m.obj"),
        ("my meshes/m.obj", "../my%20meshes/m.obj"),
        ("arm/meshes/m.obj", "package://arm/meshes/m.obj"),
        ("m.obj", "package://renamed/m.obj"),
        ("../given/src/vendor/arm/m.obj", "package://arm/m.obj"),
    ];
    for (place, address) in places {
        let top = tempfile::tempdir().unwrap();
        let own = top.path().join("own");
        write(&own, "robots/r.urdf", &with_mesh(&format!("filename='{address}'")));
        write(&own, "package.xml", "<package><name> renamed </name></package>");
        write(&own, place, TETRAHEDRON);
        let read = Urdf::new(own.join("robots/r.urdf")).package_path(top.path().join("given")).read();
        assert!(read.is_ok(), "{read:?}");
    }
}

#[test]
fn a_mirrored_mesh_is_still_solid() {
    let top = tempfile::tempdir().unwrap();
    write(top.path(), "m.obj", TETRAHEDRON);
    write(top.path(), "r.urdf", &with_mesh("filename='m.obj' scale='-2 1 1'"));
    let shape =
        Urdf::new(top.path().join("r.urdf")).read().unwrap().links[0].colliders[0].geometry.shape().unwrap();
    assert_eq!([-1.2, 0.1].map(|x| styk::contains(&shape, [x, 0.1, 0.1]).unwrap()), [true, false]);
}

#[test]
fn an_srdf_replaces_the_adjacent_pairs() {
    let top = tempfile::tempdir().unwrap();
    write(
        top.path(),
        "r.urdf",
        "<robot><link name='a'/><link name='b'/><link name='c'/><link name='d'/></robot>",
    );
    let srdf = "<robot><group><link name='a'/></group><disable_default_collisions link='a'/>
        <enable_collisions link1='c' link2='a'/><disable_collisions link1='d' link2='b'/></robot>";
    write(top.path(), "r.srdf", srdf);
    let with = |srdf| Urdf::new(top.path().join("r.urdf")).srdf(top.path().join(srdf)).read();
    let robot = with("r.srdf").unwrap();
    assert!(robot.allowed == [["a", "b"], ["a", "d"], ["b", "d"]] && !robot.allow_adjacent);
    assert!(with("r.urdf").unwrap_err().to_string().contains("this is a URDF"));
}

#[test]
fn an_srdf_in_the_place_of_the_urdf_is_named_as_one() {
    let error = read("<disable_collisions link1='a' link2='b'/>").unwrap_err().to_string();
    assert!(error.contains("this is an SRDF"), "{error}");
}

fn with_srdf(urdf: &str, srdf: &str) -> Result<Robot, Error> {
    with_file("r.srdf", format!("<robot>{srdf}</robot>"), |srdf| {
        with_file("r.urdf", format!("<robot>{urdf}</robot>"), |path| Urdf::new(path).srdf(&srdf).load())
    })
}

#[test]
fn an_unknown_link_anywhere_in_an_srdf_is_warned_of() {
    for srdf in [
        "<disable_default_collisions link='slip'/>",
        "<disable_collisions link1='a' link2='slip'/>",
        "<disable_default_collisions link='a'/><enable_collisions link1='a' link2='slip'/>",
    ] {
        let robot = with_srdf(&link_with("<geometry><sphere radius='1'/></geometry>"), srdf).unwrap();
        assert!(matches!(robot.warnings(), [warning] if warning.to_string().contains("slip")), "{srdf}");
    }
}

#[test]
fn exempt_links_cannot_swell_without_bound() {
    let each = |element| String::from_iter((0..1024).map(|number| format!("<{element}='{number:0>1000}'/>")));
    let error = with_srdf(&each("link name"), &each("disable_default_collisions link")).unwrap_err();
    assert!(error.to_string().contains("names in pairs of exempt links"), "{error}");
}

fn with_joint(version: &str, kind: &str, inside: &str) -> Result<Robot, Error> {
    let text = format!(
        "<robot version='{version}'><link name='a'/><link name='b'/>
        <joint name='j' type='{kind}'><parent link='a'/><child link='b'/>{inside}</joint></robot>"
    );
    with_file("r.urdf", text, |path| Urdf::new(path).load())
}

#[test]
fn a_missing_limit_is_zero_and_a_later_version_is_refused() {
    let read = |version| with_joint(version, "revolute", "<limit upper='1'/>");
    for version in ["1.0", "1.1", "1.2"] {
        assert_eq!(read(version).unwrap().variables()[0].limits, Some([0.0, 1.0]));
    }
    assert!(read("2.0").unwrap_err().to_string().contains("URDF version `2.0` is not supported"));
}

#[test]
fn a_planar_joint_slides_in_the_documented_directions() {
    for (axis, expected) in [
        ("0 0 1", [2.0, 3.0, 0.0]),
        ("0 0 -1", [2.0, -3.0, 0.0]),
        ("1 0 0", [0.0, 3.0, -2.0]),
        ("1 0 -0", [0.0, 3.0, -2.0]),
        ("0 1 0", [2.0, 0.0, -3.0]),
        ("3 0 4", [1.6, 3.0, -1.2]),
        ("0 3 -4", [2.0, -2.4, -1.8]),
    ] {
        let robot = with_joint("1.0", "planar", &format!("<axis xyz='{axis}'/>")).unwrap();
        let found = robot.link_poses(&[2.0, 3.0, 0.0]).unwrap()[1].position();
        assert!((0..3).all(|at| (found[at] - expected[at]).abs() < 1e-14), "{axis}: {found:?}");
    }
}
