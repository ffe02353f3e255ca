//! Contacts of what lies wholly inside a solid. It leaves past the nearest triangle.

use super::{Collector, Context};
use crate::convex::{ContactPoint, Feature};
use crate::math::Isometry;
use crate::query::solids::{Buried, buried, to_point};
use crate::shape::{Class, HalfSpace, Placed};

impl<const D: usize> Collector<'_, D> {
    /// Replaces the manifolds from `start` on, if none of them touches and something is buried.
    pub(super) fn insides(&mut self, a: &Placed, b: &Placed, context: &Context, start: usize) {
        if self.manifolds[start..].iter().any(|manifold| manifold.deepest().distance <= 0.0) {
            return;
        }
        for (index, found) in buried(a, b).enumerate() {
            if index == 0 {
                self.manifolds.truncate(start);
            }
            self.unearth([a, b], found, context);
        }
    }

    fn unearth(
        &mut self,
        bodies: [&Placed; 2],
        Buried { point, holder, triangle }: Buried,
        context: &Context,
    ) {
        let (outer, inner) = (bodies[holder], bodies[1 - holder]);
        let Some(solid) = outer.class.solid() else { return };
        let (gap, nearest) = to_point(solid, &outer.pose, point);
        let context = context.with_part(holder, nearest);
        let (Class::Surface(surface), Some(triangle)) = (inner.class, triangle) else {
            let plane = HalfSpace { normal: gap.normal, offset: 0.0 };
            return self.half_space(&plane, &Isometry::shift(gap.point_a), inner, &context);
        };
        let mut features = [Feature::Face(nearest), Feature::Vertex(surface.triangles[triangle as usize][0])];
        features.swap(0, holder);
        let (point, normal) = if holder == 0 { (gap.point_a, gap.normal) } else { (point, -gap.normal) };
        let touch = ContactPoint { point, distance: gap.distance.min(0.0), features, triangle: None };
        self.push(&[touch], normal, &Isometry::IDENTITY, &context.with_part(1 - holder, triangle));
    }
}
