//! Overlaps and gaps at sharp edges, which [sampling](super::sampling) the facets can miss: an acute rim stands out
//! beyond both of its facets, and where two edges meet, the point farthest behind one face is cut off by the next.
//!
//! The depth of two convex wedges is concave and piecewise linear, so it is greatest on the plane that halves one of
//! them. Across the true edge that maximum has a closed form. Along the edge it is searched for.

use std::cell::Cell;
use std::collections::HashMap;

use super::polygon::{Polygon, crest};
use super::sampling::{GAIN, Shallow};
use super::sites::grown;
use super::{Outcome, Witness};
use crate::clash::surfaces::{Depth, Face, Posed, Wedge};
use crate::math::{Aabb, Plane, Vec3, max, min, min_max};

/// An edge is acute if the cosine between its normals is below this.
const ACUTE: f64 = -0.02;

/// A face opposes a wedge if a step behind both of the wedge's faces leads at least as far out of it. These are the
/// ratios at which it may do so along the chord, and at which it does.
const MAY_OPPOSE: f64 = 0.9;
const OPPOSES: f64 = 0.999;

pub(super) struct Edges<'a> {
    parts: [Posed<'a>; 2],
    edges: Vec<Edge>,
    leads: Vec<Lead>,
    reach: f64,
    touch: f64,
}

/// A sharp edge of the part `side`, with its ends and its middle, and the [step inwards](Wedge::inwards) at each.
struct Edge {
    side: usize,
    wedge: Wedge,
    points: [Vec3; 3],
    steps: [Vec3; 3],
}

/// What is known of a [`Meeting`] at little cost. Most edges of a fit run along a surface, at one distance from it.
struct Lead {
    edge: usize,
    targets: [Option<u32>; 4],
    deepest: f64,
    narrowest: f64,
}

/// An edge, and a face of the other part that is near it.
struct Meeting<'e> {
    side: usize,
    wedge: &'e Wedge,
    /// That face, and then its neighbours across the sharp edges that are near too.
    targets: Vec<Face>,
    /// The shares of the chord between which it is near.
    range: [f64; 2],
    /// At least the depth, and at most the gap.
    deepest: f64,
    narrowest: f64,
}

impl<'a> Edges<'a> {
    pub fn new(parts: [Posed<'a>; 2], reach: f64, touch: f64) -> Self {
        Self { parts, edges: Vec::new(), leads: Vec::new(), reach, touch }
    }

    /// The `pairs` are all whose triangles may be within the reach of each other. `face` has those triangles.
    pub fn add<'f>(&mut self, pairs: &[[u32; 2]], face: impl Fn(usize, u32) -> Option<&'f Face>) {
        let chord = |face: &Face, at: usize| Aabb::of([face.corners[at], face.corners[(at + 1) % 3]]);
        let mut known = HashMap::new();
        for (pair, side) in pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
            let (own, other) = (self.parts[side], self.parts[1 - side]);
            for edge @ (corner, neighbour) in own.sharp_edges(pair[side]).filter(|it| it.1 > pair[side]) {
                let Some((source, target)) = face(side, pair[side]).zip(face(1 - side, pair[1 - side]))
                else {
                    continue;
                };
                let near = grown(chord(source, corner), self.reach);
                if source.deviation + target.deviation == 0.0
                    || !near.meets(&Aabb::of_triangle(&target.corners))
                {
                    continue;
                }
                let mut targets = [Some(pair[1 - side]), None, None, None];
                let beside = other.sharp_edges(pair[1 - side]).filter(|it| near.meets(&chord(target, it.0)));
                targets[1..].iter_mut().zip(beside).for_each(|(place, edge)| *place = Some(edge.1));
                let is_plain = |it: &Face| {
                    // The rim of two curved faces stands out beyond both of their facets at any angle.
                    source.plane.normal.dot(it.plane.normal) >= ACUTE
                        && (source.curved.is_none() || it.curved.is_none() || target.curved.is_none())
                        || source.curved.is_none() && it.curved.is_none()
                };
                if targets[1].is_none() && face(side, neighbour).is_some_and(is_plain) {
                    continue;
                }
                let number = *known
                    .entry((side, pair[side], corner))
                    .or_insert_with(|| self.add_edge(side, source, edge));
                let faces = targets.iter().flatten().filter_map(|&it| face(1 - side, it));
                let lead = number.map(|edge| self.lead(edge, targets, faces));
                self.leads.extend(lead);
            }
        }
    }

    fn add_edge(&mut self, side: usize, face: &Face, edge: (usize, u32)) -> Option<usize> {
        let wedge = self.parts[side].wedge(face, edge)?;
        let at = |share: f64| wedge.at(share, self.touch / 8.0);
        let points = [at(0.0)?, at(0.5)?, at(1.0)?];
        self.edges.push(Edge { side, steps: points.map(|point| wedge.inwards(point)), points, wedge });
        Some(self.edges.len() - 1)
    }

    fn lead<'f>(
        &self,
        edge: usize,
        targets: [Option<u32>; 4],
        faces: impl Iterator<Item = &'f Face>,
    ) -> Lead {
        let (Edge { points, steps, .. }, mut lead) =
            (&self.edges[edge], Lead { edge, targets, deepest: f64::INFINITY, narrowest: 0.0 });
        for (number, face) in faces.enumerate() {
            if number == 0
                && face.curved.is_none()
                && steps.iter().all(|it| it.dot(face.plane.normal) < MAY_OPPOSE)
            {
                lead.deepest = 0.0;
            }
            let (low, high) = min_max(points.iter().map(|&point| -face.distance(point)));
            if high - low <= self.touch / 2.0 {
                lead.narrowest = max(lead.narrowest, -high);
                if number == 0 || high < lead.deepest && steps[1].dot(face.normal_at(points[1])) >= OPPOSES {
                    lead.deepest = min(lead.deepest, high);
                }
            }
        }
        lead
    }

    fn meeting(&self, lead: &Lead) -> Option<Meeting<'_>> {
        let (&Edge { side, ref wedge, .. }, reach) = (&self.edges[lead.edge], self.reach);
        let targets =
            Vec::from_iter(lead.targets.iter().flatten().filter_map(|&it| self.parts[1 - side].face(it)));
        let (Face { corners, plane, .. }, [from, to]) = (targets.first()?, wedge.ends);
        let inside = Polygon::triangle([from, to, to]).in_prism(corners, *plane, reach, [-reach, reach])?;
        let shares =
            inside.corners().iter().map(|&it| (it - from).dot(to - from) / from.distance_squared(to));
        let range = shares.fold([1.0, 0.0], |[low, high], it| [min(low, it), max(high, it)]);
        let at = |share: f64| wedge.at(share, self.touch / 8.0);
        let points = [at(range[0])?, at(range[0].midpoint(range[1]))?, at(range[1])?];
        let steps = points.map(|point| wedge.inwards(point));
        let (mut deepest, mut narrowest) = (f64::INFINITY, 0.0);
        for (number, face) in targets.iter().enumerate() {
            let [first, middle, last] = points.map(|point| -face.distance(point));
            // More than the top of the parabola through those.
            let behind = max(first, last) + 1.25 * max(middle - first.midpoint(last), 0.0);
            let mut ratios = (0..3).map(|at| steps[at].dot(face.normal_at(points[at])));
            // A face that opposes the wedge where it is deepest has its turn as the first target.
            if number == 0 {
                deepest = if ratios.any(|it| it >= MAY_OPPOSE) { behind } else { 0.0 };
            } else if ratios.all(|it| it >= OPPOSES) {
                deepest = min(deepest, behind);
            }
            narrowest = max(narrowest, -behind);
        }
        Some(Meeting { side, wedge, targets, range, deepest, narrowest })
    }

    /// Enters the overlaps that are deeper than those already found at their sites.
    pub fn deepen(&self, found: &mut Shallow) {
        for lead in self.leads.iter().filter(|it| it.deepest > self.touch) {
            let whole = grown(Aabb::of(self.edges[lead.edge].points), self.reach);
            if found.sites.meeting(&whole).is_some_and(|known| GAIN * known >= lead.deepest) {
                continue;
            }
            let Some(meeting) = &self.meeting(lead).filter(|it| it.deepest > self.touch) else { continue };
            let [from, to] = meeting.wedge.ends;
            let chord = grown(Aabb::of(meeting.range.map(|share| from.lerp(to, share))), self.reach);
            if found.sites.holding(&chord).is_some_and(|known| GAIN * known >= meeting.deepest) {
                continue;
            }
            let Some((share, witness @ Witness { depth, point })) = self.overlap(meeting) else { continue };
            let bounds = grown(Aabb::of([point]), self.reach);
            if found.sites.meeting(&bounds).is_none_or(|known| depth > GAIN * known) {
                found.sites.add(bounds, point, depth);
                found.deepest = Some(found.deepest.filter(|best| best.depth >= depth).unwrap_or(witness));
                found.volume = max(found.volume, self.volume(meeting, share).unwrap_or(0.0));
                found.is_plane = false;
            }
        }
    }

    /// The overlap that is certain, and its share of the chord.
    fn overlap(&self, meeting @ Meeting { side, wedge, targets, .. }: &Meeting) -> Option<(f64, Witness)> {
        let share = self.best_share(meeting, |point| Some(meeting.across(point, self.touch / 4.0).1));
        let on_edge = wedge.at(share, self.touch / 8.0)?;
        let (point, _) = Some(meeting.across(on_edge, self.touch / 4.0)).filter(|it| it.1 > self.touch)?;
        let behind = |side: usize, face: &Face| {
            let doubt = |face: &Face| max(face.doubt, face.own_doubt());
            match -face.distance(point) {
                depth if depth > self.touch / 2.0 => {
                    self.parts[side].depth_behind(point, face, &Cell::new(None), doubt, |_| true)
                }
                depth if depth >= -self.touch / 4.0 => {
                    self.parts[side].depth_on(point, face, self.touch / 2.0, doubt)
                }
                _ => None,
            }
        };
        targets[0].is_over(point, self.touch).then_some(())?;
        let Depth { measured, certain } =
            behind(*side, &wedge.faces[0])?.plus(behind(1 - side, &targets[0])?);
        (certain > self.touch).then(|| (share, Witness { depth: min(measured, certain + self.touch), point }))
    }

    /// The narrowest gap at an edge, if one is below `limit`.
    pub fn gap(&self, mut limit: f64) -> Option<Outcome> {
        let (mut best, accuracy) = (None, self.touch / 8.0);
        let leads =
            self.leads.iter().filter(|it| limit > self.touch && it.narrowest < limit - self.touch / 4.0);
        let mut order = Vec::from_iter(leads.filter_map(|lead| self.meeting(lead)));
        order.sort_by(|a, b| a.narrowest.total_cmp(&b.narrowest));
        for meeting @ Meeting { side, wedge, targets, narrowest, .. } in &order {
            if limit <= self.touch || *narrowest >= limit - self.touch / 4.0 {
                break;
            }
            let share = self.best_share(meeting, |it| Some(-it.distance(meeting.closest(it, accuracy)?)));
            let Some(from) = wedge.at(share, accuracy) else { continue };
            let Some(to) = meeting.closest(from, accuracy) else { continue };
            let is_on = |side: usize, point: Vec3, face: &Face| {
                face.is_over(point, self.touch)
                    && self.parts[side].depth_on(point, face, self.touch / 2.0, |_| 0.0).is_some()
            };
            if from.distance(to) < limit - self.touch / 4.0
                && is_on(*side, from, &wedge.faces[0])
                && is_on(1 - side, to, &targets[0])
            {
                let mut points = [from, to];
                points.swap(0, *side);
                limit = from.distance(to);
                best = Some(Outcome::Apart { distance: limit, points });
            }
        }
        best
    }

    /// Where on the chord a function of the true edge's points is greatest.
    fn best_share(&self, Meeting { wedge, range, .. }: &Meeting, value: impl Fn(Vec3) -> Option<f64>) -> f64 {
        let accuracy = self.touch / 8.0;
        let value = |share| wedge.at(share, accuracy).and_then(&value).unwrap_or(f64::NEG_INFINITY);
        crest(*range, accuracy / wedge.ends[0].distance(wedge.ends[1]), value)
    }

    /// The integral of the overlap's sections across the edge, about a share of the chord at which there is one.
    /// `None` if they go on past the reach.
    fn volume(&self, Meeting { wedge, targets, .. }: &Meeting, share: f64) -> Option<f64> {
        const HALVINGS: usize = 16;
        const SECTIONS: u32 = 16;
        let area = |share: f64| {
            let point = wedge.at(share, self.touch / 8.0)?;
            let (step, normals) =
                (wedge.inwards(point), wedge.faces.each_ref().map(|it| it.normal_at(point)));
            let far = normals.map(|normal| point + (step + normal).normalize() * 4.0 * self.reach);
            let planes = targets.iter().map(|it| Plane::through(it.closest(point), it.normal_at(point)));
            far.iter().all(|&end| planes.clone().any(|plane| plane.height(end) > 0.0)).then_some(())?;
            let section = Polygon::triangle([point, far[0], far[1]]).behind(planes);
            let along = normals[0].cross(normals[1]).normalize();
            Some(section.map_or(0.0, |it| it.linear_integral(along, |_| 1.0)))
        };
        let [start, end] = [-1.0, 2.0].map(|outside: f64| {
            let halve = |(inside, outside): (f64, f64), _| match inside.midpoint(outside) {
                middle if area(middle).is_some_and(|it| it > 0.0) => (middle, outside),
                middle => (inside, middle),
            };
            (0..HALVINGS).fold((share, outside), halve).0
        });
        let step = (end - start) / f64::from(SECTIONS);
        let areas =
            (0..SECTIONS).map(|at| area(start + step * (f64::from(at) + 0.5))).sum::<Option<f64>>()?;
        Some(areas * step * wedge.ends[0].distance(wedge.ends[1]))
    }
}

impl Meeting<'_> {
    /// The deepest point of the line from a point of the edge that halves the wedge, and its depth, which is
    /// far less unless it is `margin` behind the targets. At `h` behind the wedge's faces, each is a line in `h`.
    fn across(&self, point: Vec3, margin: f64) -> (Vec3, f64) {
        const PENALTY: f64 = 64.0;
        let (step, mut lines) = (self.wedge.inwards(point), [(margin, 0.0); 5]);
        for (line, face) in lines[1..].iter_mut().zip(&self.targets) {
            *line = (-face.distance(point), -step.dot(face.normal_at(point)));
        }
        let lines = &lines[..=self.targets.len()];
        let depth = |h: f64| {
            let behind = lines[1..].iter().map(|(start, slope)| start + slope * h).fold(f64::INFINITY, min);
            // Of equal depths, that nearest to the edge is taken.
            OPPOSES * h + behind + PENALTY * min(behind - margin, 0.0)
        };
        let crossings = lines.iter().flat_map(|a| lines.iter().map(move |b| (b.0 - a.0) / (a.1 - b.1)));
        let ahead = crossings.filter(|&h| h > 0.0 && h.is_finite());
        let h = ahead.fold(0.0, |best, h| if depth(h) > depth(best) { h } else { best });
        (point + step * h, depth(h))
    }

    /// The closest point of the first target's true face.
    fn closest(&self, point: Vec3, accuracy: f64) -> Option<Vec3> {
        let (face, foot) = (&self.targets[0], self.targets[0].closest(point));
        let cuts = self.targets[1..].iter().filter(|other| other.distance(foot) > 0.0);
        let cut = cuts.max_by(|a, b| a.distance(foot).total_cmp(&b.distance(foot)));
        cut.map_or(Some(foot), |other| face.meeting(other, point, accuracy))
    }
}
