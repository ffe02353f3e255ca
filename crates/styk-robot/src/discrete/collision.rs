//! Whether a configuration collides.

use std::sync::Arc;

use super::{Margin, Workspace};
use crate::checker::compiled::Model;
use crate::checker::{Settings, in_parallel};

use crate::{Checker, Result};

impl Checker {
    /// Whether any tested pair touches, or is within the [required clearance](Self::require_clearance).
    ///
    /// `false` is proven, the rounding of the kinematics included. `true` may mean a gap within rounding or,
    /// with a curved shape, within the [tolerance](Self::set_tolerance). If no pair is tested, this and
    /// every other query that could say "free" gives [`Error::Untested`](crate::Error::Untested).
    #[doc(alias("self collision", "is state valid"))]
    pub fn collides(&self, configuration: &[f64]) -> Result<bool> {
        if !self.model().is_prepared()
            && let Some(verdict) = self.collides_early(configuration)?
        {
            return Ok(verdict);
        }
        Ok(self.colliding_pieces(configuration)?.is_some())
    }

    /// The names of one pair that makes [`Self::collides`] true. An obstacle comes second.
    pub fn colliding_pair(&self, configuration: &[f64]) -> Result<Option<[Arc<str>; 2]>> {
        Ok(self.colliding_pieces(configuration)?.map(|pair| self.model().names(pair)))
    }

    /// The names of all pairs that make [`Self::collides`] true, sorted and each once. An obstacle comes second.
    pub fn colliding_pairs(&self, configuration: &[f64]) -> Result<Vec<[Arc<str>; 2]>> {
        let mut pairs = self.at(configuration, |space, model, rounding| {
            space.filter_f32(model, Margin::Required(self.settings.clearance), rounding, false);
            Vec::from_iter(space.narrow_phase(model, &self.settings, rounding).map(|pair| model.names(pair)))
        })?;
        pairs.sort_unstable();
        pairs.dedup();
        self.tested_model().map(|_| pairs)
    }

    /// [`Self::collides`] for each configuration, on all of rayon's threads.
    pub fn collides_batch(&self, configurations: &[impl AsRef<[f64]> + Sync]) -> Result<Vec<bool>> {
        in_parallel("configuration", configurations, |values| self.collides(values.as_ref()))
    }

    /// [`Self::colliding_pair`] for each configuration, on all of rayon's threads.
    pub fn colliding_pair_batch(
        &self,
        configurations: &[impl AsRef<[f64]> + Sync],
    ) -> Result<Vec<Option<[Arc<str>; 2]>>> {
        in_parallel("configuration", configurations, |values| self.colliding_pair(values.as_ref()))
    }

    fn colliding_pieces(&self, configuration: &[f64]) -> Result<Option<[usize; 2]>> {
        let pair = self
            .at(configuration, |space, model, rounding| space.pair_within(model, &self.settings, rounding))?;
        self.tested_model().map(|_| pair)
    }
}

impl Workspace {
    /// A tested pair that is within its required clearance, as configured. `rounding` is that of the chain.
    pub fn pair_within(&mut self, model: &Model, settings: &Settings, rounding: f64) -> Option<[usize; 2]> {
        let sure = self.filter_f32(model, Margin::Required(settings.clearance), rounding, true);
        if sure.is_some() || self.broad_phase.found.is_empty() {
            return sure;
        }
        self.narrow_phase(model, settings, rounding).next()
    }

    /// Those of the mid phase's candidates that are within their required clearance.
    fn narrow_phase(
        &mut self,
        model: &Model,
        settings: &Settings,
        rounding: f64,
    ) -> impl Iterator<Item = [usize; 2]> {
        self.place(model);
        let space = &*self;
        space.broad_phase.found.iter().map(|candidate| candidate.pair).filter(move |&pair| {
            let margin = model.clearance(pair) + rounding + model.pieces[pair[1]].rounding();
            model.posed(pair, &space.poses(model, pair)).are_within(margin, settings.accuracy())
        })
    }
}
