//! Path files and scene files.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::prelude::*;
use styk_io::path::{Options, check};
use styk_io::scene::Scene;

use crate::error::{Result, named};
use crate::files::matrix_of;
use crate::robot::Robot;
use crate::shape::Shape;
use crate::threads::{ANY_SIZE, abandonable};

/// The options that describe the cell and its pairs.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Cell {
    obstacles: Vec<PathBuf>,
    up: Vec<String>,
    surfaces: Vec<String>,
    attach: Vec<(String, PathBuf)>,
    forbid: Vec<[String; 2]>,
    resting: Vec<([String; 2], f64)>,
    self_clearance: Option<f64>,
    pair_clearances: Vec<([String; 2], f64)>,
}

impl Cell {
    fn into_options(self) -> Result<Options> {
        let lengths = |pairs: Vec<(_, f64)>| pairs.into_iter().map(|(pair, it)| (pair, it.into())).collect();
        let mut options = Options::default();
        (options.obstacles, options.attached) = (self.obstacles, self.attach);
        (options.up, options.surfaces) = (parsed("up", &self.up)?, self.surfaces);
        (options.forbidden, options.resting) = (self.forbid, lengths(self.resting));
        options.self_clearance = self.self_clearance.map(Into::into);
        options.pair_clearances = lengths(self.pair_clearances);
        Ok(options)
    }
}

/// The options that say how things move.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Motion {
    start: Vec<String>,
    interpolation: String,
    wrap: Option<String>,
    moving: Option<PathBuf>,
    degrees: bool,
}

impl Motion {
    fn add_to(self, options: &mut Options) -> Result<()> {
        options.interpolation = self.interpolation.parse().map_err(named("interpolation"))?;
        options.wrap = parsed("wrap", self.wrap.as_slice())?.pop();
        (options.start, options.moving, options.degrees) =
            (parsed("start", &self.start)?, self.moving, self.degrees);
        Ok(())
    }
}

/// The report as JSON. `words` holds the units, the fixed joints and the skipped columns, as the command takes them.
#[pyfunction]
pub fn check_path(
    robot: &Bound<Robot>,
    file: PathBuf,
    cell: Cell,
    allowed: Vec<[String; 2]>,
    words: [Vec<String>; 3],
    lengths: [Option<f64>; 2],
    motion: Motion,
) -> Result<String> {
    let (py, robot, [units, fixed, skipped]) = (robot.py(), robot.get().0.clone(), words);
    let mut options = cell.into_options()?;
    (options.allowed, options.skipped_columns) = (allowed, skipped);
    (options.units, options.fixed) = (parsed("unit", &units)?, parsed("fixed", &fixed)?);
    motion.add_to(&mut options)?;
    [options.clearance, options.accuracy] = lengths.map(|length| length.map(Into::into));
    abandonable(py, ANY_SIZE, move || Ok(check(&robot, file, &options)?.to_json()))
}

fn parsed<T: FromStr<Err: Display>>(argument: &str, words: &[String]) -> Result<Vec<T>> {
    words.iter().map(|word| word.parse().map_err(named(argument))).collect()
}

/// The name, the shape, whether that is a mesh, and the pose.
type Part = (String, Shape, bool, [[f64; 4]; 4]);

/// The parts and the warnings.
#[pyfunction]
pub fn load_scene(py: Python, path: PathBuf) -> Result<(Vec<Part>, Vec<String>)> {
    abandonable(py, ANY_SIZE, move || {
        let scene = Scene::read(&path)?;
        scene.unscaled.check(scene.unit).map_err(named(path.display()))?;
        let part = |(name, (shape, pose)): (_, (styk::Shape, _))| {
            let is_mesh = shape.as_mesh().is_some();
            (name, shape.into(), is_mesh, matrix_of(pose))
        };
        Ok((scene.names.into_iter().zip(scene.parts).map(part).collect(), scene.warnings))
    })
}
