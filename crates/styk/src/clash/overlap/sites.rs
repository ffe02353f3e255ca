//! The separate places where two parts overlap.

use super::Witness;
use crate::clash::Site;
use crate::math::{Aabb, Isometry, Vec3, lower, max, min};

/// With more places than this, no paths between them are tried.
const MOST_LINKED: usize = 32;

/// Boxes that do not meet, each round some of the overlap.
#[derive(Default)]
pub(in crate::clash) struct Sites(Vec<Place>);

/// A box with its deepest known point.
#[derive(Clone, Copy)]
struct Place {
    bounds: Aabb,
    point: Vec3,
    depth: f64,
}

impl Sites {
    pub fn at(point: Vec3, depth: f64) -> Self {
        Self(vec![Place { bounds: Aabb::of([point]), point, depth }])
    }

    /// The greatest depth of the places that a box meets.
    pub fn meeting(&self, bounds: &Aabb) -> Option<f64> {
        self.0.iter().filter(|site| site.bounds.meets(bounds)).map(|site| site.depth).reduce(max)
    }

    /// The depth of the place that holds a box.
    pub fn holding(&self, bounds: &Aabb) -> Option<f64> {
        self.0.iter().find(|site| holds(&site.bounds, bounds)).map(|site| site.depth)
    }

    /// Adds a box, and joins all that it meets. The deepest point stands for them, or the oldest of equals.
    pub fn add(&mut self, bounds: Aabb, point: Vec3, depth: f64) {
        if self.holding(&bounds).is_some_and(|known| known >= depth) {
            return;
        }
        let (mut new, mut place) = (Place { bounds, point, depth }, self.0.len());
        while let Some(at) = self.0.iter().rposition(|site| site.bounds.meets(&new.bounds)) {
            let old = self.0.remove(at);
            let keeps_old = old.depth > new.depth || old.depth == new.depth && at < place;
            new = Place { bounds: new.bounds.union(old.bounds), ..if keeps_old { old } else { new } };
            place = place.min(at);
        }
        self.0.insert(place.min(self.0.len()), new);
    }

    /// Joins the places that a straight path through the overlap links, as where a bar enters and leaves a plate.
    pub fn link(&mut self, is_in_both: impl Fn(Vec3) -> bool) {
        let is_linked =
            |from: Vec3, to: Vec3| (1..16).all(|step| is_in_both(from.lerp(to, f64::from(step) / 16.0)));
        if self.0.len() <= MOST_LINKED {
            let mut ends: Vec<Place> = Vec::new();
            for site in std::mem::take(&mut self.0) {
                let linked = ends.iter().filter(|other| is_linked(other.point, site.point));
                self.add(
                    linked.fold(site.bounds, |all, other| all.union(other.bounds)),
                    site.point,
                    site.depth,
                );
                ends.push(site);
            }
        }
    }

    /// Measures each place that is not known to be `deepest`. `search` gets a box round it and its depth so far, and
    /// gives a deeper point.
    pub fn measure(&mut self, deepest: f64, search: impl Fn(Aabb, f64) -> Option<Witness>) {
        for at in 0..self.0.len() {
            let Place { bounds, depth, .. } = self.0[at];
            // The overlap can reach past where the surfaces cross, but the box must keep away from other places.
            let apart = |other: &Place| {
                (other.bounds.low - bounds.high).max(bounds.low - other.bounds.high).max_element()
            };
            let others = self.0.iter().map(apart).filter(|&it| it > 0.0);
            let margin = others.fold(4.0 * bounds.half().length(), min) / 4.0;
            if let Some(found) = (depth < deepest).then(|| search(grown(bounds, margin), depth)).flatten() {
                self.0[at] =
                    Place { bounds, point: found.point, depth: min(max(found.depth, depth), deepest) };
            }
        }
    }

    /// In the frame where the boxes' own has `pose`.
    pub fn posed(&self, pose: &Isometry) -> impl Iterator<Item = Site> {
        self.0.iter().map(|Place { bounds, point, depth }| Site {
            location: lower(pose.apply(*point)),
            center: lower(pose.apply(bounds.center())),
            radius: bounds.half().length(),
            depth: Some(*depth),
            distance: None,
        })
    }
}

fn holds(outer: &Aabb, inner: &Aabb) -> bool {
    (outer.low.cmple(inner.low) & outer.high.cmpge(inner.high)).all()
}

pub(super) fn grown(bounds: Aabb, margin: f64) -> Aabb {
    Aabb { low: bounds.low - margin, high: bounds.high + margin }
}
