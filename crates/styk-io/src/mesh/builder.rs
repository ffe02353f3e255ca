//! Collects what a reader finds: checks the vertices, and turns faces into triangles.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::error::Fault;
use crate::limits::check_point;
use crate::mesh::polygon::{Triangulator, join_holes};
use crate::{Cause, MeshData, Place};

#[derive(Default)]
pub(crate) struct Builder {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
    /// Faces of more than three corners. Each is a fan until `finish`, as its vertices may come later.
    fans: Vec<Range<u32>>,
    welded: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Builder {
    /// Makes room for a closed surface, which has half as many vertices as triangles.
    pub(crate) fn for_welding(triangles: usize) -> Self {
        let mut builder = Self { welded: HashTable::with_capacity(triangles / 2), ..Self::default() };
        builder.triangles.reserve(triangles);
        builder
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// Adds a vertex under the next number.
    pub(crate) fn vertex(&mut self, point: [f64; 3]) -> Result<u32, Cause> {
        push_checked(&mut self.vertices, point)
    }

    /// The number of the welded vertex at `point`, which is added if it is the first there.
    pub(crate) fn welded_vertex(&mut self, point: [f64; 3]) -> Result<u32, Cause> {
        // Adding zero turns -0 into +0, so that equal points have equal bits.
        let point = point.map(|x| x + 0.0);
        let hash = |point: [f64; 3]| self.hasher.hash_one(point.map(f64::to_bits));
        let at = |&vertex: &u32| self.vertices[vertex as usize];
        match self.welded.entry(hash(point), |vertex| at(vertex) == point, |vertex| hash(at(vertex))) {
            Entry::Occupied(entry) => Ok(*entry.get()),
            Entry::Vacant(entry) => Ok(*entry.insert(push_checked(&mut self.vertices, point)?).get()),
        }
    }

    /// Adds a face. The reader sees to it that its vertices exist by the time of `finish`.
    pub(crate) fn face(&mut self, corners: &[u32]) -> Result<(), Cause> {
        if corners.len() < 3 {
            return Err(Cause::TooFewCorners(corners.len()));
        }
        let start = number(self.triangles.len())?;
        self.triangles.extend(fan(corners));
        if corners.len() > 3 {
            self.fans.push(start..number(self.triangles.len())?);
        }
        Ok(())
    }

    /// Adds a face, unless it is a point or a line.
    pub(crate) fn face_or_line(&mut self, corners: &[u32]) -> Result<(), Cause> {
        if corners.len() < 3 { Ok(()) } else { self.face(corners) }
    }

    /// Adds a face whose vertices have all been added.
    pub(crate) fn face_with_holes(&mut self, outline: Vec<u32>, holes: Vec<Vec<u32>>) -> Result<(), Cause> {
        self.face(&join_holes(&self.vertices, outline, holes)?)
    }

    pub(crate) fn triangles(&mut self, triangles: impl Iterator<Item = [u32; 3]>) {
        self.triangles.extend(triangles);
    }

    pub(crate) fn finish(self) -> Result<MeshData, Fault> {
        if self.triangles.is_empty() { Err(Cause::NoFaces.into()) } else { self.finish_even_if_empty() }
    }

    pub(crate) fn finish_even_if_empty(self) -> Result<MeshData, Fault> {
        let Self { mut vertices, mut triangles, fans, .. } = self;
        let mut triangulator = Triangulator::default();
        for fan in fans {
            triangulator
                .correct_fan(&vertices, &mut triangles[fan.start as usize..fan.end as usize])
                .map_err(|cause| cause.at(Place::Triangle(fan.start.into())))?;
        }
        vertices.shrink_to_fit();
        triangles.shrink_to_fit();
        Ok(MeshData { vertices, triangles, ..MeshData::EMPTY })
    }
}

fn push_checked(vertices: &mut Vec<[f64; 3]>, point: [f64; 3]) -> Result<u32, Cause> {
    vertices.push(check_point(point)?);
    number(vertices.len() - 1)
}

/// An index from the file as the number of one of `count` vertices.
pub(crate) fn corner(index: usize, count: usize) -> Result<u32, Cause> {
    if index < count {
        number(index)
    } else {
        Err(Cause::NoSuch { kind: "vertex", index: index as u64, count })
    }
}

/// The triangles of a strip, all wound like the first.
pub(crate) fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(3).enumerate().map(|(n, three)| [three[0], three[1 + n % 2], three[2 - n % 2]])
}

pub(crate) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(2).skip(1).map(|side| [corners[0], side[0], side[1]])
}

fn number(count: usize) -> Result<u32, Cause> {
    u32::try_from(count).map_err(|_| Cause::TooLarge)
}
