//! The way out for a character that starts in or too near to other bodies.

use super::mover::Mover;
use crate::Query;
use crate::math::{Vec3, lift};

/// Enough for a corner of three bodies, several times over.
const MOST_PUSHES: usize = 12;

/// A body nearer than the first share of the skin is pushed off, until all are beyond the second.
const TOO_NEAR: [f64; 2] = [0.5, 0.99];

/// A push along one surface to get off another is at most this many times as long as the direct one.
const LONGEST_DETOUR: f64 = 16.0;

impl<const D: usize> Mover<'_, D> {
    /// A place near `position` with room for the skin, or else the roomiest that was tried. `None` if all overlap.
    pub fn recovered(&self, mut position: Vec3) -> Option<Vec3> {
        let (mut best, mut last) = ((-f64::MIN_POSITIVE, None), Vec3::ZERO);
        for pushes in 0..MOST_PUSHES {
            let Some((gap, out)) = self.deepest(position, TOO_NEAR[pushes.min(1)] * self.skin) else {
                return Some(position);
            };
            if gap > best.0 {
                best = (gap, Some(position));
            }
            // In a wedge, straight pushes would go from side to side.
            let along = out - last * out.dot(last).min(0.0);
            let gain = along.dot(out);
            let is_short = gain * LONGEST_DETOUR * LONGEST_DETOUR > 1.0;
            position += (if is_short { along / gain } else { out }) * (self.skin - gap);
            last = out;
        }
        best.1
    }

    /// The least signed distance to a body within `near`, and the direction away from it.
    fn deepest(&self, position: Vec3, near: f64) -> Option<(f64, Vec3)> {
        let body = self.at(position);
        let gaps = self.view.bodies_within(body, near).ok()?.into_iter().filter_map(|id| {
            let gap =
                Query::new().signed(true).max_distance(near).distance(self.view.body(id), body).ok()??;
            Some((gap.distance, lift(gap.normal)))
        });
        gaps.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
