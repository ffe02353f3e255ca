//! The triangulated hull of points that fill space, by insertion in a shuffled order (Clarkson and
//! Shor, "Applications of Random Sampling in Computational Geometry, II", 1989).
//!
//! Each waiting point is filed under one triangle that it sees, strictly. When that triangle goes,
//! the point searches only the other removed triangles that it sees, so the work stays within the
//! paper's O(n log n) without its full conflict graph.

use std::mem::take;

use crate::math::Vec3;
use crate::math::predicates::orient3d;
use crate::topology::numbers_of_kept;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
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
    pub(super) fn side_of(&self, points: &[Vec3], point: u32) -> i8 {
        let [a, b, c] = self.corners;
        orient3d(points[a as usize], points[b as usize], points[c as usize], points[point as usize])
    }
}

/// No triangle has zero area, but a corner may lie inside a face or an edge of the hull.
pub(super) fn hull(points: &[Vec3], tetrahedron: [u32; 4]) -> Vec<Triangle> {
    let mut builder = Builder::new(points, tetrahedron);
    for point in shuffled(points.len() as u32) {
        builder.insert(point);
    }
    builder.finish()
}

/// Fisher and Yates's shuffle on Knuth's linear congruential generator: the same on every run.
fn shuffled(count: u32) -> Vec<u32> {
    let mut order: Vec<u32> = (0..count).collect();
    let mut state = 0_u64;
    for last in 1..order.len() {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        order.swap(last, (((state >> 32) * (last as u64 + 1)) >> 32) as usize);
    }
    order
}

struct Slot {
    triangle: Triangle,
    visible: bool,
    /// The last search that came here.
    visit: u64,
    waiting: Vec<u32>,
}

impl Slot {
    fn new(corners: [u32; 3], across: [u32; 3]) -> Self {
        Self { triangle: Triangle { corners, across }, visible: false, visit: 0, waiting: Vec::new() }
    }
}

#[derive(Default)]
struct Builder<'a> {
    points: &'a [Vec3],
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// For each waiting point, the triangle it is filed under.
    seen_by: Vec<u32>,
    /// For each point on the current horizon, the new triangle whose first side starts there.
    cone_at: Vec<u32>,
    visible: Vec<u32>,
    cone: Vec<u32>,
    stack: Vec<u32>,
    visit: u64,
}

impl<'a> Builder<'a> {
    fn new(points: &'a [Vec3], [a, b, c, d]: [u32; 4]) -> Self {
        let slots = vec![
            Slot::new([a, b, c], [1, 2, 3]),
            Slot::new([b, a, d], [0, 3, 2]),
            Slot::new([c, b, d], [0, 1, 3]),
            Slot::new([a, c, d], [0, 2, 1]),
        ];
        let (seen_by, cone_at) = (vec![NONE; points.len()], vec![NONE; points.len()]);
        let mut builder = Self { points, slots, seen_by, cone_at, ..Self::default() };
        for point in (0..points.len() as u32).filter(|point| ![a, b, c, d].contains(point)) {
            builder.file(point, (0..4).find(|&triangle| builder.sees(point, triangle)));
        }
        builder
    }

    fn slot(&mut self, triangle: u32) -> &mut Slot {
        &mut self.slots[triangle as usize]
    }

    #[inline]
    fn sees(&self, point: u32, triangle: u32) -> bool {
        self.slots[triangle as usize].triangle.side_of(self.points, point) > 0
    }

    fn file(&mut self, point: u32, seen: Option<u32>) {
        self.seen_by[point as usize] = seen.unwrap_or(NONE);
        if let Some(triangle) = seen {
            self.slot(triangle).waiting.push(point);
        }
    }

    /// Marks `triangle`, and tells whether the current search had not been there.
    fn first_visit(&mut self, triangle: u32) -> bool {
        let visit = self.visit;
        std::mem::replace(&mut self.slot(triangle).visit, visit) != visit
    }

    fn insert(&mut self, apex: u32) {
        let seen = self.seen_by[apex as usize];
        if seen == NONE {
            return;
        }
        self.find_visible(apex, seen);
        self.add_cone(apex);
        for i in 0..self.visible.len() {
            let triangle = self.visible[i];
            for point in take(&mut self.slot(triangle).waiting).into_iter().filter(|&point| point != apex) {
                let seen = self.find_in_cone(point, triangle);
                self.file(point, seen);
            }
        }
        self.free.append(&mut self.visible);
    }

    /// The triangles that `apex` sees make a disc, so a flood from one finds them all.
    fn find_visible(&mut self, apex: u32, seen: u32) {
        self.visit += 1;
        self.stack.clear();
        self.stack.push(seen);
        while let Some(triangle) = self.stack.pop() {
            if self.first_visit(triangle) && self.sees(apex, triangle) {
                self.slot(triangle).visible = true;
                self.visible.push(triangle);
                self.stack.extend(self.slots[triangle as usize].triangle.across);
            }
        }
    }

    /// Joins `apex` to the disc's boundary, the horizon.
    fn add_cone(&mut self, apex: u32) {
        for i in 0..self.visible.len() {
            (0..3).for_each(|side| self.add_on_horizon(apex, self.visible[i], side));
        }
        while let Some(triangle) = self.cone.pop() {
            let end = self.slot(triangle).triangle.corners[1];
            let next = self.cone_at[end as usize];
            self.slot(triangle).triangle.across[1] = next;
            self.slot(next).triangle.across[2] = triangle;
        }
    }

    /// If this side is on the horizon, both triangles that met there now lead to a new one.
    fn add_on_horizon(&mut self, apex: u32, visible: u32, side: usize) {
        let Triangle { corners, across } = self.slot(visible).triangle;
        let (from, to, kept) = (corners[side], corners[(side + 1) % 3], across[side]);
        if self.slot(kept).visible {
            return;
        }
        let new = self.allocate(Slot::new([from, to, apex], [kept, NONE, NONE]));
        let kept = &mut self.slot(kept).triangle;
        kept.across[kept.side_from(to)] = new;
        self.slot(visible).triangle.across[side] = new;
        self.cone_at[from as usize] = new;
        self.cone.push(new);
    }

    fn allocate(&mut self, slot: Slot) -> u32 {
        if let Some(triangle) = self.free.pop() {
            *self.slot(triangle) = slot;
            return triangle;
        }
        self.slots.push(slot);
        self.slots.len() as u32 - 1
    }

    /// A new triangle that `point` sees, if it is still outside.
    ///
    /// The plane of a new triangle lies between those of the two that met at its base: a point that
    /// sees it saw one of them, and a point that saw both sees it. What the point saw is connected.
    fn find_in_cone(&mut self, point: u32, seen: u32) -> Option<u32> {
        self.visit += 1;
        self.first_visit(seen);
        self.stack.clear();
        self.stack.push(seen);
        while let Some(triangle) = self.stack.pop() {
            for next in self.slot(triangle).triangle.across {
                if self.first_visit(next) && self.sees(point, next) {
                    if !self.slot(next).visible {
                        return Some(next);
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
        self.slots.iter().filter(|slot| !slot.visible).map(|slot| renumbered(slot.triangle)).collect()
    }
}
