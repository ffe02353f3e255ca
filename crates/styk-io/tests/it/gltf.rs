use base64::Engine;
use serde_json::{Value, json};

use crate::{assembly, assert_corners, assert_says, names, read};

type Place = fn([f64; 3]) -> [f64; 3];

const CORNERS: [[f64; 3]; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

fn floats(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|&x| (x as f32).to_le_bytes()).collect()
}

/// Adds an accessor with a view and a buffer of its own, all three of the number returned.
fn add(file: &mut Value, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
    let number = file["buffers"].as_array().unwrap().len();
    let uri =
        format!("data:application/gltf-buffer;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    let mut push = |key: &str, value| file[key].as_array_mut().unwrap().push(value);
    push("buffers", json!({"uri": uri, "byteLength": bytes.len()}));
    push("bufferViews", json!({"buffer": number, "byteLength": bytes.len()}));
    push(
        "accessors",
        json!({"bufferView": number, "componentType": component, "type": shape, "count": count}),
    );
    number
}

/// The unit square as a strip.
pub fn square() -> Value {
    let mut file = json!({"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": [],
        "nodes": [{"mesh": 0}], "meshes": [{"name": "pièce", "primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}]});
    add(&mut file, &floats(CORNERS.as_flattened()), 5126, "VEC3", 4);
    file
}

#[track_caller]
fn assert_squares(file: &Value, places: &[Place]) {
    let square = |place: &Place| [[0, 1, 2], [1, 3, 2]].map(|triangle| triangle.map(|n| place(CORNERS[n])));
    assert_corners(
        &read("a.gltf", file.to_string()).unwrap(),
        &places.iter().flat_map(square).collect::<Vec<_>>(),
    );
}

#[test]
fn every_mode_gives_its_triangles() {
    let mut file = square();
    let [list, fan] =
        [&[0, 1, 2, 1, 3, 2][..], &[1, 3, 2, 0]].map(|it| add(&mut file, it, 5121, "SCALAR", it.len()));
    let primitive =
        |(mode, indices)| json!({"attributes": {"POSITION": 0}, "mode": mode, "indices": indices});
    file["meshes"][0]["primitives"] =
        [(0, fan), (1, fan), (2, fan), (3, fan), (4, list), (6, fan)].map(primitive).into();
    let expected = [[0, 1, 2], [1, 3, 2], [1, 3, 2], [1, 2, 0]].map(|triangle| triangle.map(|n| CORNERS[n]));
    assert_corners(&read("a.gltf", file.to_string()).unwrap(), &expected);
}

#[test]
fn quantised_strided_and_sparse_positions_are_decoded() {
    let mut file = square();
    let packed = add(&mut file, &[0, 0, 0, 9, 0x80, 0, 0, 9, 0, 127, 0, 9, 5, 5, 5], 5120, "VEC3", 4);
    let patch = add(&mut file, &[3, 0x81, 127, 0], 5121, "SCALAR", 1);
    file["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_basisu"]);
    file["bufferViews"][packed]["byteStride"] = json!(4.0);
    file["accessors"][packed]["normalized"] = json!(true);
    file["accessors"][packed]["sparse"] = json!({"count": 1, "indices": {"bufferView": patch, "componentType": 5121},
        "values": {"bufferView": patch, "byteOffset": 1}});
    file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json!(packed);
    assert_squares(&file, &[|[x, y, z]| [-x, y, z]]);
}

#[test]
fn only_the_default_scene_is_read_and_parents_apply_last() {
    let mut file = square();
    file["nodes"] = json!([{"mesh": 0}, {"children": [2], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,6,7,1]},
        {"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 1, 1], "translation": [1, 0, 0]}]);
    (file["scene"], file["scenes"]) = (json!(1), json!([{"nodes": [0]}, {"nodes": [1]}]));
    assert_squares(&file, &[|[x, y, _]| [6.0 - y, 6.0 + 2.0 * x, 7.0]]);
}

#[test]
fn namesakes_are_told_apart_by_their_parents() {
    let mut file = square();
    file["nodes"] = json!([{"name": "left", "children": [1]}, {"mesh": 0}, {"name": "right", "children": [3, 4]},
        {"mesh": 0}, {"mesh": 0, "name": "pin"}]);
    assert_eq!(names(&assembly("a.gltf", file.to_string())), ["left/pièce", "right/pièce", "pin"]);
}

#[test]
fn morph_weights_and_gpu_instances_move_the_mesh() {
    let mut file = square();
    let shifts = add(&mut file, &floats(&[0.0, 0.0, 1.0, 0.0, 0.0, 2.0]), 5126, "VEC3", 2);
    file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    file["meshes"][0]["weights"] = json!([0.5]);
    file["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "weights": [0], "scale": [1, 1, 3],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts}}}}]);
    assert_squares(
        &file,
        &[|point| point.map(|x| 1.5 * x), |[x, y, _]| [x, y, 3.0], |[x, y, _]| [x, y, 6.0]],
    );
}

#[test]
fn joints_place_a_skinned_mesh_and_its_node_does_not() {
    let mut file = square();
    let joints = add(&mut file, &[0, 1, 9, 9].repeat(4), 5121, "VEC4", 4);
    let weights = add(&mut file, &floats(&[0.25, 0.75, 0.0, 0.0].repeat(4)), 5126, "VEC4", 4);
    let back = glam::DMat4::from_translation(-glam::DVec3::X).to_cols_array();
    let inverses = add(&mut file, &floats(&back.repeat(2)), 5126, "MAT4", 2);
    file["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverses}]);
    file["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        {"scale": [2, 2, 2], "children": [2]}, {"translation": [0, 0, 4]}]);
    assert_squares(&file, &[|[x, y, _]| [2.0 * x - 2.0, 2.0 * y, 6.0]]);
}

#[test]
fn buffers_are_found_beside_the_file_and_within_it() {
    let (folder, mut file, bytes) = (tempfile::tempdir().unwrap(), square(), floats(CORNERS.as_flattened()));
    let (path, clean) = (folder.path().join("a.gltf"), read("a.gltf", file.to_string()).unwrap());
    file["buffers"][0]["uri"] = json!("pi%C3%A8ce%201.bin");
    std::fs::write(&path, file.to_string()).unwrap();
    assert!(styk_io::read_mesh(&path).unwrap_err().to_string().contains("pièce 1.bin: cannot read"));
    std::fs::write(folder.path().join("pièce 1.bin"), &bytes).unwrap();
    assert_eq!(styk_io::read_mesh(&path).unwrap(), clean);

    file["buffers"][0] = json!({"byteLength": bytes.len()});
    let (json, word) = (file.to_string().into_bytes(), |n: usize| (n as u32).to_le_bytes());
    let chunks = [&word(json.len())[..], b"JSON", &json, &word(bytes.len()), b"BIN\0", &bytes].concat();
    let glb = [b"glTF", &word(2)[..], &word(12 + chunks.len()), &chunks].concat();
    assert_eq!(read("a.GLB", &glb).unwrap(), clean);
    assert!((0..glb.len()).all(|length| read("a.glb", &glb[..length]).is_err()));
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let chain = |length: usize, width| -> Value {
        (1..=length).map(|next| json!({"children": vec![next; width]})).chain([json!({"mesh": 0})]).collect()
    };
    let huge = json!([{"componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64}]);
    for (key, value, message) in [
        ("extensionsRequired", json!(["EXT_mesh_other"]), "the extension `EXT_mesh_other` is not supported"),
        ("asset", json!({"version": "1.0"}), "glTF version `1.0`"),
        ("asset", json!({"version": "2.1", "minVersion": "2.1"}), "glTF version `2.1`"),
        ("nodes", json!([{"mesh": 0}, {"externalAsset": 0}]), "node 1: a node that holds another glTF file"),
        ("bufferViews", json!([{"buffer": 0, "byteLength": 48, "byteStride": 4}]), "shorter than an element"),
        ("buffers", json!([{"uri": "scheme:a.bin"}]), "give a path relative"),
        ("buffers", json!([{"uri": "data:,ab"}]), "accessor 0: its view runs past the end"),
        ("nodes", json!([{"mesh": 0, "children": [1]}, {"children": [2]}, {"children": [1]}]), "cycle"),
        ("nodes", json!([{"mesh": 0}, {"mesh": 0, "children": [1]}]), "cycle"),
        ("nodes", json!([{"mesh": 3}]), "node 0: mesh 3 does not exist"),
        ("nodes", json!([{"mesh": 0, "scale": [1e40, 1, 1]}]), "once in place"),
        ("nodes", chain(20_000, 1), "512 levels"),
        ("nodes", chain(60, 2), "1000000 parts"),
        ("accessors", huge, "decoded values"),
    ] {
        let mut file = square();
        file[key] = value;
        assert_says("a.gltf", file.to_string(), message);
    }
}

#[test]
fn a_primitive_without_joints_is_placed_by_its_node_despite_a_skin() {
    let mut file = square();
    let joints = add(&mut file, &[0; 16], 5121, "VEC4", 4);
    let weights = add(&mut file, &floats(&[1.0, 0.0, 0.0, 0.0].repeat(4)), 5126, "VEC4", 4);
    let skinned = json!({"attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}, "mode": 5});
    file["meshes"][0]["primitives"].as_array_mut().unwrap().push(skinned);
    file["skins"] = json!([{"joints": [2]}]);
    file["nodes"] = json!([{"scale": [2, 2, 2], "children": [1]}, {"mesh": 0, "skin": 0, "translation": [0, 0, 3]},
        {"translation": [0, 0, 4]}]);
    assert_squares(&file, &[|[x, y, _]| [2.0 * x, 2.0 * y, 6.0], |[x, y, _]| [x, y, 4.0]]);
}

#[test]
fn a_primitive_without_positions_is_skipped_unless_they_may_be_elsewhere() {
    let with = |primitive| {
        let mut file = square();
        file["meshes"][0]["primitives"].as_array_mut().unwrap().push(primitive);
        file
    };
    assert_squares(&with(json!({"attributes": {"NORMAL": 0}})), &[|point| point]);
    for primitive in
        [json!({"attributes": {"position": 0}}), json!({"attributes": {}, "extensions": {"X": {}}})]
    {
        assert_says("a.gltf", with(primitive).to_string(), "a primitive has no POSITION");
    }
}
