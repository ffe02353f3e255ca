//! Covering spheres. Samples suggest the centres; the radii come from the shape's own share of each power cell.

use rayon::prelude::*;

use super::part::Part;
use super::power::PowerDiagram;
use super::sites::{Site, greedy, samples};
use super::source::Source;
use super::{Goal, MAX_PIECES, Sphere, too_many_pieces};
use crate::error::Result;
use crate::math::{Vec3, farthest_from, lower, max, min};

/// The most rounds of adding spheres. Each leaves less uncovered, and a handful is usual.
const MOST_ROUNDS: usize = 64;

/// Moving the spheres closes most gaps, so the first rounds add none.
const CALM_ROUNDS: usize = 4;

/// A sphere that holds its share, and the point of that which sets its radius.
#[derive(Clone, Copy)]
struct Ball {
    site: Site,
    error: f64,
    farthest: Vec3,
}

/// The spheres, and a bound on their distance from the source's members.
pub(super) fn cover(source: &Source, goal: Goal) -> Result<(Vec<Sphere>, f64)> {
    let parts = Vec::from_iter(source.bodies.iter().map(|body| Part::whole(body, source.scale)));
    let margin = source.scale.margin;
    let search = Search { source, parts, goal: Goal { tolerance: goal.tolerance - margin, ..goal } };
    let balls = match goal.most {
        None => search.within_tolerance(MAX_PIECES).ok_or_else(too_many_pieces)?,
        Some(most) => search.within_limit(most),
    };
    let sphere = |it: &Ball| Sphere {
        center: lower(it.site.center),
        radius: it.site.center.distance(it.farthest) + margin,
    };
    Ok((balls.iter().map(sphere).collect(), max(worst(&balls), 0.0) + margin))
}

fn worst(balls: &[Ball]) -> f64 {
    balls.iter().map(|ball| ball.error).fold(f64::NEG_INFINITY, max)
}

fn sites(balls: &[Ball]) -> Vec<Site> {
    balls.iter().map(|ball| ball.site).collect()
}

struct Search<'a> {
    source: &'a Source,
    parts: Vec<Part<'a>>,
    goal: Goal<'a>,
}

impl Search<'_> {
    fn sites_for(&self, error: f64, most: usize) -> Vec<Site> {
        let size = self.source.scale.size;
        let spacing = (0.7 * error).clamp(size / 160.0, size / 24.0);
        greedy(self.source, &samples(&self.parts, spacing), error, most)
    }

    /// One step of Lloyd's method: shares the shape out, and moves each sphere to suit its share.
    fn relaxed(&self, sites: &[Site], error: f64) -> Vec<Ball> {
        let diagram = PowerDiagram::new(sites, max(error, self.goal.tolerance), self.source.scale);
        let shares = diagram.sites.par_iter().zip(diagram.shares(&self.parts)).filter(|it| !it.1.is_empty());
        let fit = |(site, points): (&Site, Vec<Vec3>)| {
            let (site, error) = site.fitted(self.source, &points);
            Ball { site, error, farthest: farthest_from(site.center, &points) }
        };
        shares.map(fit).collect()
    }

    /// `None` if that takes more than `most`.
    fn within_tolerance(&self, most: usize) -> Option<Vec<Ball>> {
        let tolerance = self.goal.tolerance;
        let mut all = self.sites_for(tolerance, most);
        for round in 0..MOST_ROUNDS {
            (self.goal.progress)(1.0 - 0.8 / (1.0 + round as f64 / 2.0));
            if all.is_empty() || all.len() > most {
                break;
            }
            let balls = self.relaxed(&all, tolerance);
            let missed = Vec::from_iter(balls.iter().filter(|it| it.error > tolerance).map(|it| it.farthest));
            if missed.is_empty() {
                return Some(balls);
            }
            all = sites(&balls);
            if round >= CALM_ROUNDS && round % 2 == 0 {
                all.extend(greedy(self.source, &missed, 0.9 * tolerance, most));
            }
        }
        None
    }

    fn within_limit(&self, most: usize) -> Vec<Ball> {
        const HALVINGS: usize = 7;
        const ROUNDS: usize = 12;
        // Bisects the logarithm of the error. At `high`, one sphere anywhere in the shape will do.
        let (mut low, mut high) = (self.goal.tolerance, 2.0 * self.source.scale.size);
        let mut all = self.sites_for(high, most);
        all.truncate(most);
        for halving in 0..HALVINGS {
            (self.goal.progress)(0.5 * halving as f64 / HALVINGS as f64);
            let error = (low * high).sqrt();
            match self.sites_for(error, most) {
                sites if (1..=most).contains(&sites.len()) => (all, high) = (sites, error),
                _ => low = error,
            }
        }
        if low == self.goal.tolerance
            && let Some(balls) = self.within_tolerance(most)
        {
            return balls;
        }
        let mut balls = self.relaxed(&all, high);
        let mut best = balls.clone();
        for round in 0..ROUNDS {
            (self.goal.progress)(0.5 + 0.5 * round as f64 / ROUNDS as f64);
            let error = min(worst(&balls), high);
            balls.sort_by(|a, b| b.error.total_cmp(&a.error));
            let missed = balls.iter().take(most - balls.len()).filter(|it| it.error > self.goal.tolerance);
            let more = missed.map(|ball| Site::under(self.source, ball.farthest, error / 2.0));
            balls = self.relaxed(&Vec::from_iter(sites(&balls).into_iter().chain(more)), error);
            if worst(&balls) < worst(&best) {
                best.clone_from(&balls);
            }
        }
        best
    }
}
