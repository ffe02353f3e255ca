//! The first contact of a step, or all of them.

use super::candidates::{Bodies, Stream, jobs};
use super::jobs::{Job, each_job};
use crate::convex::Feature;

/// Two elements that touch during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// A time from 0 to 1 that is not after their first contact. It is at least 0.999 of the time at which
    /// their gap falls to rounding.
    pub time: f64,
    /// One of each body, in the bodies' order. Within one body a vertex comes first, or the lower edge.
    pub elements: [Feature; 2],
}

impl Impact {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.time.total_cmp(&other.time).then(self.elements.cmp(&other.elements))
    }
}

pub(super) struct Impacts<'a> {
    pub bodies: Bodies<'a>,
    pub tolerance: f64,
}

impl Impacts<'_> {
    /// Sorted by time.
    pub fn all(&self) -> Vec<Impact> {
        let streams = self.bodies.streams();
        let mut impacts = each_job(&jobs(&streams), self.bodies.faces(), |&(stream, job)| {
            let mut found = Vec::new();
            stream.run(job, 1.0, &mut |slots, _| found.extend(self.impact(stream, slots, 1.0)));
            found
        });
        impacts.sort_unstable_by(Impact::order);
        impacts
    }

    /// Jobs run in rounds that double in size, and each starts from the best time of the rounds before. So
    /// what a job finds depends on no other thread's progress.
    pub fn first(&self) -> Option<Impact> {
        let streams = self.bodies.streams();
        let jobs = scattered(&jobs(&streams));
        let (mut first, mut done): (Option<Impact>, _) = (None, 0);
        while done < jobs.len() && first.is_none_or(|first| first.time > 0.0) {
            let (round, horizon) =
                (&jobs[done..jobs.len().min(2 * done + 2)], first.map_or(1.0, |first| first.time));
            let found = each_job(round, self.bodies.faces(), |&(stream, job)| {
                Vec::from_iter(self.first_of(stream, job, horizon))
            });
            (first, done) = (found.into_iter().chain(first).min_by(Impact::order), done + round.len());
        }
        first
    }

    fn first_of(&self, stream: &Stream, job: Job, horizon: f64) -> Option<Impact> {
        let mut first = None;
        stream.run(job, horizon, &mut |slots, horizon| {
            if let Some(impact) = self.impact(stream, slots, *horizon) {
                (first, *horizon) = (Some(impact), if impact.time > 0.0 { impact.time } else { -1.0 });
            }
        });
        first
    }

    fn impact(&self, stream: &Stream, slots: [u32; 2], horizon: f64) -> Option<Impact> {
        let time = stream.difference(slots).first_contact(self.bodies.reach, self.tolerance, horizon)?;
        Some(Impact { time, elements: stream.as_asked(stream.elements(slots)) })
    }
}

/// In bit-reversed order, so that every beginning samples the whole evenly.
fn scattered<T: Copy>(list: &[T]) -> Vec<T> {
    let span = list.len().next_power_of_two().max(2);
    let places = (0..span).map(|place| place.reverse_bits() >> (usize::BITS - span.ilog2()));
    places.filter_map(|place| list.get(place).copied()).collect()
}
