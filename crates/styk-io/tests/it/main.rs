//! Tests of the readers, through files as a user has them.

mod approximations;
mod assembly;
mod clash_baselines;
mod clash_models;
mod clash_rules;
mod clash_verdicts;
mod collada;
mod compression;
mod faces;
mod gltf;
#[cfg(feature = "cad")]
mod ifc;
mod large_files;
mod mjcf;
mod obj;
mod off;
mod ply;
#[cfg(feature = "cad")]
mod records;
mod robot_files;
#[cfg(feature = "cad")]
mod step;
mod stl;
mod text;
mod three_mf;
mod urdf;
mod xacro;

use styk_io::{Assembly, Error, MeshData};

fn read(name: &str, contents: impl AsRef<[u8]>) -> Result<MeshData, Error> {
    with_file(name, contents, styk_io::read_mesh)
}

fn assembly(name: &str, contents: impl AsRef<[u8]>) -> Assembly {
    with_file(name, contents, styk_io::read_assembly).unwrap()
}

fn names(assembly: &Assembly) -> Vec<&str> {
    assembly.parts.iter().map(|part| part.name.as_str()).collect()
}

fn corners(mesh: &MeshData) -> Vec<[[f64; 3]; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize])).collect()
}

#[track_caller]
fn assert_corners(mesh: &MeshData, expected: &[[[f64; 3]; 3]]) {
    let found = corners(mesh);
    let mut pairs = found.as_flattened().as_flattened().iter().zip(expected.as_flattened().as_flattened());
    assert!(found.len() == expected.len() && pairs.all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
}

/// Asserts that the file is refused with a message that has `expected` anywhere.
#[track_caller]
fn assert_says(name: &str, contents: impl AsRef<[u8]>, expected: &str) {
    let message = read(name, contents).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

fn with_file<T>(name: &str, contents: impl AsRef<[u8]>, read: impl Fn(std::path::PathBuf) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    read(path)
}

/// Asserts that the file is refused with a message that has `expected` right after the file's name.
#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, expected: &str) {
    let message = read(name, contents).unwrap_err().to_string();
    assert!(message.contains(&format!("{name}: {expected}")), "{message}");
}
