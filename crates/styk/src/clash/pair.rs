//! The finding between two parts, from the pairs of their pieces.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use super::overlap::{Outcome, Verdict, gaps, judge, judge_flanks, judge_two_flanks};
use super::pieces::{Candidate, Piece, Pieces};
use super::relation::{Relation, relation};
use super::touch::Tolerance;
use super::{Finding, Kind, Site, volume};
use crate::math::{Vec3, lower, max};

/// Two parts, and the pairs of their pieces that are close.
pub(super) struct Pair<'a> {
    parts: [usize; 2],
    pieces: &'a Pieces,
    relations: Vec<(&'a Candidate, Relation)>,
    tolerance: Tolerance,
    clearance: f64,
}

impl<'a> Pair<'a> {
    /// The candidates are all of the same two parts.
    pub fn new(
        pieces: &'a Pieces,
        candidates: &'a [Candidate],
        tolerance: Tolerance,
        clearance: f64,
    ) -> Self {
        let limit = max(tolerance.too_coarse.unwrap_or(tolerance.touch), clearance);
        let related = |candidate: &'a Candidate| {
            let [a, b] = pieces.of(candidate);
            let limit = max(limit, a.bulge() + b.bulge()) + a.deviation() + b.deviation();
            Some((candidate, relation([&a.placed(), &b.placed()], tolerance.touch, limit)?))
        };
        let relations = candidates.iter().filter_map(related).collect();
        Self { parts: candidates[0].parts, pieces, relations, tolerance, clearance }
    }

    pub fn finding(&self, cancel: &AtomicBool) -> Option<Finding> {
        self.contained(0).or_else(|| self.contained(1)).or_else(|| {
            let judged = |(candidate, relation): &(&Candidate, Relation)| {
                judge(self.pieces.of(candidate), relation, self.tolerance, cancel)
            };
            let verdicts = Vec::from_iter(self.relations.iter().map(judged));
            let finding = self
                .clash(&verdicts)
                .or_else(|| self.tessellation(&verdicts))
                .or_else(|| self.apart(&verdicts));
            let finding = match finding {
                Some(found) if found.kind == Kind::Clash => found,
                Some(found) if found.kind != Kind::Near => self.between_two_flanks(cancel).unwrap_or(found),
                near => self.between_flanks(near.is_some(), cancel).or(near)?,
            };
            let bounds = verdicts.iter().filter_map(|verdict| verdict.unsettled);
            let unsettled =
                bounds.filter(|&bound| finding.depth.is_none_or(|depth| bound > depth)).reduce(max);
            Some(Finding { unsettled: unsettled.or(finding.unsettled), ..finding })
        })
    }

    /// The places that are within the clearance.
    pub fn gaps(&self, cancel: &AtomicBool) -> Vec<Site> {
        self.relations.iter().flat_map(|it| gaps(self.pieces.of(it.0), self.clearance, cancel)).collect()
    }

    /// The overlap of parts whose facets are apart. If those are near, a doubtful one adds nothing.
    fn between_flanks(&self, is_near: bool, cancel: &AtomicBool) -> Option<Finding> {
        let judged = |(candidate, relation): &(&Candidate, Relation)| {
            judge_flanks(self.pieces.of(candidate), relation, self.tolerance.touch, cancel)
        };
        let verdicts = Vec::from_iter(self.relations.iter().filter_map(judged));
        self.clash(&verdicts).or_else(|| self.tessellation(&verdicts).filter(|_| !is_near))
    }

    /// The clash of two arcs, on parts that meet harmlessly elsewhere.
    fn between_two_flanks(&self, cancel: &AtomicBool) -> Option<Finding> {
        let judged = |(candidate, relation): &(&Candidate, Relation)| {
            judge_two_flanks(self.pieces.of(candidate), relation, self.tolerance.touch, cancel)
        };
        self.clash(&Vec::from_iter(self.relations.iter().filter_map(judged)))
    }

    fn contained(&self, inner: usize) -> Option<Finding> {
        let inside = self.relations.iter().filter_map(|(candidate, relation)| match *relation {
            Relation::Inside(side, point) if side == inner => Some((candidate.pieces[inner], point)),
            _ => None,
        });
        let (_, point) = inside.clone().next()?;
        let (parts, numbers) =
            ([self.parts[inner], self.parts[1 - inner]], BTreeSet::from_iter(inside.map(|it| it.0)));
        (numbers.len() == self.pieces.count(parts[0])).then(|| {
            let pieces = Vec::from_iter(numbers.iter().map(|&number| &self.pieces.all[number]));
            let volume = pieces.iter().map(|piece| volume::own(piece.placed())).sum::<f64>();
            let sites = pieces.iter().filter_map(|piece| whole_site(piece, point)).collect();
            Finding {
                parts,
                volume: (volume > 0.0).then_some(volume),
                sites,
                ..self.found(Kind::Contained, point)
            }
        })
    }

    fn clash(&self, verdicts: &[Verdict]) -> Option<Finding> {
        let mut overlaps = Vec::from_iter(verdicts.iter().filter_map(|verdict| match &verdict.outcome {
            Outcome::Overlap { witness, sites, volume } => Some((witness, sites, *volume, &verdict.frame)),
            _ => None,
        }));
        overlaps.sort_by(|a, b| b.0.depth.total_cmp(&a.0.depth));
        let &(deepest, .., frame) = overlaps.first()?;
        Some(Finding {
            depth: Some(deepest.depth),
            volume: Some(overlaps.iter().map(|it| it.2).sum()).filter(|&volume| volume > 0.0),
            sites: overlaps.iter().flat_map(|(_, sites, _, frame)| sites.posed(frame)).collect(),
            ..self.found(Kind::Clash, frame.apply(deepest.point))
        })
    }

    fn tessellation(&self, verdicts: &[Verdict]) -> Option<Finding> {
        let doubtful = verdicts.iter().filter_map(|verdict| match verdict.outcome {
            Outcome::Tessellation { witness, chord_error } => Some((witness, chord_error, verdict.frame)),
            _ => None,
        });
        let (witness, chord_error, frame) = doubtful.max_by(|a, b| a.0.depth.total_cmp(&b.0.depth))?;
        let found = self.found(Kind::Tessellation, frame.apply(witness.point));
        Some(Finding {
            depth: Some(witness.depth),
            chord_error: Some(chord_error),
            unsettled: self.tolerance.too_coarse,
            ..found
        })
    }

    fn apart(&self, verdicts: &[Verdict]) -> Option<Finding> {
        let gaps = verdicts.iter().filter_map(|verdict| match verdict.outcome {
            Outcome::Apart { distance, points } => {
                Some((distance, points.map(|point| verdict.frame.apply(point))))
            }
            _ => None,
        });
        let (distance, [a, b]) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let Tolerance { touch, too_coarse, .. } = self.tolerance;
        if distance <= too_coarse.unwrap_or(touch) {
            return Some(Finding { unsettled: too_coarse, ..self.found(Kind::Touch, a.midpoint(b)) });
        }
        (distance < self.clearance).then(|| Finding {
            distance: Some(distance),
            points: Some([a, b].map(lower)),
            ..self.found(Kind::Near, a.midpoint(b))
        })
    }

    fn found(&self, kind: Kind, location: Vec3) -> Finding {
        Finding::new(kind, self.parts, location, self.tolerance.touch)
    }
}

/// The site of a piece that is wholly inside another.
fn whole_site(piece: &Piece, point: Vec3) -> Option<Site> {
    let bounds = piece.placed().class.bounds()?;
    let (center, radius) = (lower(piece.pose.apply(bounds.center)), bounds.half.length() + bounds.radius);
    Some(Site { location: lower(point), center, radius, depth: None, distance: None })
}
