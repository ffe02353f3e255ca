//! GJK alone, without the closed forms and EPA, for ray casts, shape casts and traces.

use super::{Observer, Outcome, Simplex, Stop, run};
use crate::convex::dispatch::SEARCH_SHARE;
use crate::convex::{Gap, Pair, WarmStart};
use crate::math::{Vec3, max};

impl Pair<'_> {
    /// A lower bound on the distance, sought to within `tolerance`, and the normal that proves it.
    /// `None` if the shapes are within `touching`.
    pub fn parting_plane(&self, touching: f64, tolerance: f64, warm: &mut WarmStart) -> Option<(f64, Vec3)> {
        let stop = Stop { beyond: f64::INFINITY, close: self.radii() + touching, tolerance, verdict: false };
        let mut simplex = Simplex::new();
        let end = run(self, warm, stop, &mut simplex, &mut ());
        *warm = simplex.remember(&end);
        (end.outcome != Outcome::Close).then_some((end.lower - self.radii(), end.normal))
    }

    /// The gap, sought to within `tolerance`, with a normal that proves its lower bound, rounding aside.
    /// `None` if the cores meet.
    pub fn proven_gap(&self, tolerance: f64, warm: &mut WarmStart) -> Option<Gap> {
        let stop = Stop::at_distance(self, f64::INFINITY, max(tolerance, self.rounding));
        let mut simplex = Simplex::new();
        let end = run(self, warm, stop, &mut simplex, &mut ());
        *warm = simplex.remember(&end);
        let lower = match end.outcome {
            Outcome::Close | Outcome::Meeting => return None,
            Outcome::Stalled => end.normal.dot(self.lowest(end.normal).point),
            Outcome::Beyond | Outcome::Converged => end.lower,
        };
        let (offset, point_a) = simplex.witness();
        let distance = offset.length();
        let cores = Gap { distance, lower, upper: distance, point_a, normal: end.normal };
        Some(cores.shrunk(self.a.radius, self.b.radius))
    }

    /// A point of both shapes, given that they meet.
    pub fn common_point(&self) -> Vec3 {
        let (offset, on_a) = self.closest_of_cores(self.rounding);
        if self.radii() > 0.0 { on_a + offset * (self.a.radius / self.radii()) } else { on_a }
    }

    /// The offset from a point of a's core to one of b's, shortest to within `tolerance`, and the former.
    pub(in crate::convex) fn closest_of_cores(&self, tolerance: f64) -> (Vec3, Vec3) {
        let mut simplex = Simplex::new();
        let stop = Stop { beyond: f64::INFINITY, close: tolerance, tolerance, verdict: false };
        run(self, &WarmStart::default(), stop, &mut simplex, &mut ());
        simplex.witness()
    }

    /// The search of a distance query from a cold start: its last simplex, and whether the cores meet.
    pub fn observe(&self, observer: &mut impl Observer) -> (Simplex, bool) {
        let tolerance = max(SEARCH_SHARE * self.default_accuracy(), self.rounding);
        let stop = Stop::at_distance(self, f64::INFINITY, tolerance);
        let mut simplex = Simplex::new();
        let end = run(self, &WarmStart::default(), stop, &mut simplex, observer);
        (simplex, end.outcome == Outcome::Close)
    }
}
