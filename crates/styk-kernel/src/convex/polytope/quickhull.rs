//! The triangulated hull of points that fill space, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on exact signs.
//!
//! Each waiting point is filed under one triangle that it sees, strictly. Triangles take turns, oldest first, to add
//! their farthest point, so the hull grows evenly and most inner points are dropped early.

use std::collections::VecDeque;
use std::hint::select_unpredictable;
use std::mem::{replace, take};

use crate::math::predicates::{orient3d, volume_error};
use crate::math::simd::*;
use crate::math::{Aabb, Triple, Vec3, max};
use crate::topology::numbers_of_kept;

const NONE: u32 = u32::MAX;

/// A point is tried against each triangle of a cone of up to so many. In a larger one it searches from where it was.
const SMALL_CONE: usize = 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Triangle {
    /// Counter-clockwise from outside.
    pub(super) corners: [u32; 3],
    /// The triangle beyond side `i`, which runs from corner `i` to the next.
    pub(super) across: [u32; 3],
}

impl Triangle {
    /// The number of the side that starts at `corner`.
    pub(super) fn side_from(&self, corner: u32) -> usize {
        usize::from(self.corners[1] == corner) + 2 * usize::from(self.corners[2] == corner)
    }

    /// 1 if `point` is outside the triangle's plane, 0 if in it.
    #[inline]
    pub(super) fn side_of(&self, points: &[Vec3], point: Vec3) -> i8 {
        let [a, b, c] = self.corners;
        orient3d(points[a as usize], points[b as usize], points[c as usize], point)
    }
}

/// No triangle has zero area, but a corner may lie inside a face or an edge of the hull. Points may be repeated.
pub(super) fn hull(points: &[Vec3], tetrahedron: [u32; 4]) -> Vec<Triangle> {
    let mut builder = Builder::new(points, tetrahedron);
    let rest = (0..points.len() as u32).filter(|point| !tetrahedron.contains(point));
    builder.file_first(rest, tetrahedron[3]);
    while let Some((triangle, apex)) = builder.turns.pop_front() {
        // The slot may have gone to another triangle since.
        let slot = &builder.slots[triangle as usize];
        if slot.waiting.first() == Some(&apex) {
            builder.insert(apex, triangle);
        }
    }
    builder.finish()
}

#[derive(Clone, Default)]
struct Slot {
    triangle: Triangle,
    /// The last corner, the cross product of the sides there, and a bound on the error of any point's height along it.
    base: Vec3,
    normal: Vec3,
    doubt: f64,
    /// The point being added sees it, or it is not in use.
    visible: bool,
    /// The last search that came here.
    visit: u64,
    /// The highest comes first.
    waiting: Vec<u32>,
    highest: f64,
}

impl Slot {
    /// The point's height over the plane, if it is strictly outside.
    #[inline(always)]
    fn height(&self, points: &[Vec3], point: Vec3) -> Option<f64> {
        let height = self.normal.dot(point - self.base);
        let is_outside =
            if height.abs() > self.doubt { height > 0.0 } else { self.is_barely_below(points, point) };
        is_outside.then_some(height)
    }

    #[inline(always)]
    fn file(&mut self, point: u32, height: f64) {
        let last = self.waiting.len();
        self.waiting.push(point);
        self.waiting.swap(select_unpredictable(height > self.highest, 0, last), last);
        self.highest = max(self.highest, height);
    }

    #[cold]
    fn is_barely_below(&self, points: &[Vec3], point: Vec3) -> bool {
        self.triangle.side_of(points, point) > 0
    }
}

#[derive(Default)]
struct Builder<'a> {
    points: &'a [Vec3],
    /// The sides of the points' box.
    extent: Vec3,
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// Triangles, each with its highest point.
    turns: VecDeque<(u32, u32)>,
    /// For each point on the current horizon, the new triangle whose first side starts there.
    cone_at: Vec<u32>,
    visible: Vec<u32>,
    /// Visible triangles, each with a side at which it meets one that is not.
    horizon: Vec<(u32, u32)>,
    cone: Vec<u32>,
    /// The points that saw the removed triangles.
    orphans: Vec<u32>,
    stack: Vec<u32>,
    visit: u64,
}

impl<'a> Builder<'a> {
    fn new(points: &'a [Vec3], [a, b, c, d]: [u32; 4]) -> Self {
        let Aabb { low, high } = Aabb::of(points.iter().copied());
        let (few, many) = (|| Vec::with_capacity(32), (2 * points.len() + 8).min(1024));
        let mut builder = Self {
            points,
            extent: high - low,
            slots: Vec::with_capacity(many),
            free: few(),
            cone_at: vec![0; points.len()],
            visible: few(),
            horizon: Vec::with_capacity(32),
            cone: few(),
            ..Self::default()
        };
        let faces =
            [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
        builder.slots.resize(4, Slot::default());
        for ((corners, across), number) in faces.into_iter().zip(0..) {
            builder.place(number, Triangle { corners, across });
        }
        builder
    }

    /// Files the points under the first four triangles. The last three have `apex` in common.
    fn file_first(&mut self, points: impl Iterator<Item = u32>, apex: u32) {
        self.orphans.reserve(self.points.len());
        self.turns.reserve(self.slots.capacity() / 2);
        for point in points {
            match self.slots[0].height(self.points, self.points[point as usize]) {
                Some(height) => self.slots[0].file(point, height),
                None => self.orphans.push(point),
            }
        }
        self.cone.extend([1, 2, 3]);
        self.file_in_small_cone(apex);
        self.cone.push(0);
        self.end_cone();
    }

    fn slot(&mut self, triangle: u32) -> &mut Slot {
        &mut self.slots[triangle as usize]
    }

    /// Marks `triangle`, and tells whether the current search had not been there.
    fn first_visit(&mut self, triangle: u32) -> bool {
        let visit = self.visit;
        replace(&mut self.slot(triangle).visit, visit) != visit
    }

    fn insert(&mut self, apex: u32, seen: u32) {
        self.add_cone(apex, seen);
        self.slot(seen).waiting.swap_remove(0);
        for at in 0..self.visible.len() {
            let triangle = self.visible[at];
            let mut waiting = take(&mut self.slot(triangle).waiting);
            if self.cone.len() <= SMALL_CONE {
                self.orphans.append(&mut waiting);
            }
            for point in waiting.drain(..) {
                if let Some((seen, height)) = self.find_in_cone(self.points[point as usize], triangle) {
                    self.slot(seen).file(point, height);
                }
            }
            // The slot's next triangle takes over a short list.
            if waiting.capacity() <= 256 {
                self.slot(triangle).waiting = waiting;
            }
        }
        if !self.orphans.is_empty() {
            self.file_in_small_cone(apex);
        }
        self.free.append(&mut self.visible);
        self.end_cone();
    }

    fn end_cone(&mut self) {
        for triangle in self.cone.drain(..) {
            if let Some(&apex) = self.slots[triangle as usize].waiting.first() {
                self.turns.push_back((triangle, apex));
            }
        }
    }

    /// The triangles that `apex` sees make a disc, so a flood from one finds them all. This joins it to the disc's
    /// boundary, the horizon.
    fn add_cone(&mut self, apex: u32, seen: u32) {
        let (points, place, mut done) = (self.points, self.points[apex as usize], 0);
        let Self { slots, visible, horizon, .. } = self;
        slots[seen as usize].visible = true;
        visible.push(seen);
        horizon.clear();
        // Whether a neighbour is seen is as good as random, so nothing branches on it.
        while let Some(&triangle) = visible.get(done) {
            done += 1;
            for (next, side) in slots[triangle as usize].triangle.across.into_iter().zip(0..) {
                let beyond = &mut slots[next as usize];
                let is_seen = beyond.height(points, place).is_some();
                push_if(visible, next, is_seen & !replace(&mut beyond.visible, is_seen));
                push_if(horizon, (triangle, side), !is_seen);
            }
        }
        self.take_free_slots(self.horizon.len());
        for at in 0..self.cone.len() {
            self.add_on_horizon(apex, self.horizon[at], self.cone[at]);
        }
        for at in 0..self.cone.len() {
            let triangle = self.cone[at];
            let end = self.slot(triangle).triangle.corners[1];
            let next = self.cone_at[end as usize];
            self.slot(triangle).triangle.across[1] = next;
            self.slot(next).triangle.across[2] = triangle;
        }
    }

    /// Moves so many slots to the cone.
    fn take_free_slots(&mut self, count: usize) {
        if self.free.len() < count {
            let first = self.slots.len();
            let end = first + count.max(first / 2).min(count + 32);
            self.slots.resize_with(end, || Slot { visible: true, ..Slot::default() });
            self.free.extend(first as u32..end as u32);
        }
        let kept = self.free.len() - count;
        self.cone.extend_from_slice(&self.free[kept..]);
        self.free.truncate(kept);
    }

    /// Both triangles that met at this side now lead to a new one.
    #[inline(always)]
    fn add_on_horizon(&mut self, apex: u32, (visible, side): (u32, u32), new: u32) {
        let (Triangle { corners, across }, side) = (&mut self.slot(visible).triangle, side as usize);
        let (from, to, kept) = (corners[side], corners[(side + 1) % 3], replace(&mut across[side], new));
        self.place(new, Triangle { corners: [from, to, apex], across: [kept, NONE, NONE] });
        let kept = &mut self.slot(kept).triangle;
        kept.across[kept.side_from(to)] = new;
        self.cone_at[from as usize] = new;
    }

    /// Puts a triangle in a slot where no point waits.
    #[inline(always)]
    fn place(&mut self, number: u32, triangle: Triangle) {
        let [a, b, c] = triangle.corners;
        let (a, b, c) = (self.points[a as usize], self.points[b as usize], self.points[c as usize]);
        let slot = &mut self.slots[number as usize];
        (slot.normal, slot.doubt) = ((a - c).cross(b - c), volume_error(a - c, b - c, self.extent));
        (slot.triangle, slot.base, slot.visible, slot.highest) = (triangle, c, false, f64::MIN);
    }

    /// Files each orphan that is still outside under the first triangle of the cone that it sees.
    fn file_in_small_cone(&mut self, apex: u32) {
        let Self { points, slots, cone, orphans, .. } = self;
        // The normals by coordinate, and the doubts. A lane that is not in use has no height and no doubt.
        let mut planes = [[[0.0; 4], [0.0; 4], [0.0; 4], [-1.0; 4]]; SMALL_CONE / 4];
        for (at, &triangle) in cone.iter().enumerate() {
            let Slot { normal, doubt, .. } = slots[triangle as usize];
            let ([x, y, z, doubts], lane) = (&mut planes[at / 4], at % 4);
            (x[lane], y[lane], z[lane], doubts[lane]) = (normal.x, normal.y, normal.z, doubt);
        }
        let (planes, apex) = (&planes[..cone.len().div_ceil(4)], points[apex as usize]);
        vectorized!(simd => for &point in orphans.iter() {
            let (place, mut above, mut in_doubt) = (points[point as usize], 0, 0);
            for (block, &[x, y, z, doubts]) in planes.iter().enumerate() {
                let normals = Triple::new(f64x4::simd_from(simd, x), y.simd_into(simd), z.simd_into(simd));
                let heights = normals.dot(splat(simd, place - apex));
                above |= LaneSet::of(heights.simd_gt(0.0)).0 << (4 * block);
                in_doubt |= LaneSet::of(heights.abs().simd_le(f64x4::simd_from(simd, doubts))).0 << (4 * block);
            }
            let sure = Some(above & !in_doubt).filter(|&it| it != 0).map(|it| it.trailing_zeros() as usize);
            let sees = |&at: &usize| slots[cone[at] as usize].height(points, place).is_some();
            if let Some(at) = sure.or_else(|| (in_doubt != 0).then(|| (0..cone.len()).find(sees))?) {
                let slot = &mut slots[cone[at] as usize];
                slot.file(point, slot.normal.dot(place - apex));
            }
        });
        orphans.clear();
    }

    /// The plane of a new triangle lies between those of the two that met at its base: a point that
    /// sees it saw one of them, and a point that saw both sees it. What the point saw is connected.
    fn find_in_cone(&mut self, point: Vec3, seen: u32) -> Option<(u32, f64)> {
        self.visit += 1;
        self.first_visit(seen);
        self.stack.clear();
        self.stack.push(seen);
        while let Some(triangle) = self.stack.pop() {
            for next in self.slot(triangle).triangle.across {
                if self.first_visit(next)
                    && let Some(height) = self.slots[next as usize].height(self.points, point)
                {
                    if !self.slot(next).visible {
                        return Some((next, height));
                    }
                    self.stack.push(next);
                }
            }
        }
        None
    }

    fn finish(self) -> Vec<Triangle> {
        let numbers = numbers_of_kept(self.slots.iter().map(|slot| !slot.visible));
        let renumbered = |Triangle { corners, across }| Triangle {
            corners,
            across: across.map(|triangle| numbers[triangle as usize]),
        };
        let mut triangles = Vec::with_capacity(self.slots.len());
        triangles
            .extend(self.slots.iter().filter(|slot| !slot.visible).map(|slot| renumbered(slot.triangle)));
        triangles
    }
}

#[inline(always)]
fn push_if<T: Copy>(list: &mut Vec<T>, item: T, is_kept: bool) {
    let len = list.len() + usize::from(is_kept);
    list.push(item);
    list.truncate(len);
}
