//! Queries on all the pairs of a scene.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::bounds::{aabb_of, with_rounding};
use super::view::Nearest;
use super::{BodyId, Scene};
use crate::error::{Result, check_length};
use crate::{Body, Counts, Distance};

/// Fewer pairs than this are tested on the calling thread. Waking another takes as long as they do.
const PARALLEL_PAIRS: usize = 128;
const PAIRS_PER_JOB: usize = 8;

impl<const D: usize> Scene<D> {
    /// Whether there are any [`Self::colliding_pairs`]. It stops soon after the first.
    pub fn any_collision(&self) -> bool {
        let mut candidates = Vec::new();
        self.list_candidates(0.0, &mut candidates);
        any(&candidates, |&pair| {
            let [a, b] = self.bodies_of(pair);
            crate::intersects(a, b)
        })
    }

    /// Every pair that [`intersects`](crate::intersects), but for those that groups or
    /// [`Self::set_ignored`] rule out. Large scenes use rayon's threads.
    pub fn colliding_pairs(&self) -> Vec<[BodyId; 2]> {
        let mut pairs = Vec::new();
        self.list_within(0.0, &mut pairs);
        pairs
    }

    /// As [`Self::colliding_pairs`], for [`within`](crate::within). It fails if `distance` is negative or NaN.
    pub fn pairs_within(&self, distance: f64) -> Result<Vec<[BodyId; 2]>> {
        let mut pairs = Vec::new();
        self.pairs_within_into(distance, &mut pairs).map(|()| pairs)
    }

    /// [`Self::pairs_within`] into a list that is cleared first, so that its memory is used again.
    pub fn pairs_within_into(&self, distance: f64, pairs: &mut Vec<[BodyId; 2]>) -> Result<()> {
        self.list_within(check_distance("distance", distance)?, pairs);
        Ok(())
    }

    /// The broad phase alone: the pairs whose aligned boxes are within `distance` along every axis.
    ///
    /// They include all of [`Self::pairs_within`]. An unbounded body is a candidate with every other.
    #[doc(alias("broad phase"))]
    pub fn candidate_pairs(&self, distance: f64) -> Result<Vec<[BodyId; 2]>> {
        let mut pairs = Vec::new();
        self.candidate_pairs_into(distance, &mut pairs).map(|()| pairs)
    }

    /// [`Self::candidate_pairs`] into a list that is cleared first.
    pub fn candidate_pairs_into(&self, distance: f64, pairs: &mut Vec<[BodyId; 2]>) -> Result<()> {
        self.list_candidates(check_distance("distance", distance)?, pairs);
        Ok(())
    }

    /// The pair with the least [`distance`](crate::distance), the lowest of equals, among those that groups
    /// and [`Self::set_ignored`] allow.
    pub fn closest_pair(&self) -> Option<([BodyId; 2], Distance<D>)> {
        let (tree, mut nearest) = (self.tree(), Nearest::new(f64::INFINITY));
        for (a, body) in self.iter() {
            let own = tree.groups(a.index());
            let mask = if own.member_of == 0 { 0 } else { own.mask };
            tree.search(&aabb_of(&body.0), mask, nearest.limit, &mut |index| {
                let pair = [a, self.ids[index]];
                if a < pair[1]
                    && tree.groups(index).mask & own.member_of != 0
                    && !self.ignored.contains(&pair)
                {
                    nearest.offer(pair, body, self.body_at(index));
                }
                ControlFlow::Continue(nearest.limit)
            });
        }
        nearest.best
    }

    pub(super) fn list_candidates(&self, distance: f64, pairs: &mut Vec<[BodyId; 2]>) {
        self.tree().near_pairs(&self.placements, &self.ids, with_rounding(distance), pairs);
        if !self.ignored.is_empty() {
            pairs.retain(|pair| !self.ignored.contains(pair));
        }
    }

    fn list_within(&self, distance: f64, pairs: &mut Vec<[BodyId; 2]>) {
        self.list_candidates(distance, pairs);
        for_each(pairs, |pair| {
            let [a, b] = self.bodies_of(*pair);
            if crate::within(a, b, distance) != Ok(true) {
                pair[0] = BodyId::VACANT;
            }
        });
        pairs.retain(|pair| pair[0] != BodyId::VACANT);
    }

    #[inline]
    pub(super) fn bodies_of(&self, [a, b]: [BodyId; 2]) -> [Body<'_, D>; 2] {
        [self.body_at(a.index()), self.body_at(b.index())]
    }
}

/// Tests pairs, on rayon's threads if there are enough of both.
pub(super) fn for_each<T: Send>(pairs: &mut [T], test: impl Fn(&mut T) + Sync + Send) {
    in_chunks(pairs, |pairs| pairs.iter_mut().for_each(&test));
}

/// The same, for a test that takes several in a row.
pub(super) fn in_chunks<T: Send>(pairs: &mut [T], test: impl Fn(&mut [T]) + Sync + Send) {
    if pairs.len() >= PARALLEL_PAIRS && rayon::current_num_threads() > 1 {
        let job = |pairs: &mut [T]| Counts::withheld(|| test(pairs));
        pairs.par_chunks_mut(PAIRS_PER_JOB).map(job).reduce(Counts::default, Counts::plus).record();
    } else {
        test(pairs);
    }
}

/// Whether any passes. Rounds double in size, so the work is at most twice the least, at any thread count.
pub(super) fn any<T: Sync>(items: &[T], test: impl Fn(&T) -> bool + Sync) -> bool {
    let (mut round, mut done) = (Vec::new(), 0);
    while done < items.len() && round.iter().all(|&(_, passes): &(&T, bool)| !passes) {
        round.clear();
        round.extend(items[done..].iter().take(done + 1).map(|item| (item, false)));
        for_each(&mut round, |(item, passes)| *passes = test(item));
        done += round.len();
    }
    round.iter().any(|&(_, passes)| passes)
}

/// A distance may be infinite.
pub(super) fn check_distance(name: &'static str, distance: f64) -> Result<f64> {
    if distance > 0.0 { Ok(distance) } else { check_length(name, distance) }
}
