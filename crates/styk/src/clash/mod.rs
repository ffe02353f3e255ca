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

mod depth;
mod finding;
mod holes;
mod motion;
mod overlap;
mod pair;
mod pieces;
mod relation;
mod sheets;
mod surfaces;
mod touch;
mod volume;

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use depth::piercing;
pub use finding::{Finding, Kind, Site};
pub use motion::{Axis, Motion, Stop};
pub use touch::Rounding;

use crate::error::{Error, Result, check_length};
use crate::math::{Pose, max};
use crate::shape::Shape;
use pair::Pair;
use pieces::{Candidate, Pieces};
use touch::Tolerance;

/// The lengths that one pair is judged by, for [`Check::each_pair`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairLengths {
    /// As [`Check::touch`].
    pub touch: Option<f64>,
    /// As [`Check::clearance`].
    pub clearance: f64,
    /// How far rounding may have moved the two against each other, if that is known to be less than the greater
    /// of their [measured](Rounding::measured) roundings.
    pub rounding: Option<f64>,
    /// The depth beyond `touch` up to which the caller accepts a clash. Thin walls that pass through each other get
    /// a greater one, as they do for [`Check::touch`].
    pub press_fit: f64,
}

type Adjust<'a> = &'a (dyn Fn(usize, usize, &mut PairLengths) + Sync);

/// A check of all pairs of parts. Every mesh counts as [solid](crate::Mesh::solid), and stands for the
/// cylinders, cones, spheres and tori that its vertices lie on.
///
/// A compound is judged piece by piece: its depth is the greatest of any one piece, and a part is contained if
/// each of its pieces lies in one piece of the other.
#[derive(Clone, Copy, Default)]
#[doc(alias = "interference")]
#[must_use]
pub struct Check<'a> {
    touch: Option<f64>,
    clearance: f64,
    roundings: &'a [Rounding],
    is_faceted: bool,
    lists_gaps: bool,
    cancel: Option<&'a AtomicBool>,
    accepts: Option<&'a (dyn Fn(usize, usize) -> bool + Sync)>,
    adjust: Option<Adjust<'a>>,
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl<'a> Check<'a> {
    /// A check with no clearance.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parts that overlap, or are apart, by at most this length only touch. Without it, each pair gets the length
    /// that its own rounding can explain: 5e-6 of the smaller part's radius in single precision, or 1e-8 in
    /// double, or its [rounding](Self::rounding) up to 1e-3 of that radius.
    ///
    /// Thin walls that pass through each other clash even if they are thinner than this. The depth is then the
    /// length of the translation that parts them. A gap that keeps the [clearance](Self::clearance) is no touch.
    pub fn touch(self, touch: f64) -> Self {
        Self { touch: Some(touch), ..self }
    }

    /// Parts that are apart by less than this length are near.
    pub fn clearance(self, clearance: f64) -> Self {
        Self { clearance, ..self }
    }

    /// How each part's coordinates were rounded. Parts past the end of the list have [`Rounding::SINGLE`].
    pub fn rounding(self, roundings: &'a [Rounding]) -> Self {
        Self { roundings, ..self }
    }

    /// Takes the facets as the design, as a 3D printer does.
    pub fn facets(self, is_faceted: bool) -> Self {
        Self { is_faceted, ..self }
    }

    /// Gives each finding its [`gaps`](Finding::gaps), if there is a clearance. That takes a look at every two
    /// triangles within it.
    pub fn gaps(self, lists_gaps: bool) -> Self {
        Self { lists_gaps, ..self }
    }

    /// Makes the check fail with [`Error::Cancelled`] soon after this is set, also in the middle of a pair.
    pub fn cancel(self, cancel: &'a AtomicBool) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Checks only the pairs that this accepts. It gets the parts' numbers, the lower first.
    pub fn matching(self, accepts: &'a (dyn Fn(usize, usize) -> bool + Sync)) -> Self {
        Self { accepts: Some(accepts), ..self }
    }

    /// Lets this change the lengths of each pair, given its parts' numbers. Pairs are still sought only within the
    /// greater of the check's own `touch` and `clearance`.
    pub fn each_pair(self, adjust: &'a (dyn Fn(usize, usize, &mut PairLengths) + Sync)) -> Self {
        Self { adjust: Some(adjust), ..self }
    }

    /// Calls this after each pair, on any thread, with the number of pairs done and of all.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// The findings, worst first: contained parts, clashes from the deepest, near parts from the closest,
    /// overlaps of the tessellation, and touches. The parts are [`Mesh`](crate::Mesh)es or [`Shape`]s.
    ///
    /// It runs on rayon's threads. It fails if a length is negative or out of range, and on a pair of parts
    /// that both hold half-spaces.
    pub fn run(&self, parts: &[(impl Clone + Into<Shape>, Pose)]) -> Result<Vec<Finding>> {
        self.run_on(&Vec::from_iter(parts.iter().map(|(shape, pose)| (shape.clone().into(), *pose))))
    }

    fn run_on(&self, parts: &[(Shape, Pose)]) -> Result<Vec<Finding>> {
        let touch = self.touch.map(|touch| check_length("touch", touch)).transpose()?;
        let never = AtomicBool::new(false);
        let cancel = self.cancel.unwrap_or(&never);
        let clearance = check_length("clearance", self.clearance)?;
        let pieces = Pieces::new(parts, self.roundings, self.is_faceted, cancel)?;
        let accepts = |a, b| self.accepts.is_none_or(|accepts| accepts(a, b));
        let candidates = pieces.candidates(max(touch.unwrap_or(0.0), clearance), accepts)?;
        let pairs = Vec::from_iter(candidates.chunk_by(|a, b| a.parts == b.parts));
        let done = AtomicUsize::new(0);
        let examine = |candidates: &&[Candidate]| {
            let (tolerance, clearance) = self.lengths(&pieces, candidates[0].parts);
            let is_wanted = !cancel.load(Ordering::Relaxed);
            let pair = |tolerance| Pair::new(&pieces, candidates, tolerance, clearance);
            // A gap that keeps the clearance is no touch, which would break it. Under `touch` it is not measured.
            let keeps_clearance = |found: &Finding| {
                found.kind == Kind::Touch
                    && tolerance.exact < clearance
                    && clearance <= tolerance.touch
                    && pair(Tolerance { touch: tolerance.exact, ..tolerance }).finding(cancel).is_none()
            };
            let pair = is_wanted.then(|| pair(tolerance))?;
            let mut finding = pair.finding(cancel).filter(|found| !keeps_clearance(found));
            if let Some(found) = finding.as_mut().filter(|_| self.lists_gaps && clearance > 0.0) {
                found.gaps = pair.gaps(cancel);
            }
            if let Some(progress) = self.progress {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, pairs.len());
            }
            finding
        };
        // Pairs differ in cost by orders of magnitude, so each is a job of its own.
        let mut findings: Vec<_> = pairs.par_iter().with_max_len(1).filter_map(examine).collect();
        findings.sort_by(Finding::worst_first);
        if cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(findings) }
    }

    /// The tolerance and the clearance of a pair.
    fn lengths(&self, pieces: &Pieces, [a, b]: [usize; 2]) -> (Tolerance, f64) {
        let mut lengths =
            PairLengths { touch: self.touch, clearance: self.clearance, rounding: None, press_fit: 0.0 };
        self.adjust.inspect(|adjust| adjust(a, b, &mut lengths));
        let (a, b) = (&pieces.scales[a], &pieces.scales[b]);
        let own =
            lengths.rounding.map_or_else(|| a.with(b), |rounding| a.with_rounding(b, rounding.max(0.0)));
        let given = |touch: f64| Tolerance { touch, too_coarse: None, exact: own.touch.min(touch), ..own };
        let tolerance = lengths.touch.map_or(own, |touch| given(touch.max(0.0)));
        (Tolerance { press_fit: lengths.press_fit.max(0.0), ..tolerance }, lengths.clearance.max(0.0))
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { touch, clearance, .. } = self;
        f.debug_struct("Check").field("touch", touch).field("clearance", clearance).finish_non_exhaustive()
    }
}
