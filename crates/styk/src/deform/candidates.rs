//! The vertex–face and edge–edge pairs that may come near, streamed through the vector filter.

use super::advance::Difference;
use super::body::{Class, Moving};
use super::filter::stay_apart;
use super::items::Items;
use super::jobs::Job;
use super::search::PairSearch;
use super::window::Window;
use crate::convex::Feature;
use crate::math::simd::*;
use crate::math::{Triple, Vec3};

/// One body against itself, or two against each other.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a> {
    pub first: Moving<'a>,
    pub second: Option<Moving<'a>>,
    /// Pairs count once they are this near.
    pub reach: f64,
}

impl<'a> Bodies<'a> {
    /// For the whole step, or for a window of it.
    pub fn streams(self, window: Option<&'a Window>) -> Vec<Stream<'a>> {
        let (both, a, b) =
            ([self.first, self.second.unwrap_or(self.first)], 0, usize::from(self.second.is_some()));
        let stream = |numbers: [usize; 2], classes: [Class; 2], is_swapped| {
            let (is_within, are_edges) = (self.second.is_none(), classes[0] == Class::Edges);
            let bodies = numbers.map(|number| both[number]);
            let trees = [0, 1].map(|side| match window {
                Some(window) => window.tree(numbers[side], classes[side]),
                None => bodies[side].tree(classes[side]),
            });
            let (end, rounding) = window.map_or((1.0, 0.0), |window| (window.end, window.rounding));
            Stream {
                search: PairSearch::new(trees, self.reach + rounding, is_within && are_edges),
                end,
                items: [0, 1].map(|side| bodies[side].body.items(classes[side])),
                vertices: bodies.map(Moving::vertices),
                reach: self.reach,
                are_edges,
                has_segments: bodies[1].body.topology.is_polyline,
                is_within,
                is_swapped,
            }
        };
        let mut streams = vec![
            stream([a, b], [Class::Vertices, Class::Faces], false),
            stream([a, b], [Class::Edges; 2], false),
        ];
        streams.extend(self.second.map(|_| stream([b, a], [Class::Vertices, Class::Faces], true)));
        streams.retain(|stream| stream.items.iter().all(|items| items.len() > 0));
        streams
    }

    pub fn faces(self) -> usize {
        [self.first].into_iter().chain(self.second).map(|moving| moving.body.topology.faces.len()).sum()
    }
}

pub(super) fn jobs<'a>(streams: &'a [Stream<'a>]) -> Vec<(&'a Stream<'a>, Job)> {
    streams.iter().flat_map(|stream| stream.search.jobs().into_iter().map(move |job| (stream, job))).collect()
}

/// Vertices against faces, or edges against edges.
pub(super) struct Stream<'a> {
    search: PairSearch<'a>,
    /// The time of the search's later instant.
    end: f64,
    items: [&'a Items; 2],
    /// By side, at the start and at the end.
    vertices: [[&'a [[f64; 3]]; 2]; 2],
    reach: f64,
    pub are_edges: bool,
    /// Whether the second side's faces are segments.
    has_segments: bool,
    is_within: bool,
    /// Whether the first side is the caller's second body.
    is_swapped: bool,
}

/// The narrow phase. It takes the slots of a pair that may come near, and may bring the horizon forward.
pub(super) type NarrowPhase<'a> = &'a mut dyn FnMut([u32; 2], &mut f64);

impl Stream<'_> {
    /// Hands on every pair of the job that may come within reach by `horizon`. A negative one ends the job.
    pub fn run(&self, job: Job, mut horizon: f64, narrow_phase: NarrowPhase) {
        self.search.until(job, horizon / self.end, self.is_within.then_some(self.items), &mut |batch| {
            vectorized!(simd => for pairs in batch.chunks(4) {
                let apart = stay_apart(self.gather(simd, pairs), self.are_edges, horizon, self.reach);
                for lane in LaneSet(LaneSet::first(pairs.len()).0 & !apart.0) {
                    if horizon >= 0.0 && !self.share_a_seam(pairs[lane]) {
                        narrow_phase(self.in_order(pairs[lane]), &mut horizon);
                    }
                }
            });
            horizon / self.end
        });
    }

    /// Whether two elements of one body have vertices that start and end in one place, and so are one vertex.
    #[inline(never)]
    fn share_a_seam(&self, slots: [u32; 2]) -> bool {
        let (split, [start, end]) = (1 + usize::from(self.are_edges), self.vertices[0]);
        let vertices =
            self.layout().map(|(side, corner)| self.items[side].vertex(slots[side], corner) as usize);
        let are_one = |a: usize, b: usize| start[a] == start[b] && end[a] == end[b];
        self.is_within && vertices[..split].iter().any(|&a| vertices[split..].iter().any(|&b| are_one(a, b)))
    }

    /// The side and corner of each of a pair's four points: the vertex and then the face, or one edge and then the other.
    #[inline(always)]
    fn layout(&self) -> [(usize, usize); 4] {
        if self.are_edges { [(0, 0), (0, 1), (1, 0), (1, 1)] } else { [(0, 0), (1, 0), (1, 1), (1, 2)] }
    }

    pub fn points(&self, slots: [u32; 2], instant: usize) -> [Vec3; 4] {
        let point = |(side, corner): (usize, usize)| {
            Vec3::from(self.vertices[side][instant][self.items[side].vertex(slots[side], corner) as usize])
        };
        self.layout().map(point)
    }

    /// Where a pair's second element is at a time, if it has shrunk to next to nothing.
    pub fn collapse(&self, slots: [u32; 2], time: f64) -> Option<Vec3> {
        const SHRUNK: f64 = 1.0 / 256.0;
        let ([start, end], first) =
            ([0, 1].map(|instant| self.points(slots, instant)), 1 + usize::from(self.are_edges));
        let now = [0, 1, 2, 3].map(|corner| start[corner].lerp(end[corner], time));
        let size = |points: [Vec3; 4]| points[first..].iter().map(|it| it.distance(points[3])).sum::<f64>();
        (size(now) < SHRUNK * size(start)).then_some(now[3])
    }

    pub fn difference(&self, slots: [u32; 2]) -> Difference {
        Difference::new([self.points(slots, 0), self.points(slots, 1)], self.are_edges)
    }

    /// By side, as [`Self::points`] has them.
    pub fn elements(&self, slots: [u32; 2]) -> [Feature; 2] {
        let edge = |side: usize| {
            let [from, to] = [0, 1].map(|corner| self.items[side].vertex(slots[side], corner));
            Feature::Edge(from, to)
        };
        let vertex = Feature::Vertex(self.items[0].vertex(slots[0], 0));
        match (self.are_edges, self.has_segments) {
            (true, _) => [edge(0), edge(1)],
            (false, true) => [vertex, edge(1)],
            (false, false) => [vertex, Feature::Face(self.items[1].numbers[slots[1] as usize])],
        }
    }

    /// Something of each side, in the order of the caller's bodies.
    pub fn as_asked<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.is_swapped { [b, a] } else { [a, b] }
    }

    /// Within one body the lower edge goes first, so that no answer depends on the order of the slots.
    fn in_order(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        let number = |slot: u32| self.items[0].numbers[slot as usize];
        if self.is_within && self.are_edges && number(a) > number(b) { [b, a] } else { [a, b] }
    }

    /// The four points of one to four pairs, at the start and at the end.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, pairs: &[[u32; 2]]) -> [[Triple<f64x4<S>>; 4]; 2] {
        debug_assert!((1..=4).contains(&pairs.len()));
        let [a, b, c, d] = self.layout();
        let (a, b) = (self.gather_one(simd, pairs, a), self.gather_one(simd, pairs, b));
        let (c, d) = (self.gather_one(simd, pairs, c), self.gather_one(simd, pairs, d));
        [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]]]
    }

    #[inline(always)]
    fn gather_one<S: Simd>(
        &self,
        simd: S,
        pairs: &[[u32; 2]],
        (side, corner): (usize, usize),
    ) -> [Triple<f64x4<S>>; 2] {
        let (mut numbers, [start, end]) = ([0; 4], self.vertices[side]);
        for lane in 0..4 {
            numbers[lane] = self.items[side].vertex(pairs[lane.min(pairs.len() - 1)][side], corner) as usize;
        }
        [in_lanes(simd, start, numbers), in_lanes(simd, end, numbers)]
    }
}

#[inline(always)]
fn in_lanes<S: Simd>(simd: S, vertices: &[[f64; 3]], [a, b, c, d]: [usize; 4]) -> Triple<f64x4<S>> {
    let (a, b, c, d) = (&vertices[a], &vertices[b], &vertices[c], &vertices[d]);
    Triple::new(
        [a[0], b[0], c[0], d[0]].simd_into(simd),
        [a[1], b[1], c[1], d[1]].simd_into(simd),
        [a[2], b[2], c[2], d[2]].simd_into(simd),
    )
}
