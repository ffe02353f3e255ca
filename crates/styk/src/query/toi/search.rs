//! Two trees, opened in the order of the times at which their nodes can first meet.
//!
//! Children start from the time that their parents have reached, and whatever cannot meet before the earliest
//! contact so far is dropped. So when the work runs out, the earliest node left gives the time that is proven.

use super::Swept;
use super::advance::{Progress, TimeInterval};
use super::descent::Descent;
use super::frontier::{Entry, Frontier, Known};
use super::lanes::Eight;
use super::node::{Node, Side, children};
use super::parting::{InitialContacts, RESTING, Verdict};
use super::pieces::Pieces;
use super::relative_motion::{Band, Margins, RelativeMotion};
use super::revolution;
use super::step::LONG_TURN;
use super::view::View;
use crate::convex::Gap;
use crate::math::max;
use crate::math::simd::LANES;
use crate::query::distance::Separation;
use crate::shape::{Class, Composite, Placed};

/// A pair takes so many steps and then waits its turn, as another may show that it need not go on.
pub(super) const STEPS_IN_A_ROW: u64 = 24;

/// A box is opened once it is nearer than this share of its girth.
pub(super) const NEAR: f64 = 0.25;

/// From farther off than so many of a tree's radii, one view is too coarse for all its boxes.
const FARTHEST_VIEW: f64 = 64.0;

/// A descent proves no time until it ends, so it needs this many steps to spare.
const STEPS_OF_A_DESCENT: u64 = 10_000;

pub(super) struct ToiSearch {
    pub margins: Margins,
    planar: bool,
    pub steps: u64,
    /// Only earlier times still matter.
    pub until: f64,
    found: Swept<(f64, Separation)>,
    initial: Option<InitialContacts>,
    /// Contacts are recorded as initial ones, and do not end the search.
    is_noting: bool,
}

impl ToiSearch {
    pub fn new(margins: Margins, planar: bool, steps: u64) -> Self {
        Self { margins, planar, steps, until: 0.0, found: Swept::Free, initial: None, is_noting: false }
    }

    /// Finds the contacts at the start, to ignore those that part. Whether there may be any.
    pub fn note_start(&mut self, motion: &RelativeMotion, pivoted: [Placed; 2]) -> bool {
        let margins = self.margins;
        self.initial = Some(InitialContacts::new(margins, &pivoted, self.planar));
        (self.margins, self.is_noting) = (margins.widened(RESTING), true);
        let is_complete = self.run(motion, pivoted, f64::MIN_POSITIVE).is_free();
        self.initial.take_if(|initial| !initial.has_contact);
        (self.margins, self.is_noting) = (margins, false);
        self.initial.is_some() || !is_complete
    }

    pub fn run(
        &mut self,
        motion: &RelativeMotion,
        [a, b]: [Placed; 2],
        until: f64,
    ) -> Swept<(f64, Separation)> {
        (self.until, self.found) = (until, Swept::Free);
        self.bodies(motion, [Side::whole(a), Side::whole(b)], 0.0);
        self.found
    }

    pub fn steps_left(&self) -> u64 {
        self.steps
    }

    pub(super) fn give_up(&mut self, time: f64) {
        if time < self.until {
            (self.until, self.found) = (time, Swept::FreeUntil(time));
        }
    }

    /// Sweeps two sides, which are apart before `from`.
    pub(super) fn bodies(&mut self, motion: &RelativeMotion, mut sides: [Side; 2], from: f64) {
        for which in 0..2 {
            let side = sides[which];
            if side.node != Node::Whole {
                continue;
            }
            if let Class::Compound(compound) = side.body.class {
                for &number in &compound.unbounded {
                    self.bodies(
                        motion,
                        with(sides, which, side.entered(number, compound.part(number))),
                        from,
                    );
                }
            }
            match (side.tree(), side.body.class) {
                (Some(_), _) => sides[which].node = Node::Slot(0),
                (None, Class::Compound(_)) => return,
                (None, _) => {}
            }
        }
        if self.grids(motion, sides, from) {
            return;
        }
        if sides.iter().any(|side| side.node != Node::Whole) {
            let motion = motion.without_idle_spins([&sides[0].body, &sides[1].body], &self.margins);
            if self.descend(&motion, sides, from).is_none() {
                self.trees(&motion, sides, from);
            }
            return;
        }
        let pieces = Pieces::new([sides[0].body, sides[1].body], motion, &self.margins, self.planar);
        self.finish(&pieces, &sides, from);
    }

    /// Sweeps a convex shape that translates through a tree. `None` leaves that to [`Self::trees`].
    fn descend(&mut self, motion: &RelativeMotion, sides: [Side; 2], from: f64) -> Option<()> {
        let own = usize::from(sides[0].node != Node::Slot(0));
        let (composite, Class::Convex(convex)) =
            (sides[own].body.class.composite()?, sides[1 - own].body.class)
        else {
            return None;
        };
        let tree = composite.tree().filter(|_| motion.is_straight() && sides[own].node == Node::Slot(0))?;
        // A shape that is loose in its box needs tests of its own among parts that are much smaller.
        let count =
            if let Composite::Mesh(surface) = composite { surface.triangles.len() } else { usize::MAX };
        let is_tight = sides[1 - own].fills_its_box()
            || convex.size() * (count as f64).sqrt() < 8.0 * tree.extent.radius;
        if !is_tight || self.steps < 2 * STEPS_OF_A_DESCENT {
            return None;
        }
        let view = &View::new(&sides, own, motion, (&self.margins, self.planar), [from, self.until])?;
        if view.length(1.0) > FARTHEST_VIEW * tree.extent.radius {
            return None;
        }
        let (until, allowed) = (self.until, self.steps / 2);
        let visit = &mut |number, time| {
            let mut sides = sides;
            sides[own].node = Node::Item(number);
            match sides[own].nested() {
                Some(inner) => self.bodies(motion, with(sides, own, inner), time),
                None => {
                    let piece = sides[own].piece();
                    let pivoted = with([sides[1 - own].body; 2], own, piece.under(&sides[own].body.pose));
                    self.finish(&Pieces::new(pivoted, motion, &self.margins, self.planar), &sides, time);
                }
            }
            self.until
        };
        let mut descent = Descent { composite, view, from, until, steps: allowed, visit };
        let (is_complete, spent) = (descent.run(tree), allowed - descent.steps);
        self.steps = self.steps.saturating_sub(spent);
        is_complete.then_some(())
    }

    fn finish(&mut self, pieces: &Pieces, sides: &[Side; 2], mut time: f64) {
        while time < self.until {
            time = self.pieces(pieces, sides, time);
        }
    }

    fn trees(&mut self, motion: &RelativeMotion, mut sides: [Side; 2], from: f64) {
        // Turning meshes get one try at a proof for all their triangles, once the search has cost as much as that does.
        let surfaces = sides[0].body.class.surface().zip(sides[1].body.class.surface());
        let mut patience = surfaces
            .filter(|_| !motion.is_straight())
            .map(|(a, b)| (a.triangles.len() + b.triangles.len()) / 4);
        let mut frontier = Frontier::new();
        frontier.push(from, [sides[0].node, sides[1].node], Known::Nothing);
        while let Some(Entry { time, nodes, known, .. }) = frontier.pop_before(self.until) {
            let Some(steps) = self.steps.checked_sub(1) else { return self.give_up(time) };
            if let (Some(0), Some((a, b))) = (patience, surfaces)
                && revolution::stay_apart(
                    [(a, &sides[0].body.pose), (b, &sides[1].body.pose)],
                    motion,
                    &self.margins,
                    self.until,
                )
            {
                return;
            }
            patience = patience.and_then(|left| left.checked_sub(1));
            (self.steps, sides[0].node, sides[1].node) = (steps, nodes[0], nodes[1]);
            if let Some(inner) = (0..2).find_map(|which| Some(with(sides, which, sides[which].nested()?))) {
                self.bodies(motion, inner, time);
                continue;
            }
            let until = self.until;
            let mut push = |time: f64, nodes, known| {
                if time < until {
                    frontier.push(time, nodes, known);
                }
            };
            match (sides[0].girth(), sides[1].girth()) {
                (None, None) => {
                    let [a, b] = [sides[0].piece(), sides[1].piece()];
                    let pivoted = [a.under(&sides[0].body.pose), b.under(&sides[1].body.pose)];
                    let pieces = Pieces::new(pivoted, motion, &self.margins, self.planar);
                    push(self.pieces(&pieces, &sides, time), nodes, Known::Nothing);
                }
                (a, b) => self.nodes(motion, &sides, usize::from(b > a), (time, known), &mut push),
            }
        }
    }

    /// Advances two nodes, or opens the slot of `sides[own]` if they are near.
    fn nodes(
        &mut self,
        motion: &RelativeMotion,
        sides: &[Side; 2],
        own: usize,
        (mut time, known): (f64, Known),
        push: &mut impl FnMut(f64, [Node; 2], Known),
    ) {
        let (Some((tree, slot)), Some(girth)) = (sides[own].slot(), sides[own].girth()) else { return };
        let nodes = [sides[0].node, sides[1].node];
        let turns_long = known == Known::Nothing && motion.turn() * (self.until - time) > 2.0 * LONG_TURN;
        let is_rough = turns_long || known != Known::Near && sides[1 - own].is_loose_beside(girth);
        if is_rough {
            let (later, known) = self.roughly(motion, sides, time, NEAR * girth);
            if later > time || known != Known::Near {
                return push(later, nodes, known);
            }
        }
        let (start, slot) = (time, tree.slot_at(slot));
        let view = View::new(sides, own, motion, (&self.margins, self.planar), [time, self.until]);
        if let Some(view) =
            view.as_ref().filter(|_| known == Known::Nothing && !is_rough && !motion.is_straight())
        {
            let (boxes, lane) = slot.volume();
            let clear = view.clear_of(Eight::Boxes(boxes));
            time += clear.steps[lane];
            if time >= self.until || time > start && view.length(clear.gaps[lane]) > NEAR * girth {
                return push(time, nodes, Known::Nothing);
            }
        }
        let composite = sides[own].body.class.composite().expect("only composites have trees");
        let (eight, lanes, children) = children(composite, tree, slot);
        let steps = view.map_or([0.0; LANES], |view| view.clear_of(eight).steps);
        for lane in lanes {
            let later = max(start + steps[lane], time);
            push(
                later,
                with(nodes, own, children[lane]),
                if later > start { Known::Nothing } else { Known::BoxesMeet },
            );
        }
    }

    /// Advances the boxes or pieces that stand for two nodes, until they are within `near`.
    pub(super) fn roughly(
        &mut self,
        motion: &RelativeMotion,
        sides: &[Side; 2],
        from: f64,
        near: f64,
    ) -> (f64, Known) {
        let ([a, b], margins) = ([sides[0].piece(), sides[1].piece()], self.margins);
        let pivoted = [a.under(&sides[0].body.pose), b.under(&sides[1].body.pose)];
        let slack = sides[0].slack() + sides[1].slack();
        let band = |time| {
            let (aim, near) = (margins.clearance + margins.tolerance(time) + slack, near + slack);
            Band { aim, touch: aim + near, accuracy: NEAR * near }
        };
        match self.advance(&Pieces::new(pivoted, motion, &margins, false), from, &band, true) {
            Progress::Clear => (f64::INFINITY, Known::Nothing),
            Progress::Reached(time) => (time, Known::Nothing),
            Progress::Contact(time, _) | Progress::Stalled(time) => (time, Known::Near),
        }
    }

    fn advance(
        &mut self,
        pieces: &Pieces,
        from: f64,
        band: &dyn Fn(f64) -> Band,
        is_rough: bool,
    ) -> Progress {
        let allowed = self.steps.min(STEPS_IN_A_ROW);
        let mut interval = TimeInterval { from, until: self.until, band, is_rough, steps: allowed };
        let progress = pieces.advance(&mut interval);
        self.steps -= allowed - interval.steps;
        progress
    }

    /// Advances two pieces, and gives the time from which they need more work.
    fn pieces(&mut self, pieces: &Pieces, sides: &[Side; 2], from: f64) -> f64 {
        let margins = self.margins;
        match self.advance(pieces, from, &|time| margins.band(time), false) {
            Progress::Clear => {}
            Progress::Reached(time) if self.steps > 0 => return time,
            Progress::Reached(time) | Progress::Stalled(time) => self.give_up(time),
            Progress::Contact(time, gap) => {
                let normal = match self.verdict(pieces, time) {
                    Verdict::Ignored(step) => return time + step,
                    Verdict::Hit(normal) => normal,
                };
                let gap =
                    gap.unwrap_or_else(|| pieces.signed_gap(&pieces.at(time), margins.band(time).accuracy));
                let gap = Gap { normal: normal.unwrap_or(gap.normal), ..gap };
                let found = Separation { gap, parts: [sides[0].part(), sides[1].part()] };
                (self.until, self.found) = (time, Swept::Hit((time, found)));
            }
        }
        f64::INFINITY
    }

    fn verdict(&mut self, pieces: &Pieces, time: f64) -> Verdict {
        let Some(mut initial) = self.initial.take() else { return Verdict::Hit(None) };
        let verdict = if self.is_noting {
            initial.note(pieces);
            Verdict::Ignored(f64::INFINITY)
        } else {
            let left = self.until - time;
            initial
                .judge(pieces, time, left, &mut |lifted, band| self.advance(lifted, time, &|_| band, false))
        };
        self.initial = Some(initial);
        verdict
    }
}

pub(super) fn with<T>(mut pair: [T; 2], which: usize, value: T) -> [T; 2] {
    pair[which] = value;
    pair
}
