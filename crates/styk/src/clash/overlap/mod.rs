//! The verdict on two pieces that meet or come near: how deep they overlap and where, or how wide their gap is.

mod convex;
mod doubt;
mod edges;
mod gaps;
mod meshes;
mod polygon;
mod sampling;
mod sites;
mod walls;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use super::depth::{GAIN, Limits, overlap};
use super::holes::held_corner;
use super::pieces::Piece;
use super::relation::Relation;
use super::surfaces::Reading;
use super::touch::Tolerance;
use super::{sheets, volume};
use crate::convex::Gap;
use crate::math::{Aabb, Isometry, Vec3, max};
use crate::shape::Placed;
pub(super) use gaps::gaps;
pub(super) use sites::Sites;

/// An overlap of exactly `touch` is within it, however its depth is rounded.
const TIE: f64 = 1.0 + 1e-9;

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
            // The depth is only measured to 5 %, which must not decide whether it is allowed.
            let job = Job::new(pieces, touch + press_fit, cancel);
            let is_close = GAIN * witness.depth > job.touch && pieces.iter().all(|it| it.deviation() == 0.0);
            let deeper = is_close.then(|| job.search(job.touch)).flatten().map(|it| it.depth);
            witness.depth = deeper.or_else(|| way_out(*witness)).unwrap_or(witness.depth);
            verdict.unsettled = verdict.unsettled.or(job.unsettled.get());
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

/// The verdict on pieces that are apart, once their flanks are taken as arcs.
pub(super) fn judge_flanks(
    pieces: [&Piece; 2],
    relation: &Relation,
    touch: f64,
    cancel: &AtomicBool,
) -> Option<Verdict> {
    let Relation::Apart(gap) = relation else { return None };
    let bulge = pieces[0].bulge() + pieces[1].bulge();
    (bulge > 0.0 && gap.distance < bulge + pieces[0].deviation() + pieces[1].deviation()).then(|| {
        measure_as_read(pieces.map(|it| it.read_as(Reading::Flanks)).each_ref(), relation, touch, cancel)
    })
}

/// An overlap between a flank of each piece. Their facets may meet elsewhere, as where a gear lies on a shoulder.
pub(super) fn judge_two_flanks(
    pieces: [&Piece; 2],
    relation: &Relation,
    touch: f64,
    cancel: &AtomicBool,
) -> Option<Verdict> {
    pieces.iter().all(|it| it.bulge() > 0.0).then_some(())?;
    let arcs = pieces.map(|it| it.read_as(Reading::Flanks));
    let verdict = measure_as_read(arcs.each_ref(), relation, touch, cancel);
    let Outcome::Overlap { witness: Witness { depth, point }, .. } = verdict.outcome else { return None };
    let point = verdict.frame.apply(point);
    let is_on_flank = |piece: &Piece| {
        piece.design.as_ref().is_some_and(|it| it.has_flank_near(piece.pose.unapply(point), depth + it.bulge))
    };
    arcs.iter().all(is_on_flank).then_some(verdict)
}

/// Short hollows are taken as planes first. If all that then clashes is within their chord error, and the other
/// piece follows their curve, they are a tessellation.
fn measure(pieces: [&Piece; 2], relation: &Relation, touch: f64, cancel: &AtomicBool) -> Verdict {
    let verdict = measure_as_read(pieces, relation, touch, cancel);
    let Outcome::Overlap { witness: Witness { depth, point }, .. } = verdict.outcome else { return verdict };
    let (point, deviation) = (verdict.frame.apply(point), pieces[0].deviation() + pieces[1].deviation());
    let error = |piece: &Piece| {
        Some(piece.design.as_ref()?.short_error_near(piece.pose.unapply(point), depth + deviation))
    };
    if let [Some(a), Some(b)] = pieces.map(error)
        && a + b > 0.0
        && depth <= a + b + deviation + touch
    {
        let smooth = pieces.map(|piece| piece.read_as(Reading::ShortHollows));
        let lenient = measure_as_read(smooth.each_ref(), relation, touch, cancel);
        match lenient.outcome {
            Outcome::Tessellation { .. } => return lenient,
            Outcome::Overlap { witness, .. } if GAIN * witness.depth < depth => return lenient,
            _ => {}
        }
    }
    verdict
}

fn measure_as_read(mut pieces: [&Piece; 2], relation: &Relation, touch: f64, cancel: &AtomicBool) -> Verdict {
    if let Relation::Apart(gap) = *relation
        && pieces.iter().all(|piece| piece.deviation() == 0.0)
    {
        return Verdict { outcome: gap.into(), frame: Isometry::IDENTITY, unsettled: None, is_shallow: true };
    }
    let is_swapped = pieces[0].design.is_none() && pieces[1].design.is_some();
    pieces.swap(0, usize::from(is_swapped));
    let (job, frame) = (Job::new(pieces, TIE * touch, cancel), pieces[0].pose);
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
    let is_settled = faceted.is_some() || matches!(found, Some(Outcome::Overlap { .. }));
    let chord_error = pieces[0].deviation() + pieces[1].deviation();
    let found = (!is_settled).then(|| job.through_hole(chord_error)).flatten().or(found);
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
        let (pieces, limits) = (self.placed(), Limits { least, is_exact: least <= self.touch, within: None });
        let found = overlap(pieces, limits, self.cancel);
        self.unsettled.set(found.unsettled);
        found
            .deepest
            .or_else(|| sheets::crossing(pieces, least))
            .map(|(depth, point)| Witness { depth, point })
    }

    /// The search drops a cell that no triangle enters if its middle is outside, so it can miss what a hole lets in.
    fn through_hole(&self, chord_error: f64) -> Option<Outcome> {
        let [a, b] = self.placed();
        let held = |(inner, outer)| held_corner(inner, outer, self.touch, self.touch + chord_error);
        let (depth, point) = [(&a, &b), (&b, &a)].into_iter().find_map(held)?;
        self.is_shallow.set(false);
        Some(self.overlap_at(Witness { depth, point }))
    }

    /// The same as [`Self::search`], within a box.
    fn search_within(&self, bounds: Aabb, least: f64) -> Option<Witness> {
        let found =
            overlap(self.placed(), Limits { least, is_exact: false, within: Some(bounds) }, self.cancel);
        found.deepest.map(|(depth, point)| Witness { depth, point })
    }

    /// In the frame of the first piece.
    fn placed(&self) -> [Placed<'a>; 2] {
        [
            Placed { pose: Isometry::IDENTITY, ..self.pieces[0] },
            Placed { pose: self.relative(), ..self.pieces[1] },
        ]
    }

    /// An overlap that is taken as one site.
    fn overlap_at(&self, witness: Witness) -> Outcome {
        Outcome::Overlap { witness, sites: Sites::at(witness.point, witness.depth), volume: self.volume() }
    }

    fn volume(&self) -> f64 {
        volume::common(self.pieces)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}
