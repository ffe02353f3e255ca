//! Subtracts convex cells from a closed mesh, in doubles.
//!
//! `ifc-lite`'s exact kernel takes milliseconds for a window, and its clipping leaves some walls open. Most cuts
//! need no kernel: the part of a solid within a cell comes from clipping by planes, and the rest is the solid's
//! boundary less that part's. Every result is checked, and the kernel still takes what this declines.

mod face;
mod triangles;

use glam::DVec3;

use crate::{Mesh, mesh};
pub(crate) use face::Plane;
use face::{Clipper, Edge, Face, cancel};

/// The common part of what lies behind these planes.
pub(crate) type Cell = Vec<Plane>;

/// A cutter with more faces, or that needs more splits into cells, is declined.
const MOST_FACES: usize = 256;
const MOST_SPLITS: usize = 64;

/// The most pairs of a point and an edge that one cut may compare.
const MOST_PAIRS: usize = 1 << 24;

/// Triangles within this share of `flush` of a plane are one face.
const FLAT: f64 = 0.125;

pub(crate) struct Polyhedron {
    points: Vec<DVec3>,
    faces: Vec<Face>,
    /// A point this near to a plane or an edge is on it.
    flush: f64,
}

impl Polyhedron {
    /// It is `None` for an open mesh.
    pub(crate) fn new(mesh: &Mesh, flush: f64) -> Option<Self> {
        let points = Vec::from_iter(mesh.vertices.iter().map(|&it| DVec3::from(it)));
        let mut triangles = mesh.triangles.clone();
        if mesh.volume() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        mesh.is_closed().then(|| Self {
            faces: triangles::faces(&points, &triangles, FLAT * flush),
            points,
            flush,
        })
    }

    /// The prism that reaches `half` to both sides of a plane outline. It is `None` if that has no area.
    pub(crate) fn prism(outline: &[DVec3], half: DVec3, flush: f64) -> Option<Self> {
        let (mut outline, up) = (outline.to_vec(), half.try_normalize()?);
        outline.dedup_by(|a, b| a.distance(*b) <= flush);
        let first = *outline.first()?;
        outline.pop_if(|last| last.distance(first) <= flush);
        let area: f64 = outline.windows(2).map(|it| (it[0] - first).cross(it[1] - first).dot(up)).sum();
        if area < 0.0 {
            outline.reverse();
        }
        let count = outline.len() as u32;
        let points =
            Vec::from_iter([-half, half].iter().flat_map(|&to| outline.iter().map(move |&it| it + to)));
        let edges = (0..count).map(|at| [at, (at + 1) % count]);
        let mut faces = vec![
            Face::new(Plane::through(first - half, -up), edges.clone().map(|[a, b]| [b, a]).collect()),
            Face::new(
                Plane::through(first + half, up),
                edges.clone().map(|it| it.map(|at| at + count)).collect(),
            ),
        ];
        for [a, b] in edges {
            let (start, [c, d]) = (points[a as usize], [b + count, a + count]);
            let normal = (points[b as usize] - start).cross(up).try_normalize()?;
            faces.push(Face::new(Plane::through(start, normal), vec![[a, b], [b, c], [c, d], [d, a]]));
        }
        (area != 0.0).then_some(Self { points, faces, flush })
    }

    /// Splits it by the planes of its faces until each piece is convex.
    pub(crate) fn into_cells(self) -> Option<Vec<Cell>> {
        let Self { mut points, faces, flush } = self;
        let (mut pending, mut cells, mut splits) = (vec![faces], Vec::new(), 0);
        while let Some(faces) = pending.pop() {
            (faces.len() <= MOST_FACES && splits <= MOST_SPLITS).then_some(())?;
            let (planes, corners) = (Vec::from_iter(faces.iter().map(|it| it.plane)), corners(&faces));
            let is_reflex =
                |plane: &&Plane| corners.iter().any(|&at| plane.height(points[at as usize]) > flush);
            if let Some(&plane) = planes.iter().find(is_reflex) {
                let halves =
                    [plane, plane.reversed()].map(|it| Clipper::clip(&faces, it, &mut points, flush));
                pending.extend(halves.into_iter().filter(|half| !half.is_empty()));
                splits += 1;
            } else {
                (planes.len() > 3).then_some(())?;
                cells.push(planes);
            }
        }
        Some(cells)
    }

    /// It gives `None`, and changes nothing, if the cut is too large.
    pub(crate) fn subtract(&mut self, cell: &[Plane]) -> Option<()> {
        let (first_new, flush, (first, others)) = (self.points.len() as u32, self.flush, cell.split_first()?);
        self.faces.iter_mut().enumerate().for_each(|(number, face)| face.source = Some(number));
        let mut common = Clipper::clip(&self.faces, *first, &mut self.points, flush);
        for &plane in others {
            common = Clipper::clip(&common, plane, &mut self.points, flush);
        }
        let (points, mut stops) = (&self.points, corners(&common));
        let place = |at: u32| points[at as usize];
        let (low, high) = mesh::bounds(stops.iter().map(|&at| place(at)));
        let is_near = |&[a, b]: &Edge| {
            (place(a).min(place(b)) - high).max(low - place(a).max(place(b))).max_element() <= 2.0 * flush
        };
        let near = Vec::from_iter(self.faces.iter().flat_map(|face| &face.edges).copied().filter(is_near));
        stops.extend(near.iter().map(|edge| edge[0]).filter(|&at| is_near(&[at, at])));
        stops.sort_unstable();
        stops.dedup();
        let edge_count = near.len() + common.iter().map(|face| face.edges.len()).sum::<usize>();
        (stops.len().saturating_mul(edge_count) <= MOST_PAIRS).then_some(())?;

        // A new corner may fall on an older one.
        let mut merged = hashbrown::HashMap::new();
        let mut kept = Vec::<u32>::new();
        for at in stops {
            match kept.iter().find(|&&it| at >= first_new && place(it).distance(place(at)) <= flush) {
                Some(&older) => _ = merged.insert(at, older),
                None => kept.push(at),
            }
        }
        let mut added = vec![Vec::new(); self.faces.len()];
        for face in common {
            let edges =
                face.edges.iter().map(|&[a, b]| [b, a].map(|at| merged.get(&at).copied().unwrap_or(at)));
            match face.source {
                Some(source) => added[source].extend(edges),
                None => {
                    added.push(edges.collect());
                    self.faces.push(Face::new(face.plane.reversed(), Vec::new()));
                }
            }
        }
        for (face, added) in self.faces.iter_mut().zip(added) {
            let own = Vec::from_iter(face.edges.extract_if(.., |edge| is_near(edge)));
            let mut edges = Vec::new();
            own.iter().chain(&added).for_each(|&edge| split(edge, &kept, points, flush, &mut edges));
            if !added.is_empty() || edges.len() != own.len() {
                face.triangles.clear();
                cancel(&mut edges);
            }
            face.edges.extend(edges);
        }
        self.faces.retain(|face| !face.edges.is_empty());
        Some(())
    }

    /// It is `None` unless the edges of each face bound a plane region, and the triangles close.
    pub(crate) fn into_mesh(mut self) -> Option<Mesh> {
        for face in self.faces.iter_mut().filter(|face| face.triangles.is_empty()) {
            face.triangles = triangles::fill(face, &self.points)?;
        }
        let triangles = self.faces.iter().flat_map(|face| &face.triangles);
        Some(Mesh::welded(triangles.map(|it| it.map(|at| self.points[at as usize])))).filter(Mesh::is_closed)
    }
}

fn corners(faces: &[Face]) -> Vec<u32> {
    let mut corners = Vec::from_iter(faces.iter().flat_map(|face| &face.edges).map(|edge| edge[0]));
    corners.sort_unstable();
    corners.dedup();
    corners
}

/// Appends the pieces of an edge between the stops that lie on it. They are the same either way along it.
fn split([from, to]: Edge, stops: &[u32], points: &[DVec3], flush: f64, pieces: &mut Vec<Edge>) {
    let [a, b] = [from.min(to), from.max(to)];
    let (start, step) = (points[a as usize], points[b as usize] - points[a as usize]);
    let on_edge = |&stop: &u32| {
        let offset = points[stop as usize] - start;
        let share = offset.dot(step) / step.length_squared();
        let is_on = share > 0.0 && share < 1.0 && offset.distance_squared(step * share) <= flush * flush;
        (is_on && stop != a && stop != b).then_some((share, stop))
    };
    let mut between = Vec::from_iter(stops.iter().filter_map(on_edge));
    between.sort_by(|p, q| p.0.total_cmp(&q.0));
    let mut last = a;
    for next in between.into_iter().map(|it| it.1).chain([b]).filter(|_| a != b) {
        pieces.push(if from == a { [last, next] } else { [next, last] });
        last = next;
    }
}
