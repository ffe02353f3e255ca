//! Convex pieces as OBJ and GLB, each an object of its own.

use std::fmt::Write;

use glam::{DVec3, Vec3};
use serde_json::json;
use styk::{Mesh, Shape};

use crate::{Error, Result};

pub(super) fn triangulated(pieces: &[Shape]) -> Result<Vec<Mesh>> {
    pieces.iter().map(|piece| piece.tessellated(0.0).map_err(Error::invalid)).collect()
}

/// A piece's middle, and its vertices from there. Single precision then loses less than the piece was grown by.
pub(super) fn centred(vertices: &[[f64; 3]]) -> (DVec3, Vec<DVec3>) {
    let points = vertices.iter().map(|&vertex| DVec3::from(vertex));
    let center =
        points.clone().fold(DVec3::MAX, DVec3::min).midpoint(points.clone().fold(DVec3::MIN, DVec3::max));
    (center, points.map(|point| point - center).collect())
}

pub(super) fn obj(pieces: &[Mesh]) -> String {
    let (mut text, mut first) = (String::new(), 1);
    for (number, piece) in pieces.iter().enumerate() {
        let _ = writeln!(text, "o piece_{number}");
        for [x, y, z] in piece.vertices() {
            let _ = writeln!(text, "v {x:?} {y:?} {z:?}");
        }
        for [a, b, c] in piece.triangles().iter().map(|corners| corners.map(|it| it as usize + first)) {
            let _ = writeln!(text, "f {a} {b} {c}");
        }
        first += piece.vertices().len();
    }
    text
}

pub(super) fn glb(pieces: &[Mesh]) -> Vec<u8> {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;
    let (mut data, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let (mut meshes, mut nodes) = (Vec::new(), Vec::new());
    let mut view = |words: Vec<u32>| {
        views.push(json!({"buffer": 0, "byteOffset": data.len(), "byteLength": 4 * words.len()}));
        data.extend(words.into_iter().flat_map(u32::to_le_bytes));
        views.len() - 1
    };
    for (number, piece) in pieces.iter().enumerate() {
        let (center, points) = centred(piece.vertices());
        let points = points.iter().map(|point| point.as_vec3());
        let (low, high) =
            (points.clone().fold(Vec3::MAX, Vec3::min), points.clone().fold(Vec3::MIN, Vec3::max));
        let positions = view(points.flat_map(|point| point.to_array().map(f32::to_bits)).collect());
        let indices = view(piece.triangles().as_flattened().to_vec());
        accessors.extend([
            json!({"bufferView": positions, "componentType": FLOAT, "type": "VEC3", "count": piece.vertices().len(),
                "min": low.to_array(), "max": high.to_array()}),
            json!({"bufferView": indices, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * piece.triangles().len()}),
        ]);
        meshes.push(json!({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}));
        nodes.push(
            json!({"name": format!("piece_{number}"), "mesh": number, "translation": center.to_array()}),
        );
    }
    let document = json!({
        "asset": {"version": "2.0", "generator": "styk"},
        "scene": 0,
        "scenes": [{"nodes": Vec::from_iter(0..nodes.len())}],
        "nodes": nodes,
        "meshes": meshes,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": data.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + data.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text[..], &word(data.len())[..], &b"BIN\0"[..], &data[..]].concat()
}
