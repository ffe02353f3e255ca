//! Compressed glTF. The files hold [`ring`], as Draco 1.5.7 and `gltfpack` encode it.

use std::f64::consts::TAU;

use crate::{assembly, corners, read};

/// Each with the step of its grid, if that counts as its rounding.
const FILES: [(&[u8], Option<f64>); 4] = [
    (include_bytes!("../fixtures/draco-edgebreaker.glb"), Some(8.0 / 16383.0)),
    (include_bytes!("../fixtures/draco-sequential.glb"), Some(8.0 / 2047.0)),
    (include_bytes!("../fixtures/meshopt-ext.glb"), Some(8.0 / 16383.0)),
    (include_bytes!("../fixtures/meshopt-khr.glb"), None),
];

fn ring() -> Vec<[[f64; 3]; 3]> {
    let point = |[i, j]: [u8; 2]| {
        let (a, b) = (TAU * f64::from(i) / 12.0, TAU * f64::from(j) / 6.0);
        [(3.0 + b.cos()) * a.cos(), (3.0 + b.cos()) * a.sin(), b.sin()]
    };
    let quad = |i, j| [[[i, j], [i + 1, j], [i + 1, j + 1]], [[i, j], [i + 1, j + 1], [i, j + 1]]];
    (0..72).flat_map(|n| quad(n / 6, n % 6)).map(|triangle| triangle.map(point)).collect()
}

#[test]
fn every_triangle_comes_back_within_the_grid() {
    for (file, step) in FILES {
        let found = corners(&read("a.glb", file).unwrap());
        let is_near =
            |a: [f64; 3], b: [f64; 3]| (0..3).all(|n| (a[n] - b[n]).abs() <= 0.51 * step.unwrap_or(5e-4));
        assert_eq!(found.len(), 144);
        for wanted in ring() {
            let is_it = |it: &[[f64; 3]; 3]| {
                (0..3).any(|turn| (0..3).all(|n| is_near(it[(n + turn) % 3], wanted[n])))
            };
            assert!(found.iter().any(is_it), "{step:?}: {wanted:?}");
        }
        let rounding = assembly("a.glb", file).rounding;
        assert!(step.is_none_or(|step| (2.0..2.1).contains(&(rounding / step))), "{step:?}: {rounding}");
    }
}

#[test]
fn damaged_data_is_refused_or_stays_finite() {
    let mut random = fastrand::Rng::with_seed(1);
    for (file, _) in FILES {
        let start = file.windows(4).position(|it| it == b"BIN\0").unwrap() + 4;
        let is_refused = |_: &u32| {
            let mut file = file.to_vec();
            let at = random.usize(start..file.len());
            file[at] = random.u8(..);
            let mesh = read("a.glb", file);
            assert!(mesh.iter().flat_map(|it| it.vertices.as_flattened()).all(|x| x.is_finite()));
            mesh.is_err()
        };
        assert!((0..200).filter(is_refused).count() > 5);
    }
}

#[test]
fn a_view_that_would_swell_is_refused() {
    let view = r#"{"buffer": 0, "byteLength": 1, "extensions": {"EXT_meshopt_compression":
        {"buffer": 0, "byteLength": 1, "byteStride": 12, "count": 4000000000, "mode": "ATTRIBUTES"}}}"#;
    let mut file = crate::gltf::square();
    file["bufferViews"][0] = serde_json::from_str(view).unwrap();
    crate::assert_says("a.gltf", file.to_string(), "decoded values for a file of its size");
}
