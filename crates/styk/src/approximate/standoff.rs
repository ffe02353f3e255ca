//! The greatest distance from a point of a convex cell to the shape, by branch and bound.
//!
//! A cell's bound is the least of three:
//!
//! - The signed distance of its middle, plus its radius.
//! - The distance of its farthest corner from one triangle. The distance to a triangle is convex.
//! - Next to nothing, if its middle is inside and no triangle enters it.

use std::collections::BinaryHeap;

use super::source::{Source, plane_of};
use crate::math::{Plane, Vec3, max, min};
use crate::primitive::{ConvexCell, ConvexRegion, Triangle};

/// After so many cells the search gives the bound that it has.
const MOST_CELLS: usize = 1 << 20;

/// Every so many cuts one halves the cell, so that cells shrink whatever the triangles do.
const HALVING_PERIOD: u32 = 4;

/// The search ends once the bound is at most `floor`, or within a factor of the greatest distance found:
/// [`TIGHT`] while that is below the floor, and `loose` above it.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    pub floor: f64,
    pub loose: f64,
}

pub(super) const TIGHT: f64 = 1.03;

#[derive(Clone, Default)]
pub(super) struct Standoff {
    /// The greatest distance found.
    pub found: f64,
    /// A proven bound.
    pub bound: f64,
    /// Points of the cell and their distances, each nearly the greatest when it was found.
    pub witnesses: Vec<(Vec3, f64)>,
}

impl Standoff {
    pub fn of(source: &Source, cell: &ConvexCell, Precision { floor, loose }: Precision) -> Self {
        let (mut this, mut settled) = (Self::default(), 0.0);
        // The bits of doubles that are not negative are in their order.
        let (mut queue, mut open) = (BinaryHeap::<(u64, usize)>::new(), Vec::new());
        let mut fresh = None::<(Vec<ConvexCell>, f64, u32)>;
        loop {
            let (cells, inherited, level) = match &fresh {
                None => (std::slice::from_ref(cell), f64::INFINITY, 1),
                Some((cells, bound, level)) => (&cells[..], *bound, *level),
            };
            for cell in cells {
                let (bound, cut) = this.examine(source, &cell.region, floor, level);
                let bound = max(min(bound, inherited), 0.0);
                match cut.filter(|_| bound > floor) {
                    Some(cut) => {
                        let halves = [cut, cut.flipped()].map(|it| cell.behind(it, source.scale.snap));
                        queue.push((bound.to_bits(), open.len()));
                        open.push((Vec::from_iter(halves.into_iter().flatten()), level + 1));
                    }
                    None => settled = max(settled, bound),
                }
            }
            let (bound, number) =
                queue.pop().map_or((0.0, 0), |(bits, number)| (f64::from_bits(bits), number));
            let gain = if this.found > floor { loose } else { TIGHT };
            if bound <= max(floor, gain * this.found) || open.len() >= MOST_CELLS {
                return Self { bound: max(max(settled, bound), this.found), ..this };
            }
            fresh = Some((std::mem::take(&mut open[number].0), bound, open[number].1));
        }
    }

    fn note(&mut self, point: Vec3, distance: f64) {
        if distance > self.found / 2.0 {
            self.found = max(self.found, distance);
            self.witnesses.push((point, distance));
        }
    }

    /// A bound, and where to cut if that is above `floor`.
    fn examine(
        &mut self,
        source: &Source,
        region: &ConvexRegion,
        floor: f64,
        level: u32,
    ) -> (f64, Option<Plane>) {
        let center = region.center();
        let radius = region.highest(|corner| corner.distance_squared(center)).1.sqrt();
        let sample = source.sample(center);
        self.note(center, sample.distance);
        let triangle = sample.triangle();
        let (worst, farthest) = region.highest(|corner| Triangle(triangle).distance(corner));
        let mut bound = min(sample.distance + radius, farthest);
        // A piece is grown by the margin, so the triangles on its faces lie that deep in it.
        let depth = 2.0 * source.scale.margin;
        let mut entering = None;
        if sample.distance < 0.0
            && (bound > floor || level == 1)
            && sample.member.is_continuous(center, radius)
        {
            entering = sample.member.entering(region, depth);
            let room = region.planes.iter().map(|plane| -plane.height(center)).fold(f64::INFINITY, min);
            if entering.is_none() && room > depth {
                // Shrunk about its middle by depth / room, the cell is clear of all triangles, and so inside.
                bound = min(bound, radius * depth / room);
            }
        }
        if bound <= floor {
            return (bound, None);
        } else if sample.distance > self.found / 4.0 || level == 1 {
            self.note(worst, source.sample(worst).distance);
        }
        let is_large = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length() > radius * radius / 4.0;
        let entering =
            entering.or_else(|| Some(triangle).filter(|it| is_large(it) && region.meets(*it, -depth)));
        let face =
            entering.filter(|it| !level.is_multiple_of(HALVING_PERIOD) && is_large(it)).and_then(plane_of);
        (bound, face.or_else(|| region.bisector()))
    }
}
