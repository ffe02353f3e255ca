//! Splits the worst piece until all are good, then merges neighbours whose common hull is still good.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rayon::prelude::*;

use super::cut::{best_cut, halving_cut};
use super::part::Part;
use super::piece::Piece;
use super::source::Source;
use super::standoff::{Precision, Standoff, TIGHT};
use super::{Goal, MAX_PIECES, too_many_pieces};
use crate::error::Result;
use crate::math::{max, min};

/// How far a piece may stand out from the hull of what it covers, as a share of the error. It saves most vertices.
const SLACK: f64 = 0.25;

/// A bad piece needs only a rough bound, and a point near its worst.
const LOOSE: f64 = 1.3;

/// A piece is halved after so many cuts that gained little.
const PATIENCE: u32 = 4;

/// With how many of its nearest a piece may merge.
const NEIGHBOURS: usize = 16;

/// The share of the progress that splitting has.
const SPLITTING: f64 = 0.8;

/// The pieces, and a bound on their distance from the source's members.
pub(super) fn decompose(source: &Source, goal: Goal) -> Result<(Vec<Arc<Piece>>, f64)> {
    let mut splitter = Splitter::new(source, goal);
    // Merging back from more pieces than the limit usually beats stopping at it, but not always.
    let plain = goal.most.filter(|&most| source.bodies.len() <= most).map(|most| splitter.split_to(most));
    let most = goal.most.map_or(MAX_PIECES, |most| MAX_PIECES.min(2 * most + 2));
    let pieces = splitter.split_to(most);
    if goal.most.is_none() && worst(&pieces) > goal.tolerance {
        return Err(too_many_pieces());
    }
    let merged = tightened(source, goal, Merger::run(source, goal, pieces));
    let plain = plain.filter(|_| merged.1 > goal.tolerance).map(|plain| tightened(source, goal, plain));
    Ok(plain.filter(|plain| plain.1 < merged.1).unwrap_or(merged))
}

fn worst(pieces: &[Arc<Piece>]) -> f64 {
    pieces.iter().map(|piece| piece.standoff.bound).fold(0.0, max)
}

/// The searches so far stopped as soon as they could tell a good piece from a bad one.
fn tightened(source: &Source, goal: Goal, pieces: Vec<Arc<Piece>>) -> (Vec<Arc<Piece>>, f64) {
    let found = pieces.iter().map(|piece| piece.standoff.found).fold(0.0, max);
    let precision = Precision { floor: max(TIGHT * found, goal.tolerance / 4.0), loose: TIGHT };
    let bound = |piece: &Arc<Piece>| match piece.standoff.bound {
        bound if bound <= precision.floor => bound,
        bound => min(bound, Standoff::of(source, &piece.cell, precision).bound),
    };
    let error = pieces.par_iter().map(bound).reduce(|| 0.0, max);
    (pieces, error)
}

/// The slack and the precision for pieces, when the final error will be about `level`.
fn standards(goal: Goal, level: f64) -> (f64, Precision) {
    let level = if goal.most.is_some() { max(goal.tolerance, level) } else { goal.tolerance };
    (SLACK * level, Precision { floor: max(goal.tolerance, level / 2.0), loose: LOOSE })
}

struct Leaf<'a> {
    part: Part<'a>,
    piece: Arc<Piece>,
    /// The cuts since the error last fell.
    stalls: u32,
}

struct Splitter<'a> {
    source: &'a Source,
    goal: Goal<'a>,
    leaves: Vec<Leaf<'a>>,
    cuts: usize,
}

impl<'a> Splitter<'a> {
    fn new(source: &'a Source, goal: Goal<'a>) -> Self {
        let mut this = Self { source, goal, leaves: Vec::new(), cuts: 0 };
        let parts = source.bodies.iter().map(|body| Part::whole(body, source.scale)).collect();
        this.add(parts, source.scale.size / 16.0, |_| 0);
        this
    }

    fn add(&mut self, parts: Vec<Part<'a>>, level: f64, stalls: impl Fn(&Piece) -> u32 + Sync) {
        let (source, (slack, precision)) = (self.source, standards(self.goal, level));
        let leaves = parts.into_par_iter().filter_map(|part| {
            let piece = Piece::around(source, &part.points(), slack, precision)?;
            Some(Leaf { part, stalls: stalls(&piece), piece: Arc::new(piece) })
        });
        self.leaves.extend(leaves.collect::<Vec<_>>());
    }

    fn split_to(&mut self, most: usize) -> Vec<Arc<Piece>> {
        loop {
            let bounds = self.leaves.iter().map(|leaf| leaf.piece.standoff.bound).enumerate();
            let (at, error) = bounds.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a shape has points");
            let by_count =
                self.goal.most.map_or(0.0, |most| self.leaves.len() as f64 / (2 * most + 2) as f64);
            (self.goal.progress)(SPLITTING * min(max(self.goal.tolerance / error, by_count), 1.0));
            let is_coarse = self.leaves[at].piece.slack > 1.5 * standards(self.goal, error).0;
            let is_full = self.leaves.len() >= most || self.cuts >= MAX_PIECES;
            if error <= self.goal.tolerance || is_full && !is_coarse {
                return self.leaves.iter().map(|leaf| leaf.piece.clone()).collect();
            }
            let Leaf { part, piece, stalls } = self.leaves.swap_remove(at);
            if is_coarse {
                self.add(vec![part], error / 2.0, |_| stalls);
                continue;
            }
            let cut = (stalls < PATIENCE)
                .then(|| best_cut(&part, &piece))
                .flatten()
                .or_else(|| halving_cut(&piece));
            let parts = cut.map(|cut| vec![part.behind(cut), part.behind(cut.flipped())]);
            let has_gained = |new: &Piece| new.standoff.found < 0.9 * piece.standoff.found;
            let stalls = |new: &Piece| if has_gained(new) || stalls >= PATIENCE { 0 } else { stalls + 1 };
            self.add(parts.unwrap_or_else(|| vec![part]), error / 2.0, stalls);
            self.cuts += 1;
        }
    }
}

/// Merges the pair with the least error first. A pair waits with a guess until that is the least.
struct Merger<'a> {
    source: &'a Source,
    goal: Goal<'a>,
    /// Those that are merged leave a gap.
    pieces: Vec<Option<Arc<Piece>>>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    pairs: Vec<([usize; 2], Option<Piece>)>,
}

impl<'a> Merger<'a> {
    fn run(source: &'a Source, goal: Goal<'a>, pieces: Vec<Arc<Piece>>) -> Vec<Arc<Piece>> {
        let (mut count, mut level) = (pieces.len(), worst(&pieces));
        let pieces = pieces.into_iter().map(Some).collect();
        let mut this = Self { source, goal, pieces, queue: BinaryHeap::new(), pairs: Vec::new() };
        this.offer(0..count);
        loop {
            let is_forced = goal.most.is_some_and(|most| count > most);
            let Some(Reverse((bits, number))) = this.queue.pop() else {
                if !is_forced {
                    break;
                }
                this.offer(0..this.pieces.len());
                continue;
            };
            let (error, (pair, merged)) = (f64::from_bits(bits), std::mem::take(&mut this.pairs[number]));
            (goal.progress)(SPLITTING + (1.0 - SPLITTING) * min(error / max(level, goal.tolerance), 0.9));
            if !is_forced && error > goal.tolerance {
                break;
            }
            let [Some(a), Some(b)] = pair.map(|at| this.pieces[at].clone()) else { continue };
            if let Some(merged) = merged {
                pair.iter().for_each(|&at| this.pieces[at] = None);
                this.pieces.push(Some(Arc::new(merged)));
                this.offer(this.pieces.len() - 1..this.pieces.len());
                (count, level) = (count - 1, max(level, error));
                continue;
            }
            let (slack, precision) = standards(goal, if is_forced { error } else { 0.0 });
            let floor = max(precision.floor, if is_forced { error } else { 0.0 });
            let precision = Precision { floor, loose: if is_forced { 1.1 } else { f64::MAX } };
            let merged = Piece::around(source, &[a.points(), b.points()].concat(), slack, precision);
            let merged = merged.expect("a piece has points");
            // Of the pairs that pass, that with the least distance found goes first.
            let Standoff { found, bound, .. } = merged.standoff;
            this.push(if bound <= goal.tolerance { found } else { bound }, pair, Some(merged));
        }
        this.pieces.into_iter().flatten().collect()
    }

    fn push(&mut self, error: f64, pair: [usize; 2], merged: Option<Piece>) {
        self.queue.push(Reverse((error.to_bits(), self.pairs.len())));
        self.pairs.push((pair, merged));
    }

    /// Queues each of these pieces with its nearest.
    fn offer(&mut self, numbers: std::ops::Range<usize>) {
        let mut pairs = Vec::new();
        for (own, piece) in numbers.filter_map(|at| Some((at, self.pieces[at].as_ref()?))) {
            let others = self.pieces.iter().enumerate().filter(|&(at, _)| at != own);
            let apart = |other: &Piece| {
                let gap = piece.bounds.gaps(&other.bounds).length();
                gap + piece.bounds.center().distance(other.bounds.center()) / 16.0
            };
            let mut others =
                Vec::from_iter(others.filter_map(|(at, other)| Some((apart(other.as_ref()?), at))));
            others.sort_by(|a, b| a.0.total_cmp(&b.0));
            pairs.extend(others.into_iter().take(NEIGHBOURS).map(|(_, at)| [own.min(at), own.max(at)]));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let guesses: Vec<_> = pairs.par_iter().map(|&pair| self.guess(pair)).collect();
        pairs.into_iter().zip(guesses).for_each(|(pair, guess)| self.push(guess, pair, None));
    }

    /// The greatest distance of some points between two pieces.
    fn guess(&self, pair: [usize; 2]) -> f64 {
        const TRIES: usize = 48;
        let [a, b] = pair.map(|at| self.pieces[at].as_ref().expect("only pieces are offered"));
        let (mut guess, [one, other]) = (max(a.standoff.found, b.standoff.found), [a.points(), b.points()]);
        for step in 0..TRIES {
            // The points are in the order of x, so the other list is run through at another pace.
            let between =
                one[step * one.len() / TRIES].midpoint(other[step * 29 % TRIES * other.len() / TRIES]);
            guess = max(guess, self.source.sample(between).distance);
            if self.goal.most.is_none() && guess > self.goal.tolerance {
                break;
            }
        }
        guess
    }
}
