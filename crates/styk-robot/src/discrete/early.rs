//! A robot's first configurations, tested on its shapes alone. That is far sooner than building its approximations.
//!
//! Only a verdict that the full search is bound to share is given, so none depends on earlier queries.

use std::sync::atomic::Ordering;

use styk_kernel::math::Sphere;

use super::Workspace;
use crate::checker::compiled::Model;
use crate::{Checker, Result};

/// So many of these queries cost about as much as the approximations do.
const EARLY_QUERIES: u32 = 256;

impl Checker {
    /// Whether the configuration collides, or `None` if that is left to the full search.
    #[cold]
    pub(super) fn collides_early(&self, configuration: &[f64]) -> Result<Option<bool>> {
        if !self.model().tests_any_pair || self.early_queries.fetch_add(1, Ordering::Relaxed) >= EARLY_QUERIES
        {
            return Ok(None);
        }
        self.at(configuration, |space, model, rounding| {
            // The full search may report a hit up to its accuracy and rounding beyond a pair's clearance.
            let band = self.settings.tolerance + 4.0 * rounding;
            space.search_spheres(model, self.settings.clearance + band);
            let mut verdict = Some(false);
            for pair in space.broad_phase.found.iter().map(|candidate| candidate.pair) {
                let (clearance, poses) = (model.clearance(pair), space.poses(model, pair));
                let limit = clearance + band + 4.0 * model.pieces[pair[1]].rounding();
                match model.posed(pair, &poses).distance(limit, self.settings.accuracy()) {
                    Some(gap) if gap.upper <= clearance + 0.5 * rounding => return Some(true),
                    Some(_) => verdict = None,
                    None => {}
                }
            }
            verdict
        })
    }
}

impl Workspace {
    /// The broad phase, with the kinematics in doubles.
    fn search_spheres(&mut self, model: &Model, margin: f64) {
        self.place(model);
        self.broad_phase.reset(model, 1);
        for (number, piece) in model.pieces[..model.carried].iter().enumerate() {
            let center = self.frames[piece.frame].apply(piece.sphere.center);
            self.broad_phase.set(0, number, Sphere { center, ..piece.sphere });
        }
        self.broad_phase.search(model, margin);
    }
}
