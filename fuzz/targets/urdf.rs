//! A URDF, xacro or MJCF file, an SRDF file, and a file that they can include. A robot that loads must be usable.
#![no_main]

use styk_fuzz::{folder, readers};
use styk_io::Urdf;
use styk_robot::{Checker, Robot};

fn check(robot: &Robot) {
    assert!(robot.variables().iter().flat_map(|it| it.limits).all(|[lower, upper]| lower <= upper));
    let configuration = vec![0.25; robot.variables().len()];
    for pose in robot.link_poses(&configuration).unwrap_or_default() {
        assert!(pose.rotation().as_flattened().iter().chain(&pose.position()).all(|x| x.is_finite()));
    }
    if let Err(error) = Checker::new(robot).collides(&configuration) {
        assert!(!error.to_string().is_empty());
    }
}

libfuzzer_sys::fuzz_target!(init: folder::enter(), |input: &[u8]| {
    let [urdf, srdf, part] = folder::split(input);
    folder::write("part", part);
    let files = Urdf::new(folder::write("a.urdf", urdf)).package_path(".");
    let files = if srdf.is_empty() { files } else { files.srdf(folder::write("a.srdf", srdf)) };
    match files.load() {
        Ok(robot) => check(&robot),
        Err(error) => readers::check_message(error),
    }
});
