//! The first contact of a step, or all of them.

use super::candidates::{Bodies, Stream, jobs};
use super::jobs::{Job, each_job};
use super::window::Window;
use crate::convex::Feature;
use crate::math::Vec3;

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
        let streams = self.bodies.streams(None);
        let mut impacts = each_job(&jobs(&streams), self.bodies.faces(), |&(stream, job)| {
            let mut found = Vec::new();
            stream.run(job, 1.0, &mut |slots, _| found.extend(self.impact(stream, slots, 1.0)));
            found
        });
        impacts.sort_unstable_by(Impact::order);
        impacts
    }

    /// A search that finds an element shrunk to a point starts again, in a [`Window`] that ends there.
    pub fn first(&self) -> Option<Impact> {
        let streams = self.bodies.streams(None);
        let (known, collapse) = self.earliest(&streams, 1.0, true)?;
        let Some(point) = collapse.filter(|_| known.time > 0.0) else { return Some(known) };
        let window = Window::new(self.bodies, known.time, point);
        let found = self.earliest(&self.bodies.streams(Some(&window)), known.time, false);
        Some(found.map_or(known, |it| it.0))
    }

    /// Jobs run in rounds that double in size, and each starts from the best time of the rounds before. So
    /// what a job finds depends on no other thread's progress. It gives the place of a collapse that has stopped it.
    fn earliest(&self, streams: &[Stream], until: f64, stops: bool) -> Option<(Impact, Option<Vec3>)> {
        let jobs = scattered(&jobs(streams));
        let (mut first, mut collapse, mut done): (Option<Impact>, _, _) = (None, None, 0);
        while done < jobs.len() && collapse.is_none() && first.is_none_or(|first| first.time > 0.0) {
            let (round, horizon) =
                (&jobs[done..jobs.len().min(2 * done + 2)], first.map_or(until, |first| first.time));
            let found = each_job(round, self.bodies.faces(), |&(stream, job)| {
                Vec::from_iter(self.first_of(stream, job, horizon, stops))
            });
            collapse = found.iter().find_map(|it| it.1);
            (first, done) =
                (found.into_iter().map(|it| it.0).chain(first).min_by(Impact::order), done + round.len());
        }
        Some((first?, collapse))
    }

    fn first_of(
        &self,
        stream: &Stream,
        job: Job,
        horizon: f64,
        stops: bool,
    ) -> Option<(Impact, Option<Vec3>)> {
        let mut first = None;
        stream.run(job, horizon, &mut |slots, horizon| {
            if let Some(impact) = self.impact(stream, slots, *horizon) {
                let collapse = stream.collapse(slots, impact.time).filter(|_| stops);
                *horizon = if impact.time > 0.0 && collapse.is_none() { impact.time } else { -1.0 };
                first = Some((impact, collapse));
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
