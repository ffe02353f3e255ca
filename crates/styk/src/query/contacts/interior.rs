//! Contacts of what lies wholly inside a solid. It leaves past the nearest triangle.

use super::{Collector, Context};
use crate::convex::{ContactPoint, Feature};
use crate::math::Isometry;
use crate::query::interior::{Contained, contained, to_point};
use crate::shape::{HalfSpace, Placed};

impl<const D: usize> Collector<'_, D> {
    /// Replaces the manifolds from `start` on, if none of them touches and something is contained.
    pub(super) fn interiors(&mut self, a: &Placed, b: &Placed, context: &Context, start: usize) {
        if self.manifolds[start..].iter().any(|manifold| manifold.deepest().distance <= 0.0) {
            return;
        }
        for (index, found) in contained(a, b).enumerate() {
            if index == 0 {
                self.manifolds.truncate(start);
            }
            self.push_contained([a, b], found, context);
        }
    }

    fn push_contained(
        &mut self,
        bodies: [&Placed; 2],
        Contained { point, container, triangle }: Contained,
        context: &Context,
    ) {
        let (outer, inner) = (bodies[container], bodies[1 - container]);
        let Some(solid) = outer.class.solid() else { return };
        let (gap, nearest) = to_point(solid, &outer.pose, point);
        let context = context.with_part(container, nearest);
        let (Some(surface), Some(triangle)) = (inner.class.surface(), triangle) else {
            let plane = HalfSpace { normal: gap.normal, offset: 0.0 };
            return self.half_space(&plane, &Isometry::shift(gap.point_a), inner, &context);
        };
        let mut features = [Feature::Face(nearest), Feature::Vertex(surface.triangles[triangle as usize][0])];
        features.swap(0, container);
        let (point, normal) = if container == 0 { (gap.point_a, gap.normal) } else { (point, -gap.normal) };
        let contact = ContactPoint { point, distance: gap.distance.min(0.0), features, triangle: None };
        self.push(&[contact], normal, &Isometry::IDENTITY, &context.with_part(1 - container, triangle));
    }
}
