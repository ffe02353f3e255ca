//! The findings between the parts of an assembly.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use pyo3::prelude::*;
use styk_cli::ClashFiles;
use styk_io::clash::{Baseline, Check, Movement, Parts, Rules, Selector, Travel};
use styk_io::{Inputs, Length, Unit, UnitRule};

use crate::error::{Error, Result, named};
use crate::shape::{self, posed};
use crate::threads::{ANY_SIZE, abandonable};

/// The JSON report, and the warnings.
type Outcome = (String, Vec<String>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    /// As the command takes them.
    clearance: Option<String>,
    touch: Option<String>,
    allow_touch: bool,
    facets: bool,
    split: bool,
    rules: Option<PathBuf>,
    only: Vec<[String; 2]>,
    ignore: Vec<[String; 2]>,
    baseline: Option<PathBuf>,
    movement: Option<Moves>,
    outputs: [Option<PathBuf>; 4],
}

/// As the command takes them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Moves {
    parts: Vec<String>,
    slide: String,
    /// With one, there is no slide.
    turn: Option<f64>,
    axis: String,
    through: Option<[f64; 3]>,
}

impl Moves {
    fn prepare(self) -> Result<Movement> {
        let travel =
            self.turn.map_or_else(|| Travel::slide(&self.slide), |degrees| Ok(Travel::Turn(degrees)));
        let parts = self.parts.into_iter().map(Selector::Pattern);
        let mut movement = Movement::new(parts, travel.map_err(named("slide"))?, self.axis.as_str().into());
        movement.through = self.through;
        Ok(movement)
    }
}

#[pyfunction]
pub fn clash_files(
    py: Python,
    paths: Vec<PathBuf>,
    against: Vec<PathBuf>,
    units: Vec<String>,
    options: Options,
) -> Result<Outcome> {
    let units: Vec<UnitRule> =
        units.iter().map(|it| it.parse().map_err(named("unit"))).collect::<Result<_>>()?;
    let inputs = Inputs::list(&paths, &against)?;
    let (check, files) = options.prepare(&inputs)?;
    let parts = abandonable(py, ANY_SIZE, move || Ok(Parts::read(&inputs, &units)?))?;
    run(py, check, parts, files)
}

/// `file` has the unit and the `Provenance`, as JSON, of an assembly that the parts were read from.
#[pyfunction]
pub fn clash_shapes(
    py: Python,
    parts: (Vec<String>, shape::Parts),
    against: Option<(Vec<String>, shape::Parts)>,
    file: Option<(Option<f64>, String)>,
    options: Options,
) -> Result<Outcome> {
    let zipped =
        |(names, shapes): (Vec<String>, _)| posed(&shapes).map(|bodies| names.into_iter().zip(bodies));
    let (first, second) = (zipped(parts)?, against.map(zipped).transpose()?);
    let (check, files) = options.prepare(&Inputs::default())?;
    let mut parts =
        abandonable(py, ANY_SIZE, || Ok(second.into_iter().fold(Parts::new(first), Parts::against)))?;
    if let Some((metres, provenance)) = file {
        parts.unit = metres.and_then(Unit::of_metres);
        parts = parts.with_provenance(serde_json::from_str(&provenance).map_err(named("parts"))?);
    }
    run(py, check, parts, files)
}

impl Options {
    fn prepare(self, inputs: &Inputs) -> Result<(Check, ClashFiles)> {
        let files = ClashFiles(self.outputs);
        files.check(inputs, self.baseline.as_ref(), self.rules.as_ref()).map_err(Error::value)?;
        let length =
            |name, text: Option<String>| text.map(|it| it.parse::<Length>().map_err(named(name))).transpose();
        let mut check = Check::default();
        (check.clearance, check.touch) = (length("clearance", self.clearance)?, length("touch", self.touch)?);
        [check.only, check.ignore] = [self.only, self.ignore]
            .map(|pairs| pairs.into_iter().map(|pair| pair.map(Selector::Pattern)).collect());
        (check.allow_touch, check.facets, check.split) = (self.allow_touch, self.facets, self.split);
        check.rules = self.rules.map(Rules::read).transpose()?;
        check.baseline = self.baseline.map(Baseline::read).transpose()?;
        check.movement = self.movement.map(Moves::prepare).transpose()?;
        Ok((check, files))
    }
}

fn run(py: Python, mut check: Check, parts: Parts, files: ClashFiles) -> Result<Outcome> {
    check.prefer_names(&parts);
    // Ctrl-C returns at once, and the check that it leaves behind ends at its next look at `cancel`.
    let cancel = check.cancel.clone();
    let report = abandonable(py, ANY_SIZE, move || Ok(check.run(parts)?));
    let report = report.inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
    abandonable(py, ANY_SIZE, move || {
        files.write(&report)?;
        Ok((report.to_json(), report.warnings()))
    })
}
