//! What a mesh encloses: containment and signed distance, in the mesh's own frame.
//!
//! Each triangle gets a weight of 1, -1 or 0, so that the weighted triangles face away from the
//! material. A point is inside where their winding number is above a half.

mod continuity;
mod crossings;
mod dipoles;
mod interior;
mod lattice;
mod nearest;
mod nesting;
mod patches;
mod posed;
mod report;
mod rim;
mod walls;
mod winding;

use std::sync::{Arc, OnceLock};

pub use report::MeshReport;

use crate::math::{Vec3, max, triangle_normal};
use crate::mesh::Surface;
use crossings::AxisRay;
use dipoles::SAFE_MARGIN;
use interior::Interior;
use lattice::Lattice;

/// A surface whose interior is worked out on first need.
#[derive(Clone)]
pub(crate) struct SolidMesh {
    pub surface: Surface,
    interior: OnceLock<Arc<Interior>>,
}

impl From<Surface> for SolidMesh {
    fn from(surface: Surface) -> Self {
        Self { surface, interior: OnceLock::new() }
    }
}

impl SolidMesh {
    /// The first call works out the interior, on this thread alone. Later ones cost nothing.
    #[inline]
    pub fn prepared(&self) -> Solid<'_> {
        let interior = self.interior.get_or_init(|| Arc::new(Interior::new(&self.surface)));
        Solid { surface: &self.surface, interior }
    }

    /// The surface, to move its vertices. The interior is dropped.
    pub fn surface_mut(&mut self) -> &mut Surface {
        self.interior.take();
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

impl Solid<'_> {
    /// Whether the sign can change only at a triangle.
    pub fn is_closed(&self) -> bool {
        self.interior.report.closed
    }

    pub fn report(&self) -> MeshReport {
        self.interior.report
    }

    /// By the divergence theorem, about a point of the surface so that its position costs no digits.
    pub fn volume(&self) -> Option<f64> {
        let cone = |(triangle, &weight): (u32, &i8)| {
            let ([a, b, c], [apex, ..]) = (self.surface.triangle(triangle), self.surface.triangle(0));
            f64::from(weight) * (b - a).cross(c - a).dot(a - apex)
        };
        self.is_closed().then(|| (0..).zip(&self.interior.weights).map(cone).sum::<f64>().abs() / 6.0)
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
        let lattice = self.interior.lattice.get_or_init(|| Lattice::new(self));
        // Asked first, so that the search overlaps its wait for memory.
        let known = lattice.as_ref().map(|lattice| lattice.sign_near(point));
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
        if self.interior.weights[triangle as usize] < 0 { -normal } else { normal }
    }

    /// The same if the mesh is closed and the triangle has material on just one side.
    pub fn sure_normal(&self, triangle: u32) -> Option<Vec3> {
        (self.is_closed() && self.interior.weights[triangle as usize] != 0)
            .then(|| self.outward_normal(triangle))
    }

    /// -1 inside, 0 on a triangle, 1 outside.
    #[inline]
    pub fn sign(&self, point: Vec3) -> f64 {
        let winding = self.estimate(point).or_else(|| self.winding(point));
        winding.map_or(0.0, |winding| if self.clearance(winding) > 0.0 { -1.0 } else { 1.0 })
    }

    /// A rough winding number, if the exact one is slow and this one decides.
    #[inline]
    fn estimate(&self, point: Vec3) -> Option<f64> {
        let (dipoles, closed) = self.interior.estimate.as_ref()?;
        let crossings = AxisRay::out_of(&self.surface.extent, point).count(self.surface, closed)?;
        let winding = f64::from(crossings) + dipoles.winding(self.surface, &self.interior.weights, point);
        (self.clearance(winding).abs() > SAFE_MARGIN).then_some(winding)
    }

    /// `None` on a triangle.
    #[inline]
    fn winding(&self, point: Vec3) -> Option<f64> {
        let ray = AxisRay::out_of(&self.surface.extent, point);
        let crossings = ray.count(self.surface, &self.interior.weights)?;
        Some(f64::from(crossings) + self.interior.rim.winding(&ray))
    }

    /// How far a winding number is on the inner side of the threshold. A negative one comes from
    /// cavities that overlap or, if there are none, from a shell that passes through itself.
    fn clearance(&self, winding: f64) -> f64 {
        if self.interior.report.cavities == 0 { winding.abs() - 0.5 } else { winding - 0.5 }
    }
}
