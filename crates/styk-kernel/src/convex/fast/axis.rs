//! The best axis of the vector separating axis tests, as a direction.

use super::{boxes, outlines, polygons};
use crate::convex::{Core, Pair};
use crate::math::Vec3;
use crate::math::simd::Simd;

/// The separation of the cores and the direction from a to b, for the pairs that have such a test.
/// Any axis that is `beyond` will do.
#[inline(always)]
pub(in crate::convex) fn best_axis<S: Simd>(simd: S, pair: &Pair, beyond: f64) -> Option<(f64, Vec3)> {
    match (&pair.a.core, &pair.b.core) {
        (Core::Cuboid(_), Core::Cuboid(_)) => {
            let axis = boxes::best_axis(simd, pair);
            Some((axis.separation, axis.normal(pair)))
        }
        _ => {
            let outlines = outlines(pair)?;
            let edge = polygons::best_edge(simd, pair, outlines, beyond);
            Some((edge.separation, edge.normal(pair, outlines)))
        }
    }
}
