//! What a mesh encloses: containment and signed distance, in the mesh's own frame.
//!
//! Triangles are joined into patches, patches into shells, and each shell is a body, a void or a sheet. That gives
//! each triangle a weight, and a point is inside where the winding number of the weighted triangles is above a half.

mod bodies;
mod boundary;
mod clusters;
mod continuity;
mod convexity;
mod cracks;
mod crossings;
mod cuts;
mod dipoles;
mod fans;
mod instance;
mod interior;
mod lattice;
mod layers;
mod moments;
mod nearest;
mod nesting;
mod patches;
mod posed;
mod report;
mod rim;
mod shell_tree;
mod shells;
mod version_1;
mod volume;
mod within;

use std::sync::{Arc, OnceLock};

pub(crate) use bodies::bodies;
pub(crate) use instance::{SharedMesh, mirrors};
pub(crate) use nearest::{nearest, squared_gaps};
pub use report::MeshReport;
pub(crate) use volume::common_volume;
pub(crate) use within::{each_within, sort_by_ball};

use crate::math::{Vec3, max, rounding, triangle_normal};
use crate::mesh::Surface;
use crate::mesh::true_surface::TrueSurfaces;
use crossings::AxisRay;
use dipoles::SAFE_MARGIN;
use instance::Instances;
use interior::Interior;

/// A direction that no designed face or edge is parallel to.
const OBLIQUE: Vec3 = Vec3::new(0.5377, 0.3119, 0.7833);

/// A point well inside a triangle. Rays from centroids would run into the cracks of symmetric meshes.
fn point_in([a, b, c]: [Vec3; 3]) -> Vec3 {
    a + (b - a) * 0.3719 + (c - a) * 0.2843
}

/// What decides the inside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    Winding,
    /// That which the tables in field files of version 1 follow: however it is wound, a shell inside another is a
    /// void; shells that share faces seal none; and no shell is a sheet.
    Nesting,
}

/// A surface whose interior is worked out on first need.
#[derive(Clone)]
pub(crate) struct SolidMesh {
    pub surface: Surface,
    pub rule: Rule,
    pub true_surfaces: TrueSurfaces,
    interior: OnceLock<Arc<Interior>>,
    hull: OnceLock<Option<Arc<convexity::OwnHull>>>,
    instances: Instances,
}

impl From<Surface> for SolidMesh {
    fn from(surface: Surface) -> Self {
        Self::new(surface, Rule::Winding)
    }
}

impl SolidMesh {
    pub fn new(surface: Surface, rule: Rule) -> Self {
        let (interior, hull, instances) = Default::default();
        Self { surface, rule, true_surfaces: Vec::new(), interior, hull, instances }
    }

    /// The first call works out the interior, on this thread alone. Later ones cost nothing.
    #[inline]
    pub fn prepared(&self) -> Solid<'_> {
        let interior = self.interior.get_or_init(|| Arc::new(Interior::new(&self.surface, self.rule)));
        Solid { surface: &self.surface, interior }
    }

    /// The surface, to move its vertices. The interior and the true surfaces are dropped.
    pub fn surface_mut(&mut self) -> &mut Surface {
        self.interior.take();
        self.hull.take();
        self.true_surfaces.clear();
        &mut self.surface
    }

    pub fn memory_bytes(&self) -> usize {
        self.surface.memory_bytes() + self.interior.get().map_or(0, |interior| interior.memory_bytes())
    }
}

/// A surface together with what it encloses.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub surface: &'a Surface,
    interior: &'a Interior,
}

/// Where a point is, as seen from the nearest triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SignedDistance {
    /// Negative inside, and zero only on a triangle.
    pub distance: f64,
    pub closest: Vec3,
    /// A unit vector. The point is `closest + distance × gradient`.
    pub gradient: Vec3,
    pub triangle: u32,
}

impl<'a> Solid<'a> {
    /// With the same triangles under another tree.
    pub fn on(self, surface: &'a Surface) -> Self {
        Self { surface, ..self }
    }

    /// Whether the sign can change only at a triangle.
    pub fn is_closed(&self) -> bool {
        self.interior.report.closed
    }

    /// The largest share of a shell's area that its holes have, of those with an inside.
    pub fn openness(&self) -> Option<f64> {
        self.interior.openness
    }

    pub fn report(&self) -> MeshReport {
        self.interior.report
    }

    /// How much more than rounding a distance can be off, since the normal of a thin triangle is.
    pub fn face_error(&self) -> f64 {
        2e-12 * self.surface.extent.radius
    }

    /// Whether the point is inside or on a triangle.
    pub fn contains(&self, point: Vec3) -> bool {
        self.sign(point) <= 0.0
    }

    pub fn signed_distance(&self, point: Vec3) -> SignedDistance {
        // Asked first, so that the search overlaps its wait for memory.
        let known = self.interior.lattice.get(self).map(|lattice| lattice.sign_near(point));
        let (foot, triangle) = nearest::nearest(self.surface, point, f64::INFINITY);
        let sign =
            known.filter(|known| foot.distance > known.1).map_or_else(|| self.sign(point), |known| known.0);
        let gradient = match foot.direction(point, self.surface.triangle(triangle)) {
            Some(direction) if sign != 0.0 => direction * sign,
            _ => self.outward_normal(triangle),
        };
        let distance = sign * max(foot.distance, f64::MIN_POSITIVE);
        SignedDistance { distance, closest: foot.point, gradient, triangle }
    }

    pub fn outward_normal(&self, triangle: u32) -> Vec3 {
        let [a, b, c] = self.surface.triangle(triangle);
        let normal = triangle_normal(a, b, c).unwrap_or(Vec3::Z);
        if self.is_wound_inwards(triangle) { -normal } else { normal }
    }

    pub fn is_wound_inwards(&self, triangle: u32) -> bool {
        self.interior.weights[triangle as usize] < 0
    }

    /// The same if the mesh is closed and the triangle has material on just one side.
    pub fn sure_normal(&self, triangle: u32) -> Option<Vec3> {
        (self.is_closed() && self.interior.weights[triangle as usize] != 0)
            .then(|| self.outward_normal(triangle))
    }

    /// -1 inside, 0 on a triangle, 1 outside.
    #[inline]
    pub fn sign(&self, point: Vec3) -> f64 {
        if self.is_cut_off(point) {
            return 1.0;
        }
        let winding = self.estimate(point).or_else(|| self.deciding_winding(point));
        winding.map_or(0.0, |winding| if self.clearance(winding) > 0.0 { -1.0 } else { 1.0 })
    }

    /// Shells with holes in one place can wind about a point outside their box. Searches cull by that box, so such a
    /// point is outside.
    #[inline]
    fn is_cut_off(&self, point: Vec3) -> bool {
        let extent = &self.surface.extent;
        !self.is_closed()
            && self.interior.rule == Rule::Winding
            && ((point - extent.center).abs() - extent.half).max_element() > rounding(extent.reach)
    }

    /// A rough winding number, if the exact one is slow and this one decides.
    #[inline]
    fn estimate(&self, point: Vec3) -> Option<f64> {
        let (dipoles, closed) = self.interior.estimate.as_ref()?;
        let crossings = AxisRay::out_of(&self.surface.extent, point).count(self.surface, closed)?;
        let winding = f64::from(crossings) + dipoles.winding(self.surface, point);
        (self.clearance(winding).abs() > SAFE_MARGIN).then_some(winding)
    }

    /// `None` on a triangle.
    #[inline]
    fn winding(&self, point: Vec3) -> Option<f64> {
        let ray = AxisRay::out_of(&self.surface.extent, point);
        let crossings = ray.count(self.surface, &self.interior.weights)?;
        Some(f64::from(crossings) + self.interior.rim.winding(&ray))
    }

    /// The same, but only as exact as it must be to tell the inside.
    #[inline]
    fn deciding_winding(&self, point: Vec3) -> Option<f64> {
        if self.is_closed() {
            return self.winding(point);
        }
        let (ray, rim) = (AxisRay::out_of(&self.surface.extent, point), &self.interior.rim);
        let crossings = f64::from(ray.count(self.surface, &self.interior.weights)?);
        let decides = |&(rough, error): &(f64, f64)| self.clearance(crossings + rough).abs() > error;
        Some(crossings + rim.rough_winding(&ray).filter(decides).map_or_else(|| rim.winding(&ray), |it| it.0))
    }

    /// How far a winding number is on the inner side of the threshold. A negative one comes from
    /// cavities that overlap or, if there are none, from a shell that passes through itself.
    fn clearance(&self, winding: f64) -> f64 {
        if self.interior.report.cavities == 0 { winding.abs() - 0.5 } else { winding - 0.5 }
    }
}
