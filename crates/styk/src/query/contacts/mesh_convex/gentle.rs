//! One manifold for a convex shape on gentle ground, where the accuracy cannot tell the triangles' normals apart.
//!
//! If all near normals are within θ of a direction, and the surface has no rim there, it is a graph over the plane
//! across that direction. The gap g along the direction is then least at a corner of the overlay of the triangles
//! and the shape's [underside](super::underside), and the signed distance is between g and g cos θ.

use super::MeshConvex;
use super::overlay::{Crossing, Seen};
use super::underside::{GENTLE, Underside};
use crate::convex::{ContactPoint, Grown, Tolerance};
use crate::math::{Isometry, Vec3, max, min, unit};
use crate::query::contacts::boundary::Piece;

/// A shape that is deeper than this share of its thickness may have a shorter way out.
const SHALLOW: f64 = 0.25;

impl MeshConvex<'_> {
    /// Leaves the reduced points, if any, in the builder. Gives their frame, and their normal in that.
    pub(super) fn on_gentle(&mut self, tolerance: Tolerance) -> Option<(Isometry, Vec3)> {
        let (pieces, limit, seam) = (&self.lists.pieces, self.params.limit, self.boundary.seam);
        let sum = pieces.iter().try_fold(Vec3::ZERO, |sum, piece| Some(sum + piece.normal?))?;
        if self.boundary.planar || sum.length() < GENTLE * pieces.len() as f64 {
            return None;
        }
        let mean = unit(sum)?;
        let [low, high] = [-mean, mean].map(|direction| self.farthest(direction));
        let is_above = (low.midpoint(high) - pieces[0].corners[0]).dot(mean) > 0.0;
        let (side, lowest) = if is_above { (1.0, low) } else { (-1.0, high) };
        let underside = &mut self.lists.underside;
        let frame = underside.place(self.convex, &self.pose, mean * side, lowest)?;
        let up = frame.rotation.z_axis * side;
        let cosine = pieces.iter().map(|piece| piece.normal.map_or(0.0, |it| it.dot(up))).fold(1.0, min);
        let deepest = SHALLOW * ((high - low).dot(mean) + 2.0 * self.convex.radius);
        let error = |gap: f64| (1.0 - cosine) * gap + underside.error(cosine);
        let is_joined =
            |piece: &Piece| (is_above || !piece.one_sided) && self.boundary.triangles.is_inner(piece);
        if cosine < GENTLE
            || !(error(underside.radius + limit) <= tolerance.depths && pieces.iter().all(is_joined))
        {
            return None;
        }
        let slope = (1.0 - cosine * cosine).sqrt() / cosine + f64::EPSILON.sqrt();
        // The plane of a triangle that overhangs the shape passes high above the ground under it.
        let (mut ground, mut highest) = (None, f64::NEG_INFINITY);
        let triangles = &mut self.lists.seen;
        triangles.clear();
        for piece in pieces {
            let seen = Seen::new(piece, &frame, side);
            let height = seen.normal.dot(seen.corners[0]);
            if seen.holds(Vec3::ZERO, seam) {
                ground = Some(max(height / seen.normal.z, ground.unwrap_or(f64::NEG_INFINITY)));
            }
            highest = max(highest, height);
            triangles.push(seen);
        }
        let (ground, span) = (ground?, 2.0 * self.convex.size() + limit);
        if highest > ground + 2.0 * slope * span + seam || ground + underside.radius > deepest {
            return None;
        }
        let reach = (underside.radius + limit + self.rounding) / cosine;
        let pose = frame.relative(&self.pose);
        underside.spread(self.convex, &pose, slope, ground + reach)?;
        let points = &mut self.builder.points;
        points.clear();
        let (mut least, mut normal) = (f64::INFINITY, Vec3::Z);
        let mut of_corner = [usize::MAX; Underside::MOST_CORNERS + 1];
        for (piece, seen) in pieces.iter().zip(triangles.iter()) {
            underside.overlay(seen, seam, |Crossing { point, gap, features, corner, across }| {
                if gap > reach {
                    return;
                }
                if gap < least {
                    let is_sound = across.z * across.z > cosine * cosine * across.length_squared();
                    (least, normal) = (gap, if is_sound { across } else { seen.normal });
                }
                let features = [piece.name(seen.feature(features[0])), features[1]];
                let found = ContactPoint { point, distance: gap, features, triangle: Some(piece.triangle) };
                match corner.map(|corner| &mut of_corner[corner]) {
                    Some(&mut at) if at < points.len() => {
                        if gap < points[at].distance {
                            points[at] = found;
                        }
                    }
                    slot => {
                        slot.into_iter().for_each(|at| *at = points.len());
                        points.push(found);
                    }
                }
            });
        }
        if underside.radius - least > deepest
            || (1.0 - cosine) * -least + underside.error(cosine) > tolerance.depths
        {
            return None;
        }
        let normal = unit(normal * 1f64.copysign(normal.z))?;
        let to_surface = underside.to_surface(normal, self.convex.radius);
        for it in points.iter_mut() {
            it.distance = it.distance * normal.z + to_surface.dot(normal);
            it.point += to_surface - normal * it.distance;
        }
        self.builder.reduce(normal, false, tolerance);
        self.builder.move_to_surfaces(Grown::over_flat(self.convex, &pose, false), normal, tolerance.depths);
        Some((frame, normal))
    }
}
