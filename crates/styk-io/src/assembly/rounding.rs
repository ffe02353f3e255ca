//! How far the rounding of a file's numbers may have moved each of its parts.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::digits::{Notation, STEPS_APART, chosen, may_be_single};
use super::{Assembly, Part};
use crate::MeshData;

/// A part keeps the shifts with the largest errors. Each part has its own list, so it must be short.
const MOST_SHIFTS: usize = 9;

/// The rounding of one part. Each error is that between two surfaces that are rounded in this way.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Rounding {
    /// The greatest error of any vertex.
    pub vertices: f64,
    /// The error of a coordinate is at most the greater of this, and `relative` times its size.
    pub absolute: f64,
    pub relative: f64,
    pub single_precision: bool,
    /// If not, the reader knows the rounding, and has given it for the whole assembly.
    pub is_measured: bool,
    /// Those of the nodes above it that may be rounded.
    pub shifts: Vec<Shift>,
}

/// The translation of a node along one of its axes. Parts with equal shifts are moved alike, however those were
/// rounded.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Shift {
    /// In the frame of the placed parts.
    vector: [f64; 3],
    error: f64,
}

impl Rounding {
    /// The error of the shifts that are not among `shared`.
    pub fn placement(&self, shared: &[Shift]) -> f64 {
        let is_own = |shift: &&Shift| shared.iter().all(|other| other.vector != shift.vector);
        self.shifts.iter().filter(is_own).map(|shift| shift.error).sum()
    }

    /// The shifts that all have.
    pub fn shared_by<'a>(mut all: impl Iterator<Item = &'a Self>) -> Vec<Shift> {
        let mut shared = all.next().map_or(Vec::new(), |first| first.shifts.clone());
        all.for_each(|it| shared.retain(|shift| it.shifts.iter().any(|own| own.vector == shift.vector)));
        shared
    }

    pub fn scaled(&self, factor: f64) -> Self {
        let shift = |it: &Shift| Shift { vector: it.vector.map(|x| x * factor), error: it.error * factor };
        Self {
            vertices: self.vertices * factor,
            absolute: self.absolute * factor,
            shifts: self.shifts.iter().map(shift).collect(),
            ..*self
        }
    }

    /// That of a part whose reader has measured it.
    #[cfg(feature = "cad")]
    pub(crate) fn known(length: f64) -> Self {
        Self { vertices: length, absolute: length, is_measured: true, ..Self::default() }
    }

    /// That of a part whose vertices were quantised to a grid of this `step`, which may be 0.
    pub(super) fn placed(shifts: Vec<Shift>, step: f64, transform: &DAffine3) -> Self {
        Self { absolute: STEPS_APART * step * stretch(transform), shifts, ..Self::default() }
    }

    fn of_mesh(mesh: &MeshData, notation: Notation) -> Self {
        // On each axis, the largest number that is not short enough to have been chosen; and the errors.
        let (mut largest, mut single) = ([0.0_f64; 3], [0.0_f64; 3]);
        for vertex in &mesh.vertices {
            for (axis, x) in vertex.map(f64::abs).into_iter().enumerate() {
                if x > largest[axis] {
                    single[axis] = single[axis].max(notation.single_error(x));
                    largest[axis] = if chosen(x).is_none() { x } else { largest[axis] };
                }
            }
        }
        let (absolute, cut) =
            (notation.absolute_error(), notation.cut_error(DVec3::from(largest).max_element()));
        let vertices = absolute.max(cut).max(DVec3::from(single).length());
        Self { vertices, absolute, relative: notation.relative_error(), ..Self::default() }
    }
}

/// How the translations of sibling nodes were written. One that needs double precision speaks for all.
pub(super) fn notation_of_shifts(file: Notation, shifts: impl Iterator<Item = DVec3>) -> Notation {
    let mut notation = file;
    notation.is_single = shifts.flat_map(|shift| shift.to_array()).all(may_be_single);
    notation
}

/// Adds the shifts of a node that is translated within the frame `above`.
pub(super) fn add_shifts(shifts: &mut Vec<Shift>, above: &DAffine3, translation: DVec3, notation: Notation) {
    for axis in (0..3).filter(|&axis| translation[axis] != 0.0) {
        let (direction, x) = (above.matrix3.col(axis), translation[axis]);
        let error = notation.error_of_other(x) * direction.length();
        shifts.extend((error > 0.0).then(|| Shift { vector: (direction * x).to_array(), error }));
    }
    shifts.sort_by(|a, b| b.error.total_cmp(&a.error));
    shifts.truncate(MOST_SHIFTS);
}

/// Gives each part the rounding of its vertices, beside what the reader has given it and the assembly. The
/// assembly then gets the greatest.
pub(super) fn measure(assembly: &mut Assembly) {
    let file = Notation::of_file(&assembly.geometries);
    let of_mesh = |mesh| Rounding::of_mesh(mesh, Notation::of_part(mesh, file));
    let owns: Vec<_> = assembly.geometries.par_iter().map(of_mesh).collect();
    for part in &mut assembly.parts {
        let own = owns[part.geometry].scaled(stretch(&part.affine()));
        let given = assembly.rounding + part.rounding.absolute;
        part.rounding = Rounding {
            vertices: own.vertices + given,
            absolute: own.absolute + given,
            relative: own.relative,
            single_precision: assembly.single_precision,
            is_measured: true,
            shifts: std::mem::take(&mut part.rounding.shifts),
        };
    }
    let all = || assembly.parts.iter().map(|part| &part.rounding);
    let shared = if assembly.parts.len() > 1 { Rounding::shared_by(all()) } else { Vec::new() };
    assembly.rounding = all().map(|it| it.vertices + it.placement(&shared)).fold(0.0, f64::max);
}

impl Assembly {
    pub(crate) fn rounding_of(&self, part: &Part) -> Rounding {
        let (vertices, single_precision) = (self.rounding, self.single_precision);
        let whole = Rounding { vertices, absolute: vertices, single_precision, ..Rounding::default() };
        if part.rounding.is_measured { part.rounding.clone() } else { whole }
    }
}

/// The length of the longest image of an axis.
fn stretch(transform: &DAffine3) -> f64 {
    (0..3).map(|axis| transform.matrix3.col(axis).length()).fold(0.0, f64::max)
}
