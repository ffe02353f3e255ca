//! The narrow phase: two proxies against each other, in double precision.

use styk::{Distance, Pose, Query, Shape};

use super::{Form, LinkProxy};

/// The box of a cluster stands for its samples until a link is within this share of its own radius.
const NEAR_BOX: f64 = 1.0 / 32.0;

/// A point of an outer hull counts as one of its mesh within this share of the accuracy.
const ON_MESH: f64 = 1.0 / 1024.0;

const UNLIMITED: &str = "no distance is beyond an infinite limit";

/// Two proxies in one frame. Only the second can be an obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub proxies: [&'a LinkProxy; 2],
    pub poses: &'a [Pose; 2],
}

impl Posed<'_> {
    #[inline]
    pub fn are_convex(&self) -> bool {
        self.proxies[0].is_convex() && self.proxies[1].is_convex()
    }

    /// `false` is proven. Triangles are tested only if the outer hulls are within `distance` and the inner hulls
    /// are not.
    #[inline]
    pub fn are_within(&self, distance: f64, accuracy: f64) -> bool {
        let [a, b] = self.proxies;
        let within = |a, b| self.within([a, b], distance, accuracy);
        match (&a.form, &b.form) {
            (Form::Deferred(_), _) | (_, Form::Deferred(_)) => within(a.shape(), b.shape()),
            (Form::Convex(_), Form::Convex(_) | Form::Cluster(_)) => {
                self.hulls_are_within(distance, accuracy)
            }
            _ => {
                let inner =
                    || a.inner_hull().zip(if b.is_cluster() { Some(b.shape()) } else { b.inner_hull() });
                self.hulls_are_within(distance, accuracy)
                    && (inner().is_some_and(|(a, b)| within(a, b)) || within(a.shape(), b.shape()))
            }
        }
    }

    /// Here, and in [`Self::hull_gap`], a cluster's own samples follow its box. A convex shape searches them
    /// far faster than a mesh does.
    #[inline]
    pub fn hulls_are_within(&self, distance: f64, accuracy: f64) -> bool {
        let [a, b] = self.proxies;
        self.within([a.outer_hull(), b.outer_hull()], distance, accuracy)
            && (!b.is_cluster() || self.within([a.outer_hull(), b.shape()], distance, accuracy))
    }

    /// The distance of the outer hulls, for a search that needs it to stay above `aim`.
    #[inline]
    pub fn hull_gap(&self, aim: f64, accuracy: f64) -> Distance {
        let [a, b] = self.proxies;
        let hulls = [a.outer_hull(), b.outer_hull()];
        let is_near = b.is_cluster() && self.within(hulls, aim + NEAR_BOX * a.sphere().radius, accuracy);
        self.measure(if is_near { [hulls[0], b.shape()] } else { hulls }, f64::INFINITY, accuracy)
            .expect(UNLIMITED)
    }

    /// `None` if it is proven greater than `limit`.
    #[inline]
    pub fn hull_distance(&self, limit: f64, accuracy: f64) -> Option<Distance> {
        self.measure(self.proxies.map(LinkProxy::outer_hull), limit, accuracy)
    }

    /// `None` if it is proven greater than `limit`.
    pub fn distance(&self, limit: f64, accuracy: f64) -> Option<Distance> {
        self.measure(self.proxies.map(LinkProxy::shape), limit, accuracy)
    }

    /// As [`Self::distance`], and negative wherever they overlap.
    #[inline(always)]
    pub fn signed_distance(&self, limit: f64, accuracy: f64) -> Option<Distance> {
        match self.are_convex() {
            true => self.measure([self.proxies[0].shape(), self.proxies[1].shape()], limit, accuracy),
            false => self.signed_within_hulls(limit, accuracy),
        }
    }

    fn signed_within_hulls(&self, limit: f64, accuracy: f64) -> Option<Distance> {
        let hulls = self.hull_distance(limit, accuracy)?;
        let found = self.within_hulls(hulls, limit, accuracy)?;
        Some(if found.distance > 0.0 { found } else { self.out_of_voxels(accuracy).unwrap_or(found) })
    }

    /// A lower bound on [`Self::signed_distance`], from one on the distance of the outer hulls.
    #[inline]
    pub fn signed_bound(&self, of_hulls: f64) -> f64 {
        let is_voxels = matches!(&self.proxies[1].form, Form::Cluster(it) if it.cluster.is_voxels());
        if is_voxels && of_hulls <= 0.0 { f64::NEG_INFINITY } else { of_hulls }
    }

    /// The way out of one cluster of voxels may lead into the next, so the depth is that in the whole set.
    fn out_of_voxels(&self, accuracy: f64) -> Option<Distance> {
        let Form::Cluster(it) = &self.proxies[1].form else { return None };
        let (link, whole) = (self.proxies[0].shape().at(self.poses[0]), it.cluster.whole(&self.poses[1])?);
        let found = Query::new().accuracy(accuracy).signed(true).distance(link, whole).ok()??;
        Some(found).filter(|found| found.upper < 0.0 || found.distance < -accuracy)
    }

    /// The shapes are no nearer than their outer hulls. So if the hulls' nearest points are points of the shapes, as
    /// they mostly are for links, no triangles need be searched.
    fn within_hulls(&self, mut hulls: Distance, limit: f64, accuracy: f64) -> Option<Distance> {
        let (dot, reach) = (Shape::point(), ON_MESH * accuracy);
        let bodies = [0, 1].map(|side| self.proxies[side].shape().at(self.poses[side]));
        let holds = |side: usize, point: [f64; 3]| {
            self.proxies[side].is_convex()
                || Pose::at(point).is_ok_and(|at| {
                    Query::new().accuracy(reach).within(bodies[side], dot.at(at), reach) == Ok(true)
                })
        };
        if hulls.lower > 0.0 && holds(1, hulls.point_b) && holds(0, hulls.point_a) {
            // `within` allows for its accuracy too, and for rounding, which the width of the bounds covers.
            hulls.upper += 2.0 * (2.0 * reach + hulls.upper - hulls.lower);
            return Some(hulls);
        }
        let query = Query::new().accuracy(accuracy).signed(true).max_distance(limit.max(0.0));
        let found = query.distance(bodies[0], bodies[1]).expect("neither option is negative")?;
        // What parts the hulls parts the shapes, so no longer way out is taken. The searches rely on that.
        if found.distance < hulls.lower.min(0.0) - accuracy {
            hulls.upper = found.upper.max(hulls.upper);
            return Some(hulls);
        }
        Some(found)
    }

    pub fn unlimited_distance(&self, accuracy: f64) -> Distance {
        self.distance(f64::INFINITY, accuracy).expect(UNLIMITED)
    }

    #[inline]
    fn within(&self, [a, b]: [&Shape; 2], distance: f64, accuracy: f64) -> bool {
        Query::new().accuracy(accuracy).within(a.at(self.poses[0]), b.at(self.poses[1]), distance)
            != Ok(false)
    }

    #[inline(always)]
    fn measure(&self, [a, b]: [&Shape; 2], limit: f64, accuracy: f64) -> Option<Distance> {
        let query = Query::new().accuracy(accuracy.min(styk::MAX_COORDINATE)).max_distance(limit.max(0.0));
        query.distance(a.at(self.poses[0]), b.at(self.poses[1])).expect("neither option is negative")
    }
}
