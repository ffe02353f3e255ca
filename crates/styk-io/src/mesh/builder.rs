//! Collects what a reader finds: checks the vertices, and turns faces into triangles.

use std::ops::Range;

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
}

/// How many vertices, triangles and fans a builder had.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark([usize; 3]);

impl Builder {
    pub(crate) fn with_room(vertices: usize, triangles: usize) -> Self {
        Self {
            vertices: Vec::with_capacity(vertices),
            triangles: Vec::with_capacity(triangles),
            fans: Vec::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.vertices.clear();
        self.triangles.clear();
        self.fans.clear();
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark([self.vertices.len(), self.triangles.len(), self.fans.len()])
    }

    pub(crate) fn vertices_in(run: &Range<Mark>) -> usize {
        run.end.0[0] - run.start.0[0]
    }

    /// Adds a run of another builder, whose faces number the vertices as this one does.
    pub(crate) fn append(&mut self, other: &Self, run: Range<Mark>) -> Result<(), Cause> {
        let (Mark(from), Mark(to)) = (run.start, run.end);
        let first = number(self.triangles.len())?;
        self.vertices.extend_from_slice(&other.vertices[from[0]..to[0]]);
        self.triangles.extend_from_slice(&other.triangles[from[1]..to[1]]);
        number(self.vertices.len().max(self.triangles.len()))?;
        let moved = |triangle: u32| first + (triangle - from[1] as u32);
        self.fans.extend(other.fans[from[2]..to[2]].iter().map(|fan| moved(fan.start)..moved(fan.end)));
        Ok(())
    }

    #[inline]
    pub(crate) fn points(&self) -> &[[f64; 3]] {
        &self.vertices
    }

    #[inline]
    pub(crate) fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// Adds a vertex under the next number.
    #[inline(always)]
    pub(crate) fn vertex(&mut self, point: [f64; 3]) -> Result<u32, Cause> {
        self.vertices.push(check_point(point)?);
        number(self.vertices.len() - 1)
    }

    #[inline(always)]
    pub(crate) fn triangle(&mut self, corners: [u32; 3]) {
        self.triangles.push(corners);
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
    #[inline]
    pub(crate) fn face_or_line(&mut self, corners: &[u32]) -> Result<(), Cause> {
        match *corners {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.triangle([a, b, c]),
            _ => self.face(corners)?,
        }
        Ok(())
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
        let Self { mut vertices, mut triangles, fans } = self;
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

/// An index from the file as the number of one of `count` vertices.
#[inline]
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

#[inline]
fn number(count: usize) -> Result<u32, Cause> {
    u32::try_from(count).map_err(|_| Cause::TooLarge)
}
