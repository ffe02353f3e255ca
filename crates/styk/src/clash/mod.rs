//! Which parts of an assembly overlap, touch or come too near.
//!
//! ```
//! use styk::clash::{Check, Kind};
//! use styk::{Mesh, Pose};
//!
//! let corners = vec![[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0]];
//! let wedge = Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
//! let parts = [(wedge.clone(), Pose::IDENTITY), (wedge, Pose::at([0.0, 0.0, 4.25])?)];
//! let findings = Check::new().clearance(0.5).run(&parts)?;
//! assert_eq!((findings[0].kind, findings[0].distance), (Kind::Near, Some(0.25)));
//! # Ok::<(), styk::Error>(())
//! ```

mod cuts;
mod depth;
mod facet;
mod finding;
mod pair;
mod pieces;
mod pierce;
mod relation;
mod sheets;
mod side;
mod touch;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use finding::{Finding, Kind};
pub use touch::Rounding;

use crate::error::{Result, check_length};
use crate::math::max;
use crate::{Pose, Shape};
use pair::Pair;
use pieces::{Candidate, Pieces};

/// A check of all pairs of parts. Every mesh counts as [solid](crate::Mesh::solid).
///
/// A compound is judged piece by piece: its depth is the greatest of any one piece, and a part is contained if
/// each of its pieces lies in one piece of the other.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Check<'a> {
    touch: Option<f64>,
    clearance: f64,
    accepts: Option<&'a (dyn Fn(usize, usize) -> bool + Sync)>,
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl<'a> Check<'a> {
    /// A check with no clearance, and the [`default_touch`] for [`Rounding::SINGLE`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Parts that overlap, or are apart, by at most this length only touch.
    pub fn touch(self, touch: f64) -> Self {
        Self { touch: Some(touch), ..self }
    }

    /// Parts that are apart by less than this length are near.
    pub fn clearance(self, clearance: f64) -> Self {
        Self { clearance, ..self }
    }

    /// Checks only the pairs that this accepts. It gets the parts' numbers, the lower first.
    pub fn matching(self, accepts: &'a (dyn Fn(usize, usize) -> bool + Sync)) -> Self {
        Self { accepts: Some(accepts), ..self }
    }

    /// Calls this after each pair, on any thread, with the number of pairs done and of all.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// The findings, worst first: contained parts, clashes from the deepest, near parts from the closest,
    /// and touches. The parts are [`Mesh`](crate::Mesh)es or [`Shape`]s.
    ///
    /// It runs on rayon's threads. It fails if a length is negative or out of range, and on a pair of parts
    /// that both hold half-spaces.
    pub fn run(&self, parts: &[(impl Clone + Into<Shape>, Pose)]) -> Result<Vec<Finding>> {
        self.run_on(&shapes(parts))
    }

    fn run_on(&self, parts: &[(Shape, Pose)]) -> Result<Vec<Finding>> {
        let touch =
            check_length("touch", self.touch.unwrap_or_else(|| touch::default(parts, Rounding::SINGLE)))?;
        let clearance = check_length("clearance", self.clearance)?;
        let pieces = Pieces::new(parts)?;
        let accepts = |a, b| self.accepts.is_none_or(|accepts| accepts(a, b));
        let candidates = pieces.candidates(max(touch, clearance), accepts)?;
        let pairs = Vec::from_iter(candidates.chunk_by(|a, b| a.parts == b.parts));
        let done = AtomicUsize::new(0);
        let examine = |candidates: &&[Candidate]| {
            let finding = Pair::new(&pieces, candidates, touch, clearance).finding();
            if let Some(progress) = self.progress {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, pairs.len());
            }
            finding
        };
        // Pairs differ in cost by orders of magnitude, so each is a job of its own.
        let mut findings: Vec<_> = pairs.par_iter().with_max_len(1).filter_map(examine).collect();
        findings.sort_by(Finding::worst_first);
        Ok(findings)
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { touch, clearance, .. } = self;
        f.debug_struct("Check").field("touch", touch).field("clearance", clearance).finish_non_exhaustive()
    }
}

/// A `touch` that hides the rounding of the parts' vertices: the power of ten nearest to 1e-5 of the
/// assembly's radius (1e-8 for double precision). It is more if the rounding calls for that, but at
/// most 1e-3 of the radius. Poses count as exact, so turning and moving the whole does not change it.
pub fn default_touch(parts: &[(impl Clone + Into<Shape>, Pose)], rounding: Rounding) -> f64 {
    touch::default(&shapes(parts), rounding)
}

fn shapes(parts: &[(impl Clone + Into<Shape>, Pose)]) -> Vec<(Shape, Pose)> {
    parts.iter().map(|(shape, pose)| (shape.clone().into(), *pose)).collect()
}
