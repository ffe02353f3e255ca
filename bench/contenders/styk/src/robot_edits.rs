//! The tasks that change a robot's cell before each answer.

use protocol::{Arrays, serve_queries};
use styk::Pose;
use styk_robot::Checker;

use crate::robot::{checker, text};

pub fn serve(task: &str, job: &Arrays, mut cell: Checker) {
    let rows = job.get("configurations").expect("configurations").chunks(cell.variables().len());
    let inputs = Vec::from_iter(rows.enumerate());
    let ask = |cell: &Checker, values| cell.collides(values).map_or(f64::NAN, f64::from);
    match task {
        "robot-load" => serve_queries(&inputs, |&(_, values)| ask(&checker(job), values)),
        "robot-move" => {
            let poses = Vec::from_iter(job.rows("moves").expect("moves").iter().map(pose));
            serve_queries(&inputs, |&(number, values)| {
                cell.set_pose("box 0", poses[number]).expect("a known name");
                ask(&cell, values)
            });
        }
        "robot-attach" => {
            let (mesh, link) = (crate::build_mesh(crate::mesh_input(job)), text(job, "link"));
            let grasp = pose(&job.rows("grasp").expect("a grasp")[0]);
            serve_queries(&inputs, |&(_, values)| {
                cell.attach("load", &link, mesh.clone(), grasp).expect("a known link");
                let answer = ask(&cell, values);
                cell.remove("load").expect("a known name");
                answer
            });
        }
        "robot-frame" => serve_queries(&inputs, |&(_, values)| {
            set_scan(&mut cell, job);
            ask(&cell, values)
        }),
        _ => panic!("styk has no task {task}"),
    }
}

/// Makes the job's points, as balls or as the voxels that hold them, the obstacle named `scan`.
pub fn set_scan(cell: &mut Checker, job: &Arrays) {
    let (points, size) = job.rows::<3>("points").zip(job.number("size")).expect("points and a size");
    if job.get("voxels").is_none() {
        return cell.set_points("scan", points, 0.5 * size, Pose::IDENTITY).expect("valid points");
    }
    let cells = Vec::from_iter(points.iter().map(|point| point.map(|x| (x / size).floor() as i32)));
    cell.set_voxels("scan", &cells, size, Pose::IDENTITY).expect("a valid size");
}

fn pose(&[x, y, z, turn @ ..]: &[f64; 7]) -> Pose {
    Pose::from_quaternion_xyzw([x, y, z], turn).expect("a valid pose")
}
