//! Time of impact: the first contact between two rigid bodies in motion.
//!
//! `search` goes down both trees in order of time, with `lanes` bounding eight children at once.
//! `advance` takes two convex pieces from plane to plane, by the steps that `step` proves safe.
//! Translations have quicker ways: `straight` and `ray` for convex shapes, and `descent` for one of those in a tree.

mod advance;
mod descent;
mod frontier;
mod grid;
mod holes;
mod lanes;
mod moving;
mod node;
mod outcome;
mod parting;
mod pieces;
mod ray;
mod relative_motion;
mod revolution;
mod search;
mod step;
mod straight;
mod view;

pub use moving::{MAX_TURN, Moving};
pub use outcome::{Impact, Swept};

use super::distance::{Separation, in_fixed_order};
use super::{Distance, QueryParams, intersect, penetration};
use crate::convex::Gap;
use crate::error::{Result, check_length};
use crate::math::{Isometry, Vec3};
use crate::shape::Placed;
use holes::SweptPassage;
use relative_motion::{Margins, RelativeMotion};
use search::{STEPS_IN_A_ROW, ToiSearch};

/// Enough for two fine meshes that rub past each other all over, yet it ends in seconds.
const DEFAULT_MAX_STEPS: u64 = 10_000_000;

/// The first contact between two bodies, either or both of which move while time goes from 0 to 1.
///
/// No contact is missed, however fast or thin the bodies are, and starting in contact is a hit at 0. At the
/// hit the gap is at most 1e-6 of the smaller body's size, so a pass closer than that may count as one.
/// Bodies that overlap at the start get their depth and the way out.
///
/// ```
/// use styk::{Pose, Shape};
///
/// let (bullet, wall) = (Shape::ball(0.01)?, Shape::cuboid([0.001, 5.0, 5.0])?);
/// let flight = bullet.at(Pose::at([-50.0, 0.0, 0.0])?).moving_to(Pose::at([50.0, 0.0, 0.0])?);
/// let impact = styk::sweep(flight, &wall).hit().expect("the wall is in the way");
/// assert!((impact.time - 0.49989).abs() < 1e-6 && impact.normal[0] > 0.999);
/// # Ok::<(), styk::Error>(())
/// ```
#[doc(alias = "time of impact", alias = "TOI", alias = "shape cast", alias = "CCD")]
#[doc(alias = "continuous collision detection", alias = "conservative advancement")]
#[inline(always)]
pub fn sweep<'a, const D: usize>(
    a: impl Into<Moving<'a, D>>,
    b: impl Into<Moving<'a, D>>,
) -> Swept<Impact<D>> {
    Sweep::new().until(&a.into(), &b.into(), 1.0)
}

/// A [`sweep`] with options. Its last step checks them, and fails if one is negative or not finite.
///
/// ```
/// use styk::{Pose, Shape, Sweep};
///
/// let (floor, parcel) = (Shape::half_space([0.0, 1.0])?, Shape::cuboid([0.5, 0.5])?);
/// let slide = parcel.at(Pose::at([0.0, 0.5])?).moving_by([3.0, 0.0])?;
/// assert_eq!(styk::sweep(slide, &floor).safe_time(), 0.0);
/// assert!(Sweep::new().ignore_parting(true).run(slide, &floor)?.is_free());
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sweep {
    pub(crate) clearance: f64,
    tolerance: Option<f64>,
    ignores_parting: bool,
    finds_way_out: bool,
    max_steps: u64,
}

impl Default for Sweep {
    fn default() -> Self {
        Self::new()
    }
}

impl Sweep {
    /// The defaults of [`sweep`].
    pub const fn new() -> Self {
        Self {
            clearance: 0.0,
            tolerance: None,
            ignores_parting: false,
            finds_way_out: true,
            max_steps: DEFAULT_MAX_STEPS,
        }
    }

    /// Counts coming within this distance as contact.
    pub fn clearance(self, clearance: f64) -> Self {
        Self { clearance, ..self }
    }

    /// How much more than the clearance the gap at a hit may be. It is raised to what rounding allows.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Ignores a contact at the start that is parting or sliding, for as long as it gets no deeper than it
    /// was by more than the tolerance. That does not add up over many sweeps. Other contacts count as ever.
    pub fn ignore_parting(self, ignores_parting: bool) -> Self {
        Self { ignores_parting, ..self }
    }

    /// Gives [`Swept::FreeUntil`] after so many steps, each a test of a node or of two convex pieces.
    /// The default is ten million.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// A hit at 0 gives any contact, and not the way out.
    pub(crate) fn without_way_out(self) -> Self {
        Self { finds_way_out: false, ..self }
    }

    /// As [`sweep`].
    #[inline]
    pub fn run<'a, const D: usize>(
        self,
        a: impl Into<Moving<'a, D>>,
        b: impl Into<Moving<'a, D>>,
    ) -> Result<Swept<Impact<D>>> {
        Ok(self.checked()?.until(&a.into(), &b.into(), 1.0))
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        check_length("clearance", self.clearance)?;
        check_length("tolerance", self.tolerance.unwrap_or(0.0))?;
        Ok(self)
    }

    /// The sweep of the time before `end`.
    #[inline(always)]
    pub(crate) fn until<const D: usize>(&self, a: &Moving<D>, b: &Moving<D>, end: f64) -> Swept<Impact<D>> {
        if self.is_plain()
            && let Some(swept) = straight::of_balls(self, [a, b], end)
        {
            return swept;
        }
        // Copies, so that the balls are read where they lie.
        self.in_any_order(&{ *a }, &{ *b }, end)
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        !self.ignores_parting && self.max_steps >= STEPS_IN_A_ROW
    }

    fn in_any_order<const D: usize>(&self, a: &Moving<D>, b: &Moving<D>, end: f64) -> Swept<Impact<D>> {
        let swapped = a.body.comes_after(&b.body);
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        let (bodies, paths) = ([&a.body, &b.body], [&a.path, &b.path]);
        let quick = if self.is_plain() { straight::cast(self, bodies, paths, end, D == 2) } else { None };
        let swept = match quick {
            Some(swept) => swept.map(|(time, gap)| (time, Separation { gap, parts: [None; 2] })),
            None => self.in_fixed_order(bodies, paths, end, D == 2),
        };
        swept.map(|(time, found)| {
            let Distance { distance, point_a, point_b, normal, part_a, part_b, .. } =
                Distance::new(found, swapped);
            Impact { time, distance, point_a, point_b, normal, part_a, part_b }
        })
    }

    fn in_fixed_order(
        &self,
        bodies: [&Placed; 2],
        paths: [&moving::Path; 2],
        end: f64,
        planar: bool,
    ) -> Swept<(f64, Separation)> {
        let (motion, pivoted) =
            (RelativeMotion::new(paths), [paths[0].pivoted(bodies[0]), paths[1].pivoted(bodies[1])]);
        let margins = Margins::new(self, &motion, &pivoted, paths[0]);
        let mut search = ToiSearch::new(margins, planar, self.max_steps);
        let surfaces_touch = self.ignores_parting && search.note_start(&motion, pivoted);
        // The search sees only surfaces. A body that starts outside a solid has to cross one to get in.
        let way_out = || self.way_out(bodies, &margins, planar);
        if !surfaces_touch && let Some(found) = overlap(bodies, planar) {
            return Swept::Hit((0.0, way_out().unwrap_or(found)));
        }
        let end = end.min(motion.period());
        let mut swept = search.run(&motion, pivoted, end);
        if bodies.iter().any(|body| body.class.may_hold_solid()) {
            let (until, steps) = (swept.time_or(end, |&(time, _)| time), search.steps_left());
            let passage = SweptPassage { motion: &motion, margins: &margins, surfaces_touch };
            swept = passage.entry(pivoted, until, steps).unwrap_or(swept);
        }
        // One that starts on a solid's surface may have parted from it inwards.
        let halfway = 0.5 * swept.time_or(end, |&(time, _)| time);
        if surfaces_touch && halfway > 0.0 && self.is_contained(&motion, pivoted, halfway, (margins, planar))
        {
            let found = way_out().or_else(|| in_fixed_order(bodies[0], bodies[1], unsigned(planar), None));
            return Swept::Hit((0.0, found.expect("no distance is beyond an infinite limit")));
        }
        swept.map(|(time, found)| {
            debug_assert!((0.0..=end).contains(&time), "a hit lies outside the interval searched");
            let origin = Isometry::shift(paths[0].pivot + paths[0].velocity * time);
            // The search stops at any two pieces that touch. A contact that is being ignored must not take their place.
            let blocks = |out: &Separation| {
                let velocity = motion.velocity_at(out.gap.point_a - origin.translation, 0.0);
                !surfaces_touch || out.gap.normal.dot(velocity) < -margins.tolerance(1.0)
            };
            let has_pieces = time == 0.0 && found.parts != [None; 2];
            let out = has_pieces.then(way_out).flatten().filter(blocks);
            (time, out.unwrap_or(Separation { gap: found.gap.moved(&origin), ..found }))
        })
    }

    /// The signed distance of bodies that start in contact, unless it is 0, which tells no direction.
    fn way_out(&self, [a, b]: [&Placed; 2], margins: &Margins, planar: bool) -> Option<Separation> {
        let limit = self.clearance + margins.tolerance(0.0);
        let params = QueryParams { limit, signed: true, ..unsigned(planar) };
        let Distance { distance, lower, upper, point_a, normal, part_a, part_b, .. } =
            self.finds_way_out.then(|| penetration::signed::<3>(a, b, params, None))??;
        let gap = Gap { distance, lower, upper, point_a: Vec3::from(point_a), normal: Vec3::from(normal) };
        (distance != 0.0 && distance <= limit).then_some(Separation { gap, parts: [part_a, part_b] })
    }

    /// Whether the bodies overlap at a time while their surfaces are apart.
    fn is_contained(
        &self,
        motion: &RelativeMotion,
        pivoted: [Placed; 2],
        time: f64,
        (margins, planar): (Margins, bool),
    ) -> bool {
        let posed =
            [0, 1].map(|side| Placed { pose: motion.pose(side, &pivoted[side].pose, time), ..pivoted[side] });
        overlap(posed.each_ref(), planar).is_some()
            && !ToiSearch::new(margins, planar, self.max_steps).note_start(&RelativeMotion::STILL, posed)
    }
}

fn unsigned(planar: bool) -> QueryParams {
    QueryParams { accuracy: None, limit: f64::INFINITY, planar, signed: false }
}

/// A common point of two bodies, if either may have an inside that its pieces do not fill.
fn overlap([a, b]: [&Placed; 2], planar: bool) -> Option<Separation> {
    let may_be_solid = |body: &Placed| body.class.may_hold_solid();
    let params = unsigned(planar);
    let meet = (may_be_solid(a) || may_be_solid(b)) && intersect::is_within(a, b, params.of_parts(0.0), None);
    let found = meet.then(|| in_fixed_order(a, b, params, None))??;
    (found.gap.distance <= 0.0).then_some(found)
}
