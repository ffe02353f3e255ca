//! Whether a solid is its own convex hull.

use std::sync::Arc;

use super::SolidMesh;
use crate::convex::{Convex, Core, Hull};
use crate::math::{Plane, Vec3, max, min, rounding, triangle_normal};

/// A dent up to this share of the radius is rounding, as that of vertices saved in single precision.
const LARGEST_DENT: f64 = 2e-6;

/// So many triangles are tried against all vertices first, which spares most concave meshes their hull.
const SAMPLE: usize = 8;

/// The hull of a convex solid.
pub(crate) struct OwnHull {
    pub convex: Convex,
    /// Every point of the hull that is deeper than this is in the solid.
    pub dent: f64,
}

impl SolidMesh {
    /// `None` unless it is closed and convex. The first call works that out.
    pub fn own_hull(&self) -> Option<&OwnHull> {
        self.hull.get_or_init(|| self.find_hull().map(Arc::new)).as_deref()
    }

    fn find_hull(&self) -> Option<OwnHull> {
        let (surface, solid) = (&self.surface, self.prepared());
        let limit = LARGEST_DENT * surface.extent.radius;
        let plane = |number: usize| {
            let [a, b, c] = surface.triangle(number as u32);
            Some(Plane::through(a, triangle_normal(a, b, c)?))
        };
        let mut used = surface.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let points = Vec::from_iter(used.iter().map(|&at| Vec3::from(surface.vertices[at as usize])));
        let all = 0..surface.triangles.len();
        let mut some = all.clone().step_by(all.len().div_ceil(SAMPLE)).filter_map(plane);
        let is_outer = |plane: Plane| {
            let (low, high) = plane.span(&points);
            min(-low, high) <= limit
        };
        if !solid.is_closed() || !some.all(is_outer) {
            return None;
        }
        let hull = Hull::new(&points, false);
        let middle = hull.polytope.vertices().iter().sum::<Vec3>() / hull.polytope.vertices().len() as f64;
        let convex = Convex::new(Core::Hull(Arc::new(hull)));
        let beyond = |plane: Plane| plane.height(convex.core.farthest(plane.normal).0);
        let dents = all.filter_map(plane).map(|plane| min(beyond(plane), beyond(plane.flipped())));
        let dent = dents.fold(0.0, max) + rounding(convex.reach);
        // No triangle is deeper in the hull than the dent, so the rest is all inside or all outside.
        (dent <= limit && solid.signed_distance(middle).distance < -dent).then_some(OwnHull { convex, dent })
    }
}
