//! Flat pieces as convex polygons and segments. A point within a seam of a plane is on it.

use std::ops::Range;

use super::probe::{OBLIQUE, Probe, corners, directions};
use crate::convex::Convex;
use crate::math::{Isometry, Vec3, unit};

/// In seams: a polygon narrower than the first is a segment, and a segment in 2D stands for a wall as high as the second.
const THINNEST: f64 = 8.0;
const WALL: f64 = 1e12;

/// A chord of a round rim is split at most so many times. Each leaves a quarter of the gap.
const MOST_SPLITS: usize = 24;

pub(super) struct Facet {
    /// In the shared list. They run anticlockwise about the normal.
    corners: Range<usize>,
    pub center: Vec3,
    /// A segment has none.
    pub plane: Option<Plane>,
}

/// A unit normal, and the angle by which rounding may have turned it.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub slack: f64,
}

impl Facet {
    /// A facet is in many touches. Sorted by this, they come together.
    pub fn key(&self) -> [u64; 3] {
        self.center.to_array().map(f64::to_bits)
    }
}

#[derive(Default)]
pub(super) struct Facets {
    pub seam: f64,
    corners: Vec<Vec3>,
    outline: Vec<Vec3>,
}

impl Facets {
    pub fn reset(&mut self, seam: f64) {
        self.seam = seam;
        self.corners.clear();
    }

    /// A round piece gives a polygon within it that holds `meeting`.
    pub fn add(&mut self, probe: Probe, convex: &Convex, pose: &Isometry, meeting: Vec3) -> Facet {
        let (outline, seam) = (&mut self.outline, self.seam);
        outline.clear();
        outline.extend(corners(convex));
        if outline.is_empty() {
            let coarse = directions(probe.planar);
            let fine = coarse.clone().flat_map(|a| coarse.clone().map(move |b| a + b * 0.4));
            let all = fine.chain([pose.unapply(meeting) - convex.center]).filter_map(unit);
            // Along the normal every point is farthest, not only those of the rim.
            let tilt = if probe.planar { Vec3::ZERO } else { OBLIQUE * 1e-3 };
            outline.extend(all.map(|it| convex.core.farthest(it + tilt).0));
        }
        outline.iter_mut().for_each(|it| *it = pose.apply(*it));
        let start = farthest(outline, |it| it.distance_squared(outline[0]));
        let end = farthest(outline, |it| it.distance_squared(start));
        if probe.planar {
            outline.clear();
            outline.extend([start, end].into_iter().flat_map(|it| [it, it.with_z(WALL * seam)]));
        }
        let along = unit(end - start).unwrap_or_default();
        let aside = |point: Vec3| along.cross(point - start);
        let widest = aside(farthest(outline, |it| aside(it).length_squared()));
        let (width, length) = (widest.length(), start.distance(end));
        // Twice, or the normal of a sliver would lean along its length.
        let normal = unit(widest - along * along.dot(widest)).filter(|_| width.min(length) > THINNEST * seam);
        let center = outline.iter().sum::<Vec3>() / outline.len() as f64;
        let first = self.corners.len();
        if let Some(normal) = normal {
            let axes = [along / length, normal.cross(along) / width];
            let angle = |point: &Vec3| turn(axes.map(|axis| axis.dot(*point - center)));
            outline.sort_unstable_by(|a, b| angle(a).total_cmp(&angle(b)));
            outline.dedup_by(|a, b| a.distance(*b) <= 4.0 * seam);
            let is_closed = outline[0].distance(outline[outline.len() - 1]) <= 4.0 * seam;
            self.corners.extend(&outline[usize::from(is_closed)..]);
        } else {
            self.corners.extend([start, end]);
        }
        let plane = normal.map(|normal| Plane { normal, slack: seam / width.min(length) });
        Facet { corners: first..self.corners.len(), center, plane }
    }

    /// Moves the polygon of a round piece out to the true rim, where the edges of another facet pass.
    pub fn fill_out(&mut self, facet: &mut Facet, convex: &Convex, pose: &Isometry, other: &Facet) {
        let Some(Plane { normal, .. }) = facet.plane else { return };
        let (first, mut from) = (self.corners.len(), self.corners[facet.corners.end - 1]);
        for corner in facet.corners.clone() {
            self.outline.clear();
            self.outline.push(self.corners[corner]);
            while let Some(&to) = self.outline.last() {
                let along = unit(to - from).unwrap_or_default();
                let outwards = along.cross(normal);
                let tip = pose.apply(convex.core.farthest(pose.unrotate(outwards)).0);
                let cap = [(from, outwards), (tip, -outwards), (from, along), (to, -along)];
                let is_in_cap =
                    |edge| self.clip_to(edge, cap.into_iter().chain(slab(from, normal))).is_some();
                if outwards.dot(tip - from) > THINNEST * self.seam
                    && self.outline.len() <= MOST_SPLITS
                    && self.edges(other).any(is_in_cap)
                {
                    self.outline.push(tip);
                } else {
                    self.corners.extend(self.outline.pop());
                    from = to;
                }
            }
        }
        facet.corners = first..self.corners.len();
    }

    pub fn are_same(&self, a: &Facet, b: &Facet) -> bool {
        a.center == b.center && self.corners(a) == self.corners(b)
    }

    /// Whether a point is beside an edge of a polygon, in a wedge with another that is thinner than a seam up to there.
    /// It then seems to be on both and away from their joint, as if they cut each other.
    pub fn is_in_wedge<'a>(
        &self,
        point: Vec3,
        facet: &Facet,
        others: impl Iterator<Item = &'a Facet> + Clone,
    ) -> bool {
        let Some(own) = facet.plane else { return false };
        self.borders(facet).any(|(origin, border)| {
            let distance = border.normal.dot(point - origin);
            distance > self.seam
                && others.clone().filter_map(|it| it.plane).any(|other| {
                    let sine = other.normal.dot(border.normal).abs();
                    sine > own.slack + other.slack && sine * distance <= 2.0 * self.seam
                })
        })
    }

    pub fn corners(&self, facet: &Facet) -> &[Vec3] {
        &self.corners[facet.corners.clone()]
    }

    pub fn edges(&self, facet: &Facet) -> impl Iterator<Item = [Vec3; 2]> {
        let corners = self.corners(facet);
        let count = if facet.plane.is_some() { corners.len() } else { 1 };
        (0..count).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
    }

    /// A point of each edge of a polygon, and the upright plane through that edge, which faces inwards.
    pub fn borders(&self, facet: &Facet) -> impl Iterator<Item = (Vec3, Plane)> {
        self.edges(facet).filter_map(|[from, to]| {
            let normal = unit(facet.plane?.normal.cross(to - from))?;
            Some((from, Plane { normal, slack: self.seam / from.distance(to) }))
        })
    }

    /// The part of a segment that lies in a polygon.
    pub fn clip(&self, ends: [Vec3; 2], facet: &Facet) -> Option<[Vec3; 2]> {
        let normal = facet.plane?.normal;
        let borders = self.borders(facet).map(|(origin, plane)| (origin, plane.normal));
        self.clip_to(ends, borders.chain(slab(facet.center, normal)))
    }

    /// Each half-space is a point of its plane and the normal into it.
    fn clip_to(&self, mut ends: [Vec3; 2], halves: impl Iterator<Item = (Vec3, Vec3)>) -> Option<[Vec3; 2]> {
        for (origin, inwards) in halves {
            let heights = ends.map(|it| inwards.dot(it - origin));
            let Some(out) = heights.iter().position(|&it| it < -self.seam) else { continue };
            let (kept, height) = (ends[1 - out], heights[1 - out]);
            if height < -self.seam {
                return None;
            }
            let share = if height > self.seam { height / (height - heights[out]) } else { 0.0 };
            ends[out] = kept + (ends[out] - kept) * share;
        }
        Some(ends)
    }

    pub fn holds(&self, facet: &Facet, point: Vec3) -> bool {
        if facet.plane.is_some() {
            return self.clip([point; 2], facet).is_some();
        }
        self.edges(facet).any(|[from, to]| {
            let along = unit(to - from).unwrap_or_default();
            let reach = along.dot(point - from).clamp(0.0, from.distance(to));
            point.distance(from + along * reach) <= self.seam
        })
    }
}

/// A plane as two half-spaces.
fn slab(origin: Vec3, normal: Vec3) -> [(Vec3, Vec3); 2] {
    [(origin, normal), (origin, -normal)]
}

fn farthest(points: &[Vec3], measure: impl Fn(Vec3) -> f64) -> Vec3 {
    points.iter().copied().max_by(|a, b| measure(*a).total_cmp(&measure(*b))).unwrap_or_default()
}

/// Grows from 0 to 4 with the angle of a vector, at between half its rate and all of it.
pub(super) fn turn([x, y]: [f64; 2]) -> f64 {
    let cosine = x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE);
    if y >= 0.0 { 1.0 - cosine } else { 3.0 + cosine }
}
