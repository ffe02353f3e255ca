//! A connected set of triangles whose vertices lie on one surface of revolution, and how it grows.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::adjacency::{Adjacency, Edge, LARGEST_STEP, NONE};
use super::fit::{mean, plane_normal};
use super::revolved::{Meridian, Revolved};
use crate::math::{Vec3, max, min_max};

/// The cosine of 45°. A triangle on a sphere or a torus spans two steps at right angles.
pub(super) const LARGEST_DIAGONAL: f64 = 0.7;

/// The chord error of the largest step, as a share of the radius.
const DEEPEST_CHORD: f64 = 0.032;

/// A fit takes the corners of about this many triangles.
const FITTED_TRIANGLES: usize = 32;

/// A facet whose chord error is this many times the usual one is three times as wide: it is a flat.
pub(super) const FLAT: f64 = 9.0;

/// The same among equal steps. Four or more of those are each over 3/4 of the widest that their exporter allows.
const FLAT_AMONG_EQUALS: f64 = 2.0;

/// The cosine of 1e-4 radians.
const COPLANAR: f64 = 1.0 - 5e-9;

/// In radians. Rounding alone leans no triangle so far.
const LEAST_LEAN: f64 = 0.01;

pub(super) struct Patch {
    pub surface: Revolved,
    pub members: Vec<Member>,
    /// The triangles that join it smoothly, but are not on the surface.
    pub border: Vec<u32>,
    /// Those of the flats that were cut into a torus.
    pub flats: Vec<u32>,
}

/// A triangle of a patch.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub triangle: u32,
    /// The largest distance of a corner from the surface.
    pub residual: f64,
    /// The chord error, and the part of it by which the facet stands outside the material.
    pub deviation: f64,
    pub excess: f64,
    /// It has a corner on a chord or inside a facet.
    pub divides_facet: bool,
    /// It has a corner off the surface, at a burr or a dent. Its true face is the surface, offset linearly.
    pub is_displaced: bool,
}

pub(super) struct Growth<'a> {
    pub mesh: &'a Adjacency<'a>,
    pub tolerance: f64,
    /// The triangles that the current walk has seen hold its number.
    seen: Vec<u32>,
    walk: u32,
    /// [`Self::chord_through`] of each vertex, once it is known.
    chords: Vec<Cell<[u32; 2]>>,
}

impl<'a> Growth<'a> {
    pub fn new(mesh: &'a Adjacency<'a>, tolerance: f64) -> Self {
        Self {
            mesh,
            tolerance,
            seen: vec![0; mesh.normals.len()],
            walk: 0,
            chords: vec![Cell::new([NONE; 2]); mesh.welded.len()],
        }
    }

    pub fn begin_walk(&mut self, start: u32) {
        self.walk += 1;
        self.is_new(start);
    }

    /// Whether this walk meets the triangle for the first time.
    pub fn is_new(&mut self, triangle: u32) -> bool {
        std::mem::replace(&mut self.seen[triangle as usize], self.walk) != self.walk
    }

    /// The points of some triangles that a tessellation puts on the true surface: the ends of its creases. Other
    /// vertices may come from cutting or subdividing a facet.
    pub fn true_points(&self, triangles: impl Iterator<Item = u32>) -> Vec<Vec3> {
        let creases = triangles.flat_map(|triangle| self.creases(triangle));
        let mut vertices = Vec::from_iter(creases.flat_map(|edge| edge.vertices));
        vertices.sort_unstable();
        vertices.dedup();
        vertices = vertices.into_iter().flat_map(|vertex| self.chord_through(vertex)).collect();
        vertices.sort_unstable();
        vertices.dedup();
        vertices.into_iter().map(|vertex| self.mesh.place(vertex)).collect()
    }

    pub fn creases(&self, triangle: u32) -> impl Iterator<Item = Edge> {
        let edges = self.mesh.smooth_edges(triangle, LARGEST_DIAGONAL);
        edges.filter(move |edge| self.mesh.is_bent(triangle, edge, self.tolerance))
    }

    /// The ends of the straight run of edges through a vertex, or the vertex twice. Some exporters add vertices
    /// on chords, where two faces divide their common edge differently.
    fn chord_through(&self, vertex: u32) -> [u32; 2] {
        let known = &self.chords[vertex as usize];
        if known.get()[0] == NONE {
            known.set(self.mesh.straight_run(vertex, self.tolerance).unwrap_or([vertex; 2]));
        }
        known.get()
    }

    /// Spreads from a triangle over those that lie on the surface, up to about `limit`. Where it stops, it
    /// fits the surface to what it has and tries again.
    pub fn grow(&mut self, mut surface: Revolved, start: u32, limit: usize) -> Option<Patch> {
        let mesh = self.mesh;
        let middle = mesh.surface.triangle(start).iter().sum::<Vec3>() / 3.0;
        surface.sign *= surface.outward(&surface.meridian(middle)).dot(mesh.normal(start)).signum();
        let (mut members, mut border, mut done) = (vec![self.member(&surface, start)?], Vec::new(), 0);
        let is_doubly_curved = !surface.is_ruled();
        self.begin_walk(start);
        while done < members.len() {
            while done < members.len() && members.len() < limit {
                let own = members[done].triangle;
                for next in
                    mesh.neighbours[own as usize].into_iter().filter(|&it| it != NONE && !mesh.is_plane(it))
                {
                    let is_smooth = mesh.normal(own).dot(mesh.normal(next)) >= LARGEST_DIAGONAL;
                    // A sliver on a sphere or a torus can lean any way.
                    let goes_on = is_smooth || is_doubly_curved && (self.is_lone(own) || self.is_lone(next));
                    if goes_on && self.is_new(next) {
                        match self.any_member(&surface, next) {
                            Some(member) => members.push(member),
                            None => border.extend(is_smooth.then_some(next)),
                        }
                    }
                }
                done += 1;
            }
            if members.len() >= limit || members.iter().all(|it| it.residual < self.tolerance / 16.0) {
                break;
            }
            let some = members.iter().rev().step_by(members.len().div_ceil(FITTED_TRIANGLES) | 1);
            surface = surface.refined(&self.true_points(some.map(|it| it.triangle)), self.tolerance / 32.0).0;
            members = members.iter().filter_map(|it| self.any_member(&surface, it.triangle)).collect();
            done = members.len();
            border
                .retain(|&triangle| self.any_member(&surface, triangle).map(|it| members.push(it)).is_none());
        }
        Some(Patch { surface, members, border, flats: Vec::new() })
    }

    /// Whether a corner that is off the surface may yet be on one of its facets.
    fn is_on_facet(&self, surface: &Revolved, triangle: u32, vertex: u32, at: &Meridian) -> bool {
        let [from, to] = self.chord_through(vertex).map(|end| surface.meridian(self.mesh.place(end)));
        if max(from.distance.abs(), to.distance.abs()) <= self.tolerance {
            return surface.outward(&from).dot(surface.outward(&to)) >= LARGEST_DIAGONAL;
        }
        let tilt = (self.mesh.normal(triangle) - surface.outward(at)).dot(surface.axis);
        surface.is_ruled()
            && (-DEEPEST_CHORD * at.place.x..0.0).contains(&at.distance)
            && tilt.abs() <= DEEPEST_CHORD / 2.0
            && self.creases(triangle).all(|edge| !edge.vertices.contains(&vertex))
            && !self.goes_on_at(surface, triangle, vertex)
    }

    /// `None` unless the triangle is on a facet of the surface, and that is no coarser than exporters make them.
    pub fn member(&self, surface: &Revolved, triangle: u32) -> Option<Member> {
        self.displaced_member(surface, triangle, 0.0)
    }

    /// The same, where corners may be off the surface by up to `most`.
    pub fn displaced_member(&self, surface: &Revolved, triangle: u32, most: f64) -> Option<Member> {
        self.measured(surface, triangle, most, |vertex, at| self.is_on_facet(surface, triangle, vertex, at))
    }

    /// On a sphere or a torus, also a lone triangle that spans up to a right angle. Meshers leave fans of those where a
    /// fillet's rim is divided otherwise than its inside.
    pub fn any_member(&self, surface: &Revolved, triangle: u32) -> Option<Member> {
        self.member(surface, triangle).or_else(|| {
            (!surface.is_ruled() && self.is_lone(triangle)).then_some(())?;
            self.spanning(surface, triangle, 0.0, -LEAST_LEAN, |_, _| false)
        })
    }

    /// Whether no neighbour is in its plane, as one is in a flat.
    fn is_lone(&self, triangle: u32) -> bool {
        self.mesh.smooth_edges(triangle, COPLANAR).next().is_none()
    }

    /// As [`Self::displaced_member`], with the caller's test of the vertices that are farther off.
    pub fn measured(
        &self,
        surface: &Revolved,
        triangle: u32,
        most: f64,
        is_on_facet: impl Fn(u32, &Meridian) -> bool,
    ) -> Option<Member> {
        let least_cosine = if surface.is_ruled() { LARGEST_STEP } else { LARGEST_DIAGONAL };
        self.spanning(surface, triangle, most, least_cosine, is_on_facet)
    }

    /// The same, with the cosine of the largest angle that an edge may span.
    fn spanning(
        &self,
        surface: &Revolved,
        triangle: u32,
        most: f64,
        least_cosine: f64,
        is_on_facet: impl Fn(u32, &Meridian) -> bool,
    ) -> Option<Member> {
        let (corners, facet) = (self.mesh.surface.triangle(triangle), self.mesh.normal(triangle));
        let seen = corners.map(|corner| surface.meridian(corner));
        let (mut residual, mut offset, mut outside, mut displacement) = (0.0, 0.0, 0.0, 0.0);
        for (at, vertex) in seen.iter().zip(self.mesh.corners[triangle as usize]) {
            if at.distance.abs() <= self.tolerance {
                residual = max(residual, at.distance.abs());
            } else if at.distance.abs() <= most {
                displacement = max(displacement, at.distance.abs());
            } else if is_on_facet(vertex, at) {
                (offset, outside) =
                    (max(offset, at.distance.abs()), max(outside, at.distance * surface.sign));
            } else {
                return None;
            }
        }
        let (mut deviation, mut excess) = (0.0, 0.0);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            // A cone's apex has no normal, and a point on the axis no direction from it.
            let is_on_axis = seen[from].place.x.min(seen[to].place.x) <= 4.0 * self.tolerance;
            if is_on_axis && surface.is_ruled() {
                continue;
            }
            let (own, other) = (surface.outward(&seen[from]), surface.outward(&seen[to]));
            let turn =
                if is_on_axis || surface.is_sphere() { 1.0 } else { seen[from].radial.dot(seen[to].radial) };
            if turn.min(own.dot(other)) < least_cosine || own.dot(facet) <= least_cosine.min(0.0) {
                return None;
            }
            // The sagitta of an arc is its angle times its chord, over 8. The middle of a triangle on a sphere
            // is 4/3 of that away.
            let share = if surface.is_ruled() { 1.05 / 8.0 } else { 1.05 / 6.0 };
            let sagitta = share * (other - own).dot(corners[to] - corners[from]);
            (deviation, excess) = (max(deviation, sagitta.abs()), max(excess, -sagitta));
        }
        let (deviation, excess) = (deviation + offset, excess + outside);
        // The corners of a plane face can all lie on the circle where it touches a torus.
        let follows = surface.distance(corners.iter().sum::<Vec3>() / 3.0).abs()
            <= 1.5 * deviation + displacement + self.tolerance;
        follows.then_some(Member {
            triangle,
            residual,
            deviation,
            excess,
            divides_facet: offset > 0.0,
            is_displaced: displacement > 0.0,
        })
    }
}

impl Patch {
    /// Drops the flats: facets whose corners are on the surface, but which are far wider than most.
    pub fn drop_flats(&mut self, growth @ &Growth { mesh, .. }: &Growth) {
        let range = |(low, high): (f64, f64), it: &Member| (low.min(it.deviation), high.max(it.deviation));
        let (least, most) = self.members.iter().fold((f64::INFINITY, 0.0), range);
        let is_ruled = self.surface.is_ruled();
        if !is_ruled && !self.surface.is_sphere() {
            return self.drop_lands(growth);
        }
        if most <= FLAT_AMONG_EQUALS * least {
            return;
        }
        self.members.sort_by(|a, b| a.deviation.total_cmp(&b.deviation));
        let area = self.members.iter().map(|it| mesh.area(it.triangle)).sum::<f64>();
        let mut rest = 0.5 * area;
        let median = self.members.iter().find(|it| {
            rest -= mesh.area(it.triangle);
            rest <= 0.0
        });
        let usual = median.map_or(most, |it| it.deviation);
        let equals = self.members.iter().filter(|it| (it.deviation - usual).abs() <= 0.05 * usual);
        let is_even =
            self.surface.is_cylinder() && equals.map(|it| mesh.area(it.triangle)).sum::<f64>() >= 0.7 * area;
        // A wide triangle beside a cross hole is alone in its plane.
        let is_quad = |it: &Member| !growth.is_lone(it.triangle);
        let is_flat = |it: &Member| {
            it.deviation > FLAT * usual && (is_ruled || is_quad(it))
                || is_even && it.deviation > FLAT_AMONG_EQUALS * usual && !it.divides_facet && is_quad(it)
        };
        self.members.retain(|it| !is_flat(it));
    }

    /// The flats of a torus. Its chord error varies as widely as its curvature does, but its steps round the tube do not.
    fn drop_lands(&mut self, growth: &Growth) {
        let surface = self.surface;
        let step = |it: &Member| {
            let [a, b, c] = growth.mesh.surface.triangle(it.triangle).map(|it| surface.meridian(it).gradient);
            max(a.distance_squared(b), max(b.distance_squared(c), c.distance_squared(a)))
        };
        let mut steps = Vec::from_iter(self.members.iter().map(step));
        steps.sort_by(f64::total_cmp);
        let usual = steps[steps.len() / 2];
        let share = |most: f64| steps.partition_point(|&it| it <= most * usual) as f64 / steps.len() as f64;
        let is_even = share(1.05) - share(0.95) >= 0.7 && share(FLAT_AMONG_EQUALS) >= 0.85;
        let widest = usual * if is_even { FLAT_AMONG_EQUALS } else { FLAT };
        self.members.retain(|it| step(it) <= widest || growth.is_lone(it.triangle));
    }

    /// Drops the planes that cut a torus aslant. No facet has more than four corners on it.
    pub fn drop_cuts(&mut self, growth: &mut Growth) {
        let (mesh, surface, tolerance) = (growth.mesh, self.surface, growth.tolerance);
        if surface.is_ruled() || surface.is_sphere() {
            return;
        }
        growth.walk += 1;
        for start in self.members.iter().map(|it| it.triangle) {
            if mesh.normal(start).dot(surface.axis).abs() >= COPLANAR || !growth.is_new(start) {
                continue;
            }
            let (first, mut done) = (self.flats.len(), self.flats.len());
            self.flats.push(start);
            while let Some(&triangle) = self.flats.get(done) {
                let coplanar = mesh.smooth_edges(triangle, COPLANAR).map(|edge| edge.neighbour);
                let level = coplanar.filter(|&it| mesh.normal(it).dot(mesh.normal(start)) >= COPLANAR);
                self.flats.extend(level.filter(|&it| growth.is_new(it)));
                done += 1;
            }
            let corners = self.flats[first..].iter().flat_map(|&it| mesh.corners[it as usize]);
            let on_surface = corners.filter(|&it| surface.distance(mesh.place(it)).abs() <= tolerance);
            if done - first < 4 || BTreeSet::from_iter(on_surface).len() < 6 {
                self.flats.truncate(first);
            }
        }
        self.flats.sort_unstable();
        self.members.retain(|it| self.flats.binary_search(&it.triangle).is_err());
    }

    /// Whether it is only a band and the flat end beside it. Many spheres and tori hold those two rings of vertices.
    pub fn is_band_and_disc(&self, &Growth { mesh, tolerance, .. }: &Growth) -> bool {
        if self.surface.is_ruled() {
            return false;
        }
        let triangles = self.members.iter().map(|it| it.triangle);
        let corners = triangles.clone().flat_map(|triangle| mesh.surface.triangle(triangle));
        let points = Vec::from_iter(corners.filter(|&it| self.surface.distance(it).abs() <= tolerance));
        let mut flat = triangles.filter(|&it| mesh.smooth_edges(it, COPLANAR).next().is_some());
        flat.any(|it| are_in_two_planes(&points, mesh.normal(it), 4.0 * tolerance))
    }

    /// Drops the plane faces that a circle of the surface bounds, whose corners are all on it. Each has an ear, which
    /// leans further from the surface than that turns over it. The plane of an ear also lies far deeper in a sphere
    /// than that of a facet, unless the disc only closes a pole.
    pub fn drop_discs(&mut self, &Growth { mesh, tolerance, .. }: &Growth) {
        let surface = self.surface;
        if surface.is_cylinder() {
            return;
        }
        let coplanar = |triangle: u32| mesh.smooth_edges(triangle, COPLANAR).map(|edge| edge.neighbour);
        let mut deviations = Vec::from_iter(self.members.iter().map(|it| it.deviation));
        deviations.sort_by(f64::total_cmp);
        let usual = deviations.get(deviations.len() / 2).copied().unwrap_or(0.0);
        let is_ear = |it: &&Member| {
            if it.divides_facet || coplanar(it.triangle).next().is_none() {
                return false;
            }
            let (normal, corners) = (mesh.normal(it.triangle), mesh.surface.triangle(it.triangle));
            if surface.is_sphere() {
                let depth =
                    surface.distance(surface.origin).abs() - normal.dot(corners[0] - surface.origin).abs();
                return depth > max(4.0 * (it.deviation + tolerance), 2.0 * usual);
            }
            let [a, b, c] = corners.map(|corner| surface.outward(&surface.meridian(corner)));
            let turn = max(a.distance(b), max(b.distance(c), c.distance(a)));
            [a, b, c].iter().all(|it| it.distance(normal) > turn + LEAST_LEAN)
        };
        let mut pending = Vec::from_iter(self.members.iter().filter(is_ear).map(|it| it.triangle));
        let mut discs = BTreeSet::from_iter(pending.iter().copied());
        while let Some(triangle) = pending.pop() {
            pending.extend(coplanar(triangle).filter(|&it| discs.insert(it)));
        }
        self.members.retain(|it| !discs.contains(&it.triangle));
    }

    /// Whether the fit says more than chance would. Three symmetric facets lie on some cylinder, as a face
    /// between two chamfers does; two coaxial rings of vertices on a sphere; and four symmetric ones on a torus.
    pub fn is_overdetermined(&self, &Growth { mesh, tolerance, .. }: &Growth) -> bool {
        /// Normals within this of one plane are those of a single band.
        const ONE_BAND: f64 = 1e-3;
        let triangles = self.members.iter().map(|it| it.triangle);
        let corners = triangles.clone().flat_map(|triangle| mesh.surface.triangle(triangle));
        let on_surface =
            corners.map(|it| self.surface.meridian(it)).filter(|at| at.distance.abs() <= tolerance);
        if self.surface.is_ruled() {
            let rulings = on_surface.filter(|at| at.place.x > 4.0 * tolerance).map(|at| at.radial);
            let normals = triangles.map(|triangle| mesh.normal(triangle));
            let has = |creases, facets| {
                has_distinct(rulings.clone(), creases) && has_distinct(normals.clone(), facets)
            };
            return (has(5, 4) || has(4, 5) && self.is_regular(mesh))
                && !self.only_osculates(mesh, tolerance);
        }
        if self.surface.is_sphere() {
            let normals = Vec::from_iter(triangles.map(|triangle| mesh.normal(triangle)));
            let (middle, count) = (mean(&normals), normals.len() as f64);
            let offsets =
                |axis: Vec3| normals.iter().map(|&it| axis.dot(it - middle).abs()).sum::<f64>() / count;
            // The normals of a shallow cap are off their plane by about a sixth of this.
            let spread = normals.iter().map(|it| it.distance_squared(middle)).sum::<f64>() / count;
            let least = ONE_BAND.min(spread / 16.0);
            return normals.len() >= 12
                && plane_normal(&normals, middle).is_some_and(|axis| offsets(axis) > least);
        }
        has_distinct(on_surface.map(|at| at.place.extend(0.0)), 5)
    }

    /// Whether the facets' planes are all as far from the origin, as turned copies of one facet are.
    fn is_regular(&self, mesh: &Adjacency) -> bool {
        let offset = |&Member { triangle, .. }: &Member| {
            mesh.normal(triangle).dot(mesh.surface.triangle(triangle)[0] - self.surface.origin)
        };
        let deviation = self.members.iter().map(|it| it.deviation).fold(0.0, max);
        self.members.iter().all(|it| (offset(it) - offset(&self.members[0])).abs() <= deviation / 32.0)
    }

    /// Whether it is a short arc of a cone that the mesh leaves by degrees. Any narrow band, such as a thread's
    /// flank, follows some cone for a while. Past the end of a true one, vertices are off by about a chord error.
    ///
    /// A burr can be that low too. So a cylinder must be left at both ends of its arc, as it is on an ellipse.
    fn only_osculates(&self, mesh: &Adjacency, tolerance: f64) -> bool {
        let corners = |triangle: u32| mesh.surface.triangle(triangle).map(|it| self.surface.meridian(it));
        let radials = || self.members.iter().flat_map(|it| corners(it.triangle)).map(|at| at.radial);
        let first = radials().next().filter(|&first| radials().all(|radial| radial.dot(first) >= 0.0));
        let Some(first) = first else { return false };
        let close =
            tolerance..self.members.iter().map(|it| it.deviation).fold(0.0, max) / 2.0 + 4.0 * tolerance;
        let mut leaving = self.border.iter().filter_map(|&triangle| {
            let off =
                corners(triangle).into_iter().max_by(|a, b| a.distance.abs().total_cmp(&b.distance.abs()))?;
            (close.contains(&off.distance.abs()) && self.members.iter().all(|it| it.triangle != triangle))
                .then_some(off.radial)
        });
        if !self.surface.is_cylinder() {
            return leaving.next().is_some();
        }
        let sine = |radial: Vec3| first.cross(radial).dot(self.surface.axis);
        let ((start, end), (before, after)) = (min_max(radials().map(sine)), min_max(leaving.map(sine)));
        before < start && after > end
    }
}

/// Whether two planes across the axis hold all the points.
fn are_in_two_planes(points: &[Vec3], axis: Vec3, tolerance: f64) -> bool {
    let heights = points.iter().map(|&point| axis.dot(point - points[0]));
    let mut others = heights.filter(|height| height.abs() > tolerance);
    others.next().is_some_and(|second| others.all(|height| (height - second).abs() <= tolerance))
}

/// Whether so many of the points are apart by more than rounding could make them.
fn has_distinct(points: impl Iterator<Item = Vec3> + Clone, wanted: usize) -> bool {
    let Some(first) = points.clone().next() else { return false };
    let least = points.clone().map(|point| point.distance_squared(first)).fold(0.0, max) / 1024.0;
    let mut distinct = vec![first];
    points.into_iter().any(|point| {
        if distinct.iter().all(|known| known.distance_squared(point) > least) {
            distinct.push(point);
        }
        distinct.len() >= wanted
    })
}
