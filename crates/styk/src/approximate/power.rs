//! Shares a shape out among spheres, by their power diagram.
//!
//! The cells of that diagram are convex and fill space. So if each sphere holds the extreme points of the shape's
//! share of its cell, the spheres cover the shape (Aurenhammer, "Power diagrams", 1987).

use rayon::prelude::*;

use super::part::Part;
use super::sites::Site;
use super::source::Scale;
use crate::math::{Aabb, Plane, Vec3, max};

/// A part is halved until so few spheres can own any of it.
const FEW: usize = 8;

pub(super) struct PowerDiagram {
    pub sites: Vec<Site>,
    error: f64,
    scale: Scale,
}

impl PowerDiagram {
    /// Of the spheres that stand out by `error`. Sites that are too close to part accurately count once.
    pub fn new(all: &[Site], error: f64, scale: Scale) -> Self {
        let mut sites = Vec::<Site>::new();
        for site in all {
            let is_new = sites
                .iter()
                .all(|it| it.center.distance_squared(site.center) > (16.0 * scale.margin).powi(2));
            sites.extend(is_new.then_some(site));
        }
        Self { sites, error, scale }
    }

    /// For each site, points whose hull holds its share.
    pub fn shares(&self, parts: &[Part]) -> Vec<Vec<Vec3>> {
        let all = Vec::from_iter(0..self.sites.len());
        let found: Vec<_> = parts.par_iter().map(|part| self.share_out(part, &all)).collect();
        let mut shares = vec![Vec::new(); all.len()];
        found.into_iter().flatten().for_each(|(site, points)| shares[site].extend(points));
        shares
    }

    fn power(&self, site: usize, point: Vec3) -> f64 {
        let Site { center, depth } = self.sites[site];
        point.distance_squared(center) - max(depth + self.error, 0.0).powi(2)
    }

    /// The cell of `own` is behind it. Cells overlap a little, so rounding leaves no gap between them.
    fn wall(&self, own: usize, other: usize) -> Plane {
        let (from, to) = (self.sites[own].center, self.sites[other].center);
        let apart = from.distance(to);
        let along = (self.power(other, from) - self.power(own, from)) / (2.0 * apart);
        Plane::through(from, (to - from) / apart).raised(along + self.scale.margin / 4.0)
    }

    fn share_out(&self, part: &Part, sites: &[usize]) -> Vec<(usize, Vec<Vec3>)> {
        let points = part.points();
        if points.is_empty() {
            return Vec::new();
        }
        let bounds = Aabb::of(points);
        let (center, half) = (bounds.center(), bounds.half());
        let owner =
            sites.iter().map(|&site| (self.power(site, center), site)).min_by(|a, b| a.0.total_cmp(&b.0));
        let owner = owner.expect("there is a site").1;
        let span = |wall: Plane| (wall.height(center), wall.normal.abs().dot(half));
        let is_ousted = |site: usize, by: usize| {
            site != by && matches!(span(self.wall(site, by)), (at, reach) if at > reach)
        };
        let sites = Vec::from_iter(sites.iter().copied().filter(|&site| !is_ousted(site, owner)));
        if sites.len() > FEW && half.max_element() > self.error {
            let cut = Plane::through(center, Vec3::AXES[half.max_position()]);
            let side = |plane| self.share_out(&part.behind(plane), &sites);
            let (mut one, other) = rayon::join(|| side(cut), || side(cut.flipped()));
            one.extend(other);
            return one;
        }
        let share = |&site: &usize| {
            let walls = sites.iter().filter(|&&other| other != site).map(|&other| self.wall(site, other));
            let mut walls = Vec::from_iter(walls.filter(|&wall| span(wall).0 > -span(wall).1));
            walls.sort_by(|a, b| b.height(center).total_cmp(&a.height(center)));
            let rest = walls
                .into_iter()
                .fold(None::<Part>, |rest, wall| Some(rest.as_ref().unwrap_or(part).behind(wall)));
            (site, rest.as_ref().unwrap_or(part).points())
        };
        sites.iter().filter(|&&site| !sites.iter().any(|&by| is_ousted(site, by))).map(share).collect()
    }
}
