//! Plane faces as sets of directed edges. Clipping keeps them closed, however the points are rounded.

use glam::DVec3;
use hashbrown::HashMap;

/// The numbers of its start and its end.
pub(super) type Edge = [u32; 2];

#[derive(Clone, Copy)]
pub(crate) struct Plane {
    point: DVec3,
    /// Of unit length.
    pub(super) normal: DVec3,
}

impl Plane {
    pub(crate) fn through(point: DVec3, normal: DVec3) -> Self {
        Self { point, normal }
    }

    pub(super) fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    pub(super) fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.point)
    }
}

/// The region to the left of its edges. As many of them leave each point as reach it.
pub(super) struct Face {
    pub(super) plane: Plane,
    pub(super) edges: Vec<Edge>,
    /// Those that it was given as, until it is changed.
    pub(super) triangles: Vec<[u32; 3]>,
    /// The face that it is a part of. A cap has none.
    pub(super) source: Option<usize>,
}

impl Face {
    pub(super) fn new(plane: Plane, edges: Vec<Edge>) -> Self {
        Self { plane, edges, triangles: Vec::new(), source: None }
    }
}

/// Removes the edges that run against each other.
pub(super) fn cancel(edges: &mut Vec<Edge>) {
    edges.sort_unstable_by_key(|&[a, b]| (a.min(b), a.max(b), a));
    let mut kept = Vec::with_capacity(edges.len());
    for &[a, b] in edges.iter() {
        if kept.pop_if(|last| *last == [b, a]).is_none() {
            kept.push([a, b]);
        }
    }
    *edges = kept;
}

pub(super) struct Clipper<'a> {
    plane: Plane,
    points: &'a mut Vec<DVec3>,
    flush: f64,
    /// The point where each edge crosses the plane, by its ends behind and in front.
    crossings: HashMap<Edge, u32>,
}

impl<'a> Clipper<'a> {
    /// The part of a solid that lies behind a plane, with its cap.
    pub(super) fn clip(faces: &[Face], plane: Plane, points: &'a mut Vec<DVec3>, flush: f64) -> Vec<Face> {
        let mut clipper = Self { plane, points, flush, crossings: HashMap::new() };
        let mut rest = Vec::from_iter(faces.iter().filter_map(|face| clipper.face(face)));
        let edges = rest.iter().flat_map(|face| &face.edges);
        let in_plane = edges.filter(|edge| edge.iter().all(|&end| clipper.side(end) == 0));
        let mut cap = Vec::from_iter(in_plane.map(|&[a, b]| [b, a]));
        cancel(&mut cap);
        rest.extend((!cap.is_empty()).then(|| Face::new(plane, cap)));
        rest
    }

    fn side(&self, point: u32) -> i8 {
        let height = self.plane.height(self.points[point as usize]);
        i8::from(height > self.flush) - i8::from(height < -self.flush)
    }

    /// A face in the plane stays if its material is behind it.
    fn face(&mut self, face: &Face) -> Option<Face> {
        let has = |side| face.edges.iter().any(|edge| self.side(edge[0]) == side);
        let edges = match (has(-1), has(1)) {
            (true, true) => self.edges(face),
            (true, false) => face.edges.clone(),
            (false, false) if face.plane.normal.dot(self.plane.normal) > 0.0 => face.edges.clone(),
            _ => return None,
        };
        Some(Face { source: face.source, ..Face::new(face.plane, edges) })
    }

    fn edges(&mut self, face: &Face) -> Vec<Edge> {
        // The ends that are in the plane, with 1 for an edge that arrives and -1 for one that leaves.
        let (mut edges, mut loose) = (Vec::new(), Vec::new());
        for &[a, b] in &face.edges {
            let sides = [self.side(a), self.side(b)];
            let edge = match sides {
                [-1, 1] => [a, self.crossing([a, b])],
                [1, -1] => [self.crossing([b, a]), b],
                [-1, _] | [_, -1] => [a, b],
                _ => continue,
            };
            edges.push(edge);
            loose
                .extend([(0, -1), (1, 1)].iter().filter(|it| sides[it.0] != -1).map(|it| (edge[it.0], it.1)));
        }
        let line = face.plane.normal.cross(self.plane.normal);
        let along = |at: u32| line.dot(self.points[at as usize] - self.plane.point);
        loose.sort_unstable_by(|a, b| along(a.0).total_cmp(&along(b.0)).then(a.cmp(b)));
        let mut owed = 0_i32;
        for pair in loose.windows(2) {
            let (a, b) = (pair[0].0, pair[1].0);
            owed += pair[0].1;
            let count = if a == b { 0 } else { owed.unsigned_abs() as usize };
            edges.extend(std::iter::repeat_n(if owed > 0 { [a, b] } else { [b, a] }, count));
        }
        edges
    }

    fn crossing(&mut self, ends: Edge) -> u32 {
        *self.crossings.entry(ends).or_insert_with(|| {
            let [a, b] = ends.map(|at| self.points[at as usize]);
            let (below, above) = (self.plane.height(a), self.plane.height(b));
            let crossing = a + (b - a) * (below / (below - above));
            self.points.push(crossing - self.plane.normal * self.plane.height(crossing));
            self.points.len() as u32 - 1
        })
    }
}
