//! Queries on the pairs of a body of one scene and a body of another.

use std::ops::ControlFlow::Continue;

use super::bounds::aabb_of;
use super::pairs::{any, check_distance, for_each};
use super::view::Nearest;
use super::{BodyId, Scene, View};
use crate::error::Result;
use crate::{Body, Distance};

/// One set of bodies against another. A pair has a body of each, in that order, and lists are sorted.
///
/// Only the views' filters choose the bodies: their masks and ignored pairs play no part.
///
/// ```
/// use styk::{Pose, Scene, Shape};
///
/// let (mut pipes, mut frame, disc) = (Scene::new(), Scene::new(), Shape::ball(1.0)?);
/// let pipe = pipes.insert(disc.clone(), Pose::at([0.0, 0.0])?)?;
/// let post = frame.insert(disc, Pose::at([2.5, 0.0])?)?;
/// assert!(!pipes.against(&frame).any_collision());
/// assert_eq!(pipes.against(&frame).pairs_within(1.0)?, [[pipe, post]]);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Against<'a, const D: usize = 3> {
    /// The view of the smaller scene. Each of its bodies is a query on the other's tree.
    few: View<'a, D>,
    many: View<'a, D>,
    is_swapped: bool,
}

impl<const D: usize> Scene<D> {
    /// [`View::against`] on all the bodies of both.
    pub fn against<'a>(&'a self, other: &'a Self) -> Against<'a, D> {
        self.view().against(other.view())
    }
}

impl<'a, const D: usize> View<'a, D> {
    /// These bodies against those of another view, which may be of the same scene.
    pub fn against(self, other: Self) -> Against<'a, D> {
        let is_swapped = other.scene.len() < self.scene.len();
        let (few, many) = if is_swapped { (other, self) } else { (self, other) };
        Against { few, many, is_swapped }
    }
}

impl<const D: usize> Against<'_, D> {
    /// Whether there are any [`Self::colliding_pairs`]. It stops soon after the first.
    pub fn any_collision(&self) -> bool {
        any(&Vec::from_iter(self.few.bodies()), |&(_, body)| self.many.intersects(body))
    }

    /// Every pair that [`intersects`](crate::intersects). Large scenes use rayon's threads.
    pub fn colliding_pairs(&self) -> Vec<[BodyId; 2]> {
        self.list_within(0.0)
    }

    /// As [`Self::colliding_pairs`], for [`within`](crate::within). It fails if `distance` is negative or NaN.
    pub fn pairs_within(&self, distance: f64) -> Result<Vec<[BodyId; 2]>> {
        Ok(self.list_within(check_distance("distance", distance)?))
    }

    /// The pair with the least [`distance`](crate::distance), the lowest of equals.
    pub fn closest_pair(&self) -> Option<([BodyId; 2], Distance<D>)> {
        let mut nearest = Nearest::new(f64::INFINITY);
        for (id, body) in self.few.bodies() {
            self.many.search(&aabb_of(&body.0), nearest.limit, |other_id, other| {
                let [a, b]: [Body<D>; 2] = self.in_order(body, other);
                nearest.offer(self.in_order(id, other_id), a, b);
                Continue(nearest.limit)
            });
        }
        nearest.best
    }

    fn list_within(&self, distance: f64) -> Vec<[BodyId; 2]> {
        let mut lists = Vec::from_iter(self.few.bodies().map(|(id, body)| (id, body, Vec::new())));
        for_each(&mut lists, |(_, body, near)| *near = self.many.list_within(*body, distance));
        let pairs =
            lists.iter().flat_map(|(id, _, near)| near.iter().map(|&other| self.in_order(*id, other)));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs
    }

    fn in_order<T>(&self, of_few: T, of_many: T) -> [T; 2] {
        if self.is_swapped { [of_many, of_few] } else { [of_few, of_many] }
    }
}
