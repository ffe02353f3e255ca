//! Whether the chord error of a facet excuses an overlap with another. A mesh alone cannot tell a coarse curve from
//! planes of the design, but the face that meets it often can. Where that says nothing, a few faces are planes.

use super::polygon::Polygon;
use crate::clash::surfaces::{Face, PARALLEL};
use crate::math::{Vec3, max, min};

/// Two curves that fit differ in curvature, as their facets show it, by at most this factor.
const LIKE_CURVATURE: f64 = 1.6;

/// Corners are equally far from a surface to within this share of their facet's chord error.
const CONCENTRIC: f64 = 0.1;

/// A crease is inside a part if it is by this share of its chord error.
const STRAIGHT: f64 = 0.002;

impl Face {
    /// How far the true surface may be behind this face, where it meets `other`.
    #[inline]
    pub(super) fn doubt_against(&self, other: &Self, touch: f64) -> f64 {
        if self.is_flank && !(other.is_flank && self.doubt == self.residual) {
            return max(self.doubt, self.deviation);
        }
        let error = self.chord_error(other, touch);
        if error > 0.0 && self.entry(other, touch).is_none() { self.residual + error } else { self.residual }
    }

    /// As much of a `depth` of the facets as is the design's, where the true surface is known to enter `other`.
    pub(super) fn depth_against(&self, other: &Self, depth: f64, touch: f64) -> f64 {
        let error = self.chord_error(other, touch);
        let entry = (error > 0.0).then(|| self.entry(other, touch)).flatten();
        entry.map_or(depth, |entry| min(depth, max(entry, depth - error)))
    }

    /// What no other face needs to confirm.
    pub(super) fn own_doubt(&self) -> f64 {
        if self.is_flank {
            max(self.doubt, self.deviation)
        } else {
            self.residual + f64::from(self.bending.error)
        }
    }

    pub(super) fn is_parallel(&self, other: &Self) -> bool {
        (self.plane.normal + other.plane.normal).length_squared() <= PARALLEL * PARALLEL
    }

    /// It is 0 if this face is a plane of the design.
    #[inline]
    fn chord_error(&self, other: &Self, touch: f64) -> f64 {
        // What is laid flat on a face was placed by it.
        let is_flush = || {
            self.bending.is_strip
                && other.curved.is_none()
                && !other.bending.is_bent
                && self.is_parallel(other)
        };
        if self.doubt == self.residual || is_flush() {
            return 0.0;
        }
        if self.is_short() && self.follows(other, touch) {
            self.bending.short_error
        } else {
            self.bending.error
        }
        .into()
    }

    /// Whether it is read as a facet of a short hollow.
    fn is_short(&self) -> bool {
        self.doubt > (self.residual as f32 + self.bending.error).into()
    }

    /// How far its creases, which are on its true surface, pass behind the other face. So are the corners of a short
    /// hollow.
    fn entry(&self, other: &Self, touch: f64) -> Option<f64> {
        let least = touch + STRAIGHT * self.doubt + self.residual + other.doubt;
        let behind =
            |point: Vec3| -if other.is_whole() { other.distance(point) } else { other.plane.height(point) };
        let depth = |at: usize| {
            let from = self.corners[at];
            let to = if self.bending.creases[at] {
                self.corners[(at + 1) % 3]
            } else {
                self.is_short().then_some(from)?
            };
            let heights = [-self.doubt - least, other.deviation];
            let inside =
                Polygon::triangle([from, to, to]).in_prism(&other.corners, other.plane, -touch, heights)?;
            Some(inside.highest_corner(behind).1)
        };
        (0..3).filter_map(depth).filter(|&depth| depth > least).reduce(max)
    }

    /// Whether the other face is curved as the hollow that this one is in.
    fn follows(&self, other: &Self, touch: f64) -> bool {
        let are_alike = |a: f64, b: f64| a > 0.0 && max(a, b) <= LIKE_CURVATURE * min(a, b);
        // Where both waves change their sense, the curvatures of facets say little.
        let is_inflection = |face: &Self| face.bending.hollow > 0.0 && face.bending.ridge > 0.0;
        are_alike(self.bending.hollow.into(), other.bending.ridge.into())
            || is_inflection(self) && is_inflection(other)
            || other.curved.is_some_and(|surface| {
                let [a, b, c] = self.corners.map(|corner| surface.distance(corner));
                let [u, v, w] = self.corners.map(|corner| surface.normal(corner));
                let turn = max(u.distance(v), max(v.distance(w), w.distance(u)));
                max(a, max(b, c)) - min(a, min(b, c)) <= CONCENTRIC * self.doubt + touch
                    && are_alike(self.bending.turn.into(), turn)
            })
    }
}
