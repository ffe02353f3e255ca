//! The pairs that began and ended between steps, and the warm start or the manifolds of each.

use std::mem::{swap, take};

use super::pairs::{check_distance, in_chunks};
use super::{BodyId, Scene};
use crate::convex::DistanceParams;
use crate::error::Result;
use crate::math::prefetch;
use crate::{ContactCache, LastingManifold, Query, WarmStart};

/// What a step found. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The pairs that are in contact now.
    pub pairs: Vec<[BodyId; 2]>,
    /// Those of them that were not at the step before.
    pub began: Vec<[BodyId; 2]>,
    /// The pairs of the step before that are gone: parted, ruled out, or with a body that was removed.
    pub ended: Vec<[BodyId; 2]>,
}

#[derive(Clone, Default)]
pub(super) struct History<const D: usize> {
    question: Question,
    last: Step,
    /// The candidates of the last step, sorted, and what is known of each.
    candidates: Vec<[BodyId; 2]>,
    /// One of these two is empty.
    verdicts: Tracker<WarmStart>,
    contacts: Tracker<Box<ContactCache<D>>>,
    spare_pairs: Vec<[BodyId; 2]>,
}

#[derive(Clone, Default)]
struct Tracker<State> {
    tracked: Vec<Tracked<State>>,
    spare: Vec<Tracked<State>>,
    /// Those of pairs that are gone, if they hold memory.
    idle: Vec<State>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Question {
    distance: f64,
    accuracy: Option<f64>,
    wants_manifolds: bool,
}

#[derive(Clone)]
struct Tracked<State> {
    pair: [BodyId; 2],
    is_within: Option<bool>,
    state: State,
}

impl<const D: usize> Scene<D> {
    /// Finds the colliding pairs, and which began and ended since the last step.
    ///
    /// Each pair starts from where its last test ended, and is not tested if neither body was edited. So
    /// a pair with a gap so small that [`intersects`](crate::intersects) may go either way can differ from
    /// [`Self::colliding_pairs`]. The same edits and steps always give the same answers.
    ///
    /// ```
    /// use styk::{Pose, Scene, Shape};
    ///
    /// let (mut scene, disc) = (Scene::new(), Shape::ball(1.0)?);
    /// let a = scene.insert(disc.clone(), Pose::at([0.0, 0.0])?)?;
    /// let b = scene.insert(disc, Pose::at([1.0, 0.0])?)?;
    /// assert_eq!(scene.step().began, [[a, b]]);
    /// scene.remove(b)?;
    /// assert_eq!(scene.step().ended, [[a, b]]);
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn step(&mut self) -> &Step {
        self.advance(Question::default())
    }

    /// As [`Self::step`], with the pairs within `distance` in contact. It fails if that is negative or NaN.
    pub fn step_within(&mut self, distance: f64) -> Result<&Step> {
        Ok(self.advance(Question { distance: check_distance("distance", distance)?, ..Question::default() }))
    }

    /// As [`Self::step`], and finds each pair's [manifolds](Self::manifolds) as [`Query::update_contacts`] does.
    /// The pairs in contact are those that have one. It fails if an option is negative or NaN.
    ///
    /// ```
    /// use styk::{Pose, Query, Scene, Shape};
    ///
    /// let (mut scene, square) = (Scene::new(), Shape::cuboid([0.5; 2])?);
    /// scene.insert(square.clone(), Pose::at([0.0, 0.0])?)?;
    /// scene.insert(square, Pose::at([0.2, 1.01])?)?;
    /// scene.step_contacts(Query::new().max_distance(0.02).accuracy(1e-3))?;
    /// let (_, manifolds) = scene.manifolds_mut().next().unwrap();
    /// assert_eq!((manifolds[0].normal, manifolds[0].impulses_mut().len()), ([0.0, 1.0], 2));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn step_contacts(&mut self, options: Query) -> Result<&Step> {
        let DistanceParams { accuracy, limit } = options.contact_params()?;
        Ok(self.advance(Question { distance: limit, accuracy, wants_manifolds: true }))
    }

    /// Each pair in contact with its manifolds, in order, if the last step was [`Self::step_contacts`].
    pub fn manifolds(&self) -> impl Iterator<Item = ([BodyId; 2], &[LastingManifold<D>])> {
        let touching = self.history.contacts.tracked.iter().filter(|known| known.is_within == Some(true));
        touching.map(|known| (known.pair, known.state.manifolds()))
    }

    /// The same, to store impulses in.
    pub fn manifolds_mut(&mut self) -> impl Iterator<Item = ([BodyId; 2], &mut [LastingManifold<D>])> {
        let touching = self.history.contacts.tracked.iter_mut().filter(|known| known.is_within == Some(true));
        touching.map(|known| (known.pair, known.state.manifolds_mut()))
    }

    /// What the last step found, for use beside other borrows of the scene.
    pub fn last_step(&self) -> &Step {
        &self.history.last
    }

    fn advance(&mut self, question: Question) -> &Step {
        self.refresh();
        let mut history = take(&mut self.history);
        self.list_candidates(question.distance, &mut history.spare_pairs);
        history.track_candidates(question.wants_manifolds);
        let is_edited = |id: BodyId| self.is_edited[id.index()];
        let is_new = question != history.question;
        let params = DistanceParams { accuracy: question.accuracy, limit: question.distance };
        let is_due =
            |pair: [BodyId; 2], is_known: bool| !is_known || is_new || pair.into_iter().any(is_edited);
        in_chunks(&mut history.verdicts.tracked, |tracked| {
            for Tracked { pair, is_within, state } in tracked {
                if is_due(*pair, is_within.is_some()) {
                    let [a, b] = self.bodies_of(*pair);
                    *is_within = Query::new().warm_start(state).within(a, b, params.limit).ok();
                }
            }
        });
        in_chunks(&mut history.contacts.tracked, |tracked| {
            for at in 0..tracked.len() {
                if is_due(tracked[at].pair, tracked[at].is_within.is_some()) {
                    self.prefetch_pairs(&tracked[at..]);
                    let Tracked { pair, is_within, state: cache } = &mut tracked[at];
                    let [a, b] = self.bodies_of(*pair);
                    cache.update(&a.0, &b.0, params);
                    *is_within = Some(!cache.manifolds().is_empty());
                }
            }
        });
        history.report();
        self.is_edited.fill(false);
        self.history = History { question, ..history };
        &self.history.last
    }

    /// Each cache has a place of its own in memory, and its manifolds another, which is known once the first has come.
    #[inline(always)]
    fn prefetch_pairs(&self, next: &[Tracked<Box<ContactCache<D>>>]) {
        if let Some(Tracked { pair, state, .. }) = next.get(6) {
            prefetch(&**state);
            prefetch(&self.placements.poses[pair[1].index()]);
        }
        if let Some(known) = next.get(3) {
            known.state.prefetch_manifold();
        }
    }
}

impl<const D: usize> History<D> {
    /// Tracks the pairs in `spare_pairs`, keeping what is known of each.
    fn track_candidates(&mut self, wants_manifolds: bool) {
        if wants_manifolds == self.question.wants_manifolds && self.candidates == self.spare_pairs {
            return;
        }
        swap(&mut self.candidates, &mut self.spare_pairs);
        if wants_manifolds {
            self.verdicts.tracked.clear();
            let retire = |mut cache: Box<ContactCache<D>>| {
                cache.clear();
                Some(cache)
            };
            self.contacts.track(&self.candidates, || ContactCache::with_room().into(), retire);
        } else {
            self.contacts.tracked.clear();
            self.verdicts.track(&self.candidates, WarmStart::default, |_| None);
        }
    }

    fn report(&mut self) {
        let (Step { pairs, began, ended }, before) = (&mut self.last, &mut self.spare_pairs);
        swap(pairs, before);
        pairs.clear();
        pairs.extend(self.verdicts.pairs_within().chain(self.contacts.pairs_within()));
        subtract(pairs, before, began);
        subtract(before, pairs, ended);
    }
}

impl<State> Tracker<State> {
    /// `retire` gives the state of a pair that is gone back, if it can serve a new one.
    fn track(
        &mut self,
        candidates: &[[BodyId; 2]],
        new: impl Fn() -> State,
        retire: impl Fn(State) -> Option<State>,
    ) {
        swap(&mut self.tracked, &mut self.spare);
        let mut old = self.spare.drain(..).peekable();
        self.tracked.extend(candidates.iter().map(|&pair| {
            while let Some(gone) = old.next_if(|known| known.pair < pair) {
                self.idle.extend(retire(gone.state));
            }
            let start = || Tracked { pair, is_within: None, state: self.idle.pop().unwrap_or_else(&new) };
            old.next_if(|known| known.pair == pair).unwrap_or_else(start)
        }));
        self.idle.extend(old.filter_map(|gone| retire(gone.state)));
    }

    fn pairs_within(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.tracked.iter().filter(|known| known.is_within == Some(true)).map(|known| known.pair)
    }
}

/// The difference of two sorted lists.
fn subtract(all: &[[BodyId; 2]], without: &[[BodyId; 2]], rest: &mut Vec<[BodyId; 2]>) {
    let mut without = without.iter().peekable();
    rest.clear();
    rest.extend(all.iter().filter(|&pair| {
        while without.next_if(|&other| other < pair).is_some() {}
        without.peek() != Some(&pair)
    }));
}
