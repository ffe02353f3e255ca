//! Places for spheres, chosen on samples. Nothing here bears on the guarantee.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rayon::prelude::*;

use super::part::Part;
use super::source::Source;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3, farthest_from, max};

/// The most places that one round of the greedy cover chooses among.
const CANDIDATES: usize = 3000;

/// A site reaches the point that it starts from within this share of the error, and so some of its neighbours too.
const SEED_SHARE: f64 = 0.7;

/// The centre of a sphere. With a radius r, the sphere stands out from the shape by at most r − `depth`.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub center: Vec3,
    /// Negative outside.
    pub depth: f64,
}

impl Site {
    /// The error of the sphere that just reaches a point.
    pub fn error_at(&self, point: Vec3) -> f64 {
        self.center.distance(point) - self.depth
    }

    /// A deep site that reaches a point of the shape within `error`. It climbs towards the medial axis.
    pub fn under(source: &Source, point: Vec3, error: f64) -> Self {
        const STEPS: usize = 14;
        let sample = source.sample(point);
        let (mut site, mut way, mut step) =
            (Self { center: point, depth: -sample.distance }, sample.gradient, error);
        for _ in 0..STEPS {
            let center = site.center - way * step;
            let sample = source.sample(center);
            let next = Self { center, depth: -sample.distance };
            if next.depth > site.depth && next.error_at(point) <= error {
                (site, way, step) = (next, sample.gradient, 2.0 * step);
            } else {
                // Between two faces, the way up is along their ridge.
                (way, step) = ((way + sample.gradient).normalize_or(way), step / 2.0);
            }
        }
        site
    }

    /// A site nearby that reaches all the points with no more error, by subgradient descent; and that error.
    pub fn fitted(self, source: &Source, points: &[Vec3]) -> (Self, f64) {
        const STEPS: usize = 32;
        let (mut best, mut center, mut step) = ((self, f64::INFINITY), self.center, None);
        for _ in 0..STEPS {
            let (sample, farthest) = (source.sample(center), farthest_from(center, points));
            let site = Self { center, depth: -sample.distance };
            let error = site.error_at(farthest);
            best = if error < best.1 { (site, error) } else { best };
            let step = step.get_or_insert(error / 2.0);
            center -= ((center - farthest).normalize_or_zero() + sample.gradient) * *step;
            *step *= 0.88;
        }
        best
    }
}

/// Points of the parts' polygons, about `spacing` apart.
pub(super) fn samples(parts: &[Part], spacing: f64) -> Vec<Vec3> {
    let (mut seen, mut points, mut origin) = (HashSet::new(), Vec::new(), None);
    let mut add = |point: Vec3| {
        let key = ((point - *origin.get_or_insert(point)) / spacing).round().to_array().map(|it| it as i32);
        points.extend(seen.insert(key).then_some(point));
    };
    let along = |from: Vec3, to: Vec3| {
        let steps = max((from.distance(to) / spacing).ceil(), 1.0);
        (0..=steps as u32).map(move |step| f64::from(step) / steps)
    };
    // Corners and edges come first, so that a cell of the grid keeps its sharpest point.
    let polygons = || parts.iter().flat_map(Part::polygons).map(|it| it.0);
    polygons().flatten().for_each(|&corner| add(corner));
    let triangles = || polygons().flat_map(|it| it[1..].windows(2).map(|edge| [it[0], edge[0], edge[1]]));
    for (from, to) in triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        along(from, to).for_each(|share| add(from.lerp(to, share)));
    }
    for [a, b, c] in triangles() {
        let longer = if a.distance(b) > a.distance(c) { b } else { c };
        for (from, to) in along(a, longer).map(|share| (a.lerp(b, share), a.lerp(c, share))) {
            along(from, to).for_each(|share| add(from.lerp(to, share)));
        }
    }
    points
}

/// Few sites that reach all the points within `error`, by the greedy set cover. It stops once it has over `most`.
pub(super) fn greedy(source: &Source, points: &[Vec3], error: f64, most: usize) -> Vec<Site> {
    let tree = BoxTree::new((0..).zip(points.iter().map(|&point| Aabb::of([point]))));
    let reached = |site: Site| {
        let (spot, reach) = (Aabb::of([site.center]), site.depth + error);
        let near = tree.find(move |_, node| node.bounds.gaps(&spot).length_squared() <= reach * reach);
        near.map(|at| at as usize).filter(move |&at| site.error_at(points[at]) <= error)
    };
    let (mut chosen, mut covers) = (Vec::new(), vec![0_u32; points.len()]);
    let mut open = Vec::from_iter(0..points.len());
    while !open.is_empty() && chosen.len() <= 2 * most {
        let seeds = open.par_iter().step_by(open.len().div_ceil(CANDIDATES));
        let sites: Vec<_> = seeds.map(|&at| Site::under(source, points[at], SEED_SHARE * error)).collect();
        let gain = |covers: &[u32], at: usize| reached(sites[at]).filter(|&point| covers[point] == 0).count();
        let gains: Vec<_> =
            (0..sites.len()).into_par_iter().map(|at| (gain(&covers, at), Reverse(at))).collect();
        let (mut queue, before) = (BinaryHeap::from(gains), chosen.len());
        while let Some((_, Reverse(at))) = queue.pop().filter(|it| it.0 > 0 && chosen.len() <= 2 * most) {
            match gain(&covers, at) {
                0 => {}
                gain if queue.peek().is_some_and(|next| next.0 > gain) => queue.push((gain, Reverse(at))),
                _ => {
                    reached(sites[at]).for_each(|point| covers[point] += 1);
                    chosen.push(sites[at]);
                }
            }
        }
        open.retain(|&at| covers[at] == 0 && chosen.len() > before);
    }
    chosen.retain(|&site| {
        let is_needed = reached(site).any(|point| covers[point] == 1);
        reached(site).filter(|_| !is_needed).for_each(|point| covers[point] -= 1);
        is_needed
    });
    chosen
}
