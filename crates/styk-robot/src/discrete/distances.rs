//! Every pair within a margin, with its signed distance and the gradient of that in the joints.

use std::fmt;
use std::hint::select_unpredictable;
use std::sync::Arc;

use glam::DVec3;
use styk::Distance;
use styk_kernel::math::simd::vectorized;

use super::{Margin, Workspace};
use crate::checker::compiled::Model;
use crate::checker::in_parallel;
use crate::{Checker, Error, Result};

/// No two things in range are this far apart.
pub(super) const FARTHEST: f64 = 8.0 * styk::MAX_COORDINATE;

/// The pairs of shapes that are within a margin. Any two pairs come in the same order in every configuration.
#[derive(Clone, Default)]
pub struct Distances {
    /// By owner.
    names: Arc<Vec<Arc<str>>>,
    rows: Vec<Row>,
    /// For each row, `width` values.
    gradients: Vec<f64>,
    width: usize,
}

#[derive(Clone, Copy)]
struct Row {
    owners: [usize; 2],
    parts: [usize; 2],
    time: f64,
    gap: Distance,
}

/// One pair of [`Distances`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairDistance<'a> {
    /// The names of the links, attached objects or obstacles. An obstacle comes second.
    pub between: [&'a str; 2],
    /// Which shape of each it is, counted from 0: a link's collider, a compound's member, or a cluster of a cloud.
    pub parts: [usize; 2],
    /// Their distance. Where they overlap, it is minus the length of the shortest translation that parts them.
    pub distance: f64,
    /// They are no nearer than this, all rounding included. On a motion, that holds throughout.
    pub lower: f64,
    /// They are no farther apart than this at `time`, all rounding included.
    pub upper: f64,
    /// On a motion, when they are nearest, from 0 to 1. Otherwise it is 0.
    pub time: f64,
    /// The point of each that is nearest to the other, or deepest in it, in the world.
    pub points: [[f64; 3]; 2],
    /// The unit direction in which moving the second increases the distance.
    pub normal: [f64; 3],
    /// The derivative of `distance` by each value of the configuration. On a motion it is by each value of the start,
    /// and then by each of the end. Where the nearest points are not unique, it is that for `points`.
    pub gradient: &'a [f64],
}

impl Distances {
    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether no pair is within the margin.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Each pair.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = PairDistance<'_>> + Clone {
        self.rows.iter().enumerate().map(|(number, &Row { owners: [a, b], parts, time, gap })| PairDistance {
            between: [&self.names[a], &self.names[b]],
            parts,
            distance: gap.distance,
            lower: gap.lower,
            upper: gap.upper,
            time,
            points: [gap.point_a, gap.point_b],
            normal: gap.normal,
            gradient: &self.gradients[number * self.width..][..self.width],
        })
    }

    /// The gradients of all pairs, as the rows of one matrix.
    pub fn gradients(&self) -> &[f64] {
        &self.gradients
    }

    pub(crate) fn reset(&mut self, model: &Model, width: usize) {
        if !Arc::ptr_eq(&self.names, &model.names) {
            self.names = model.names.clone();
        }
        self.rows.clear();
        self.gradients.clear();
        self.width = width;
    }

    /// Adds a pair of pieces, and gives its gradient, which starts as zero.
    #[inline(always)]
    pub(crate) fn push(&mut self, model: &Model, [a, b]: [usize; 2], time: f64, gap: Distance) -> &mut [f64] {
        let (a, b, start) = (&model.pieces[a], &model.pieces[b], self.gradients.len());
        self.rows.push(Row { owners: [a.owner, b.owner], parts: [a.part, b.part], time, gap });
        self.gradients.resize(start + self.width, 0.0);
        &mut self.gradients[start..]
    }
}

impl fmt::Debug for Distances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Checker {
    /// Every tested pair of shapes whose signed distance is at most `margin`, which may be infinite. The required
    /// clearance plays no part. If no pair is tested, it gives [`Error::Untested`].
    ///
    /// ```
    /// # use styk::{Pose, Shape};
    /// # use styk_robot::{Checker, Description, Geometry, Joint, JointKind, Link, Origin, Robot};
    /// # let mut cart = Description::new("cart");
    /// # let ball = Link::new("ball").with(Geometry::Sphere { radius: 0.25 }, Origin::default());
    /// # cart.links = vec![Link::new("rail"), ball];
    /// # cart.joints = vec![Joint::new("x", JointKind::Prismatic, "rail", "ball")];
    /// # let mut checker = Checker::new(&Robot::new(cart)?);
    /// checker.add_obstacle("wall", Shape::half_space([-1.0, 0.0, 0.0])?, Pose::at([1.0, 0.0, 0.0])?)?;
    /// for pair in checker.distances(&[0.875], 0.05)?.iter() {
    ///     assert_eq!((pair.between, pair.distance, pair.gradient), (["ball", "wall"], -0.125, &[-1.0][..]));
    /// }
    /// # Ok::<(), styk_robot::Error>(())
    /// ```
    #[doc(alias("signed distance", "collision constraints", "collision cost"))]
    pub fn distances(&self, configuration: &[f64], margin: f64) -> Result<Distances> {
        let mut found = Distances::default();
        self.distances_into(configuration, margin, &mut found).map(|()| found)
    }

    /// [`Self::distances`] into a list that is cleared first, so that its memory is used again.
    pub fn distances_into(&self, configuration: &[f64], margin: f64, found: &mut Distances) -> Result<()> {
        found.reset(self.model(), self.variables().len());
        let (margin, accuracy) = (check_margin(margin)?, self.settings.accuracy());
        self.at(configuration, |space, model, rounding| {
            space.filter_f32(model, Margin::Same(margin), rounding, false);
            if space.broad_phase.found.is_empty() {
                return;
            }
            space.broad_phase.found.sort_unstable_by_key(|candidate| candidate.pair);
            space.place_candidates(model);
            vectorized!(_simd => for pair in space.broad_phase.found.iter().map(|candidate| candidate.pair) {
                let gap = space.signed_gap(model, pair, margin, rounding, accuracy);
                if let Some(gap) = gap.filter(|gap| gap.distance <= margin) {
                    let gradient = found.push(model, pair, 0.0, gap);
                    space.each_rate(model, pair, &gap, |variable, rate| gradient[variable] += rate);
                }
            });
        })?;
        self.tested_model().map(|_| ())
    }

    /// [`Self::distances`] for each configuration, on all of rayon's threads.
    pub fn distances_batch(
        &self,
        configurations: &[impl AsRef<[f64]> + Sync],
        margin: f64,
    ) -> Result<Vec<Distances>> {
        check_margin(margin)?;
        in_parallel("configuration", configurations, |values| self.distances(values.as_ref(), margin))
    }
}

pub(crate) fn check_margin(margin: f64) -> Result<f64> {
    match margin >= 0.0 {
        true => Ok(margin.min(FARTHEST)),
        false => Err(Error::Setting { setting: "margin", needs: "0 or more", value: margin }),
    }
}

impl Workspace {
    /// The signed distance of a pair as placed, with bounds that include the chain's `rounding`. `None` if it is
    /// proven greater than `limit`.
    #[inline(always)]
    pub fn signed_gap(
        &self,
        model: &Model,
        pair: [usize; 2],
        limit: f64,
        rounding: f64,
        accuracy: f64,
    ) -> Option<Distance> {
        let (error, poses) = (rounding + model.pieces[pair[1]].rounding(), self.poses(model, pair));
        let mut gap = model.posed(pair, &poses).signed_distance(limit + error, accuracy)?;
        (gap.lower, gap.upper) = (gap.lower - error, gap.upper + error);
        Some(gap)
    }

    /// Visits each joint between the two pieces, with its variable and the rate at which it widens the gap. It moves
    /// one of the points along the normal, and turns that piece about it. Mimic joints share a variable.
    #[inline(always)]
    pub fn each_rate(
        &self,
        model: &Model,
        pair: [usize; 2],
        gap: &Distance,
        mut visit: impl FnMut(usize, f64),
    ) {
        let (mut a, mut b) = (model.pieces[pair[0]].frame, model.pieces[pair[1]].frame);
        // Both points are on one line along the normal, so either serves.
        let (point, normal) = (DVec3::from(gap.point_a), DVec3::from(gap.normal));
        while a != b {
            let (index, sign) = (a.max(b), select_unpredictable(a > b, -1.0, 1.0));
            let frame = &model.chain.frames[index];
            if let Some([linear, angular]) = frame.velocities(&self.frames[index], point) {
                visit(frame.source.variable, sign * normal.dot(linear + angular * gap.twist));
            }
            (a, b) = select_unpredictable(a > b, (frame.parent, b), (a, frame.parent));
        }
    }
}
