//! The contact of two faces that lay on each other last time. It needs no search, only a proof.
//!
//! The deepest corner of their overlap is on a face or on two edges, which give an axis. The separation along that
//! bounds the signed distance from below. The corner bounds it from above, unless a shorter way leads out sideways.

use super::overlap::{Corners, Overlap};
use super::patch::Patch;
use super::{ManifoldBuilder, NEARLY_PARALLEL, Tolerance};
use crate::convex::difference::Difference;
use crate::convex::{Convex, Core, Pair, WarmStart};
use crate::math::simd::*;
use crate::math::{Isometry, Vec2, Vec3, max, min};

/// The sine and the cosine of the widest angle within which a direction counts as along the normal.
const SINE: f64 = 0.3;
const COSINE: f64 = 0.95;

/// Merged faces at a smaller angle than this are parts of one.
const LEVEL: f64 = 1e-5;

impl ManifoldBuilder {
    /// The selected faces, if they are nearly parallel and belong to polytopes.
    #[inline]
    pub(super) fn parallel_faces(&self, pair: &Pair) -> Option<[u32; 2]> {
        let ((own, up), (other, down)) = (self.patches[0].face?, self.patches[1].face?);
        let is_parallel = (up + pair.pose.rotate(down)).length_squared() < NEARLY_PARALLEL * NEARLY_PARALLEL;
        (is_parallel & !pair.a.is_curved() & !pair.b.is_curved()).then_some([own, other])
    }

    /// The same, unless a hull could rock onto another face while these are still nearly parallel. The edge between
    /// the two would stay the deepest, so the proof would not notice.
    #[inline]
    pub(super) fn lasting_faces(&self, pair: &Pair) -> Option<[u32; 2]> {
        let has_rival = |convex: &Convex, patch: &Patch| {
            let (Core::Hull(hull), Some((own, normal))) = (&convex.core, patch.face) else { return false };
            let is_rival = |&face: &u32| {
                let squared = hull.polytope.face_normal(face).distance_squared(normal);
                let is_merged =
                    || squared < LEVEL * LEVEL && hull.merged_faces().is_some_and(|it| it.has(face));
                face != own && squared < 4.0 * NEARLY_PARALLEL * NEARLY_PARALLEL && !is_merged()
            };
            patch.numbers.iter().any(|&vertex| hull.polytope.faces_at(vertex).iter().any(is_rival))
        };
        let [own, other] = &self.patches;
        self.parallel_faces(pair).filter(|_| !has_rival(pair.a, own) && !has_rival(pair.b, other))
    }

    /// A warm start from the pair's last normal, and the number of points that it had.
    pub fn warm_start_from(&mut self, pair: &Pair, normal: Vec3, points: usize) -> WarmStart {
        let is_hull = |convex: &Convex| matches!(convex.core, Core::Hull(_));
        let mut faces = None;
        // Cuboids find their faces as soon without.
        if points > 2 && is_hull(pair.a) | is_hull(pair.b) {
            self.select(pair, normal);
            faces = self.lasting_faces(pair);
        }
        let has_footprint = faces.is_some() && self.has_few_corners();
        WarmStart { direction: normal, faces, has_footprint, ..WarmStart::default() }
    }

    #[inline]
    fn has_few_corners(&self) -> bool {
        self.patches.iter().all(|patch| patch.corners.len() <= 4)
    }

    /// Whether the selected faces are simple enough.
    #[inline]
    pub(super) fn may_have_footprint(&self, pair: &Pair, tolerance: Tolerance) -> bool {
        self.has_few_corners() && pair.allows_footprint(tolerance)
    }

    /// Lists the points of two faces and gives their normal, if they have a footprint.
    #[inline]
    pub(super) fn take_footprint(
        &mut self,
        pair: &Pair,
        faces: Option<[u32; 2]>,
        limit: f64,
        tolerance: Tolerance,
        warm: Option<&mut WarmStart>,
    ) -> Option<Vec3> {
        let found = &mut self.footprint;
        pair.footprint(faces?, limit, tolerance, found).then_some(())?;
        self.points.extend([found.point(0), found.point(1), found.point(2), found.point(3)]);
        self.points.truncate(found.len);
        if let Some(warm) = warm {
            (warm.direction, warm.faces, warm.has_footprint) = (found.normal, faces, true);
        }
        Some(found.normal)
    }

    /// Finds the overlap of two faces, and gives its normal if that is the pair's contact to within `tolerance`.
    #[inline]
    pub(super) fn between_faces(
        &mut self,
        pair: &Pair,
        faces: [u32; 2],
        limit: f64,
        tolerance: f64,
    ) -> Option<Vec3> {
        let normal = self.patches[0].select_numbered(&pair.a.core, faces[0])?;
        self.patches[1].select_numbered(&pair.b.core, faces[1])?;
        self.parallel_faces(pair)?;
        self.overlap.find(pair, &self.patches, normal, Some(limit));
        vectorized!(simd => self.overlap.proven_normal(simd, pair, tolerance))
    }
}

impl Overlap {
    #[inline(always)]
    fn proven_normal<S: Simd>(&self, simd: S, pair: &Pair, tolerance: f64) -> Option<Vec3> {
        let ([a, b], least) = (&self.outlines, self.least + pair.radii());
        let (mut axis, enough) = (Vec3::Z, least - tolerance);
        if self.count == 0 {
            return None;
        }
        if a.lowest(simd, -axis) + b.lowest(simd, axis) < enough {
            axis = -b.normal?;
            if a.lowest(simd, -axis) + b.lowest(simd, axis) < enough {
                let deepest = self.first_within(simd, self.least).truncate();
                let across =
                    a.side(a.nearest_side(simd, deepest).0).cross(b.side(b.nearest_side(simd, deepest).0));
                axis = (across * 1f64.copysign(across.z)).try_normalize()?;
            }
        }
        let (middle, greatest) = self.middle_and_greatest(simd);
        let widest = max(least.abs(), (greatest + pair.radii()).abs());
        let normal = self.frame.rotate(axis);
        // The points were found along z, and must hold along the axis too.
        let is_proven = ((axis - Vec3::Z).length_squared() * widest * widest <= tolerance * tolerance)
            & (Difference::new(simd, pair).least_height(normal) >= enough)
            && (least >= -tolerance || {
                let room = (a.nearest_side(simd, middle).1 + b.nearest_side(simd, middle).1).sqrt();
                let (middle, tilt) = (middle.extend(a.corner(0).z), 2.0 * NEARLY_PARALLEL);
                pair.has_no_shorter_way(
                    &self.frame,
                    Overlay { middle, room, tilt, gap: widest },
                    -least,
                    tolerance,
                )
            });
        is_proven.then_some(normal)
    }

    /// The mean of the corners, and the greatest of their distances.
    #[inline(always)]
    fn middle_and_greatest<S: Simd>(&self, simd: S) -> (Vec2, f64) {
        let zero = f64x4::splat(simd, 0.0);
        let (mut x, mut y, mut greatest) = (zero, zero, f64x4::splat(simd, self.least));
        for Corners { points, distances } in &self.corners {
            let (points, distances) = (points.load(simd), f64x4::simd_from(simd, *distances));
            let is_used = distances.simd_le(f64::MAX);
            (x, y) = (x + is_used.select(points.x, zero), y + is_used.select(points.y, zero));
            greatest = is_used.select(greatest.max(distances), greatest);
        }
        (Vec2::new(sum(x), sum(y)) / self.count as f64, greatest.reduce_max())
    }
}

/// A place where two faces lie over each other, in the frame of their contact.
pub(super) struct Overlay {
    /// On a's face.
    pub middle: Vec3,
    /// The radii of a disc about it in each face add up to at least this.
    pub room: f64,
    /// Bounds on the slope of b's face, and on the size of the gap there.
    pub tilt: f64,
    pub gap: f64,
}

impl Pair<'_> {
    /// Whether the cores overlap by `depth`, less the tolerance, along every direction.
    ///
    /// Near the normal the deepest corner shows it. Sideways the two discs do, and near the opposite direction a core's centre.
    #[inline(always)]
    pub(super) fn has_no_shorter_way(
        &self,
        frame: &Isometry,
        overlay: Overlay,
        depth: f64,
        tolerance: f64,
    ) -> bool {
        let Overlay { middle, room, tilt, gap } = overlay;
        let (sine, need) = (min(SINE, (tolerance / depth).sqrt()), depth + gap);
        let is_behind =
            |offset: Vec3| COSINE * offset.z - SINE * (offset.x.abs() + offset.y.abs()) >= 2.0 * need;
        // An inner radius says that the centre of the box is in the core.
        (room > 0.0) & (room * (sine - tilt) >= need)
            && ((self.a.inner_radius > 0.0) & is_behind(middle - frame.unrotate(self.a.center))
                || (self.b.inner_radius > 0.0)
                    & is_behind(frame.unrotate(self.pose.apply(self.b.center)) - middle))
    }
}
