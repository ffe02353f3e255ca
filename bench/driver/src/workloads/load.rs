//! From a mesh file to its vertices and triangles. The file is in the system's cache.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use glam::Vec3;
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

const BOTH: &[&str] = &["trueform", "trimesh"];
const TRIMESH: &[&str] = &["trimesh"];

pub const LOAD: Workload =
    Workload { part_floor: Some(1.0), ..Workload::new("load", BOTH, run).floor_and_goal(1.5, 3.0) };

type Writer = fn(&Mesh, &mut dyn Write) -> io::Result<()>;

/// A name, an extension, the writer and the peers.
const FORMATS: [(&str, &str, Writer, &[&str]); 6] = [
    ("stl", "stl", binary_stl, BOTH),
    ("stl-text", "stl", text_stl, BOTH),
    ("obj", "obj", obj, BOTH),
    ("ply", "ply", binary_ply, TRIMESH),
    ("ply-text", "ply", text_ply, TRIMESH),
    ("glb", "glb", glb, TRIMESH),
];

/// A torus has twice the square of this many triangles. Without one, it is the mesh of the mesh workloads.
const SIZES: [(&str, Option<usize>); 4] =
    [("10k", Some(71)), ("mesh", None), ("300k", Some(388)), ("5m", Some(1582))];

struct Mesh {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    // Files keep their names from run to run, since the peers' answers are remembered by job.
    let cache = PathBuf::from(std::env::var_os("STYK_BENCH_CACHE").context("start this with bench/run")?);
    let mut outcomes = Vec::new();
    for (size, side) in SIZES {
        for (format, extension, write, peers) in FORMATS {
            let name = format!("{}/{size}/{format}", workload.name);
            if !session.options.wants(&name) {
                continue;
            }
            let mesh = side.map_or_else(|| chosen(session), |side| Ok(rough_torus(side)))?;
            let path = cache.join(format!("{size}-{}-{format}.{extension}", mesh.triangles.len()));
            let mut file = BufWriter::new(std::fs::File::create(&path)?);
            let job = Arrays::default().with("file", path.to_string_lossy().bytes().map(f64::from));
            let part = Part { name, task: "load", job, queries: 1, tolerance: 1e-3, referee: None };
            let written = write(&mesh, &mut file).and_then(|()| file.flush()).context("cannot write a mesh");
            let outcome = written.and_then(|()| session.run(&Workload { peers, ..*workload }, &part));
            std::fs::remove_file(path)?;
            outcomes.push(outcome?);
        }
    }
    Ok(outcomes)
}

fn chosen(session: &Session) -> Result<Mesh> {
    let scene = crate::mesh::scene_of(session, "armadillo.obj")?;
    let vertices = scene.shapes.rows::<3>("vertices").context("no vertices")?.iter();
    let vertices = vertices.map(|vertex| vertex.map(|x| (10.0 * x / scene.reach) as f32)).collect();
    Ok(Mesh { vertices, triangles: scene.shapes.indices("triangles").context("no triangles")? })
}

fn rough_torus(side: usize) -> Mesh {
    let (torus, mut random) = (super::single::torus(side), Rng::with_seed(1));
    let rough = |x: f64| (20.0 * x + random.f64() / side as f64) as f32;
    let numbers = Vec::from_iter(torus.get("a.vertices").unwrap_or_default().iter().copied().map(rough));
    Mesh {
        vertices: numbers.as_chunks().0.to_vec(),
        triangles: torus.indices("triangles").unwrap_or_default(),
    }
}

impl Mesh {
    /// The normal and the corners of each triangle.
    fn facets(&self) -> impl Iterator<Item = [[f32; 3]; 4]> {
        self.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| Vec3::from(self.vertices[corner as usize]));
            [(b - a).cross(c - a).normalize_or_zero(), a, b, c].map(Vec3::into)
        })
    }

    fn ply_header(&self, format: &str) -> String {
        format!(
            "ply\nformat {format} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
            element face {}\nproperty list uchar int vertex_indices\nend_header\n",
            self.vertices.len(),
            self.triangles.len()
        )
    }
}

fn floats(rows: &[[f32; 3]]) -> Vec<u8> {
    rows.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect()
}

fn binary_stl(mesh: &Mesh, file: &mut dyn Write) -> io::Result<()> {
    file.write_all(&[&[b' '; 80][..], &(mesh.triangles.len() as u32).to_le_bytes()].concat())?;
    mesh.facets().try_for_each(|facet| file.write_all(&floats(&facet)).and_then(|()| file.write_all(&[0; 2])))
}

fn text_stl(mesh: &Mesh, file: &mut dyn Write) -> io::Result<()> {
    // As C's `%e` has it.
    let number = |x: f32| {
        let text = format!("{x:.6e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        format!("{digits}e{:+03}", exponent.parse().unwrap_or(0))
    };
    let vertices = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.map(number).join(" ")));
    writeln!(file, "solid mesh")?;
    for (triangle, [normal, ..]) in mesh.triangles.iter().zip(mesh.facets()) {
        let [a, b, c] = triangle.map(|corner| &vertices[corner as usize]);
        writeln!(file, "  facet normal {}\n    outer loop", normal.map(number).join(" "))?;
        writeln!(file, "      vertex {a}\n      vertex {b}\n      vertex {c}\n    endloop\n  endfacet")?;
    }
    writeln!(file, "endsolid mesh")
}

fn obj(mesh: &Mesh, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "o mesh")?;
    mesh.vertices.iter().try_for_each(|[x, y, z]| writeln!(file, "v {x:.6} {y:.6} {z:.6}"))?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1))
}

fn binary_ply(mesh: &Mesh, file: &mut dyn Write) -> io::Result<()> {
    file.write_all(mesh.ply_header("binary_little_endian").as_bytes())?;
    file.write_all(&floats(&mesh.vertices))?;
    mesh.triangles
        .iter()
        .try_for_each(|it| file.write_all(&[&[3], it.map(u32::to_le_bytes).as_flattened()].concat()))
}

fn text_ply(mesh: &Mesh, file: &mut dyn Write) -> io::Result<()> {
    file.write_all(mesh.ply_header("ascii").as_bytes())?;
    mesh.vertices.iter().try_for_each(|[x, y, z]| writeln!(file, "{x:.6} {y:.6} {z:.6}"))?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(file, "3 {a} {b} {c}"))
}

fn glb(mesh: &Mesh, file: &mut dyn Write) -> io::Result<()> {
    let points = floats(&mesh.vertices);
    let corners =
        Vec::from_iter(mesh.triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes()));
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| {
        mesh.vertices.iter().copied().map(Vec3::from).reduce(pick).map(|it| it.to_array())
    };
    let length = points.len() + corners.len();
    let json = serde_json::json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": mesh.vertices.len(),
                "min": corner(Vec3::min), "max": corner(Vec3::max)},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * mesh.triangles.len()},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": points.len()},
            {"buffer": 0, "byteOffset": points.len(), "byteLength": corners.len()},
        ],
        "buffers": [{"byteLength": length}],
    });
    let mut json = json.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [version, all, text, binary] =
        [2, 28 + json.len() + length, json.len(), length].map(|it| (it as u32).to_le_bytes());
    let parts: [&[u8]; 10] =
        [b"glTF", &version, &all, &text, b"JSON", &json, &binary, b"BIN\0", &points, &corners];
    parts.iter().try_for_each(|part| file.write_all(part))
}
