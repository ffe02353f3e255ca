//! How far the distance to a mesh falls below a linear function in a cell.
//!
//! The distance to a triangle, or to a box, is at least the gap to it along any direction. Two directions are
//! tried: the function's slope, which is tight where the surface is flat or convex, and that from the nearest
//! point. The search skips what could lower the answer only a little, so its work follows the cell's size and the
//! tolerance, and hardly the number of triangles.

use std::ops::ControlFlow;

use super::cell::Cell;
use super::domain::Domain;
use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Visitor, descend};
use crate::math::simd::*;
use crate::math::{Vec3, max, min, rounding};
use crate::mesh::Surface;
use crate::primitive::Triangle;
use crate::primitive::triangle_lanes::{direction, span};

/// The distance to a triangle is at least `height + slope`·(offset from the cell's centre).
#[derive(Clone, Copy)]
pub(super) struct Tangent {
    pub triangle: Triangle,
    pub height: f64,
    pub slope: Vec3,
}

impl Tangent {
    pub fn new(surface: &Surface, domain: &Domain, number: u32, center: Vec3) -> Self {
        /// Below this a squared length has lost digits, and gives no direction.
        const LEAST_DISTANCE: f64 = 1e-100;
        let triangle = Triangle(surface.triangle(number).map(|corner| domain.in_units(corner)));
        let offset = triangle.offset_to(center);
        let slope = offset * (1.0 / max(offset.length(), LEAST_DISTANCE));
        Self { triangle, height: triangle.clearance(center, slope), slope }
    }
}

/// What a search for the floor is to find out, in unit lengths.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub slope: Vec3,
    /// The distance less the linear function is at most this.
    pub high: f64,
    /// A floor down to this will do.
    pub enough: f64,
    /// Below this it does not matter how low the floor is.
    pub hopeless: f64,
}

/// A lower bound on the distance less `slope`·(offset from the centre) in a cell, and the tangent that sets it.
/// It depends a little on the boxes of the tree.
pub(super) fn floor(
    surface: &Surface,
    domain: &Domain,
    cell: &Cell,
    nearest: Tangent,
    wanted: Wanted,
) -> (f64, Tangent) {
    let (tree, center) = (surface.tree(), domain.in_mesh(cell.center));
    let scale = tree.extent.radius + (center - tree.extent.center).length() + cell.radius * domain.scale;
    let level = wanted.slope / max(wanted.slope.length(), 1.0);
    let mut search = Search {
        surface,
        domain,
        cell,
        wanted,
        level,
        tilt: cell.radius * (wanted.slope - level).length(),
        local: tree.extent.local(center),
        slack: 2.0 * Precision::new(scale, rounding(scale + tree.extent.reach)).slack / domain.scale,
        least: f64::INFINITY,
        floor: f64::INFINITY,
        threshold: f32::INFINITY,
        rival: nearest,
    };
    let mut flow = search.consider(nearest);
    if flow.is_continue() {
        flow = vectorized!(simd => descend(simd, tree, &mut search));
    }
    (if flow.is_break() { f64::NEG_INFINITY } else { search.floor }, search.rival)
}

/// Its bounds are in unit lengths, and raised by twice the cell's radius so that they are positive.
struct Search<'a> {
    surface: &'a Surface,
    domain: &'a Domain,
    cell: &'a Cell,
    wanted: Wanted,
    /// The slope, shortened to 1 at most, and what that can cost.
    level: Vec3,
    tilt: f64,
    /// The cell's centre in the tree's coordinates.
    local: [f32; 3],
    slack: f64,
    /// The rival's bound, and a little less: all that was skipped is above that.
    least: f64,
    floor: f64,
    threshold: f32,
    rival: Tangent,
}

impl Search<'_> {
    fn consider(&mut self, tangent: Tangent) -> ControlFlow<()> {
        /// The floor may be lower than need be by this share of the band.
        const LEEWAY: f64 = 0.25;
        let Wanted { slope, high, enough, hopeless } = self.wanted;
        let by_support = tangent.triangle.clearance(self.cell.center, self.level) - self.tilt;
        let least = max(by_support, tangent.height + self.cell.span(tangent.slope - slope).0);
        if least < self.least {
            let floor = least - max(LEEWAY * (high - least), 2.0 * self.slack);
            self.floor = min(self.floor, if least >= enough { max(floor, enough) } else { floor });
            self.threshold = max(self.floor + self.slack + 2.0 * self.cell.radius, 0.0) as f32;
            (self.least, self.rival) = (least, tangent);
        }
        if least < hopeless { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[inline(never)]
    fn try_triangle(&mut self, number: u32) -> ControlFlow<()> {
        self.consider(Tangent::new(self.surface, self.domain, number, self.cell.center))
    }

    /// The greater of the two bounds, from the gaps along the level and along `away`.
    #[inline(always)]
    fn bound<S: Simd>(&self, simd: S, by_support: f32x8<S>, height: f32x8<S>, away: Vec3x8<S>) -> f32x8<S> {
        let (kink, cell) = (away - Vec3x8::splat(simd, narrow(self.wanted.slope)), self.cell);
        let mut fall = f32x8::splat(simd, 0.0);
        if cell.is_cuboid {
            fall -= kink.abs().dot(Vec3x8::splat(simd, narrow(cell.corners[7])));
        } else {
            for &corner in &cell.corners {
                fall = fall.min(kink.dot(Vec3x8::splat(simd, narrow(corner))));
            }
        }
        ((by_support - self.tilt as f32).max(height + fall) + (2.0 * cell.radius) as f32).max(0.0)
    }

    #[inline(always)]
    fn per_scale<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::splat(simd, (1.0 / self.domain.scale) as f32)
    }
}

impl Visitor for Search<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let (scale, level) = (self.per_scale(simd), Vec3x8::splat(simd, narrow(self.level)));
        let (offset, half) = ((Vec3x8::splat(simd, self.local) - boxes.center) * scale, boxes.half * scale);
        let by_support = offset.dot(level) - level.along(&boxes.axes).abs().dot(half);
        let local = offset.along(&boxes.axes);
        let gap = local - local.min(half).max(half * f32x8::splat(simd, -1.0));
        let away = direction(gap);
        self.bound(simd, by_support, away.dot(gap), away.combine(&boxes.axes)).abs()
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        self.surface.leaves.prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let ((leaf, lanes), point, scale) =
            (slot.leaf(), Vec3x8::splat(simd, self.local), self.per_scale(simd));
        let [a, b, c] = self.surface.leaves.load(simd, leaf);
        let offsets = [(point - a) * scale, (point - b) * scale, (point - c) * scale];
        let (level, away) =
            (Vec3x8::splat(simd, narrow(self.level)), direction(offsets[0] + offsets[1] + offsets[2]));
        let bounds = self.bound(simd, span(&offsets, level).0, span(&offsets, away).0, away);
        let mut lanes = lanes.and(bounds.simd_le(self.threshold));
        while let Some(lane) = lanes.take_least(&bounds).filter(|&lane| bounds[lane] <= self.threshold) {
            self.try_triangle(self.surface.leaves.number(leaf, lane))?;
        }
        ControlFlow::Continue(())
    }
}
