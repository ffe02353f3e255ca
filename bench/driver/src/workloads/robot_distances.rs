//! All pairs within a margin, signed, with their gradients: for two arms and a humanoid among ten boxes.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Workload;
use super::robot::{scene, scene_of};
use super::robot_cell::ur5_files;
use crate::report::write_by_rename;
use crate::session::{Outcome, Part, Session};

const MARGIN: f64 = 0.05;
const CONFIGURATIONS: usize = 2048;

/// An answer is the sum over the pairs of (margin − distance) × (1 + the mean of the gradient). A normal is only
/// as accurate as the root of its distance's error.
const TOLERANCE: f64 = 1e-4;

const PEERS: &[&str] = &["pinocchio", "pinocchio:spheres", "pinocchio:pairs"];

pub const DISTANCES: Workload = Workload::new("robot-distances", PEERS, run).floor_and_goal(5.0, 15.0);

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut cells = vec![(if session.options.data.is_some() { "panda" } else { "arm" }, scene(session)?)];
    if let Some(files) = ur5_files(session) {
        cells.push(("ur5", scene_of(session, files)?));
    }
    cells.push(("humanoid", scene_of(session, humanoid()?)?));
    let parts = cells.into_iter().map(|(robot, (cell, configurations))| Part {
        name: format!("{}/{robot}", workload.name),
        task: workload.name,
        job: cell.with("margin", [MARGIN]).with("configurations", configurations[..CONFIGURATIONS].concat()),
        queries: CONFIGURATIONS,
        tolerance: TOLERANCE,
        referee: None,
    });
    parts.filter(|part| session.options.wants(&part.name)).map(|part| session.run(workload, &part)).collect()
}

/// The axes of the joints that lead to a part; their place in the last part; its middle; and its half extents.
type Segment = (&'static str, [f64; 3], [f64; 3], [f64; 3]);

const PELVIS: [f64; 3] = [0.09, 0.15, 0.07];
const TORSO: Segment = ("zy", [0.0, 0.0, 0.1], [0.0, 0.0, 0.2], [0.1, 0.15, 0.19]);
const HEAD: Segment = ("zy", [0.0, 0.0, 0.43], [0.0, 0.0, 0.11], [0.09, 0.08, 0.1]);
const ARM: [Segment; 3] = [
    ("yxz", [0.0, 0.23, 0.35], [0.0, 0.0, -0.13], [0.05, 0.05, 0.15]),
    ("yz", [0.0, 0.0, -0.3], [0.0, 0.0, -0.12], [0.04, 0.04, 0.12]),
    ("yx", [0.0, 0.0, -0.26], [0.0, 0.0, -0.08], [0.045, 0.02, 0.08]),
];
const LEG: [Segment; 3] = [
    ("zxy", [0.0, 0.11, -0.09], [0.0, 0.0, -0.2], [0.07, 0.065, 0.19]),
    ("y", [0.0, 0.0, -0.41], [0.0, 0.0, -0.19], [0.055, 0.05, 0.18]),
    ("yx", [0.0, 0.0, -0.4], [0.04, 0.0, -0.03], [0.12, 0.05, 0.03]),
];

/// Writes a humanoid with 30 joints and 15 rounded blocks, and gives its files. Its joints are named depth first,
/// so that every library numbers them alike.
fn humanoid() -> Result<[PathBuf; 3]> {
    let folder = PathBuf::from(std::env::var_os("STYK_BENCH_CACHE").context("start this with bench/run")?);
    let mut robot = Humanoid { urdf: link("pelvis", [0.0; 3], PELVIS), srdf: String::new(), joints: 0 };
    let torso = robot.limb("pelvis", &[TORSO], 1.0)?;
    for (parent, limb, side) in [
        (&*torso, &[HEAD][..], 1.0),
        (&torso, &ARM, 1.0),
        (&torso, &ARM, -1.0),
        ("pelvis", &LEG, 1.0),
        ("pelvis", &LEG, -1.0),
    ] {
        robot.limb(parent, limb, side)?;
    }
    std::fs::create_dir_all(folder.join("humanoid"))?;
    write_by_rename(&folder.join("humanoid/block.obj"), block()?.as_bytes())?;
    let [urdf, srdf] = ["urdf", "srdf"].map(|kind| folder.join("humanoid/humanoid").with_extension(kind));
    for (path, inside) in [(&urdf, robot.urdf), (&srdf, robot.srdf)] {
        write_by_rename(path, format!("<robot name=\"humanoid\">\n{inside}</robot>\n").as_bytes())?;
    }
    Ok([urdf, srdf, folder])
}

struct Humanoid {
    urdf: String,
    srdf: String,
    joints: usize,
}

impl Humanoid {
    /// Gives the name of its last part. A `side` of −1 mirrors it.
    fn limb(&mut self, parent: &str, segments: &[Segment], side: f64) -> Result<String> {
        let mut last = parent.to_owned();
        for &(axes, [x, y, z], middle, half) in segments {
            let above = last.clone();
            for (at, axis) in axes.chars().enumerate() {
                let name = format!("n{:02}", self.joints);
                let place = spaced(if at == 0 { [x, side * y, z] } else { [0.0; 3] });
                let axis = spaced(['x', 'y', 'z'].map(|it| f64::from(it == axis)));
                let is_part = at + 1 == axes.len();
                self.urdf +=
                    &if is_part { link(&name, middle, half) } else { format!("<link name=\"{name}\"/>") };
                writeln!(
                    self.urdf,
                    r#"<joint name="to_{name}" type="revolute"><parent link="{last}"/><child link="{name}"/>
                    <origin xyz="{place}"/><axis xyz="{axis}"/><limit lower="-1" upper="1" effort="1" velocity="1"/></joint>"#
                )?;
                (last, self.joints) = (name, self.joints + 1);
            }
            writeln!(self.srdf, r#"<disable_collisions link1="{above}" link2="{last}" reason="Adjacent"/>"#)?;
        }
        Ok(last)
    }
}

fn spaced([x, y, z]: [f64; 3]) -> String {
    format!("{x} {y} {z}")
}

fn link(name: &str, middle: [f64; 3], half: [f64; 3]) -> String {
    let mesh = format!(r#"<mesh filename="package://humanoid/block.obj" scale="{}"/>"#, spaced(half));
    format!(
        r#"<link name="{name}"><collision><origin xyz="{}"/><geometry>{mesh}</geometry></collision></link>"#,
        spaced(middle)
    )
}

/// 96 points of x⁴ + y⁴ + z⁴ = 1, in rings. Only their hull is used, so the ends stay open.
fn block() -> Result<String> {
    const RINGS: u32 = 8;
    const AROUND: u32 = 12;
    let mut text = String::new();
    for (ring, step) in (0..RINGS * AROUND).map(|at| (f64::from(at / AROUND), f64::from(at % AROUND))) {
        let (radius, z) = (PI * (ring + 0.5) / f64::from(RINGS)).sin_cos();
        let (y, x) = (TAU * (step + 0.5 * ring) / f64::from(AROUND)).sin_cos();
        let point = [radius * x, radius * y, z];
        let norm = point.iter().map(|it| it.powi(4)).sum::<f64>().powf(0.25);
        writeln!(text, "v {}", spaced(point.map(|it| it / norm)))?;
    }
    for at in 0..(RINGS - 1) * AROUND {
        let [a, b] = [at + 1, at - at % AROUND + (at + 1) % AROUND + 1];
        writeln!(text, "f {a} {} {b}\nf {b} {} {}", a + AROUND, a + AROUND, b + AROUND)?;
    }
    Ok(text)
}
