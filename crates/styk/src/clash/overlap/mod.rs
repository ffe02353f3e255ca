//! The verdict on two pieces that meet or come near: how deep they overlap and where, or how wide their gap is.

mod convex;
mod meshes;
mod polygon;
mod sampling;
mod sites;
mod walls;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use super::depth::overlap;
use super::pieces::Piece;
use super::relation::Relation;
use super::touch::Tolerance;
use super::{sheets, volume};
use crate::convex::Gap;
use crate::math::{Isometry, Vec3, max};
use crate::shape::Placed;
pub(super) use sites::Sites;

/// A point of both pieces, and the sum of its distances to their surfaces.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub depth: f64,
    pub point: Vec3,
}

pub(super) enum Outcome {
    /// Deeper than `touch`.
    Overlap { witness: Witness, sites: Sites, volume: f64 },
    /// The facets overlap by more than `touch`, but the true surfaces may not.
    Tessellation { witness: Witness, chord_error: f64 },
    /// The distance is 0 for an overlap within `touch`.
    Apart { distance: f64, points: [Vec3; 2] },
}

impl Outcome {
    pub fn distance(&self) -> f64 {
        if let Self::Apart { distance, .. } = *self { distance } else { 0.0 }
    }
}

impl From<Gap> for Outcome {
    fn from(gap: Gap) -> Self {
        Self::Apart { distance: max(gap.distance, 0.0), points: [gap.point_a, gap.point_b()] }
    }
}

pub(super) struct Verdict {
    pub outcome: Outcome,
    /// The pose of the frame that the outcome's points are in.
    pub frame: Isometry,
    /// If the search for the depth gave up, a bound on it.
    pub unsettled: Option<f64>,
    /// Eroding the pieces by `touch` is known to part them.
    is_shallow: bool,
}

/// Two pieces, and what every step of their verdict needs.
struct Job<'a> {
    pieces: [Placed<'a>; 2],
    touch: f64,
    cancel: &'a AtomicBool,
    unsettled: Cell<Option<f64>>,
    is_shallow: Cell<bool>,
}

/// An overlap that the tolerance would let pass has the length of its way out as its depth, if it goes through
/// [thin walls](walls).
pub(super) fn judge(
    pieces: [&Piece; 2],
    relation: &Relation,
    tolerance: Tolerance,
    cancel: &AtomicBool,
) -> Verdict {
    let Tolerance { touch, exact, press_fit, .. } = tolerance;
    let way_out =
        |witness: Witness| Job::new(pieces, exact, cancel).way_out(pieces, witness.depth, touch + press_fit);
    let mut verdict = measure(pieces, relation, touch, cancel);
    if let Outcome::Overlap { witness, .. } = &mut verdict.outcome {
        if press_fit > 0.0 && witness.depth <= touch + press_fit {
            witness.depth = way_out(*witness).unwrap_or(witness.depth);
        }
    } else if exact < touch && !verdict.is_shallow && !matches!(relation, Relation::Apart(_)) {
        let mut strict = measure(pieces, relation, exact, cancel);
        if let Outcome::Overlap { witness, .. } = &mut strict.outcome
            && let Some(length) = way_out(*witness)
        {
            witness.depth = length;
            return strict;
        }
    }
    verdict
}

fn measure(mut pieces: [&Piece; 2], relation: &Relation, touch: f64, cancel: &AtomicBool) -> Verdict {
    if let Relation::Apart(gap) = *relation
        && pieces.iter().all(|piece| piece.deviation() == 0.0)
    {
        return Verdict { outcome: gap.into(), frame: Isometry::IDENTITY, unsettled: None, is_shallow: true };
    }
    let is_swapped = pieces[0].design.is_none() && pieces[1].design.is_some();
    pieces.swap(0, usize::from(is_swapped));
    let (job, frame) = (Job::new(pieces, touch, cancel), pieces[0].pose);
    let (apart, common) = match *relation {
        Relation::Apart(gap) => {
            let (gap, points) =
                (if is_swapped { gap.flipped() } else { gap }, |gap: Gap| [gap.point_a, gap.point_b()]);
            let points = points(gap).map(|point| frame.unapply(point));
            (Some(Outcome::Apart { distance: max(gap.distance, 0.0), points }), gap.point_a)
        }
        Relation::Meeting(point) | Relation::Inside(_, point) => (None, point),
    };
    let faceted =
        if let Some(Outcome::Apart { distance, points }) = apart { Some((distance, points)) } else { None };
    let found = match pieces.map(|piece| piece.design.as_deref()) {
        [Some(a), Some(b)] => meshes::judge(&job, [a, b], apart),
        [Some(design), None] => convex::judge(&job, design, apart),
        _ => job.search(touch).map(|witness| job.overlap_at(witness)),
    };
    let mut outcome = found.unwrap_or(Outcome::Apart { distance: 0.0, points: [frame.unapply(common); 2] });
    if let Outcome::Apart { distance, points } = &mut outcome {
        // Where the facets' gap is the design's to within `touch`, it stands: it is exact for the meshes.
        let agrees = |&(own, _): &(f64, _)| own.min(*distance) > touch && (own - *distance).abs() <= touch;
        (*distance, *points) = faceted.filter(agrees).unwrap_or((*distance, *points));
        points.swap(0, usize::from(is_swapped));
    }
    Verdict { outcome, frame, unsettled: job.unsettled.get(), is_shallow: job.is_shallow.get() }
}

impl<'a> Job<'a> {
    fn new(pieces: [&'a Piece; 2], touch: f64, cancel: &'a AtomicBool) -> Self {
        let pieces = pieces.map(Piece::placed);
        Self { pieces, touch, cancel, unsettled: Cell::new(None), is_shallow: Cell::new(false) }
    }

    /// The second piece's pose in the frame of the first.
    fn relative(&self) -> Isometry {
        self.pieces[0].pose.relative(&self.pieces[1].pose)
    }

    /// The deepest overlap of the facets, in the frame of the first piece, if it is deeper than `least`.
    fn search(&self, least: f64) -> Option<Witness> {
        let pieces = [
            Placed { pose: Isometry::IDENTITY, ..self.pieces[0] },
            Placed { pose: self.relative(), ..self.pieces[1] },
        ];
        let found = overlap(pieces, least, self.cancel);
        self.unsettled.set(found.unsettled);
        found
            .deepest
            .or_else(|| sheets::crossing(pieces, least))
            .map(|(depth, point)| Witness { depth, point })
    }

    /// An overlap that is taken as one site.
    fn overlap_at(&self, witness: Witness) -> Outcome {
        Outcome::Overlap { witness, sites: Sites::at(witness.point), volume: self.volume() }
    }

    fn volume(&self) -> f64 {
        volume::common(self.pieces)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}
