//! The least distance over the tested pairs, and how it changes with the joints.

use std::sync::Arc;

use styk::Distance;

use super::distances::FARTHEST;
use super::{Margin, Workspace};
use crate::checker::compiled::Model;
use crate::checker::in_parallel;
use crate::{Checker, Result};

/// The search starts with the pairs within this share of the robot's reach.
const FIRST_MARGIN: f64 = 1.0 / 32.0;

/// The outer hulls only rank the pairs, so this share of the margin is accuracy enough.
const RANKING_ACCURACY: f64 = 1.0 / 16.0;

/// The nearest of the tested pairs in one configuration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clearance {
    /// Their distance. Where they overlap, it is minus the length of the shortest translation that parts them.
    pub distance: f64,
    /// No tested pair is nearer than this, all rounding included.
    pub lower: f64,
    /// This pair is no farther apart than this, all rounding included.
    pub upper: f64,
    /// Their names. An obstacle comes second.
    pub between: [Arc<str>; 2],
    /// The point of each that is nearest to the other, or deepest in it, in the world.
    pub points: [[f64; 3]; 2],
    /// The unit direction from the first to the second.
    pub normal: [f64; 3],
    /// The derivative of `distance` by each value of the configuration. Where the nearest points are not
    /// unique it is that for `points`.
    pub gradient: Vec<f64>,
}

/// The bounds of `gap` include the rounding of the kinematics, and its lower one holds for all pairs.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub pair: [usize; 2],
    pub gap: Distance,
}

/// Whether to find the depth where shapes that are not convex overlap, which is costly. If not, it counts as 0.
#[derive(Clone, Copy)]
pub(crate) enum Overlaps {
    Measured,
    Unmeasured,
}

impl Checker {
    /// The nearest of the tested pairs, or `None` if no pair is tested. The required clearance plays no part.
    #[doc(alias("signed distance", "minimum distance"))]
    pub fn clearance(&self, configuration: &[f64]) -> Result<Option<Clearance>> {
        self.at(configuration, |space, model, rounding| {
            let nearest = space.nearest(
                model,
                f64::INFINITY,
                rounding,
                self.settings.accuracy(),
                Overlaps::Measured,
            )?;
            let Distance { distance, lower, upper, point_a, point_b, normal, .. } = nearest.gap;
            let (between, points) = (model.names(nearest.pair), [point_a, point_b]);
            let mut gradient = vec![0.0; configuration.len()];
            space.each_rate(model, nearest.pair, &nearest.gap, |variable, rate| gradient[variable] += rate);
            Some(Clearance { distance, lower, upper, between, points, normal, gradient })
        })
    }

    /// [`Self::clearance`] for each configuration, on all of rayon's threads.
    pub fn clearance_batch(
        &self,
        configurations: &[impl AsRef<[f64]> + Sync],
    ) -> Result<Vec<Option<Clearance>>> {
        in_parallel("configuration", configurations, |values| self.clearance(values.as_ref()))
    }
}

impl Workspace {
    /// The nearest pair as configured, unless all are farther apart than `limit`.
    pub fn nearest(
        &mut self,
        model: &Model,
        limit: f64,
        rounding: f64,
        accuracy: f64,
        overlaps: Overlaps,
    ) -> Option<Nearest> {
        self.place(model);
        let limit = limit.min(FARTHEST);
        let (mut margin, mut growth) = ((FIRST_MARGIN * model.chain.reach).max(accuracy), 2.0);
        loop {
            margin = margin.min(limit);
            let found = self.nearest_within(model, margin, rounding, accuracy, overlaps);
            match found {
                Some(nearest) if nearest.gap.upper <= margin => return found,
                _ if margin >= limit => return found,
                Some(nearest) => margin = 2.0 * nearest.gap.upper,
                None => (margin, growth) = (margin * growth, 2.0 * growth),
            }
        }
    }

    fn nearest_within(
        &mut self,
        model: &Model,
        margin: f64,
        rounding: f64,
        accuracy: f64,
        overlaps: Overlaps,
    ) -> Option<Nearest> {
        let error = |pair: [usize; 2]| rounding + model.pieces[pair[1]].rounding();
        self.filter_f32(model, Margin::Same(margin), rounding, false);
        self.ranked.clear();
        for pair in self.broad_phase.found.iter().map(|candidate| candidate.pair) {
            let poses = self.poses(model, pair);
            let posed = model.posed(pair, &poses);
            let gap = posed.hull_distance(margin + error(pair), RANKING_ACCURACY * margin);
            self.ranked.extend(gap.map(|gap| (posed.signed_bound(gap.lower - error(pair)), pair)));
        }
        self.ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut best, mut lower, mut limit) = (None::<Nearest>, margin, margin);
        for &(bound, pair) in &self.ranked {
            if bound > limit {
                break;
            }
            let poses = self.poses(model, pair);
            let (posed, reach) = (model.posed(pair, &poses), limit + error(pair));
            let gap = match overlaps {
                Overlaps::Measured => posed.signed_distance(reach, accuracy),
                Overlaps::Unmeasured => posed.distance(reach, accuracy),
            };
            let Some(mut gap) = gap else { continue };
            gap.upper += error(pair);
            (lower, limit) = (lower.min(gap.lower - error(pair)), limit.min(gap.upper));
            if best.is_none_or(|best| gap.distance < best.gap.distance) {
                best = Some(Nearest { pair, gap });
            }
        }
        best.as_mut()?.gap.lower = lower;
        best
    }
}
