//! Joins layers across cracks and T-junctions, and measures the holes that are left.

use super::fans::{Blade, angle, arm, pair_up};
use super::layers::{Layers, LooseEdge};
use super::patches::unmatched;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3, max, min, unit};
use crate::mesh::Surface;
use crate::primitive::ClosestPoint;
use crate::topology::DisjointSets;

/// The widest crack, as a share of its edge's length: the gap between two tessellations of one coarse arc.
const WIDEST: f64 = 0.15;

/// The same as a share of the triangle's height, so that no crack spans a face.
const WIDEST_ACROSS: f64 = 0.4;

/// A gap below this share of an edge's length may be the rounding of single precision.
const ROUNDING: f64 = 1e-6;

/// The least cosine between directions that count as alike.
const ALIKE: f64 = 0.85;

/// An edge this many times as far as the nearest is not on the same crack.
const FARTHER: f64 = 30.0;

/// So many edges are measured for each, and so many of them kept. It bounds the work in a heap of edges.
const MOST_TRIED: usize = 4096;
const MOST_KEPT: usize = 16;

struct Edge {
    ends: [Vec3; 2],
    direction: Vec3,
    arm: Vec3,
}

pub(super) struct Cracks<'a> {
    loose: &'a [LooseEdge],
    edges: Vec<Edge>,
    /// For each edge, those along it, the nearest first.
    beside: Vec<Vec<u32>>,
}

impl<'a> Cracks<'a> {
    pub fn new(surface: &Surface, loose: &'a [LooseEdge]) -> Self {
        let edge = |of: &LooseEdge| {
            let ends = of.ends.map(|end| Vec3::from(surface.vertices[end as usize]));
            let direction = unit(ends[1] - ends[0]).unwrap_or(Vec3::Z);
            Edge { ends, direction, arm: arm(surface, of.triangle, ends) }
        };
        let mut cracks = Self { loose, edges: loose.iter().map(edge).collect(), beside: Vec::new() };
        let tree = BoxTree::new((0..).zip(cracks.edges.iter().map(|edge| Aabb::of(edge.ends))));
        cracks.beside = (0..loose.len()).map(|edge| cracks.find_beside(&tree, edge)).collect();
        cracks
    }

    fn find_beside(&self, tree: &BoxTree, edge: usize) -> Vec<u32> {
        let Edge { ends: [from, to], direction, arm } = self.edges[edge];
        // A T-junction is most often in the middle.
        let (point, length) = (from.lerp(to, 0.3719), from.distance(to));
        let widest = max(min(WIDEST * length, WIDEST_ACROSS * arm.length()), ROUNDING * length);
        let around = Aabb::around(point, Vec3::splat(widest));
        let measure = |other: u32| {
            let Edge { ends: [a, b], direction: way, .. } = self.edges[other as usize];
            let is_own = self.loose[other as usize].triangle == self.loose[edge].triangle;
            (way.dot(direction).abs() > ALIKE && !is_own)
                .then(|| (ClosestPoint::on_segment(point, a, b).distance, other))
        };
        let near = tree.find(|_, node| node.bounds.meets(&around)).take(MOST_TRIED);
        let mut near = Vec::from_iter(near.filter_map(measure).filter(|it| it.0 <= widest));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let limit = near.first().map_or(0.0, |nearest| FARTHER * max(nearest.0, ROUNDING * length));
        near.into_iter().take(MOST_KEPT).filter(|it| it.0 <= limit).map(|it| it.1).collect()
    }

    fn run_alike(&self, a: usize, b: u32) -> bool {
        self.edges[a].direction.dot(self.edges[b as usize].direction) > 0.0
    }

    /// First where two edges agree, then where more meet, and last, with a turn, where two disagree.
    pub fn close(&self, layers: &mut Layers) {
        let layer = |edge: u32| self.loose[edge as usize].layer;
        let with =
            |count: fn(usize) -> bool| (0..self.edges.len()).filter(move |&e| count(self.beside[e].len()));
        let lone = with(|count| count == 1).map(|edge| (edge, self.beside[edge][0]));
        for (edge, other) in lone.clone().filter(|&(edge, other)| !self.run_alike(edge, other)) {
            layers.sets.join(layer(edge as u32), layer(other), 1);
        }
        with(|count| count > 1).for_each(|edge| self.close_fan(edge, layers));
        for (edge, other) in lone.filter(|&(edge, other)| self.run_alike(edge, other)) {
            let (own, others) = (self.edges[edge].arm, self.edges[other as usize].arm);
            if own.dot(others) < ALIKE * own.length() * others.length() {
                layers.sets.join(layer(edge as u32), layer(other), -1);
            }
        }
    }

    fn close_fan(&self, edge: usize, layers: &mut Layers) {
        let (own, layer) = (edge as u32, |edge: u32| self.loose[edge as usize].layer);
        let blades = self.beside[edge].iter().chain([&own]).map(|&item| {
            let (set, runs_along) = (layers.sets.find(layer(item)).0, self.run_alike(edge, item));
            let angle = angle(self.edges[edge].ends, self.edges[item as usize].arm);
            let blade = Blade { angle, runs_along, rank: Blade::rank(runs_along, set.into()), item };
            (set, if runs_along { 1 } else { -1 }, blade)
        });
        let mut blades = Vec::from_iter(blades);
        layers
            .flush
            .extend(pair_up(blades.iter().map(|it| it.2).collect()).flush.iter().map(|it| it.map(layer)));
        let open = Vec::from_iter(unmatched(&mut blades));
        if open.iter().any(|blade| blade.item == own) {
            let nearest = self.beside[edge].iter().copied().find(|&other| !self.run_alike(edge, other));
            let partner = pair_up(open).joined.into_iter().find(|pair| pair[1] == own).map(|pair| pair[0]);
            partner.or(nearest).into_iter().for_each(|other| layers.sets.join(layer(own), layer(other), 1));
        }
    }

    /// The edges that no other lies along.
    pub fn hole_edges(&self) -> usize {
        let mut is_hole = Vec::from_iter(self.beside.iter().map(Vec::is_empty));
        self.beside.iter().flatten().for_each(|&edge| is_hole[edge as usize] = false);
        is_hole.into_iter().filter(|&is_hole| is_hole).count()
    }

    /// The area of each set's holes, by its name.
    pub fn hole_areas(&self, sets: &mut DisjointSets, layers: usize) -> Vec<f64> {
        let owners = Vec::from_iter(self.loose.iter().map(|edge| sets.find(edge.layer)));
        let mut outlines = DisjointSets::new(owners.len());
        let mut ends = Vec::with_capacity(2 * owners.len());
        for (edge, &(set, _)) in (0..).zip(&owners) {
            ends.extend(self.loose[edge as usize].ends.map(|end| ((set, end), edge)));
            let own = self.beside[edge as usize].iter().filter(|&&other| owners[other as usize].0 == set);
            own.for_each(|&other| outlines.join(edge, other, 1));
        }
        ends.sort_unstable();
        ends.windows(2).filter(|it| it[0].0 == it[1].0).for_each(|it| outlines.join(it[0].1, it[1].1, 1));
        let mut areas = vec![0.0; layers];
        for outline in outlines.components().iter().filter(|outline| !outline.is_empty()) {
            let edges = outline.iter().map(|&edge| (self.edges[edge as usize].ends, owners[edge as usize].1));
            areas[owners[outline[0] as usize].0 as usize] += hole_area(edges);
        }
        areas
    }
}

/// The area of the cone from an outline's middle. That is too much for a crack, whose two sides cancel in the
/// projected area; and the projected area is too little for a channel, which is open on three sides.
fn hole_area(edges: impl Iterator<Item = ([Vec3; 2], i8)> + Clone) -> f64 {
    /// The most that a hole's area is taken to exceed its projection by.
    const BENT: f64 = 1.5;
    let middle = Aabb::of(edges.clone().flat_map(|it| it.0)).center();
    let normals = edges.map(|([a, b], sign)| (a - middle).cross(b - a) * (0.5 * f64::from(sign)));
    min(normals.clone().map(Vec3::length).sum(), BENT * normals.sum::<Vec3>().length())
}
