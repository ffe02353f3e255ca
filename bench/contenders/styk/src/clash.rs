//! The check of an assembly. Mesh N is the arrays `N.vertices` and `N.triangles`, and a row of `parts` is a
//! mesh's number, a position and the rows of a rotation.

use std::path::Path;
use std::process::ExitCode;

use protocol::{Arrays, digest_pairs, serve_queries};
use styk::clash::Check;
use styk::{Mesh, Pose};
use styk_io::Inputs;
use styk_io::clash::Parts;

/// In millimetres.
const TOUCH: f64 = 1e-4;

/// The answer is the digest of the pairs found, as a whole number, plus the sum of their distances.
pub fn serve(job: &Arrays) {
    let input =
        |mesh| job.rows::<3>(&format!("{mesh}.vertices")).zip(job.indices(&format!("{mesh}.triangles")));
    let inputs = Vec::from_iter((0..).map_while(input));
    let check = Check::new().touch(TOUCH).clearance(job.number("clearance").expect("a clearance"));
    serve_queries(&[job.rows::<13>("parts").expect("parts")], |rows| {
        let build = |(vertices, triangles): &(&[_], Vec<_>)| Mesh::new(vertices.to_vec(), triangles.clone());
        let meshes: Vec<_> = inputs.iter().map(build).collect::<Result<_, _>>().expect("valid meshes");
        let part = |&[mesh, x, y, z, ref turn @ ..]: &[f64; 13]| {
            let pose =
                Pose::from_rotation_rows([x, y, z], std::array::from_fn(|row| turn.as_chunks().0[row]));
            (meshes[mesh as usize].clone(), pose.expect("a valid pose"))
        };
        let findings = check.run(&Vec::from_iter(rows.iter().map(part))).expect("a valid check");
        let pairs = findings.iter().map(|found| found.parts).map(|[a, b]| [a.min(b) as u32, a.max(b) as u32]);
        let distances: f64 = findings.iter().filter_map(|found| found.distance).sum();
        digest_pairs(&Vec::from_iter(pairs)) * f64::from(1 << 24) + distances
    });
}

/// From files to findings. `files` and `against` are paths, a line each, in UTF-8. The answer is the number of faults.
pub fn serve_files(job: &Arrays) {
    let paths = |name| {
        let bytes = job.get(name).unwrap_or_default().iter().map(|&byte| byte as u8).collect();
        Vec::from_iter(String::from_utf8(bytes).expect("UTF-8").lines().map(String::from))
    };
    let mut check = styk_io::clash::Check::default();
    check.touch = job.number("touch").map(Into::into);
    serve_queries(&[(paths("files"), paths("against"))], |(files, against)| {
        let parts = Inputs::list(files, against).and_then(|inputs| Parts::read(&inputs, &[]));
        parts.and_then(|parts| check.run(parts)).expect("a valid check").failures() as f64
    });
}

pub fn read_assembly(path: &Path) -> ExitCode {
    let Ok(assembly) = styk_io::read_assembly(path).inspect_err(|error| eprintln!("{error}")) else {
        return ExitCode::FAILURE;
    };
    let parts = assembly.meshes(1.0).expect("valid meshes");
    let (mut job, mut known, mut rows) = (Arrays::default(), Vec::new(), Vec::new());
    for (mesh, pose) in &parts {
        let number = known.iter().position(|&it| it == mesh.vertices().as_ptr()).unwrap_or(known.len());
        if number == known.len() {
            known.push(mesh.vertices().as_ptr());
            job = job
                .with(&format!("{number}.vertices"), mesh.vertices().concat())
                .with(&format!("{number}.triangles"), mesh.triangles().concat().into_iter().map(f64::from));
        }
        rows.extend([&[number as f64], &pose.position()[..], pose.rotation().as_flattened()].concat());
    }
    job.with("parts", rows).reply();
    ExitCode::SUCCESS
}
