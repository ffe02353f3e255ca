//! Two meshes, judged by their true surfaces.
//!
//! Each is eroded to just behind its true surface. If the eroded triangles do not cross, and no eroded shell is
//! in the other part, then any overlap is shallow, and [sampling](super::sampling) measures it. Otherwise the
//! [search for the depth](crate::clash::depth) looks for one that is deeper than the chord error.

use super::polygon::Polygon;
use super::sampling::{Sampling, Shallow};
use super::sites::{Sites, grown};
use super::{Job, Outcome, Witness};
use crate::clash::surfaces::{Design, Posed, SHARPEST};
use crate::convex::{Convex, DistanceParams, Pair};
use crate::math::{Aabb, Isometry, Plane, Vec3, max, max_norm, rounding, triangle_normal};
use crate::mesh::MeshPair;
use crate::primitive::{piercing_edges, triangles_meet};

/// Past this many near pairs for each triangle, the tolerance is so large that the search is quicker.
const PAIRS_PER_TRIANGLE: usize = 64;
const FEWEST_PAIRS: usize = 1 << 20;

/// An overlap of curved parts is sampled if its depth is at most this share of the smaller one's radius.
const PRESS_FIT: f64 = 0.01;

/// Up to this many chord errors deep, an overlap is measured on the true surfaces.
pub(super) const FACETS_MATTER: f64 = 20.0;

/// So many of the triangles that cross are asked how deep they are.
const PROBES: usize = 8;

pub(super) struct Meshes<'a> {
    pub job: &'a Job<'a>,
    pub parts: [Posed<'a>; 2],
}

/// The pairs of triangles that matter to overlaps up to some depth, or to gaps up to some width.
pub(super) struct Near {
    pub pairs: Vec<[u32; 2]>,
    reach: f64,
    /// The most that the facets of a pair stand outside their true surfaces.
    excess: f64,
}

/// Points are in the frame of the first piece. `apart` is what the facets show, if they do not overlap.
pub(super) fn judge(job: &Job, designs: [&Design; 2], apart: Option<Outcome>) -> Option<Outcome> {
    let parts = [Posed::new(designs[0], Isometry::IDENTITY), Posed::new(designs[1], job.relative())];
    let meshes = Meshes { job, parts };
    let gap = apart.as_ref().map_or(0.0, Outcome::distance);
    let Some(near) = meshes.near(job.touch, gap, usize::MAX) else {
        return job
            .search(job.touch + designs[0].excess + designs[1].excess)
            .map(|it| job.overlap_at(it))
            .or(apart);
    };
    let sampling = meshes.sampling(&near);
    let shallow = sampling.overlaps();
    let doubtful =
        shallow.doubtful.map(|(witness, chord_error)| Outcome::Tessellation { witness, chord_error });
    let overlap = if apart.is_some() { shallow.outcome(job) } else { meshes.overlap(&near, shallow) };
    let chord_error = designs[0].deviation + designs[1].deviation;
    overlap
        .or(doubtful)
        .or_else(|| (chord_error > 0.0).then(|| meshes.gap(&near, &sampling, gap + chord_error))?)
        .or(apart)
}

impl Shallow {
    /// Between planes the facets' volume is the design's.
    fn outcome(self, job: &Job) -> Option<Outcome> {
        let witness = self.deepest?;
        let exact = self.is_plane.then(|| job.volume()).filter(|&volume| volume > 0.0);
        Some(Outcome::Overlap { witness, sites: self.sites, volume: exact.unwrap_or(self.volume) })
    }
}

impl Meshes<'_> {
    fn overlap(&self, near: &Near, shallow: Shallow) -> Option<Outcome> {
        let (touch, sampled) = (self.job.touch, shallow.deepest.map_or(0.0, |it| it.depth));
        // Samples end at the reach, and a sharp tip is eroded past a deeper overlap.
        let is_measured = sampled < 0.75 * near.reach;
        if is_measured && let Some(wider) = self.press_fit(near, sampled) {
            if !self.shows_more(&wider, near, &shallow) {
                return shallow.outcome(self.job);
            }
            if let Some(fit) = self.sampled(&wider, sampled) {
                return fit.outcome(self.job);
            }
        }
        let crossings = self.crossings(near, touch);
        if is_measured && crossings.is_empty() && !near.pairs.is_empty() && !self.is_buried(touch) {
            self.job.is_shallow.set(true);
            return shallow.outcome(self.job);
        }
        let probed = if near.excess > 0.0 { max(sampled, self.probed_depth(&crossings)) } else { 0.0 };
        if let Some(fit) = self.press_fit(near, probed).and_then(|wider| self.sampled(&wider, 0.85 * probed))
        {
            return fit.outcome(self.job);
        }
        let Some(Witness { depth, point }) = self.job.search(max(touch, sampled) + near.excess) else {
            // Plane faces can overlap by less than the chord error of others, and yet be no near pair.
            // And a sample that ended at the reach can be deeper than the facets, yet short of the truth.
            let is_open = (near.excess > 0.0 || !is_measured) && !crossings.is_empty();
            let most = max(touch, if is_measured { sampled } else { 1.5 * sampled }) + near.excess;
            let wider = is_open.then(|| self.near(most, 0.0, usize::MAX)).flatten();
            let found = wider.and_then(|wider| self.sampled(&wider, sampled)).unwrap_or(shallow);
            return found
                .outcome(self.job)
                .or_else(|| Some(self.job.overlap_at(is_open.then(|| self.cut_through(&crossings))??)));
        };
        let chord_error = self.parts[0].design.deviation + self.parts[1].design.deviation;
        let lifted = |Witness { depth, point }| {
            let to_surfaces = || self.parts.iter().map(|part| part.depth(point)).sum::<f64>();
            let true_depth = || to_surfaces().clamp(depth - near.excess, depth + chord_error);
            Witness { depth: if chord_error > 0.0 { true_depth() } else { depth }, point }
        };
        let Witness { depth, .. } = lifted(Witness { depth, point });
        // The facets' volume is not the design's, and their deepest point may not be.
        if depth < FACETS_MATTER * chord_error
            && let Some(fit) = self.near(depth + chord_error, 0.0, PAIRS_PER_TRIANGLE * near.pairs.len())
            && let Some(fit) = self.sampled(&fit, 0.99 * depth)
        {
            return fit.outcome(self.job);
        }
        let mut sites = shallow.sites;
        crossings.iter().for_each(|&pair| self.add_crossing(pair, near.reach, &mut sites));
        sites.add(Aabb::of([point]), point, depth);
        self.add_buried(&mut sites);
        sites.link(|point| self.parts.iter().all(|part| part.contains(point)));
        sites.measure(depth, |bounds, known| {
            self.job.search_within(bounds, if known > 0.0 { known + near.excess } else { touch }).map(lifted)
        });
        Some(Outcome::Overlap { witness: Witness { depth, point }, sites, volume: self.job.volume() })
    }

    /// The pairs that matter at `depth`, if erosion shows curved parts to overlap nowhere much deeper.
    fn press_fit(&self, near: &Near, depth: f64) -> Option<Near> {
        let radius = self.parts[0].solid.surface.extent.radius.min(self.parts[1].solid.surface.extent.radius);
        let depth = 1.05 * depth;
        if near.excess == 0.0 || depth <= self.job.touch || depth > PRESS_FIT * radius {
            return None;
        }
        let wider = self.near(depth, 0.0, PAIRS_PER_TRIANGLE * near.pairs.len())?;
        let crosses = self.each_crossing(&wider, [depth / 2.0; 2]).next().is_some();
        (!crosses && !self.is_buried(depth)).then_some(wider)
    }

    /// Whether the pairs that only `wider` has overlap deeper or elsewhere. The plane faces of a key and its way
    /// are no near pair, and erosion by a press fit's depth can part them.
    fn shows_more(&self, wider: &Near, near: &Near, known: &Shallow) -> bool {
        let mut pairs = wider.pairs.clone();
        pairs.retain(|pair| near.pairs.binary_search(pair).is_err());
        let more = self.sampling(&Near { pairs, ..*wider }).overlaps();
        more.deepest.is_some_and(|new| {
            known.sites.meeting(&Aabb::of([new.point])).is_none_or(|depth| new.depth > 1.02 * depth)
        })
    }

    /// The samples, if they reach the depth `least` and are not cut short.
    fn sampled(&self, near: &Near, least: f64) -> Option<Shallow> {
        let found = self.sampling(near).overlaps();
        found.deepest.is_some_and(|it| it.depth >= least && it.depth < 0.75 * near.reach).then_some(found)
    }

    /// The greatest depth of the middle of some triangles that cross.
    fn probed_depth(&self, crossings: &[[u32; 2]]) -> f64 {
        let depth = |(pair, side): (&[u32; 2], usize)| {
            let face = self.parts[side].face(pair[side])?;
            Some(self.parts[1 - side].depth(face.lift(face.corners.iter().sum::<Vec3>() / 3.0)))
        };
        let some = crossings.iter().step_by(crossings.len() / PROBES + 1);
        some.flat_map(|pair| [(pair, 0), (pair, 1)]).filter_map(depth).fold(0.0, max)
    }

    /// The least gap between the true surfaces, if it is below `limit`.
    fn gap(&self, near: &Near, sampling: &Sampling, limit: f64) -> Option<Outcome> {
        let sampled = sampling.gap(limit + self.job.touch);
        // Plane faces can also be nearest at their edges, without facing each other.
        let is_plane =
            |pair: &&[u32; 2]| (0..2).all(|side| self.parts[side].design.chord_errors(pair[side]).0 == 0.0);
        near.pairs.iter().filter(is_plane).fold(sampled, |best, pair| {
            let least = best.as_ref().map_or(limit, Outcome::distance);
            let gap = (least > self.job.touch).then(|| {
                let [a, b] = [0, 1].map(|side| Convex::triangle(self.parts[side].eroded(pair[side], 0.0)));
                Pair::in_one_frame(&a, &b, false).gap(DistanceParams { limit: least, ..DistanceParams::FULL })
            });
            gap.flatten().filter(|gap| gap.distance < least).map(Outcome::from).or(best)
        })
    }

    fn sampling(&self, near: &Near) -> Sampling<'_> {
        Sampling::new(self.parts, &near.pairs, near.reach, self.job.touch)
    }

    /// The pairs whose triangles may cross once eroded by `depth` in all, or whose true surfaces may be within
    /// `gap`. `None` if there are too many.
    pub fn near(&self, depth: f64, gap: f64, most: usize) -> Option<Near> {
        let [a, b] = self.parts.each_ref().map(|part| part.design);
        let reach_of = |[own, other]: [(f64, f64); 2]| {
            let (deviation, excess) = (own.0 + other.0, own.1 + other.1);
            max(
                SHARPEST * (excess + depth),
                gap + depth + if gap > 0.0 { 2.0 * deviation } else { deviation },
            )
        };
        let triangles = a.mesh.triangles().len() + b.mesh.triangles().len();
        let mut left = most.min(FEWEST_PAIRS.max(PAIRS_PER_TRIANGLE * triangles));
        let mut near = Near { pairs: Vec::new(), reach: 0.0, excess: 0.0 };
        let pair = MeshPair::new(
            a.mesh.surface(),
            &self.parts[0].pose,
            b.mesh.surface(),
            &self.parts[1].pose,
            false,
        );
        let limit = reach_of([(a.deviation, a.excess), (b.deviation, b.excess)]);
        let is_complete = pair.each_near_pair(limit, &mut |triangles, at_least| {
            let errors = [a.chord_errors(triangles[0]), b.chord_errors(triangles[1])];
            let reach = reach_of(errors);
            if at_least <= reach {
                near.pairs.push(triangles);
                (near.reach, near.excess) =
                    (max(near.reach, reach), max(near.excess, errors[0].1 + errors[1].1));
            }
            left = left.saturating_sub(1);
            left > 0 && !self.job.is_cancelled()
        });
        // The order is then the same for every tree.
        near.pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        near.reach = max(near.reach, SHARPEST * depth);
        is_complete.then_some(near)
    }

    fn eroded(&self, pair: [u32; 2], depth: f64) -> [[Vec3; 3]; 2] {
        [0, 1].map(|side| self.parts[side].eroded(pair[side], depth / 2.0))
    }

    /// The pairs that cross although the parts are eroded by `depth` in all.
    fn crossings(&self, near: &Near, depth: f64) -> Vec<[u32; 2]> {
        self.each_crossing(near, [depth / 2.0; 2]).collect()
    }

    /// The same, with a depth for each part.
    pub fn each_crossing(&self, near: &Near, depths: [f64; 2]) -> impl Iterator<Item = [u32; 2]> {
        let reaches =
            self.parts.iter().map(|it| it.solid.surface.extent.reach + max_norm(it.pose.translation)).sum();
        // Where the pairs outnumber the second part's vertices, each of those is eroded once.
        let (second, surface) = (&self.parts[1], self.parts[1].solid.surface);
        let count = Some(surface.vertices.len()).filter(|&count| count <= near.pairs.len()).unwrap_or(0);
        let vertices = Vec::from_iter((0..count).map(|vertex| second.eroded_vertex(vertex, depths[1])));
        let mut last = None::<(u32, [Vec3; 3], Aabb, Plane)>;
        near.pairs.iter().copied().filter(move |pair| {
            if last.as_ref().is_none_or(|last| last.0 != pair[0]) {
                let own @ [a, b, c] = self.parts[0].eroded(pair[0], depths[0]);
                last = Some((pair[0], own, Aabb::of_triangle(&own), Plane::through(a, (b - a).cross(c - a))));
            }
            let Some((_, own, bounds, plane)) = &last else { return false };
            let other = match surface.triangles[pair[1] as usize] {
                _ if count == 0 => second.eroded(pair[1], depths[1]),
                [a, b, c] => [vertices[a as usize], vertices[b as usize], vertices[c as usize]],
            };
            // More than the rounding of a height above the plane, in its units.
            let (doubt, (low, high)) =
                (rounding(reaches) * bounds.girth() * bounds.girth(), plane.span(&other));
            low <= doubt && high >= -doubt && bounds.meets(&Aabb::of_triangle(&other)) && {
                let (edges, surely) = piercing_edges(own, &other);
                surely || edges != 0 && triangles_meet(own, &other)
            }
        })
    }

    /// Whether an eroded shell may be in the other part, given that it crosses none of that part's. One point
    /// outside settles it, unless the shell can reach in through a hole.
    fn is_buried(&self, depth: f64) -> bool {
        self.is_buried_after([depth / 2.0; 2])
    }

    /// The same, with a depth for each part.
    pub fn is_buried_after(&self, depths: [f64; 2]) -> bool {
        let depth = depths[0] + depths[1];
        (0..2).any(|side| {
            let (own, other) = (&self.parts[side], &self.parts[1 - side]);
            own.design.shells.iter().any(|shell| {
                let mut points =
                    shell.iter().map(|&it| own.eroded(it, depths[side]).iter().sum::<Vec3>() / 3.0);
                points.clone().all(|point| other.contains(point))
                    || !other.solid.is_closed()
                        && points.any(|point| other.contains(point) && other.depth(point) > depth)
            })
        })
    }

    /// A shell that is wholly in the other part crosses nothing.
    fn add_buried(&self, sites: &mut Sites) {
        for [own, other] in [[&self.parts[0], &self.parts[1]], [&self.parts[1], &self.parts[0]]] {
            for shell in own.design.shells.iter().filter(|_| own.design.shells.len() > 1) {
                let corners = shell.iter().flat_map(|&it| own.eroded(it, self.job.touch));
                if corners.clone().all(|point| other.contains(point)) {
                    sites.add(Aabb::of(corners), own.eroded(shell[0], self.job.touch)[0], 0.0);
                }
            }
        }
    }

    fn add_crossing(&self, pair: [u32; 2], margin: f64, sites: &mut Sites) {
        let ([own, other @ [a, b, c]], touch) = (self.eroded(pair, self.job.touch), self.job.touch);
        let Some(plane) = triangle_normal(a, b, c).map(|normal| Plane::through(a, normal)) else { return };
        if let Some(segment) =
            Polygon::triangle(own).in_prism(&other, plane, touch / 8.0, [-touch / 8.0, touch / 8.0])
        {
            sites.add(grown(segment.bounds(), margin), segment.middle(), 0.0);
        }
    }
}
