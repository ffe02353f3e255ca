//! Sets of triangles that hang together, each wound one way.

use super::crossings::AxisRay;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3, max_norm};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, EdgeUse, Edges};

/// How many triangles of an open patch are asked which way it faces.
const VOTERS: usize = 32;

/// A free view to infinity says more than the parity of a count, which overlapping shells upset.
const FREE_VIEW_VOTES: f64 = 4.0;

/// A ray that crosses this many triangles abstains, so that a long row of patches is not quadratic.
const MOST_CROSSINGS: usize = 32;

pub(super) struct Patches {
    /// For each triangle, the lowest one of its patch, which names the patch.
    pub names: Vec<u32>,
    /// 1 or -1, so that neighbours agree; 0 for a triangle that is left out. One that several shells have
    /// may count for them all.
    pub weights: Vec<i8>,
    /// By name.
    pub is_open: Vec<bool>,
}

impl Patches {
    /// Joins triangles across the edges that just two of them share. Then it does so again without the
    /// patches that have closed, which parts shells that meet along an edge.
    pub fn new(edges: &Edges, triangles: usize) -> Self {
        let mut sets = DisjointSets::new(triangles);
        let mut patches =
            Self { names: vec![0; triangles], weights: vec![0; triangles], is_open: vec![true; triangles] };
        for _ in 0..2 {
            for edge in edges.iter() {
                let mut uses = edge.iter().filter(|u| patches.is_open[patches.name(u) as usize]);
                if let [Some(a), Some(b), None] = [uses.next(), uses.next(), uses.next()] {
                    sets.join(a.triangle, b.triangle, -a.sense * b.sense);
                }
            }
            for &triangle in &edges.kept {
                (patches.names[triangle as usize], patches.weights[triangle as usize]) = sets.find(triangle);
            }
            patches.find_open(edges);
        }
        patches
    }

    pub fn name(&self, of: &EdgeUse) -> u32 {
        self.names[of.triangle as usize]
    }

    pub fn flow(&self, of: &EdgeUse) -> i32 {
        i32::from(of.sense * self.weights[of.triangle as usize])
    }

    /// A patch is open if it runs along some edge more often one way than the other.
    pub fn find_open(&mut self, edges: &Edges) {
        self.is_open.fill(false);
        let mut flows = vec![0; self.names.len()];
        for edge in edges.iter() {
            edge.iter().for_each(|u| flows[self.name(u) as usize] += self.flow(u));
            for u in edge {
                let name = self.name(u) as usize;
                self.is_open[name] |= std::mem::take(&mut flows[name]) != 0;
            }
        }
    }

    /// Turns each closed patch so that its volume is positive, and each open one away from the material.
    pub fn face_outwards<'a>(&mut self, surface: &Surface, patches: impl Iterator<Item = &'a [u32]>) {
        let mut all = None;
        for patch in patches {
            let outwardness = if self.is_open[self.names[patch[0] as usize] as usize] {
                let counted = (0..self.weights.len() as u32).filter(|&t| self.weights[t as usize] != 0);
                self.vote(surface, all.get_or_insert_with(|| tree_over(surface, counted)), patch)
            } else {
                let apex = surface.triangle(patch[0])[0];
                patch.iter().map(|&triangle| self.volume(surface, triangle, apex)).sum()
            };
            if outwardness < 0.0 {
                patch.iter().for_each(|&triangle| self.weights[triangle as usize] *= -1);
            }
        }
    }

    /// Six times the volume between a weighted triangle and a point behind it.
    pub fn volume(&self, surface: &Surface, triangle: u32, apex: Vec3) -> f64 {
        let [a, b, c] = surface.triangle(triangle);
        f64::from(self.weights[triangle as usize]) * (b - a).cross(c - a).dot(a - apex)
    }

    /// A ray from the outer side of a triangle crosses an even number of others, and one from the inner
    /// side an odd number (Takayama and others, "A Simple Method for Correcting Facet Orientations in
    /// Polygon Meshes Based on Ray Casting", 2014). The given winding has half a vote.
    fn vote(&self, surface: &Surface, all: &BoxTree, patch: &[u32]) -> f64 {
        let vote = |&voter: &u32| {
            let [a, b, c] = surface.triangle(voter);
            // Rays from centroids would run into the cracks of symmetric meshes.
            let (origin, normal) = (a + (b - a) * 0.3719 + (c - a) * 0.2843, (b - a).cross(c - a));
            let along = |axis: usize| {
                let votes = |sense| votes_for(surface, all, AxisRay::new(origin, axis, sense), voter);
                normal[axis] * (votes(1.0) - votes(-1.0)) + 0.5 * normal[axis].abs()
            };
            let steep = (0..3).filter(|&axis| 2.0 * normal[axis].abs() > max_norm(normal));
            f64::from(self.weights[voter as usize]) * steep.map(along).sum::<f64>()
        };
        patch.iter().step_by(patch.len().div_ceil(VOTERS)).map(vote).sum()
    }
}

/// How strongly a ray from a triangle says that it starts outside.
fn votes_for(surface: &Surface, all: &BoxTree, ray: AxisRay, voter: u32) -> f64 {
    let bounds = ray.bounds();
    let others = all.find(|_, node| node.bounds.meets(&bounds)).filter(|&other| other != voter);
    let crossed = others.filter(|&other| ray.crossing(surface.triangle(other)).unwrap_or(0) != 0);
    match crossed.take(MOST_CROSSINGS).count() {
        0 => FREE_VIEW_VOTES,
        MOST_CROSSINGS => 0.5,
        count => f64::from(count % 2 == 0),
    }
}

pub(super) fn tree_over(surface: &Surface, triangles: impl Iterator<Item = u32>) -> BoxTree {
    BoxTree::new(triangles.map(|triangle| (triangle, Aabb::of(surface.triangle(triangle)))))
}
