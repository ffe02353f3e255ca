//! The check of `styk clash`: from files or named shapes to a report with its verdict and warnings.
//!
//! ```no_run
//! use styk_io::Inputs;
//! use styk_io::clash::{Check, Parts};
//!
//! let parts = Parts::read(&Inputs::list(&["pipes.glb"], &["frame.glb"])?, &[])?;
//! let mut check = Check::default();
//! check.clearance = Some("25mm".parse()?);
//! let report = check.run(parts)?;
//! println!("{} faults; warnings: {:?}", report.failures(), report.warnings());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baseline;
mod bcf;
mod camera;
mod comparison;
mod coverage;
mod filter;
mod finding;
mod formats;
mod load;
mod movement;
mod parts;
mod provenance;
mod report;
mod rounding;
mod rules;
mod split;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use baseline::{Baseline, Known};
pub use filter::Selector;
pub use finding::{Finding, Site};
pub use movement::{Direction, Movement, Outcome, Travel};
pub use parts::{Part, Parts};
pub use provenance::Provenance;
pub use report::Report;
pub use rules::Rules;

use crate::{Error, Length, Result};
use coverage::Coverage;
use filter::Filter;
use rules::Limits;
use styk::clash::PairLengths;

const TOO_FEW_PARTS: &str = "a check needs two parts or more, and the input is one body";

/// An allowed press fit may measure this many times its depth.
const DEPTH_ERROR: f64 = 1.05;

type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// The options of a check. The default checks all pairs, with the lengths that the scenes ask for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Check {
    /// Parts that are apart by less than this are a fault. The default is 0.
    pub clearance: Option<Length>,
    /// Parts that touch keep the `clearance`, as mating faces are meant to. Otherwise a gap of zero breaks it.
    pub allow_touch: bool,
    /// An overlap or a gap of at most this is a touch. The default is what rounding can explain, for each pair.
    pub touch: Option<Length>,
    /// Takes the facets as the design, and not the round surfaces that they stand for.
    pub facets: bool,
    /// Makes each body of a part a part of its own. A file of one part that is checked alone is always split.
    pub split: bool,
    /// Which sets of parts meet, and what they must keep to. The other options fill in what a rule leaves open.
    pub rules: Option<Rules>,
    /// Unless it is empty, only these pairs are checked. A selector that matches no part is an error.
    pub only: Vec<[Selector; 2]>,
    /// These pairs are not checked. A selector that matches no part gives a warning.
    pub ignore: Vec<[Selector; 2]>,
    /// With one, only findings that are new or worse fail.
    pub baseline: Option<Baseline>,
    /// With one, its parts move until they clash with the others, and the report has them there.
    pub movement: Option<Movement>,
    /// Setting this makes a run fail soon after, also in the middle of a pair.
    pub cancel: Arc<AtomicBool>,
}

impl Check {
    /// Checks the parts on rayon's threads. Every mesh counts as solid.
    pub fn run(&self, parts: Parts) -> Result<Report> {
        self.run_with_progress(parts, &|_, _| ())
    }

    /// Also calls `progress` after each pair, on any thread, with the number of pairs done and of all.
    pub fn run_with_progress(
        &self,
        mut parts: Parts,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Report> {
        let general = self.general_limits(&parts)?;
        let mut notes = std::mem::take(&mut parts.notes);
        self.settle_bodies(&mut parts, &general, &mut notes)?;
        let filter = Filter::new(self, &parts, general.clone(), &mut notes)?;
        let motion = self.movement.as_ref().map(|it| self.advance(it, &mut parts, &filter, progress));
        let mut motion = motion.transpose()?;
        let mut findings = self.find(&parts.list, &filter, progress)?;
        let fixed = self.baseline.as_ref().map(|it| comparison::compare(it, &mut findings, &parts, &filter));
        notes.extend(coverage::rounding_note(&findings, &parts.list));
        motion.iter_mut().for_each(|outcome| outcome.reconcile(&findings));
        let Coverage { scope, unchecked } = Coverage::new(self, &parts, &filter, motion.as_ref());
        Ok(Report {
            touch: general.touch.unwrap_or_else(|| findings.iter().map(|it| it.touch).fold(0.0, f64::max)),
            clearance: general.clearance,
            allow_touch: general.allows_touch,
            has_baseline: fixed.is_some(),
            fixed: fixed.unwrap_or_default(),
            sources: parts.sources,
            parts: parts.list,
            unit: parts.unit,
            findings,
            unchecked,
            notes,
            scope,
            motion,
        })
    }

    /// The options, or else what the scenes ask for.
    fn general_limits(&self, parts: &Parts) -> Result<Limits> {
        let in_unit = |length: Option<Length>| length.map(|it| it.in_unit(parts.unit)).transpose();
        Ok(Limits {
            touch: in_unit(self.touch)?.or(parts.touch),
            clearance: in_unit(self.clearance)?.unwrap_or(parts.clearance),
            allows_touch: self.allow_touch || parts.allows_touch == Some(true),
            ..Limits::default()
        })
    }

    /// Splits the parts into their bodies, or else notes those whose bodies cross.
    fn settle_bodies(&self, parts: &mut Parts, general: &Limits, notes: &mut Vec<String>) -> Result<()> {
        if self.split || parts.are_files && parts.list.len() == 1 {
            parts.list = split::into_bodies(std::mem::take(&mut parts.list))?;
        } else {
            notes.extend(split::crossing_note(&parts.list, self.geometric(general.touch))?);
        }
        if parts.are_files && parts.list.len() + parts.failed.len() < 2 {
            let notes = String::from_iter(notes.iter().map(|note| format!(" ({note})")));
            return Err(Error::invalid(format_args!("{TOO_FEW_PARTS}{notes}")));
        }
        Ok(())
    }

    fn geometric(&self, touch: Option<f64>) -> styk::clash::Check<'_> {
        let check = styk::clash::Check::new().facets(self.facets).cancel(&self.cancel);
        touch.into_iter().fold(check, styk::clash::Check::touch)
    }

    fn find(&self, parts: &[Part], filter: &Filter, progress: Progress) -> Result<Vec<Finding>> {
        let found = self.on_pairs(parts, filter, |check| {
            check.clearance(filter.pairings.reach()).gaps(true).progress(progress).run(&parts::bodies(parts))
        });
        let named = |found: styk::clash::Finding| {
            let limits = filter.pairings.of(found.parts[0], found.parts[1]);
            Finding::new(found, parts, limits.unwrap_or(&Limits::default()))
        };
        Ok(found?.into_iter().map(named).collect())
    }

    /// Moves the parts as far as they go.
    fn advance(
        &self,
        movement: &Movement,
        parts: &mut Parts,
        filter: &Filter,
        progress: Progress,
    ) -> Result<Outcome> {
        if self.baseline.is_some() || filter.pairings.has_clearance() {
            return Err(Error::invalid(
                "--move takes no clearance and no baseline; override a scene's with --clearance 0",
            ));
        }
        let ((motion, mut outcome), list) = (movement.plan(&parts.list, parts.unit)?, &mut parts.list);
        let moving = Vec::from_iter((0..list.len()).filter(|&part| filter.is_moving(part)));
        let adjust = |a, b, lengths: &mut PairLengths| {
            filter.adjust([a, b], list, lengths);
            let press_fit =
                filter.pairings.of(a, b).and_then(|limits| limits.press_fit).filter(|&most| most > 0.0);
            lengths.touch =
                press_fit.map(|most| DEPTH_ERROR * most + lengths.touch.unwrap_or(0.0)).or(lengths.touch);
        };
        let stop = self.on_pairs(list, filter, |check| {
            check.each_pair(&adjust).progress(progress).run_moving(&parts::bodies(list), &moving, &motion)
        });
        let time = outcome.enter(stop?, list);
        for part in moving {
            list[part].pose = motion.pose_at(list[part].pose, time).map_err(Error::invalid)?;
        }
        Ok(outcome)
    }

    /// Runs a check that takes the filter's pairs, each with its own lengths.
    fn on_pairs<T>(
        &self,
        parts: &[Part],
        filter: &Filter,
        run: impl FnOnce(styk::clash::Check) -> styk::Result<T>,
    ) -> Result<T> {
        let (roundings, of) = (rounding::of_parts(parts), |part: usize| &parts[part].origin.attributes);
        let accepts = |a, b| filter.accepts(a, b) && !provenance::Attributes::are_nested(of(a), of(b));
        let adjust = |a, b, lengths: &mut PairLengths| filter.adjust([a, b], parts, lengths);
        run(self.geometric(None).rounding(&roundings).matching(&accepts).each_pair(&adjust))
            .map_err(Error::invalid)
    }
}
