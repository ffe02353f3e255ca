//! The separating axis test (SAT) for any two cores with flat sides.
//!
//! A face of the Minkowski difference comes from a face of one core, or from two edges whose arcs
//! cross on the Gauss map. Each arc of a is followed across b's map from vertex to vertex, so only
//! the pairs that do cross are met. Every axis is measured by the support functions, so a needless or
//! inexact one can never overstate the separation.

use super::faceted::{Faceted, Feature};
use super::{DistanceParams, Pair};
use crate::math::{Vec3, max_norm, rounding, unit};

/// A separation within this many roundings of zero does not tell whether the cores meet.
const UNDECIDED: f64 = 8.0;

/// A unit direction from a to b in a's frame, and the gap between their projections on it.
#[derive(Clone, Copy)]
pub struct Axis {
    pub direction: Vec3,
    pub separation: f64,
    pub features: [Feature; 2],
}

impl Pair<'_> {
    /// The best axis between the cores; `None` unless both have flat sides.
    pub fn separating_axis(&self) -> Option<Axis> {
        let cores = [Faceted::of(&self.a.core)?, Faceted::of(&self.b.core)?];
        let mut search = AxisSearch { pair: self, cores, best: None };
        if !self.planar {
            search.try_faces();
            cores[0].each_edge(|edge| search.try_edge_pairs(edge));
        }
        if cores.iter().all(|core| core.faces().len() <= 2) {
            search.try_flat_axes();
        }
        // A difference that is flat but for rounding may have no face that looks along it.
        let is_undecided = search.best.is_some_and(|best| best.separation.abs() <= UNDECIDED * self.rounding);
        if (is_undecided || cores.iter().any(is_sliver))
            && let Some(gap) =
                self.gap(DistanceParams { accuracy: Some(self.rounding), ..DistanceParams::FULL })
        {
            search.offer(gap.normal, [None; 2]);
        }
        search.best
    }
}

struct AxisSearch<'a> {
    pair: &'a Pair<'a>,
    cores: [Faceted<'a>; 2],
    best: Option<Axis>,
}

impl AxisSearch<'_> {
    /// Features left as `None` are the farthest vertices. Ties within rounding go to the earlier axis.
    fn offer(&mut self, direction: Vec3, features: [Option<Feature>; 2]) {
        let tops = [self.top(0, direction), self.top(1, -direction)];
        let separation = (self.vertex(1, tops[1]) - self.vertex(0, tops[0])).dot(direction);
        if self.beats_best(separation) {
            let features = [0, 1].map(|side| features[side].unwrap_or(Feature::Vertex(tops[side])));
            self.best = Some(Axis { direction, separation, features });
        }
    }

    fn beats_best(&self, separation: f64) -> bool {
        self.best.is_none_or(|best| separation > best.separation + self.pair.rounding)
    }

    fn offer_outward(&mut self, side: usize, outward: Vec3, feature: Feature) {
        match side {
            0 => self.offer(outward, [Some(feature), None]),
            _ => self.offer(-outward, [None, Some(feature)]),
        }
    }

    fn try_faces(&mut self) {
        for side in 0..2 {
            for face in self.cores[side].faces() {
                self.offer_outward(side, self.normal(side, face), Feature::Face(face));
            }
        }
    }

    /// Cuts the arc of an edge of a into pieces of at most a right angle.
    fn try_edge_pairs(&mut self, edge: [u32; 2]) {
        let (core, Some(along)) = (self.cores[0], self.along(0, edge)) else { return };
        let Some(faces) = core.faces_at(edge) else {
            // The circle overlaps itself, so that a crossing at its very start is not missed.
            let (u, v) = along.any_orthonormal_pair();
            return self.follow(edge, &[u, v, -u, -v, u, v]);
        };
        let [first, last] = faces.map(|face| core.normal(face));
        if first.dot(last) >= 0.0 {
            return self.follow(edge, &[first, last]);
        }
        let middle = along.cross(first - last).normalize_or_zero();
        for middle in [middle, -middle] {
            if self.is_outermost(0, edge, middle) {
                self.follow(edge, &[first, middle, last]);
            }
        }
    }

    /// Offers each direction on the path at which b's lowest vertex changes. Every step descends
    /// along the end of its piece, so the walk ends.
    fn follow(&mut self, edge: [u32; 2], path: &[Vec3]) {
        let core = self.cores[1];
        let mut vertex = self.top(1, -path[0]);
        for piece in path.windows(2) {
            let [start, end] = [piece[0], piece[1]].map(|direction| -self.pair.pose.unrotate(direction));

            while let Some((time, next)) = next_to_lead(&core, vertex, start, end) {
                // Any two vertices overstate an axis's separation, so these can rule it out unmeasured.
                let offset = self.vertex(1, vertex) - self.vertex(0, edge[0]);
                let direction = unit(piece[0].lerp(piece[1], time));
                if let Some(direction) = direction.filter(|&direction| self.beats_best(offset.dot(direction)))
                {
                    let edges = [Feature::edge(edge[0], edge[1]), Feature::edge(vertex, next)];
                    self.offer(direction, edges.map(Some));
                }
                vertex = next;
            }
        }
    }

    /// A difference with no volume is also bounded within its plane, or along its line.
    fn try_flat_axes(&mut self) {
        let lines = [0, 1].map(|side| self.line(side));
        let face = (0..2).find_map(|side| Some(self.normal(side, self.cores[side].faces().next()?)));
        let offset = self.vertex(1, self.top(1, Vec3::X)) - self.vertex(0, self.top(0, Vec3::X));
        let spanned = lines[0].zip(lines[1]).and_then(|(own, other)| unit(own.cross(other)));
        if let Some(plane) = if self.pair.planar { Some(Vec3::Z) } else { face.or(spanned) } {
            (0..2).for_each(|side| self.try_edges_in_plane(side, plane));
        }
        if face.is_some() {
            return;
        }
        for line in lines.into_iter().flatten() {
            let across = unit(line.cross(offset).cross(line));
            let any = if self.pair.planar { line.cross(Vec3::Z) } else { line.any_orthonormal_vector() };
            for direction in [across.unwrap_or(any), any, line, -line] {
                self.offer(direction, [None; 2]);
            }
        }
        if lines == [None; 2] {
            self.offer(unit(offset).unwrap_or(Vec3::X), [None; 2]);
        }
    }

    fn try_edges_in_plane(&mut self, side: usize, plane: Vec3) {
        let core = self.cores[side];
        core.each_edge(|edge| {
            let Some(across) = self.along(side, edge).and_then(|along| unit(along.cross(plane))) else {
                return;
            };
            for outward in [across, -across] {
                if self.is_outermost(side, edge, outward) {
                    self.offer_outward(side, outward, Feature::Edge(edge[0], edge[1]));
                }
            }
        });
    }

    fn is_outermost(&self, side: usize, edge: [u32; 2], direction: Vec3) -> bool {
        let rise = self.vertex(side, self.top(side, direction)) - self.vertex(side, edge[0]);
        rise.dot(direction) <= self.pair.rounding
    }

    /// The direction of a core that is a segment.
    fn line(&self, side: usize) -> Option<Vec3> {
        let mut line = None;
        if self.cores[side].faces().is_empty() {
            self.cores[side].each_edge(|edge| line = self.along(side, edge));
        }
        line
    }

    fn along(&self, side: usize, [from, to]: [u32; 2]) -> Option<Vec3> {
        let core = &self.cores[side];
        Some(self.turned(side, unit(core.vertex(to) - core.vertex(from))?))
    }

    fn normal(&self, side: usize, face: u32) -> Vec3 {
        self.turned(side, self.cores[side].normal(face))
    }

    fn turned(&self, side: usize, direction: Vec3) -> Vec3 {
        if side == 0 { direction } else { self.pair.pose.rotate(direction) }
    }

    fn top(&self, side: usize, direction: Vec3) -> u32 {
        self.cores[side].top(if side == 0 { direction } else { self.pair.pose.unrotate(direction) })
    }

    fn vertex(&self, side: usize, number: u32) -> Vec3 {
        let local = self.cores[side].vertex(number);
        if side == 0 { local } else { self.pair.pose.apply(local) }
    }
}

/// Whether a core is a triangle whose area, and so its normal, may be only rounding.
fn is_sliver(core: &Faceted) -> bool {
    let Faceted::Triangle { corners: &[a, b, c], .. } = *core else { return false };
    max_norm((b - a).cross(c - a)) <= rounding(max_norm(b - a)) * max_norm(c - a)
}

/// The neighbour that first overtakes `vertex` as a direction goes from `start` to `end`, and when.
fn next_to_lead(core: &Faceted, vertex: u32, start: Vec3, end: Vec3) -> Option<(f64, u32)> {
    let (from, mut first) = (core.vertex(vertex), None::<(f64, u32)>);
    core.each_neighbour(vertex, |neighbour| {
        let to = core.vertex(neighbour);
        let (behind, ahead) = ((from - to).dot(start).max(0.0), to.dot(end) - from.dot(end));
        if ahead > 0.0 && first.is_none_or(|(time, _)| behind / (behind + ahead) < time) {
            first = Some((behind / (behind + ahead), neighbour));
        }
    });
    first
}
