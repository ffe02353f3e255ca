//! Where the sign changes only at triangles, and how it changes there.

use super::Solid;
use super::crossings::AxisRay;
use crate::math::{Vec3, unit};

impl Solid<'_> {
    /// Whether the sign surely changes only at triangles in a ball. Across a triangle the winding
    /// number changes by a whole number, so it is enough that its fraction stays clear of a half.
    pub fn is_continuous(&self, center: Vec3, radius: f64) -> bool {
        /// More than rounding does to a winding number.
        const DOUBT: f64 = 1e-6;
        if self.is_closed() {
            return true;
        }
        let room = 0.5 - radius * self.interior.rim.steepest_slope(center, radius) - DOUBT;
        let winding = |point: Vec3| self.interior.rim.winding(&AxisRay::out_of(&self.surface.extent, point));
        let fraction = |winding: f64| (winding - winding.round()).abs();
        // Outside the box a ray crosses nothing, so the rim's share is all.
        let outermost = AxisRay::out_of(&self.surface.extent, center).at(radius);
        room > 0.0
            && fraction(winding(center)) < room
            && !(self.is_cut_off(outermost) && self.clearance(winding(outermost)) > 0.0)
    }

    /// The distance from a point inside to where the solid ends across a hole, if that is below `limit`. It is
    /// measured down the gradient of the winding number, so it is never too short.
    pub fn distance_to_hole(&self, point: Vec3, limit: f64) -> Option<f64> {
        const HALVINGS: usize = 40;
        let down = self.downhill(point, 1e-3 * limit)?;
        let halve = |(inside, outside): (f64, f64), _| {
            let middle = inside.midpoint(outside);
            if self.contains(point + down * middle) { (middle, outside) } else { (inside, middle) }
        };
        (!self.contains(point + down * limit)).then(|| (0..HALVINGS).fold((0.0, limit), halve).1)
    }

    /// The direction in which the winding number falls fastest, by differences over `step`.
    pub fn downhill(&self, point: Vec3, step: f64) -> Option<Vec3> {
        let rise = |axis: Vec3| {
            Some(self.winding(point + axis * step)?.abs() - self.winding(point - axis * step)?.abs())
        };
        unit(-Vec3::new(rise(Vec3::X)?, rise(Vec3::Y)?, rise(Vec3::Z)?))
    }

    /// The whole number nearest to the winding number; `None` on a triangle.
    pub fn turns(&self, point: Vec3) -> Option<i32> {
        self.winding(point).map(|winding| winding.round() as i32)
    }

    /// What [`Self::turns`] gains on the way from a triangle's front to its back.
    #[inline]
    pub fn weight(&self, triangle: u32) -> i32 {
        self.interior.weights[triangle as usize].into()
    }

    /// Whether a point with so many [`Self::turns`] is inside.
    #[inline]
    pub fn encloses(&self, turns: i32) -> bool {
        self.clearance(turns.into()) > 0.0
    }
}
