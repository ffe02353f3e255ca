//! Convex pieces and spheres that cover a shape.

use std::path::PathBuf;

use pyo3::prelude::*;
use styk::approximate::Approximator;
use styk_io::Urdf;
use styk_io::approximate::{Kind, Subject};

use crate::error::Result;
use crate::shape::Shape;
use crate::threads::interruptible;

/// The tolerance, and the most pieces.
type Goal = (Option<f64>, Option<usize>);

/// Each link's name and error, and the warnings.
type Report = (Vec<(String, f64)>, Vec<String>);

fn options<'a>((tolerance, most): Goal) -> Approximator<'a> {
    let options = tolerance.into_iter().fold(Approximator::new(), Approximator::tolerance);
    most.into_iter().fold(options, Approximator::at_most)
}

/// The vertices of each piece, and the error.
#[pyfunction]
pub fn decompose(py: Python, shape: &Shape, goal: Goal) -> Result<(Vec<Vec<[f64; 3]>>, f64)> {
    interruptible(py, |stop| {
        let found = options(goal).progress(&|_| stop.check()).convex(shape.get("shape")?)?;
        Ok((
            found.pieces.iter().filter_map(styk::Shape::polytope).map(|it| it.vertices).collect(),
            found.error,
        ))
    })
}

/// The centres, the radii and the error.
#[pyfunction]
pub fn cover_with_spheres(py: Python, shape: &Shape, goal: Goal) -> Result<(Vec<[f64; 3]>, Vec<f64>, f64)> {
    interruptible(py, |stop| {
        let found = options(goal).progress(&|_| stop.check()).spheres(shape.get("shape")?)?;
        let (centers, radii) = found.spheres.iter().map(|it| (it.center, it.radius)).unzip();
        Ok((centers, radii, found.error))
    })
}

#[pyfunction]
pub fn approximate_file(
    py: Python,
    files: [PathBuf; 2],
    spheres: bool,
    goal: Goal,
    scale: Option<f64>,
    packages: Vec<PathBuf>,
) -> Result<Report> {
    let ([source, output], kind) = (files, if spheres { Kind::Spheres } else { Kind::Convex });
    interruptible(py, |stop| {
        let subject = match styk_io::is_mesh_file(&source) {
            true => Subject::mesh(&source, scale, false)?,
            false if scale.is_some() => {
                return Err(crate::error::Error::value("scale is for a mesh file, and not for a robot"));
            }
            false => Subject::robot(&packages.into_iter().fold(Urdf::new(&source), Urdf::package_path))?,
        };
        subject.check_output(kind, &output)?;
        let found = subject.approximate(kind, options(goal), &|_| stop.check())?;
        found.save(&output)?;
        Ok((found.links.into_iter().map(|link| (link.name, link.error)).collect(), found.warnings))
    })
}
