//! The box that a field samples, and the unit coordinates that its cells are stored in.

use super::FieldLayout;
use crate::bvh::Extent;
use crate::math::{MAX_COORDINATE, Vec3, rounding};

/// How far the box goes past the mesh on each side, as a fraction of the mesh's longest side.
const PADDING: f64 = 1.0 / 16.0;

/// The least tolerance in unit lengths. Single precision rounds them by under 1 % of it.
const FINEST: f64 = 1.0 / 32768.0;

/// The same for a layout that stores no distance. It is above what a thin triangle's normal costs.
const FINEST_IN_DOUBLES: f64 = 1e-10;

/// The least tolerance in roundings of the mesh's own coordinates.
const FINEST_IN_ROUNDINGS: f64 = 1000.0;

/// Keeps the inverse of the scale finite for a mesh that is one point at the origin.
const LEAST_PADDING: f64 = 1e-30;

/// The share of the tolerance that approximation may use; the rest is for rounding.
pub(super) const TOLERANCE_SHARE: f64 = 0.97;

/// In unit coordinates the box is centred on the origin, and its longest side spans -1 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Domain {
    pub center: Vec3,
    pub half: Vec3,
    /// The length of a unit.
    pub scale: f64,
    per_scale: f64,
    /// All that doubles do to a distance in the box, in unit lengths.
    pub slack: f64,
}

impl Domain {
    pub fn around(mesh: &Extent) -> Self {
        let padding = 2.0 * PADDING * mesh.half.max_element();
        let least = LEAST_PADDING.max(FINEST_IN_ROUNDINGS * rounding(mesh.reach));
        Self::new(mesh.center, mesh.half + padding.max(least))
    }

    pub fn new(center: Vec3, half: Vec3) -> Self {
        let scale = half.max_element();
        let slack = rounding((center.abs() + 4.0 * half).element_sum()) / scale;
        Self { center, half, scale, per_scale: 1.0 / scale, slack }
    }

    /// Whether the box holds the mesh's, and is near enough to the origin for its size.
    pub fn suits(&self, mesh: &Extent) -> bool {
        let holds = ((mesh.center - self.center).abs() + mesh.half).cmple(self.half).all();
        let in_range = self.half.min_element() >= LEAST_PADDING && self.scale <= 2.0 * MAX_COORDINATE;
        holds && in_range && self.slack < 1.0
    }

    #[inline(always)]
    pub fn contains(&self, point: Vec3) -> bool {
        (point - self.center).abs().cmple(self.half).all()
    }

    /// Whether a cube in unit coordinates reaches into the box.
    pub(super) fn meets(&self, center: Vec3, half: f64) -> bool {
        (center.abs() - half).cmple(self.unit_half()).all()
    }

    #[inline(always)]
    pub fn in_units(&self, point: Vec3) -> Vec3 {
        (point - self.center) * self.per_scale
    }

    #[inline(always)]
    pub fn in_mesh(&self, unit: Vec3) -> Vec3 {
        unit * self.scale + self.center
    }

    pub fn unit_half(&self) -> Vec3 {
        self.half * self.per_scale
    }

    /// The least tolerance that rounding leaves room for.
    pub fn finest_tolerance(&self, layout: FieldLayout) -> f64 {
        let finest = if layout == FieldLayout::Voronoi { FINEST_IN_DOUBLES } else { FINEST };
        self.scale * finest.max(FINEST_IN_ROUNDINGS * self.slack)
    }

    /// The error that approximation may make, in unit lengths. More than the box's diagonal is of no use.
    pub fn allowance(&self, tolerance: f64) -> f64 {
        (TOLERANCE_SHARE * tolerance * self.per_scale).min(4.0)
    }
}
