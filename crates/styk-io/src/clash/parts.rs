//! Named parts in one unit, ready to be checked.

use rayon::prelude::*;
use styk::clash::Rounding;
use styk::{Pose, Shape};

use crate::{Side, Unit};

/// A named body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// It is the user's text, so each output must escape it.
    pub name: String,
    /// Instances share their geometry.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// If not, its inside is an estimate.
    pub closed: bool,
    pub(super) side: Side,
}

/// The parts to check, with what is known of their files.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    /// Their names must be unique.
    pub list: Vec<Part>,
    /// The unit of all lengths, if it is known.
    pub unit: Option<Unit>,
    /// How the coordinates of each were rounded, for the default `touch`.
    pub roundings: Vec<Rounding>,
    /// Whether one set is checked against another.
    pub(super) has_sides: bool,
    /// The greatest that any scene asks for.
    pub(super) touch: Option<f64>,
    pub(super) clearance: f64,
    pub(super) sources: Vec<String>,
    pub(super) notes: Vec<String>,
}

impl Parts {
    /// Parts that are in memory. They have no unit, and may have been rounded to single precision.
    pub fn new(named: impl IntoIterator<Item = (String, (Shape, Pose))>) -> Self {
        let list = prepare(named.into_iter().map(|(name, body)| (name, body, Side::First)).collect());
        Self { list, ..Self::default() }
    }

    /// Adds parts in the same unit. The earlier ones are checked against these, and neither set within itself.
    #[must_use]
    pub fn against(mut self, named: impl IntoIterator<Item = (String, (Shape, Pose))>) -> Self {
        self.list.extend(prepare(named.into_iter().map(|(name, body)| (name, body, Side::Second)).collect()));
        Self { has_sides: true, ..self }
    }
}

/// In parallel, since telling whether a mesh is closed takes a pass over its edges.
pub(super) fn prepare(parts: Vec<(String, (Shape, Pose), Side)>) -> Vec<Part> {
    let parts = parts.into_par_iter();
    parts
        .map(|(name, (shape, pose), side)| Part { name, closed: shape.is_closed(), shape, pose, side })
        .collect()
}

pub(super) fn bodies(parts: &[Part]) -> Vec<(Shape, Pose)> {
    parts.iter().map(|part| (part.shape.clone(), part.pose)).collect()
}
