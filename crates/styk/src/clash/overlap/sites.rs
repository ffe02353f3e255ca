//! The separate places where two parts overlap.

use crate::clash::Site;
use crate::math::{Aabb, Isometry, Vec3, lower};

/// With more places than this, no paths between them are tried.
const MOST_LINKED: usize = 32;

/// Boxes that do not meet, each round some of the overlap and with a point of it.
#[derive(Default)]
pub(in crate::clash) struct Sites(Vec<(Aabb, Vec3)>);

impl Sites {
    pub fn at(point: Vec3) -> Self {
        Self(vec![(Aabb::of([point]), point)])
    }

    pub fn meets(&self, bounds: &Aabb) -> bool {
        self.0.iter().any(|site| site.0.meets(bounds))
    }

    /// Adds a box, and joins all that it meets. The oldest point stands for them.
    pub fn add(&mut self, mut bounds: Aabb, mut point: Vec3) {
        let mut place = self.0.len();
        while let Some(at) = self.0.iter().rposition(|site| site.0.meets(&bounds)) {
            let (other, its_point) = self.0.remove(at);
            bounds = bounds.union(other);
            (place, point) = if at < place { (at, its_point) } else { (place, point) };
        }
        self.0.insert(place.min(self.0.len()), (bounds, point));
    }

    /// Joins the places that a straight path through the overlap links, as where a bar enters and leaves a plate.
    pub fn link(&mut self, is_in_both: impl Fn(Vec3) -> bool) {
        let is_linked =
            |from: Vec3, to: Vec3| (1..16).all(|step| is_in_both(from.lerp(to, f64::from(step) / 16.0)));
        if self.0.len() <= MOST_LINKED {
            for (bounds, point) in std::mem::take(&mut self.0) {
                let linked = self.0.iter().filter(|site| is_linked(site.1, point));
                self.add(linked.fold(bounds, |all, site| all.union(site.0)), point);
            }
        }
    }

    /// In the frame where the boxes' own has `pose`.
    pub fn posed(&self, pose: &Isometry) -> impl Iterator<Item = Site> {
        self.0.iter().map(|(bounds, point)| Site {
            location: lower(pose.apply(*point)),
            center: lower(pose.apply(bounds.center())),
            radius: bounds.half().length(),
        })
    }
}

pub(super) fn grown(bounds: Aabb, margin: f64) -> Aabb {
    Aabb { low: bounds.low - margin, high: bounds.high + margin }
}
