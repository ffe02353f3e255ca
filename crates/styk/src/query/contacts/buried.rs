//! The contact of a body that is too deep in another for any one face to lead it out.

use super::{Collector, Context};
use crate::convex::{ContactPoint, DistanceParams, Feature};
use crate::math::{Isometry, lift};
use crate::query::distance::in_any_order;
use crate::query::{Distance, QueryParams};
use crate::shape::Placed;

impl<const D: usize> Collector<'_, D> {
    /// Adds one point: where the bodies touch last on a way out. Its own points may lie between several such places.
    pub(super) fn push_way_out(&mut self, [a, b]: [&Placed; 2], out: &Distance<D>, context: &Context) {
        let normal = lift(out.normal);
        let translation = b.pose.translation - normal * (out.distance * (1.0 + 1e-6));
        let freed = Placed { pose: Isometry { translation, ..b.pose }, ..*b };
        let last = in_any_order(a, &freed, QueryParams::new::<D>(DistanceParams::FULL));
        let (point, found) =
            last.map_or((lift(out.point_a), [out.part_a, out.part_b]), |last| (last.gap.point_a, last.parts));
        let (parts, features) =
            ([0, 1].map(|side| context.parts[side].or(found[side])), [Feature::Face(0); 2]);
        let contact = ContactPoint { point, distance: out.distance, features, triangle: None };
        self.push(&[contact], normal, &Isometry::IDENTITY, &Context { parts, ..*context });
    }
}
