//! Thin walls that pass through each other. Their overlap is no deeper than they are thick, however far they go.
//!
//! A part that is thick where it overlaps can push the other out, so there the depth is the whole truth. Otherwise
//! an overlap is shallow only if eroding the parts ends it, as in a press fit, or a short translation does.

use std::sync::Arc;

use super::meshes::Meshes;
use super::{Job, Witness, volume};
use crate::Query;
use crate::clash::pieces::Piece;
use crate::clash::surfaces::{Design, Posed, Reading};
use crate::convex::{Convex, DistanceParams, Pair};
use crate::math::{Vec3, max, min};
use crate::shape::Body;

/// A depth is measured to 5 %, and an erosion is about as accurate.
const SLACK: f64 = 1.1;

/// A part is thin where one of these points behind its face is outside, in allowed depths. A bar of triangular
/// section is three times as thick as its middle is deep.
const BEHIND: [f64; 3] = [3.3, 1.6, 0.8];

impl Job<'_> {
    /// The length of the way out of an overlap of this `depth`, unless it is in fact no deeper than `allowed`.
    pub(super) fn way_out(&self, pieces: [&Piece; 2], depth: f64, allowed: f64) -> Option<f64> {
        // A half-space is thick everywhere.
        self.pieces.iter().all(|piece| piece.class.bounds().is_some()).then_some(())?;
        let design = |side: usize| {
            let made = || volume::tessellated(&self.pieces[side], &self.pieces[1 - side]);
            pieces[side]
                .design
                .clone()
                .or_else(|| Some(Arc::new(Design::new(made()?, 0.0, Reading::FreeForm))))
        };
        let mut bodies = self.placed();
        let poses = bodies.map(|it| it.pose);
        let (mut shrunk, designs) = (None, [0, 1].map(design));
        if let [Some(a), Some(b)] = &designs {
            let meshes = Meshes { job: self, parts: [Posed::new(a, poses[0]), Posed::new(b, poses[1])] };
            if meshes.is_ended_by_erosion(depth, allowed) || !meshes.meet_where_thin(allowed) {
                return None;
            }
            let side = usize::from(b.mesh.triangles().len() < a.mesh.triangles().len());
            // It can then slide along the faces that it only touches.
            shrunk = [a, b][side].shrunk(2.0 * self.touch).map(|mesh| (side, mesh));
        }
        if let Some((side, mesh)) = &shrunk {
            bodies[*side].class = mesh.class();
        }
        let [a, b] = bodies.map(Body::<3>);
        let found = (!self.is_cancelled()).then(|| Query::new().signed(true).distance(a, b).ok())???;
        (-found.distance > allowed + self.touch).then(|| max(-found.distance, depth))
    }
}

impl Meshes<'_> {
    /// Walls can also be thinner than their chord error. This is the longest translation that two of these triangles
    /// need to part, if it is more than their chord errors can explain.
    pub fn cut_through(&self, crossings: &[[u32; 2]]) -> Option<Witness> {
        let witness = |pair: &[u32; 2]| {
            let [a, b] = self.triangles(*pair);
            let gap = Pair::in_one_frame(&a, &b, false).gap(DistanceParams::FULL)?;
            let chord_error: f64 =
                (0..2).map(|side| self.parts[side].design.chord_errors(pair[side]).0).sum();
            (-gap.upper > self.job.touch + 2.0 * chord_error).then(|| Witness {
                depth: -gap.distance,
                point: Pair::in_one_frame(&a, &b, false).common_point(),
            })
        };
        crossings.iter().filter_map(witness).max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    fn triangles(&self, pair: [u32; 2]) -> [Convex; 2] {
        [0, 1].map(|side| {
            let part = &self.parts[side];
            Convex::triangle(part.solid.surface.triangle(pair[side]).map(|it| part.pose.apply(it)))
        })
    }

    /// Whether eroding one part, or both, parts them. The least erosion comes first, since more can turn a wall
    /// inside out.
    fn is_ended_by_erosion(&self, depth: f64, allowed: f64) -> bool {
        let next = |&last: &f64| (last < allowed).then(|| min(max(1.5 * last, allowed / 64.0), allowed));
        std::iter::successors(Some(depth), next).map(|it| min(SLACK * it, allowed + self.job.touch)).any(
            |all| {
                let Some(near) = self.near(all, 0.0, usize::MAX) else { return false };
                [0.5 * all, all, 0.0].map(|own| [own, all - own]).into_iter().any(|depths| {
                    self.each_crossing(&near, depths).next().is_none() && !self.is_buried_after(depths)
                })
            },
        )
    }

    /// Whether two faces meet at a place where both parts are thin.
    fn meet_where_thin(&self, allowed: f64) -> bool {
        let touch = self.job.touch;
        let Some(near) = self.near(touch, 0.0, usize::MAX) else { return true };
        let is_thin = |part: &Posed, triangle: u32, point: Vec3| {
            part.face(triangle).is_none_or(|face| {
                // From an edge, the way in would run along the next face.
                let start = point.lerp(face.corners.iter().sum::<Vec3>() / 3.0, 1e-3);
                BEHIND.iter().any(|share| !part.contains(start - face.plane.normal * (share * allowed)))
            })
        };
        near.pairs.iter().any(|pair| {
            let [a, b] = self.triangles(*pair);
            let triangles = Pair::in_one_frame(&a, &b, false);
            triangles.gap(DistanceParams { limit: touch, ..DistanceParams::FULL }).is_some_and(|gap| {
                let point = if gap.distance > 0.0 { gap.point_a } else { triangles.common_point() };
                (0..2).all(|side| is_thin(&self.parts[side], pair[side], point))
            })
        })
    }
}
