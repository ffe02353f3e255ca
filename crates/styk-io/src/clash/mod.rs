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
mod filter;
mod formats;
mod load;
mod parts;
mod report;

pub use baseline::Baseline;
pub use filter::Selector;
pub use parts::{Part, Parts};
pub use report::{Finding, Report};

use crate::{Error, Length, Result};
use filter::Filter;

/// The options of a check. The default checks all pairs, with the lengths that the scenes ask for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Check {
    /// Parts that are apart by less than this are a fault. The default is 0.
    pub clearance: Option<Length>,
    /// An overlap or a gap of at most this is a touch. The default hides the rounding of the files.
    pub touch: Option<Length>,
    /// Unless it is empty, only these pairs are checked. A selector that matches no part is an error.
    pub only: Vec<[Selector; 2]>,
    /// These pairs are not checked. A selector that matches no part gives a warning.
    pub ignore: Vec<[Selector; 2]>,
    /// With one, only findings that are new or worse fail.
    pub baseline: Option<Baseline>,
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
        let unit = parts.unit;
        let touch = self.touch.map(|given| given.in_unit(unit)).transpose()?.or(parts.touch);
        let clearance = self.clearance.map_or(Ok(parts.clearance), |given| given.in_unit(unit))?;
        let filter = Filter::new(self, &mut parts)?;
        let accepts = |a, b| filter.accepts(a, b);
        let check =
            styk::clash::Check::new().rounding(&parts.roundings).clearance(clearance).matching(&accepts);
        let check = touch.into_iter().fold(check, styk::clash::Check::touch);
        let found = check.progress(progress).run(&parts::bodies(&parts.list)).map_err(Error::invalid)?;
        let touch = touch.unwrap_or_else(|| found.iter().map(|it| it.touch).fold(0.0, f64::max));
        let finding = |found| {
            let mut finding = Finding::new(found, &parts.list);
            finding.is_new = self.baseline.as_ref().map(|baseline| baseline.is_new(&finding, unit));
            finding
        };
        Ok(Report {
            findings: found.into_iter().map(finding).collect(),
            scope: filter::describe(self, parts.has_sides),
            sources: parts.sources,
            parts: parts.list,
            notes: parts.notes,
            unit,
            touch,
            clearance,
            has_baseline: self.baseline.is_some(),
        })
    }
}
