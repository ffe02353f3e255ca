//! A piece that enters an open mesh through a hole. The distance to the triangles does not see it coming.

use glam::DVec3;
use styk::holes::{HoleSearch, Passage, may_have_holes};
use styk::{Body, Distance, Pose};
use styk_kernel::math::Isometry;

use super::pair::Pair;

/// The moment after a contact across a hole, and its point and normal in the first piece's own frame.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub inside: f64,
    point: DVec3,
    normal: DVec3,
}

impl Entry {
    /// Puts it in the place of the gap between the triangles. `pose` is that of the first piece.
    pub fn replace(&self, gap: &mut Distance, pose: Pose) {
        let point = pose.isometry().apply(self.point).into();
        (gap.distance, gap.point_a, gap.point_b) = (0.0, point, point);
        gap.normal = pose.isometry().rotate(self.normal).into();
    }
}

struct PairPassage<'a> {
    pair: &'a Pair<'a>,
    speed: f64,
    tolerance: f64,
}

impl Passage for PairPassage<'_> {
    fn frames(&self, time: f64) -> [Isometry; 2] {
        self.pair.posed(&self.pair.at(time)).poses.map(|pose| pose.isometry())
    }

    fn speed(&self, _: usize, _: f64) -> f64 {
        self.speed
    }

    fn tolerance(&self, _: f64) -> f64 {
        self.tolerance
    }
}

impl Pair<'_> {
    /// `None` if neither piece enters the other between two times. Otherwise the time up to which that is proven, and
    /// the entry then, unless the `steps` that are left have run out.
    pub fn entry(&self, times: [f64; 2], tolerance: f64, steps: &mut u64) -> Option<(f64, Option<Entry>)> {
        let bodies = self.shapes().map(Body::from);
        if !bodies.into_iter().any(may_have_holes) {
            return None;
        }
        let passage = PairPassage { pair: self, speed: self.speed(), tolerance: tolerance + self.rounding() };
        let mut search = HoleSearch::new(&passage, times, *steps);
        search.run(bodies);
        *steps = search.tests;
        let entry = search.entry.map(|entry| {
            let [own, _] = passage.frames(entry.time);
            Entry {
                inside: entry.inside,
                point: own.unapply(entry.point),
                normal: own.unrotate(entry.normal),
            }
        });
        (search.until < times[1]).then_some((search.until, entry))
    }
}
