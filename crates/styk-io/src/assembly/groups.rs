//! Parts of a file that has one list of vertices and names runs of its faces.

use glam::DAffine3;

use super::{Assembly, Part, names};
use crate::MeshData;

#[derive(Default)]
pub(crate) struct Groups {
    names: Vec<String>,
    /// The first triangle of each run, and its group. Group 0 has no name, and group n has `names[n - 1]`.
    runs: Vec<(usize, usize)>,
}

impl Groups {
    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Gives the triangles from `first` on to a new group, and returns its number.
    pub(crate) fn start(&mut self, name: &[u8], first: usize) -> usize {
        self.names.push(names::tidy(&String::from_utf8_lossy(name)));
        self.resume(self.names.len(), first);
        self.names.len()
    }

    pub(crate) fn resume(&mut self, group: usize, first: usize) {
        self.runs.push((first, group));
    }

    /// One for each part of the [flattened](Assembly::flatten) mesh.
    pub(super) fn of_parts(assembly: &Assembly) -> Self {
        let (mut groups, mut first) = (Self::default(), 0);
        for part in &assembly.parts {
            groups.start(b"", first);
            first += assembly.geometries[part.geometry].triangles.len();
        }
        groups
    }

    /// Whether any run starts among so many triangles, after the first.
    pub(super) fn are_several(&self, triangles: usize) -> bool {
        self.runs.iter().any(|(first, _)| (1..triangles).contains(first))
    }

    /// The triangles of each group, of so many in all.
    pub(super) fn members(&self, triangles: usize) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.names.len() + 1];
        let (mut first, mut group) = (0, 0);
        for &next in self.runs.iter().chain([&(triangles, 0)]) {
            members[group].extend(first..next.0);
            (first, group) = next;
        }
        members
    }

    pub(super) fn split(self, mesh: &MeshData) -> Assembly {
        let members = self.members(mesh.triangles.len());
        let (mut parts, mut geometries, mut selector) = (Vec::new(), Vec::new(), Selector::default());
        for (name, triangles) in [String::new()].into_iter().chain(self.names).zip(members) {
            if !triangles.is_empty() {
                parts.push(Part::new(name, geometries.len(), DAffine3::IDENTITY));
                geometries.push(
                    selector.select(&mesh.vertices, triangles.iter().map(|&at| mesh.triangles[at]).collect()),
                );
            }
        }
        Assembly::new(parts, geometries)
    }
}

/// Cuts meshes out of a long list of vertices, each in time proportional to its own size.
#[derive(Default)]
pub(crate) struct Selector {
    /// One more than each vertex's new number. All are 0 between calls.
    numbers: Vec<u32>,
}

impl Selector {
    /// The triangles with only the vertices that they use.
    pub(crate) fn select(&mut self, vertices: &[[f64; 3]], mut triangles: Vec<[u32; 3]>) -> MeshData {
        self.numbers.resize(self.numbers.len().max(vertices.len()), 0);
        let mut used = Vec::new();
        for corner in triangles.as_flattened_mut() {
            let number = &mut self.numbers[*corner as usize];
            if *number == 0 {
                used.push(*corner as usize);
                *number = used.len() as u32;
            }
            *corner = *number - 1;
        }
        used.iter().for_each(|&vertex| self.numbers[vertex] = 0);
        let vertices = used.iter().map(|&vertex| vertices[vertex]).collect();
        MeshData { vertices, triangles, ..MeshData::EMPTY }
    }
}
