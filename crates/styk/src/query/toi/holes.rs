//! A sweep as the [search of holes](crate::query::holes) sees it.

use super::Swept;
use super::relative_motion::{Margins, RelativeMotion};
use crate::convex::Gap;
use crate::math::Isometry;
use crate::query::distance::Separation;
use crate::query::holes::{Entry, HoleSearch, Passage};
use crate::shape::{Body, Placed};

/// A winding number costs about as much as so many steps.
const STEPS_OF_A_TEST: u64 = 16;

pub(super) struct SweptPassage<'a> {
    pub motion: &'a RelativeMotion,
    pub margins: &'a Margins,
    pub surfaces_touch: bool,
}

impl Passage for SweptPassage<'_> {
    fn frames(&self, time: f64) -> [Isometry; 2] {
        [0, 1].map(|side| self.motion.pose(side, &Isometry::IDENTITY, time))
    }

    fn speed(&self, side: usize, arm: f64) -> f64 {
        let RelativeMotion { offset, velocity, spins } = self.motion;
        let farthest = offset.length() + velocity.length() + arm;
        velocity.length() + spins[1 - side].length() * arm + spins[side].length() * farthest
    }

    fn tolerance(&self, time: f64) -> f64 {
        self.margins.tolerance(time)
    }
}

impl SweptPassage<'_> {
    /// `None` if it is proven that nothing enters through a hole before `until`.
    pub fn entry(&self, pivoted: [Placed; 2], until: f64, steps: u64) -> Option<Swept<(f64, Separation)>> {
        let mut search = HoleSearch::new(self, [0.0, until], steps / STEPS_OF_A_TEST);
        search.spares_surfaces = self.surfaces_touch;
        search.run(pivoted.map(Body));
        let hit = |Entry { time, point, normal, parts, .. }| {
            Swept::Hit((time, Separation { gap: Gap::new(0.0, self.tolerance(time), point, normal), parts }))
        };
        search.entry.map(hit).or((search.until < until).then_some(Swept::FreeUntil(search.until)))
    }
}
