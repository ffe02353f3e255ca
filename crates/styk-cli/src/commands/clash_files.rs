//! The files that a clash check writes. The Python package writes them the same way.

use std::path::PathBuf;

use styk_io::clash::Report;
use styk_io::{Inputs, write_by_rename};

use super::outputs::check_outputs;
use crate::error::Result;
use crate::html::findings_page;

/// The paths of the JSON report, the CSV report, the page and the BCF archive, where each is wanted.
#[doc(hidden)]
pub struct ClashFiles(pub [Option<PathBuf>; 4]);

impl ClashFiles {
    /// Refuses outputs that would overwrite an input or each other. Only the JSON may replace the baseline.
    pub fn check(&self, inputs: &Inputs, baseline: Option<&PathBuf>, rules: Option<&PathBuf>) -> Result<()> {
        let [json, csv, html, bcf] = self.0.each_ref().map(Option::as_ref);
        let outputs = [("json", json), ("csv", csv), ("html", html), ("bcf", bcf)];
        check_outputs(baseline, &outputs[1..])?;
        check_outputs(inputs.paths().chain(rules), &outputs)
    }

    pub fn write(&self, report: &Report) -> styk_io::Result<()> {
        let [json, csv, html, bcf] = &self.0;
        // First, since it is the one that a report can be unfit for.
        bcf.iter().try_for_each(|path| write_by_rename(path, &report.to_bcf()?))?;
        html.iter().try_for_each(|path| write_by_rename(path, &findings_page(report, &report.meshes()?)))?;
        json.iter().try_for_each(|path| write_by_rename(path, report.to_json().as_bytes()))?;
        csv.iter().try_for_each(|path| write_by_rename(path, &report.to_csv()))
    }
}
