//! The first clash of parts that slide or turn. A [search] proves how far they are free, and the check at rest
//! confirms what stops them.

mod axis;
mod holes;
mod patch;
mod path;
mod pieces;
mod rims;
mod search;
mod section;
mod tree;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

pub use axis::Axis;
pub use path::Motion;

use super::pair::Pair;
use super::pieces::{Candidate, Piece, Pieces};
use super::touch::Tolerance;
use super::{Check, Finding};
use crate::error::{self, Error, Result, check_length};
use crate::math::{Aabb, Isometry, MAX_COORDINATE, Pose, Vec3, lower, max, min, norm};
use crate::shape::Shape;
use search::{Contact, Search};
use tree::Tree;

/// The least depth that is searched for, as a share of the smaller piece's reach.
const FINEST: f64 = 1e-9;

/// The time of a clash is narrowed down by at most so many checks.
const BISECTIONS: usize = 24;

/// Why a motion is not free. Times go from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// Until then, the parts are proven not to overlap by more than `touch`.
    pub free_until: f64,
    /// The two parts for which the proof ends there, the lower first.
    pub parts: [usize; 2],
    /// Where they then meet.
    pub location: [f64; 3],
    /// The earliest time found at which the check at rest has a fault, and that fault. It is seldom more than a few
    /// times `touch` past `free_until`. Without one, the rest of the motion is undecided.
    pub clash: Option<(f64, Finding)>,
}

/// A moving and a fixed part that may meet, and the pairs of their pieces that may.
struct Encounter {
    candidates: Vec<Candidate>,
    tolerance: Tolerance,
}

struct Mechanism<'a> {
    pieces: Pieces,
    /// For each piece, where it starts if it moves.
    starts: Vec<Option<Isometry>>,
    motion: &'a Motion,
    /// The frame that the search is in, and the motion in that frame.
    frame: Isometry,
    upright: Motion,
    cancel: &'a AtomicBool,
}

impl Check<'_> {
    /// Moves the parts of these numbers together, and checks them against the others all the way. `None` means
    /// proven free: a pin of nominal size turns and slides in its bore, although their facets overlap.
    ///
    /// It fails as [`Self::run`] does, if a clearance is set, and if a number is no part's.
    ///
    /// ```
    /// use styk::clash::{Check, Motion};
    /// use styk::{Pose, Shape};
    ///
    /// let block = Shape::cuboid([1.0; 3])?;
    /// let parts = [(block.clone(), Pose::IDENTITY), (block, Pose::at([5.0, 0.0, 0.0])?)];
    /// let stop = Check::new().run_moving(&parts, &[0], &Motion::slide([10.0, 0.0, 0.0])?)?.unwrap();
    /// assert!((stop.free_until - 0.3).abs() < 1e-5 && stop.clash.is_some());
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn run_moving(
        &self,
        parts: &[(impl Clone + Into<Shape>, Pose)],
        moving: &[usize],
        motion: &Motion,
    ) -> Result<Option<Stop>> {
        self.stop_of(
            &Vec::from_iter(parts.iter().map(|(shape, pose)| (shape.clone().into(), *pose))),
            moving,
            motion,
        )
    }

    fn stop_of(&self, parts: &[(Shape, Pose)], moving: &[usize], motion: &Motion) -> Result<Option<Stop>> {
        check_length("touch", self.touch.unwrap_or(0.0))?;
        if self.clearance != 0.0 || moving.iter().any(|&part| part >= parts.len()) {
            return Err(error::wrong_shape(
                "a check of a motion",
                "no clearance, and the numbers of parts that exist",
            ));
        }
        let never = AtomicBool::new(false);
        let cancel = self.cancel.unwrap_or(&never);
        let mut mechanism = Mechanism::new(
            Pieces::new(parts, self.roundings, self.is_faceted, cancel)?,
            moving,
            motion,
            cancel,
        );
        let encounters = mechanism.encounters(self)?;
        let done = AtomicUsize::new(0);
        let search = |encounter| {
            let contact = mechanism.first_contact(encounter);
            self.progress
                .inspect(|progress| progress(done.fetch_add(1, Ordering::Relaxed) + 1, encounters.len()));
            contact.map(|contact| Some((contact?, encounter))).transpose()
        };
        let contacts: Result<Vec<_>> = encounters.par_iter().with_max_len(1).filter_map(search).collect();
        let stop = mechanism.stop(contacts?)?;
        if cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(stop) }
    }
}

impl<'a> Mechanism<'a> {
    fn new(pieces: Pieces, moving: &[usize], motion: &'a Motion, cancel: &'a AtomicBool) -> Self {
        let mut is_moving = vec![false; pieces.scales.len()];
        moving.iter().for_each(|&part| is_moving[part] = true);
        let starts =
            Vec::from_iter(pieces.all.iter().map(|piece| is_moving[piece.part].then_some(piece.pose)));
        let near = pieces.all.iter().filter(|piece| is_moving[piece.part]).find_map(ball);
        let (frame, upright) = motion.upright(near.map_or(Vec3::ZERO, |(center, _)| center));
        Self { pieces, starts, motion, frame, upright, cancel }
    }

    /// In the order of their parts.
    fn encounters(&self, check: &Check) -> Result<Vec<Encounter>> {
        let all = &self.pieces.all;
        let (moving, fixed): (Vec<_>, Vec<_>) =
            (0..all.len()).partition(|&piece| self.starts[piece].is_some());
        let trees = [&moving, &fixed]
            .map(|some| Tree::new(some.iter().map(|&it| self.bounds(&all[it])), &self.upright));
        let mut found = BTreeMap::<_, Vec<_>>::new();
        Tree::each_pair(trees.each_ref(), &self.upright, |[a, b], _| {
            let pieces = [moving[a].min(fixed[b]), moving[a].max(fixed[b])];
            let parts = pieces.map(|piece| all[piece].part);
            if check.accepts.is_none_or(|accepts| accepts(parts[0], parts[1])) {
                found.entry(parts).or_default().push(Candidate { parts, pieces });
            }
            f64::INFINITY
        });
        found.values().try_for_each(|candidates| self.pieces.check_bounded(candidates))?;
        let encounter =
            |(parts, candidates)| Encounter { candidates, tolerance: check.lengths(&self.pieces, parts).0 };
        Ok(found.into_iter().map(encounter).collect())
    }

    fn bounds(&self, piece: &Piece) -> Aabb {
        let Some(bounds) = piece.placed().class.bounds() else {
            return Aabb::around(Vec3::ZERO, Vec3::splat(16.0 * MAX_COORDINATE));
        };
        let pose = self.frame.relative(&piece.pose);
        let corner = |number: u32| {
            bounds.half * Vec3::from([1, 2, 4].map(|bit| if number & bit == 0 { -1.0 } else { 1.0 }))
        };
        // The middle comes first, since the bound on the radius looks that way.
        let points =
            [Vec3::ZERO; 3].into_iter().chain((0..8).map(corner)).map(|it| pose.apply(bounds.center + it));
        let margin = bounds.radius + piece.deviation() + 2.0 * self.pieces.scales[piece.part].margin();
        self.upright.bounds(&Vec::from_iter(points), margin)
    }

    /// The check at rest, wherever the pieces now are.
    fn finding(&self, encounter: &Encounter) -> Option<Finding> {
        Pair::new(&self.pieces, &encounter.candidates, encounter.tolerance, 0.0).finding(self.cancel)
    }

    /// The search follows surfaces, so it would not see a part that starts in another.
    fn first_contact(&self, encounter: &Encounter) -> Result<Option<Contact>> {
        if let Some(found) = self.finding(encounter).filter(|it| it.kind.is_fault() || it.unsettled.is_some())
        {
            return Ok(Some(Contact { time: 0.0, point: self.frame.unapply(found.location.into()) }));
        }
        let contacts =
            encounter.candidates.iter().map(|candidate| self.search(candidate, encounter.tolerance));
        Ok(contacts
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .min_by(|a, b| a.time.total_cmp(&b.time)))
    }

    fn search(
        &self,
        candidate: &Candidate,
        Tolerance { touch, too_coarse, exact, .. }: Tolerance,
    ) -> Result<Option<Contact>> {
        let mut pair = self.pieces.of(candidate);
        pair.swap(0, usize::from(self.starts[candidate.pieces[0]].is_none()));
        let balls =
            pair.into_iter().filter_map(ball).map(|(center, radius)| (self.frame.unapply(center), radius));
        let reach = balls.clone().map(|(center, radius)| norm(center) + radius).fold(0.0, max);
        let finest = FINEST * balls.map(|it| it.1).filter(|&it| it > 0.0).fold(reach, min);
        let [exact, depth] = [exact, touch].map(|it| max(it, finest));
        // Where the rounding is too coarse to tell, parts are free only while they are apart by more than it.
        let least = too_coarse.map_or(exact, |rounding| -rounding) / 2.0;
        let reach = 2.0 * (reach + self.upright.speed(Vec3::X * reach));
        // A thin wall cannot take its half of a given `touch`, so each piece is also tried with all of it.
        let shares: &[f64] = if exact < depth { &[0.5, 1.0, 0.0] } else { &[0.5] };
        let entry = holes::entry(pair, &self.frame, &self.upright, depth);
        let mut latest = None::<Contact>;
        for share in shares {
            let [a, b] = [(pair[0], *share), (pair[1], 1.0 - share)].map(|(piece, share)| {
                let depths = [least, least + share * (depth - exact)];
                pieces::patches(piece, self.frame.relative(&piece.pose), depths, reach)
            });
            let Some(contact) = Search::new(&self.upright, depth, self.cancel).run([a?, b?])? else {
                return Ok(entry);
            };
            latest = latest.filter(|it| it.time >= contact.time).or(Some(contact));
        }
        Ok(latest.into_iter().chain(entry).min_by(|a, b| a.time.total_cmp(&b.time)))
    }

    fn stop(&mut self, mut contacts: Vec<(Contact, &Encounter)>) -> Result<Option<Stop>> {
        contacts.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        let mut clash: Option<(f64, Finding)> = None;
        for (contact, encounter) in &contacts {
            let until = clash.as_ref().map_or(1.0, |it| it.0);
            if contact.time < until || clash.is_none() {
                clash = self.confirm(encounter, contact, until)?.or(clash);
            }
        }
        Ok(contacts.first().map(|(contact, encounter)| Stop {
            free_until: contact.time,
            parts: encounter.candidates[0].parts,
            location: lower(self.frame.apply(contact.point)),
            clash,
        }))
    }

    /// Checks at rest from a contact on, in steps that double. Then it goes back over the last step.
    fn confirm(
        &mut self,
        encounter: &Encounter,
        contact: &Contact,
        until: f64,
    ) -> Result<Option<(f64, Finding)>> {
        let least =
            min(max(encounter.tolerance.touch / self.upright.speed(contact.point), FINEST), 1.0 / 1024.0);
        let (mut free, mut time, mut step) = (contact.time, contact.time, least);
        let mut found = loop {
            match self.fault_at(encounter, time)? {
                Some(fault) => break (time, fault),
                None if time >= until || self.cancel.load(Ordering::Relaxed) => return Ok(None),
                None => (free, time, step) = (time, min(contact.time + step, until), 2.0 * step),
            }
        };
        for _ in 0..BISECTIONS {
            if found.0 - free <= 2.0 * least {
                break;
            }
            let middle = free.midpoint(found.0);
            match self.fault_at(encounter, middle)? {
                Some(fault) => found = (middle, fault),
                None => free = middle,
            }
        }
        Ok(Some(found))
    }

    fn fault_at(&mut self, encounter: &Encounter, time: f64) -> Result<Option<Finding>> {
        for piece in encounter.candidates.iter().flat_map(|candidate| candidate.pieces) {
            if let Some(start) = self.starts[piece] {
                self.pieces.all[piece].pose = self.motion.pose_at(start.to_pose(), time)?.isometry();
            }
        }
        Ok(self.finding(encounter).filter(|finding| finding.kind.is_fault()))
    }
}

/// The centre and the radius of a ball round a bounded piece.
fn ball(piece: &Piece) -> Option<(Vec3, f64)> {
    let bounds = piece.placed().class.bounds()?;
    Some((piece.pose.apply(bounds.center), bounds.half.length() + bounds.radius))
}
