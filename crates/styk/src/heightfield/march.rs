//! A ray over the ground, from block to block of the pyramid (Tevs, Ihrke and Seidel, 2008).
//!
//! The ray's height over the surface is linear between the edges that it crosses. The march goes on while that is
//! surely positive, and the hit is where it turns surely negative, so no ray slips between two triangles.

use super::pyramid::FIRST_LEVEL;
use super::{HeightField, slopes, surface};
use crate::grid::{March, Track};
use crate::math::{Aabb, Vec2, Vec3, max, min};

/// A track that is not known to this share of a cell is not marched.
const COARSEST: f64 = 1e-3;

impl HeightField {
    #[inline]
    pub(super) fn march_from_above(&self, given: &Track) -> March {
        let (all, per_cell) = (self.pyramid.root(), self.spacing.recip());
        let (scale, error) = (per_cell.extend(1.0), given.error * per_cell.max_element());
        if all.is_empty() || error.is_nan() || error >= COARSEST {
            return March::Unsure;
        }
        // In columns, rows and height. No height is off by more than `doubt`.
        let doubt = given.error + 2.0 * error * (all.high - all.low);
        let anchor = self.turned(given.anchor) * scale + self.middle().extend(0.0);
        let track = Track { anchor, direction: self.turned(given.direction) * scale, error, ..*given };
        let low = Vec3::new(-error, -error, f64::NEG_INFINITY);
        let high = (2.0 * self.middle() + error).extend(all.high + 2.0 * doubt);
        let Some([mut now, mut end]) = track.within(&Aabb { low, high }) else { return March::Miss };
        let (speed, pace) = (track.direction, track.direction.recip());
        let height = |s: f64| anchor.z + speed.z * s;
        if height(now) <= all.low + doubt || !track.at(now).is_finite() {
            return March::Unsure;
        }
        if speed.z < 0.0 {
            end = min(end, (all.low - 3.0 * doubt - anchor.z) * pace.z);
        }
        let (is_rising, top) = ([speed.x > 0.0, speed.y > 0.0], self.pyramid.top());
        let crossed = ((end - now) * max(speed.x.abs(), speed.y.abs())) as u32;
        let mut level = if crossed < 4 { 0 } else { (crossed.ilog2() as usize - 1).clamp(FIRST_LEVEL, top) };
        let mut cell = self.cell_at(track.at(now).truncate());
        loop {
            let at = [cell[0] >> level, cell[1] >> level];
            let [first, last] = self.ends(level, at);
            // The grid's own sides are left to `end`.
            let exit = |axis: usize| {
                let line = if is_rising[axis] { last[axis] } else { first[axis] };
                let is_inner = (line != 0) & (line != self.cells[axis]) & (speed[axis] != 0.0);
                if is_inner { (line as i32 as f64 - anchor[axis]) * pace[axis] } else { f64::INFINITY }
            };
            // Rounding must not lead back, nor out of the block.
            let onwards = |cell: [usize; 2], s: f64| {
                let new = self.cell_at(track.at(s).truncate());
                [0, 1].map(|axis| match is_rising[axis] {
                    true => new[axis].max(cell[axis]).min(last[axis] - 1),
                    false => new[axis].min(cell[axis]).max(first[axis]),
                })
            };
            let exits = [exit(0), exit(1)];
            let axis = usize::from(exits[1] < exits[0]);
            let later = max(min(exits[axis], end), now);
            let lowest = min(height(now), height(later)) - doubt;
            if level > 0 {
                let block = self.stored_block(level, at);
                if block.has_hole || lowest <= block.high {
                    let ceiling = block.high + 2.0 * doubt;
                    if !block.has_hole && height(now) > ceiling {
                        now = max(now, min((ceiling - anchor.z) * pace.z, later));
                        cell = onwards(cell, now);
                    }
                    level = if level == FIRST_LEVEL { 0 } else { level - 1 };
                    continue;
                }
            } else {
                let corners @ [a, b, c, d] = self.corner_heights(cell);
                if self.is_hole(cell[1], cell[0]) {
                    return March::Unsure;
                }
                if lowest <= max(max(a, b), max(c, d))
                    && let Some(found) = self.in_cell(cell, corners, &track, [now, later], doubt)
                {
                    return found;
                }
            }
            if later >= end {
                return March::Miss;
            }
            if level > 0 {
                cell = onwards(cell, later);
            }
            let line = if is_rising[axis] { last[axis] } else { first[axis] };
            (now, cell[axis]) = (later, line - usize::from(!is_rising[axis]));
            let above = (level + 1).max(FIRST_LEVEL);
            if line.trailing_zeros() as usize >= above {
                level = above;
            }
        }
    }

    /// `None` if the track stays above the cell.
    #[inline]
    fn in_cell(
        &self,
        cell: [usize; 2],
        corners: [f64; 4],
        track: &Track,
        span: [f64; 2],
        doubt: f64,
    ) -> Option<March> {
        let origin = Vec2::new(cell[0] as i32 as f64, cell[1] as i32 as f64);
        let fractions = |s: f64| track.at(s).truncate() - origin;
        let sample = |s: f64| (s, track.at(s).z - surface(corners, fractions(s)));
        let [before, after] = span.map(|s| fractions(s).x - fractions(s).y);
        let share = if before * after < 0.0 { before / (before - after) } else { 1.0 };
        let (start, diagonal) = (sample(span[0]), sample(span[0] + (span[1] - span[0]) * share));
        let (from, to) = if diagonal.1 > doubt { (diagonal, sample(span[1])) } else { (start, diagonal) };
        if start.1 <= doubt || to.1.abs() <= doubt {
            return Some(March::Unsure);
        }
        if to.1 > doubt {
            return None;
        }
        let at = from.0 + (to.0 - from.0) * (from.1 / (from.1 - to.1));
        let place = fractions(at);
        // On an edge, the lowest of the parts must be named.
        if min(min(place.min_element(), 1.0 - place.max_element()), (place.x - place.y).abs()) <= track.error
        {
            return Some(March::Unsure);
        }
        let half = usize::from(place.x < place.y);
        let normal = self.turned((-slopes(corners, half) / self.spacing).extend(1.0).normalize());
        Some(March::Hit { at, normal, part: self.number(cell, half) })
    }
}
