//! A piece of a true surface, taken back into its part, with a convex bound that tightens as it is split.

use std::rc::Rc;

use super::Motion;
use super::section::{Trim, Zone};
use crate::clash::surfaces::{Posed, Revolved};
use crate::math::{Aabb, Vec3, max, min, min_max};
use crate::primitive::ClosestPoint;

/// An arc of up to 45° lies in the triangle whose tip is this many sagittas from the middle of its chord.
const TIP: f64 = 2.1;

/// A plane face is taken back from a hollow neighbour by at most this many times the usual step.
const SHALLOWEST: f64 = 4.0;

#[derive(Clone)]
pub(super) struct Patch {
    /// Those of a convex polygon, all on the surface or equally far behind it.
    corners: Vec<Vec3>,
    pub surface: Option<Revolved>,
    pub trim: Trim,
    /// Patches of the surfaces that [cut its face off](super::rims).
    pub caps: Vec<Rc<Self>>,
    /// The patch is within this distance of the hull of [`Self::points`].
    pub margin: f64,
    /// The largest sagitta between two corners, and their numbers.
    pub sagitta: f64,
    widest: [usize; 2],
}

/// A surface, and a height over it that some patches on it do not exceed.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub surface: Revolved,
    pub level: f64,
}

impl Patch {
    /// A triangle's share of the surface that is behind the true one by a depth for each vertex.
    pub fn of(mesh: &Posed, triangle: u32, depths: &[f64]) -> Self {
        // The facets of a free-form surface are all that is known of it, and a sheet has no side to go back to.
        let Some(face) = mesh.face(triangle).filter(|face| face.curved.is_some() || face.doubt == 0.0) else {
            return Self::plane(mesh.eroded_by(triangle, |at| depths[at]).to_vec());
        };
        let (on_surface, behind) =
            (mesh.eroded(triangle, 0.0), mesh.eroded_by(triangle, |at| depths[at] + face.doubt));
        let corner = |at: usize| {
            let (corner, excess) = (face.corners[at], on_surface[at] - face.corners[at]);
            let back =
                if face.curved.is_some() { Vec3::ZERO } else { within_plane(excess, face.plane.normal) };
            face.lift(corner) + (behind[at] - on_surface[at]) + back
        };
        Self::new((0..3).map(corner).collect(), face.curved)
    }

    pub fn plane(corners: Vec<Vec3>) -> Self {
        Self::new(corners, None)
    }

    fn new(corners: Vec<Vec3>, surface: Option<Revolved>) -> Self {
        let mut patch = Self {
            corners,
            surface,
            trim: Trim::Unknown,
            caps: Vec::new(),
            margin: 0.0,
            sagitta: 0.0,
            widest: [0; 2],
        };
        let widest =
            patch.chords().map(|(ends, _, bulge)| (bulge.length(), ends)).max_by(|a, b| a.0.total_cmp(&b.0));
        (patch.sagitta, patch.widest) = widest.unwrap_or_default();
        patch
    }

    pub fn is_curved(&self) -> bool {
        self.surface.is_some()
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    pub fn zone(&self) -> Option<&Zone> {
        if let Trim::Zone(zone) = &self.trim { Some(zone) } else { None }
    }

    /// The numbers of each two corners of a curved patch.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = if self.is_curved() { self.corners.len() } else { 0 };
        (0..count).flat_map(|to| (0..to).map(move |from| [from, to]))
    }

    /// For each of those: their numbers, their middle, and the step from there to the patch.
    fn chords(&self) -> impl Iterator<Item = ([usize; 2], Vec3, Vec3)> {
        self.pairs().map(|ends| {
            let middle = self.corners[ends[0]].midpoint(self.corners[ends[1]]);
            (ends, middle, self.between(ends, 0.5) - middle)
        })
    }

    /// The point of the patch over a point of a chord.
    fn between(&self, ends: [usize; 2], share: f64) -> Vec3 {
        let [from, to] = ends.map(|at| self.corners[at]);
        let point = from.lerp(to, share);
        let Some(surface) = &self.surface else { return point };
        let level = surface.distance(from) * (1.0 - share) + surface.distance(to) * share;
        point + surface.normal(point) * (level - surface.distance(point))
    }

    /// The corners, and the control points of the arcs between them.
    pub fn points(&self) -> Vec<Vec3> {
        self.corners
            .iter()
            .copied()
            .chain(self.chords().map(|(_, middle, bulge)| middle + bulge * TIP))
            .collect()
    }

    pub fn bounds(&self, motion: &Motion) -> Aabb {
        let bounds = motion.bounds(&self.points(), self.margin);
        let Some(surface) = self.surface.filter(|it| motion.is_turn() && it.is_ruled()) else {
            return bounds;
        };
        // About its own axis, a cylinder or a cone has no other radii than those of its corners.
        let drift = 2.0 * motion.drift(&surface, &self.corners);
        let (least, most) = min_max(self.corners.iter().map(|corner| corner.truncate().length()));
        let (low, high) = (max(bounds.low.x, least - drift), min(bounds.high.x, most + drift));
        Aabb { low: bounds.low.with_x(low), high: bounds.high.with_x(high) }
    }

    /// The halves on either side of its widest arc's middle. On a cylinder or a cone the cut is straight.
    pub fn halves(&self) -> Vec<Self> {
        let Some(surface) = &self.surface else { return Vec::new() };
        let [from, to] = self.widest.map(|at| self.corners[at]);
        let (middle, across) = (self.between(self.widest, 0.5), surface.normal(to) - surface.normal(from));
        let height = |point: Vec3| (point - middle).dot(across);
        // At the apex of a cone, or on a saddle, the normals may not tell the ends apart.
        let across = if height(from) * height(to) < 0.0 { across } else { to - from };
        let mut halves = [Vec::new(), Vec::new()];
        for (at, &corner) in self.corners.iter().enumerate() {
            let ends = [at, (at + 1) % self.corners.len()];
            let [own, next] = ends.map(|at| (self.corners[at] - middle).dot(across));
            halves[usize::from(own > 0.0)].push(corner);
            if (own > 0.0) != (next > 0.0) {
                let cut = self.between(ends, own / (own - next));
                halves.iter_mut().for_each(|half| half.push(cut));
            }
        }
        let patch =
            |half| Self { trim: self.trim.clone(), caps: self.caps.clone(), ..Self::new(half, self.surface) };
        halves.into_iter().filter(|half| half.len() >= 3).map(patch).collect()
    }

    /// `None` unless it is curved.
    pub fn offset(&self) -> Option<Offset> {
        let surface = self.surface?;
        Some(Offset {
            surface,
            level: min_max(self.corners.iter().map(|&corner| surface.distance(corner))).1,
        })
    }

    /// Whether it stays in front of a whole surface, as a pin does in its bore.
    pub fn stays_before(&self, Offset { surface, level }: &Offset, motion: &Motion) -> bool {
        // A ball in its raceway is clear as a whole, where its patches would have to be tiny.
        if let Some(Revolved { origin, .. }) = self.surface.filter(Revolved::is_sphere) {
            let radius = min_max(self.corners.iter().map(|corner| corner.distance(origin))).1 + self.margin;
            if surface.distance(origin) - radius > level + motion.drift(surface, &[origin]) {
                return true;
            }
        }
        let level = level + self.margin + motion.drift(surface, &self.corners);
        self.corners.iter().all(|&corner| surface.distance(corner) > level)
            && if self.is_curved() { self.least_over_arcs(surface) } else { self.least_over_plane(surface) }
                > level
    }

    /// The height over a surface is about quadratic, and so within its Bézier coefficients. Half their spread covers
    /// the rest.
    fn least_over_arcs(&self, surface: &Revolved) -> f64 {
        let heights = Vec::from_iter(self.corners.iter().map(|&corner| surface.distance(corner)));
        let coefficient = |([from, to], middle, bulge): ([usize; 2], Vec3, Vec3)| {
            2.0 * surface.distance(middle + bulge) - heights[from].midpoint(heights[to])
        };
        let (least, most) = min_max(heights.iter().copied().chain(self.chords().map(coefficient)));
        least - (most - least) / 2.0
    }

    /// The height over a cylinder, a cone or a sphere is concave, and then least at a corner, or else it is convex,
    /// and at least that over any tangent plane. This is for the second case.
    fn least_over_plane(&self, surface: &Revolved) -> f64 {
        let axis = if surface.is_sphere() { Vec3::ZERO } else { surface.axis };
        let seen = [0, 1, 2].map(|at| self.corners[at] - surface.origin).map(|it| it - axis * it.dot(axis));
        let nearest = surface.origin + ClosestPoint::on_triangle(Vec3::ZERO, seen).point;
        let (height, normal) = (surface.distance(nearest), surface.normal(nearest));
        let over_tangent = self.corners.iter().map(|&corner| height + normal.dot(corner - nearest));
        if surface.is_ruled() || surface.is_sphere() { min_max(over_tangent).0 } else { f64::NEG_INFINITY }
    }
}

/// A face's chords reach into a bore. `excess` takes a corner back from both; this does so within the face.
fn within_plane(excess: Vec3, normal: Vec3) -> Vec3 {
    let along = excess.reject_from_normalized(normal);
    // If the faces' normals are φ apart, `along` is tan(φ/2) times the chord error, and 1/sin φ of it is needed.
    along * min(max(excess.length_squared() / (2.0 * along.length_squared()), 1.0), SHALLOWEST)
}

/// The same for equal points.
pub(super) fn vertex_key(point: Vec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}
