//! The first time at which two pieces may overlap by more than a depth.
//!
//! Each true surface is taken back by half of that depth, and cut into patches. The hulls of two patches are swept.
//! Where they meet, the more curved one is halved, until the hulls are as good as the patches.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Motion;
use super::patch::{Offset, Patch};
use super::rims;
use super::section::{self, Portion};
use super::tree::Tree;
use crate::error::Result;
use crate::math::{Aabb, Pose, Vec3, lift, max};
use crate::query::{Moving, Sweep, Swept};
use crate::shape::Shape;

/// The sweeps allowed for two pieces: about half a minute's.
const MAX_SWEEPS: u32 = 1 << 22;

/// The share of the depth within which a sweep, and each hull, may err.
const ACCURACY: f64 = 1.0 / 16.0;

/// Nothing overlaps before `time`.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub time: f64,
    pub point: Vec3,
}

pub(super) struct Search<'a> {
    motion: &'a Motion,
    accuracy: f64,
    cancel: &'a AtomicBool,
    sweeps_left: u32,
    first: Option<Contact>,
    /// The time of the first contact that was refined to the end.
    refined: f64,
}

/// A patch and its hull.
struct Bounded {
    patch: Patch,
    hull: Shape,
}

impl Bounded {
    fn new(patch: Patch) -> Result<Self> {
        let hull = match patch.points()[..] {
            [a, b, c] => Shape::triangle(a, b, c),
            ref points => Shape::hull(points.iter().copied()),
        };
        Ok(Self { hull: hull?.with_margin(patch.margin)?, patch })
    }
}

/// The patches of one curved surface, or all that are flat.
struct Group {
    members: Vec<Member>,
    bounds: Aabb,
    offset: Option<Offset>,
}

struct Member {
    patch: Patch,
    bounds: Aabb,
    bounded: OnceCell<Result<Box<Bounded>>>,
}

impl Group {
    fn all(mut patches: Vec<Patch>, motion: &Motion) -> Vec<Self> {
        patches.sort_by_key(|patch| patch.surface.map(|surface| surface.key()));
        let member = |patch: &Patch| Member {
            patch: patch.clone(),
            bounds: patch.bounds(motion),
            bounded: OnceCell::new(),
        };
        let group = |some: &[Patch]| {
            let members = Vec::from_iter(some.iter().map(member));
            let offset = some.iter().filter_map(Patch::offset).max_by(|a, b| a.level.total_cmp(&b.level));
            Self { bounds: members.iter().fold(Aabb::EMPTY, |all, it| all.union(it.bounds)), members, offset }
        };
        patches
            .chunk_by(|a, b| a.surface.map(|it| it.key()) == b.surface.map(|it| it.key()))
            .map(group)
            .collect()
    }
}

impl Member {
    fn bounded(&self) -> Result<&Bounded> {
        self.bounded
            .get_or_init(|| Bounded::new(self.patch.clone()).map(Box::new))
            .as_deref()
            .map_err(Clone::clone)
    }
}

impl<'a> Search<'a> {
    pub fn new(motion: &'a Motion, depth: f64, cancel: &'a AtomicBool) -> Self {
        Self {
            motion,
            accuracy: ACCURACY * depth,
            cancel,
            sweeps_left: MAX_SWEEPS,
            first: None,
            refined: f64::INFINITY,
        }
    }

    /// The first patches move.
    pub fn run(mut self, patches: [Vec<Patch>; 2]) -> Result<Option<Contact>> {
        let groups = patches.map(|all| Group::all(all, self.motion));
        let boxes = groups.each_ref().map(|all| all.iter().map(|group| group.bounds));
        self.each_pair(boxes, |this, [a, b], _| this.between_groups([&groups[0][a], &groups[1][b]]))?;
        Ok(self.first)
    }

    fn until(&self) -> f64 {
        self.first.map_or(f64::INFINITY, |contact| contact.time)
    }

    /// Visits the pairs of boxes that may meet before the first contact so far.
    fn each_pair(
        &mut self,
        boxes: [impl Iterator<Item = Aabb>; 2],
        mut visit: impl FnMut(&mut Self, [usize; 2], f64) -> Result<()>,
    ) -> Result<()> {
        let (motion, mut outcome) = (self.motion, Ok(()));
        Tree::each_pair(boxes.map(|all| Tree::new(all, motion)).each_ref(), motion, |pair, time| {
            outcome = if time < self.until() { visit(self, pair, time) } else { Ok(()) };
            if outcome.is_ok() { self.until() } else { 0.0 }
        });
        outcome
    }

    /// Each facet of a shaft passes each of its hub's, so the patches that clear a whole surface are dropped first.
    fn between_groups(&mut self, groups: [&Group; 2]) -> Result<()> {
        let [moving, fixed] = [0, 1].map(|side| {
            let (other, motion) = (groups[1 - side], self.motion);
            Vec::from_iter(groups[side].members.iter().filter(|member| {
                let [a, b] =
                    if side == 0 { [&member.bounds, &other.bounds] } else { [&other.bounds, &member.bounds] };
                let until = self.until().min(1.0);
                let meets = |zone| {
                    let mut pair = [Portion::Patch(&member.patch), Portion::Zone(zone)];
                    pair.swap(0, side);
                    section::first_meeting(pair, motion, self.accuracy, until) <= until
                };
                motion.first_meeting(a, b) <= until
                    && !other.offset.is_some_and(|offset| member.patch.stays_before(&offset, motion))
                    && other.members[0].patch.zone().is_none_or(meets)
            }))
        });
        let boxes = [&moving, &fixed].map(|all| all.iter().map(|member| member.bounds));
        self.each_pair(boxes, |this, [a, b], time| {
            if this.is_spent() {
                this.first = Some(Contact { time, point: fixed[b].patch.points()[0] });
                return Ok(());
            }
            if rims::stay_apart([&moving[a].patch, &fixed[b].patch], this.motion) {
                return Ok(());
            }
            let pair = [moving[a].bounded()?, fixed[b].bounded()?];
            this.sweep(pair)?.map_or(Ok(()), |contact| this.refine(pair, contact))
        })
    }

    fn is_spent(&mut self) -> bool {
        self.sweeps_left = self.sweeps_left.saturating_sub(1);
        self.sweeps_left == 0 || self.cancel.load(Ordering::Relaxed)
    }

    fn stay_apart(&self, [a, b]: [&Patch; 2]) -> bool {
        [(a, b), (b, a)]
            .iter()
            .any(|(own, other)| other.offset().is_some_and(|it| own.stays_before(&it, self.motion)))
    }

    fn sweep(&self, [a, b]: [&Bounded; 2]) -> Result<Option<Contact>> {
        let (portions, until) = ([a, b].map(|it| Portion::Patch(&it.patch)), self.until().min(1.0));
        let earliest = section::first_meeting(portions, self.motion, self.accuracy, until);
        if earliest > until {
            return Ok(None);
        }
        let contact = |time, point| Some(Contact { time: max(time, earliest), point });
        let (moving, fixed) = (self.motion.of(a.hull.at(Pose::IDENTITY).0)?, Moving::from(&b.hull));
        Ok(
            match Sweep::new().tolerance(self.accuracy).without_way_out().until(
                &moving,
                &fixed,
                self.until().min(1.0),
            ) {
                Swept::Free => None,
                Swept::Hit(impact) => contact(impact.time, lift(impact.point_b)),
                Swept::FreeUntil(time) => contact(time, b.patch.points()[0]),
            },
        )
    }

    /// The hulls of the pair meet at `contact`.
    fn refine(&mut self, pair: [&Bounded; 2], contact: Contact) -> Result<()> {
        if contact.time >= self.until() {
            return Ok(());
        }
        let side = usize::from(pair[1].patch.sagitta > pair[0].patch.sagitta);
        if pair[side].patch.sagitta <= self.accuracy || self.is_spent() {
            (self.first, self.refined) = (Some(contact), contact.time);
            return Ok(());
        }
        // A pin that slides home meets its seat everywhere at once.
        let is_round = pair.iter().all(|it| it.patch.zone().is_some() || !it.patch.is_curved());
        if is_round
            && !self.motion.is_turn()
            && (self.refined - contact.time) * self.motion.rise() <= self.accuracy / ACCURACY
        {
            self.first = Some(contact);
            return Ok(());
        }
        let with = |half| if side == 0 { [half, pair[1]] } else { [pair[0], half] };
        let mut halves = pair[side].patch.halves();
        halves.retain(|half| !self.stay_apart([half, &pair[1 - side].patch]));
        let halves = halves.into_iter().map(Bounded::new).collect::<Result<Vec<_>>>()?;
        let mut met = Vec::new();
        for half in &halves {
            met.extend(self.sweep(with(half))?.map(|contact| (half, contact)));
        }
        met.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        met.into_iter().try_for_each(|(half, contact)| self.refine(with(half), contact))
    }
}
