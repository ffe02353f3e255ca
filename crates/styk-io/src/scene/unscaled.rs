//! A body's file is never converted. One in another unit is far too small or too large, and misses its contacts.

use std::path::PathBuf;

use super::{Body, Files};
use crate::Unit;

/// The files of bodies that have no `scale`, each with the unit in metres that it states, if any.
#[derive(Clone, Debug, Default)]
pub struct Unscaled(Vec<(PathBuf, Option<f64>)>);

impl Unscaled {
    /// The bodies must have been built. The parts of compounds count too.
    pub fn among<'a>(bodies: impl IntoIterator<Item = &'a Body>, files: &Files) -> Self {
        let mut found = Vec::new();
        for body in bodies {
            let path = body.file.value.as_ref().filter(|_| body.scale.value.is_none());
            found.extend(path.map(|path| (path.clone(), files.metres_per_unit(path))));
            found.extend(body.parts.value.iter().flat_map(|parts| Self::among(parts, files).0));
        }
        Self(found)
    }

    /// The unit of the first that states one.
    pub(super) fn unit(&self) -> Option<Unit> {
        self.stated().next().and_then(|(_, metres)| Unit::of_metres(metres))
    }

    /// Where the scene has no unit, a mesh file that states none cannot stand beside one that does.
    pub(crate) fn check_all_stated(&self) -> Result<(), String> {
        let unstated = self.0.iter().find(|(path, metres)| metres.is_none() && crate::is_mesh_file(path));
        unstated.zip(self.stated().next()).map_or(Ok(()), |((unknown, _), (known, _))| {
            let (unknown, known) = (unknown.display(), known.display());
            Err(format!(
                "{unknown} states no unit, but {known} has one: give the scene a `unit`, or each a `scale`"
            ))
        })
    }

    fn stated(&self) -> impl Iterator<Item = (&PathBuf, f64)> {
        self.0.iter().filter_map(|(path, metres)| Some((path, (*metres)?)))
    }

    /// All must be in the scene's unit or, if it has none, in the same.
    pub fn check(&self, scene: Option<Unit>) -> Result<(), String> {
        let Some((first, first_unit)) = self.stated().next() else { return Ok(()) };
        let (other, wanted) = match scene {
            Some(unit) => ("the scene".into(), unit.metres),
            None => (first.display().to_string(), first_unit),
        };
        let mut odd = self.stated().filter(|(_, metres)| Unit::name(*metres) != Unit::name(wanted));
        odd.next().map_or(Ok(()), |(path, metres)| {
            let (path, factor, [own, wanted]) = (path.display(), metres / wanted, [metres, wanted].map(Unit::name));
            Err(format!(
                "{path} is read in {own}, but {other} is in {wanted}. Give it, as a mesh, the scale {factor} to \
                 convert it, or 1 to keep its numbers"
            ))
        })
    }
}
