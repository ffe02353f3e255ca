//! The path files of `styk path`: CSV, or JSON if they start as that does.
#![no_main]

use std::sync::LazyLock;

use styk_fuzz::folder;
use styk_io::path::{Options, Waypoints};
use styk_robot::Robot;

static ROBOT: LazyLock<Robot> = LazyLock::new(|| styk_io::Urdf::new("arm.urdf").load().unwrap());

libfuzzer_sys::fuzz_target!(init: folder::enter(), |input: &[u8]| {
    let mut options = Options::default();
    (options.fixed, options.skipped_columns) = (vec!["*=0".parse().unwrap()], vec!["skip*".into()]);
    let read = Waypoints::read(folder::write("a.csv", input), &ROBOT, &options);
    if let Ok(Waypoints { configurations: path, .. }) = read {
        assert!(!path.is_empty() && path.iter().all(|waypoint| waypoint.len() == ROBOT.variables().len()));
        assert!(path.iter().flatten().all(|value| value.is_finite()), "{path:?}");
    }
});
