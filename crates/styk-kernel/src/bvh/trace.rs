//! Rays down a tree, the nearest child first.
//!
//! Several rays share one walk, and each volume passes on only those that meet it (Fuetterling, Lojewski, Pfreundt and
//! Ebert, "Efficient Ray Tracing Kernels for Modern CPU Architectures", 2015). That pays if they run side by side.

use std::hint::select_unpredictable;

use super::volume::Block;
use super::{Child, Counts, Tree};
use crate::math::simd::*;
use crate::math::{Pool, Scratch};

/// Few walks have more entries waiting than this. Those move the oldest to the heap.
const ROOM: usize = 2 * LANES;

thread_local! {
    static OVERFLOW: Pool<Vec<Entry>> = const { Pool::new(Vec::new()) };
}

/// Up to 32 numbered rays. Depths along them are never negative.
pub trait Tracer<V> {
    /// The depths at which a ray enters each volume, and leaves it.
    fn spans<S: Simd>(&self, simd: S, ray: usize, volumes: &V) -> (f32x8<S>, f32x8<S>);

    /// Is told of a leaf that it will soon visit.
    #[inline(always)]
    fn prefetch(&self, _leaf: usize) {}

    /// Takes the ray's limit, and gives the same or a lower one.
    fn visit<S: Simd>(&mut self, simd: S, ray: usize, leaf: (usize, LaneSet), limit: f32) -> f32;
}

/// A subtree, and the rays that meet its volume.
#[derive(Clone, Copy)]
struct Entry {
    /// The bits of the least depth at which one does, and below them the [`Child`].
    key: u64,
    rays: u32,
}

/// The entries that are yet to be opened, the next one last. A single ray has no use for `rays`.
struct Waiting {
    keys: [u64; ROOM],
    rays: [u32; ROOM],
    len: usize,
    oldest: Option<Scratch<Vec<Entry>>>,
}

impl Waiting {
    #[inline(always)]
    fn get<const N: usize>(&self, at: usize) -> Entry {
        Entry { key: self.keys[at % ROOM], rays: if N == 1 { 1 } else { self.rays[at % ROOM] } }
    }

    #[inline(always)]
    fn set<const N: usize>(&mut self, at: usize, entry: Entry) {
        self.keys[at % ROOM] = entry.key;
        if N > 1 {
            self.rays[at % ROOM] = entry.rays;
        }
    }

    /// Adds the lanes' entries and `next`, all but the nearest, which it gives. It sorts with no branch on a depth.
    #[inline(always)]
    fn add<const N: usize>(
        &mut self,
        mut next: Entry,
        lanes: LaneSet,
        entry: impl Fn(usize) -> Entry,
    ) -> Entry {
        if self.len > ROOM - LANES {
            let mut oldest = self.oldest.take().unwrap_or_else(no_entries);
            (0..self.len).for_each(|at| oldest.push(self.get::<N>(at)));
            (self.oldest, self.len) = (Some(oldest), 0);
        }
        let first = self.len;
        for lane in lanes {
            let mut near = entry(lane);
            for at in first..self.len {
                let far;
                (far, near) = far_and_near(self.get::<N>(at), near);
                self.set::<N>(at, far);
            }
            let far;
            (far, next) = far_and_near(next, near);
            self.set::<N>(self.len, far);
            self.len += 1;
        }
        next
    }

    #[inline(always)]
    fn pop<const N: usize>(&mut self) -> Option<Entry> {
        if self.len == 0 {
            return self.oldest.as_mut()?.pop();
        }
        self.len -= 1;
        Some(self.get::<N>(self.len))
    }
}

#[cold]
fn no_entries() -> Scratch<Vec<Entry>> {
    let mut entries = Scratch::borrow(&OVERFLOW);
    entries.clear();
    entries
}

/// Visits the leaves that each ray reaches within its limit. One with a negative limit reaches none.
#[inline(always)]
pub fn trace<S: Simd, V: Block, const N: usize>(
    simd: S,
    tree: &Tree<V>,
    mut limits: [f32; N],
    tracer: &mut impl Tracer<V>,
) {
    const { assert!(N == 1 || N <= 32 && N.is_multiple_of(LANES)) };
    let (mut waiting, mut counts) =
        (Waiting { keys: [0; ROOM], rays: [0; ROOM], len: 0, oldest: None }, Counts::ZERO);
    let mut next = Entry { key: tree.slot(0).child().0.into(), rays: u32::MAX };
    loop {
        next.rays = reaching(simd, &limits, next);
        while next.rays != 0 {
            let child = Child(next.key as u32);
            if child.is_leaf() {
                for ray in members::<N>(next.rays) {
                    counts.primitive_tests += u64::from(child.leaf_len());
                    limits[ray] = tracer.visit(simd, ray, child.leaf_lanes(), limits[ray]);
                }
                break;
            }
            let (number, lanes) = tree.node(child);
            let block = &tree.blocks[number];
            let used = block.used(simd, lanes);
            counts.volume_tests += u64::from(used.0.count_ones() * next.rays.count_ones());
            let (met, depths, rays) = meetings(simd, &block.volumes, next.rays, &limits, tracer);
            let mut met = LaneSet(met.0 & used.0);
            let entry = |lane: usize| Entry {
                key: u64::from(depths[lane].to_bits()) << 32 | u64::from(block.children[lane]),
                rays: if N == 1 { 1 } else { rays[lane] },
            };
            let Some(lane) = met.next() else { break };
            next = if met.is_empty() { entry(lane) } else { waiting.add::<N>(entry(lane), met, entry) };
        }
        let Some(entry) = waiting.pop::<N>() else { break };
        next = entry;
    }
    counts.record();
}

#[inline(always)]
fn far_and_near(a: Entry, b: Entry) -> (Entry, Entry) {
    let pick = |is_a| Entry {
        key: select_unpredictable(is_a, a.key, b.key),
        rays: select_unpredictable(is_a, a.rays, b.rays),
    };
    (pick(a.key > b.key), pick(a.key <= b.key))
}

/// The volumes that some ray meets within its limit; and for each, the least depth and the rays.
#[inline(always)]
fn meetings<S: Simd, V, const N: usize>(
    simd: S,
    volumes: &V,
    rays: u32,
    limits: &[f32; N],
    tracer: &impl Tracer<V>,
) -> (LaneSet, [f32; LANES], [u32; LANES]) {
    let (mut depths, mut met) = (f32x8::splat(simd, f32::INFINITY), u32x8::splat(simd, 0));
    for ray in members::<N>(rays) {
        let (enter, exit) = tracer.spans(simd, ray, volumes);
        let meets = enter.simd_le(exit.min(limits[ray]));
        if N == 1 {
            return (LaneSet::of(meets), *enter, [1; LANES]);
        }
        (depths, met) = (meets.select(depths.min(enter), depths), meets.select(met | 1 << ray, met));
    }
    (LaneSet::of(!met.simd_eq(0)), *depths, *met)
}

/// Those of an entry's rays whose limits are not before it.
#[inline(always)]
fn reaching<S: Simd, const N: usize>(simd: S, limits: &[f32; N], entry: Entry) -> u32 {
    let depth = f32::from_bits((entry.key >> 32) as u32);
    if N == 1 {
        return u32::from(depth <= limits[0]);
    }
    let mut rays = 0;
    for (group, &limits) in limits.as_chunks::<LANES>().0.iter().enumerate() {
        rays |= LaneSet::of(f32x8::simd_from(simd, limits).simd_ge(depth)).0 << (group * LANES);
    }
    rays & entry.rays
}

#[inline(always)]
fn members<const N: usize>(mut rays: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let ray = (rays != 0).then_some(rays.trailing_zeros() as usize % N);
            rays &= rays.wrapping_sub(1);
            ray
        },
    )
}
