//! A ray from cell to cell (Amanatides and Woo, 1987), across each empty octant in one step. Lengths are in cells.

use super::brick::{Range, corner_of};
use super::parts::{as_point, cell_at};
use super::{Cell, Voxels};
use crate::grid::{March, Track, grown};
use crate::math::{Aabb, Vec3, cuboid_corner, max};

/// A track that is not known to this share of a cell is not marched.
const COARSEST: f64 = 1e-3;

impl Voxels {
    #[inline]
    pub(super) fn march_through(&self, given: &Track) -> March {
        let (all, per_size) = (self.tree.root().range, self.size.recip());
        let error = given.error * per_size;
        if all.is_empty() || error.is_nan() || error >= COARSEST {
            return March::Unsure;
        }
        let track =
            Track { anchor: given.anchor * per_size, direction: given.direction * per_size, error, ..*given };
        let aabb = Aabb { low: as_point(all.low), high: as_point(all.high) + 1.0 };
        let Some([mut now, end]) = track.within(&grown(&aabb, Vec3::splat(error))) else {
            return March::Miss;
        };
        let (anchor, pace) = (track.anchor.to_array(), track.direction.recip().to_array());
        let is_rising = pace.map(|pace| pace > 0.0);
        let time_at = |axis: usize, line: f64, never: f64| {
            if pace[axis].is_finite() { (line - anchor[axis]) * pace[axis] } else { never }
        };
        // The axis of the side by which the cell was entered, or 3 at the ray's origin.
        let mut entered = 3;
        if now > track.start {
            let side = |axis: usize| if is_rising[axis] { aabb.low[axis] } else { aabb.high[axis] };
            let entries = Vec3::from([0, 1, 2].map(|axis| time_at(axis, side(axis), f64::NEG_INFINITY)));
            (entered, now) = (entries.max_position(), max(now, entries.max_element()));
        }
        let mut point = track.at(now);
        if !grown(&aabb, Vec3::splat(2.0 * error)).meets(&Aabb { low: point, high: point }) {
            return March::Unsure;
        }
        let mut cell = clamped(cell_at(point), &all);
        let mut found = self.tree.find(cell);
        loop {
            let inside = (point - as_point(cell) - 0.5).abs();
            let is_tied = inside.cmpgt(Vec3::splat(0.5 - error)).bitmask() & !(1 << entered) != 0;
            if is_tied && self.is_filled_near(point, error) {
                return March::Unsure;
            }
            let level = match found.map(|brick| &self.tree.bricks[brick]) {
                Err(level) => level,
                Ok(brick) => match brick.void_at(cell) {
                    Some(level) => level,
                    None => {
                        let mut normal = [0.0; 4];
                        normal[entered] = if is_rising[entered % 3] { -1.0 } else { 1.0 };
                        let part = brick.number(cell, self.axis);
                        return March::Hit { at: now, normal: Vec3::from_slice(&normal), part };
                    }
                },
            };
            // Along a side of the cells, each that it passes must be seen.
            let mask = if is_tied { 0 } else { (1i64 << level) - 1 };
            // The last cells of the octant that the track can reach.
            let last = [0, 1, 2].map(|axis| {
                let (own, corner) = (i64::from(cell[axis]), self.tree.corner[axis]);
                match is_rising[axis] {
                    true => (corner + ((own - corner) | mask)).min(all.high[axis].into()) as i32,
                    false => (corner + ((own - corner) & !mask)).max(all.low[axis].into()) as i32,
                }
            });
            let line = |axis: usize| f64::from(last[axis]) + f64::from(u8::from(is_rising[axis]));
            let exits = Vec3::from([0, 1, 2].map(|axis| time_at(axis, line(axis), f64::INFINITY)));
            (entered, now) = (exits.min_position(), max(now, exits.min_element()));
            let is_out =
                last[entered] == if is_rising[entered] { all.high[entered] } else { all.low[entered] };
            if now > end || is_out {
                let last_point = track.at(now.min(end));
                return if is_tied && self.is_filled_near(last_point, error) {
                    March::Unsure
                } else {
                    March::Miss
                };
            }
            point = track.at(now);
            // Rounding must not lead back, nor out of the octant.
            let (before, ahead) =
                (cell, Range { low: cell, high: cell }.union(Range { low: last, high: last }));
            cell = clamped(cell_at(point), &ahead);
            cell[entered] = last[entered] + if is_rising[entered] { 1 } else { -1 };
            if corner_of(cell) != corner_of(before) {
                found = self.tree.find(cell);
            }
        }
    }

    #[cold]
    fn is_filled_near(&self, point: Vec3, error: f64) -> bool {
        (0..8).any(|corner| self.contains(cell_at(point + cuboid_corner(Vec3::splat(2.0 * error), corner))))
    }
}

#[inline]
fn clamped(cell: Cell, range: &Range) -> Cell {
    [0, 1, 2].map(|axis| cell[axis].max(range.low[axis]).min(range.high[axis]))
}
