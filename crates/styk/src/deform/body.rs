//! The vertices, edges and faces of a deformable body, each under a tree that follows the vertices.

use std::sync::Arc;

use super::boxes::Boxes;
use super::items::{Items, Rows, origin, rows};
use super::search::Side;
use crate::error::{Result, check_count};
use crate::math::Vec3;
use crate::mesh::check_coordinates;

/// The trees are rebuilt once their leaves have [spread](Boxes::spread) by this factor. The cost of a search grows
/// about as its square.
const REBUILD_SPREAD: f64 = 1.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Vertices,
    Edges,
    /// Triangles, or the segments of a polyline.
    Faces,
}

/// The elements of a body, which stay the same as its vertices move.
pub(super) struct Topology {
    /// Those that a face uses.
    vertices: Vec<[u32; 1]>,
    /// Each once, the lower vertex first. In the plane there are none, as edges first meet at a vertex.
    edges: Vec<[u32; 2]>,
    /// A segment repeats its second end.
    pub faces: Vec<[u32; 3]>,
    pub is_polyline: bool,
}

impl Topology {
    pub fn new(is_used: &[bool], faces: Vec<[u32; 3]>, is_polyline: bool, dimension: usize) -> Self {
        let used =
            (0..is_used.len()).filter(|&vertex| is_used[vertex]).map(|vertex| [vertex as u32]).collect();
        let sides = faces.iter().filter(|_| dimension == 3).flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut edges = Vec::from_iter(sides.filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]));
        edges.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        edges.dedup();
        edges.shrink_to_fit();
        Self { vertices: used, edges, faces, is_polyline }
    }

    fn in_median_order(&self, rows: &Rows) -> [Items; 3] {
        [
            Items::in_median_order(&self.vertices, rows),
            Items::in_median_order(&self.edges, rows),
            Items::in_median_order(&self.faces, rows),
        ]
    }
}

/// The vertices at one instant, and the boxes of each [`Class`].
#[derive(Clone)]
pub(super) struct Frame {
    pub vertices: Vec<[f64; 3]>,
    boxes: [Boxes; 3],
}

#[derive(Clone)]
pub(super) struct Body {
    pub topology: Arc<Topology>,
    items: Arc<[Items; 3]>,
    /// The spread of the faces when the trees were built.
    built_spread: f64,
    origin: Vec3,
    pub frame: Arc<Frame>,
}

impl Body {
    pub fn new(vertices: Vec<[f64; 3]>, topology: Arc<Topology>) -> Self {
        let origin = origin(&vertices, &topology.faces);
        let rows = rows(&vertices, origin);
        let items = Arc::new(topology.in_median_order(&rows));
        let frame = Frame { vertices, boxes: items.each_ref().map(|items| Boxes::over(items, &rows)) };
        Self { topology, items, built_spread: frame.spread(), origin, frame: Arc::new(frame) }
    }

    pub fn items(&self, class: Class) -> &Items {
        &self.items[class as usize]
    }

    pub fn set_vertices(&mut self, vertices: Vec<[f64; 3]>) -> Result<()> {
        self.check(&vertices)?;
        self.origin = origin(&vertices, &self.topology.faces);
        let (rows, frame) = (rows(&vertices, self.origin), Arc::make_mut(&mut self.frame));
        frame.vertices = vertices;
        frame.boxes.iter_mut().zip(&*self.items).for_each(|(boxes, items)| boxes.fit(items, &rows));
        if frame.spread() > REBUILD_SPREAD * self.built_spread {
            *self = Self::new(std::mem::take(&mut frame.vertices), self.topology.clone());
        }
        Ok(())
    }

    /// The body with other vertices, about the same origin.
    pub fn later_frame(&self, vertices: Vec<[f64; 3]>) -> Result<Frame> {
        self.check(&vertices)?;
        let rows = rows(&vertices, self.origin);
        Ok(Frame { vertices, boxes: self.items.each_ref().map(|items| Boxes::over(items, &rows)) })
    }

    fn check(&self, vertices: &[[f64; 3]]) -> Result<()> {
        let count = self.frame.vertices.len();
        check_count("vertices", vertices.len(), count, count)?;
        check_coordinates(vertices)
    }

    pub fn at_rest(&self) -> Moving<'_> {
        Moving { body: self, end: &self.frame }
    }
}

impl Frame {
    fn spread(&self) -> f64 {
        self.boxes[Class::Faces as usize].spread()
    }
}

/// A body, and where its vertices go.
#[derive(Clone, Copy)]
pub(super) struct Moving<'a> {
    pub body: &'a Body,
    pub end: &'a Frame,
}

impl<'a> Moving<'a> {
    pub fn tree(self, class: Class) -> Side<'a> {
        Side {
            boxes: [&*self.body.frame, self.end].map(|frame| &frame.boxes[class as usize]),
            origin: self.body.origin,
        }
    }

    /// The vertices at the start and at the end.
    pub fn vertices(self) -> [&'a [[f64; 3]]; 2] {
        [&self.body.frame.vertices, &self.end.vertices]
    }

    /// The longest side of the box at the start.
    pub fn size(self) -> f64 {
        self.body.frame.boxes[Class::Faces as usize].size()
    }
}
