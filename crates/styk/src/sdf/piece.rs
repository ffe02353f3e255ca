//! A linear function with a proven bound on its difference from the signed distance D in a cell.
//!
//! There are two proofs. In a cell that holds no triangle, |D| is the least of the triangles'
//! distances: at least the least of their tangents, and at most any weighted mean of two of them,
//! which is convex. Near the surface D(a) − |x − a| ≤ D(x) ≤ D(a) + |x − a| for any anchor a, and an
//! anchor at s along or against the gradient makes one side tight to r²/2s in a cell of radius r.

use super::cell::Cell;
use super::domain::Domain;
use super::tangent::{Tangent, Wanted, floor};
use crate::math::simd::{narrow, widen};
use crate::math::{Plane, Vec3, max};
use crate::solid::Solid;

/// Tilting a piece across a crease at best halves its error, and a floor can be a quarter too low.
const TILTABLE: f64 = 2.5;

/// D − `slope`·(offset from the centre) is between `low` and `high` throughout a cell.
#[derive(Clone, Copy)]
pub(super) struct Band {
    slope: Vec3,
    low: f64,
    high: f64,
}

impl Band {
    fn error(&self) -> f64 {
        0.5 * (self.high - self.low)
    }

    fn times(self, sign: f64) -> Self {
        if sign > 0.0 { self } else { Self { slope: -self.slope, low: -self.high, high: -self.low } }
    }
}

/// The middle of a band, as it is stored.
pub(super) struct Piece {
    pub plane: Plane,
    pub error: f32,
}

/// The proofs for one cell, in unit coordinates.
pub(super) struct Fit<'a> {
    pub solid: Solid<'a>,
    pub domain: &'a Domain,
    pub cell: &'a Cell,
    /// That of the triangle nearest to the centre.
    pub nearest: Tangent,
    /// D at the centre, and its gradient.
    pub central: (f64, Vec3),
    /// Whether a cell that fails is cut along its crease.
    pub wants_crease: bool,
    pub allowance: f64,
}

impl Fit<'_> {
    /// A piece within the allowance, or else perhaps the plane on which the nearest triangle changes.
    /// D must be continuous in the cell's ball. A free cell holds no triangle.
    pub fn piece(&self, is_free: bool) -> Result<Piece, Option<Plane>> {
        if !is_free {
            return self.anchored(None).ok_or(None);
        }
        let (sign, (band, rival)) = (self.central.0.signum(), self.band(self.nearest, 0.0));
        let Some((weight, crease)) = self.crease(rival).filter(|_| band.error() > self.allowance) else {
            return self
                .stored(band.times(sign))
                .or_else(|| self.anchored(Some(band.times(sign))))
                .ok_or(None);
        };
        let tilted = (band.error() <= TILTABLE * self.allowance).then(|| self.band(rival, weight).0);
        let piece = tilted.and_then(|band| self.stored(band.times(sign)));
        piece.or_else(|| self.anchored(Some(band.times(sign)))).ok_or(crease)
    }

    fn stored(&self, band: Band) -> Option<Piece> {
        debug_assert!(band.slope == widen(narrow(band.slope)), "the file holds the slope exactly");
        let offset = band.slope.dot(self.cell.center) - 0.5 * (band.low + band.high);
        let error = band.error() + (f64::from(offset as f32) - offset).abs();
        let piece =
            Piece { plane: Plane { normal: band.slope, offset }, error: (error.max(0.0) as f32).next_up() };
        (error <= self.allowance).then_some(piece)
    }

    /// The band of |D| whose slope is that of the nearest triangle, mixed with a `weight` of another's,
    /// and the tangent that sets its lower side.
    fn band(&self, other: Tangent, weight: f64) -> (Band, Tangent) {
        let (cell, nearest) = (self.cell, self.nearest);
        let slope = widen(narrow(nearest.slope.lerp(other.slope, weight)));
        let distance = |to: Tangent, corner| to.triangle.distance(cell.center + corner);
        let high = cell.greatest(|corner| {
            let own = distance(nearest, corner);
            let mean = if weight > 0.0 { own + weight * (distance(other, corner) - own) } else { own };
            mean - slope.dot(corner)
        });
        // A little of the allowance is left for storing the piece.
        let enough = high - 1.98 * self.allowance;
        let hopeless = match (weight > 0.0, self.wants_crease) {
            (true, _) => enough,
            (_, true) => f64::NEG_INFINITY,
            _ => high - 4.0 * self.allowance,
        };
        let (low, rival) =
            floor(self.solid.surface, self.domain, cell, nearest, Wanted { slope, high, enough, hopeless });
        (Band { slope, low, high }, rival)
    }

    /// If the rival's tangent crosses the nearest one in the cell: the share of the cell's width in
    /// which it is lower, and the plane where they cross if that is worth a cut.
    fn crease(&self, rival: Tangent) -> Option<(f64, Option<Plane>)> {
        /// Slopes that differ by less belong to one smooth sheet of the surface.
        const LEAST_KINK: f64 = 0.4;
        const THINNEST_CUT: f64 = 0.05;
        let nearest = self.nearest;
        let (kink, rise) = (rival.slope - nearest.slope, rival.height - nearest.height);
        let (low, high) = self.cell.span(kink);
        let share = -(low + rise) / (high - low);
        let length = kink.length();
        let plane = (length >= LEAST_KINK && share >= THINNEST_CUT)
            .then(|| Plane::through(self.cell.center - kink * (rise / (length * length)), kink / length));
        (0.0 < share && share < 1.0).then_some((share, plane))
    }

    /// Proves a band, or narrows a `known` one, by anchors. The centre as an anchor gives an error
    /// of at most twice the radius, so splitting always ends.
    fn anchored(&self, known: Option<Band>) -> Option<Piece> {
        /// An anchor farther away than this has all but surely passed the medial axis.
        const FARTHEST_ANCHOR: f64 = 0.5;
        let radius = self.cell.radius;
        let reach = radius * max(radius / self.allowance, 1.0);
        let hopeless = reach > FARTHEST_ANCHOR || reach < self.central.0.abs();
        if hopeless && 2.0 * radius > self.allowance {
            return None;
        }
        let mut band = known.unwrap_or_else(|| self.central_band());
        let in_mesh = self.domain.in_mesh(self.cell.center);
        if band.error() > self.allowance
            && self.solid.is_continuous(in_mesh, (reach + radius) * self.domain.scale)
        {
            // The anchor across the surface comes first, as it is the one that mostly fails.
            let middle = self.central.0;
            let first = if middle > 0.0 { -1.0 } else { 1.0 };
            for side in [first, -first] {
                let anchor = band.slope * (side * reach);
                band = self.narrowed(band, anchor, self.exact(anchor));
                let excess = if side < 0.0 { band.high - middle } else { middle - band.low };
                if band.error() <= self.allowance || excess > 2.0 * self.allowance {
                    break;
                }
            }
        }
        let last_resort = || (2.0 * radius <= self.allowance).then(|| self.stored(self.central_band()))?;
        self.stored(band).or_else(last_resort)
    }

    fn central_band(&self) -> Band {
        let (value, gradient) = self.central;
        let unbounded = Band { slope: widen(narrow(gradient)), low: f64::NEG_INFINITY, high: f64::INFINITY };
        self.narrowed(unbounded, Vec3::ZERO, value)
    }

    /// The band, given that D is `value` at the offset `anchor`.
    fn narrowed(&self, band: Band, anchor: Vec3, value: f64) -> Band {
        let reach =
            |sign: f64| self.cell.greatest(|corner| corner.distance(anchor) + sign * band.slope.dot(corner));
        Band { low: band.low.max(value - reach(1.0)), high: band.high.min(value + reach(-1.0)), ..band }
    }

    fn exact(&self, offset: Vec3) -> f64 {
        self.solid.signed_distance(self.domain.in_mesh(self.cell.center + offset)).distance
            / self.domain.scale
    }
}
