//! Seating bodies so that those under one node are near each other.

use super::node::{Box32, Node};
use super::{HOME_GROWTH, LEAVES_AHEAD, NOBODY, Tree};
use crate::bvh::seating::{Key, seat};
use crate::math::simd::{LANES, vectorized};
use crate::math::{max, min};
use crate::scene::bounds::Placements;

/// How many bodies speak for all in choosing an origin.
const SAMPLE: usize = 32;

impl<const D: usize> Tree<D> {
    pub(super) fn arrange_all(&mut self, bodies: &Placements<D>, parallel: bool) {
        self.seats.clear();
        self.seats
            .extend((0..).zip(&self.seat_of).filter(|&(_, &seat)| seat != NOBODY).map(|(body, _)| body));
        self.follow_crowd(bodies);
        self.levels.iter_mut().for_each(Vec::clear);
        self.arrange_from(0, parallel);
        (self.settled_leaves, self.changes) = (self.homes.len(), 0);
    }

    /// Arranges and loads the leaves from `first` on. Empty seats go last.
    pub(super) fn arrange_from(&mut self, first: usize, parallel: bool) {
        let (start, leaves) = (first * LANES, self.seats.len().div_ceil(LANES));
        let key = |body: u32| Key::new(self.items[body as usize].twice_center(), body);
        self.keys.clear();
        self.keys.extend(self.seats.drain(start..).filter(|&body| body != NOBODY).map(key));
        let count = self.keys.len();
        self.keys.resize(2 * count, Key::default());
        self.seats.resize(leaves * LANES, NOBODY);
        let ((keys, spare), seats) = (self.keys.split_at_mut(count), &mut self.seats[start..start + count]);
        seat(keys, spare, seats, start, parallel);
        for (seat, &body) in (start as u32..).zip(&*seats) {
            self.seat_of[body as usize] = seat;
        }
        self.levels[0].resize(leaves, Node::EMPTY);
        self.levels[1].resize(leaves.div_ceil(LANES), Node::EMPTY);
        self.is_stale.resize(leaves, false);
        self.homes.truncate(first);
        vectorized!(simd => for leaf in first..leaves {
            self.prefetch(leaf + LEAVES_AHEAD);
            self.load(simd, leaf);
            let bounds = self.refit(simd, 0, leaf);
            self.homes.push(bounds.grown(HOME_GROWTH));
        });
    }

    /// Moves the origin to the median centre of a sample, which outliers do not sway. That takes every
    /// box anew, so it waits until the median is well beyond the nearer quartile. No seat may be empty.
    fn follow_crowd(&mut self, bodies: &Placements<D>) {
        let (mut median, mut shift, mut spread) = ([0.0; D], 0.0, 0.0);
        for axis in 0..D {
            let (mut centers, mut count) = ([0.0; SAMPLE], 0);
            for &body in self.seats.iter().step_by(self.seats.len().div_ceil(SAMPLE).max(1)) {
                let aabb = bodies.aabb(body as usize);
                centers[count] = 0.5 * (aabb.low[axis] + aabb.high[axis]);
                count += 1;
            }
            centers[..count].sort_unstable_by(f64::total_cmp);
            let [lower, middle, upper] = [1, 2, 3].map(|quarters| centers[count * quarters / 4]);
            median[axis] = middle;
            shift = max(shift, (middle - self.origin[axis]).abs());
            spread = max(spread, min(middle - lower, upper - middle));
        }
        if shift > 2.0 * spread {
            self.origin = median;
            for &body in &self.seats {
                self.items[body as usize].set_box(&Box32::narrowed(&bodies.aabb(body as usize), &median));
            }
        }
    }
}
