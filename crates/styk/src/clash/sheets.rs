//! Open meshes that pass through each other. They may enclose nothing, and so overlap to no depth.

use super::relation::middle;
use crate::convex::{Convex, DistanceParams, Pair};
use crate::math::Vec3;
use crate::shape::{Body, Placed};

/// The longest translation that any two of their triangles need to part, and where, if it is above `touch`.
/// `None` unless both are open meshes.
pub(super) fn crossing([a, b]: [Placed; 2], touch: f64) -> Option<(f64, Vec3)> {
    let (own, other) = (a.class.solid()?.prepared(), b.class.solid()?.prepared());
    if own.is_closed() || other.is_closed() {
        return None;
    }
    let gap = |[i, j]: [u32; 2]| {
        let triangles = [own.surface.triangle(i), other.surface.triangle(j)].map(Convex::triangle);
        Pair::new(&triangles[0], &a.pose, &triangles[1], &b.pose, false).gap(DistanceParams::FULL)
    };
    let gaps = crate::crossing_pairs(Body::<3>(a), Body::<3>(b)).into_iter().filter_map(gap);
    let deepest = gaps.filter(|gap| -gap.upper > touch).min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    Some((-deepest.distance, a.pose.apply(middle(&deepest))))
}
