//! A sweep against a height field or a voxel set: its boxes in the order in which the other body can reach them.

use std::ops::ControlFlow;

use super::node::Side;
use super::relative_motion::RelativeMotion;
use super::search::{NEAR, ToiSearch, with};
use crate::convex::Convex;
use crate::grid::{Track, Walker, grown, walk};
use crate::math::{Aabb, Isometry, Vec3};
use crate::query::parts::GridProbe;
use crate::shape::{Class, GridShape, Placed};

/// How the other side is followed.
enum Mover<'a> {
    /// The grid does not turn, and in its frame the other side stays within these half extents of a straight track.
    Straight(Track, Vec3),
    /// A convex shape or a half-space that holds it.
    Holder(Placed<'a>),
    Unbounded,
}

struct GridSweep<'s, 'a> {
    search: &'s mut ToiSearch,
    motion: &'s RelativeMotion,
    grid: &'a GridShape,
    sides: [Side<'a>; 2],
    own: usize,
    mover: Mover<'s>,
    floor: Vec3,
    from: f64,
}

impl ToiSearch {
    /// Sweeps two sides, which are apart before `from`, if either is a grid. Whether it is.
    pub(super) fn grids(&mut self, motion: &RelativeMotion, sides: [Side; 2], from: f64) -> bool {
        let as_grid =
            |own: usize| if let Class::Grid(grid) = sides[own].body.class { Some((own, grid)) } else { None };
        let Some((own, grid)) = as_grid(0).or_else(|| as_grid(1)) else { return false };
        let (other, piece) = (1 - own, sides[1 - own].piece());
        let placed = piece.under(&sides[other].body.pose);
        let bounds = placed.class.bounds();
        let cuboid = bounds.map(|it| Convex::cuboid(it.half).grown(it.radius + sides[other].slack()));
        let (mover, region) = match (bounds.zip(cuboid.as_ref()), placed.class) {
            (Some((bounds, cuboid)), _) => {
                let pose = Isometry { translation: placed.pose.apply(bounds.center), ..placed.pose };
                let holder = Placed { class: Class::Convex(cuboid), pose };
                self.follow(motion, (own, &sides[own].body.pose), holder, from)
            }
            (None, Class::HalfSpace(_)) => (Mover::Holder(placed), None),
            (None, _) => (Mover::Unbounded, None),
        };
        let floor = region.map_or(Vec3::NEG_INFINITY, |region| region.low);
        let _ = walk(
            &**grid,
            region,
            &mut GridSweep { search: self, motion, grid, sides, own, mover, floor, from },
        );
        true
    }

    /// The mover of a box that is posed from its pivot, and a region of the grid's frame that it stays in.
    fn follow<'a>(
        &self,
        motion: &RelativeMotion,
        (own, pose): (usize, &Isometry),
        holder: Placed<'a>,
        from: f64,
    ) -> (Mover<'a>, Option<Aabb>) {
        let (Class::Convex(cuboid), Vec3::ZERO) = (holder.class, motion.spins[own]) else {
            return (Mover::Holder(holder), None);
        };
        let ball;
        let mut start = Placed { pose: motion.pose(1 - own, &holder.pose, 0.0), ..holder };
        if motion.spins[1 - own] != Vec3::ZERO {
            let arm = holder.pose.translation.length() + cuboid.half.length();
            ball = Convex::cuboid(Vec3::ZERO).grown(arm + cuboid.radius);
            start = Placed { class: Class::Convex(&ball), pose: Isometry::shift(motion.pivot(1 - own, 0.0)) };
        }
        start.pose = motion.pose(own, pose, 0.0).relative(&start.pose);
        // The tolerance is several times all rounding.
        let apart = self.margins.clearance + 2.0 * self.margins.tolerance(1.0);
        let Some(aabb) = GridProbe::new(&start, 0.0).region(apart) else {
            return (Mover::Holder(holder), None);
        };
        let direction = pose.unrotate(if own == 0 { motion.velocity } else { -motion.velocity });
        let track = Track { anchor: aabb.center(), direction, start: from, end: self.until, error: 0.0 };
        let region = grown(&Aabb::of([track.at(from), track.at(self.until)]), aabb.half());
        (Mover::Straight(track, aabb.half()), Some(region))
    }
}

impl Walker for GridSweep<'_, '_> {
    #[inline]
    fn limit(&self) -> f64 {
        self.search.until
    }

    #[inline]
    fn bound(&mut self, aabb: &Aabb) -> f64 {
        match &self.mover {
            Mover::Straight(track, half) => {
                track.within(&grown(aabb, *half)).map_or(f64::INFINITY, |span| span[0])
            }
            Mover::Holder(holder) => {
                let (cuboid, pose) = (Convex::cuboid(aabb.half()), self.sides[self.own].body.pose);
                let pose = Isometry { translation: pose.apply(aabb.center()), ..pose };
                let node = Side::whole(Placed { class: Class::Convex(&cuboid), pose });
                let sides = with([Side::whole(*holder); 2], self.own, node);
                // The ground's boxes are deep at any level, so the middle side is the one that tells their size.
                let side = aabb.half().element_sum() - aabb.half().max_element() - aabb.half().min_element();
                self.search.roughly(self.motion, &sides, self.from, NEAR * side).0
            }
            Mover::Unbounded => self.from,
        }
    }

    fn admits(&mut self, _: &Aabb, time: f64) -> bool {
        match self.search.steps.checked_sub(1) {
            Some(steps) => self.search.steps = steps,
            None => self.search.give_up(time),
        }
        time < self.search.until
    }

    fn visit(&mut self, number: u32, aabb: &Aabb, time: f64) -> ControlFlow<()> {
        if self.admits(aabb, time) {
            self.grid.with_part(number, self.floor, |part| {
                let entered = self.sides[self.own].entered(number, *part);
                self.search.bodies(self.motion, with(self.sides, self.own, entered), time);
            });
        }
        ControlFlow::Continue(())
    }
}
