//! styk, through its public API. The variant `warm` carries a warm start from each pose to the next.

mod api;
mod broad_phase;
mod budget;
mod calls;
mod casts;
mod clash;
mod contacts;
mod deform;
mod field_build;
mod grids;
mod load;
mod matrices;
mod robot;
mod robot_edits;
mod signed;
mod single;

use std::hint::black_box;
use std::process::ExitCode;

use protocol::{Arrays, Request, digest_pairs, serve_builds, serve_queries};
use styk::{Distance, Mesh, Pose, Query, Shape, WarmStart};

fn main() -> ExitCode {
    if let [_, task, path] = &std::env::args_os().collect::<Vec<_>>()[..]
        && task == "read-mesh"
    {
        return read_mesh(path.as_ref());
    }
    if let [_, task, path] = &std::env::args_os().collect::<Vec<_>>()[..]
        && task == "read-assembly"
    {
        return clash::read_assembly(path.as_ref());
    }
    let request = Request::from_arguments();
    let job = &request.job;
    if request.task == "build" {
        serve_builds(mesh_input(job), build_mesh, Mesh::memory_bytes);
    } else if request.task == "signed-distance" {
        signed::serve(&build_mesh(mesh_input(job)).solid(), job, &request.variant);
    } else if request.task == "field-build" {
        field_build::serve(job);
    } else if request.task == "budget" {
        budget::serve(&request);
    } else if request.task.starts_with("single-") {
        single::serve(&request.task, job);
    } else if request.task.starts_with("call-") {
        calls::serve(&request, &["a", "b"].map(|body| convex(job, body)), &build_mesh(mesh_input(job)));
    } else if request.task == "load" {
        load::serve(job);
    } else if let Some(call) = request.task.strip_prefix("api-") {
        api::serve(call, job);
    } else if request.task == "cast" {
        casts::serve(job);
    } else if request.task == "contacts" {
        contacts::serve(job);
    } else if request.task == "frame" {
        contacts::serve_frames(job);
    } else if request.task == "clash" {
        clash::serve(job);
    } else if request.task == "clash-ifc" || request.task == "clash-fits" {
        clash::serve_files(job);
    } else if request.task == "broad-phase" {
        crowd::serve_frames(job, broad_phase::Boxes::new);
    } else if request.task.starts_with("robot-") {
        robot::serve_task(&request);
    } else if request.task.starts_with("grid-") {
        grids::serve(&request.task, job);
    } else if request.task == "self-pairs" {
        deform::serve_self_pairs(job);
    } else if request.task == "cloth-step" {
        deform::serve_cloth_step(job);
    } else if request.task == "decompose" {
        let options =
            styk::approximate::Approximator::new().tolerance(job.number("tolerance").expect("a tolerance"));
        let pieces = |mesh: Mesh| options.convex(&mesh.into()).expect("a decomposition").pieces.len() as f64;
        serve_queries(&[mesh_input(job)], |input| pieces(build_mesh(input.clone())));
    } else if request.task == "refit" {
        let mut mesh = build_mesh(mesh_input(job));
        let frames = Vec::from_iter(job.rows("frames").expect("frames").chunks(mesh.vertices().len()));
        serve_queries(&frames, |frame| mesh.set_vertices(frame).map_or(f64::NAN, |()| 0.0));
    } else if job.get("a.polygon").is_some() {
        let poses = request.poses(|[x, y, angle]| Pose::from_angle([x, y], angle).expect("a valid pose"));
        serve(&request, &["a.polygon", "b.polygon"].map(|name| hull(job, name)), &poses);
    } else {
        let pose =
            |[x, y, z, q @ ..]: [f64; 7]| Pose::from_quaternion_xyzw([x, y, z], q).expect("a valid pose");
        if request.variant == "matrices" {
            matrices::serve(&request.task, &shapes(job), &request.poses(pose));
        } else {
            serve(&request, &shapes(job), &request.poses(pose));
        }
    }
    ExitCode::SUCCESS
}

fn serve<const D: usize>(request: &Request, [a, b]: &[Shape<D>; 2], poses: &[[Pose<D>; 2]]) {
    let mut warm = WarmStart::default();
    match (request.task.as_str(), request.job.number("accuracy")) {
        ("intersect", _) => serve_queries(poses, |&[p, q]| styk::intersects(a.at(p), b.at(q)).into()),
        ("pairs", _) => serve_queries(poses, |&[p, q]| digest_pairs(&styk::crossing_pairs(a.at(p), b.at(q)))),
        ("signed", _) => {
            serve_queries(poses, |&[p, q]| value(&Query::new().signed(true).distance(a.at(p), b.at(q))))
        }
        ("distance", None) => {
            serve_queries(poses, |&[p, q]| black_box(&styk::distance(a.at(p), b.at(q))).distance)
        }
        ("distance" | "depth", Some(accuracy)) if request.variant == "warm" => {
            serve_queries(poses, |&[p, q]| {
                value(&Query::new().accuracy(accuracy).warm_start(&mut warm).distance(a.at(p), b.at(q)))
            })
        }
        ("distance" | "depth", Some(accuracy)) => {
            serve_queries(poses, |&[p, q]| value(&Query::new().accuracy(accuracy).distance(a.at(p), b.at(q))))
        }
        (task, _) => panic!("styk has no task {task}"),
    }
}

/// The distance, with the witness points and bounds kept from being optimised away.
fn value<const D: usize>(answer: &Result<Option<Distance<D>>, styk::Error>) -> f64 {
    if let Ok(Some(found)) = black_box(answer) { found.distance } else { f64::NAN }
}

fn shapes(job: &Arrays) -> [Shape; 2] {
    if job.get("vertices").is_none() {
        return ["a", "b"].map(|body| convex(job, body));
    }
    let mesh = Shape::from(build_mesh(mesh_input(job)));
    [mesh.clone(), mesh]
}

fn convex(job: &Arrays, body: &str) -> Shape {
    let sizes = |kind| job.get(&format!("{body}.{kind}"));
    let shape = if let Some(&[x, y, z]) = sizes("box") {
        Shape::cuboid([x, y, z])
    } else if let Some(&[radius]) = sizes("ball") {
        Shape::ball(radius)
    } else if let Some(&[radius, half_height]) = sizes("capsule") {
        Shape::capsule(radius, half_height)
    } else if let Some(&[radius, half_height]) = sizes("cylinder") {
        Shape::cylinder(radius, half_height)
    } else if let Some(&[radius, half_height]) = sizes("cone") {
        Shape::cone(radius, half_height)
    } else {
        Ok(hull(job, &format!("{body}.hull")))
    };
    shape.expect("valid sizes")
}

fn hull<const D: usize>(job: &Arrays, name: &str) -> Shape<D> {
    Shape::hull(job.rows::<D>(name).expect("points").iter().copied()).expect("valid points")
}

fn mesh_input(job: &Arrays) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    job.rows("vertices").map(<[_]>::to_vec).zip(job.indices("triangles")).expect("a mesh")
}

fn build_mesh((vertices, triangles): (Vec<[f64; 3]>, Vec<[u32; 3]>)) -> Mesh {
    Mesh::new(vertices, triangles).expect("a valid mesh")
}

fn read_mesh(path: &std::path::Path) -> ExitCode {
    let Ok(mesh) = styk_io::read_mesh(path).inspect_err(|error| eprintln!("{error}")) else {
        return ExitCode::FAILURE;
    };
    let corners = mesh.triangles.into_iter().flatten().map(f64::from);
    Arrays::default().with("vertices", mesh.vertices.into_flattened()).with("triangles", corners).reply();
    ExitCode::SUCCESS
}
