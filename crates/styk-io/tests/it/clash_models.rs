//! Small assemblies of boxes as files, for the tests of clash checks.

use std::f64::consts::TAU;

use base64::Engine;
use fastrand::Rng;
use serde_json::{Value, json};
use styk_io::Inputs;
use styk_io::clash::{Check, Parts, Report};

pub type Point = [f64; 3];

/// The low corner of a box, and its sides.
pub type Block = (Point, Point);

const QUADS: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// A rotation about a random axis.
pub fn turn(rng: &mut Rng) -> impl Fn(Point) -> Point + use<> {
    let pose = styk::Pose::from_rpy([0.0; 3], [(); 3].map(|()| between(rng, 0.0, TAU))).unwrap();
    move |point| pose.transform(point)
}

/// The corners of the triangles of some boxes.
pub fn soup(blocks: &[Block]) -> Vec<Point> {
    let corners = QUADS.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]);
    let of_block = |&(low, sides): &Block| {
        corners.clone().map(move |n| [0, 1, 2].map(|axis| low[axis] + sides[axis] * (n >> axis & 1) as f64))
    };
    blocks.iter().flat_map(of_block).collect()
}

/// An object for each name, with each point as `write` gives it.
pub fn obj_with(parts: &[(&str, &[Block])], write: impl Fn(Point) -> [String; 3]) -> String {
    let triangle = |corners: &[Point]| {
        String::from_iter(corners.iter().map(|&it| format!("v {}\n", write(it).join(" ")))) + "f -3 -2 -1\n"
    };
    let object = |(name, blocks): &(&str, &[Block])| {
        format!("o {name}\n") + &String::from_iter(soup(blocks).chunks(3).map(triangle))
    };
    parts.iter().map(object).collect()
}

pub fn obj(parts: &[(&str, &[Block])]) -> String {
    obj_with(parts, |point| point.map(|x| x.to_string()))
}

/// A mesh for each list of corners.
pub fn gltf(meshes: &[Vec<Point>], nodes: Value) -> String {
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for corners in meshes {
        accessors.push(json!({
            "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": corners.len(), "type": "VEC3",
        }));
        bytes.extend(corners.as_flattened().iter().flat_map(|&x| (x as f32).to_le_bytes()));
    }
    let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    let meshes =
        Vec::from_iter((0..meshes.len()).map(|n| json!({"primitives": [{"attributes": {"POSITION": n}}]})));
    let file = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": meshes, "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}], "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    });
    file.to_string()
}

/// Gives the path of a file with this name and text to `read`.
pub fn saved<T>(name: &str, text: &str, read: impl FnOnce(std::path::PathBuf) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    read(folder.path().join(name))
}

pub fn parts(files: &[(&str, &str)], unit: Option<&str>) -> styk_io::Result<Parts> {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(files.iter().map(|(name, _)| folder.path().join(name)));
    paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());
    Parts::read(&Inputs::list(&paths, &[])?, &Vec::from_iter(unit.map(|unit| unit.parse().unwrap())))
}

pub fn check(name: &str, text: &str, options: impl FnOnce(&mut Check)) -> Report {
    let mut check = Check::default();
    options(&mut check);
    check.run(parts(&[(name, text)], None).unwrap()).unwrap()
}

/// Each finding that fails, as `kind a+b`.
pub fn failing(report: &Report) -> Vec<String> {
    let fails = report.findings.iter().filter(|finding| finding.fails());
    let mut lines = Vec::from_iter(fails.map(|it| format!("{} {}+{}", it.kind, it.parts[0], it.parts[1])));
    lines.sort();
    lines
}
