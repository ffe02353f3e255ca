//! The files of an approximation, read back.

use std::fs;
use std::path::{Path, PathBuf};

use styk::approximate::Approximator;
use styk::{Mesh, Pose, Shape};
use styk_io::Urdf;
use styk_io::approximate::{Kind, Subject};

const URDF: &str = r#"<robot name="r">
  <link name="base"><collision><geometry><box size="1 2 3"/></geometry></collision></link>
  <link name="arm">
    <inertial><mass value="2.5"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><mesh filename="gear.obj"/></geometry></visual>
    <collision><origin xyz="0 1 0" rpy="0.3 0 0"/><geometry><mesh filename="gear.obj" scale="1 2 1"/></geometry></collision>
    <collision><origin xyz="0 0 2"/><geometry><cylinder radius="0.5" length="1"/></geometry></collision>
  </link>
  <joint name="j" type="revolute"><parent link="base"/><child link="arm"/><origin xyz="5 0 0" rpy="0.1 0.2 0.3"/>
    <axis xyz="0 1 0"/><limit lower="-1" upper="1"/></joint>
</robot>"#;

const MJCF: &str = r#"<mujoco>
  <default><default class="rough"><geom friction="2" contype="4"/></default></default>
  <asset><mesh name="gear" file="gear.obj"/></asset>
  <worldbody><body name="arm" pos="1 0 0"><joint name="j"/>
    <frame pos="0 1 0" euler="20 0 0"><geom class="rough" type="mesh" mesh="gear"/></frame>
  </body></worldbody>
  <actuator><motor joint="j"/></actuator>
</mujoco>"#;

/// It has the gear, both robots and the folder `out`.
fn folder() -> (tempfile::TempDir, impl Fn(&str) -> PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().to_owned();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/gear.obj"), root.join("gear.obj"))
        .unwrap();
    fs::write(root.join("r.urdf"), URDF).unwrap();
    fs::write(root.join("r.xml"), MJCF).unwrap();
    fs::create_dir(root.join("out")).unwrap();
    (folder, move |name: &str| root.join(name))
}

/// The link `arm` in the world, with its joint turned.
fn arm(path: &Path) -> (Shape, Pose) {
    let robot = Urdf::new(path).load().unwrap();
    let at = robot.description().links.iter().position(|link| link.name == "arm").unwrap();
    let colliders = robot.description().links[at].colliders.iter();
    let shape =
        Shape::compound(colliders.map(|it| (it.geometry.shape().unwrap(), it.origin.pose().unwrap())));
    (shape.unwrap(), robot.link_poses(&[0.7]).unwrap()[at])
}

#[test]
fn a_robot_keeps_its_joints_and_is_covered_in_every_format() {
    let (_folder, file) = folder();
    let defaults = r#"<default><geom mesh="gear" euler="0 40 0"/><mesh maxhullvert="8"/>"#;
    fs::write(file("d.xml"), MJCF.replacen("<default>", defaults, 1)).unwrap();
    for (input, output, kept) in [
        ("d.xml", "out/d.xml", r#"euler="0 0 0""#),
        ("r.urdf", "out/a.urdf", r#"filename="../gear.obj""#),
        ("r.urdf", "out/b.xml", r#"mass="2.5""#),
        ("r.xml", "out/c.xml", r#"<motor joint="j"/>"#),
    ] {
        for kind in [Kind::Convex, Kind::Spheres] {
            let subject = Subject::robot(&Urdf::new(file(input))).unwrap();
            let found = subject.approximate(kind, Approximator::new().at_most(3), &|_| {}).unwrap();
            found.save(file(output)).unwrap();
            let text = fs::read_to_string(file(output)).unwrap();
            assert!(text.contains(kept), "{text}");
            let ((old, old_pose), (new, new_pose)) = (arm(&file(input)), arm(&file(output)));
            let link = found.links.last().unwrap();
            let count = link.pieces.len() + link.spheres.len() + link.kept.len();
            assert!(count >= 3 && new.compound_parts().unwrap().len() == count, "{output}");
            for &vertex in old.tessellated(0.0).unwrap().vertices() {
                let gap = styk::project(new.at(new_pose), old_pose.transform(vertex)).unwrap().distance;
                assert!(gap < 1e-9, "{output}: {gap}");
            }
        }
    }
    let text = fs::read_to_string(file("out/c.xml")).unwrap();
    assert_eq!(text.matches(r#"contype="4" friction="2""#).count(), 3, "{text}");
}

#[test]
fn the_pieces_of_a_mesh_cover_it_in_obj_and_glb() {
    let (_folder, file) = folder();
    let subject = Subject::mesh(file("gear.obj"), Some(0.5), false).unwrap();
    let found = subject.approximate(Kind::Convex, Approximator::new().at_most(4), &|_| {}).unwrap();
    for name in ["pieces.obj", "pieces.glb"] {
        found.save(file(name)).unwrap();
        assert_eq!(styk_io::read_assembly(file(name)).unwrap().parts.len(), found.links[0].pieces.len());
        let pieces: Mesh = styk_io::load_mesh(file(name)).unwrap().solid();
        for vertex in styk_io::read_mesh(file("gear.obj")).unwrap().vertices {
            assert!(styk::contains(&pieces, vertex.map(|it| it / 2.0)).unwrap(), "{name}");
        }
    }
}

#[test]
fn curobo_gets_each_links_spheres() {
    let (_folder, file) = folder();
    let subject = Subject::robot(&Urdf::new(file("r.urdf"))).unwrap();
    let found = subject.approximate(Kind::Spheres, Approximator::new().at_most(2), &|_| {}).unwrap();
    found.save(file("r.yml")).unwrap();
    let read: serde_json::Value =
        serde_saphyr::from_str(&fs::read_to_string(file("r.yml")).unwrap()).unwrap();
    for link in &found.links {
        let written = &read["collision_spheres"][&link.name][0];
        assert_eq!(written["radius"].as_f64(), Some(link.spheres[0].radius));
        assert_eq!(written["center"][2].as_f64(), Some(link.spheres[0].center[2]));
    }
}

#[test]
fn a_format_that_cannot_hold_the_result_is_refused() {
    let (_folder, file) = folder();
    let subject = Subject::robot(&Urdf::new(file("r.xml"))).unwrap();
    for (name, cause) in [
        ("a.stl", "must end in"),
        ("a.obj", "no joints"),
        ("a.yml", "add --spheres"),
        ("a.urdf", "write .xml"),
        ("r.xml", "overwrite the input"),
        ("none/a.xml", "does not exist"),
    ] {
        assert!(
            subject.check_output(Kind::Convex, file(name)).unwrap_err().to_string().contains(cause),
            "{name}"
        );
    }
}
