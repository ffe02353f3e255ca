//! Writes the records that STEP and IFC files are made of.

use styk_io::{Assembly, MeshData};

#[derive(Default)]
pub struct Records(Vec<String>);

impl Records {
    /// Returns a reference to the record.
    pub fn add(&mut self, record: impl std::fmt::Display) -> String {
        let id = self.next();
        self.0.push(format!("{id}={record};\n"));
        id
    }

    pub fn next(&self) -> String {
        format!("#{}", self.0.len() + 1)
    }

    pub fn text(&self, schema: &str) -> String {
        let header = format!("ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('{schema}'));\nENDSEC;\n");
        format!("{header}DATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n", self.0.concat())
    }
}

pub fn numbers(values: &[f64]) -> String {
    format!("({})", Vec::from_iter(values.iter().map(|x| format!("{x:.15E}"))).join(","))
}

/// The volume of a closed mesh.
#[track_caller]
pub fn volume(mesh: &MeshData) -> f64 {
    styk::Mesh::new(mesh.vertices.clone(), mesh.triangles.clone()).unwrap().volume().unwrap()
}

#[track_caller]
pub fn assert_box(assembly: &Assembly, part: usize, expected: [[f64; 3]; 2], tolerance: f64) {
    let part = &assembly.parts[part];
    let points = Vec::from_iter(assembly.geometries[part.geometry].vertices.iter().map(|&it| part.place(it)));
    let extreme =
        |pick: fn(f64, f64) -> f64| [0, 1, 2].map(|i| points.iter().map(|it| it[i]).reduce(pick).unwrap());
    let found = [extreme(f64::min), extreme(f64::max)];
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} is not {expected:?}");
}
